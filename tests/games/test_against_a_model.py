"""Two devices play at random, with undos and lost answers, beside a plain model of a game."""

import copy
import itertools
import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from cardtally import score_game
from cardtally.decks.library import DeckLibrary
from cardtally.errors import InputError
from cardtally.games.changes import Sender, applying
from cardtally.games.database import Database
from cardtally.games.keeper import Keeper
from cardtally.public import decks_at
from tests.games.devices import parsed

GAME, PLAYERS = "the-game", 3
DEVICES = st.sampled_from(["phone-one", "phone-two"])
PLACES, INDEX = st.integers(0, PLAYERS - 1), st.integers(0, 50)


class Evening(RuleBasedStateMachine):
    """The model is a dict of facts. An undo may put back only what nobody has changed since."""

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        home = Path(self.folder.name)
        self.keeper = Keeper(Database(home, journal="MEMORY"), DeckLibrary(decks_at(home), None))
        self.keeper.database._db.execute("PRAGMA synchronous = OFF")
        names = ["Ana", "Ben", "Cy"]
        self.keeper.start(
            {"id": GAME, "rules": "cabo", "players": names, "options": {"rounds": 99}}
        )
        self.facts = {("name", at): name for at, name in enumerate(names)} | {"penalty": 10}
        self.rounds, self.sent, self.undoable, self.numbers = [], [], [], itertools.count()
        self.seen = {}
        self.follow_the_open_round()

    def teardown(self):
        self.keeper.database.close()
        self.folder.cleanup()

    def follow_the_open_round(self):
        for each in self.keeper.game(GAME)["rounds"]:
            if each["id"] not in self.rounds:
                self.rounds.append(each["id"])
                self.facts |= {(each["id"], "owner", at): f"p{at}" for at in range(PLAYERS)}

    def living(self):
        return [key for key in self.rounds if not self.facts.get((key, "deleted"))]

    def state(self, key):
        sums = [self.facts.get((key, "sum", self.facts[key, "owner", at])) for at in range(PLAYERS)]
        return sums, self.facts.get((key, "caller"), "unsaid")

    def send(self, device, operation, changes, refused=False):
        sender = Sender(f"change-{next(self.numbers):04}", device)
        try:
            self.keeper.change(GAME, sender, applying(parsed(operation)))
        except InputError:
            assert refused, operation
            return False
        assert not refused, operation
        altered = {
            n: (self.facts.get(n), new) for n, new in changes.items() if self.facts.get(n) != new
        }
        self.facts |= changes
        self.sent.append((sender, operation))
        self.undoable += [(sender.change, altered)] * (operation["kind"] != "undo")
        self.follow_the_open_round()
        return True

    def pick(self, index):
        return self.living()[-1 - index % len(self.living()) * (index % 3 == 0)]

    @rule(device=DEVICES, index=INDEX)
    def look(self, device, index):
        self.seen[device, self.pick(index)] = self.keeper.round(GAME, self.pick(index))

    @rule(device=DEVICES, index=INDEX, place=PLACES, total=st.integers(0, 9))
    def type_a_sum(self, device, index, place, total):
        """From what the device last saw. It follows the hand, or is refused and changes nothing."""
        key = self.pick(index)
        now = self.keeper.round(GAME, key)
        hand = self.seen.get((device, key), now)["hands"][place]
        operation = {
            "kind": "set_hand",
            "round": key,
            "hand": hand["id"],
            "version": hand["version"],
        }
        operation["content"] = {"sum": total}
        (present,) = (each for each in now["hands"] if each["id"] == hand["id"])
        try:
            self.send(device, operation, {(key, "sum", hand["id"]): total})
        except AssertionError:
            assert present["version"] != hand["version"]
            del self.seen[device, key]

    @rule(device=DEVICES, index=INDEX, totals=st.lists(st.integers(0, 9), min_size=3, max_size=3))
    def type_a_round(self, device, index, totals):
        self.seen.pop((device, self.pick(index)), None)
        for place, total in enumerate(totals):
            self.type_a_sum(device, index, place, total)
        self.name_the_caller(device, index, totals[0] % PLAYERS)

    @rule(device=DEVICES, index=INDEX, caller=st.none() | PLACES)
    def name_the_caller(self, device, index, caller):
        key, said = self.pick(index), "nobody" if caller is None else caller
        self.send(
            device, {"kind": "set_caller", "round": key, "player": caller}, {(key, "caller"): said}
        )

    @rule(device=DEVICES, index=INDEX, first=PLACES, second=PLACES)
    def swap_hands(self, device, index, first, second):
        key = self.pick(index)
        own, other = (self.facts[key, "owner", at] for at in (first, second))
        swapped = {(key, "owner", first): other, (key, "owner", second): own}
        self.send(
            device, {"kind": "give_hand", "round": key, "hand": own, "player": second}, swapped
        )

    @rule(device=DEVICES, index=INDEX)
    def confirm(self, device, index):
        key = self.pick(index)
        sums, caller = state = self.state(key)
        same = (self.facts.get((key, "counts")) or (None,))[0] == state
        counts = {} if same else {(key, "counts"): (state, next(self.numbers))}
        refused = not same and (None in sums or caller in ("unsaid", None))
        self.send(device, {"kind": "confirm", "round": key}, counts, refused)

    @rule(device=DEVICES, index=INDEX)
    def delete_a_round(self, device, index):
        key = self.pick(index)
        self.send(device, {"kind": "delete_round", "round": key}, {(key, "deleted"): True})

    @rule(device=DEVICES, penalty=st.integers(0, 3))
    def change_the_penalty(self, device, penalty):
        self.send(
            device,
            {"kind": "set_option", "option": "penalty", "value": penalty},
            {"penalty": penalty},
        )

    @rule(device=DEVICES, place=PLACES)
    def rename(self, device, place):
        name = f"Name {next(self.numbers)}"
        self.send(
            device,
            {"kind": "rename_player", "player": place, "name": name},
            {("name", place): name},
        )

    @precondition(lambda self: self.sent)
    @rule(index=INDEX)
    def send_again_what_lost_its_answer(self, index):
        sender, operation = self.sent[index % len(self.sent)]
        self.keeper.change(GAME, sender, applying(parsed(operation)))

    @precondition(lambda self: self.undoable)
    @rule(device=DEVICES, index=st.integers(0, 4))
    def undo(self, device, index):
        change, altered = entry = self.undoable[-1 - index % len(self.undoable)]
        refused = any(self.facts.get(name) != new for name, (_, new) in altered.items())
        back = {name: old for name, (old, _) in altered.items()}
        for key, fact, *_ in (name for name in altered if name[0] in self.rounds):
            refused |= bool(self.facts.get((key, "deleted"))) and fact != "deleted"
            if fact == "counts" and not refused:
                later = self.living()[self.living().index(key) + 1 :]
                refused |= self.state(key) != self.facts[key, "counts"][0]
                if back[key, "counts"] is None:
                    refused |= any(self.facts.get((each, "counts")) for each in later)
                    blank = (
                        each
                        for each in later
                        if self.state(each) in (([None] * 3, "unsaid"), ([None] * 3, None))
                    )
                    back |= {(each, "deleted"): True for each in blank}
        if self.send(device, {"kind": "undo", "change": change}, back, refused):
            self.undoable.remove(entry)

    @invariant()
    def the_store_agrees(self):
        game, names = self.keeper.game(GAME), [self.facts["name", at] for at in range(PLAYERS)]
        assert ([each["id"] for each in game["rounds"]], game["players"]) == (self.living(), names)
        for key in self.living():
            view, (sums, caller) = self.keeper.round(GAME, key), self.state(key)
            assert [hand["value"] for hand in view["hands"]] == sums
            assert view["caller"] == (caller if isinstance(caller, int) else None)
        counted = itertools.takewhile(
            bool, (self.facts.get((key, "counts")) for key in self.living())
        )
        rounds = [
            {
                "caller": None if caller == "nobody" else names[caller],
                "hands": {name: {"sum": total} for name, total in zip(names, sums, strict=True)},
            }
            for (sums, caller), _ in copy.deepcopy(list(counted))
        ]
        options = {"rounds": 99, "penalty": self.facts["penalty"]}
        expected = score_game(
            {"rules": "cabo", "options": options, "players": names, "rounds": rounds}
        )
        assert game["score"]["totals"] == expected.totals


TestEvening = Evening.TestCase
TestEvening.settings = settings(max_examples=40, stateful_step_count=40)
