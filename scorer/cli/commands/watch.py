"""`swineherd watch` and `swineherd cameras`"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from scorer.cli.regions import read_region
from scorer.text.terminal import printable, warn
from vision.watching.settings import Mirror, Settings


def register(app: typer.Typer) -> None:
    app.command()(watch)
    app.command()(cameras)


def watch(
    source: Annotated[
        str,
        typer.Argument(metavar="SOURCE", help="A camera number, a stream URL or a video file."),
    ],
    form: Annotated[
        Literal["table", "jsonl", "csv"], typer.Option("--format", help="How to print the throws.")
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
    pen: Annotated[
        str | None,
        typer.Option(metavar="L,T,R,B", help="Report a bank when both pigs are set down here."),
    ] = None,
    mirror: Annotated[
        Mirror, typer.Option(help="Whether the source swaps left and right.")
    ] = Mirror.AUTO,
    wait: Annotated[
        float,
        typer.Option(metavar="SECONDS", min=0, help="How long to wait for the first picture."),
    ] = 8.0,
    trace: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            dir_okay=False,
            help="Write what was seen, and each decision with its reason, as JSON Lines.",
        ),
    ] = None,
) -> None:
    """Print each throw that a camera or a video shows, once."""
    settings = Settings(read_region(area, "--area"), read_region(pen, "--pen"), mirror)
    if trace and trace.exists() and Path(source).exists() and trace.samefile(source):
        raise typer.BadParameter("that is the video itself", param_hint="--trace")
    from scorer.cli.commentary import Commentary
    from scorer.referee.sources.feed import load_watcher
    from scorer.storage.models import chosen_model
    from vision.cameras.opening import open_source
    from vision.watching.following import follow

    folder = chosen_model(model)
    with open_source(source) as frames, _tracing(trace) as note:
        watcher = load_watcher(folder, settings)
        watcher.trace = note
        commentary = Commentary(frames.name, form, live=not frames.is_recording)
        try:
            for news in follow(frames, watcher, wait):
                commentary.tell(news)
        except KeyboardInterrupt:
            for event in watcher.finish():
                commentary.tell(event)
    commentary.sum_up()
    if frames.warning:
        warn(frames.warning)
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


@contextmanager
def _tracing(file: Path | None) -> Iterator[Callable[[dict[str, Any]], None] | None]:
    from vision.watching.trace import as_json

    if file is None:
        yield None
        return
    with file.open("w", encoding="utf-8", buffering=1) as lines:
        yield lambda line: lines.writelines([as_json(line)])
