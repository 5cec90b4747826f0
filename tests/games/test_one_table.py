"""Three phones keep the score of one table. Each misses some rounds, and mends its own slips."""

import random
from contextlib import ExitStack, closing

import pytest

from cardtally.games.changes import Sender
from cardtally.games.merging.questions import Answers
from tests.games.devices import Device
from tests.games.test_merging import sheet

SLIP = (99, 99)


def sums(shown):
    return shown and tuple(hand["sum"] for hand in shown["hands"])


def answer(question, here):
    """As somebody would who wants every round once, and sees the question and their own sheet."""
    theirs = sums(question["theirs"])
    if "both" in question["choices"]:
        return "both"
    return "theirs" if theirs and theirs not in here else "mine"


def take(device, link):
    answers = {}
    while questions := device.questions(link, answers):
        answers |= {each["id"]: answer(each, sheet(device)) for each in questions}
    device.keeper.receive(link, Answers(answers), Sender())


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 46, 57, 58])
def test_every_round_ends_up_counting_once(tmp_path, monkeypatch, seed):
    chance, ids = random.Random(seed), random.Random(seed)
    monkeypatch.setattr("secrets.token_hex", lambda size: ids.randbytes(size).hex())
    monkeypatch.setattr("cardtally.games.versions._RUN", "")
    played = [(number, number + 1) for number in range(1, 7)]
    with ExitStack() as stack:
        phones = [stack.enter_context(closing(Device(tmp_path / name))) for name in "abc"]
        phones[0].start(options={"rounds": 99})
        for phone in phones[1:]:
            take(phone, phones[0].link())
        for hands in played:
            for phone in chance.sample(phones, chance.randint(1, 3)):
                if chance.random() < 0.25:
                    phone.play(*SLIP)
                    phone.delete_round(-2)
                phone.play(*hands)
            if chance.random() < 0.5:
                receiver, sender = chance.sample(phones, 2)
                take(receiver, sender.link())
        for receiver, sender in ((0, 1), (0, 2), (1, 0), (2, 0)):
            take(phones[receiver], phones[sender].link())
        assert sheet(phones[0]) == sheet(phones[1]) == sheet(phones[2])
        assert sorted(sheet(phones[0])) == played
