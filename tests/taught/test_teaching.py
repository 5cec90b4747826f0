import base64
import io
import json
import tracemalloc
import zipfile
from dataclasses import replace

import pytest

from cardtally.datasets.drawn_numbers import draw_number_deck, number_style
from cardtally.datasets.faces import load_printing
from cardtally.datasets.glyphs import BUILT_IN
from cardtally.datasets.staging import GOOD_SHOT, in_a_row, stage
from cardtally.deck import DECKS, Deck
from cardtally.decks.archive import pack, unpack
from cardtally.decks.teaching import Teacher
from cardtally.models.spec import Kind
from cardtally.vision.native.photos import PhotoFile, PillowCodec, to_jpeg
from tests.support import ROOT, deck_of, photo, save

STORED = ROOT / "tests/released/deck-1.zip"


@pytest.fixture
def read(cli, tmp_path):
    def labels(data, name="Ours", deck="cabo"):
        reading = cli(
            "read", "--deck", deck, "--taught", name, "--json", save(tmp_path / "hand.jpg", data)
        ).json
        return sorted(card["label"] for card in reading["cards"]), reading["needs_review"]

    return labels


@pytest.mark.parametrize("on_table", [False, True])
@pytest.mark.parametrize(
    "style",
    [
        {"art": "full", "border": 0, "badge": "none", "indexed": (3,), "shared_art": 1},
        {"art": "full", "shared_art": 2},
    ],
    ids=["one numeral at the bottom left", "pairs share their art"],
)
def test_an_unseen_deck_is_read_once_taught(cli, read, tmp_path, style, on_table):
    deck = draw_number_deck(
        replace(number_style(21, [BUILT_IN]), big_numeral=False, **style), DECKS["cabo"].labels
    )
    for label in "456789":
        save(
            tmp_path / f"cards/{label}.jpg",
            to_jpeg(stage(deck, in_a_row([label])) if on_table else deck.face(label)),
        )
    assert (
        cli("teach", "--deck", "cabo", "--name", "Ours", tmp_path / "cards", "--json").json[
            "examples"
        ]
        == 6
    )
    hand = stage(deck, in_a_row("95849"), replace(GOOD_SHOT, turn=140), seed=3)
    assert read(to_jpeg(hand)) == (list("45899"), True)
    cli("decks", "whole", "ours")
    assert read(to_jpeg(hand)) == (list("45899"), False)


def test_a_deck_of_ones_own_is_taught_read_told_and_scored(cli, tmp_path):
    labels = ("SUN", "FLIP_THREE", "+2", "2", "57")
    deck = draw_number_deck(
        replace(
            number_style(5, [BUILT_IN]), art="full", mark="none", big_numeral=False, shared_art=1
        ),
        labels,
    )
    for label in labels:
        save(tmp_path / f"cards/{label.lower()}.jpg", to_jpeg(deck.face(label)))
    taught = cli("teach", "--name", "Ours", "--whole", tmp_path / "cards", "--json").json
    assert taught["deck"] is None
    assert "built-in deck" in cli("teach", "--name", "UNO", tmp_path / "cards").refusal
    hand = save(tmp_path / "round/Ana.jpg", to_jpeg(stage(deck, in_a_row(["57", "SUN", "+2"]))))
    for named in (("--deck", "ours"), ()):
        line = cli("read", *named, "--json", hand).json
        labels = [card["label"] for card in line["cards"]]
        assert (line["deck"], labels, line["needs_review"]) == ("Ours", ["57", "SUN", "+2"], False)
    options = {"deck": "Ours", "values": {"sun": 10}}
    rules = save(tmp_path / "ours.json", json.dumps({"name": "Sunny", "options": options}))
    save(tmp_path / "round/rounds.csv", "round,caller\n1,nobody")
    for arguments in (("score", f"Ana={hand}"), ("batch", hand.parent)):
        assert cli(*arguments, "--rules", rules, "--json").json["totals"] == {"Ana": 69}


def test_a_deck_packed_with_bzip2_is_refused_unopened(shared, cli):
    tracemalloc.start()
    refusal = cli("decks", "import", shared / "faults/large/deck-bzip2.zip").refusal
    peak, _ = tracemalloc.get_traced_memory()[1], tracemalloc.stop()
    assert ("damaged" in refusal, peak < 100_000_000) == (True, True)


def test_a_card_that_was_not_taught_is_flagged(cli, read):
    cli("decks", "import", STORED)
    assert read(photo("1 7", "drawn"))[1]


def test_a_deck_of_version_1_opens_and_travels(cli, read, tmp_path):
    cli("decks", "import", STORED)
    assert read(photo("3 1 2", "stored"), "OURS") == (["1", "2", "3"], True)
    cli("decks", "whole", "ours")
    cli("decks", "export", "ours", tmp_path / "copy.zip")
    cli("decks", "delete", "ours")
    cli("decks", "import", tmp_path / "copy.zip", "--name", "../Léa's")
    assert cli("decks", "--json").json == [
        {"name": "../Léa's", "deck": "cabo", "examples": 4, "corrections": 1}
    ]
    assert read(photo("3 1 2", "stored"), "../Léa's") == (["1", "2", "3"], False)
    cli("decks", "undo", "../léa's")
    assert "no correction" in cli("decks", "undo", "../léa's").refusal
    assert (
        "taught as a cabo deck"
        in cli("read", "--deck", "skyjo", "--taught", "../léa's", "x.jpg").refusal
    )


