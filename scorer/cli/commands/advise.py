"""`swineherd advise`"""

import json
import re
from typing import Annotated, Literal

import typer

from scorer.cli.options import FinalRound, HogCall


def register(app: typer.Typer) -> None:
    app.command()(advise)


def advise(
    scores: Annotated[
        str,
        typer.Option(
            metavar="MINE,THEIRS,...", help="Banked totals: yours, then the rest in order of play."
        ),
    ],
    turn: Annotated[
        int, typer.Option(metavar="N", min=0, help="The points gathered so far in this turn.")
    ] = 0,
    target: Annotated[int, typer.Option(metavar="N", min=1, help="The total that wins.")] = 100,
    final_round: FinalRound = False,
    hog_call: HogCall = False,
    form: Annotated[
        Literal["text", "json"], typer.Option("--format", help="How to print the advice.")
    ] = "text",
) -> None:
    """Throw again or bank? With the chance of winning."""
    totals = [part.strip() for part in scores.split(",")]
    if len(totals) < 2 or not all(re.fullmatch(r"\d{1,9}", total) for total in totals):
        raise typer.BadParameter(
            "give two or more whole numbers from 0 up, as in 40,62", param_hint="--scores"
        )
    from scorer.odds.coach import OddsError, advise_scores
    from scorer.odds.report import advice_lines
    from scorer.rules import Rules

    try:
        advice = advise_scores(list(map(int, totals)), turn, Rules(target, final_round, hog_call))
    except OddsError as error:
        raise typer.BadParameter(str(error)) from None
    print(json.dumps(advice.as_json()) if form == "json" else "\n".join(advice_lines(advice)))
