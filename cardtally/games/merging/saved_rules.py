"""Merge a backup's saved sets of rules into those that are here."""

from collections.abc import Mapping
from dataclasses import replace

from cardtally.games.ids import new_id
from cardtally.games.merging.questions import Answers, Question, question_id
from cardtally.games.merging.settings import free_name
from cardtally.games.records import Records
from cardtally.games.saved_rules import SavedRules
from cardtally.games.state import Json
from cardtally.games.versions import advanced, check_version, follows, joined, writer
from cardtally.labels import name_key
from cardtally.scoring.presets import rules_for
from cardtally.scoring.rules import Rules


def with_own_deck(rules: Rules, decks: Mapping[str, str]) -> Rules:
    """`decks` gives, by `name_key`, the name that each of the backup's decks has here."""
    name = None if rules.deck.art else decks.get(name_key(rules.deck.name))
    if name in (None, rules.deck.name):
        return rules
    return rules_for(rules.name, rules.settings() | {"deck": name}, rules.saved_as)


def _unnamed(saved: SavedRules) -> Rules | None:
    return saved.rules and replace(saved.rules, saved_as="")


class RulesMerge:
    def __init__(self, records: Records, decks: Mapping[str, str], answers: Answers) -> None:
        self._records, self._decks, self._answers = records, decks, answers
        self.names: dict[str, str] = {}
        """By `name_key`, what the backup's sets are called here."""
        self.report: list[Json] = []

    def _tell(self, name: str, result: str, *questions: Question) -> None:
        asked = [question.to_json() for question in questions]
        self.report.append({"name": name, "result": result, "questions": asked})

    def _chosen(self, mine: SavedRules, theirs: SavedRules) -> SavedRules | None:
        """None while a question is open."""
        seen, rules = joined(mine.version, theirs.version), mine.rules or theirs.rules
        older = follows(mine.version, theirs.version)
        if rules is None or _unnamed(mine) == _unnamed(theirs) or (older and mine.rules):
            return replace(mine, version=seen)
        if not older and follows(theirs.version, mine.version):
            return theirs
        key = question_id(mine.id, "rules", mine.version, theirs.version)
        own, other = (each.rules and each.rules.to_json() for each in (mine, theirs))
        question = Question(key, "rules", rules.saved_as, own, other, rules)
        if (choice := self._answers.to(question)) is None:
            self._tell(rules.saved_as, "left_deleted" if older else "undecided", question)
            return None
        return replace(
            mine if choice == "mine" else theirs, version=advanced(seen, writer(new_id()))
        )

    def _store(self, chosen: SavedRules, before: Rules | None) -> None:
        """A set keeps the name that it has here."""
        sets = self._records.saved_rules
        if chosen.rules is None:
            sets.put(chosen)
            if before:
                self._tell(before.saved_as, "deleted")
            return
        here = self._records.rule_sets()
        if before is None and chosen.rules in here:  # both phones saved the very same
            self._tell(chosen.rules.saved_as, "unchanged")
            return
        taken = {name_key(each.saved_as) for each in here}
        name = before.saved_as if before else free_name(chosen.rules.saved_as, taken)
        rules = replace(chosen.rules, saved_as=name)
        sets.put(replace(chosen, rules=rules))
        if before is None:
            self._tell(name, "added")
        else:
            self._tell(name, "unchanged" if rules == before else "updated")

    def take(self, theirs: SavedRules) -> None:
        check_version(theirs.version)
        theirs = replace(theirs, rules=theirs.rules and with_own_deck(theirs.rules, self._decks))
        mine = self._records.saved_rules.by_id(theirs.id)
        if chosen := (self._chosen(mine, theirs) if mine else theirs):
            self._store(chosen, mine.rules if mine else None)
        now = self._records.saved_rules.by_id(theirs.id)
        if theirs.rules and now and now.rules:
            self.names[name_key(theirs.rules.saved_as)] = now.rules.saved_as
