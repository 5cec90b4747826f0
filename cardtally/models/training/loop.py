"""Train one network against a clock."""

import copy
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import torch
from torch import Tensor, nn

from cardtally.arrays import Floats
from cardtally.models.training import checkpoints
from cardtally.models.training.checkpoints import Progress
from cardtally.models.training.optimiser import QUICK_TYPE, Optimiser

_SAVE_SECONDS = 120
_WARM_UP_STEPS = 60


class Task(Protocol):
    def batch(self) -> tuple[Floats, Floats]: ...

    def losses(self, output: Tensor, wanted: Tensor, /) -> dict[str, Tensor]: ...


@dataclass(frozen=True)
class Schedule:
    """The learning rate falls in a straight line from `rate` to `final_rate`."""

    minutes: float
    rate: float
    final_rate: float


@torch.no_grad()
def _follow(average: nn.Module, network: nn.Module, share: float) -> None:
    for mean, value in zip(
        average.state_dict().values(), network.state_dict().values(), strict=True
    ):
        if mean.is_floating_point():
            mean.lerp_(value, share)


def train(
    network: nn.Module,
    task: Task,
    schedule: Schedule,
    progress: Progress,
    path: Path,
    log: Callable[[str], None],
) -> None:
    """Train, and keep a running average of the weights at `path`."""
    network.to(memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    average, optimiser = copy.deepcopy(network), Optimiser(network)
    start = saved = time.monotonic()
    before, done, step = progress.minutes, 0.0, 0
    sums: Counter[str] = Counter()
    while done < 1:
        step += 1
        inputs, wanted = (torch.from_numpy(array) for array in task.batch())
        if inputs.ndim == 4:
            inputs = inputs.contiguous(memory_format=torch.channels_last)
        with torch.autocast("cpu", enabled=QUICK_TYPE is torch.bfloat16):
            output = network(inputs)
        losses = task.losses(output.float(), wanted)
        network.zero_grad()
        torch.stack(list(losses.values())).sum().backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(network.parameters(), 5.0, error_if_nonfinite=True)
        rate = schedule.rate + (schedule.final_rate - schedule.rate) * done
        optimiser.step(rate * min(1, step / _WARM_UP_STEPS))
        _follow(average, network, max(0.01, 5 / (step + 4)))
        sums.update({name: loss.item() for name, loss in losses.items()} | {"steps": 1})
        now = time.monotonic()
        progress.minutes, progress.examples = (
            before + (now - start) / 60,
            progress.examples + len(inputs),
        )
        done = (now - start) / 60 / schedule.minutes
        if done >= 1 or now - saved > _SAVE_SECONDS:
            checkpoints.save(average, progress, path)
            steps = sums.pop("steps")
            means = " ".join(f"{name} {total / steps:.3f}" for name, total in sums.items())
            log(f"{path.stem}: {progress.minutes:.0f} min, {progress.examples} examples, {means}")
            saved, sums = now, Counter()
