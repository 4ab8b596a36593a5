"""`swineherd train` and `swineherd evaluate`, for Python programs."""

import os
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from scorer.photos.evaluation import worth
from scorer.photos.scoring import load_reader
from scorer.storage.models import BUNDLED, DEFAULT_NAME, checked_name
from scorer.teaching.examples.gathering import gathered, of_split, usual_split
from scorer.teaching.retraining.delivery import Delivery
from scorer.teaching.retraining.retrain import MOST_MINUTES, retrain
from scorer.teaching.retraining.workspace import TrainingError
from vision.evaluation.report import Report, results_of
from vision.pictures.batch import threads_per_picture

Place = str | os.PathLike[str]


def train(
    *datasets: Place,
    out: Place | None = None,
    minutes: float = 10,
    name: str = DEFAULT_NAME,
    start: str | Path = BUNDLED,
    split: str = "all",
    classes: Mapping[str, str] | None = None,
    device: str | None = None,
    progress: Callable[[float, str], None] = lambda share, what: None,
) -> dict[str, Any]:
    """Gives the report, as `--format json` prints it. Raises SwineherdError.

    With no datasets, it learns from the kept examples. `classes` is `--map`.
    """
    began, delivery = time.monotonic(), Delivery(Path(out) if out else None, checked_name(name))
    if not 0 < minutes <= MOST_MINUTES:
        raise TrainingError(f"minutes must be above 0, up to {MOST_MINUTES}")
    return retrain(
        [*map(Path, datasets)],
        delivery,
        minutes=minutes,
        began=began,
        start=start,
        kept=False,
        split=split,
        classes=classes,
        device=device,
        progress=progress,
        warn=lambda _: None,  # They are among the notes too.
    ).as_dict()


def evaluate(
    dataset: Place,
    model: str | Path | None = None,
    *,
    split: str | None = None,
    classes: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """Gives the figures that `--format json` prints, and `warnings`. Raises SwineherdError."""
    reader = load_reader(model, threads_per_picture())
    with gathered([Path(dataset)], classes) as found:
        split = split or usual_split(found.examples)
        report = Report(list(results_of(of_split(found.examples, split), reader, worth)))
    return {"split": split, **report.as_dict(), "warnings": list(found.warnings)}
