"""Reading and scoring that store nothing."""

from dataclasses import asdict, replace

from cardtally import live
from cardtally.checking.contents import GivenHand, HandPhoto
from cardtally.checking.rounds import check_round
from cardtally.checking.sources import Readings, parse_reading, score_one
from cardtally.checking.views import hand_view
from cardtally.errors import InputError
from cardtally.files.text import load_json
from cardtally.games import validation
from cardtally.games.state import Json
from cardtally.games.unread import Queue
from cardtally.routes.table import Routes
from cardtally.scoring.fields import fields_of
from cardtally.scoring.gamefile import parse_game
from cardtally.scoring.games import Game
from cardtally.scoring.games import score as score_rounds
from cardtally.scoring.hands import Round
from cardtally.scoring.presets import PRESETS, presets, rules_file, rules_for
from cardtally.scoring.rounds import HandScore
from cardtally.scoring.rules import Rules
from cardtally.vision.imaging import Photo
from cardtally.vision.reading import Reading

routes = Routes()
_ANYBODY = "?"


@routes.add("POST /read", "ReadOut", reads=True)
def read(
    queue: Queue,
    photo: Photo,
    photo_name: str,
    deck: str | None = None,
    taught: str | None = None,
    table: bool | None = None,
) -> Json:
    """Read the cards in a photo, as `cardtally read` does. Nothing is stored."""
    return {"photo": photo_name} | queue.keeper.library.read(photo, deck, taught, table).to_json()


def _scores(reading: Reading, rules: Rules | None) -> list[HandScore | None]:
    """Of each hand that a frame shows. Melds are only a part of one."""
    hands = reading.each_hand() or [reading]
    if rules is None or rules.hand.melds:
        return [None for _ in hands]
    try:
        return [score_one(hand, rules, Readings()) for hand in hands]
    except InputError:
        return [None for _ in hands]


def usual_rules(queue: Queue, deck: str | None) -> Rules | None:
    """Those that the deck was last played by, or else its first preset."""
    with queue.keeper.database.transaction() as records:
        played = [records.game(key).setup.rules for key in list(records.revisions())[:50]]
        known = (*played, *records.rule_sets(), *PRESETS.values())
    own = (each for each in known if each.deck.name == deck and not each.hand.melds)
    return next(own, deck and rules_for("custom", {"deck": deck})) or None


@routes.add("POST /frames", "FrameOut", reads=True)
def read_frame(
    queue: Queue,
    photo: Photo,
    game: str | None = None,
    deck: str | None = None,
    taught: str | None = None,
    table: bool | None = None,
    frame: list[str] | None = None,
    taken: list[str] | None = None,
    still: bool = False,
) -> Json:
    """Read one frame of a viewfinder, quickly. Nothing is stored.

    `frame` and `taken` are the `frames` and `taken` of the last answer. When a hand is taken, add
    its `summary` to `taken`. A `still` is read with full care, and weighed against the frames.
    """
    rules: Rules | None
    if game:
        with queue.keeper.database.transaction() as records:
            stored = records.game(game)
        reading, rules = queue.read_for(stored, photo, table, not still), stored.setup.rules
    else:
        reading = queue.keeper.library.read(photo, deck, taught, table, quick=not still)
        rules = usual_rules(queue, reading.deck)
    if still:
        reading = live.with_frames(reading, frame or ())
    scores = _scores(reading, rules)
    return asdict(live.weigh(reading, frame or (), taken or ())) | {
        "reading": reading.to_json(),
        "values": [each and each.value for each in scores],
        "doubtful": any(each and each.needs_review for each in scores),
        "rules": rules and rules_file(rules),
    }


@routes.add("POST /check/hand", "CheckedHandOut", takes="HandCheck")
def check_hand(queue: Queue, body: Json) -> Json:
    """What a round would say of one hand: its cards, its value and its questions.

    Nothing is stored. In a game with melds, the hand is taken to have gone out.
    """
    game = Game(rules_for(body["rules"], body.get("options")), (_ANYBODY,))
    photos = [
        HandPhoto(each["id"], each["role"], "read", parse_reading(each["reading"], game.rules))
        for each in body.get("photos", ())
    ]
    content = validation.validated(validation.parse(body.get("content", {})), photos, game.rules)
    if game.rules.hand.dead_pile:
        content = replace(content, dead_pile=content.dead_pile or "used")
    facts = Round({}, caller=_ANYBODY if game.rules.hand.melds else None)
    checked = check_round(game, [GivenHand(content, photos)], facts)
    return hand_view(game, checked, _ANYBODY, settled=False)


@routes.add("POST /score", "ScoreOut", takes="GameFile")
def score(queue: Queue, file: bytes) -> Json:
    """Score a game file, as `cardtally score` does. It may name no photos."""
    return score_rounds(parse_game(load_json(file), Readings())).to_json()


@routes.add("POST /score/hand", "HandScoreOut", takes="HandFile")
def score_hand(queue: Queue, file: bytes) -> Json:
    """The value of one hand or reading, before any caller rule."""
    given = fields_of(load_json(file), "the request", ("rules", "options", "hand"))
    rules = rules_for(given.get("rules"), given.get("options"))
    return score_one(given.get("hand", {}), rules, Readings()).to_json()


@routes.add("GET /rules", "RulesOut[]")
def list_rules(queue: Queue) -> list[Json]:
    """The presets and their settings."""
    return presets()
