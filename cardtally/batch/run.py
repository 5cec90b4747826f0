"""A batch from start to finish: plan, read what is new, score, write."""

import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import timedelta
from functools import partial
from pathlib import Path

from cardtally.batch import corrections, outputs, review, sheets
from cardtally.batch.cache import Cache
from cardtally.batch.folders import listing, plan_folders
from cardtally.batch.manifests import game_notes, plan_manifest
from cardtally.batch.outcomes import score_plan
from cardtally.batch.outputs import Results
from cardtally.batch.plan import Plan, PlannedGame
from cardtally.batch.readings import Progress, Readings
from cardtally.batch.rolls import GameNote, Roll, plan_roll
from cardtally.batch.workers import Pool, dask_pool, local_pool
from cardtally.checking.rounds import check_camera, check_table
from cardtally.decks.archive import TaughtDeck
from cardtally.errors import InputError
from cardtally.files.photo_names import is_photo, natural, photo_path, plain_name
from cardtally.labels import name_key, shown
from cardtally.machine import cores, home
from cardtally.public import own_decks
from cardtally.scoring.games import Game
from cardtally.scoring.rules import Rules

_MOST_WORKERS = {"win32": 61}


@dataclass(frozen=True)
class Batch:
    source: Path
    rules: tuple[Rules, ...]
    """At most one for each deck."""
    out: Path | None = None
    manifest: Path | None = None
    players: tuple[str, ...] = ()
    taught: TaughtDeck | None = None
    play_on: bool = False
    workers: int | None = None
    scheduler: str | None = None
    table: bool = False
    pause: timedelta = field(default=timedelta(minutes=90))
    review: bool = False
    teams: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def folder(self) -> Path:
        return Path(os.path.abspath(self.source))

    @property
    def corrections_files(self) -> list[Path]:
        """The corrections file, once there is one."""
        if self.out and (self.out / corrections.NAME).exists():
            return [self.out / corrections.NAME]
        return []

    def pool(self, photos: int) -> Pool:
        if self.scheduler:
            return partial(dask_pool, self.scheduler)
        most = _MOST_WORKERS.get(sys.platform, 256)
        return partial(local_pool, min(self.workers or cores(), max(1, photos), most))


def _named(folder: Path, name: str) -> list[Path]:
    return [path for path in folder.glob("*.[cC][sS][vV]") if path.name.lower() == name]


def _check(batch: Batch) -> None:
    if not batch.folder.is_dir():
        raise InputError(f"there is no folder {batch.source}")
    if batch.table:
        check_table(Game(batch.rules[0], batch.players or ("",), teams=batch.teams))
        if not batch.players:
            raise InputError("--table needs --players: clockwise, from the hand nearest the camera")
    if batch.out is None:
        return
    out, folder = batch.out.resolve(), batch.folder.resolve()
    holds_input = out.is_relative_to(folder) and any(map(is_photo, out.rglob("*")))
    inputs = (batch.manifest.resolve(),) if batch.manifest else ()
    if out == folder or holds_input or any(out / name in inputs for name in outputs.NAMES):
        raise InputError(f"--out {batch.out} holds the input; name a folder of its own")


def _choose_rules(games: list[PlannedGame], notes: list[GameNote], readings: Readings) -> None:
    """Those that `games.csv` names, or else those for the deck that the photos show."""
    named = {natural(note.name): note.rules for note in notes if note.rules}
    unnamed = [game for game in games if natural(game.name) not in named]
    readings.find_decks([path for game in unnamed for path in game.photos()], table=False)
    for game in games:
        if rules := named.get(natural(game.name)):
            game.use(rules)
        else:
            rules, guessed = readings.rules_for(list(game.photos()))
            game.use(rules)
            if guessed:
                game.remarks.append(guessed)


def _apply_own_sheet(game: PlannedGame, folder: Path) -> None:
    """A fault in the `rounds.csv` of a game's folder spoils only that game."""
    for path in _named(photo_path(folder, game.name), "rounds.csv"):
        try:
            sheets.apply_sheet(path, [game])
        except InputError as error:
            game.errors.append(str(error))


