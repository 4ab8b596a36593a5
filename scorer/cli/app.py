"""Gathers the commands, and turns a user's errors into a message and an exit status."""

import importlib
import io
import pkgutil
import sys

import typer

from scorer.cli import commands
from vision.errors import SwineherdError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def swineherd() -> None:
    """A camera scorer for Pass the Pigs."""


for _module in pkgutil.iter_modules(commands.__path__):
    importlib.import_module(f"{commands.__name__}.{_module.name}").register(app)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # Windows gives pipes a legacy code page, which cannot hold every name.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="swineherd")
    except SwineherdError as error:
        print(f"swineherd: {error}", file=sys.stderr)
        sys.exit(1)
