"""Describe each outline, and how it lies to its neighbours, in numbers for the judge.

No cue names a label or a direction, so the judge can learn nothing about particular decks.
"""

import math
from collections.abc import Sequence

import numpy as np

from cardtally.arrays import Floats, Points
from cardtally.labels import DECKS, JOKER
from cardtally.models import spec
from cardtally.models.spec import DECK_KINDS, Kind
from cardtally.vision.corners import Corner, Survey
from cardtally.vision.evidence import Evidence, log_odds
from cardtally.vision.glances import Glance

_ACROSS, _DOWN = (grid.ravel() for grid in np.meshgrid(*[np.linspace(0.125, 0.875, 4)] * 2))
_SPREAD = np.stack(
    [(1 - _ACROSS) * (1 - _DOWN), _ACROSS * (1 - _DOWN), _ACROSS * _DOWN, (1 - _ACROSS) * _DOWN], 1
)
"""Times a quad, points spread evenly over it."""
_FAR = 3.0


def _odds(probability: float) -> float:
    return log_odds(probability, 6) / 4


def _of_glances(glances: Sequence[Glance], best: int) -> list[float]:
    if not glances:
        return [0.0] * 7
    return [
        len(glances),
        _odds(max(glance.real for glance in glances)),
        _odds(min(glance.real for glance in glances)),
        _odds(max(glance.weight for glance in glances)),
        _odds(max(glance.weight * glance.labels.max() for glance in glances)),
        _odds(max(glance.weight * glance.labels[best] for glance in glances)),
        min(glance.shift for glance in glances) * 20,
    ]


def _of_corners(sightings: Sequence[tuple[Corner, Glance | None]], best: int) -> list[float]:
    heats = [corner.heat for corner, _ in sightings] or [0.0]
    leads = sum(min(max(corner.leads, -4), 4) for corner, _ in sightings) / 4
    read = [glance for _, glance in sightings if glance]
    return [len(sightings), 2 * max(heats), 2 * min(heats), leads, *_of_glances(read, best)]


def _of_reading(card: Evidence) -> list[float]:
    best = int(card.labels.argmax())
    label = DECKS[card.deck][best]
    sides: tuple[list[tuple[Corner, Glance | None]], ...] = ([], [])
    for (slot, _), sighting in zip(card.outline.found, card.sightings, strict=True):
        sides[slot % 2].append(sighting)
    return [
        *(float(card.deck == deck) for deck in DECKS),
        *_of_corners(sides[0], best),
        *_of_corners(sides[1], best),
        *_of_glances([card.face] if card.face else [], best),
        *(_odds(card.kinds[kind]) for kind in (Kind.BACK, DECK_KINDS[card.deck], Kind.OTHER)),
        *(_odds(share) for share in np.sort(card.labels)[-2:]),
        card.dissent,
        label == JOKER,
        card.presence / 10,
    ]


def _depths(points: Points, quads: Points) -> Floats:
    """How deep points (..., P) lie in quads (..., 4), all complex; negative outside."""
    edges = np.roll(quads, -1, axis=-1) - quads
    turns = np.conj(edges) / (np.abs(edges) + 1e-9)
    across = (points[..., :, None] - quads[..., None, :]) * turns[..., None, :]
    return np.asarray(across.imag.min(axis=-1))


def _near(gaps: Floats) -> Floats:
    """Spreads out the small distances, which matter most."""
    return np.asarray(np.log(np.minimum(gaps, _FAR) + 0.04) / 2)


def _deep(depths: Floats) -> Floats:
    return np.asarray(np.arcsinh(np.clip(depths, -_FAR, _FAR) * 10) / 2)


def _complex(points: Points) -> Points:
    return np.asarray(points[..., 0] + 1j * points[..., 1])


def _read_at(card: Evidence) -> Points:
    """The middle of the index that was read best."""
    return np.asarray(max(card.corners, key=lambda glance: glance.weight).window.mean(axis=0))


