"""A round as the page shows it. The API's schemas describe each field."""

from dataclasses import asdict, replace

from cardtally.games import contents
from cardtally.games.readiness import HandState, RoundState
from cardtally.games.records import Records
from cardtally.games.state import Json, StoredGame, StoredPhoto, StoredRound
from cardtally.notes import Note
from cardtally.scoring.rules import Rules
from cardtally.vision.reading import SURE


def note_json(cause: Note | None) -> Json | None:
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
        "problem": note_json(hand.problem),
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
