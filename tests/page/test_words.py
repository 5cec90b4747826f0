import re

import pytest

from cardtally.notes import LANGUAGES, sentences
from cardtally.scoring.presets import PRESETS, presets
from tests.page.phone import words
from tests.support import ROOT

PACKAGE = ROOT / "cardtally"


@pytest.mark.parametrize("language", LANGUAGES[1:])
@pytest.mark.parametrize("texts", [words, sentences])
def test_every_language_has_every_sentence_with_its_values(texts, language):
    def values(said):
        return {key: set(re.findall(r"\{\w+\}", text)) for key, text in said.items()}

    assert values(texts(language)) == values(texts("en"))


def found(pattern, files):
    return {key for path in PACKAGE.rglob(files) for key in re.findall(pattern, path.read_text())}


def test_everything_that_can_be_said_has_words():
    used = found(r'\bt\(\s*"([^"]+)"', "*.js")
    used |= {f"note.{code}" for code in found(r'\b[Nn]ote\(\s*"(\w+)"', "*.py")}
    used |= {f"note.{code}" for code in found(r'Refusal\.of\(\d+, "(\w+)"', "*.js")}
    used |= {f"option.{name}" for rules in presets() for name in rules["settings"]}
    used |= {f"how.{sentence['key']}" for rules in presets() for sentence in rules["explained"]}
    assert used - set(words("en")) - {f"note.{code}" for code in sentences("en")} == set()


def test_the_page_never_asks_which_game_it_is():
    games = "|".join({rules.game for rules in PRESETS.values()})
    assert found(rf'game [!=]==? "(?:{games})"', "*.js") == set()
