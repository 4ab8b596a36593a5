"""Lets phones and TVs join a game that is running, and shuts them out again."""

import logging
import threading
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from scorer.web import lan
from scorer.web.guard import Access, Guard
from scorer.web.serve import EVERYWHERE, Door, ServeError, listen, ports_from, serving

_FOLLOW_EVERY_S = 5.0

_log = logging.getLogger(__name__)


class Sharing:
    """Guests have doors of their own, so that this computer's page never loses its connection.

    `guard` stands at this computer's door, on `port`. `keys` is a folder for the secret and the
    certificate. `announce` is told each new invitation, or None. Threads may share it.
    """

    def __init__(
        self,
        guard: Guard,
        port: int,
        keys: Path,
        announce: Callable[[lan.Invitation | None], None],
    ) -> None:
        self.invitation: lan.Invitation | None = None
        self._guard, self._port, self._keys, self._announce = guard, port, keys, announce
        self._lock = threading.RLock()
        self._doors = ExitStack()
        self._closed = threading.Event()
        threading.Thread(target=self._follow_the_network, name="sharing", daemon=True).start()

    def start(self) -> lan.Invitation:
        """Raises `ServeError`, and then sharing is off."""
        with self._lock:
            addresses, known = lan.addresses(), self.invitation
            # With no network at all, the Wi-Fi may only have dropped for a moment.
            if known and addresses[:1] in ([], [known.address]):
                return known
            self._doors.close()
            invitation = None
            try:
                invitation = self._open_doors(addresses)
            finally:
                self._invite(invitation)
            return invitation

    def stop(self) -> None:
        """Cuts every guest off, and makes the old QR codes useless. Raises `ServeError`."""
        with self._lock:
            self._doors.close()
            self._invite(None)
            try:
                lan.forget_secret(self._keys)
            except OSError as error:
                raise ServeError(f"cannot change {self._keys}: {error.strerror}") from error

    def close(self) -> None:
        """The secret is kept, so that phones can rejoin the next run."""
        with self._lock:
            self._closed.set()
            self._doors.close()

    def _open_doors(self, addresses: list[str]) -> lan.Invitation:
        try:
            secret = lan.lasting_secret(self._keys)
            certificate = lan.certificate(self._keys, addresses)
        except OSError as error:
            raise ServeError(f"cannot keep the secret in {self._keys}: {error.strerror}") from error
        with ExitStack() as stack:
            listener = listen(EVERYWHERE, [*ports_from(self._port + 1), 0])
            doors, reached = [Door(stack.enter_context(listener), certificate)], list[str]()
            # The loopback has this port already, so each address is listened on by itself.
            for address in addresses:
                try:
                    doors.append(Door(stack.enter_context(listen(address, [self._port]))))
                    reached.append(address)
                except ServeError:
                    if not reached:  # The others are a VPN's or a virtual machine's, most likely.
                        raise
            stack.enter_context(serving(Guard(self._guard.app, _access(secret)), doors))
            self._doors = stack.pop_all()
        ours, *others = reached or [lan.LOOPBACK]
        return lan.Invitation(ours, self._port, doors[0].port, secret, tuple(others))

    def _invite(self, invitation: lan.Invitation | None) -> None:
        self.invitation = invitation
        self._guard.access = _access(invitation.secret) if invitation else Access()
        self._announce(invitation)

    def _follow_the_network(self) -> None:
        """A laptop may join the Wi-Fi late, or be given a new address."""
        while not self._closed.wait(_FOLLOW_EVERY_S):
            with self._lock:
                try:
                    if self.invitation and not self._closed.is_set():
                        self.start()
                except ServeError as error:
                    _log.warning("Other devices can no longer join: %s", error)


def _access(secret: str) -> Access:
    return Access(secret, lan.host_names())
