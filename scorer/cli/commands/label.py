"""`swineherd label`"""

import sys
import threading
from pathlib import Path
from typing import Annotated

import typer

from scorer.terminal import printable
from vision.errors import SwineherdError


def register(app: typer.Typer) -> None:
    app.command()(label)


def label(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder of photos, or one.")],
    model: Annotated[
        str | None, typer.Option(metavar="DIR", help="The model that proposes labels.")
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page.")] = True,
) -> None:
    """Review the model's readings of your photos, least sure first."""
    from scorer.examples.review import Review
    from scorer.photos.listing import list_photos
    from scorer.photos.scoring import load_reader
    from scorer.web.label import label_app
    from scorer.web.serve import serve_local
    from vision.pictures.batch import threads_per_picture

    if not folder.exists():
        raise SwineherdError(f"{printable(folder)}: no such file or folder")
    files = [Path(photo.file) for photo in list_photos([folder]).photos]
    if not files:
        raise SwineherdError(f"there are no pictures in {printable(folder)}")
    review = Review(files, load_reader(model, threads_per_picture()))
    reading = threading.Thread(target=review.read, name="review")
    print("Your work is saved as you go. Ctrl-C ends the review.", file=sys.stderr)
    reading.start()
    try:
        serve_local(label_app(review, folder), port, browser)
    finally:
        review.stop()
        reading.join()
    settled = sum(entry.settled is not None for entry in review.entries())
    print(
        f"{settled} of {len(files)} photos are settled. `swineherd score` now uses your labels, "
        "and `swineherd train` learns from them.",
        file=sys.stderr,
    )
