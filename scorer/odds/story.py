"""The story of a game, from the coach's chances: where it turned, and luck against judgement."""

from dataclasses import dataclass
from typing import NamedTuple

from scorer.odds.chances import chances_in
from scorer.odds.coach import workable
from scorer.odds.plan import Position, order_of_play, plan
from scorer.rules import Banked, Game, Step, Thrown


class TurningPoint(NamedTuple):
    """The move that did most for the winner's chance."""

    step: Step
    winner: int
    before: float
    after: float


@dataclass
class Fortune:
    """One player's, in chances of winning."""

    luck: float = 0.0
    """What their throws gave them, beyond what throws give on average."""
    choices: int = 0
    """To throw again or to bank. The computer's are not judged."""
    as_the_coach: int = 0
    given_up: float = 0.0
    """By the other choices."""


@dataclass(frozen=True)
class Story:
    turning_point: TurningPoint | None
    fortunes: dict[int, Fortune]

    @property
    def luckiest(self) -> int | None:
        return max(self.fortunes, key=lambda player: self.fortunes[player].luck, default=None)

    @property
    def wisest(self) -> int | None:
        """Who most often chose as the coach would; among equals, who gave up least."""
        ranks = {
            player: (-one.as_the_coach / one.choices, one.given_up, -one.choices)
            for player, one in self.fortunes.items()
            if one.as_the_coach
        }
        return min(ranks, key=ranks.__getitem__, default=None)


def story_of(game: Game) -> Story:
    """It is empty for a player alone, and for a game too large to work out."""
    swings, fortunes, seats = [], dict[int, Fortune](), len(game.state.players)
    for step in game.steps if workable(game.state) else ():
        state = step.before
        if not (step.counts and isinstance(step.move, Thrown | Banked)):
            continue
        if len(order_of_play(state)) == 1:
            continue
        before, after = chances_in(state, seats), chances_in(step.after, seats)
        swings += [TurningPoint(step, w, before[w], after[w]) for w in game.state.winners]
        turn, fortune = plan(Position.of(state)), fortunes.setdefault(step.player, Fortune())
        if_throw, if_bank = (float(f(state.turn_points)[0]) for f in (turn.if_throw, turn.if_bank))
        if isinstance(step.move, Thrown):
            fortune.luck += after[step.player] - if_throw
        if state.throws and not state.computer_is_up:
            loss = max(if_throw, if_bank) - (if_throw if isinstance(step.move, Thrown) else if_bank)
            fortune.choices += 1
            fortune.as_the_coach += loss == 0
            fortune.given_up += loss
    return Story(max(swings, key=lambda one: one.after - one.before, default=None), fortunes)
