"""Changes to a game in progress: once, undone, and by two phones."""

import json
import socket
from contextlib import ExitStack

from cardtally.api import gate
from cardtally.api.listening import lan_addresses, listen
from tests.support import Table, photo, table_photo, wait_for


def named(change, device="phone-one"):
    return {"change": f"change-{change}", "device": device}


def test_a_named_change_applies_once_however_late_it_returns(table, api):
    hand = f"{table.round_path}/hands/0"
    for change, total in (("first", 4), ("second", 5), ("first", 4)):
        api.put(hand, params=named(change), json={"version": 0, "content": {"sum": total}})
    assert (table.hand(0)["value"], table.hand(0)["version"]) == (5, 2)
    rival = api.put(hand, params=named("third", "phone-two"), json={"version": 0, "content": {}})
    assert (rival.status_code, rival.json()["note"]["code"]) == (409, "hand_changed")


def test_an_undo_leaves_other_phones_work_alone(table, api):
    table.put(0, {"sum": 1})
    body = {"version": 1, "content": {"sum": 2}}
    api.put(f"{table.round_path}/hands/0", params=named("first"), json=body)
    table.put(1, {"sum": 7})
    api.post(f"{table.path}/undo/change-first", params=named("second")).raise_for_status()
    assert [table.hand(player)["value"] for player in (0, 1)] == [1, 7]
    api.put(f"{table.round_path}/hands/0", params=named("third"), json=body | {"version": 3})
    table.put(0, {"sum": 9})
    assert api.post(f"{table.path}/undo/change-third", params=named("fourth")).status_code == 409
    assert table.hand(0)["value"] == 9


def test_a_sum_does_not_hide_a_photo_that_its_sender_has_not_seen(api):
    table = Table(api, "buraco")
    table.shoot(0, photo("4C 5C 6C |"))
    body = {"version": 0, "content": {"sum": 5}, "photos": []}
    assert api.put(f"{table.round_path}/hands/0", json=body).status_code == 409


def test_a_photo_sent_again_under_the_other_role_moves(api):
    table = Table(api, "buraco")
    for role in ("table", "hand"):
        table.upload(0, photo("4C 5C 6C |"), role=role).raise_for_status()
    assert [each["role"] for each in table.hand(0)["photos"]] == ["hand"]


def test_a_preview_stores_nothing_and_a_rule_that_breaks_a_hand_is_refused(api):
    table = Table(api, "cambio-english", options={"rounds": 3})
    table.put(0, {"entries": [{"label": "JOKER"}, {"label": "Q"}]})
    table.put(1, {"sum": 3})
    table.confirm().raise_for_status()
    change = {"options": {"values": {"Q": 12}}}
    assert api.post(f"{table.path}/preview", json=change).json()["score"]["totals"]["Ana"] == 12
    assert "no JOKER" in api.patch(table.path, json={"options": {"jokers": 0}}).json()["error"]
    assert table.game()["score"]["totals"]["Ana"] == 10


def test_standings_match_names_across_spellings_and_keep_games_apart(api):
    Table(api, "cambio").play(1, 5)
    Table(api, "cambio", players=["ben", "Cy"]).play(2, 9)
    Table(api, "skyjo").play(3, 4)
    rows = {
        (kind["game"], row["player"].lower()): (row["played"], row["won"], row["points"])
        for kind in api.get("/standings").json()
        for row in kind["players"]
    }
    assert (rows["cambio", "ben"], rows["skyjo", "ben"], len(rows)) == ((2, 1, 7), (1, 0, 4), 5)


def test_an_export_keeps_its_name_and_date_and_marks_the_winner(api):
    file = {
        "rules": "cambio",
        "players": ["Ana", "Ben"],
        "name": "Påske",
        "created": "2026-04-05T20:00Z",
    }
    file["rounds"] = [{"hands": {"Ana": {"sum": 1}, "Ben": {"sum": 2}}}]
    path = f"/games/{api.post('/games/import', json=file).json()['id']}"
    exported = api.get(f"{path}/export.json")
    assert exported.json()["created"] == "2026-04-05T20:00:00+00:00"
    assert "P%C3%A5ske-2026-04-05.json" in exported.headers["content-disposition"]
    assert api.get(f"{path}/export.csv?language=de").text.splitlines()[1].endswith(';"ja"')


