"""Teaching the model from the page: guided shots, training, and the choice of model."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Protocol

from scorer.photos.evaluation import worth
from scorer.photos.examples import ExampleError, ExampleStore, KeptExample
from scorer.storage import SavedGame
from scorer.storage.models import BUNDLED, ModelStore
from scorer.teaching.examples.capture import STEPS, GuidedCapture
from scorer.teaching.examples.disagreement import strongest
from scorer.teaching.pause import TeachingPause
from scorer.teaching.retraining import extra, unseen
from scorer.teaching.retraining.job import JobStatus, TrainingJob
from scorer.teaching.retraining.summary import latest_report, summarise
from scorer.teaching.suggestions import RECENT_GAMES, suggestions
from vision.common.arrays import Pixels
from vision.common.errors import SwineherdError
from vision.datasets import LabelledPig
from vision.evaluation.report import results_of
from vision.pictures import Picture
from vision.pictures.batch import Reader
from vision.reading import Box, Pose

Json = dict[str, Any]
_MOST_COMPARED = 300


class Classroom(Protocol):
    """What teaching needs of the running game."""

    examples: ExampleStore | None
    is_demo: bool

    @property
    def reader(self) -> Reader: ...

    @property
    def model_path(self) -> Path | None: ...

    def still(self) -> tuple[Pixels, Box | None]:
        """The camera's picture the true way round, and the throwing area in it."""

    def recent_games(self, count: int) -> list[SavedGame]: ...

    def change_model(self, folder: Path | None) -> None: ...

    def hold_for_teaching(self, teaching: bool) -> None: ...

    def post(self, topic: str, news: Json) -> None: ...


