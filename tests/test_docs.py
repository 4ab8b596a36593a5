"""A program or a script that follows the docs keeps working. The routes are held in tests/web."""

import importlib
import inspect
import re
import shlex
from pathlib import Path

import pytest
import typer.main

from scorer.cli.app import app
from tests.painted import swineherd
from tests.photos.test_classroom import clip

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *ROOT.glob("docs/guide/*.md"), *ROOT.glob("docs/reference/*.md")]

RELEASED_COMMANDS = """
    advise --scores --turn --target --final-round --hog-call --format
    cameras
    doctor --source --model
    evaluate --model --format --split --sheet --webcam --samples --map
    examples list --format
    examples delete --all --for-good
    examples restore
    examples import --map
    examples export --map
    game --players --first --resume --hog-call --target --final-round --soft-piggyback --format
    game --computer
    game --photos --video --unsure --pen --area --annotate --model
    history --limit --format
    history list --limit --format
    history show --chances --format
    history resume --format
    history export --format --out
    history picture --out
    history delete --yes -y
    label --videos --no-videos --model --port --browser --no-browser
    models list --format
    models use
    models rollback
    models add
    models export --model
    models delete
    play --source --players --demo --port --lan --no-browser --mirror --model
    play --hog-call --target --final-round
    render --count --task --seed
    score --format --pigs --videos --mirror --no-mirror --annotate --model --samples
    score --corrections --no-corrections --cache --no-cache
    stats --by --game --player --include-unsure --format --title --count --model
    tally-sheet
    train --out --minutes --name --force --from --examples --split --device --map --format
    watch --format --model --area --pen --mirror --wait --trace
"""
RELEASED_NAMES = {
    "swineherd": """
        score_photo score_photos PhotoScorer Record Status SwineherdError as_rows PigReader Reading
        Pig Pose Contact Box open_source follow Watcher Settings Frame Throw Game Rules Setup
        GameStore advise advise_scores winning_chances game_stats Stats""",
    "scorer.odds": "advise advise_scores winning_chances game_stats Stats write_stats_csv",
    "scorer.rules": """
        OINKER PIGGYBACK Banked Called Change Corrected Ending Event Evidence Game HandedOver
        IllegalMoveError Inserted InvalidMoveError Joined Left Origin Player Redone Removed Renamed
        Reseated Rules Setup Skipped State Step Throw ThrowName Thrown TurnRow Undone pose_label
        turns""",
    "scorer.storage": "GameStore",
    "vision.cameras.frame": "Frame",
    "vision.cameras.opening": "open_source",
    "vision.reader": "PigReader",
    "vision.watching.events": "Began Shown Unread Dropped Amended Final Penned",
    "vision.watching.following": "follow",
    "vision.watching.settings": "Settings",
    "vision.watching.watcher": "Watcher",
}


def unknown_in(line):
    """The words of a command line that are neither its command nor one of that one's options."""
    command, words = typer.main.get_command(app), line.split()
    while words and re.fullmatch("[a-z]+", words[0]) and hasattr(command, "commands"):
        if words[0] not in command.commands:
            return words[:1]
        command = command.commands[words.pop(0)]
    known = {flag for param in command.params for flag in (*param.opts, *param.secondary_opts)}
    given = re.findall(r"(?<![\w-])--?[a-z][a-z-]*", " ".join(words))
    return [flag for flag in given if flag not in {*known, "--help", "--verbose"}]


@pytest.mark.parametrize("line", re.findall(r"\S.*", RELEASED_COMMANDS))
def test_a_released_command_keeps_its_options(line):
    assert unknown_in(line) == []


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_the_commands_that_a_page_shows_exist(page):
    lines = re.findall(r"(?m)(?:^(?:\$ )?|`|\| )swineherd ([^`\n#|>]*)", page.read_text("utf-8"))
    assert {line: unknown for line in lines if (unknown := unknown_in(line))} == {}


def test_a_misspelt_command_or_option_would_be_noticed():
    assert (unknown_in("models usr"), unknown_in("score DIR --pig any")) == (["usr"], ["--pig"])


@pytest.mark.parametrize("module", RELEASED_NAMES)
def test_a_released_name_stays_where_the_docs_put_it(module):
    found = importlib.import_module(module)
    assert [name for name in RELEASED_NAMES[module].split() if not hasattr(found, name)] == []


def test_the_keywords_that_the_docs_name_are_taken():
    import swineherd as library

    keywords = "model", "annotate", "videos", "any_number", "mirrored", "cache", "bgr"
    inspect.signature(library.score_photos).bind("photos", **dict.fromkeys(keywords))
    inspect.signature(library.PhotoScorer).bind(model=None)
    inspect.signature(library.game_stats).bind([], player=None)


def test_the_coach_says_what_its_page_shows(capsys):
    page = (ROOT / "docs/reference/odds.md").read_text("utf-8")
    [(line, shown)] = re.findall(r"```console\n\$ swineherd (.*?)\n(.*?)```", page, re.S)
    assert swineherd(capsys, *shlex.split(line)) == (0, shown, "")


def test_the_example_of_watching_a_video_prints_its_throws(tmp_path, monkeypatch, capsys):
    page = (ROOT / "docs/internals/watching.md").read_text("utf-8")
    [code] = re.findall(r"```python\n(.*?)```", page, re.S)
    clip(tmp_path / "start.mp4", 0, 10)
    monkeypatch.chdir(tmp_path)
    exec(code.replace("datasets/demo/game.mp4", "start.mp4"), {})
    assert capsys.readouterr().out.count("Pose.") == 4
