from contextlib import closing

import pytest

from tests.web.rig import Server, chromium, devices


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
