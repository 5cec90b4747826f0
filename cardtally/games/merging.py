"""Copy games from one store to another."""

from cardtally.games.records import Records
from cardtally.games.views import Sheet

_ROWS = {
    "games": ("id, name, created, setup, taught, extras", "id = ?"),
    "rounds": ("id, game, draft, confirmed, deleted", "game = ? ORDER BY position"),
    "photos": (
        "id, round, role, status, reading, models, dropped, digest, part_of",
        "round IN (SELECT id FROM rounds WHERE game = ?) ORDER BY rowid",
    ),
    "changes": ("id, game, time, undo", "game = ?"),
}


def copy_games(source: Records, target: Records) -> int:
    """Those that the target lacks, without their pictures. Returns how many."""
    lacking = [key for key in source.revisions() if not target.has_game(key)]
    for key in reversed(lacking):
        for table, (columns, condition) in _ROWS.items():
            rows = source.db.execute(f"SELECT {columns} FROM {table} WHERE {condition}", (key,))
            places = ", ".join("?" for _ in columns.split())
            target.db.executemany(f"INSERT INTO {table} ({columns}) VALUES ({places})", rows)
        target.touch(key)
        Sheet.load(target, key).view(target)  # a damaged game must not get into the list
    return len(lacking)
