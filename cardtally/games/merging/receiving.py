"""What becomes of a copy of a game here: a new game, or a part of the one that is here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from cardtally.games.copies import Copy
from cardtally.games.facts import EXISTS, Facts, in_links
from cardtally.games.histories import Identity
from cardtally.games.ids import new_id
from cardtally.games.merging.merge import merge
from cardtally.games.merging.questions import Answers, Question
from cardtally.games.records import Records

Compared = Literal["new", "same", "newer", "older", "different"]


@dataclass(frozen=True)
class Arrival:
    compared: Compared
    merged: Copy
    """My own copy, while there are questions."""
    questions: Sequence[Question] = ()


def _shared_facts(copy: Copy) -> Facts:
    return {fact: value for fact, value in copy.facts.items() if in_links(fact)}


def _as_new(records: Records, key: str, theirs: Copy) -> Copy:
    history = replace(theirs.history, versions=dict(theirs.history.versions), copy=new_id())
    if deleted := records.histories.get(key):  # bringing it back overrules the deletion
        history.advance(EXISTS, deleted.version(EXISTS))
    game = replace(theirs.game, id=key, extras=replace(theirs.game.extras, reported=None))
    return replace(theirs, game=game, history=history)


def arrival(records: Records, theirs: Copy, answers: Answers) -> Arrival:
    """Nothing is stored."""
    key = records.histories.own_id(Identity.of(theirs.game))
    if not records.has_game(key):
        return Arrival("new", _as_new(records, key, theirs))
    mine = Copy.load(records, key)
    merged = merge(mine, theirs, answers)
    if merged.questions:
        return Arrival("different", mine, merged.questions)
    if merged.copy.digests() != mine.digests():
        return Arrival("newer", merged.copy)
    return Arrival("same" if _shared_facts(mine) == _shared_facts(theirs) else "older", merged.copy)
