"""Runs `swineherd train` in a process of its own, so that a game never loads PyTorch."""

import json
import os
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from scorer.storage.models import DEFAULT_NAME, checked_name
from scorer.teaching.retraining import extra, installing
from scorer.teaching.retraining.installing import Download, InstallError, SmallTorchError
from vision.common.errors import SwineherdError

_TRAIN = (sys.executable, "-P", "-m", "scorer", "train")
_PROGRESS_LINE = re.compile(r"(\d+)% (.+)")
"""As `printing.shown_progress` writes it."""


class JobStatus(BaseModel, frozen=True):
    state: Literal["idle", "running", "done", "failed", "stopped"] = "idle"
    stage: Literal["installing", "training", "stopping"] = "training"
    """What a running one is at, or a failed one was."""
    fraction: float = 0.0
    """Of that stage."""
    message: str = ""
    minutes: float | None = None
    """How long a running one was given."""
    report: dict[str, Any] | None = None


class TrainingJob:
    """Trains on the kept examples. Threads may share it."""

    def __init__(self, command: Sequence[str] = _TRAIN) -> None:
        self.download = installing.usual_download()
        """What installing the train extra would fetch."""
        self._command = command
        self._lock = threading.Lock()
        self._status = JobStatus()
        self._process: subprocess.Popen[str] | None = None
        self._worker: threading.Thread | None = None
        self._stopping = threading.Event()

    def status(self) -> JobStatus:
        status = self._status
        is_ending = status.state == "running" and self._stopping.is_set()
        return status.model_copy(update={"stage": "stopping"}) if is_ending else status

    def start(self, minutes: float = 10, name: str = DEFAULT_NAME, install: bool = False) -> None:
        """With leave to `install` the train extra first, if need be. Raises SwineherdError."""
        options = [f"--minutes={minutes}", f"--name={checked_name(name)}", "--format=json"]
        download = None
        if not extra.can_train():
            download = self.download if install else None
            if download is None:
                extra.require_training()
        with self._lock:
            if self._status.state == "running":
                raise SwineherdError("a training is already running")
            self._stopping.clear()
            self._status = JobStatus(
                state="running",
                stage="installing" if download else "training",
                message="Starting",
                minutes=minutes,
            )
            self._worker = threading.Thread(
                target=self._work, args=(download, options), name="training", daemon=True
            )
            self._worker.start()

    def stop(self) -> None:
        """Starting again on the same examples resumes it."""
        with self._lock:
            self._stopping.set()
            if process := self._process:
                process.terminate()
        if self.wait(10).state == "running" and process:
            process.kill()
            self.wait(5)

    def wait(self, seconds: float | None = None) -> JobStatus:
        if self._worker:
            self._worker.join(seconds)
        return self.status()

    def _work(self, download: Download | None, options: Sequence[str]) -> None:
        try:
            if download:
                installing.install(download, self._tell, self._stopping)
                self._update(stage="training", fraction=0, message="Starting")
            self._train(options)
        except (InstallError, OSError) as error:
            if isinstance(error, SmallTorchError):
                self.download = installing.WITH_CUDA
            self._end(str(error), "Stopped. Nothing was installed.")

    def _train(self, options: Sequence[str]) -> None:
        # The child must run this very copy of the package, whatever its working folder holds.
        paths = filter(None, [str(Path(__file__).parents[3]), os.environ.get("PYTHONPATH")])
        last_words = ""
        with tempfile.TemporaryFile() as output:
            with self._lock:
                process = self._process = subprocess.Popen(
                    [*self._command, *options],
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=subprocess.PIPE,
                    encoding="utf-8",
                    errors="replace",
                    env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
                )
                if self._stopping.is_set():
                    process.terminate()
            with process:
                for line in map(str.strip, process.stderr or ()):
                    if step := _PROGRESS_LINE.fullmatch(line):
                        self._tell(int(step[1]) / 100, step[2])
                    elif line:
                        last_words = line.removeprefix("swineherd: ")
            output.seek(0)
            with suppress(ValueError, LookupError, TypeError):
                report = json.load(output)
                self._update(state="done", fraction=1, message=report["verdict"], report=report)
                return
        self._end(last_words or "it was cut short", "Stopped. Train again to carry on from here.")

    def _tell(self, fraction: float, message: str) -> None:
        self._update(fraction=fraction, message=message)

    def _end(self, if_failed: str, if_stopped: str) -> None:
        if self._stopping.is_set():
            self._update(state="stopped", message=if_stopped)
        else:
            self._update(state="failed", message=if_failed)

    def _update(self, **news: object) -> None:
        self._status = self._status.model_copy(update=news)
