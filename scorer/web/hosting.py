"""Opens a live game to this computer, or to the home network."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from scorer.live.game import LiveGame
from scorer.live.training_service import TrainingService
from scorer.web import lan
from scorer.web.app import create_app
from scorer.web.guard import Access
from scorer.web.serve import EVERYWHERE, LOOPBACK, Door, ServeError, listen, serving

USUAL_PORT = 7447  # PIGS, on a telephone's keys.
_PORTS_TRIED = 20


@dataclass(frozen=True)
class Hosted:
    address: str
    """For a browser on this computer."""
    invitation: lan.Invitation | None


@contextmanager
def hosting(
    live: LiveGame, training: TrainingService, port: int | None = None, keys: Path | None = None
) -> Iterator[Hosted]:
    """With `keys`, a folder for the secret and the certificate, other devices can join.

    Raises `ServeError`.
    """
    host = EVERYWHERE if keys else LOOPBACK
    with ExitStack() as stack:
        ports = _ports_from(USUAL_PORT) if port is None else [port]
        door = Door(stack.enter_context(listen(host, ports)))
        doors, access, invitation = [door], Access(), None
        address = f"http://{LOOPBACK}:{door.port}/"
        if keys:
            addresses = lan.addresses()
            try:
                secret, certificate = lan.lasting_secret(keys), lan.certificate(keys, addresses)
            except OSError as error:
                raise ServeError(f"cannot keep the secret in {keys}: {error.strerror}") from error
            listener = stack.enter_context(listen(host, [*_ports_from(door.port + 1), 0]))
            doors.append(secure := Door(listener, certificate))
            access = Access(secret, lan.host_names())
            ours, *others = addresses or [LOOPBACK]
            invitation = lan.Invitation(ours, door.port, secure.port, secret, tuple(others))
            address += f"?key={secret}"
        stack.enter_context(serving(create_app(live, training, invitation), access, doors))
        live.serving_at(f"http://{LOOPBACK}:{door.port}/")
        yield Hosted(address, invitation)


def _ports_from(first: int) -> range:
    return range(first, min(first + _PORTS_TRIED, 2**16))
