"""Merge two copies of a game, fact by fact.

A fact whose version follows the other copy's is taken. Where neither follows, both have changed it,
and unless they agree, that is a question.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from cardtally.errors import InputError
from cardtally.games.copies import Copy
from cardtally.games.facts import Facts, entries_fact, of_kind, round_fact
from cardtally.games.ids import new_id
from cardtally.games.merging import details
from cardtally.games.merging.lining_up import Source
from cardtally.games.merging.pair import Pair
from cardtally.games.merging.questions import Answers, Question
from cardtally.games.merging.rounds import choose_rounds
from cardtally.games.merging.settings import choose_settings, merged_game
from cardtally.games.state import Draft, StoredRound


@dataclass(frozen=True)
class Merged:
    copy: Copy
    """My own copy, while there are questions."""
    questions: Sequence[Question] = ()


def _replaced_rounds(mine: Copy, chosen: Mapping[int, Source]) -> dict[int, Source]:
    """For each merged round, the one of mine whose id, cards and photos it may take."""
    own = {number: source for number, source in chosen.items() if source.copy is mine}
    used = {source.number for source in own.values()}
    spare = {number: Source(mine, number) for number in mine.rounds if number not in used}
    for number, source in chosen.items():  # their copy may have it in another place
        alike = [each.number for each in spare.values() if each.outcome == source.outcome]
        if number not in own and source.outcome and alike:
            own[number] = spare.pop(
                source.other_number if source.other_number in alike else alike[0]
            )
    for number, source in chosen.items():
        if number not in own and source.other_number in spare:
            own[number] = spare.pop(source.other_number)
    return own


def _built(
    pair: Pair, key: str, source: Source, other: Source | None, players: Sequence[str]
) -> StoredRound:
    """A round for the merged game's players, with the cards and photos that `other` adds."""
    stored, ids = source.stored, source.copy.game.player_ids
    if stored.confirmed is None:
        return StoredRound(key, details.reseated(stored.draft, ids, players, absent=False), None)
    offered = []
    if other and other.exists:
        entries = other.copy.as_read(other.stored) if other.stored.has_entries else None
        for state in filter(None, (other.stored.confirmed, entries)):
            offered.append(details.reseated(state, other.copy.game.player_ids, players, True))

    def fitted(draft: Draft) -> Draft:
        draft = details.reseated(draft, ids, players, absent=True)
        for each in offered:
            draft = details.with_details(draft, each, pair.rules)
        return draft

    return StoredRound(key, fitted(stored.draft), fitted(stored.confirmed))


def _result(pair: Pair, settings: Facts, chosen: Mapping[int, Source]) -> Copy:
    mine, game = pair.mine, merged_game(pair, settings)
    replaced, own_ids = _replaced_rounds(mine, chosen), {each.id for each in mine.rounds.values()}
    rounds = {}
    for number, source in sorted(chosen.items()):
        own = replaced.get(number)
        key = (own or source).stored.id
        if own is None and key in own_ids:
            key = new_id()
        other = Source(pair.theirs, source.other_number) if source.copy is mine else own
        rounds[number] = _built(pair, key, source, other, game.player_ids)
    return Copy(game, rounds, pair.history, mine.next_round)


def _count_own_changes(merged: Copy, settings: Facts, chosen: Mapping[int, Source]) -> None:
    """What neither copy had is a change, such as the value of my cards under their rules."""
    history = merged.history
    for fact, value in settings.items():
        if merged.facts.get(fact) != value:
            history.advance(fact)
    for number, source in chosen.items():
        if merged.facts.get(round_fact(number)) != source.outcome:
            history.advance(round_fact(number))
            if entries_fact(number) in history.versions:
                history.advance(entries_fact(number), history.version(round_fact(number)))


def _attempt(mine: Copy, theirs: Copy, answers: Answers, ask_all: bool) -> Merged:
    pair = Pair(mine, theirs, answers)
    settings = choose_settings(pair, ask_all)
    chosen = choose_rounds(pair, list(of_kind(settings, "player")))
    if pair.questions:
        return Merged(mine, pair.questions)
    merged = _result(pair, settings, chosen)
    merged.sheet.check()
    _count_own_changes(merged, settings, chosen)
    return Merged(merged)


def merge(mine: Copy, theirs: Copy, answers: Answers) -> Merged:
    """Changes may each be fine and not fit together, such as fewer decks and a further round.

    Then every setting that differs is a question, and is asked again until the answers fit.
    """
    try:
        return _attempt(mine, theirs, answers, ask_all=False)
    except InputError as error:
        cause = error.note
    try:
        merged = _attempt(mine, theirs, answers, ask_all=True)
    except InputError as error:
        merged, cause = _attempt(mine, theirs, Answers(), ask_all=True), error.note
    return replace(merged, questions=[replace(each, cause=cause) for each in merged.questions])
