"""Derive what the page shows from what is stored. The API's schemas describe each field."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property

from cardtally.games import contents
from cardtally.games.readiness import OPEN, HandState, RoundState, as_round
from cardtally.games.records import Records, derived_id
from cardtally.games.state import Json, StoredGame, StoredPhoto, StoredRound
from cardtally.hands import Readings
from cardtally.notes import Note
from cardtally.scoring.gamefile import game_to_json, parse_game
from cardtally.scoring.games import Game, GameScore, score
from cardtally.scoring.hands import Round
from cardtally.scoring.rules import Rules
from cardtally.vision.reading import SURE


def setup_stamp(game: StoredGame) -> str:
    return derived_id(game.name, game.setup, game.taught)


@dataclass(frozen=True)
class Sheet:
    """A game with all its rounds."""

    game: StoredGame
    rounds: Sequence[StoredRound]

    @classmethod
    def load(cls, records: Records, key: str) -> "Sheet":
        return cls(game := records.game(key), records.rounds(game))

    @cached_property
    def played(self) -> Game:
        """The rounds up to the last confirmed one. An open round among them holds up the totals."""
        states, players = [stored.confirmed for stored in self.rounds], self.game.setup.players
        while states and states[-1] is None:
            states.pop()
        rounds = (
            as_round(state, players, [contents.to_hand(seat.content) for seat in state.seats])
            if state
            else Round(dict.fromkeys(players, OPEN))
            for state in states
        )
        return replace(self.game.setup, rounds=tuple(rounds))

    @cached_property
    def scored(self) -> GameScore:
        return score(self.played, keep_late=True)

    def check(self) -> None:
        """Refuse rules or players that a confirmed round does not fit."""
        confirmed = (each for each in self.played.rounds if OPEN not in each.hands.values())
        game = replace(self.played, rounds=tuple(confirmed))
        score(self.played, keep_late=True)
        parse_game(game_to_json(game, len(game.rounds)), Readings())

    def _waiting(self, records: Records) -> list[Json]:
        """The rounds that were begun and do not count yet, and why."""
        return [
            {
                "id": stored.id,
                "number": number,
                "cause": _note(RoundState(records, self.game, stored).obstacle),
            }
            for number, stored in enumerate(self.rounds, 1)
            if not stored.confirmed and not stored.draft.blank
        ]

    def _heading(self, records: Records) -> Json:
        game = self.game
        return {
            "id": game.id,
            "name": game.name,
            "created": game.created,
            "players": list(game.setup.players),
            "waiting": self._waiting(records),
            "remarks": game.extras.remarks,
            "stale_reports": game.extras.reported is not None
            and records.revision_of(game.id) > game.extras.reported,
        }

    def view(self, records: Records) -> Json:
        game, setup = self.game, self.game.setup
        open_rounds = (
            each.id for each in self.rounds if not each.confirmed and not self.scored.finished
        )
        return self._heading(records) | {
            "stamp": setup_stamp(game),
            "rules": setup.rules.to_json(),
            "start": dict(setup.start),
            "starter": setup.starter,
            "taught": game.taught,
            "play_on": setup.play_on,
            "ended": setup.ended,
            "rounds": [
                {"id": r.id, "confirmed": r.confirmed is not None, "edited": r.edited}
                for r in self.rounds
            ],
            "open_round": next(open_rounds, None),
            "score": self.scored.to_json(),
        }

    def brief(self, records: Records) -> Json:
        return self._heading(records) | {
            "rules": self.game.setup.rules.name,
            "title": self.game.setup.rules.title,
            "saved_as": self.game.setup.rules.saved_as,
            "totals": dict(self.scored.totals),
            "taught": self.game.taught,
            "rounds": len(self.scored.rounds),
            "finished": self.scored.finished,
            "winners": list(self.scored.winners),
        }


def _note(cause: Note | None) -> Json | None:
    return asdict(cause) if cause else None


def _melds(hand: HandState, rules: Rules) -> list[Json]:
    entries, dirty = hand.content.entries, hand.content.dirty
    melds = {
        group: rules.meld_json([entries[place].label for place in places], group in dirty)
        for group, places in contents.layout(hand.content)[0].items()
    }
    return [{"group": group} | meld for group, meld in melds.items() if meld]


def _photo(photo: StoredPhoto) -> Json:
    reading = photo.reading.to_json() if photo.reading else None
    return {
        "id": photo.id,
        "image": photo.image,
        "freed": photo.freed,
        "role": photo.role,
        "status": photo.status,
        "reading": reading,
    }


def _unsure(hand: HandState) -> list[int]:
    return [
        place
        for place, entry in enumerate(hand.content.entries)
        if not entry.ignored and entry.photo not in hand.content.checked
        if (read := contents.read_card(entry, hand.photos)) and read.confidence < SURE
    ]


def _hand(state: RoundState, place: int, game: StoredGame) -> Json:
    hand, name = state.hands[place], game.setup.players[place]
    groups, loose = contents.layout(hand.content)
    places = [*(place for group in groups.values() for place in group), *loose]
    points = state.points.points[name] if state.points.points and not state.needs_caller else None
    held = contents.to_hand(hand.content).all_cards
    warnings = [
        asdict(replace(warning, player=None))
        for warning in state.points.warnings
        if warning.code != "unread"
        and not (hand.worth and replace(warning, player=None) in hand.worth.doubts)
        and (warning.player == name or warning.values.get("card") in held)
    ]
    shown = points or hand.worth
    return {
        "id": state.draft.owners[place],
        "player": name,
        "version": state.draft.seats[place].version,
        "content": asdict(hand.content),
        "photos": list(map(_photo, hand.photos)),
        "status": hand.status,
        "problem": _note(hand.problem),
        "doubts": list(map(asdict, hand.doubts)),
        "warnings": warnings,
        "unsure": _unsure(hand),
        "value": hand.worth.value if hand.worth else None,
        "points": points.value if points else None,
        "reasons": list(map(asdict, shown.reasons)) if shown else [],
        "struck": [places[at] for at in hand.worth.struck] if hand.worth else [],
        "melds": _melds(hand, game.setup.rules),
    }


def round_view(records: Records, game: StoredGame, stored: StoredRound) -> Json:
    draft, state = stored.draft, RoundState(records, game, stored)
    hidden = ("unread",) if draft.called else ("unread", "no_finisher", "no_winner")
    table = (
        draft.table
        and state.table
        and {
            "photo": _photo(state.table),
            "hands": [
                {"cards": part.cards, "player": draft.player_of(part.hand)} for part in draft.parts
            ],
            "settled": draft.table.settled,
        }
    )
    return {
        "id": stored.id,
        "number": records.number_of(game.id, stored.id),
        "version": draft.version,
        "caller": draft.caller,
        "called": draft.called,
        "needs_caller": state.needs_caller,
        "dead_pile_gone": draft.dead_pile_gone,
        "doubled": draft.doubled,
        "confirmed": stored.confirmed is not None,
        "edited": stored.edited,
        "ready": state.obstacle is None,
        "stamp": state.stamp,
        "table": table,
        "hands": [_hand(state, place, game) for place in range(len(state.hands))],
        "notes": [asdict(each) for each in state.points.warnings if each.code not in hidden],
    }
