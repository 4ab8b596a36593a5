"""`swineherd stats`"""

import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from scorer.text.lines import decoded
from scorer.text.terminal import printable, warn
from vision.common.errors import SwineherdError
from vision.common.invocation import PROGRAM

if TYPE_CHECKING:
    from scorer.stats.figures import Stats
    from scorer.stats.files import FileCounter

_MOST_SHOWN = 10


def register(app: typer.Typer) -> None:
    app.command()(stats)


def stats(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="FILE",
            help="Output of `score`, or a tally; - for a pipe. Default: your games.",
            show_default=False,
        ),
    ] = None,
    by: Annotated[
        Literal["folder", "file", "player", "game"] | None,
        typer.Option(help="Compare groups. Default: the files, if there are several."),
    ] = None,
    game: Annotated[int | None, typer.Option(metavar="ID", help="Only this game.")] = None,
    player: Annotated[str | None, typer.Option(metavar="NAME", help="Only this player.")] = None,
    include_unsure: Annotated[
        bool, typer.Option("--include-unsure", help="Count unsure photos by their best reading.")
    ] = False,
    form: Annotated[
        Literal["text", "json", "csv", "html"],
        typer.Option("--format", help="How to print the figures; html is a report."),
    ] = "text",
    title: Annotated[str, typer.Option(help="The report's heading.")] = "How the pigs landed",
) -> None:
    """How often each pose and throw came up, and how groups and players compare."""
    if files and (game is not None or player is not None):
        raise typer.BadParameter("--game and --player choose among saved games, not within files")
    if not files and by in ("folder", "file"):
        raise typer.BadParameter(f"--by {by} needs the output of `{PROGRAM} score`, or a tally")
    from scorer.stats.spreadsheet import write_stats_csv
    from scorer.stats.text import stats_lines

    notes: list[str] = []
    if files:
        counter = _counted(files, by, include_unsure)
        found, problems = counter.stats(), counter.problems
        notes = [*filter(None, [counter.hint]), *counter.notes]
    else:
        found, problems = _of_games(game, player, by)
    if form == "json":
        print(json.dumps(found.as_json()))
    elif form == "csv":
        names = [*(one.name for one in found.players), *found.groups]
        write_stats_csv(sys.stdout, found, bom=not all(map(str.isascii, names)))
    elif form == "html":
        print(found.as_html(decoded(title)))
    else:
        print(*stats_lines(found, "photos" if files else "throws"), sep="\n")
    if found.bias and form != "text":
        warn(found.bias)
    for messages in notes, problems:
        for message in messages[:_MOST_SHOWN]:
            warn(message)
        if len(messages) > _MOST_SHOWN:
            warn(f"and {len(messages) - _MOST_SHOWN:,} more like that")
    raise typer.Exit(int(bool(problems)))


def _of_games(game: int | None, player: str | None, by: str | None) -> tuple["Stats", list[str]]:
    from scorer.stats.games import game_stats
    from scorer.storage import GameStore
    from scorer.storage.roster import Roster

    problems: list[str] = []
    with GameStore.open() as store:
        games = store.games(problems=problems) if game is None else [store.load(game)]
        roster = Roster.of(store)
    return game_stats(games, player and decoded(player), by, roster.person), problems


def _counted(files: list[Path], by: str | None, include_unsure: bool) -> "FileCounter":
    from scorer.stats.files import FileCounter
    from scorer.stats.study import By

    counter = FileCounter(By(by) if by else None, include_unsure=include_unsure)
    done = set()
    for file in files:
        name = printable(file)
        if (place := os.path.realpath(file)) in done:
            counter.notes.append(f"{name} is repeated, and counts once")
        elif name == "-":
            counter.read(sys.stdin.buffer, "the input")
        else:
            _read(counter, file, name)
        done.add(place)
    return counter


def _read(counter: "FileCounter", file: Path, name: str) -> None:
    try:
        if file.is_dir():
            raise SwineherdError(
                f"{name} is a folder; score its photos first: "
                f"{PROGRAM} score FOLDER --format jsonl | {PROGRAM} stats -"
            )
        with file.open("rb") as stream:
            counter.read(stream, name)
    except OSError as error:
        raise SwineherdError(f"cannot read {name}: {error.strerror}") from error
