"""Resume a network, train it and export it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import cv2
import torch
from torch import nn

from cardtally.datasets.chance import Chance
from cardtally.datasets.library import TRAINING_STYLES, Library
from cardtally.errors import InputError
from cardtally.models.loader import NAMES, SHIPPED, Network, model_path
from cardtally.models.training import checkpoints
from cardtally.models.training.curriculum import DECK_SHARES, Curriculum
from cardtally.models.training.export import export
from cardtally.models.training.gather import gather
from cardtally.models.training.judge_task import JudgeTask
from cardtally.models.training.locator_task import LocatorTask
from cardtally.models.training.loop import Schedule, Task, train
from cardtally.models.training.networks import NETWORKS, Reader
from cardtally.models.training.reader_task import ReaderTask
from cardtally.models.training.real_photos import load_real_photos

_LOCATOR_STYLES = 250
"""The locator cares little for fonts, so it reuses drawn decks instead of painting new ones."""


@dataclass(frozen=True)
class Run:
    out: Path
    start: Path
    data: tuple[Path, ...] = ()
    photos: tuple[Path, ...] = ()
    gather: bool = True
    imagenet: bool = True
    threads: int = 1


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


def _task(name: str, run: Run, seed: int) -> Task:
    folders = list(run.data)
    if run.gather:
        if not (run.out / "art").exists():
            gather(folders, run.out / "art")
        folders.append(run.out / "art")
    models = run.out if all(model_path(run.out, each).exists() for each in NAMES) else SHIPPED
    first = TRAINING_STYLES.start + seed
    library = Library(
        folders, range(first, first + _LOCATOR_STYLES) if name == "locator" else TRAINING_STYLES
    )
    chance = Chance(seed)
    curriculum = Curriculum(
        library, load_real_photos(run.photos, models), DECK_SHARES[name], chance
    )
    if name == "locator":
        return LocatorTask(curriculum, chance)
    locator = Network(models / "locator.onnx", 1)
    if name == "reader":
        return ReaderTask(curriculum, locator, chance)
    return JudgeTask(curriculum, locator, Network(models / "reader.onnx", 1), chance)


def train_and_export(name: str, run: Run, schedule: Schedule, log: Callable[[str], None]) -> None:
    for folder in (*run.data, *run.photos):
        if "eval" in folder.resolve().parts[-2:]:
            raise InputError(f"{folder} is for measuring; training on it would void every figure")
    torch.set_num_threads(run.threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    cv2.setNumThreads(1)
    network, progress = _resume(name, run, log)
    task = _task(name, run, progress.examples)
    if schedule.minutes > 0:
        train(network, task, schedule, progress, run.out / f"{name}.pt", log)
        checkpoints.load(network, run.out / f"{name}.pt")  # the running average, as it was stored
    # In 8 bits the locator loses hands on real photos, and the judge is too small to gain time.
    calibration = [task.batch()[0] for _ in range(5)] if name == "reader" else []
    path = run.out / f"{name}.onnx"
    difference = export(network, path, task.batch()[0], name == "locator", calibration)
    log(f"{name}: exported to {path}, which differs from torch by {difference:.1e}")
