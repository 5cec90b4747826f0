"""Three devices play, edit and delete, and exchange links, files and backups in any order.

Every value that is entered is unique, so the model needs no merge of its own. It only keeps which
changes each device has heard of, and which values somebody gave up.
"""

import itertools
import json
import random
import re
import tempfile
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from unittest import mock

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from cardtally.errors import ConflictError
from cardtally.games import transfer
from cardtally.games.changes import Sender
from cardtally.games.merging.questions import Answers
from tests.games.devices import Device

GAMES = ("game-one", "game-two")
DEVICE, INDEX = st.integers(0, 2), st.integers(0, 20)
GAME = st.sampled_from([GAMES[0]] * 4 + [GAMES[1]])
CHOICES = st.lists(st.integers(0, 5), min_size=3, max_size=3)
FIRST_VALUE = 1000


@dataclass(frozen=True)
class Event:
    game: str
    about: str
    given_up: frozenset = frozenset()
    confirmed: bool = True
    number: int = field(default_factory=itertools.count().__next__)


@dataclass(frozen=True)
class Sent:
    """A copy on its way. It may arrive late, and more than once."""

    copy: object
    values: dict
    heard: frozenset

    @property
    def is_backup(self):
        return isinstance(self.copy, tuple)


def values_in(shown):
    return {int(each) for each in re.findall(r"\b[1-9]\d{3}\b(?!-)", json.dumps(shown))}


def content(device, game, with_open=True):
    """All that people have entered, in an order that is the same on every device."""
    sheet, rounds = device.keeper.sheet(game), []
    setup = sheet.game.setup
    for stored in sheet.rounds:
        if state := stored.draft if with_open else stored.confirmed:
            sums = zip(setup.players, (hand.content.sum for hand in state.seats), strict=True)
            rounds.append({name: value for name, value in sums if value})
    shown = [sheet.game.name, sorted(setup.players), setup.rules.penalty]
    return [*shown, list(filter(None, rounds))]


def values_of(device, game, with_open=True):
    return values_in(content(device, game, with_open))


