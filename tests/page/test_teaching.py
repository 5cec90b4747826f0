"""Teaching a deck in the page."""

import base64

import pytest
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
    phone.more("Your decks")
    phone.tap("Teach a deck")
    phone.page.get_by_label("Name of the deck").fill(name)
    return phone.page.locator(".faces button")


def cropped(label):
    return to_jpeg(deck_of("drawn").face(label))


def play(phone):
    """From the end of teaching to a new game of Ana and Ben, with the deck called whole."""
    expect(phone.page.get_by_role("progressbar", name="Learning what")).to_have_count(0)
    phone.page.get_by_label("My deck has no other cards").tap()
    phone.sees_no("every hand is asked about")
    phone.tap("Play with this deck")
    for place, name in enumerate(("Ana", "Ben")):
        phone.page.locator(".players input").nth(place).fill(name)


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
    either.sees("every hand is asked about")
    either.look("teach-offer")
    play(either)
    either.begin()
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
    for place, label in enumerate(("9", "9", "Leave this card out")):
        faces.nth(place).tap()
        phone.tap(label, phone.dialog)
    phone.tap("The labels are right")
    phone.sees("There is a deck called Ours already")
    phone.tap("Add the cards to it")
    phone.sees("Play with this deck")
    phone.tap("Back")
    phone.sees("Ours (6)")


def test_a_stored_deck_is_extended_relabelled_and_deleted(phone, server):
    phone.more("Your decks")
    phone.give("Import a deck", STORED, "deck.zip")
    phone.sees("Saved: Ours")
    table = Table(server.api, "cabo", taught="Ours", name="Easter")
    phone.open("Ours (4)")
    phone.tap("Add cards")
    choose(phone, {"8.jpg": cropped("7")})
    phone.tap("The labels are right")
    phone.tap("Some pictures may have the wrong label", exact=False)
    phone.open("Ours (5)")
    phone.sees("These may have the wrong label")
    phone.look("deck")
    phone.tap("8")
    phone.sees("this looks like a 7")
    phone.tap("7", phone.dialog)
    expect(phone.control("7")).to_be_visible()
    phone.sees_no("These may have the wrong label")
    # In order, and then the one correction.
    expect(phone.page.locator(".faces button")).to_have_text(["1", "2", "3", "7", "4"])
    phone.tap("7")
    phone.tap("Forget this example")
    phone.sees("Ours (4)")
    expect(phone.page.locator(".faces button:visible")).to_have_count(4)
    phone.tap("Delete")
    phone.sees("Unfinished games use it: Easter")
    phone.tap("Delete", phone.dialog)
    phone.sees_no("Ours (4)")
    phone.page.goto(f"{server.url}/#{table.path.replace('s/', '/')}")
    phone.sees("The deck Ours has been deleted")


@pytest.mark.parametrize(
    ("name", "deck", "shown"), [("-2", "Skyjo", "−2"), ("AS", "standard", "A♠")]
)
def test_a_files_name_counts_for_the_deck_that_is_chosen_later(phone, name, deck, shown):
    faces = begin(phone)
    choose(phone, {f"{name}.jpg": cropped("7")})
    expect(faces).to_have_text(["?"])
    phone.page.get_by_role("combobox", name="Deck").select_option(label=deck)
    expect(faces).to_contain_text([shown])


def test_a_deck_of_ones_own_gets_a_game_and_scores_a_round_from_a_photo(either):
    faces = begin(either, "Zoo")
    either.page.get_by_role("combobox", name="Deck").select_option(label="Labels of my own")
    choose(
        either, {"Red fox.jpg": cropped("1"), "IMG_0001.jpg": cropped("2"), "+2.jpg": cropped("3")}
    )
    expect(faces).to_have_text(["Red fox", "?", "+2"])
    either.tap("unread card")
    either.dialog.get_by_label("Its name or number").fill("2C")
    either.look("teach-own")
    either.tap("Save", either.dialog)
    either.tap("The labels are right")
    for label, choice in {"Points for Red fox": "5", "Points for 2C": "−3"}.items():
        either.page.get_by_role("combobox", name=label, exact=True).select_option(label=choice)
    either.look("teach-offer-own")
    play(either)
    either.page.get_by_label("What is it called?").fill("Safari")
    either.page.get_by_label("Number of rounds").fill("1")
    either.look("setup-own")
    either.begin()
    either.give_hand("Ana", photo("1 3 2 1", "drawn", seed=1))
    either.has("Ana", 9)
    either.page.reload()
    for label in ("Red fox", "2C"):
        expect(either.region("Ana").get_by_role("img", name=label).first).to_have_text(label)
    either.look("round-own")
    either.type_sum("Ben", 20)
    either.confirm()
    either.sees("Ana wins!")
    either.page.goto(f"{either.url}#/new")
    expect(either.page.get_by_role("button", name="Safari", pressed=True)).to_be_visible()


