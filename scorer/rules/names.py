"""Players' names: what is allowed, and when two are the same."""

import re
import unicodedata

from scorer.rules.errors import InvalidMoveError

LONGEST_NAME = 60

_SEPARATORS = re.compile(r"[\s_\-\u2010-\u2015]+")
# These reorder the text that follows a name. Joiners stay: scripts and emoji need them.
_OVERRIDES = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def clean_name(name: str) -> str:
    """The name as it is shown. Raises `InvalidMoveError` if it cannot be shown safely."""
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    if len(name) > LONGEST_NAME:
        raise InvalidMoveError(f"a name may have at most {LONGEST_NAME} characters")
    if any(unicodedata.category(char) in ("Cc", "Cs") or char in _OVERRIDES for char in name):
        raise InvalidMoveError(f"the name {name!r} holds a control character")
    if not name_key(name):
        raise InvalidMoveError("a player needs a name")
    return name


def name_key(name: str) -> str:
    """Equal for names that differ only in letter case, spacing, hyphens or unseen marks."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    seen = "".join(char for char in folded if unicodedata.category(char) != "Cf")
    return _SEPARATORS.sub(" ", seen).strip()
