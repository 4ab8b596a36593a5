"""One sitting at a game, from the first line printed to the exit status."""

from typing import TYPE_CHECKING

from scorer.scorepad.console import Console
from scorer.scorepad.pad import Scorepad
from scorer.scorepad.photos import PhotoThrows
from scorer.scorepad.settling import Unsure
from scorer.storage import GameStore, SavedGame
from vision.common.invocation import PROGRAM

if TYPE_CHECKING:
    from scorer.scorepad.album import Album
    from scorer.scorepad.video_game import VideoJob


def sit_down(
    store: GameStore,
    game: SavedGame,
    console: Console,
    album: "Album | None" = None,
    model: str | None = None,
    video: "VideoJob | None" = None,
    unsure: Unsure | None = None,
) -> int:
    """Plays the video or the album, or else the commands that come in. Returns the exit status."""
    pad = Scorepad(game, console, PhotoThrows(console, store.pictures, model, unsure))
    pad.begin()
    try:
        # These two load the picture libraries, which a typed game does without.
        if video:
            from scorer.scorepad.video_game import VideoGame

            VideoGame(video, pad, unsure).play()
        elif album:
            from scorer.scorepad.album_game import AlbumGame

            AlbumGame(album, pad).play()
        if video is None and (album is None or console.interactive):
            pad.run()
    except KeyboardInterrupt:
        if not console.interactive:
            raise
        console.say("")
    if console.interactive and not game.state.over:
        console.say(f"Saved. `{PROGRAM} game --resume {game.id}` goes on from here.")
    return int(console.troubled)
