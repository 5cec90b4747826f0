"""Merge a backup's taught decks into those that are here. A deck is known by its pictures."""

from collections.abc import Sequence
from dataclasses import replace

from cardtally.decks.archive import TaughtDeck
from cardtally.decks.store import DeckStore
from cardtally.games.state import Json
from cardtally.labels import name_key


def _share_a_picture(first: TaughtDeck, second: TaughtDeck) -> bool:
    own, other = ({e.jpeg for e in each.examples if not e.corrected} for each in (first, second))
    return first.deck == second.deck and bool(own & other)


def _known_names(here: Sequence[TaughtDeck], backup: Sequence[TaughtDeck]) -> dict[str, str]:
    """By their ids. Each deck here stands for at most one, and first for that of its own name."""
    pairs = [(own, other) for own in here for other in backup if _share_a_picture(own, other)]
    names: dict[str, str] = {}
    for own, other in sorted(pairs, key=lambda pair: pair[0].id != pair[1].id):
        if other.id not in names and own.name not in names.values():
            names[other.id] = own.name
    return names


def merge_decks(
    store: DeckStore, backup: Sequence[TaughtDeck]
) -> tuple[dict[str, str], list[Json]]:
    """Returns the name that each has here, by the `name_key` of its own; and what became of it."""
    here = {each.name: each for each in store.decks()}
    known, names, report = _known_names(list(here.values()), backup), {}, []
    for taught in backup:
        name = store.merge(replace(taught, name=known.get(taught.id, taught.name)))
        names[name_key(taught.name)], before = name, here.get(name)
        if before:  # an example that is here although it was forgotten has been taught again
            kept = {*before.forgotten, *(example.id for example in taught.examples)}
            store.forget(name, set(taught.forgotten) - kept)
        now = store.find(name)
        if before and now:
            result = "unchanged" if now.examples == before.examples else "updated"
            report.append({"name": name, "result": result})
        elif before or now:
            report.append({"name": name, "result": "added" if now else "deleted"})
    return names, report
