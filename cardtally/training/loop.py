"""Train one network against a clock."""

import copy
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from cardtally.arrays import Floats
from cardtally.training import checkpoints
from cardtally.training.checkpoints import Progress
from cardtally.training.optimiser import Optimiser, quick_type

_SAVE_SECONDS = 120
_WARM_UP_STEPS = 60


Batch = tuple[Floats, Floats]
Losses = Callable[[Tensor, Tensor], dict[str, Tensor]]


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
    batches: Iterator[Batch],
    losses_of: Losses,
    schedule: Schedule,
    progress: Progress,
    path: Path,
    log: Callable[[str], None],
) -> None:
    """Train, on a GPU if there is one, and keep a running average of the weights at `path`."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
    average, optimiser = copy.deepcopy(network), Optimiser(network)
    start = saved = time.monotonic()
    before, done, step = progress.minutes, 0.0, 0
    sums: Counter[str] = Counter()
    while done < 1:
        step += 1
        inputs, wanted = (torch.from_numpy(array).to(device) for array in next(batches))
        if inputs.ndim == 4:
            inputs = inputs.contiguous(memory_format=torch.channels_last)
        with torch.autocast(device.type, torch.bfloat16, quick_type(device) is torch.bfloat16):
            output = network(inputs)
        losses = losses_of(output.float(), wanted)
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
