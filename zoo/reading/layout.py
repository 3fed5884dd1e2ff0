"""From ink to rows of digits. A judge, the net with a not-a-digit class, settles the doubts."""

from collections.abc import Sequence

import numpy as np

from zoo.mnist import Pixels
from zoo.reading import (
    cutting,
    dotted,
    frames,
    grouping,
    punctuation,
    rings,
    rules,
    small_print,
    stacks,
    tall_signs,
    turning,
)
from zoo.reading.pieces import Piece, connected, trimmed
from zoo.runtimes.runner import Session

MOST_MARKS = 3_000
_DOT = 2.2  # A mark no longer than this many pen widths is a dot.
_MOST_DOTS = 300  # More is the grain of the paper or of the camera, unless they are printed.
_MAY_BE_ONE = 0.04  # Digits that touch are far rarer than the judge believes.
_MOST_CUT = 40
_SAMPLE = 100


class TooManyMarksError(Exception):
    """The picture is texture or noise, or holds far more than a page of digits."""


def rows_of_digits(ink: Pixels, scores: Session) -> list[list[Piece]]:
    """Each piece is one digit, or one part that could not be made into digits."""

    def judge(pieces: Sequence[Piece]) -> None:
        for piece in pieces:
            if piece.scores is None:  # Several steps may ask about the same piece.
                piece.take(scores(piece.image[None])[0])

    whole = trimmed(ink)
    if not whole.ink.size:
        return []
    # Gaps of half a pen's width are where a pencil skipped.
    marks = connected(whole, bridge=min(round(whole.pen / 2), 3), most=MOST_MARKS)
    if marks is None:
        raise TooManyMarksError
    marks = frames.unframed(_without_edges(marks, ink.shape, judge), judge)
    marks = rings.uncircled(marks, judge)
    return turning.right_way_up(marks, _rows_of_marks, judge) if marks else []


def rows_if_any(ink: Pixels, scores: Session) -> list[list[Piece]]:
    """For one way of several to see a picture: where it finds texture, another may find digits."""
    try:
        return rows_of_digits(ink, scores)
    except TooManyMarksError:
        return []


def _rows_of_marks(marks: list[Piece], judge: grouping.Judge) -> list[list[Piece]]:
    words, marks = small_print.lines_among(marks, judge)
    longest = max(marks, key=lambda mark: mark.size)
    dots = [mark for mark in marks if mark.size <= max(4, _DOT * max(mark.pen, longest.pen))]
    others = [mark for mark in marks if mark not in dots]
    dots = _apart_from_the_paper(dots, others)
    if _is_texture(others, judge):
        raise TooManyMarksError
    printed = dotted.lines_among(dots + others)
    dots, others = ([mark for mark in kind if mark not in printed] for kind in (dots, others))
    strokes = [stroke for mark in others for stroke in _unbridged(mark)]
    per_cents, strokes = tall_signs.per_cents(strokes, judge)
    commas = punctuation.commas(strokes, judge)
    strokes = [stroke for stroke in strokes if stroke not in commas]
    strokes, bars = rules.removed(strokes, judge)
    pieces = grouping.grouped(stacks.parted(strokes, judge), judge)
    tallest = max((piece.height for piece in pieces), default=0)
    specks = [piece for piece in pieces if _is_speck(piece, tallest, longest.pen)]
    pieces = [piece for piece in pieces if piece not in specks]
    dots += specks
    signs = punctuation.tiny_signs(pieces)
    pieces = [piece for piece in pieces if piece not in signs]

    # Only what looks like several digits is cut: any picture would fall into passable digits.
    crowded = [it for it in pieces if it.looks_like_several and it.certainty < _MAY_BE_ONE]
    for piece in crowded[:_MOST_CUT]:
        pieces.remove(piece)
        pieces += cutting.cut(piece, judge)
    rows = [tall_signs.marked(row, dots) for row in _rows(pieces + per_cents + bars + words)]
    return punctuation.punctuated(rows, commas + signs, dots)


