"""Why a move is refused."""

from vision.common.errors import SwineherdError


class InvalidMoveError(SwineherdError, ValueError):
    """The move makes no sense in any game: an unknown pose, an empty name."""


class IllegalMoveError(SwineherdError, ValueError):
    """The move is well formed, but the rules do not allow it now."""
