import sys

import numpy as np
import pytest

from scorer.photos.examples import ExampleOrigin, ExampleStore, Labels
from scorer.teaching.retraining import extra
from scorer.teaching.retraining.job import TrainingJob
from vision.common.errors import SwineherdError
from vision.datasets import LabelledPig


@pytest.fixture(autouse=True)
def ready(monkeypatch):
    monkeypatch.setattr(extra, "_MODULES", ())
    ExampleStore().save(
        np.zeros((8, 8, 3), np.uint8), Labels(pigs=[LabelledPig(None)]), ExampleOrigin.CAPTURE
    )


def started(script):
    job = TrainingJob([sys.executable, "-c", f"import sys, time; {script}"])
    job.start(1)
    return job


def test_the_report_comes_back():
    status = started("""print('{"verdict": "Fine."}')""").wait()
    assert (status.state, status.message, status.fraction) == ("done", "Fine.", 1)


def test_a_failure_gives_its_cause():
    status = started("sys.exit('swineherd: the disk is full')").wait()
    assert (status.state, status.message) == ("failed", "the disk is full")


def test_it_shows_progress_runs_once_and_can_be_stopped():
    job = started("print(' 40% Learning', file=sys.stderr, flush=True); time.sleep(600)")
    try:
        while job.wait(0.02).message == "Starting":
            pass
        assert (job.status().fraction, job.status().message) == (0.4, "Learning")
        with pytest.raises(SwineherdError, match="already running"):
            job.start()
    finally:
        job.stop()
    assert job.status().state == "stopped"
