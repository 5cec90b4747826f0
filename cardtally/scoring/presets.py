"""Every rule set by name, and rule sets that users have saved."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from cardtally.errors import InputError
from cardtally.labels import name_key, shown, whole_number
from cardtally.scoring import buraco, cabo, cambio, canasta, custom, gin, skyjo, skyjo_action
from cardtally.scoring.fields import fields_of, parse_name
from cardtally.scoring.rules import Rules

VERSION = 1
"""Of a rules file."""
PRESETS: dict[str, Rules] = {
    rules.name: rules
    for game in (cabo, skyjo, skyjo_action, cambio, buraco, canasta, gin, custom)
    for rules in game.PRESETS
}


def presets() -> list[dict[str, Any]]:
    """Every preset with its options, as `cardtally rules --json` prints them."""
    return [preset.to_json() for preset in PRESETS.values()]


def rules_for(name: object, options: object = None, saved_as: object = None) -> Rules:
    if not isinstance(name, str) or name_key(name) not in PRESETS:
        raise InputError(f"there are no rules {shown(name)}; choose {', '.join(PRESETS)}")
    if not isinstance(options := {} if options is None else options, Mapping):
        raise InputError(f"options must be an object, not {shown(options)}")
    return replace(PRESETS[name_key(name)].with_options(options), saved_as=parse_name(saved_as))


def parse_rules_file(data: object) -> Rules:
    fields = fields_of(data, "a rules file", ("version", "name", "rules", "options"))
    if whole_number(version := fields.get("version", VERSION)) != VERSION:
        raise InputError(f"this rules file has version {shown(version)}; only {VERSION} is read")
    return rules_for(fields.get("rules", "custom"), fields.get("options"), fields.get("name"))


def rules_file(rules: Rules) -> dict[str, Any]:
    return {
        "version": VERSION,
        "name": rules.saved_as,
        "rules": rules.name,
        "options": rules.settings(),
    }
