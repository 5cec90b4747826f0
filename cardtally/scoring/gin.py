"""Gin Rummy. The melds and the lay-offs are found from the cards."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from cardtally.deck import STANDARD
from cardtally.errors import RuleError
from cardtally.labels import JOKER, RANKS, SUITS, rank_of
from cardtally.notes import Note, note
from cardtally.scoring.counts import Count
from cardtally.scoring.hands import Hand, HandShape, Round, Worth
from cardtally.scoring.rules import Rules, says
from cardtally.scoring.settings import Setting, setting

Cards = tuple[str, ...]

_HAND_SIZE, _BIG_GIN_SIZE = 10, 11
_POSSIBLE_SUMS = range(99)
_SUIT_IN_ORDER = {suit: tuple(rank + suit for rank in RANKS) for suit in SUITS}
_POINTS = {rank + suit: min(place + 1, 10) for place, rank in enumerate(RANKS) for suit in SUITS}


@dataclass(frozen=True)
class Layout:
    """One way to put a hand down."""

    deadwood: int
    melds: tuple[Cards, ...] = ()
    laid_off: Cards = ()
    loose: Cards = ()
    """The cards that are deadwood."""

    @property
    def reasons(self) -> tuple[Note, ...]:
        if self.loose:
            reasons = [note("deadwood_cards", value=self.deadwood, cards=" ".join(self.loose))]
        else:
            reasons = [note("deadwood", value=self.deadwood)]
        reasons += (note("meld_of", cards=" ".join(meld)) for meld in self.melds)
        if self.laid_off:
            reasons.append(note("laid_off", cards=" ".join(self.laid_off)))
        return tuple(reasons)


def _stretches(row: Sequence[str], held: set[str]) -> list[Cards]:
    """Each beginning of a row of cards that is held without a gap."""
    unbroken = tuple(itertools.takewhile(held.__contains__, row))
    return [unbroken[:length] for length in range(1, len(unbroken) + 1)]


def _possible_melds(held: set[str]) -> Iterator[Cards]:
    for rank in RANKS:
        equal = [rank + suit for suit in SUITS if rank + suit in held]
        yield from itertools.combinations(equal, 3)
        yield from itertools.combinations(equal, 4)
    for row in _SUIT_IN_ORDER.values():
        for first, card in enumerate(row):
            if card in held:
                yield from (run for run in _stretches(row[first:], held) if len(run) >= 3)


def _possible_lay_offs(held: set[str], melds: Sequence[Cards]) -> Iterator[Cards]:
    """The fourth card of a set, or one card after another at an end of a run."""
    for meld in melds:
        if (rank := rank_of(meld[0])) == rank_of(meld[1]):
            yield from ((rank + suit,) for suit in SUITS if rank + suit in held - set(meld))
        else:
            row = _SUIT_IN_ORDER[meld[0][-1]]
            yield from _stretches(row[: row.index(meld[0])][::-1], held)
            yield from _stretches(row[row.index(meld[-1]) + 1 :], held)


def _choices(groups: Sequence[Cards]) -> Iterator[tuple[Cards, ...]]:
    """Every choice of groups that share no card."""
    yield ()
    for place, group in enumerate(groups):
        apart = [other for other in groups[place + 1 :] if set(group).isdisjoint(other)]
        for rest in _choices(apart):
            yield (group, *rest)


def best_layouts(cards: Sequence[str], knockers_melds: Sequence[Cards] = ()) -> list[Layout]:
    """All that leave the least deadwood, those with the fewest groups first."""
    held = set(cards)
    melds = list(_possible_melds(held))
    lay_offs = [each for each in _possible_lay_offs(held, knockers_melds) if each not in melds]
    saved = {
        choice: sum(_POINTS[card] for group in choice for card in group)
        for choice in _choices(melds + lay_offs)
    }
    most = max(saved.values())
    layouts = []
    for choice in sorted((each for each in saved if saved[each] == most), key=len):
        left = Counter(cards) - Counter(itertools.chain(*choice))
        loose = tuple(sorted(left.elements(), key=lambda card: (_POINTS[card], card)))
        layouts.append(
            Layout(
                sum(_POINTS[card] for card in loose),
                tuple(group for group in choice if group in melds),
                tuple(card for group in choice if group not in melds for card in group),
                loose,
            )
        )
    return layouts


def _layouts_of(hand: Hand, knockers_melds: Sequence[Cards] = ()) -> list[Layout]:
    if hand.sum is not None:
        return [Layout(hand.sum)]
    return best_layouts(hand.all_cards, knockers_melds)


def _has_eleven(hand: Hand) -> bool:
    """With a typed sum, it is said by a count."""
    return len(hand.all_cards) == _BIG_GIN_SIZE or bool(hand.counts.get("big_gin"))


def _wrong_size(hand: Hand, size: int) -> Note:
    return note("hand_size", size=size, count=len(hand.all_cards))


def _showdown(hands: Mapping[str, Hand], knocker: str) -> dict[str, Layout]:
    """Of the knocker's equally good melds, those that leave the defender the most."""
    outcomes = []
    for own in _layouts_of(hands[knocker]):
        open_melds = own.melds if own.deadwood else ()  # nothing is laid off on gin
        defences = {
            name: _layouts_of(hand, open_melds)[0]
            for name, hand in hands.items()
            if name != knocker
        }
        outcomes.append({knocker: own} | defences)
    return max(outcomes, key=lambda layouts: sum(each.deadwood for each in layouts.values()))


