"""Our whole read beside a plain decode and a stock YOLO11n, on 12 MP photos and one thread."""

import io
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from benchmarks.material import COMMAND, hands
from benchmarks.sets import folder_of, tables_of_four
from cardtally.deck import DECKS
from cardtally.models.runtime import OnnxNetwork, load_networks
from cardtally.vision.native.photos import PhotoFile
from cardtally.vision.pipeline import read

_EXPORT = """
import sys, torch
from ultralytics.nn.tasks import DetectionModel
model = DetectionModel("yolo11n.yaml", verbose=False).fuse().eval()
model.model[-1].export, model.model[-1].format = True, "onnx"
options = {"input_names": ["input"], "dynamic_axes": {"input": {2: "height", 3: "width"}}}
model.model[-1].dynamic = True
image = torch.zeros(1, 3, 480, 640)
torch.onnx.export(model, (image,), sys.argv[1], dynamo=False, **options)
"""
# A fresh parent, because a child's peak memory starts from that of the process it was forked from.
_COLD = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000)
"""


def _decode(data: bytes) -> Image.Image:
    picture = Image.open(io.BytesIO(data))
    picture.load()
    return picture


def _yolo(folder: Path) -> Callable[[bytes], object]:
    """Letterboxed to the next multiple of 32, as ultralytics predicts. No box post-processing."""
    offline = os.environ | {"YOLO_OFFLINE": "true", "YOLO_AUTOINSTALL": "false"}
    subprocess.run(
        [sys.executable, "-c", _EXPORT, folder / "yolo.onnx"],
        env=offline,
        check=True,
        capture_output=True,
    )
    network = OnnxNetwork(folder / "yolo.onnx", threads=1)

    def detect(data: bytes) -> object:
        image = np.asarray(cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR))
        small = cv2.resize(image, None, fx=(zoom := 640 / max(image.shape)), fy=zoom)
        small = cv2.copyMakeBorder(
            small, 0, -small.shape[0] % 32, 0, -small.shape[1] % 32, cv2.BORDER_CONSTANT
        )
        return network(cv2.dnn.blobFromImage(small, 1 / 255, swapRB=True))

    return detect


def _times(photos: list[bytes], *steps: Callable[[bytes], object]) -> list[str]:
    """For each step the median and mean over the photos, of the best of two runs, taken in turn."""

    def once(step: Callable[[bytes], object], data: bytes) -> float:
        start = time.perf_counter()
        step(data)
        return (time.perf_counter() - start) * 1000

    best = np.min(
        [[[once(step, data) for step in steps] for data in photos] for _ in range(2)], axis=0
    )
    return [f"{np.median(column):.0f} ({column.mean():.0f})" for column in best.T]


def main() -> None:
    cv2.setNumThreads(1)
    networks = load_networks(threads=1)

    def reader(deck: str, table: bool = False) -> Callable[[bytes], object]:
        return lambda data: read(networks, PhotoFile(io.BytesIO(data)), DECKS[deck], table=table)

    buraco = [path.read_bytes() for path in sorted(folder_of("buraco").glob("*.jpg"))[:8]]
    cases = {
        "24 standard hands": (hands("standard-hands", 24), reader("standard")),
        "10 Skyjo grids": (hands("skyjo-composed", 10), reader("skyjo")),
        "10 Cabo hands": (cabo := hands("cabo-composed", 10), reader("cabo")),
        "Skyjo tables of four": (tables_of_four("skyjo"), reader("skyjo", table=True)),
        "Cabo tables of four": (tables_of_four("cabo"), reader("cabo", table=True)),
        "8 Buraco tables": (buraco, reader("standard")),
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yolo = _yolo(folder)
        print("| Photos, median (mean) ms | cardtally | Decode | Decode + YOLO11n |")
        for what, (photos, own) in cases.items():
            print(f"| {what} |", " | ".join(_times(photos, own, _decode, yolo)), "|", flush=True)
        for what, deck, data in (
            ("a hand", "cabo", cabo[0]),
            ("a Buraco table", "standard", buraco[0]),
        ):
            (folder / "cold.jpg").write_bytes(data)
            command = [
                sys.executable,
                "-c",
                _COLD,
                *COMMAND,
                "read",
                "--deck",
                deck,
                folder / "cold.jpg",
            ]
            seconds, megabytes = np.median(
                [list(map(float, subprocess.check_output(command).split())) for _ in range(3)],
                axis=0,
            )
            print(f"cold start, {what}: {seconds:.2f} s, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
