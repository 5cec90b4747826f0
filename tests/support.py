"""Photos of known cards, and a real server."""

import io
import math
import os
import re
import socket
import subprocess
import sys
import time
from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import httpx
import numpy as np
import pytest
from PIL import Image

from cardtally.datasets.drawn_numbers import draw_number_deck, number_style
from cardtally.datasets.faces import HEIGHT, WIDTH, load_printing
from cardtally.datasets.glyphs import BUILT_IN
from cardtally.datasets.layouts import moved
from cardtally.datasets.staging import GOOD_SHOT, in_a_row, in_columns, plain_deck, stage
from cardtally.deck import DECKS
from cardtally.decks.archive import unpack
from cardtally.models.spec import Kind
from cardtally.vision import pipeline
from cardtally.vision.native.photos import PhotoFile, to_jpeg

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
COMMAND = [sys.executable, "-m", "cardtally"]


def absent(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return result


@cache
def deck_of(name):
    """`drawn` is a number deck that the reader never saw. It and `standard` need no ../shared.

    `stored` is the deck that an earlier release was taught.
    """
    if name == "standard":
        return plain_deck()
    if name == "drawn":
        style = replace(number_style(11, [BUILT_IN]), ornaments=False)
        return draw_number_deck(style, DECKS["cabo"].labels)
    if name == "stored":
        examples = unpack((ROOT / "tests/released/deck-1.zip").read_bytes()).examples
        faces = {each.label: np.asarray(Image.open(io.BytesIO(each.jpeg))) for each in examples}
        sized = {label: cv2.resize(face, (WIDTH, HEIGHT)) for label, face in faces.items()}
        return replace(deck_of("drawn"), labels=tuple(sized), paint=sized.get, _painted={})
    if name == "uno":
        return load_printing(SHARED / "data/other-decks/uno", Kind.UNO)
    printing = {"skyjo": "scan", "cabo": "bezier"}[name]
    return load_printing(SHARED / "data/faces" / name / printing, Kind[name.upper()])


@cache
def photo(cards, deck="standard", seed=0):
    """A JPEG of "AS 2H" in a row, or of "3H 4H 5H | 9C 10C JC" as melds or Skyjo columns."""
    groups = [group.split() for group in cards.split("|") if group.strip()]
    places = (
        in_columns(groups, 1.65 if deck == "skyjo" else 0.48)
        if "|" in cards
        else in_a_row(groups[0])
    )
    return to_jpeg(stage(deck_of(deck), places, seed=seed))


@cache
def table_photo(hands, deck="standard"):
    """Rows of cards clockwise round a table, from the one nearest the camera."""
    places = []
    for seat, cards in enumerate(hands):
        row, angle = in_a_row(cards.split()), math.tau * seat / len(hands)
        places += moved(moved(row, -row[-1].x / 2, 3.6), 0, 0, angle)
    return to_jpeg(stage(deck_of(deck), places, replace(GOOD_SHOT, size=(2000, 1500))))


def save_video(path, *jpegs):
    """Each picture stays for two seconds."""
    size = (1200, 900)
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*"mp4v"), 5, size)
    for jpeg in jpegs:
        frame = cv2.resize(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR), size)
        for _ in range(10):
            writer.write(frame)
    writer.release()
    return path


def black_photo():
    return to_jpeg(np.zeros((600, 800, 3), np.uint8))


def taken_at(jpeg, time, zone=None):
    """`time` is as in 2026:04:05 20:00:00, and `zone` as in +02:00."""
    exif, file = Image.Exif(), io.BytesIO()
    exif.get_ifd(0x8769).update({0x9003: time} | ({0x9011: zone} if zone else {}))
    Image.open(io.BytesIO(jpeg)).save(file, "JPEG", exif=exif, quality=90)
    return file.getvalue()


def save(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return path


class Server:
    """`cardtally serve` on loopback. A restart keeps the port."""

    NAME = f"{socket.gethostname().lower()}.local"

    def __init__(self, home, command=(*COMMAND, "serve")):
        self.home, self.command, self.port = home, command, 0

    def start(self):
        environment = os.environ | {"CARDTALLY_HOME": str(self.home)}
        self.log = save(self.home.parent / "server.log", "")
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*self.command, "--port", str(self.port)], env=environment, stderr=log, stdout=log
            )
        self.port = int(wait_for(lambda: re.search(r"127.0.0.1:(\d+)/", self.log.read_text()))[1])
        self.url = f"http://127.0.0.1:{self.port}"
        self.api = httpx.Client(base_url=f"{self.url}/api/v1", timeout=60, trust_env=False)
        self.api.get("/rules").raise_for_status()

    def kill(self):
        self.process.kill()
        self.process.wait()


class Table:
    """One game of two, played through the API."""

    def __init__(self, api, rules, **setup):
        self.api = api
        made = api.post("/games", json={"rules": rules, "players": ["Ana", "Ben"]} | setup)
        self.path = f"/games/{made.raise_for_status().json()['id']}"
        self.open_next()

    def game(self):
        return self.api.get(self.path).json()

    def open_next(self):
        self.round_path = f"{self.path}/rounds/{self.game()['open_round']}"

    def hand(self, player):
        return self.api.get(self.round_path).json()["hands"][player]

    def put(self, player, content, version=None):
        version = self.hand(player)["version"] if version is None else version
        return self.api.put(
            f"{self.round_path}/hands/{player}", json={"version": version, "content": content}
        )

    def upload(self, player, data, key=None, **query):
        query = {"version": self.hand(player)["version"]} | query
        return self.api.put(
            f"{self.round_path}/hands/{player}/photos/{key or os.urandom(8).hex()}",
            params=query,
            files={"photo": data},
        )

    def shoot(self, player, data):
        self.upload(player, data).raise_for_status()
        return wait_for(lambda: (hand := self.hand(player))["status"] != "reading" and hand)

    def relabel(self, player, labels):
        content = self.hand(player)["content"]
        for entry, label in zip(content["entries"], labels.split(), strict=True):
            entry["label"] = label
        self.put(player, content | {"checked": content["applied"]}).raise_for_status()

    def confirm(self, caller=None):
        stamp = self.api.patch(self.round_path, json={"caller": caller}).json()["stamp"]
        return self.api.post(f"{self.round_path}/confirm", json={"stamp": stamp})

    def play(self, *sums):
        self.open_next()
        for player, value in enumerate(sums):
            self.put(player, {"sum": value})
        return self.confirm().raise_for_status().json()


def read(networks, image, deck="standard", gallery=None, table=False):
    """A file's bytes, or pixels."""
    data = image if isinstance(image, bytes) else to_jpeg(image)
    return pipeline.read(networks, PhotoFile(io.BytesIO(data)), DECKS[deck], gallery, table)
