"""One hand's value, and what stands between it and the score sheet."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from cardtally.checking import contents
from cardtally.checking.contents import GivenHand, HandContent, HandPhoto
from cardtally.checking.questions import questions
from cardtally.errors import RuleError
from cardtally.labels import BACK, UNREAD
from cardtally.notes import Note, note
from cardtally.scoring.hands import Hand, Worth
from cardtally.scoring.rounds import hand_value
from cardtally.scoring.rules import Rules
from cardtally.vision.reading import SURE, Reading

Status = Literal["missing", "reading", "entering", "unsettled", "doubtful", "ready"]
_ADVICE = ("too_far", "too_dark", "blurred")
_ABOUT_THE_ART = ("unfamiliar", "wrong_deck", "deck_gone", "remembered")
"""These ask for a look at every doubtful card, so none is asked about by itself."""
_ABOUT_A_LABEL = {"face_down": BACK, "unread_card": UNREAD}


@dataclass(frozen=True)
class CheckedHand:
    content: HandContent
    photos: Sequence[HandPhoto]
    hand: Hand
    """As the rules score it: by its best guess, and with its doubts."""
    status: Status
    problem: Note | None = None
    """What stands in the way first."""
    worth: Worth | None = None
    """None while a part of it is missing, or is not allowed."""
    blanks: Sequence[Note] = ()
    doubts: Sequence[Note] = ()
    """All that somebody has yet to look at, once its round is checked."""

    @property
    def safe_hand(self) -> Hand:
        """Where `hand` may be refused, this only holds its round up."""
        if self.worth or self.hand.unread:
            return self.hand
        return replace(self.hand, unread=str(self.problem or note("still_reading")))


def _doubts(content: HandContent, photo: HandPhoto, reading: Reading, rules: Rules) -> list[Note]:
    """The reading's warnings that still hold, with questions in place of its doubtful cards."""
    own = [entry for entry in content.entries if entry.photo == photo.id and not entry.ignored]
    labels = {entry.label for entry in own}
    answered = [code for code, label in _ABOUT_A_LABEL.items() if label not in labels]
    places, warnings = {entry.place for entry in own}, list[Note]()
    chosen = [hand for hand in (reading.own, *reading.others) if places.intersection(hand.cards)]
    for hand in chosen or [reading.own]:
        # Somebody may have flagged a reading that has no doubtful card.
        asked_instead = any(reading.all_cards[place].confidence < SURE for place in hand.cards)
        left_out = [*answered, "doubtful_card"] if asked_instead else answered
        warnings += (each for each in hand.warnings if each.code not in left_out)
    if not any(each.code in _ABOUT_THE_ART for each in warnings):
        warnings = [*questions(content, photo, rules), *warnings]
    warnings = [each for each in warnings if each.code not in content.accepted]
    if all(each.code in _ADVICE for each in warnings):
        return []
    return [each.about(photo.name) for each in warnings] if photo.name else warnings


def _unread(content: HandContent, photo: HandPhoto, reading: Reading) -> str | None:
    """Why a photo gives the hand no value."""
    labels = [e.label for e in content.entries if e.photo == photo.id and not e.ignored]
    blank = not reading.own.cards and not (photo.id in content.checked and content.entries)
    if blank or BACK in labels or UNREAD in labels:
        causes = "; ".join(map(str, reading.own.warnings)) or str(note("unsettled_card"))
        return f"{photo.name}: {causes}" if photo.name else causes
    return None


def _as_scored(given: GivenHand, rules: Rules, team: bool, went_out: bool) -> Hand:
    content = given.content
    read = [(each, each.reading) for each in given.photos if each.reading and content.has_cards]
    doubts = [
        doubt
        for photo, reading in read
        if photo.id not in content.checked
        for doubt in _doubts(content, photo, reading, rules)
    ]
    return replace(
        contents.to_hand(content),
        team=team,
        went_out=went_out,
        sightings=tuple(contents.sighting(content, *each) for each in read),
        doubts=tuple(doubts),
        accepted=frozenset(content.accepted),
        unread="; ".join(filter(None, (_unread(content, *each) for each in read))) or None,
    )


def check_hand(given: GivenHand, rules: Rules, team: bool, went_out: bool) -> CheckedHand:
    """Nothing that was left blank counts as 0."""
    content, shape = contents.current(given.content, given.photos, rules), rules.hand.of(team)
    hand = _as_scored(GivenHand(content, given.photos), rules, team, went_out)
    blanks = contents.blanks(content, shape, went_out)
    hand = replace(hand, doubts=blanks + hand.doubts)
    checked = CheckedHand(content, given.photos, hand, "unsettled", blanks=blanks)
    states = {photo.status for photo in given.photos if content.has_cards}
    if "waiting" in states:
        return replace(checked, status="reading")
    if "failed" in states:
        return replace(checked, problem=note("photo_failed"))
    meant = content.empty or (shape.in_parts and (content.no_melds or content.partner_empty))
    needs_none = went_out and shape.out_is_empty and not content.applied
    if content.has_cards and not (hand.all_cards or meant or needs_none):
        if given.photos:
            return replace(checked, problem=note("no_cards"))
        return replace(checked, status="missing", problem=note("hand_missing"))
    try:
        worth = hand_value(rules, hand)
    except RuleError as error:
        melds_first = blanks and blanks[0].code == "no_melds_given"
        return replace(checked, problem=blanks[0] if melds_first else error.cause)
    if blanks:
        return replace(checked, problem=blanks[0])
    if content.entering:
        return replace(checked, status="entering", problem=note("being_entered"), worth=worth)
    return replace(checked, status="ready", worth=worth)
