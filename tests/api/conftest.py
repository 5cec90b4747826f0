import pytest
from fastapi.testclient import TestClient

from cardtally.api.app import create_app
from cardtally.api.service import Service
from tests.support import Table


@pytest.fixture
def app(home):
    return create_app(Service(home), key="the-key")


@pytest.fixture
def api(app):
    with TestClient(app, base_url="http://127.0.0.1/api/v1", client=("127.0.0.1", 1)) as client:
        yield client


@pytest.fixture
def table(api):
    return Table(api, "cambio", options={"rounds": 5})
