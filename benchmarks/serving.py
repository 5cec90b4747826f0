"""The server on loopback: under eight phones at once, polled, and learning from corrections."""

import os
import re
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np
import psutil

from benchmarks.material import COMMAND, hands, peak_memory

PHONES, PHOTOS_EACH = 8, 5


def _load(api: httpx.Client, photos: list[bytes]) -> None:
    game = api.post("/games", json={"rules": "skyjo", "players": list("ABCDEFGH")}).json()
    path = f"/games/{game['id']}/rounds/{game['open_round']}"

    def phone(player: int) -> list[int]:
        urls = (
            f"{path}/hands/{player}/photos/photo-{player}-{shot}?version={shot}"
            for shot in range(PHOTOS_EACH)
        )
        return [api.put(url, files={"photo": photos[player]}).status_code for url in urls]

    start, waits, states = time.perf_counter(), [], {"missing"}
    with ThreadPoolExecutor(PHONES) as pool:
        sending = [pool.submit(phone, player) for player in range(PHONES)]
        while time.perf_counter() < start + 120 and (
            "reading" in states or not all(one.done() for one in sending)
        ):
            asked = time.perf_counter()
            states = {hand["status"] for hand in api.get(path).json()["hands"]}
            waits.append((time.perf_counter() - asked) * 1000)
            time.sleep(0.05)
    errors = sum(status != 202 for one in sending for status in one.result())
    print(
        f"{PHONES * PHOTOS_EACH} uploads, {errors} errors, "
        f"done in {time.perf_counter() - start:.1f} s; hands: {states}"
    )
    print(
        f"loading the round meanwhile: median {np.median(waits):.0f} ms, "
        f"longest {max(waits):.0f} ms"
    )


def _polls(api: httpx.Client) -> None:
    played = {"hands": {name: {"sum": 1} for name in "ABCD"}}
    for rounds in (1, 100, 999):
        game = {"rules": "cabo", "players": list("ABCD"), "play_on": True}
        api.post("/games/import", json=game | {"rounds": [played] * rounds}).raise_for_status()
        waits = [api.get("/revision").elapsed.total_seconds() * 1000 for _ in range(200)]
        print(f"a poll beside a game of {rounds} rounds: median {np.median(waits):.1f} ms")


def _corrections(api: httpx.Client, server: psutil.Process) -> None:
    """Every card of one hand is corrected in each round."""
    photos = hands("unseen-deck", 10)
    new = {"rules": "cabo", "players": ["A", "B"], "options": {"rounds": 99}}
    game = api.post("/games", json=new).json()
    for number in range(1, 51):
        path, start = f"/games/{game['id']}/rounds/{game['open_round']}", time.perf_counter()
        api.put(f"{path}/hands/0/photos/photo-of-{number}", files={"photo": photos[number % 10]})
        while (hand := api.get(path).json()["hands"][0])["status"] == "reading":
            time.sleep(0.02)
        seconds, content = time.perf_counter() - start, hand["content"]
        for place, entry in enumerate(content["entries"]):
            entry |= {"label": str((number + place) % 14), "face_up": True}
        content |= {"checked": content["applied"], "empty": not content["entries"]}
        content["accepted"] = ["same_photo"]
        api.put(f"{path}/hands/0", json={"version": hand["version"], "content": content})
        api.put(f"{path}/hands/1", json={"version": 0, "content": {"sum": 1}})
        stamp = api.patch(path, json={"caller": None}).json()["stamp"]
        game = api.post(f"{path}/confirm", json={"stamp": stamp}).raise_for_status().json()
        if number % 10 == 0:
            examples = sum(len(deck["examples"]) for deck in api.get("/decks").json())
            megabytes = server.memory_info().rss / 1e6
            print(f"round {number}: {examples} examples, {megabytes:.0f} MB, photo {seconds:.2f} s")


def main() -> None:
    photos = hands("skyjo-composed", PHONES)
    with tempfile.TemporaryDirectory() as home:
        server = subprocess.Popen(
            [*COMMAND, "serve", "--port", "0"],
            env=os.environ | {"CARDTALLY_HOME": home},
            stderr=subprocess.PIPE,
        )
        try:
            port = re.findall(rb"127.0.0.1:(\d+)", server.stderr.readline())[0].decode()
            with (
                peak_memory(server) as peak,
                httpx.Client(
                    base_url=f"http://127.0.0.1:{port}/api/v1", timeout=60, trust_env=False
                ) as api,
            ):
                _load(api, photos)
                print(f"the server's peak memory: {peak[0]:.0f} MB")
                _corrections(api, psutil.Process(server.pid))
                _polls(api)
        finally:
            server.terminate()
            server.wait()


if __name__ == "__main__":
    main()