def _is_texture(marks: list[Piece], judge: grouping.Judge) -> bool:
    """A sample tells a weave from a page of digits, where reading every mark would take seconds."""
    if len(marks) < 3 * _SAMPLE:
        return False
    sample = marks[:: len(marks) // _SAMPLE]
    judge(sample)
    return sum(mark.certainty > 0.8 or mark.several > 0.8 for mark in sample) < len(sample) / 8


def _apart_from_the_paper(dots: list[Piece], strokes: list[Piece]) -> list[Piece]:
    """Where there are far more dots than writing has, only those that stand out may be points."""
    if len(dots) <= 60 + len(strokes):
        return dots
    usual = np.median([dot.size for dot in dots])
    # Printed dots leave the writing clear. Grain runs together into marks of every size.
    is_clear = len(strokes) < len(dots) / 20 and any(mark.size > 10 * usual for mark in strokes)
    if len(dots) > _MOST_DOTS and not is_clear:
        raise TooManyMarksError
    return [dot for dot in dots if dot.size > 1.5 * usual]


def _without_edges(
    marks: list[Piece], shape: tuple[int, ...], judge: grouping.Judge
) -> list[Piece]:
    """Drop the edges of the sheet and of the desk: they hug the frame, and are not the writing."""
    height, width = shape

    def hugs_frame(mark: Piece) -> bool:
        x, y = mark.outline.T
        inset = np.minimum(np.minimum(x, width - 1 - x), np.minimum(y, height - 1 - y))
        spans = mark.width > 0.97 * width or mark.height > 0.97 * height
        marginal = np.mean(inset < min(shape) / 8) > 0.9
        return bool(np.mean(inset <= 1) > 0.25 or mark.is_level_line(2) or (spans and marginal))

    touching = [
        mark
        for mark in marks
        if min(mark.left, mark.top, width - mark.right, height - mark.bottom) <= 1
    ]
    inner = [mark for mark in marks if mark not in touching]
    tallest = max((mark.height for mark in inner if mark.size > 4 * mark.pen), default=None)
    if tallest is None:  # Writing that fills the frame, or none at all.
        return inner + [
            mark for mark in touching if mark.height > 0.7 * height or not hugs_frame(mark)
        ]
    judge(touching)
    pen = max(mark.pen for mark in inner if mark.height == tallest)

    def is_writing(mark: Piece) -> bool:
        if mark.pen > 2 * pen and (mark.value == 1 or mark.certainty < 0.5):
            return False  # A finger, or the pen itself.
        # In a tight crop the digits themselves touch the frame, but they match the others' height.
        return not hugs_frame(mark) or (mark.digitness > 0.5 and 0.6 < mark.height / tallest < 1.6)

    return inner + list(filter(is_writing, touching))


def _unbridged(mark: Piece) -> list[Piece]:
    """A gap from top to bottom is no skip of a pencil: it may be all that parts two digits."""
    parts = connected(mark) or []
    are_apart = len(parts) > 1 and all(part.height > 0.7 * mark.height for part in parts)
    return parts if are_apart else [mark]


def _is_speck(piece: Piece, tallest: int, pen: float) -> bool:
    small = piece.size < tallest / 4
    return piece.size < tallest / 14 or (small and (piece.size < 4 * pen or piece.pen < 0.5 * pen))


def _rows(pieces: list[Piece]) -> list[list[Piece]]:
    """Each piece joins the row whose last pieces it is level with, so that a row may slope."""
    rows: list[list[Piece]] = []

    def levelness(row: list[Piece], piece: Piece) -> float:
        return max(piece.overlaps(other)[1] for other in row[-2:])

    for piece in sorted(pieces, key=lambda piece: piece.left + piece.right):
        best = max(rows, key=lambda row: levelness(row, piece), default=None)
        if best is not None and levelness(best, piece) > 0.3:
            best.append(piece)
        else:
            rows.append([piece])
    # Sloping rows are compared along their common slope.
    centres = [np.array([(p.left + p.right, p.top + p.bottom) for p in row]) for row in rows]
    run, rise = sum((row[-1] - row[0] for row in centres), np.zeros(2))
    heights = [np.mean(row[:, 1] - row[:, 0] * rise / max(run, 1)) for row in centres]
    return [rows[index] for index in np.argsort(heights)]
