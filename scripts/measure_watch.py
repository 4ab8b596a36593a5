"""Marks whole games: the questions, and the errors made without one, in every 80 throws.

python scripts/measure_watch.py FOLDER... --rendered 408 --seated 34 --troubled 15 --against OLD

A folder may hold films of games, clips saved by "That went wrong", or videos with no pigs.
vision/watching/truth.py describes the truth that lies beside each.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from films.marking import Fault, Marks, ReportedEvent, mark
from measure_seats import known_game, played
from vision.watching.truth import Truth

HERE = Path(__file__).resolve().parent
GAME = 80
"""Throws."""
CHANCES = 0, 0.2, 0.5, 0.95, 1.0001


def made_films(
    options: argparse.Namespace, store: Path, given: Sequence[Path]
) -> dict[str, list[Path]]:
    """Those that are in `store` already are not made again."""
    if not (options.rendered or options.seated or options.photos or options.troubled):
        return {}
    from films import sets  # It needs the train extra.

    games = [video for video in given if video.with_suffix(".json").exists()]
    kinds: dict[str, tuple[Callable[[Path, int], None], int]] = {
        "rendered": (sets.write_game, -(-options.rendered // sets.THROWS_A_GAME)),
        "seated": (sets.write_seated_game, options.seated),
        "photos": (partial(sets.write_photos, dataset=options.photos), 2 * bool(options.photos)),
        "evening": (partial(sets.write_evening, dataset=options.photos), bool(options.photos)),
        "troubled": (partial(sets.write_troubled, sources=games), options.troubled * bool(games)),
    }
    films: dict[str, list[Path]] = {}
    with ProcessPoolExecutor(options.jobs, get_context("spawn")) as pool:
        jobs = []
        for kind, (write, count) in kinds.items():
            for seed in range(options.seed, options.seed + count):
                video = store / kind / f"{seed}.mp4"
                films.setdefault(kind, []).append(video)
                if not video.with_suffix(".json").exists():
                    jobs.append(pool.submit(write, video, seed))
        for job in jobs:
            job.result()
    return films


def marked(checkout: Path, videos: Sequence[Path], options: argparse.Namespace) -> Marks:
    truths, marks = [Truth.beside(video) for video in videos], Marks()
    jobs = [
        json.dumps({"video": str(video.resolve()), "pen": truth.pen, "area": truth.area})
        for video, truth in zip(videos, truths, strict=True)
    ]
    command = [sys.executable, str(HERE / "watch_events.py"), *filter(None, [options.model])]
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    lines = subprocess.check_output(command, input="\n".join(jobs), env=environment, text=True)
    for video, truth, line in zip(videos, truths, lines.splitlines(), strict=True):
        seen = json.loads(line)
        reports = [ReportedEvent(**report) for report in seen["reports"]]
        own = mark(truth.acts, reports)
        if game := known_game(truth, reports):
            seats = played(game)
            own.counts.update({Fault.SEATS_ASK: seats["asked"], Fault.WRONG_PLAYER: seats["wrong"]})
            own.counts["banks by the button"] = seats["pressed"]
        own.counts["processor seconds"] = round(seen["seconds"])
        marks.add(own)
        for name, episode in own.faults if options.verbose else ():
            print(f"{checkout.name}: {video}, {episode.start_s:.1f} s: {name}: {episode.act}")
    return marks


def in_a_game(marks: Marks, faults: Sequence[Fault]) -> str:
    throws = marks.counts["throws"]
    return f"{GAME * sum(marks.counts[fault] for fault in faults) / throws:.1f}" if throws else "-"


def tally(marks: Marks, low: float, high: float) -> str:
    """The calibration of the chances in one range."""
    given = [(chance, thrown) for chance, thrown in marks.chances if low <= chance < high]
    expected, thrown = np.sum(given or [(0.0, False)], axis=0)
    return f"{thrown:.0f}/{len(given)}, {expected:.1f}"


def compare(title: str, videos: Sequence[Path], options: argparse.Namespace) -> None:
    checkouts, columns = [HERE.parent, *filter(None, [options.against])], []
    shares = [videos[start :: options.jobs] for start in range(min(options.jobs, len(videos)))]
    for checkout in checkouts:
        columns.append(total := Marks())
        with ThreadPoolExecutor(options.jobs) as pool:
            for marks in pool.map(partial(marked, checkout.resolve(), options=options), shares):
                total.add(marks)

    def row(name: str, cells: Sequence[object]) -> None:
        print(f"{name:44}" + "".join(f"{cell:>16}" for cell in cells), flush=True)

    def spread(values: Sequence[float], digits: int) -> str:
        return (
            ", ".join(f"{v:.{digits}f}" for v in np.percentile(values, (50, 95))) if values else "-"
        )

    row(f"{title}: {len(videos)} videos", ["this", "the other"][: len(columns)])
    row("  throws", [marks.counts["throws"] for marks in columns])
    for asked, title in (True, "questions"), (False, "errors without a question"):
        faults = [fault for fault in Fault if fault.is_question == asked]
        row(f"  {title} in {GAME} throws", [in_a_game(marks, faults) for marks in columns])
        for fault in faults:
            row(f"    {fault}, in all", [marks.counts[fault] for marks in columns])
    for name in "missed, but offered", "banks by the button", "processor seconds":
        row(f"  {name}", [marks.counts[name] for marks in columns])
    for low, high in pairwise(CHANCES):
        row(
            f"  given {low:.2f} to {high:.2f}: thrown, expected",
            [tally(m, low, high) for m in columns],
        )
    row("  settled to shown, s: median, 95%", [spread(marks.delays, 2) for marks in columns])
    row("  direction off, degrees: median, 95%", [spread(m.direction_errors, 0) for m in columns])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folders", type=Path, nargs="*", help="of videos")
    parser.add_argument("--rendered", type=int, default=0, help="throws in awkward rendered games")
    parser.add_argument("--seated", type=int, default=0, help="plain games of 2 to 6 players")
    parser.add_argument("--photos", type=Path, help="a dataset with boxes, to make three films of")
    parser.add_argument("--troubled", type=int, default=0, help="games of the folders, troubled")
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--keep", type=Path, help="a folder in which made films are kept and found")
    parser.add_argument("--against", type=Path, help="another checkout, to mark beside this one")
    parser.add_argument("--model")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--verbose", action="store_true", help="list each mistake")
    options = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory() as scratch:
        sets = {folder.name: sorted(folder.rglob("*.mp4")) for folder in options.folders}
        given = [video for videos in sets.values() for video in videos]
        sets |= made_films(options, options.keep or Path(scratch), given)
        for title, videos in sets.items():
            compare(title, videos, options)


if __name__ == "__main__":
    main()
