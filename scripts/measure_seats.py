"""How often seats give a throw to the right player, in films of games or with simulated sides.

    python scripts/measure_seats.py FOLDER...
    python scripts/measure_seats.py --simulate 8 --games 300

A folder holds N.mp4 with N.json: a list of acts, each with `player`, `start_s`, `end_s`, `poses`
(null unless it is a throw) and, if known, `seat` in degrees round the table. Only the thrower is
left to the scorer: poses are taken from the truth, and a question gets the true answer. A throw
that goes to the wrong player is counted and then mended, unless --unmended. Once told that two
seats are alike, those players bank with the button.
"""

import argparse
import itertools
import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from scorer.recordings.filmed import filmed_throws, load_watcher
from scorer.recordings.recording import Recording
from scorer.rules import Banked, Evidence, Game, Origin, Rules, Setup, Throw, Thrown
from scorer.seats import SeatDoubt, Seats, next_player, pass_pigs
from vision.reading import Pose
from vision.watching.events import Direction, Penned
from vision.watching.settings import Settings

GAPS = 60, 30, 0
"""Tables are grouped by the least angle between two seats."""
SCORING, PIG_OUT = Throw(Pose.TROTTER, Pose.SIDE_DOT), Throw(Pose.SIDE_DOT, Pose.SIDE_NO_DOT)


class Truth(NamedTuple):
    player: int
    throw: Throw
    direction: Direction | None
    seen: bool = True


class Sample(NamedTuple):
    throws: list[Truth]
    seats: Sequence[float] = ()

    @property
    def seating(self) -> int:
        gaps = (180 - abs(abs(a - b) % 360 - 180) for a, b in itertools.combinations(self.seats, 2))
        least = min(gaps, default=180)
        return next(gap for gap in GAPS if least >= gap - 0.5)


def filmed(video: Path) -> Sample:
    acts = [act for act in json.loads(video.with_suffix(".json").read_text()) if act["poses"]]
    players = list(dict.fromkeys(act["player"] for act in acts))
    watched = filmed_throws(Recording([video]), load_watcher(None, Settings()), lambda _: None)
    sides = {seen.time: seen.direction for seen in watched if not isinstance(seen, Penned)}
    throws = []
    for act in acts:
        found = [side for time, side in sides.items() if act["start_s"] <= time < act["end_s"]]
        player, side = players.index(act["player"]), found[0] if found else None
        throws.append(Truth(player, Throw(*act["poses"]), side, bool(found)))
    return Sample(throws, list({a["player"]: a["seat"] for a in acts if "seat" in a}.values()))


def simulated(rng: random.Random, scatter: float) -> Sample:
    players = rng.randint(2, 6)
    least = rng.choice(GAPS)
    spare = sorted(rng.uniform(0, 360 - players * least) for _ in range(players))
    seats = [place + number * least for number, place in enumerate(spare)]
    throws = []
    for turn in range(5 * players):
        for _ in range(rng.randint(1, 4)):
            side = Direction(rng.gauss(seats[turn % players], scatter) % 360, 0.95)
            throws.append(Truth(turn % players, PIG_OUT if rng.random() < 0.21 else SCORING, side))
            if throws[-1].throw == PIG_OUT:
                break
    return Sample(throws, seats)


def played(sample: Sample, mend: bool) -> Counter[str]:
    names = tuple(map(str, range(1 + max(truth.player for truth in sample.throws))))
    game, counts = Game(Setup(names, Rules(target=10**6))), Counter(games=1)
    for before, truth in itertools.pairwise([sample.throws[0], *sample.throws]):
        counts["throws"] += 1
        if not truth.seen:
            counts["missed"] += 1
            continue
        up, changed = game.state.turn.player, truth.player != before.player
        banked = changed and before.player == up and game.state.throws > 0
        pressed = banked and Seats.of(game).alike(up, next_player(game.state))
        if pressed:
            game.apply(Banked())
        side = truth.direction
        evidence = Evidence(
            Origin.CAMERA,
            direction=side and side.angle,
            direction_confidence=side and side.confidence,
        )
        attribution = Seats.of(game).attribute(evidence)
        asked = attribution.doubt not in (None, SeatDoubt.ALIKE)
        player = truth.player if asked else attribution.player
        for move in [
            *pass_pigs(game.state, truth.player if mend else player),
            Thrown(truth.throw, evidence),
        ]:
            game.apply(move)
        found = player == truth.player and not (asked or pressed)
        counts.update(asked=asked, pressed=pressed, wrong=player != truth.player)
        counts.update(changes=changed, found=changed and found)
    counts["clean"] = not any(counts[fault] for fault in ("missed", "asked", "pressed", "wrong"))
    return counts


def report(seating: int, n: Counter[str]) -> Iterator[str]:
    yield f"seats from {seating}° apart: {n['games']} games, {n['throws']} throws"
    yield f"  throws not seen                      {n['missed']}"
    yield f"  games wholly right with no question  {n['clean']}"
    yield f"  turn changes found without a touch   {n['found']} of {n['changes']}"
    yield f"  questions, banks by the button       {n['asked']}, {n['pressed']}"
    yield f"  to the wrong player, unasked         {n['wrong']}"


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--simulate", type=float, metavar="DEGREES", help="the sides' scatter")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--unmended", action="store_true")
    asked = parser.parse_args()
    samples = [filmed(video) for folder in asked.folders for video in sorted(folder.glob("*.mp4"))]
    if asked.simulate is not None:
        rng = random.Random(asked.seed)
        samples += [simulated(rng, asked.simulate) for _ in range(asked.games)]
    totals: dict[int, Counter[str]] = defaultdict(Counter)
    for sample in samples:
        totals[sample.seating].update(played(sample, not asked.unmended))
    for seating, counts in sorted(totals.items(), reverse=True):
        print(*report(seating, counts), sep="\n")


if __name__ == "__main__":
    main()
