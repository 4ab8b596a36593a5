from contextlib import closing

import pytest

from tests.web.rig import NETWORK_NAME, Server, chromium, devices


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def open_page(browser):
    with devices(browser) as open_page:
        yield open_page


@pytest.fixture
def server(home):
    with closing(Server(home)) as server:
        yield server


@pytest.fixture
def no_network(monkeypatch):
    """Sharing stays on the loopback, where NETWORK_NAME stands in for a Wi-Fi's address."""
    monkeypatch.setattr("scorer.web.sharing.EVERYWHERE", "127.0.0.1")
    monkeypatch.setattr("scorer.web.lan.addresses", list)
    monkeypatch.setattr("scorer.web.lan.host_names", lambda: frozenset({NETWORK_NAME}))
