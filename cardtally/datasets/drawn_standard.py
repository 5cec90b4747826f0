"""Draw a standard deck in a random style."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from cardtally.arrays import Colour, Pixels
from cardtally.datasets import patterns
from cardtally.datasets.chance import Chance
from cardtally.datasets.faces import HEIGHT, WIDTH, Printing
from cardtally.datasets.glyphs import bolder, pip_mask, stamp, text_mask, typeset_pip
from cardtally.datasets.indices import Area, drawn_queen, printed_rank
from cardtally.datasets.scenery import NO_SCENERY, Scenery
from cardtally.deck import STANDARD
from cardtally.models.spec import SUITS, Kind

_LETTERS = {"english": "AJQK", "french": "1VDR", "french ace": "AVDR", "german": "ABDK"}

# The upper half and middle of each pip layout: (column from -1 to 1, row from 0 to 1).
_PAIR = [(-1, 0.0), (1, 0.0)]
_MIDDLE_PAIR = [(-1, 0.5), (1, 0.5)]
_SECOND_PAIR = [(-1, 1 / 3), (1, 1 / 3)]
_PIPS: dict[str, list[tuple[int, float]]] = {
    "2": [(0, 0.0)],
    "3": [(0, 0.0), (0, 0.5)],
    "4": _PAIR,
    "5": [*_PAIR, (0, 0.5)],
    "6": _PAIR + _MIDDLE_PAIR,
    "7": _PAIR + _MIDDLE_PAIR,
    "8": [*_PAIR, *_MIDDLE_PAIR, (0, 0.25)],
    "9": [*_PAIR, *_SECOND_PAIR, (0, 0.5)],
    "10": [*_PAIR, *_SECOND_PAIR, (0, 1 / 6)],
}


@dataclass(frozen=True)
class Borrowed:
    """Parts of real decks that drawn ones use."""

    courts: Mapping[str, Sequence[Pixels]] = field(default_factory=dict)
    typefaces: Sequence[Mapping[str, Pixels]] = ()
    """Each has a mask for some of the ranks."""


@dataclass(frozen=True)
class _Style:
    seed: int
    font: str
    weight: int
    letters: str
    paper: Colour
    inks: dict[str, Colour]
    pips: dict[str, Pixels]
    four: bool
    jumbo: bool
    index_at: tuple[float, float]
    rank_size: tuple[float, float]
    suit_size: tuple[float, float]
    suit_gap: float
    pip_size: tuple[float, float]
    pip_spread: tuple[float, float]
    frame: Colour | None
    panel: Colour | None
    dark: bool
    open_courts: bool
    """The figures fill the card and the indices stand within their frame, as in France."""
    ranks: Mapping[str, Pixels] = field(default_factory=dict)
    """Masks that replace the font's letters and numerals."""

    @property
    def suit_area(self) -> Area:
        below = self.rank_size[1] / 2 + self.suit_gap + self.suit_size[1] / 2
        return Area(self.index_at[0], self.index_at[1] + below, *self.suit_size)


def _inks(dark: bool, chance: Chance) -> dict[str, Colour]:
    if dark:
        black = chance.colour(saturation=(0, 0.7 if chance.hit(0.4) else 0.1), value=(0.6, 1))
        red = chance.choice(
            (black, chance.colour(), chance.colour((-0.03, 0.14), (0.6, 1), (0.6, 1)))
        )
        red = red if max(red) > 140 else black
    else:
        black = chance.colour(saturation=(0, 0.4), value=(0.02, 0.2))
        red = chance.colour((-0.04, 0.03), (0.72, 1), (0.42, 1))
    inks = {"C": black, "D": red, "H": red, "S": black}
    if not dark and chance.hit(0.03):
        inks["C"] = chance.colour((0.3, 0.4), (0.7, 1), (0.3, 0.6))
        inks["D"] = chance.colour(chance.choice(((0.56, 0.66), (0.06, 0.12))), (0.7, 1), (0.6, 0.9))
    return inks


def _pips(fonts: Sequence[str], chance: Chance) -> dict[str, Pixels]:
    font = chance.choice(fonts)
    typeset = {suit: typeset_pip(suit, font) for suit in SUITS}
    return {
        suit: pip_mask(suit, chance) if mask is None else mask for suit, mask in typeset.items()
    }


