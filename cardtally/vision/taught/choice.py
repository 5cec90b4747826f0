"""Choose a card's label among the examples that it is like."""

import itertools
import math
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass

import numpy as np

from cardtally.arrays import Floats
from cardtally.vision.imaging import Photo

_MIN_LEAD = 0.4
"""An example that the nearest leads by less is not ruled out."""


@dataclass(frozen=True, eq=False)
class Picture:
    """One example."""

    id: str
    key: str
    """It changes whenever the picture does."""
    label: str
    corrected: bool
    whole: bool
    checked: bool
    open: Callable[[], Photo]


@dataclass(frozen=True)
class Choice:
    label: str
    chances: dict[str, float]
    """The probability of each label, if the card is one of the examples."""
    corrections: int = 0
    """How many corrections in a row have given it this label."""
    taught: str | None = None
    """The label that the taught pictures alone would give."""


def _log_odds(lead: float) -> float:
    """On composed hands a lead of 0.3 is at times wrong, and one of 0.5 hardly ever."""
    lead = min(max(lead, 0), 1.5)
    return 3 * lead + 8 * lead**2


def nearest(pictures: Sequence[Picture], leads: Floats, among: Sequence[int]) -> int:
    """The one whose least lead over another label is greatest. In a tie it is the newest."""

    def least_lead(place: int) -> float:
        rivals = [at for at in among if pictures[at].label != pictures[place].label]
        return float(leads[place, rivals].min(initial=np.inf))

    return max(reversed(among), key=least_lead)


def choose(pictures: Sequence[Picture], leads: Floats, taught_labels: Container[str]) -> Choice:
    """`pictures` are the oldest first, and `leads` says how far each leads each other one."""
    places = range(len(pictures))
    best = nearest(pictures, leads, places)
    close = [
        at
        for at in places
        if leads[best, at] < _MIN_LEAD or pictures[at].label == pictures[best].label
    ]
    corrections = [pictures[at].label for at in reversed(close) if pictures[at].corrected]
    label = corrections[0] if corrections else pictures[best].label
    in_a_row = len(list(itertools.takewhile(label.__eq__, corrections)))
    # Two corrections to a label that was never taught show that the picture was labelled wrongly.
    relabelled = in_a_row > 1 and label not in taught_labels
    weights: dict[str, float] = {}
    for at, picture in enumerate(pictures):
        superseded = at in close and (picture.corrected or relabelled)
        if at == best or picture.label == label or not superseded:
            weight = math.exp(-_log_odds(float(leads[best, at])))
            weights[picture.label] = max(weight, weights.get(picture.label, 0))
    taught = [at for at in places if not pictures[at].corrected]
    return Choice(
        label,
        {each: weight / sum(weights.values()) for each, weight in weights.items()},
        in_a_row,
        pictures[nearest(pictures, leads, taught)].label if taught else None,
    )
