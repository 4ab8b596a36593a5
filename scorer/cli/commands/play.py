"""`swineherd play`"""

import sys
import time
import webbrowser
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from scorer.cli.options import FinalRound, HogCall, Target
from scorer.text.terminal import warn

if TYPE_CHECKING:
    from scorer.live.game import LiveGame
    from scorer.rules import Setup
    from scorer.web.hosting import Hosted

_TRIES, _TRY_EVERY_S = 100, 0.2


def register(app: typer.Typer) -> None:
    app.command()(play)


def play(
    source: Annotated[
        str | None,
        typer.Option(
            "--source",
            metavar="SOURCE",
            help="A camera's number, a stream URL, a video file, 'browser' or 'none'. "
            "By default the camera last chosen on the page, or camera 0.",
        ),
    ] = None,
    players: Annotated[
        str | None, typer.Option(metavar="A,B,...", help="Start at once, with these names.")
    ] = None,
    demo: Annotated[
        bool, typer.Option("--demo", help="Play a bundled, rendered video. Nothing is saved.")
    ] = False,
    port: Annotated[
        int | None,
        typer.Option(metavar="N", min=0, max=65535, help="By default 7447, or the next free one."),
    ] = None,
    lan: Annotated[
        bool, typer.Option("--lan", help="Let phones and TVs on this network join, by a QR code.")
    ] = False,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
    hog_call: HogCall = False,
    target: Target = None,
    final_round: FinalRound = False,
    mirror: Annotated[
        Literal["auto", "yes", "no"] | None,
        typer.Option(help="Whether the source swaps left and right."),
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="DIR", help="A model's folder or name.")
    ] = None,
) -> None:
    """Play in the browser, with a camera that keeps the score.

    If a game is running already, its page is opened. Quit in the menu, or Ctrl-C, stops it.
    """
    if demo and source is not None:
        raise typer.BadParameter("--demo plays its own video, so it takes no --source")
    if players is None and not demo and (hog_call or final_round or target):
        raise typer.BadParameter("house rules need --players; or choose them on the page")
    from scorer.live.commands import Mark
    from scorer.live.demo import DemoGame
    from scorer.live.demo_film import Demo
    from scorer.live.folder_lock import FolderInUseError
    from scorer.live.game import LiveGame, LoadedModel
    from scorer.storage.home import home
    from scorer.storage.models import chosen_model
    from scorer.teaching.service import TrainingService
    from scorer.web.hosting import hosting
    from scorer.web.serve import open_in_browser, until_interrupted
    from vision.watching.settings import Mirror

    script = Demo.load() if demo else None
    if script:
        players = ",".join(script.players) if players is None else players
        target = target or script.target
    setup = None if players is None else _setup(players, target, final_round, hog_call)
    with until_interrupted(), ExitStack() as stack:
        loaded = LoadedModel.load(chosen_model(model))
        folder = Path(stack.enter_context(TemporaryDirectory())) if demo else home()
        keys = folder / "lan"
        try:
            live = (
                DemoGame(loaded, script.video, script.pen)
                if script
                else _once_free(lambda: LiveGame(loaded, folder, source))
            )
        except FolderInUseError as running:
            # The running game cannot be given this command's wishes.
            wishes = source, players, port, mirror, model
            if no_browser or lan or wishes.count(None) < len(wishes) or not running.address:
                raise
            _open_page(running.address, keys)
            return
        stack.callback(live.close)
        training = stack.enter_context(closing(TrainingService(live)))
        hosted = stack.enter_context(hosting(live, training, keys, port, shared=lan))
        if mirror:
            live.do(Mark(mirror=Mirror(mirror)))
        if setup:
            live.seat(setup)
        _announce(hosted)
        if not no_browser:
            open_in_browser(hosted.address)
        live.run(warn)


def _once_free(start: Callable[[], "LiveGame"]) -> "LiveGame":
    """Waits for another server that is just starting, or just stopping."""
    from scorer.live.folder_lock import FolderInUseError

    for _ in range(_TRIES):
        try:
            return start()
        except FolderInUseError as running:
            if running.address:
                raise
            time.sleep(_TRY_EVERY_S)
    return start()


def _open_page(address: str, keys: Path) -> None:
    from scorer.web.lan import kept_secret

    if secret := kept_secret(keys):  # It is asked for if the game is being shared.
        address += f"?key={secret}"
    print(address, flush=True)
    print("Swineherd is running already. Opening its page.", file=sys.stderr, flush=True)
    webbrowser.open(address)


def _setup(players: str, target: int | None, final_round: bool, hog_call: bool) -> "Setup":
    from scorer.rules import InvalidMoveError
    from scorer.scorepad.console import Console
    from scorer.scorepad.setting_up import Wishes

    try:
        return Wishes(players, None, target, final_round, hog_call).setup(Console(as_json=False))
    except InvalidMoveError as error:
        raise typer.BadParameter(str(error), param_hint="--players") from None


def _announce(hosted: "Hosted") -> None:
    import segno

    print(hosted.address, flush=True)
    if invitation := hosted.invitation:
        print(f"Other devices: {invitation.link}")
        print(f"As the camera: {invitation.secure_link}")
        segno.make_qr(invitation.link).terminal(sys.stdout, border=2, compact=True)
        sys.stdout.flush()
        if invitation.is_local:
            warn("this computer is on no network, so no other device can join")
        else:
            if invitation.others:
                print(f"This computer's other addresses: {', '.join(invitation.others)}")
            print(invitation.advice, file=sys.stderr, flush=True)
    running = "Swineherd is running. To stop it, choose Quit in the page's menu, or press Ctrl-C."
    print(running, file=sys.stderr, flush=True)
