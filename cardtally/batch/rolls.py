"""Plan a batch from a camera roll: put it in order, leave out what is no hand, and split it."""

import itertools
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path

from cardtally.batch.copies import Shot, copies, is_retake, may_be_retake
from cardtally.batch.folders import add_photo, listing, unusable_remarks
from cardtally.batch.plan import Plan, PlannedGame, PlannedHand, PlannedRound
from cardtally.batch.readings import Readings
from cardtally.batch.sheets import round_key
from cardtally.errors import InputError
from cardtally.files.photo_names import natural, plain_name
from cardtally.labels import BACK, name_key
from cardtally.scoring.rules import Rules
from cardtally.vision.reading import SURE, Reading

_LONGEST_GAP_IN_A_ROUND = timedelta(minutes=4)
_MOST_FOLDER_LEVELS = 8
_WIDEST_ZONE_GAP = timedelta(hours=14)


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
    photo_choices: Mapping[Path, bool] = field(default_factory=dict)
    """Photos that the user wants used, or left out."""
    absences: Collection[object] = ()
    callers: Collection[object] = ()

    def present(self, game: PlannedGame, played: PlannedRound) -> list[str]:
        """Those who have a hand to photograph."""
        rows = [(natural(name), round_key(played.name)) for name in ("", game.name)]
        lacking = (self.absences, self.callers if game.rules.hand.out_is_empty else ())
        return [
            player
            for player in game.players
            if not any((*row, name_key(player)) in each for row in rows for each in lacking)
        ]

    def shows_table(self, reading: Reading | None, game: PlannedGame) -> bool:
        """Unless tables were announced, it takes a hand for nearly everyone to make one."""
        least = 2 if self.table else max(2, len(game.players) - 1)
        if reading is None:
            return self.table
        return len(reading.hands or ()) >= least and not game.rules.hand.melds


def _in_order(shots: list[Shot], remarks: list[str]) -> list[Shot]:
    if undated := [shot for shot in shots if shot.taken is None]:
        name = plain_name(undated[0].path.name)
        remarks.append(
            f"{name} does not say when it was taken, so the photos were dealt out by name"
        )
        return [Shot(shot.path, None) for shot in sorted(shots, key=lambda s: s.by_name)]
    zones = {shot.taken.tzinfo for shot in shots if shot.taken}
    known = sorted(filter(None, zones), key=str)
    timed = {
        shot.path: shot.taken.replace(tzinfo=shot.taken.tzinfo or next(iter(known), None))
        for shot in sorted(shots, key=lambda shot: shot.by_name)
        if shot.taken
    }
    order = sorted(timed, key=timed.__getitem__)
    zoned = {shot.path for shot in shots if shot.taken and shot.taken.tzinfo}
    # Two phones at one table take turns. If they never do, their clocks may be hours apart.
    turns = [
        timed[b] - timed[a] for a, b in itertools.pairwise(order) if (a in zoned) != (b in zoned)
    ]
    if turns and (len(known) > 1 or _LONGEST_GAP_IN_A_ROUND < min(turns) < _WIDEST_ZONE_GAP):
        remarks.append("some photos name no time zone and others do, so their order is a guess")
    return [Shot(path, timed[path]) for path in order]


def _shows_no_hand(reading: Reading) -> bool:
    """Anything may pass for one doubtful card, or for one that lies face down."""
    sure = any(card.confidence >= SURE and card.label != BACK for card in reading.cards)
    return len(reading.cards) < 2 and not sure


def _photos_in(folder: Path, remarks: list[str], depth: int = 0) -> list[Path]:
    photos, folders = listing(folder)
    remarks += unusable_remarks(folder, photos)
    inner = (each for each in folders if depth < _MOST_FOLDER_LEVELS and not each.is_symlink())
    return [*photos, *(path for each in inner for path in _photos_in(each, remarks, depth + 1))]


def _skip(roll: Roll, plan: Plan, path: Path, cause: str) -> None:
    """Leave a photo out, unless the user has said to use it."""
    if not roll.photo_choices.get(path):
        plan.skipped[path] = cause


def _without_retakes(
    roll: Roll, plan: Plan, shots: list[Shot], seen: Mapping[Path, Reading | None]
) -> list[Shot]:
    """Of two takes the later counts, unless only the earlier is read without doubt."""
    kept = shots[:1]
    for shot in shots[1:]:
        last = kept[-1]
        before, after = seen[last.path], seen[shot.path]
        chosen = roll.photo_choices.get(last.path) or roll.photo_choices.get(shot.path)
        if (
            before
            and after
            and not chosen
            and bool(before.hands) == bool(after.hands)
            and is_retake(last, shot, before, after)
        ):
            earlier_is_better = after.own.needs_review and not before.own.needs_review
            better, worse = (last, shot) if earlier_is_better else (shot, last)
            plan.skipped[worse.path] = f"{plain_name(better.path.name)} shows the same hand"
            kept[-1] = better
        else:
            kept.append(shot)
    return kept


