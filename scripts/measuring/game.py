"""The referee, the rules and the storage, in a long game."""

import random
import statistics
from collections import defaultdict

from measuring.common import heading, milliseconds, row, scratch
from scorer.referee import Table
from scorer.rules import (
    Banked,
    Corrected,
    Event,
    Game,
    Redone,
    Removed,
    Rules,
    Setup,
    Throw,
    Thrown,
    Undone,
)
from scorer.storage import GameStore, SavedGame
from vision.reading import Pose


def game(events: int = 10_000, rounds: int = 50) -> None:
    """What one move costs, stored, in a short game and in a long one."""
    heading("events", "work", "median ms", "95th percentile ms")
    with GameStore.open(scratch()) as store:
        for length in 100, events:
            for name, taken in _times(store, _long_game(store, length), rounds).items():
                slow = statistics.quantiles(taken, n=20, method="inclusive")[-1]
                row(f"{length:,}", name, f"{statistics.median(taken):.2f}", f"{slow:.2f}")


def _long_game(store: GameStore, events: int) -> SavedGame:
    chance, game = random.Random(0), store.create(Setup(("A", "B"), Rules(target=10**9)))
    while game.version < events:
        one, other = chance.choices(list(Pose), (30, 35, 22, 9, 3, 1), k=2)
        game.apply(Banked() if game.state.turn_points >= 20 else Thrown(Throw(one, other)))
    return game


def _times(store: GameStore, game: SavedGame, rounds: int) -> dict[str, list[float]]:
    times: dict[str, list[float]] = defaultdict(list)
    table = Table(store)
    table.seat(game)

    def play(event: Event) -> None:
        with table.acting():
            table.playing.play(event)

    for _ in range(rounds):
        thrown = Thrown(Throw(Pose.TROTTER, Pose.SIDE_DOT))
        corrected = Corrected(game.version + 1, Throw(Pose.SNOUTER, Pose.SIDE_DOT))
        for event in thrown, corrected, Banked(), Undone(), Redone():
            times[event.kind].append(milliseconds(play, event))
        times["baseline: a throw without the referee"].append(milliseconds(game.apply, thrown))
    first_bank = next(step.id for step in game.steps if step.id and isinstance(step.move, Banked))
    for _ in range(3):
        times["remove the first bank"].append(milliseconds(game.apply, Removed(first_bank)))
        game.apply(Undone())
        times["resume"].append(milliseconds(store.load, game.id))
        times["baseline: replay the log"].append(milliseconds(Game, game.setup, game.log))
    return times
