"""Tell which files are one photo: an edited copy, a second download, or a retake."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path

from cardtally.batch import dates
from cardtally.batch.plan import files_stamp
from cardtally.errors import PhotoError
from cardtally.files.photo_names import natural
from cardtally.labels import BACK, UNREAD, name_key
from cardtally.vision.native.photos import PhotoFile
from cardtally.vision.reading import SURE, Reading

_DOWNLOADED = re.compile(
    r"(?: ?\(\d{1,3}\)|(?: -)? (?:copy|kopie|copie|kopi|copia|cópia)(?: ?\(?\d+\)?)?)$"
)
_EDITED = re.compile(
    r"(?:[-_ ](?:edited|edit|bearbeitet|modifié|modificato|editado|redigeret|effects)|~\d{1,2})$"
)
_IPHONE_EDIT = re.compile(r"^img_e(?=\d)")
_NUMBERED = re.compile(r"(?<=\d{4})(?: |[-_]0*)\d$")
_RETAKE_WITHIN = timedelta(minutes=2)
_FEWEST_CARDS_OF_A_RETAKE = 3
"""Two players often hold the same one or two cards."""


@dataclass(frozen=True)
class Shot:
    path: Path
    taken: datetime | None

    @classmethod
    def at(cls, path: Path) -> "Shot":
        taken = None
        with suppress(PhotoError), PhotoFile.at(path) as photo:
            taken = photo.taken
        return cls(path, taken or dates.from_sidecar(path) or dates.from_name(path.stem))

    @property
    def by_name(self) -> tuple[object, ...]:
        """Sorts `image.jpg` before `image (1).jpg`."""
        marked = name_key(self.path.stem) != self.original
        return (
            natural(str(self.path.parent)),
            natural(self.original),
            marked,
            natural(self.path.stem),
        )

    @cached_property
    def edited(self) -> bool:
        name = _without_download_mark(self.path.stem)
        return bool(_EDITED.search(name) or _IPHONE_EDIT.match(name))

    @cached_property
    def original(self) -> str:
        """The name that the camera gave it."""
        return _IPHONE_EDIT.sub("img_", without_marks(self.path.stem))


def _without_download_mark(stem: str) -> str:
    return _DOWNLOADED.sub("", name_key(stem))


def without_marks(stem: str) -> str:
    """Without what a second download or an edit adds to a name."""
    return _without_download_mark(_EDITED.sub("", _without_download_mark(stem)))


def _as_one(reading: Reading) -> Reading:
    """Without the cards beside the hand, which two players' photos may well share."""
    return reading if reading.hands is not None else reading.each_hand()[0]


def _shared_faces(first: Reading, second: Reading, least_confidence: float) -> int:
    """How many labels both photos show. Unread and face-down cards look alike in any hand."""

    def faces(reading: Reading) -> Counter[str]:
        labels = (card.label for card in reading.cards if card.confidence >= least_confidence)
        return Counter(label for label in labels if label not in (BACK, UNREAD))

    return (faces(first) & faces(second)).total()


def _same_cards(first: Reading, second: Reading) -> bool:
    own, other = Counter(first.labels), Counter(second.labels)
    most = max(own.total(), other.total())
    differing = most - (own & other).total()
    poor = first.needs_review or second.needs_review
    return differing == 0 or (differing == 1 and poor and most > _FEWEST_CARDS_OF_A_RETAKE)


def _is_copy(kept: Shot, shot: Shot, seen: Mapping[Path, Reading | None]) -> bool:
    """Of two files whose names and times allow it."""
    first, second = seen[kept.path], seen[shot.path]
    if first is None or second is None or not _same_cards(first, second):
        return False
    if shot.taken or kept.edited or _shared_faces(first, second, least_confidence=SURE):
        return True
    # `image.jpg` and `image (1).jpg` may be any two photos, and guessed labels agree by chance.
    return files_stamp([kept.path]) == files_stamp([shot.path])


def copies(shots: Sequence[Shot], seen: Mapping[Path, Reading | None]) -> dict[Path, Shot]:
    """For each file, the one that is used for its photo: an edit, if there is one.

    Phones and messengers give different photos one name and one time, so a copy must also show
    the same cards.
    """
    times = {shot.original: shot.taken for shot in shots if shot.taken}
    alike: dict[object, list[Shot]] = {}
    found = {}
    for shot in sorted(shots, key=lambda shot: (not shot.edited, len(shot.path.name))):
        taken = shot.taken or times.get(shot.original)
        name = _NUMBERED.sub("", shot.original) if shot.taken else shot.original
        moment = taken and taken.replace(microsecond=0, tzinfo=None)
        # With no name or time to go by, equal files are a mistake that the round must show.
        keys = [(name, moment), *([(files_stamp([shot.path]), taken)] if shot.taken else [])]
        known = (other for key in keys for other in alike.get(key, ()))
        same = (other for other in known if _is_copy(other, shot, seen))
        # A file with no time of its own has its namesake's only if it is a copy of that.
        found[shot.path] = kept = next(same, None) or Shot(
            shot.path, shot.taken or (taken if shot.edited else None)
        )
        for key in keys:
            alike.setdefault(key, []).append(kept)
    return found


def may_be_retake(first: Shot, second: Shot, before: Reading, after: Reading) -> bool:
    """The same cards again soon after, or most of them where one photo was poor."""
    before, after = _as_one(before), _as_one(after)
    if first.taken and second.taken and second.taken - first.taken > _RETAKE_WITHIN:
        return False
    if _shared_faces(before, after, least_confidence=0) < _FEWEST_CARDS_OF_A_RETAKE:
        return False
    shared = (Counter(before.labels) & Counter(after.labels)).total()
    most = max(len(before.labels), len(after.labels))
    poor = before.needs_review or after.needs_review
    # Two large hands share many values by chance, but not in the same order.
    in_order = sum(a == b for a, b in zip(before.labels, after.labels, strict=False))
    nearly = shared >= most - 1 or in_order > most * 0.6
    return shared == most or (poor and nearly)


def is_retake(first: Shot, second: Shot, before: Reading, after: Reading) -> bool:
    """Only cards that were read clearly in both photos can settle it without a question."""
    clear = _shared_faces(_as_one(before), _as_one(after), least_confidence=SURE)
    return clear >= _FEWEST_CARDS_OF_A_RETAKE and may_be_retake(first, second, before, after)
