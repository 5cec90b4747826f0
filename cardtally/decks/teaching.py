"""Cut examples of cards from a user's pictures."""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePath

import numpy as np

from cardtally.arrays import Points
from cardtally.decks.archive import Example, deck_id
from cardtally.errors import InputError, within
from cardtally.files.photo_names import is_photo
from cardtally.labels import UNREAD, parse_label
from cardtally.models.network import Networks
from cardtally.vision.geometry import area, card_width, overlap
from cardtally.vision.imaging import Codec, Photo, View
from cardtally.vision.pipeline import read
from cardtally.vision.reading import Reading
from cardtally.vision.taught.framing import Framing, standing, upright

_SIZE = (200, 280)
_UNCOVERED = 0.2
_SCRAP = 0.5
"""What was read is a scrap of a card's art if it has less than this share of the card's area."""


@dataclass(frozen=True)
class Face:
    """A card cut from a picture, with a guess at its label."""

    label: str
    jpeg: bytes
    whole: bool = True


def label_in(file_name: str, deck: str) -> str:
    """`7 (2).jpg`, `7_b.jpg` and `7-2.jpg` are further 7s."""
    label = parse_label(re.sub(r"(?<=.)[ _(.-].*", "", PurePath(file_name).stem), deck)
    if label == UNREAD:
        raise InputError("name the picture by its card")
    return label


@dataclass(frozen=True)
class Teacher:
    networks: Networks
    codec: Codec

    def _cut(self, view: View, quad: Points) -> bytes:
        return self.codec.encode(view.cut([quad], _SIZE, _SIZE[0] / card_width([quad]))[0])

    def _face(self, view: View, quads: list[Points], place: int, label: str) -> Face:
        others = (*quads[:place], *quads[place + 1 :])
        whole = all(overlap(quads[place], other) < _UNCOVERED for other in others)
        return Face(label, self._cut(view, quads[place]), whole)

    def face_at(self, photo: Photo, reading: Reading, place: int, label: str) -> Face:
        """`place` counts through the reading's cards and then its ignored ones."""
        view = View(photo)
        quads = [
            np.array(card.corners) * view.extent for card in (*reading.cards, *reading.ignored)
        ]
        return self._face(view, quads, place, label)

    def faces_in(
        self, photo: Photo, deck: str, file_name: str = "", region: Points | None = None
    ) -> list[Face]:
        """Of one card or of several. `region` is a quad, in fractions, to take as it is."""
        view, named = View(photo), UNREAD
        with suppress(InputError):
            named = label_in(file_name, deck)
        if region is not None:
            return [Face(named, self._cut(view, standing(region * view.extent)))]
        framing, single = Framing.of(self.networks.locator, view), None
        with suppress(InputError):
            single = framing.card()
        if single is not None and named != UNREAD:
            return [Face(named, self._cut(view, single))]
        reading = read(self.networks, photo, deck)
        cards = (*reading.cards, *reading.ignored)
        quads = [upright(np.array(card.corners) * view.extent) for card in cards]
        if single is not None and self._only_scraps(framing, single, quads):
            return [Face(UNREAD, self._cut(view, single))]
        return [self._face(view, quads, place, card.label) for place, card in enumerate(cards)]

    @staticmethod
    def _only_scraps(framing: Framing, single: Points, quads: list[Points]) -> bool:
        """A camera's frame has a card's shape too, so it is no card if others were found in it."""
        if quads and framing.from_a_camera and area(single) > _SCRAP * area(framing.frame):
            return False
        return all(overlap(q, single) > _SCRAP and area(q) < _SCRAP * area(single) for q in quads)

    def examples_in(
        self, folder: Path, deck: str, opened: Callable[[Path], AbstractContextManager[Photo]]
    ) -> list[Example]:
        """One picture for each card, named by its label."""
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder")
        found = {}
        for path in sorted(filter(is_photo, folder.iterdir())):
            with within(path), opened(path) as photo:
                found[path] = (
                    label_in(path.name, deck),
                    Framing.of(self.networks.locator, View(photo)),
                )
        if not found:
            raise InputError(f"{folder} holds no pictures")
        examples, framings = [], [framing for _, framing in found.values()]
        for path, (label, framing) in found.items():
            with within(path), opened(path) as photo:
                jpeg = self._cut(View(photo), framing.card(framings))
            examples.append(Example(f"file-{deck_id(path.stem)}", label, jpeg))
        return examples
