"""What one typed command costs in a long game, from the line to the disk and back to the screen."""

import argparse
import contextlib
import io
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from scorer.rules import Banked, Game, Rules, Setup, Throw, Thrown
from scorer.scorepad.console import Console
from scorer.scorepad.pad import Scorepad
from scorer.storage import GameStore, SavedGame
from vision.reading import Pose

COMMANDS = ("throw trotter side_dot", "correct {last} snouter side_dot", "bank", "undo", "redo")


def long_game(store: GameStore, events: int) -> SavedGame:
    chance, game = random.Random(0), store.create(Setup(("A", "B"), Rules(target=10**9)))
    while game.version < events:
        one, other = chance.choices(list(Pose), (30, 35, 22, 9, 3, 1), k=2)
        game.apply(Banked() if game.state.turn_points >= 20 else Thrown(Throw(one, other)))
    return game


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - start)


def measure(store: GameStore, events: int, rounds: int) -> None:
    game, console = long_game(store, events), Console()
    pad = Scorepad(store, game, console)
    first = next(step.id for step in game.steps if isinstance(step.move, Banked))
    times: dict[str, list[float]] = {}
    with contextlib.redirect_stdout(io.StringIO()):
        for _ in range(rounds):
            for command in COMMANDS:
                took = milliseconds(pad.obey, command.format(last=game.version))
                times.setdefault(command.split()[0], []).append(took)
        for _ in range(3):
            took = milliseconds(pad.obey, f"remove {first} confirm")
            times.setdefault("remove the game's first bank", []).append(took)
            pad.obey("undo")
    times["resume"] = [milliseconds(store.load, game.id) for _ in range(3)]
    times["baseline: replay the log"] = [milliseconds(Game, game.setup, game.log) for _ in range(3)]
    for name, taken in times.items():
        slow = statistics.quantiles(taken, n=20, method="inclusive")[-1]
        print(f"| {events:,} | {name} | {statistics.median(taken):.2f} | {slow:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=50)
    options = parser.parse_args()
    print("| events | command | median ms | 95th percentile ms |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, GameStore.open(Path(folder)) as store:
        for events in 100, options.events:
            measure(store, events, options.rounds)


if __name__ == "__main__":
    main()
