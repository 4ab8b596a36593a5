"""Each player's chance of winning, throw by throw."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from scorer.odds.coach import basis, workable
from scorer.odds.plan import Position, order_of_play, plan
from scorer.rules import Called, Game, Renamed, State


class ChartPoint(NamedTuple):
    move: int | None
    """None at the start, and for a bank that a correction implies."""
    text: str
    chances: tuple[float, ...]


@dataclass(frozen=True)
class Chances:
    """Each moment's chances are in the order of `players`, and add up to 1."""

    players: tuple[str, ...]
    exact: bool
    basis: str
    points: tuple[ChartPoint, ...]

    def as_json(self) -> dict[str, Any]:
        return {
            "players": list(self.players),
            "exact": self.exact,
            "basis": self.basis,
            "points": [
                {"move": move, "text": text, "chances": [round(chance, 4) for chance in chances]}
                for move, text, chances in self.points
            ],
        }


def winning_chances(game: Game) -> Chances:
    """There are no points for a player alone, or for a game too large to work out."""
    steps = [s for s in game.steps if s.counts and not isinstance(s.move, Called | Renamed)]
    moments = [(None, "The game begins", State.opening(game.setup))]
    stood = [*moments, *((step.id, step.text, step.after) for step in steps)]
    names = tuple(player.name for player in game.state.players)
    exact = all(state.over or Position.of(state).exact for *_, state in stood)
    if len(names) == 1 or not workable(game.state):
        stood = []
    points = tuple(
        ChartPoint(move, text, chances_in(state, len(names))) for move, text, state in stood
    )
    return Chances(names, exact, basis(game.setup.rules, exact), points)


def chances_in(state: State, players: int) -> tuple[float, ...]:
    if state.over:
        chances = {winner: 1 / len(state.winners) for winner in state.winners}
    elif len(order := order_of_play(state)) == 1:
        chances = {order[0]: 1.0}
    else:
        in_order = plan(Position.of(state)).chances(state.turn_points)
        chances = dict(zip(order, map(float, in_order), strict=True))
    return tuple(chances.get(player, 0.0) for player in range(players))
