"""`swineherd stats`"""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from scorer.terminal import printable, warn
from scorer.textinput import decoded
from vision.errors import SwineherdError

if TYPE_CHECKING:
    from scorer.odds import Stats

_MOST_PROBLEMS_SHOWN = 10


def register(app: typer.Typer) -> None:
    app.command()(stats)


def stats(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FILE]...",
            help="Output of `swineherd score` as jsonl or csv; - for a pipe. Default: your games.",
            show_default=False,
        ),
    ] = None,
    game: Annotated[int | None, typer.Option(metavar="ID", help="Only this game.")] = None,
    player: Annotated[str | None, typer.Option(metavar="NAME", help="Only this player.")] = None,
    include_unsure: Annotated[
        bool, typer.Option("--include-unsure", help="Count unsure photos by their best reading.")
    ] = False,
    form: Annotated[
        Literal["text", "json", "csv"], typer.Option("--format", help="How to print the figures.")
    ] = "text",
) -> None:
    """How often each pose and throw came up, and how each player has done."""
    if files and (game is not None or player is not None):
        raise typer.BadParameter("--game and --player choose among saved games, not within files")
    from scorer.odds import write_stats_csv
    from scorer.odds.report import stats_lines

    found, problems = _of_files(files, include_unsure) if files else _of_games(game, player)
    if form == "json":
        print(json.dumps(found.as_json()))
    elif form == "csv":
        write_stats_csv(sys.stdout, found, bom=not all(p.name.isascii() for p in found.players))
    else:
        print(*stats_lines(found, "photos" if files else "throws"), sep="\n")
    for problem in problems[:_MOST_PROBLEMS_SHOWN]:
        warn(problem)
    if len(problems) > _MOST_PROBLEMS_SHOWN:
        warn(f"and {len(problems) - _MOST_PROBLEMS_SHOWN:,} more like that")
    raise typer.Exit(int(bool(problems)))


def _of_games(game: int | None, player: str | None) -> tuple["Stats", list[str]]:
    from scorer.odds import game_stats
    from scorer.storage import GameStore

    problems: list[str] = []
    with GameStore.open() as store:
        games = store.games(problems=problems) if game is None else [store.load(game)]
    return game_stats(games, player and decoded(player)), problems


def _of_files(files: list[Path], include_unsure: bool) -> tuple["Stats", list[str]]:
    from scorer.odds import Stats
    from scorer.odds.records import RecordedThrows

    found = RecordedThrows(include_unsure)
    for file in files:
        name = printable(file)
        if name == "-":
            found.read(sys.stdin.buffer, "the input")
            continue
        try:
            if file.is_dir():
                raise SwineherdError(
                    f"{name} is a folder; score its photos first: "
                    "swineherd score FOLDER --format jsonl | swineherd stats -"
                )
            with file.open("rb") as stream:
                found.read(stream, name)
        except OSError as error:
            raise SwineherdError(f"cannot read {name}: {error.strerror}") from error
    return Stats.of(found.throws, found.left_out), found.problems
