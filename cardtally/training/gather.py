"""Collect further training art: Debian's card decks and wallpapers, and real table tops."""

import io
import json
import shutil
import subprocess
from pathlib import Path

from PIL import Image

from cardtally.datasets.chance import Chance
from cardtally.models.spec import RANKS, SUITS

_SHEETS = Path("/usr/share/aisleriot/cards")
_WALLPAPERS = Path("/usr/share/backgrounds")
# The decks of gnome-cards-data that have French suits and Latin indices on every card.
_DECKS = (
    "ancient_french anglo anglo_modern anglo_poker atlasnye berlin dondorf gnomangelo lattmann "
    "neoclassical orell ornamental paris plastic rheinland simplistic tigullio"
).split()


def gather_decks(out: Path) -> None:
    """Cut each sheet (13 ranks by 4 suits, then jokers and a back) into faces."""
    if not shutil.which("rsvg-convert"):
        return
    cells = {
        rank + suit: (column, row)
        for column, rank in enumerate(RANKS[:13])
        for row, suit in enumerate(SUITS)
    }
    cells |= {"JOKER-1": (0, 4), "JOKER-2": (1, 4), "BACK": (2, 4)}
    for name in _DECKS:
        source, folder = _SHEETS / f"{name}.svgz", out / "faces" / "standard" / name
        if not source.exists():
            continue
        command = ["rsvg-convert", "--width", "3250", "--background-color", "white", str(source)]
        sheet = Image.open(
            io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout)
        )
        width, height = sheet.width / 13, sheet.height / 5
        folder.mkdir(parents=True, exist_ok=True)
        for label, (column, row) in cells.items():
            box = (
                column * width + 4,
                row * height + 4,
                (column + 1) * width - 4,
                (row + 1) * height - 4,
            )
            sheet.crop(box).convert("RGB").save(folder / f"{label}.jpg", quality=95)


def gather_wallpapers(out: Path) -> None:
    for number, path in enumerate(sorted(_WALLPAPERS.rglob("*.jpg"))):
        with Image.open(path) as picture:
            picture.thumbnail((900, 900))
            picture.convert("RGB").save(out / "backgrounds" / f"wallpaper-{number}.jpg", quality=92)


def gather_table_tops(photos: Path, out: Path) -> None:
    """Keep the largest card-free square of every third photo that has a box around each card."""
    for line in (photos / "labels.jsonl").read_text(encoding="utf-8").splitlines()[::3]:
        entry = json.loads(line)
        chance = Chance(entry["photo"])
        with Image.open(photos / entry["photo"]) as picture:
            for attempt in range(300):
                side = int(min(picture.size) * (0.8 - attempt / 600))
                x, y = (chance.randint(0, whole - side) for whole in picture.size)
                if all(
                    x > right + 8 or x + side < left - 8 or y > bottom + 8 or y + side < top - 8
                    for _, left, top, right, bottom in entry["boxes"]
                ):
                    patch = picture.crop((x, y, x + side, y + side)).convert("RGB")
                    patch.save(out / "backgrounds" / entry["photo"], quality=92)
                    break


def gather(data: list[Path], out: Path) -> None:
    """Fill `out` as a data folder, from whatever this machine has."""
    (out / "backgrounds").mkdir(parents=True, exist_ok=True)
    gather_decks(out)
    gather_wallpapers(out)
    for folder in data:
        if (folder / "train" / "whole-card-boxes").is_dir():
            gather_table_tops(folder / "train" / "whole-card-boxes", out)
