"""Makes every command speak plainly: no Python types in its help, no jargon in its errors."""

import logging
import re
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

VERBOSE_HELP = "Say what is decided, and why, on standard error."
_SAME_FORMAT = {"table": "text", "text": "table"}
_VALUE_NAMES = {"int": "N", "float": "NUMBER", "str": "TEXT", "list": "TEXT"}
_JARGON = {
    r"^Value error, ": "",
    r"^Input should be a valid integer.*": "it should be a whole number",
    r"^Input should be a valid number.*": "it should be a number",
    r"^Input should be greater than or equal to": "it should be at least",
    r"^Input should be less than or equal to": "it should be at most",
    r"^Input should": "it should",
}


def be_verbose(wanted: bool) -> None:
    if wanted:
        for package in "scorer", "vision":
            logging.getLogger(package).setLevel(logging.DEBUG)


class PlainCommand(TyperCommand):
    """It also takes `--verbose`, and either of `text` and `table` as its format for people.

    Contexts and formatters are typed Any, as Typer's releases take them from different packages.
    """

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        try:
            return super().parse_args(ctx, _in_own_words(self.params, args[:end]) + args[end:])
        except typer.BadParameter as error:
            for jargon, plain in _JARGON.items():
                error.message = re.sub(jargon, plain, error.message)
            raise

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = [param for param in self.params if not isinstance(param, TyperOption)]
        names = [(_argument_name(param), param.required) for param in arguments]
        return ["[OPTIONS]", *(name if required else f"[{name}]" for name, required in names)]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        _write_parameters(self.get_params(ctx), ctx, formatter)


class PlainGroup(TyperGroup):
    """The same for a group, whose own options are those of the command that it runs by default."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        end = next((place for place, word in enumerate(args) if word in self.commands), len(args))
        return super().parse_args(ctx, _in_own_words(self.params, args[:end]) + args[end:])

    def format_options(self, ctx: Any, formatter: Any) -> None:
        _write_parameters(self.get_params(ctx), ctx, formatter)
        self.format_commands(ctx, formatter)


def make_plain(app: typer.Typer) -> None:
    """Applies to the commands that are registered by now, those of groups too."""
    for command in app.registered_commands:
        command.cls = PlainCommand
        command.short_help = _first_paragraph(command.help or command.callback.__doc__)
    for group in app.registered_groups:
        if group.typer_instance:
            make_plain(group.typer_instance)
            group.cls = PlainGroup
            group.short_help = _first_paragraph(group.help or group.typer_instance.info.help)


def _in_own_words(params: list[Any], words: list[str]) -> list[str]:
    """Without `--verbose`, which is obeyed here, and with the format as the command spells it."""
    be_verbose("--verbose" in words)
    words = [word for word in words if word != "--verbose"]
    own = next((param.default for param in params if "--format" in param.opts), None)
    other = _SAME_FORMAT.get(str(own))
    for place, word in enumerate(words if other else ()):
        if word == f"--format={other}" or words[place - 1 : place + 1] == ["--format", other]:
            words[place] = word.replace(str(other), str(own))
    return words


def _write_parameters(params: list[Any], ctx: Any, formatter: Any) -> None:
    arguments, options = [], []
    for param in params:
        if (row := param.get_help_record(ctx)) is None:
            continue
        name, meaning = row[0], _without_range(row[1])
        if isinstance(param, TyperOption):
            options.append((re.sub("<(.*)>", _value_name, name), meaning))
        else:
            arguments.append((_argument_name(param), meaning))
    options.insert(-1, ("--verbose", VERBOSE_HELP))
    for title, rows in ("Arguments", arguments), ("Options", options):
        if rows:
            with formatter.section(title):
                formatter.write_dl(rows)


def _first_paragraph(text: str | None) -> str | None:
    """For the list of commands, which would otherwise cut it off at the line's end."""
    return " ".join(text.split("\n\n")[0].split()) if text else None


def _argument_name(param: Any) -> str:
    name = re.sub(r"[][.]", "", param.metavar or param.name.upper())
    return name if param.nargs == 1 else f"{name}..."


def _value_name(shown: re.Match[str]) -> str:
    """From "<int range>" to "N". Choices stay."""
    kind = re.split(r"[ \[]", shown[1])[0]
    return shown[1] if "|" in shown[1] else _VALUE_NAMES.get(kind, kind.upper())


def _without_range(meaning: str) -> str:
    """A range such as "0<=x<=65535" is left for the error message to explain."""
    return re.sub(r"(; )?[-\d.e+]*(<=?)?x[<>]=?[-\d.e+]+", "", meaning).replace("  []", "")
