"""Measure Oinker and Piggyback on rendered pairs of unseen moulds, and time the 3D fit."""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import cv2
import numpy as np

from measuring.contact import Trial, close_trials, scattered_trials, table
from vision.common.bundled import bundled
from vision.geometry.contact import PLAINLY_APART
from vision.reader import PigReader
from vision.reading import Contact
from vision.synth.sets import shot_of

WORKERS = 2


def run(model: Path, pairs: int, throws: int, seed: int) -> tuple[list[Trial], list[Trial]]:
    cv2.setNumThreads(1)
    reader = PigReader(model, threads=1)
    return list(close_trials(reader, pairs, seed)), list(scattered_trials(reader, throws, seed))


def time_close_pairs(model: Path) -> None:
    reader, times = PigReader(model), []
    for number in range(40):
        pixels = shot_of("close", 99, number).pixels
        began = time.perf_counter()
        reading = reader.read(pixels)
        if reading.is_throw and (reading.gap or 0) < PLAINLY_APART:
            times.append(time.perf_counter() - began)
    print(f"A close pair takes {1000 * np.median(times):.0f} ms, the median of {len(times)}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, default=bundled("models"))
    parser.add_argument("--pairs", type=int, default=2000)
    parser.add_argument("--throws", type=int, default=8000)
    asked = parser.parse_args()
    with ProcessPoolExecutor(WORKERS) as pool:
        share = asked.model, asked.pairs // WORKERS, asked.throws // WORKERS
        jobs = [pool.submit(run, *share, seed) for seed in range(WORKERS)]
    close, near = ([t for job in jobs for t in job.result()[k]] for k in (0, 1))
    for row in table(close):
        print("|", " | ".join(row), "|")
    for contact in (Contact.TOUCHING, Contact.STACKED):
        some = [t for t in close if t.truth is contact]
        missed = sum(t.scored and t.reading.contact is Contact.APART for t in some)
        lost = sum(not t.reading.is_throw for t in some)
        print(f"Of {len(some)} {contact}: {missed} scored as apart, {lost} not seen as two pigs.")
    errors = [abs(t.reading.camera_angle - t.angle) for t in close if t.reading.camera_angle]
    gaps = [abs(t.reading.gap - t.gap) for t in close if t.reading.gap and t.gap]
    print(
        f"Median error: angle {np.median(errors):.1f} degrees, gap {np.median(gaps):.3f} lengths."
    )
    false = sum(t.scored and t.reading.contact is not Contact.APART for t in near)
    unsure = sum(t.unsure_of_contact for t in near)
    print(
        f"Of {asked.throws} scattered throws, {len(near)} were near enough to photograph:"
        f" {false} scored as a false Oinker or Piggyback, {unsure} unsure about contact."
    )
    time_close_pairs(asked.model)


if __name__ == "__main__":
    main()
