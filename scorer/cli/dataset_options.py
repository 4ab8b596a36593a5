"""What the commands that read datasets have in common."""

from collections.abc import Iterable
from typing import Annotated, Literal

import typer

from scorer.text import terminal

SplitName = Literal["train", "val", "test", "all"]

ClassMap = Annotated[
    list[str] | None,
    typer.Option(
        "--map",
        metavar="NAME=POSE",
        help="What a class or folder of another name means: a pose, or ignore. May be repeated.",
    ),
]


def aliases(pairs: list[str] | None) -> dict[str, str]:
    """Raises a usage error."""
    from vision.datasets import DatasetError
    from vision.datasets.class_names import ClassNames

    found = {}
    for given in pairs or []:
        for pair in given.split(",") if given.count("=") > 1 else [given]:
            name, _, pose = pair.rpartition("=")
            if not name.strip():
                raise typer.BadParameter(f"write NAME=POSE, not {pair!r}", param_hint="--map")
            found[name.strip()] = pose
    try:
        ClassNames(found)
    except DatasetError as error:
        raise typer.BadParameter(str(error), param_hint="--map") from None
    return found


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        terminal.warn(f"warning: {warning}")
