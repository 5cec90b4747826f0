"""Write composed scenes as a labelled set, and in YOLO's format."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from cardtally.datasets import chairs, layouts
from cardtally.datasets.chance import Chance
from cardtally.datasets.faces import load_printing
from cardtally.datasets.labelled import write_labels
from cardtally.datasets.library import HELD_OUT_STYLES, Library
from cardtally.datasets.scenes import Scene, SceneCard, Shot, compose
from cardtally.datasets.tables import whole_table
from cardtally.deck import DECKS
from cardtally.errors import InputError
from cardtally.files.saving import write_atomically
from cardtally.labels import BACK, JOKER, shown
from cardtally.models.spec import kind_of
from cardtally.vision.native.photos import to_jpeg

LAYOUTS = layouts.LAYOUTS | chairs.LAYOUTS | {"whole_table": whole_table}
_USUAL_LAYOUTS = {
    "standard": ("row", "scatter", "fan", "melds", "crossed"),
    "skyjo": ("grid",),
    "skyjo-action": ("seat_lines",),
    "cabo": ("row",),
    "uno": ("row", "scatter"),
}


@dataclass(frozen=True)
class Recipe:
    deck: str
    layouts: tuple[str, ...] = ()
    size: int = 1600
    harshness: float = 0.5
    data: tuple[Path, ...] = ()
    faces: Path | None = None
    fonts: tuple[str, ...] = ()
    """By default, all of the machine's."""
    things: int | None = None
    covered: float = 0.0
    fill: tuple[float, float] = Shot.fill
    pasted: bool = False
    jokers: bool = True


def _hand(cards: Sequence[SceneCard], deck: str) -> dict[str, Any]:
    face_up = [card for card in cards if card.label != BACK]
    groups = [
        [card.label for card in face_up if card.group == group]
        for group in dict.fromkeys(card.group for card in face_up)
    ]
    grouped = DECKS[deck].layout == "grid" or any(len(group) > 1 for group in groups)
    labels = {"cards": [card.label for card in face_up], "face_down": len(cards) - len(face_up)}
    return labels | ({"groups": groups} if grouped else {})


def describe(scene: Scene, deck: str) -> dict[str, Any]:
    """A scene's line in `labels.jsonl`. A card that other cards make unreadable is not in it."""
    shown_cards = [
        card
        for place, card in enumerate(scene.cards)
        if scene.readable(place) or (scene.under_a_thing(place) and scene.face_shown(place) > 0.1)
    ]
    held = [card for card in shown_cards if card.group is not None]
    size = np.array(scene.image.shape[1::-1])
    line = {
        "deck": deck,
        **_hand(held, deck),
        "labelled_by": "construction",
        "boxes": [
            [
                card.label,
                *np.clip([card.quad.min(axis=0), card.quad.max(axis=0)], 0, size)
                .round()
                .ravel()
                .tolist(),
            ]
            for card in shown_cards
        ],
        "quads": [[card.label, (card.quad / size).round(4).tolist()] for card in shown_cards],
    }
    owners = sorted({card.hand for card in held if card.hand is not None})
    hands = [_hand([card for card in held if card.hand == owner], deck) for owner in owners]
    return line | ({"hands": hands} if hands else {})


def _yolo_boxes(line: dict[str, Any], names: tuple[str, ...], width: int, height: int) -> str:
    return "".join(
        f"{names.index(label)} {(left + right) / 2 / width:.5f} {(top + bottom) / 2 / height:.5f} "
        f"{(right - left) / width:.5f} {(bottom - top) / height:.5f}\n"
        for label, left, top, right, bottom in line["boxes"]
    )


def write_set(recipe: Recipe, out: Path, count: int, seed: int, yolo: bool = False) -> None:
    """Drawn decks come from styles that training never uses."""
    for layout in recipe.layouts:
        if layout not in LAYOUTS:
            raise InputError(f"there is no layout {shown(layout)}; choose {', '.join(LAYOUTS)}")
    library = Library(recipe.data, HELD_OUT_STYLES, recipe.fonts)
    only = load_printing(recipe.faces, kind_of(DECKS[recipe.deck])) if recipe.faces else None
    names, lines = (*DECKS[recipe.deck].labels, BACK), []
    dealt = {label for label in names if recipe.jokers or label != JOKER}
    usual = Shot(
        (recipe.size, recipe.size * 3 // 4),
        tilt=15 + 45 * recipe.harshness,
        harshness=recipe.harshness,
        things=recipe.things,
        covered=recipe.covered,
        fill=recipe.fill,
        pasted=recipe.pasted,
    )
    upright = replace(usual, size=(usual.size[1], usual.size[0]), chair=True)
    for number in range(count):
        chance = Chance(f"{seed} {number}")
        deck = only or library.printing(kind_of(DECKS[recipe.deck]), chance)
        deck = replace(deck, labels=tuple(label for label in deck.labels if label in dealt))
        layout = chance.choice(recipe.layouts or _USUAL_LAYOUTS[recipe.deck])
        shot = upright if layout in chairs.LAYOUTS else usual
        scene = compose(deck, LAYOUTS[layout](deck, chance), shot, library.scenery, chance)
        part = "val" if number % 10 == 1 else "train"
        name = f"images/{part}/{number:06}.jpg" if yolo else f"{number:06}.jpg"
        write_atomically(out / name, [to_jpeg(scene.image, recipe.size)])
        lines.append({"photo": name} | describe(scene, recipe.deck))
        if yolo:
            write_atomically(
                out / f"labels/{part}/{number:06}.txt",
                [_yolo_boxes(lines[-1], names, *shot.size).encode()],
            )
    write_labels(out, lines)
    if yolo:
        config = (
            "# Train with fliplr=0: a mirrored card is no card.\n"
            f"train: images/train\nval: images/val\nnames: {json.dumps(names)}\n"
        )
        write_atomically(out / "data.yaml", [config.encode()])
