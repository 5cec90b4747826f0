"""Paint a flat object and its shadow into a scene."""

from dataclasses import dataclass

import cv2
import numpy as np

from cardtally.arrays import Pixels, Points
from cardtally.datasets.chance import Chance
from cardtally.vision.geometry import UNIT, edge_lengths

_PAD = 16
Region = tuple[slice, slice]


@dataclass(frozen=True)
class Shadow:
    depth: float
    shift: Points
    softness: int


def _bent(texture: Pixels, chance: Chance) -> Pixels:
    """Bow the edges of a card and leave its corners where they are."""
    rows, columns = texture.shape[:2]
    x, y = np.meshgrid(np.arange(columns, dtype=np.float32), np.arange(rows, dtype=np.float32))
    across, down = (
        np.cos(np.linspace(-1.75, 1.75, side, dtype=np.float32)) for side in (columns, rows)
    )
    x += down[:, None] * np.float32(columns * chance.uniform(-0.035, 0.035))
    y += across * np.float32(rows * chance.uniform(-0.015, 0.015))
    return cv2.remap(texture, x, y, cv2.INTER_LINEAR)


def lay(
    image: Pixels, texture: Pixels, quad: Points, shadow: Shadow, bent: bool, chance: Chance
) -> tuple[Pixels, Region] | None:
    """Paint an RGBA texture. Return its opacity and where that lies, if it is in the frame."""
    margin = np.abs(shadow.shift).max() * 1.3 + shadow.softness + edge_lengths(quad)[0] * 0.05
    left, top = np.maximum(quad.min(axis=0) - margin, 0).astype(int)
    right, bottom = np.minimum(quad.max(axis=0) + margin, image.shape[1::-1]).astype(int)
    if min(right - left, bottom - top) < margin + 2:
        return None
    source: Points = UNIT * texture.shape[1::-1] + _PAD
    texture = cv2.copyMakeBorder(texture, _PAD, _PAD, _PAD, _PAD, cv2.BORDER_REPLICATE)
    for edge in (np.s_[:_PAD], np.s_[-_PAD:], np.s_[:, :_PAD], np.s_[:, -_PAD:]):
        texture[edge][..., 3] = 0
    while source[1, 0] - source[0, 0] > 1.5 * edge_lengths(quad)[0] and min(texture.shape[:2]) > 16:
        texture = cv2.resize(texture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        source = source / 2
    matrix = cv2.getPerspectiveTransform(
        (source - 0.5).astype(np.float32), (quad - (left, top) - 0.5).astype(np.float32)
    )
    size = (int(right - left), int(bottom - top))
    laid = cv2.warpPerspective(_bent(texture, chance) if bent else texture, matrix, size)
    opacity = laid[..., 3].astype(np.float32) * np.float32(1 / 255)
    shift = np.hstack([np.eye(2), shadow.shift[:, None] * chance.uniform(0.3, 1.3)])
    cast = cv2.blur(cv2.warpAffine(opacity, shift, size), (shadow.softness, shadow.softness))
    shade = 1 - cast * np.float32(shadow.depth * chance.uniform(0.6, 1.2))
    region = (slice(top, bottom), slice(left, right))
    ground = cv2.multiply(image[region], cv2.merge([shade] * 3), dtype=cv2.CV_8U)
    colours = cv2.cvtColor(laid, cv2.COLOR_RGBA2RGB)
    image[region] = cv2.blendLinear(colours, ground, opacity, 1 - opacity)
    return opacity, region