@dataclass(frozen=True)
class Gin(Rules):
    game = "gin"
    deck = STANDARD
    hand = HandShape(counts=(Count("big_gin", 1),))
    highest_wins = True
    first_turn = "loser_deals"
    explained = (says("gin.cards"), says("gin.knock"), says("gin.undercut"), says("gin.gin"))

    knock_limit: int = setting(10, Setting("the most deadwood that may knock", "number"))
    undercut_bonus: int = setting(25, Setting("for a defender with as little or less", "number"))
    gin_bonus: int = setting(25, Setting("for a knock with no deadwood", "number"))
    big_gin_bonus: int = setting(31, Setting("for gin with eleven cards", "number"))

    def copies(self, card: str) -> int:
        return 0 if card == JOKER else 1

    def suitless(self) -> list[str]:
        return []

    def value(self, hand: Hand) -> Worth:
        """The deadwood before laying off. The reasons name every card, since each can matter."""
        if hand.sum is not None:
            odd = () if hand.sum in _POSSIBLE_SUMS else (note("odd_sum", value=hand.sum),)
            return Worth(hand.sum, Layout(hand.sum).reasons, odd)
        cards = hand.all_cards
        if bare := [card for card in cards if card in RANKS]:
            raise RuleError(note("suit_needed", card=bare[0]))
        if len(cards) > _BIG_GIN_SIZE:
            raise RuleError(_wrong_size(hand, _HAND_SIZE))
        layout = best_layouts(cards)[0]
        size = _BIG_GIN_SIZE if _has_eleven(hand) and not layout.deadwood else _HAND_SIZE
        return Worth(
            layout.deadwood,
            layout.reasons,
            struck=tuple(cards.index(card) for meld in layout.melds for card in meld),
            doubts=() if len(cards) == size else (_wrong_size(hand, size),),
        )

    def at_stake(self, hand: Hand) -> object:
        """Any card may change what can be laid off."""
        return sorted(hand.all_cards)

    def _award(self, own: int, theirs: int, big: bool) -> tuple[bool, int, Note]:
        """Whether the knocker wins with this deadwood, the points, and why."""
        if own == 0:
            bonus = self.big_gin_bonus if big else self.gin_bonus
            return True, theirs + bonus, note("gin_won", value=theirs, bonus=bonus)
        if own < theirs:
            return True, theirs - own, note("knock_won", higher=theirs, lower=own)
        reason = note("undercut", higher=own, lower=theirs, bonus=self.undercut_bonus)
        return False, own - theirs + self.undercut_bonus, reason

    def _knock_warnings(self, played: Round, knocker: str, deadwood: int) -> tuple[Note, ...]:
        defenders = [hand for name, hand in played.hands.items() if name != knocker]
        warnings = []
        if deadwood > self.knock_limit:
            warnings.append(note("knock_too_high", value=deadwood, most=self.knock_limit))
        if played.hands[knocker].sum and any(hand.all_cards for hand in defenders):
            warnings.append(note("no_lay_off"))
        if not defenders:
            warnings.append(note("no_defender"))
        return tuple(warnings)

    def settle(self, played: Round, values: Mapping[str, Worth]) -> dict[str, Worth]:
        """With more than two players, the knocker settles with each of the others."""
        if (knocker := played.caller) is None:
            drawn = (note("no_knock"),)
            return {name: replace(own, value=0, reasons=drawn) for name, own in values.items()}
        layouts = _showdown(played.hands, knocker)
        points = {
            name: replace(own, value=0, reasons=layouts[name].reasons)
            for name, own in values.items()
        }
        deadwood, big = layouts[knocker].deadwood, _has_eleven(played.hands[knocker])
        for defender in (name for name in values if name != knocker):
            hand = played.hands[defender]
            if len(hand.all_cards) == _BIG_GIN_SIZE and not values[defender].doubts:
                # By itself it passes for gin, but only the knocker can hold an eleventh card.
                too_many = (_wrong_size(hand, _HAND_SIZE),)
                points[defender] = replace(points[defender], doubts=too_many)
            knocker_wins, won, reason = self._award(deadwood, layouts[defender].deadwood, big)
            winner = knocker if knocker_wins else defender
            own = points[winner]
            points[winner] = replace(own, value=own.value + won, reasons=(reason, *own.reasons))
        warnings = points[knocker].warnings + self._knock_warnings(played, knocker, deadwood)
        return points | {knocker: replace(points[knocker], warnings=warnings)}

    def check(self, played: Round) -> tuple[Note, ...]:
        """A knocker with no points was undercut, and by how much is not known."""
        undercut = played.caller is not None and played.hands[played.caller].points == 0
        compared = any(hand.compared for hand in played.hands.values())
        return (note("knock_on_paper"),) if undercut and compared else ()

    def for_link(self, played: Round) -> Round:
        """Deadwood after laying off. No sum tells gin with eleven cards, so that goes as points."""
        hands = {name: hand for name, hand in played.hands.items() if hand.compared}
        if played.caller is None or played.caller not in hands:
            return played
        if _has_eleven(hands[played.caller]):
            values = {name: self.value(hand) for name, hand in hands.items()}
            settled = self.settle(replace(played, hands=hands), values)
            short = {name: Hand(points=worth.value) for name, worth in settled.items()}
        else:
            layouts = _showdown(hands, played.caller)
            short = {name: Hand(sum=layout.deadwood) for name, layout in layouts.items()}
        return replace(played, hands={**played.hands, **short})


PRESETS = (Gin("gin", "Gin Rummy", 2, target=100),)
