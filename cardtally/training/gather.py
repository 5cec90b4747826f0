"""Collect further art: Debian's decks, wallpapers and cut-outs, and parts of real photos."""

import io
import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

from cardtally.datasets.chance import Chance
from cardtally.datasets.faces import HEIGHT, WIDTH, open_picture
from cardtally.models.spec import RANKS, SUITS
from cardtally.vision.imaging import cut, extent
from cardtally.vision.native.pictures import ArrayPicture

_SHEETS = Path("/usr/share/aisleriot/cards")
_WALLPAPERS = Path("/usr/share/backgrounds")
_STAMPS = Path("/usr/share/tuxpaint/stamps")
_UNO_FACES = Path(__file__).with_name("uno_faces.jsonl")
"""Model-labelled outlines of the whole cards in the data folder's `train/uno-unlabelled`."""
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


def gather_cutouts(out: Path) -> None:
    """Tux Paint's stamps, without its letters and numerals."""
    paths = (p for p in _STAMPS.rglob("*.png") if not {"alphabets", "math"} & set(p.parts))
    (out / "cutouts").mkdir(exist_ok=True)
    for number, path in enumerate(sorted(paths)):
        Image.fromarray(open_picture(path, 256, "RGBA")).save(out / "cutouts" / f"{number}.png")


def gather_uno_faces(photos: Path, out: Path) -> None:
    """The printing with a thin ring, cut from photos and brought to a common white."""
    (folder := out / "faces" / "uno" / "ring").mkdir(parents=True, exist_ok=True)
    for line, entry in enumerate(map(json.loads, _UNO_FACES.read_bytes().splitlines())):
        picture = ArrayPicture(open_picture(photos / entry["photo"], 2000))
        for number, (label, quad) in enumerate(entry["quads"]):
            (face,) = cut(picture, [np.array(quad) * extent(picture)], (WIDTH, HEIGHT))
            face = (face * 245.0 / np.percentile(face, 93, axis=(0, 1))).clip(0, 255)
            Image.fromarray(face.astype(np.uint8)).save(folder / f"{label}-{line}-{number}.png")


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
    gather_cutouts(out)
    for folder in data:
        if (folder / "train" / "uno-unlabelled").is_dir():
            gather_uno_faces(folder / "train" / "uno-unlabelled", out)
        if (folder / "train" / "whole-card-boxes").is_dir():
            gather_table_tops(folder / "train" / "whole-card-boxes", out)
