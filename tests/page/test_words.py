import json
import re

import pytest

from cardtally.notes import ENGLISH
from cardtally.scoring.presets import PRESETS
from tests.support import ROOT

PAGE = ROOT / "cardtally/api/page"


def words(language):
    return json.loads((PAGE / f"locales/{language}.json").read_text())


@pytest.mark.parametrize("language", ["de", "fr", "da", "pt"])
def test_every_language_has_every_sentence_with_its_values(language):
    def values(sentences):
        return {key: set(re.findall(r"\{\w+\}", text)) for key, text in sentences.items()}

    assert values(words(language)) == values(words("en"))


def test_everything_that_the_page_can_say_has_words():
    used = {
        key
        for path in PAGE.glob("js/*.js")
        for key in re.findall(r'\bt\("([^"]+)"', path.read_text())
    }
    used |= {f"note.{code}" for code in ENGLISH} | {f"preset.{name}" for name in PRESETS}
    used |= {f"option.{name}" for rules in PRESETS.values() for name in rules.described()}
    assert used - set(words("en")) == set()
