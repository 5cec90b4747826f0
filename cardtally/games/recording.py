"""Give a new version to each fact that a transaction has changed, whoever changed it."""

from dataclasses import replace

from cardtally.games.copies import Copy
from cardtally.games.facts import EXISTS, PER_PLAYER, entries_fact, round_fact, split
from cardtally.games.histories import Identity
from cardtally.games.ids import derived_id, new_id
from cardtally.games.records import Records
from cardtally.games.versions import History, Version, advanced


def save_history(records: Records, copy: Copy, digests: dict[str, str] | None = None) -> None:
    """With the versions that it has, for the facts as they are."""
    # A deleted round stays listed, so that an undo gives it its number back.
    numbers = copy.history.numbers | {stored.id: number for number, stored in copy.rounds.items()}
    history = replace(copy.history, digests=digests or copy.digests(), numbers=numbers)
    records.histories.put(Identity.of(copy.game), history)


def _advance_round(copy: Copy, number: int, confirmed_changed: bool) -> None:
    history, has_entries = copy.history, entries_fact(number) in copy.facts
    version = history.after(copy.round_version(number))
    history.versions.pop(entries_fact(number), None)
    if confirmed_changed or not has_entries:
        history.versions[round_fact(number)] = version
    if has_entries:
        history.versions[entries_fact(number)] = history.after(version)


def _record_deletion(records: Records, key: str) -> None:
    history = records.histories.get(key)
    if history and history.digests.pop(EXISTS, None):
        history.advance(EXISTS)
        records.histories.update(key, history)


def record_changes(records: Records, key: str) -> None:
    if not records.has_game(key):
        return _record_deletion(records, key)
    copy = Copy.load(records, key)
    history, now = copy.history, copy.digests()
    history.copy = history.copy or new_id()
    # Nobody has changed an option that came with a new game or a new release.
    unchanged = ("option", *PER_PLAYER)
    before = {fact: now[fact] for fact in now if split(fact)[0] in unchanged} | history.digests
    changed = {fact for fact in before | now if before.get(fact) != now.get(fact)}
    rounds = set()
    for fact in sorted(changed):
        kind, subject = split(fact)
        if kind in ("round", "entries"):
            rounds.add(int(subject))
        else:
            history.advance(fact)
    for number in sorted(rounds):
        _advance_round(copy, number, round_fact(number) in changed)
    return save_history(records, copy, now)


def _old_writer(records: Records, copy: Copy) -> str:
    """Equal for two states of a game only if they come from one store."""
    game = (copy.game.id,)
    query = "SELECT id FROM changes WHERE game = ? ORDER BY rowid LIMIT 1"
    if first := records.db.execute(query, game).fetchone():  # a backup never brought changes
        return derived_id(first)[:8]
    hands = (hand for stored in copy.rounds.values() for hand in stored.draft.seats)
    if any(hand.editor for hand in hands):  # it was played on another phone, and restored here
        return derived_id(copy.digests())[:8]
    query = "SELECT id, position FROM rounds WHERE game = ? ORDER BY position LIMIT 1"
    return derived_id(records.db.execute(query, game).fetchone())[:8]


def begin_histories(records: Records) -> None:
    """For games from before versions. All that is known is how far their own store had come."""
    for key in records.histories.lacking():
        copy = Copy.load(records, key)
        old = _old_writer(records, copy)
        base: Version = {old: 2 * records.revision_of(key) + 1}  # even counts are for entries
        versions = {
            entries_fact(number): advanced(base, old)
            for number, stored in copy.rounds.items()
            if stored.has_entries
        }
        save_history(records, replace(copy, history=History(base, versions, copy=new_id())))
