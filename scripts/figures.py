"""Measures every figure in docs/internals/figures.md again, which takes hours on two cores.

    python scripts/figures.py SETS OUT [PART ...]

SETS holds the real sets in `data`, and in `tools` the programs that make films and webcam frames
of them. Each part's output is OUT/PART.txt, and a part whose file is there is not run again.
"""

import argparse
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WATCH = "scripts/measure_watch.py --verbose --keep {out}/films"
POOR = [
    f"{{out}}/poor-webcam/{name}-{condition}"
    for name in ("tables", "sikatrain")
    for condition in ("48px", "36px", "soft", "evening")
]
PARTS = {
    "real": [
        "{tools}/poor_webcam.py {out}/poor-webcam",
        "scripts/measure_reader.py {data} real --also " + " ".join(POOR),
    ],
    "rendered": ["scripts/measure_reader.py {data} rendered --sets {out}/sets"],
    "crowds": ["scripts/measure_reader.py {data} crowds"],
    "ablation": ["scripts/measure_reader.py {data} ablation --throws 210 --sets {out}/sets"],
    "contact": ["scripts/measure_contact.py --pairs 1000 --throws 2000"],
    "yolo": ["scripts/measure_yolo.py {data}/tables"],
    "hands": [
        "{tools}/handfilm.py {out}/real-hands/cloth --films 8 --seed 62",
        "{tools}/tablefilm.py {out}/real-hands/board --films 4",
        "{tools}/handfilm.py {out}/hand-games --games --films 5 --seed 81",
        WATCH + " {out}/real-hands --troubled 15 --seed 7000",
        WATCH + " {out}/hand-games {data}/clips",
    ],
    "video": [WATCH + " --rendered 408 --photos {data}/tables --seed 7000"],
    "evening": ["scripts/measure_evening.py {tools}/poor_webcam.py"],
    "seated": [WATCH + " --seated 34 --seed 7000"],
    "photo-speed": ["scripts/bench_photos.py --photos 100", "scripts/bench_photos.py --cache 1000"],
    "video-speed": ["scripts/bench_watch.py --throws 100 --stock-frames 60 --hour 60"],
    "recorded": ["scripts/bench_recorded_game.py --minutes 10"],
    "training": ["scripts/bench_retrain.py {data}"],
    "game": ["scripts/bench_game.py", "scripts/bench_odds.py --games 0"],
    "coach": ["scripts/bench_odds.py --games 2000"],
}


def measure(part: str, sets: Path, out: Path) -> None:
    unfinished = out / f"{part}.unfinished"
    with unfinished.open("w", encoding="utf-8") as log:
        for command in PARTS[part]:
            words = [
                word.format(data=sets / "data", tools=sets / "tools", out=out)
                for word in command.split()
            ]
            print("$ python", shlex.join(words), file=log, flush=True)
            if subprocess.run([sys.executable, "-u", *words], stdout=log, cwd=ROOT).returncode:
                sys.exit(f"The part {part} failed. What it printed is in {unfinished}.")
    unfinished.rename(out / f"{part}.txt")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("sets", type=Path, metavar="SETS")
    parser.add_argument("out", type=Path, metavar="OUT")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    options = parser.parse_args()
    if unknown := [part for part in options.parts if part not in PARTS]:
        parser.error(f"there is no part {unknown[0]}; the parts are {', '.join(PARTS)}")
    out = options.out.resolve()
    for part in options.parts or PARTS:
        if not (out / f"{part}.txt").exists():
            measure(part, options.sets.resolve(), out)
        print((out / f"{part}.txt").read_text("utf-8"), flush=True)


if __name__ == "__main__":
    main()
