"""From labelled examples to a delivered model."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from scorer.photos.evaluation import worth
from scorer.storage.models import active_model, check_model, chosen_model
from scorer.teaching.examples.disagreement import strongest
from scorer.teaching.examples.gathering import gathered, of_split
from scorer.teaching.examples.intake import is_mirrored
from scorer.teaching.retraining.delivery import Delivery
from scorer.teaching.retraining.extra import require_training
from scorer.teaching.retraining.outcome import TrainingOutcome
from scorer.teaching.retraining.run import Progress, Retraining
from scorer.teaching.retraining.workspace import TrainingError, workspace
from vision.common.bundled import bundled
from vision.common.errors import SwineherdError
from vision.common.invocation import PROGRAM
from vision.datasets import Dataset, Example
from vision.datasets.proposals import with_boxes
from vision.datasets.split import hold_out
from vision.evaluation.matching import PictureResult
from vision.evaluation.report import results_of
from vision.networks.manifest import Manifest
from vision.pictures.batch import threads_per_picture
from vision.reader import PigReader
from vision.yolo.files import is_stock

MOST_MINUTES = 24 * 60


class NothingToLearnError(TrainingError):
    """No dataset was given, and no example is kept."""


def retrain(
    datasets: Sequence[Path],
    delivery: Delivery,
    *,
    minutes: float,
    began: float,
    start: str | Path,
    kept: bool,
    split: str,
    classes: Mapping[str, str] | None,
    device: str | None,
    progress: Progress,
    warn: Callable[[Iterable[str]], None],
) -> TrainingOutcome:
    """Takes up an interrupted training on the same examples. Raises SwineherdError.

    The `minutes` count from `began`, on the monotonic clock. `kept` adds the user's examples.
    """
    require_training()
    weights = _trainable(chosen_model(start))
    with gathered(datasets, classes, kept=kept or not datasets) as found:
        warn(found.warnings)
        if not found.examples and (datasets or found.warnings):
            raise TrainingError("there is no settled photo to learn from")
        if not found.examples:
            raise NothingToLearnError("give a dataset; there are no kept examples to use")
        examples = of_split(found.examples, split)
        delivery.check()
        progress(0, "Looking at your photos")
        lessons = _looked_over(examples, PigReader(weights.folder, threads_per_picture()), warn)
        rival = weights.folder if delivery.out else _active_or(weights.folder)
        with workspace(examples, weights, began) as work:
            if work.earlier:
                said = f"Resuming after {work.earlier / 60:.1f} minutes of earlier work"
                progress(min(0.99, work.earlier / (60 * minutes)), said)
            parts = hold_out(lessons.examples)
            run = Retraining(parts, weights.folder, rival, 60 * minutes, work, progress, device)
            outcome = run.run()
            outcome.notes += [*found.warnings, *lessons.warnings]
            if is_stock(rival):
                outcome.notes.append(
                    "The model that was in use is a stock ultralytics one, which cannot be "
                    "retrained here, so this training did not start from it."
                )
            delivery.deliver(run.model, outcome)
    return outcome


def _looked_over(
    examples: Sequence[Example], reader: PigReader, warn: Callable[[Iterable[str]], None]
) -> Dataset:
    """With boxes, and with what the model can tell of the camera. Warns of likely slips."""
    boxed = with_boxes(examples, reader)
    warn(boxed.warnings)
    if not any(example.pigs for example in boxed.examples):
        raise TrainingError("there is no photo with a pig in it to learn from")
    results = list(results_of(boxed.examples, reader, worth))
    warn(f"worth a look: {one.result.example.path}. {one.words}" for one in strongest(results))

    def completed(result: PictureResult) -> Example:
        example, reading = result.example, result.reading
        if example.mirrored is None:
            example = replace(example, mirrored=is_mirrored(reading, example.pigs))
        return replace(example, camera_angle=example.camera_angle or reading.camera_angle)

    return Dataset(tuple(map(completed, results)), boxed.warnings)


def _trainable(start: Path | None) -> Manifest:
    if is_stock(start):
        raise TrainingError(
            f"{start} is a stock ultralytics model, which `{PROGRAM} train` cannot retrain. Leave "
            f"out --from to start from the bundled model, or run `{PROGRAM} examples export DIR` "
            "and train yours with `yolo train data=DIR/data.yaml fliplr=0`"
        )
    return Manifest.load(start or bundled("models"))


def _active_or(fallback: Path) -> Path:
    """A damaged active model must not stand in the way of training its successor."""
    try:
        active = active_model() or bundled("models")
        check_model(active)
    except SwineherdError:
        return fallback
    return active
