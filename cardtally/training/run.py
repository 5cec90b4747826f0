"""Resume a network, train it and export it."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn

from cardtally.datasets.chance import Chance
from cardtally.datasets.library import Library
from cardtally.errors import InputError
from cardtally.models.network import NAMES, SHIPPED, Networks, fingerprint, model_path
from cardtally.models.runtime import load_networks
from cardtally.training import checkpoints, judge_examples
from cardtally.training.curriculum import DECK_SHARES, Curriculum
from cardtally.training.export import export
from cardtally.training.feeding import feed
from cardtally.training.gather import gather
from cardtally.training.judge_task import Case, JudgeTask
from cardtally.training.locator_task import LocatorTask
from cardtally.training.loop import Batch, Losses, Schedule, train
from cardtally.training.networks import NETWORKS, Reader
from cardtally.training.reader_task import ReaderTask
from cardtally.training.real_photos import load_real_photos

_LOSSES: dict[str, Losses] = {
    "locator": LocatorTask.losses,
    "reader": ReaderTask.losses,
    "judge": JudgeTask.losses,
}
_SCENES_A_FILE = 200
_REUSE = {"locator": 60, "reader": 3, "judge": 3}
"""How often a drawn deck serves. The locator cares little for fonts."""


@dataclass(frozen=True)
class Run:
    out: Path
    start: Path
    data: tuple[Path, ...] = ()
    photos: tuple[Path, ...] = ()
    gather: bool = True
    imagenet: bool = True
    threads: int = 1
    workers: int = 0
    """Further processes that compose."""
    scenes: int = 20
    """That the judge learns from."""

    @property
    def models(self) -> Path:
        return self.out if all(model_path(self.out, name).exists() for name in NAMES) else SHIPPED


def _resume(
    name: str, run: Run, log: Callable[[str], None]
) -> tuple[nn.Module, checkpoints.Progress]:
    network = NETWORKS[name]()
    for path in (run.out / f"{name}.pt", run.start / f"{name}.pt"):
        if path.exists():
            progress = checkpoints.load(network, path)
            log(f"{name}: resuming from {path} after {progress.examples} examples")
            return network, progress
    log(f"{name}: starting anew")
    if isinstance(network, Reader) and run.imagenet:
        network.load_imagenet()
    return network, checkpoints.Progress()


def _curriculum(name: str, run: Run, seed: int, worker: int) -> tuple[Curriculum, Networks]:
    library = Library([*run.data, *[run.out / "art"] * run.gather], reuse=_REUSE[name])
    networks = load_networks(folder=run.models)
    real = load_real_photos(run.photos, networks, slice(worker, None, max(1, run.workers)))
    return Curriculum(library, real, DECK_SHARES[name], Chance(f"{seed} {worker}")), networks


def _batch_maker(name: str, run: Run, seed: int, worker: int) -> Callable[[], Batch]:
    curriculum, networks = _curriculum(name, run, seed, worker)
    if name == "locator":
        return LocatorTask(curriculum, curriculum.chance).batch
    return ReaderTask(curriculum, networks.locator, curriculum.chance).batch


def _case_maker(run: Run, seed: int, worker: int) -> Callable[[], list[Case]]:
    curriculum, networks = _curriculum("judge", run, seed, worker)
    return lambda: list(judge_examples.cases(curriculum, networks, curriculum.chance))


def _cases(run: Run, log: Callable[[str], None]) -> list[Case]:
    """They are kept in `out` for as long as the locator and the reader stay the same."""
    folder = run.out / f"cases-{fingerprint(run.models, NAMES[:2])}"
    folder.mkdir(parents=True, exist_ok=True)
    paths = {first: folder / f"{first}.npz" for first in range(0, run.scenes, _SCENES_A_FILE)}
    if lacking := [first for first, path in paths.items() if not path.exists()]:
        scenes = feed(partial(_case_maker, run, lacking[0]), run.workers)
        for first in lacking:
            made = itertools.islice(scenes, min(_SCENES_A_FILE, run.scenes - first))
            np.savez(
                folder / "partial", *(part for cases in made for case in cases for part in case)
            )
            (folder / "partial.npz").replace(paths[first])
            log(f"judge: {min(first + _SCENES_A_FILE, run.scenes)} scenes")
    parts = [part for path in paths.values() for part in np.load(path).values()]
    return list(zip(parts[::2], parts[1::2], strict=True))


def _batches(name: str, run: Run, seed: int, log: Callable[[str], None]) -> Iterator[Batch]:
    if run.gather and not (run.out / "art").exists():
        gather(list(run.data), run.out / "art")
    if name != "judge":
        return feed(partial(_batch_maker, name, run, seed), run.workers)
    task = JudgeTask(_cases(run, log), Chance(seed))
    return (task.batch() for _ in itertools.count())


def train_and_export(name: str, run: Run, schedule: Schedule, log: Callable[[str], None]) -> None:
    for folder in (*run.data, *run.photos):
        if "eval" in folder.resolve().parts[-2:]:
            raise InputError(f"{folder} is for measuring; training on it would void every figure")
    torch.set_num_threads(run.threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    cv2.setNumThreads(1)
    network, progress = _resume(name, run, log)
    batches = _batches(name, run, progress.examples, log)
    if schedule.minutes > 0:
        train(network, batches, _LOSSES[name], schedule, progress, run.out / f"{name}.pt", log)
        checkpoints.load(
            network.cpu(), run.out / f"{name}.pt"
        )  # the running average, as it was stored
    # In 8 bits the locator loses hands on real photos, and the judge is too small to gain time.
    calibration = [next(batches)[0] for _ in range(5)] if name == "reader" else []
    path = run.out / f"{name}.onnx"
    difference = export(network, path, next(batches)[0], name == "locator", calibration)
    log(f"{name}: exported to {path}, which differs from torch by {difference:.1e}")
