"""How long the coach takes, and how it fares against players who bank at 20 and at 23."""

import argparse
import os
import random
import statistics
import tempfile
import time

from scorer.odds import advise_scores
from scorer.odds.cache import solved
from scorer.odds.plan import plan
from scorer.odds.simulation import simulate
from scorer.rules import Rules

TABLES = ((2, False), (3, False), (4, False), (2, True), (4, True))
"""How many play, and whether there is a final round."""


def milliseconds(scores: list[int], turn: int = 0) -> float:
    plan.cache_clear()
    start = time.perf_counter()
    advise_scores(scores, turn)
    return 1000 * (time.perf_counter() - start)


def timings(positions: int) -> None:
    chance = random.Random(0)
    print("| players | first solve ms | from the disk's cache ms | advice ms, median | slowest |")
    print("|---|---|---|---|---|")
    for players in 2, 4:
        first = milliseconds([0] * players)
        solved.cache_clear()
        cached = milliseconds([0] * players)
        later = [
            milliseconds(chance.choices(range(100), k=players), chance.randrange(40))
            for _ in range(positions)
        ]
        typical = statistics.median(later)
        print(f"| {players} | {first:.0f} | {cached:.2f} | {typical:.2f} | {max(later):.2f} |")


def matches(games: int) -> None:
    print("\n| players | final round | fair share | against banking at 20 | at 23 |")
    print("|---|---|---|---|---|")
    for players, final_round in TABLES:
        rules = Rules(final_round=final_round)
        results = (simulate(players, bank_at, games, rules, seed=bank_at) for bank_at in (20, 23))
        shares = " | ".join(f"{match.share:.1%} ± {100 * match.margin:.1f}" for match in results)
        print(f"| {players} | {'yes' if final_round else 'no'} | {1 / players:.1%} | {shares} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=300)
    parser.add_argument("--games", type=int, default=2000, help="for each match; 0 for none")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SWINEHERD_HOME"] = folder
        timings(options.positions)
        if options.games:
            matches(options.games)


if __name__ == "__main__":
    main()
