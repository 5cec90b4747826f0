"""What each retry and special case buys: all sets are read with it switched off."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import patch

import cv2
import numpy as np

from benchmarks.sets import SHARED, SHARED_TABLES, folder_of, opened, read_set, read_tables
from benchmarks.teaching import drawn_decks, memory_from, read_hands
from cardtally.arrays import Pixels
from cardtally.datasets.evaluation import Comparison, summarise, summarise_tables
from cardtally.datasets.labelled import Labelled, load_set
from cardtally.models.network import SHIPPED, Networks
from cardtally.models.runtime import load_networks
from cardtally.vision.native.pictures import ArrayPicture
from cardtally.vision.pipeline import read


def _unchanged(place: int) -> Callable[..., Any]:
    return lambda *arguments: arguments[place]


_EXAMINATION = "classify.examination.Examination"
SWITCHED_OFF: dict[str, dict[str, object]] = {
    "nothing": {},
    "the far retry": {"locate.search._from_afar": _unchanged(1)},
    "the near retry": {"locate.search._from_near": _unchanged(1)},
    "the second look": {"pipeline.second_look": _unchanged(1)},
    "widening a hand's region": {"locate.search._runs_out": lambda *_: False},
    "the whole frame among small cards": {"locate.search._may_hide_backs": lambda *_: False},
    "the view from above": {"pipeline.from_above": lambda *_: None},
    "the sideways try": {
        f"{_EXAMINATION}._try_sideways": lambda *_: None,
        f"{_EXAMINATION}._right_way_round": _unchanged(1),
    },
    "refuting and rejoining": {f"{_EXAMINATION}._rejoined": _unchanged(1)},
    "a fan's corner in line": {f"{_EXAMINATION}._in_line": _unchanged(1)},
    "the re-cut": {f"{_EXAMINATION}._recut": _unchanged(1)},
    "magnifying": {f"{_EXAMINATION}._magnify": lambda *_: None},
    "backs by their colour": {"judge.selection._with_backs": _unchanged(0)},
    "things among standard cards": {"judge.selection._with_strays": _unchanged(0)},
    "jokers with no index": {"classify.evidence.Evidence.bare_joker": False},
    "close calls in one deck": {"judge.verdicts._dealt": lambda _: set()},
    "uncovered patches": {"judge.selection._uncovered": lambda *_: []},
    "the mirror retry": {"pipeline._may_be_mirrored": lambda _: False},
    "echoes of taught cards": {"taught.recall._without_echoes": _unchanged(0)},
}


class _Remembering:
    """Most inputs are the same in every variant. They are charged what they first cost."""

    saved = 0.0

    def __init__(self, network: Callable[[Any], Any]) -> None:
        self._network, self._known = network, dict[int, tuple[Any, float]]()

    def __call__(self, batch: Any) -> Any:
        start, key = time.process_time(), hash(batch.tobytes())
        hashed = time.process_time()
        _Remembering.saved -= hashed - start
        if key in self._known:
            _Remembering.saved += self._known[key][1]
        else:
            self._known[key] = (self._network(batch), time.process_time() - hashed)
        return self._known[key][0]


def _spoilt() -> list[tuple[Labelled, Pixels]]:
    """Hands that some retries exist for, and that no set holds: upside down, smeared, mirrored."""

    def smeared(image: Pixels) -> Pixels:
        zoom = 1200 / max(image.shape)
        small = cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        return np.asarray(cv2.blur(small, (12, 2)))

    changes: dict[str, Callable[[Pixels], Pixels]] = {
        "standard-more": lambda image: np.rot90(image, 2),
        "standard-hands": smeared,
        "cabo-composed": np.fliplr,
    }
    return [
        (truth, np.ascontiguousarray(change(opened(truth).image(2000))))
        for name, change in changes.items()
        for truth in load_set(folder_of(name))
    ]


def main(models: Path, names: list[str]) -> None:
    cv2.setNumThreads(1)
    plain = load_networks(folder=models)
    networks = Networks(_Remembering(plain.locator), _Remembering(plain.reader), plain.judge)
    folders = [folder_of(name) for name in (*SHARED[:-1], "buraco", "two-deck")]
    tables = [folder_of(n) for n in (*SHARED_TABLES, "skyjo-whole-tables", "cabo-whole-tables")]
    taught = [(memory_from(each), hands) for each, hands in drawn_decks(plain, range(700, 702), 6)]
    spoilt = _spoilt()
    print("| Without | Exact | Silent | Flagged | Seconds |")
    for name in ["nothing", *names] if names else SWITCHED_OFF:
        patches = [patch(f"cardtally.vision.{at}", off) for at, off in SWITCHED_OFF[name].items()]
        for each in patches:
            each.start()
        start = time.process_time() + _Remembering.saved
        compared: list[Comparison] = [c for folder in folders for c in read_set(networks, folder)]
        compared += (c for memory, hands in taught for c in read_hands(networks, hands, memory))
        compared += (
            Comparison(truth, truth.deck, read(networks, ArrayPicture(image), truth.deck))
            for truth, image in spoilt
        )
        seated = [table for folder in tables for table in read_tables(networks, folder)]
        seconds = time.process_time() + _Remembering.saved - start
        figures = (summarise(compared), summarise_tables(seated))
        patch.stopall()
        keys = ("exact_hands", "wrong_unflagged", "right_flagged")
        counts = (sum(each[key][0] for each in figures) for key in keys)
        print(f"| {name} |", " | ".join(map(str, counts)), f"| {seconds:.0f} |", flush=True)
    print(f"of {sum(each['exact_hands'][1] for each in figures)} hands")


if __name__ == "__main__":
    main(SHIPPED, sys.argv[1:])
