"""The phone app's storage in a year, its backup, and its memory on files that unpack hugely."""

import re
import sqlite3
import sys
import tempfile
import time
import zipfile
from contextlib import closing
from pathlib import Path

from playwright.sync_api import expect

from benchmarks.browser import Bench, by_fifths, run, watching
from benchmarks.material import DATA, enlarged
from benchmarks.sets import FRESH_SEEDS, folder_of
from cardtally.games.changes import Sender, store_copy
from cardtally.games.copies import Copy
from cardtally.games.database import FILE_NAME, Database
from tests.page.phone import Phone

WEEKS, ROUNDS, PLAYERS = 52, 10, 4
_ID = re.compile(r"(?<![0-9a-f])[0-9a-f]{16}(?:[0-9a-f]{8})?(?![0-9a-f])")
_EVENING = """async ([rounds, count]) => {
  const { request } = await import("./phone/js/transport.js");
  const { newId } = await import("./web/js/sync/outbox.js");
  const players = [..."ABCDEFGH"].slice(0, count);
  const options = { target: 9999 };
  let game = await request("POST", "/games", { rules: "skyjo", players, options });
  for (let number = 0; number < rounds; number++) {
    const at = `/games/${game.id}/rounds/${game.open_round}`;
    for (const player of players.keys()) {
      const file = await (await fetch(`given-${number * count + player}.jpg`)).blob();
      const photo = new File([file], "photo");
      await request("PUT", `${at}/hands/${player}/photos/${newId()}?change=${newId()}`, { photo });
    }
    let round;
    do round = await new Promise((done) => setTimeout(() => done(request("GET", at)), 500));
    while (round.hands.some(({ status }) => status === "reading"));
    for (const [player, { status, version, content }] of round.hands.entries())
      if (status !== "ready")
        await request("PUT", `${at}/hands/${player}`, { version, content: { ...content, sum: 9 } });
    const { stamp } = await request("PATCH", `${at}?change=${newId()}`, { caller: 0 });
    game = await request("POST", `${at}/confirm?change=${newId()}`, { stamp });
  }
}"""
_USED = "navigator.storage.estimate().then(({ usageDetails }) => usageDetails.indexedDB / 1e6)"


def _saved(app: Phone, path: Path) -> Path:
    app.page.goto(f"{app.url}#/more")
    with app.page.expect_download(timeout=0) as download:
        app.tap("Save a backup")
    download.value.save_as(path)
    return path


def _restore(app: Phone, path: Path, said: str) -> None:
    app.page.goto(f"{app.url}#/more")
    app.file_chooser("Restore a backup").set_files(path)
    expect(app.page.get_by_text(said)).to_be_visible(timeout=1_800_000)


def _repeated(evening: Path, folder: Path) -> Path:
    """A backup with that evening once for every week, under other ids."""
    with zipfile.ZipFile(evening) as source, zipfile.ZipFile(folder / "year.zip", "w") as target:
        (played := sqlite3.connect(":memory:")).deserialize(source.read(FILE_NAME))
        version = played.execute("PRAGMA user_version").fetchone()[0]
        script = "\n".join([*played.iterdump(), f"PRAGMA user_version = {version};"])
        with closing(Database(folder, journal="MEMORY")) as year, year.transaction() as records:
            for week in range(WEEKS):

                def renamed(text: str, week: int = week) -> str:
                    return _ID.sub(lambda found: f"{week:02}{found[0][2:]}", text)

                (home := folder / str(week)).mkdir()
                with closing(sqlite3.connect(home / FILE_NAME)) as copy:
                    copy.executescript(renamed(script))
                with closing(Database(home)) as one, one.transaction() as own:
                    for key in own.revisions():
                        store_copy(records, Copy.load(own, key), Sender(), photos_from=own)
                for name in (each for each in source.namelist() if each.startswith("photos/")):
                    target.writestr(renamed(name), source.read(name))
        target.write(folder / FILE_NAME, FILE_NAME)
        target.writestr("backup.json", source.read("backup.json"))
    return folder / "year.zip"


def year(bench: Bench) -> None:
    """One evening of 12 MP Skyjo hands among clutter is played, and then repeated for each week."""
    photos = sorted(folder_of("skyjo-clutter", FRESH_SEEDS[0]).glob("*.jpg"))[: ROUNDS * PLAYERS]
    for number, path in enumerate(photos):
        (bench.host.folder / f"given-{number}.jpg").write_bytes(enlarged(path))
    with tempfile.TemporaryDirectory() as name:
        with bench.browser() as context:
            (app := bench.installed(context)).page.evaluate(_EVENING, [ROUNDS, PLAYERS])
            evening = _saved(app, Path(name, "evening.zip"))
        backup = _repeated(evening, Path(name))
        with bench.browser() as context:
            app, start = bench.installed(context), time.perf_counter()
            app.page.wait_for_timeout(15_000)  # for both engines
            with watching() as samples:
                _restore(app, backup, f"Added: {WEEKS}")
            app.tap("Done")
            print(f"{WEEKS * len(photos)} photos take {app.page.evaluate(_USED):.0f} MB")
            seconds = time.perf_counter() - start - 15
            print(f"restored in {seconds:.0f} s; the tab's MB by fifths: {by_fifths(samples)}")
            start = time.perf_counter()
            with watching() as samples, watching("chrom") as largest:
                size = _saved(app, Path(name, "again.zip")).stat().st_size / 1e6
            seconds = time.perf_counter() - start
            print(f"{size:.0f} MB saved in {seconds:.0f} s; the tab's MB: {by_fifths(samples)}")
            print(f"the browser's largest process meanwhile: {by_fifths(largest)}")


def limits(bench: Bench) -> None:
    folder = DATA.parent / "faults/large"
    for name in ("200mp.jpg", "248mp.png", "tiles1000.jpg", "backup-bomb.zip", "deck-bzip2.zip"):
        with bench.browser() as context:
            (app := bench.playing(context)).page.wait_for_timeout(15_000)
            with watching() as samples:
                if name.startswith("backup"):
                    _restore(app, folder / name, "unpacks to more")
                elif name.startswith("deck"):
                    app.page.goto(f"{app.url}#/decks")
                    app.give("Import a deck", (folder / name).read_bytes())
                    expect(app.page.locator("#toast")).not_to_be_empty()
                else:
                    app.give("Photograph: Ana", (folder / name).read_bytes())
                    expect(app.region("Ana").locator(".doubt").first).to_be_visible(timeout=300_000)
            print(f"{name}: from {samples[0]:.0f} MB to at most {max(samples):.0f}")


if __name__ == "__main__":
    run((year, limits), sys.argv[1:])
