import json

import pytest

from tests.painted import ColourReader, swineherd, use_reader


@pytest.fixture
def reader(monkeypatch):
    reader = ColourReader()
    use_reader(monkeypatch, reader)
    return reader


@pytest.fixture
def score(capsys):
    """Runs `score`. Gives its exit status, records and warnings."""

    def run(*arguments):
        status, out, errors = swineherd(capsys, "score", *arguments, "--format", "jsonl")
        return status, [json.loads(line) for line in out.splitlines()], errors

    return run
