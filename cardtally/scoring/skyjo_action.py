"""Skyjo Action: Skyjo with stars, action cards, and rows that leave as well as columns."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from cardtally.deck import SKYJO_ACTION
from cardtally.labels import STAR
from cardtally.notes import Note, note
from cardtally.scoring.counts import Count
from cardtally.scoring.hands import Hand, HandShape, Worth
from cardtally.scoring.rules import says
from cardtally.scoring.settings import Setting, setting
from cardtally.scoring.skyjo import Skyjo

_COLUMN, _ROW = 3, 4
_STARS_ALONE = {_COLUMN: -10, _ROW: -15}
_POSSIBLE_SUMS = range(-60, 145)

_Line = tuple[int, ...]
"""Places in a hand's cards."""


def _number(card: str) -> int:
    return 0 if card == STAR else int(card)


def _is_grid(columns: Sequence[Sequence[str]]) -> bool:
    heights = {len(column) for column in columns}
    return len(columns) <= _ROW and len(heights) <= 1 and max(heights, default=0) <= _COLUMN


def _full_lines(columns: Sequence[Sequence[str]]) -> tuple[list[_Line], list[_Line]]:
    """The columns, and the rows."""
    places = itertools.count()
    laid = [tuple(itertools.islice(places, len(column))) for column in columns]
    rows = list(zip(*laid, strict=True)) if len(laid) == _ROW and _is_grid(columns) else []
    return [column for column in laid if len(column) == _COLUMN], rows


def _ways_to_leave(cards: Sequence[str], lines: Sequence[list[_Line]]) -> Iterator[Sequence[_Line]]:
    """Each row crosses each column, so either some rows leave or some columns.

    A line that needs no star must leave, unless one that crosses it does.
    """

    def numbers(line: _Line) -> set[str]:
        return {cards[place] for place in line} - {STAR}

    columns, rows = ([line for line in some if len(numbers(line)) <= 1] for some in lines)
    starless = [line for line in columns + rows if all(cards[place] != STAR for place in line)]
    for equal in (columns, rows):
        for count in range(len(equal) + 1):
            for leaving in itertools.combinations(equal, count):
                gone = set(itertools.chain(*leaving))
                if all(gone.intersection(line) for line in starless):
                    yield leaving


def _gain(cards: Sequence[str], line: _Line) -> int:
    if all(cards[place] == STAR for place in line):
        return _STARS_ALONE[len(line)]
    return -sum(_number(cards[place]) for place in line)


def _reason(cards: Sequence[str], line: _Line) -> Note:
    card = next((cards[place] for place in line if cards[place] != STAR), None)
    if card is None:
        return note("stars_left", value=-_STARS_ALONE[len(line)])
    return note("column_left" if len(line) == _COLUMN else "row_left", card=card)


@dataclass(frozen=True)
class SkyjoAction(Skyjo):
    game = "skyjo-action"
    deck = SKYJO_ACTION
    hand = HandShape(
        "columns",
        group_size=_COLUMN,
        counts=(Count("action_cards", 30), Count("bonus", 0, -100, tuple(_STARS_ALONE.values()))),
    )
    explained = (
        says("skyjo-action.cards"),
        says("skyjo-action.lines", columns_leave=True),
        says("skyjo-action.stars", columns_leave=True),
        says("skyjo.double_tie", double_on_tie=True),
        says("skyjo.double", double_on_tie=False),
    )

    action_card: int = setting(10, Setting("for each action card that is still held", "number"))

    def _doubts(self, hand: Hand) -> tuple[Note, ...]:
        """Without the grid, nothing shows which cards lie in a line."""
        columns = [column for column in hand.groups if column]
        if not self.columns_leave or (_is_grid(columns) and not hand.cards):
            return ()
        counts = Counter(hand.all_cards)
        stars = counts[STAR]
        threes = [card for card, count in counts.items() if count + stars >= 3 and card != STAR]
        if stars >= 3:
            threes.append(STAR)
        return tuple(note("maybe_column", card=card) for card in threes[:1])

    def _grid(self, hand: Hand) -> Worth:
        if hand.sum is not None:
            odd = () if hand.sum in _POSSIBLE_SUMS else (note("odd_sum", value=hand.sum),)
            return Worth(hand.sum, (note("hand", value=hand.sum),), odd)
        cards, columns = hand.all_cards, [column for column in hand.groups if column]
        ways = _ways_to_leave(cards, _full_lines(columns if self.columns_leave else []))
        leaving = min(ways, key=lambda lines: sum(_gain(cards, line) for line in lines))
        struck = tuple(itertools.chain(*leaving))
        left = sum(_number(card) for place, card in enumerate(cards) if place not in struck)
        return Worth(
            sum(map(_number, cards)) + sum(_gain(cards, line) for line in leaving),
            (note("hand", value=left), *(_reason(cards, line) for line in leaving)),
            () if _is_grid(columns) and len(cards) <= _ROW * _COLUMN else (note("uneven_grid"),),
            struck,
            self._doubts(hand),
        )

    def value(self, hand: Hand) -> Worth:
        grid = self._grid(hand)
        held = hand.counts.get("action_cards", 0) * self.action_card
        bonus = hand.counts.get("bonus", 0)
        reasons = list(grid.reasons)
        if held:
            reasons.append(note("action_cards", value=held))
        if bonus:
            reasons.append(note("stars_left", value=-bonus))
        value = grid.value + held + bonus
        return Worth(value, tuple(reasons), grid.warnings, grid.struck, grid.doubts)


PRESETS = (SkyjoAction("skyjo-action", "Skyjo Action", 8, target=100),)
