"""`swineherd evaluate`"""

import json
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from scorer.cli.dataset_options import ClassMap, SplitName, aliases, warn
from scorer.text.terminal import printable
from vision.common.errors import SwineherdError


def register(app: typer.Typer) -> None:
    app.command()(evaluate)


def evaluate(
    dataset: Annotated[
        Path | None,
        typer.Argument(help="A YOLO export, a folder with labels.csv, or a folder for each pose."),
    ] = None,
    models: Annotated[
        list[str] | None,
        typer.Option(
            "--model",
            metavar="MODEL",
            help="A model's folder or name, or an ultralytics .onnx file. Repeat it to compare.",
        ),
    ] = None,
    form: Annotated[
        Literal["table", "json"], typer.Option("--format", help="How to print the report.")
    ] = "table",
    split: Annotated[
        SplitName | None, typer.Option(help="By default val or else test, if the dataset has one.")
    ] = None,
    sheet: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.jpg",
            dir_okay=False,
            help="Where the contact sheet of the last model's mistakes goes.",
        ),
    ] = None,
    webcam: Annotated[
        bool,
        typer.Option("--webcam", help="Shrink to 64 px pigs in a noisy, compressed 720p frame."),
    ] = False,
    samples: Annotated[
        bool, typer.Option("--samples", help="Use the bundled, rendered pictures.")
    ] = False,
    class_map: ClassMap = None,
) -> None:
    """Measure a model on labelled pictures, or several side by side."""
    if (dataset is None) != samples:
        raise typer.BadParameter("give one dataset, or --samples")
    from scorer.photos.evaluation import worth
    from scorer.photos.progress import progress_bar
    from scorer.photos.scoring import load_reader
    from scorer.storage.home import home
    from scorer.teaching.examples.gathering import gathered, of_split, usual_split
    from vision.common.bundled import bundled
    from vision.evaluation.degradation import through_webcam
    from vision.evaluation.report import Report, as_it_is, results_of
    from vision.evaluation.sheet import write_sheet
    from vision.pictures.batch import threads_per_picture

    dataset = dataset or bundled("samples")
    view = through_webcam if webcam else as_it_is
    choices = dict.fromkeys(models or [""])
    readers = {choice: load_reader(choice or None, threads_per_picture()) for choice in choices}
    with gathered([dataset], aliases(class_map)) as found:
        warn(found.warnings)
        if sheet and any(sheet.resolve() == example.path.resolve() for example in found.examples):
            raise SwineherdError(f"{sheet} is a picture of the dataset; choose another name")
        chosen = split or usual_split(found.examples)
        examples = of_split(found.examples, chosen)
        reports = {}
        for name, reader in readers.items():
            with progress_bar() as bar:
                results = results_of(examples, reader, worth, view)
                reports[name] = Report(
                    list(bar.track(results, len(examples), description="Reading"))
                )
        *_, report = reports.values()
        if sheet or report.mistakes:
            try:
                sheet = sheet or home() / "mistakes.jpg"
                write_sheet(sheet, report.mistakes, view)
            except SwineherdError as error:
                warn([str(error)])
                sheet = None
    figures = {name: one.as_dict() for name, one in reports.items()}
    if form == "json":
        about = {"dataset": str(dataset), "split": chosen, "webcam": webcam}
        print(json.dumps(about | _as_json(figures) | {"sheet": sheet and str(sheet)}))
    else:
        part = "" if chosen == "all" else f", {chosen} split"
        seen = ", as a webcam would see them" if webcam else ""
        print(f"{printable(dataset)}{part}: {len(examples):,} pictures{seen}\n")
        _print_tables(figures)
        if sheet:
            print(f"Contact sheet of mistakes: {printable(sheet)}", file=sys.stderr)
    if unread := [
        f"{result.example.path}: {result.error}" for result in report.results if result.error
    ]:
        warn(unread)
        raise typer.Exit(1)


def _as_json(figures: Mapping[str, dict[str, Any]]) -> dict[str, Any]:
    if len(figures) > 1:
        return {"models": [{"model": name, **one} for name, one in figures.items()]}
    return next(iter(figures.values()))


def _print_tables(figures: Mapping[str, dict[str, Any]]) -> None:
    from scorer.photos.evaluation import (
        plain_console,
        print_figures,
        print_measures,
        print_mistakes,
    )

    console = plain_console()
    if len(figures) == 1:
        print_figures(console, {"count, rate (95% interval)": next(iter(figures.values()))})
        return
    print_measures(console, figures)
    for name, one in figures.items():
        console.rule(printable(name))
        print_mistakes(console, one)
