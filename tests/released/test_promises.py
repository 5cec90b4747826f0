"""What the first release gave. An addition passes, and a loss fails."""

import json
import re
from pathlib import Path

import pytest
import typer
from fastapi.testclient import TestClient

import cardtally
from cardtally.api.app import create_app
from cardtally.api.service import Service
from cardtally.cli.main import app
from tests.support import ROOT

WORDING = {"description", "title", "summary", "meaning"}


def released(name):
    return json.loads((Path(__file__).parent / f"{name}.json").read_text())


def losses(old, new, place="", unordered=True):
    """Where `new` lacks something of `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [
            loss
            for key, value in old.items()
            if key not in WORDING or isinstance(value, dict)
            for loss in losses(value, new.get(key, ...), f"{place}/{key}", unordered)
        ]
    if isinstance(old, list) and isinstance(new, list):
        if unordered:
            return [f"{place}: {each}" for each in old if all(losses(each, now) for now in new)]
        pairs = zip(old, new, strict=True)
        return [loss for pair in pairs for loss in losses(*pair, place, unordered)]
    return [] if old == new else [f"{place}: {old} became {new}"]


def test_the_comparison_passes_an_addition_and_fails_a_loss():
    assert losses({"a": [1], "b": {"c": 2}}, {"a": [0, 1], "b": {"c": 2, "d": 3}}) == []
    assert len(losses({"a": [1], "b": {"c": 2}}, {"a": [0], "b": {}})) == 2


def demands(schema, sent):
    """What a request must give."""
    parameters = {
        (path, method, each["name"])
        for path, methods in schema["paths"].items()
        for method, route in methods.items()
        for each in route.get("parameters", ())
        if each["required"]
    }
    models = schema["components"]["schemas"]
    return parameters | {(name, key) for name in sent for key in models[name].get("required", ())}


def names(schema):
    """Each route's parameters and statuses, and each model's fields."""
    routes = {
        (path, method, name)
        for path, methods in schema["paths"].items()
        for method, route in methods.items()
        for name in (*route["responses"], *(each["name"] for each in route.get("parameters", ())))
    }
    models = schema["components"]["schemas"].items()
    return routes | {
        (name, key)
        for name, model in models
        for key in model.get("properties", ())
        if not name.startswith("Body_")
    }


def test_the_api_keeps_its_routes_and_fields(home):
    with TestClient(create_app(Service(home)), "http://localhost", client=("::1", 1)) as client:
        new, old = client.get("/openapi.json").json(), released("openapi")
    assert names(old) - names(new) == set()
    ids = [route["operationId"] for methods in new["paths"].values() for route in methods.values()]
    assert len(set(ids)) == len(ids)
    assert [each for each in ids if "api_v1" in each] == []
    sent = [
        name
        for name, model in old["components"]["schemas"].items()
        if model.get("additionalProperties") is False
    ]
    added = demands(new, sent) - demands(old, sent)
    assert [
        each for each in added if each[0] in sent or each[1] in old["paths"].get(each[0], ())
    ] == []
    assert {"GameFile"} <= new["components"]["schemas"].keys()
    assert len(new["components"]["securitySchemes"]) == 3


@pytest.mark.parametrize(("command", "lines"), released("help").items())
def test_each_command_keeps_its_flags_and_subcommands(command, lines):
    found = typer.main.get_command(app)
    for name in command.split():
        found = found.commands[name]
    flags = {flag for each in found.params for flag in (*each.opts, *each.secondary_opts)}
    options, _, commands = "\n".join(lines).partition("Options:")[2].partition("Commands:")
    firsts = " ".join(re.findall(r"(?m)^  (-.*?)(?:  |$)", options))
    assert set(re.findall(r"(?<![\w<])--?[a-z][\w-]*", firsts)) - flags == {"--help"}
    assert set(re.findall(r"(?m)^  (\w+)", commands)) <= set(getattr(found, "commands", ()))


@pytest.mark.parametrize(("name", "old"), released("readings").items())
def test_a_reading_keeps_its_cards_and_fields(name, old):
    new = cardtally.read_photo(
        (ROOT / "cardtally/sample" / name).read_bytes(), "standard"
    ).to_json()
    for was, card in zip(old["cards"], new["cards"], strict=True):
        assert was.keys() <= card.keys()
        for corner, now in zip(was["corners"], card["corners"], strict=True):
            assert now == pytest.approx(corner, abs=0.02)
    labels = [{"label": card["label"]} for card in old["cards"]]
    assert losses(old | {"cards": labels}, new, unordered=False) == []
    assert cardtally.Reading.from_json(old).labels == tuple(card["label"] for card in old["cards"])


def test_a_score_and_the_presets_keep_their_values(cli):
    assert losses(released("score"), cli("sample", "--json").json, unordered=False) == []
    now = {preset["name"]: preset for preset in cli("rules", "--json").json}
    old = [  # a third side was added
        preset | {"most_players": 3} if preset["game"] == "buraco" else preset
        for preset in released("rules").values()
    ]
    assert losses({preset["name"]: preset for preset in old}, now) == []