def test_the_revision_moves_only_with_a_change(table, api):
    before = api.get("/revision").json()
    table.game()
    assert api.get("/revision").json() == before
    table.put(0, {"sum": 1})
    assert api.get("/revision").json()["revision"] > before["revision"]


def test_the_seating_is_remembered_as_a_guess(table, api):
    def shoot(hands):
        table.open_next()
        url = f"{table.round_path}/table/photos/photo-of-{hands[0][:2]}"
        api.put(url, files={"photo": table_photo(hands)}).raise_for_status()
        wait_for(lambda: table.hand(0)["status"] != "reading")
        return api.get(table.round_path).json()

    first = shoot(("AS 2H 3C", "4D 5S 6H"))
    assert table.confirm().json()["note"]["code"] == "whose_hands"
    hands = [hand | {"player": 1 - hand["player"]} for hand in first["table"]["hands"]]
    seats = {"photo": "photo-of-AS", "version": first["version"] + 1, "hands": hands}
    api.put(f"{table.round_path}/table", json=seats).raise_for_status()
    assert table.confirm().json()["score"]["totals"] == {"Ana": 15, "Ben": 6}
    second = shoot(("2C 3D 4H", "7C 8D 9S"))
    assert (second["table"]["settled"], [hand["value"] for hand in second["hands"]]) == (
        False,
        [24, 9],
    )


def test_a_full_temporary_folder_gives_503(table, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("tempfile.SpooledTemporaryFile.rollover", full)
    refused = table.upload(0, photo("AS") + bytes(2_000_000))
    assert (refused.status_code, refused.json()["note"]["code"]) == (503, "storage_full")


def test_stalled_uploads_time_out_and_free_their_places(server):
    table = Table(server.api, "cambio")
    start = (
        "POST /api/v1/read?deck=cabo HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 9999\r\n"
        "Content-Type: multipart/form-data; boundary=x\r\n\r\n"
    )
    with ExitStack() as stack:
        senders = []
        for _ in range(gate.MOST_UPLOADS_EACH + 1):
            address = ("127.0.0.1", server.port)
            senders.append(stack.enter_context(socket.create_connection(address, 60)))
            senders[-1].sendall(start.encode())
        statuses = sorted(each.recv(100).split()[1] for each in senders)
        assert statuses == [b"408"] * gate.MOST_UPLOADS_EACH + [b"429"]
        assert table.upload(0, photo("AS")).status_code == 202


def test_connections_do_not_wait_for_acknowledgements():
    with (
        listen("127.0.0.1", 0) as listener,
        socket.create_connection(listener.getsockname()),
        listener.accept()[0] as accepted,
    ):
        assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
    assert all(":" in address for address in lan_addresses(ipv6=True))


def test_a_version_given_as_text_is_understood(api):
    file = {"version": "1", "rules": "cabo", "players": ["A", "B"]}
    assert api.post("/score", content=json.dumps(file)).status_code == 200


def test_a_late_guest_is_undone_until_they_have_a_hand(table, api):
    names = table.game()["players"]
    table.put(0, {"sum": 1})
    for change in ("first", "second"):
        joined = api.patch(table.path, params=named(change), json={"players": [*names, "Cy"]})
        joined.raise_for_status()
        if change == "first":
            api.post(f"{table.path}/undo/change-first").raise_for_status()
            assert (table.game()["players"], table.hand(0)["value"]) == (names, 1)
    table.put(2, {"sum": 4})
    assert api.post(f"{table.path}/undo/change-second").status_code == 409
    assert table.hand(2)["value"] == 4
