import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardtally import InputError
from cardtally.deck import DECKS
from cardtally.files.saving import write_atomically
from cardtally.files.tables import read_table, write_table
from cardtally.files.text import load_json
from cardtally.scoring.typed import parse_cards

TABLE = "round,player,cards\n1,Léa,-2 10\n"


@pytest.mark.parametrize(
    "data",
    [
        *(TABLE.encode(name) for name in ("utf-8", "utf-8-sig", "cp1252", "utf-32")),
        *(TABLE.encode(name) for name in ("utf-16", "utf-16-be", "utf-16-le")),
        f"{TABLE}\x1a".encode("cp1252"),
        *(
            TABLE.replace(old, new).encode()
            for old, new in (("\n", "\r\n"), ("\n", "\r"), (",", ";"), (",", "\t"), (",", " , "))
        ),
        f'Our "games", 2026\n,,\n{TABLE}\n,,\n'.encode(),
        f"sep=;\n{TABLE}".replace(",", ";").encode(),
        TABLE.replace("round,player", '"Round",PLAYER').encode(),
    ],
)
def test_tables_as_people_save_them(data):
    assert [row.cells for row in read_table(data, ["round", "player"])] == [
        {"round": "1", "player": "Léa", "cards": "-2 10"}
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("a,b\n1,2", "no line names the columns round"),
        ("round,cards\n\n1,3,4", "line 3 has more cells"),
        ('round,cards\n1,"3\n2,4', "line 2: check the quotation marks"),
        ("round,Round\n1,2", "line 1: the column 'round' is there twice"),
        ("PK\x03\x04", "workbook"),
        ("\n", "the file is empty"),
        ('A "title\n\nround,cards\n1,2\n1,3,4', "line 5 has more cells"),
    ],
)
def test_an_ambiguous_table_names_its_line(data, cause):
    with pytest.raises(InputError, match=cause):
        read_table(data.encode(), ["round"])


def test_written_text_is_no_formula_and_reads_back():
    names = ["=1+1", "+49", "-x", "@a", "007", "Léa", 'a,"b";c']
    data = b"".join(write_table([["player", "points"], *([name, -2] for name in names)]))
    rows = list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))
    assert data.startswith(b"\xef\xbb\xbf")
    assert all(name[0] not in "=+-@" and points == "-2" for name, points in rows[1:])
    assert [row["player"] for row in read_table(data, ["player"])] == names


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_with_a_real_minus_sign(encoding):
    assert load_json('{"Léa−": −2,\r\n"b":\xa01}'.encode(encoding)) == {"Léa−": -2, "b": 1}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ('{\n"a": 1,,}', "line 2"),
        ("{“a”: 1}", "straight quotes"),
        ('// Friday\n{"a": 1}', "line 1, column 1 is not JSON: remove the comment"),
        ('{\n# Friday\n"a": 1}', "line 2, column 1 is not JSON: remove the comment"),
        ("round,player\n1,Ana", "not the CSV"),
        ('{"a": 1, "a": 2}', "twice"),
        ("[" * 100_000, "nested"),
        ("9" * 5000, "digits"),
    ],
    ids=range(9),
)
def test_broken_json_names_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        load_json(text.encode())


@pytest.mark.parametrize(
    ("typed", "deck", "label"),
    [
        ("−2", "skyjo", "-2"),
        (7.0, "cabo", "7"),
        ("10♥️", "standard", "10H"),
        (" b♣ ", "standard", "JC"),
        ("dd", "standard", "QD"),
        ("joker", "standard", "JOKER"),
        ("back", "cabo", "BACK"),
    ],
)
def test_labels(typed, deck, label):
    assert DECKS[deck].label(typed) == label


def test_two_numbers_are_not_run_together():
    with pytest.raises(InputError):
        DECKS["cabo"].label("1 2")


FUZZ = st.binary(max_size=60) | st.text('round,;"\n\r\t 12−♥{}[]:|/\0', max_size=60).map(str.encode)


@given(st.sampled_from([b"", b"round,cards\n", b"\xff\xfe"]), FUZZ, st.sampled_from(list(DECKS)))
def test_parsers_answer_or_refuse_in_one_line(start, data, deck):
    for parse in (
        lambda raw: read_table(raw, ["round"]),
        load_json,
        lambda raw: parse_cards(raw.decode(errors="replace"), DECKS[deck]),
    ):
        cause = ""
        try:
            parse(start + data)
        except InputError as error:
            cause = str(error)
        assert "\n" not in cause


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def chunks():
        yield b"new"
        raise KeyboardInterrupt

    write_atomically(tmp_path / "out" / "file", [b"old"])
    with pytest.raises(KeyboardInterrupt):
        write_atomically(tmp_path / "out" / "file", chunks())
    assert [path.read_bytes() for path in (tmp_path / "out").iterdir()] == [b"old"]
