"""`swineherd score`"""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from scorer.text.terminal import printable, warn
from vision.common.errors import SwineherdError


def register(app: typer.Typer) -> None:
    app.command()(score)


def score(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="PATH", help="Photos, videos, and folders.", show_default=False),
    ] = None,
    form: Annotated[
        Literal["table", "jsonl", "csv"], typer.Option("--format", help="How to print results.")
    ] = "table",
    pigs: Annotated[
        Literal["2", "two", "any"],
        typer.Option(help="`any` keeps every pose, for 1 to 50 pigs in a photo."),
    ] = "2",
    videos: Annotated[
        bool, typer.Option("--videos", help="Also read the videos in folders, throw by throw.")
    ] = False,
    mirror: Annotated[
        bool | None,
        typer.Option(help="Whether the pictures swap left and right. Default: work it out."),
    ] = None,
    annotate: Annotated[
        Path | None,
        typer.Option(metavar="DIR", file_okay=False, help="Save copies with the reading drawn on."),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(metavar="DIR", help="A model's folder or name, or an .onnx detector."),
    ] = None,
    samples: Annotated[
        bool, typer.Option("--samples", help="Score the bundled, rendered pictures.")
    ] = False,
    corrections: Annotated[bool, typer.Option(help="Use what you settled with `label`.")] = True,
    cache: Annotated[
        bool, typer.Option(help="Read only files that this model has not read.")
    ] = True,
) -> None:
    """Score photos and videos of throws."""
    if not paths and not samples:
        raise typer.BadParameter("give a photo or a folder, or try --samples")
    from scorer.photos.listing import list_photos
    from scorer.photos.output import printer
    from scorer.photos.progress import progress_bar
    from scorer.photos.records import Record, Status
    from scorer.photos.scoring import PhotoScorer
    from scorer.photos.summary import BatchSummary
    from vision.common.bundled import bundled

    given = [*([str(bundled("samples"))] if samples else []), *(paths or [])]
    listing = list_photos(given, annotate, videos=videos)
    for note in (*listing.notes, *(f"there are no pictures in {f}" for f in listing.bare_folders)):
        warn(note)
    if not listing.photos:
        raise typer.Exit(1)
    any_number = pigs == "any"
    scorer = PhotoScorer(
        model, corrections=corrections, any_number=any_number, mirrored=mirror, cache=cache
    )
    files = [photo.file for photo in listing.photos]
    places = {file: place for place, file in enumerate(files)}
    bar = progress_bar()
    task = bar.add_task("Scoring", total=len(files))

    def advance(read: Record) -> None:
        bar.update(task, completed=places[read.file or ""] + (read.time_s is None))

    records = scorer.score_listed(listing.photos, on_read=advance)
    if annotate:
        _make_folder(annotate)
    summary = BatchSummary()
    has_videos = any(photo.is_video for photo in listing.photos)
    with bar:
        show = printer(form, files, any_number=any_number, videos=has_videos)
        for record in records:
            show(record)
            summary.add(record)
    if form == "table":
        print("", summary.headline, *summary.totals(), sep="\n", flush=True)
    else:
        print(summary.headline, file=sys.stderr)
    for hint in summary.hints():
        print(hint, file=sys.stderr)
    if annotate:
        print(f"Annotated pictures are in {printable(annotate)}", file=sys.stderr)
    if listing.bare_folders or summary.statuses[Status.ERROR]:
        raise typer.Exit(1)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SwineherdError(f"cannot make {printable(folder)}: {error.strerror}") from error
