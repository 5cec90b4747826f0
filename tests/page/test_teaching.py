"""Teaching a deck in the page."""

from playwright.sync_api import expect

from cardtally.vision.native.photos import to_jpeg
from tests.support import ROOT, Table, deck_of, photo

STORED = (ROOT / "tests/released/deck-1.zip").read_bytes()


def choose(phone, files):
    with phone.page.expect_file_chooser() as chooser:
        phone.tap("Choose a photo")
    chooser.value.set_files(
        [{"name": name, "mimeType": "image/jpeg", "buffer": data} for name, data in files.items()]
    )


def begin(phone, name="Ours"):
    phone.tap("Your decks")
    phone.tap("Teach a deck")
    phone.page.get_by_label("Name of the deck").fill(name)
    return phone.page.locator(".faces button")


def cropped(label):
    return to_jpeg(deck_of("drawn").face(label))


def test_a_deck_from_one_photo_is_used_in_a_game(either):
    faces = begin(either)
    either.give("Photo", photo("1 2 3 4", "drawn"))
    expect(faces).to_have_count(4)
    for place, label in enumerate("1234"):
        faces.nth(place).tap()
        either.look("teach-label")
        either.tap(label, either.dialog)
    either.look("teach")
    either.tap("The labels are right")
    either.sees("Saved: Ours")
    either.sees("Ours (4) · Cabo")
    either.tap("Back")
    either.start("Cabo", ["Ana", "Ben"], Deck="Ours")
    either.give("Photograph: Ana", photo("4 2 4", "drawn", seed=1))
    either.has("Ana", 10)
    expect(either.region("Ana").locator(".doubt")).to_have_count(0)


def test_it_takes_the_pictures_that_the_command_takes(shared, phone):
    faces, paths = begin(phone), sorted((shared / "data/eval/unseen-deck/teach").iterdir())
    choose(phone, {path.name: path.read_bytes() for path in paths})
    expect(faces).to_have_text([path.stem.replace("BACK", "face-down card") for path in paths])
    missing = phone.page.get_by_role("group", name="No picture yet").get_by_role("img")
    expect(missing).to_have_text(["10", "11", "12", "13"])


def test_the_work_outlasts_a_broken_file_a_reload_and_another_deck(phone):
    faces = begin(phone, "  ")
    phone.page.route("**/decks/faces*", lambda route: route.abort())
    choose(phone, {"1.jpg": cropped("1"), "2.jpg": b"junk", "13.jpg": cropped("13")})
    expect(phone.region("13.jpg")).to_be_visible()
    expect(phone.page.locator("footer button")).to_be_disabled()
    phone.page.unroute_all()
    phone.page.reload()
    expect(faces).to_have_text(["1", "13"])
    expect(phone.region("2.jpg")).to_contain_text("not a photo")
    for deck, labels in (("Skyjo", ["1", "?"]), ("Cabo", ["1", "13"])):
        phone.page.get_by_role("combobox", name="Deck").select_option(label=deck)
        expect(faces).to_have_text(labels)
    phone.tap("Back")
    phone.tap("Teach a deck")
    phone.tap("The labels are right")
    phone.sees("The deck needs a name")


def test_a_missed_card_is_marked_and_a_taken_name_is_asked_about(phone, server):
    server.api.post("/decks/import", content=STORED).raise_for_status()
    faces = begin(phone, "ours")
    choose(phone, {"table.jpg": photo("9", "drawn")})
    expect(faces).to_have_count(1)
    for corners in ([(100, 40), (220, 210)], []):
        phone.tap("Add a missed card")
        for x, y in corners:
            phone.dialog.get_by_role("img", name="Photo").tap(position={"x": x, "y": y})
        if not corners:
            phone.tap("Take the whole picture")
        expect(faces).to_have_count(2 if corners else 3)
    for label in ("9", "Leave this card out"):
        phone.tap("unread card")
        phone.tap(label, phone.dialog)
    phone.tap("The labels are right")
    phone.sees("There is a deck called Ours already")
    phone.tap("Add the cards to it")
    phone.sees("Ours (6)")


def test_a_stored_deck_is_extended_relabelled_and_deleted(phone, server):
    phone.tap("Your decks")
    phone.give("Import a deck", STORED, "deck.zip")
    phone.sees("Saved: Ours")
    table = Table(server.api, "cabo", taught="Ours", name="Easter")
    phone.open("Ours (4)")
    phone.tap("Add cards")
    choose(phone, {"8.jpg": cropped("7")})
    phone.tap("The labels are right")
    phone.open("Ours (5)")
    phone.sees("These may have the wrong label")
    phone.look("deck")
    phone.tap("8")
    phone.sees("this looks like a 7")
    phone.tap("7", phone.dialog)
    expect(phone.control("7")).to_be_visible()
    phone.sees_no("These may have the wrong label")
    phone.tap("Delete")
    phone.sees("Unfinished games use it: Easter")
    phone.tap("Delete", phone.dialog)
    phone.sees_no("Ours (5)")
    phone.page.goto(f"{server.url}/#{table.path.replace('s/', '/')}")
    phone.sees("The deck Ours has been deleted")
