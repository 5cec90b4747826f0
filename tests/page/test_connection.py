"""Cut connections, reloads and second phones."""

from playwright.sync_api import expect

from tests.support import Table, photo

STORE_AS_VERSION_1 = """async ([path, bytes]) => {
  await new Promise((done) => (indexedDB.deleteDatabase("cardtally").onsuccess = done));
  const opening = indexedDB.open("cardtally", 1);
  const file = new File([new Uint8Array(bytes)], "image.jpg");
  const upload = { path, player: 1, role: "table", version: 0, id: "a".repeat(24), time: 1, file };
  opening.onupgradeneeded = () =>
    opening.result.createObjectStore("uploads", { keyPath: "id" }).put(upload);
  await new Promise((done) => (opening.onsuccess = done));
  opening.result.close();
}"""
STORE_AS_VERSION_2 = """async (changes) => {
  await new Promise((done) => (indexedDB.deleteDatabase("cardtally").onsuccess = done));
  const opening = indexedDB.open("cardtally", 2);
  opening.onupgradeneeded = () => {
    const store = opening.result.createObjectStore("changes", { keyPath: "id" });
    for (const change of changes)
      store.put({ ...change, photo: change.photo && new Uint8Array(change.photo).buffer });
  };
  await new Promise((done) => (opening.onsuccess = done));
  opening.result.close();
}"""
HOLD_UP_WRITES = """async () => {
  const opening = indexedDB.open("cardtally");
  await new Promise((done) => (opening.onsuccess = done));
  const store = opening.result.transaction("changes", "readwrite").objectStore("changes");
  const stayOpen = () => window.released || (store.count().onsuccess = stayOpen);
  stayOpen();
}"""
CONTENT = {"entries": [], "applied": [], "checked": [], "accepted": [], "dirty": [], "points": None}
TYPED_IN_VERSION_2 = {"version": 0, "photos": None, "content": CONTENT | {"sum": 4}}
RETYPED_IN_VERSION_2 = {"version": 0, "photos": None, "content": CONTENT | {"sum": 44}}


def cut(phone):
    """The page itself still loads, but no change gets through."""
    phone.page.route("**/changes?*", lambda route: route.abort())


def test_a_caller_named_offline_asks_before_it_replaces_another(phones):
    first, second = phones(), phones()
    first.start("Cabo", ["Ana", "Ben"])
    second.page.goto(first.page.url)
    second.is_at("Round 1")
    second.page.context.set_offline(True)
    second.call("Ben")
    expect(second.page.get_by_role("button", name="Ben", pressed=True)).to_be_visible()
    first.call("Ana")
    first.type_sum("Ana", 1)
    first.sees_no("Saving")
    second.page.context.set_offline(False)
    second.sees("somebody else has named another caller")
    expect(second.page.get_by_role("button", name="Ana", pressed=True)).to_be_visible()
    second.look("conflict")
    second.tap("Use mine")
    expect(first.page.locator("details.caller summary")).to_contain_text("Ben")


def test_entries_show_at_once_and_survive_a_reload(phone):
    phone.start("Cabo", ["Ana", "Ben", "Cy"])
    phone.page.context.set_offline(True)
    phone.type_sum("Ana", 4)
    phone.type_sum("Ben", 5)
    phone.start_tapping("Cy")
    phone.tap("7", phone.dialog)
    expect(phone.dialog.get_by_role("img", name="7")).to_be_visible()
    expect(phone.dialog.get_by_text("No connection")).to_be_visible()
    phone.look("offline")
    phone.tap("Done", phone.dialog)
    phone.leave_hand()
    cut(phone)
    phone.page.context.set_offline(False)
    phone.page.reload()
    phone.has("Ben", 5)
    phone.page.unroute_all()
    phone.confirm("Nobody")
    phone.totals(4, 5, 7)


def test_an_entry_shows_only_once_it_is_stored(app):
    app.start("Cabo", ["Ana", "Ben"])
    app.page.evaluate(HOLD_UP_WRITES)
    app.key_in("Ana", 4)
    app.enter()
    app.page.evaluate("import('./web/js/sync/answers.js').then((page) => void page.redrawView())")
    assert app.region("Ana").locator(".number").count() == 0
    app.page.evaluate("window.released = true")
    app.has("Ana", 4)
    app.page.reload()
    app.has("Ana", 4)


def test_storage_that_never_answers_does_not_freeze_the_page(phone):
    phone.start("Cabo", ["Ana", "Ben"])
    phone.page.evaluate(HOLD_UP_WRITES)
    phone.key_in("Ana", 4)
    phone.enter()
    phone.has("Ana", 4)
    phone.page.evaluate("window.released = true")
    phone.page.reload()
    phone.has("Ana", 4)


def test_a_change_whose_answer_is_lost_applies_once(phone, server):
    phone.start("Cambio", ["Ana", "Ben"])
    lost = []

    def lose_the_first_answer(route):
        if route.request.url in lost:
            return route.continue_()
        lost.append(route.request.url)
        route.fetch()
        return route.abort()

    phone.page.route("**/*change=*", lose_the_first_answer)
    phone.give("Photograph: Ana", photo("AS 2H"))
    phone.play(Ben=9)
    phone.totals(3, 9)
    (game,) = server.api.get("/games").json()
    assert (game["rounds"], len(lost)) == (1, 4)


def test_a_photo_that_waited_in_version_1_is_sent(phone, server):
    table = Table(server.api, "cambio")
    phone.page.goto(f"{server.url}/icon.svg")
    phone.page.evaluate(STORE_AS_VERSION_1, [table.round_path, list(photo("4C 5D"))])
    phone.page.goto(f"{server.url}/#{table.round_path.replace('s/', '/')}")
    phone.has("Ben", 9)


