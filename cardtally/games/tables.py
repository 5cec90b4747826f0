"""A photo of the whole table: whose each hand is, and remembering where people sit."""

import cmath
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

import numpy as np

from cardtally.errors import ConflictError, InputError
from cardtally.games.editing import RoundEditor
from cardtally.games.state import HandContent, TablePart, TablePhoto
from cardtally.hands import check_table, own_reading
from cardtally.notes import note
from cardtally.vision.group import arrange
from cardtally.vision.reading import Card, Reading

_SAME_SEAT = 0.3
"""Hands may lie this share of the way to the next seat from where they lay before."""


def _directions(hands: Sequence[Sequence[Card]]) -> list[float]:
    """From the middle of them all."""
    places = [complex(*np.mean([card.corners for card in hand], axis=(0, 1))) for hand in hands]
    return [cmath.phase(place - sum(places) / len(places)) for place in places]


def _as_seated(directions: Sequence[float], seats: Mapping[int, float]) -> tuple[list[int], bool]:
    """Whose each hand is, going round, and whether they lie where they lay before."""
    order = sorted(seats, key=seats.__getitem__)

    def miss(players: list[int]) -> float:
        pairs = zip(directions, players, strict=True)
        return fmean(abs(math.remainder(way - seats[player], math.tau)) for way, player in pairs)

    best = min((order[turn:] + order[:turn] for turn in range(len(order))), key=miss)
    return best, miss(best) < _SAME_SEAT * math.tau / len(order)


def _regrouped(table: Reading, places: Sequence[int], deck: str) -> Reading:
    """Cards that somebody put together as a hand. They keep the doubts of where they came from."""
    everything = (*table.cards, *table.ignored)
    cards = [everything[place] for place in places]
    laid = arrange([np.array(card.corners) for card in cards], deck)
    groups = (*map(tuple, laid.groups), *((place,) for place in laid.ignored))
    sources = [hand for hand in table.hands or () if set(hand.cards) & set(places)]
    doubts = [
        each
        for hand in sources
        for each in hand.warnings
        if each.code not in ("unclear_hand", "broken_grid")
    ]
    doubts += [note("broken_grid")] * (laid.broken or bool(laid.ignored))
    doubts += [note("doubtful_card")] * (max(places) >= len(table.cards))
    warnings = tuple({each.code: each for each in doubts}.values())
    return Reading(
        tuple(cards), groups, (), warnings, tuple(p for hand in sources for p in hand.places)
    )


class TableEditor:
    def __init__(self, editor: RoundEditor) -> None:
        self._editor, self._records, self._draft = editor, editor.records, editor.stored.draft

    def add_photo(self, key: str, jpeg: bytes, versions: Sequence[int] | None) -> None:
        """It replaces every hand but those of players who sit the round out."""
        editor = self._editor
        check_table(editor.rules)
        if self._draft.table and self._draft.table.photo == key:
            return
        for place, seat in enumerate(self._draft.seats):
            if not seat.content.absent:
                if versions is not None:
                    seat.check(editor.device, versions[place] if place < len(versions) else 0)
                seat.content, seat.photos = HandContent(), []
                seat.changed_by(editor.device)
        editor.store_photo(key, "table", jpeg)
        self._draft.table = TablePhoto(key)
        self._draft.changed_by(editor.device)
        editor.save()

    def deal(self, reading: Reading) -> None:
        """Give out the hands that were just read. Where the seating is not known, it is a guess."""
        assert self._draft.table is not None
        key, hands, known = (
            self._draft.table.photo,
            reading.hands or (),
            self._editor.game.extras.seating,
        )
        present = [place for place, seat in enumerate(self._draft.seats) if not seat.content.absent]
        seats = {p: way for p, way in enumerate(known) if p in present and way is not None}
        players, settled = present, False
        if 0 < len(hands) == len(seats) == len(present):
            ways = _directions([[reading.cards[card] for card in hand.cards] for hand in hands])
            players, settled = _as_seated(ways, seats)
        parts = [
            TablePart(
                self._records.add_part(key, own_reading(reading, number)),
                list(hand.cards),
                players[number] if number < len(players) else None,
            )
            for number, hand in enumerate(hands)
        ]
        if piles := list(range(len(reading.cards), len(reading.cards) + len(reading.ignored))):
            regrouped = _regrouped(reading, piles, self._editor.rules.deck)
            parts.append(TablePart(self._records.add_part(key, regrouped), piles, None))
        for part in parts:
            seat = None if part.player is None else self._draft.seats[part.player]
            if seat and not seat.photos and seat.content == HandContent():
                seat.photos = [part.photo]
        self._draft.table = TablePhoto(key, parts, settled)
        self._editor.save()

    def assign(self, change: Mapping[str, Any]) -> None:
        """Say anew which cards are a hand, and whose. A mended hand takes its mending along."""
        editor, table = self._editor, self._draft.table
        read = self._records.photos([table.photo])[0].reading if table else None
        if not table or table.parts is None or read is None or table.photo != change["photo"]:
            raise ConflictError(note("table_changed"))
        self._draft.check(editor.device, change["version"], "table_changed")
        parts = [self._part(table, read, hand["cards"], hand["player"]) for hand in change["hands"]]
        owners = [part.player for part in parts if part.player is not None]
        cards = [card for part in parts for card in part.cards]
        if len(set(owners)) < len(owners) or len(set(cards)) < len(cards):
            raise InputError("a player has one hand, and a card is in one hand")
        self._reseat(table.parts, parts)
        self._draft.table = replace(table, parts=parts, settled=change["settled"])
        self._draft.changed_by(editor.device)
        editor.save()
        if change["settled"] and owners:
            everything = (*read.cards, *read.ignored)
            held = [[everything[card] for card in p.cards] for p in parts if p.player is not None]
            ways = dict(zip(owners, _directions(held), strict=True))
            editor.game.extras.seating = [ways.get(p) for p in range(len(self._draft.seats))]
            self._records.save_game(editor.game)

    def _part(
        self, table: TablePhoto, read: Reading, cards: list[int], player: int | None
    ) -> TablePart:
        self._editor.stored.seat(player or 0)
        if not cards or not set(cards) <= set(range(len(read.cards) + len(read.ignored))):
            raise InputError("a hand must name cards of the table photo")
        for part in table.parts or ():
            if sorted(part.cards) == sorted(cards):
                return replace(part, player=player)
        regrouped = _regrouped(read, cards, self._editor.rules.deck)
        return TablePart(self._records.add_part(table.photo, regrouped), list(cards), player)

    def _reseat(self, before: Sequence[TablePart], after: Sequence[TablePart]) -> None:
        """A hand that was retaken or typed stays with its player, unless they get another part."""
        seats = self._draft.seats
        mended = {key: seat.content for seat in seats for key in seat.photos}
        for place, seat in enumerate(seats):
            old, new = (
                next((p.photo for p in each if p.player == place), None) for each in (before, after)
            )
            if old != new and (new or old in seat.photos):
                seat.photos = [new] if new else []
                seat.content = mended.get(new or "", HandContent())
                seat.changed_by(self._editor.device)
