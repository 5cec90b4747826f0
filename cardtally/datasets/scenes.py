"""Compose a photo of cards on a table, with everything known about each card."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from cardtally.arrays import Floats, Pixels, Points
from cardtally.datasets import camera, patterns, surfaces, things
from cardtally.datasets.chance import Chance
from cardtally.datasets.faces import HEIGHT, WIDTH, Printing, rounded_mask
from cardtally.datasets.indices import Area
from cardtally.datasets.layouts import Placement
from cardtally.datasets.painting import Shadow, lay
from cardtally.datasets.scenery import Scenery
from cardtally.models.spec import Kind
from cardtally.vision.geometry import UNIT, edge_lengths, on_card, overlap, project

COVERED, UNSURE = 254, 255
"""In `Scene.owner`: a thing hides a card; nothing is known of this part of a real photo."""
_NEAREST = 0.3
"""Of the camera's distance. A thing that is nearer than this is left out."""
_FOCAL_LENGTH = 0.75
"""Of a phone's main lens, as a share of the picture's longer side."""
_FACE_POINTS = np.stack(np.meshgrid(*[np.linspace(0.1, 0.9, 5)] * 2), -1).reshape(-1, 2)
_MIN_RANK_SHOWN = 0.7


@dataclass(frozen=True)
class Shot:
    """How the table is photographed."""

    size: tuple[int, int]
    card_width: float | None = None
    """In pixels, looking at some part of the layout. None fits all of it into the frame."""
    tilt: float = 55.0
    """The most that the camera leans, in degrees."""
    harshness: float = 1.0
    turn: float | None = None
    """Degrees that the table is turned by; None for any."""
    bare: bool = False
    """The first background, with nothing on it but the cards."""
    things: int | None = None
    """How many household things lie near the cards; None for any number, often none."""
    covered: float = 0.0
    """The chance that a hand or a thing lies over a card."""
    fill: tuple[float, float] = (0.68, 0.94)
    """The least and the most of the frame that a whole layout takes up."""
    shadow: tuple[float, float] = (0.09, 0.65)
    """The least and the most of the light that a card's shadow takes."""
    pasted: bool = False
    """The cards lie on a real photo of other things, as it was taken."""
    chair: bool = False
    """From the chair of the player whose cards are in a group, and aimed at those."""


@dataclass(frozen=True)
class SceneCard:
    label: str
    quad: Points
    group: int | None
    hand: int | None = None


@dataclass(frozen=True)
class Scene:
    image: Pixels
    deck: Printing
    cards: tuple[SceneCard, ...]
    owner: Pixels
    """For each pixel, one more than the number of the card that shows there, or 0."""

    def shown(self, card: int, fractions: Points, owner: int | None = None) -> float:
        """The share of some places on a card where it shows, or where another `owner` does."""
        x, y = np.floor(on_card(self.cards[card].quad, fractions)).astype(int).reshape(-1, 2).T
        rows, columns = self.owner.shape
        inside = (x >= 0) & (x < columns) & (y >= 0) & (y < rows)
        return float(np.sum(self.owner[y[inside], x[inside]] == (owner or card + 1)) / len(x))

    def face_shown(self, card: int) -> float:
        return self.shown(card, _FACE_POINTS)

    def under_a_thing(self, card: int) -> bool:
        return self.shown(card, _FACE_POINTS, COVERED) > 0

    def area_shown(self, card: int, corner: int, area: Area) -> float:
        """The share that shows of a part of the index at one of a card's corners."""
        places = (_FACE_POINTS - 0.5) * (area.width, area.height) + (area.x, area.y)
        return self.shown(card, np.abs(UNIT[corner] - places))

    def index_shown(self, card: int, corner: int) -> bool:
        if corner not in self.deck.indexed or self.cards[card].label == "BACK":
            return False
        return self.area_shown(card, corner, self.deck.index) >= _MIN_RANK_SHOWN

    def readable(self, card: int) -> bool:
        pictured = self.deck.kind is not Kind.STANDARD or self.cards[card].label == "BACK"
        return any(self.index_shown(card, corner) for corner in range(4)) or (
            pictured and self.face_shown(card) > 0.3
        )


def _rotation(angle: float) -> Floats:
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