class _Layout:
    """All outlines as arrays. `others` holds the nearest neighbours of each, and then itself."""

    def __init__(self, cards: Sequence[Evidence]) -> None:
        self.cards = cards
        self.points = np.array([card.outline.quad for card in cards], float)
        self.quads = _complex(self.points)
        self.found = np.array([[slot is not None for slot in card.outline.slots] for card in cards])
        self.edges = np.roll(self.quads, -1, axis=1) - self.quads + 1e-9
        self.sides = np.abs(self.edges).reshape(-1, 2, 2).mean(axis=1)
        self.sizes = np.sqrt(self.sides.prod(axis=1) * 0.7)
        self.rows = np.arange(len(cards))[:, None]
        middles = self.quads.mean(axis=1)
        self.apart = np.abs(middles - middles[:, None])
        order = np.argsort(np.where(self.rows == self.rows.T, np.inf, self.apart), axis=1)
        self.others = order[:, np.minimum(np.arange(spec.NEIGHBOURS), len(cards) - 1)]

    def _towards(self, own: Floats, other: Floats) -> list[Floats]:
        """How the corners that were found of one outline lie to another outline."""
        size, found = self.sizes[other][..., None], self.found[own]
        gaps = np.abs(self.quads[own][..., None] - self.quads[other][..., None, :])
        gaps /= size[..., None]
        theirs = self.found[other][..., None, :]
        cues = []
        for wanted in (theirs, ~theirs):
            least = np.where(wanted, gaps, _FAR).min(axis=-1)
            cues += [np.where(found, least, _FAR).min(-1), np.where(found, least, 0).max(-1)]
        depths = _depths(self.quads[own], self.quads[other]) / size
        return [
            *map(_near, cues),
            _deep(np.where(found, depths, _FAR).min(axis=-1)),
            _deep(np.where(found, depths, -_FAR).max(axis=-1)),
            ((depths > 0) & ~found).sum(axis=-1) / 2,
            (_depths(self.quads[own] @ _SPREAD.T, self.quads[other]) > 0).mean(axis=-1) * 2,
        ]

    def pairs(self) -> Floats:
        own, other = np.broadcast_arrays(self.rows, self.others)
        labels = np.array([card.labels for card in self.cards])
        alike = (labels @ labels.T)[own, other]
        presence = np.array([card.presence for card in self.cards])
        tones = np.array([card.tone for card in self.cards])
        indices = _complex(np.array([_read_at(card) for card in self.cards]))
        axes = self.edges[:, 1] - self.edges[:, 3] + 1e-9
        turn = np.angle(axes[own] / axes[other])
        cues = [
            own != other,
            _near(self.apart[own, other] / self.sizes[own]),
            _near(np.abs(indices[own] - indices[other]) / self.sizes[own]),
            np.log(self.sizes[own] / self.sizes[other]) * 3,
            _near(np.abs(np.sin(turn))),
            alike * 2,
            np.log(alike + 1e-3) / 4,
            np.tanh((presence[own] - presence[other]) / 2),
            np.abs(tones[own] - tones[other]).max(axis=-1) * 2,
            *self._towards(own, other),
            *self._towards(other, own),
        ]
        return np.stack(cues, axis=-1)

    def places(self, survey: Survey, shape: Sequence[int]) -> Floats:
        frame = np.array(shape[1::-1]) / max(shape[:2])
        margins = np.minimum(self.points, frame - self.points).min(axis=2) / self.sizes[:, None]
        spread = _SPREAD @ self.points
        covered = survey.covers(self.points * 0.85 + self.points.mean(axis=1)[:, None] * 0.15)
        cues = [
            np.log(self.sizes / (survey.card_width or np.median(self.sizes))) * 3,
            np.log(self.sides[:, 0] / self.sides[:, 1] / 0.7) * 3,
            np.abs(np.angle(self.edges / np.roll(self.edges, 1, axis=1) / 1j)).max(axis=1) * 3,
            np.log(self.sizes * spec.STRIDE / survey.cell / 70),
            _deep(np.where(self.found, margins, _FAR).min(axis=1)),
            ((margins < 0) & ~self.found).sum(axis=1) / 2,
            ((spread > 0) & (spread < frame)).all(axis=2).mean(axis=1) * 2,
            survey.covers(spread).mean(axis=1) * 2,
            np.where(self.found, 1 - covered, 0).sum(axis=1),
            np.where(self.found, 0, 1 - covered).sum(axis=1) / 2,
            np.full(len(spread), survey.looks - 1),
            np.full(len(spread), math.log(len(spread)) / 2),
        ]
        return np.stack(cues, axis=1)


def cues(cards: Sequence[Evidence], survey: Survey, shape: Sequence[int]) -> Floats:
    """The judge's input, laid out as `spec` says. `shape` is that of the image that was read."""
    layout = _Layout(cards)
    parts = [
        np.array([_of_reading(card) for card in cards]),
        layout.places(survey, shape),
        layout.others - layout.rows,
        layout.pairs().reshape(len(cards), -1),
    ]
    return np.hstack(parts).astype(np.float32)
