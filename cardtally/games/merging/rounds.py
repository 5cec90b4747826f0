"""Choose, for each round of a merged game, the copy that it comes from."""

from collections.abc import Sequence
from dataclasses import replace

from cardtally.games.facts import entries_fact, round_fact
from cardtally.games.hand_values import as_file_hand, hand_values
from cardtally.games.merging import details
from cardtally.games.merging.lining_up import NO_ROUND, Row, Source, equal_rounds, is_news, line_up
from cardtally.games.merging.pair import Pair, later
from cardtally.games.merging.questions import EITHER, Choice, Question, question_id
from cardtally.games.state import Json
from cardtally.games.versions import follows, joined


def _shown(source: Source) -> Json | None:
    if not source.exists:
        return None
    setup, stored = source.copy.game.setup, source.stored
    draft, hands = source.copy.as_read(stored), []
    values = hand_values(setup.rules, draft)
    for name, seat, value in zip(setup.players, draft.seats, values, strict=True):
        content = seat.content
        missing = stored.has_entries and content.has_cards and not content.entries
        hands.append({"player": name} | ({} if missing else as_file_hand(value)))
    return {
        "hands": hands,
        "caller": None if draft.caller is None else setup.players[draft.caller],
        "doubled": draft.doubled,
        "open": stored.has_entries,
        "has_photos": bool(stored.photos),
    }


def _question(pair: Pair, row: Row, may_keep_both: bool) -> Question:
    mine, theirs = map(_shown, row.both)
    facts = " ".join(round_fact(source.number) for source in row.both)
    key = question_id(pair.mine.game.id, facts, row.mine.version, row.theirs.version)
    shown = row.mine if mine else row.theirs
    on_the_sheet = list(shown.copy.rounds).index(shown.number) + 1
    choices: tuple[Choice, ...] = EITHER
    if mine and theirs and may_keep_both:
        choices = (*EITHER, "both")
    return Question(key, "round", str(on_the_sheet), mine, theirs, pair.rules[0], choices)


def _side(row: Row, choice: Choice) -> Source:
    return row.theirs if choice == "theirs" else row.mine


def _completes(pair: Pair, row: Row, source: Source, players: Sequence[str]) -> bool:
    """Whether a copy has confirmed all that the other has entered in its open round."""
    copy, other = source.copy, pair.other(source.copy)
    done, begun = source.stored.confirmed, row.other(source).stored
    if done is None or begun.confirmed or begun.draft.table:
        return False
    done = details.reseated(done, copy.game.player_ids, players, absent=True)
    draft = details.reseated(other.as_read(begun), other.game.player_ids, players, absent=False)
    if (draft.called and draft.caller != done.caller) or (draft.doubled and not done.doubled):
        return False
    entered = {place for place, hand in enumerate(draft.seats) if not hand.blank}
    return entered <= set(details.same_hands(done, draft, pair.rules))


def _decided(pair: Pair, row: Row, players: Sequence[str]) -> Choice | None:
    """None makes it a question."""
    mine, theirs = row.both
    if row.moved and not (mine.exists and theirs.exists):
        return "theirs" if theirs.exists else "mine"
    if not row.moved and (newest := later(mine.version, theirs.version)):
        return newest
    if mine.outcome == theirs.outcome:  # only open entries can differ
        own, other = (each.copy.facts.get(entries_fact(each.number)) for each in row.both)
        if other in (None, own) or (mine.version == theirs.version and not row.moved):
            return "mine"
        return None if own else "theirs"
    for choice in EITHER:
        source = _side(row, choice)
        if not (lacking := row.other(source)).exists:
            added = pair.never_had(lacking.copy, round_fact(row.number), source.version)
            return choice if added else None
    return next((c for c in EITHER if _completes(pair, row, _side(row, c), players)), None)


def _without_hands(outcome: Json, players: Sequence[str]) -> Json:
    hands = {key: value for key, value in outcome["hands"].items() if key not in players}
    return outcome | {"hands": hands}


def _chosen(
    pair: Pair, row: Row, players: Sequence[str], may_keep_both: bool
) -> tuple[Choice, bool]:
    """Which copy's round to take, and whether a person's answer decided that."""
    decided = _decided(pair, row, players)
    for choice in EITHER:
        source = _side(row, choice)
        other = pair.other(source.copy)
        own, others = source.outcome, row.other(source).outcome
        if decided == choice or own is None or others is None:
            continue
        # Removing a player took their hands away. Whoever keeps the player keeps those too.
        removed = (key for key in players if key not in other.game.player_ids)
        kept = [key for key in removed if f"player {key}" in other.history.versions]
        if own["hands"].keys() & kept:
            if _without_hands(own, kept) == others:
                return choice, True
            decided = None
    if decided:
        return decided, False
    return pair.ask(_question(pair, row, may_keep_both)), True


