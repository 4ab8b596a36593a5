"""Finds the default route in the system's routing table, without touching the network."""

import re
import subprocess
import sys
from pathlib import Path

_COMMANDS = {"win32": ("route", "print", "-4"), "darwin": ("netstat", "-rn", "-f", "inet")}
_DEFAULT_ROWS = {
    # Headings are translated, so rows are known by their numbers. Windows names a card's address.
    "win32": r"^ *0\.0\.0\.0 +0\.0\.0\.0 +\S+ +([\d.]+) +\d+",
    "darwin": r"^default +[\d.]+ +\w+ +(?:\d+ +\d+ +)?(\w+)",
    "linux": r"^(\S+)\t0{8}\t(?:\w+\t){5}0{8}\t",
}


def default_routes() -> frozenset[str]:
    """The names or addresses of the cards that have one. Empty if the system does not say."""
    try:
        table = _table()
    except (OSError, subprocess.SubprocessError):
        return frozenset()
    row = _DEFAULT_ROWS.get(sys.platform, _DEFAULT_ROWS["linux"])
    return frozenset(re.findall(row, table, re.MULTILINE))


def _table() -> str:
    if command := _COMMANDS.get(sys.platform):
        return subprocess.check_output(command, timeout=5, errors="replace")
    return Path("/proc/net/route").read_text(errors="replace")
