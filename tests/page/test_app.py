"""The phone app, with no server."""

import json
import os
import shutil
import subprocess
import zipfile

import numpy as np
import pytest
from playwright.sync_api import expect

from cardtally import read_photo, score_game
from tests.page.phone import new_context
from tests.sites import Host
from tests.support import ROOT, Table, photo, save
from tests.vision.test_photos import heic, oriented

pytestmark = pytest.mark.offline

IN_THE_PAGE = """async ([call, bytes, ...rest]) => {
  const module = await import("./cardtally.js");
  const first = Array.isArray(bytes) ? new Blob([new Uint8Array(bytes)]) : bytes;
  return module[call](first, ...rest).catch((error) => ({ error: error.message }));
}"""

FROM_A_CANVAS = """async (bytes) => {
  const { annotate, readPhoto, scoreHand } = await import("./cardtally.js");
  const bitmap = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
  const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
  canvas.getContext("2d").drawImage(bitmap, 0, 0);
  const readings = [await readPhoto(bitmap), await readPhoto(canvas)];
  return {
    decks: readings.map(({ deck }) => deck),
    value: (await scoreHand(readings[1], "cambio")).value,
    drawn: (await annotate(bitmap, readings[0])).type,
    stored: await indexedDB.databases(),
  };
}"""


def ready_offline(app):
    app.sees("Ready to work offline")


def test_a_game_from_real_photos_with_the_network_off(shared, app, host):
    ready_offline(app)
    app.look("app-home")
    host.stop()
    app.page.context.set_offline(True)
    app.page.reload()
    app.start("Cambio", ["Ana", "Ben"])
    hands = shared / "data/eval/standard-hands"
    app.give("Photograph: Ana", (hands / "navil-020.jpg").read_bytes())
    app.give("Photograph: Ben", (hands / "mspkvp-002.jpg").read_bytes())
    app.has("Ben", 19)
    app.open_hand("Ben")
    expect(app.page.get_by_role("img", name="The cards of Ben")).to_be_visible()
    app.fix("queen of spades", "5 of spades")
    app.leave_hand()
    app.confirm("Ana")
    app.sees("Ana wins!")
    app.page.reload()
    app.totals(0, 14)
    app.open("Print, export, end")
    assert score_game(json.loads(app.download("Export game file")[1])).winners == ("Ana",)
    app.tap("Back")
    app.more("Your decks")
    app.sees("Corrections (standard) (1)")


def test_taps_and_photos_are_taken_while_the_engine_starts(apps, host):
    host.stalled.append("pyodide.asm.wasm")
    app = apps()
    app.start("Cambio", ["Ana", "Ben"])
    expect(app.page.get_by_role("progressbar")).to_be_visible()
    app.give("Photograph: Ana", photo("AS 2H"))
    app.type_sum("Ben", 9)
    app.call("Ana")
    app.look("app-starting")
    app.page.wait_for_timeout(1000)  # a tap shows a moment before the browser has stored it
    app.page.reload()
    app.has("Ben", 9)
    host.released.set()
    app.tap("Confirm round")
    app.totals(3, 9)
    expect(app.page.get_by_role("progressbar")).to_have_count(0)


def test_two_tabs_share_one_store(app, tabs):
    app.start("Cabo", ["Ana", "Ben"])
    app.type_sum("Ana", 4)
    other = tabs(app.page.context, app.page.url)
    other.has("Ana", 4)
    other.type_sum("Ben", 7)
    app.has("Ben", 7)
    app.confirm("Ana")
    other.totals(0, 7)


def test_an_entry_stays_in_a_tab_that_is_still_starting(apps, tabs, host):
    host.stalled.append("pyodide.asm.wasm")
    app = apps(service_workers="block")
    app.start("Cabo", ["Ana", "Ben"])
    app.type_sum("Ana", 4)
    app.page.context.on("page", lambda tab: tab.route("**/snapshot.json", lambda _: None))
    other = tabs(app.page.context, app.page.url)
    other.has("Ana", 4)
    host.released.set()
    app.type_sum("Ben", 7)
    app.confirm("Ana")
    app.totals(0, 7)
    assert other.region("Ana").locator(".number").all_inner_texts() == ["4"]


