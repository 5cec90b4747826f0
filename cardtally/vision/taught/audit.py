"""Point out the examples of a taught deck that contradict the others."""

from collections import Counter
from functools import partial

from cardtally.labels import BACK
from cardtally.models.network import Network
from cardtally.notes import Note, note
from cardtally.vision.taught.memory import Memory
from cardtally.vision.taught.numerals import numeral_on

_CLEAR = 0.9


def contradictions(reader: Network, memory: Memory, deck: str) -> dict[str, Note]:
    """By the id of each taught picture that may be labelled wrongly, the reason."""
    found, numerals = {}, partial(numeral_on, reader, deck)
    for template in memory.templates:
        if template.corrected or template.label == BACK:
            continue
        voters = memory.index(template.whole).voters(template, numerals, everyone=True)
        votes = Counter(voter.label for voter in voters)
        rival = next((label for label, _ in votes.most_common() if label != template.label), None)
        read = numerals(template).label if numerals(template).strength > _CLEAR else None
        if rival and votes[rival] >= votes[template.label] and read != template.label:
            found[template.id] = note("same_picture", card=rival)
        elif read not in (None, template.label) and votes[template.label] < 2:
            found[template.id] = note("reads_as", card=str(read))
        elif read is None and memory.ambiguous(template, voters) and votes[template.label] < 2:
            found[template.id] = note("two_pictures", card=template.label)
    return found