def _camera(quads: Points, shot: Shot, chance: Chance) -> Floats:
    """The homography from the table to the photo, through a leaning camera."""
    middle = (quads.max(axis=(0, 1)) + quads.min(axis=(0, 1))) / 2
    tilt = math.radians(shot.tilt) * chance.random() ** 1.5
    reach = max(1.6, float(np.abs(quads - middle).max())) * 0.9 / shot.fill[1]
    distance = reach * chance.uniform(2, 4.2)
    lean = np.array([[1, 0, 0], [0, math.cos(tilt), 0], [0, -math.sin(tilt) / distance, 1]])
    square = chance.randrange(4) * math.pi / 2 + chance.gauss(0, 0.1)
    turn = square if chance.hit(0.55) else chance.uniform(0, math.tau)
    turn = turn if shot.turn is None else math.radians(shot.turn)
    roll = chance.randrange(4) * math.pi / 2 + chance.gauss(0, 0.15)
    matrix = _rotation(roll) @ lean @ _rotation(turn - roll) @ _zoom(1, -middle)
    seen, size = project(quads, matrix), np.array(shot.size)
    if shot.card_width is None:
        low, high = seen.min(axis=(0, 1)), seen.max(axis=(0, 1))
        zoom = float((size / (high - low)).min()) * chance.uniform(*shot.fill)
        shift = (size - (high - low) * zoom) * chance.uniform(0.25, 0.75) - low * zoom
        return np.asarray(_zoom(zoom, shift) @ matrix)
    card = seen[chance.randrange(len(seen))]
    zoom = shot.card_width / float(edge_lengths(card)[::2].mean())
    focus = card.mean(axis=0) * 0.6 + card[chance.randrange(4)] * 0.4
    focus *= 0.3 if np.abs(seen).max() * zoom < size.min() * 0.7 else 1
    aim = 0.5 + chance.noise(2) * chance.choice((0.1, 0.1, 0.1, 0.3))
    return np.asarray(_zoom(zoom, size * aim - focus * zoom) @ matrix)


def _camera_at_chair(own: Points, shot: Shot, chance: Chance) -> Floats:
    """As `_camera`. The hand lies about the middle of the picture, or somewhat below."""
    middle = (own.max(axis=(0, 1)) + own.min(axis=(0, 1))) / 2
    tilt = math.radians(chance.uniform(10, 50))
    size, fill = np.array(shot.size), chance.uniform(*shot.fill)
    extent = np.maximum(np.ptp(own, axis=(0, 1)) * (1, math.cos(tilt)), 2.5)
    distance = _FOCAL_LENGTH * size.max() / (float((size / extent).min()) * fill)
    lean = np.array([[1, 0, 0], [0, math.cos(tilt), 0], [0, -math.sin(tilt) / distance, 1]])
    matrix = lean @ _rotation(chance.gauss(0, 0.08)) @ _zoom(1, -middle)
    seen = project(own, matrix)
    low, high = seen.min(axis=(0, 1)), seen.max(axis=(0, 1))
    zoom = float((size / np.maximum(high - low, 2.5)).min()) * fill
    room = (size - (high - low) * zoom) * (chance.uniform(0.35, 0.65), chance.uniform(0.42, 0.68))
    return np.asarray(_zoom(zoom, room - low * zoom) @ matrix)


def _zoom(factor: float, shift: Points) -> Floats:
    return np.array([[factor, 0, shift[0]], [0, factor, shift[1]], [0, 0, 1]])


@cache
def _outline(radius: int) -> Pixels:
    return rounded_mask(WIDTH, HEIGHT, radius)


