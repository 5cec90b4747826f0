"""Add the games of one store to another, as when a backup is restored. Nothing is replaced."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from cardtally.games import links, transfer
from cardtally.games.records import Records, derived_id
from cardtally.games.setups import continues
from cardtally.games.state import StoredRound
from cardtally.games.views import Sheet
from cardtally.scoring.presets import rules_for

_PHOTO_COLUMNS = "id, round, role, status, reading, models, dropped, digest, part_of, frames, freed"


def _copy_round(source: Records, target: Records, game: str, stored: StoredRound) -> None:
    target.add_round(target.game(game), stored.id)
    query = f"SELECT {_PHOTO_COLUMNS} FROM photos WHERE round = ? ORDER BY rowid"
    places = ", ".join("?" for _ in _PHOTO_COLUMNS.split())
    insert = f"INSERT INTO photos ({_PHOTO_COLUMNS}) VALUES ({places})"
    target.db.executemany(insert, source.db.execute(query, (stored.id,)))
    target.save_round(game, stored)


def _within(own: StoredRound, other: StoredRound) -> bool:
    """Whether one state of a round holds nothing that another lacks."""
    if own.confirmed:
        return (
            bool(other.confirmed)
            and own.draft.essence[:-1] == other.draft.essence[:-1]
            and all(a == b for a, b in zip(_hands(own), _hands(other), strict=False))
        )
    return own.draft.blank or (
        own.draft.table == other.draft.table
        and all(
            a.blank or (a.photos or a.content) == (b.photos or b.content)
            for a, b in zip(own.draft.seats, other.draft.seats, strict=False)
        )
    )


def _hands(stored: StoredRound) -> list[object]:
    return [hand.content for hand in stored.draft.seats]


def _merge_game(source: Records, target: Records, theirs: Sheet, keep_both: bool) -> str:
    key = theirs.game.id
    if not target.has_game(key):
        row = source.db.execute("SELECT id, created, name, setup FROM games WHERE id = ?", (key,))
        target.db.execute("INSERT INTO games (id, created, name, setup) VALUES (?, ?, ?, ?)", *row)
        target.save_game(theirs.game)
        for stored in theirs.rounds:
            _copy_round(source, target, key, stored)
        return "added"
    ours = Sheet.load(target, key)
    here, there = ({each.id: each for each in sheet.rounds} for sheet in (ours, theirs))
    if all(
        each.draft.blank or (each.id in here and _within(each, here[each.id]))
        for each in theirs.rounds
    ):
        return "skipped"
    behind = all(
        each.draft.blank or (each.id in there and _within(each, there[each.id]))
        for each in ours.rounds
    )
    last_shared = max(
        (
            at
            for at, each in enumerate(theirs.rounds)
            if each.id in here and not here[each.id].draft.blank
        ),
        default=0,
    )
    whole = all(each.id in here for each in theirs.rounds[:last_shared])
    if behind and whole and continues(ours.game.setup, theirs.game.setup):
        name, taught = ours.game.name or theirs.game.name, ours.game.taught or theirs.game.taught
        target.save_game(replace(theirs.game, name=name, taught=taught, extras=ours.game.extras))
        done = {each.id for each in ours.rounds if each.confirmed}
        for stored in (each for each in ours.rounds if not each.confirmed):
            target.db.execute("DELETE FROM rounds WHERE id = ?", (stored.id,))
        for stored in (each for each in theirs.rounds if each.id not in done):
            _copy_round(source, target, key, stored)
        return "extended"
    confirmed = Sheet(theirs.game, [each for each in theirs.rounds if each.confirmed])
    # A copy that came by link has the same scores in rounds with other ids.
    by_link = all(each.confirmed or each.draft.blank for each in theirs.rounds) and (
        links.standing(ours, confirmed.played)[1] in ("same", "older")
    )
    if target.has_game(copy := derived_id("copy", key, theirs.played)) or by_link:
        return "skipped"
    if keep_both:
        transfer.import_game(target, copy, transfer.game_file(confirmed), again=True)
    return "added" if keep_both else "differing"


def merge(
    source: Records, target: Records, decks: Mapping[str, str], keep_both: bool
) -> Counter[str]:
    """Without the pictures. Counts the games that were added, extended, skipped and differing.

    `decks` gives the name that each of the source's decks has in the target. With `keep_both`, a
    game that has gone two ways is added as a copy of its scores.
    """
    counts = Counter(dict.fromkeys(("added", "extended", "skipped", "differing"), 0))
    for key in reversed(source.revisions()):
        sheet = Sheet.load(source, key)
        game, rules = sheet.game, sheet.game.setup.rules
        if not rules.deck.art and rules.deck.name in decks:
            options = rules.settings() | {"deck": decks[rules.deck.name]}
            game.setup = replace(game.setup, rules=rules_for(rules.name, options, rules.saved_as))
        game.taught = decks.get(game.taught or "", game.taught)
        counts[_merge_game(source, target, sheet, keep_both)] += 1
        Sheet.load(target, key).view(target)  # a damaged game must not get into the list
    for rules in source.rule_sets():
        if all(each.saved_as != rules.saved_as for each in target.rule_sets()):
            target.save_rule_set(rules)
    return counts
