"""Statistics as one CSV table."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any, TextIO

from scorer.stats.figures import Stats
from scorer.text.csvsafe import write_csv

CSV_COLUMNS = (
    "kind", "name", "count", "share", "low", "high", "published", "games", "wins", "turns",
    "throws", "banked", "points_per_turn", "best_turn", "pig_outs", "pig_out_rate",
    "group", "expected", "mean", "p_value", "sentence",
)  # fmt: skip


def write_stats_csv(stream: TextIO, stats: Stats, *, bom: bool = False) -> None:
    """The `kind` column tells the rows apart. Those of a group have kinds that start `group_`."""
    rows = [*_rows(stats)]
    for source in stats.sources:
        remarks = [*source.problems.all(), *source.notes.all()]
        total, about = (
            source.total,
            {
                "group": next(iter(source.groups)) if len(source.groups) == 1 else None,
                "sentence": "; ".join(remarks),
            },
        )
        sizes = {"count": total.poses.total(), "throws": total.throws.total()}
        rows.append({"kind": "file", "name": source.name} | sizes | about)
    rows += [{"kind": "overlap", "name": one.choice} | asdict(one) for one in stats.overlaps]
    for name, group in stats.groups.items():
        rows += [row | {"kind": f"group_{row['kind']}", "group": name} for row in _rows(group)]
    write_csv(stream, CSV_COLUMNS, (map(row.get, CSV_COLUMNS) for row in rows), bom=bom)


def _rows(stats: Stats) -> Iterator[dict[str, Any]]:
    for kind, rows in ("pose", stats.poses), ("throw", stats.throws), ("points", stats.points):
        yield from ({"kind": kind} | asdict(row) for row in rows)
    yield from ({"kind": "player"} | player.as_json() for player in stats.players)
    yield from ({"kind": "left_out", "name": why, "count": n} for why, n in stats.left_out.items())
    if stats.mean_score:
        yield {"kind": "mean_score"} | asdict(stats.mean_score)
    yield from ({"kind": "test"} | asdict(finding) for finding in stats.tests)
