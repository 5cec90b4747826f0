"""A checked hand as the page shows it."""

import itertools
from typing import Literal

from cardtally.checking import contents
from cardtally.checking.contents import HandContent
from cardtally.checking.hands import CheckedHand, Status
from cardtally.checking.rounds import CheckedRound
from cardtally.notes import Note
from cardtally.schemas.parsing import TypedDict
from cardtally.scoring.games import Game
from cardtally.scoring.hands import Role
from cardtally.scoring.melds import Canasta
from cardtally.scoring.rules import Rules
from cardtally.vision.reading import SURE


class MeldOut(TypedDict):
    group: int
    kind: Literal["run", "set", "red_threes", "illegal"]
    canasta: Canasta | None
    points: int


class CheckedHandOut(TypedDict):
    player: str
    parts: list[Role]
    """Where there are several, each takes its own photos."""
    content: HandContent
    status: Status
    problem: Note | None
    doubts: list[Note]
    """All that somebody has yet to look at."""
    warnings: list[Note]
    """What the rules find odd. It does not block the round."""
    unsure: list[int]
    """Places in `entries` of cards that are asked about."""
    repeated: list[int]
    """Those of cards that another photo shows too."""
    value: int | None
    """Before any caller rule."""
    points: int | None
    """For the round, once every hand has a value."""
    reasons: list[Note]
    struck: list[int]
    """Places in `entries` of cards that leave or cancel."""
    melds: list[MeldOut]


def _melds(hand: CheckedHand, rules: Rules) -> list[MeldOut]:
    entries, dirty = hand.content.entries, hand.content.dirty
    melds = {
        group: rules.meld_json([entries[place].label for place in places], group in dirty)
        for group, places in contents.layout(hand.content)[0].items()
    }
    return [
        {"group": group, "kind": meld["kind"], "canasta": meld["canasta"], "points": meld["points"]}
        for group, meld in melds.items()
        if meld
    ]


def _unsure(hand: CheckedHand) -> list[int]:
    """The cards that are asked about, or else all doubtful ones where something is in doubt."""
    asked = [int(each.values["entry"]) for each in hand.doubts if "entry" in each.values]
    if asked or not hand.doubts:
        return asked
    return [
        place
        for place, entry in enumerate(hand.content.entries)
        if not (entry.ignored or entry.answered or entry.photo in hand.content.checked)
        if (read := contents.read_card(entry, hand.photos)) and read.confidence < SURE
    ]


def _repeated(hand: CheckedHand) -> list[int]:
    """Of each group that two photos show, the copy with fewer cards."""
    if not any(doubt.code == "repeated" for doubt in hand.doubts):
        return []
    entries = hand.content.entries
    groups: dict[tuple[str | None, int | None], list[int]] = {}
    for place, entry in enumerate(entries):
        if entry.photo and not entry.ignored:
            groups.setdefault((entry.photo, entry.group), []).append(place)
    seen = {each.photo: each for each in hand.hand.sightings}
    left_out: list[int] = []
    longest_first = sorted(groups.values(), key=len, reverse=True)
    for kept, other in itertools.combinations(longest_first, 2):
        first, second = (seen[entries[places[0]].photo or ""] for places in (kept, other))
        own, theirs = (tuple(entries[at].label for at in places) for places in (kept, other))
        if first is not second and kept[0] not in left_out and first.repeats(own, theirs, second):
            left_out += other
    return sorted(set(left_out))


def hand_view(game: Game, checked: CheckedRound, name: str, settled: bool) -> CheckedHandOut:
    """Once a round is `settled`, the caller rules apply, and a hand has its points."""
    hand, scored = checked.hands[name], checked.points
    groups, loose = contents.layout(hand.content)
    places = [*(place for group in groups.values() for place in group), *loose]
    points = scored.points[name] if scored.points and settled else None
    shown = points or hand.worth
    return {
        "player": name,
        "parts": list(game.shape_of(name).parts),
        "content": hand.content,
        "status": hand.status,
        "problem": hand.problem,
        "doubts": list(hand.doubts),
        "warnings": [
            remark.bare
            for remark in scored.remarks
            if remark.player == name
            or (remark.player is None and remark.values.get("card") in hand.hand.all_cards)
        ],
        "unsure": _unsure(hand),
        "repeated": _repeated(hand),
        "value": hand.worth.value if hand.worth else None,
        "points": points.value if points else None,
        "reasons": list(shown.reasons) if shown else [],
        "struck": [places[at] for at in hand.worth.struck] if hand.worth else [],
        "melds": _melds(hand, game.rules),
    }
