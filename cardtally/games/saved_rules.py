"""Sets of rules that were saved under a name. The name may differ from phone to phone."""

import json
import sqlite3
from dataclasses import dataclass

from cardtally.games.ids import derived_id, new_id
from cardtally.games.versions import Version, advanced, writer
from cardtally.labels import name_key
from cardtally.scoring.presets import parse_rules_file, rules_file
from cardtally.scoring.rules import Rules


@dataclass(frozen=True)
class SavedRules:
    id: str
    version: Version
    rules: Rules | None
    """None once it is deleted, so that an older backup does not bring it back."""


class SavedSets:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def _select(self, condition: str, *values: str) -> list[SavedRules]:
        query = f"SELECT id, version, file FROM rule_sets WHERE {condition} ORDER BY name"
        return [
            SavedRules(key, json.loads(version), file and parse_rules_file(json.loads(file)))
            for key, version, file in self._db.execute(query, values)
        ]

    def all(self) -> list[SavedRules]:
        return self._select("1")

    def by_id(self, key: str) -> SavedRules | None:
        return next(iter(self._select("id = ?", key)), None)

    def named(self, name: str) -> SavedRules | None:
        return next(iter(self._select("name = ?", name_key(name))), None)

    def put(self, saved: SavedRules) -> None:
        rules = saved.rules
        name, file = (
            (name_key(rules.saved_as), json.dumps(rules_file(rules))) if rules else (None, None)
        )
        row = (saved.id, json.dumps(saved.version), name, file)
        self._db.execute("INSERT OR REPLACE INTO rule_sets VALUES (?, ?, ?, ?)", row)

    def _change(self, saved: SavedRules, rules: Rules | None) -> None:
        if rules != saved.rules:
            self.put(SavedRules(saved.id, advanced(saved.version, writer(new_id())), rules))

    def save(self, rules: Rules) -> None:
        self._change(self.named(rules.saved_as) or self._fresh(rules), rules)

    def _fresh(self, rules: Rules) -> SavedRules:
        """One rules file is the same set on every phone that imports it."""
        key = derived_id(json.dumps(rules_file(rules)))
        known = self.by_id(key) or SavedRules(key, {}, None)
        return SavedRules(new_id(), {}, None) if known.rules else known

    def delete(self, name: str) -> None:
        if saved := self.named(name):
            self._change(saved, None)
