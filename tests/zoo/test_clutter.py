"""Writing among other things, and photos of things with no writing among them."""

import cv2
import numpy as np
import pytest
from skimage import data

from tests.helpers import ink
from tests.scenes import (
    BALLPOINT,
    HEIGHT,
    PENCIL,
    RULING,
    TEXTS,
    WIDTH,
    X,
    Y,
    blank,
    lines,
    painted,
    photographed,
    writing,
)

NOTE = "The things around the writing were left out."
SKIN, CHALK = (200, 145, 120), (235, 235, 235)
ROOMS = {  # Photos that come with scikit-image.
    "person": data.astronaut(),
    "table": data.coffee(),
    "garage": data.stereo_motorcycle()[0],
    "cat": data.chelsea(),
}


def room(name):
    return cv2.resize(ROOMS[name], (WIDTH, HEIGHT)).astype(float)


def card(centre, size=(400, 250), turn=5):
    corners = cv2.boxPoints((centre, size, turn)).astype(np.int32)
    return cv2.fillPoly(np.zeros((HEIGHT, WIDTH)), [corners], 1)


@pytest.mark.parametrize("name", ROOMS)
@pytest.mark.parametrize(
    ("text", "centre"),
    [("42", (400, 300)), ("1", (540, 420)), ("8035", (400, 300)), ("7", (540, 420))],
)
def test_a_card_that_is_held_up_in_a_room(reader, name, centre, text):
    scene = painted(room(name), card(centre), painted(blank(), writing(text, centre), BALLPOINT))
    x, y = centre
    for finger in range(3):
        cv2.line(scene, (x - 250, y + 30 * finger), (x - 178, y + 30 * finger), SKIN, 25)
    reading = reader.read(photographed(scene))
    assert reading.text == text
    assert abs(reading.digits[0].box[1] - (y - 47)) < 5


@pytest.mark.parametrize(
    ("name", "top", "left"), [("table", 200, 100), ("garage", 100, 0), ("cat", 100, 100)]
)
def test_marks_on_a_busy_ground_are_scenery(reader, name, top, left):
    assert reader.read(photographed(room(name))[top : top + 400, left : left + 500]).text == ""


@pytest.mark.parametrize("frame", [8, 14, 22])
def test_a_blackboard_on_a_wall(reader, frame):
    wall = cv2.rectangle(blank(), (110, 120), (690, 480), (40, 70, 55), -1)
    cv2.rectangle(wall, (110, 120), (690, 480), (160, 115, 60), frame)
    for text in TEXTS:
        assert reader.read(photographed(painted(wall, writing(text), CHALK))).text == text


@pytest.mark.parametrize("ends", [[(690, 90), (740, 500)], [(170, 470), (640, 420)]])
@pytest.mark.parametrize("colour", [(230, 175, 30), (25, 25, 35)])
@pytest.mark.parametrize("text", ["1", "8035"])
def test_a_pencil_on_the_sheet_is_no_one_and_hides_no_digit(reader, ends, colour, text):
    page = cv2.line(painted(blank(), writing(text), PENCIL), *ends, colour, 22)
    reading = reader.read(photographed(page))
    assert (reading.text, reading.note) == (text, NOTE)


@pytest.mark.parametrize("text", ["1", "17", "11", "41"])
@pytest.mark.parametrize("pen", [12, 30])
def test_a_marker_s_one_is_no_pencil(reader, text, pen):
    cover = ink(text, height=400, pen=pen, margin=120) / 255
    reading = reader.read(photographed(painted(np.array(CHALK), cover, BALLPOINT)))
    assert (reading.text, reading.note) == (text, "")


def test_one_of_two_cards_is_not_given_as_the_whole(reader):
    scene = room("garage")
    for text, centre in [("42", (210, 300)), ("85", (590, 300))]:
        page = painted(blank(), writing(text, centre), BALLPOINT)
        scene = painted(scene, card(centre, (280, 220)), page)
    assert reader.read(photographed(scene)).text not in ("42", "85")


def test_a_close_grid_and_close_neighbours_are_no_scenery(reader):
    text = "\n".join(["8035*427"] * 6)
    cover = ink(text, height=50, pen=4, gap=0.15)[:HEIGHT, :WIDTH] / 255
    grid = np.maximum(lines(X, 14), lines(Y, 14))[: len(cover), : cover.shape[1]]
    page = painted(painted(np.array(CHALK), grid, (150, 160, 190)), cover, (20, 20, 20))
    assert reader.read(photographed(page)).text == text.replace("*", "?")


@pytest.mark.parametrize("pitch", [30, 45, 60])
@pytest.mark.parametrize("text", ["1", "11"])
def test_a_one_in_pencil_on_squared_paper_is_no_scenery(reader, pitch, text):
    page = painted(blank(), np.maximum(lines(X, pitch), lines(Y, pitch)), RULING)
    assert reader.read(photographed(painted(page, writing(text), PENCIL))).text == text