def test_a_full_storage_loses_nothing(app, host):
    app.start("Cambio", ["Ana", "Ben"])
    app.type_sum("Ben", 9)
    ready = app.region("Ben").get_by_text("Saving")
    expect(ready).to_have_count(0)
    session, origin = app.page.context.new_cdp_session(app.page), host.url.removesuffix(Host.PATH)
    session.send("Storage.overrideQuotaForOrigin", {"origin": origin, "quotaSize": 1})
    # The browser goes by the room that it last saw, until a write is larger than that.
    app.page.wait_for_timeout(31_000)
    app.give("Photograph: Ana", photo("AS 2H"))
    app.sees("the storage is full")
    app.has("Ben", 9)
    session.send("Storage.overrideQuotaForOrigin", {"origin": origin})
    app.tap("Try again")
    app.has("Ana", 3)
    app.page.reload()
    app.confirm("Nobody")
    app.totals(3, 9)


def test_an_update_waits_for_its_turn_and_keeps_the_game(browser, site, tabs, tmp_path):
    host = Host(shutil.copytree(site, tmp_path / "site")).start()
    app = tabs(new_context(browser), host.url)
    ready_offline(app)
    app.start("Cabo", ["Ana", "Ben"])
    app.type_sum("Ana", 4)
    worker = host.folder / "service-worker.js"
    worker.write_text(worker.read_text().replace('"edition": "', '"edition": "next'))
    host.asked.clear()
    app.page.evaluate("navigator.serviceWorker.ready.then((own) => own.update()).then(() => {})")
    app.type_sum("Ben", 7)
    round_url = app.page.url
    app.page.goto(f"{host.url}#/")
    with app.page.expect_event("load"):
        app.tap("Use the new version")
    app.page.goto(round_url)
    app.confirm("Nobody")
    app.totals(4, 7)
    assert [name.split()[1][:4] for name in app.page.evaluate("caches.keys()")] == ["next"]
    assert {path.split("/")[-1] for path in host.asked} == {"service-worker.js"}
    host.stop()


def test_games_and_decks_move_between_the_server_and_the_app(app, server):
    table = Table(server.api, "cabo", name="Easter")
    table.play(4, 7)
    app.import_game(server.api.get(f"{table.path}/export.json").content)
    app.tap("Enter round 2")
    app.play(Ana=1, Ben=2)
    app.open("Print, export, end")
    name, file = app.download("Export game file")
    back = server.api.post("/games/import", content=file).json()
    assert (back["name"], back["score"]["totals"]) == ("Easter", {"Ana": 5, "Ben": 9})
    assert name.startswith("Easter")
    app.tap("Back")
    app.more("Your decks")
    app.give("Import a deck", (ROOT / "tests/released/deck-1.zip").read_bytes(), "deck.zip")
    app.open("Ours (4)")
    expect(app.page.locator(".faces img").first).to_have_js_property("naturalWidth", 200)
    deck = server.api.post("/decks/import", content=app.download("Export")[1]).json()
    assert len(deck["examples"]) == 4


def test_a_heic_that_the_browser_cannot_open_says_what_to_do(app):
    app.more()
    app.sees("This browser may clear your games")
    app.tap("Back")
    app.start("Cambio", ["Ana", "Ben"])
    app.give("Photograph: Ana", heic(), "IMG_0001.HEIC")
    app.sees("set the camera to JPEG")


