"""A game file, a stored game and a batch give the same rounds the same points and questions."""

import json

from cardtally import Note
from tests.support import Table, photo, save, wait_for

NAMES = (("Ana", "Ana.caller"), ("Ben", "Ben"))


def sentences(notes):
    """Whose doubt it is, and what it says, whichever photo it names.

    The store keeps a photo as a new JPEG, in which a faint trace of a card may come or go.
    """
    firm = (each for each in notes if each["code"] != "maybe_missed")
    return sorted((each["player"], str(Note(**each).bare)) for each in firm)


def as_file(cli, folder, rules, rounds):
    played = [
        {
            "caller": "Ana",
            "hands": {name: {"photo": f"{number}/{stem}.jpg"} for name, stem in NAMES},
        }
        for number in range(1, len(rounds) + 1)
    ]
    file = {"rules": rules, "players": ["Ana", "Ben"], "rounds": played, "play_on": True}
    return cli("score", save(folder / "game.json", json.dumps(file)), "--json").json


def as_stored(server, rules, rounds):
    table, points, asked = Table(server.api, rules), [], []
    server.api.patch(table.path, json={"play_on": True})
    for hands in rounds:
        table.open_next()
        server.api.patch(table.round_path, json={"caller": 0})
        for player, data in enumerate(hands):
            table.upload(player, data).raise_for_status()
        wait_for(lambda: "reading" not in [table.hand(player)["status"] for player in (0, 1)])
        seen = [table.hand(player) for player in (0, 1)]
        points.append({hand["player"]: hand["points"] for hand in seen})
        asked += (doubt | {"player": hand["player"]} for hand in seen for doubt in hand["doubts"])
        for player, hand in enumerate(seen):
            looked = {"checked": hand["content"]["applied"]}
            dismissed = {"accepted": [doubt["code"] for doubt in hand["doubts"]]}
            table.put(player, hand["content"] | looked | dismissed).raise_for_status()
        table.confirm(0).raise_for_status()
    return points, asked


def test_three_ways_agree(cli, server, shared, tmp_path):
    rules = "cabo"
    seats = sorted((shared / "data/eval/cabo-seat").glob("*.jpg"))
    half = (shared / "faults/viewfinder/half-a-hand.jpg").read_bytes()
    rounds = [
        (seats[0].read_bytes(), seats[1].read_bytes()),
        (half, photo("3 9 11", "cabo")),
        (photo("1 2 5 8", "cabo"), photo("1 2 5 8", "cabo", seed=1)),
        (seats[0].read_bytes(), photo("0 4", "cabo")),
    ]
    for number, hands in enumerate(rounds, 1):
        for (_, stem), data in zip(NAMES, hands, strict=True):
            save(tmp_path / "game" / str(number) / f"{stem}.jpg", data)
    file = as_file(cli, tmp_path / "game", rules, rounds)
    batch = cli("batch", tmp_path / "game", "--rules", rules, "--play-on", "--json").json
    points, asked = as_stored(server, rules, rounds)
    assert [each["points"] for each in file["rounds"]] == points
    assert [each["points"] for each in batch["rounds"]] == points
    assert sentences(file["notes"]) == sentences(batch["notes"]) == sentences(asked)
    assert {"at_edge", "same_hand", "same_photo"} <= {each["code"] for each in asked}
