"""From labelled examples to a delivered model."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from scorer.storage.models import active_model, check_model
from scorer.teaching.retraining.delivery import Delivery
from scorer.teaching.retraining.outcome import TrainingOutcome
from scorer.teaching.retraining.run import Progress, Retraining
from scorer.teaching.retraining.workspace import TrainingError, workspace
from vision.common.bundled import bundled
from vision.common.errors import SwineherdError
from vision.common.invocation import PROGRAM
from vision.datasets import Example
from vision.datasets.proposals import with_boxes
from vision.datasets.split import hold_out
from vision.networks.manifest import Manifest
from vision.pictures.batch import threads_per_picture
from vision.reader import PigReader
from vision.yolo.files import is_stock

MOST_MINUTES = 24 * 60


def retrain(
    examples: Sequence[Example],
    delivery: Delivery,
    *,
    seconds: float,
    began: float,
    start: Path | None,
    device: str | None,
    progress: Progress,
    warn: Callable[[Iterable[str]], None],
) -> TrainingOutcome:
    """Takes up an interrupted training on the same examples. Raises SwineherdError.

    The `seconds` count from `began`, on the monotonic clock.
    """
    if is_stock(start):
        raise TrainingError(
            f"{start} is a stock ultralytics model, which `{PROGRAM} train` cannot retrain. Leave "
            f"out --from to start from the bundled model, or run `{PROGRAM} examples export DIR` "
            "and train yours with `yolo train data=DIR/data.yaml fliplr=0`"
        )
    weights = Manifest.load(start or bundled("models"))
    delivery.check()
    progress(0, "Looking at your photos")
    boxed = with_boxes(examples, PigReader(weights.folder, threads_per_picture()))
    warn(boxed.warnings)
    if not any(example.pigs for example in boxed.examples):
        raise TrainingError("there is no photo with a pig in it to learn from")
    split = hold_out(boxed.examples)
    rival = weights.folder if delivery.out else _active_or(weights.folder)
    with workspace(examples, weights, began) as work:
        if work.earlier:
            progress(0, f"Resuming after {work.earlier / 60:.1f} minutes of earlier work")
        retraining = Retraining(split, weights.folder, rival, seconds, work, progress, device)
        outcome = retraining.run()
        outcome.notes += boxed.warnings
        if is_stock(rival):
            outcome.notes.append(
                "The model that was in use is a stock ultralytics one, which cannot be retrained "
                "here, so this training did not start from it."
            )
        delivery.deliver(retraining.model, outcome)
    return outcome


def _active_or(fallback: Path) -> Path:
    """A damaged active model must not stand in the way of training its successor."""
    try:
        active = active_model() or bundled("models")
        check_model(active)
    except SwineherdError:
        return fallback
    return active
