"""`swineherd watch` and `swineherd cameras`"""

from typing import Annotated, Literal

import typer

from scorer.terminal import printable, warn
from vision.watching.settings import Mirror, Region, RegionError, Settings


def register(app: typer.Typer) -> None:
    app.command()(watch)
    app.command()(cameras)


def watch(
    source: Annotated[
        str,
        typer.Argument(metavar="SOURCE", help="A camera number, a stream URL or a video file."),
    ],
    form: Annotated[
        Literal["table", "jsonl"], typer.Option("--format", help="How to print the throws.")
    ] = "table",
    model: Annotated[
        str | None, typer.Option(metavar="DIR", help="A model's folder or name.")
    ] = None,
    area: Annotated[
        str | None,
        typer.Option(
            metavar="L,T,R,B", help="Count only pigs that land here, in fractions of the picture."
        ),
    ] = None,
    mirror: Annotated[
        Mirror, typer.Option(help="Whether the source swaps left and right.")
    ] = Mirror.AUTO,
    wait: Annotated[
        float,
        typer.Option(metavar="SECONDS", min=0, help="How long to wait for the first picture."),
    ] = 8.0,
) -> None:
    """Print each throw that a camera or a video shows, once."""
    settings = Settings(area=_region(area), mirror=mirror)
    from scorer.commentary import Commentary
    from scorer.models import chosen_model
    from vision.cameras.opening import open_source
    from vision.cameras.video_file import VideoFile
    from vision.cores import threads_for_video
    from vision.reader import PigReader
    from vision.watching.following import follow
    from vision.watching.watcher import Watcher

    folder = chosen_model(model)
    with open_source(source) as frames:
        watcher = Watcher(PigReader(folder, threads_for_video()), settings)
        live = not isinstance(frames, VideoFile)
        commentary = Commentary(frames.name, as_json=form == "jsonl", live=live)
        try:
            for news in follow(frames, watcher, wait):
                commentary.tell(news)
        except KeyboardInterrupt:
            for event in watcher.finish():
                commentary.tell(event)
    commentary.sum_up()
    if frames.damage:
        warn(frames.damage)
        raise typer.Exit(1)


def cameras() -> None:
    """List the cameras that are plugged in."""
    from vision.cameras.listing import list_cameras

    found = list_cameras()
    for camera in found:
        print(f"{camera.number}  {printable(camera.name)}")
    if not found:
        warn("no camera is plugged in")


def _region(text: str | None) -> Region | None:
    if text is None:
        return None
    try:
        left, top, right, bottom = map(float, text.split(","))
        return Region(left, top, right, bottom)
    except RegionError as error:
        raise typer.BadParameter(str(error), param_hint="--area") from None
    except ValueError:
        message = "give four fractions, such as 0.2,0.1,0.8,0.9"
        raise typer.BadParameter(message, param_hint="--area") from None
