"""Resume a network, train it and export it."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from torch import nn

from cardtally.datasets.chance import Chance
from cardtally.datasets.library import HELD_OUT_STYLES, TRAINING_STYLES, Library
from cardtally.errors import InputError
from cardtally.models.network import NAMES, SHIPPED, fingerprint, model_path
from cardtally.models.runtime import load_networks
from cardtally.training import checkpoints, embedder_task, judge_task, locator_task, reader_task
from cardtally.training.curriculum import Curriculum
from cardtally.training.export import export
from cardtally.training.feeding import feed
from cardtally.training.gather import gather
from cardtally.training.loop import Schedule, train
from cardtally.training.networks import NETWORKS, ResNetStart
from cardtally.training.real_photos import label_photos, load_real_photos
from cardtally.training.replay import Replay
from cardtally.training.task import Batch, Source, Task

TASKS: dict[str, Task] = {
    "locator": locator_task.TASK,
    "reader": reader_task.TASK,
    "embedder": embedder_task.TASK,
    "judge": judge_task.TASK,
}
_SCENES_A_FILE = 200
Log = Callable[[str], None]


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

    @property
    def real_labels(self) -> Path:
        return self.out / "real-labels.json"

    def library(self, task: Task, styles: range) -> Library:
        folders = [*self.data, *[self.out / "art"] * self.gather]
        return Library(folders, styles, reuse=task.deck_reuse)


def _resume(name: str, run: Run, log: Log) -> tuple[nn.Module, checkpoints.Progress]:
    network = NETWORKS[name]()
    for path in (run.out / f"{name}.pt", run.start / f"{name}.pt"):
        if path.exists():
            progress = checkpoints.load(network, path)
            log(f"{name}: resuming from {path} after {progress.examples} examples")
            return network, progress
    log(f"{name}: starting anew")
    if isinstance(network, ResNetStart) and run.imagenet:
        network.load_imagenet()
    return network, checkpoints.Progress()


def _composer(name: str, run: Run, seed: int, worker: int) -> Callable[[], list[Any]]:
    task, part = TASKS[name], slice(worker, None, max(1, run.workers))
    real = load_real_photos(run.photos * task.real_photos, run.real_labels, False, part)
    library = run.library(task, TRAINING_STYLES)
    curriculum = Curriculum(library, real, task.kind_shares, Chance(f"{seed} {worker}"))
    return partial(task.compose, curriculum, load_networks(folder=run.models))


def _cases(run: Run, log: Log) -> list[Any]:
    """The judge's are kept in `out` for as long as the locator and the reader stay the same."""
    folder = run.out / f"cases-{fingerprint(run.models, NAMES[:2])}"
    folder.mkdir(parents=True, exist_ok=True)
    paths = {first: folder / f"{first}.npz" for first in range(0, run.scenes, _SCENES_A_FILE)}
    if lacking := [first for first, path in paths.items() if not path.exists()]:
        scenes = feed(partial(_composer, "judge", run, lacking[0]), run.workers)
        for first in lacking:
            made = itertools.islice(scenes, min(_SCENES_A_FILE, run.scenes - first))
            np.savez(folder / "partial", *(part for each in made for case in each for part in case))
            (folder / "partial.npz").replace(paths[first])
            log(f"judge: {min(first + _SCENES_A_FILE, run.scenes)} scenes")
    parts = [part for path in paths.values() for part in np.load(path).values()]
    return list(zip(parts[::2], parts[1::2], strict=True))


def _source(name: str, run: Run, seed: int, log: Log) -> Source:
    if name == "judge":
        return judge_task.KeptCases(_cases(run, log), Chance(seed))
    task, fresh = TASKS[name], feed(partial(_composer, name, run, seed), run.workers)
    return Replay(fresh, task.collate, task.batch_size, task.uses, Chance(seed))


def _batches(task: Task, run: Run, curriculum: Curriculum, count: int) -> Iterator[Batch]:
    # The reader's set must not change with the locator; the judge's has to.
    networks = load_networks(folder=run.models if task is judge_task.TASK else SHIPPED)
    examples = (each for _ in itertools.count() for each in task.compose(curriculum, networks))
    for _ in range(count):
        yield task.collate(list(itertools.islice(examples, task.batch_size)), curriculum.chance)


def _validation(task: Task, run: Run, minutes: float) -> dict[str, list[Batch]]:
    """The same for every run: drawn decks and real photos that training never sees.

    A run of a few minutes takes only the start of it.
    """
    count = max(1, round(task.validation_batches * min(1, minutes / 10)))
    library = run.library(task, HELD_OUT_STYLES)
    composed = Curriculum(library, [], task.kind_shares, Chance("composed"))
    sets = {"composed scenes": list(_batches(task, run, composed, count))}
    if held_out := load_real_photos(run.photos * task.real_photos, run.real_labels, held_out=True):
        real = replace(composed, real=held_out, real_share=1, chance=Chance("real"))
        sets["real photos"] = list(_batches(task, run, real, 1 + count // 3))
    return sets


def train_and_export(name: str, run: Run, schedule: Schedule, log: Log) -> None:
    for folder in (*run.data, *run.photos):
        if "eval" in folder.resolve().parts[-2:]:
            raise InputError(f"{folder} is for measuring; training on it would void every figure")
    torch.set_num_threads(run.threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    cv2.setNumThreads(1)
    task, (network, progress) = TASKS[name], _resume(name, run, log)
    if run.gather and not (run.out / "art").exists():
        gather(list(run.data), run.out / "art")
    label_photos(run.photos, load_networks(folder=run.models), run.real_labels)
    source = _source(name, run, progress.examples, log)
    if schedule.minutes > 0:
        path, validation = run.out / f"{name}.pt", _validation(task, run, schedule.minutes)
        train(network, task, source, validation, schedule, progress, path, log)
        checkpoints.load(network.cpu(), path)  # the running average, as it was stored
    # The judge is too small to gain time in 8 bits.
    calibration = [source.batch()[0] for _ in range(5)] if name != "judge" else []
    path = run.out / f"{name}.onnx"
    difference = export(network, path, source.batch()[0], name == "locator", calibration)
    log(f"{name}: exported to {path}, which differs from torch by {difference:.1e}")
