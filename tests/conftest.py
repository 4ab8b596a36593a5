import os
from pathlib import Path

import pytest
from hypothesis import settings

# Advice names the command as it was typed, and the tests start it in several ways.
os.environ["SWINEHERD_COMMAND"] = "swineherd"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    filters = [line for line in config.getini("filterwarnings") if ":pytest." not in line]
    os.environ["PYTHONWARNINGS"] = ",".join(filters)


@pytest.fixture(scope="session")
def real_data():
    """Other people's photos and throws, which cannot be shipped with the project."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real data sets are not beside the checkout, in ../shared/data")
    return folder


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test may touch the user's own games."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("SWINEHERD_HOME", str(folder))
    return folder
