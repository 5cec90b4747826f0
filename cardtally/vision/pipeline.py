"""Read a photo: locate corners, join and classify them, judge, match and assemble."""

from dataclasses import replace
from statistics import fmean

from cardtally.deck import Deck
from cardtally.labels import BACK
from cardtally.models.network import Networks
from cardtally.vision.assemble import assemble
from cardtally.vision.classify.examine import CropReader, examine, guess_deck
from cardtally.vision.imaging import Photo, View
from cardtally.vision.judge.selection import judge
from cardtally.vision.judge.verdicts import Findings, decide, unoutlined
from cardtally.vision.locate.corners import Survey
from cardtally.vision.locate.search import locate
from cardtally.vision.reading import Reading
from cardtally.vision.taught.gallery import Gallery
from cardtally.vision.taught.matching import match_examples

_MIN_MIRRORED_SHARE, _MIN_MIRROR_GAIN = 0.3, 0.3


def read(
    networks: Networks,
    photo: Photo,
    deck: Deck | None = None,
    gallery: Gallery | None = None,
    table: bool | None = False,
    quick: bool = False,
) -> Reading:
    """`gallery` holds a taught deck's examples, and a `table` shows several players' hands.

    A deck or table of None is told from the photo. A `quick` reading, as of a video frame, looks
    at fewer pixels and fewer crops.
    """
    view = View(photo)
    survey = locate(networks.locator, view, table, quick)
    deck = deck or guess_deck(networks.reader, survey)
    found = _find_cards(networks, survey, deck, gallery, quick)
    if found.mirrored > _MIN_MIRRORED_SHARE:  # front cameras save a mirror image
        mirror = locate(networks.locator, view.mirrored(), table, quick)
        flipped = _find_cards(networks, mirror, deck, gallery, quick)
        if _legibility(flipped) > _legibility(found) + _MIN_MIRROR_GAIN:
            view, found = mirror.view, flipped
    return assemble(view, found, deck, table, frame=quick)


def _find_cards(
    networks: Networks, survey: Survey, deck: Deck, gallery: Gallery | None, quick: bool
) -> Findings:
    outlines = examine(CropReader(networks.reader, survey, deck, quick), survey.corners)
    candidates = judge(networks.judge, outlines, survey)
    if gallery:
        candidates = match_examples(gallery, survey.view, candidates)
    found = decide(candidates)
    return replace(found, doubts=[*found.doubts, *unoutlined(candidates, survey)])


def _legibility(found: Findings) -> float:
    faces = [card.confidence for card in found.cards if card.label != BACK]
    return fmean(faces or [0]) - found.mirrored
