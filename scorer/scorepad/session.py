"""One sitting at a game, from the first line printed to the exit status."""

from typing import TYPE_CHECKING

from scorer.scorepad.console import Console
from scorer.scorepad.pad import Scorepad
from scorer.scorepad.photos import PhotoThrows
from scorer.storage import GameStore, SavedGame

if TYPE_CHECKING:
    from scorer.scorepad.album import Album


def sit_down(
    store: GameStore,
    game: SavedGame,
    console: Console,
    album: "Album | None" = None,
    model: str | None = None,
) -> int:
    """Plays the album, or else the commands that come in. Returns the exit status."""
    pad = Scorepad(game, console, PhotoThrows(console, store.pictures, model))
    pad.begin()
    try:
        if album:
            from scorer.scorepad.recorded import RecordedGame  # Loads the picture libraries.

            RecordedGame(album, pad).play()
        if album is None or console.interactive:
            pad.run()
    except KeyboardInterrupt:
        if not console.interactive:
            raise
        console.say("")
    if console.interactive and not game.state.over:
        console.say(f"Saved. `swineherd game --resume {game.id}` goes on from here.")
    return int(console.troubled)
