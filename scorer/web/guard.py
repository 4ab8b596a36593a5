"""Decides which requests reach the app: Host, Origin, the secret, and the size of the body."""

import ipaddress
import re
import secrets
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from fastapi import Depends
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

COOKIE = "swineherd_key"
JSON_LIMIT = 256 * 1024
PICTURE_LIMIT = 32 * 1024 * 1024
RECORDING_LIMIT = 8 * 1024**3

_TO_THE_DISK = re.compile(r"/api/(recording|batches/\w+/files)")
"""The routes that write their body out as it arrives."""
_LOOPBACK = frozenset({"localhost", "127.0.0.1", "::1"})
_HEADERS = {
    "content-security-policy": (
        "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


@dataclass(frozen=True)
class Access:
    """Who may come in. Without a secret, only requests addressed to this computer's loopback."""

    secret: str | None = field(default=None, repr=False)
    names: frozenset[str] = frozenset()
    """This computer's own host names, accepted along with the secret."""

    def knows_host(self, host: str) -> bool:
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        if name in _LOOPBACK:
            return True
        # DNS rebinding needs a name, so any number is safe, and survives a new DHCP lease.
        return self.secret is not None and (name in self.names or _is_address(name))

    def admits(self, key: str | None) -> bool:
        if self.secret is None:
            return True
        return key is not None and secrets.compare_digest(key.encode(), self.secret.encode())


class Guard:
    """ASGI middleware that stands before every route, static files and WebSockets included."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app = app
        self.access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        refusal = self._refusal(request)
        if scope["type"] == "websocket":
            if refusal:
                await send({"type": "websocket.close", "code": 1008})
            else:
                await self.app(scope, receive, send)
        elif refusal:
            response = JSONResponse({"error": refusal.detail}, refusal.status_code, _HEADERS)
            await response(scope, receive, send)
        else:
            await self.app(scope, _limited(request, receive), self._with_headers(request, send))

    def _refusal(self, request: HTTPConnection) -> HTTPException | None:
        host = request.headers.get("host", "")
        if not self.access.knows_host(host):
            return HTTPException(403, "This server does not answer to that host name.")
        scheme = "https" if request.scope["scheme"] in ("https", "wss") else "http"
        origin = request.headers.get("origin")
        if origin is not None and origin.lower() != f"{scheme}://{host}".lower():
            return HTTPException(403, "Requests from other sites are refused.")
        keys = (
            request.query_params.get("key"),
            request.cookies.get(COOKIE),
            request.headers.get("authorization", "").removeprefix("Bearer "),
        )
        if not any(map(self.access.admits, keys)):
            return HTTPException(401, "Scan the game's QR code to join.")
        length = request.headers.get("content-length", "")
        if length.isdecimal() and (len(length) > 18 or int(length) > _limit(request)):
            return _too_large(request)
        return None

    def _with_headers(self, request: HTTPConnection, send: Send) -> Send:
        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in (_HEADERS | {"cache-control": "no-cache"}).items():
                    headers.setdefault(name, value)
                key = request.query_params.get("key")
                if self.access.secret and self.access.admits(key):
                    # Lax, as a QR scanner opens the link from outside the site.
                    cookie = f"{COOKIE}={key}; Path=/; Max-Age=2592000; HttpOnly; SameSite=Lax"
                    headers.append("set-cookie", cookie)
            await send(message)

        return sending


def is_own_computer(request: HTTPConnection) -> bool:
    """Whether it comes from this computer, by the loopback or by its own network address."""
    client, server = request.client, request.scope.get("server")
    if client is None or not _is_address(client.host):
        return False
    return ipaddress.ip_address(client.host).is_loopback or client.host == (server or [""])[0]


def _refuse_guests(request: HTTPConnection) -> None:
    if not is_own_computer(request):
        raise HTTPException(403, "That can be done only on the computer that runs the game.")


OWN_COMPUTER_ONLY = (Depends(_refuse_guests),)
"""For routes that reach beyond the game: the model, sharing, and where this computer connects."""


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


def _limit(request: HTTPConnection) -> int:
    if _TO_THE_DISK.fullmatch(request.scope["path"]):
        return RECORDING_LIMIT
    kind = request.headers.get("content-type", "")
    is_picture = kind.startswith(("image/", "application/octet-stream"))
    return PICTURE_LIMIT if is_picture else JSON_LIMIT


def _too_large(request: HTTPConnection) -> HTTPException:
    limit = _limit(request)
    units = (("GB", 30), ("MB", 20), ("kB", 10))
    size = next(f"{limit >> bits} {unit}" for unit, bits in units if limit >> bits)
    return HTTPException(413, f"That upload is over the limit of {size}.")


def _limited(request: HTTPConnection, receive: Receive) -> Receive:
    """Counts the body as it arrives, as a chunked upload declares no length."""
    left = _limit(request)

    async def receiving() -> Message:
        nonlocal left
        message = await receive()
        left -= len(message.get("body", b""))
        if left < 0:
            raise _too_large(request)
        return message

    return receiving