def _equal_across(rows: Sequence[Row], among: Sequence[Source]) -> list[tuple[Row, Row]]:
    """Two rows where my round in one equals their round in the other. The earlier comes first."""
    mine = {row.mine.number: row for row in rows if row.mine in among}
    theirs = {row.theirs.number: row for row in rows if row.theirs in among}
    equal = equal_rounds([r.mine for r in mine.values()], [r.theirs for r in theirs.values()])
    found = [(mine[own], theirs[other]) for own, other in equal.items()]
    return [(one, two) if one.number < two.number else (two, one) for one, two in found]


def _only_deleted_twice(pair: Pair, first: Row, second: Row) -> bool:
    """Whether each copy has one of two neighbouring rounds, so that their sheets look alike."""
    between = range(first.number + 1, second.number)
    return not any(row.mine.exists and row.theirs.exists for row in (first, second)) and not any(
        number in between for copy in pair.both for number in copy.rounds
    )


def _choices(
    pair: Pair, rows: Sequence[Row], players: Sequence[str]
) -> dict[int, tuple[Choice, bool]]:
    """As `_chosen` for each row. A round that both copies have is not lost or doubled unasked."""
    differing = [row for row in rows if row.mine.outcome != row.theirs.outcome]
    news = [source for row in differing for source in row.both if is_news(pair, source)]
    repeated = {row.number for both in _equal_across(differing, news) for row in both}
    choices = {row.number: _chosen(pair, row, players, row.number not in repeated) for row in rows}
    if pair.questions:
        return choices
    taken = {row.number: _side(row, choices[row.number][0]) for row in differing}
    unasked = [row for row in differing if not (row.moved or choices[row.number][1])]
    for first, second in _equal_across(unasked, [row.other(taken[row.number]) for row in unasked]):
        if _only_deleted_twice(pair, first, second):
            choices[first.number] = ("mine" if first.mine.exists else "theirs", True)
        else:
            choices[first.number] = (pair.ask(_question(pair, first, True)), True)
    new = [source for source in taken.values() if is_news(pair, source)]
    for first, second in _equal_across(differing, new):
        row = first if choices[second.number][1] and not second.moved else second
        choices[row.number] = (pair.ask(_question(pair, row, False)), True)
    return choices


def _set_versions(pair: Pair, number: int, source: Source | None, answered: bool) -> None:
    """They say that the round has seen both copies. With no `source` it is deleted."""
    history, has_entries = pair.history, source and source.stored.has_entries
    history.versions.pop(entries_fact(number), None)
    seen = joined(pair.mine.round_version(number), pair.theirs.round_version(number))
    if answered:
        seen = history.after(seen)
    if answered or not has_entries:
        history.versions[round_fact(number)] = seen
    if has_entries:
        # A link tells the round's version, and must not pass for having seen the entries.
        as_new = follows(history.version(round_fact(number)), seen)
        history.versions[entries_fact(number)] = history.after(seen) if as_new else seen


def _in_lasting_order(source: Source) -> tuple[bool, list[tuple[str, int]]]:
    """The same whoever answers. An open round comes last, where it holds up no total."""
    return source.outcome is None, sorted(source.version.items())


def choose_rounds(pair: Pair, players: Sequence[str]) -> dict[int, Source]:
    """By their numbers in the merged game. Of two that are both kept, one goes to the end."""
    rows = line_up(pair)
    choices = _choices(pair, rows, players)
    rounds: dict[int, Source] = {}
    further: list[Source] = []
    for row in rows:
        number, (choice, answered) = row.number, choices[row.number]
        source = _side(row, choice)
        if choice == "both":
            source, second = sorted(row.both, key=_in_lasting_order)
            further.append(replace(second, other_number=NO_ROUND))
        if source.exists:
            rounds[number] = source
        _set_versions(pair, number, rounds.get(number), answered or row.moved)
    if any(source.outcome for source in further):  # open rounds before them would hold them up
        while rounds and rounds[last := max(rounds)].outcome is None:
            further.insert(0, rounds.pop(last))
            _set_versions(pair, last, None, answered=True)
    for place, source in enumerate(sorted(further, key=lambda each: each.outcome is None), 1):
        rounds[number := rows[-1].number + place] = source
        _set_versions(pair, number, source, answered=True)
    return rounds
