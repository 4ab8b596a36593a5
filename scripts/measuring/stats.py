"""How `stats` copes with long files."""

import json
import random
from collections.abc import Callable
from pathlib import Path

from measuring.common import heading, row, run_module, scratch, swineherd
from scorer.rules import Throw
from scorer.stats import published


def _as_json(number: int, throw: Throw) -> str:
    pigs = [{"pose": pose, "confidence": 0.99, "box": [412, 300, 530, 391]} for pose in throw.poses]
    about = {"file": f"class/Group {number % 9}/IMG_{number}.jpg", "status": "scored"}
    result = {"throw": throw.name, "points": throw.points, "contact": "apart", "confidence": 0.98}
    return json.dumps(about | result | {"reason": None, "pigs": pigs, "duplicate_of": None})


def _as_csv(number: int, throw: Throw) -> str:
    about = f"class/Group {number % 9}/IMG_{number}.jpg,scored"
    return f"{about},{throw.name},{throw.points},{throw.first},{throw.second},apart,0.98,2"


_KINDS: dict[str, tuple[str, Callable[[int, Throw], str]]] = {
    "results as JSON Lines": ("", _as_json),
    "results as CSV": ("file,status,throw,points,pose_1,pose_2,contact,confidence,pigs", _as_csv),
    "a list of throws": ("Throw,Pig 1,Pig 2", lambda n, throw: f"{n},{throw.first},{throw.second}"),
    "a long tally": ("Group,Pose,Count", lambda n, throw: f"{n % 9},{throw.first},2"),
}


def stats(lines: int = 100_000) -> None:
    """Files of that many lines, and ten times as many, beside pandas only loading them."""
    heading("file", "lines", "seconds", "peak MB", "pandas: seconds", "peak MB")
    for kind, (first, line_of) in _KINDS.items():
        for size in lines, 10 * lines:
            file, chance = scratch() / ("lines.csv" if first else "lines.jsonl"), random.Random(0)
            poses, weights = [*published.POSES], [*published.POSES.values()]
            with file.open("w", encoding="utf-8") as stream:
                stream.write(first and f"{first}\n")
                for number in range(size):
                    one, other = chance.choices(poses, weights, k=2)
                    print(line_of(number, Throw(one, other)), file=stream)
            ours, theirs = swineherd("stats", file, "--format", "json"), run_module(__name__, file)
            assert json.loads(ours.lines[0])["pigs_counted"] == 2 * size
            costs = ((f"{run.seconds:.1f}", f"{run.peak_megabytes:.0f}") for run in (ours, theirs))
            row(kind, f"{size:,}", *(cell for cost in costs for cell in cost))
            file.unlink()


if __name__ == "__main__":
    import sys

    import pandas

    given = Path(sys.argv[1])
    pandas.read_csv(given) if given.suffix == ".csv" else pandas.read_json(given, lines=True)
