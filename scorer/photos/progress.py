"""A progress bar that keeps out of the results."""

import sys

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn


def progress_bar() -> Progress:
    """On standard error, if that is a terminal. Look `sys.stdout` up after entering it."""
    console = Console(stderr=True, soft_wrap=True, markup=False, emoji=False, highlight=False)
    return Progress(
        BarColumn(bar_width=24),
        TaskProgressColumn(),
        TimeRemainingColumn(compact=True),
        TextColumn("{task.description}", markup=False),
        console=console,
        transient=True,
        refresh_per_second=4,
        disable=not sys.stderr.isatty(),
        # Rich would send piped results to the terminal too.
        redirect_stdout=sys.stdout.isatty(),
    )
