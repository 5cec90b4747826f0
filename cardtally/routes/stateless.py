"""Reading and scoring that store nothing."""

from cardtally import live
from cardtally.errors import InputError
from cardtally.files.text import load_json
from cardtally.games.state import Json
from cardtally.games.unread import Queue
from cardtally.hands import Readings, own_reading, score_one
from cardtally.routes.table import Routes
from cardtally.scoring.fields import fields_of
from cardtally.scoring.gamefile import parse_game
from cardtally.scoring.games import score as score_rounds
from cardtally.scoring.presets import PRESETS, presets, rules_file, rules_for
from cardtally.scoring.rules import Rules
from cardtally.vision.imaging import Photo
from cardtally.vision.reading import Reading

routes = Routes()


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


def _values(reading: Reading, rules: Rules | None) -> list[int | None]:
    """Of each hand that a frame shows. Part of a side has none."""
    hands = [own_reading(reading, at) for at in range(len(reading.hands or ()))] or [reading]
    if rules is None or rules.hand.side:
        return [None for _ in hands]
    try:
        return [score_one(hand, rules, Readings()).value for hand in hands]
    except InputError:
        return [None for _ in hands]


def usual_rules(queue: Queue, deck: str | None) -> Rules | None:
    """Those that the deck was last played by, or else its first preset."""
    with queue.keeper.database.transaction() as records:
        played = [records.game(key).setup.rules for key in list(records.revisions())[:50]]
        known = (*played, *records.rule_sets(), *PRESETS.values())
    own = (each for each in known if each.deck.name == deck and not each.hand.side)
    return next(own, deck and rules_for("custom", {"deck": deck})) or None


@routes.add("POST /frames", "FrameOut", reads=True)
def read_frame(
    queue: Queue,
    photo: Photo,
    game: str | None = None,
    table: bool | None = None,
    frame: list[str] | None = None,
    taken: str | None = None,
    still: bool = False,
) -> Json:
    """Read one frame of a viewfinder, quickly. Nothing is stored.

    `frame` lists the `summary` of each frame before it, and `taken` is that of the last photo.
    A `still` is read with full care, and weighed against those frames.
    """
    if game:
        with queue.keeper.database.transaction() as records:
            stored = records.game(game)
        reading, rules = queue.read_for(stored, photo, table, not still), stored.setup.rules
    else:
        reading = queue.keeper.library.read(photo, table=table, quick=not still)
    reading = live.with_frames(reading, frame or ()) if still else reading
    counted = rules if game else usual_rules(queue, reading.deck)
    summary, codes = live.summary(reading), [warning.code for warning in reading.warnings]
    new = live.changed(taken, summary)
    return {
        "reading": reading.to_json(),
        "values": _values(reading, counted),
        "rules": counted and rules_file(counted),
        "summary": summary,
        "new": new,
        "steady": new and live.steady([*(frame or ()), summary]),
        "advice": next((code for code in (*live.ADVICE, "no_cards") if code in codes), None),
    }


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
