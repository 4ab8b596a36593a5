"""Programs written against the last release keep working. The routes are held in tests/web."""

import importlib
import inspect
from functools import reduce
from pathlib import Path

import pytest
import typer.main

from scorer.cli.app import app

LINES = Path(__file__).with_name("public_surface.txt").read_text("utf-8").splitlines()
COMMANDS = [line for line in LINES if line.startswith("swineherd ")]
NAMES = [line for line in LINES if line.startswith(("scorer", "vision"))]


def broken(line):
    """Why a call written as in this line would fail, if it would."""
    module, _, rest = line.partition(" ")
    name, called, arguments = rest.rstrip(")").partition("(")
    try:
        thing = reduce(getattr, name.split("."), importlib.import_module(module))
        if called:
            check_call(inspect.signature(thing), [*filter(None, arguments.split(", "))])
    except (ImportError, AttributeError, TypeError) as error:
        return f"{line}: {error}"
    return None


def check_call(signature, arguments):
    arguments = [argument for argument in arguments if not argument.startswith("*")]
    in_order = [argument.rstrip("=") for argument in arguments if ":" not in argument]
    if list(signature.parameters)[: len(in_order)] != in_order:
        raise TypeError(f"the arguments are now {signature}")
    signature.bind(*in_order, **{a.rstrip(":="): None for a in arguments if ":" in a})
    signature.bind(**{a.rstrip(":"): None for a in arguments if not a.endswith("=")})


def test_every_released_name_takes_its_released_arguments():
    assert len(NAMES) > 100
    assert [*filter(None, map(broken, NAMES))] == []


@pytest.mark.parametrize("line", COMMANDS, ids=lambda line: line.split(" -")[0])
def test_every_released_command_takes_its_released_options(line):
    words = line.split()[1:]
    path = [word for word in words if not word.startswith("-")]
    command = reduce(lambda group, name: group.commands[name], path, typer.main.get_command(app))
    options = {flag for param in command.params for flag in (*param.opts, *param.secondary_opts)}
    assert set(words) - set(path) <= options
