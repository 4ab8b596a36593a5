"""A training's report in a parent's words: whether it helped, and what to try next."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Literal

from pydantic import BaseModel, Field

from scorer.rules import pose_label
from scorer.storage.models import ModelStore
from vision.reading import Pose

REPORT = "report.json"

_CHECK = (
    "Look through your pictures for a wrong box or pose, add a few new ones, "
    "and train again for longer."
)
_PLAY = "Go and play. Correct any throw that it gets wrong, and it has more to learn from."


class Summary(BaseModel, frozen=True):
    result: Literal["better", "same", "worse"]
    headline: str
    detail: str
    advice: str


class _Marks(BaseModel):
    errors: int
    questions: int = 0
    confusion: dict[Pose, dict[str, int]] = Field(default_factory=dict)


class _Trial(BaseModel):
    basis: str
    before: _Marks
    after: _Marks

    @property
    def gain(self) -> int:
        return self.before.errors - self.after.errors

    @property
    def is_better(self) -> bool:
        """With fewer mistakes, or else with fewer questions."""
        return (self.gain, self.before.questions - self.after.questions) > (0, 0)

    def __str__(self) -> str:
        where = {
            "held_out": "On pictures of your pigs that it had never seen",
            "general": "On other pigs and tables",
        }.get(self.basis, "On the pictures that it learnt from")
        before, after = self.before.errors, self.after.errors
        earlier = ", as before" if before == after else f"; before, it made {before or 'none'}"
        said = f"{where}, it makes {_mistakes(after)}{earlier}."
        before, after = self.before.questions, self.after.questions
        if before == after:
            return said
        return f"{said} It is unsure of {after or 'none'} of them; before, of {before or 'none'}."


class _StoredReport(BaseModel):
    no_worse: bool
    comparisons: list[_Trial] = Field(min_length=1)


def summarise(report: Mapping[str, object]) -> Summary:
    """Of a report as `swineherd train` writes it. Raises ValueError for anything else."""
    stored = _StoredReport.model_validate(report)
    trials = stored.comparisons
    if not stored.no_worse:
        detail = " ".join(str(trial) for trial in trials if trial.gain < 0)
        return Summary(result="worse", headline="It did not help.", detail=detail, advice=_CHECK)
    yours = [trial for trial in trials if trial.basis != "general"] or trials
    advice = _advice(yours)
    if gained := next((trial for trial in yours if trial.is_better), None):
        headline = "It helped!" if gained.basis == "held_out" else "It learnt your pictures."
        return Summary(result="better", headline=headline, detail=str(gained), advice=advice)
    if missed := next((trial for trial in yours if trial.after.errors), None):
        headline = "It made no difference."
        return Summary(result="same", headline=headline, detail=str(missed), advice=_CHECK)
    headline = "Your pigs were already read well."
    return Summary(result="same", headline=headline, detail=str(yours[0]), advice=_PLAY)


def latest_report(models: ModelStore) -> dict[str, Any] | None:
    """Of the last training whose model is still kept, whoever started it."""
    found = []
    for model in models.all():
        file = model.folder / REPORT
        with suppress(OSError, ValueError):  # A model that was added by hand may have none.
            report = json.loads(file.read_bytes())
            summarise(report)
            found.append((file.stat().st_mtime, report | {"model": str(model)}))
    return max(found, key=lambda entry: entry[0])[1] if found else None


def _advice(yours: list[_Trial]) -> str:
    misread = [
        pose_label(pose) for pose in Pose if any(_misread(trial.after, pose) for trial in yours)
    ]
    if misread:
        return f"It still slips on: {', '.join(misread)}. Take more of those, and train again."
    if any(trial.after.errors for trial in yours):
        return _CHECK
    if yours[0].basis != "held_out":
        return "There were too few pictures to test it on new ones, so try a few throws."
    return _PLAY


def _misread(marks: _Marks, pose: Pose) -> bool:
    return any(count and read != pose for read, count in marks.confusion.get(pose, {}).items())


def _mistakes(count: int) -> str:
    return f"{count or 'no'} mistake{'' if count == 1 else 's'}"
