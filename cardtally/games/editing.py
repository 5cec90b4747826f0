"""Changes to the hands and facts of one round. Each can be sent twice, with the effect of once."""

import copy
from collections.abc import Sequence
from dataclasses import replace

from cardtally.checking import contents
from cardtally.checking.contents import HandContent
from cardtally.checking.rounds import check_camera
from cardtally.errors import ConflictError, InputError, NotFoundError
from cardtally.games import validation
from cardtally.games.ids import new_id
from cardtally.games.operations import GiveHand, SetCaller, SetHand
from cardtally.games.records import Records
from cardtally.games.round_state import RoundState
from cardtally.games.state import StoredGame, StoredHand, StoredRound
from cardtally.notes import Note, note
from cardtally.scoring.gamefile import MOST_ROUNDS
from cardtally.scoring.handfile import MOST_PHOTOS
from cardtally.scoring.hands import HandShape, Role


class RoundEditor:
    def __init__(
        self, records: Records, game: StoredGame, stored: StoredRound, device: str | None = None
    ) -> None:
        self.records, self.game, self.stored, self.device = records, game, stored, device
        self.rules, self.draft = game.setup.rules, stored.draft

    def state(self) -> RoundState:
        return RoundState(self.records, self.game, self.stored)

    def save(self) -> None:
        self.records.save_round(self.game.id, self.stored)

    def key(self, hand: str | int) -> str:
        """A hand is named by its id, or by its player's place."""
        if isinstance(hand, int):
            return self.draft.key_of(hand)
        if hand not in (*self.draft.owners, *(part.hand for part in self.draft.parts)):
            raise NotFoundError(note("no_such_hand"))
        return hand

    def shape_of(self, key: str) -> HandShape:
        place, setup = self.draft.player_of(key), self.game.setup
        return self.rules.hand if place is None else setup.shape_of(setup.players[place])

    def check(self, hand: str | int, version: int) -> StoredHand:
        """Whoever names a hand by its id need not know that it has gone to another player."""
        stored = self.draft.hand(self.key(hand))
        followed = stored.moved_from is not None and stored.moved_from <= version <= stored.version
        if not (followed and isinstance(hand, str)):
            stored.check(self.device, version)
        return stored

    def set_caller(self, change: SetCaller) -> None:
        draft, caller = self.draft, change["player"]
        if caller is not None and draft.hand(draft.key_of(caller)).content.absent:
            raise InputError(Note("absent_caller", player=self.game.setup.players[caller]))
        before = (draft.caller, draft.called)
        if draft.called and draft.caller != caller and (seen := change.get("version")) is not None:
            draft.check(self.device, seen, "caller_changed")
        draft.caller, draft.called = caller, True
        if (draft.caller, draft.called) != before:
            draft.changed_by(self.device)

    def set_fact(self, name: str, value: bool) -> None:
        if name == "doubled" and value and not self.rules.hand.doubling:
            raise InputError(note("no_doubling"))
        if getattr(self.draft, name) != value:
            setattr(self.draft, name, value)
            self.draft.changed_by(self.device)

    def set_hand(self, change: SetHand) -> None:
        """Photos of a hand in parts bring no new version, so `photos` names those seen."""
        draft, key = self.draft, self.key(change["hand"])
        content, photos = change["content"], draft.photos_of(key)
        if content == draft.hand(key).content and not content.entering:
            return
        hand, seen = self.check(change["hand"], change["version"]), change.get("photos")
        hidden = seen is not None and not content.has_cards and set(hand.photos) - set(seen)
        if hidden or (isinstance(change["hand"], str) and set(content.applied) - set(photos)):
            raise ConflictError(note("hand_changed"))
        hand.content = validation.validated(content, self.records.photos(photos), self.rules)
        hand.changed_by(self.device)
        self.check_caller()

    def check_caller(self) -> None:
        """Whoever sits the round out has not called."""
        draft = self.draft
        if draft.caller is not None and draft.seats[draft.caller].content.absent:
            draft.caller, draft.called = None, False
            draft.changed_by(self.device)

    def give_hand(self, change: GiveHand) -> None:
        draft = self.draft
        given, taken = self.key(change["hand"]), draft.key_of(change["player"])
        if given != taken:
            draft.move_hands([{given: taken, taken: given}.get(key, key) for key in draft.owners])
            draft.table = draft.table and replace(draft.table, arranged=new_id())
            draft.changed_by(self.device)
            self.check_caller()

    def store_photo(self, key: str, role: Role, jpeg: bytes, frames: Sequence[str]) -> None:
        check_camera(self.rules)
        if self.records.photos([key]):
            raise ConflictError("another photo has this id")
        self.records.add_photo(key, self.stored.id, role, jpeg, frames)

    def add_photo(
        self,
        whose: str | int,
        key: str,
        role: Role,
        jpeg: bytes,
        version: int,
        frames: Sequence[str] = (),
    ) -> None:
        """A hand in parts collects photos. Else one replaces the hand of `version`."""
        hand, shape = self.draft.hand(self.key(whose)), self.shape_of(self.key(whose))
        if role not in shape.parts:
            role = shape.parts[0]
        same = self.records.photo_like(jpeg, hand.photos) if shape.in_parts else None
        if key in hand.photos or (same and same.role == role and hand.content.has_cards):
            return
        if not shape.in_parts:
            self.check(whose, version)
            hand.content, hand.photos = HandContent(counts=hand.content.counts), []
            hand.changed_by(self.device)
        elif not hand.content.has_cards:
            self.check(whose, version)
            hand.content = replace(hand.content, sum=None, points=None, tally=None, absent=False)
            hand.changed_by(self.device)
        if same:  # it was sent under the wrong role before
            self.remove_photo(whose, same.id)
        if len(hand.photos) >= MOST_PHOTOS:
            raise InputError(note("too_many_photos", most=MOST_PHOTOS))
        self.store_photo(key, role, jpeg, frames)
        hand.photos.append(key)

    def remove_photo(self, whose: str | int, photo: str) -> None:
        """A part of the table photo becomes nobody's."""
        draft, hand = self.draft, self.draft.hand(key := self.key(whose))
        if photo in hand.photos:
            hand.photos.remove(photo)
            hand.content = contents.current(
                hand.content, self.records.photos(hand.photos), self.rules
            )
            hand.changed_by(self.device)
        elif draft.table and photo in draft.photos_of(key):
            draft.move_hands([new_id() if each == key else each for each in draft.owners])
            draft.table = replace(draft.table, arranged=new_id())
            draft.changed_by(self.device)

    def confirm(self, stamp: str | None) -> None:
        if self.stored.confirmed and not self.stored.edited:
            return
        if self.game.setup.ended and not self.stored.confirmed:
            raise ConflictError(note("game_ended"))
        state = self.state()
        if stamp not in (None, state.stamp):
            raise ConflictError(note("round_changed"))
        if state.obstacle:
            raise ConflictError(state.obstacle)
        if self.records.number_of(self.game.id, self.stored.id) > MOST_ROUNDS:
            raise InputError(note("too_many_rounds", most=MOST_ROUNDS))
        self.settle(state)

    def settle(self, state: RoundState) -> None:
        """Make the draft, with the cards of all its photos, the state that counts."""
        for hand, shown in zip(self.draft.seats, state.hands, strict=True):
            hand.content = shown.content
        self.stored.confirmed = copy.deepcopy(self.draft)

    def revert(self) -> None:
        """Drop the edits made since the round was confirmed."""
        if not (self.stored.confirmed and self.stored.edited):
            return
        draft, kept = self.draft, copy.deepcopy(self.stored.confirmed)
        for key in {*draft.hands, *kept.hands}:
            hand, was = draft.hand(key), kept.hand(key)
            if (hand.content, hand.photos) != (was.content, was.photos):
                hand.content, hand.photos = was.content, was.photos
                hand.changed_by(self.device)
        draft.move_hands(kept.owners)
        draft.caller, draft.called, draft.table = kept.caller, kept.called, kept.table
        draft.dead_pile_gone, draft.doubled = kept.dead_pile_gone, kept.doubled
        draft.changed_by(self.device)

    def become(self, other: StoredRound) -> None:
        """Take another copy's state. Whatever was entered against the old one is then refused."""
        draft, stored = self.draft, self.stored
        if (other.draft.scored_state, other.draft.table) != (draft.scored_state, draft.table):
            newest = 1 + max(each.version for each in (draft, *draft.hands.values()))
            self.draft = stored.draft = copy.deepcopy(other.draft)
            for each in (self.draft, *self.draft.hands.values()):
                each.version, each.since, each.editor = newest, newest, None
            for hand in self.draft.hands.values():
                hand.moved_from = None
        if other.confirmed is None or other.edited:
            stored.confirmed = copy.deepcopy(other.confirmed)
        elif stored.has_entries:
            stored.confirmed = copy.deepcopy(self.draft)

    def read_again(self) -> None:
        """Queue the photos whose cards nobody has touched, as after a change of deck."""
        draft = self.draft
        touched = {key for hand in draft.hands.values() for key in hand.content.applied}
        own = self.records.photos(key for hand in draft.seats for key in hand.photos)
        again = [photo.id for photo in own if photo.id not in touched and photo.image == photo.id]
        if draft.table and touched.isdisjoint(part.photo for part in draft.parts):
            draft.table = replace(draft.table, parts=None)
            again.append(draft.table.photo)
        for key in again:
            self.records.read_again(key)
