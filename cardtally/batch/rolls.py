"""Plan a batch from a camera roll: put it in order, leave out what is no hand, and split it."""

import itertools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path

from cardtally.batch.copies import Shot, copies, is_retake
from cardtally.batch.folders import add_photo, listing, plain_name
from cardtally.batch.plan import Plan, PlannedGame, PlannedHand, PlannedRound
from cardtally.batch.readings import Readings
from cardtally.errors import InputError
from cardtally.files.photo_names import natural
from cardtally.labels import BACK
from cardtally.scoring.rules import Rules
from cardtally.vision.reading import SURE, Reading

_WITHIN_A_ROUND = timedelta(minutes=4)


@dataclass(frozen=True)
class GameNote:
    """What `games.csv` says of one game."""

    name: str
    first_photo: str
    rules: Rules | None
    players: tuple[str, ...]


@dataclass(frozen=True)
class Roll:
    folder: Path
    players: tuple[str, ...]
    pause: timedelta
    table: bool
    notes: Sequence[GameNote] = ()
    wishes: Mapping[Path, bool] = field(default_factory=dict)
    """Photos that the user wants used, or left out."""


def _in_order(shots: list[Shot], remarks: list[str]) -> list[Shot]:
    if undated := [shot for shot in shots if shot.taken is None]:
        name = plain_name(undated[0].path.name)
        remarks.append(
            f"{name} does not say when it was taken, so the photos were dealt out by name"
        )
        return [Shot(shot.path, None) for shot in sorted(shots, key=lambda s: natural(s.original))]
    zones = {shot.taken.tzinfo for shot in shots if shot.taken}
    known = sorted(filter(None, zones), key=str)
    if None in zones and len(known) > 1:
        remarks.append(
            "some photos name no time zone and the others name several, so their order is a guess"
        )
    timed = {
        shot.path: shot.taken.replace(tzinfo=shot.taken.tzinfo or next(iter(known), None))
        for shot in shots
        if shot.taken
    }
    return [Shot(path, timed[path]) for path in sorted(timed, key=timed.__getitem__)]


def _shows_no_hand(reading: Reading) -> bool:
    """Anything may pass for one doubtful card, or for one that lies face down."""
    sure = any(card.confidence >= SURE and card.label != BACK for card in reading.cards)
    return len(reading.cards) < 2 and not sure


def _hands(roll: Roll, readings: Readings, plan: Plan, remarks: list[str]) -> list[Shot]:
    """The photos that count, in the order they were taken."""
    if not (photos := listing(roll.folder)[0]):
        raise InputError(
            f"--players deals out the photos directly in {roll.folder}, and there are none"
        )

    def skip(path: Path, cause: str) -> bool:
        if not roll.wishes.get(path):
            plan.skipped[path] = cause
        return path in plan.skipped

    shots = [Shot.at(p) for p in photos if roll.wishes.get(p, True) or not skip(p, "as you asked")]
    used = copies(shots)
    shots = [
        Shot(shot.path, used[shot.path].taken)
        for shot in shots
        if used[shot.path].path == shot.path
        or not skip(shot.path, f"it is the same photo as {plain_name(used[shot.path].path.name)}")
    ]
    readings.find_decks([shot.path for shot in shots], roll.table)
    seen = {shot.path: readings.as_found(shot.path, roll.table).reading for shot in shots}
    blank = {path for path, reading in seen.items() if reading and _shows_no_hand(reading)}
    shots = [s for s in shots if s.path not in blank or not skip(s.path, "it shows no cards")]
    hands: list[Shot] = []
    for shot in _in_order(shots, remarks):
        before, after = seen[hands[-1].path] if hands else None, seen[shot.path]
        if before and after and is_retake(hands[-1], shot, before, after):
            worse, better = (
                (shot, hands[-1]) if after.needs_review > before.needs_review else (hands[-1], shot)
            )
            cause = f"{plain_name(better.path.name)} shows the same hand"
            if not roll.wishes.get(better.path) and skip(worse.path, cause):
                hands[-1] = better
                continue
        hands.append(shot)
    return hands


def _sittings(roll: Roll, hands: list[Shot], readings: Readings) -> list[list[Shot]]:
    """Runs of photos with one deck and no long pause. A lone photo of another deck is a misread."""
    decks = [readings.deck_found(shot.path, roll.table) for shot in hands]
    firsts = {natural(Path(note.first_photo).stem) for note in roll.notes}
    sittings: list[list[Shot]] = []
    deck = None
    for place, shot in enumerate(hands):
        last = sittings[-1][-1].taken if sittings else None
        paused = bool(last and shot.taken and shot.taken - last > roll.pause)
        confirmed = roll.table or decks[place] in decks[place + 1 : place + 2]
        changed = None not in (deck, decks[place]) and decks[place] != deck and confirmed
        if not sittings or paused or changed or natural(shot.path.stem) in firsts:
            sittings.append([])
            deck = None
        sittings[-1].append(shot)
        deck = deck or decks[place]
    return sittings


def _dealt(game: PlannedGame, shots: list[Shot], table: bool) -> None:
    each = 1 if table else len(game.players)
    for number, first in enumerate(range(0, len(shots), each), 1):
        own = shots[first : first + each]
        game.rounds.append(played := PlannedRound(str(number), taken=own[0].taken))
        if table:
            played.table = own[0].path
            continue
        for player, shot in zip(game.players, own, strict=False):
            add_photo(played.seats.setdefault(player, PlannedHand()), shot.path, "", game.rules)
        gaps = [(b.taken - a.taken, b) for a, b in itertools.pairwise(own) if a.taken and b.taken]
        if (
            late := next((shot for gap, shot in gaps if gap > _WITHIN_A_ROUND), None)
        ) and not game.remarks:
            game.remarks.append(
                f"{plain_name(late.path.name)} was taken minutes after the rest of round {number}; "
                "if a photo is missing or surplus, the hands from there on are the wrong players'"
            )
    if len(shots) % each:
        game.remarks.append(f"{len(shots)} photos of hands do not divide among {each} players")


def plan_roll(roll: Roll, readings: Readings, plan: Plan) -> None:
    """Each sitting is one planned game. Scoring splits it further where the rules end a game."""
    remarks: list[str] = []
    sittings = _sittings(roll, _hands(roll, readings, plan, remarks), readings)
    if not sittings:
        raise InputError(f"no photo in {roll.folder} shows cards")
    earlier = len(plan.games)
    for shots in sittings:
        rules, guessed = readings.rules_for([shot.path for shot in shots], roll.table)
        name = plain_name(roll.folder.name)
        if len(sittings) > 1:
            day = f" {shots[0].taken:%Y-%m-%d}" if shots[0].taken else ""
            name = f"{rules.game}{day}"
            same = sum(bool(re.fullmatch(rf"{name}( \(\d+\))?", game.name)) for game in plan.games)
            name += f" ({same + 1})" * bool(same)
        game = PlannedGame(name, rules, list(roll.players), splits=True)
        for note in roll.notes:
            starts = natural(Path(note.first_photo).stem) == natural(shots[0].path.stem)
            if starts or (natural(note.name) == natural(name) and not note.first_photo):
                game.name, game.players = note.name or name, list(note.players or roll.players)
                game.rules, guessed = note.rules or rules, None if note.rules else guessed
        _dealt(game, shots, roll.table)
        game.remarks += [*remarks, *filter(None, [guessed])]
        plan.games.append(game)
    for first, second in itertools.pairwise(plan.games[earlier:]):
        first.paused = (first.rules, first.players) == (second.rules, second.players) and not any(
            note.name == second.name for note in roll.notes
        )
