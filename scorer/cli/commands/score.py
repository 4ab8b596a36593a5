"""`swineherd score`"""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from scorer.terminal import printable, warn
from vision.errors import SwineherdError


def register(app: typer.Typer) -> None:
    app.command()(score)


def score(
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="PATH...", help="Photos, and folders of them.", show_default=False),
    ] = None,
    form: Annotated[
        Literal["table", "jsonl", "csv"], typer.Option("--format", help="How to print results.")
    ] = "table",
    annotate: Annotated[
        Path | None,
        typer.Option(metavar="DIR", file_okay=False, help="Save copies with the reading drawn on."),
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="DIR", help="A model's folder or name.")
    ] = None,
    samples: Annotated[
        bool, typer.Option("--samples", help="Score the bundled, rendered pictures.")
    ] = False,
    corrections: Annotated[
        bool, typer.Option(help="Use what you settled with `swineherd label`.")
    ] = True,
) -> None:
    """Score photos of throws."""
    if not paths and not samples:
        raise typer.BadParameter("give a photo or a folder, or try --samples")
    from scorer.photos import PhotoScorer
    from scorer.photos.listing import list_photos
    from scorer.photos.output import Format, printer
    from scorer.photos.progress import progress_bar
    from scorer.photos.summary import Summary
    from scorer.records import Status
    from vision.bundled import bundled

    listing = list_photos([*([bundled("samples")] if samples else []), *(paths or [])], annotate)
    for folder in listing.bare_folders:
        warn(f"there are no pictures in {folder}")
    if not listing.photos:
        raise typer.Exit(1)
    records = PhotoScorer(model, corrections=corrections).score_listed(listing.photos)
    if annotate:
        _make_folder(annotate)
    summary = Summary()
    with progress_bar() as bar:
        show = printer(Format(form), [photo.file for photo in listing.photos])
        task = bar.add_task("Scoring", total=len(listing.photos))
        for record in records:
            show(record)
            summary.add(record)
            bar.advance(task)
    if form == "table":
        print("", *summary.lines(), sep="\n")
    else:
        print(summary.lines()[0], file=sys.stderr)
    if annotate:
        print(f"Annotated pictures are in {printable(annotate)}", file=sys.stderr)
    if listing.bare_folders or summary.statuses[Status.ERROR]:
        raise typer.Exit(1)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SwineherdError(f"cannot make {printable(folder)}: {error.strerror}") from error
