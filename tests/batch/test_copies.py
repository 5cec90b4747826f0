"""What may count as evidence that two photos show one hand."""

from pathlib import Path

import pytest

from cardtally.batch.copies import Shot, copies, is_retake, may_be_retake
from cardtally.notes import note
from cardtally.vision.reading import Card, Reading
from tests.support import save


def reading(text):
    """A label with a tilde is a guess."""
    cards = tuple(
        Card(word.strip("~"), 0.3 if word[0] in "~?" else 0.99, (), ()) for word in text.split()
    )
    doubtful = any(card.confidence < 0.9 for card in cards)
    return Reading(cards, (), warnings=(note("unfamiliar"),) if doubtful else ())


@pytest.mark.parametrize(
    ("before", "after", "asked", "skipped"),
    [
        ("1 2 3", "3 2 1", True, True),
        ("1 2 3 ?", "1 2 3 4", True, True),
        ("~1 ~2 ~3", "1 2 3", True, False),
        ("~0 ~4 ~4 ?", "~0 ~4 ~4 ?", True, False),
        ("~0 ? ? ?", "? ~0 ?", False, False),
        ("? ? ?", "? ? ?", False, False),
        ("BACK BACK BACK 5", "BACK BACK BACK 5", False, False),
        ("1 2 3 4", "1 2 3 5", False, False),
    ],
)
def test_only_clear_cards_make_a_retake(before, after, asked, skipped):
    pair = (Shot(Path("a.jpg"), None), Shot(Path("b.jpg"), None), reading(before), reading(after))
    assert (may_be_retake(*pair), is_retake(*pair)) == (asked, skipped)


@pytest.mark.parametrize(("content", "photos"), [(b"one", 1), (b"another", 2)])
def test_guesses_make_no_second_download(tmp_path, content, photos):
    paths = [save(tmp_path / "image.jpg", b"one"), save(tmp_path / "image (1).jpg", content)]
    used = copies([Shot(path, None) for path in paths], dict.fromkeys(paths, reading("~0 ? ?")))
    assert len(set(used.values())) == photos
