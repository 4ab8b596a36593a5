"""Teaching the model from the page: guided shots, training, and the choice of model."""

import threading
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from scorer.examples.capture import STEPS, GuidedCapture
from scorer.examples.store import ExampleError, ExampleStore, KeptExample
from scorer.live.bulletin import Json
from scorer.live.game import Eyes, LiveGame
from scorer.models import BUNDLED, ModelStore
from scorer.retraining.extra import missing_extra
from scorer.retraining.job import TrainingJob
from vision.cameras.source import CameraError
from vision.errors import SwineherdError
from vision.pictures import Picture


class TrainingService:
    """Posts the topic "training". Every method may raise `SwineherdError`."""

    def __init__(
        self,
        live: LiveGame,
        job: TrainingJob | None = None,
        load: Callable[[Path | None], Eyes] = Eyes.load,
    ) -> None:
        self._live = live
        self._job = job or TrainingJob()
        self._load = load
        self._closed = threading.Event()
        self._post()

    @property
    def examples(self) -> ExampleStore:
        if self._live.examples is None:
            raise ExampleError("the demo keeps no pictures; run `swineherd play` to teach it")
        return self._live.examples

    def overview(self) -> Json:
        taken, models = self._guide().taken(), ModelStore()
        return {
            "steps": [asdict(step) | {"taken": taken.get(step.id, 0)} for step in STEPS],
            "examples": [example_view(kept) for kept in reversed(self.examples.all())],
            "models": [BUNDLED, *map(str, models.all())],
            "active": str(models.active() or BUNDLED),
            "missing_extra": missing_extra(),
        }

    def capture(self, step: str, photo: bytes) -> KeptExample:
        """From `photo`, or if that is empty from the camera."""
        guide = self._guide()
        if photo:
            return guide.capture(step, Picture.from_bytes(photo))
        frame = self._live.lookout.frame
        if frame is None:
            raise CameraError("the camera has no picture; take a photo instead")
        # The pig is not symmetric, so a mirrored picture would teach the wrong side.
        pixels = frame.rgb()
        mirrored = self._live.lookout.watcher.view.mirrored
        return guide.capture(
            step, Picture.from_pixels(pixels[:, ::-1].copy() if mirrored else pixels)
        )

    def train(self, minutes: float, name: str) -> None:
        if not self.examples.ids():
            raise ExampleError("there are no pictures to learn from yet; take some first")
        self._job.start(minutes, name)
        self._post()
        threading.Thread(target=self._follow, name="training", daemon=True).start()

    def stop(self) -> None:
        self._job.stop()
        self._post()

    def use(self, label: str) -> None:
        """Makes that model the active one, here and for every other command."""
        if self._live.is_demo:
            raise SwineherdError("the demo cannot change the model")
        models = ModelStore()
        model = models.find(label)
        eyes = self._load(model.folder if model else None)
        models.use(model)
        self._live.use(eyes)

    def close(self) -> None:
        self._closed.set()
        self._job.stop()

    def _guide(self) -> GuidedCapture:
        return GuidedCapture(self._live.eyes.reader, self.examples)

    def _follow(self) -> None:
        while (status := self._job.status()).state == "running":
            self._post()
            if self._closed.wait(0.5):
                return
        trouble = {}
        if status.state == "done" and status.report and status.report["activated"]:
            try:
                self.use(status.report["model"])
            except SwineherdError as error:
                trouble = {"state": "failed", "message": str(error)}
        self._post(**trouble)

    def _post(self, **changes: str) -> None:
        self._live.bulletin.post("training", self._job.status().model_dump(mode="json") | changes)


def example_view(kept: KeptExample) -> Json:
    return kept.model_dump(mode="json") | {"picture": f"/api/examples/{kept.id}/picture"}
