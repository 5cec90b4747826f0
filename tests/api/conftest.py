from functools import cache

import pytest
from fastapi.testclient import TestClient
from pydantic import ConfigDict, TypeAdapter

from cardtally.api.app import create_app
from cardtally.api.description import answer_type
from cardtally.api.gate import PREFIX
from cardtally.api.service import Service
from cardtally.routes import ROUTES
from tests.support import Table


@cache
def _checker(kind):
    return TypeAdapter(list[kind], config=ConfigDict(extra="forbid", strict=True))


def check_against_the_description(response):
    """The service does not check its own answers, so every test does."""
    request = response.request
    path = request.url.path.removeprefix(PREFIX)
    route = next((each for each in ROUTES if each.match(request.method, path) is not None), None)
    kind = route and answer_type(route)
    if response.is_success and kind and not isinstance(kind, str):
        _checker(kind).validate_json(b"[" + response.read() + b"]")


@pytest.fixture
def app(home):
    return create_app(Service(home), key="the-key")


@pytest.fixture
def api(app):
    with TestClient(app, base_url="http://127.0.0.1/api/v1", client=("127.0.0.1", 1)) as client:
        client.event_hooks["response"].append(check_against_the_description)
        yield client


@pytest.fixture
def table(api):
    return Table(api, "cambio", options={"rounds": 5})
