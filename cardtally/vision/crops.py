"""Cut the networks' inputs from a photo. Training cuts its inputs with the same functions."""

import cv2
import numpy as np

from cardtally.arrays import Floats, Pixels, Points
from cardtally.models.spec import CROP_HEIGHT, CROP_WIDTH

UNIT = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
OUTSIDE = (114, 114, 114)


def _box(left: float, top: float, right: float, bottom: float) -> Points:
    return np.array([[left, top], [right, top], [right, bottom], [left, bottom]], np.float32)


# In fractions of the card's width and height.
FACE = _box(-0.07, -0.05, 1.07, 1.05)
_TOP_LEFT = _box(-0.05, -0.04, 0.33, 0.37)
_TOP_RIGHT = _box(0.67, -0.04, 1.05, 0.37)


def project(points: Points, matrix: Floats) -> Points:
    """Send points through a homography."""
    flat = np.asarray(points, np.float32).reshape(1, -1, 2)
    return cv2.perspectiveTransform(flat, matrix).reshape(np.shape(points))


def on_card(quad: Points, fractions: Points) -> Points:
    """Where places on a card, given as fractions of its size, lie in the photo."""
    return project(fractions, cv2.getPerspectiveTransform(UNIT, quad.astype(np.float32)))


def corner_window(quad: Points, corner: int) -> Points:
    """The part of the photo that shows the index at one of a card's corners, upright."""
    turned = quad[[2, 3, 0, 1]] if corner >= 2 else quad
    return on_card(turned, _TOP_RIGHT if corner % 2 else _TOP_LEFT)


def face_window(quad: Points) -> Points:
    """The part of the photo that shows a whole card and a little of its surroundings."""
    return on_card(quad, FACE)


def edge_lengths(quad: Points) -> Floats:
    """Top, right, bottom and left."""
    return np.asarray(np.hypot(*(quad[[1, 2, 3, 0]] - quad).T))


def cut(image: Pixels, window: Points, size: tuple[int, int] = (CROP_WIDTH, CROP_HEIGHT)) -> Pixels:
    """Straighten a window into an image of `size`, averaging where it shrinks."""
    width, height = size
    edges = edge_lengths(window)
    shrink = max(float(edges[0]) / width, float(edges[1]) / height)
    samples = 1 if shrink < 1.3 else 2 if shrink < 3 else 4
    large = (width * samples, height * samples)
    matrix = cv2.getPerspectiveTransform(
        (UNIT * large - 0.5).astype(np.float32), (window - 0.5).astype(np.float32)
    )
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    crop = cv2.warpPerspective(image, matrix, large, flags=flags, borderValue=OUTSIDE)
    return crop if samples == 1 else cv2.resize(crop, size, interpolation=cv2.INTER_AREA)


def reader_input(crops: Pixels) -> Floats:
    """A stack of crops as the reader takes it, with brightness and contrast evened out."""
    values = crops.astype(np.float32)
    values -= values.mean(axis=(1, 2, 3), keepdims=True)
    values /= np.sqrt(np.square(values).mean(axis=(1, 2, 3), keepdims=True)) + 4
    return values.transpose(0, 3, 1, 2)


def locator_input(image: Pixels) -> Floats:
    """One image as the locator takes it, with its highlights brought to a common level."""
    highlight = max(float(np.percentile(image[::4, ::4], 99.5)), 40.0)
    planes = np.empty((3, *image.shape[:2]), np.float32)
    np.multiply(image.transpose(2, 0, 1), np.float32(2 / highlight), out=planes)
    planes -= 1
    return planes
