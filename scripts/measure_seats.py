"""How often seats give a throw to the right player. measure_watch.py uses this for its films.

    python scripts/measure_seats.py --scatter 8 --games 300

Only the thrower is left to the scorer: poses are taken from the truth, and a question that the next
throw does not settle gets the true answer. A throw that goes to the wrong player is counted and
then mended, unless --unmended. Once told that two seats are alike, those players bank with the
button.
"""

import argparse
import itertools
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from films.marking import ReportedEvent, episode_at
from scorer.rules import Banked, Evidence, Game, Origin, Rules, Setup, Throw, Thrown
from scorer.seats import SeatDoubt, Seats, Sequel, next_player, pass_pigs
from vision.reading import Pose
from vision.watching.events import Direction
from vision.watching.truth import Truth

GAPS = 60, 30, 0
"""Tables are grouped by the least angle between two seats."""
SCORING, PIG_OUT = Throw(Pose.TROTTER, Pose.SIDE_DOT), Throw(Pose.SIDE_DOT, Pose.SIDE_NO_DOT)


class KnownThrow(NamedTuple):
    player: int
    throw: Throw
    direction: Direction | None
    seen: bool = True

    @property
    def evidence(self) -> Evidence:
        side = self.direction
        return Evidence(
            Origin.CAMERA,
            direction=side.angle if side else None,
            direction_confidence=side.confidence if side else None,
        )


class KnownGame(NamedTuple):
    throws: list[KnownThrow]
    seats: Sequence[float] = ()

    @property
    def seating(self) -> int:
        gaps = (180 - abs(abs(a - b) % 360 - 180) for a, b in itertools.combinations(self.seats, 2))
        least = min(gaps, default=180)
        return next(gap for gap in GAPS if least >= gap - 0.5)


def known_game(truth: Truth, reports: Sequence[ReportedEvent]) -> KnownGame | None:
    """None unless two or more players take turns in it, and bank by passing the pigs."""
    acts = [act for act in truth.acts if act.poses]
    players = list(dict.fromkeys(act.player for act in acts))
    if truth.pen or len(players) < 2 or len(acts) < len(truth.acts):
        return None
    throws = []
    for act, following in zip(acts, [*acts[1:], None], strict=True):
        seen = (each for each in reports if each.event in ("Final", "Unread"))
        during = [each for each in seen if episode_at(acts, each.time_s) is act]
        side = None
        if during and (angle := during[-1].direction) is not None:
            side = Direction(angle, during[-1].direction_confidence or 0.0)
        # Rendered players take no notice of a Pig Out, so only one that ends a turn is kept.
        ends = following is None or following.player != act.player
        out = ends and set(act.poses or ()) == {Pose.SIDE_DOT, Pose.SIDE_NO_DOT}
        throws.append(
            KnownThrow(players.index(act.player), PIG_OUT if out else SCORING, side, bool(during))
        )
    return KnownGame(throws, truth.seats)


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
    return KnownGame(throws, seats)


def played(sample: KnownGame, mend: bool = True) -> Counter[str]:
    names = tuple(map(str, range(1 + max(truth.player for truth in sample.throws))))
    game, counts = Game(Setup(names, Rules(target=10**6))), Counter(games=1)
    throws = sample.throws
    for before, truth, following in zip(
        [throws[0], *throws], throws, [*throws[1:], None], strict=False
    ):
        counts["throws"] += 1
        if not truth.seen:
            counts["missed"] += 1
            continue
        up, changed = game.state.turn.player, truth.player != before.player
        banked = changed and before.player == up and game.state.throws > 0
        pressed = banked and Seats.of(game).alike(up, next_player(game.state))
        if pressed:
            game.apply(Banked())
        evidence = truth.evidence
        sequel = following and Sequel(truth.throw, following.evidence)
        attribution = Seats.of(game).attribute(evidence, sequel)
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
    yield f"Seats from {seating}° apart: {n['games']} games, {n['throws']} throws"
    yield f"  throws not seen                      {n['missed']}"
    yield f"  games wholly right with no question  {n['clean']}"
    yield f"  turn changes found without a touch   {n['found']} of {n['changes']}"
    yield f"  questions, banks by the button       {n['asked']}, {n['pressed']}"
    yield f"  to the wrong player, unasked         {n['wrong']}"


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("--scatter", type=float, default=8, help="of the sides, in degrees")
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--unmended", action="store_true")
    asked = parser.parse_args()
    rng = random.Random(asked.seed)
    totals: dict[int, Counter[str]] = defaultdict(Counter)
    for sample in (simulated(rng, asked.scatter) for _ in range(asked.games)):
        totals[sample.seating].update(played(sample, not asked.unmended))
    for seating, counts in sorted(totals.items(), reverse=True):
        print(*report(seating, counts), sep="\n")


if __name__ == "__main__":
    main()
