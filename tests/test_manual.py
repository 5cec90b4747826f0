"""The manual's examples, run as they stand."""

import json
import re
import shlex
import shutil
import subprocess

import pytest

import cardtally
from cardtally.scoring.presets import PRESETS
from cardtally.vision.native.photos import to_jpeg
from tests.support import COMMAND, ROOT, SHARED, deck_of, photo, save, save_video

HANDS = {"standard": "AS 7H 9C", "cabo": "3 4 12", "skyjo": "5 5 5 | 1 2 3", "uno": "7 SKIP WILD"}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def commands(block):
    lines = block.replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("cardtally")]


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_commands(shared, here, cli):
    photos = {
        "cabo": photo("3 4 12", "cabo"),
        "grid": photo("5 5 5 | 1 2 3", "skyjo"),
        "a": photo("3H 4H 5H 6H 7H 8H 9H |"),
        "b": photo("4D 5D 6D |"),
        "left": photo("KD 3D"),
    }
    for name, jpeg in photos.items():
        save(here / f"{name}.jpg", jpeg)
    tables = map(json.loads, (SHARED / "data/eval/skyjo-tables/labels.jsonl").open())
    three = next(table for table in tables if len(table["hands"]) == 3)
    shutil.copy(SHARED / "data/eval/skyjo-tables" / three["photo"], "round.jpg")
    save_video(here / "evening.mp4", photos["cabo"])
    read, scan, *scores = [
        line for block in blocks("docs/commands.md", "sh") for line in commands(block)
    ]
    assert cli(*read).json["groups"] == [[0, 1, 2], [3, 4, 5]]
    assert (here / "marked/grid.annotated.jpg").exists()
    assert cli(*scan).json["score"]["value"] == 19
    cabo, skyjo, buraco, table, uno = (cli(*line, "--json").json for line in scores)
    assert (cabo["totals"], skyjo["totals"]) == (
        {"Ana": 24, "Ben": 18, "Cy": 18},
        {"Ana": 2, "Ben": 6},
    )
    assert (buraco["totals"], uno["totals"]) == ({"We": 360, "They": -70}, {"Ana": 154, "Ben": 0})
    assert None not in table["rounds"][0]["points"].values()
    game = save(here / "game.json", blocks("docs/commands.md", "json")[0])
    assert cli("score", game, "--json").json["totals"] == {"Ana": 12, "Ben": 6, "Cy": 19}
    rules = save(here / "friday.json", blocks("docs/rules.md", "json")[0])
    assert cli("score", "--rules", rules, "--caller", "A", "A=sum:46", "B=1", "--json").json[
        "finished"
    ]


def test_the_python_example(monkeypatch):
    monkeypatch.chdir(ROOT)
    exec(blocks("docs/commands.md", "python")[0], names := {})
    assert names["reading"].labels == ("AS", "10H", "KD", "4C")
    assert (names["hand"].value, names["scored"].winners) == (4, ("Ana",))
    with pytest.raises(cardtally.PhotoError):
        cardtally.read_photo(b"", "cabo")


def test_the_python_example_with_a_table_and_a_rules_file(shared, here):
    tables = map(json.loads, (SHARED / "data/eval/skyjo-tables/labels.jsonl").open())
    three = next(table for table in tables if len(table["hands"]) == 3)
    shutil.copy(SHARED / "data/eval/skyjo-tables" / three["photo"], "round.jpg")
    save(here / "friday.json", '{"name": "Friday", "rules": "skyjo", "options": {"rounds": 1}}')
    exec(blocks("docs/commands.md", "python")[1], names := {"cardtally": cardtally})
    scored = cardtally.score_game(names["friday"])
    for name in ("Ben", "Cy"):
        assert scored.totals[name] == cardtally.score_hand(names["seated"][name], "skyjo").value
    assert scored.finished
    longer = names["friday"] | {"rules": here / "friday.json", "options": {"rounds": 2}}
    assert not cardtally.score_game(longer).finished
    with pytest.raises(cardtally.InputError, match=r"gone\.json: the file cannot be opened"):
        cardtally.score_game(longer | {"rules": "gone.json"})


def save_safari(folder):
    for label, name in zip("123", ("fox", "owl", "40"), strict=True):
        save(folder / f"pictures/{name}.jpg", to_jpeg(deck_of("drawn").face(label)))
    save(folder / "hand.jpg", photo("1 3 2", "drawn", seed=1))