class TrainingService:
    """Posts the topic "training". Every method may raise `SwineherdError`."""

    def __init__(self, live: Classroom, job: TrainingJob | None = None) -> None:
        self._live = live
        self._job = job or TrainingJob()
        self._closed = threading.Event()
        self._capturing = threading.Lock()
        marker = live.examples.folder.with_name("teaching") if live.examples else None
        self.pause = TeachingPause(live.hold_for_teaching, marker)
        self._post()

    @property
    def examples(self) -> ExampleStore:
        if self._live.examples is None:
            raise ExampleError("the demo keeps no pictures, so it cannot be taught")
        return self._live.examples

    def overview(self) -> Json:
        """Read afresh from the disk and the running model, which other commands may have parted."""
        taken, models = self._capture().taken(), ModelStore()
        examples, unreadable = self.examples.read_all()
        problems = [str(error) for error in unreadable.values()]
        try:
            chosen = str(models.active() or BUNDLED)
        except SwineherdError as error:
            chosen = None
            problems.append(str(error))
        suggested = suggestions(self._live.recent_games(RECENT_GAMES), examples, self._trained_at())
        can_train = extra.can_train()
        return {
            "steps": [asdict(step) | {"taken": taken[step.id]} for step in STEPS],
            "suggestions": [*map(asdict, suggested)],
            "examples": [example_view(kept) for kept in reversed(examples)],
            "models": [BUNDLED, *map(str, models.all())],
            "active": self._running_model(models),
            "chosen": chosen,
            "report": _summarised(latest_report(models) or self._job.status().report),
            "missing_extra": None if can_train else extra.install_command("train"),
            "download": None if can_train else self._job.download,
            "problems": problems,
            "unreadable": [*unreadable],
        }

    def capture(self, step: str, photo: bytes) -> KeptExample:
        """From `photo`, or if that is empty from the camera's throwing area."""
        with self._capturing:  # So that two taps at once are seen to be of one picture.
            if photo:
                return self._capture().capture(step, Picture.from_bytes(photo))
            return self._capture().capture(step, *self._live.still())

    def questions(self, within: float | None = None) -> list[KeptExample]:
        """Examples that do not know which pig is which, newest first; `within` is in seconds."""
        now, kept = datetime.now(UTC), self._live.examples.all() if self._live.examples else []
        return [
            one
            for one in reversed(kept)
            if one.pair and (within is None or (now - one.saved).total_seconds() <= within)
        ]

    def disagreements(self) -> list[Json]:
        """Among the latest lessons that nobody has looked at again."""
        store = self.examples
        unchecked = [kept for kept in store.all() if kept.is_lesson and not kept.checked]
        by_example = {store.example(kept): kept for kept in unchecked[-_MOST_COMPARED:]}
        return [
            example_view(by_example[one.result.example])
            | {"words": one.words, "poses": one.poses, "pig": one.pig}
            for one in strongest(list(results_of(by_example, self._live.reader, worth)))
        ]

    def set_poses(self, example_id: str, poses: Sequence[Pose | None]) -> KeptExample:
        """The user's word on each pig, in the example's order. It ends any warning too."""
        kept = self.examples.get(example_id)
        if len(poses) != len(kept.pigs):
            raise ExampleError(f"that picture needs {len(kept.pigs)} poses, one for each pig")
        if kept.pair and set(poses) != set(kept.pair):
            raise ExampleError(f"that throw was a {kept.pair[0]} and a {kept.pair[1]}")
        pigs = tuple(LabelledPig(pose, pig.box) for pose, pig in zip(poses, kept.pigs, strict=True))
        return self.examples.vouch(kept, pigs)

    def report_sheet(self, label: str) -> Path:
        model = ModelStore().find(label)
        if model is None or not (model.folder / unseen.SHEET).is_file():
            raise ExampleError("that model has no pictures from before and after")
        return model.folder / unseen.SHEET

    def train(self, minutes: float, name: str, install: bool = False) -> None:
        if not any(kept.pigs and kept.is_lesson for kept in self.examples.all()):
            raise ExampleError("there are no pictures to learn from yet; take some first")
        self._job.start(minutes, name, install)
        self._post()
        threading.Thread(target=self._follow, name="training", daemon=True).start()

    def stop(self) -> None:
        self._job.stop()
        self._post()

    def use(self, label: str) -> None:
        """Makes that model the active one, here and for every other command."""
        self._switch(label)
        self._post()

    def close(self) -> None:
        self._closed.set()
        self.pause.close()
        self._job.stop()

    def _switch(self, label: str) -> None:
        if self._live.is_demo:
            raise SwineherdError("the demo cannot change the model")
        models = ModelStore()
        model = models.find(label)
        before = self._live.model_path
        self._live.change_model(model.folder if model else None)
        try:
            models.use(model)
        except SwineherdError:
            self._live.change_model(before)
            raise

    def _capture(self) -> GuidedCapture:
        return GuidedCapture(self._live.reader, self.examples)

    def _trained_at(self) -> datetime | None:
        with suppress(OSError):
            if path := self._live.model_path:
                return datetime.fromtimestamp(path.stat().st_mtime, UTC)
        return None

    def _running_model(self, models: ModelStore) -> str:
        """Its name among the kept models, or else that of the folder or file that it came from."""
        path = self._live.model_path
        if path is None:
            return BUNDLED
        path, kept = path.resolve(), models.folder.resolve()
        if path.parent.parent == kept:  # True also of one that has been deleted since.
            return f"{path.parent.name}@{path.name}"
        return f"{path.name} (from --model)"

    def _follow(self) -> None:
        while (status := self._job.status()).state == "running":
            self._post(status)
            if self._closed.wait(0.5):
                return
        if status.state == "done" and status.report and status.report["activated"]:
            try:
                self._switch(status.report["model"])
            except SwineherdError as error:
                status = status.model_copy(update={"state": "failed", "message": str(error)})
        self._post(status)

    def _post(self, status: JobStatus | None = None) -> None:
        news = (status or self._job.status()).model_dump(mode="json")
        self._live.post("training", news | {"model": self._running_model(ModelStore())})


def example_view(kept: KeptExample) -> Json:
    more = {"picture": f"/api/examples/{kept.id}/picture", "is_lesson": kept.is_lesson}
    return kept.model_dump(mode="json") | more


def _summarised(report: Json | None) -> Json | None:
    with suppress(ValueError):
        return report and report | {"summary": summarise(report).model_dump()}
    return None
