"""The house rules, as options that `game`, `play` and `advise` share."""

from typing import Annotated

import typer

HogCall = Annotated[bool, typer.Option("--hog-call", help="Play with Hog Call.")]
Target = Annotated[
    int | None,
    typer.Option(metavar="N", min=1, max=10**9, help="The total that wins, if not 100."),
]
FinalRound = Annotated[
    bool, typer.Option("--final-round", help="Reaching the target gives the rest one turn.")
]