def _hands(roll: Roll, readings: Readings, plan: Plan, remarks: list[str]) -> list[Shot]:
    """The photos that count, in the order they were taken."""
    if not (photos := _photos_in(roll.folder, remarks)):
        raise InputError(f"--players deals out the photos in {roll.folder}, and there are none")
    for path in photos:
        if roll.photo_choices.get(path) is False:
            plan.skipped[path] = "as you asked"
    shots = [Shot.at(path) for path in photos if path not in plan.skipped]
    readings.find_decks([shot.path for shot in shots], roll.table or None)
    seen = {shot.path: readings.as_found(shot.path) for shot in shots}
    used = copies(shots, seen)
    for path, reading in seen.items():
        if used[path].path != path:
            _skip(roll, plan, path, f"it is the same photo as {plain_name(used[path].path.name)}")
        elif reading and _shows_no_hand(reading):
            _skip(roll, plan, path, "it shows no cards")
    shots = [Shot(path, used[path].taken) for path in seen if path not in plan.skipped]
    return _without_retakes(roll, plan, _in_order(shots, remarks), seen)


def _sittings(roll: Roll, hands: list[Shot], readings: Readings) -> list[list[Shot]]:
    """Runs of photos with one deck and no long pause. A lone photo of another deck is a misread."""
    decks = [readings.deck_found(shot.path) for shot in hands]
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


def _possible_retakes(roll: Roll, shots: list[Shot], readings: Readings) -> Iterator[str]:
    """Those that were not skipped: their labels are guesses, or another hand lies between."""
    seen = [readings.as_found(shot.path) for shot in shots]
    for place, (shot, after) in enumerate(zip(shots, seen, strict=True)):
        for earlier in range(max(0, place - len(roll.players)), place):
            first, before = shots[earlier], seen[earlier]
            chosen = roll.photo_choices.get(shot.path) or roll.photo_choices.get(first.path)
            if before and after and not chosen and may_be_retake(first, shot, before, after):
                yield (
                    f"{plain_name(shot.path.name)} may be a retake of "
                    f"{plain_name(first.path.name)}; say in corrections.csv which to use"
                )


def _deal(roll: Roll, game: PlannedGame, shots: list[Shot], readings: Readings) -> None:
    tables = [roll.shows_table(readings.as_found(shot.path), game) for shot in shots]
    first = 0
    while first < len(shots):
        number = len(game.rounds) + 1
        played = PlannedRound(str(number), taken=shots[first].taken)
        game.rounds.append(played)
        players = roll.present(game, played)
        if tables[first]:
            played.table, first = shots[first].path, first + 1
            continue
        own = [shots[first]]
        first += 1
        while len(own) < len(players) and first < len(shots) and not tables[first]:
            own.append(shots[first])
            first += 1
        if len(own) < len(players):
            count = tables.count(False)
            game.remarks.append(
                f"{count} photos of hands do not divide among {len(game.players)} players"
            )
        for player, shot in zip(players, own, strict=False):
            add_photo(played.seats.setdefault(player, PlannedHand()), shot.path, "", game.rules)
        gaps = [(b.taken - a.taken, b) for a, b in itertools.pairwise(own) if a.taken and b.taken]
        late = next((shot for gap, shot in gaps if gap > _LONGEST_GAP_IN_A_ROUND), None)
        if late and not game.remarks:
            game.remarks.append(
                f"{plain_name(late.path.name)} was taken minutes after the rest of round {number}; "
                "if a photo is missing or surplus, the hands from there on are the wrong players'"
            )


def plan_roll(roll: Roll, readings: Readings, plan: Plan) -> None:
    """Each sitting is one planned game. Scoring splits it further where the rules end a game."""
    remarks: list[str] = []
    sittings = _sittings(roll, _hands(roll, readings, plan, remarks), readings)
    if not sittings:
        raise InputError(f"no photo in {roll.folder} shows cards")
    earlier = len(plan.games)
    times_named: Counter[str] = Counter()
    for shots in sittings:
        rules, guessed = readings.rules_for([shot.path for shot in shots])
        day = f" {shots[0].taken:%Y-%m-%d}" if shots[0].taken else ""
        name = f"{rules.game}{day}"
        times_named[name] += 1
        if times_named[name] > 1:
            name = f"{name} ({times_named[name]})"
        game = PlannedGame(name, rules, list(roll.players), splits=True)
        game.identity = f"{roll.folder.name}/{name}"
        if len(sittings) == 1:
            game.name = name = plain_name(roll.folder.name)
        elif any(other.name == name for other in plan.games):  # of another folder of tables
            game.name = name = f"{plain_name(roll.folder.name)} {name}"
        for note in roll.notes:
            starts = natural(Path(note.first_photo).stem) == natural(shots[0].path.stem)
            if starts or (natural(note.name) == natural(name) and not note.first_photo):
                game.name, game.players = note.name or name, list(note.players or roll.players)
                if note.rules:
                    game.rules, guessed = note.rules, None
        _deal(roll, game, shots, readings)
        game.remarks += [
            *remarks,
            *_possible_retakes(roll, shots, readings),
            *filter(None, [guessed]),
        ]
        plan.games.append(game)
    for first, second in itertools.pairwise(plan.games[earlier:]):
        first.paused = (first.rules, first.players) == (second.rules, second.players) and not any(
            note.name == second.name for note in roll.notes
        )
