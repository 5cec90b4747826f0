"""`serve --allow-origin`."""

import pytest
from fastapi.testclient import TestClient

from cardtally.api.app import create_app
from cardtally.api.gate import parse_origin
from cardtally.api.service import Service
from cardtally.routes import ROUTES
from tests.sites import Host
from tests.support import COMMAND, Server, photo, save
from tests.test_manual import blocks

ORIGIN, ALLOWED = "http://localhost:5173", "access-control-allow-origin"
PAGE = {"Origin": ORIGIN, "Sec-Fetch-Site": "cross-site"}
HAND = {"rules": "cabo", "hand": {"cards": [1, 2]}}


@pytest.fixture
def app(home):
    return create_app(Service(home), key="the-key", origins=[ORIGIN])


def test_three_routes_are_open_to_an_allowed_page_and_no_other(api):
    opened = set()
    for route in ROUTES:
        for method in ("OPTIONS", route.method):
            answer = api.request(method, route.path, headers=PAGE)
            assert (answer.status_code == 403) == (ALLOWED not in answer.headers)
            if answer.status_code != 403:
                opened.add(route.path)
    assert opened == {"/read", "/score", "/score/hand"}


@pytest.mark.parametrize(
    "headers",
    [{"Origin": "http://localhost:5174"}, {"Origin": "null"}, PAGE | {"Host": "other.example"}],
)
def test_other_pages_and_hosts_are_still_refused(api, headers):
    assert api.post("/score/hand", json=HAND, headers=headers).status_code == 403
    assert api.options("/score/hand", headers=headers).status_code == 403


def test_on_another_machine_it_needs_the_key_but_its_preflight_does_not(app, api):
    phone = TestClient(app, "http://192.0.2.1/api/v1", client=("192.0.2.7", 1), headers=PAGE)
    assert phone.options("/score/hand").status_code == 204
    refused = phone.post("/score/hand", json=HAND)
    assert (refused.status_code, refused.headers[ALLOWED]) == (401, ORIGIN)
    assert phone.post("/score/hand?key=the-key", json=HAND).json()["value"] == 3


def test_an_origin_is_one_site(cli):
    assert parse_origin("HTTPS://Cards.example:443/") == "https://cards.example"
    for typed in ("*", "null", "localhost:5173", "http://localhost/app"):
        assert "an origin is" in cli("serve", "--port", 0, "--allow-origin", typed).refusal


def test_the_manuals_page_scores_a_photo_and_sees_no_game(browser, home, tmp_path):
    save(tmp_path / "own/index.html", "<!doctype html><title>Mine</title>")
    save(tmp_path / "own/hand.jpg", photo("AS 7H"))
    host = Host(tmp_path / "own").start()
    page = browser.new_page()
    page.goto(host.url)
    server = Server(home, (*COMMAND, "serve", "--allow-origin", page.evaluate("location.origin")))
    try:
        server.start()
        example = blocks("docs/api.md", "js")[0].replace("http://127.0.0.1:8000", server.url)
        page.add_script_tag(content=example)
        scored = page.evaluate("fetch('hand.jpg').then((got) => got.blob()).then(valueOf)")
        assert scored["value"] == 8
        games = f"fetch('{server.url}/api/v1/games').then(() => 'seen', () => 'refused')"
        assert page.evaluate(games) == "refused"
    finally:
        page.close()
        server.kill()
        host.stop()
