"""Every rule set by name."""

from collections.abc import Mapping
from typing import Any

from cardtally.errors import InputError
from cardtally.labels import name_key, shown
from cardtally.scoring import buraco, cabo, cambio, skyjo
from cardtally.scoring.rules import Rules

PRESETS: dict[str, Rules] = {
    rules.name: rules for rules in (*cabo.PRESETS, *skyjo.PRESETS, *cambio.PRESETS, *buraco.PRESETS)
}


def presets() -> list[dict[str, Any]]:
    """Every preset with its options, as `cardtally rules --json` prints them."""
    return [preset.to_json() for preset in PRESETS.values()]


def rules_for(name: str, options: Mapping[str, object] | None = None) -> Rules:
    if name_key(name) not in PRESETS:
        raise InputError(f"there are no rules {shown(name)}; choose {', '.join(PRESETS)}")
    return PRESETS[name_key(name)].with_options(options or {})
