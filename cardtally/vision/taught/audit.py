"""Point out the examples of a taught deck that contradict the others."""

from collections import Counter

from cardtally.labels import BACK, DECKS
from cardtally.models.network import Network
from cardtally.notes import Note, note
from cardtally.vision.classify.crops import corner_window, face_window
from cardtally.vision.classify.reader import predict
from cardtally.vision.geometry import turned
from cardtally.vision.imaging import View
from cardtally.vision.taught.memory import Memory, Template

_CLEAR = 0.9


def _numeral(reader: Network, template: Template, deck: str) -> str | None:
    """What the reader plainly reads on an example, if its corner and its face agree."""
    view = View(template.open())
    view.photo.picture(1000)
    windows = [
        corner_window(view.frame, 0),
        face_window(view.frame),
        face_window(turned(view.frame, 2)),
    ]
    clear = [read for read in predict(reader, view, windows, deck, 1) if read.clarity > _CLEAR]
    labels = {DECKS[deck][read.labels.argmax()] for read in clear}
    return labels.pop() if len(clear) > 1 and len(labels) == 1 else None


def contradictions(reader: Network, memory: Memory, deck: str) -> dict[str, Note]:
    """By the id of each taught picture that may be labelled wrongly, the reason."""
    found = {}
    for template in memory.templates:
        if template.corrected or template.label == BACK:
            continue
        voters = memory.index(template.whole).voters(template, everyone=True)
        votes = Counter(voter.label for voter in voters)
        rival = next((label for label, _ in votes.most_common() if label != template.label), None)
        read = _numeral(reader, template, deck)
        if rival and votes[rival] >= votes[template.label] and read != template.label:
            found[template.id] = note("same_picture", card=rival)
        elif read not in (None, template.label) and votes[template.label] < 2:
            found[template.id] = note("reads_as", card=str(read))
        elif read is None and memory.ambiguous(template, voters) and votes[template.label] < 2:
            found[template.id] = note("two_pictures", card=template.label)
    return found
