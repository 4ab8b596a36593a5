"""`swineherd game`"""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from scorer.cli.options import FinalRound, HogCall, Target
from scorer.cli.regions import read_region
from vision.watching.settings import Settings


def register(app: typer.Typer) -> None:
    app.command()(game)


def game(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ID] [FILE...]",
            help="With --resume: which game. With --video: the files that follow the first.",
            show_default=False,
        ),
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
    computer: Annotated[
        Literal["careful", "bold", "perfect"] | None,
        typer.Option(help="Add a computer player after those named."),
    ] = None,
    photos: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Play a folder of photos: flat, or a subfolder a turn."),
    ] = None,
    video: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Play a recording. Several files are one game."),
    ] = None,
    unsure: Annotated[
        Literal["ask", "guess", "stop"] | None,
        typer.Option(help="What to do about a doubt. A terminal asks, and a pipe stops."),
    ] = None,
    pen: Annotated[
        str | None,
        typer.Option(
            metavar="L,T,R,B",
            help="Bank when the pigs are set down here, in fractions of the video's picture, "
            "rather than when they come from the next seat.",
        ),
    ] = None,
    area: Annotated[
        str | None, typer.Option(metavar="L,T,R,B", help="Count only pigs that land here.")
    ] = None,
    annotate: Annotated[
        Path | None, typer.Option(metavar="OUT.mp4", help="Write the video with the score on it.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="DIR", help="A model's folder or name.")
    ] = None,
    form: Annotated[
        Literal["text", "json"], typer.Option("--format", help="json prints a state a line.")
    ] = "text",
) -> None:
    """Keep score in the terminal, from a pipe, or from photos or a video.

    Reads one command a line: throw POSE POSE, oinker, piggyback, photo FILE, bank, undo, redo,
    call PLAYER THROW. The command help lists the rest.
    """
    number, files = _game_and_files(words or [], video or [], resume)
    if files and photos:
        raise typer.BadParameter("give either --video or --photos")
    for option, value in {"--pen": pen, "--area": area, "--annotate": annotate}.items():
        if value is not None and not files:
            raise typer.BadParameter(f"{option} goes with --video")
    settings = Settings(area=read_region(area, "--area"), pen=read_region(pen, "--pen"))
    from scorer.rules import InvalidMoveError
    from scorer.scorepad.asking import Unsure
    from scorer.scorepad.console import Console
    from scorer.scorepad.pad import Scorepad
    from scorer.scorepad.setting_up import Wishes
    from scorer.scorepad.sitting import sit_down
    from scorer.storage import GameStore

    recorded = None
    if photos or files:  # These load the picture libraries, which a typed game does without.
        from scorer.referee.sources.album import Album
        from scorer.scorepad.recorded import VideoJob, play_album, play_video

        recorded = (
            partial(play_album, album=Album.open(photos))
            if photos
            else partial(play_video, job=VideoJob.prepare(files, model, settings, annotate))
        )
    policy = Unsure(unsure) if unsure else None
    console = Console(as_json=form == "json")
    wishes = Wishes(players, first, target, final_round, hog_call, soft_piggyback, computer)
    try:
        setup = None if resume else wishes.setup(console)
        with GameStore.open() as store:
            saved = store.create(setup) if setup else wishes.resumed(store, number)
            pad = Scorepad(store, saved, console, model, policy)
            types = not files and (not photos or console.interactive)
            raise typer.Exit(sit_down(pad, recorded, types=types))
    except InvalidMoveError as error:
        raise typer.BadParameter(str(error)) from None


def _game_and_files(
    words: list[str], videos: list[Path], resume: bool
) -> tuple[int | None, list[Path]]:
    """Tells the game's id from the further files that `--video *.mp4` leaves behind."""
    numbers = [word for word in words if word.isdecimal() and len(word) < 40]
    more = [Path(word) for word in words if word not in numbers]
    if more and not videos:
        raise typer.BadParameter(f"{more[0]} is no game's id; to play a video, add --video")
    if more and len(videos) > 1:
        raise typer.BadParameter("give --video before every file, or only before the first")
    if len(numbers) > 1:
        raise typer.BadParameter("only one game can be resumed")
    if numbers and not resume:
        raise typer.BadParameter(f"to go on with game {numbers[0]}, add --resume")
    return int(numbers[0]) if numbers else None, [*videos, *more]
