"""One retraining: measure, learn without the held-out photos, measure, learn from all, measure."""

import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from scorer.photos.evaluation import worth
from scorer.rules import pose_label
from scorer.storage.home import home
from scorer.teaching.retraining.outcome import Basis, Comparison, TrainingOutcome
from scorer.teaching.retraining.workspace import Workspace
from vision.common.atomic import folder_in_progress
from vision.datasets import DatasetError, Example
from vision.datasets.loading import open_dataset
from vision.datasets.split import FEWEST_SCENES, Split
from vision.evaluation.report import Report, results_of
from vision.networks.manifest import Manifest, ModelError
from vision.pictures.batch import threads_per_picture
from vision.reader import PigReader
from vision.reading import Pose

Progress = Callable[[float, str], None]
"""Is told the share of the time that is gone, and what is going on."""

_GENERAL_SEED = 1000
_GENERAL_SIZES = {600: 96, 240: 48, 120: 24, 45: 10, 0: 4}
"""By the seconds allowed: a short training cannot spare the time for many."""
_TRIAL_SHARE = 0.6
_MOST_OWN = 40
_SECONDS_TO_SAVE = 2


@dataclass(frozen=True)
class Retraining:
    split: Split
    start: Path
    """The weights to start from."""
    rival: Path
    """The model that the new one would replace."""
    seconds: float
    workspace: Workspace
    progress: Progress
    device: str | None = None

    @property
    def model(self) -> Path:
        """Where the result lies once `run` has returned."""
        return self.workspace.folder / "final"

    def run(self) -> TrainingOutcome:
        train, held = self.split
        everything = [*train, *held]
        own = everything[:: math.ceil(len(everything) / _MOST_OWN)]

        self._tell("Testing the model as it is")
        general = general_set(self.seconds)
        began = time.monotonic()
        general_before, held_before = measure(self.start, general, held)
        # The rival may have learnt from the held-out photos, so it is met on all of them.
        [own_before] = measure(self.rival, own)
        learning_ends = self.seconds - 1.2 * (time.monotonic() - began) - _SECONDS_TO_SAVE

        comparisons, start = [], self.start
        if held:
            left = max(0, learning_ends - self.workspace.spent + self.workspace.earlier)
            trial = self.workspace.folder / "trial"
            self._learn(train, start, trial, until=learning_ends - (1 - _TRIAL_SHARE) * left)
            self._tell("Testing on the photos that were kept aside")
            comparisons.append(Comparison(Basis.HELD_OUT, held_before, *measure(trial, held)))
            start = trial
        self._learn(everything, start, self.model, until=learning_ends)

        self._tell("Testing the new model")
        general_after, own_after = measure(self.model, general, own)
        comparisons.append(Comparison(Basis.GENERAL, general_before, general_after))
        comparisons.append(Comparison(Basis.OWN, own_before, own_after))
        return TrainingOutcome(
            comparisons, len(everything), len(held), self._notes(), self.workspace.spent
        )

    def _learn(self, examples: Sequence[Example], start: Path, out: Path, until: float) -> None:
        if _is_whole(out):  # It was finished before an interruption.
            return
        some = "" if out == self.model else f" of {sum(map(len, self.split))}"
        task = f"Learning from {len(examples)}{some} photos"
        self._tell(task)
        from vision.training.finetune import fine_tune

        fine_tune(
            examples,
            start,
            out,
            seconds=max(1.0, until - self.workspace.spent),
            work=out.with_name(f"{out.name}-work"),
            device=self.device,
            progress=lambda _, step: self._tell(f"{task}: {step}"),
        )

    def _tell(self, what: str) -> None:
        self.workspace.save_clock()
        self.progress(min(0.99, self.workspace.spent / self.seconds), what)

    def _notes(self) -> list[str]:
        train, held = self.split
        if held:
            notes = [
                f"{len(held)} photos were kept aside to test it; "
                f"the final model then learnt from all {len(train) + len(held)}."
            ]
        else:
            notes = [
                f"There are too few photos to keep any aside (it takes {FEWEST_SCENES} different "
                "throws), so nothing shows how the model does on new photos of your pigs."
            ]
        shown = {pig.pose for example in (*train, *held) for pig in example.pigs}
        if unseen := [pose_label(pose) for pose in Pose if pose not in shown]:
            notes.append(f"Your photos show no {', '.join(unseen)}; computer-drawn pigs stood in.")
        if self.workspace.spent > 1.1 * self.seconds:
            notes.append("Setting up and testing took longer than the time allowed.")
        return notes


def general_set(seconds: float) -> Sequence[Example]:
    """Rendered throws that no training sees, to catch a model that has forgotten other pigs."""
    size = next(size for least, size in _GENERAL_SIZES.items() if seconds >= least)
    folder = home() / "cache" / f"general-{_GENERAL_SEED}-{size}"
    with suppress(DatasetError), open_dataset(folder / "labels.csv") as dataset:
        return dataset.examples
    from vision.synth.sets import write_set

    with folder_in_progress(folder) as draft:
        write_set(draft, "general", size, _GENERAL_SEED)
    with open_dataset(folder) as dataset:
        return dataset.examples


def measure(model: Path, *sets: Sequence[Example]) -> list[Report]:
    reader = PigReader(model, threads_per_picture())
    return [Report(list(results_of(examples, reader, worth))) for examples in sets]


def _is_whole(model: Path) -> bool:
    try:
        Manifest.load(model)
    except ModelError:
        return False
    return True
