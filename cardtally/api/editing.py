"""Changes to one round. Each can be sent twice and has the effect of once."""

from cardtally.api import contents
from cardtally.api.records import Records, Seat, StoredGame
from cardtally.api.schemas import HandChange, HandContent, Role, RoundChange, RoundOut
from cardtally.api.views import round_view
from cardtally.errors import ConflictError, InputError, NotFoundError
from cardtally.scoring.gamefile import MOST_ROUNDS

MOST_PHOTOS = 20
"""For one Buraco side in one round."""
_CHANGED = "somebody else has changed this hand"


class RoundEditor:
    def __init__(self, records: Records, game: StoredGame, key: str) -> None:
        self._records = records
        self.game = game
        self.stored = self.game.round(key)
        self._rules = self.game.setup.rules

    def view(self) -> RoundOut:
        return round_view(self._records, self.game, self.stored)

    def _saved(self) -> RoundOut:
        self._records.save_round(self.stored)
        return self.view()

    def _seat(self, player: int) -> Seat:
        if not 0 <= player < len(self.stored.draft.seats):
            raise NotFoundError(f"there is no player {player}; places are counted from 0")
        return self.stored.draft.seats[player]

    def change(self, change: RoundChange) -> RoundOut:
        draft = self.stored.draft
        if "caller" in change.model_fields_set:
            self._seat(change.caller or 0)
            draft.caller, draft.called = change.caller, True
        if "dead_pile_gone" in change.model_fields_set:
            draft.dead_pile_gone = change.dead_pile_gone
        return self._saved()

    def set_hand(self, player: int, change: HandChange) -> RoundOut:
        seat = self._seat(player)
        if change.version != seat.version:
            if change.version == seat.version - 1 and change.content == seat.content:
                return self.view()  # the answer to the first try was lost
            raise ConflictError(_CHANGED)
        seat.content = contents.validated(
            change.content, self._records.photos(seat.photos), self._rules
        )
        seat.version += 1
        return self._saved()

    def add_photo(self, player: int, key: str, role: Role, jpeg: bytes, version: int) -> RoundOut:
        """A Buraco side collects photos. Elsewhere a photo replaces the hand of `version`."""
        seat = self._seat(player)
        side = self._rules.game == "buraco"
        if key in seat.photos or (side and jpeg in map(self._records.image, seat.photos)):
            return self.view()
        if self._records.photos([key]):
            raise ConflictError("another photo has this id")
        if not side or seat.content.sum is not None:
            if version != seat.version:
                raise ConflictError(_CHANGED)
            seat.content = seat.content.model_copy(update={"sum": None}) if side else HandContent()
            seat.photos, seat.version = seat.photos if side else [], seat.version + 1
        if len(seat.photos) >= MOST_PHOTOS:
            raise InputError(f"a side takes at most {MOST_PHOTOS} photos in a round")
        seat.photos.append(key)
        self._records.add_photo(key, self.stored, role, jpeg)
        return self._saved()

    def remove_photo(self, player: int, key: str) -> RoundOut:
        seat = self._seat(player)
        if key in seat.photos:
            seat.photos.remove(key)
            seat.content = contents.current(seat, self._records.photos(seat.photos), self._rules)
            seat.version += 1
        return self._saved()

    def confirm(self, stamp: str) -> bool:
        """Return whether this changed anything."""
        if self.stored.confirmed and not self.stored.edited:
            return False
        view = self.view()
        if view.stamp != stamp:
            raise ConflictError("the round has just changed; look at it once more")
        for hand in view.hands:
            if hand.status != "ready":
                raise ConflictError(
                    f"{hand.player}: {hand.problem or 'the photo is still being read'}"
                )
        if not view.called:
            raise ConflictError("say who called, or that nobody did")
        if view.number > MOST_ROUNDS:
            raise InputError(f"a game has at most {MOST_ROUNDS} rounds")
        self.settle()
        self._records.save_round(self.stored)
        self._records.keep_a_round_open(self.game)
        return True

    def settle(self) -> None:
        """Make the draft, with the cards of all its photos, the state that counts."""
        for seat in self.stored.draft.seats:
            seat.content = contents.current(seat, self._records.photos(seat.photos), self._rules)
        self.stored.confirmed = self.stored.draft.model_copy(deep=True)

    def revert(self) -> RoundOut:
        """Drop the edits made since the round was confirmed."""
        if self.stored.confirmed and self.stored.edited:
            versions = [seat.version + 1 for seat in self.stored.draft.seats]
            self.stored.draft = self.stored.confirmed.model_copy(deep=True)
            for seat, version in zip(self.stored.draft.seats, versions, strict=True):
                seat.version = version
        return self._saved()
