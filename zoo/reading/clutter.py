"""Writing among other things: on a card held up in a room, or with a pencil lying beside it."""

import math

from zoo.mnist import Pixels
from zoo.reading import backdrop, cards, layout
from zoo.reading.cards import Card
from zoo.reading.ink import quickly
from zoo.reading.pieces import Piece, Row, mostly_digits, without_signs
from zoo.runtimes.runner import Session

_SURE = 0.9
_ONE = 0.4  # What a 1 counts for, since any post or crack is one.


def rows_of_digits(pixels: Pixels, rows: list[Row], scores: Session) -> list[Row]:
    """The digits on one surface, if they are better than the whole photo's `rows`. Else none."""
    is_read = bool(rows) and _sure(rows) == without_signs(rows)
    longest = max((math.hypot(it.width, it.height) for row in rows for it in row), default=0)
    if is_read and longest < 0.8 * cards.SHORTEST_PENCIL * math.sqrt(math.prod(pixels.shape[:2])):
        return []
    looks = [_rows_on(card, pixels, is_read, scores) for card in cards.found_in(pixels)]
    best = max(looks, key=_worth, default=[])
    others = without_signs([row for look in [rows, *looks] if look is not best for row in look])
    return [] if _leaves_out(without_signs(best), others, pixels) else best


def _rows_on(card: Card, pixels: Pixels, is_read: bool, scores: Session) -> list[Row]:
    """A pencil passes for a 1, so it is looked for even where all `is_read`."""
    if card.pencil_sizes:
        rows = _look(card.without_pencils(), pixels, scores)
        if rows and all(map(card.is_dwarfed, _sure(rows))):
            return rows
    return [] if is_read or card.fills_the_photo else _look(card, pixels, scores)


def _look(card: Card, pixels: Pixels, scores: Session) -> list[Row]:
    if card.is_blank:
        return []
    rows = layout.rows_if_any(quickly(card.ink_in, pixels), scores)
    held = card.held([piece for row in rows for piece in row])
    digits = [it for it in _sure(rows) if it in held and (card.is_likely or it.value != 1)]
    if len(digits) < 3 and not any(backdrop.is_smooth(pixels, digit) for digit in digits):
        return []
    # What runs into the card's edge may be a piece of anything, such as the fingers that hold it.
    rows = [[it for it in row if it in held or _written_like(it, digits)] for row in rows]
    return list(filter(None, rows)) if mostly_digits(without_signs(rows), _SURE) else []


def _sure(rows: list[Row]) -> list[Piece]:
    return [piece for piece in without_signs(rows) if piece.certainty > _SURE]


def _worth(rows: list[Row]) -> float:
    return sum(_ONE if digit.value == 1 else 1 for digit in _sure(rows))


def _leaves_out(digits: list[Piece], others: list[Piece], pixels: Pixels) -> bool:
    """Whether there is more that is written as they are, in their row or on other paper."""
    elsewhere = []
    for piece in others:
        alike = _written_like(piece, digits)
        if not alike or any(min(piece.overlaps(digit)) > 0.5 for digit in digits):
            continue
        is_next = any(piece.overlaps(it)[1] > 0.6 and piece.gap_to(it) < it.height for it in alike)
        if is_next and piece.digitness + piece.several > 0.5:
            return True
        if backdrop.is_smooth(pixels, piece):
            elsewhere.append(piece)
    return _worth([elsewhere]) > _ONE


def _written_like(piece: Piece, digits: list[Piece]) -> list[Piece]:
    return [
        it for it in digits if 0.6 < piece.height / it.height < 1.6 and 0.5 < piece.pen / it.pen < 2
    ]