def test_a_taught_deck_serves_score_and_batch(cli, tmp_path):
    cli("decks", "import", STORED)
    cli("decks", "whole", "ours")
    hand = save(tmp_path / "round/Ana.jpg", photo("3 3 2", "stored"))
    save(tmp_path / "round/rounds.csv", "round,caller\n1,nobody")
    for arguments in (("score", f"Ana={hand}"), ("batch", hand.parent)):
        scored = cli(*arguments, "--rules", "cabo", "--taught", "Ours", "--json").json
        assert (scored["totals"], scored["needs_review"]) == ({"Ana": 8}, False)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("14.jpg", "1", "no card of the cabo deck"),
        ("1.jpg", "", "empty"),
        ("1.jpg", "1 2 3", "several cards"),
    ],
)
def test_a_bad_picture_is_named_and_nothing_is_stored(cli, tmp_path, name, content, cause):
    save(tmp_path / "cards/2.jpg", to_jpeg(deck_of("drawn").face("2")))
    save(tmp_path / "cards" / name, content and photo(content, "drawn"))
    refusal = cli("teach", "--deck", "cabo", "--name", "Ours", tmp_path / "cards").refusal
    assert (name in refusal, cause in refusal, cli("decks", "--json").json) == (True, True, [])


def changed_deck(tmp_path, change):
    """The stored deck, after `change` has had its index and its other members."""
    with zipfile.ZipFile(STORED) as stored:
        members = {name: stored.read(name) for name in stored.namelist()}
    change(index := json.loads(members["deck.json"]), members)
    with zipfile.ZipFile(tmp_path / "changed.zip", "w") as changed:
        for name, data in (members | {"deck.json": json.dumps(index)}).items():
            changed.writestr(name, data)
    return tmp_path / "changed.zip"


def test_a_deck_of_version_2_opens_whole(tmp_path):
    file = changed_deck(tmp_path, lambda index, _: index.update(version=2, forgotten=["gone"]))
    opened = unpack(file.read_bytes())
    assert opened == replace(unpack(STORED.read_bytes()), forgotten=("gone",))
    assert unpack(pack(opened)) == opened


@pytest.mark.parametrize(
    "change",
    [
        lambda index, _: index["examples"].clear(),
        lambda index, _: index["examples"].append(index["examples"][0]),
        lambda _, members: members.update({"0.jpg": members["0.jpg"][:-500]}),
    ],
    ids=["empty", "an id twice", "a cut picture"],
)
def test_an_unsound_deck_is_not_imported(cli, tmp_path, change):
    assert "damaged" in cli("decks", "import", changed_deck(tmp_path, change)).refusal
    assert cli("decks", "--json").json == []


def test_own_labels_keep_the_way_they_were_typed(server):
    api = server.api
    jpeg = [base64.b64encode(to_jpeg(deck_of("drawn").face(each))).decode() for each in "123"]
    labels = ("Second chance", "2C", "back")
    faces = [{"label": label, "jpeg": each} for label, each in zip(labels, jpeg, strict=True)]
    deck = api.post("/decks", json={"name": "Ours", "faces": faces}).json()
    assert deck["labels"] == ["2C", "SECOND_CHANCE"]
    assert deck["typed"] == {"SECOND_CHANCE": "Second chance"}
    file = api.get(f"/decks/{deck['id']}/export.zip").content
    assert api.post("/decks/import?name=Copy", content=file).json()["typed"] == deck["typed"]


@pytest.mark.parametrize("name", ["german", "napoletane"])
def test_no_label_is_suggested_for_a_card_without_a_numeral(shared, networks, name):
    deck = load_printing(shared / "data/other-decks" / name, Kind.OTHER)
    layout = PhotoFile(io.BytesIO(to_jpeg(stage(deck, in_a_row(deck.labels[2::5][:6])))))
    for labelled in (Deck(""), DECKS["standard"]):
        faces = Teacher(networks, PillowCodec()).faces_in(layout, labelled)
        assert [face.label for face in faces] == ["?"] * 6


@pytest.mark.parametrize(
    ("member", "content", "cause"),
    [
        ("deck.json", json.dumps({"version": 4}), "version 4"),
        ("deck.json", "[]", "damaged"),
        ("0.jpg", "text", "not a photo"),
        ("0.jpg", "x" * 9_000_000, "limit"),
    ],
    ids=range(4),
)
def test_a_bad_deck_file_is_refused(cli, tmp_path, member, content, cause):
    file = io.BytesIO()
    with zipfile.ZipFile(STORED) as good, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as bad:
        for name in good.namelist():
            bad.writestr(name, content if name == member else good.read(name))
    assert cause in cli("decks", "import", save(tmp_path / "bad.zip", file.getvalue())).refusal
