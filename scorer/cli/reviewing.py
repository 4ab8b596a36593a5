"""Serves the review page from a command."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scorer.teaching.examples.review import Review

PORT = 7467
"""The same each time, so that a page left open finds a restarted server, and saves its work."""


def serve_review(review: "Review", port: int | None = None, browser: bool = True) -> None:
    """Until Ctrl-C. Raises `ServeError` if the `port` that was asked for is taken."""
    from scorer.web.label import label_app
    from scorer.web.serve import ServeError, serve_local

    app = label_app(review)
    try:
        serve_local(app, PORT if port is None else port, browser)
    except ServeError:
        if port is not None:
            raise
        serve_local(app, 0, browser)