def _style(seed: int, fonts: Sequence[str], plain: bool) -> _Style:
    chance = Chance(seed)
    dark, jumbo = (not plain and chance.hit(share) for share in (0.1, 0.25))
    if jumbo:
        rank = (chance.uniform(0.11, 0.21), chance.uniform(0.12, 0.21))
    else:
        rank = (chance.uniform(0.06, 0.12), chance.uniform(0.055, 0.12))
    suit = min(rank[0] * chance.uniform(0.8, 1.2), 0.17)
    pip = chance.uniform(0.11, 0.15) if jumbo else chance.uniform(0.165, 0.245)
    index_at = (
        rank[0] / 2 + chance.uniform(0.025, 0.07),
        rank[1] / 2 + chance.uniform(0.025, 0.06),
    )
    room = 0.5 - index_at[0] - rank[0] / 2 - pip / 2
    paper = chance.colour((0.08, 0.17), (0, chance.choice((0.03, 0.03, 0.2))), (0.9, 1))
    languages = {"english": 12.0 if jumbo else 4.0, "french": 2.4, "french ace": 0.8, "german": 2.4}
    return _Style(
        seed=seed,
        font=chance.choice(fonts),
        weight=chance.choice((0, 0, 0, 1, 2, 3, 4)),
        letters=_LETTERS["english" if plain else chance.among(languages)],
        paper=chance.colour(saturation=(0, 0.4), value=(0.03, 0.2)) if dark else paper,
        inks=_inks(dark, chance),
        pips=_pips(fonts, Chance(f"{seed} pips")),
        four=chance.hit(0.45),
        jumbo=jumbo,
        index_at=index_at,
        rank_size=rank,
        suit_size=(suit, suit * chance.uniform(0.68, 0.95)),
        suit_gap=chance.uniform(0.006, 0.025),
        pip_size=(pip, min(pip * chance.uniform(0.68, 0.9), 0.18)),
        pip_spread=(
            max(pip * 0.7, min(room + chance.uniform(-0.04, 0.02), 0.26)),
            chance.uniform(0.2, 0.27) if jumbo else chance.uniform(0.28, 0.36),
        ),
        frame=chance.colour(value=(0.05, 0.6)) if chance.hit(0.65) else None,
        panel=chance.colour((0.1, 0.16), (0, 0.35), (0.9, 1))
        if chance.hit(0.12) and not dark
        else None,
        dark=dark,
        open_courts=not (jumbo or plain) and chance.hit(0.4),
    )


def _card_makers_ranks(seed: int, borrowed: Borrowed) -> Mapping[str, Pixels]:
    chance = Chance(f"{seed} ranks")
    ranks = chance.choice(borrowed.typefaces) if borrowed.typefaces and chance.hit(0.25) else {}
    return {**ranks, "Q": drawn_queen(chance)} if chance.hit(0.45) else ranks


def _inner_box(style: _Style) -> tuple[int, int]:
    """The top left of the area between the indices, in pixels."""
    left = style.index_at[0] + style.rank_size[0] / 2 + 0.012
    return round(left * WIDTH), round((0.16 if style.jumbo else style.index_at[1]) * HEIGHT)


def _draw_index(face: Pixels, style: _Style, rank: str, suit: str) -> None:
    chance = Chance(style.seed + 1)
    text = dict(zip("AJQK", style.letters, strict=True)).get(rank, rank)
    if text in style.ranks:
        mask = style.ranks[text]
        stretch = chance.uniform(1.0, 1.35 if text in ("10", "Q") else 1.1)
    elif text == "10":
        one = text_mask(chance.choice("1I1"), style.font)
        one = np.full((60, 9), 255, np.uint8) if chance.hit(0.4) else one
        parts = (cv2.resize(one, (min(one.shape[1], 30), 70)), np.zeros((70, 11), np.uint8))
        mask = np.hstack([*parts, cv2.resize(text_mask("0", style.font), (46, 70))])
        stretch = chance.uniform(1.05, 1.45)
    else:
        mask = text_mask(text, style.font)
        usual = text_mask("8", style.font).shape[1]
        stretch = min(mask.shape[1] / usual, chance.uniform(1.0, 1.3))
        if text == "1" and chance.hit(0.3):
            mask, stretch = text_mask("I", style.font), stretch * 0.6
    mask = bolder(mask, style.weight)
    (x, y), (width, height) = style.index_at, style.rank_size
    below = style.suit_area.y
    slim = chance.uniform(0.8, 1) if suit == "D" else 1
    suit_size = (style.suit_size[0] * slim, style.suit_size[1])
    for across in (x, 1 - x) if style.four else (x,):
        for turned in (False, True):
            stamp(face, mask, (across, y), (width * stretch, height), style.inks[suit], turned)
            stamp(face, style.pips[suit], (across, below), suit_size, style.inks[suit], turned)


