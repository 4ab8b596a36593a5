"""Poses, throws and players, as people type them."""

import difflib
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from scorer.rules import InvalidMoveError, State, Throw, ThrowName
from scorer.rules.names import name_key
from vision.reading import Pose
from vision.reading.vocabulary import pose_spelt, squeezed, usual

_INITIALS = {
    "d": "dot", "n": "nodot", "r": "razorback", "t": "trotter", "s": "snouter", "j": "jowler",
    "lj": "jowler", "o": "oinker", "pb": "piggyback", "po": "pigout",
}  # fmt: skip
_THROWS = {squeezed(name): name for name in ThrowName}
SPELLINGS = (*(pose.value for pose in Pose), *(name.value for name in ThrowName), "jowler")
_PARTS = "side", "no", "leaning", "double", "pig", "out"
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
    return any(len(word) > 2 and _is_part(word) for word in _words(text))


def read_throw(text: str) -> Throw:
    """Two poses, or a name that settles both: "pig out", "oinker". Raises `InvalidMoveError`."""
    if throw := _two_poses(text):
        return throw
    name = _throw_name(squashed(text))
    if name and (name.busts or name.startswith("double_") or name is ThrowName.MIXED_COMBO):
        return Throw.named(name)
    if name is ThrowName.SIDER:
        raise InvalidMoveError("which side? say side_dot side_dot (dd), or twice side_no_dot (nn)")
    raise _puzzled(text, "a throw is two poses, as in 'throw trotter side_dot'")


def read_call(text: str) -> Throw:
    """A throw by name, or by its two poses. Raises `InvalidMoveError`."""
    if name := _throw_name(squashed(text)):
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


def _pose(word: str) -> Pose | None:
    return pose_spelt(_INITIALS.get(word, word), nicknames=True)


def _throw_name(word: str) -> ThrowName | None:
    return _THROWS.get(usual(_INITIALS.get(word, word), nicknames=True))


def _is_part(word: str) -> bool:
    """Whether it is a pose or a throw, or one word of one."""
    return bool(word in _PARTS or _pose(word) or _throw_name(word))


def _two_poses(text: str) -> Throw | None:
    words = _words(text)[:_MOST_WORDS]
    if len(words) == 1 and len(words[0]) == 2:
        words = list(words[0])
    for split in range(1, len(words)):
        rest = words[split + (words[split] == "and") :]
        first, second = _pose("".join(words[:split])), _pose("".join(rest))
        if first and second:
            return Throw(first, second)
    return None


def _puzzled(text: str, usage: str) -> InvalidMoveError:
    for word in text.split()[:_MOST_WORDS]:
        if not all(map(_is_part, _words(word))) and not _is_part(squashed(word)):
            hint = suggestion(word, SPELLINGS) or f"; the poses are {', '.join(Pose)}"
            return InvalidMoveError(f"{word[:40]!r} is not a pose or a throw{hint}")
    if "side" in _words(text) and not {"dot", "nodot"} & set(_words(text)):
        return InvalidMoveError("which side? say side_dot (d) or side_no_dot (n)")
    return InvalidMoveError(usage)
