"""Put a batch's games into the web page's store."""

import hashlib
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from cardtally.api.database import Database
from cardtally.api.records import Records
from cardtally.api.transfer import ReadPhoto, add_round
from cardtally.batch.cache import Cache
from cardtally.batch.outcomes import Outcome
from cardtally.batch.plan import PlannedRound, Seat
from cardtally.batch.run import Batch
from cardtally.models.loader import fingerprint
from cardtally.scoring.hands import Hand
from cardtally.vision.photos import LARGEST, Photo, to_jpeg


def _photos(played: PlannedRound, player: str, outcome: Outcome, cache: Cache) -> list[ReadPhoto]:
    photos = []
    for item in outcome.items:
        for path in item.photos if (item.round, item.player) == (played.name, player) else ():
            if reading := cache.get(path).reading:
                with Photo.at(path) as photo:
                    jpeg = to_jpeg(photo.image(LARGEST))
                photos.append(
                    ReadPhoto(item.part or "table", jpeg, reading, checked=not item.question)
                )
    return photos


def _typed(seat: Seat, whole: Hand) -> Hand:
    """The part of a hand that did not come from photos."""
    if not seat.photos or seat.sum is not None:
        return whole
    cards = whole.cards if {"hand", ""} & set(seat.typed) else ()
    groups = whole.groups if {"table", ""} & set(seat.typed) else ()
    return replace(
        whole,
        cards=cards,
        groups=groups,
        unread=whole.unread or (None if seat.typed else "photographed"),
    )


def open_for_review(batch: Batch, outcomes: Sequence[Outcome], home: Path) -> int:
    """Clear rounds arrive confirmed. A game that was opened before keeps what was done to it."""
    opened = 0
    with closing(Database(home)) as database, closing(batch.cache()) as cache:
        for outcome in outcomes:
            if (game := outcome.game) is None:
                continue
            photos = [
                (path, path.stat().st_mtime_ns) for path in outcome.plan.photos() if path.exists()
            ]
            key = hashlib.sha256(repr((batch.rules, outcome.plan, photos)).encode()).hexdigest()[
                :16
            ]
            opened += 1
            with database.transaction() as db:
                known = key in Records(db).game_ids()
            if known:
                continue
            rounds = [
                {name: _photos(planned, name, outcome, cache) for name in game.players}
                for planned in outcome.plan.rounds
            ]
            with database.transaction() as db:
                records = Records(db)
                stored = records.add_game(
                    key, game, batch.taught.name if batch.taught else None, outcome.plan.name
                )
                for planned, played, read in zip(
                    outcome.plan.rounds, game.rounds, rounds, strict=True
                ):
                    hands = {
                        name: _typed(planned.seats.get(name, Seat()), hand)
                        for name, hand in played.hands.items()
                    }
                    add_round(
                        records,
                        stored,
                        hands,
                        played.caller,
                        planned.name not in outcome.without_caller,
                        read,
                        fingerprint(),
                    )
                records.keep_a_round_open(stored)
    return opened
