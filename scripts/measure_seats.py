"""How often seats give a throw to the right player, in films of games or with simulated sides.

    python scripts/measure_watch.py HAND_GAMES --seated 34 --events LOGS
    python scripts/measure_seats.py LOGS
    python scripts/measure_seats.py --simulate 8 --games 300

Only the thrower is left to the scorer: poses are taken from the truth, and a question gets the true
answer. A throw that goes to the wrong player is counted and then mended, unless --unmended. Once
told that two seats are alike, those players bank with the button.
"""

import argparse
import itertools
import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from scorer.rules import Banked, Evidence, Game, Origin, Rules, Setup, Throw, Thrown
from scorer.seats import SeatDoubt, Seats, next_player, pass_pigs
from vision.reading import Pose
from vision.synth.film.marking import ReportedEvent
from vision.watching.events import Direction
from vision.watching.truth import Truth

LATE = 0.5
"""Seconds into the next act in which a throw may still be shown."""
GAPS = 60, 30, 0
"""Tables are grouped by the least angle between two seats."""
SCORING, PIG_OUT = Throw(Pose.TROTTER, Pose.SIDE_DOT), Throw(Pose.SIDE_DOT, Pose.SIDE_NO_DOT)


class KnownThrow(NamedTuple):
    player: int
    throw: Throw
    direction: Direction | None
    seen: bool = True


class KnownGame(NamedTuple):
    source: str
    throws: list[KnownThrow]
    seats: Sequence[float] = ()

    @property
    def seating(self) -> int:
        gaps = (180 - abs(abs(a - b) % 360 - 180) for a, b in itertools.combinations(self.seats, 2))
        least = min(gaps, default=180)
        return next(gap for gap in GAPS if least >= gap - 0.5)


def logged(file: Path) -> KnownGame:
    log = json.loads(file.read_text("utf-8"))
    truth = Truth.model_validate(log["truth"])
    reports = [ReportedEvent(**each) for each in log["reports"] if each["event"] != "Penned"]
    acts = [act for act in truth.acts if act.poses]
    players = list(dict.fromkeys(act.player for act in acts))
    throws = []
    for act, following in zip(acts, [*acts[1:], None], strict=True):
        during = [each for each in reports if act.start_s <= each.time_s - LATE < act.end_s]
        side = None
        if during and (angle := during[-1].direction) is not None:
            side = Direction(angle, during[-1].direction_confidence or 0.0)
        # Rendered players take no notice of a Pig Out, so only one that ends a turn is kept.
        ends = following is None or following.player != act.player
        out = ends and set(act.poses or ()) == {Pose.SIDE_DOT, Pose.SIDE_NO_DOT}
        throws.append(
            KnownThrow(players.index(act.player), PIG_OUT if out else SCORING, side, bool(during))
        )
    return KnownGame(file.stem.rpartition("-")[0], throws, truth.seats)


def simulated(rng: random.Random, scatter: float) -> KnownGame:
    players = rng.randint(2, 6)
    least = rng.choice(GAPS)
    spare = sorted(rng.uniform(0, 360 - players * least) for _ in range(players))
    seats = [place + number * least for number, place in enumerate(spare)]
    throws = []
    for turn in range(5 * players):
        for _ in range(rng.randint(1, 4)):
            side = Direction(rng.gauss(seats[turn % players], scatter) % 360, 0.95)
            throw = PIG_OUT if rng.random() < 0.21 else SCORING
            throws.append(KnownThrow(turn % players, throw, side))
            if throw == PIG_OUT:
                break
    return KnownGame("simulated", throws, seats)


def played(sample: KnownGame, mend: bool) -> Counter[str]:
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
            direction=side.angle if side else None,
            direction_confidence=side.confidence if side else None,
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


def report(source: str, seating: int, n: Counter[str]) -> Iterator[str]:
    yield f"{source}, seats from {seating}° apart: {n['games']} games, {n['throws']} throws"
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
    samples = [logged(file) for folder in asked.folders for file in sorted(folder.glob("*.json"))]
    if asked.simulate is not None:
        rng = random.Random(asked.seed)
        samples += [simulated(rng, asked.simulate) for _ in range(asked.games)]
    totals: dict[tuple[str, int], Counter[str]] = defaultdict(Counter)
    for sample in samples:
        totals[sample.source, sample.seating].update(played(sample, not asked.unmended))
    for (source, seating), counts in sorted(totals.items(), reverse=True):
        print(*report(source, seating, counts), sep="\n")


if __name__ == "__main__":
    main()
