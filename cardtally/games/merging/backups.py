"""Merge a backup's decks, saved rules and games into those that are here."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

from cardtally.decks.archive import TaughtDeck
from cardtally.games.changes import Sender, store_copy
from cardtally.games.copies import Copy
from cardtally.games.facts import EXISTS, entries_fact, round_fact, split
from cardtally.games.histories import Identity
from cardtally.games.ids import new_id
from cardtally.games.keeper import Keeper
from cardtally.games.merging.decks import merge_decks
from cardtally.games.merging.questions import Answers, Question, question_id
from cardtally.games.merging.receiving import arrival
from cardtally.games.merging.saved_rules import RulesMerge, with_own_deck
from cardtally.games.records import Records
from cardtally.games.state import Json, StoredRound
from cardtally.games.versions import History, follows, joined
from cardtally.labels import name_key

Result = Literal["added", "updated", "unchanged", "deleted", "left_deleted", "undecided"]


def _has_details(stored: StoredRound) -> bool:
    return bool(stored.photos) or any(hand.content.entries for hand in stored.draft.seats)


def _deletion_has_seen(deleted: History, living: Copy) -> bool:
    """Whether whoever deleted a game had all that this copy has, with its cards and photos."""
    history = living.history
    for number, stored in living.rounds.items():
        fact = round_fact(number)
        seen = joined(deleted.version(fact), deleted.version(entries_fact(number)))
        if not follows(seen, living.round_version(number)):
            return False
        if _has_details(stored) and deleted.digests.get(fact) != history.digests.get(fact):
            return False
    settings = (fact for fact in history.versions if split(fact)[0] not in ("round", "entries"))
    return follows(deleted.base, history.base) and all(
        follows(deleted.version(fact), history.version(fact)) for fact in settings
    )


def _after_deletion(history: History, living: Copy) -> History:
    """It remembers what was given up, so that the same copy is not asked about again."""
    digests = {fact: each for fact, each in living.history.digests.items() if fact != EXISTS}
    return replace(history, digests=digests)


def _keep_question(living: Copy, deleted: History, living_here: bool) -> Question:
    scored, game = living.sheet.scored, living.game
    shown = {"totals": dict(scored.totals), "rounds": len(scored.rounds)}
    key = question_id(game.id, EXISTS, deleted.version(EXISTS), {})
    mine, theirs = (shown, None) if living_here else (None, shown)
    return Question(key, "game", game.name, mine, theirs, game.setup.rules)


def _with_own_names(theirs: Copy, decks: Mapping[str, str], sets: Mapping[str, str]) -> Copy:
    game = theirs.game
    rules = with_own_deck(game.setup.rules, decks)
    rules = replace(rules, saved_as=sets.get(name_key(rules.saved_as), rules.saved_as))
    taught = game.taught and decks.get(name_key(game.taught), game.taught)
    return replace(
        theirs, game=replace(game, setup=replace(game.setup, rules=rules), taught=taught)
    )


class _GamesMerge:
    def __init__(self, source: Records, target: Records, answers: Answers) -> None:
        self._source, self._target, self._answers = source, target, answers
        self.report: list[Json] = []

    def _tell(self, copy: Copy, result: Result, *questions: Question) -> None:
        game, rules = copy.game, copy.game.setup.rules
        self.report.append(
            {
                "id": game.id,
                "name": game.name,
                "created": game.created,
                "players": list(game.setup.players),
                "rules": rules.name,
                "title": rules.title,
                "saved_as": rules.saved_as,
                "result": result,
                "questions": [question.to_json() for question in questions],
            }
        )

    def _stays_deleted(self, theirs: Copy) -> bool:
        histories = self._target.histories
        key = histories.own_id(Identity.of(theirs.game))
        deleted = None if self._target.has_game(key) else histories.get(key)
        if deleted is None or follows(theirs.history.version(EXISTS), deleted.version(EXISTS)):
            return False
        question = _keep_question(theirs, deleted, living_here=False)
        choice = self._answers.to(question)
        if choice == "mine":
            history = _after_deletion(deleted.having_seen(theirs.history), theirs)
            history.advance(EXISTS)
            histories.update(key, history)
        elif choice is None:
            seen = _deletion_has_seen(deleted, theirs)
            self._tell(theirs, "left_deleted" if seen else "undecided", question)
        return choice != "theirs"

    def take_game(self, theirs: Copy) -> None:
        theirs.history.check()
        theirs.sheet.view(self._source)  # a damaged game must not get in
        if self._stays_deleted(theirs):
            return None
        came = arrival(self._target, theirs, self._answers)
        if came.questions:
            return self._tell(came.merged, "undecided", *came.questions)
        merged = came.merged
        if came.compared == "newer" and theirs.next_round:  # the backup's waiting changes name it
            merged = replace(merged, next_round=theirs.next_round)
        store_copy(self._target, merged, Sender(), photos_from=self._source)
        results: dict[str, Result] = {"new": "added", "newer": "updated"}
        return self._tell(merged, results.get(came.compared, "unchanged"))

    def take_deletion(self, game: Identity, deleted: History) -> None:
        deleted.check()
        target, histories = self._target, self._target.histories
        if not target.has_game(key := histories.own_id(game)):
            own = histories.get(key)
            history = own.having_seen(deleted) if own else replace(deleted, copy=new_id())
            return histories.put(replace(game, id=key), history)
        mine = Copy.load(target, key)
        if follows(mine.history.version(EXISTS), deleted.version(EXISTS)):
            return None
        question = _keep_question(mine, deleted, living_here=True)
        choice = "theirs" if _deletion_has_seen(deleted, mine) else self._answers.to(question)
        if choice is None:
            return self._tell(mine, "undecided", question)
        if choice == "mine":
            mine.history.advance(EXISTS, deleted.version(EXISTS))
            return histories.update(key, mine.history)
        histories.update(key, _after_deletion(mine.history.having_seen(deleted), mine))
        target.delete_game(key)
        return self._tell(mine, "deleted")


def restore(keeper: Keeper, source: Records, decks: Sequence[TaughtDeck], answers: Answers) -> Json:
    """Without the photos' pictures. A game or a set of rules with a question is left as it is.

    Returns what became of each of the backup's `games`, `rules` and `decks`.
    """
    deck_names, of_decks = merge_decks(keeper.library.store, decks)
    with keeper.database.transaction() as target:
        rules, games = RulesMerge(target, deck_names, answers), _GamesMerge(source, target, answers)
        for saved in sorted(source.saved_rules.all(), key=lambda each: each.rules is not None):
            rules.take(saved)  # deletions first, since they free names
        for key in reversed(source.revisions()):
            games.take_game(_with_own_names(Copy.load(source, key), deck_names, rules.names))
        for game, history in source.histories.deleted():
            games.take_deletion(game, history)
    return {"games": games.report, "rules": rules.report, "decks": of_decks}
