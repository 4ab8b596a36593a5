"""Opens ports and runs a guarded app on them, in the background."""

import asyncio
import errno
import os
import signal
import socket
import threading
import time
import webbrowser
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from scorer.web.guard import JSON_LIMIT, Access, Guard
from scorer.web.lan import LOOPBACK
from vision.common.errors import SwineherdError

EVERYWHERE = "0.0.0.0"
_PORTS_TRIED = 20
_ENDINGS = ("SIGTERM", "SIGHUP", "SIGBREAK")
"""A request to end, a terminal that is closed, and Windows' Ctrl-Break."""


class ServeError(SwineherdError):
    """The server could not start."""


@dataclass(frozen=True)
class Door:
    """A listening socket, with the PEM file of its certificate and key if it speaks HTTPS."""

    socket: socket.socket
    certificate: Path | None = None

    @property
    def port(self) -> int:
        return int(self.socket.getsockname()[1])


def ports_from(first: int) -> range:
    return range(first, min(first + _PORTS_TRIED, 2**16))


def listen(host: str, ports: Sequence[int]) -> socket.socket:
    """Listens on the first free one of `ports`; 0 is any. Raises `ServeError`."""
    reason = ""
    for port in ports:
        try:
            # Where it means "take over a port in use", on Windows, this leaves SO_REUSEADDR off.
            listener = socket.create_server((host, port))
        except OSError as error:
            code = error.errno or errno.EINVAL
            reason = "it is in use" if code == errno.EADDRINUSE else os.strerror(code)
        else:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    refusal = ServeError(f"cannot listen on port {ports[0]} of {host}: {reason}")
    raise refusal.advising("choose another with --port")


@contextmanager
def serving(guarded: Guard, doors: Sequence[Door]) -> Iterator[None]:
    """Serves from a thread, leaving the main one free: macOS asks for the camera only there."""
    servers = [uvicorn.Server(_config(guarded, door)) for door in doors]

    async def serve() -> None:
        pairs = zip(servers, doors, strict=True)
        await asyncio.gather(*(server.serve([door.socket]) for server, door in pairs))

    def run() -> None:
        # Windows' usual loop closes the listening socket when a client resets during accept
        # (CPython issue 93821). This one carries on.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(serve())

    thread = threading.Thread(target=run, name="server", daemon=True)
    thread.start()
    try:
        while not all(server.started for server in servers):
            if not thread.is_alive():
                raise ServeError("the server stopped as it started")
            time.sleep(0.01)
        yield
    finally:
        for server in servers:
            server.should_exit = True
        thread.join(timeout=5)


@contextmanager
def until_interrupted() -> Iterator[None]:
    """Makes Ctrl-C, or a request to terminate, the ordinary way out of the block."""
    # One that is being ignored, as under nohup, stays so.
    known = [getattr(signal, name) for name in _ENDINGS if hasattr(signal, name)]
    endings = [ending for ending in known if signal.getsignal(ending) is signal.SIG_DFL]
    for ending in endings:
        signal.signal(ending, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            yield
    finally:
        for ending in endings:
            signal.signal(ending, signal.SIG_DFL)


def open_in_browser(address: str) -> None:
    # Some browsers' launchers do not return until the window is closed.
    threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()


def serve_local(app: ASGIApp, port: int = 0, open_browser: bool = True) -> None:
    """Serves `app` to this computer alone and prints its address, until Ctrl-C."""
    door = Door(listen(LOOPBACK, [port]))
    address = f"http://{LOOPBACK}:{door.port}/"
    with until_interrupted(), serving(Guard(app, Access()), [door]):
        print(address, flush=True)
        if open_browser:
            open_in_browser(address)
        while True:
            time.sleep(3600)


def _config(app: ASGIApp, door: Door) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        ssl_certfile=door.certificate,
        lifespan="off",
        log_config=None,
        log_level="error",
        access_log=False,  # The secret is in the first address that each device asks for.
        proxy_headers=False,
        server_header=False,
        ws_max_size=JSON_LIMIT,
        timeout_graceful_shutdown=3,
    )
