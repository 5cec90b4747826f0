"""This checkout beside the commits that are named, in turn on one core. Linux only."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.material import ROOT, hands
from benchmarks.sets import folder_of, tables_of_four

_READ = """
import json, sys, time
from pathlib import Path
import cardtally
def seconds(path):
    data, start = path.read_bytes(), time.process_time()
    cardtally.read_photo(data, sys.argv[2], table=len(sys.argv) > 3)
    return time.process_time() - start
paths = sorted(Path(sys.argv[1]).rglob("*.jpg"))
print(json.dumps([seconds(path) for path in (paths[0], *paths)][1:]))
"""
_BATCH_PHOTOS = 80


def _python(source: Path, *arguments: object) -> bytes:
    """The current folder comes first on the path, so that its cardtally is the one that runs."""
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=source, capture_output=True, check=True).stdout


def _reading(sources: dict[str, Path], folder: Path, photos: list[bytes], *how: str) -> str:
    folder.mkdir()
    for number, data in enumerate(photos):
        (folder / f"{number}.jpg").write_bytes(data)
    runs = [
        [json.loads(_python(s, "-c", _READ, folder, *how)) for s in sources.values()] for _ in "ab"
    ]
    return " | ".join(f"{np.median(t):.0f} ({t.mean():.0f})" for t in np.min(runs, axis=0) * 1000)


def _batch(sources: dict[str, Path], folder: Path, photos: list[bytes]) -> str:
    for number in range(_BATCH_PHOTOS):
        (path := folder / f"in/{number // 4}/{'ABCD'[number % 4]}.jpg").parent.mkdir(
            parents=True, exist_ok=True
        )
        path.write_bytes(photos[number % len(photos)])

    def rate(source: Path) -> float:
        shutil.rmtree(folder / "out", ignore_errors=True)
        options, start = ("--rules", "cabo", "--play-on", "--workers", 1), time.perf_counter()
        _python(
            source, "-m", "cardtally", "batch", folder / "in", *options, "--out", folder / "out"
        )
        return _BATCH_PHOTOS / (time.perf_counter() - start)

    rates = np.max([list(map(rate, sources.values())) for _ in "ab"], axis=0)
    return " | ".join(f"{each:.1f}" for each in rates)


def main(commits: list[str]) -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    buraco = [path.read_bytes() for path in sorted(folder_of("buraco").glob("*.jpg"))[:8]]
    cases = {
        "24 standard hands": (hands("standard-hands", 24), "standard"),
        "10 Skyjo grids": (hands("skyjo-composed", 10), "skyjo"),
        "10 Cabo hands": (cabo := hands("cabo-composed", 10), "cabo"),
        "Skyjo tables of four": (tables_of_four("skyjo"), "skyjo", "table"),
        "Cabo tables of four": (tables_of_four("cabo"), "cabo", "table"),
        "8 Buraco sides": (buraco, "standard"),
    }
    with tempfile.TemporaryDirectory() as name:
        folder, sources = Path(name), {"now": ROOT}
        os.environ |= {"CARDTALLY_HOME": f"{name}/home", "ORT_DISABLE_TELEMETRY": "1"}
        for commit in commits:
            tar = subprocess.check_output(["git", "archive", commit, "cardtally"], cwd=ROOT)
            (source := sources.setdefault(commit, folder / commit)).mkdir()
            subprocess.run(["tar", "x"], input=tar, cwd=source, check=True)
        print("| Median (mean) ms |", " | ".join(sources), "|")
        for what, case in cases.items():
            print(f"| {what} |", _reading(sources, folder / what, *case), "|", flush=True)
        print("| A batch, photos a second |", _batch(sources, folder, cabo), "|")


if __name__ == "__main__":
    main(sys.argv[1:] or ["e35af6b"])
