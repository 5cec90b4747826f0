"""Random pictures and patterns, for card art, card backs and table tops."""

import string
from collections.abc import Sequence

import cv2
import numpy as np

from cardtally.arrays import Colour, Floats, Pixels
from cardtally.datasets.chance import Chance
from cardtally.datasets.faces import HEIGHT, WIDTH, rounded_mask
from cardtally.datasets.glyphs import BUILT_IN, pip_mask, stamp, text_mask
from cardtally.datasets.scenery import Scenery


def flat(width: int, height: int, colour: Colour) -> Pixels:
    image = np.empty((height, width, 3), np.uint8)
    return cv2.rectangle(image, (0, 0), (width, height), colour, -1)


def clouds(width: int, height: int, cells: tuple[int, int], chance: Chance) -> Floats:
    """Smooth noise around zero, with `cells` bumps across and down."""
    return cv2.resize(
        chance.noise(cells[1], cells[0]), (width, height), interpolation=cv2.INTER_CUBIC
    )


def mix(first: Pixels, second: Pixels, weight: Floats) -> Pixels:
    """`second` where the weight is 1, `first` where it is 0."""
    weight = np.clip(weight, 0, 1).astype(np.float32)
    return cv2.blendLinear(second, first, weight, 1 - weight)


def part_of(picture: Pixels, width: int, height: int, chance: Chance) -> Pixels:
    """A random window of a picture, at the given size."""
    rows, columns = picture.shape[:2]
    zoom = min(columns / width, rows / height) * chance.scale(0.35, 1)
    across, down = max(2, int(width * zoom)), max(2, int(height * zoom))
    left, top = chance.randint(0, columns - across), chance.randint(0, rows - down)
    return cv2.resize(picture[top : top + down, left : left + across], (width, height))


def paste(image: Pixels, cutout: Pixels, centre: tuple[float, float], size: float) -> None:
    """Print an RGBA picture. `centre` and `size` are fractions of the image and its width."""
    rows, columns = image.shape[:2]
    zoom = size * columns / max(cutout.shape[:2])
    width, height = (max(2, round(side * zoom)) for side in cutout.shape[1::-1])
    left, top = round(centre[0] * columns - width / 2), round(centre[1] * rows - height / 2)
    small = cv2.resize(cutout, (width, height), interpolation=cv2.INTER_AREA)
    patch = image[max(0, top) : max(0, top + height), max(0, left) : max(0, left + width)]
    small = small[max(0, -top) :, max(0, -left) :][: len(patch), : patch.shape[1]]
    if patch.size:
        patch[:] = mix(patch, np.ascontiguousarray(small[..., :3]), small[..., 3] / 255)


def scribble(
    image: Pixels, palette: Sequence[Colour], count: int, reach: float, chance: Chance
) -> None:
    """Strew blobs, polygons and strokes of up to `reach` pixels over an image."""
    rows, columns = image.shape[:2]
    for _ in range(count):
        x, y, colour = chance.randrange(columns), chance.randrange(rows), chance.choice(palette)
        size, shape = chance.scale(reach / 6, reach), chance.random()
        if shape < 0.35:
            axes = (int(size * chance.uniform(0.2, 1)) + 1, int(size * chance.uniform(0.2, 1)) + 1)
            thickness = chance.choice((-1, -1, 1, 2))
            cv2.ellipse(image, (x, y), axes, chance.uniform(0, 180), 0, 360, colour, thickness)
            continue
        points = (chance.noise(chance.randint(3, 5), 2) * size * 0.6 + (x, y)).astype(np.int32)
        if shape < 0.7:
            cv2.fillPoly(image, [points], colour)
        else:
            cv2.polylines(image, [points], False, colour, chance.randint(1, 3), cv2.LINE_AA)


