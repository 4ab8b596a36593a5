"""Marks the watcher on films of whole games."""

import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import cache, partial
from itertools import pairwise
from multiprocessing import get_context
from pathlib import Path
from typing import Annotated

import cv2
import numpy as np
import typer

from films.marking import Fault, Marks, ReportedEvent, mark
from measuring.common import heading, row, scratch
from measuring.seats import BY_THE_BUTTON, mark_seats
from vision.cameras.opening import open_source
from vision.common.cores import cores
from vision.reader import PigReader
from vision.watching.events import Event, Final
from vision.watching.following import follow
from vision.watching.settings import Region, Settings
from vision.watching.trace import TraceLine
from vision.watching.truth import Truth
from vision.watching.watcher import Watcher

_GAME = 80
"""Throws."""
_CHANCES = 0, 0.2, 0.5, 0.95, 1.0001

Maker = Callable[[Path, int], None]
"""Writes a film and its truth, from a seed."""


def whole_games(
    folders: Annotated[list[Path] | None, typer.Argument(help="Of videos.")] = None,
    rendered: Annotated[int, typer.Option(help="Throws in awkward rendered games.")] = 0,
    seated: Annotated[int, typer.Option(help="Plain games of 2 to 6 players.")] = 0,
    photos: Annotated[Path | None, typer.Option(help="A dataset to make three films of.")] = None,
    troubled: Annotated[int, typer.Option(help="Games of the folders, each with a trouble.")] = 0,
    keep: Annotated[Path | None, typer.Option(help="Where made films are kept and found.")] = None,
    seed: int = 100,
    model: Path | None = None,
    jobs: int = cores(),
    verbose: Annotated[bool, typer.Option(help="List each mistake.")] = False,
) -> None:
    """The questions, and the errors made without one, in every 80 throws.

    A folder may hold films of games, clips saved by "That went wrong", or videos with no pigs.
    vision/watching/truth.py describes the truth that lies beside each.
    """
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    videos = {folder.name: sorted(folder.rglob("*.mp4")) for folder in folders or ()}
    games = [one for some in videos.values() for one in some if one.with_suffix(".json").exists()]
    wanted: dict[str, tuple[Maker, int]] = {}
    if rendered or seated or photos or troubled:
        from films import sets  # It needs the render extra.

        wanted["rendered"] = sets.write_game, -(-rendered // sets.THROWS_A_GAME)
        wanted["seated"] = sets.write_seated_game, seated
        wanted["troubled"] = partial(sets.write_troubled, sources=games), troubled * bool(games)
        if photos:
            wanted["photos"] = partial(sets.write_photos, dataset=photos), 2
            wanted["evening"] = partial(sets.write_evening, dataset=photos), 1
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        for kind, (write, count) in wanted.items():
            if seeds := range(seed, seed + count):
                videos[kind] = _made(pool, write, (keep or scratch()) / kind, seeds)
        for title, some in videos.items():
            total = Marks()
            for video, marks in zip(some, pool.map(partial(_marked, model), some), strict=True):
                total.add(marks)
                for name, episode in marks.faults if verbose else ():
                    print(f"{video}, {episode.start_s:.1f} s: {name}: {episode.act}")
            heading(title, f"{len(some)} videos")
            _show(total)


def _made(pool: Executor, write: Maker, folder: Path, seeds: range) -> list[Path]:
    """Those that are in `folder` already are not made again."""
    videos = {seed: folder / f"{seed}.mp4" for seed in seeds}
    lacking = [seed for seed in seeds if not videos[seed].with_suffix(".json").exists()]
    list(pool.map(write, [videos[seed] for seed in lacking], lacking))
    return list(videos.values())


@cache
def _reader(model: Path | None) -> PigReader:
    cv2.setNumThreads(1)
    return PigReader(model, threads=1)


def _marked(model: Path | None, video: Path) -> Marks:
    truth, reader, trace = Truth.beside(video), _reader(model), list[TraceLine]()
    area, pen = (Region(*edges) if edges else None for edges in (truth.area, truth.pen))
    began, watcher = time.process_time(), Watcher(reader, Settings(area, pen))
    watcher.trace = trace.append
    with open_source(str(video.resolve())) as source:
        news = follow(source, watcher, wait=60)
        reports = [_reported(each) for each in news if isinstance(each, Event)]
    seconds = time.process_time() - began
    reports += (
        ReportedEvent(event="Weighed", time_s=line["time_s"], chance=line["chance_thrown"])
        for line in trace
        if "chance_thrown" in line and len(line["pigs"]) == 2
    )
    marks = mark(truth.acts, reports)
    marks.counts.update(mark_seats(truth, reports))
    marks.counts["processor seconds"] = round(seconds)
    return marks


def _reported(event: Event) -> ReportedEvent:
    report = ReportedEvent(event=type(event).__name__, time_s=event.time)
    if isinstance(event, Final):
        report.poses = [pig.pose for pig in event.reading.pigs]
        report.contact, report.doubts = event.reading.contact, list(event.reading.doubts)
    if direction := getattr(event, "direction", None):
        report.direction, report.direction_confidence = direction.angle, direction.confidence
    return report


def _show(marks: Marks) -> None:
    counts, throws = marks.counts, marks.counts["throws"]
    row("throws", throws)
    for asked, title in (True, "questions"), (False, "errors without a question"):
        faults = [fault for fault in Fault if fault.is_question == asked]
        in_all = sum(counts[fault] for fault in faults)
        row(f"{title} in {_GAME} throws", f"{_GAME * in_all / throws:.1f}" if throws else "-")
        for fault in faults:
            row(f"  {fault}, in all", counts[fault])
    for name in "missed, but offered", BY_THE_BUTTON, "processor seconds":
        row(name, counts[name])
    for low, high in pairwise(_CHANCES):
        given = [(chance, thrown) for chance, thrown in marks.chances if low <= chance < high]
        expected, thrown = np.sum(given or [(0.0, False)], axis=0)
        tally = f"{thrown:.0f}/{len(given)}, {expected:.1f}"
        row(f"given {low:.2f} to {high:.2f}: thrown, expected", tally)
    row("settled to shown, s: median, 95%", _spread(marks.delays, 2))
    row("direction off, degrees: median, 95%", _spread(marks.direction_errors, 0))


def _spread(values: Sequence[float], digits: int) -> str:
    return ", ".join(f"{v:.{digits}f}" for v in np.percentile(values, (50, 95))) if values else "-"
