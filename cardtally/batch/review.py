"""One review: a batch's games go into the page's store, and what is corrected there comes back."""

import json
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from cardtally.batch.hands import GatheredHand
from cardtally.batch.outcomes import NO_CALLER, Outcome
from cardtally.batch.plan import PlannedGame, PlannedHand, PlannedRound, files_stamp
from cardtally.batch.review_log import ReviewLog
from cardtally.checking.contents import GivenHand
from cardtally.errors import InputError
from cardtally.games.database import FILE_NAME, Database
from cardtally.games.editing import RoundEditor
from cardtally.games.ids import derived_id, new_id
from cardtally.games.records import Records
from cardtally.games.state import Draft, StoredGame, StoredHand
from cardtally.games.unread import HAND_SIDES, TABLE_SIDES
from cardtally.scoring.presets import rules_file, rules_for
from cardtally.scoring.rules import Rules
from cardtally.vision.native.photos import PhotoFile


def _sitting(folder: Path, game: PlannedGame) -> tuple[object, ...]:
    return str(folder), game.identity or game.name, game.rules.game, game.players


def _round_id(folder: Path, game: PlannedGame, played: PlannedRound) -> str:
    """It stays the same when a correction moves the round into another game."""
    return derived_id(*_sitting(folder, game), played.name)


def _review_log(folder: Path, game: PlannedGame, home: Path) -> ReviewLog:
    return ReviewLog(home, derived_id(*_sitting(folder, game)))


def _source(played: PlannedRound, player: str) -> str:
    """Changes with a hand's photos and with what the sheets say of it."""
    seat = played.seats.get(player, PlannedHand())
    photos = [path for paths in seat.photos.values() for path in paths]
    if played.table:
        photos.append(played.table)
    said = replace(seat, photos={}, reviewed=None)
    return derived_id(files_stamp(photos), said, played.table_seats, *sorted(seat.counts.items()))


def _as_left(seat: StoredHand) -> str:
    return derived_id(seat.version, seat.photos)


def _edited(seat: StoredHand) -> bool:
    """Somebody changed or moved it in the page since a batch put it there."""
    return bool(seat.origin) and not seat.origin.endswith(f" {_as_left(seat)}")


def _corrected(seat: StoredHand, game: PlannedGame, played: PlannedRound) -> bool:
    """It was edited, and still comes from the round's photos."""
    sources = tuple(f"{_source(played, player)} " for player in game.players)
    return _edited(seat) and seat.origin.startswith(sources)


def _take_round(game: PlannedGame, played: PlannedRound, draft: Draft, records: Records) -> None:
    for player, key in zip(game.players, draft.owners, strict=False):
        seat = draft.hand(key)
        if _corrected(seat, game, played):
            given = GivenHand(seat.content, records.photos(draft.photos_of(key)))
            played.seats.setdefault(player, PlannedHand()).reviewed = given
        elif _edited(seat):
            game.remarks.append(
                f"{played.title}: {player}'s photo or row has changed since the hand was corrected "
                "in the page, so that correction no longer counts"
            )
    if draft.version and draft.called and (draft.caller or 0) < len(game.players):
        caller = None if draft.caller is None else game.players[draft.caller]
        if played.caller_corrected and caller != played.caller:
            game.remarks.append(
                f"{played.title}: the page and corrections.csv disagree on who called, "
                "and the page counts; change one of them"
            )
        played.caller, played.nobody_called = caller, caller is None
        played.dead_pile_gone, played.doubled = draft.dead_pile_gone, draft.doubled


def _given_with(game: StoredGame, rules: Rules) -> bool:
    """Whether a batch last gave it these rules. Stores before version 4 do not say which."""
    origin = game.extras.origin
    if not origin.startswith("{"):
        return bool(origin) and game.setup.rules.name == rules.name
    given = json.loads(origin)
    return rules_for(given["rules"], given["options"], given["name"]) == rules


def _take_rules(game: PlannedGame, stored: Sequence[StoredGame]) -> None:
    """House rules that were changed in the page hold until the batch is given others."""
    own = [each.setup.rules for each in stored if _given_with(each, game.rules)]
    if all(rules == game.rules for rules in own):
        return
    if all(rules == own[0] for rules in own):
        game.asked, game.rules = game.rules, own[0]
    else:
        game.remarks.append(
            "the games of this sitting have different house rules in the page; "
            "give each its own in games.csv"
        )


def _mark_reported(records: Records, key: str) -> None:
    game = records.game(key)
    game.extras.reported = records.revision() + 1  # saving it is one more change
    records.save_game(game)


def take_corrections(
    folder: Path, games: Sequence[PlannedGame], home: Path, reporting: bool
) -> None:
    if not (home / FILE_NAME).exists():
        for game in games:
            game.remarks += _review_log(folder, game, home).remarks(still_stored=())
        return
    with closing(Database(home)) as database, database.transaction() as records:
        for game in games:
            owners = {}
            for played in game.rounds:
                if owner := records.game_of(key := _round_id(folder, game, played)):
                    owners[owner] = records.game(owner)
                    stored = records.round(owners[owner], key)
                    _take_round(game, played, stored.draft, records)
            _take_rules(game, list(owners.values()))
            log = _review_log(folder, game, home)
            game.remarks += log.remarks(still_stored=list(filter(records.has_game, log.games())))
            if owners and not log.games():
                log.save(owners)
            if reporting:
                for key in owners:
                    _mark_reported(records, key)