def tiling(width: int, height: int, colours: tuple[Colour, Colour], chance: Chance) -> Pixels:
    """Stripes, checks, dots or a mirrored ornament."""
    side = int(chance.scale(6, 70))
    tile = flat(side, side, colours[0])
    style = chance.random()
    if style < 0.15:
        tile[:, : max(1, int(side * chance.uniform(0.1, 0.5)))] = colours[1]
    elif style < 0.35:
        band = max(1, int(side * chance.uniform(0.05, 0.5)))
        tile[:band], tile[:, :band] = colours[1], colours[1]
    elif style < 0.5:
        cv2.circle(tile, (side // 2, side // 2), max(1, side // 4), colours[1], -1, cv2.LINE_AA)
    elif style < 0.65:
        for start, end in (((0, 0), (side, side)), ((0, side), (side, 0))):
            cv2.line(tile, start, end, colours[1], 1 + side // 14, cv2.LINE_AA)
    else:
        scribble(tile, colours[1:], chance.randint(3, 8), side / 2.5, chance)
        tile = np.hstack([tile, tile[:, ::-1]])
        tile = np.vstack([tile, tile[::-1]])
    repeats = (height // tile.shape[0] + 1, width // tile.shape[1] + 1, 1)
    return np.ascontiguousarray(np.tile(tile, repeats)[:height, :width])


def gradient(width: int, height: int, colours: tuple[Colour, Colour], chance: Chance) -> Pixels:
    weight = clouds(width, height, (chance.randint(2, 4), chance.randint(2, 4)), chance) * 0.4 + 0.5
    return mix(flat(width, height, colours[0]), flat(width, height, colours[1]), weight)


def illustration(width: int, height: int, scenery: Scenery, chance: Chance) -> Pixels:
    """Something colourful that a card might show."""
    if scenery.backgrounds and chance.hit(0.4):
        image = part_of(chance.choice(scenery.backgrounds), width, height, chance)
        image = np.ascontiguousarray(image[..., chance.sample(range(3), 3)])
    else:
        image = gradient(width, height, (chance.colour(), chance.colour()), chance)
    figures = chance.choice((0, 1, 1, 2, 3)) if scenery.cutouts else 0
    palette = [chance.colour() for _ in range(chance.randint(2, 7))]
    scribble(
        image, palette, chance.randint(3, 40) // (1 + 4 * figures), chance.scale(20, 90), chance
    )
    for _ in range(figures):
        centre = (chance.uniform(0.3, 0.7), chance.uniform(0.3, 0.7))
        paste(image, chance.choice(scenery.cutouts), centre, chance.scale(0.4, 1.2))
    return image


def word(chance: Chance) -> str:
    return "".join(chance.choices(string.ascii_uppercase, k=chance.randint(3, 6)))


def framed(image: Pixels, border: int, paper: Colour, radius: int = 6) -> Pixels:
    """A face-sized image with a border of bare paper."""
    inside = np.pad(rounded_mask(WIDTH - 2 * border, HEIGHT - 2 * border, radius), border)
    return mix(flat(WIDTH, HEIGHT, paper), image, inside / 255)


def _emblems(ground: Colour, paper: Colour, chance: Chance) -> Pixels:
    """Rows of suit symbols, which many backs have and which are no pips."""
    ground, ink = (ground, paper) if chance.hit(0.8) else (paper, ground)
    image, across = flat(WIDTH, HEIGHT, ground), chance.randint(4, 8)
    down, size = round(across * chance.uniform(1.1, 1.6)), chance.uniform(0.5, 0.8) / across
    masks = [pip_mask(suit, chance) for suit in chance.choices("CDHS", k=chance.choice((1, 1, 4)))]
    if chance.hit(0.5):  # four of them make a rosette
        quarter = cv2.resize(masks[0], (40, 40))
        leaf = np.pad(quarter, ((0, 40), (20, 20)))
        masks = [np.max([np.rot90(leaf, turn) for turn in range(4)], axis=0)]
    for row in range(down):
        for column in range(across):
            centre = (0.04 + 0.92 * (column + 0.5) / across, 0.03 + 0.94 * (row + 0.5) / down)
            stamp(image, masks[(row + column) % len(masks)], centre, (size, size * 0.72), ink)
    return image


def card_back(scenery: Scenery, chance: Chance) -> Pixels:
    paper = chance.colour((0.05, 0.2), (0, 0.1), (0.9, 1))
    ground = chance.colour(saturation=(0.5, 1), value=(0.05, 0.9))
    style = chance.random()
    if style < 0.16:
        image = flat(WIDTH, HEIGHT, chance.colour(saturation=(0.2, 1)))
        if chance.hit(0.6):
            return image
    elif style < 0.3:  # print so fine that a photo shows little but its colour
        fine = tiling(WIDTH * 4, HEIGHT * 4, (ground, paper), chance)
        image = cv2.resize(fine, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
        if chance.hit(0.6):
            return image
    elif style < 0.38:
        image = illustration(WIDTH, HEIGHT, scenery, chance)
    elif style < 0.53:
        image = _emblems(
            chance.colour(value=(0, 0.2)) if chance.hit(0.4) else ground, paper, chance
        )
    else:
        image = tiling(
            WIDTH, HEIGHT, (ground, paper if chance.hit(0.7) else chance.colour()), chance
        )
    if chance.hit(0.4):
        axes = (chance.randint(25, 85), chance.randint(25, 130))
        emblem = chance.choice((paper, ground, chance.colour()))
        cv2.ellipse(
            image, (WIDTH // 2, HEIGHT // 2), axes, chance.uniform(-30, 30), 0, 360, emblem, -1
        )
    if chance.hit(0.35):
        name, ink = text_mask(word(chance), BUILT_IN), chance.choice((paper, chance.colour()))
        if chance.hit(0.5):
            stamp(image, np.ascontiguousarray(np.rot90(name)), (0.5, 0.5), (0.35, 0.75), ink)
        else:
            stamp(image, name, (0.5, chance.uniform(0.2, 0.5)), (0.7, 0.14), ink)
    if chance.hit(0.5):
        image[HEIGHT // 2 :] = image[: HEIGHT // 2][::-1, ::-1]
    return framed(image, chance.randint(7, 20), paper) if chance.hit(0.62) else image
