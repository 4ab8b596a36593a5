"""`swineherd stats`"""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from scorer.cli.reviewing import serve_review
from scorer.rules.names import name_key
from scorer.text.lines import decoded
from scorer.text.terminal import counted, some, warn
from vision.common.errors import SwineherdError
from vision.common.invocation import PROGRAM

if TYPE_CHECKING:
    from scorer.batches.reading import Batch
    from scorer.stats.figures import Stats
    from scorer.stats.overlaps import Choice

_MOST_SHOWN = 30


def register(app: typer.Typer) -> None:
    app.command()(stats)


def stats(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="PATH",
            help="Folders, photos, videos, results and tallies; - for a pipe. Default: your games.",
            show_default=False,
        ),
    ] = None,
    by: Annotated[
        Literal["folder", "file", "player", "game"] | None,
        typer.Option(help="Compare groups. Default: the folders, or else the files."),
    ] = None,
    game: Annotated[int | None, typer.Option(metavar="ID", help="Only this game.")] = None,
    player: Annotated[str | None, typer.Option(metavar="NAME", help="Only this player.")] = None,
    include_unsure: Annotated[
        bool, typer.Option("--include-unsure", help="Count unsure photos by their best reading.")
    ] = False,
    count: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[GROUP=]photos|tally|both",
            help="For a group that has photos and a tally. Default: one, if they agree.",
        ),
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="DIR", help="The model that reads the photos.")
    ] = None,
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
        raise typer.BadParameter(f"--by {by} needs a folder, or files")
    from scorer.stats.spreadsheet import write_stats_csv
    from scorer.stats.text import stats_lines

    notes: list[str] = []
    if files:
        found = _of_files(files, by, _choices(count or []), include_unsure, model)
        # A folder's many photos must not crowd out what is said of its few tallies.
        sources = sorted(found.sources, key=lambda source: source.kind == "photo")
        notes = [f"{one.name}: {text}" for one in sources for text in one.notes.all()]
        problems = [f"{one.name}: {text}" for one in sources for text in one.problems.all()]
    else:
        found, problems = _of_games(game, player, by)
    for messages in notes, problems:
        for message in messages[:_MOST_SHOWN]:
            warn(message)
        if len(messages) > _MOST_SHOWN:
            warn(f"and {len(messages) - _MOST_SHOWN:,} more, which --format html lists")
    for overlap in found.overlaps:
        if overlap.agree:
            warn(f"{overlap.sentence} --count chooses otherwise.")
    if found.bias:
        advice = f"`{PROGRAM} label FOLDER` settles unsure photos; --include-unsure counts them."
        warn(advice if form == "text" else f"{found.bias} {advice}")
    if form == "json":
        print(json.dumps(found.as_json()))
    elif form == "csv":
        names = [*found.groups, *(one.name for one in found.players), *notes, *problems]
        names += [source.name for source in found.sources]
        write_stats_csv(sys.stdout, found, bom=not all(map(str.isascii, names)))
    elif form == "html":
        print(found.as_html(decoded(title)))
    else:
        print(*stats_lines(found), sep="\n")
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


def _choices(given: list[str]) -> dict[str, "Choice"]:
    from scorer.stats.overlaps import Choice

    try:
        parts = (decoded(text).rpartition("=") for text in given)
        return {group: Choice(choice.strip().lower()) for group, _, choice in parts}
    except ValueError:
        raise typer.BadParameter("give photos, tally or both", param_hint="--count") from None


def _of_files(
    files: list[Path],
    by: str | None,
    choices: dict[str, "Choice"],
    include_unsure: bool,
    model: str | None,
) -> "Stats":
    from scorer.batches.reading import read_batch
    from scorer.photos.progress import progress_bar
    from scorer.stats.figures import Stats
    from scorer.stats.study import By

    grouping = By(by) if by else None

    def read() -> "Batch":
        with progress_bar() as bar:
            task = bar.add_task("Reading")
            return read_batch(
                files,
                grouping,
                include_unsure=include_unsure,
                model=model,
                progress=lambda done, total: bar.update(task, completed=done, total=total),
            )

    batch = read()
    if not include_unsure and _offer_settling(batch, model):
        batch = read()
    found = Stats.of_sources(batch.sources, grouping, choices)
    known = [overlap.group for overlap in found.overlaps]
    for group in choices:
        if group and name_key(group) not in map(name_key, known):
            others = f"; these do: {some(known)}" if known else ""
            raise SwineherdError(f"no group called {group!r} has both photos and a tally{others}")
    return found


def _offer_settling(batch: "Batch", model: str | None) -> bool:
    """To someone at a terminal. Whether they took it up."""
    if not (batch.doubtful and sys.stdin.isatty() and sys.stderr.isatty()):
        return False
    from scorer.photos.scoring import load_reader
    from scorer.teaching.examples.review import Review

    question = (
        f"{counted(len(batch.doubtful), 'photo')} in doubt. Settle them in your browser first?"
    )
    if not typer.confirm(question, default=True, err=True):
        return False
    print("When you have done, come back here and press Ctrl-C.", file=sys.stderr)
    with redirect_stdout(sys.stderr):  # The page's address is no part of the report.
        serve_review(Review.of_records(batch.folder, lambda: load_reader(model), batch.doubtful))
    return True
