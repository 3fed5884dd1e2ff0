"""Pictures of digits, drawn here and not by the generator that the default variant learnt from."""

import numpy as np

from zoo import strokes

_TURN = np.linspace(0, 2 * np.pi, 30)
SHAPES = {
    "0": [np.column_stack([0.3 + 0.3 * np.sin(_TURN), 0.5 - 0.5 * np.cos(_TURN)])],
    "1": [[(0.05, 0), (0, 1)]],
    "2": [[(0, 0.2), (0.15, 0.02), (0.4, 0), (0.55, 0.2), (0.45, 0.5), (0, 1), (0.65, 1)]],
    "3": [[(0, 0.1), (0.3, 0), (0.5, 0.2), (0.2, 0.47), (0.55, 0.7), (0.35, 1), (0, 0.92)]],
    "4": [[(0.15, 0), (0, 0.6), (0.65, 0.6)], [(0.48, 0.1), (0.46, 1)]],
    "5": [  # Its bar does not touch.
        [(0.1, 0.05), (0.05, 0.45), (0.4, 0.42), (0.58, 0.7), (0.35, 1), (0, 0.92)],
        [(0.24, 0), (0.7, 0)],
    ],
    "7": [[(0, 0), (0.6, 0), (0.25, 1)], [(0.15, 0.52), (0.7, 0.5)]],
    "8": [[(0.3 + 0.28 * np.sin(2 * t), 0.5 - 0.5 * np.cos(t)) for t in np.linspace(0, 6.3, 40)]],
    "*": [[(0.15, 1), (0.5, 0), (0.85, 1), (0, 0.36), (1, 0.36), (0.15, 1)]],
    ".": [[(0, 0.98)]],
    ",": [[(0.08, 0.88), (0.07, 1.03), (0, 1.18)]],
    ":": [[(0, 0.3)], [(0, 0.7)]],
    "/": [[(0.6, -0.18), (0, 1.18)]],
    "'": [[(0.03, -0.12), (0, 0.2)]],
    "°": [np.column_stack([0.15 + 0.15 * np.sin(_TURN), 0.1 - 0.15 * np.cos(_TURN)])],
    "-": [[(0, 0.5), (0.45, 0.5)]],
    "+": [[(0, 0.5), (0.5, 0.5)], [(0.25, 0.25), (0.25, 0.75)]],
    "✓": [[(0, 0.6), (0.22, 0.98), (0.85, 0.05)]],
    "(": [[(0.18 * t * t, 0.5 + 0.56 * t) for t in np.linspace(-1, 1)]],
    ")": [[(0.18 - 0.18 * t * t, 0.5 + 0.56 * t) for t in np.linspace(-1, 1)]],
    "[": [[(0.22, -0.1), (0, -0.1), (0, 1.1), (0.22, 1.1)]],
    "]": [[(0, -0.1), (0.22, -0.1), (0.22, 1.1), (0, 1.1)]],
    "$": [
        [
            (0.55, 0.2),
            (0.3, 0.1),
            (0.05, 0.2),
            (0.05, 0.4),
            (0.5, 0.6),
            (0.55, 0.8),
            (0.3, 0.9),
            (0, 0.8),
        ],
        [(0.3, -0.1), (0.28, 1.1)],
    ],
    "€": [
        [(0.5 - 0.4 * np.cos(t), 0.5 + 0.5 * np.sin(t)) for t in np.linspace(-2.2, 2.2)],
        [(0, 0.4), (0.5, 0.4)],
        [(0, 0.6), (0.5, 0.6)],
    ],
    "£": [
        [(0.6, 0.15), (0.45, 0), (0.25, 0.1), (0.22, 0.75), (0, 1), (0.65, 1)],
        [(0, 0.5), (0.48, 0.5)],
    ],
    "%": [
        [(0.75, 0), (0.15, 1)],
        *(
            np.column_stack([x + 0.14 * np.sin(_TURN), y - 0.18 * np.cos(_TURN)])
            for x, y in [(0.14, 0.2), (0.76, 0.8)]
        ),
    ],
    "?": [[(0, 0.15), (0.2, 0), (0.45, 0.08), (0.46, 0.3), (0.24, 0.5), (0.22, 0.74)], [(0.22, 1)]],
}


def written(text, gap=0.3):
    """Strokes for lines of characters, each one unit high."""
    drawing = []
    for row, line in enumerate(text.split("\n")):
        left = 0
        for character in line:
            shape = [np.array(stroke, float) for stroke in SHAPES[character]]
            drawing += [stroke + np.array([left, 1.5 * row]) for stroke in shape]
            left += max(stroke[:, 0].max() for stroke in shape) + gap
    return drawing


def ink(text, height=100, pen=7, gap=0.3, margin=40):
    """Light on black."""
    drawing = [height * stroke + margin for stroke in written(text, gap)]
    width, tall = (np.concatenate(drawing).max(axis=0) + margin).astype(int)
    return strokes.draw(drawing, width, tall, pen)


def sketched(lines, slant, pen, width=260):
    lines = [np.array(line) @ [[1, 0], [-slant, 1]] + (80, 40) for line in lines]
    return ~strokes.draw(lines, width, 200, pen)


def on_pad(text, size=0.6):
    """Strokes within the unit square that `browser.draw` takes."""
    drawing = strokes.fitted(written(text), size)
    return [stroke + (1 - strokes.extent(drawing)) / 2 for stroke in drawing]