@dataclass(frozen=True)
class _Table:
    """A scene while it is painted."""

    image: Pixels
    owner: Pixels
    to_image: Floats
    shadow: Shadow
    scenery: Scenery
    chance: Chance

    def _thing(self, makers: dict[things.Maker, float]) -> things.Thing:
        (make,) = self.chance.choices(list(makers), list(makers.values()))
        return make(self.scenery, self.chance)

    def _put(self, thing: things.Thing, quad: Points) -> None:
        if (quad @ self.to_image[2, :2] + self.to_image[2, 2]).min() < _NEAREST:
            return
        softness = round(self.shadow.softness * thing.height**0.6) | 1
        shadow = Shadow(self.shadow.depth, self.shadow.shift * thing.height, softness)
        in_photo = project(quad, self.to_image)
        if laid := lay(self.image, thing.picture, in_photo, shadow, False, self.chance):
            owner = self.owner[laid[1]]
            owner[(laid[0] > 0.5) & (owner > 0)] = COVERED

    def put_beside(self, cards: Points) -> None:
        """In the frame, and clear of the cards or just under the edge of one."""
        chance, thing = self.chance, self._thing(things.BESIDE_CARDS)
        size, tucked = np.array(self.image.shape[1::-1]), 0.3 * chance.hit(0.15)
        for _ in range(8):
            middle = project(chance.arrays.random(2) * size, np.linalg.inv(self.to_image))
            angle = chance.gauss(0, 0.1) if chance.hit(0.3) else chance.uniform(0, math.tau)
            quad = surfaces.placed(thing.size, middle, angle)
            near = np.linalg.norm(cards.mean(axis=1) - middle, axis=1) < max(thing.size) + 1
            if all(overlap(card, quad) <= tucked for card in cards[near]):
                self._put(thing, quad)
                return

    def put_over(self, card: Points) -> None:
        """With the top of the thing, such as a hand's fingers, on the card."""
        thing, angle = self._thing(things.OVER_CARDS), self.chance.uniform(0, math.tau)
        quad = surfaces.placed(thing.size, np.zeros(2), angle)
        reach = min(0.5, self.chance.uniform(0.1, 0.9) / thing.size[1])
        spot = on_card(card, self.chance.arrays.random(2))
        self._put(thing, quad + spot - on_card(quad, np.array([0.5, reach])))

    def put_holding(self, card: Points, size: float) -> None:
        """A thumb on the foot of a fan's top card."""
        thing = things.thumb(self.scenery, self.chance)
        sides = (thing.size[0] * size, thing.size[1] * size)
        quad = surfaces.placed(sides, np.zeros(2), self.chance.gauss(0, 0.4))
        spot = on_card(card, np.array([self.chance.uniform(0.2, 0.5), 0.75]))
        self._put(thing, quad + spot - quad[:2].mean(axis=0))


def framed(
    deck: Printing, places: Sequence[Placement], shot: Shot, bent: bool, chance: Chance
) -> tuple[Points, Floats]:
    """The cards' corners on the table, and the homography from there to the photo."""
    sides = [(p.size, p.size / deck.aspect) for p in places]
    flat = np.stack(
        [
            surfaces.placed(side, np.array([p.x, p.y]), p.angle)
            for side, p in zip(sides, places, strict=True)
        ]
    )
    flat += chance.noise(*flat.shape) * (0.024 if bent else 0.004)
    if shot.chair:
        return flat, _camera_at_chair(flat[[p.group is not None for p in places]], shot, chance)
    return flat, _camera(flat, shot, chance)


def compose(
    deck: Printing, places: Sequence[Placement], shot: Shot, scenery: Scenery, chance: Chance
) -> Scene:
    """Photograph a layout. Cards wholly outside the frame are left out."""
    deck = replace(deck, aspect=deck.aspect * chance.uniform(0.95, 1.05))
    bent = chance.hit(0.25 * shot.harshness)
    flat, to_image = framed(deck, places, shot, bent, chance)
    quads = project(flat, to_image)
    width = float(np.median(edge_lengths(quads)[:, 0]))
    outline = _outline(chance.randint(8, 21))
    shadow = Shadow(
        depth=chance.scale(*shot.shadow),
        shift=chance.noise(2) * width * (0.018 if bent else 0.006),
        softness=max(1, round(width * chance.scale(0.004, 0.022))) * 2 + 1,
    )
    if shot.bare:
        image = cv2.resize(scenery.backgrounds[0], shot.size)
    elif shot.pasted and scenery.photos:
        image = patterns.part_of(chance.choice(scenery.photos), *shot.size, chance)
    else:
        image = surfaces.table_top(shot.size, to_image, width, scenery, chance)
    table = _Table(image, np.zeros(image.shape[:2], np.uint8), to_image, shadow, scenery, chance)
    count = chance.choice((0, 0, 1, 2, 3, 5)) if shot.things is None else shot.things
    for _ in range(0 if shot.bare else count):
        table.put_beside(flat)
    cards: list[SceneCard] = []
    for place, quad in zip(places, quads, strict=True):
        if (quad.max(axis=0) < 2).any() or (quad.min(axis=0) > np.array(shot.size) - 2).any():
            continue
        face = cv2.convertScaleAbs(deck.face(place.label), alpha=chance.uniform(0.92, 1))
        texture = cv2.cvtColor(face, cv2.COLOR_RGB2RGBA)
        texture[..., 3] = outline
        if laid := lay(image, texture, quad, shadow, bent, chance):
            cards.append(SceneCard(place.label, quad.astype(np.float32), place.group, place.hand))
            table.owner[laid[1]][laid[0] > 0.5] = len(cards)
    if places[-1].size > 1:
        table.put_holding(flat[-1], places[-1].size)
    if cards and chance.hit(shot.covered):
        table.put_over(project(chance.choice(cards).quad, np.linalg.inv(to_image)))
    photo = camera.photograph(image, width, chance, shot.harshness)
    return Scene(photo, deck, tuple(cards), table.owner)
