"""Runs `swineherd train` in a process of its own, so that a game never loads PyTorch."""

import json
import os
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Any, Literal

from pydantic import BaseModel

from scorer.photos.examples import ExampleStore
from scorer.storage.models import DEFAULT_NAME, checked_name
from scorer.teaching.retraining.extra import missing_extra
from vision.common.errors import SwineherdError

_TRAIN = (sys.executable, "-P", "-m", "scorer", "train")
_PROGRESS_LINE = re.compile(r"(\d+)% (.+)")
"""As `printing.shown_progress` writes it."""


class JobStatus(BaseModel, frozen=True):
    state: Literal["idle", "running", "done", "failed", "stopped"] = "idle"
    fraction: float = 0.0
    message: str = ""
    minutes: float | None = None
    """How long a running one was given."""
    report: dict[str, Any] | None = None


class TrainingJob:
    """Trains on the kept examples. Threads may share it."""

    def __init__(self, command: Sequence[str] = _TRAIN) -> None:
        self._command = command
        self._lock = threading.Lock()
        self._status = JobStatus()
        self._process: subprocess.Popen[str] | None = None
        self._follower: threading.Thread | None = None
        self._stopping = False

    def status(self) -> JobStatus:
        return self._status

    def start(self, minutes: float = 10, name: str = DEFAULT_NAME) -> None:
        """Raises SwineherdError."""
        if missing := missing_extra():
            raise SwineherdError(missing)
        if not any(kept.pigs for kept in ExampleStore().all()):
            raise SwineherdError("there are no photos of pigs to learn from yet")
        options = [f"--minutes={minutes}", f"--name={checked_name(name)}", "--format=json"]
        # The child must run this very copy of the package, whatever its working folder holds.
        paths = filter(None, [str(Path(__file__).parents[3]), os.environ.get("PYTHONPATH")])
        with self._lock:
            if self._status.state == "running":
                raise SwineherdError("a training is already running")
            report = tempfile.TemporaryFile()  # noqa: SIM115 - the follower closes it.
            self._process = subprocess.Popen(
                [*self._command, *options],
                stdin=subprocess.DEVNULL,
                stdout=report,
                stderr=subprocess.PIPE,
                encoding="utf-8",
                errors="replace",
                env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
            )
            self._stopping = False
            self._status = JobStatus(state="running", message="Starting", minutes=minutes)
            self._follower = threading.Thread(
                target=self._follow, args=(self._process, report), name="training", daemon=True
            )
            self._follower.start()

    def stop(self) -> None:
        """Starting again on the same examples resumes it."""
        with self._lock:
            if self._process is None or self._status.state != "running":
                return
            self._stopping = True
            self._process.terminate()
            try:
                self._process.wait(10)
            except subprocess.TimeoutExpired:
                self._process.kill()
            self.wait(5)

    def wait(self, seconds: float | None = None) -> JobStatus:
        if self._follower:
            self._follower.join(seconds)
        return self._status

    def _follow(self, process: "subprocess.Popen[str]", output: IO[bytes]) -> None:
        last_words = ""
        with process, output:
            for line in map(str.strip, process.stderr or ()):
                if step := _PROGRESS_LINE.fullmatch(line):
                    news = {"fraction": int(step[1]) / 100, "message": step[2]}
                    self._status = self._status.model_copy(update=news)
                elif line:
                    last_words = line.removeprefix("swineherd: ")
            process.wait()
            output.seek(0)
            self._status = self._ending(output.read(), last_words)

    def _ending(self, output: bytes, last_words: str) -> JobStatus:
        try:
            report = json.loads(output)
            return JobStatus(state="done", fraction=1, message=report["verdict"], report=report)
        except (ValueError, LookupError, TypeError):
            if self._stopping:
                message = "Stopped. Starting again carries on from here."
                return JobStatus(state="stopped", fraction=self._status.fraction, message=message)
            return JobStatus(state="failed", message=last_words or "The training was cut short.")
