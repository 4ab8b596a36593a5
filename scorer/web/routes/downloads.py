"""Files to keep or to print."""

import io

from fastapi import Response

from scorer.stats.figures import Stats
from scorer.stats.spreadsheet import write_stats_csv

_SELF_CONTAINED = (
    "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; "
    "frame-ancestors 'none'"
)
"""A page that is one file has its styles in it, and runs no script."""


def download(content: str | bytes, name: str, kind: str, inline: bool = False) -> Response:
    """`inline` shows it in the browser."""
    disposition = f'{"inline" if inline else "attachment"}; filename="{name}"'
    headers = {"content-disposition": disposition, "content-security-policy": _SELF_CONTAINED}
    return Response(content, 200, headers, kind)


def stats_download(stats: Stats, form: str, inline: bool = False) -> Response:
    """As `html` or `csv`."""
    if form == "html":
        return download(stats.as_html(), "swineherd-stats.html", "text/html", inline)
    write_stats_csv(table := io.StringIO(), stats, bom=True)
    return download(table.getvalue(), "swineherd-stats.csv", "text/csv")
