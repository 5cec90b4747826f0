"""Photos for the benchmarks, and watching a process's memory."""

import io
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import psutil
from PIL import Image, ImageOps

from cardtally.datasets.labelled import load_set

ROOT = Path(__file__).parents[1]
DATA = ROOT.parent / "shared/data"
EVAL = DATA / "eval"
COMMAND = [sys.executable, "-m", "cardtally"]


def show(name: str, figures: Mapping[str, Sequence[int]]) -> None:
    """A row of a table."""
    cells = (f"{count}/{whole}" if whole else "" for count, whole in figures.values())
    print("|", name, "|", " | ".join(cells), "|", flush=True)


def enlarged(path: Path | io.BytesIO) -> bytes:
    """A photo at 12 MP, with a sensor's grain so that it is as costly to decode as a phone's."""
    picture = ImageOps.exif_transpose(Image.open(path)).convert("RGB")
    zoom = (12e6 / picture.width / picture.height) ** 0.5
    pixels = np.asarray(picture.resize((round(picture.width * zoom), round(picture.height * zoom))))
    grain = np.random.default_rng(0).integers(-3, 4, (*pixels.shape[:2], 1), dtype=np.int16)
    file = io.BytesIO()
    Image.fromarray((pixels + grain).clip(0, 255).astype(np.uint8)).save(file, "JPEG", quality=92)
    return file.getvalue()


def hands(name: str, count: int) -> list[bytes]:
    """Photos of up to 12 cards, spread evenly over a shared set."""
    small = [truth for truth in load_set(EVAL / name) if len(truth.cards) <= 12]
    return [enlarged(small[place * len(small) // count].photo) for place in range(count)]


@contextmanager
def peak_memory(process: subprocess.Popen[bytes]) -> Iterator[list[float]]:
    """Yields a list of one entry: the most megabytes the process and its children have held."""
    peak, parent, stop = [0.0], psutil.Process(process.pid), threading.Event()

    def watch() -> None:
        while not stop.is_set():
            with suppress(psutil.Error):
                held = sum(each.memory_info().rss for each in (parent, *parent.children()))
                peak[0] = max(peak[0], held / 1e6)
            time.sleep(0.05)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peak
    finally:
        stop.set()
        watcher.join()
