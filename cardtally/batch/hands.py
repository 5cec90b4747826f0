"""One player's photos and sheet rows in one round, as a hand that can be checked."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from cardtally.batch.items import Item, name_in
from cardtally.batch.plan import Part, PlannedGame, PlannedHand, PlannedRound
from cardtally.checking import contents
from cardtally.checking.contents import GivenHand, HandContent, HandPhoto
from cardtally.errors import InputError
from cardtally.scoring.hands import Hand, Role
from cardtally.scoring.rules import Rules
from cardtally.scoring.typed import swapped, typed_hand
from cardtally.vision.reading import Reading


@dataclass
class GatheredHand:
    given: GivenHand = field(default_factory=GivenHand)
    paths: list[Path] = field(default_factory=list)
    """Of its photos, in their order."""
    items: list[Item] = field(default_factory=list)
    """Their questions name only photos that could not be read."""
    failures: list[str] = field(default_factory=list)
    marked_right: bool = False
    missing: bool = False


def as_typed(photos: list[HandPhoto], rules: Rules) -> str:
    return contents.format_cards(contents.current(HandContent(), photos, rules))


class Gatherer:
    def __init__(
        self,
        plan: PlannedGame,
        played: PlannedRound,
        player: str,
        folder: Path,
        read: Callable[[Path], Reading | str],
    ) -> None:
        """`read` gives a photo's reading, or why it has none."""
        self._plan, self._played, self._player = plan, played, player
        self._folder, self._read, self._rules = folder, read, plan.rules
        self._seat = played.seats.get(player, PlannedHand())
        self._shape = plan.rules.hand.of(player in plan.teams)
        self._hand = GatheredHand()
        self._typed = Hand(
            dead_pile=self._seat.dead_pile, counts=self._seat.counts, team=player in plan.teams
        )
        self._photos: list[HandPhoto] = []
        self._checked: list[str] = []

    def _remark(self, text: str) -> None:
        self._plan.remarks.append(f"{self._played.title}: {self._player}'s photo {text}")

    def _role(self, part: Part) -> Role:
        return part or self._shape.parts[0]

    def _add_typed(self, groups: list[list[str]], part: Part) -> None:
        more, typed = typed_hand(groups, self._rules, self._role(part)), self._typed
        self._typed = replace(
            typed, cards=typed.cards + more.cards, groups=typed.groups + more.groups
        )

    def _add_photos(self, item: Item, paths: list[Path]) -> Item:
        seat, part = self._seat, item.part
        photos, failures = [], []
        for number, path in enumerate(paths):
            name, reading = name_in(self._folder, path), self._read(path)
            if isinstance(reading, str):
                failures.append(f"{name}: {reading}")
            else:
                photo = HandPhoto(f"{part}{number}", self._role(part), "read", reading, name=name)
                photos.append((photo, path))
        read, by_person = as_typed([photo for photo, _ in photos], self._rules), ""
        as_answered = seat.accepted.get(part, "").split() in ([], read.split())
        if part in seat.swaps and not failures:
            by_person = f"changed by {seat.swaps[part]}"
            if not as_answered:
                self._remark(
                    f"now reads {read}; check that row of corrections.csv and empty its read cell"
                )
            try:
                self._add_typed(swapped(read, seat.swaps[part], self._rules), part)
                photos = []
            except InputError as error:
                failures.append(f"{self._played.title}: {self._player}: {error}")
        elif part in seat.accepted and as_answered:
            by_person, self._hand.marked_right = "marked as right", True
            self._checked += (photo.id for photo, _ in photos)
        self._photos += (photo for photo, _ in photos)
        self._hand.paths += (path for _, path in photos)
        self._hand.failures += failures
        return replace(
            item,
            photos=tuple(paths),
            read=read,
            question="; ".join(failures),
            table=paths == [self._played.table],
            by_person=by_person,
            dealt_to=self._played.dealt_to.get(self._player, self._player),
        )

    def gather(self, at_the_table: bool) -> GatheredHand:
        played, seat, hand = self._played, self._seat, self._hand
        whole = Item(played.name, self._player)
        if seat.outdated and not seat.absent:
            self._remark(
                "was replaced after it was corrected; "
                "check that row of corrections.csv and empty its file cell"
            )
        if seat.reviewed:
            said = "corrected in the page"
            return GatheredHand(seat.reviewed, items=[replace(whole, read=said, by_person=said)])
        if seat.given:
            given = GivenHand(contents.from_hand(replace(seat.given, counts=seat.counts)))
            return GatheredHand(given, items=[replace(whole, by_person="typed in a sheet")])
        photos = seat.photos or ({"": [played.table]} if played.table and at_the_table else {})
        parts: tuple[Part, ...] = ("table", "hand") if self._shape.melds else ("",)
        if not photos and not seat.typed:
            if not (self._shape.out_is_empty and self._player == played.caller):
                hand.missing = True
                hand.items = [replace(whole, part=p, question="there is no photo") for p in parts]
            return hand
        for part in parts:
            item = replace(whole, part=part)
            if part in seat.typed:
                self._add_typed(seat.typed[part], part)
                hand.items.append(replace(item, by_person="typed in a sheet"))
            elif part in photos:
                hand.items.append(self._add_photos(item, photos[part]))
        # A sheet's row is all of a part, and a team's row or photo is of all its members.
        said_of = {
            *seat.typed,
            *seat.swaps,
            *(part for part in seat.accepted if part not in photos),
        }
        roles: set[Role] = {part or "hand" for part in said_of}
        if "hand" in roles or photos.keys() - {"table"}:
            roles.add("partner")
        content = replace(contents.from_hand(self._typed, roles), checked=self._checked)
        hand.given = GivenHand(content, self._photos)
        return hand
