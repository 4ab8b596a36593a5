"""A game in lines of text."""

from scorer.rules import Banked, Called, Ending, Game, Rules, State, Step, Thrown, TurnRow, turns
from scorer.text.terminal import table

_NOTES = {Ending.OPEN: "so far", Ending.LAPSED: "not banked"}


def rules_text(rules: Rules) -> str:
    variants = {
        "a final round": rules.final_round,
        "Hog Call": rules.hog_call,
        "Piggyback as Oinker": rules.soft_piggyback,
    }
    chosen = ", ".join(name for name, on in variants.items() if on)
    return f"to {rules.target}" + (f", with {chosen}" if chosen else "")


def totals(state: State) -> str:
    players = (state.players[player] for player in state.seating)
    return ", ".join(
        f"{one.name} {one.total}" + (" (out)" if one.out else " (left)" if one.left else "")
        for one in players
    )


def standing(state: State) -> str:
    return f"{totals(state)}. {state.outcome}"


def can_win(state: State) -> bool:
    """Whether banking now would win the game outright."""
    held = state.players[state.turn.player].total + state.turn_points
    return held >= state.rules.target and not state.rules.final_round


def prompt(state: State) -> str:
    if state.over:
        return "chances, undo or quit> "
    player = state.players[state.turn.player]
    return f"{player.name} {player.total}{f'+{state.turn_points}' if state.throws else ''}> "


def numbered(step: Step) -> str:
    reason = step.move.because if isinstance(step.move, Banked) else None
    return f"[{step.id}] {step.text}{f', because {reason}' if reason else ''}."


def scorepad(game: Game) -> list[str]:
    """A turn to a line. The numbers in brackets are those that corrections take."""
    rows = [
        (number, game.state.name(turn.player), turn.points, turn.total, _moves(turn))
        for number, turn in enumerate(turns(game.steps), 1)
    ]
    if not rows:
        return ["Nothing has been thrown yet."]
    return table(("Turn", "Player", "Points", "Total", "Moves"), rows, "rlrrl")


def _moves(turn: TurnRow) -> str:
    return "  ".join(map(_move, turn.steps)) + (
        f"  ({_NOTES[turn.ending]})" if turn.ending in _NOTES else ""
    )


def _move(step: Step) -> str:
    if isinstance(step.move, Thrown):
        throw = step.move.throw
        text = f"{throw.label} {throw.points}" if throw.points else throw.label
        if verdict := step.verdict:
            text += f" (call {'won' if verdict.right else 'lost'} {verdict.points})"
    elif isinstance(step.move, Called):
        text = step.text
    else:
        text = "bank" if step.move.kind == "banked" else "skipped"
    if not step.counts:
        text += " (removed)" if step.removed else " (void)"
    return f"[{step.id}] {text}" if step.id else f"{text} (implied)"