def test_the_module_answers_as_the_commands_do(shared, browser, tabs, host):
    app = tabs(new_context(browser), f"{host.url}licences.txt")
    table = (shared / "data/eval/skyjo-tables").glob("*.jpg")
    for data, deck, whole in (
        (oriented(6), "standard", False),
        (photo("5 5 5 | 1 2 3", "skyjo"), "skyjo", False),
        (min(table).read_bytes(), "skyjo", True),
    ):
        got = app.page.evaluate(IN_THE_PAGE, ["readPhoto", list(data), deck, {"table": whole}])
        native = read_photo(data, deck, table=whole).to_json()
        assert got.keys() == native.keys() | {"photo"}
        assert (got["groups"], got.get("hands")) == (native["groups"], native.get("hands"))
        for own, theirs in zip(got["cards"], native["cards"], strict=True):
            assert own["label"] == theirs["label"]
            assert np.allclose(*(np.sort(c["corners"], axis=0) for c in (own, theirs)), atol=0.01)
    grid = list((shared / "data/eval/skyjo-composed/photo-000.jpg").read_bytes())
    hands = {"Ana": {"reading": app.page.evaluate(IN_THE_PAGE, ["readPhoto", grid])}}
    game = {"rules": "skyjo", "players": ["Ana", "Ben"], "rounds": [{"hands": hands}]}
    hands["Ben"] = {"sum": 1}
    assert app.page.evaluate(IN_THE_PAGE, ["scoreGame", game])["totals"]["Ana"] == 40
    for line in (shared / "rule-cases.jsonl").read_text().splitlines():
        case = json.loads(line)
        got = app.page.evaluate(IN_THE_PAGE, ["scoreGame", case["game"]])
        if case["expect"].get("refused"):
            assert "round 1" in got["error"]
        else:
            assert got == json.loads(json.dumps(score_game(case["game"]).to_json()))
    both = app.page.evaluate(FROM_A_CANVAS, list(photo("AS 2H 9C")))
    assert both == {"decks": ["standard"] * 2, "value": 12, "drawn": "image/jpeg", "stored": []}
    assert "not a photo" in app.page.evaluate(IN_THE_PAGE, ["readPhoto", [1, 2], "cabo"])["error"]
    assert (
        "no deck"
        in app.page.evaluate(IN_THE_PAGE, ["readPhoto", list(photo("AS")), "tarot"])["error"]
    )


def test_the_site_is_installable_and_carries_its_licences_and_source(app, site):
    ready_offline(app)
    session = app.page.context.new_cdp_session(app.page)
    faults = session.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert [fault for fault in faults if fault["errorId"] != "in-incognito"] == []
    licences = (site / "licences.txt").read_text()
    assert all(
        name in licences
        for name in ("AFFERO", "Mozilla Public", "NumPy", "segno", "Archibald", "Microsoft")
    )
    assert "cardtally/phone/build.py" in zipfile.ZipFile(site / "source.zip").namelist()


def test_the_modules_types_fit_its_use(site, tmp_path):
    use = """import { readPhoto, scoreGame } from "SITE/cardtally.js";
    const reading = await readPhoto(new Blob());
    const rounds = [{ hands: { Ana: { reading } } }];
    const total: number = (await scoreGame({ rules: "cabo", players: ["Ana"], rounds })).totals.Ana;
    // @ts-expect-error
    reading.cards[0].lable;"""
    save(tmp_path / "use.mts", use.replace("SITE", os.path.relpath(site, tmp_path)))
    options = ["--noEmit", "--strict", "--target", "es2022", "--moduleResolution", "bundler"]
    subprocess.run([ROOT / "node_modules/.bin/tsc", *options, "use.mts"], cwd=tmp_path, check=True)


def test_a_new_game_follows_one_whose_start_is_still_waiting(apps, host):
    host.stalled.append("pyodide.asm.wasm")
    app = apps()
    app.start("Cambio", ["Ana", "Ben"])
    app.page.goto(f"{app.url}#/new")
    expect(app.control("Cambio")).to_have_attribute("aria-pressed", "true")
    expect(app.page.get_by_role("textbox", name="Player 2")).to_have_value("Ben")
