"""Live reading beside single frames, on composed clips with shake, glare and a passing hand."""

import io
import sys
from collections.abc import Iterator

import cv2
import numpy as np

from benchmarks.material import show
from benchmarks.sets import FRESH_SEEDS, folder_of, opened
from cardtally import live
from cardtally.arrays import Pixels
from cardtally.datasets import surfaces, things
from cardtally.datasets.chance import Chance
from cardtally.datasets.evaluation import Comparison, summarise
from cardtally.datasets.labelled import Labelled, load_set
from cardtally.datasets.painting import Shadow, lay
from cardtally.datasets.scenery import Scenery
from cardtally.deck import DECKS
from cardtally.models.network import Networks
from cardtally.models.runtime import load_networks
from cardtally.vision.geometry import card_width
from cardtally.vision.native.photos import PhotoFile, to_jpeg
from cardtally.vision.pipeline import read
from cardtally.vision.reading import Reading

SETS = ("cabo-clutter", "skyjo-clutter", "two-deck")
FRAMES = 24
"""About eight seconds of a phone's reading. Then the user presses the shutter."""
_FRAME_SIDE, _PHOTO_SIDE = 960, 2000


def clip(truth: Labelled, chance: Chance) -> Iterator[Pixels]:
    """The phone shakes in fits, a lamp's glare drifts, and a hand crosses the cards once."""
    still = opened(truth).image(_PHOTO_SIDE)
    size = np.array(still.shape[1::-1])
    quads = np.array([quad for _, quad in truth.quads]) * size
    width, middle = card_width(list(quads)), quads.mean(axis=(0, 1))
    arm, angle = things.arm(Scenery([still]), chance), chance.uniform(0, 2 * np.pi)
    across, arrives = np.array([np.cos(angle), np.sin(angle)]), chance.randint(-2, 6)
    glare, drift = chance.choice(quads).mean(axis=0), chance.noise(2) * width * 0.25
    places = np.indices((60, 80)).T.swapaxes(0, 1)[..., ::-1] * size / (80, 60)
    for number in range(FRAMES):
        image = still.copy()
        if 0 <= (step := number - arrives) < 5:
            tips = middle + across * (step - 2) * width * 1.3
            quad = surfaces.placed(np.array(arm.size) * width, tips, angle)
            quad += (quad[3] - quad[0]) * 0.35
            lay(image, arm.picture, quad, Shadow(0.3, across * width * 0.1, 21), False, chance)
        spot = np.exp(-(((places - glare - drift * (number - 4)) / width / 0.5) ** 2).sum(axis=2))
        veil = cv2.resize(spot.astype(np.float32), size.tolist())[..., None] * 0.85
        image = (image + (255 - image) * veil).astype(np.uint8)
        shake = width * (chance.uniform(0.04, 0.12) if chance.hit(0.25) else 0.01)
        matrix = cv2.getRotationMatrix2D(middle.tolist(), chance.gauss(0, 1), 1)
        matrix[:, 2] += chance.noise(2) * shake
        image = cv2.warpAffine(image, matrix, size.tolist(), borderMode=cv2.BORDER_REPLICATE)
        yield np.asarray(cv2.blur(image, chance.sample([max(1, round(shake)), 1], 2)))


def _read(networks: Networks, truth: Labelled, frame: Pixels, quick: bool) -> Reading:
    jpeg = to_jpeg(frame, _FRAME_SIDE if quick else _PHOTO_SIDE)
    return read(networks, PhotoFile(io.BytesIO(jpeg)), DECKS[truth.deck], quick=quick)


def filmed(networks: Networks, truth: Labelled, frames: list[Pixels]) -> tuple[Reading, int]:
    """As the viewfinder does it. Also gives the number of frames that it took."""
    seen, waited = list[str](), 0
    for frame in frames:
        sight = live.weigh(_read(networks, truth, frame, quick=True), seen)
        seen, waited = sight.frames, waited + 1
        if sight.steady:
            break
    return live.with_frames(_read(networks, truth, frames[waited - 1], False), seen), waited


def main(seed: int, count: int = 20) -> None:
    networks, results, waits = load_networks(), dict[str, list[Comparison]](), []
    for name in SETS:
        whole = (each for each in load_set(folder_of(name, seed)) if not each.face_down)
        for number, truth in zip(range(count), whole, strict=False):
            chance = Chance(f"{name} {seed} {number}")
            frames = list(clip(truth, chance))
            reading, waited = filmed(networks, truth, frames)
            single = _read(networks, truth, chance.choice(frames[:12]), quick=False)
            for way, each in (("live", reading), ("a single frame", single)):
                results.setdefault(way, []).append(Comparison(truth, truth.deck, each))
            waits.append(waited)
    print("| Clips | Exact hands | Cards right | Silent | Flagged | Groups |")
    for way, compared in results.items():
        show(way, summarise(compared))
        print(f"{way}: {sum(each.reading.needs_review for each in compared)} flagged in all")
    print(f"median frames: {np.median(waits):.0f}; never steady: {waits.count(FRAMES)}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else FRESH_SEEDS[0])