class Family(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        chance = random.Random(0)
        self.stack = ExitStack()
        enter = self.stack.enter_context
        enter(mock.patch("secrets.token_hex", lambda size: chance.randbytes(size).hex()))
        enter(mock.patch("cardtally.games.versions._RUN", ""))
        folder = enter(tempfile.TemporaryDirectory())
        self.devices = [enter(closing(Device(Path(folder, name)))) for name in "abc"]
        self.knows_what_was_heard = True
        """Not once a link has left out an open round, or a game has come back."""
        self.heard, self.sent = [set(), set(), set()], []
        self.fresh = itertools.count(FIRST_VALUE)

    @initialize()
    def begin(self):
        for game in GAMES:
            self.devices[0].start(game, "cabo", options={"rounds": 99})
            self.heard[0].add(Event(game, "game"))
            self.play(0, game)
        for other in (1, 2):
            self.deliver(self.backup_of(0), other, [0])

    def values(self, who, with_open=True):
        device = self.devices[who]
        return {game: values_of(device, game, with_open) for game in device.games()}

    def act(self, who, game, about, action, confirmed=True):
        if (before := self.values(who).get(game)) is not None:
            action(self.devices[who])
            gone = frozenset(before - self.values(who).get(game, set()))
            self.heard[who].add(Event(game, about, gone, confirmed))

    def sums(self, device, game):
        return [next(self.fresh) for _ in device.view(game)["players"]]

    def place(self, device, game, index):
        return index % len(device.view(game)["rounds"])

    @rule(who=DEVICE, game=GAME)
    def play(self, who, game):
        self.act(who, game, "round", lambda d: d.play(*self.sums(d, game), game=game))

    @rule(who=DEVICE, game=GAME, index=INDEX)
    def edit_a_round(self, who, game, index):
        def edit(device):
            device.play(*self.sums(device, game), place=self.place(device, game, index), game=game)

        self.act(who, game, "round", edit)

    @rule(who=DEVICE, game=GAME)
    def begin_a_round(self, who, game):
        self.act(who, game, "round", lambda d: d.type(next(self.fresh), game=game), False)

    @rule(who=DEVICE, game=GAME, index=INDEX)
    def delete_a_round(self, who, game, index):
        self.act(who, game, "round", lambda d: d.delete_round(self.place(d, game, index), game))

    @rule(who=DEVICE, game=GAME, about=st.sampled_from(["setting", "option", "player", "guest"]))
    def change_a_setting(self, who, game, about):
        value = next(self.fresh)
        operation = {
            "setting": {"kind": "set_name", "name": f"Game {value}"},
            "option": {"kind": "set_option", "option": "penalty", "value": value},
            "player": {"kind": "rename_player", "player": 0, "name": f"Name {value}"},
            "guest": {"kind": "add_player", "name": f"Guest {value}", "total": 0},
        }[about]
        self.act(who, game, about, lambda device: device.change(operation, game=game))

    @rule(who=DEVICE)
    def delete_a_game(self, who):
        self.act(who, GAMES[1], "game", lambda device: device.keeper.delete_game(GAMES[1], True))

    def backup_of(self, who):
        return Sent(self.devices[who].backup(), self.values(who), frozenset(self.heard[who]))

    @rule(who=DEVICE, to=DEVICE, choices=CHOICES)
    def send_a_backup(self, who, to, choices):
        self.sent.append(self.backup_of(who))
        self.deliver(self.sent[-1], to, choices)

    @rule(who=DEVICE, to=DEVICE, game=GAME, as_file=st.booleans(), choices=CHOICES)
    def send_a_game(self, who, to, game, as_file, choices):
        device = self.devices[who]
        if game not in device.games():
            return
        try:
            copy = transfer.exported_copy(device.file(game)) if as_file else device.link(game)
        except ConflictError:  # an open round holds up the later ones
            return
        heard = frozenset(each for each in self.heard[who] if each.game == game)
        self.sent.append(Sent(copy, {game: self.values(who, with_open=False)[game]}, heard))
        self.deliver(self.sent[-1], to, choices)

    @precondition(lambda self: self.sent)
    @rule(index=INDEX, to=DEVICE, choices=CHOICES)
    def receive_an_old_copy(self, index, to, choices):
        self.deliver(self.sent[index % len(self.sent)], to, choices)

    def questions(self, sent, device, answers):
        """It is stored once there are none."""
        if sent.is_backup:
            games = device.restore(sent.copy, answers)["games"]
            return [q for each in games if each["result"] == "undecided" for q in each["questions"]]
        if not (questions := device.questions(sent.copy, answers)):
            device.keeper.receive(sent.copy, Answers(answers), Sender())
        return questions

    def deliver(self, sent, to, choices):
        device, heard, before = self.devices[to], self.heard[to], self.values(to)
        shown = {game: content(device, game) for game in device.games()}
        whole, answers, rejected = sent.is_backup, {}, set()
        questions = self.questions(sent, device, {})
        for question, index in zip(questions, itertools.cycle(choices)):
            choice = question["choices"][index % len(question["choices"])]
            answers[question["id"]] = choice
            if choice != "both":
                rejected |= values_in(question["theirs" if choice == "mine" else "mine"])
            if question["about"] == "game" and question[choice] is None:
                rejected |= {*before.get(GAMES[1], ()), *sent.values.get(GAMES[1], ())}
        assert not answers or self.questions(sent, device, answers) == []
        after = self.values(to)

        assert set(after) <= set(GAMES), "a game has multiplied"
        given_up = rejected.union(*(each.given_up for each in heard | sent.heard))
        for game in GAMES:
            lost = {*before.get(game, ()), *sent.values.get(game, ())} - after.get(game, set())
            assert lost <= given_up, "a value was lost, and nobody was asked"
            revived = game in after and game not in before
            if sent.heard <= heard and game in shown:
                assert content(device, game) == shown[game], "an older copy changed something"
            if revived or (game in after and game not in sent.values and whole):
                heard.add(Event(game, "game"))
        if self.knows_what_was_heard:
            if whole and heard <= sent.heard and GAMES[0] in shown:
                assert after[GAMES[0]] == sent.values[GAMES[0]], "a newer copy was not taken"
            for question in questions:
                for news in (heard - sent.heard, sent.heard - heard):
                    abouts = {each.about for each in news}
                    assert question["about"] in abouts or (question["about"] == "game" and news)
        self.take_news(sent, to, questions, rejected, set(after) - set(before))

    def take_news(self, sent, to, questions, rejected, arrived):
        whole, heard = sent.is_backup, self.heard[to]
        if not whole and not all(each.confirmed for each in sent.heard):
            self.knows_what_was_heard = False
        deleted = any(each.given_up and each.about == "game" for each in heard)
        if deleted and (GAMES[1] not in self.devices[to].games() or GAMES[1] in arrived):
            self.knows_what_was_heard = False
        heard |= {each for each in sent.heard if whole or each.confirmed or each.given_up}
        for question, game in itertools.product(questions, GAMES):
            heard.add(Event(game, question["about"], frozenset(rejected)))

    def teardown(self):
        with self.stack:
            for who, to in ((1, 0), (2, 0), (0, 1), (0, 2)):
                self.deliver(self.backup_of(who), to, [0])
            states = [{game: content(each, game) for game in each.games()} for each in self.devices]
            assert states[0] == states[1] == states[2]
            for who, to in ((0, 1), (1, 2), (2, 0)):
                assert self.questions(self.backup_of(who), self.devices[to], {}) == []


TestFamily = Family.TestCase
TestFamily.settings = settings(max_examples=25, stateful_step_count=30, phases=[Phase.generate])