def _store_hand(
    editor: RoundEditor, seat: StoredHand, hand: GatheredHand, played: PlannedRound, models: str
) -> None:
    """As the batch has it, with its photos under ids of the store's."""
    ids = {photo.id: new_id() for photo in hand.given.photos}
    for photo, path in zip(hand.given.photos, hand.paths, strict=True):
        with PhotoFile.at(path) as file:
            jpeg = file.jpeg(TABLE_SIDES if path == played.table else HAND_SIDES)
        editor.store_photo(ids[photo.id], photo.role, jpeg, ())
        editor.records.set_reading(ids[photo.id], photo.reading, models)
    content = hand.given.content
    seat.photos = list(ids.values())
    seat.content = replace(
        content,
        entries=[
            replace(entry, photo=entry.photo and ids[entry.photo]) for entry in content.entries
        ],
        applied=[ids[key] for key in content.applied],
        checked=[ids[key] for key in content.checked],
    )


def _fill(editor: RoundEditor, outcome: Outcome, number: int, models: str) -> None:
    played, draft, changed = outcome.plan.rounds[number], editor.stored.draft, False
    for player, seat in zip(outcome.plan.players, draft.seats, strict=False):
        hand = outcome.hands[number][player]
        readings = derived_id([photo.reading for photo in hand.given.photos])
        origin = f"{_source(played, player)} {readings}"
        if _corrected(seat, outcome.plan, played) or seat.origin.startswith(origin):
            continue
        _store_hand(editor, seat, hand, played, models)
        seat.changed_by(None)
        seat.origin, changed = f"{origin} {_as_left(seat)}", True
    if not draft.version:
        caller = None if played.caller is None else outcome.plan.players.index(played.caller)
        changed |= (draft.caller, draft.called) != (caller, played.caller_known)
        draft.caller, draft.called, draft.doubled = caller, played.caller_known, played.doubled
    if changed:
        editor.stored.confirmed = None
        if (state := editor.state()).obstacle is None:
            editor.settle(state)
    editor.save()


def _game(records: Records, key: str, outcome: Outcome, taught: str | None) -> StoredGame:
    assert outcome.game is not None
    plan, setup = outcome.plan, replace(outcome.game, rounds=())
    taken = next((played.taken for played in plan.rounds), None)
    game = (
        records.game(key)
        if records.has_game(key)
        else records.add_game(key, setup, taught, plan.name, taken)
    )
    asked = plan.asked or plan.rules
    game.setup = replace(
        game.setup,
        rules=game.setup.rules if _given_with(game, asked) else setup.rules,
        play_on=game.setup.play_on or setup.play_on,
        teams=setup.teams or game.setup.teams,
    )
    game.taught, game.extras.origin = taught or game.taught, json.dumps(rules_file(asked))
    game.extras.remarks = [
        each for each in (*outcome.errors, *plan.remarks) if NO_CALLER not in each
    ]
    records.save_game(game)
    return game


def open_for_review(
    folder: Path,
    outcomes: Sequence[Outcome],
    home: Path,
    taught: dict[str, str],
    models: str,
    reporting: bool,
) -> list[str]:
    """Return the games' ids. Clear rounds arrive confirmed. `taught` names a deck for each deck."""
    keys: list[str] = []
    emptied: set[str] = set()
    opened: dict[ReviewLog, list[str]] = {}
    with closing(Database(home)) as database:
        for outcome in (outcome for outcome in outcomes if outcome.game):
            plan = outcome.plan
            keys.append(derived_id(*_sitting(folder, plan), plan.number))
            opened.setdefault(_review_log(folder, plan, home), []).append(keys[-1])
            with database.transaction() as records:
                game = _game(records, keys[-1], outcome, taught.get(plan.rules.deck.name))
            for number, played in enumerate(plan.rounds):
                # One round at a time, so that a running page does not wait long for the store.
                with database.transaction() as records:
                    if owner := records.game_of(key := _round_id(folder, plan, played)):
                        emptied.add(owner)
                        records.move_round(key, game.id)
                    stored = records.round(game, key) if owner else records.add_round(game, key)
                    if len(stored.draft.seats) != len(game.setup.players):
                        raise InputError(
                            f"{plan.name} has other players in the page; delete it there"
                        )
                    _fill(RoundEditor(records, game, stored), outcome, number, models)
            with database.transaction() as records:
                planned = {_round_id(folder, plan, played) for played in plan.rounds}
                for stored in records.rounds(game):
                    if stored.id not in planned and stored.draft.blank:
                        records.save_round(game.id, replace(stored, deleted=True))
                    elif stored.id not in planned:  # added in the page; it follows the batch's
                        records.move_round(stored.id, game.id)
                records.keep_a_round_open(game)
                if reporting:
                    _mark_reported(records, game.id)
        with database.transaction() as records:
            for key in emptied.difference(keys):
                if all(stored.draft.blank for stored in records.rounds(records.game(key))):
                    records.delete_game(key)
    for log, games in opened.items():
        log.save(games)
    return keys