def _draw_pips(face: Pixels, style: _Style, rank: str, suit: str) -> None:
    across, down = style.pip_spread
    size = (style.pip_size[0] * (0.9 if suit == "D" else 1), style.pip_size[1])
    places = [(place, turned) for place in _PIPS[rank] for turned in (False, True)]
    if rank == "7":
        places.append(((0, 0.25), False))
    if rank == "8" and style.seed % 5 == 0:
        places = [(place, turned) for place in _PAIR + _SECOND_PAIR for turned in (False, True)]
    for (column, row), turned in places:
        if not (turned and row == 0.5):
            centre = (0.5 + column * across, 0.5 + (2 * row - 1) * down)
            stamp(face, style.pips[suit], centre, size, style.inks[suit], turned)


def _draw_ace(face: Pixels, style: _Style, suit: str, chance: Chance) -> None:
    ink = style.inks[suit]
    grow = chance.uniform(1.3, 2.6) if chance.hit(0.7 if suit == "S" else 0.25) else 1
    size = (style.pip_size[0] * grow, style.pip_size[1] * grow)
    stamp(face, style.pips[suit], (0.5, 0.5), size, ink)
    if grow > 1.8 and chance.hit(0.6):
        patterns.scribble(face[130:190, 85:139], [style.paper], 14, 14, chance)
    if chance.hit(0.25):
        stamp(face, text_mask(patterns.word(chance), style.font), (0.5, 0.78), (0.35, 0.035), ink)


