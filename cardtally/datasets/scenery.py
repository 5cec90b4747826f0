"""Pictures from outside the generator, for table tops, clutter and card art."""

from collections.abc import Sequence
from dataclasses import dataclass

from cardtally.arrays import Pixels


@dataclass(frozen=True)
class Scenery:
    """Any of these may be empty: the generator then draws its own."""

    backgrounds: Sequence[Pixels] = ()
    cloths: Sequence[Pixels] = ()
    """Close-ups, which are repeated to cover a table."""
    cutouts: Sequence[Pixels] = ()
    """Single objects, in RGBA."""
    photos: Sequence[Pixels] = ()
    """Real scenes with no card in them, but with things that could pass for one."""


NO_SCENERY = Scenery()
