"""Print a watcher's events on videos, one JSON line for each video.

measure_watch.py runs this with PYTHONPATH set to a checkout, so it keeps to the public names.
Each line of standard input is a JSON object with `video`, `pen` and `area`.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import cv2

from vision.cameras.opening import open_source
from vision.reader import PigReader
from vision.watching.events import Event, Final
from vision.watching.following import follow
from vision.watching.settings import Region, Settings
from vision.watching.watcher import Watcher


def report(event: Event) -> dict[str, Any]:
    line: dict[str, Any] = {"event": type(event).__name__, "time_s": event.time}
    if isinstance(event, Final):
        line["poses"] = [pig.pose for pig in event.reading.pigs]
        line |= {"contact": event.reading.contact, "doubts": event.reading.doubts}
    if direction := getattr(event, "direction", None):
        line |= {"direction": direction.angle, "direction_confidence": direction.confidence}
    return line


def weighings(trace: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [
        {"event": "Weighed", "time_s": line["time_s"], "chance": line["chance_thrown"]}
        for line in trace
        if "chance_thrown" in line and len(line["pigs"]) == 2
    ]


def main() -> None:
    cv2.setNumThreads(1)
    reader = PigReader(Path(sys.argv[1]) if sys.argv[1:] else None, threads=1)
    for job in map(json.loads, sys.stdin):
        area, pen = (job[name] and Region(*job[name]) for name in ("area", "pen"))
        began, watcher = time.process_time(), Watcher(reader, Settings(area, pen))
        trace: list[dict[str, Any]] = []
        watcher.trace = trace.append
        with open_source(job["video"]) as source:
            news = follow(source, watcher, wait=60)
            reports = [report(each) for each in news if isinstance(each, Event)]
        reports += weighings(trace)
        print(json.dumps({"reports": reports, "seconds": time.process_time() - began}), flush=True)


if __name__ == "__main__":
    main()
