"""Derive what the page shows from what is stored."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

from cardtally.api import contents
from cardtally.api.records import Draft, Records, Seat, StoredGame, StoredPhoto, StoredRound
from cardtally.api.schemas import (
    GameBrief,
    GameOut,
    HandContent,
    HandOut,
    MeldOut,
    PhotoOut,
    ReadingOut,
    RoundBrief,
    RoundOut,
    RulesOut,
    ScoreOut,
)
from cardtally.errors import RuleError
from cardtally.notes import Note, note
from cardtally.scoring.buraco import Buraco
from cardtally.scoring.games import Game, GameScore, score
from cardtally.scoring.hands import Hand, Round
from cardtally.scoring.melds import best_meld
from cardtally.scoring.rounds import hand_value, score_round
from cardtally.scoring.rules import Rules

_OPEN = Hand(unread="it is not confirmed")


def _round(state: Draft | None, players: Sequence[str]) -> Round:
    if state is None:
        return Round(dict.fromkeys(players, _OPEN))
    hands = {
        name: contents.to_hand(seat.content)
        for name, seat in zip(players, state.seats, strict=True)
    }
    return Round(
        hands, None if state.caller is None else players[state.caller], state.dead_pile_gone
    )


def as_played(game: StoredGame) -> Game:
    """The rounds up to the last confirmed one. An open round among them holds up the totals."""
    states = [stored.confirmed for stored in game.rounds]
    while states and states[-1] is None:
        states.pop()
    return replace(game.setup, rounds=tuple(_round(state, game.setup.players) for state in states))


def scored(game: StoredGame) -> GameScore:
    return score(as_played(game), keep_late=True)


def game_view(game: StoredGame) -> GameOut:
    result, setup = scored(game), game.setup
    open_rounds = (
        stored.id for stored in game.rounds if not stored.confirmed and not result.finished
    )
    return GameOut(
        id=game.id,
        name=game.name,
        created=game.created,
        rules=RulesOut.model_validate(setup.rules.to_json()),
        players=list(setup.players),
        starter=setup.starter,
        taught=game.taught,
        play_on=setup.play_on,
        ended=setup.ended,
        rounds=[
            RoundBrief(id=r.id, confirmed=r.confirmed is not None, edited=r.edited)
            for r in game.rounds
        ],
        open_round=next(open_rounds, None),
        score=ScoreOut.model_validate(result.to_json()),
    )


def game_brief(game: StoredGame) -> GameBrief:
    result = scored(game)
    return GameBrief(
        id=game.id,
        name=game.name,
        created=game.created,
        rules=game.setup.rules.name,
        players=list(game.setup.players),
        rounds=len(result.rounds),
        finished=result.finished,
        winners=list(result.winners),
    )


def _melds(content: HandContent, rules: Rules) -> list[MeldOut]:
    if not isinstance(rules, Buraco):
        return []
    melds = []
    for group, places in contents.layout(content)[0].items():
        meld = best_meld(
            [content.entries[place].label for place in places], rules.sets, group in content.dirty
        )
        melds.append(
            MeldOut(
                group=group, kind=meld.kind, canasta=meld.canasta, points=meld.points + meld.bonus
            )
            if meld
            else MeldOut(group=group, kind="illegal", canasta=None, points=0)
        )
    return melds


def _photo(photo: StoredPhoto) -> PhotoOut:
    reading = ReadingOut.model_validate(photo.reading.to_json()) if photo.reading else None
    return PhotoOut(id=photo.id, role=photo.role, status=photo.status, reading=reading)


def _lacking(
    content: HandContent, photos: Sequence[StoredPhoto], rules: Rules, went_out: bool
) -> Note | None:
    """Nothing that was left blank counts as 0."""
    hand = contents.to_hand(content)
    if hand.sum is not None:
        return None
    if not (hand.all_cards or content.empty or content.no_melds):
        return note("no_cards" if photos else "hand_missing")
    if rules.game == "buraco" and not (hand.groups or content.no_melds):
        return note("no_melds_given")
    if not (hand.cards or content.empty or (went_out if rules.game == "buraco" else hand.groups)):
        return note("no_cards_left_given" if rules.game == "buraco" else "hand_missing")
    return None


def _doubts(content: HandContent, photos: Sequence[StoredPhoto], rules: Rules) -> list[Note]:
    doubts: list[Note] = []
    seen: list[list[str]] = []
    for photo in photos:
        own = [entry for entry in content.entries if entry.photo == photo.id and not entry.ignored]
        shown = [
            sorted(e.label for e in own if e.group == group) for group in {e.group for e in own}
        ]
        if photo.id not in content.checked and (reading := contents.reading_in_game(photo, rules)):
            doubts += (
                *[note("repeated")] * any(cards in seen for cards in shown),
                *reading.warnings,
            )
        seen += shown
    return doubts


def _hand(
    player: str, seat: Seat, photos: Sequence[StoredPhoto], rules: Rules, went_out: bool
) -> HandOut:
    content = contents.current(seat, photos, rules)
    view = HandOut(
        player=player,
        version=seat.version,
        content=content,
        photos=list(map(_photo, photos)),
        status="unsettled",
        problem=None,
        value=None,
        points=None,
        reasons=[],
        struck=[],
        melds=_melds(content, rules),
    )
    relied_on = photos if content.sum is None else ()
    if any(photo.status == "waiting" for photo in relied_on):
        return view.model_copy(update={"status": "reading"})
    lacking = _lacking(content, photos, rules, went_out)
    lacking = (
        note("photo_failed") if any(photo.status == "failed" for photo in relied_on) else lacking
    )
    if lacking and lacking.code != "no_cards_left_given":
        return view.model_copy(
            update={"status": "unsettled" if photos else "missing", "problem": lacking}
        )
    try:
        value = hand_value(rules, contents.to_hand(content))
    except RuleError as error:
        return view.model_copy(update={"problem": error.cause})
    if lacking:
        return view.model_copy(update={"problem": lacking})
    groups, loose = contents.layout(content)
    places = [*(place for group in groups.values() for place in group), *loose]
    doubts = _doubts(content, relied_on, rules)
    view.status, view.problem = ("doubtful", doubts[0]) if doubts else ("ready", None)
    view.value, view.reasons, view.struck = (
        value.value,
        list(value.reasons),
        [places[place] for place in value.struck],
    )
    return view


def round_view(records: Records, game: StoredGame, stored: StoredRound) -> RoundOut:
    draft, rules, players = stored.draft, game.setup.rules, game.setup.players
    hands = [
        _hand(player, seat, records.photos(seat.photos), rules, draft.caller == place)
        for place, (player, seat) in enumerate(zip(players, draft.seats, strict=True))
    ]
    played = Round(
        {
            hand.player: _OPEN if hand.value is None else contents.to_hand(hand.content)
            for hand in hands
        },
        None if draft.caller is None else players[draft.caller],
        draft.dead_pile_gone,
    )
    result = score_round(rules, players, played)
    for hand in hands if result.points and draft.called else ():
        assert result.points is not None
        hand.points, hand.reasons = (
            result.points[hand.player].value,
            list(result.points[hand.player].reasons),
        )
    hidden = ("unread",) if draft.called else ("unread", "no_finisher")
    state = draft.essence() + "".join(hand.content.model_dump_json() for hand in hands)
    return RoundOut(
        id=stored.id,
        number=game.rounds.index(stored) + 1,
        caller=draft.caller,
        called=draft.called,
        dead_pile_gone=draft.dead_pile_gone,
        confirmed=stored.confirmed is not None,
        edited=stored.edited,
        ready=draft.called and all(hand.status == "ready" for hand in hands),
        stamp=hashlib.sha256(state.encode()).hexdigest()[:16],
        hands=hands,
        notes=[warning for warning in result.warnings if warning.code not in hidden],
    )
