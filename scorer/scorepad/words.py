"""Poses, throws and players, as people type them."""

import difflib
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from scorer.rules import InvalidMoveError, State, Throw, ThrowName
from scorer.rules.names import name_key
from vision.reading import Pose

_POSES = {pose.value.replace("_", ""): pose for pose in Pose} | {
    short: pose
    for pose, shorts in {
        Pose.SIDE_DOT: "d dot dotup",
        Pose.SIDE_NO_DOT: "n nodot dotdown",
        Pose.RAZORBACK: "r razor",
        Pose.TROTTER: "t trot",
        Pose.SNOUTER: "s snout",
        Pose.LEANING_JOWLER: "j lj jowler",
    }.items()
    for short in shorts.split()
}
_THROWS = {name.value.replace("_", ""): name for name in ThrowName} | {
    "o": ThrowName.OINKER,
    "makinbacon": ThrowName.OINKER,
    "makingbacon": ThrowName.OINKER,
    "pb": ThrowName.PIGGYBACK,
    "po": ThrowName.PIG_OUT,
    "doublejowler": ThrowName.DOUBLE_LEANING_JOWLER,
    "jowler": ThrowName.LEANING_JOWLER,
}
SPELLINGS = (*(pose.value for pose in Pose), *(name.value for name in ThrowName), "jowler")
_PARTS = frozenset({*_POSES, *_THROWS, "side", "no", "leaning", "double", "pig", "out"})
_QUOTED = re.compile(r"""\s*(?:"([^"]+)"|'(.+?)'|“([^”]+)”)(?=[\s,]|$)""")
_MOST_WORDS = 12


def squashed(text: str) -> str:
    """The same for any letter case, spacing and punctuation."""
    return "".join(_words(text))


def suggestion(typed: str, known: Iterable[str]) -> str:
    """The end of a message: "; did you mean 'bank'?", or nothing."""
    spelt = {name_key(word): word for word in known}
    close = difflib.get_close_matches(name_key(typed), spelt, n=1)
    return f"; did you mean {spelt[close[0]]!r}?" if close else ""


def unquoted(text: str) -> str:
    quoted = _QUOTED.fullmatch(text.strip())
    return quoted[quoted.lastindex or 0] if quoted else text.strip()


def about_pigs(text: str) -> bool:
    """Whether it is meant as a throw, spelt right or not."""
    return any(len(word) > 2 and word in _PARTS for word in _words(text))


def read_throw(text: str) -> Throw:
    """Two poses, or a name that settles both: "pig out", "oinker". Raises `InvalidMoveError`."""
    if throw := _two_poses(text):
        return throw
    name = _THROWS.get(squashed(text))
    if name and (name.busts or name.startswith("double_") or name is ThrowName.MIXED_COMBO):
        return Throw.named(name)
    if name is ThrowName.SIDER:
        raise InvalidMoveError("which side? say side_dot side_dot (dd), or twice side_no_dot (nn)")
    raise _puzzled(text, "a throw is two poses, as in 'throw trotter side_dot'")


def read_call(text: str) -> Throw:
    """A throw by name, or by its two poses. Raises `InvalidMoveError`."""
    key = squashed(text)
    if name := _THROWS.get(key) or _THROWS.get(squashed(_POSES.get(key, ""))):
        return Throw.named(name)
    if throw := _two_poses(re.sub(r"(?i)^\s*mixed[\s_-]*combo", "", text)):
        return throw
    raise _puzzled(text, "a call names a throw, as in 'sider' or 'trotter snouter'")


def read_player(text: str, state: State) -> int:
    """Raises `InvalidMoveError`."""
    for name in text, unquoted(text):
        if (player := state.find(name)) is not None:
            return player
    if not text.strip():
        raise InvalidMoveError("say which player")
    names = [player.name for player in state.players]
    raise InvalidMoveError(f"there is no player called {unquoted(text)!r}{suggestion(text, names)}")


def leading_players(text: str, state: State) -> Iterator[tuple[int, str]]:
    """Each player whose name begins the text, the longest name first, with what follows it."""
    if quoted := _QUOTED.match(text):
        with suppress(InvalidMoveError):
            yield read_player(quoted[0], state), text[quoted.end() :].lstrip(" \t,")
    for word in reversed(list(re.finditer(r"[^\s,]+", text))[: 4 * _MOST_WORDS]):
        if (player := state.find(text[: word.end()])) is not None:
            yield player, text[word.end() :].lstrip(" \t,")


def _words(text: str) -> list[str]:
    return re.sub("[+,&()]", " ", re.sub("['’]", "", name_key(text))).split()


def _two_poses(text: str) -> Throw | None:
    words = _words(text)[:_MOST_WORDS]
    if len(words) == 1 and len(words[0]) == 2:
        words = list(words[0])
    for split in range(1, len(words)):
        rest = words[split + (words[split] == "and") :]
        first, second = _POSES.get("".join(words[:split])), _POSES.get("".join(rest))
        if first and second:
            return Throw(first, second)
    return None


def _puzzled(text: str, usage: str) -> InvalidMoveError:
    for word in text.split()[:_MOST_WORDS]:
        if not _PARTS.issuperset(_words(word)) and squashed(word) not in _PARTS:
            hint = suggestion(word, SPELLINGS) or f"; the poses are {', '.join(Pose)}"
            return InvalidMoveError(f"{word[:40]!r} is not a pose or a throw{hint}")
    if "side" in _words(text) and not {"dot", "nodot"} & set(_words(text)):
        return InvalidMoveError("which side? say side_dot (d) or side_no_dot (n)")
    return InvalidMoveError(usage)
