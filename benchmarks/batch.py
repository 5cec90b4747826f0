"""How a batch's time and memory grow, and what a second worker adds."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.material import COMMAND, hands, peak_memory


def _run(folder: Path, photos: list[Path], count: int, workers: int) -> None:
    source = folder / f"{count}-{workers}"
    for number in range(count):
        path = (
            source
            / f"game {number // 40}"
            / f"round {number // 4 % 10}"
            / f"{'ABCD'[number % 4]}.jpg"
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        os.link(photos[number % len(photos)], path)
    options = [
        "--rules",
        "cabo",
        "--play-on",
        "--json",
        "--workers",
        str(workers),
        "--out",
        f"{source}-out",
    ]
    start = time.perf_counter()
    process = subprocess.Popen(
        [*COMMAND, "batch", source, *options], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    with peak_memory(process) as peak:
        if process.wait():
            raise SystemExit(f"the batch failed with status {process.returncode}")
    seconds = time.perf_counter() - start
    print(
        f"| {count} | {workers} | {seconds:.1f} | {count / seconds:.1f} | {peak[0]:.0f} |",
        flush=True,
    )


def _cached_manifest(folder: Path, photos: list[Path], rows: int) -> None:
    """One long game, whose photos are all in the cache."""
    lines = (f"{n // 8 + 1},P{n % 8},{photos[n % len(photos)].name}" for n in range(rows))
    (folder / "manifest.csv").write_text("\n".join(["round,player,photo", *lines]))
    command = [*COMMAND, "batch", folder / "manifest.csv", "--rules", "cabo", "--play-on", "--json"]
    for _ in range(2):
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        with peak_memory(process) as peak:
            if process.wait():
                raise SystemExit(f"the batch failed with status {process.returncode}")
    print(
        f"a cached manifest of {rows} rows: {time.perf_counter() - start:.1f} s, {peak[0]:.0f} MB"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        photos = [Path(name) / f"{number}.jpg" for number in range(10)]
        for path, data in zip(photos, hands("cabo-composed", len(photos)), strict=True):
            path.write_bytes(data)
        print("| Photos | Workers | Seconds | Photos a second | Peak MB, all processes |")
        for count, workers in ((100, 1), (100, 2), (1000, 2)):
            _run(Path(name), photos, count, workers)
        os.environ["CARDTALLY_HOME"] = f"{name}/home"
        for rows in (800, 8000):
            _cached_manifest(Path(name), photos, rows)


if __name__ == "__main__":
    main()
