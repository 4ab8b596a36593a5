"""`swineherd label`"""

import sys
import threading
from pathlib import Path
from typing import Annotated

import typer

from scorer.cli.reviewing import PORT, serve_review
from scorer.text.terminal import printable, warn
from vision.common.errors import SwineherdError
from vision.common.invocation import PROGRAM


def register(app: typer.Typer) -> None:
    app.command()(label)


def label(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder, or one photo or video.")],
    videos: Annotated[bool, typer.Option(help="Review each throw of the folder's videos.")] = True,
    model: Annotated[
        str | None, typer.Option(metavar="DIR", help="The model that proposes labels.")
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=65535, help=f"By default {PORT}, or any free one."),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page.")] = True,
) -> None:
    """Review the model's readings of your photos, least sure first."""
    from scorer.photos.listing import list_photos
    from scorer.photos.scoring import load_reader
    from scorer.teaching.examples.review import Review
    from vision.pictures.batch import threads_per_picture

    if not folder.exists():
        raise SwineherdError(f"{printable(folder)}: no such file or folder")
    listing = list_photos([folder], videos=videos)
    listing.videos.clear()  # They were left out on request.
    for note in listing.notes:
        warn(note)
    if not listing.photos:
        raise SwineherdError(f"there are no pictures or videos in {printable(folder)}")
    reader = load_reader(model, threads_per_picture())
    review = Review(folder, lambda: reader, len(listing.photos))
    files = (
        [Path(one.file) for one in listing.photos if not one.is_video],
        [Path(one.file) for one in listing.photos if one.is_video],
    )
    reading = threading.Thread(target=review.read, args=files, name="review")
    print("Your work is saved as you go. Ctrl-C ends the review.", file=sys.stderr)
    reading.start()
    try:
        serve_review(review, port, browser)
    finally:
        review.stop()
        reading.join()
    items = review.items()
    settled, total = sum(item.settled for item in items), len(items) + review.unread
    print(
        f"{settled} of {total} are settled. `{PROGRAM} score` now uses your labels, "
        f"and `{PROGRAM} train` learns from them.",
        file=sys.stderr,
    )
