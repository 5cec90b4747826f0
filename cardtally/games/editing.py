"""Changes to one round. Each can be sent twice and has the effect of once."""

import copy
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from cardtally.errors import ConflictError, InputError
from cardtally.games import contents
from cardtally.games.readiness import RoundState
from cardtally.games.records import Records
from cardtally.games.state import HandContent, StoredGame, StoredRound
from cardtally.notes import Note, note
from cardtally.scoring.gamefile import MOST_PHOTOS, MOST_ROUNDS
from cardtally.scoring.hands import Role


class RoundEditor:
    def __init__(
        self, records: Records, game: StoredGame, stored: StoredRound, device: str | None = None
    ) -> None:
        self.records, self.game, self.stored, self.device = records, game, stored, device
        self.rules = game.setup.rules

    def state(self) -> RoundState:
        return RoundState(self.records, self.game, self.stored.draft)

    def save(self) -> None:
        self.records.save_round(self.game.id, self.stored)

    def change(self, change: Mapping[str, Any]) -> None:
        """Only the given fields change. With a `version`, a newer caller is not replaced."""
        draft = self.stored.draft
        before = draft.facts
        if "caller" in change:
            caller = change["caller"]
            if self.stored.seat(caller or 0).content.absent and caller is not None:
                raise InputError(Note("absent_caller", player=self.game.setup.players[caller]))
            if draft.called and draft.caller != caller and change.get("version") is not None:
                draft.check(self.device, change["version"], "caller_changed")
            draft.caller, draft.called = caller, True
        draft.dead_pile_gone = change.get("dead_pile_gone", draft.dead_pile_gone)
        if draft.facts != before:
            draft.changed_by(self.device)
        self.save()

    def set_hand(
        self, player: int, version: int, content: HandContent, seen: Collection[str] | None = None
    ) -> None:
        """A side's photos arrive without a new version, so `seen` names those that were known."""
        seat, draft = self.stored.seat(player), self.stored.draft
        rivals = content.entering and self.device not in (None, seat.editor)
        if version == seat.version - 1 and content == seat.content and not rivals:
            return  # the answer to the first try was lost, or two phones agree on a whole hand
        seat.check(self.device, version)
        if seen is not None and not content.has_cards and set(seat.photos) - set(seen):
            raise ConflictError(note("hand_changed"))
        seat.content = contents.validated(content, self.records.photos(seat.photos), self.rules)
        seat.changed_by(self.device)
        if content.absent and draft.caller == player:
            draft.caller, draft.called = None, False
            draft.changed_by(self.device)
        self.save()

    def store_photo(self, key: str, role: Role, jpeg: bytes) -> None:
        if self.records.photos([key]):
            raise ConflictError("another photo has this id")
        self.records.add_photo(key, self.stored.id, role, jpeg)

    def add_photo(self, player: int, key: str, role: Role, jpeg: bytes, version: int) -> None:
        """A side collects photos. Elsewhere a photo replaces the hand of `version`."""
        seat, side = self.stored.seat(player), self.rules.hand.side
        same = self.records.photo_like(jpeg, seat.photos) if side else None
        if key in seat.photos or (same and same.role == role and seat.content.has_cards):
            return
        if not side or not seat.content.has_cards:
            seat.check(self.device, version)
            cards = replace(seat.content, sum=None, points=None, absent=False)
            seat.content, seat.photos = (cards, seat.photos) if side else (HandContent(), [])
            seat.changed_by(self.device)
        if same:  # it was sent under the wrong role before
            self._take_out(player, same.id)
        if len(seat.photos) >= MOST_PHOTOS:
            raise InputError(note("too_many_photos", most=MOST_PHOTOS))
        self.store_photo(key, role, jpeg)
        seat.photos.append(key)
        self.save()

    def _take_out(self, player: int, key: str) -> None:
        seat = self.stored.seat(player)
        seat.photos.remove(key)
        seat.content = contents.current(seat, self.records.photos(seat.photos), self.rules)
        seat.changed_by(self.device)

    def remove_photo(self, player: int, key: str) -> None:
        if key in self.stored.seat(player).photos:
            self._take_out(player, key)
            self.save()

    def confirm(self, stamp: str) -> None:
        if self.stored.confirmed and not self.stored.edited:
            return
        if self.game.setup.ended and not self.stored.confirmed:
            raise ConflictError(note("game_ended"))
        state = self.state()
        if state.stamp != stamp:
            raise ConflictError(note("round_changed"))
        if state.obstacle:
            raise ConflictError(state.obstacle)
        if self.records.number_of(self.game.id, self.stored.id) > MOST_ROUNDS:
            raise InputError(note("too_many_rounds", most=MOST_ROUNDS))
        self.settle(state)
        self.save()
        self.records.keep_a_round_open(self.game)

    def settle(self, state: RoundState) -> None:
        """Make the draft, with the cards of all its photos, the state that counts."""
        for seat, hand in zip(self.stored.draft.seats, state.hands, strict=True):
            seat.content = hand.content
        self.stored.confirmed = copy.deepcopy(self.stored.draft)

    def revert(self) -> None:
        """Drop the edits made since the round was confirmed."""
        if not (self.stored.confirmed and self.stored.edited):
            return
        edited, draft = self.stored.draft, copy.deepcopy(self.stored.confirmed)
        for old, new in zip((edited, *edited.seats), (draft, *draft.seats), strict=True):
            new.version, new.editor, new.since = old.version, old.editor, old.since
            new.changed_by(self.device)
        self.stored.draft = draft
        self.save()

    def read_again(self) -> None:
        """Queue the photos whose cards nobody has touched, as after a change of deck."""
        draft = self.stored.draft
        touched = {key for seat in draft.seats for key in seat.content.applied}
        for photo in self.records.photos(key for seat in draft.seats for key in seat.photos):
            if photo.id not in touched and photo.image == photo.id:
                self.records.read_again(photo.id)
        if draft.table and touched.isdisjoint(parts := [p.photo for p in draft.table.parts or ()]):
            for seat in draft.seats:
                seat.photos = [key for key in seat.photos if key not in parts]
            draft.table = replace(draft.table, parts=None)
            self.records.read_again(draft.table.photo)
        self.save()
