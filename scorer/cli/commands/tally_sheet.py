"""`swineherd tally-sheet`"""

from pathlib import Path
from typing import Annotated

import typer

from scorer.text.terminal import printable
from vision.common.errors import SwineherdError


def register(app: typer.Typer) -> None:
    app.command()(tally_sheet)


def tally_sheet(
    file: Annotated[Path, typer.Argument(help="FILE.html to print, or FILE.xlsx to fill in.")],
) -> None:
    """Write a blank tally sheet, with the poses' pictures."""
    if (kind := file.suffix.lower()) not in (".html", ".xlsx"):
        raise typer.BadParameter("end the name with .html or .xlsx")
    if file.exists():
        raise SwineherdError(f"{printable(file)} exists already, and may have been filled in")
    from scorer.stats.blank_sheets import sheet_to_fill_in, sheet_to_print

    file.write_bytes(sheet_to_print().encode() if kind == ".html" else sheet_to_fill_in())
