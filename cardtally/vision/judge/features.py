"""Describe each outline, and how it lies to its neighbours, in numbers for the judge.

No feature names a deck, and the only label among them is the joker, whose corners may be blank.
The factors only bring each feature to about the size of 1; the judge was fitted to them.
"""

import math
from collections.abc import Sequence

import numpy as np

from cardtally.arrays import Floats
from cardtally.labels import JOKER
from cardtally.models import spec
from cardtally.models.spec import Kind
from cardtally.vision.classify.evidence import Evidence, log_odds
from cardtally.vision.classify.reader import Prediction
from cardtally.vision.geometry import as_complex, depths
from cardtally.vision.judge.patches import Unexplained
from cardtally.vision.locate.corners import FIRM_HEAT, Corner, Survey

_ACROSS, _DOWN = (grid.ravel() for grid in np.meshgrid(*[np.linspace(0.125, 0.875, 4)] * 2))
_SPREAD = np.stack(
    [(1 - _ACROSS) * (1 - _DOWN), _ACROSS * (1 - _DOWN), _ACROSS * _DOWN, (1 - _ACROSS) * _DOWN], 1
)
"""Times a quad, points spread evenly over it."""
_FAR = 3.0
_MIN_HIDDEN = 0.05


def _odds(probability: float) -> float:
    return log_odds(probability, 6) / 4


def _of_predictions(reads: Sequence[Prediction], best: int) -> list[float]:
    if not reads:
        return [0.0] * 7
    return [
        len(reads),
        _odds(max(read.real for read in reads)),
        _odds(min(read.real for read in reads)),
        _odds(max(read.weight for read in reads)),
        _odds(max(read.clarity for read in reads)),
        _odds(max(read.weight * read.labels[best] for read in reads)),
        min(read.shift for read in reads) * 20,
    ]


def _of_corners(sightings: Sequence[tuple[Corner, Prediction | None]], best: int) -> list[float]:
    heats = [corner.heat for corner, _ in sightings] or [0.0]
    leads = sum(min(max(corner.leads, -4), 4) for corner, _ in sightings) / 4
    reads = [read for _, read in sightings if read]
    return [len(sightings), 2 * max(heats), 2 * min(heats), leads, *_of_predictions(reads, best)]


def _of_reading(card: Evidence) -> list[float]:
    best = card.best
    suited, grid = card.deck.suited, card.deck.layout == "grid"
    sides: tuple[list[tuple[Corner, Prediction | None]], ...] = ([], [])
    for (slot, _), sighting in zip(card.outline.found, card.sightings, strict=True):
        sides[slot % 2].append(sighting)
    return [
        *(suited, grid, not (suited or grid)),
        *_of_corners(sides[0], best),
        *_of_corners(sides[1], best),
        *_of_predictions([card.face] if card.face else [], best),
        *(_odds(card.kinds[kind]) for kind in (Kind.BACK, spec.kind_of(card.deck), Kind.OTHER)),
        *(_odds(share) for share in np.sort(card.labels)[-2:]),
        card.dissent,
        card.label == JOKER,
        card.presence / 10,
    ]


def _of_doubts(card: Evidence) -> list[float]:
    """Signs that a crop shows a neighbour's print, or only a part of the card's own."""
    face, (across, down) = card.face, card.index.shifts.mean(axis=0)
    return [
        _odds(card.ranks.max()),
        2 * (face.clarity - face.weight * face.labels[card.best]) if face else 0,
        _odds(card.index.mirrored),
        across * 10,
        down * 10,
    ]


def _plainness(card: Evidence) -> list[float]:
    heat = max(corner.heat for _, corner in card.outline.found)
    return [card.presence / 10, (heat - FIRM_HEAT) * 5, _odds(card.index.clarity)]


def _near(gaps: Floats) -> Floats:
    """Spreads out the small distances, which matter most."""
    return np.asarray(np.log(np.minimum(gaps, _FAR) + 0.04) / 2)


def _deep(inside: Floats) -> Floats:
    return np.asarray(np.arcsinh(np.clip(inside, -_FAR, _FAR) * 10) / 2)


