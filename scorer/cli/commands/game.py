"""`swineherd game`"""

from pathlib import Path
from typing import Annotated, Literal

import typer

from scorer.cli.options import FinalRound, HogCall, Target


def register(app: typer.Typer) -> None:
    app.command()(game)


def game(
    number: Annotated[
        int | None,
        typer.Argument(metavar="[ID]", help="With --resume: which game.", show_default=False),
    ] = None,
    players: Annotated[
        str | None, typer.Option(metavar="A,B,...", help="Names, in seating order.")
    ] = None,
    first: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who starts, or 'random'.")
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with the latest unfinished game, or game ID.")
    ] = False,
    hog_call: HogCall = False,
    target: Target = None,
    final_round: FinalRound = False,
    soft_piggyback: Annotated[
        bool, typer.Option("--soft-piggyback", help="A Piggyback counts only as an Oinker.")
    ] = False,
    photos: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Play a folder of photos: flat, or a subfolder a turn."),
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="DIR", help="A model's folder or name, for photos.")
    ] = None,
    form: Annotated[
        Literal["text", "json"], typer.Option("--format", help="json prints a state a line.")
    ] = "text",
) -> None:
    """Keep score in the terminal, from a pipe, or from a folder of photos.

    Reads one command a line: throw POSE POSE, oinker, piggyback, photo FILE, bank, undo, redo,
    call PLAYER THROW. The command help lists the rest.
    """
    if number is not None and not resume:
        raise typer.BadParameter(f"to go on with game {number}, add --resume")
    from scorer.rules import InvalidMoveError
    from scorer.scorepad.console import Console
    from scorer.scorepad.session import sit_down
    from scorer.scorepad.setting_up import Wishes
    from scorer.storage import GameStore

    album = None
    if photos:
        from scorer.scorepad.album import Album

        album = Album.open(photos)
    console = Console(as_json=form == "json")
    wishes = Wishes(players, first, target, final_round, hog_call, soft_piggyback)
    try:
        setup = None if resume else wishes.setup(console)
        with GameStore.open() as store:
            saved = store.create(setup) if setup else wishes.resumed(store, number)
            raise typer.Exit(sit_down(store, saved, console, album, model))
    except InvalidMoveError as error:
        raise typer.BadParameter(str(error)) from None
