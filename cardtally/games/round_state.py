"""A stored round, checked."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from cardtally.checking.contents import GivenHand, HandContent, blanks, to_hand
from cardtally.checking.rounds import check_round
from cardtally.games.ids import derived_id
from cardtally.games.records import Records
from cardtally.games.state import Draft, StoredGame, StoredRound
from cardtally.notes import Note, note
from cardtally.scoring.games import Game
from cardtally.scoring.hands import Hand, Round
from cardtally.scoring.sightings import Sighting

OPEN = Hand(unread="it is not confirmed")


def as_round(draft: Draft, players: Sequence[str], teams: Collection[str] = ()) -> Round:
    """With its hands as people have left them."""
    caller = None if draft.caller is None else players[draft.caller]
    hands = {
        name: replace(to_hand(seat.content), team=name in teams, went_out=name == caller)
        for name, seat in zip(players, draft.seats, strict=True)
    }
    return Round(hands, caller, draft.dead_pile_gone, draft.doubled)


def _content(setup: Game, stored: StoredRound, place: int) -> HandContent:
    """A hand that was confirmed before its player became a team was all that the team held."""
    draft, confirmed = stored.draft, stored.confirmed
    content, went_out = draft.seats[place].content, draft.caller == place
    if confirmed is None or setup.players[place] not in setup.teams:
        return content
    as_confirmed = content == confirmed.seats[place].content
    if (
        as_confirmed
        and went_out == (confirmed.caller == place)
        and blanks(content, setup.shape_of(setup.players[place]), went_out)
    ):
        holds_cards = any(each.group is None and not each.ignored for each in content.entries)
        return replace(content, empty=not holds_cards, partner_empty=True)
    return content


class RoundState:
    def __init__(self, records: Records, game: StoredGame, stored: StoredRound) -> None:
        draft = self.draft = stored.draft
        setup = self._setup = game.setup
        self.table = next(iter(records.photos([draft.table.photo] if draft.table else [])), None)
        self.photos = [records.photos(draft.photos_of(key)) for key in draft.owners]
        images = {photo.id: photo.image for own in self.photos for photo in own}

        def earlier_round(seen: Sighting) -> int | None:
            return records.earlier_round_with(images[seen.photo], game.id, stored.id)

        given = [
            GivenHand(_content(setup, stored, place), own) for place, own in enumerate(self.photos)
        ]
        checked = check_round(setup, given, as_round(draft, setup.players), earlier_round)
        if self.table and self.table.status == "waiting":
            coming = {
                name: replace(hand, status="reading", problem=None)
                for name, hand in checked.hands.items()
                if hand.status == "missing"
            }
            checked = replace(checked, hands={**checked.hands, **coming})
        self.checked, self.hands = checked, list(checked.hands.values())

    @property
    def needs_caller(self) -> bool:
        """Points from paper have had their caller rule."""
        on_paper = all(not each.hand.compared for each in self.hands)
        return self._setup.rules.hand.needs_caller and not self.draft.called and not on_paper

    @property
    def obstacle(self) -> Note | None:
        """The first thing that keeps the round from being confirmed."""
        if in_a_hand := self.checked.obstacle:
            return in_a_hand
        dealt = any(part.hand in self.draft.owners for part in self.draft.parts)
        if self.draft.table and dealt and not self.draft.table.settled:
            return note("whose_hands")
        return note("who_called") if self.needs_caller else None

    @property
    def stamp(self) -> str:
        held = [hand.content for hand in self.hands]
        return derived_id(self.draft.scored_state, held, self._setup.rules)
