"""The phone app in Chromium beside the native reader. Name parts to run only those.

The engine has one thread, and so has the native reader here.
"""

import gzip
import io
import random
import shutil
import sys
import time

import numpy as np
from playwright.sync_api import expect

from benchmarks.browser import Bench, by_fifths, megabytes, run, watching
from benchmarks.material import ROOT, enlarged, hands
from benchmarks.sets import (
    COMPOSED,
    COMPOSED_TABLES,
    FRESH_SEEDS,
    SHARED,
    SHARED_TABLES,
    folder_of,
    opened,
)
from cardtally.datasets.evaluation import Comparison, TableComparison
from cardtally.datasets.labelled import load_set
from cardtally.deck import DECKS
from cardtally.models.runtime import load_networks
from cardtally.phone.build import wheels
from cardtally.vision.native.photos import PhotoFile
from cardtally.vision.pipeline import read
from tests.page.phone import Phone
from tests.support import photo

_FRAME_AND_PHOTO = """async (rules) => {
  const { request } = await import("./phone/js/transport.js");
  const { Frames } = await import("./web/js/camera/frames.js");
  const game = await request("POST", "/games", { rules, players: ["A", "B"] });
  const photo = new File([await (await fetch("given.jpg", { cache: "no-store" })).blob()], "photo");
  const video = await createImageBitmap(photo);
  Object.assign(video, { videoWidth: video.width, videoHeight: video.height });
  const frames = new Frames(video);
  const steps = [
    () => frames.read({ game: game.id, table: false }),
    () => request("POST", `/read?deck=${game.rules.deck}`, { photo }),
  ];
  const best = [Infinity, Infinity];
  for (const place of [0, 1, 0, 1]) {
    const start = performance.now();
    await steps[place]();
    best[place] = Math.min(best[place], performance.now() - start);
  }
  video.close();
  frames.close();
  return best;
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
  window.shutter ??= document.querySelector("[aria-label^=Photograph]") ? performance.now() : null;
  window.points ??= document.querySelector(".hand .number") ? performance.now() : null;
}).observe(document, { childList: true, subtree: true });"""


def size(bench: Bench) -> None:
    files = (path for path in bench.host.folder.rglob("*") if path.is_file())
    print(f"gzipped: {sum(len(gzip.compress(p.read_bytes(), 6)) for p in files) / 1e6:.1f} MB")


def start(bench: Bench) -> None:
    """Repeat visits to an open round, with a 12 MP photo given at once."""
    bare = shutil.copytree(ROOT / "node_modules/pyodide", bench.host.folder / "bare")
    shutil.copy(wheels()["numpy"], bare / "numpy.whl")
    (bare / "worker.js").write_text(_BARE_WORKER)
    (given := bench.host.folder / "given.jpg").write_bytes(
        enlarged(io.BytesIO(photo("AS 2H 7C 9D")))
    )
    times = []
    with bench.browser() as context:
        context.add_init_script(_WHEN_SHOWN)
        app = bench.playing(context)
        for _ in range(5):
            app.page.wait_for_timeout(1000)
            address = app.page.url
            app.page.close()
            page = bench.blank_page(context)
            alone = page.evaluate(_BARE_START)
            page.close()
            app = Phone(context, address)
            with app.page.expect_file_chooser() as chooser:
                app.tap("Photograph: Ana")
            chooser.value.set_files(given)
            expect(app.region("Ana").locator(".number")).to_be_visible()
            times.append([*app.page.evaluate("[shutter, points]"), alone])
            app.in_round("Delete this round")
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
        read(networks, PhotoFile(io.BytesIO(data)), DECKS[deck])
        return (time.perf_counter() - began) * 1000

    print("| 12 MP, median ms | Browser | Native | Times |")
    with bench.browser() as context:
        page = bench.blank_page(context)
        for name in ("standard-hands", "skyjo-composed", "cabo-composed"):
            deck, photos = name.split("-")[0], hands(name, 10)
            runs = [[(bench.read(page, d, deck)[1], native(d, deck)) for d in photos] for _ in "ab"]
            own, theirs = np.median(np.min(runs, axis=0), axis=0)
            print(f"| {name} | {own:.0f} | {theirs:.0f} | {own / theirs:.1f} |", flush=True)


