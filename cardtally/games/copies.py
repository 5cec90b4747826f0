"""One copy of a game, as facts that can be compared with another copy's.

A round keeps the number that it was begun under, also when an earlier one is deleted, and no later
round gets the number of a deleted one. So an edited round is told from a new one.
"""

import copy
import json
from collections.abc import Mapping, Sequence
from dataclasses import MISSING, dataclass, field, fields
from functools import cache, cached_property
from typing import Any

from cardtally.checking import contents
from cardtally.games.facts import EXISTS, Facts, entries_fact, round_fact, settings_of
from cardtally.games.hand_values import hand_values
from cardtally.games.ids import derived_id, new_id
from cardtally.games.records import Records
from cardtally.games.state import Draft, Json, StoredGame, StoredPhoto, StoredRound
from cardtally.games.versions import History, Version
from cardtally.games.views import Sheet
from cardtally.scoring.hands import Round


@cache
def _defaults(kind: type) -> Json:
    return {
        each.name: each.default if each.default_factory is MISSING else each.default_factory()
        for each in fields(kind)
    }


def _given_fields(value: Any) -> Json:
    defaults = _defaults(value.__class__)
    return {name: given for name, given in vars(value).items() if given != defaults[name]}


def _digest(*values: object) -> str:
    """It leaves out fields at their defaults, so a release that adds a field changes no digest."""
    return derived_id(json.dumps(values, sort_keys=True, default=_given_fields))


def _numbered(rounds: Sequence[StoredRound], history: History) -> dict[int, StoredRound]:
    known, numbered, last = history.numbers, {}, 0
    known_places = (place for place, stored in enumerate(rounds) if stored.id in known)
    last_known = max(known_places, default=-1)
    for place, stored in enumerate(rounds):
        last = max(known.get(stored.id, 0), last + 1)
        while place > last_known and round_fact(last) in history.versions:
            last += 1
        numbered[last] = stored
    return numbered


def as_draft(played: Round, players: Sequence[str]) -> Draft:
    draft = Draft(called=True, dead_pile_gone=played.dead_pile_gone, doubled=played.doubled)
    draft.caller = None if played.caller is None else players.index(played.caller)
    draft.seat_players(len(players), absent=False)
    for seat, player in zip(draft.seats, players, strict=True):
        seat.content = contents.from_hand(played.hands[player])
    return draft


def confirmed_round(played: Round, players: Sequence[str]) -> StoredRound:
    return StoredRound(new_id(), as_draft(played, players), as_draft(played, players))


@dataclass(frozen=True)
class Copy:
    game: StoredGame
    rounds: Mapping[int, StoredRound]
    """By their lasting numbers, in order."""
    history: History
    next_round: str | None = None
    """The id of the last round, if nobody has begun it. It is not among `rounds`."""
    whole: bool = True
    """False for a link or a file, which has no photos, open entries or taught deck."""
    photos: Mapping[str, StoredPhoto] = field(default_factory=dict)
    """Those of the entries that are not confirmed."""

    @classmethod
    def load(cls, records: Records, key: str) -> "Copy":
        game, history = records.game(key), records.histories.get(key) or History()
        rounds, next_round = records.rounds(game), None
        if rounds and not rounds[-1].confirmed and rounds[-1].draft.blank:
            next_round = rounds.pop().id
        keys = (photo for each in rounds if each.has_entries for photo in each.draft.photos)
        photos = {photo.id: photo for photo in records.photos(keys)}
        return cls(game, _numbered(rounds, history), history, next_round, photos=photos)

    @property
    def sheet(self) -> Sheet:
        return Sheet(self.game, list(self.rounds.values()))

    def as_read(self, stored: StoredRound) -> Draft:
        """A round's draft, with the cards of its photos."""
        draft = copy.deepcopy(stored.draft)
        for key in draft.owners if stored.has_entries else ():
            photos = [self.photos[each] for each in draft.photos_of(key) if each in self.photos]
            hand = draft.hand(key)
            hand.content = contents.current(hand.content, photos, self.game.setup.rules)
        return draft

    def _outcome(self, draft: Draft) -> Json:
        """What a link says of a round, by the players' ids."""
        ids, values = self.game.player_ids, hand_values(self.game.setup.rules, draft)
        hands = zip(ids, values, strict=True)
        return {
            "caller": None if draft.caller is None else ids[draft.caller],
            "doubled": draft.doubled,
            "hands": {key: value for key, value in hands if value is not None},
        }

    def _entered(self, draft: Draft) -> str:
        """A digest of all that people entered. A guest's arrival does not change it."""
        ids = self.game.player_ids
        hands = {
            player: (draft.hand(key).content, draft.photos_of(key))
            for player, key in zip(ids, draft.owners, strict=True)
            if draft.photos_of(key) or not (draft.hand(key).blank or draft.hand(key).content.absent)
        }
        caller = None if draft.caller is None else ids[draft.caller]
        table = draft.table and (draft.table.photo, draft.table.settled)
        return _digest(caller, draft.called, draft.dead_pile_gone, draft.doubled, table, hands)

    @cached_property
    def facts(self) -> Facts:
        facts = settings_of(self.game) | {EXISTS: True}
        for number, stored in self.rounds.items():
            if stored.confirmed:
                facts[round_fact(number)] = self._outcome(stored.confirmed)
            if stored.has_entries:
                facts[entries_fact(number)] = self._entered(stored.draft)
        return facts

    def digests(self) -> dict[str, str]:
        """A round's digest also covers its cards and photos."""
        entered = {
            round_fact(number): self._entered(stored.confirmed)
            for number, stored in self.rounds.items()
            if stored.confirmed
        }
        return {fact: _digest(value, entered.get(fact)) for fact, value in self.facts.items()}

    def round_version(self, number: int) -> Version:
        """With its entries."""
        confirmed = self.history.version(round_fact(number))
        return self.history.versions.get(entries_fact(number), confirmed)
