"""Fit the costs by which `vision/aim.py` chooses a hand: python -m cardtally.training.aim_costs

It needs only where the cards lie, so no picture is painted or read.
"""

import numpy as np
import torch

from cardtally.datasets import chairs
from cardtally.datasets.chance import Chance
from cardtally.datasets.library import HELD_OUT_STYLES, Library
from cardtally.datasets.scenes import Shot, framed
from cardtally.datasets.sets import LAYOUTS
from cardtally.deck import DECKS
from cardtally.labels import BACK
from cardtally.models.spec import kind_of
from cardtally.vision.aim import COSTS, choices
from cardtally.vision.geometry import UNIT, overlap, project

_SCENES = (
    *[("cabo", "seat_row"), ("standard", "seat_row")] * 2,
    *[("standard", layout) for layout in ("seat_fan", "seat_melds")],
    ("uno", "seat_fan"),
    ("skyjo", "seat_row"),
    ("skyjo-action", "seat_lines"),
    *[("standard", "row"), ("standard", "scatter")] * 2,
    ("standard", "melds"),
    ("skyjo", "grid"),
)
_COUNT = 18000
_MIN_IN_FRAME = 0.4
_FOUND = 0.85
"""The share of other cards that are found. They are small, covered or far away."""
_SMALLNESS = 2e-4
"""The penalty on the costs' squares."""

_Example = tuple[torch.Tensor, int]
"""What speaks against each candidate, and which is the hand."""


def _example(library: Library, number: int) -> _Example | None:
    """None where there is no choice to make, or where no candidate is the hand."""
    chance = Chance(f"aim {number}")
    name, layout = _SCENES[number % len(_SCENES)]
    printing = library.printing(kind_of(DECKS[name]), chance)
    chair = layout in chairs.LAYOUTS
    size = (3, 4) if chair or chance.hit(0.5) else (4, 3)
    shot = Shot(size, tilt=35, fill=(0.3, 0.94), chair=chair)
    places = LAYOUTS[layout](printing, chance)
    quads = project(*framed(printing, places, shot, False, chance)).astype(np.float32) / 4
    frame = (UNIT * size / 4).astype(np.float32)
    seen = [
        (quad, place)
        for quad, place in zip(quads, places, strict=True)
        if overlap(quad, frame) > _MIN_IN_FRAME and (place.group is not None or chance.hit(_FOUND))
    ]
    hand = [card for card, (_, place) in enumerate(seen) if place.group is not None]
    if len(seen) < 2:
        return None
    backs = [place.label == BACK for _, place in seen]
    found = choices([quad for quad, _ in seen], backs, frame, DECKS[name])
    candidates = [sorted(cards) for cards, _ in found]
    if len(found) < 2 or hand not in candidates:
        return None
    against = [[float(each.get(cost, 0)) for cost in COSTS] for _, each in found]
    return torch.tensor(against), candidates.index(hand)


def _fit(examples: list[_Example]) -> torch.Tensor:
    """Conditional logistic regression."""
    against = torch.nn.utils.rnn.pad_sequence([each for each, _ in examples], batch_first=True)
    counts = torch.tensor([len(each) for each, _ in examples])
    padding = torch.arange(against.shape[1]) >= counts[:, None]
    hands = torch.tensor([hand for _, hand in examples])
    costs = torch.zeros(len(COSTS), requires_grad=True)
    optimiser = torch.optim.Adam([costs], lr=0.1)
    for _ in range(600):
        optimiser.zero_grad()
        odds = (-against @ costs).masked_fill(padding, -torch.inf)
        loss = torch.nn.functional.cross_entropy(odds, hands) + _SMALLNESS * costs.square().sum()
        torch.autograd.backward(loss)
        optimiser.step()
    return costs.detach()


def _report(costs: torch.Tensor, examples: list[_Example]) -> None:
    ranked = [((against @ costs).sort(), hand) for against, hand in examples]
    leads = np.array([float(each.values[1] - each.values[0]) for each, _ in ranked])
    right = np.array([int(each.indices[0]) == hand for each, hand in ranked])
    print(f"{right.sum()} of {len(right)} held-out choices are right")
    for lead in (1, 1.5, 2, 2.5, 3, 4):
        asked, silent = (right & (leads < lead)).sum(), (~right & (leads >= lead)).sum()
        print(f"  lead {lead}: {asked} right ones asked about, {silent} silently wrong")


def main() -> None:
    library = Library((), HELD_OUT_STYLES, ())
    examples = [each for number in range(_COUNT) if (each := _example(library, number))]
    learnt, held_out = examples[: len(examples) // 2], examples[len(examples) // 2 :]
    print("The present costs:")
    _report(torch.tensor(list(COSTS.values())), held_out)
    costs = _fit(learnt)
    print("Fitted:", {name: round(float(cost), 1) for name, cost in zip(COSTS, costs, strict=True)})
    _report(costs, held_out)


if __name__ == "__main__":
    main()
