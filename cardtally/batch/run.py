"""A batch from start to finish: plan, read what is new, score, write."""

import hashlib
import os
from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path

from cardtally.batch import corrections, outputs, sheets
from cardtally.batch.cache import Cache
from cardtally.batch.folders import plan_folders, plan_roll
from cardtally.batch.outcomes import Outcome, Scorer
from cardtally.batch.plan import PlannedGame
from cardtally.batch.workers import Job, dask_pool, local_pool, read_all
from cardtally.errors import InputError
from cardtally.facade import cores
from cardtally.files.photo_names import is_photo
from cardtally.files.saving import home
from cardtally.models.loader import fingerprint
from cardtally.scoring.rules import Rules
from cardtally.taught.archive import TaughtDeck, pack

Progress = Callable[[int, int], AbstractContextManager[Callable[[], None]]]
"""Given the photos to read and those already read, yields what to call after each."""


@dataclass(frozen=True)
class Batch:
    source: Path
    rules: Rules
    out: Path | None = None
    manifest: Path | None = None
    players: tuple[str, ...] = ()
    taught: TaughtDeck | None = None
    play_on: bool = False
    workers: int | None = None
    scheduler: str | None = None

    @property
    def folder(self) -> Path:
        return Path(os.path.abspath(self.source))

    @property
    def job(self) -> Job:
        return Job(self.rules.deck, fingerprint(), pack(self.taught) if self.taught else None)

    def cache(self) -> Cache:
        context = hashlib.sha256(repr((version("cardtally"), self.job)).encode()).hexdigest()
        return Cache(self.out or home() / "cache", context)


def _named(folder: Path, name: str) -> list[Path]:
    return [path for path in folder.glob("*.[cC][sS][vV]") if path.name.lower() == name]


def _check_out(batch: Batch) -> None:
    if batch.out is None:
        return
    out, folder = batch.out.resolve(), batch.folder.resolve()
    holds_input = out.is_relative_to(folder) and any(map(is_photo, out.rglob("*")))
    inputs = (batch.manifest.resolve(),) if batch.manifest else ()
    if out == folder or holds_input or any(out / name in inputs for name in outputs.NAMES):
        raise InputError(f"--out {batch.out} holds the input; name a folder of its own")


def plan(batch: Batch) -> list[PlannedGame]:
    folder, sides = batch.folder, batch.rules.game == "buraco"
    if not folder.is_dir():
        raise InputError(f"there is no folder {batch.source}")
    _check_out(batch)
    manifests = [batch.manifest] if batch.manifest else _named(folder, "manifest.csv")
    if manifests and batch.players:
        raise InputError(f"{manifests[0].name} already names the players; leave out --players")
    if manifests:
        games = sheets.plan_manifest(manifests[0], folder, batch.rules)
    else:
        games = (
            plan_roll(folder, batch.players, sides)
            if batch.players
            else plan_folders(folder, sides)
        )
    for game in games:
        game.order_rounds()
    for path in _named(folder, "rounds.csv"):
        sheets.apply_sheet(path, games, batch.rules)
    for game in () if manifests else games:
        for path in _named(folder / game.name, "rounds.csv"):
            try:
                sheets.apply_sheet(path, [game], batch.rules)
            except InputError as error:
                game.errors.append(str(error))
    if batch.out and (batch.out / corrections.NAME).exists():
        sheets.apply_sheet(batch.out / corrections.NAME, games, batch.rules, overrule=True)
    return games


def run_batch(batch: Batch, progress: Progress) -> list[Outcome]:
    games = plan(batch)
    with closing(batch.cache()) as cache:
        paths = dict.fromkeys(path for game in games if not game.errors for path in game.photos())
        new = [path for path in paths if not cache.has(path)]
        workers = min(batch.workers or cores(), max(1, len(new)))
        pool = (
            partial(dask_pool, batch.scheduler) if batch.scheduler else partial(local_pool, workers)
        )
        with progress(len(new), len(paths) - len(new)) as done:
            read_all(new, pool, batch.job, cache, done)
        scorer = Scorer(batch.rules, cache, batch.folder, batch.play_on)
        outcomes = [scorer.score(game) for game in games]
        if batch.out:
            outputs.write_outputs(batch.out, outcomes, cache, scorer.name_of)
    return outcomes
