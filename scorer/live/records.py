"""Each returning player's records, worked out afresh from the games as they now stand."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import asdict

from scorer.live.publisher import Json
from scorer.live.views import seen_move
from scorer.rules import InvalidMoveError, Player, Step, Thrown
from scorer.rules.names import name_key
from scorer.stats import published
from scorer.stats.players import player_records
from scorer.storage import GameStore, SavedGame
from scorer.storage.roster import Roster


def records_view(store: GameStore) -> Json:
    """The last to play come first. A damaged game is named in `problems`."""
    problems: list[str] = []
    games, roster = store.games(problems=problems), Roster.of(store)
    spellings: dict[str, dict[str, str]] = defaultdict(dict)
    for player in (player for game in games for player in game.state.players):
        if name_key(player.name) in roster.spellings:
            key = name_key(roster.person(player.name))
            spellings[key].setdefault(name_key(player.name), player.name)
    beaten, rarest = _head_to_head(games, roster), _rarest_throws(games, roster)
    records = player_records(games, roster.person)
    names = {key: record.name for key, record in records.items()}
    names |= {name_key(p.name): p.name for game in games for p in game.state.players if p.computer}
    players = [
        {
            **record.as_json(),
            **asdict(roster.at_a_table([Player(record.name)])[0]),
            "spellings": list(spellings[key].values()),
            "rarest": seen_move(rarest[key]) if key in rarest else None,
            "rivals": [
                {"name": name, "won": beaten[key, other], "lost": beaten[other, key]}
                for other, name in names.items()
                if beaten[key, other] or beaten[other, key]
            ],
        }
        for key, record in records.items()
    ]
    return {"players": players, "problems": problems}


def merge(store: GameStore, name: str, into: str) -> None:
    """Raises `InvalidMoveError`."""
    roster = Roster.of(store)
    both = {name_key(roster.person(one)): one for one in (name, into)}
    merged, unknown = roster.merged(name, into), dict(both)
    for game in store.games(problems=[]):
        here = {name_key(roster.person(p.name)) for p in game.state.players if not p.computer}
        if both.keys() <= here:
            raise InvalidMoveError(f"{name} and {into} played each other in game {game.id}")
        unknown = {key: one for key, one in unknown.items() if key not in here}
    for one in unknown.values():
        raise InvalidMoveError(f"nobody called {one} has played")
    merged.save(store)


def _head_to_head(games: Iterable[SavedGame], roster: Roster) -> Counter[tuple[str, str]]:
    """How often the first won a game that the second lost."""
    beaten: Counter[tuple[str, str]] = Counter()
    for state in (game.state for game in games):
        keys = [name_key(roster.person(player.name)) for player in state.players]
        losers = [n for n, p in enumerate(state.players) if n not in state.winners and not p.left]
        beaten.update((keys[winner], keys[loser]) for winner in state.winners for loser in losers)
    return beaten


def _rarest_throws(games: Iterable[SavedGame], roster: Roster) -> dict[str, Step]:
    """Of those that scored. Among equals, one with a photo."""
    rarest: dict[str, tuple[tuple[float, bool], Step]] = {}
    for game in games:
        for step in game.steps:
            if step.counts and isinstance(step.move, Thrown) and step.move.throw.points:
                key = name_key(roster.person(game.state.name(step.player)))
                rank = published.chance_of(step.move.throw), not step.move.evidence.picture
                if key not in rarest or rank < rarest[key][0]:
                    rarest[key] = rank, step
    return {key: step for key, (_, step) in rarest.items()}
