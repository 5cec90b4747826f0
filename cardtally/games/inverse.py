"""What takes a change back.

A game is a set of small facts: a name, an option, a caller, a hand. A change's inverse lists those
that it altered, and applies only while each of them is still as the change left it.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from cardtally.checking.contents import HandContent
from cardtally.errors import ConflictError
from cardtally.games.facts import Facts, settings_of, with_settings
from cardtally.games.state import Draft, StoredGame, StoredHand, StoredRound, TablePhoto
from cardtally.notes import note

Inverse = dict[str, dict[str, tuple[Any, Any]]]
"""By round, with `GAME` for the game itself: each fact as it was, and as it became."""
GAME = ""
HISTORY = "#history"
"""Beside the rounds in a merge's inverse: what the game had seen before it, and after."""
_SIMPLE = ("dead_pile_gone", "doubled")


def game_facts(game: StoredGame) -> Facts:
    return _as_json(settings_of(game) | {"order": game.player_ids})


def round_facts(stored: StoredRound) -> Facts:
    draft = stored.draft
    hands = {key: hand for key, hand in draft.hands.items() if not hand.blank}
    return _as_json(
        {
            "exists": not stored.deleted,
            "confirmed": stored.confirmed and asdict(stored.confirmed),
            "caller": [draft.caller, draft.called],
            "table": draft.table and asdict(draft.table),
            **{name: getattr(draft, name) for name in _SIMPLE},
            **{f"owner {place}": key for place, key in enumerate(draft.owners)},
            **{f"hand {key}": [asdict(hand.content), hand.photos] for key, hand in hands.items()},
        }
    )


def _as_json(facts: Facts) -> Facts:
    return dict(json.loads(json.dumps(facts)))


def difference(before: Facts, after: Facts) -> dict[str, tuple[Any, Any]]:
    pairs = {name: (before.get(name), after.get(name)) for name in before | after}
    return {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}


def _by_people(name: str, value: Any) -> object:
    """The reader divides a table photo into hands after it is added, which is nobody's change."""
    return [value["photo"], value["arranged"]] if name == "table" and value else value


def _restored(now: Facts, altered: Mapping[str, tuple[Any, Any]]) -> Facts:
    if any(_by_people(n, now.get(n)) != _by_people(n, pair[1]) for n, pair in altered.items()):
        raise ConflictError(note("cannot_undo"))
    return now | {name: was for name, (was, _) in altered.items()}


def _named(facts: Facts, kind: str) -> Iterable[tuple[str, Any]]:
    return ((n.removeprefix(kind), value) for n, value in facts.items() if n.startswith(kind))


def restore_game(game: StoredGame, altered: Mapping[str, tuple[Any, Any]]) -> StoredGame:
    facts = _restored(game_facts(game), altered)
    facts = {fact: value for fact, value in facts.items() if value is not None}
    in_order = {f"player {key}": None for key in facts.pop("order")}
    restored = with_settings(game, in_order | facts)
    if _as_json(settings_of(restored)) != facts:  # one of them names a player who has left
        raise ConflictError(note("cannot_undo"))
    return restored


def restore_round(
    stored: StoredRound, altered: Mapping[str, tuple[Any, Any]], device: str | None
) -> None:
    draft, facts = stored.draft, _restored(round_facts(stored), altered)
    if "confirmed" in altered and stored.edited:
        raise ConflictError(note("cannot_undo"))
    stored.deleted = not facts["exists"]
    stored.confirmed = facts["confirmed"] and Draft.from_json(facts["confirmed"])
    draft.caller, draft.called = facts["caller"]
    draft.table = facts["table"] and TablePhoto.from_json(facts["table"])
    draft.dead_pile_gone, draft.doubled = (facts[name] for name in _SIMPLE)
    owners = [
        key for _, key in sorted((int(at), key) for at, key in _named(facts, "owner ")) if key
    ]
    if len(set(owners)) < len(owners):
        raise ConflictError(note("cannot_undo"))
    draft.move_hands(owners)
    for key, (was, _) in _named(dict(altered), "hand "):
        hand, blank = draft.hand(key), StoredHand()
        hand.content = HandContent.from_json(was[0]) if was else blank.content
        hand.photos = was[1] if was else []
        hand.changed_by(device)
    if any(not name.startswith(("hand ", "confirmed", "exists")) for name in altered):
        draft.changed_by(device)
