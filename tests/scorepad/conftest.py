import io
import json
import sys
from typing import NamedTuple

import pytest

from scorer.cli.app import main


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def states(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def standing(self):
        state = self.states[-1]
        return (
            [player["total"] for player in state["players"]],
            state["current"],
            state["turn_points"],
        )


class Terminal(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.fixture
def run(monkeypatch, capsys):
    """Runs `swineherd` in this process, with `typed` coming from a pipe or a terminal."""

    def run(*arguments, typed="", terminal=False):
        data = io.BytesIO(typed if isinstance(typed, bytes) else typed.encode())
        monkeypatch.setattr(
            sys, "stdin", (Terminal if terminal else io.TextIOWrapper)(data, "utf-8")
        )
        monkeypatch.setattr(sys, "argv", ["swineherd", *map(str, arguments)])
        with pytest.raises(SystemExit) as end:
            main()
        return Result(end.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def play(run):
    """A game between A and B, or with --resume the latest one, printed as JSON."""

    def play(typed="", *options, **more):
        players = () if {"--resume", "--players"} & set(options) else ("--players", "A,B")
        return run("game", "--format", "json", *players, *options, typed=typed, **more)

    return play
