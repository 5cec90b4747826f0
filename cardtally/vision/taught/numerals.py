"""What the reader makes of an example. It tells apart cards that share all but a numeral."""

from functools import lru_cache

from cardtally.labels import DECKS
from cardtally.models.network import Network
from cardtally.vision.classify.crops import corner_window, face_window
from cardtally.vision.classify.reader import predict
from cardtally.vision.geometry import turned
from cardtally.vision.imaging import View
from cardtally.vision.taught.memory import Numeral, Template


@lru_cache(maxsize=1024)
def numeral_on(reader: Network, deck: str, template: Template) -> Numeral:
    view = View(template.open())
    view.photo.picture(1000)
    windows = [corner_window(view.frame, corner) for corner in range(4 if template.whole else 1)]
    windows += [face_window(turned(view.frame, turn)) for turn in (0, 2) if template.whole]
    reads = predict(reader, view, windows, deck, 1)
    best = max(reads, key=lambda read: read.clarity)
    place = int(best.labels.argmax())
    dissent = max(read.clarity - read.weight * float(read.labels[place]) for read in reads)
    return Numeral(DECKS[deck][place], best.clarity - dissent)
