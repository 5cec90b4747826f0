"""Suggest corners where a fan or a meld has room for one more card.

Between two cards of one colour, the edge of a third may not show at all. Its index still does.
"""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median_low

import numpy as np

from cardtally.vision.geometry import as_complex
from cardtally.vision.locate.corners import Corner, distances, tips_of, unit

_MAX_STEP = 0.9
"""In card widths. Indices further apart than this are not neighbours in a fan or a meld."""
_WIDE_STEP = 1.4
"""A step of this many usual ones may have passed over a card."""
_MAX_PASSED = 2
_HEAT = 0.4
"""Not firm, so that a card which only a gap gives away is asked about."""


def _between(first: Corner, second: Corner, share: float) -> Corner:
    return replace(
        first,
        tip=first.tip + (second.tip - first.tip) * share,
        ahead=unit(first.ahead + (second.ahead - first.ahead) * share),
        behind=unit(first.behind + (second.behind - first.behind) * share),
        heat=_HEAT,
    )


def corners_in_gaps(indices: Sequence[Corner]) -> list[Corner]:
    """`indices` are the corners that show an index. Each steps to the next card that lies on it."""
    if not indices:
        return []
    tips = as_complex(tips_of(indices))
    inward = np.array([corner.ahead + corner.behind for corner in indices])
    lies_on_it = ((tips - tips[:, None]) * np.conj(inward)[:, None]).real > 0
    apart = np.where(lies_on_it, distances(indices, indices), np.inf)
    nexts, steps = apart.argmin(axis=1), apart.min(axis=1)
    overlapped = np.flatnonzero(steps < _MAX_STEP)
    if len(overlapped) < 2:
        return []
    usual = median_low(steps[overlapped])
    corners = []
    for at in overlapped[steps[overlapped] > _WIDE_STEP * usual]:
        passed = min(max(round(steps[at] / usual) - 1, 1), _MAX_PASSED)
        shares = ((each + 1) / (passed + 1) for each in range(passed))
        corners += [_between(indices[at], indices[nexts[at]], share) for share in shares]
    return corners
