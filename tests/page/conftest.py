import os
from pathlib import Path

import pytest

from tests.page.camera import PLAYED_CAMERA
from tests.page.phone import Phone, new_context


@pytest.fixture
def tabs(request):
    """Opens a tab in a browser's context. None may meet a fault or contact another host."""
    opened = []

    def open_tab(context, url, language="en"):
        opened.append(Phone(context, url, language))
        return opened[-1]

    yield open_tab
    for number, phone in enumerate(opened):
        if (folder := os.environ.get("CARDTALLY_SCREENSHOTS")) and not phone.page.is_closed():
            phone.page.screenshot(path=Path(folder) / f"end-{request.node.name}-{number}.png")
    for context in {phone.page.context for phone in opened}:
        context.close()
    assert [fault for phone in opened for fault in phone.faults] == []


@pytest.fixture
def phones(browser, server, tabs):
    """Phones at one server."""

    def open_phone(url=None, language="en", **options):
        return tabs(
            new_context(browser, **{"locale": language} | options), url or server.url, language
        )

    yield open_phone
    assert "Traceback" not in server.log.read_text()


@pytest.fixture
def phone(phones):
    return phones()


@pytest.fixture
def offline_copy(request):
    """Keeping the site for offline use takes a fifth of a short test, so a test must ask for it."""
    return {"service_workers": "allow" if request.node.get_closest_marker("offline") else "block"}


@pytest.fixture
def apps(browser, host, tabs, offline_copy):
    """Phones with the app and no server."""

    def open_app(language="en", **options):
        context = new_context(browser, **{"locale": language} | offline_copy | options)
        return tabs(context, host.url, language)

    return open_app


@pytest.fixture
def app(apps):
    return apps()


@pytest.fixture
def cameras(browser, tabs, offline_copy):
    """Phones whose camera plays what the test shows it."""

    def with_camera(url, language="en", **options):
        context = new_context(browser, locale=language, **offline_copy | options)
        context.add_init_script(PLAYED_CAMERA)
        return tabs(context, url, language)

    return with_camera


@pytest.fixture
def filmer(cameras, host):
    return cameras(host.url)


@pytest.fixture(params=["phone", "app"])
def either(request):
    return request.getfixturevalue(request.param)