def test_a_deck_is_fitted_behind_a_progress_bar_and_a_doubt_can_be_dismissed(phone, server):
    faces = [{"label": n, "jpeg": base64.b64encode(cropped(n)).decode()} for n in "12347"]
    faces[-1]["label"] = "8"
    server.api.post("/decks", json={"name": "Ours", "deck": "cabo", "faces": faces})
    held = []
    phone.page.route("**/fit", lambda route: route.fallback() if held else held.append(route))
    phone.more("Your decks")
    phone.open("Ours (5)")
    expect(phone.page.get_by_role("progressbar", name="Learning what")).to_be_visible()
    held[0].continue_()
    phone.sees("These may have the wrong label")
    expect(phone.page.get_by_role("progressbar")).to_have_count(0)
    phone.tap("8")
    phone.tap("The label is right", phone.dialog)
    phone.sees_no("These may have the wrong label")


def test_own_labels_that_look_like_a_standard_decks_get_their_own_values(phone, server):
    jpegs = (base64.b64encode(cropped(each)).decode() for each in "12")
    faces = [{"label": label, "jpeg": next(jpegs)} for label in ("K", "+2")]
    server.api.post("/decks", json={"name": "Zoo", "faces": faces}).raise_for_status()
    phone.fill_in("Another game", ["Ana", "Ben"])
    phone.open("Cards and scoring")
    phone.page.get_by_role("combobox", name="Deck", exact=True).select_option(label="Zoo")
    values = phone.page.get_by_role("combobox", name="Points for")
    expect(values.locator("option:checked")).to_have_text(["10", "2"])


def test_a_built_in_decks_name_is_refused_with_its_reason(phone):
    faces = begin(phone, "Uno")
    phone.page.get_by_role("combobox", name="Deck").select_option(label="Labels of my own")
    choose(phone, {"fox.jpg": cropped("1")})
    expect(faces).to_have_text(["fox"])
    phone.tap("The labels are right")
    phone.sees("Uno is the name of a built-in deck")
    expect(phone.dialog).to_have_count(0)


def test_a_deleted_game_leaves_what_it_taught(phone):
    phone.start("Cambio", ["Ana", "Ben"])
    phone.give("Photograph: Ana", photo("AS 7H"))
    phone.has("Ana", 8)
    phone.open_hand("Ana")
    phone.fix("7 of hearts", "4 of hearts")
    phone.leave_hand()
    phone.play(Ben=9)
    phone.tap("Back")
    phone.tap("Delete:", exact=False)
    phone.sees("What your decks have learnt from it stays")
    phone.tap("Delete", phone.dialog)
    phone.sees("Try an example")
    phone.more("Your decks")
    phone.sees("Corrections (standard) (1)")


def test_a_round_says_that_its_deck_is_gone_and_reads_again_once_it_is_back(phone, server):
    faces = [{"label": n, "jpeg": base64.b64encode(cropped(n)).decode()} for n in "1234"]
    deck = server.api.post("/decks", json={"name": "Ours", "deck": "cabo", "faces": faces}).json()
    server.api.patch(f"/decks/{deck['id']}", json={"called_whole": True})
    exported = server.api.get(f"/decks/{deck['id']}/export.zip").content
    table = Table(server.api, "cabo", taught="Ours")
    server.api.delete(f"/decks/{deck['id']}")
    phone.page.goto(f"{server.url}/#{table.round_path.replace('s/', '/')}")
    phone.give("Photograph: Ana", photo("4 2 4", "drawn", seed=1))
    phone.sees("the deck Ours has been deleted")
    server.api.post("/decks/import", content=exported).raise_for_status()
    phone.sees_no("has been deleted")
    phone.has("Ana", 10)
