"""Compose a photo of cards on a table, with everything known about each card."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from cardtally.arrays import Floats, Pixels, Points
from cardtally.datasets import camera, surfaces
from cardtally.datasets.chance import Chance
from cardtally.datasets.faces import HEIGHT, WIDTH, Deck, rounded_mask
from cardtally.datasets.layouts import Place
from cardtally.models.spec import Kind
from cardtally.vision.geometry import UNIT, edge_lengths, on_card, project

_PAD = 16
_FACE_POINTS = np.stack(np.meshgrid(*[np.linspace(0.1, 0.9, 5)] * 2), -1).reshape(-1, 2)
_NUMERAL_POINTS = np.array([(0, 0), (-0.03, -0.025), (0.03, -0.025), (0.03, 0.025), (-0.03, 0.025)])


@dataclass(frozen=True)
class View:
    """How the table is photographed."""

    size: tuple[int, int]
    card_width: float | None = None
    """In pixels, looking at some part of the layout. None fits all of it into the frame."""
    tilt: float = 55.0
    """The most that the camera leans, in degrees."""
    harshness: float = 1.0
    turn: float | None = None
    """Degrees that the table is turned by; None for any."""
    clutter: bool = True
    """False gives the first background, with nothing on it but the cards."""


@dataclass(frozen=True)
class SceneCard:
    label: str
    quad: Points
    group: int | None
    hand: int | None = None


@dataclass(frozen=True)
class Scene:
    image: Pixels
    deck: Deck
    cards: tuple[SceneCard, ...]
    owner: Pixels
    """For each pixel, one more than the number of the card that shows there, or 0."""

    def shown(self, card: int, fractions: Points) -> float:
        """The share of some places on a card that are in the frame and uncovered."""
        x, y = np.floor(on_card(self.cards[card].quad, fractions)).astype(int).reshape(-1, 2).T
        rows, columns = self.owner.shape
        inside = (x >= 0) & (x < columns) & (y >= 0) & (y < rows)
        return float(np.sum(self.owner[y[inside], x[inside]] == card + 1) / len(x))

    def face_shown(self, card: int) -> float:
        return self.shown(card, _FACE_POINTS)

    def index_shown(self, card: int, corner: int) -> bool:
        if corner not in self.deck.indexed or self.cards[card].label == "BACK":
            return False
        return (
            self.shown(card, np.abs(UNIT[corner] - (_NUMERAL_POINTS + self.deck.index_at))) >= 0.8
        )

    def readable(self, card: int) -> bool:
        pictured = self.deck.kind is not Kind.STANDARD or self.cards[card].label == "BACK"
        return any(self.index_shown(card, corner) for corner in range(4)) or (
            pictured and self.face_shown(card) > 0.3
        )


def _on_table(place: Place, aspect: float) -> Points:
    cos, sin = math.cos(place.angle), math.sin(place.angle)
    outline = (UNIT - 0.5) * (1, 1 / aspect)
    return np.asarray(outline @ np.array([[cos, sin], [-sin, cos]]) + (place.x, place.y))


def _rotation(angle: float) -> Floats:
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def _in_frame(quads: Points, view: View, chance: Chance) -> Points:
    """Look at the table through a leaning camera."""
    quads = quads - (quads.max(axis=(0, 1)) + quads.min(axis=(0, 1))) / 2
    tilt = math.radians(view.tilt) * chance.random() ** 1.5
    distance = float(np.abs(quads).max()) * chance.uniform(2, 4.2)
    lean = np.array([[1, 0, 0], [0, math.cos(tilt), 0], [0, -math.sin(tilt) / distance, 1]])
    square = chance.randrange(4) * math.pi / 2 + chance.gauss(0, 0.1)
    turn = square if chance.hit(0.55) else chance.uniform(0, math.tau)
    turn = turn if view.turn is None else math.radians(view.turn)
    roll = chance.randrange(4) * math.pi / 2 + chance.gauss(0, 0.15)
    quads = project(quads, _rotation(roll) @ lean @ _rotation(turn - roll))
    size = np.array(view.size)
    if view.card_width is None:
        low, high = quads.min(axis=(0, 1)), quads.max(axis=(0, 1))
        zoom = float((size / (high - low)).min()) * chance.uniform(0.68, 0.94)
        return np.asarray(
            (quads - low) * zoom + (size - (high - low) * zoom) * chance.uniform(0.25, 0.75)
        )
    card = quads[chance.randrange(len(quads))]
    zoom = view.card_width / float(edge_lengths(card)[::2].mean())
    focus = card.mean(axis=0) * 0.6 + card[chance.randrange(4)] * 0.4
    focus *= 0.3 if np.abs(quads).max() * zoom < size.min() * 0.7 else 1
    return np.asarray((quads - focus) * zoom + size * (0.5 + chance.noise(2) * 0.1))


@cache
def _outline(radius: int) -> Pixels:
    return rounded_mask(WIDTH, HEIGHT, radius)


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


@dataclass(frozen=True)
class _Finish:
    """What all cards of a scene have in common."""

    radius: int
    bent: bool
    shadow: float
    shadow_shift: Points
    softness: int


def _lay(
    image: Pixels, face: Pixels, quad: Points, finish: _Finish, chance: Chance
) -> tuple[Pixels, tuple[slice, slice]]:
    """Paint one card and its shadow; return its opacity and where that lies in the image."""
    margin = float(edge_lengths(quad)[0]) * 0.08 + 3
    left, top = np.maximum(quad.min(axis=0) - margin, 0).astype(int)
    right, bottom = np.minimum(quad.max(axis=0) + margin, image.shape[1::-1]).astype(int)
    texture = cv2.cvtColor(
        cv2.convertScaleAbs(face, alpha=chance.uniform(0.92, 1)), cv2.COLOR_RGB2RGBA
    )
    texture[..., 3] = _outline(finish.radius)
    texture = cv2.copyMakeBorder(texture, _PAD, _PAD, _PAD, _PAD, cv2.BORDER_REPLICATE)
    for edge in (np.s_[:_PAD], np.s_[-_PAD:], np.s_[:, :_PAD], np.s_[:, -_PAD:]):
        texture[edge][..., 3] = 0
    source = UNIT * (WIDTH, HEIGHT) + _PAD
    while source[1, 0] - source[0, 0] > 1.5 * edge_lengths(quad)[0] and texture.shape[1] > 16:
        texture, source = (
            cv2.resize(texture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA),
            source / 2,
        )
    if finish.bent:
        texture = _bent(texture, chance)
    matrix = cv2.getPerspectiveTransform(
        (source - 0.5).astype(np.float32), (quad - (left, top) - 0.5).astype(np.float32)
    )
    size = (int(right - left), int(bottom - top))
    card = cv2.warpPerspective(texture, matrix, size)
    opacity = card[..., 3].astype(np.float32) * np.float32(1 / 255)
    shift = np.hstack([np.eye(2), finish.shadow_shift[:, None] * chance.uniform(0.3, 1.3)])
    shadow = cv2.blur(cv2.warpAffine(opacity, shift, size), (finish.softness, finish.softness))
    shade = 1 - shadow * np.float32(finish.shadow * chance.uniform(0.6, 1.2))
    region = (slice(top, bottom), slice(left, right))
    ground = cv2.multiply(image[region], cv2.merge([shade] * 3), dtype=cv2.CV_8U)
    image[region] = cv2.blendLinear(
        cv2.cvtColor(card, cv2.COLOR_RGBA2RGB), ground, opacity, 1 - opacity
    )
    return opacity, region


def compose(
    deck: Deck, places: Sequence[Place], view: View, backgrounds: Sequence[Pixels], chance: Chance
) -> Scene:
    """Photograph a layout. Cards wholly outside the frame are left out."""
    deck = replace(deck, aspect=deck.aspect * chance.uniform(0.95, 1.05))
    bent = chance.hit(0.25 * view.harshness)
    flat = np.stack([_on_table(place, deck.aspect) for place in places])
    flat += chance.noise(*flat.shape) * (0.024 if bent else 0.004)
    quads = _in_frame(flat, view, chance)
    width = float(np.median([edge_lengths(quad)[0] for quad in quads]))
    finish = _Finish(
        radius=chance.randint(8, 21),
        bent=bent,
        shadow=chance.scale(0.09, 0.65),
        shadow_shift=chance.noise(2) * width * (0.018 if bent else 0.006),
        softness=max(1, round(width * chance.scale(0.004, 0.022))) * 2 + 1,
    )
    if view.clutter:
        image = surfaces.table_top(view.size, width, backgrounds, chance)
    else:
        image = cv2.resize(backgrounds[0], view.size)
    owner = np.zeros(image.shape[:2], np.uint8)
    cards: list[SceneCard] = []
    for place, quad in zip(places, quads, strict=True):
        if (quad.max(axis=0) < 2).any() or (quad.min(axis=0) > np.array(view.size) - 2).any():
            continue
        opacity, region = _lay(image, deck.face(place.label), quad, finish, chance)
        cards.append(SceneCard(place.label, quad.astype(np.float32), place.group, place.hand))
        owner[region][opacity > 0.5] = len(cards)
    if cards and view.card_width is not None and chance.hit(0.18):
        tip = on_card(chance.choice(cards).quad, chance.arrays.random(2))
        surfaces.cover(image, owner, tip, width, chance)
    return Scene(camera.photograph(image, width, chance, view.harshness), deck, tuple(cards), owner)
