"""The moves that nobody made, when the pigs turn out to have passed on."""

from scorer.rules import Banked, Called, Game, Skipped, State
from scorer.rules.play import play, require_playing

Passing = Banked | Skipped | Called


def next_player(state: State) -> int:
    """Whom the thrower would hand the pigs to: the thrower, in a game of one."""
    people = state.at_the_table.playing
    return next((p for p in state.following(state.turn.player) if p in people), state.turn.player)


def bank_ends_game(state: State) -> bool:
    """Whether the thrower's bank would be the last move, so that no later throw can reveal it."""
    return not state.over and state.throws > 0 and play(state, Banked()).over


def turn_was_passed(game: Game) -> bool:
    """Whether any bank has handed the pigs on. One player alone needs none."""
    banks = (step for step in game.steps if step.counts and isinstance(step.move, Banked))
    return len(game.state.players) == 1 or any(not bank.after.over for bank in banks)


def pass_pigs(state: State, player: int) -> list[Passing]:
    """What must have happened if `player` throws next: a bank, and a skip for anyone between.

    They stop short if the game ends on the way, or the computer must play. An open Hog Call
    was shouted at the throw that is being made, so it is made again. Raises
    `IllegalMoveError` if the player is out.
    """
    require_playing(state, player)
    call = state.call
    moves: list[Passing] = []
    while state.current not in (player, None) and not state.computer_is_up:
        moves.append(Banked(by_seat=True) if state.throws else Skipped(state.turn.player))
        state = play(state, moves[-1])
    if moves and call and call.caller in state.callers and not state.computer_is_up:
        moves.append(call)
    return moves
