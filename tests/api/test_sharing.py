import pytest
from fastapi.testclient import TestClient

from cardtally.api import sharing
from cardtally.api.app import create_app
from cardtally.api.service import Service
from tests.api.test_links import link_of
from tests.support import Table

SITE = "https://example.org/cardtally/#/shared/"


@pytest.mark.parametrize(
    ("listening", "key", "reached", "offered"),
    [
        ("127.0.0.1", None, "127.0.0.1:8000", ""),
        ("127.0.0.1", "k", "localhost:8000", ""),
        ("0.0.0.0", "k", "127.0.0.1:8000", "http://192.0.2.7:8000/?key=k#/shared/"),
        ("::", "k", "[::1]:8000", "http://[2001:db8::7]:8000/?key=k#/shared/"),
        ("0.0.0.0", "k", "192.0.2.9:8000", "http://192.0.2.9:8000/?key=k#/shared/"),
    ],
)
def test_a_server_shares_only_an_address_that_others_can_open(
    home, monkeypatch, listening, key, reached, offered
):
    addresses = {False: ["192.0.2.7"], True: ["2001:db8::7"]}
    monkeypatch.setattr(sharing, "lan_addresses", lambda ipv6: addresses[ipv6])
    app = create_app(Service(home), key, [listening])
    with TestClient(
        app, "http://localhost/api/v1", headers={"host": reached}, client=("::1", 1)
    ) as api:
        table = Table(api, "skyjo")
        text = link_of(table)["link"]
        for base, given in ((f"http://{reached}/#/shared/", offered), (SITE, SITE)):
            assert (
                api.get(f"{table.path}/link", params={"base": base}).json()["link"] == given + text
            )
