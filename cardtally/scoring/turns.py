"""What players should know as a round begins: who deals or starts, and what each needs."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from cardtally.notes import Note, note
from cardtally.scoring.games import Game, RoundScore


def _round_the_table(game: Game) -> list[str]:
    """Partners sit opposite each other."""
    sides = (game.teams.get(player, (player,)) for player in game.players)
    return [person for row in itertools.zip_longest(*sides) for person in row if person]


def _first_turn(game: Game, before: Sequence[RoundScore]) -> Note | None:
    """The first round's is drawn for. The deal is taken to have begun with the first player."""
    rule = game.rules.first_turn
    if rule == "deal_passes":
        people = _round_the_table(game)
        return note("deals", name=people[len(before) % len(people)])
    if not before or rule is None:
        return None
    last = before[-1]
    if rule == "caller_starts":
        return note("starts", name=last.caller) if last.caller else None
    played = {
        name: points
        for name, points in last.points.items()
        if points is not None and last.reasons[name][0].code != "absent"
    }
    lowest = [name for name, points in played.items() if points == min(played.values())]
    if len(lowest) != 1:
        return None
    return note("starts" if rule == "lowest_starts" else "deals", name=lowest[0])


def round_notes(game: Game, before: Sequence[RoundScore]) -> list[Note]:
    """For the round that follows those `before` it."""
    totals = before[-1].totals if before else game.start
    notes = [_first_turn(game, before)]
    for player in game.players:
        if own := game.rules.before_round(totals.get(player, 0)):
            notes.append(replace(own, player=player))
    return [each for each in notes if each]
