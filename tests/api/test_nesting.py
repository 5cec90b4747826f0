import pytest

from cardtally.errors import InputError
from cardtally.files.text import DEEPEST, load_json, parse_json


@pytest.mark.parametrize("parse", [parse_json, lambda text: load_json(text.encode())])
def test_nesting_has_a_limit_and_brackets_in_a_string_do_not_count(parse):
    assert parse("[" * DEEPEST + '"\\"[[[["' + "]" * DEEPEST)
    for text in ("[" * (DEEPEST + 1), '["]]]]", ' + '{"a":' * DEEPEST):
        with pytest.raises(InputError, match="levels deep"):
            parse(text)
