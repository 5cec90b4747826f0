"""Cut connections, reloads and second phones."""

import json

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


def cut(phone):
    """The page itself still loads, but no change gets through."""
    phone.page.route("**/rounds/**?change=*", lambda route: route.abort())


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
    expect(first.page.get_by_role("button", name="Ben", pressed=True)).to_be_visible()


def test_entries_show_at_once_and_survive_a_reload(phone):
    phone.start("Cabo", ["Ana", "Ben", "Cy"])
    phone.page.context.set_offline(True)
    phone.type_sum("Ana", 4)
    phone.type_sum("Ben", 5)
    phone.tap("Tap in the cards: Cy")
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


def test_a_change_whose_answer_is_lost_applies_once(phone, server):
    phone.start("Cambio", ["Ana", "Ben"])
    lost = []

    def lose_the_first_answer(route):
        if route.request.url in lost:
            return route.continue_()
        lost.append(route.request.url)
        route.fetch()
        return route.abort()

    phone.page.route("**/*?change=*", lose_the_first_answer)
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
    first.tap("Delete this round")
    first.tap("Delete", first.dialog)
    second.sees("That round has been deleted")
    second.is_at("Score sheet")


def test_two_phones_change_the_rules_and_the_second_is_asked(phones):
    first, second = phones(), phones()
    game = {"rules": "cabo", "players": ["Ana", "Ben"]}
    first.give("Import a game", json.dumps(game).encode(), "game.json")
    first.tap("Players and rules")
    first.is_at("Players and rules")
    second.page.goto(first.page.url)
    second.page.get_by_label("Player 2").fill("Benno")
    first.page.get_by_label("Player 2").fill("Bea")
    first.tap("Save")
    first.sees("Bea")
    second.tap("Save")
    second.sees("somebody else has changed this game")
    second.tap("Keep theirs")
    expect(second.page.get_by_role("list", name="Standings")).to_contain_text("Bea")
