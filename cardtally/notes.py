"""Reasons and warnings, kept as data so that the page can translate them."""

from dataclasses import dataclass, field

ENGLISH = {
    # Why a hand scored what it did.
    "hand": "{value} in hand",
    "caller_lowest": "0: called with {value}, the lowest",
    "caller_tied": "0: called with {value} and tied with {other}",
    "caller_beaten": "{value} + {penalty}: {other} had {lowest}",
    "beat_caller": "0: lowest with {value}, under the caller",
    "kamikaze": "0: kamikaze",
    "kamikaze_other": "{points}: {other} had a kamikaze",
    "dropped": "exactly {total} drops to {to}",
    "column_left": "a column of {card}s left",
    "doubled": "{value} × 2: {other} had {lowest}",
    "not_doubled": "only a positive score is doubled",
    "cancelled": "{cards} cancel",
    "typed": "{value}, as typed",
    "melded": "{value} melded",
    "canastas": "+ {value} for canastas",
    "went_out": "+ {value} for going out",
    "left_in_hand": "- {value} left in hand",
    "dead_pile_unused": "- {value}: dead pile not used",
    "dead_pile_not_taken": "- {value}: dead pile not taken",
    "no_value": "not scored yet",
    # What may be wrong with a round.
    "player_count": "this game takes at least {least} players and at most {most}, not {count}",
    "copies": "{count} copies of {card}, but the deck has {most}",
    "odd_sum": "a hand of this game is rarely if ever worth {value}",
    "odd_grid": "a hand has at most four columns, each of three cards",
    "no_finisher": "no finisher was named, so nobody was doubled",
    "out_without_canasta": "went out without a canasta",
    "out_without_clean_canasta": "went out without a clean canasta",
    "out_without_dead_pile": "went out without having used the dead pile",
    "no_cards_left_given": "did not go out, yet no cards left in hand were given",
    "no_melds_given": "no melds were given",
    "unread": "{cause}, so the round is not scored",
    "doubtful": "check {photo}: {cause}",
    "after_end": "the game ended in round {last}, so this round does not count",
    # What a hand cannot be.
    "not_in_deck": "the deck has no {card}",
    "illegal_meld": "{cards} is not a legal meld",
    "dead_pile_missing": "dead_pile must be given: used, unused or not_taken",
    "unsettled_card": "a card is face down or unread",
    "photo_failed": "the photo could not be read",
    "hand_missing": "the hand is missing",
    # Why a reading may be wrong, and what would help.
    "no_cards": "no card was found",
    "face_down": "a card is face down",
    "unread_card": "a card could not be read",
    "doubtful_card": "a card is hard to read",
    "maybe_missed": "a card may have been missed",
    "maybe_twice": "a card may have been counted twice",
    "unfamiliar": "these cards look unfamiliar; teach the deck if it is the right one",
    "wrong_deck": "these look like {deck} cards",
    "broken_grid": "the cards do not form columns of three",
    "too_many_copies": "more copies of {card} than the deck has",
    "repeated": "two photos show the same cards",
    "odd_meld": "a meld is not legal as read",
    "remembered": "a card looks like one that was corrected before",
    "too_dark": "the photo is dark; more light would help",
    "blurred": "the photo is blurred; hold the phone still",
    "too_far": "the cards are small; move closer",
    "cut_off": "a card is cut off by the frame",
}


@dataclass(frozen=True)
class Note:
    """A sentence as a code and its values. `str()` gives it in English."""

    code: str
    values: dict[str, str | int] = field(default_factory=dict)
    round: int | None = None
    player: str | None = None

    def __str__(self) -> str:
        text = ENGLISH[self.code].format_map(self.values)
        where = [f"round {self.round}"] * (self.round is not None)
        where += [self.player] if self.player is not None else []
        return f"{', '.join(where)}: {text}" if where else text


def note(code: str, **values: str | int) -> Note:
    return Note(code, values)
