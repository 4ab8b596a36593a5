"""Count missed and phantom throws, in rendered games and in films made from photos.

python scripts/measure_watch.py --throws 300
python scripts/measure_watch.py --throws 0 --photos ../shared/data/tables
"""

import argparse
import os
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np

from vision.reader import PigReader
from vision.synth.film.film import Film, any_cases, rendered_game
from vision.synth.film.marking import Marks, mark, watch
from vision.synth.film.moments import TRANSITIONS
from vision.synth.film.oracle import Oracle
from vision.synth.film.slideshow import Still, slideshow
from vision.synth.film.stage import PEN
from vision.watching.settings import Settings
from vision.watching.watcher import Watcher

THROWS_A_GAME = 12
FAULTS = 0.05


@cache
def networks(model: Path | None) -> PigReader:
    return PigReader(model, threads=1)


def marked(film: Film, seed: int, options: argparse.Namespace, settings: Settings) -> Marks:
    cv2.setNumThreads(1)
    reader = Oracle(film, FAULTS, seed) if options.oracle else networks(options.model)
    events = watch(Watcher(reader, settings), film)
    marks = mark(film.acts, events)
    for kind in ("missed", "phantoms", "needless_questions", "wrong_banks", "unnoticed"):
        for act in getattr(marks, kind) if options.verbose else ():
            print(f"seed {seed}, {act.start:.1f} s: {kind}: {act.case}", flush=True)
    return marks


def game(options: argparse.Namespace, seed: int) -> Marks:
    cases = any_cases(seed, min(THROWS_A_GAME, options.throws))
    film = rendered_game(seed, cases, hand_held=seed % 3 == 2)
    return marked(film, seed, options, Settings(pen=PEN))


def photos(options: argparse.Namespace, seed: int) -> Marks:
    """Shuffled, since neighbours in a dataset may show the same throw."""
    stills = Still.all_in(options.photos)
    order = np.random.default_rng(seed).permutation(len(stills))
    framed = [stills[number].framed((768, 432), (1, 0.5)[seed % 2]) for number in order]
    return marked(slideshow(framed, TRANSITIONS, seed=seed), seed, options, Settings())


def report(title: str, films: list[Marks]) -> None:
    marks = Marks()
    for each in films:
        marks.add(each)
    print(f"{title}: {marks.throws} throws in {len(films)} films")
    for name in ("missed", "phantoms", "misread", "needless_questions", "wrong_banks"):
        cases = Counter(act.case for act in getattr(marks, name))
        details = "; ".join(f"{case}: {count}" for case, count in cases.most_common(5))
        print(f"  {name.replace('_', ' '):20}{cases.total():4}  {details}")
    print(f"  {'unsure':20}{marks.unsure:4}")
    print(f"  lost or snatched pigs unnoticed: {len(marks.unnoticed)} of {marks.misthrows}")
    print(f"  set down in the pen: {marks.pens} times")
    median, slow = np.percentile(marks.delays or [np.nan], (50, 95))
    print(f"  settled to shown, on the film's clock: median {median:.2f} s, 95% {slow:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--throws", type=int, default=300, help="rendered ones")
    parser.add_argument("--photos", type=Path, help="a dataset with boxes, to make two films of")
    parser.add_argument(
        "--oracle", action="store_true", help="read from the truth, with 5%% faults"
    )
    parser.add_argument("--model", type=Path)
    parser.add_argument("--seed", type=int, default=100)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--verbose", action="store_true", help="list each mistake")
    options = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with ProcessPoolExecutor(options.jobs, get_context("spawn")) as pool:
        if options.throws:
            seeds = range(options.seed, options.seed + -(-options.throws // THROWS_A_GAME))
            report("Rendered games", list(pool.map(partial(game, options), seeds)))
        if options.photos:
            seeds = range(options.seed, options.seed + 2)
            report("Films of photos", list(pool.map(partial(photos, options), seeds)))


if __name__ == "__main__":
    main()
