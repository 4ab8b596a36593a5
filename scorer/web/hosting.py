"""Serves a live game to this computer, and on request to the home network."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from scorer.live.game import LiveGame
from scorer.teaching.service import TrainingService
from scorer.web import lan
from scorer.web.app import create_app
from scorer.web.guard import Access, Guard
from scorer.web.routes import computer
from scorer.web.serve import Door, listen, ports_from, serving
from scorer.web.sharing import Sharing

USUAL_PORT = 7447  # PIGS, on a telephone's keys.


@dataclass(frozen=True)
class Hosted:
    address: str
    """For a browser on this computer."""
    invitation: lan.Invitation | None
    """If the game began shared."""


@contextmanager
def hosting(
    live: LiveGame,
    training: TrainingService,
    keys: Path,
    port: int | None = None,
    *,
    shared: bool = False,
) -> Iterator[Hosted]:
    """`keys` is a folder for what sharing needs. Raises `ServeError`."""

    def announce(invitation: lan.Invitation | None) -> None:
        live.publisher.amend("server", lan=invitation and invitation.as_json())

    with ExitStack() as stack:
        ports = ports_from(USUAL_PORT) if port is None else [port]
        door = Door(stack.enter_context(listen(lan.LOOPBACK, ports)))
        app = create_app(live, training)
        guard = Guard(app, Access())
        sharing = stack.enter_context(closing(Sharing(guard, door.port, keys, announce)))
        app.include_router(computer.routes(live, sharing), prefix="/api")
        invitation = sharing.start() if shared else None
        stack.enter_context(serving(guard, [door]))
        address = f"http://{lan.LOOPBACK}:{door.port}/"
        live.serving_at(address)
        stack.callback(live.serving_at, "")
        yield Hosted(f"{address}?key={invitation.secret}" if invitation else address, invitation)
