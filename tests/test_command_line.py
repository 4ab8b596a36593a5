import re

import pytest
import typer.main

from scorer.cli.app import app
from tests.painted import ColourReader, paint, swineherd, use_reader


def commands(command, *path):
    yield path
    for name, below in getattr(command, "commands", {}).items():
        yield from commands(below, *path, name)


def test_no_help_shows_a_python_type_or_is_cut_short(capsys):
    for path in commands(typer.main.get_command(app)):
        status, out, _ = swineherd(capsys, *path, "--help")
        assert status == 0
        assert not re.findall(r"<\w[^>]*>|[<>]=|[a-z,]\.\.\.$", out, re.MULTILINE), path


@pytest.mark.parametrize(
    "line",
    [
        "advise --scores 0,x --turn 0",
        "advise --scores 0,0 --turn many",
        "game --players A,A",
        "game --players A,B --target 0",
        "play --players A,A --no-browser",
        "play --port 99999",
        "score a.jpg --pigs 3",
        "stats --game one",
    ],
)
def test_wrong_usage_is_explained_in_plain_words(capsys, line):
    status, _, errors = swineherd(capsys, *line.split())
    assert status == 2
    assert not re.findall(r"Value error|Input should|<\w[^>]*>|<=|>=|valid int", errors)


def test_table_and_text_mean_the_same(tmp_path, capsys, monkeypatch):
    use_reader(monkeypatch, ColourReader())
    photo = paint(tmp_path / "a.png", "trotter", "snouter")
    for line in ["score", photo], ["stats"], ["history"], ["models"], ["examples", "list"]:
        table = swineherd(capsys, *line, "--format", "table")
        assert (table[0], table) == (0, swineherd(capsys, *line, "--format=text"))


def test_the_version(capsys):
    assert re.fullmatch(r"swineherd \d+\.\d+\.\d+\n", swineherd(capsys, "--version")[1])


def test_verbose_works_before_and_after_the_command(tmp_path, capsys, monkeypatch):
    use_reader(monkeypatch, ColourReader())
    file = paint(tmp_path / "a.png", "trotter", "snouter")
    assert "a.png: read" in swineherd(capsys, "--verbose", "score", file)[2]
    assert "a.png: known from the cache" in swineherd(capsys, "score", file, "--verbose")[2]
    assert swineherd(capsys, "score", file)[2] == ""
