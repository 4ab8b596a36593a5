"""What a check says, and how it is printed for a bug report."""

import platform
import re
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from scorer.text.terminal import printable
from vision.common.errors import SwineherdError

_OUR_CODE = tuple(str(Path(__file__).parents[2] / package) for package in ("scorer", "vision"))


class Health(StrEnum):
    GOOD = "ok"
    POOR = "warn"
    FAILED = "FAIL"


@dataclass(frozen=True)
class Checkup:
    health: Health
    found: str
    advice: str = ""

    def lines(self, subject: str) -> list[str]:
        """Without the user's name, which their home folder would give away."""
        lines = [f"{self.health:<5} {subject:<12} {self.found}"]
        lines += [f"{'':<18} -> {step}" for step in self.advice.splitlines()]
        home = Path.home()
        if home != home.parent:
            lines = [re.sub(rf"{re.escape(str(home))}(?=[/\\ ]|$)", "~", line) for line in lines]
        return list(map(printable, lines))


def guarded(check: Callable[[], Iterator[Checkup]], advice: str) -> Iterator[Checkup]:
    """However one check fails, the others still run. `advice` is for the failures foreseen."""
    try:
        yield from check()
    except ImportError as error:
        yield Checkup(Health.FAILED, f"not checked: {error}", "Mend the install first.")
    except SwineherdError as error:
        yield Checkup(Health.FAILED, str(error), advice)
    except Exception as error:
        yield _unforeseen(error)


def _unforeseen(error: Exception) -> Checkup:
    """Names the line that failed, since no advice about the user's files could be true of it."""
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if frame.filename.startswith(_OUR_CODE)]
    place = (ours or frames)[-1]
    found = f"{type(error).__name__}: {error} ({Path(place.filename).name}, line {place.lineno})"
    advice = (
        f"This is a fault in Swineherd, or it does not suit Python {platform.python_version()} "
        "or a library's version above. Leave your games as they are.\n"
        "Get the newest Swineherd, whose launcher installs tested versions, or report this output."
    )
    return Checkup(Health.FAILED, found, advice)
