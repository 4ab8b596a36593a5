"""One network's training, in a folder with its checkpoint, results, curves and confusion matrix."""

import csv
import io
import json
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from matplotlib.figure import Figure

from rebuilding.validation import Scores
from vision.common.atomic import write_atomically
from vision.training.loop import Dataset, Item, Loss, Net, Progress, Schedule, train

Row = dict[str, float]
_CLOCKS = "step", "seconds"


@dataclass(frozen=True)
class Run:
    folder: Path
    settings: Mapping[str, Any]
    """All that the weights hang on, beside the schedule. If any changes, the run starts afresh."""
    say: Callable[[str], None]
    epochs: int = 12
    """How often it validates."""

    def train(
        self,
        net: Net,
        dataset: Dataset[Item],
        loss: Loss[Net, Item],
        schedule: Schedule,
        validate: Callable[[Net], Scores] | None = None,
    ) -> Row:
        """Gives the last row of the results."""
        self._claim(schedule)
        rows, recent = self._rows(), list[Row]()

        def report(now: Progress[Net]) -> None:
            rows[:] = [row for row in rows if row["step"] < now.step]  # Lost with a crash.
            recent.append(now.losses)
            if now.done < 1 and now.done * self.epochs < len(rows) + 1:
                return
            row = {"step": now.step, "seconds": round(now.seconds)} | {
                f"loss/{part}": fmean(losses.get(part, 0) for losses in recent)
                for part in sorted({part for losses in recent for part in losses})
            }
            if validate:
                scores = validate(now.mean)
                row |= {f"val/{name}": float(value) for name, value in scores.metrics.items()}
                _confusion_matrix(scores).savefig(self.folder / "confusion_matrix.png")
            rows.append({name: round(value, 4) for name, value in row.items()})
            recent.clear()
            self._write(rows)
            figures = ", ".join(f"{name} {value:g}" for name, value in rows[-1].items())
            self.say(f"{self.folder.name}, {now.done:.0%}: {figures}")

        torch.manual_seed(0)
        train(net, dataset, loss, schedule, self.folder / "checkpoint.safetensors", report)
        return rows[-1] if rows else {}

    def _claim(self, schedule: Schedule) -> None:
        """The number of workers may differ from one computer to the next."""
        file, fields = self.folder / "settings.json", asdict(replace(schedule, workers=0))
        settings = json.loads(json.dumps({**self.settings, **fields}))
        if file.exists() and (earlier := json.loads(file.read_bytes())) != settings:
            changed = sorted(k for k in {*earlier, *settings} if earlier.get(k) != settings.get(k))
            kept = self.folder.with_name(f"{self.folder.name}-before")
            shutil.rmtree(kept, ignore_errors=True)
            self.folder.rename(kept)
            self.say(
                f"{self.folder.name} starts afresh, because of a change in {', '.join(changed)}. "
                f"The earlier run is in {kept}."
            )
        write_atomically(file, json.dumps(settings, indent=2).encode())

    def _rows(self) -> list[Row]:
        file = self.folder / "results.csv"
        lines = file.read_text("utf-8").splitlines() if file.exists() else []
        return [{k: float(v) for k, v in row.items() if v} for row in csv.DictReader(lines)]

    def _write(self, rows: Sequence[Row]) -> None:
        text, names = io.StringIO(), list(dict.fromkeys(name for row in rows for name in row))
        table = csv.DictWriter(text, names, lineterminator="\n")
        table.writeheader()
        table.writerows(rows)
        write_atomically(self.folder / "results.csv", text.getvalue().encode())
        _curves(rows, [n for n in names if n not in _CLOCKS]).savefig(self.folder / "results.png")


def _curves(rows: Sequence[Row], names: Sequence[str]) -> Figure:
    down = -(-len(names) // 4)
    figure = Figure((12, 2.6 * down), layout="constrained")
    for place, name in enumerate(names, 1):
        axes = figure.add_subplot(down, 4, place, title=name, xlabel="step")
        axes.plot(*zip(*((r["step"], r[name]) for r in rows if name in r), strict=True), ".-")
    return figure


def _confusion_matrix(scores: Scores) -> Figure:
    figure, counts = Figure((7, 6), layout="constrained"), scores.confusion
    axes = figure.add_subplot(xlabel="read as", ylabel="truth")
    shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
    axes.imshow(shares, "Blues", vmin=0, vmax=1.6)
    axes.set_xticks(range(len(counts)), scores.names, rotation=40, ha="right")
    axes.set_yticks(range(len(counts)), scores.names)
    for row, line in enumerate(counts.tolist()):
        for column, count in enumerate(line):
            axes.text(column, row, str(count), ha="center", va="center")
    return figure
