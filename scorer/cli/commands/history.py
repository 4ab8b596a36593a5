"""`swineherd history`"""

import io
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from scorer.text.terminal import printable, table, warn
from vision.common.atomic import write_atomically
from vision.common.errors import SwineherdError
from vision.common.invocation import PROGRAM

if TYPE_CHECKING:
    from scorer.storage import GameStore, SavedGame

history = typer.Typer(help="List, show, resume, export and delete saved games.")

Id = Annotated[int, typer.Argument(metavar="ID", help="As `history` lists it.")]
Form = Annotated[Literal["text", "json"], typer.Option("--format", help="How to print it.")]
Limit = Annotated[int | None, typer.Option(metavar="N", min=1, help="Only the latest N games.")]


def register(app: typer.Typer) -> None:
    app.add_typer(history, name="history")


@history.callback(invoke_without_command=True)
def _default(context: typer.Context, limit: Limit = None, form: Form = "text") -> None:
    if context.invoked_subcommand is None:
        list_games(limit, form)


@history.command("list")
def list_games(limit: Limit = None, form: Form = "text") -> None:
    """List the games, the last played first."""
    from scorer.scorepad import display
    from scorer.storage.export import game_summary

    problems: list[str] = []
    with _store() as store:
        games = store.games(limit, problems)
    if form == "json":
        print(json.dumps(list(map(game_summary, games))))
    elif games:
        rows = [
            (
                game.id,
                _when(game),
                display.totals(game.state),
                game.state.outcome if game.state.over else "unfinished",
            )
            for game in games
        ]
        print(*table(("ID", "Last played", "Totals", "Result"), rows, "r"), sep="\n")
    elif not problems:
        print(f"No games yet. `{PROGRAM} game` or `{PROGRAM} play` starts one.")
    _finish(problems)


@history.command()
def show(
    number: Id,
    chances: Annotated[
        bool, typer.Option("--chances", help="Chart each player's chance of winning.")
    ] = False,
    form: Form = "text",
) -> None:
    """Show a game's scorepad, turn by turn."""
    from scorer.scorepad import display
    from scorer.storage.export import game_json

    with _store() as store:
        game = store.load(number)
    chart = None
    if chances:
        from scorer.odds import winning_chances

        chart = winning_chances(game)
    if form == "json":
        print(json.dumps(game_json(game) | ({"chances": chart.as_json()} if chart else {})))
        return
    print(f"Game {game.id}, {display.rules_text(game.setup.rules)}, last played {_when(game)}.")
    print("", *display.scorepad(game), "", printable(display.standing(game.state)), sep="\n")
    if chart:
        from scorer.odds.report import chances_lines

        print("", *chances_lines(chart), sep="\n")


@history.command()
def resume(number: Id, form: Form = "text") -> None:
    """Go on with a game. A finished one can be undone or corrected."""
    from scorer.scorepad.console import Console
    from scorer.scorepad.pad import Scorepad
    from scorer.scorepad.sitting import sit_down

    with _store() as store:
        pad = Scorepad(store, store.load(number), Console(as_json=form == "json"))
        raise typer.Exit(sit_down(pad))


@history.command()
def export(
    numbers: Annotated[
        list[int] | None,
        typer.Argument(metavar="[ID]...", help="Default: every game.", show_default=False),
    ] = None,
    form: Annotated[
        Literal["csv", "json"] | None,
        typer.Option("--format", help="Default: csv, unless --out ends in .json."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Write to a file.")
    ] = None,
) -> None:
    """Export games: CSV has a row a move, and JSON has the whole log too."""
    from scorer.storage.export import game_json, write_games_csv

    problems: list[str] = []
    with _store() as store:
        games = [store.load(n) for n in numbers] if numbers else store.games(None, problems)[::-1]
    text = io.StringIO()
    if form == "json" or (form is None and out and out.suffix.lower() == ".json"):
        exported = list(map(game_json, games))
        print(json.dumps(exported[0] if len(numbers or ()) == 1 else exported, indent=1), file=text)
    else:
        write_games_csv(text, games)
    # Excel needs the mark for anything beyond ASCII, but it trips up simple readers.
    content = text.getvalue() if text.getvalue().isascii() else f"\ufeff{text.getvalue()}"
    if out:
        _save(out, content.encode())
    else:
        sys.stdout.write(content)
    _finish(problems)


@history.command()
def picture(
    number: Id,
    move: Annotated[int, typer.Argument(help="As `history show` numbers it.")],
    out: Annotated[Path, typer.Option(metavar="FILE", dir_okay=False, help="The JPEG to write.")],
) -> None:
    """Save the picture of one throw."""
    from scorer.rules import Thrown

    with _store() as store:
        made = store.load(number).step(move).move
        key = made.evidence.picture if isinstance(made, Thrown) else None
        if key is None:
            raise SwineherdError(f"move {move} has no picture")
        if (jpeg := store.pictures.get(key)) is None:
            raise SwineherdError(f"the picture of move {move} is no longer kept")
    _save(out, jpeg)


@history.command()
def delete(
    number: Id, yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")] = False
) -> None:
    """Delete a game and its pictures for good, after asking."""
    from scorer.scorepad import display
    from scorer.storage import DamagedError

    with _store() as store:
        try:
            what = printable(display.totals(store.load(number).state))
        except DamagedError:
            what = "damaged"
        if not yes:
            print(f"Delete game {number} ({what}) for good? [y/N] ", end="", file=sys.stderr)
            sys.stderr.flush()
            if sys.stdin.buffer.readline(100).strip().lower() not in (b"y", b"yes"):
                raise SwineherdError(f"game {number} was kept; answer y, or give --yes, to delete")
        store.delete(number)
    print(f"Game {number} is deleted.")


def _store() -> "GameStore":
    from scorer.storage import GameStore

    return GameStore.open()


def _when(game: "SavedGame") -> str:
    return f"{game.updated.astimezone():%Y-%m-%d %H:%M}"


def _save(file: Path, content: bytes) -> None:
    try:
        if file.exists() and not file.is_file():  # A pipe or a device cannot be replaced.
            file.write_bytes(content)
        else:
            write_atomically(file.resolve(), content)
    except OSError as error:
        raise SwineherdError(f"cannot write {printable(file)}: {error.strerror}") from error


def _finish(problems: list[str]) -> None:
    for problem in problems:
        warn(problem)
    raise typer.Exit(int(bool(problems)))
