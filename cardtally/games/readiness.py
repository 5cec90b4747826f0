"""What each hand of a round is worth, and what keeps the round from being confirmed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from cardtally.errors import RuleError
from cardtally.games import contents
from cardtally.games.records import Records, derived_id
from cardtally.games.state import Draft, HandContent, StoredGame, StoredPhoto, StoredRound
from cardtally.hands import in_game
from cardtally.labels import BACK, UNREAD
from cardtally.live import ADVICE
from cardtally.notes import Note, note
from cardtally.scoring.hands import Hand, Round, Worth
from cardtally.scoring.rounds import RoundPoints, hand_value, score_round, seen_twice
from cardtally.scoring.rules import Rules

Status = Literal["missing", "reading", "entering", "unsettled", "doubtful", "ready"]
_ABOUT_A_LABEL = {"face_down": BACK, "unread_card": UNREAD}
OPEN = Hand(unread="it is not confirmed")


@dataclass(frozen=True)
class HandState:
    content: HandContent
    photos: Sequence[StoredPhoto]
    status: Status
    problem: Note | None = None
    """What stands in the way first."""
    doubts: Sequence[Note] = ()
    """All that somebody has yet to look at."""
    worth: Worth | None = None


def _lacking(hand: Hand, content: HandContent, rules: Rules, went_out: bool) -> Sequence[Note]:
    """Nothing that was left blank counts as 0."""
    if not content.has_cards or (went_out and rules.hand.out_is_empty and not content.applied):
        return ()
    if not (hand.all_cards or content.empty or (content.no_melds and rules.hand.side)):
        return [note("no_cards" if content.applied else "hand_missing")]
    melds, cards = bool(hand.groups) or content.no_melds, bool(hand.cards) or content.empty
    return rules.hand.blanks(melds, cards, went_out)


def _doubts(
    content: HandContent, photos: Sequence[StoredPhoto], rules: Rules, twice: list[Note]
) -> list[Note]:
    labels = {entry.label for entry in content.entries if not entry.ignored}
    # The rules name an illegal meld as it is now, and say nothing once it is mended.
    mended = ["odd_meld", *(code for code, label in _ABOUT_A_LABEL.items() if label not in labels)]
    doubts = [doubt for doubt in twice if doubt.code not in content.accepted]
    for photo in (photo for photo in photos if photo.id not in content.checked):
        warnings = in_game(photo.reading, rules, photo.role).warnings if photo.reading else ()
        left = [warning for warning in warnings if warning.code not in mended]
        if any(warning.code not in ADVICE[:3] for warning in left):
            doubts += (warning for warning in left if warning not in doubts)
    return doubts


def _state(
    content: HandContent,
    photos: Sequence[StoredPhoto],
    rules: Rules,
    went_out: bool,
    twice: list[Note],
) -> HandState:
    hand, used = contents.to_hand(content), photos if content.has_cards else ()
    state = HandState(content, photos, "unsettled", doubts=_doubts(content, used, rules, twice))
    if any(photo.status == "waiting" for photo in used):
        return replace(state, status="reading")
    if any(photo.status == "failed" for photo in used):
        return replace(state, problem=note("photo_failed"))
    lacking = next(iter(_lacking(hand, content, rules, went_out)), None)
    if lacking and not hand.all_cards and not content.no_melds:
        return replace(state, status="unsettled" if photos else "missing", problem=lacking)
    try:
        worth = hand_value(rules, hand)
    except RuleError as error:
        melds_first = lacking and lacking.code == "no_melds_given"
        return replace(state, problem=lacking if melds_first else error.cause)
    if lacking:
        return replace(state, problem=lacking)
    if content.entering:
        return replace(state, status="entering", problem=note("being_entered"), worth=worth)
    asked = (doubt for doubt in worth.doubts if doubt.code not in content.accepted)
    state = replace(state, doubts=[*state.doubts, *asked])
    problem = next(iter(state.doubts), None)
    return replace(state, status="doubtful" if problem else "ready", problem=problem, worth=worth)


def as_round(draft: Draft, players: Sequence[str], hands: Sequence[Hand]) -> Round:
    caller = None if draft.caller is None else players[draft.caller]
    return Round(
        dict(zip(players, hands, strict=True)), caller, draft.dead_pile_gone, draft.doubled
    )


class RoundState:
    def __init__(self, records: Records, game: StoredGame, stored: StoredRound) -> None:
        draft = self.draft = stored.draft
        self._rules, self._players = game.setup.rules, game.setup.players
        self.table = next(iter(records.photos([draft.table.photo] if draft.table else [])), None)
        photos = [records.photos(draft.photos_of(key)) for key in draft.owners]
        held = [
            (contents.current(seat.content, own, self._rules), own)
            for seat, own in zip(draft.seats, photos, strict=True)
        ]
        seen = (Hand(sightings=contents.sightings(*each)) for each in held)
        twice = seen_twice(dict(zip(self._players, seen, strict=True)))
        for name, (content, own) in zip(self._players, held, strict=True):
            rounds = (records.earlier_round_with(photo.image, game.id, stored.id) for photo in own)
            if content.has_cards and (number := next(filter(None, rounds), None)):
                twice.append(Note("same_photo", {"number": number}, player=name))
        self.hands = [
            _state(
                *each,
                self._rules,
                draft.caller == place,
                [replace(doubt, player=None) for doubt in twice if doubt.player == name],
            )
            for place, (name, each) in enumerate(zip(self._players, held, strict=True))
        ]
        if self.table and self.table.status == "waiting":
            self.hands = [
                replace(h, status="reading", problem=None) if h.status == "missing" else h
                for h in self.hands
            ]

    @cached_property
    def points(self) -> RoundPoints:
        hands = [contents.to_hand(each.content) if each.worth else OPEN for each in self.hands]
        return score_round(self._rules, self._players, as_round(self.draft, self._players, hands))

    @property
    def needs_caller(self) -> bool:
        """Points from paper have had their caller rule."""
        on_paper = all(
            each.content.points is not None or each.content.absent for each in self.hands
        )
        return self._rules.hand.needs_caller and not self.draft.called and not on_paper

    @property
    def obstacle(self) -> Note | None:
        """The first thing that keeps the round from being confirmed."""
        for name, hand in zip(self._players, self.hands, strict=True):
            if hand.status != "ready":
                return replace(hand.problem or note("still_reading"), player=name)
        if all(hand.content.absent for hand in self.hands):
            return note("all_absent")
        dealt = any(part.hand in self.draft.owners for part in self.draft.parts)
        if self.draft.table and dealt and not self.draft.table.settled:
            return note("whose_hands")
        return note("who_called") if self.needs_caller else None

    @property
    def stamp(self) -> str:
        return derived_id(self.draft.essence, [hand.content for hand in self.hands], self._rules)
