"""Shows a training's progress and outcome in a terminal."""

import shlex
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from scorer.photos.evaluation import plain_console, print_figures
from scorer.photos.progress import progress_bar
from scorer.teaching.retraining import unseen
from scorer.teaching.retraining.outcome import TrainingOutcome
from scorer.text.terminal import printable
from vision.common.invocation import PROGRAM

_SECONDS_BETWEEN_LINES = 3


@contextmanager
def shown_progress() -> Iterator[Callable[[float, str], None]]:
    """A bar in a terminal, and otherwise a line now and then. Libraries' chatter joins it."""
    said, said_at = "", 0.0
    with progress_bar() as bar, redirect_stdout(sys.stderr):
        task = bar.add_task("", total=1)

        def show(share: float, what: str) -> None:
            nonlocal said, said_at
            bar.update(task, completed=share, description=what)
            stage, now = what.partition(":")[0], time.monotonic()
            if stage != said or (bar.disable and now - said_at > _SECONDS_BETWEEN_LINES):
                print(f"{share:4.0%} {what}", file=sys.stderr, flush=True)
                said, said_at = stage, now

        yield show


def print_outcome(outcome: TrainingOutcome) -> None:
    console = plain_console()
    # The photos that it learnt from flatter it, so they are shown only if there are no others.
    for comparison in outcome.comparisons[: 2 if outcome.held_out else None]:
        console.rule(comparison.title)
        figures = {"before": comparison.before.as_dict(), "after": comparison.after.as_dict()}
        print_figures(console, figures)
        console.print()
    for photo in map(unseen.described, outcome.unseen_photos):
        if photo["change"] != "same":
            before, after = (
                f"{one['read']} ({one['mark']})" for one in (photo["before"], photo["after"])
            )
            print(printable(f"{Path(photo['file']).name}: before, {before}; now, {after}"))
    name = shlex.quote(outcome.model or "")
    if outcome.model is None:
        fate = "To use it, pass that folder to --model; the active model is unchanged."
    elif outcome.activated:
        fate = f"{name} is now active; `{PROGRAM} models rollback` undoes that."
    else:
        fate = f"The active model is unchanged; `{PROGRAM} models use {name}` switches anyway."
    place = f"The model, this report and pictures of its tests are in {outcome.folder}"
    summary = outcome.summary
    lines = [
        *outcome.notes,
        place,
        "",
        f"{summary.headline} {summary.detail}",
        fate,
        summary.advice,
    ]
    print(*map(printable, lines), sep="\n")
