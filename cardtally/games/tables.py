"""A photo of the whole table: which of its cards are a hand, and whose."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cardtally.checking import contents
from cardtally.checking.contents import Entry, HandContent
from cardtally.checking.rounds import check_table
from cardtally.checking.seating import at_the_table
from cardtally.deck import Deck
from cardtally.errors import ConflictError, InputError
from cardtally.games import seating
from cardtally.games.editing import RoundEditor
from cardtally.games.ids import new_id
from cardtally.games.operations import AssignHands
from cardtally.games.round_state import as_round
from cardtally.games.state import StoredHand, TablePart, TablePhoto
from cardtally.notes import note
from cardtally.vision.group import arrange
from cardtally.vision.reading import Reading

MOST_PARTS = 100


def _regrouped(table: Reading, places: Sequence[int], deck: Deck) -> Reading:
    """Cards that somebody put together as a hand. They keep the doubts of where they came from."""
    everything = table.all_cards
    cards = [everything[place] for place in places]
    laid = arrange([np.array(card.corners) for card in cards], deck)
    groups = (*map(tuple, laid.groups), *((place,) for place in laid.ignored))
    sources = [hand for hand in table.hands or () if set(hand.cards) & set(places)]
    doubts = [
        each
        for hand in sources
        for each in hand.warnings
        if each.code not in ("unclear_hand", "broken_grid")
    ]
    if laid.broken or laid.ignored:
        doubts.append(note("broken_grid"))
    if max(places) >= len(table.cards):
        doubts.append(note("from_the_piles"))
    warnings = tuple({each.code: each for each in doubts}.values())
    return Reading(
        tuple(cards), groups, (), warnings, tuple(p for hand in sources for p in hand.places)
    )


class TableEditor:
    def __init__(self, editor: RoundEditor) -> None:
        self._editor, self._records, self._draft = editor, editor.records, editor.draft

    def add_photo(
        self, key: str, jpeg: bytes, versions: Sequence[int] | None, frames: Sequence[str] = ()
    ) -> None:
        """It replaces every hand but those of players who sit the round out."""
        editor, draft = self._editor, self._draft
        check_table(editor.game.setup)
        if draft.table and draft.table.photo == key:
            return
        for place, hand in enumerate(draft.seats):
            if not hand.content.absent:
                if versions is not None:
                    editor.check(place, versions[place] if place < len(versions) else 0)
                hand.content, hand.photos = HandContent(counts=hand.content.counts), []
                hand.changed_by(editor.device)
        draft.hands = {key: draft.hands[key] for key in draft.owners}
        editor.store_photo(key, "table", jpeg, frames)
        draft.table = TablePhoto(key)
        draft.changed_by(editor.device)

    def remove_photo(self) -> None:
        """Hands that were retaken or typed stay."""
        editor, draft = self._editor, self._draft
        if draft.table:
            for hand in (hand for hand in draft.seats if hand.content.applied and not hand.photos):
                hand.content = contents.current(hand.content, [], editor.rules)
                hand.changed_by(editor.device)
            draft.table = None
            draft.changed_by(editor.device)

    def present(self, hands: int) -> list[int]:
        """The players who have a hand in a photo of so many."""
        setup = self._editor.game.setup
        played = as_round(self._draft, setup.players)
        absent = [name for name, hand in played.hands.items() if hand.absent]
        return at_the_table(setup, absent, played.caller, hands)

    def may_be_the_table(self, photo: str) -> bool:
        """A hand's photo may show the whole table, if that would replace nothing."""
        setup, draft = self._editor.game.setup, self._draft
        if draft.table or any(setup.shape_of(player).in_parts for player in setup.players):
            return False
        return all(
            hand.content.absent or (hand.photos in ([], [photo]) and hand.content == HandContent())
            for hand in draft.seats
        )

    def fits(self, reading: Reading) -> bool:
        """It shows a hand for everybody, or for all but whoever went out."""
        hands, needed = len(reading.hands or ()), len(self.present(0))
        if self._editor.rules.hand.out_is_empty and self._draft.caller is None:
            needed -= 1
        return hands >= max(2, needed)

    def promote(self, photo: str) -> None:
        """A hand's photo becomes that of the table."""
        for hand in self._draft.seats:
            hand.photos = [each for each in hand.photos if each != photo]
        self._draft.table = TablePhoto(photo)

    def deal(self, reading: Reading) -> None:
        """Give out the hands that were just read. Unless the photo shows whose, it is a guess."""
        editor, draft, hands = self._editor, self._draft, reading.hands or ()
        assert draft.table is not None
        present = self.present(len(hands))
        players, settled = seating.remembered(self._records, editor.game).guess(reading, present)
        keys = [*(draft.owners[player] for player in players), *(new_id() for _ in hands)]
        photo, parts = draft.table.photo, []
        for hand, alone, key in zip(hands, reading.each_hand(), keys, strict=False):
            part = self._records.add_part(photo, alone)
            parts.append(TablePart(part, list(hand.cards), key))
            if (own := draft.hand(key)).content.entries and not own.photos:  # typed meanwhile
                own.content = replace(own.content, applied=[part], checked=[part])
        if piles := list(range(len(reading.cards), len(reading.cards) + len(reading.ignored))):
            regrouped = _regrouped(reading, piles, editor.rules.deck)
            parts.append(TablePart(self._records.add_part(photo, regrouped), piles, new_id()))
        draft.table = replace(draft.table, parts=parts, settled=settled)

    def assign(self, change: AssignHands) -> None:
        editor, draft, table = self._editor, self._draft, self._draft.table
        read = self._records.photos([table.photo])[0].reading if table else None
        if not table or table.parts is None or read is None or table.photo != change["photo"]:
            raise ConflictError(note("table_changed"))
        wanted = [(sorted(hand["cards"]), hand["player"]) for hand in change["hands"]]
        now = [(sorted(part.cards), draft.player_of(part.hand)) for part in table.parts]
        if (wanted, change["settled"]) == (now, table.settled):
            return
        draft.check(editor.device, change["version"], "table_changed")
        players = [draft.key_of(player) for _, player in wanted if player is not None]
        cards = [card for places, _ in wanted for card in places]
        if len(set(players)) < len(players) or len(set(cards)) < len(cards):
            raise InputError("a player has one hand, and a card is in one hand")
        known = set(range(len(read.cards) + len(read.ignored)))
        if (
            len(wanted) > MOST_PARTS
            or not all(places for places, _ in wanted)
            or set(cards) - known
        ):
            raise InputError("a hand must name cards of the table photo")
        mended = self._mended_cards()
        parts = [self._part(read, places, wanted, mended) for places, _ in wanted]
        on_table = {part.hand for part in (*table.parts, *parts)}
        owners = [new_id() if key in on_table else key for key in draft.owners]
        for part, (_, player) in zip(parts, wanted, strict=True):
            if player is not None:
                owners[player] = part.hand
        dealt = {at: key for at, key in enumerate(draft.owners) if key in on_table}
        draft.move_hands(owners)
        for player, key in dealt.items():  # an absence is the player's, not the cards'
            if (hand := draft.hand(key)).content.absent and owners[player] != key:
                hand.content = replace(hand.content, absent=False)
                if owners[player] not in on_table:
                    draft.hand(owners[player]).content = HandContent(absent=True)
        draft.table = TablePhoto(table.photo, parts, bool(change["settled"]), new_id())
        draft.changed_by(editor.device)
        editor.check_caller()

    def _mended_cards(self) -> dict[int, Entry]:
        """By its place in the table photo, each card as people have left it."""
        return {
            part.cards[entry.place]: entry
            for part in self._draft.parts
            for entry in self._draft.hand(part.hand).content.entries
            if entry.photo == part.photo and entry.place is not None
        }

    def _part(
        self,
        read: Reading,
        places: list[int],
        wanted: Sequence[tuple[list[int], int | None]],
        mended: dict[int, Entry],
    ) -> TablePart:
        """Cards that are split or joined keep their fixes. The rest of a hand, such as a sum, a
        retake or an added card, goes where most of its cards go."""
        editor, draft = self._editor, self._draft
        assert draft.table is not None
        if same := [part for part in draft.parts if sorted(part.cards) == places]:
            return same[0]
        sources = [
            draft.hand(part.hand)
            for part in sorted(draft.parts, key=lambda part: -len({*part.cards} & {*places}))
            if max(wanted, key=lambda each: len({*each[0]} & {*part.cards}))[0] is places
            and {*part.cards} & {*places}
        ]
        photo = self._records.add_part(
            draft.table.photo, _regrouped(read, places, editor.rules.deck)
        )
        content = contents.current(HandContent(), self._records.photos([photo]), editor.rules)
        entries = [
            replace(fix, group=entry.group, photo=entry.photo, place=entry.place)
            if (fix := mended.get(places[entry.place or 0]))
            else entry
            for entry in content.entries
        ]
        added = [e for old in sources if not old.photos for e in old.content.entries if not e.photo]
        hand = StoredHand(replace(content, entries=[*entries, *added]))
        if sources and (sources[0].photos or not sources[0].content.has_cards):
            own = sources[0]
            kept = (
                own.content
                if own.photos
                else replace(own.content, entries=entries, applied=[photo], checked=[])
            )
            hand = StoredHand(kept, list(own.photos))
        draft.hands[key := new_id()] = hand
        return TablePart(photo, places, key)
