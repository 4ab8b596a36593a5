"""How often each pose and throw came up, beside the published frequencies."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self, TextIO, TypeVar

from scorer.csvsafe import write_csv
from scorer.odds import published
from scorer.odds.inference import fisher, wilson
from scorer.odds.players import PlayerRecord, player_records
from scorer.rules import Game, Throw, Thrown, pose_label
from scorer.rules.names import name_key
from vision.errors import SwineherdError
from vision.reading import Contact, Pose

CSV_COLUMNS = (
    "kind", "name", "count", "share", "low", "high", "published", "games", "wins", "turns",
    "throws", "banked", "points_per_turn", "best_turn", "pig_outs", "pig_out_rate",
)  # fmt: skip

_FALSE_ALARMS = 0.05
_FEWEST_TO_DIFFER = 30
_FEWEST_TO_AGREE = 100
"""Both in pigs. A gross difference shows early; the lack of one means little until later."""

_Key = TypeVar("_Key")


@dataclass(frozen=True)
class Frequency:
    """`low` to `high` is the 95% interval of `share`, which is None if nothing was counted."""

    name: str
    label: str
    count: int
    share: float | None
    low: float
    high: float
    published: float


@dataclass(frozen=True)
class Stats:
    throws_counted: int
    pigs_counted: int
    """Pigs that touch are not counted, since one may be holding up the other."""
    differs: bool | None
    """From the published pigs. None with too few throws to tell."""
    verdict: str
    poses: tuple[Frequency, ...]
    throws: tuple[Frequency, ...]
    points: tuple[Frequency, ...]
    left_out: Mapping[str, int]
    """How many throws or photos, for each reason."""
    players: Sequence[PlayerRecord]

    @classmethod
    def of(
        cls,
        throws: Iterable[Throw],
        left_out: Mapping[str, int] | None = None,
        players: Sequence[PlayerRecord] = (),
    ) -> Self:
        made = list(throws)
        poses = Counter(p for throw in made if throw.contact is Contact.APART for p in throw.poses)
        names, points = Counter(t.name for t in made), Counter(t.points for t in made)
        busts = sum(published.THROWS.values()) - sum(published.POINTS.values())
        return cls(
            len(made),
            poses.total(),
            *_verdict(poses),
            _frequencies(poses, published.POSES, pose_label),
            _frequencies(names, published.THROWS, lambda name: name.label),
            _frequencies(points, {0: busts} | published.POINTS, _points_label),
            dict(left_out or {}),
            players,
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "throws_counted": self.throws_counted,
            "pigs_counted": self.pigs_counted,
            "differs": self.differs,
            "verdict": self.verdict,
            "published": published.CREDIT,
            "poses": list(map(asdict, self.poses)),
            "throws": list(map(asdict, self.throws)),
            "points": list(map(asdict, self.points)),
            "left_out": dict(self.left_out),
            "players": [player.as_json() for player in self.players],
        }


def game_stats(games: Iterable[Game], player: str | None = None) -> Stats:
    """Of the throws that stand, by everyone or by one player. Raises `SwineherdError`."""
    games = list(games)
    records = player_records(games)
    if player is not None:
        if (key := name_key(player)) not in records:
            known = ", ".join(record.name for record in list(records.values())[:20])
            raise SwineherdError(f"nobody called {player!r} has played ({known or 'no games'})")
        records = {key: records[key]}
    throws, left_out = [], Counter[str]()
    for game in games:
        seat = None if player is None else game.state.find(player)
        for step in game.steps:
            if isinstance(step.move, Thrown) and (player is None or step.player == seat):
                if step.counts:
                    throws.append(step.move.throw)
                else:
                    left_out["removed" if step.removed else "voided by a correction"] += 1
    ranked = sorted(records.values(), key=lambda record: (-record.wins, name_key(record.name)))
    return Stats.of(throws, left_out, ranked)


def write_stats_csv(stream: TextIO, stats: Stats, *, bom: bool = False) -> None:
    """One table, whose `kind` column tells poses, throws, points and players apart."""
    data = stats.as_json()
    data["left_out"] = [{"name": why, "count": count} for why, count in stats.left_out.items()]
    kinds = {"poses": "pose", "throws": "throw", "players": "player"}
    rows = (
        [kinds.get(part, part), *(row.get(column) for column in CSV_COLUMNS[1:])]
        for part in ("poses", "throws", "points", "players", "left_out")
        for row in data[part]
    )
    write_csv(stream, CSV_COLUMNS, rows, bom=bom)


def _points_label(points: int) -> str:
    return {0: "No points", 1: "1 point"}.get(points, f"{points} points")


def _frequencies(
    counts: Counter[_Key], reference: Mapping[_Key, int], label: Callable[[_Key], str]
) -> tuple[Frequency, ...]:
    total, rows = counts.total(), []
    for key, known in reference.items():
        share = round(counts[key] / total, 6) if total else None
        low, high = (round(edge, 6) for edge in wilson(counts[key], total))
        theirs = round(known / sum(reference.values()), 6)
        rows.append(Frequency(str(key), label(key), counts[key], share, low, high, theirs))
    return tuple(rows)


def _verdict(poses: Counter[Pose]) -> tuple[bool | None, str]:
    """One exact test a pose, which between them raise a false alarm at most one time in twenty."""
    pigs, theirs = poses.total(), sum(published.POSES.values())
    odd = [
        f"{pose_label(pose)} came up {'more' if poses[pose] / pigs > known / theirs else 'less'} "
        f"often ({poses[pose] / pigs:.1%} against {known / theirs:.1%})"
        for pose, known in published.POSES.items()
        if pigs >= _FEWEST_TO_DIFFER
        and fisher(poses[pose], pigs, known, theirs) < _FALSE_ALARMS / len(Pose)
    ]
    if odd:
        return True, (
            f"These pigs differ from the published ones by more than luck: {'; '.join(odd)}."
        )
    if pigs < _FEWEST_TO_AGREE:
        return None, (
            "Too few throws to tell whether these pigs differ from the published ones; "
            f"that takes at least {_FEWEST_TO_AGREE // 2}."
        )
    return False, "These pigs land like the published ones: luck can explain the differences."
