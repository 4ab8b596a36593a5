"""The root of the errors that are a user's to mend."""

from typing import Self


class SwineherdError(Exception):
    """Input that cannot be used. The message names the cause and is fit to show as it is.

    Its notes are advice for someone at a terminal, which the page leaves out.
    """

    def advising(self, advice: str) -> Self:
        self.add_note(advice)
        return self

    @property
    def with_advice(self) -> str:
        return "; ".join([str(self), *getattr(self, "__notes__", ())])
