"""Cut examples of cards from a user's pictures."""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePath

import numpy as np

from cardtally.arrays import Points
from cardtally.deck import Deck
from cardtally.decks.archive import Example, as_typed, deck_id
from cardtally.errors import InputError, within
from cardtally.files.photo_names import is_photo
from cardtally.labels import UNREAD
from cardtally.models import spec
from cardtally.models.network import Networks
from cardtally.vision.classify.examine import CropReader, examine
from cardtally.vision.geometry import as_complex, card_width, overlap
from cardtally.vision.imaging import Codec, Photo, View
from cardtally.vision.judge.selection import judge
from cardtally.vision.locate.corners import FIRM_HEAT, MIN_HEAT, detect
from cardtally.vision.locate.search import locate
from cardtally.vision.pipeline import read
from cardtally.vision.reading import SURE, Card, Reading
from cardtally.vision.taught import framing
from cardtally.vision.taught.doubts import numeral_on
from cardtally.vision.taught.framing import upright
from cardtally.vision.taught.rectangles import rectangles, standing

_SIZE = (200, 280)
_UNCOVERED = 0.2
_COARSE_ZOOM = 128
_LEAST_PHOTO_SIDE = 320
"""No camera gives less, so a smaller picture of a card's shape is a cropped card."""
_FURTHER_PICTURE = {
    True: re.compile(r"(?<=.)[ _(.-].*"),
    False: re.compile(r"(?<=.)(-\d+| ?\(\d+\))$"),
}
"""What follows the label in a file's name: in a deck with known labels, and in one without."""
_FROM_A_CAMERA = re.compile(r"(?i)^(img|pxl|dsc|image|photo|whatsapp|signal)(?![a-z])|\d{6}")


@dataclass(frozen=True)
class Face:
    """A card cut from a picture, with a guess at its label."""

    label: str
    jpeg: bytes
    whole: bool = True


def label_in(file_name: str, deck: Deck) -> str:
    """As it is written there, if it is one's own. `7 (2).jpg` and `7-2.jpg` are further 7s."""
    stem = PurePath(file_name).stem
    further = _FURTHER_PICTURE[bool(deck.labels)]
    typed = further.sub("", stem)
    if _FROM_A_CAMERA.search(stem) or deck.label(typed) == UNREAD:
        raise InputError("name the picture by its card")
    return as_typed(typed, deck) or deck.label(typed)


def unfamiliar(reading: Reading) -> bool:
    return any(each.code in ("unfamiliar", "wrong_deck") for each in reading.warnings)


def _quads(view: View, reading: Reading) -> list[Points]:
    """Of its cards and then its ignored ones.

    Unknown art can pass for a mirror image, so there the cards are cut as the photo shows them.
    """
    quads = [np.array(card.corners) * view.extent for card in (*reading.cards, *reading.ignored)]
    if unfamiliar(reading):
        return [quad if _clockwise(quad) else quad[[1, 0, 3, 2]] for quad in quads]
    return quads


def _clockwise(quad: Points) -> bool:
    first, second, _, last = as_complex(quad)
    return bool(((last - first) / (second - first)).imag > 0)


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
        return self._face(view, _quads(view, reading), place, label)

    def _suggested(self, face: Face, card: Card, deck: Deck) -> Face:
        """No label is better than a guess, which might be saved unchecked."""
        if deck.art and card.confidence >= SURE:
            return replace(face, label=card.label)
        picture = self.codec.decode(face.jpeg)
        numeral = numeral_on(self.networks.reader, picture, deck, face.whole)
        return replace(face, label=numeral) if numeral in deck.labels else face

    def _outlines(self, view: View, deck: Deck) -> list[Points]:
        width, height = view.photo.picture(_LEAST_PHOTO_SIDE).size
        if width < height < _LEAST_PHOTO_SIDE and framing.card_shaped(view.extent):
            return []
        survey = locate(self.networks.locator, view, False)
        outlines = examine(CropReader(self.networks.reader, survey, deck), survey.corners)
        likely = sorted(judge(self.networks.judge, outlines, survey), key=lambda c: -c.counts)
        sure = [card for card in likely if card.counts >= SURE]
        found, least_heat = sure or [card for card in likely[:1] if card.kept], FIRM_HEAT
        if not sure and framing.from_a_camera(view.extent):  # the user says that a card is there
            found = found or [card for card in likely if len(card.evidence.outline.found) == 4]
            least_heat = MIN_HEAT
        corners = [c for card in likely if card.kept for _, c in card.evidence.outline.found]
        # At this scale a card that fills the picture shows little but its edges.
        coarse = detect(self.networks.locator, view, _COARSE_ZOOM).corners
        wholes = [*rectangles(corners), *rectangles([c for c in coarse if c.heat > least_heat])]
        return framing.as_one([card.quad for card in found], wholes)

    def faces_in(
        self, photo: Photo, deck: Deck, file_name: str = "", region: Points | None = None
    ) -> list[Face]:
        """Of one card or of several. `region` is a quad, in fractions, to take as it is."""
        view, named = View(photo), UNREAD
        with suppress(InputError):
            named = label_in(file_name, deck)
        if region is not None:
            return [Face(named, self._cut(view, standing(region * view.extent)))]
        outlines = self._outlines(view, deck)
        on_a_table = framing.shows_a_table(view.extent, outlines)
        if named != UNREAD or not on_a_table:
            with suppress(InputError):
                return [
                    Face(
                        named,
                        self._cut(view, framing.single_card(view.extent, outlines, on_a_table)),
                    )
                ]
        numbered = deck if deck.labels else replace(deck, labels=spec.NUMBERS)
        reading = read(self.networks, photo, numbered)
        cards = (*reading.cards, *reading.ignored)
        quads = list(map(upright, _quads(view, reading)))
        return [
            self._suggested(self._face(view, quads, place, UNREAD), card, numbered)
            for place, card in enumerate(cards)
        ]

    def examples_in(
        self, folder: Path, deck: Deck, opened: Callable[[Path], AbstractContextManager[Photo]]
    ) -> list[Example]:
        """One picture for each card, named by its label."""
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder")
        found = {}
        for path in sorted(filter(is_photo, folder.iterdir())):
            with within(path), opened(path) as photo:
                view = View(photo)
                found[path] = (label_in(path.name, deck), view.extent, self._outlines(view, deck))
        if not found:
            raise InputError(f"{folder} holds no pictures")
        examples, seen = [], [(extent, outlines) for _, extent, outlines in found.values()]
        for path, (label, extent, outlines) in found.items():
            with within(path), opened(path) as photo:
                quad = framing.single_card(extent, outlines, framing.mostly_tables(extent, seen))
                key, jpeg = f"file-{deck_id(path.stem)}", self._cut(View(photo), quad)
                examples.append(Example(key, deck.label(label), jpeg, typed=as_typed(label, deck)))
        return examples
