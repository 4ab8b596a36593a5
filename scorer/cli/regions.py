"""Rectangles of the picture, as the command line gives them."""

import typer

from vision.watching.settings import Region, RegionError


def read_region(text: str | None, option: str) -> Region | None:
    """From "L,T,R,B" in fractions of the picture. Raises `typer.BadParameter`."""
    if text is None:
        return None
    try:
        left, top, right, bottom = map(float, text.split(","))
        return Region(left, top, right, bottom)
    except RegionError as error:
        raise typer.BadParameter(str(error), param_hint=option) from None
    except ValueError:
        message = "give four fractions, such as 0.2,0.1,0.8,0.9"
        raise typer.BadParameter(message, param_hint=option) from None
