"""Give a card its label and confidence, from the reader and from a user's examples."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cardtally.arrays import Points
from cardtally.labels import BACK, DECKS, JOKER, UNREAD
from cardtally.models.spec import DECK_KINDS, Kind
from cardtally.vision.classify.evidence import Evidence
from cardtally.vision.judge.selection import Candidate
from cardtally.vision.reading import SURE
from cardtally.vision.taught.memory import Numeral, Recollection

_HOPELESS, _ILLEGIBLE = 0.15, 0.1
_FAMILIAR = 0.8
_ONE_DECK, _A_SECOND_COPY = 20, 0.1
"""So many cards of two decks hold no card twice in about one deal of ten."""
_DOUBTFUL, _CONFIRMED, _SECONDED = 0.6, 0.97, 0.99
"""Confidences: of a card that needs a look, that examples settle, and that the reader seconds."""
_CLEAR_NUMERAL, _AN_OPINION, _A_GUESS = 0.9, 0.6, 0.3
"""How strongly the reader must speak: to vote fully, as a doubt, and to beat a dubious example."""

# Each example is one vote. One of them loses to a clear reading and two win; a lead of _DECISIVE
# needs no review. So a slip of the finger neither changes a label nor goes unnoticed.
_CLEAR_VOTE, _OPINION_VOTE, _DECISIVE = 1.5, 0.5, 1.5


@dataclass(frozen=True, eq=False)
class Verdict:
    label: str
    confidence: float
    alternatives: tuple[str, ...]
    quad: Points
    kind: Kind
    familiar: bool
    remembered: bool = False
    """A correction, not yet confirmed by another, bears on the label."""
    taught: bool = False
    ceiling: float = 1.0
    """The reader's own probability of the label, where no example has had a say."""
    counts: float = 1.0
    """The judge's probability that it is a card, whatever its label."""

    @property
    def doubtful(self) -> bool:
        """Another look might help. It would not make unfamiliar art familiar."""
        return self.label == UNREAD or (self.confidence < SURE and not self.remembered)


def opinion(card: Evidence) -> Numeral:
    if card.kind is Kind.BACK:
        return Numeral(BACK, float(card.kinds[Kind.BACK]) * _AN_OPINION)
    strength = float(card.labels[card.best]) * card.legible - card.dissent
    return Numeral(DECKS[card.deck][card.best], strength)


def _dealt(cards: Sequence[Candidate]) -> set[str]:
    """The clear labels of a photo that shows a single deck, which holds no card twice."""
    opinions = (opinion(card.evidence) for card in cards if card.evidence.deck == "standard")
    clear = [label for label, strength in opinions if strength >= SURE]
    clear = [label for label in clear if label != JOKER]
    return set(clear) if len(set(clear)) == len(clear) >= _ONE_DECK else set()


def _likeliest(read: Evidence, dealt: set[str]) -> list[int]:
    """Only a close call gives way to the deck, and it still needs review."""
    odds = read.labels
    if odds[read.best] < SURE:
        odds = odds * [_A_SECOND_COPY if label in dealt else 1 for label in DECKS[read.deck]]
    return [int(place) for place in np.argsort(-odds)[:5]]


def _from_reader(card: Candidate, dealt: set[str]) -> Verdict:
    read = card.evidence
    if read.kind is Kind.BACK:
        confidence = float(read.kinds[Kind.BACK]) * card.counts
        return Verdict(BACK, confidence, (), card.quad, read.kind, True, counts=card.counts)
    places = _likeliest(read, dealt)
    label, *others = (DECKS[read.deck][place] for place in places)
    confidence = card.counts * card.right
    familiar = bool(read.kinds[DECK_KINDS[read.deck]] >= _FAMILIAR)
    if not familiar:  # the judge has had to learn that the labels of another deck mean little
        confidence = min(max(confidence, card.counts * opinion(read).strength), _DOUBTFUL)
    if (confidence < _HOPELESS or read.legible < _ILLEGIBLE) and read.bare_joker:
        confidence, familiar = min(confidence, _DOUBTFUL), True
    elif confidence < _HOPELESS or read.legible < _ILLEGIBLE:
        label, others, confidence = UNREAD, [label, *others[:3]], 0.0
    verdict = Verdict(label, confidence, tuple(others), card.quad, read.kind, familiar)
    return replace(verdict, ceiling=float(read.labels[places[0]]), counts=card.counts)


def _with_examples(read: Verdict, card: Evidence, recalled: Recollection) -> Verdict:
    said, strength = opinion(card)
    # Any art with no numeral in sight passes for a back.
    clear = said != BACK and (read.confidence >= SURE or strength >= _CLEAR_NUMERAL)
    taught = Counter(template.label for template in recalled.templates)
    corrected = [template.corrected for template in recalled.templates]
    mislabelled = recalled.ambiguous and said not in recalled.other_labels and not any(corrected)
    if said not in taught and (recalled.differs or mislabelled) and strength >= _A_GUESS:
        return read  # none of these: a kindred card, such as another numeral on the same art
    votes = {label: float(count) for label, count in taught.items()}
    if strength >= _AN_OPINION or read.confidence >= SURE:
        # In a deck whose 1 is known, a 7 that the reader takes for a 1 is the reader's slip. So is
        # a reading of unfamiliar art that somebody has corrected.
        known = said in recalled.other_labels and not recalled.ambiguous
        mended = any(each.corrected and each.label != said for each in recalled.templates)
        slip = not read.familiar and (known or mended)
        votes[said] = votes.get(said, 0) + (_CLEAR_VOTE if clear and not slip else _OPINION_VOTE)
    # By the order of `templates`, the newest correction wins a tie, or else the best match.
    label, *others = sorted(votes, key=votes.__getitem__, reverse=True)
    decisive = not others or votes[label] - votes[others[0]] >= _DECISIVE
    # Like art alone is no proof: the numeral must match too, to the eye or to the reader.
    seconded = said == label and strength >= (_CLEAR_NUMERAL if recalled.ambiguous else _AN_OPINION)
    unproven = recalled.differs or recalled.rivals or (recalled.ambiguous and taught[label] < 2)
    sure = decisive and (seconded or not (unproven or corrected == [True]))
    alternatives = dict.fromkeys((*others, *recalled.rivals, said, *read.alternatives))
    return replace(
        read,
        label=label,
        confidence=(_SECONDED if seconded else _CONFIRMED) if sure else _DOUBTFUL,
        alternatives=tuple(other for other in alternatives if other != label)[:4],
        familiar=True,
        taught=True,
        ceiling=1.0,
        remembered=not sure and any(corrected),
    )


def verdicts_on(cards: Sequence[Candidate]) -> list[Verdict]:
    dealt = _dealt(cards)
    reads = ((card, _from_reader(card, dealt)) for card in cards)
    return [_with_examples(r, c.evidence, c.recalled) if c.recalled else r for c, r in reads]
