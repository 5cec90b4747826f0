"""Changes to a game itself: its name, players, rules and end."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any, NotRequired

from cardtally.errors import ConflictError, InputError, NotFoundError
from cardtally.games.operations import GameOperation, SetOption
from cardtally.games.state import StoredGame
from cardtally.labels import name_key, shown
from cardtally.notes import note
from cardtally.schemas.parsing import Id, TypedDict
from cardtally.scoring.fields import parse_name, parse_points
from cardtally.scoring.gamefile import find_player, parse_players, parse_teams
from cardtally.scoring.games import Game
from cardtally.scoring.presets import rules_for
from cardtally.scoring.rules import ENDS


class NewGame(TypedDict):
    id: NotRequired[Id | None]
    """Chosen by the client, so that a repeated request makes one game."""
    round: NotRequired[Id | None]
    """An id for its first round."""
    rules: str
    rules_name: NotRequired[str]
    """What these rules were saved as."""
    options: NotRequired[dict[str, Any]]
    players: list[str]
    name: NotRequired[str]
    start: NotRequired[dict[str, int]]
    teams: NotRequired[dict[str, list[str]]]
    """The people behind players."""
    starter: NotRequired[str | None]
    taught: NotRequired[str | None]
    """The name of a taught deck."""


class GameChange(TypedDict, total=False):
    """Only the fields that are given change."""

    play_on: bool
    ended: bool
    taught: str | None
    name: str
    players: list[str]
    """Everyone in the old order: a changed name renames, a further one joins."""
    start: dict[str, int]
    teams: dict[str, list[str]]
    starter: str | None
    options: dict[str, Any]
    """House rules. They rescore the whole game."""
    stamp: str | None
    """Of the game as it was seen. Another gives 409."""


def parse_created(typed: object) -> datetime | None:
    try:
        return None if typed is None else datetime.fromisoformat(str(typed)).astimezone()
    except (ValueError, OverflowError):
        raise InputError(
            f"created must be a time such as 2026-05-01T20:00, not {shown(typed)}"
        ) from None


def _player(setup: Game, place: int) -> str:
    if not 0 <= place < len(setup.players):
        raise NotFoundError(f"there is no player {place}; places are counted from 0")
    return setup.players[place]


def _with_players(setup: Game, names: list[str]) -> Game:
    """Each place keeps its start and its people, and stays the starter or the winner."""
    renamed = dict(zip(setup.players, players := parse_players(names), strict=False))
    start = {renamed[name]: total for name, total in setup.start.items() if name in renamed}
    teams = {renamed[name]: people for name, people in setup.teams.items() if name in renamed}
    return replace(
        setup,
        players=players,
        start=start,
        teams=teams,
        starter=renamed.get(setup.starter or ""),
        named_winner=renamed.get(setup.named_winner or ""),
    )


def _with_start(setup: Game, name: str, total: object) -> Game:
    start = {**setup.start, name: parse_points(total, f"the start of {name}")}
    return replace(setup, start={name: total for name, total in start.items() if total})


def _with_option(setup: Game, change: SetOption) -> Game:
    """Playing on lifts the ways to end a game. A new one then takes the place of them all."""
    old, option = setup.rules.settings(), change["option"]
    if setup.play_on and option in ENDS:
        rules = setup.rules.with_options({option: change["value"]})
        if rules.settings()[option] is not None:
            return replace(setup, rules=rules, play_on=False)
    if option in ("deck", "values"):  # these bring others with them
        rules = setup.rules.with_options({option: change["value"]})
    if option not in ("deck", "values") or not setup.rules.deck.suited:
        rest = rules.settings() if option == "deck" else old | {option: change["value"]}
        rules = rules_for(setup.rules.name, rest, setup.rules.saved_as)
    return replace(setup, rules=rules)


def _changed_setup(setup: Game, change: GameOperation) -> Game:
    names = list(setup.players)
    if change["kind"] == "set_option":
        return _with_option(setup, change)
    if change["kind"] == "set_ended":
        return replace(setup, ended=change["value"], named_winner=None)
    if change["kind"] == "set_winner":
        return replace(setup, ended=True, named_winner=_player(setup, change["player"]))
    if change["kind"] == "set_team":
        teams = {**setup.teams, _player(setup, change["player"]): tuple(change["people"])}
        return replace(setup, teams={team: people for team, people in teams.items() if people})
    if change["kind"] == "set_play_on":
        return replace(setup, play_on=change["value"])
    if change["kind"] == "set_starter":
        place = change["player"]
        return replace(setup, starter=None if place is None else _player(setup, place))
    if change["kind"] == "set_start":
        return _with_start(setup, _player(setup, change["player"]), change["total"])
    if change["kind"] == "rename_player":
        names[names.index(_player(setup, change["player"]))] = change["name"]
        return _with_players(setup, names)
    if change["kind"] == "add_player":
        setup = _with_players(setup, [*names, change["name"]])
        return _with_start(setup, setup.players[-1], change["total"])
    if change["kind"] == "remove_player":
        if name_key(change["name"]) != name_key(names[-1]) or len(names) <= 2:
            raise InputError(note("player_stays"))
        return _with_players(setup, names[:-1])
    raise InputError(f"there is no change {shown(change['kind'])}")


def _applied(game: StoredGame, change: GameOperation) -> StoredGame:
    if change["kind"] == "set_name":
        return replace(game, name=parse_name(change["name"]))
    if change["kind"] == "set_taught":
        return replace(game, taught=change["taught"] or None)
    setup = _changed_setup(game.setup, change)
    same_deck = setup.rules.deck == game.setup.rules.deck
    return replace(game, setup=setup, taught=game.taught if same_deck else None)


def _replaced_value(game: StoredGame, change: GameOperation) -> object:
    """What the setting that a change is about holds now."""
    setup = game.setup
    if change["kind"] == "set_name":
        return game.name
    if change["kind"] == "set_taught":
        return game.taught
    if change["kind"] == "set_option":
        return setup.rules.settings().get(change["option"])
    if change["kind"] == "rename_player":
        return _player(setup, change["player"])
    if change["kind"] == "set_start":
        return setup.start.get(_player(setup, change["player"]), 0)
    if change["kind"] == "set_team":
        return list(setup.teams.get(_player(setup, change["player"]), ()))
    if change["kind"] == "set_starter" and setup.starter is not None:
        return setup.players.index(setup.starter)
    return None


def changed(game: StoredGame, change: GameOperation) -> StoredGame:
    """A change that says what its setting `was` is refused if somebody has set a third value."""
    after = _applied(game, change)
    if "was" not in change or after == game:
        return after
    lifted = game.setup.play_on and change.get("option") in ENDS
    if change.get("was") != _replaced_value(game, change) and not lifted:
        raise ConflictError(note("game_changed"))
    return after


def operations_for(game: StoredGame, fields: GameChange) -> Iterator[GameOperation]:
    """What it takes to give a game these fields.

    `players` lists everyone in the old order: a changed name renames, and a further one joins.
    """
    old = game.setup
    players = parse_players(fields.get("players", old.players))
    if len(players) < len(old.players):
        raise InputError(note("player_stays"))
    renamed = [place for place, name in enumerate(old.players) if players[place] != name]
    for place in renamed:  # by way of names that nobody has, so that two may swap theirs
        yield {"kind": "rename_player", "player": place, "name": f"\u2063{place}"}
    for place in renamed:
        yield {"kind": "rename_player", "player": place, "name": players[place]}
    for name in players[len(old.players) :]:
        yield {"kind": "add_player", "name": name, "total": 0}
    for name, total in fields.get("start", {}).items():
        place = players.index(find_player(name, players, "the start of"))
        yield {"kind": "set_start", "player": place, "total": total}
    if "teams" in fields:
        teams = parse_teams(fields["teams"], players)
        for place, name in enumerate(players):
            yield {"kind": "set_team", "player": place, "people": list(teams.get(name, ()))}
    if "starter" in fields:
        starter = fields["starter"] and find_player(fields["starter"], players, "the starter")
        yield {"kind": "set_starter", "player": players.index(starter) if starter else None}
    for option, value in old.rules.with_options(fields.get("options", {})).settings().items():
        if value != old.rules.settings()[option]:
            yield {"kind": "set_option", "option": option, "value": value}
    if "name" in fields:
        yield {"kind": "set_name", "name": fields["name"]}
    if "taught" in fields:
        yield {"kind": "set_taught", "taught": fields["taught"]}
    if "play_on" in fields:
        yield {"kind": "set_play_on", "value": fields["play_on"]}
    if "ended" in fields:
        yield {"kind": "set_ended", "value": fields["ended"]}
