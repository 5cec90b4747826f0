import csv

from tests.support import photo, save, taken_at


def shoot(folder, shots):
    """Standard cards, by the day in April and the time at which they were photographed."""
    for seed, (time, cards) in enumerate(shots.items()):
        name = f"IMG_{time.replace(' ', '').replace(':', '')}.jpg"
        save(folder / name, taken_at(photo(cards, seed=seed), f"2026:04:{time}"))


def answer(tmp_path, where, **cells):
    """Type into the first row of the corrections that has the cells of `where`."""
    path = tmp_path / "out/corrections.csv"
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    next(row for row in rows if where.items() <= row.items()).update(cells)
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
