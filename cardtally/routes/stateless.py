"""Reading and scoring that store nothing."""

from dataclasses import replace
from typing import Annotated, Any, NotRequired

from cardtally import live
from cardtally.checking.contents import GivenHand, HandContent, HandPhoto
from cardtally.checking.rounds import check_round
from cardtally.checking.sources import Readings, parse_reading, score_one
from cardtally.checking.views import CheckedHandOut, hand_view
from cardtally.errors import InputError
from cardtally.files.text import load_json
from cardtally.games import validation
from cardtally.games.keeper import Keeper
from cardtally.games.unread import read_for
from cardtally.routes.table import Routes
from cardtally.schemas.files import GameFile, HandFile
from cardtally.schemas.parsing import Id, Limit, TypedDict
from cardtally.schemas.readings import ReadingOut, reading_out
from cardtally.schemas.scores import (
    HandScoreOut,
    RulesOut,
    ScoreOut,
    hand_score_out,
    rules_out,
    score_out,
)
from cardtally.scoring.fields import fields_of
from cardtally.scoring.gamefile import parse_game
from cardtally.scoring.games import Game
from cardtally.scoring.games import score as score_rounds
from cardtally.scoring.hands import Role, Round
from cardtally.scoring.presets import PRESETS, rules_file, rules_for
from cardtally.scoring.rounds import HandScore
from cardtally.scoring.rules import Rules
from cardtally.vision.imaging import Photo
from cardtally.vision.reading import Reading

routes = Routes()
_ANYBODY = "?"


class ReadOut(ReadingOut):
    photo: str


class FrameOut(TypedDict):
    reading: ReadingOut
    values: list[int | None]
    """Of each hand that it shows."""
    doubtful: bool
    """One of the values may be wrong."""
    frames: list[str]
    """To be passed as `frame` with the next one."""
    taken: list[str]
    """To be passed with the next one."""
    rules: dict[str, Any] | None
    """Those that gave them, as a rules file."""
    summary: str
    """Stands for this frame in `frame` and `taken`."""
    new: bool
    """These are other cards than those of any hand that was taken."""
    steady: bool
    """Enough frames agree, so it is time to take the photo."""
    advice: str | None
    """The code of what would help."""


class ReadPhoto(TypedDict):
    id: Id
    role: Role
    reading: dict[str, Any]
    """An answer of `/read`."""


class HandCheck(TypedDict):
    rules: str
    options: NotRequired[dict[str, Any]]
    content: NotRequired[HandContent]
    photos: NotRequired[Annotated[list[ReadPhoto], Limit(most=20)]]


@routes.add("POST /read", reads=True)
def read(
    keeper: Keeper,
    photo: Photo,
    photo_name: str,
    deck: str | None = None,
    taught: str | None = None,
    table: bool | None = None,
) -> ReadOut:
    """Read the cards in a photo, as `cardtally read` does. Nothing is stored."""
    return {"photo": photo_name, **reading_out(keeper.library.read(photo, deck, taught, table))}


def _scores(reading: Reading, rules: Rules | None) -> list[HandScore | None]:
    """Of each hand that a frame shows. Melds are only a part of one."""
    hands = reading.each_hand() or [reading]
    if rules is None or rules.hand.melds:
        return [None for _ in hands]
    try:
        return [score_one(hand, rules, Readings()) for hand in hands]
    except InputError:
        return [None for _ in hands]


def usual_rules(keeper: Keeper, deck: str | None) -> Rules | None:
    """Those that the deck was last played by, or else its first preset."""
    with keeper.database.transaction() as records:
        played = [records.game(key).setup.rules for key in list(records.revisions())[:50]]
        known = (*played, *records.rule_sets(), *PRESETS.values())
    own = (each for each in known if each.deck.name == deck and not each.hand.melds)
    return next(own, deck and rules_for("custom", {"deck": deck})) or None


@routes.add("POST /frames", reads=True)
def read_frame(
    keeper: Keeper,
    photo: Photo,
    game: str | None = None,
    deck: str | None = None,
    taught: str | None = None,
    table: bool | None = None,
    frame: list[str] | None = None,
    taken: list[str] | None = None,
    still: bool = False,
) -> FrameOut:
    """Read one frame of a viewfinder, quickly. Nothing is stored.

    `frame` and `taken` are the `frames` and `taken` of the last answer. When a hand is taken, add
    its `summary` to `taken`. A `still` is read with full care, and weighed against the frames.
    """
    rules: Rules | None
    if game:
        with keeper.database.transaction() as records:
            stored = records.game(game)
        reading, rules = (
            read_for(keeper.library, stored, photo, table, not still),
            stored.setup.rules,
        )
    else:
        reading = keeper.library.read(photo, deck, taught, table, quick=not still)
        rules = usual_rules(keeper, reading.deck)
    if still:
        reading = live.with_frames(reading, frame or ())
    scores = _scores(reading, rules)
    sight = live.weigh(reading, frame or (), taken or ())
    return {
        "summary": sight.summary,
        "new": sight.new,
        "steady": sight.steady,
        "advice": sight.advice,
        "frames": sight.frames,
        "taken": sight.taken,
        "reading": reading_out(reading),
        "values": [each.value if each else None for each in scores],
        "doubtful": any(each and each.needs_review for each in scores),
        "rules": rules_file(rules) if rules else None,
    }


@routes.add("POST /check/hand")
def check_hand(keeper: Keeper, body: HandCheck) -> CheckedHandOut:
    """What a round would say of one hand: its cards, its value and its questions.

    Nothing is stored. In a game with melds, the hand is taken to have gone out.
    """
    game = Game(rules_for(body["rules"], body.get("options")), (_ANYBODY,))
    photos = [
        HandPhoto(each["id"], each["role"], "read", parse_reading(each["reading"], game.rules))
        for each in body.get("photos", ())
    ]
    if len({photo.id for photo in photos}) < len(photos):
        raise InputError("two photos have the same id")
    content = validation.validated(body.get("content", HandContent()), photos, game.rules)
    if game.rules.hand.dead_pile:
        content = replace(content, dead_pile=content.dead_pile or "used")
    facts = Round({}, caller=_ANYBODY if game.rules.hand.melds else None)
    checked = check_round(game, [GivenHand(content, photos)], facts)
    return hand_view(game, checked, _ANYBODY, settled=False)


@routes.add("POST /score", takes=GameFile)
def score(keeper: Keeper, file: bytes) -> ScoreOut:
    """Score a game file, as `cardtally score` does. It may name no photos."""
    return score_out(score_rounds(parse_game(load_json(file), Readings())))


@routes.add("POST /score/hand", takes=HandFile)
def score_hand(keeper: Keeper, file: bytes) -> HandScoreOut:
    """The value of one hand or reading, before any caller rule."""
    given = fields_of(load_json(file), "the request", ("rules", "options", "hand"))
    rules = rules_for(given.get("rules"), given.get("options"))
    return hand_score_out(score_one(given.get("hand", {}), rules, Readings()))


@routes.add("GET /rules")
def list_rules(keeper: Keeper) -> list[RulesOut]:
    """The presets and their settings."""
    return list(map(rules_out, PRESETS.values()))
