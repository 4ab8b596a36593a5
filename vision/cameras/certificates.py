"""Whether a stream's TLS certificate is trusted. A camera usually signs its own."""

import base64
import io
import logging
import socket
import ssl
from functools import partial
from http.client import HTTPException
from typing import Any
from urllib.parse import unquote_to_bytes, urlsplit
from urllib.request import Request, urlopen

ACCEPTED = "#accept-certificate"
"""Ends the URL of a camera whose certificate is not checked. It is not sent to the camera."""
_PORTS = {"https": 443, "rtsps": 322}
_PATIENCE_S = 5.0
_LARGEST_SEGMENT = 64_000_000

_log = logging.getLogger(__name__)


def tls_settings(url: str) -> dict[str, Any]:
    """For `av.open`. FFmpeg's own default differs between releases."""
    is_checked, parts = not url.endswith(ACCEPTED), urlsplit(url)
    if parts.scheme == "https" and parts.path.endswith(".m3u8"):
        # FFmpeg applies its options on TLS to an HLS playlist, but not to the segments.
        trust = ssl.create_default_context()
        if not is_checked:
            trust.check_hostname, trust.verify_mode = False, ssl.CERT_NONE
        return {"options": {"http_persistent": "0"}, "io_open": partial(_fetch, trust)}
    options = {"tls_verify": str(int(is_checked))}
    # The FFmpeg in PyAV's Linux wheels looks for authorities only where Red Hat keeps them.
    if authorities := ssl.get_default_verify_paths().cafile:
        options["ca_file"] = authorities
    return {"options": options}


def _fetch(trust: ssl.SSLContext, url: str, *_: object) -> io.BytesIO:
    """Empty if it cannot be had, which FFmpeg takes for a lost segment or stream."""
    try:
        parts = urlsplit(url)
        login, _at, host = parts.netloc.rpartition("@")
        request = Request(parts._replace(netloc=host).geturl())
        if login:
            basic = base64.b64encode(unquote_to_bytes(login)).decode()
            request.add_unredirected_header("Authorization", f"Basic {basic}")
        if parts.scheme in ("http", "https"):
            with urlopen(request, timeout=_PATIENCE_S, context=trust) as reply:
                return io.BytesIO(reply.read(_LARGEST_SEGMENT))
    except (OSError, ValueError, HTTPException) as error:
        _log.debug("A part of an HLS stream was lost (%s)", type(error).__name__)
    return io.BytesIO()


def objection(url: str) -> str | None:
    """What is wrong with its certificate, which FFmpeg calls only an input/output error."""
    parts = urlsplit(url)
    if parts.scheme not in _PORTS or url.endswith(ACCEPTED):
        return None
    address = parts.hostname, parts.port or _PORTS[parts.scheme]
    try:
        with socket.create_connection(address, _PATIENCE_S) as plain:
            ssl.create_default_context().wrap_socket(plain, server_hostname=parts.hostname).close()
    except ssl.SSLCertVerificationError as error:
        return error.verify_message.rstrip(".")
    except (OSError, UnicodeError):
        pass  # FFmpeg will meet that too, and name it.
    return None
