import io
import json
import sys
from typing import NamedTuple

import pytest
from PIL import Image

from scorer.cli.app import main
from tests.scorepad.albums import SHOWS, Reader
from tests.scorepad.films import ScriptedWatcher, write_video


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


@pytest.fixture
def album(tmp_path, monkeypatch):
    monkeypatch.setattr("scorer.photos.scoring.load_reader", lambda *_: Reader())

    def album(listing):
        for entry in listing.split():
            name, shows, *minute = entry.split("=")
            file = tmp_path / "album" / name
            file.parent.mkdir(parents=True, exist_ok=True)
            if shows == "broken":
                file.write_bytes(b"rubbish")
                continue
            exif = Image.Exif()
            if minute:
                exif[0x0132] = f"2024:05:01 12:{minute[0]}:00"
            Image.effect_noise((40 + list(SHOWS).index(shows), 30), 60).save(file, exif=exif)
        return tmp_path / "album"

    return album


@pytest.fixture
def film(tmp_path, monkeypatch):
    def film(script, **more):
        monkeypatch.setattr(
            "scorer.scorepad.recorded.load_watcher",
            lambda _, settings: ScriptedWatcher(script, settings),
        )
        return write_video(tmp_path / "game.mp4", len(script.split()) + 1, **more)

    return film
