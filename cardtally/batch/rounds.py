"""Check one planned round, and put each question in the row that it is about."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from cardtally.batch.hands import GatheredHand, Gatherer, as_typed
from cardtally.batch.items import Item, name_in
from cardtally.batch.plan import Part, PlannedGame, PlannedHand, PlannedRound
from cardtally.batch.readings import Readings
from cardtally.checking import contents
from cardtally.checking.contents import GivenHand, HandPhoto
from cardtally.checking.hands import CheckedHand
from cardtally.checking.rounds import CheckedRound, check_round
from cardtally.checking.seating import Tables
from cardtally.errors import InputError
from cardtally.notes import note
from cardtally.scoring.games import Game
from cardtally.scoring.hands import Hand, Round
from cardtally.vision.reading import Reading

_DEAD_PILE = f"{note('dead_pile_missing')} dead_pile must be given: used, unused or not_taken"


@dataclass(frozen=True)
class ScoredRound:
    round: Round
    items: list[Item]
    errors: list[str]
    hands: dict[str, GatheredHand]
    """Only a review needs them."""


class RoundChecker:
    """Checks the rounds of one game, in order."""

    def __init__(self, plan: PlannedGame, game: Game, readings: Readings, folder: Path) -> None:
        self._plan, self._game, self._readings, self._folder = plan, game, readings, folder
        self._rules, self._tables = plan.rules, Tables(game)

    def _at_the_table(self, played: PlannedRound, photo: Path) -> dict[str, Reading | str]:
        """For each player who sits at it, their hand's reading or why there is none."""
        absent = [name for name, seat in played.seats.items() if seat.absent]
        result = self._readings.get(photo, self._rules.deck.name, True)
        if (table := result.reading) is None:
            seated = played.table_seats or [n for n in self._plan.players if n not in absent]
            return {name: result.error for name in seated if name}
        now_of = {old: new for new, old in played.dealt_to.items()}
        try:
            order = self._tables.seats(table, absent, played.caller)
            seats = played.table_seats or [now_of.get(name, name) for name in order]
            hands = self._tables.deal(table, seats, played.caller)
        except InputError as error:
            return dict.fromkeys(self._plan.players, str(error))
        self._ask_about_seats(played, table, order, hands)
        self._check_typed_hands(played, hands)
        return dict(hands)

    def _ask_about_seats(
        self, played: PlannedRound, table: Reading, order: list[str], hands: dict[str, Reading]
    ) -> None:
        """The question stands in the first hand's row. Mending that hand does not answer it."""
        first = next(iter(hands))
        seat = played.seats.get(first, PlannedHand())
        mended = seat.swaps or seat.typed or seat.given
        if played.table_seats or played.dealt_to:
            self._tables.forget()
        elif (
            seat.reviewed or (seat.accepted and not mended) or self._tables.confirmed(table, order)
        ):
            self._tables.remember(table, order)
        elif mended:
            self._plan.remarks.append(f"{played.title}: {note('check_seats')}, and give seats")
        elif hands[first].cards:
            hands[first] = hands[first].warned(note("check_seats"))

    def _check_typed_hands(self, played: PlannedRound, hands: dict[str, Reading]) -> None:
        """New seats may give the cards that somebody typed over to another player."""
        reads = {
            name: as_typed([HandPhoto("table", "table", "read", reading)], self._rules)
            for name, reading in hands.items()
        }
        for player, seat in played.seats.items():
            owners = [name for name, read in reads.items() if read and read == seat.typed_over]
            if owners and player not in owners:
                self._plan.remarks.append(
                    f"{played.title}: {player}'s correction was typed for the hand that is "
                    f"now {owners[0]}'s; move it in corrections.csv, or empty its read cell"
                )

    def _gather(self, played: PlannedRound) -> dict[str, GatheredHand]:
        plan = self._plan
        at_table = self._at_the_table(played, played.table) if played.table else {}
        lacking = [
            player
            for player in plan.players
            if player not in at_table and played.seats.get(player, PlannedHand()) == PlannedHand()
        ]
        open_question = not (played.caller_known or plan.splits)
        if self._rules.hand.out_is_empty and len(lacking) == 1 and open_question:
            played.caller = lacking[0]

        def read(player: str, path: Path) -> Reading | str:
            if path == played.table:
                return at_table[player]
            result = self._readings.get(path, self._rules.deck.name, False)
            return result.reading or result.error

        return {
            name: Gatherer(plan, played, name, self._folder, partial(read, name)).gather(
                name in at_table
            )
            for name in plan.players
        }

    def _checked(self, hands: dict[str, GatheredHand], facts: Round) -> CheckedRound:
        """Marking a hand as right also dismisses the doubts that are about no one photo."""
        checked = check_round(self._game, [hand.given for hand in hands.values()], facts)
        marked = {name: hand for name, hand in hands.items() if hand.marked_right}
        for name, hand in marked.items():
            own = checked.hands[name]
            codes = {each.code for each in own.doubts if "photo" not in each.values}
            photos = hand.given.photos
            content = contents.current(hand.given.content, photos, self._rules)
            hand.given = GivenHand(
                replace(content, accepted=[*sorted(codes), "same_photo"]), photos
            )
        if not marked:
            return checked
        return check_round(self._game, [hand.given for hand in hands.values()], facts)

    def _with_questions(self, hand: GatheredHand, checked: CheckedHand) -> list[Item]:
        if hand.missing or not hand.items:
            return hand.items
        about_no_photo = [each for each in checked.doubts if "photo" not in each.values]
        problem = checked.problem if checked.status == "unsettled" and not hand.failures else None
        if problem and not checked.doubts and problem not in checked.blanks:
            about_no_photo += [problem] if problem.code != "dead_pile_missing" else []
        items = []
        for item in hand.items:
            names = [name_in(self._folder, path) for path in item.photos]
            asked = [each.bare for each in checked.doubts if each.values.get("photo") in names]
            if names or item is hand.items[-1]:
                asked, about_no_photo = asked + about_no_photo, []
            question = "; ".join(filter(None, (item.question, *map(str, asked))))
            items.append(replace(item, question=question))
        whole = Item(items[0].round, items[0].player)
        for blank in checked.blanks if not hand.failures else ():
            part: Part = "table" if blank.code == "no_melds_given" else "hand"
            if all(item.part != part for item in items):
                items.append(replace(whole, part=part, question=str(blank)))
        if self._lacks_dead_pile(checked):
            items.append(replace(whole, question=_DEAD_PILE))
        return items

    def _lacks_dead_pile(self, checked: CheckedHand) -> bool:
        content = checked.content
        return self._rules.hand.dead_pile and content.has_cards and content.dead_pile is None

    def _to_score(self, hand: GatheredHand, checked: CheckedHand, reviewed: bool) -> Hand:
        """What breaks the rules in a sheet is refused. In the page it only holds the round up."""
        if hand.missing or hand.failures:
            return replace(checked.hand, unread="; ".join(hand.failures) or "there is no photo")
        if self._lacks_dead_pile(checked):
            return replace(checked.hand, unread=_DEAD_PILE)
        return checked.safe_hand if reviewed else checked.hand

    def check(self, played: PlannedRound) -> ScoredRound:
        hands = self._gather(played)
        facts = Round({}, played.caller, played.dead_pile_gone, played.doubled)
        absent_caller = played.seats.get(played.caller or "", PlannedHand()).absent
        checked = self._checked(hands, replace(facts, caller=None) if absent_caller else facts)
        items, errors, scored = [], [], {}
        for name, hand in hands.items():
            reviewed = bool(played.seats.get(name, PlannedHand()).reviewed)
            items += self._with_questions(hand, checked.hands[name])
            errors += hand.failures
            if hand.missing:
                errors.append(f"{played.title}: {name}'s hand is missing")
            scored[name] = self._to_score(hand, checked.hands[name], reviewed)
        if not played.caller_known and self._rules.hand.needs_caller:
            items.append(Item(played.name, question="who called? Give a name, or nobody"))
        return ScoredRound(replace(facts, hands=scored), items, errors, hands)