def _figure(
    size: tuple[int, int], style: _Style, courts: Sequence[Pixels], chance: Chance
) -> Pixels:
    """Court art: cut from a real deck where there is one, or else a robed figure."""
    width, height = size
    if courts and chance.hit(0.88):
        art = cv2.resize(chance.choice(courts), size, interpolation=cv2.INTER_AREA)
        if style.dark:
            shade = 1 - art.mean(axis=2) / 255
            paper, ink = (patterns.flat(*size, colour) for colour in (style.paper, style.inks["H"]))
            return patterns.mix(paper, ink, shade)
        return cv2.multiply(
            art, (*(level / 255 for level in style.panel or style.paper), 1), dtype=cv2.CV_8U
        )
    palette = [(200, 30, 40), (30, 60, 150), (240, 195, 40), (20, 20, 20), style.paper]
    robe = patterns.flat(width, height, chance.choice(palette[:2]))
    patterns.scribble(robe, palette, 70, 24, chance)
    shape = np.zeros((height, width), np.uint8)
    cv2.ellipse(shape, (width // 2, height // 2), (width // 2, height // 4), 0, 0, 360, 1, -1)
    art = patterns.mix(patterns.flat(width, height, style.panel or style.paper), robe, shape)
    head, radius = (width * 11 // 20, height // 5), width // 7
    cv2.circle(art, head, radius, (245, 215, 185), -1, cv2.LINE_AA)
    cv2.circle(art, head, radius, (20, 20, 20), 1, cv2.LINE_AA)
    crown = np.array(
        [(-1, -0.6), (-1.2, -1.7), (-0.4, -1.2), (0, -1.9), (0.4, -1.2), (1.2, -1.7), (1, -0.6)]
    )
    cv2.fillPoly(art, [(crown * radius + head).astype(np.int32)], palette[2], cv2.LINE_AA)
    art[height - height // 2 :] = art[: height // 2][::-1, ::-1]
    return art


def _draw_court(face: Pixels, style: _Style, suit: str, art: Pixels, chance: Chance) -> None:
    left, top = _inner_box(style)
    face[top : HEIGHT - top, left : WIDTH - left] = art
    width, height = (side * 0.88 for side in style.pip_size)
    across = left / WIDTH + width / 2 + 0.015
    centre = (across if chance.hit(0.7) else 1 - across, top / HEIGHT + height / 2 + 0.015)
    for turned in (False, True):
        for side in (across, 1 - across)[: 1 + chance.hit(0.7)]:
            ground = style.panel or style.paper
            stamp(
                face,
                np.full((4, 4), 255, np.uint8),
                (side, centre[1]),
                (width + 0.03, height + 0.03),
                ground,
                turned,
            )
        stamp(face, style.pips[suit], centre, (width, height), style.inks[suit], turned)


def _draw_open_court(face: Pixels, style: _Style, suit: str, art: Pixels, chance: Chance) -> None:
    (x, y), (rank_width, rank_height) = style.index_at, style.rank_size
    width, height = (side * chance.uniform(0.85, 1.1) for side in style.pip_size)
    shape = np.zeros((HEIGHT, WIDTH), np.uint8)
    cv2.ellipse(
        shape,
        (WIDTH // 2, HEIGHT // 2),
        (WIDTH // 2 - 18, chance.randint(75, 105)),
        0,
        0,
        360,
        1,
        -1,
    )
    shape[:, chance.randint(60, 85) : -chance.randint(45, 75)] = 1
    shape &= shape[::-1, ::-1]
    inner = np.s_[14:-14, 18:-18]
    face[inner] = patterns.mix(face[inner], art, shape[inner])
    name = np.ascontiguousarray(np.rot90(text_mask(patterns.word(chance), style.font), -1))
    pip = (x + rank_width / 2 + width / 2 + chance.uniform(0, 0.02), y + chance.uniform(0.02, 0.07))
    pip = pip if chance.hit(0.8) else (1 - pip[0], pip[1])
    named, staff = chance.hit(0.4), chance.hit(0.4)
    for turned in (False, True):
        stamp(face, style.pips[suit], pip, (width, height), style.inks[suit], turned)
        if named:
            place = (1 - x, y + (rank_height + 0.17 if style.four else 0.09))
            stamp(face, name, place, (0.05, 0.16), style.inks["S"], turned)
        if staff:
            stamp(
                face,
                np.full((4, 4), 255, np.uint8),
                (1 - x - rank_width, 0.22),
                (0.025, 0.34),
                (200, 150, 50),
                turned,
            )
    if style.frame:
        margin = max(3, round((x - rank_width * 0.62) * WIDTH) - 2)
        cv2.rectangle(
            face,
            (margin, margin),
            (WIDTH - 1 - margin, HEIGHT - 1 - margin),
            style.frame,
            1,
            cv2.LINE_AA,
        )


def _draw_joker(face: Pixels, style: _Style, scenery: Scenery, chance: Chance) -> None:
    ink = style.inks[chance.choice("HS")]
    x, y = style.index_at
    mark = chance.among({"word": 5, "star": 4, "both": 1, "across": 1.2, "figure": 0.8})
    top, left = chance.randint(30, 80), chance.randint(40, 65)
    palette = [chance.colour() for _ in range(chance.choice((0, 4, 4)))] + [ink, style.paper]
    if scenery.cutouts and chance.hit(0.6):
        patterns.paste(face, chance.choice(scenery.cutouts), (0.5, 0.5), chance.uniform(0.5, 0.8))
    else:
        patterns.scribble(face[top:-top, left:-left], palette, 45, 28, chance)
    if mark == "figure":
        return
    if mark == "across":
        width, height = chance.uniform(0.22, 0.5), chance.uniform(0.05, 0.1)
        word = bolder(text_mask(chance.choice(("JOKER", "Joker")), style.font), style.weight)
        for turned in (False, True):
            stamp(face, word, (x - 0.04 + width / 2, y), (width, height), ink, turned)
        return
    star: Pixels = np.zeros((64, 64), np.uint8)
    angles = np.arange(10) * np.pi / 5
    tips = np.stack([np.sin(angles), -np.cos(angles)], 1) * np.tile([31, 13], 5)[:, None] + 32
    cv2.fillPoly(star, [tips.astype(np.int32)], 255, cv2.LINE_AA)
    shapes = {"solid": 4, "in a disc": 2, "in a ring": 2, "hollow": 1, "faceted": 1, "dollar": 0.6}
    shape = chance.among(shapes)
    if shape == "in a disc":
        star = cv2.subtract(cv2.circle(np.zeros_like(star), (32, 32), 31, 255, -1), star)
    elif shape == "in a ring":
        cv2.circle(star, (32, 32), 29, 255, chance.randint(2, 5), cv2.LINE_AA)
    elif shape == "hollow":
        star = cv2.subtract(star, cv2.erode(star, np.ones((7, 7), np.uint8)))
    elif shape == "faceted":
        for tip in tips[::2].astype(int).tolist():
            cv2.line(star, (32, 32), tip, 0, 2, cv2.LINE_AA)
    elif shape == "dollar":
        star = bolder(text_mask("$", style.font), style.weight)
    step, star_size = chance.uniform(0.05, 0.085), chance.uniform(0.09, 0.2)
    if style.jumbo:
        step, star_size = step * chance.uniform(1, 1.3), style.rank_size[0] * chance.uniform(1, 1.4)
    name = chance.among({"JOKER": 7, "JOLLY": 2, "CURINGA": 0.5})
    for across in (x, 1 - x) if style.four else (x,):
        for turned in (False, True):
            if mark != "word":
                stamp(face, star, (across, y), (star_size, star_size * 0.7), ink, turned)
            for place, letter in enumerate(name if mark != "star" else ""):
                down = 0.07 + step * (place + 1.6 * (mark == "both"))
                mask = bolder(text_mask(letter, style.font), style.weight)
                stamp(face, mask, (across, down), (step * 1.1, step * 0.82), ink, turned)


def _paint(label: str, style: _Style, courts: Sequence[Pixels], scenery: Scenery) -> Pixels:
    chance = Chance(f"{style.seed} {label}")
    if label == "BACK":
        return patterns.card_back(scenery, chance)
    face = patterns.flat(WIDTH, HEIGHT, style.paper)
    if label == "JOKER":
        _draw_joker(face, style, scenery, chance)
        return face
    rank, suit = label[:-1], label[-1]
    left, top = _inner_box(style)
    box = ((left, top), (WIDTH - left, HEIGHT - top))
    if style.panel:
        cv2.rectangle(face, *box, style.panel, -1)
    if rank in "JQK" and style.open_courts:
        _draw_open_court(
            face, style, suit, _figure((WIDTH - 36, HEIGHT - 28), style, courts, chance), chance
        )
    elif rank in "JQK":
        art = _figure((WIDTH - 2 * left, HEIGHT - 2 * top), style, courts, chance)
        _draw_court(face, style, suit, art, chance)
    elif rank == "A":
        _draw_ace(face, style, suit, chance)
    else:
        _draw_pips(face, style, rank, suit)
    if style.frame and (style.jumbo or (rank in "JQK" and not style.open_courts)):
        cv2.rectangle(face, *box, style.frame, 1, cv2.LINE_AA)
    _draw_index(face, style, rank, suit)
    return face


def court_art(decks: Sequence[Printing]) -> dict[str, list[Pixels]]:
    """The pictures of each court card, without their indices."""
    return {
        label: [deck.face(label)[32:-32, 44:-44] for deck in decks if label in deck.labels]
        for label in (rank + suit for rank in "JQK" for suit in SUITS)
    }


def typeface(deck: Printing) -> dict[str, Pixels]:
    """The ranks as a deck prints them, less those that are worn thin."""
    spades = (label for label in deck.labels if label.endswith("S"))
    masks = {label[:-1]: printed_rank(deck.face(label), deck.index) for label in spades}
    return {rank: mask for rank, mask in masks.items() if mask.size and mask.mean() > 85}


def draw_standard_deck(
    seed: int,
    fonts: Sequence[str],
    borrowed: Borrowed | None = None,
    scenery: Scenery = NO_SCENERY,
    plain: bool = False,
) -> Printing:
    """A deck whose font, pips, colours and layout follow from the seed.

    A `plain` deck is white, with English letters of the usual size.
    """
    style, lent, shape = _style(seed, fonts, plain), borrowed or Borrowed(), Chance(seed)
    aspect = shape.uniform(0.62, 0.73)
    if not plain:
        style = replace(style, ranks=_card_makers_ranks(seed, lent))
        if shape.hit(0.12):  # as patience and some national decks are cut
            aspect = shape.uniform(0.55, 0.62)
    return Printing(
        Kind.STANDARD,
        STANDARD.labels,
        lambda label: _paint(label, style, lent.courts.get(label, ()), scenery),
        aspect=aspect,
        indexed=(0, 1, 2, 3) if style.four else (0, 2),
        index=Area(*style.index_at, *style.rank_size),
        suit=style.suit_area,
    )
