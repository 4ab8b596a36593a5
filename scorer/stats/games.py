"""Statistics of saved games."""

from collections.abc import Callable, Iterable
from operator import itemgetter

from scorer.rules import Game, Thrown
from scorer.rules.names import name_key
from scorer.stats.figures import Stats
from scorer.stats.players import player_records
from scorer.stats.study import By, Landing, Omission, Study
from vision.common.errors import SwineherdError


def game_stats(
    games: Iterable[Game],
    player: str | None = None,
    by: str | None = None,
    person: Callable[[str], str] = str,
) -> Stats:
    """Of the throws that stand, by everyone or by one player. Raises `SwineherdError`.

    `by` is "player" or "game", to compare those. A game without a throw has not been played.
    `person` gives one spelling for all of a player's.
    """
    if by not in (None, By.PLAYER, By.GAME):
        raise SwineherdError(f"games can be compared by player or by game, not by {by}")
    games = list(games)
    records = player_records(games, person)
    if player is not None:
        if (key := name_key(person(player))) not in records:
            known = ", ".join(record.name for record in list(records.values())[:20])
            raise SwineherdError(f"nobody called {player!r} has played ({known or 'no games'})")
        records = {key: records[key]}
    study = Study(By(by) if by else None)
    # A saved game has the number that History shows, and numbers run in the order of play.
    numbered = [(getattr(game, "id", place), game) for place, game in enumerate(games, 1)]
    for number, game in sorted(numbered, key=itemgetter(0)):
        for step in game.steps:
            if not isinstance(step.move, Thrown):
                continue
            if step.is_computers_throw:
                if player is None:
                    study.leave_out(Omission.COMPUTER)
                continue
            if (thrower := records.get(name_key(person(game.state.name(step.player))))) is None:
                continue
            group = {By.PLAYER: thrower.name, By.GAME: f"Game {number}", None: None}[study.by]
            if step.counts:
                study.add(Landing.of(step.move.throw), group)
            else:
                study.leave_out(Omission.REMOVED if step.removed else Omission.VOID, group)
    played = (record for record in records.values() if record.games)
    return Stats.of_study(study, sorted(played, key=lambda one: (-one.wins, name_key(one.name))))
