"""Rules as a command or a sheet names them: a preset, or a rules file."""

from collections.abc import Mapping
from pathlib import Path

from cardtally.errors import within
from cardtally.files.text import load_json, read_bytes
from cardtally.scoring.presets import parse_rules_file, rules_for
from cardtally.scoring.rules import Rules


def is_rules_file(name: str) -> bool:
    return name.lower().endswith(".json")


def named_rules(name: str, options: Mapping[str, object], folder: Path = Path()) -> Rules:
    """A name that ends in `.json` is a file in `folder`."""
    if not is_rules_file(name):
        return rules_for(name, options)
    with within(name):
        return parse_rules_file(load_json(read_bytes(folder / name))).with_options(options)
