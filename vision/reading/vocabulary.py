"""What people call the poses and the throws: in a game, a tally or a dataset."""

import re
import unicodedata
from functools import lru_cache

from vision.reading.pigs import Pose

_SIDE = "(on)?(siders?|side)?"
_SPELLINGS = {
    "sidedot": f"{_SIDE}(with)?dot(ted)?{_SIDE}(up)?",
    "sidenodot": f"{_SIDE}((no|non|without|wo)dot|dot{_SIDE}down){_SIDE}",
    "leaningjowler": "(leaning?)?jowler",
    "doubleleaningjowler": "double(leaning?)?jowler",
    "oinker": "making?bacon|touching",
}
_NICKNAMES = {
    "dot": "spot",
    "nodot": "plain|blank",
    "razorback": "onback|razor$",
    "trotter": "standing|trot$",
    "snouter": "snout$",
    "oinker": "touch$",
    "piggyback": "stacked",
}
_POSES = {pose.replace("_", ""): pose for pose in Pose}


def squeezed(text: str) -> str:
    """The same for any letter case, spacing and punctuation. The functions below take this."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


@lru_cache(maxsize=4096)
def usual(word: str, *, nicknames: bool = False) -> str:
    """The rules' name, squeezed: "oinker" for "makinbacon". Other words stay as they are.

    Allow `nicknames` only where the word must be about pigs, as a team may be called Spot.
    """
    for name, forms in _NICKNAMES.items() if nicknames else ():
        word = re.sub(forms, name, word)
    return next((name for name, forms in _SPELLINGS.items() if re.fullmatch(forms, word)), word)


def pose_spelt(word: str, *, nicknames: bool = False) -> Pose | None:
    return _POSES.get(usual(word, nicknames=nicknames))
