"""The words on a form or a notepad. Their letters would pass for digits: "Amount" ends in a 1."""

from dataclasses import replace

import numpy as np

from zoo.reading import cutting
from zoo.reading.grouping import Judge
from zoo.reading.pieces import Piece, Row, boxes_of, united, without_signs

_TINY, _SMALL = 0.25, 0.55  # Of the tallest digit.
_FAR = 6  # Of a row's own height.
_MARGIN, _STATUS_BAR = 0.12, 0.05  # Of the picture's.
_WIDE = 2  # Against its height, for the shortest word.
_SPACE = 1.2  # Likewise, between the words of a line.
_FEWEST_STROKES = 5
_CANDIDATES, _SAMPLE = 12, 12
_SURE = 0.8
_SIGN = 1.4  # Of a line's height: room for a sign or a badly written digit.
_LETTERS = 0.35  # A line is words if more of it than this is no digit.


def lines_among(marks: list[Piece], judge: Judge) -> tuple[list[Piece], list[Piece]]:
    """Each line of words that is far smaller than the digits, as one sign, and the other marks."""
    tallest = sorted(marks, key=lambda mark: -mark.height)[:_CANDIDATES]
    if all(mark.height >= _SMALL * tallest[0].height for mark in marks):
        return [], marks
    judge(tallest)
    # Any upright line is a 1, so that says nothing of how tall the writing is.
    sure = [mark.height for mark in tallest if mark.certainty > _SURE and mark.value != 1]
    limit = _SMALL * max(sure, default=0)
    large = [mark for mark in tallest if mark.height >= limit]
    lines, used = [], set[Piece]()
    for line in _lines([mark for mark in marks if mark.height < limit]):
        whole = united(line)
        if whole.height > limit or not _is_shaped_like_words(whole):
            continue
        if all(min(whole.overlaps(mark)) < 0.3 for mark in large) and _are_words(line, judge):
            lines.append(replace(whole, is_sign=True, is_print=True))
            used.update(line)
    return lines, [mark for mark in marks if mark not in used]


def without_asides(rows: list[Row], picture_height: int) -> list[Row]:
    """Less the rows of words, and small ones alone in the margin, as a phone's status bar is."""
    rows = [row for row in rows if without_signs([row]) or not any(it.is_print for it in row)]
    body = [row for row in rows if abs(row[0].centre[1] / picture_height - 0.5) < 0.5 - _MARGIN]
    tallest = max((it.height for it in without_signs(body) if it.certainty > _SURE), default=0)

    def is_aside(row: Row) -> bool:
        are_digits = [piece.certainty > _SURE and not piece.is_sign for piece in row]
        if all(are_digits) and row[0].bottom > _STATUS_BAR * picture_height:
            return False
        limit = _TINY if any(are_digits) else _SMALL
        height = max(piece.height for piece in row)
        distances = (abs(row[0].centre[1] - other[0].centre[1]) for other in body)
        return height < limit * tallest and min(distances) > _FAR * height

    return [row for row in rows if row in body or not is_aside(row)]


def _lines(marks: list[Piece]) -> list[list[Piece]]:
    lines: list[list[Piece]] = []
    boxes = np.empty((4, len(marks)))
    for mark in sorted(marks, key=lambda mark: mark.left):
        _, top, right, bottom = boxes[:, : len(lines)]
        height = np.maximum(bottom - top, mark.height)
        is_level = np.maximum(bottom, mark.bottom) - np.minimum(top, mark.top) < 1.45 * height
        follows = np.flatnonzero(is_level & (mark.left - right < _SPACE * height))
        if len(follows):
            lines[place := follows[0]].append(mark)
        else:
            place = len(lines)
            lines.append([mark])
        corners = boxes_of(lines[place][-6:])  # Only the last few, so that a line may slope.
        boxes[:, place] = *corners[:2].min(axis=1), *corners[2:].max(axis=1)
    return lines


def _is_shaped_like_words(line: Piece) -> bool:
    """Unlike the loose foot or bar of a digit, it has many strokes side by side."""
    strokes = np.count_nonzero(np.diff(line.ink > 127, prepend=False, append=False), axis=1) // 2
    return line.width > _WIDE * line.height and bool(strokes.max() >= _FEWEST_STROKES)


def _are_words(line: list[Piece], judge: Judge) -> bool:
    height = max(mark.height for mark in line)
    letters = [it for it in line if it.height > max(height / 2, 2 * it.pen)]
    letters = [it for it in letters if not it.is_level_line(2)]
    if sum(letter.width for letter in letters) < 1.5 * height:
        return False
    sample = letters[:: 1 + len(letters) // _SAMPLE]
    judge(sample)
    allowance = max(_LETTERS * sum(it.width for it in sample), _SIGN * height)
    unsure = sorted((it for it in sample if it.certainty <= _SURE), key=lambda it: it.several)
    for mark in unsure:  # Cutting is slow, so it comes last and is seldom needed.
        allowance -= 0 if _is_a_number(mark, judge) else mark.width
        if allowance < 0:
            return True
    return False


def _is_a_number(mark: Piece, judge: Judge) -> bool:
    """Letters that touch also fall into passable digits, but mostly into 1s."""
    values = [part.value for part in cutting.cut(mark, judge)] if mark.looks_like_several else []
    return len(values) > 1 and values.count(1) <= max(2, len(values) / 2)
