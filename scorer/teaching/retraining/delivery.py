"""Puts a newly trained model, with its report, where the user asked for it."""

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

from scorer.storage.models import DEFAULT_NAME, ModelStore, copy_model
from scorer.teaching.retraining import unseen
from scorer.teaching.retraining.outcome import Basis, TrainingOutcome
from scorer.teaching.retraining.summary import REPORT
from scorer.teaching.retraining.workspace import TrainingError
from vision.common.atomic import folder_in_progress, write_atomically
from vision.evaluation.sheet import write_sheet
from vision.networks.manifest import FINDER, JUDGE, MANIFEST, READER

SHEET = "mistakes.jpg"
_OURS = {MANIFEST, FINDER, READER, JUDGE, REPORT, SHEET, unseen.SHEET}


@dataclass(frozen=True)
class Delivery:
    """To the folder `out`, or else among the user's models under `name`."""

    out: Path | None = None
    name: str = DEFAULT_NAME
    force: bool = False

    def check(self) -> None:
        """Raises TrainingError now, rather than after minutes of work."""
        target = self.out.resolve() if self.out else ModelStore().folder / self.name
        try:
            if self.out and target.exists():
                others = sorted(f.name for f in target.iterdir() if f.name not in _OURS)
                if others := [
                    name for name in others if name[:1] != "." or (target / name).is_dir()
                ]:
                    raise TrainingError(
                        f"{self.out} holds other things than a model, such as {others[0]}; "
                        "choose a new or empty folder"
                    )
            target.parent.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=target.parent).close()
        except OSError as error:
            raise TrainingError(f"cannot write {target}: {error.strerror}") from error

    def deliver(self, model: Path, outcome: TrainingOutcome) -> None:
        """Fills in where it went, and whether it became the active model."""
        tests = [c for c in outcome.comparisons if c.basis is not Basis.OWN]
        write_sheet(model / SHEET, [mark for c in tests for mark in c.after.mistakes])
        unseen.write_sheet(model, outcome.unseen_photos)
        _write_report(model, outcome)
        if self.out:
            self.check()
            with folder_in_progress(self.out) as draft:
                if self.out.exists():
                    copy_model(self.out, draft)  # Keeps hidden files, such as .gitignore.
                    (draft / unseen.SHEET).unlink(missing_ok=True)
                copy_model(model, draft)
            outcome.folder = str(self.out)
            return
        store = ModelStore()
        kept = store.add(model, self.name)
        outcome.model, outcome.folder = str(kept), str(kept.folder)
        if outcome.summary.result == "better" or self.force:
            store.use(kept)
            outcome.activated = True
        _write_report(kept.folder, outcome)


def _write_report(model: Path, outcome: TrainingOutcome) -> None:
    write_atomically(model / REPORT, json.dumps(outcome.as_dict(), indent=1).encode())
