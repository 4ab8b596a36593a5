"""Turns a typed line into what it asks for."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from scorer.rules import (
    Banked,
    Called,
    Corrected,
    Event,
    HandedOver,
    Inserted,
    InvalidMoveError,
    Joined,
    Left,
    Redone,
    Removed,
    Renamed,
    Reseated,
    Skipped,
    State,
    Thrown,
    Undone,
)
from scorer.scorepad import words

HELP = """\
Play
  throw POSE POSE       or just the poses: "trotter side_dot", "t d", "td"
                        d side_dot   n side_no_dot   r razorback
                        t trotter    s snouter       j leaning_jowler
  pig out (po)   oinker (o)   piggyback (pb)   photo FILE
  bank (b)       undo (u)     redo
  call PLAYER THROW     a Hog Call; for a mixed combo, give both poses
Look
  score   pad (the turns, with move numbers)   advise   chances
Mend, by move number
  handover N            from throw N on it was the next player
  correct N POSE POSE   remove N
  insert N MOVE         a throw, bank or call, just before move N
                        End with "reassign" to deal the later turns out afresh.
Players
  join NAME      leave NAME     skip     rename NAME to NEW     order A, B, C
quit (q) stops. Every move is already saved.\
"""


class Request(Enum):
    """What changes nothing in the game."""

    HELP = auto()
    SCORE = auto()
    PAD = auto()
    ADVISE = auto()
    CHANCES = auto()
    QUIT = auto()


class Confirmed(NamedTuple):
    """An edit to make even if it upsets what followed."""

    edit: Event


Command = Event | Confirmed | Request | Path

_ALONE: dict[str, Event | Request] = {
    "bank": Banked(),
    "undo": Undone(),
    "redo": Redone(),
    **{request.name.lower(): request for request in Request},
}
_SHORT = {
    "b": "bank", "u": "undo", "h": "help", "?": "help", "q": "quit", "exit": "quit", "c": "call",
    "scores": "score", "scorepad": "pad", "hint": "advise", "fix": "correct", "next": "handover",
    "reseat": "order", "hogcall": "call",
}  # fmt: skip
_COMMENT = re.compile(r'("[^"]*")|\s#(?:\s.*)?$')
_OPTION = re.compile(r"(?i)(.*?)\s+(confirm|reassign)")


def is_blank(line: str) -> bool:
    """Whether it is empty or only a comment."""
    return not line.strip() or line.lstrip().startswith("#")


def parse(line: str, state: State) -> Command:
    """Raises `InvalidMoveError`, saying what was probably meant."""
    line = _COMMENT.sub(lambda found: found[1] or "", line).strip()
    try:
        return _command(line, state)
    except InvalidMoveError:
        # "#2" may be part of a name, so it begins a comment only if nothing else makes sense.
        if "#" in line:
            with suppress(InvalidMoveError):
                return _command(line[: line.rindex("#")].strip(), state)
            with suppress(InvalidMoveError):
                return _command(line[: line.index("#")].strip(), state)
        raise


def _command(line: str, state: State) -> Command:
    line = re.sub(r"(?i)^(hand|hog)\s+(?=over|call)", r"\1", line)
    first, rest = _first_word(line)
    verb = _SHORT.get(words.squashed(first), words.squashed(first))
    if verb in _ALONE:
        if rest:
            raise InvalidMoveError(f"nothing may follow {verb!r}")
        return _ALONE[verb]
    if verb in _EDITS:
        return _edit(verb, rest, state)
    if verb in _VERBS:
        return _VERBS[verb](rest, state)
    for throw in line, *([rest] if verb == "t" else []):
        with suppress(InvalidMoveError):
            return Thrown(words.read_throw(throw))
    if words.about_pigs(first) or (len(verb) == 1 and verb in "dnrtsj"):
        return Thrown(words.read_throw(line))
    hint = words.suggestion(first, [*_ALONE, *_EDITS, *_VERBS, *words.SPELLINGS])
    raise InvalidMoveError(f"unknown command {first[:40]!r}{hint or '; help lists the commands'}")


def _first_word(text: str) -> tuple[str, str]:
    first, *rest = text.split(maxsplit=1) or [""]
    return first, "".join(rest)


def _photo(text: str, _: State) -> Path:
    if not text:
        raise InvalidMoveError("say which file, as in 'photo IMG_1.jpg'")
    # A file dropped on a terminal arrives quoted, or with its spaces escaped.
    for name in text, words.unquoted(text), re.sub(r"\\(.)", r"\1", text):
        with suppress(OSError, RuntimeError):
            if Path(name).expanduser().exists():
                return Path(name).expanduser()
    raise InvalidMoveError(f"{words.unquoted(text)}: no such file")


def _call(text: str, state: State) -> Called:
    refusal = None
    for player, rest in words.leading_players(text, state):
        try:
            return Called(player, words.read_call(rest))
        except InvalidMoveError as error:
            refusal = refusal or error
    if refusal:
        raise refusal
    name = text.split()
    while len(name) > 1 and words.about_pigs(name[-1]):
        name.pop()
    words.read_player(" ".join(name), state)
    raise InvalidMoveError("a call is 'call PLAYER THROW'")


def _rename(text: str, state: State) -> Renamed:
    for player, rest in words.leading_players(text, state):
        if name := re.sub(r"(?i)^to(\s+|$)", "", rest):
            return Renamed(player, words.unquoted(name))
    words.read_player(re.split(r"(?i)\sto\s|,", text)[0], state)
    raise InvalidMoveError("say the new name, as in 'rename Ann to Annie'")


def _order(text: str, state: State) -> Reseated:
    order = []
    while text:
        found = next(words.leading_players(text, state), None)
        player, text = found or (words.read_player(text.split(",")[0], state), "")
        order.append(player)
    return Reseated(tuple(order))


def _skip(text: str, state: State) -> Skipped:
    return Skipped(words.read_player(text, state) if text else state.turn.player)


def _edit(verb: str, text: str, state: State) -> Event | Confirmed:
    options = set()
    while option := _OPTION.fullmatch(text):
        text = option[1]
        options.add(option[2].lower())
    number, rest = _first_word(text)
    if not re.fullmatch("[0-9]{1,12}", number):
        raise InvalidMoveError(f"{verb!r} needs a move's number first; 'pad' shows the numbers")
    if rest and verb in ("remove", "handover"):
        raise InvalidMoveError(f"{verb!r} takes only a move's number")
    edit = _EDITS[verb](int(number), rest, state)
    if "reassign" in options and not isinstance(edit, HandedOver):
        edit = replace(edit, reassign=True)
    return Confirmed(edit) if "confirm" in options else edit


def _insert(before: int, text: str, state: State) -> Inserted:
    verb = words.squashed(_first_word(text)[0])
    move = None if not text or verb in _EDITS else _command(text, state)
    if not isinstance(move, Thrown | Banked | Called):
        raise InvalidMoveError("a throw, bank or call can be inserted, as in 'insert 5 bank'")
    return Inserted(before, move)


def _correct(target: int, text: str, _: State) -> Corrected:
    return Corrected(target, words.read_throw(re.sub(r"(?i)^(to|throw)\s", "", text)))


_VERBS: dict[str, Callable[[str, State], Command]] = {
    "throw": lambda text, _: Thrown(words.read_throw(text)),
    "photo": _photo,
    "call": _call,
    "join": lambda text, _: Joined(words.unquoted(text)),
    "leave": lambda text, state: Left(words.read_player(text, state)),
    "skip": _skip,
    "rename": _rename,
    "order": _order,
}
_EDITS: dict[str, Callable[[int, str, State], Corrected | Removed | Inserted | HandedOver]] = {
    "correct": _correct,
    "remove": lambda target, *_: Removed(target),
    "insert": _insert,
    "handover": lambda target, *_: HandedOver(target),
}
