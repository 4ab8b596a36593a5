"""Where the shipped model, the sample pictures and the demo video are."""

from pathlib import Path
from typing import Literal

_IN_A_CHECKOUT = {"models": "models", "samples": "datasets/samples", "demo": "datasets/demo"}


def bundled(name: Literal["models", "samples", "demo"]) -> Path:
    package = Path(__file__).resolve().parents[1]
    in_a_wheel = package / "_bundled" / name
    return in_a_wheel if in_a_wheel.is_dir() else package.parent / _IN_A_CHECKOUT[name]
