"""What the players are asked about a sighting, and what hangs on the answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from scorer.referee.sighting import Sighting
from scorer.rules import Banked, Corrected, Game, InvalidMoveError, Skipped, State, Step, Throw
from scorer.rules.play import play
from scorer.seats import pass_pigs
from vision.reading import Contact


class QuestionKind(StrEnum):
    UNREAD = "unread"
    UNSURE = "unsure"
    CONFIRM = "confirm"
    """A sure Oinker or Piggyback, which costs too much to take on trust."""
    TOPPLED = "toppled"
    """A pig fell after later moves were made."""
    REPEAT = "repeat"
    """It may be a throw that is counted already."""
    THROWER = "thrower"
    ALIKE = "alike"
    """Who threw, of two players whose seats cannot be told apart."""


@dataclass(frozen=True)
class Question:
    sighting: Sighting
    kind: QuestionKind
    player: int
    """Whose throw it is, or most likely is."""
    doubts: tuple[str, ...]
    stakes: str = ""
    """A sentence on what the reading would mean for that player."""
    throwers: Mapping[int, str] = field(default_factory=dict)
    """If it asks who threw: the players, and what naming each would record."""

    @property
    def id(self) -> str:
        return self.sighting.id

    @property
    def throw(self) -> Throw | None:
        """The best reading."""
        return self.sighting.throw

    @property
    def guess(self) -> Throw | None:
        """The likeliest answer about the poses. None leaves the sighting out."""
        return None if self.kind is QuestionKind.REPEAT else self.throw


def doubt_about(sighting: Sighting, game: Game) -> QuestionKind | None:
    """Why its poses must be asked about, if they must."""
    throw, amends = sighting.throw, sighting.amends
    is_moot = game.state.over if amends is None else standing(game, amends) is None
    if sighting.answered or is_moot:
        return None
    if throw is None:
        return QuestionKind.UNREAD
    if sighting.may_repeat:
        return QuestionKind.REPEAT
    if sighting.doubts:
        return QuestionKind.UNSURE
    is_costly = sighting.confirm and throw.contact is not Contact.APART
    if amends is None:
        return QuestionKind.CONFIRM if is_costly else None
    upsets = is_costly or game.preview(Corrected(amends, throw)).conflicts
    return QuestionKind.TOPPLED if upsets else None


def standing(game: Game, number: int) -> Step | None:
    """The move of that number, unless it is undone or no longer counts."""
    try:
        step = game.step(number)
    except InvalidMoveError:
        return None
    return step if step.counts else None


def about_poses(sighting: Sighting, kind: QuestionKind, player: int, state: State) -> Question:
    """`state` is the game just before the throw, with `player` up."""
    doubts, name, throw = sighting.doubts, state.name(player), sighting.throw
    if sighting.may_repeat:
        doubts = (f"it may be the same throw as {sighting.may_repeat}", *doubts)
    held = state.players[player].total + state.turn_points
    if throw is None or throw.contact is Contact.APART:
        stakes = f"It is {name}’s throw."
        if kind is QuestionKind.TOPPLED:
            stakes = "That changes what has happened since."
        elif throw and throw.name.busts and state.turn_points:
            stakes = f"{name} would lose this turn’s {state.turn_points}."
    elif throw.contact is Contact.STACKED and not state.rules.soft_piggyback:
        stakes = f"{name} would be out of the game."
    else:
        stakes = f"{name} would lose all {held} points." if held else f"{name}’s turn would end."
    return Question(sighting, kind, player, doubts, stakes)


def about_thrower(
    sighting: Sighting, kind: QuestionKind, likeliest: int, doubt: str, state: State
) -> Question:
    up = state.turn.player
    players = (one for one in (up, *state.following(up)[:-1]) if one in state.at_the_table.playing)
    throwers = {player: _meaning(state, player) for player in players}
    return Question(sighting, kind, likeliest, (doubt,), throwers=throwers)


def _meaning(state: State, player: int) -> str:
    after, said, skipped = state, [], []
    for move in pass_pigs(state, player):
        name = after.name(after.turn.player)
        if isinstance(move, Banked):
            said.append(f"{name} banked {after.turn_points}")
        elif isinstance(move, Skipped):
            skipped.append(name)
        after = play(after, move)
    if skipped:
        said.append(f"{len(skipped)} are skipped" if skipped[1:] else f"{skipped[0]} is skipped")
    if after.computer_is_up:
        said.append("the computer plays first")
    if after.over:
        said.append("the game ends")
    return ", ".join(said) or ("The turn goes on" if state.throws else "A new turn")
