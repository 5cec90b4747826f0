from tests.support import Table, photo, save


def labels(hand):
    return " ".join(entry["label"] for entry in hand["content"]["entries"])


def play(table, image, corrected):
    table.open_next()
    hand = table.shoot(0, image)
    table.relabel(0, corrected)
    table.put(1, {"sum": 1})
    table.confirm().raise_for_status()
    return labels(hand), hand["status"]


def test_a_correction_is_read_right_in_the_next_round(api):
    table = Table(api, "cabo")
    play(table, photo("1 2 3", "drawn"), "1 9 3")
    assert play(table, photo("2 3", "drawn", seed=1), "9 3") == ("9 3", "doubtful")
    assert play(table, photo("3 1", "drawn", seed=2), "3 1") == ("3 1", "ready")


def test_one_correction_holds_with_a_flag_and_can_be_undone(table, api):
    play(table, photo("AS 7H"), "AS 4H")
    table.open_next()
    hand = table.shoot(0, photo("7H 4H", seed=1))
    assert (labels(hand), hand["problem"]["code"]) == ("4H 4H", "remembered")
    (deck,) = api.get("/decks").json()
    assert (
        api.delete(f"/decks/{deck['id']}/examples/{deck['examples'][0]['id']}").json()["examples"]
        == []
    )
    assert table.shoot(0, photo("7H 4H", seed=1))["status"] == "ready"


def test_editing_the_round_takes_its_example_back(table, api):
    play(table, photo("AS 7H"), "AS 4H")
    table.relabel(0, "AS 7H")
    table.confirm()
    assert api.get("/decks").json() == []


def test_the_value_of_a_face_down_card_is_not_learnt(table, api):
    play(table, photo("AS BACK"), "AS 4H")
    assert api.get("/decks").json() == []


def test_reviewed_photos_become_a_labelled_set(table, cli, tmp_path):
    play(table, photo("AS 7H"), "AS 7H")
    play(table, photo("3C 9D"), "3C 8D")
    table.open_next()
    table.shoot(0, photo("5C"))
    assert cli("dataset", "export", tmp_path / "set").status == 0
    figures = cli("evaluate", tmp_path / "set", "--json", "--failures", tmp_path / "failures").json
    assert (figures["exact_hands"], figures["cards_right"], figures["wrong_unflagged"]) == (
        [1, 2],
        [3, 4],
        [1, 2],
    )
    assert len(list((tmp_path / "failures").iterdir())) == 1


def test_decks_travel_between_services(table, api):
    play(table, photo("AS 7H"), "AS 4H")
    (deck,) = api.get("/decks").json()
    file = api.get(f"/decks/{deck['id']}/export.zip").content
    api.delete(f"/decks/{deck['id']}")
    assert api.post("/decks/import", content=file[:-30]).status_code == 422
    assert api.post("/decks/import", content=file).json() == deck


def test_a_forgotten_example_stays_forgotten_when_its_round_is_edited(table, api):
    play(table, photo("AS 7H"), "AS 4H")
    (deck,) = api.get("/decks").json()
    api.delete(f"/decks/{deck['id']}/examples/{deck['examples'][0]['id']}")
    table.put(1, {"sum": 9})
    table.confirm().raise_for_status()
    assert api.get("/decks").json() == []


def test_a_damaged_deck_file_blocks_nothing(table, api, home):
    save(home / "decks/0123.zip", "junk")
    play(table, photo("AS 7H"), "AS 4H")
    assert [deck["name"] for deck in api.get("/decks").json()] == ["standard corrections"]


def test_a_correction_leaves_kindred_cards_alone(table):
    play(table, photo("AS 7H"), "AS 4H")
    assert play(table, photo("7D 8H 6H", seed=1), "7D 8H 6H") == ("7D 8H 6H", "ready")
