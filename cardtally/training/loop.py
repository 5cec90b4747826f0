"""Train one network against a clock."""

import copy
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from cardtally.training import checkpoints
from cardtally.training.checkpoints import Progress
from cardtally.training.optimiser import Optimiser, quick_type
from cardtally.training.task import Batch, Source, Task

_SAVE_SECONDS, _VALIDATE_SECONDS = 120, 900
_WARM_UP_STEPS = 60


@dataclass(frozen=True)
class Schedule:
    """The learning rate falls in a straight line from `rate` to `final_rate`."""

    minutes: float
    """Of processor time for each thread, or on a GPU by the clock."""
    rate: float
    final_rate: float


@torch.no_grad()
def _follow(average: nn.Module, network: nn.Module, share: float) -> None:
    for mean, value in zip(
        average.state_dict().values(), network.state_dict().values(), strict=True
    ):
        if mean.is_floating_point():
            mean.lerp_(value, share)


def _forward(network: nn.Module, batch: Batch) -> tuple[Tensor, Tensor]:
    device = next(network.parameters()).device
    inputs, wanted = (torch.from_numpy(array).to(device) for array in batch)
    if pictures := inputs.ndim == 4:
        inputs = inputs.contiguous(memory_format=torch.channels_last)
    halved = pictures and quick_type(device) is torch.bfloat16  # it slows the judge's small layers
    with torch.autocast(device.type, torch.bfloat16, halved):
        output = network(inputs)
    return output.float(), wanted


def _means(sums: Counter[str]) -> str:
    steps = sums.pop("steps")
    return " ".join(f"{name} {total / steps:.4f}" for name, total in sums.items())


@torch.no_grad()
def validate(network: nn.Module, task: Task, batches: Sequence[Batch]) -> str:
    sums: Counter[str] = Counter()
    for batch in batches:
        output, wanted = _forward(network.eval(), batch)
        figures = task.losses(output, wanted) | task.errors(output, wanted)
        sums.update({name: each.mean().item() for name, each in figures.items()} | {"steps": 1})
    return _means(sums)


def train(
    network: nn.Module,
    task: Task,
    source: Source,
    validation: Mapping[str, Sequence[Batch]],
    schedule: Schedule,
    progress: Progress,
    path: Path,
    log: Callable[[str], None],
) -> None:
    """Train, on a GPU if there is one, and keep a running average of the weights at `path`."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    clock = time.monotonic if device.type == "cuda" else time.thread_time
    network.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    average, optimiser = copy.deepcopy(network), Optimiser(network)
    start = saved = validated = clock()
    before, done, step = progress.minutes, 0.0, 0
    sums: Counter[str] = Counter()
    while done < 1:
        step += 1
        losses = task.losses(*_forward(network, source.batch()))
        each = torch.stack(list(losses.values())).sum(0)
        source.report(each.detach().cpu().numpy())
        network.zero_grad()
        each.mean().backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(network.parameters(), 5.0, error_if_nonfinite=True)
        rate = schedule.rate + (schedule.final_rate - schedule.rate) * done
        optimiser.step(rate * min(1, step / _WARM_UP_STEPS))
        _follow(average, network, max(0.005, 5 / (step + 4)))
        sums.update({name: loss.mean().item() for name, loss in losses.items()} | {"steps": 1})
        now = clock()
        progress.minutes = before + (now - start) / 60
        progress.examples += task.batch_size
        done = (now - start) / 60 / schedule.minutes
        state = f"{path.stem}: {progress.minutes:.0f} min, {progress.examples} examples"
        if done >= 1 or now - saved > _SAVE_SECONDS:
            checkpoints.save(average, progress, path)
            log(f"{state}, {_means(sums)}")
            saved, sums = now, Counter()
        if done >= 1 or now - validated > _VALIDATE_SECONDS:
            for name, batches in validation.items():
                log(f"{state}, validation on {name}: {validate(average, task, batches)}")
            validated = now
