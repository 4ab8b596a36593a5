"""One sitting at a game, from the first line printed to the exit status."""

from collections.abc import Callable

from scorer.scorepad.pad import Scorepad
from vision.common.invocation import PROGRAM


def sit_down(
    pad: Scorepad, recorded: Callable[[Scorepad], None] | None = None, types: bool = True
) -> int:
    """Plays what is `recorded`, and then with `types` the lines that come. Returns the status."""
    console, game = pad.console, pad.game
    pad.begin()
    try:
        if recorded:
            pad.prints_each_move = True
            recorded(pad)
            pad.prints_each_move = False
        if types:
            pad.run()
    except KeyboardInterrupt:
        if not console.interactive:
            raise
        console.say("")
    if console.interactive and not game.state.over:
        console.say(f"Saved. `{PROGRAM} game --resume {game.id}` goes on from here.")
    return int(console.troubled)
