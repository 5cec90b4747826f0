"""Choose, for each round of a merged game, the copy that it comes from."""

from collections.abc import Sequence
from dataclasses import dataclass

from cardtally.games.copies import Copy
from cardtally.games.facts import entries_fact, of_kind, round_fact
from cardtally.games.hand_values import as_file_hand, hand_values
from cardtally.games.merging import details
from cardtally.games.merging.pair import Pair, later
from cardtally.games.merging.questions import EITHER, Choice, Question, question_id
from cardtally.games.state import Json, StoredRound
from cardtally.games.versions import follows, joined


@dataclass(frozen=True)
class Source:
    """A round of one of the copies, by its number there."""

    copy: Copy
    number: int

    @property
    def exists(self) -> bool:
        return self.number in self.copy.rounds

    @property
    def stored(self) -> StoredRound:
        return self.copy.rounds[self.number]

    @property
    def outcome(self) -> Json | None:
        """None unless it is confirmed."""
        return self.copy.facts.get(round_fact(self.number))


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


def _question(pair: Pair, number: int) -> Question:
    mine, theirs = (_shown(Source(copy, number)) for copy in pair.both)
    versions = (copy.round_version(number) for copy in pair.both)
    key = question_id(pair.mine.game.id, round_fact(number), *versions)
    on_the_sheet = list((pair.mine if mine else pair.theirs).rounds).index(number) + 1
    choices: tuple[Choice, ...] = (*EITHER, "both") if mine and theirs else EITHER
    return Question(key, "round", str(on_the_sheet), mine, theirs, pair.rules[0], choices)


def _completes(pair: Pair, copy: Copy, number: int, players: Sequence[str]) -> bool:
    """Whether a copy has confirmed all that the other has entered in its open round."""
    other = pair.other(copy)
    done, begun = copy.rounds[number].confirmed, other.rounds[number]
    if done is None or begun.confirmed or begun.draft.table:
        return False
    done = details.reseated(done, copy.game.player_ids, players, absent=True)
    draft = details.reseated(other.as_read(begun), other.game.player_ids, players, absent=False)
    if (draft.called and draft.caller != done.caller) or (draft.doubled and not done.doubled):
        return False
    entered = {place for place, hand in enumerate(draft.seats) if not hand.blank}
    return entered <= set(details.same_hands(done, draft, pair.rules))


def _decided(pair: Pair, number: int, players: Sequence[str]) -> Choice | None:
    """None makes it a question."""
    mine, theirs, fact = pair.mine, pair.theirs, round_fact(number)
    if newest := later(mine.round_version(number), theirs.round_version(number)):
        return newest
    if mine.facts.get(fact) == theirs.facts.get(fact):  # only open entries can differ
        own, other = (copy.facts.get(entries_fact(number)) for copy in pair.both)
        if other in (None, own) or mine.round_version(number) == theirs.round_version(number):
            return "mine"
        return None if own else "theirs"
    for choice in EITHER:
        copy = pair.copy(choice)
        if number not in pair.other(copy).rounds:
            added = pair.never_had(pair.other(copy), fact, copy.round_version(number))
            return choice if added else None
    return next((c for c in EITHER if _completes(pair, pair.copy(c), number, players)), None)


def _without_hands(outcome: Json, players: Sequence[str]) -> Json:
    hands = {key: value for key, value in outcome["hands"].items() if key not in players}
    return outcome | {"hands": hands}


def _chosen(pair: Pair, number: int, players: Sequence[str]) -> tuple[Choice, bool]:
    """Which copy's round to take, and whether a person's answer decided that."""
    decided = _decided(pair, number, players)
    for choice in EITHER:
        copy = pair.copy(choice)
        other = pair.other(copy)
        own, others = Source(copy, number).outcome, Source(other, number).outcome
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
    return pair.ask(_question(pair, number)), True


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
    return source.outcome is None, sorted(source.copy.round_version(source.number).items())


def choose_rounds(pair: Pair, players: Sequence[str]) -> dict[int, Source]:
    """By their numbers in the merged game. Of two that are both kept, one goes to the end."""
    deleted_too = map(int, of_kind(pair.history.versions, "round"))
    rounds: dict[int, Source] = {}
    further: list[Source] = []
    for number in sorted({*deleted_too, *pair.mine.rounds, *pair.theirs.rounds}):
        choice, answered = _chosen(pair, number, players)
        source = Source(pair.copy(choice), number)
        if choice == "both":
            source, second = sorted((Source(c, number) for c in pair.both), key=_in_lasting_order)
            further.append(second)
        if source.exists:
            rounds[number] = source
        _set_versions(pair, number, rounds.get(number), answered)
    if any(source.outcome for source in further):  # open rounds before them would hold them up
        while rounds and rounds[last := max(rounds)].outcome is None:
            further.insert(0, rounds.pop(last))
            _set_versions(pair, last, None, answered=True)
    for source in sorted(further, key=lambda each: each.outcome is None):
        rounds[number := max(rounds, default=0) + 1] = source
        _set_versions(pair, number, source, answered=True)
    return rounds
