"""`swineherd train`"""

import json
import re
import signal
import sys
import time
from pathlib import Path
from typing import Annotated, Literal

import typer

from scorer.cli.dataset_options import ClassMap, SplitName, aliases, warn

_DEVICE = re.compile(r"cpu|mps|cuda(:[0-9]+)?")


def register(app: typer.Typer) -> None:
    app.command()(train)


def train(
    datasets: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="DATASET...",
            help="Folders for each pose, YOLO exports or labelled folders; else your examples.",
            show_default=False,
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Write the model here, and leave the active one alone."),
    ] = None,
    minutes: Annotated[float, typer.Option(help="How long it may take, all told.")] = 10,
    name: Annotated[str, typer.Option(help="What to call this set of pigs.")] = "my-pigs",
    force: Annotated[
        bool, typer.Option("--force", help="Make the new model active even if it is no better.")
    ] = False,
    start: Annotated[
        str, typer.Option("--from", metavar="MODEL", help="The model to start from.")
    ] = "bundled",
    examples: Annotated[
        bool, typer.Option("--examples", help="Add your kept examples to the datasets.")
    ] = False,
    split: Annotated[SplitName, typer.Option(help="Which part of the datasets to use.")] = "all",
    device: Annotated[
        str | None,
        typer.Option(
            "--device", metavar="DEVICE", help="cpu, mps, cuda or cuda:N. By default the fastest."
        ),
    ] = None,
    class_map: ClassMap = None,
    form: Annotated[
        Literal["table", "json"], typer.Option("--format", help="How to print the report.")
    ] = "table",
) -> None:
    """Retrain on photos of your own pigs. An interrupted training resumes."""
    began = time.monotonic()
    from scorer.teaching.retraining.retrain import MOST_MINUTES, NothingToLearnError, retrain

    if not 0 < minutes <= MOST_MINUTES:
        raise typer.BadParameter(f"must be above 0, up to {MOST_MINUTES}", param_hint="--minutes")
    if device is not None and not _DEVICE.fullmatch(device := device.strip().lower()):
        raise typer.BadParameter("must be cpu, mps, cuda or cuda:N", param_hint="--device")
    class_names = aliases(class_map)
    from scorer.storage.models import checked_name
    from scorer.teaching.retraining.delivery import Delivery
    from scorer.teaching.retraining.printing import print_outcome, shown_progress

    delivery = Delivery(out, checked_name(name), force)
    on_terminate = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with shown_progress() as progress:
            outcome = retrain(
                datasets or [],
                delivery,
                minutes=minutes,
                began=began,
                start=start,
                kept=examples,
                split=split,
                classes=class_names,
                device=device,
                progress=progress,
                warn=warn,
            )
    except NothingToLearnError as error:
        raise typer.BadParameter(str(error)) from None
    except KeyboardInterrupt:
        print("swineherd: stopped; the same command resumes the training", file=sys.stderr)
        raise typer.Exit(130) from None
    finally:
        signal.signal(signal.SIGTERM, on_terminate)
    if form == "json":
        print(json.dumps(outcome.as_dict()))
    else:
        print_outcome(outcome)
