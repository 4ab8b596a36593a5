"""Where a user's games, photos and models are kept."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """`SWINEHERD_HOME`, or the system's data folder. It may not exist yet."""
    chosen = os.environ.get("SWINEHERD_HOME")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("swineherd", False)
