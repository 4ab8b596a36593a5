"""How often seats give a film's throws to the right player.

Only the thrower is left to the scorer: poses are taken from the truth, and a question that the next
throw does not settle gets the true answer. A throw that goes to the wrong player is counted and
then mended. Once told that two seats are alike, those players bank with the button.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from films.marking import Fault, ReportedEvent, episode_at
from scorer.rules import Banked, Evidence, Game, Origin, Rules, Setup, Throw, Thrown
from scorer.seats import SeatDoubt, Seats, Sequel, next_player, pass_pigs
from vision.reading import Pose
from vision.watching.truth import Truth

BY_THE_BUTTON = "banks by the button"
_SCORING, _PIG_OUT = Throw(Pose.TROTTER, Pose.SIDE_DOT), Throw(Pose.SIDE_DOT, Pose.SIDE_NO_DOT)


class _KnownThrow(NamedTuple):
    player: int
    throw: Throw
    evidence: Evidence
    seen: bool


def mark_seats(truth: Truth, reports: Sequence[ReportedEvent]) -> Counter[str]:
    """Nothing, unless two or more players take turns in the film, and bank by passing the pigs."""
    acts = [act for act in truth.acts if act.poses]
    players = list(dict.fromkeys(act.player for act in acts))
    if truth.pen or len(players) < 2 or len(acts) < len(truth.acts):
        return Counter()
    throws = []
    for act, following in zip(acts, [*acts[1:], None], strict=True):
        seen = (each for each in reports if each.event in ("Final", "Unread"))
        during = [each for each in seen if episode_at(acts, each.time_s) is act]
        evidence = Evidence(
            Origin.CAMERA,
            direction=during[-1].direction if during else None,
            direction_confidence=during[-1].direction_confidence if during else None,
        )
        # Rendered players take no notice of a Pig Out, so only one that ends a turn is kept.
        ends = following is None or following.player != act.player
        out = ends and set(act.poses or ()) == {Pose.SIDE_DOT, Pose.SIDE_NO_DOT}
        throw = _PIG_OUT if out else _SCORING
        throws.append(_KnownThrow(players.index(act.player), throw, evidence, bool(during)))
    return _played(len(players), throws)


def _played(players: int, throws: Sequence[_KnownThrow]) -> Counter[str]:
    game = Game(Setup(tuple(map(str, range(players))), Rules(target=10**6)))
    counts = Counter[str]()
    for before, truth, following in zip(
        [throws[0], *throws], throws, [*throws[1:], None], strict=False
    ):
        if not truth.seen:
            continue
        up = game.state.turn.player
        banked = truth.player != before.player == up and game.state.throws > 0
        if banked and Seats.of(game).alike(up, next_player(game.state)):
            counts[BY_THE_BUTTON] += 1
            game.apply(Banked())
        sequel = following and Sequel(truth.throw, following.evidence)
        attribution = Seats.of(game).attribute(truth.evidence, sequel)
        if attribution.doubt not in (None, SeatDoubt.ALIKE):
            counts[Fault.SEATS_ASK] += 1
        elif attribution.player != truth.player:
            counts[Fault.WRONG_PLAYER] += 1
        for move in [*pass_pigs(game.state, truth.player), Thrown(truth.throw, truth.evidence)]:
            game.apply(move)
    return counts
