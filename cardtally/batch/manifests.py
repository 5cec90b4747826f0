"""Typed sheets that plan a batch: a manifest of its photos, and notes on its games."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from cardtally.batch.folders import add_photo
from cardtally.batch.names import name_meant
from cardtally.batch.plan import Part, PlannedGame, PlannedHand, PlannedRound
from cardtally.batch.rolls import GameNote
from cardtally.batch.sheets import Sheet, names_in, part_of, round_key, rows_of
from cardtally.errors import InputError, within
from cardtally.files.photo_names import photo_path, plain_name
from cardtally.files.rules import named_rules
from cardtally.labels import name_key
from cardtally.scoring.gamefile import parse_players
from cardtally.scoring.rules import Rules


def game_notes(path: Path, folder_names: Sequence[str]) -> list[GameNote]:
    notes = []
    for row in rows_of(path, ["game"]):
        with within(f"{path}, line {row.line}"):
            options = dict(option.partition("=")[::2] for option in row["options"].split())
            if options and not row["rules"]:
                raise InputError("options need the rules that they change")
            rules = named_rules(row["rules"], options, path.parent) if row["rules"] else None
            players = parse_players(names_in(row["players"])) if row["players"] else ()
        name = row["game"] if row["from"] else name_meant(row["game"], folder_names)
        notes.append(GameNote(name, row["from"], rules, players))
    return notes


def plan_manifest(
    path: Path, folder: Path, choose_rules: Callable[[list[PlannedGame]], None], rules: Rules
) -> list[PlannedGame]:
    """Photos are named relative to the folder."""
    games: dict[str, PlannedGame] = {}
    rounds: dict[object, PlannedRound] = {}
    placed = []
    for row in rows_of(path, ["round", "player", "photo"]):
        with within(f"{path}, line {row.line}"):
            for column in ("game", "round", "player"):
                if column in row.cells and not row[column] and (column != "game" or any(games)):
                    raise InputError(f"the {column} is empty")
            if not row["round"] or not row["player"]:
                raise InputError("the line is cut short; it needs a round and a player")
            key = name_key(row["game"])
            game = games.setdefault(key, PlannedGame(row["game"] or plain_name(folder.name), rules))
            if (place := (key, round_key(row["round"]))) not in rounds:
                rounds[place] = PlannedRound(row["round"])
                game.rounds.append(rounds[place])
            player = game.player(plain_name(row["player"]))
            if row["photo"]:
                seat = rounds[place].seats.setdefault(player, PlannedHand())
                part: Part = "hand" if re.search(r"(?i)\.hand\d*\.", row["photo"]) else ""
                add_photo(seat, photo_path(folder, row["photo"]), part_of(row) or part, rules)
            placed.append((row, game))
    if not placed:
        raise InputError(f"{path} lists no photos")
    choose_rules(list(games.values()))
    sheet = Sheet(path)
    for row, game in placed:
        sheet.apply(row, game, alone=len(games) == 1)
    return list(games.values())
