"""Plan a batch from folders and file names, or from a camera roll."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from cardtally.batch.cache import CACHE_NAME
from cardtally.batch.plan import Part, PlannedGame, PlannedRound, Seat
from cardtally.errors import InputError, PhotoError, within
from cardtally.files.photo_names import is_hidden, is_photo, is_unusable_photo, natural
from cardtally.scoring.gamefile import parse_dead_pile

_TAG = re.compile(
    r"(?<=.)(?:\.\s*|[ _-]+(?=caller))(caller|starter|"
    r"table\s*\d*|hand\s*\d*|used|unused|not[ _-]?taken|mp)\s*$",
    re.IGNORECASE,
)


_CAMERA_NAME = re.compile(r"(IMG|PXL|DSC[NF]?|P)?[_-]?\d{4,}", re.IGNORECASE)


def plain_name(name: str) -> str:
    """A file's name as text: composed, and with bytes that are not UTF-8 read as Windows-1252."""
    try:
        name.encode()
    except UnicodeError:
        name = name.encode(errors="surrogateescape").decode("cp1252", errors="replace")
    return unicodedata.normalize("NFC", name).strip()


def _listing(folder: Path) -> tuple[list[Path], list[Path]]:
    """A folder's photos and its subfolders, leaving out those that hold a batch's output."""
    try:
        entries = sorted(folder.iterdir(), key=lambda path: (natural(path.stem), path.name))
        folders = [path for path in entries if path.is_dir() and not is_hidden(path)]
        return list(filter(is_photo, entries)), [
            path for path in folders if not (path / CACHE_NAME).exists()
        ]
    except OSError as error:
        raise InputError(f"{folder} cannot be listed ({error.strerror})") from None


def _holds_photos(folder: Path, depth: int = 2) -> bool:
    photos, folders = _listing(folder)
    return bool(photos) or (depth > 0 and any(_holds_photos(inner, depth - 1) for inner in folders))


def add_photo(seat: Seat, path: Path, part: Part, sides: bool) -> None:
    photos = seat.photos.setdefault((part or "table") if sides else "", [])
    for other in photos:
        if not sides or other.stem.casefold() == path.stem.casefold():
            raise InputError(f"{other.name} and {path.name} are two photos of one hand")
    photos.append(path)


def _add_named(game: PlannedGame, played: PlannedRound, path: Path, sides: bool) -> None:
    name, tags = plain_name(path.stem), []
    while match := _TAG.search(name):
        name = name[: match.start()].strip()
        tags.append(match[1].lower().rstrip(" 0123456789"))
    player = game.player(name)
    seat = played.seats.setdefault(player, Seat())
    add_photo(seat, path, "hand" if "hand" in tags else "", sides)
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
    photos, folders = _listing(folder)
    return len(photos) if depth == 0 else sum(_photos_at(inner, depth - 1) for inner in folders)


def _left_out(paths: Iterable[Path]) -> list[str]:
    return [
        f"{plain_name(path.name)} lies at another depth than most photos and was left out"
        for path in paths
    ]


def _fill(game: PlannedGame, played: PlannedRound, folder: Path, sides: bool) -> None:
    photos, deeper = _listing(folder)
    if len(photos) > 1 and all(_CAMERA_NAME.match(path.stem) for path in photos):
        raise InputError("the photos are not named by player; rename them, or use --players")
    game.remarks += _left_out(filter(_holds_photos, deeper))
    for path in photos:
        _add_named(game, played, path, sides)
    for path in folder.iterdir():
        if is_unusable_photo(path) and all(path.stem != other.stem for other in photos):
            game.remarks.append(
                f"{plain_name(path.name)} is a raw photo, or still in the cloud, and was left out"
            )


def _game(folder: Path, sides: bool) -> PlannedGame:
    game = PlannedGame(plain_name(folder.name))
    try:
        photos, folders = _listing(folder)
        rounds = []
        if _photos_at(folder, 1) >= len(photos):
            # An empty folder with a number is a round whose photos are missing.
            rounds = [
                inner for inner in folders if _holds_photos(inner) or re.search(r"\d", inner.name)
            ]
            game.remarks += _left_out(photos)
        for source in rounds or [folder]:
            game.rounds.append(played := PlannedRound(plain_name(source.name) if rounds else "1"))
            with within(played.title):
                _fill(game, played, source, sides)
        if not game.players:
            raise InputError("the photos lie deeper than GAME/ROUND/PLAYER.jpg")
    except InputError as error:
        game.errors.append(str(error))
    return game


def plan_folders(folder: Path, sides: bool) -> list[PlannedGame]:
    """The folder is a round, a game or a set of games, by how deep most of its photos lie."""
    photos, folders = _listing(folder)
    folders = [inner for inner in folders if _holds_photos(inner)]
    if not photos and not folders:
        raise InputError(f"{folder} holds no photos")
    # A folder that has rounds in it is a game, even beside many games of one round.
    has_rounds = any(_photos_at(inner, 1) > _photos_at(inner, 0) for inner in folders)
    if not has_rounds or len(photos) > _photos_at(folder, 2):
        return [_game(folder, sides)]
    games = [_game(inner, sides) for inner in folders]
    games[0].remarks += _left_out(photos)
    return games


def _taken(path: Path) -> datetime | None:
    from cardtally.vision.photos import Photo

    with suppress(PhotoError), Photo.at(path) as photo:
        return photo.taken
    return None


def plan_roll(folder: Path, players: Sequence[str], sides: bool) -> list[PlannedGame]:
    """Deal a folder's photos out to the players, round after round, as they were taken."""
    game = PlannedGame(plain_name(folder.name), list(players))
    photos = _listing(folder)[0]
    if not photos:
        raise InputError(f"--players deals out the photos directly in {folder}, and there are none")
    times = {path: time for path in photos if (time := _taken(path))}
    if len(times) == len(photos):
        photos.sort(key=times.__getitem__)
    else:
        undated = plain_name(next(path for path in photos if path not in times).name)
        game.remarks.append(
            f"{undated} does not say when it was taken, so the photos were dealt out by name"
        )
    for place, path in enumerate(photos):
        number, turn = divmod(place, len(players))
        if turn == 0:
            game.rounds.append(PlannedRound(str(number + 1)))
        add_photo(game.rounds[-1].seats.setdefault(players[turn], Seat()), path, "", sides)
    return [game]
