"""What this computer has."""

import os
from pathlib import Path

import platformdirs


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def home() -> Path:
    """Where games, photos and taught decks are kept."""
    return Path(os.environ.get("CARDTALLY_HOME") or platformdirs.user_data_dir("cardtally", False))
