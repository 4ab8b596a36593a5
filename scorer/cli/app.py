"""Gathers the commands, and turns a user's errors into a message and an exit status."""

import contextlib
import importlib
import io
import logging
import pkgutil
import sys
from typing import Annotated

import typer

from scorer.cli import commands
from scorer.cli.plain import VERBOSE_HELP, be_verbose, make_plain
from scorer.doctor.libraries import remedy
from scorer.text.terminal import WarningHandler
from vision.common.errors import SwineherdError
from vision.common.invocation import PROGRAM

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"max_content_width": 100},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version  # Slow to import.

        print(f"swineherd {version('swineherd')}")
        raise typer.Exit


@app.callback()
def swineherd(
    verbose: Annotated[bool, typer.Option("--verbose", help=VERBOSE_HELP)] = False,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """A camera scorer for Pass the Pigs."""
    be_verbose(verbose)


for _module in pkgutil.iter_modules(commands.__path__):
    importlib.import_module(f"{commands.__name__}.{_module.name}").register(app)
make_plain(app)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # Windows gives pipes a legacy code page, which cannot hold every name.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    for package in "scorer", "vision":
        logging.getLogger(package).handlers = [WarningHandler()]
        logging.getLogger(package).setLevel(logging.WARNING)
    try:
        app(prog_name=PROGRAM)
    except SwineherdError as error:
        print(f"swineherd: {error.with_advice}", file=sys.stderr)
        sys.exit(1)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"swineherd: {place}{error.strerror or error}", file=sys.stderr)
        # If it was the output that failed, Python would fail again flushing it at exit.
        with contextlib.suppress(OSError):
            sys.stdout.close()
        sys.exit(1)
    except ImportError as error:
        if (advice := remedy(error)) is None:
            raise
        sys.exit(f"swineherd: a system library is missing ({error}).\n{advice}")