class _Layout:
    """All outlines as arrays. `others` holds the nearest neighbours of each, and then itself.

    `indices` holds the middle of each best index, and `across` the direction in which it is read.
    """

    def __init__(self, cards: Sequence[Evidence]) -> None:
        self.cards = cards
        self.points = np.array([card.outline.quad for card in cards], float)
        self.quads = as_complex(self.points)
        self.found = np.array([[slot is not None for slot in card.outline.slots] for card in cards])
        self.edges = np.roll(self.quads, -1, axis=1) - self.quads + 1e-9
        self.sides = np.abs(self.edges).reshape(-1, 2, 2).mean(axis=1)
        self.sizes = np.sqrt(self.sides.prod(axis=1) * 0.7)
        self.presence = np.array([card.presence for card in cards])
        self.kinds = np.array([card.kinds for card in cards])
        windows = as_complex(np.array([card.index.better_window for card in cards]))
        self.indices = windows.mean(axis=1)
        self.across = np.exp(1j * np.angle(windows[:, 1] - windows[:, 0]))
        self.rows = np.arange(len(cards))[:, None]
        self.middles = self.quads.mean(axis=1)
        self.apart = np.abs(self.middles - self.middles[:, None])
        order = np.argsort(np.where(self.rows == self.rows.T, np.inf, self.apart), axis=1)
        self.others = order[:, np.minimum(np.arange(spec.NEIGHBOURS), len(cards) - 1)]

    def _towards(self, own: Floats, other: Floats) -> list[Floats]:
        """How the corners that were found of one outline lie to another outline."""
        size, found = self.sizes[other][..., None], self.found[own]
        gaps = np.abs(self.quads[own][..., None] - self.quads[other][..., None, :])
        gaps /= size[..., None]
        theirs = self.found[other][..., None, :]
        columns = []
        for wanted in (theirs, ~theirs):
            least = np.where(wanted, gaps, _FAR).min(axis=-1)
            columns += [np.where(found, least, _FAR).min(-1), np.where(found, least, 0).max(-1)]
        inside = depths(self.quads[own], self.quads[other]) / size
        return [
            *map(_near, columns),
            _deep(np.where(found, inside, _FAR).min(axis=-1)),
            _deep(np.where(found, inside, -_FAR).max(axis=-1)),
            ((inside > 0) & ~found).sum(axis=-1) / 2,
            (depths(self.quads[own] @ _SPREAD.T, self.quads[other]) > 0).mean(axis=-1) * 2,
        ]

    def pairs(self) -> Floats:
        own, other = np.broadcast_arrays(self.rows, self.others)
        labels = np.array([card.labels for card in self.cards])
        alike = (labels @ labels.T)[own, other]
        presence, backs = self.presence, self.kinds[:, Kind.BACK]
        colours = np.array([card.colour for card in self.cards])
        ranks = np.array([card.ranks for card in self.cards])
        same_rank = (ranks @ ranks.T)[own, other]
        steps = (self.indices[other] - self.indices[own]) / self.sizes[own]
        upright = steps * np.conj(self.across[own])
        axes = self.edges[:, 1] - self.edges[:, 3] + 1e-9
        turn = np.angle(axes[own] / axes[other])
        columns = [
            own != other,
            _near(self.apart[own, other] / self.sizes[own]),
            _near(np.abs(steps)),
            np.log(self.sizes[own] / self.sizes[other]) * 3,
            _near(np.abs(np.sin(turn))),
            alike * 2,
            np.log(alike + 1e-3) / 4,
            np.tanh((presence[own] - presence[other]) / 2),
            np.abs(colours[own] - colours[other]).max(axis=-1) * 2,
            *self._towards(own, other),
            *self._towards(other, own),
            backs[other] * 2,
            (self.kinds @ self.kinds.T)[own, other] * 2,
            np.tanh(presence[other] / 6),
            np.log(same_rank + 1e-3) / 4,
            _deep(upright.real),
            _deep(upright.imag),
            (self.across[own] * np.conj(self.across[other])).real,
        ]
        return np.stack(columns, axis=-1)

    def _unexplained(self, survey: Survey, width: float) -> list[Floats]:
        """Near each outline, the area that looks like card and yet lies in no outline.

        First that in solid patches, and then all of it, slivers and faint cover too.
        """
        rest = Unexplained.of(survey, self.quads[self.presence > 0], width)
        gaps, cell = np.abs(rest.cells - self.middles[:, None]) / width, (survey.cell / width) ** 2
        parts = ((1.2, rest.solid), (2.2, rest.solid), (1.2, rest.cover), (2.2, rest.cover))
        return [np.log1p((gaps < reach) @ (share * cell) * 20) / 2 for reach, share in parts]

    def _dropped(self, survey: Survey, width: float) -> Floats:
        """The heat of the corners near each outline that the reader refuted."""
        used = {corner for card in self.cards for _, corner in card.outline.found}
        dropped = [corner for corner in survey.corners if corner not in used]
        gaps = np.abs(np.array([c.tip for c in dropped]) - self.middles[:, None]) / width
        return np.asarray(np.log1p((gaps < 1.2) @ np.array([c.heat for c in dropped]) * 3))

    def _spacing(self) -> list[Floats]:
        """To the two nearest indices, against what is usual here. A lost card leaves a gap."""
        gaps = np.abs(self.indices - self.indices[:, None]) / self.sizes[:, None]
        gaps = np.where((self.presence > 0) & (self.rows != self.rows.T), gaps, _FAR)
        nearest = _near(np.sort(np.pad(gaps, ((0, 0), (0, 1)), constant_values=_FAR))[:, :2])
        return list((nearest - np.median(nearest[:, 0])).T * 3)

    def _hidden(self, survey: Survey, width: float) -> list[Floats]:
        """The area of card that seems to lie under a thing: in each outline, and beside it."""
        rows, columns = np.nonzero(survey.hidden > _MIN_HIDDEN)
        cells = (columns + 0.5 + (rows + 0.5) * 1j) * survey.cell
        areas = survey.hidden[rows, columns] * (survey.cell / width) ** 2
        inside = depths(cells, self.quads) > 0
        free = ~inside[self.presence > 0].any(axis=0)
        gaps = np.abs(cells - self.middles[:, None]) / width
        parts = (inside, free & (gaps < 1.2), free & (gaps < 2.2))
        return [np.log1p(part @ areas * 30) / 2 for part in parts]

    def places(self, survey: Survey) -> Floats:
        margins = survey.view.margins(self.points) / self.sizes[:, None]
        spread = _SPREAD @ self.points
        covered = survey.covers(self.points * 0.85 + self.points.mean(axis=1)[:, None] * 0.15)
        # The cards of one deck have one size, one shape and one kind of art.
        trust = np.clip(self.presence, 0.01, 12) ** 2 * (1 - np.eye(len(spread))) + 1e-6
        trust /= 1 + (self.apart / self.sizes[:, None] / 3) ** 2
        share = trust / trust.sum(axis=1, keepdims=True)
        sizes, shapes = np.log(self.sizes), np.log(self.sides[:, 0] / self.sides[:, 1])
        zooms = np.array([card.outline.found[0][1].zoom for card in self.cards])
        width = survey.card_width or float(np.median(self.sizes))
        unexplained = self._unexplained(survey, width)
        columns = [
            np.log(self.sizes / width) * 3,
            np.log(self.sides[:, 0] / self.sides[:, 1] / 0.7) * 3,
            np.abs(np.angle(self.edges / np.roll(self.edges, 1, axis=1) / 1j)).max(axis=1) * 3,
            np.log(self.sizes * zooms / 70),
            _deep(np.where(self.found, margins, _FAR).min(axis=1)),
            ((margins < 0) & ~self.found).sum(axis=1) / 2,
            (survey.view.margins(spread) > 0).mean(axis=1) * 2,
            survey.covers(spread).mean(axis=1) * 2,
            np.where(self.found, 1 - covered, 0).sum(axis=1),
            np.where(self.found, 0, 1 - covered).sum(axis=1) / 2,
            self._dropped(survey, width),
            np.full(len(spread), math.log(len(spread)) / 2),
            *unexplained[:2],
            np.abs(sizes - share @ sizes) * 5,
            np.abs(shapes - share @ shapes) * 5,
            (self.kinds * (share @ self.kinds)).sum(axis=1) * 2,
            np.log1p(trust.sum(axis=1)) / 4,
            *self._hidden(survey, width),
            *unexplained[2:],
            *self._spacing(),
            # Where the other cards are plain to see, a faint outline is seldom one.
            *(share @ np.array([_plainness(card) for card in self.cards])).T,
        ]
        return np.stack(columns, axis=1)


def features(cards: Sequence[Evidence], survey: Survey) -> Floats:
    """The judge's input, laid out as `spec` says."""
    layout = _Layout(cards)
    parts = [
        np.array([_of_reading(card) for card in cards]),
        layout.places(survey),
        np.array([_of_doubts(card) for card in cards]),
        layout.others - layout.rows,
        layout.pairs().reshape(len(cards), -1),
    ]
    return np.hstack(parts).astype(np.float32)
