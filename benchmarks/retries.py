"""What each retry buys: the same hands are read with it switched off. Arguments name retries."""

import sys
import time
from collections.abc import Callable
from typing import Any
from unittest.mock import patch

import cv2
import numpy as np

from benchmarks.sets import FRESH_SEEDS, REAL, folder_of, opened, read_set
from benchmarks.teaching import trials
from cardtally.datasets.evaluation import Comparison, summarise
from cardtally.datasets.labelled import load_set
from cardtally.deck import DECKS
from cardtally.models.network import Networks
from cardtally.models.runtime import load_networks
from cardtally.vision.native.pictures import ArrayPicture
from cardtally.vision.pipeline import read

_COMPOSED = ("cabo-clutter", "two-deck", "face-down", "under-a-hand")
SWITCHED_OFF: dict[str, dict[str, object]] = {
    "nothing": {},
    "scouting at another scale": {
        "locate.search._CLOSE_UP_CLARITY": -1,
        "locate.search._MIN_SCOUT_PIXELS": 0,
        "locate.search._MIN_HAND_PIXELS": 0,
        "locate.search._MIN_TABLE_PIXELS": 0,
    },
    "the sideways try": {"classify.examine._UPRIGHT_REAL": -1},
    "reading a hard crop again": {"classify.examine._MIN_REREAD_WEIGHT": 2},
    "looking in gaps": {"locate.gaps._WIDE_STEP": 100},
    "the mirror image": {"pipeline._MIN_MIRRORED_SHARE": 2},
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
        return self._known[key][0].copy()


def main(names: list[str]) -> None:
    cv2.setNumThreads(1)
    plain = load_networks(threads=1)
    networks = Networks(
        _Remembering(plain.locator), _Remembering(plain.reader), plain.judge, plain.embedder
    )
    shared = (*REAL, "foreign-deck", "buraco-photographed")
    folders = [folder_of(name, FRESH_SEEDS[0]) for name in (*shared, *_COMPOSED)]
    taught = list(trials(plain, range(2000, 2001), 6, ("any", "one numeral", "pictures")))
    mirrored = [
        (truth, ArrayPicture(np.ascontiguousarray(np.fliplr(opened(truth).image(2000)))))
        for truth in load_set(folder_of("standard-clutter"))
    ]
    print("| Without | Exact | Silent | Flagged | Seconds |")
    for name in ["nothing", *names] if names else SWITCHED_OFF:
        for target, off in SWITCHED_OFF[name].items():
            patch(f"cardtally.vision.{target}", off).start()
        start = time.process_time() + _Remembering.saved
        compared = [c for folder in folders for c in read_set(networks, folder)]
        compared += (c for trial in taught for c in trial.read(networks, trial.examples))
        compared += (
            Comparison(truth, truth.deck, read(networks, picture, DECKS[truth.deck]))
            for truth, picture in mirrored
        )
        seconds = time.process_time() + _Remembering.saved - start
        patch.stopall()
        figures = summarise(compared)
        counts = (figures[key][0] for key in ("exact_hands", "wrong_unflagged", "right_flagged"))
        print(f"| {name} |", " | ".join(map(str, counts)), f"| {seconds:.0f} |", flush=True)
    print(f"of {len(compared)} hands")


if __name__ == "__main__":
    main(sys.argv[1:])
