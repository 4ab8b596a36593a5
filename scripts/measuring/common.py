"""Timing, running programs and printing tables."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[2]


def scratch() -> Path:
    """An empty folder, which `measure.py` removes."""
    return Path(tempfile.mkdtemp())


def heading(*cells: object) -> None:
    """Begins a Markdown table."""
    print()
    row(*cells)
    row(*["---"] * len(cells))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - began)


@dataclass
class Run:
    lines: list[str] = field(default_factory=list)
    first_line_at: float = 0.0
    seconds: float = 0.0
    megabytes: list[float] = field(default_factory=list)
    """In use, twenty times a second."""
    peak_megabytes: float = 0.0


def swineherd(*arguments: object) -> Run:
    return run_module("scorer", *arguments)


def run_module(*arguments: object) -> Run:
    """In a process of its own. Exits if that fails."""
    command, run = [sys.executable, "-m", *map(str, arguments)], Run()
    paths = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (ROOT, ROOT / "scripts")))}
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=paths) as child:
        threading.Thread(target=_watch_memory, args=(child, run), daemon=True).start()
        for line in child.stdout or ():
            run.first_line_at = run.first_line_at or time.perf_counter() - began
            run.lines.append(line)
    run.seconds = time.perf_counter() - began
    if child.returncode:
        sys.exit(f"{' '.join(command)} ended with status {child.returncode}")
    return run


def _watch_memory(child: subprocess.Popen[str], run: Run) -> None:
    """Linux and Windows keep the high-water mark; elsewhere, sampling may miss a spike."""
    with suppress(psutil.Error, OSError):
        process, status = psutil.Process(child.pid), Path(f"/proc/{child.pid}/status")
        while child.returncode is None:
            memory = process.memory_info()
            lines = status.read_text().splitlines() if status.exists() else []
            marks = [int(line.split()[1]) * 1024 for line in lines if line.startswith("VmHWM")]
            peak = max([getattr(memory, "peak_wset", memory.rss), *marks])
            run.megabytes.append(memory.rss / 1e6)
            run.peak_megabytes = max(run.peak_megabytes, peak / 1e6)
            time.sleep(0.05)
