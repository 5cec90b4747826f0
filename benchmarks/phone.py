"""The phone app in Chromium beside the native reader. Name parts to run only those.

The engine has one thread, and so has the native reader here.
"""

import gzip
import io
import random
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import psutil
from playwright.sync_api import BrowserContext, Page, Playwright, expect, sync_playwright

from benchmarks.material import ROOT, enlarged, hands
from benchmarks.sets import COMPOSED, SHARED, SHARED_TABLES, folder_of, opened
from cardtally import Reading
from cardtally.datasets.evaluation import Comparison, TableComparison
from cardtally.datasets.labelled import load_set
from cardtally.labels import DECKS
from cardtally.models.runtime import load_networks
from cardtally.phone.build import numpy_wheel
from cardtally.vision.native.photos import PhotoFile
from cardtally.vision.pipeline import read
from tests.page.phone import Phone
from tests.sites import Host, built_site, chromium
from tests.support import photo

_READ = """async ([deck, table]) => {
  const { readPhoto } = await import("./cardtally.js");
  const file = await (await fetch("given.jpg", { cache: "no-store" })).blob();
  const start = performance.now();
  return [await readPhoto(file, deck, { table }), performance.now() - start];
}"""
_BARE_WORKER = """import { loadPyodide } from "./pyodide.mjs";
const wheel = fetch("numpy.whl").then((response) => response.arrayBuffer());
const python = await loadPyodide();
python.unpackArchive(await wheel, "zip", { extractDir: "/lib/python3.14/site-packages" });
python.runPython("import numpy");
postMessage(0);"""
_BARE_START = """() => new Promise((done) => {
  new Worker("bare/worker.js", { type: "module" }).onmessage = () => done(performance.now());
})"""
_WHEN_SHOWN = """new MutationObserver(() => {
  window.shutter ??= document.querySelector("footer .primary .icon") ? performance.now() : null;
  window.points ??= document.querySelector(".hand .number") ? performance.now() : null;
}).observe(document, { childList: true, subtree: true });"""


@dataclass(frozen=True)
class Bench:
    playwright: Playwright
    host: Host

    @contextmanager
    def browser(self) -> Iterator[BrowserContext]:
        """With a profile on the disk, as a phone has."""
        with tempfile.TemporaryDirectory() as profile:
            screen = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "locale": "en"}
            launch = self.playwright.chromium.launch_persistent_context
            with launch(profile, **chromium(), **screen) as context:
                yield context

    def installed(self, context: BrowserContext, players: list[str]) -> Phone:
        app = Phone(context, self.host.url)
        app.sees("Ready to work offline")
        app.fill_in("Cambio", players)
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


def size(bench: Bench) -> None:
    files = (path for path in bench.host.folder.rglob("*") if path.is_file())
    print(f"gzipped: {sum(len(gzip.compress(p.read_bytes(), 6)) for p in files) / 1e6:.1f} MB")


def start(bench: Bench) -> None:
    """Repeat visits to an open round, with a 12 MP photo given at once."""
    bare = shutil.copytree(ROOT / "node_modules/pyodide", bench.host.folder / "bare")
    shutil.copy(numpy_wheel(), bare / "numpy.whl")
    (bare / "worker.js").write_text(_BARE_WORKER)
    (given := bench.host.folder / "given.jpg").write_bytes(
        enlarged(io.BytesIO(photo("AS 2H 7C 9D")))
    )
    times = []
    with bench.browser() as context:
        context.add_init_script(_WHEN_SHOWN)
        app = bench.installed(context, ["Ana", "Ben"])
        for _ in range(5):
            app.page.wait_for_timeout(1000)
            address = app.page.url
            app.page.close()
            page = bench.blank_page(context)
            alone = page.evaluate(_BARE_START)
            page.close()
            app = Phone(context, address)
            with app.page.expect_file_chooser() as chooser:
                app.tap("Choose a photo: Ana")
            chooser.value.set_files(given)
            expect(app.region("Ana").locator(".number")).to_be_visible()
            times.append([*app.page.evaluate("[shutter, points]"), alone])
            app.tap("Delete this round")
            app.tap("Delete", app.dialog)
            app.sees_no("Saving")
            app.tap("Enter round 1")
    shutter, points, alone = np.median(times, axis=0) / 1000
    print(f"a photo can be taken after {shutter:.2f} s, and is read after {points:.1f} s")
    print(f"bare Pyodide with numpy starts in {alone:.1f} s: {points / alone:.2f} times")


def speed(bench: Bench) -> None:
    networks = load_networks(threads=1)

    def native(data: bytes, deck: str) -> float:
        began = time.perf_counter()
        read(networks, PhotoFile(io.BytesIO(data)), deck)
        return (time.perf_counter() - began) * 1000

    print("| 12 MP, median ms | Browser | Native | Times |")
    with bench.browser() as context:
        page = bench.blank_page(context)
        for name in ("standard-hands", "skyjo-composed", "cabo-composed"):
            deck, photos = name.split("-")[0], hands(name, 10)
            runs = [[(bench.read(page, d, deck)[1], native(d, deck)) for d in photos] for _ in "ab"]
            own, theirs = np.median(np.min(runs, axis=0), axis=0)
            print(f"| {name} | {own:.0f} | {theirs:.0f} | {own / theirs:.1f} |", flush=True)


