"""A round's hands, checked one by one and against each other."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from cardtally.checking.contents import GivenHand
from cardtally.checking.hands import CheckedHand, check_hand
from cardtally.errors import InputError
from cardtally.notes import Note, note
from cardtally.scoring.games import Game
from cardtally.scoring.hands import Round
from cardtally.scoring.rounds import EarlierRound, RoundPoints, score_round
from cardtally.scoring.rules import Rules


@dataclass(frozen=True)
class CheckedRound:
    hands: Mapping[str, CheckedHand]
    points: RoundPoints

    @property
    def obstacle(self) -> Note | None:
        """The first thing in its hands that keeps the round from counting."""
        for name, hand in self.hands.items():
            if hand.status != "ready":
                return replace(hand.problem or note("still_reading"), player=name)
        absent = all(hand.content.absent for hand in self.hands.values())
        return note("all_absent") if absent else None


def _with_doubts(hand: CheckedHand, doubts: Sequence[Note]) -> CheckedHand:
    own = [replace(doubt, player=None) for doubt in doubts if doubt.code != "unread"]
    own = [doubt for at, doubt in enumerate(own) if doubt not in (*hand.blanks, *own[:at])]
    if hand.status == "ready" and own:
        return replace(hand, status="doubtful", problem=own[0], doubts=own)
    return replace(hand, doubts=own)


def check_round(
    game: Game,
    given: Sequence[GivenHand],
    facts: Round,
    earlier_round: EarlierRound = lambda _: None,
) -> CheckedRound:
    """`given` is in the players' order, and `facts` is the round without its hands."""
    hands = {
        name: check_hand(hand, game.rules, name in game.teams, name == facts.caller)
        for name, hand in zip(game.players, given, strict=True)
    }
    played = replace(facts, hands={name: hand.safe_hand for name, hand in hands.items()})
    points = score_round(game.rules, game.players, played, earlier_round)
    for name, hand in hands.items():
        hands[name] = _with_doubts(hand, [each for each in points.doubts if each.player == name])
    return CheckedRound(hands, points)


def check_table(game: Game) -> None:
    if any(game.shape_of(player).in_parts for player in game.players):
        raise InputError(note("no_table_photo"))


def check_camera(rules: Rules) -> None:
    if not rules.deck.name:
        raise InputError(note("no_deck"))
