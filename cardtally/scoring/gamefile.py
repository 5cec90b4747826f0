"""Check a game file's content and turn it into a game."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from cardtally.errors import InputError, within
from cardtally.labels import LONGEST_NAME, is_name, name_key, shown, whole_number
from cardtally.notes import note
from cardtally.scoring.fields import fields_of, list_of, parse_points, switch
from cardtally.scoring.games import Game
from cardtally.scoring.handfile import Sources, hand_to_json, parse_hand
from cardtally.scoring.hands import Hand, Round
from cardtally.scoring.presets import rules_for

VERSION = 1
MOST_PLAYERS, MOST_ROUNDS, MOST_MEMBERS = 24, 1000, 6
GAME_KEYS = (
    *("version", "name", "created", "rules", "rules_name", "options", "players", "start"),
    *("starter", "rounds", "later_rounds", "play_on", "ended", "link", "teams", "winner"),
)
ROUND_KEYS = ("caller", "hands", "table", "seats", "dead_pile_gone", "doubled")


def parse_players(typed: object) -> tuple[str, ...]:
    players: dict[str, str] = {}
    for name in list_of(typed, "players", MOST_PLAYERS):
        if not isinstance(name, str) or not name_key(name):
            raise InputError(f"{note('no_name')}, not {shown(name)}", note("no_name"))
        if not is_name(name):
            cause = note("bad_name", most=LONGEST_NAME)
            raise InputError(f"{shown(name)}: {cause}", cause)
        if name_key(name) in players:
            raise InputError(note("same_name", name=name))
        players[name_key(name)] = name.strip()
    if not players:
        raise InputError("a game needs players")
    return tuple(players.values())


def find_player(typed: object, players: Sequence[str], role: str) -> str:
    for name in players:
        if isinstance(typed, str) and name_key(typed) == name_key(name):
            return name
    raise InputError(f"{role} {shown(typed)} is not one of the players ({', '.join(players)})")


def parse_teams(typed: object, players: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """Nobody is in two teams, or plays alone as well."""
    if not isinstance(typed, Mapping):
        raise InputError(f"teams must be an object of players and their people, not {shown(typed)}")
    teams: dict[str, tuple[str, ...]] = {}
    for name, members in typed.items():
        team = find_player(name, players, "the team")
        with within(team):
            if team in teams:
                raise InputError("the team is given twice")
            if len(list_of(members, "a team", MOST_MEMBERS)) < 2:
                raise InputError(note("team_too_small"))
            teams[team] = parse_players(members)
    people = [person for player in players for person in teams.get(player, [player])]
    counts = Counter(map(name_key, people))
    if twice := [person for person in people if counts[name_key(person)] > 1]:
        raise InputError(note("two_teams", name=twice[0]))
    return {player: teams[player] for player in players if player in teams}


def parse_seats(typed: object, players: Sequence[str]) -> list[str | None]:
    """Whose each hand of a table photo is, clockwise. None dismisses a hand."""
    seats = [
        None if name is None else find_player(name, players, "the seat of")
        for name in list_of(typed, "seats", 2 * MOST_PLAYERS)
    ]
    if twice := [name for name in players if seats.count(name) > 1]:
        raise InputError(f"seats names {twice[0]} twice")
    return seats


def _round(data: object, game: Game, sources: Sources) -> Round:
    fields, players, rules = fields_of(data, "a round", ROUND_KEYS), game.players, game.rules
    caller = find_player(fields["caller"], players, "the caller") if "caller" in fields else None
    typed_hands = fields.get("hands", {} if "table" in fields else None)
    if not isinstance(typed_hands, Mapping):
        raise InputError("hands must be an object with a hand for each player")
    hands: dict[str, Hand] = {}
    for typed, hand in typed_hands.items():
        name = find_player(typed, players, "the hand of")
        with within(name):
            if name in hands:
                raise InputError("the hand is given twice")
            blank = Hand(team=name in game.teams, went_out=name == caller)
            hands[name] = parse_hand({} if hand is None else hand, rules, blank, sources)
    out = {}
    if caller and rules.hand.out_is_empty:
        out[caller] = parse_hand({}, rules, Hand(team=caller in game.teams, went_out=True), sources)
    if "table" in fields:
        seats = parse_seats(fields["seats"], players) if "seats" in fields else None
        absent = [name for name, hand in hands.items() if hand.absent]
        hands = sources.table(fields["table"], game, seats, absent, caller) | hands
    elif "seats" in fields:
        raise InputError("seats says whose the hands in a table photo are; give table too")
    if len(hands) == len(players) and all(hand.absent for hand in hands.values()):
        raise InputError(note("all_absent"))
    if (doubled := switch(fields, "doubled")) and not rules.hand.doubling:
        raise InputError(note("no_doubling"))
    return Round(out | hands, caller, switch(fields, "dead_pile_gone"), doubled)


def _start(typed: object, players: Sequence[str]) -> dict[str, int]:
    if not isinstance(typed, Mapping):
        raise InputError(f"start must be an object of players and totals, not {shown(typed)}")
    return {
        find_player(name, players, "the start of"): parse_points(total, f"the start of {name}")
        for name, total in typed.items()
    }


def parse_setup(data: object) -> Game:
    """All of a game file but its rounds."""
    fields = fields_of(data, "a game", GAME_KEYS)
    if whole_number(fields.get("version", VERSION)) != VERSION:
        raise InputError(
            f"this game file has version {shown(fields['version'])}; this cardtally reads {VERSION}"
        )
    if not isinstance(fields.get("rules"), str):
        raise InputError('a game needs "rules", such as "cabo"')
    players = parse_players(fields.get("players", []))

    def named(key: str) -> str | None:
        return find_player(fields[key], players, f"the {key}") if key in fields else None

    return Game(
        rules_for(fields["rules"], fields.get("options"), fields.get("rules_name")),
        players,
        starter=named("starter"),
        play_on=switch(fields, "play_on"),
        ended=switch(fields, "ended") or "winner" in fields,
        start=_start(fields.get("start", {}), players),
        teams=parse_teams(fields.get("teams", {}), players),
        named_winner=named("winner"),
    )


def parse_game(data: object, sources: Sources, with_later: bool = False) -> Game:
    """`with_later` appends the `later_rounds`, which were played after the end and do not count."""
    game, fields, rounds = parse_setup(data), fields_of(data, "a game", GAME_KEYS), []
    keys = ("rounds", "later_rounds") if with_later else ("rounds",)
    for number, played in enumerate(
        (r for key in keys for r in list_of(fields.get(key, []), key, MOST_ROUNDS)), 1
    ):
        with within(f"round {number}"):
            rounds.append(_round(played, game, sources))
    return replace(game, rounds=tuple(rounds))


def game_to_json(game: Game, counted: int) -> dict[str, Any]:
    """A game file with every setting spelt out. Rounds past the first `counted` are set aside."""
    rounds = [
        {
            "caller": played.caller,
            "hands": {name: hand_to_json(hand, game.rules) for name, hand in played.hands.items()},
        }
        | ({"dead_pile_gone": True} if played.dead_pile_gone else {})
        | ({"doubled": True} if played.doubled else {})
        for played in game.rounds
    ]
    optional = {
        "rules_name": game.rules.saved_as,
        "start": dict(game.start),
        "teams": {team: list(members) for team, members in game.teams.items()},
        "starter": game.starter,
        "winner": game.named_winner if game.ended else None,
        "play_on": game.play_on,
        "ended": game.ended,
        "later_rounds": rounds[counted:],
    }
    return {
        "version": VERSION,
        "rules": game.rules.name,
        "options": game.rules.settings(),
        "players": list(game.players),
        "rounds": rounds[:counted],
    } | {key: value for key, value in optional.items() if value}
