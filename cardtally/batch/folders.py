"""Plan a batch from folders and file names."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from cardtally.batch.cache import CACHE_NAME
from cardtally.batch.copies import Shot, without_marks
from cardtally.batch.plan import Part, Plan, PlannedGame, PlannedHand, PlannedRound
from cardtally.errors import InputError, within
from cardtally.files.photo_names import (
    is_hidden,
    is_unusable_photo,
    natural,
    photos_among,
    plain_name,
)
from cardtally.labels import name_key
from cardtally.scoring.handfile import parse_dead_pile
from cardtally.scoring.rules import Rules

_TAG = re.compile(
    r"(?<=.)(?:\.\s*|[ _-]+(?=caller))(caller|starter|"
    r"table\s*\d*|hand\s*\d*|used|unused|not[ _-]?taken|mp)\s*$",
    re.IGNORECASE,
)


_CAMERA_NAME = re.compile(r"(IMG|PXL|DSC[NF]?|P)?[_-]?\d{4,}", re.IGNORECASE)


_MAC_COPY_NUMBER = re.compile(r"(?<!table)(?<!hand) [2-9]$")
"""What a Mac adds to the name of a copy. A player may be called so too."""


def listing(folder: Path) -> tuple[list[Path], list[Path]]:
    """A folder's photos and its subfolders, leaving out those that hold a batch's output."""
    try:
        entries = sorted(folder.iterdir(), key=lambda path: (natural(path.stem), path.name))
        folders = [path for path in entries if path.is_dir() and not is_hidden(path)]
        return photos_among(entries), [path for path in folders if not (path / CACHE_NAME).exists()]
    except OSError as error:
        raise InputError(f"{folder} cannot be listed ({error.strerror})") from None


def holds_photos(folder: Path, depth: int = 2) -> bool:
    photos, folders = listing(folder)
    return bool(photos) or (depth > 0 and any(holds_photos(inner, depth - 1) for inner in folders))


def add_photo(seat: PlannedHand, path: Path, part: Part, rules: Rules) -> None:
    melds = rules.hand.melds
    photos = seat.photos.setdefault((part or "table") if melds else "", [])
    for other in photos:
        if not melds or other.stem.casefold() == path.stem.casefold():
            raise InputError(f"{other.name} and {path.name} are two photos of one hand")
    photos.append(path)


def _name_and_tags(stem: str) -> tuple[str, list[str]]:
    name, tags = plain_name(stem), []
    while match := _TAG.search(name):
        name = name[: match.start()].strip()
        tags.append(match[1].lower())
    return name, tags


def _add_named(game: PlannedGame, played: PlannedRound, path: Path, stem: str) -> None:
    name, numbered = _name_and_tags(stem)
    tags = [tag.rstrip(" 0123456789") for tag in numbered]
    player = game.player(name)
    seat = played.seats.setdefault(player, PlannedHand())
    add_photo(seat, path, "hand" if "hand" in tags else "", game.rules)
    for tag in tags:
        if tag == "caller":
            played.called_by(player)
        elif tag == "starter":
            game.starter = player
        elif tag not in ("table", "hand", "mp"):  # Pixel phones put MP in a motion photo's name
            if seat.dead_pile not in (None, parse_dead_pile(tag)):
                raise InputError(f"{player}'s photos disagree about the dead pile")
            seat.dead_pile = parse_dead_pile(tag)


def _photos_at(folder: Path, depth: int) -> int:
    photos, folders = listing(folder)
    return len(photos) if depth == 0 else sum(_photos_at(inner, depth - 1) for inner in folders)


def _left_out(paths: Iterable[Path]) -> list[str]:
    return [
        f"{plain_name(path.name)} lies at another depth than most photos and was left out"
        for path in paths
    ]


def _subject(name: str, tags: list[str]) -> tuple[str, ...]:
    """Whose cards a photo shows, and which of them."""
    return name_key(name), *(tag for tag in tags if tag.startswith(("table", "hand")))


def _unmarked(stem: str) -> tuple[str, list[str]]:
    name, tags = _name_and_tags(_MAC_COPY_NUMBER.sub("", without_marks(stem)))
    return _MAC_COPY_NUMBER.sub("", without_marks(name)), tags


def _newest_takes(
    photos: list[Path], plan: Plan, photo_choices: Mapping[Path, bool]
) -> dict[Path, str]:
    """`Ben (1).jpg` beside `Ben.jpg` is a retake. Return each photo to use, with its plain name."""
    plan.skipped |= {path: "as you asked" for path in photos if photo_choices.get(path) is False}
    named = {path: _subject(*_name_and_tags(path.stem)) for path in photos}
    firsts = {subject: path for path, subject in named.items()}
    takes: dict[Path, list[Path]] = {}
    for path in (path for path in photos if path not in plan.skipped):
        plain = _subject(*_unmarked(path.stem))
        first = path if plain == named[path] else firsts.get(plain, path)
        takes.setdefault(first, []).append(path)
    used: dict[Path, str] = {}
    for first, paths in takes.items():
        times = {
            p: taken.timestamp() for p in paths if len(paths) > 1 and (taken := Shot.at(p).taken)
        }
        newest = max(
            paths,
            key=lambda p: (
                bool(photo_choices.get(p)),
                times.get(p, 0),
                p != first,
                natural(p.stem),
            ),
        )
        plan.skipped |= {
            p: f"{plain_name(newest.name)} is a retake of it" for p in paths if p != newest
        }
        later_tags = [tag for p in paths if p != first for tag in _unmarked(p.stem)[1]]
        used[newest] = ".".join([first.stem, *later_tags])
    return used


def unusable_remarks(folder: Path, photos: list[Path]) -> list[str]:
    """Remarks on the files that stand for a photo which is not there in another form."""
    stems = {path.stem for path in photos}
    return [
        f"{plain_name(path.name)} is a raw photo, or still in the cloud, and was left out"
        for path in sorted(folder.iterdir())
        if is_unusable_photo(path) and path.stem not in stems
    ]


def _add_round_photos(
    game: PlannedGame,
    played: PlannedRound,
    folder: Path,
    plan: Plan,
    photo_choices: Mapping[Path, bool],
) -> None:
    photos, deeper = listing(folder)
    if len(photos) > 1 and all(_CAMERA_NAME.match(path.stem) for path in photos):
        raise InputError("the photos are not named by player; rename them, or use --players")
    game.remarks += _left_out(filter(holds_photos, deeper))
    for path, stem in _newest_takes(photos, plan, photo_choices).items():
        try:
            _add_named(game, played, path, stem)
        except InputError as error:
            game.errors.append(f"{played.title}: {error}")
    game.remarks += unusable_remarks(folder, photos)
    game.remarks += (
        f"{played.title}: {plain_name(path.name)} was taken for a retake; if it is another "
        "player's, rename it, and if not, say yes under use in corrections.csv"
        for path in photos
        if _MAC_COPY_NUMBER.search(_name_and_tags(path.stem)[0])
        and photo_choices.get(path) is None
        and name_key(_name_and_tags(path.stem)[0]) not in map(name_key, played.seats)
    )
    if game.rules.hand.melds:
        game.remarks += (
            f"{played.title}: {plain_name(path.name)} was left out as an earlier take; "
            "if it shows other melds, name it .table2"
            for path in photos
            if path in plan.skipped and photo_choices.get(path) is None
        )


def _game(
    folder: Path, rules: Rules, plan: Plan, photo_choices: Mapping[Path, bool]
) -> PlannedGame:
    game = PlannedGame(plain_name(folder.name), rules)
    try:
        photos, folders = listing(folder)
        rounds = []
        if _photos_at(folder, 1) >= len(photos):
            # An empty folder with a number is a round whose photos are missing.
            rounds = [
                inner for inner in folders if holds_photos(inner) or re.search(r"\d", inner.name)
            ]
            game.remarks += _left_out(photos)
        for source in rounds or [folder]:
            played = PlannedRound(plain_name(source.name) if rounds else "1")
            game.rounds.append(played)
            with within(played.title):
                _add_round_photos(game, played, source, plan, photo_choices)
        if not game.players:
            raise InputError("the photos lie deeper than GAME/ROUND/PLAYER.jpg")
    except InputError as error:
        game.errors.append(str(error))
    return game


def plan_folders(
    folder: Path,
    rules: Rules,
    photo_choices: Mapping[Path, bool],
    own_rules: Mapping[tuple[str | int, ...], Rules],
) -> Plan:
    """The folder is a round, a game or a set of games, by how deep most of its photos lie."""
    photos, folders = listing(folder)
    folders = [inner for inner in folders if holds_photos(inner)]
    if not photos and not folders:
        raise InputError(f"{folder} holds no photos")
    # A folder that has rounds in it is a game, even beside many games of one round.
    has_rounds = any(_photos_at(inner, 1) > _photos_at(inner, 0) for inner in folders)
    is_one_game = not has_rounds or len(photos) > _photos_at(folder, 2)
    plan = Plan()
    for source in [folder] if is_one_game else folders:
        own = own_rules.get(natural(plain_name(source.name)), rules)
        plan.games.append(_game(source, own, plan, photo_choices))
    if not is_one_game:
        plan.games[0].remarks += _left_out(photos)
    return plan