def memory(bench: Bench) -> None:
    """Ten rounds of two 12 MP photos, on a repeat visit.

    The tab's process holds the page and the engine. What it shares with the browser's other
    processes, mostly Chromium's own code, is left out.
    """

    def megabytes() -> float:
        children = psutil.Process().children(recursive=True)
        tabs = (each for each in children if "--type=renderer" in " ".join(each.cmdline()))
        return max((info := each.memory_info()).rss - info.shared for each in tabs) / 1e6

    photos = [bench.host.folder / f"{name}.jpg" for name in ("Ana", "Ben")]
    for path, cards in zip(photos, ("AS 2H 7C 9D", "4C 5D JH KS"), strict=True):
        path.write_bytes(enlarged(io.BytesIO(photo(cards))))
    with bench.browser() as context:
        app, peak, rounds = bench.installed(context, ["Ana", "Ben"]), 0.0, []
        address = app.page.url
        app.page.close()
        app = Phone(context, address)
        for number in range(2, 12):
            for path in photos:
                with app.page.expect_file_chooser() as chooser:
                    app.tap(f"Choose a photo: {path.stem}")
                chooser.value.set_files(path)
            while not app.region("Ben").locator(".number").count():
                peak = max(peak, megabytes())
                app.page.wait_for_timeout(30)
            app.confirm("Ana")
            rounds.append(f"{megabytes():.0f}")
            app.tap(f"Enter round {number}")
    print(f"private MB after each round: {', '.join(rounds)}; at most {peak:.0f}")


def parity(bench: Bench) -> None:
    networks = load_networks()
    singles = [(name, False) for name in (*SHARED, *COMPOSED) if "whole" not in name]
    tables = [
        (name, True) for name in (*SHARED_TABLES, *COMPOSED) if "tables" in name or "more" in name
    ]
    print("| Set | Photos | Exact: browser, native | Silent: browser, native |")
    with bench.browser() as context:
        page = bench.blank_page(context)
        for name, table in singles + tables:
            counts, truths = np.zeros((2, 2), int), load_set(folder_of(name))
            for truth in (truths := [each for each in truths if each.hands or not table]):
                deck = truth.deck if truth.deck in DECKS else "cabo"
                own, _ = bench.read(page, truth.photo.read_bytes(), deck, table)
                for side, reading in enumerate(
                    (own, read(networks, opened(truth), deck, None, table))
                ):
                    compared = (
                        TableComparison(truth, reading)
                        if table
                        else Comparison(truth, deck, reading)
                    )
                    counts[:, side] += (compared.exact, compared.silent)
            cells = " | ".join(", ".join(map(str, pair)) for pair in counts)
            print(f"| {name}{', as tables' * table} | {len(truths)} | {cells} |", flush=True)


def closing(bench: Bench) -> None:
    """Each tab types a sum or gives a photo, and is closed at a random moment after it shows."""
    chance, lost, early = random.Random(0), 0, 0
    with bench.browser() as context:
        app, wanted = bench.installed(context, ["Ana", "Ben"]), {"Ana": 0, "Ben": 0}
        for player in wanted:
            app.type_sum(player, 0)
        for number in range(101):
            if number % 4 == 0:  # the engine has the last word on all that was shown since
                app.sees_no("Starting the reader")
                app.sees_no("Saving")
                app.sees_no("Reading")
                shown = {name: app.region(name).locator(".number").inner_text() for name in wanted}
                lost += shown != {name: str(value) for name, value in wanted.items()}
            if number % 2:
                app.type_sum("Ana", number)
                wanted["Ana"] = number
            else:
                app.open_hand("Ben")
                if app.control("Use cards or a photo instead").count():
                    app.tap("Use cards or a photo instead")
                app.give("Choose a photo: Ben", photo(f"{(value := 2 + number // 2 % 8)}H"))
                app.tap("Back")
                app.is_at("Round 1")
                wanted["Ben"] = value
            app.page.wait_for_timeout(chance.uniform(0, 1) ** 3 * 2500)
            early += app.page.locator(".spinner").count() > 0
            address = app.page.url
            app.page.close()
            app = Phone(context, address)
            app.is_at("Round 1")
    print(f"100 tabs closed, {early} of them while saving or reading; losses: {lost}")


def main(names: list[str]) -> None:
    cv2.setNumThreads(1)
    parts = {part.__name__: part for part in (size, start, speed, memory, parity, closing)}
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        host = Host(built_site(Path(folder) / "site")).start()
        for name in names or parts:
            parts[name](Bench(playwright, host))
        host.stop()


if __name__ == "__main__":
    main(sys.argv[1:])
