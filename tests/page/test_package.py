"""The browser module as `npm pack` gives it, in a page outside the checkout."""

import json
import shutil
import subprocess
import tarfile

import pytest

import cardtally
from tests.page.phone import new_context
from tests.sites import Host
from tests.support import ROOT, black_photo, photo, save

PAGE = """<!doctype html>
<script type="importmap">{"imports": {"cardtally": "./node_modules/cardtally/ENTRY"}}</script>
<script type="module">
  import * as cardtally from "cardtally";
  Object.assign(window, cardtally, { file: async (name) => (await fetch(name)).blob() });
  window.labels = ({ cards }) => cards.map(({ label }) => label).sort().join(" ");
</script>"""
SCAN = """async (names) => {
  const canvas = document.createElement("canvas");
  async function* film() {
    for (const name of names) {
      const image = await createImageBitmap(await file(name));
      Object.assign(canvas, { width: image.width, height: image.height });
      canvas.getContext("2d").drawImage(image, 0, 0);
      yield canvas;
    }
  }
  const hands = await Array.fromAsync(scan(film(), "standard", { rules: "cambio" }));
  return hands.map((hand) => [hand.frame, labels(hand), hand.score.value]);
}"""


@pytest.fixture(scope="module")
def project(site, tmp_path_factory):
    """Somebody's folder, with the package unpacked as npm would, and a page that imports it."""
    checkout, own = tmp_path_factory.mktemp("checkout"), tmp_path_factory.mktemp("project")
    for name in ("package.json", ".gitignore", "LICENSE", "README.md"):
        shutil.copy(ROOT / name, checkout)
    shutil.copytree(site, checkout / "site")
    save(checkout / "Makefile", "site:\n")  # `npm pack` makes it, and here it is made
    pack = ["npm", "pack", "--offline", "--no-update-notifier", "--cache", checkout / "cache"]
    subprocess.run(pack, cwd=checkout, check=True, capture_output=True)
    with tarfile.open(checkout / f"cardtally-{cardtally.__version__}.tgz") as packed:
        for member in packed:
            path = own / member.name.replace("package", "node_modules/cardtally", 1)
            save(path, packed.extractfile(member).read())
    manifest = json.loads((own / "node_modules/cardtally/package.json").read_text())
    assert "dependencies" not in manifest
    save(own / "index.html", PAGE.replace("ENTRY", manifest["exports"]["."]["default"]))
    return own


@pytest.fixture
def page(browser, tabs, project):
    host = Host(project).start()
    yield tabs(new_context(browser), host.url).page
    host.stop()


def test_a_page_preloads_reads_with_a_taught_deck_and_disposes(page, project):
    save(project / "hand.jpg", photo("AS 2H 9C"))
    save(project / "deck.zip", (ROOT / "tests/released/deck-1.zip").read_bytes())
    shares = page.evaluate("""async () => {
      const shares = [];
      await preload({ onProgress: (share) => shares.push(share) });
      return shares;
    }""")
    assert (shares[0], shares[-1], sorted(shares)) == (0, 1, shares)
    assert len(set(shares)) > 3
    assert page.evaluate("file('hand.jpg').then(readPhoto).then(labels)") == "2H 9C AS"

    deck = page.evaluate("file('deck.zip').then(addDeck)")
    taught = " ".join(sorted({each["label"] for each in deck["examples"]} - {"BACK"}))
    save(project / "taught.jpg", photo(taught, "stored"))
    read = """async ({ deck, name }) => readPhoto(await file("taught.jpg"), deck, { taught: name })
      .then(labels, (error) => error.message)"""
    assert page.evaluate(read, deck) == taught

    (worker,) = page.workers
    worker.evaluate("() => { self.createImageBitmap = () => { throw new Error('odd'); }; }")
    assert "odd" in page.evaluate(read, deck)
    assert page.evaluate(read, deck) == taught  # a new worker, which has the deck again

    with page.workers[-1].expect_event("close"):
        page.evaluate("dispose()")
    assert deck["name"] in page.evaluate(read, deck)  # an error, since it is forgotten


def test_scan_takes_each_hand_once_as_python_does(page, project):
    photos = {"first": photo("AS 2H 9C"), "none": black_photo(), "second": photo("4D 5S")}
    for name, data in photos.items():
        save(project / name, data)
    film = ["first"] * 6 + ["none"] * 2 + ["second"] * 5
    first, second = (number for number, _ in cardtally.scan(map(photos.get, film), "standard"))
    assert page.evaluate(SCAN, film) == [[first, "2H 9C AS", 12], [second, "4D 5S", 9]]


def test_the_package_has_types(project):
    use = """import { addDeck, dispose, preload, scan } from "cardtally";
    await preload({ onProgress: (share) => share.toFixed() });
    const { name } = await addDeck(new Blob());
    for await (const hand of scan([new Blob()], name)) hand.frame.toFixed();
    // @ts-expect-error
    dispose(1);"""
    save(project / "use.mts", use)
    options = ["--noEmit", "--strict", "--target", "es2022", "--moduleResolution", "bundler"]
    subprocess.run([ROOT / "node_modules/.bin/tsc", *options, "use.mts"], cwd=project, check=True)
