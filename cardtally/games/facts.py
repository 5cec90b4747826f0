"""A game as named facts, such as `name`, `option target`, `player 0` or `round 3`.

A merge takes each fact from one copy or the other, and an undo restores single ones. Every field
of a game file's setup is a fact without being named here. A field that names players must be in
one of the two tables below, since facts know players by their ids.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from cardtally.games.state import Json, StoredGame
from cardtally.scoring.gamefile import game_to_json, parse_setup

Facts = dict[str, Any]

PER_PLAYER: Mapping[str, Any] = {"start": 0, "teams": []}
"""Fields that map players to values, and the value of a player who is left out."""
NAMING_PLAYERS: tuple[str, ...] = ("starter", "winner")
"""Fields that hold a player, or a list of players."""

EXISTS = "game"
"""The fact that the game is not deleted."""
_FIXED_FIELDS = ("version", "rules", "rules_name", "rounds")


def round_fact(number: int) -> str:
    """What counts of a round."""
    return f"round {number}"


def entries_fact(number: int) -> str:
    """What was entered in a round and is not confirmed. Its version follows the round's."""
    return f"entries {number}"


def split(fact: str) -> tuple[str, str]:
    """Its kind, and the option, player or round that it is about."""
    kind, _, subject = fact.partition(" ")
    return kind, subject


def of_kind(facts: Mapping[str, Any], kind: str) -> dict[str, Any]:
    """By what each is about."""
    return {split(fact)[1]: value for fact, value in facts.items() if split(fact)[0] == kind}


def in_links(fact: str) -> bool:
    return split(fact)[0] not in ("entries", "taught")


def _translated(players: str | list[str], words: Mapping[str, str]) -> Any:
    """From names to ids or back. Whoever is no player any more is left out."""
    if isinstance(players, str):
        return words.get(players)
    return [words[each] for each in players if each in words] or None


def settings_of(game: StoredGame) -> Facts:
    """Every fact but the rounds. One that is not set is left out."""
    file = game_to_json(game.setup, 0)
    ids = dict(zip(file.pop("players"), game.player_ids, strict=True))
    facts: Facts = {"name": game.name or None, "taught": game.taught}
    facts |= {f"player {key}": name for name, key in ids.items()}
    # In a list, since None is a value of an option.
    facts |= {f"option {option}": [value] for option, value in file.pop("options").items()}
    for field, default in PER_PLAYER.items():
        given = file.pop(field, {})
        facts |= {f"{field} {key}": given.get(name, default) for name, key in ids.items()}
    for field in NAMING_PLAYERS:
        facts[field] = _translated(file.pop(field, None) or [], ids)
    facts |= {field: value for field, value in file.items() if field not in _FIXED_FIELDS}
    return {fact: value for fact, value in facts.items() if value is not None}


def with_settings(game: StoredGame, facts: Mapping[str, Any]) -> StoredGame:
    """The players come in the order of their facts."""
    names, rules = of_kind(facts, "player"), game.setup.rules
    file: Json = {fact: value for fact, value in facts.items() if not split(fact)[1]}
    name, taught = file.pop("name", ""), file.pop("taught", None)
    file |= {"rules": rules.name, "rules_name": rules.saved_as, "players": list(names.values())}
    file["options"] = {option: value for option, [value] in of_kind(facts, "option").items()}
    for field, default in PER_PLAYER.items():
        given = of_kind(facts, field)
        file[field] = {
            names[key]: given[key] for key in names if given.get(key, default) != default
        }
    for field in NAMING_PLAYERS:
        file[field] = _translated(file.get(field, []), names)
    setup = parse_setup(file)
    return replace(game, name=name, taught=taught, setup=setup, player_ids=tuple(names))


def as_typed(facts: Mapping[str, Any], fact: str) -> Any:
    """A setting's value as a game file has it, or None."""
    if fact not in facts:
        return None
    if fact in NAMING_PLAYERS:
        return _translated(facts[fact], of_kind(facts, "player"))
    return facts[fact][0] if split(fact)[0] == "option" else facts[fact]
