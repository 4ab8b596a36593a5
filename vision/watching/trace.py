"""What the watcher saw and decided, as records that can be written as JSON."""

import json
from typing import Any

from vision.networks.arrival import Way
from vision.watching.announcer import Decision
from vision.watching.observation import Observation, TrackedPig

FORMAT = 1
TraceLine = dict[str, Any]


def as_json(line: TraceLine) -> str:
    return json.dumps(line) + "\n"


def of_start(time: float, size: tuple[int, int]) -> TraceLine:
    return {"type": "start", "time_s": round(time, 3), "format": FORMAT, "size": size}


def of_observation(observation: Observation) -> TraceLine:
    return {
        "type": "observation",
        "time_s": round(observation.time, 3),
        "still_for": round(observation.still_for, 2),
        "searched": observation.searched,
        "blind": observation.blind,
        "pigs": [_pig(pig) for pig in observation.pigs],
    }


def of_decision(decision: Decision, time: float) -> TraceLine:
    line: TraceLine = {
        "type": "decision",
        "time_s": round(time, 3),
        "verdict": decision.verdict,
        "reason": decision.reason,
        "throw": decision.number,
        "pigs": [pig.id for pig in decision.pigs],
    }
    if decision.chance is not None:
        line["chance_thrown"] = round(decision.chance, 4)
    if decision.readout:
        reading = decision.readout.reading
        line["poses"] = [pig.pose for pig in reading.pigs]
        line |= {"contact": reading.contact, "doubts": reading.doubts}
    return line


def _pig(pig: TrackedPig) -> TraceLine:
    return {
        "id": pig.id,
        "box": [round(edge) for edge in pig.box],
        "since": round(pig.since, 3),
        "resting": pig.resting,
        "place": pig.place.name.lower(),
        "touched": pig.touched,
        "arrival": {way.name.lower(): round(pig.arrival.chances[way], 3) for way in Way},
    }
