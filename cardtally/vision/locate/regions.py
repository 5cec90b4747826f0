"""Divide a table into the patches where cards lie, so that each gets a scale of its own."""

from functools import partial

import numpy as np

from cardtally.arrays import Floats, Points
from cardtally.vision.geometry import as_complex, connected
from cardtally.vision.locate.corners import FIRM, Survey

_BLOCK = 0.45
"""Card widths. Patches are two regions if a block of bare table lies between them."""
_LEAST_BLOCK = 0.01
_LEAST_COVER = 0.5
"""Square card widths that a patch with no firm corner must cover to be worth a look."""
_INTO_THE_CARD = (0, 0.2, 0.4, 0.6)
_NEIGHBOURS = ((1, 0), (0, 1), (1, 1), (1, -1))


def _nearest_is(blocks: Points, owners: Floats, size: float, number: int, points: Points) -> Floats:
    """Whether the block nearest to each point belongs to a region."""
    cells, back = np.unique(np.floor(points * 2 / size) @ (1, 1j), return_inverse=True)
    gaps = np.abs((cells[:, None] + 0.5 + 0.5j) / 2 - (blocks + 0.5 + 0.5j))
    return np.asarray((owners[gaps.argmin(axis=1)] == number)[back])


def regions(seen: Survey) -> list[Survey]:
    """Each part of `seen` that lies apart from the rest."""
    if seen.card_width is None:
        return [seen]
    size = max(seen.card_width * _BLOCK, _LEAST_BLOCK)
    # A corner also claims the way into its card, or it might become a region apart from it.
    claimed = [
        corner.tip + (corner.ahead + corner.behind) * depth * min(corner.short, seen.card_width)
        for corner in seen.corners
        for depth in _INTO_THE_CARD
        if corner.heat > FIRM
    ]
    points = np.append(as_complex(seen.covered), claimed) / size
    blocks = np.unique(np.floor(points.real) + 1j * np.floor(points.imag))
    numbers = {block: number for number, block in enumerate(blocks.tolist())}
    links = (
        (number, numbers[beside])
        for block, number in numbers.items()
        for step in _NEIGHBOURS
        if (beside := block + complex(*step)) in numbers
    )
    patches, owners = connected(len(blocks), links), np.zeros(len(blocks), int)
    for number, members in enumerate(patches):
        owners[members] = number
    parts = (
        seen.within(partial(_nearest_is, blocks, owners, size, number))
        for number in range(len(patches))
    )
    least = _LEAST_COVER * (seen.card_width / seen.cell) ** 2
    return [part for part in parts if part.card_width or part.cover.sum() > least]