def test_the_python_example_that_teaches(here):
    save_safari(here)
    shares = []
    assert not cardtally.teach_deck("pictures", "Safari", progress=shares.append).whole
    assert shares[-1] == 1
    exec(blocks("docs/commands.md", "python")[2], names := {"cardtally": cardtally})
    assert (sorted(names["safari"].labels), names["safari"].whole) == (["40", "FOX", "OWL"], True)
    assert cardtally.read_photo("hand.jpg", "Safari").labels == ("FOX", "40", "OWL")


def test_the_curl_examples(here, server):
    save(here / "ana.jpg", photo("5 5 5 | 1 2 3", "drawn"))
    game = {"rules": "skyjo", "players": ["A", "B"], "start": {"A": 4}}
    save(here / "game.json", json.dumps(game))
    lines = blocks("docs/api.md", "sh")[0].replace("http://127.0.0.1:8000", server.url).splitlines()
    form, body, scored = (
        json.loads(subprocess.check_output([*shlex.split(line), "--silent", "--noproxy", "*"]))
        for line in lines
    )
    assert len(form["cards"]) == 6
    assert form == body | {"photo": "ana.jpg"}
    assert scored["totals"] == {"A": 4, "B": 0}


@pytest.mark.parametrize("name", [name for name, rules in PRESETS.items() if rules.deck.name])
def test_its_pattern_scores_as_the_photo_does_in_every_game(name, shared, tmp_path):
    rules = PRESETS[name]
    deck, side = rules.deck.name, rules.hand.melds
    art, meld = rules.deck.read_as or deck, "KH KS KD |" if name == "canasta" else "3H 4H 5H |"
    path = save(tmp_path / "a.jpg", photo(meld if side else HANDS[art], art))
    reading = cardtally.read_photo(path, deck)

    def points(hand):
        hands = {
            "Ana": hand | ({"dead_pile": "used"} if rules.hand.dead_pile else {}),
            "Ben": {"sum": 0},
        }
        game = {
            "rules": name,
            "players": list(hands),
            "rounds": [{"caller": "Ben", "hands": hands}],
        }
        bonus = rules.settings().get("gin_bonus", 0)
        return sum(cardtally.score_game(game, photos=tmp_path).totals.values()) - bonus

    of_photo = points({"table_photos": ["a.jpg"]} if side else {"photo": "a.jpg"})
    assert points({"reading": reading}) == of_photo == cardtally.score_hand(reading, name).value > 0


def test_adding_a_deck_a_simple_game_and_a_game_with_rules_of_its_own(here, cli):
    page = "docs/extending.md"
    save_safari(here)
    save(here / "safari.json", blocks(page, "json")[0])
    teach, read, simple, own = [line for block in blocks(page, "sh") for line in commands(block)]
    assert cli(*teach).status == 0
    assert [card["label"] for card in cli(*read, "--json").json["cards"]] == ["FOX", "40", "OWL"]
    scored = cli(*simple, "--json").json
    assert (scored["totals"], scored["winners"]) == ({"Ana": 42, "Ben": 2}, ["Ana"])

    scoring = shutil.copytree(ROOT / "cardtally", here / "cardtally") / "scoring"
    save(scoring / "highest_pays.py", blocks(page, "python")[0])
    listed = re.sub(r"\bcabo, ", "cabo, highest_pays, ", (scoring / "presets.py").read_text())
    save(scoring / "presets.py", listed)
    scored = json.loads(subprocess.check_output([*COMMAND, *own, "--json"]))
    assert scored["totals"] == {"Ana": 1, "Ben": 12}


@pytest.mark.parametrize(
    "page", ["README.md", *(p.relative_to(ROOT) for p in sorted(ROOT.glob("docs/*.md")))], ids=str
)
def test_every_link_leads_somewhere(page):
    text = (ROOT / page).read_text()
    for target in re.findall(r'(?:\]\(|src=")(?!http)([^)"]+)', text):
        name, _, anchor = target.partition("#")
        path = (ROOT / page).parent / name if name else ROOT / page
        assert path.exists()
        headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE) if anchor else []
        assert not anchor or anchor in [
            re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings
        ]
