"""The computer as a player: what it throws, and when and why it banks."""

import random

from scorer.rules import (
    Banked,
    Corrected,
    Event,
    Evidence,
    Game,
    HandedOver,
    IllegalMoveError,
    Origin,
    Removed,
    State,
    Style,
    Thrown,
)
from scorer.stats import published

_ENOUGH = {Style.CAREFUL: 15, Style.BOLD: 30}
"""Points in a turn."""


def next_move(game: Game) -> Thrown | Banked:
    """While the computer is up.

    Its throws follow from the game's stored seed, so neither Undo nor a restart rolls them again.
    """
    computer, state = game.setup.computer, game.state
    assert computer is not None
    if state.throws and (reason := _reason_to_bank(state, computer.style)):
        return Banked(because=reason)
    number = sum(step.is_computers_throw for step in game.steps)
    chances = published.throw_chances()
    [throw] = random.Random(f"{computer.seed}/{number}").choices([*chances], [*chances.values()])
    return Thrown(throw, Evidence(Origin.COMPUTER))


def require_fair(game: Game, edit: Event) -> None:
    """Raises `IllegalMoveError` if it changes the computer's moves, or who made them."""
    if game.setup.computer is None:
        return
    player = game.setup.computer.player
    if isinstance(edit, Corrected | Removed | HandedOver):
        step = game.step(edit.target)
        if step.player == player and isinstance(step.move, Thrown | Banked):
            raise IllegalMoveError("the computer's moves cannot be changed")
    for step in game.preview(edit).new:
        is_a_throw = step.counts and isinstance(step.move, Thrown)
        if is_a_throw and step.is_computers_throw != (step.player == player):
            raise IllegalMoveError("the computer and the players cannot have each other's throws")


def _reason_to_bank(state: State, style: Style) -> str | None:
    held = state.players[state.turn.player].total + state.turn_points
    if held >= state.rules.target and not state.rules.final_round:
        return "that wins the game"
    if style is Style.PERFECT:
        from scorer.odds import advise  # It is slow to import.

        advice = advise(state)
        if advice is None or advice.action == "throw":
            return None
        if advice.if_bank is None or advice.if_throw is None:
            return "that is the quickest way to the target"
        return f"that gives it {advice.if_bank:.1%} to win, and throwing {advice.if_throw:.1%}"
    if state.owed is not None:
        others = (state.players[one].total for one in state.playing if one != state.turn.player)
        return "that puts it in the lead" if held > max(others, default=0) else None
    if held >= state.rules.target:
        return "that starts the final round"
    enough = _ENOUGH[style]
    return f"a {style} player stops at {enough}" if state.turn_points >= enough else None