def _plan(batch: Batch, readings: Readings) -> Plan:
    folder, first, plan = batch.folder, batch.rules[0], Plan()
    manifests = [batch.manifest] if batch.manifest else _named(folder, "manifest.csv")
    if manifests and batch.players:
        raise InputError(f"{manifests[0].name} already names the players; leave out --players")
    photos, folders = ([], []) if manifests else listing(folder)
    folder_names = [] if manifests else [plain_name(each.name) for each in (folder, *folders)]
    notes = [n for path in _named(folder, "games.csv") for n in game_notes(path, folder_names)]
    photo_choices: dict[Path, bool] = {}
    for path in batch.corrections_files:
        photo_choices |= corrections.photo_choices(path, folder)
    if manifests:
        plan.games = plan_manifest(
            manifests[0], folder, partial(_choose_rules, notes=notes, readings=readings), first
        )
    elif batch.players:
        facts = [*_named(folder, "rounds.csv"), *batch.corrections_files]
        game_names = [*folder_names, *(note.name for note in notes)]
        absences, callers = sheets.absences(facts, game_names), sheets.callers(facts, game_names)
        for source in folders if batch.table and folders and not photos else [folder]:
            roll = Roll(
                source,
                batch.players,
                batch.pause,
                batch.table,
                notes,
                photo_choices,
                absences,
                callers,
            )
            plan_roll(roll, readings, plan)
    else:
        plan = plan_folders(
            folder, first, photo_choices, {natural(n.name): n.rules for n in notes if n.rules}
        )
        _choose_rules(plan.games, notes, readings)
    for path in batch.corrections_files:
        renamed = corrections.restore_names(path, plan.games, folder)
        if renamed and batch.players:  # the renamed rows may say who is dealt no photo
            return _plan(batch, readings)
    names = {natural(game.name) for game in plan.games}
    for game in plan.games:
        game.order_rounds()
        game.remarks += (
            f"games.csv names {shown(note.name)}, but no game has that name or starts at its photo"
            for note in notes
            if note.name and natural(note.name) not in names
        )
    for path in _named(folder, "rounds.csv"):
        sheets.apply_sheet(path, plan.games)
    if not manifests:
        for game in plan.games:
            _apply_own_sheet(game, folder)
    for path in batch.corrections_files:
        sheets.apply_sheet(path, plan.games, overrule=True)
    _give_teams(plan.games, batch.teams)  # last, since a sheet may bring a player with no photo
    return plan


def _give_teams(games: Sequence[PlannedGame], named: Mapping[str, tuple[str, ...]]) -> None:
    teams = {name_key(name): people for name, people in named.items()}
    if strangers := teams.keys() - {name_key(name) for game in games for name in game.players}:
        raise InputError(f"--team names {shown(min(strangers))}, who plays in no game")
    for game in games:
        game.teams = {
            name: teams[name_key(name)] for name in game.players if name_key(name) in teams
        }


def run_batch(batch: Batch, progress: Progress) -> Results:
    _check(batch)
    with closing(Cache(batch.out or home() / "cache")) as cache:
        readings = Readings(cache, batch.rules, own_decks(), batch.taught, batch.pool, progress)
        plan = _plan(batch, readings)
        review.take_corrections(batch.folder, plan.games, home(), reporting=bool(batch.out))
        for deck in dict.fromkeys(game.rules.deck.name for game in plan.games):
            own = [game for game in plan.games if game.rules.deck.name == deck]
            for game in (game for game in own if any(game.photos())):
                check_camera(game.rules)
            readings.read((path for game in own for path in game.photos()), deck, table=False)
            readings.read(
                (r.table for game in own for r in game.rounds if r.table), deck, table=True
            )
        outcomes = [
            outcome
            for game in plan.games
            for outcome in score_plan(game, readings, batch.folder, batch.play_on, batch.review)
        ]
        results = Results(batch.folder, outcomes, plan.skipped)
        if batch.out:
            outputs.write_outputs(batch.out, results, readings)
    if not batch.review:
        return results
    taught = {batch.taught.as_deck.name: batch.taught.name} if batch.taught else {}
    return replace(
        results,
        opened=review.open_for_review(
            batch.folder, outcomes, home(), taught, readings.models, bool(batch.out)
        ),
    )
