"""axe-core, which `.ci/run` fetches from npm."""

import os
from pathlib import Path

import pytest

_FETCHED = Path.home() / ".cache/swineherd-tests/node_modules/axe-core/axe.min.js"
SCRIPT = Path(os.environ.get("AXE_CORE") or _FETCHED)


def serious_faults(page):
    """Each serious or critical violation, with the elements at fault."""
    if not SCRIPT.is_file():
        pytest.skip(f"axe-core is not at {SCRIPT}; see .ci/run, or set AXE_CORE")
    if not page.evaluate("'axe' in window"):
        page.evaluate(SCRIPT.read_text("utf-8"))
    # Preloading copies the style sheets inline, which the page's policy forbids.
    options = {"resultTypes": ["violations"], "preload": False}
    found = page.evaluate("async (options) => (await axe.run(options)).violations", options)
    return [
        (fault["id"], [node["html"][:120] for node in fault["nodes"]])
        for fault in found
        if fault["impact"] in ("serious", "critical")
    ]