def test_a_deleted_round_is_explained_to_the_other_phone(phones):
    first, second = phones(), phones()
    first.start("Cabo", ["Ana", "Ben"])
    first.type_sum("Ana", 3)
    second.page.goto(first.page.url)
    second.has("Ana", 3)
    first.in_round("Delete this round")
    first.tap("Delete", first.dialog)
    second.sees("That round has been deleted")
    second.is_at("Score sheet")


def settings_on_both(phones):
    first, second = phones(), phones()
    first.import_game({"rules": "cabo", "players": ["Ana", "Ben"]})
    first.tap("Players and rules")
    first.is_at("Players and rules")
    second.page.goto(first.page.url)
    second.is_at("Players and rules")
    return first, second


def set_target(phone, target):
    phone.open("House rules")
    phone.page.get_by_label("Total that ends the game").fill(str(target))
    phone.tap("Save")
    phone.tap("Change the rules")
    phone.is_at("Score sheet")


def test_one_phone_sets_the_target_and_another_renames_a_player(phones):
    first, second = settings_on_both(phones)
    set_target(first, 70)
    first.sees("Total that ends the game: 70")
    second.page.get_by_label("Player 2", exact=True).fill("Benno")
    second.tap("Save")
    for phone in (first, second):
        phone.sees("Benno")
        phone.sees("Total that ends the game: 70")


def test_two_phones_set_one_rule_and_the_second_is_asked(phones):
    first, second = settings_on_both(phones)
    second.open("House rules")
    second.page.get_by_label("Total that ends the game").fill("80")
    second.tap("Save")
    expect(second.dialog).to_be_visible()
    set_target(first, 70)
    first.sees("Total that ends the game: 70")
    second.tap("Change the rules")
    second.sees("somebody else has changed this game")
    second.tap("Use mine")
    first.sees("Total that ends the game: 80")


def test_offline_a_rename_and_then_a_guest_both_hold(phone):
    phone.import_game({"rules": "cabo", "players": ["Ana", "Bne"]})
    phone.tap("Players and rules")
    phone.is_at("Players and rules")
    phone.page.context.set_offline(True)
    phone.page.get_by_label("Player 2", exact=True).fill("Ben")
    phone.tap("Save")
    phone.tap("Players and rules")
    expect(phone.page.get_by_label("Player 2", exact=True)).to_have_value("Ben")
    phone.tap("Add a player")
    phone.page.get_by_label("Player 3", exact=True).fill("Cy")
    phone.tap("Save")
    phone.page.context.set_offline(False)
    expect(phone.page.locator(".standings b")).to_have_text(["Ana", "Ben", "Cy"])


def test_hands_typed_offline_come_back_with_their_deleted_round(phones):
    first, second = phones(), phones()
    first.start("Cabo", ["Ana", "Ben"])
    first.type_sum("Ana", 3)
    second.page.goto(address := first.page.url)
    second.has("Ana", 3)
    second.page.context.set_offline(True)
    second.type_sum("Ben", 8)
    first.in_round("Delete this round")
    first.tap("Delete", first.dialog)
    first.sees("Round 1 was deleted")
    first.sees_no("Saving")
    second.page.context.set_offline(False)
    second.sees("Yours: Ben: 8")
    second.page.reload()
    second.sees("Yours: Ben: 8")
    second.look("kept-entry")
    first.tap("Undo")
    second.sees_no("Yours: Ben: 8")
    first.page.goto(address)
    first.has("Ben", 8)


def test_an_undo_that_another_phone_has_built_on_is_refused(phones):
    first, second = phones(), phones()
    first.start("Cabo", ["Ana", "Ben"])
    first.play(Ana=1, Ben=2)
    second.page.goto(first.page.url)
    second.enter_round(2)
    second.play(Ana=3, Ben=4)
    first.totals(4, 6)
    first.tap("Undo")
    first.sees("this can no longer be undone")
    first.totals(4, 6)


def test_changes_that_waited_in_version_2_are_sent(phone, server):
    table, drawn = Table(server.api, "cambio"), list(photo("4C 5D"))
    at, game = table.round_path, table.path
    requests = [
        ("game", "PATCH", game, {"body": {"name": "Easter", "players": ["Ana", "Bea"]}}),
        ("hand", "PUT", f"{at}/hands/0", {"player": 0, "body": TYPED_IN_VERSION_2}),
        (
            "photo",
            "PUT",
            f"{at}/hands/1/photos/photo-0001",
            {"player": 1, "query": {"role": "table", "version": 0}, "photo": drawn},
        ),
        ("round", "PATCH", at, {"body": {"caller": 0, "version": 0}}),
        ("hand", "PUT", f"{at}/hands/0", {"player": 0, "body": RETYPED_IN_VERSION_2}),
        ("other", "POST", f"{game}/undo/change-0004", {}),
    ]
    changes = [
        {"id": f"change-{time:04}", "time": time, "device": "old-phone", "target": path}
        | {"kind": kind, "method": method, "path": path, **more}
        for time, (kind, method, path, more) in enumerate(requests)
    ]
    phone.page.goto(f"{server.url}/icon.svg")
    phone.page.evaluate(STORE_AS_VERSION_2, changes)
    phone.page.goto(f"{server.url}/#{at.replace('s/', '/')}")
    phone.has("Bea", 9)
    phone.confirm()
    phone.totals(4, 9)
    assert (table.game()["name"], table.game()["score"]["rounds"][0]["caller"]) == ("Easter", "Ana")
