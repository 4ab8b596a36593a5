"""A game from a video or a folder of photos, with its progress and its questions in a terminal."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self

from rich.progress import Progress

from scorer.annotating.annotated import check_target, write_annotated
from scorer.annotating.storyboard import Storyboard
from scorer.photos.progress import progress_bar
from scorer.referee.sources.album import Album
from scorer.referee.sources.album_game import AlbumGame
from scorer.referee.sources.feed import Watching, load_watcher
from scorer.referee.sources.files import KnownFile
from scorer.referee.sources.recording import Recording
from scorer.referee.sources.video import LEAD_IN, VideoFeed
from scorer.rules import State
from scorer.scorepad import display
from scorer.scorepad.asking import UnsettledError
from scorer.scorepad.pad import Scorepad
from scorer.scorepad.words import squashed
from scorer.storage.models import chosen_model
from vision.cameras.frame import Frame
from vision.common.errors import SwineherdError
from vision.common.invocation import PROGRAM
from vision.watching.settings import Settings


@dataclass(frozen=True)
class VideoJob:
    recording: Recording
    watcher: Watching
    annotate: Path | None = None

    @classmethod
    def prepare(
        cls, files: Sequence[Path], model: str | None, settings: Settings, annotate: Path | None
    ) -> Self:
        """Raises `SwineherdError` for whatever can be seen to be wrong before a game is begun."""
        recording = Recording(files)
        if annotate:
            check_target(annotate, recording)
        return cls(recording, load_watcher(chosen_model(model), settings), annotate)


def play_video(pad: Scorepad, job: VideoJob) -> None:
    """Raises `SwineherdError`, as at a question that nobody answers."""
    table, game, recording, bar = pad.table, pad.game, job.recording, progress_bar()
    # The annotated copy marks the pigs from the very start.
    feed = VideoFeed(table, job.watcher, recording, float("inf") if job.annotate else LEAD_IN)
    storyboard = Storyboard(State.opening(game.setup))

    if table.halt:
        with table.acting():
            table.pause(False)  # As the page left it. A terminal has no Resume.

    def settle_while(is_held_up: Callable[[], object]) -> None:
        while is_held_up():
            table.tick()
            if table.trouble:
                raise table.trouble
            if question := table.question:
                bar.stop()  # It would write over the prompt.
                pad.asker.settle(question)
                bar.start()

    try:
        with _showing_progress(bar, "Watching", recording) as advance:
            settle_while(lambda: feed.must_wait)
            while feed.step() and feed.frame:
                advance(feed.frame)
                if job.annotate:
                    storyboard.see(feed.frame.time, job.watcher.view)
                settle_while(lambda: feed.must_wait)
            feed.finish()
            settle_while(lambda: table.trouble or table.question)
    except UnsettledError as error:
        raise SwineherdError(
            f"{error}. To go on, run this again with --resume {game.id}: in a terminal to be "
            "asked, or with --unsure guess."
        ) from None
    feed.conclude()
    pad.console.narrate("", *display.scorepad(game), display.standing(game.state))
    if job.annotate:
        storyboard.date_the_moves(game, feed.times())
        with _showing_progress(bar, f"Writing {job.annotate.name}", recording) as advance:
            write_annotated(job.annotate, recording, storyboard, advance)


def play_album(pad: Scorepad, album: Album) -> None:
    """Raises `SwineherdError`, as at a question that nobody answers."""

    def settle() -> None:
        try:
            pad.asker.settle_all()
        except UnsettledError as error:
            raise UnsettledError(
                f"{error}. Settle it in a terminal or with `{PROGRAM} label`, take the file away, "
                f"or type the throw into `{resume}`"
            ) from None

    resume = f"{PROGRAM} game --resume {pad.game.id}"
    try:
        AlbumGame(pad.table, album, settle, partial(_banked_after, pad)).play(pad.scorer)
    except UnsettledError as error:
        raise SwineherdError(f'{error}. To go on: {resume} --photos "{album.folder}"') from None


def _banked_after(pad: Scorepad, photo: KnownFile) -> bool:
    state, console = pad.game.state, pad.console
    question = f"Did {state.name(state.turn.player)} bank {state.turn_points}? [y/N/quit] "
    while (line := console.read(question)) is not None:
        answer = squashed(line.partition("#")[0])
        if answer in ("q", "quit"):
            break
        if line.lstrip().startswith("#"):
            continue
        if answer in ("y", "yes", "b", "bank", "", "n", "no"):
            return answer.startswith(("y", "b"))
        if not console.interactive:
            raise UnsettledError(f"{line[:40]!r} is not y or n, for a bank after {photo.name}")
        console.refuse("answer y or n")
    raise UnsettledError(
        f"nobody said whether there was a bank after {photo.name}. Answer in a terminal, pipe in "
        "y or n for each scoring throw, or give each turn a subfolder"
    )


@contextmanager
def _showing_progress(
    bar: Progress, what: str, recording: Recording
) -> Iterator[Callable[[Frame], None]]:
    with bar:
        task = bar.add_task(what, total=sum(recording.durations) or None)
        yield lambda frame: bar.update(task, completed=frame.time)
        bar.remove_task(task)
