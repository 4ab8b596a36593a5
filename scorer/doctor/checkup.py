"""What a check says, and how it is printed for a bug report."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from scorer.terminal import printable
from vision.errors import SwineherdError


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
    """However one check fails, the others still run."""
    try:
        yield from check()
    except ImportError as error:
        yield Checkup(Health.FAILED, f"not checked: {error}", "Mend the install first.")
    except SwineherdError as error:
        yield Checkup(Health.FAILED, str(error), advice)
    except Exception as error:
        yield Checkup(Health.FAILED, f"{type(error).__name__}: {error}", advice)
