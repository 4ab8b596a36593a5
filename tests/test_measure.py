"""The measuring command. Its parts are too slow to run here, but for two that read no picture."""

import subprocess
import sys
from pkgutil import resolve_name

import pytest

import measure


@pytest.mark.parametrize("part", measure.PARTS)
def test_each_part_loads_and_has_its_command_in_the_docs(part, pytestconfig):
    pytest.importorskip("mujoco", reason="rendering needs the train extra")
    assert resolve_name(f"measuring.{measure.PARTS[part]}").__doc__
    assert f"`{part}" in (pytestconfig.rootpath / "docs/internals/figures.md").read_text("utf-8")


@pytest.mark.parametrize("line", ["game --events 120 --rounds 2", "coach --games 1"])
def test_a_part_prints_its_table(line):
    out = subprocess.check_output([sys.executable, measure.__file__, *line.split()])
    assert len([row for row in out.splitlines() if row.startswith(b"| ")]) > 5
