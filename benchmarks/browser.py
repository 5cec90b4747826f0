"""Chromium with the phone app, for the benchmarks."""

import itertools
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import cv2
import psutil
from playwright.sync_api import BrowserContext, Page, Playwright, sync_playwright

from cardtally import Reading
from tests.page.phone import Phone
from tests.sites import Host, built_site, chromium

_READ = """async ([deck, table]) => {
  const { readPhoto } = await import("./cardtally.js");
  const file = await (await fetch("given.jpg", { cache: "no-store" })).blob();
  const start = performance.now();
  return [await readPhoto(file, deck, { table }), performance.now() - start];
}"""


@dataclass(frozen=True)
class Bench:
    playwright: Playwright
    host: Host

    @contextmanager
    def browser(self, *arguments: str, profile: str = "") -> Iterator[BrowserContext]:
        """With a profile on the disk, as a phone has: a new one, or that in the folder named."""
        options = chromium()
        options["args"] += arguments
        screen = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "locale": "en"}
        launch = self.playwright.chromium.launch_persistent_context
        with (
            tempfile.TemporaryDirectory() as new,
            launch(profile or new, **options, **screen) as made,
        ):
            yield made

    def installed(self, context: BrowserContext) -> Phone:
        """On a repeat visit."""
        first = Phone(context, self.host.url)
        first.sees("Ready to work offline")
        first.page.close()
        return Phone(context, self.host.url)

    def playing(self, context: BrowserContext) -> Phone:
        app = self.installed(context)
        app.fill_in("Cambio", ["Ana", "Ben"])
        app.open("House rules")
        app.page.get_by_label("Number of rounds").fill("99")
        app.begin()
        return app

    def read(
        self, page: Page, data: bytes, deck: str, table: bool = False
    ) -> tuple[Reading, float]:
        (self.host.folder / "given.jpg").write_bytes(data)
        reading, milliseconds = page.evaluate(_READ, [deck, table])
        return Reading.from_json(reading), milliseconds

    def blank_page(self, context: BrowserContext) -> Page:
        page = context.new_page()
        page.goto(f"{self.host.url}manifest.json")
        return page


def megabytes(kind: str = "--type=renderer") -> float:
    """Of the largest such process. A tab's holds the page and both engines.

    What it shares with the browser's other processes, mostly Chromium's own code, is left out.
    """
    return _largest(_processes(kind))


def _processes(kind: str) -> list[psutil.Process]:
    found = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if kind in " ".join(process.cmdline()):
                found.append(process)
    return found


def _largest(processes: list[psutil.Process]) -> float:
    sizes = [0]
    for process in processes:
        with suppress(psutil.Error):
            sizes.append((info := process.memory_info()).rss - info.shared)
    return max(sizes) / 1e6


@contextmanager
def watching(kind: str = "--type=renderer") -> Iterator[list[float]]:
    """Yields a list that fills with `megabytes`, ten times a second."""
    samples, stop = [megabytes(kind)], threading.Event()

    def watch() -> None:
        while not stop.is_set():
            if len(samples) % 20 == 1:  # looking for them is slow enough to disturb a timing
                processes = _processes(kind)
            samples.append(_largest(processes))
            time.sleep(0.1)

    (watcher := threading.Thread(target=watch)).start()
    try:
        yield samples
    finally:
        stop.set()
        watcher.join()


def by_fifths(samples: Sequence[float]) -> str:
    """The peak of each fifth of the time."""
    ends = [len(samples) * fifth // 5 for fifth in range(6)]
    return ", ".join(f"{max(samples[a : b + 1]):.0f}" for a, b in itertools.pairwise(ends))


def run(parts: Sequence[Callable[[Bench], None]], names: Sequence[str]) -> None:
    cv2.setNumThreads(1)
    by_name = {part.__name__: part for part in parts}
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        host = Host(built_site(Path(folder) / "site")).start()
        for name in names or by_name:
            by_name[name](Bench(playwright, host))
        host.stop()
