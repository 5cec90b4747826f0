"""Stores of their own, which exchange links, game files and backups as the routes do."""

import json
import sqlite3
from contextlib import closing
from itertools import count

from cardtally.decks.library import DeckLibrary
from cardtally.games import links, transfer
from cardtally.games.backup_files import opened_store
from cardtally.games.changes import Sender, applying
from cardtally.games.database import FILE_NAME, Database
from cardtally.games.editing import RoundEditor
from cardtally.games.keeper import Keeper
from cardtally.games.merging import backups
from cardtally.games.merging.questions import Answers
from cardtally.games.operations import Operation
from cardtally.public import decks_at
from cardtally.schemas.parsing import parse
from cardtally.vision.reading import Reading
from tests.support import ROOT

GAME = "the-game"
_NUMBERS = count()
_CORNERS = [[0.1, 0.1], [0.3, 0.1], [0.3, 0.6], [0.1, 0.6]]


def parsed(*operations):
    return [parse(Operation, each, "the operation") for each in operations]


def answering(questions, choices):
    return {each["id"]: choice for each, choice in zip(questions, choices, strict=True)}


def questions_of(report):
    return [each for entry in (*report["rules"], *report["games"]) for each in entry["questions"]]


class Device:
    def __init__(self, home):
        self.home = home
        self.keeper = Keeper(Database(home, journal="MEMORY"), DeckLibrary(decks_at(home), None))
        self.keeper.database._db.execute("PRAGMA synchronous = OFF")

    def close(self):
        self.keeper.database.close()

    def start(self, game=GAME, rules="skyjo", **setup):
        self.keeper.start({"id": game, "rules": rules, "players": ["Ana", "Ben"]} | setup)

    def games(self):
        return [each["id"] for each in self.keeper.games()]

    def view(self, game=GAME):
        return self.keeper.game(game)

    def totals(self, game=GAME):
        return list(self.view(game)["score"]["totals"].values())

    def hands(self, place, game=GAME):
        return self.keeper.round(game, self.round_id(place, game))["hands"]

    def round_id(self, place, game=GAME):
        return self.view(game)["rounds"][place]["id"]

    def change(self, *operations, game=GAME):
        """Returns the change's name."""
        sender = Sender(f"change-{next(_NUMBERS):06}", "this-device")
        self.keeper.change(game, sender, applying(parsed(*operations)))
        return sender.change

    def set(self, kind, game=GAME, **fields):
        return self.change({"kind": kind, **fields}, game=game)

    def type(self, *hands, place=-1, game=GAME):
        """Each is a sum, a list of cards, or None to leave it."""
        key = self.round_id(place, game)
        for player, (hand, now) in enumerate(zip(hands, self.hands(place, game), strict=False)):
            if hand is not None:
                cards = isinstance(hand, list)
                content = {"entries": [{"label": c} for c in hand]} if cards else {"sum": hand}
                given = {"hand": player, "version": now["version"], "content": content}
                self.set("set_hand", game, round=key, **given)
        return key

    def photograph(self, player, *cards, place=-1, game=GAME):
        """As if the reader had seen these cards."""
        seen = [
            {"label": c, "confidence": 1, "alternatives": [], "corners": _CORNERS} for c in cards
        ]
        reading = Reading.from_json({"cards": seen, "groups": [], "ignored": [], "notes": []})
        key, photo = self.round_id(place, game), f"photo-{next(_NUMBERS):06}"
        with self.keeper.database.transaction() as records:
            stored = records.game(game)
            editor = RoundEditor(records, stored, records.round(stored, key))
            editor.add_photo(
                player, photo, "table", photo.encode(), editor.draft.seats[player].version
            )
            editor.save()
            records.set_reading(photo, reading, "")
            records.db.execute("DELETE FROM images")  # a phone keeps them outside its store
        return photo

    def photos(self, place, game=GAME):
        return [[photo["id"] for photo in hand["photos"]] for hand in self.hands(place, game)]

    def play(self, *hands, place=-1, game=GAME, caller=None):
        key = self.type(*hands, place=place, game=game)
        calling = {"kind": "set_caller", "round": key, "player": caller}
        self.change(calling, {"kind": "confirm", "round": key}, game=game)

    def delete_round(self, place, game=GAME):
        return self.set("delete_round", game, round=self.round_id(place, game))

    def link(self, game=GAME):
        return links.decode(transfer.link_of(self.keeper.copy(game)))

    def file(self, game=GAME):
        return json.loads(transfer.export_json(self.keeper.copy(game)).data)

    def backup(self):
        return (self.home / FILE_NAME).read_bytes(), self.keeper.library.store.decks()

    def questions(self, copy, answers=None):
        asked = self.keeper.compare(copy, Answers(answers or {})).questions
        return [each.to_json() for each in asked]

    def take(self, copy, *choices):
        """One choice for each question. Returns how the copy compared."""
        answers = Answers(answering(self.questions(copy), choices))
        return self.keeper.receive(copy, answers, Sender()).compared

    def restore(self, backup, answers=None):
        store, decks = backup
        with opened_store(store) as source:
            return backups.restore(self.keeper, source, decks, Answers(answers or {}))

    def results(self, backup, *choices, of="games"):
        """Restore, with one choice for each question. Returns what became of each game."""
        report = self.restore(backup)
        if choices:
            report = self.restore(backup, answering(questions_of(report), choices))
        return [each["result"] for each in report[of]]


def released_store(version):
    """The bytes of its file."""
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript((ROOT / f"tests/released/store-{version}.sql").read_text())
        return db.serialize()
