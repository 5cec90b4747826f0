from contextlib import closing

import pytest

from tests.games.devices import Device


@pytest.fixture
def a(tmp_path):
    with closing(Device(tmp_path / "a")) as device:
        yield device


@pytest.fixture
def b(tmp_path):
    with closing(Device(tmp_path / "b")) as device:
        yield device