def frames(bench: Bench) -> None:
    """A frame of a 12 MP camera, from grabbing it to its answer, beside reading the whole photo."""
    print("| Median ms | A frame | A 12 MP photo | Share |")
    games = {"standard-hands": "cambio", "skyjo-composed": "skyjo", "cabo-composed": "cabo"}
    with bench.browser() as context:
        page = bench.installed(context).page
        for name, rules in games.items():
            times = []
            for data in hands(name, 10):
                (bench.host.folder / "given.jpg").write_bytes(data)
                times.append(page.evaluate(_FRAME_AND_PHOTO, rules))
            frame, whole = np.median(times, axis=0)
            print(f"| {name} | {frame:.0f} | {whole:.0f} | {frame / whole:.2f} |", flush=True)


def filming(bench: Bench) -> None:
    """Five minutes in the viewfinder. A side's melds are never taken by themselves."""
    (film := bench.host.folder / "film.mjpeg").write_bytes(photo("3H 4H 5H | JS QS KS"))
    played = ("--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={film}")
    with bench.browser(*played, "--use-fake-ui-for-media-stream") as context:
        (app := bench.installed(context)).start("Buraco", ["We", "They"])
        app.tap("Photograph the melds: We")
        app.page.wait_for_timeout(20_000)
        with watching() as samples:
            for _ in range(10):
                app.dialog.locator(".stage").tap()
                app.page.wait_for_timeout(30_000)
        app.sees_no("paused")
    print(f"private MB in each of five minutes: {by_fifths(samples)}")


def memory(bench: Bench) -> None:
    """Ten rounds of two 12 MP photos, on a repeat visit.

    They are given as files. Playwright unpacks bytes inside the tab, and that would be counted.
    """
    rounds = []
    with bench.browser() as context:
        app = bench.playing(context)
        with watching() as samples:
            for number in range(2, 12):
                for name, cards in (("Ana", "AS 2H 7C 9D"), ("Ben", "4C 5D JH KS")):
                    path = bench.host.folder / f"given-{number}-{name}.jpg"
                    path.write_bytes(enlarged(io.BytesIO(photo(cards, seed=number))))
                    app.file_chooser(f"Photograph: {name}").set_files(path)
                app.confirm("Ana")
                rounds.append(f"{megabytes():.0f}")
                app.tap(f"Enter round {number}")
    print(f"private MB after each round: {', '.join(rounds)}; at most {max(samples):.0f}")


def parity(bench: Bench) -> None:
    networks = load_networks()
    singles = [(name, False) for name in (*SHARED, *COMPOSED)]
    tables = [(name, True) for name in (*SHARED_TABLES, *COMPOSED_TABLES)]
    print("| Set | Photos | Exact: browser, native | Silent: browser, native |")
    with bench.browser() as context:
        page = bench.blank_page(context)
        for name, table in singles + tables:
            counts, truths = np.zeros((2, 2), int), load_set(folder_of(name, FRESH_SEEDS[0]))
            for truth in (truths := [each for each in truths if each.hands or not table]):
                deck = truth.deck
                own, _ = bench.read(page, truth.photo.read_bytes(), deck, table)
                for side, reading in enumerate(
                    (own, read(networks, opened(truth), DECKS[deck], None, table))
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
        app, wanted = bench.playing(context), {"Ana": 0, "Ben": 0}
        for player in wanted:
            app.type_sum(player, 0)
        for number in range(101):
            if number % 4 == 0:  # the engine has the last word on all that was shown since
                app.sees_no("Starting the reader")
                expect(app.page.locator(".spinner, .saving")).to_have_count(0)
                shown = {name: app.region(name).locator(".number").inner_text() for name in wanted}
                lost += shown != {name: str(value) for name, value in wanted.items()}
            if number % 2:
                app.type_sum("Ana", number)
                wanted["Ana"] = number
            else:
                value = 2 + number // 2 % 8
                if app.control("Type a sum: Ben").count():
                    app.give_hand("Ben", photo(f"{value}H"))
                else:
                    app.open_hand("Ben")
                    app.give("Choose a photo: Ben", photo(f"{value}H"))
                    app.tap("Back")
                app.is_at("Round 1")
                wanted["Ben"] = value
            app.page.wait_for_timeout(chance.uniform(0, 1) ** 3 * 2500)
            early += app.page.locator(".spinner, .saving").count() > 0
            address = app.page.url
            app.page.close()
            app = Phone(context, address)
            app.is_at("Round 1")
    print(f"100 tabs closed, {early} of them while saving or reading; losses: {lost}")


if __name__ == "__main__":
    run((size, start, speed, frames, filming, memory, parity, closing), sys.argv[1:])
