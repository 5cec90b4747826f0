"""A linear discriminant for one deck, fitted to altered copies of its examples.

It learns in which directions the copies of one picture differ from each other, and discounts
those. What is left tells the deck's cards apart. Labels play no part, so they can be changed.
"""

import io
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from cardtally.arrays import Floats
from cardtally.models import spec
from cardtally.models.network import Network
from cardtally.vision.imaging import Photo
from cardtally.vision.taught.copies import CLOSE_COPIES, altered_copies
from cardtally.vision.taught.description import describe

VERSION = 1
"""Of the saved form, and of how a fit is made. A fit of another version is made again."""
_SAMPLED = 40
"""The copies of so many examples show how photos vary. More cost time and add little."""
_COPIES = 12
_DIRECTIONS = 128
_RIDGE = 0.7
"""The variance that is assumed in every direction, as a share of the copies' mean variance."""


class Fitted(NamedTuple):
    """One example, in half precision."""

    vectors: Floats
    weights: Floats
    """Both as in `Description`, of the example upright and upside down."""
    mean: Floats
    """Of its close copies' features."""
    deviations: Floats
    """Of each copy from that mean. Empty for an example beyond the sample."""


def _fit_example(embedder: Network, picture: Photo, key: str, sampled: bool) -> Fitted:
    copies = altered_copies(picture, _COPIES if sampled else CLOSE_COPIES, seed=key)
    upside_down = copies[:1, ::-1, ::-1]
    vectors, weights, features = describe(embedder, np.concatenate([copies, upside_down]))
    mean = features[:CLOSE_COPIES].mean(axis=0)
    deviations = features[:-1] - mean if sampled else features[:0]
    parts = (vectors[[0, -1]], weights[[0, -1]], mean, deviations)
    return Fitted(*(part.astype(np.float16) for part in parts))


def _sample(keys: list[str]) -> tuple[str, ...]:
    """Keys are hashes, so it is spread over the deck, and a new example seldom changes it."""
    return tuple(sorted(keys)[:_SAMPLED])


def _nuisance(deviations: Floats) -> Floats:
    """The main directions of the deviations, scaled so that `Fit` evens them out."""
    rows = deviations.reshape(len(deviations), -1).astype(np.float32)
    products = (rows @ rows.T).astype(float)
    ridge = _RIDGE * np.trace(products) / rows.shape[1] + 1e-9
    variances, mixes = np.linalg.eigh(products)
    variances, mixes = variances[-_DIRECTIONS:].clip(1e-9), mixes[:, -_DIRECTIONS:]
    scales = np.sqrt((1 - np.sqrt(ridge / (ridge + variances))) / variances)
    return np.asarray((mixes * scales).T.astype(np.float32) @ rows)


def _signature(embedder: Network) -> Floats:
    """Its answer to a fixed pattern, which tells one embedder from another."""
    width, height = spec.EMBEDDER_CROP
    pattern = np.sin(np.arange(3 * height * width, dtype=np.float32) / 7)
    return embedder(pattern.reshape(1, 3, height, width)).ravel()


@dataclass
class Fit:
    embedder: Network
    examples: dict[str, Fitted] = field(default_factory=dict)
    """By a key that stands for the example's picture."""
    sample: tuple[str, ...] = ()
    """The keys of the examples that `nuisance` was made from."""
    nuisance: Floats = field(default_factory=lambda: np.zeros((0, 0), np.float32))

    def adopt(self, other: "Fit") -> None:
        """Take the examples that only the other has fitted, or has fitted more fully."""
        for key, fitted in list(other.examples.items()):
            if key not in self.examples or len(fitted.deviations):
                self.examples[key] = fitted

    def pending(self, keys: list[str]) -> list[str]:
        """Those that are still to be fitted."""
        sample = set(_sample(keys))
        return [
            key
            for key in keys
            if key not in self.examples
            or (key in sample and not len(self.examples[key].deviations))
        ]

    def covers(self, keys: list[str]) -> bool:
        return self.sample == _sample(keys) and self.examples.keys() == set(keys)

    def advance(self, pictures: Mapping[str, Callable[[], Photo]], most: int | None) -> None:
        """Fit up to `most` more of these examples, and after the last one the deck as a whole."""
        keys = list(pictures)
        sample = _sample(keys)
        for key in self.pending(keys)[:most]:
            self.examples[key] = _fit_example(self.embedder, pictures[key](), key, key in sample)
        if self.pending(keys):
            return
        self.examples = {key: self.examples[key] for key in keys}
        if sample != self.sample:
            deviations = np.concatenate([self.examples[key].deviations for key in sample])
            self.nuisance, self.sample = _nuisance(deviations), sample

    def _evened(self, differences: Floats) -> Floats:
        rows = differences.reshape(len(differences), -1)
        evened = rows - (rows @ self.nuisance.T) @ self.nuisance
        return np.asarray(evened.reshape(differences.shape))

    def difference(self, first: str, second: str) -> float:
        """Of two examples, in the cell where it is greatest."""
        apart = self.examples[first].mean.astype(np.float32) - self.examples[second].mean
        return float(np.square(self._evened(apart[None])).sum(axis=2).max())

    def leads(self, differences: Floats) -> Floats:
        """How far each example leads each other one, given a card's differences from them.

        It is 1 where the card equals the first, and 0 where it lies halfway between the two. A cell
        counts by how much the two differ there, so one numeral outweighs the art that they share.
        """
        errors = self._evened(differences)
        distances = np.square(errors).sum(axis=2)
        apart = np.square(errors[:, None] - errors).sum(axis=3)
        gains = (apart * (distances - distances[:, None])).sum(axis=2)
        return np.asarray(gains / (np.square(apart).sum(axis=2) + 1e-9))

    def to_bytes(self) -> bytes:
        vectors, weights, means, deviations = zip(*self.examples.values(), strict=True)
        file = io.BytesIO()
        np.savez(
            file,
            version=VERSION,
            signature=_signature(self.embedder),
            keys=list(self.examples),
            vectors=vectors,
            weights=weights,
            means=means,
            deviations=np.concatenate(deviations),
            copies=[len(each) for each in deviations],
            sample=self.sample,
            nuisance=self.nuisance,
        )
        return file.getvalue()

    @classmethod
    def from_bytes(cls, embedder: Network, data: bytes) -> "Fit":
        """An empty fit if the data is damaged, or is from another version or embedder."""
        try:
            saved = dict(np.lib.npyio.NpzFile(io.BytesIO(data)))
            same = np.allclose(saved["signature"], _signature(embedder), atol=0.01)
            if saved["version"] != VERSION or not same:
                return cls(embedder)
            deviations = np.split(saved["deviations"], saved["copies"].cumsum()[:-1])
            fitted = map(Fitted, saved["vectors"], saved["weights"], saved["means"], deviations)
            examples = dict(zip(saved["keys"].tolist(), fitted, strict=True))
            return cls(embedder, examples, tuple(saved["sample"].tolist()), saved["nuisance"])
        except (zipfile.BadZipFile, KeyError, ValueError, EOFError):
            return cls(embedder)
