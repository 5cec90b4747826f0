"""Eight phones on loopback send 12 MP photos at once, while a ninth keeps loading the round."""

import os
import re
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np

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
        finally:
            server.terminate()
            server.wait()


if __name__ == "__main__":
    main()
