import io
import zipfile

import pytest

from cardtally.decks.archive import unpack
from cardtally.errors import InputError
from cardtally.files.text import DEEPEST, load_json, parse_json


@pytest.mark.parametrize("parse", [parse_json, lambda text: load_json(text.encode())])
def test_nesting_has_a_limit_and_brackets_in_a_string_do_not_count(parse):
    assert parse("[" * DEEPEST + '"\\"[[[["' + "]" * DEEPEST)
    for text in ("[" * (DEEPEST + 1), '["]]]]", ' + '{"a":' * DEEPEST):
        with pytest.raises(InputError, match="levels deep"):
            parse(text)


def test_a_decks_index_has_the_same_limit():
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("deck.json", "[" * (DEEPEST + 1) + "]" * (DEEPEST + 1))
    with pytest.raises(InputError, match="levels deep"):
        unpack(file.getvalue())
