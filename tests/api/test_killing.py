import contextlib
import itertools
import threading

import httpx

from tests.support import Table, photo, wait_for


def test_a_killed_server_loses_nothing_it_acknowledged(server):
    """Three phones play as fast as they can, and the server is killed under them three times."""
    tables = [Table(server.api, "cambio", options={"rounds": 999}) for _ in range(3)]
    photos, edits, confirmed = [], [], []
    seeds = itertools.count()  # the photo of an earlier round would be asked about

    def play(table):
        with contextlib.suppress(httpx.TransportError):
            for _ in range(200):
                table.open_next()
                if not table.hand(0)["photos"]:
                    photos.append(
                        (
                            table.round_path,
                            table.upload(0, photo("AS 2H", seed=next(seeds)))
                            .raise_for_status()
                            .json()["hands"][0]["photos"][0]["id"],
                        )
                    )
                edits.append(
                    (
                        table.round_path,
                        table.put(1, {"sum": 7}).raise_for_status().json()["hands"][1]["version"],
                    )
                )
                if table.confirm().status_code == 200:
                    confirmed.append(table.round_path)

    for wanted in (2, 5, 9):
        phones = [threading.Thread(target=play, args=[table]) for table in tables]
        for phone in phones:
            phone.start()
        wait_for(lambda wanted=wanted: len(confirmed) >= wanted)
        server.kill()
        for phone in phones:
            phone.join()
        server.start()
        for table in tables:
            table.api = server.api

    def hands(path):
        return server.api.get(path).json()["hands"]

    for path, key in photos:
        wait_for(lambda path=path: hands(path)[0]["value"] == 3)
        assert hands(path)[0]["photos"][0]["id"] == key
    assert all(
        hands(path)[1]["version"] >= version and hands(path)[1]["value"] == 7
        for path, version in edits
    )
    assert all(server.api.get(path).json()["confirmed"] for path in confirmed)
    for game in (table.game() for table in tables):
        done = len(game["rounds"]) - 1
        assert [played["confirmed"] for played in game["rounds"]] == [True] * done + [False]
        assert game["score"]["totals"] == {"Ana": 3 * done, "Ben": 7 * done}
