"""The live picture going out, and a browser's frames coming in."""

import asyncio
from contextlib import suppress
from functools import lru_cache
from typing import Annotated

from fastapi import (
    APIRouter,
    HTTPException,
    Query,
    Request,
    Response,
    WebSocket,
    WebSocketDisconnect,
)
from starlette.concurrency import run_in_threadpool

from scorer.live.bulletin import Json
from scorer.live.lookout import GIVEN, Lookout
from vision.cameras.frame import Frame
from vision.cameras.listing import list_cameras

_WIDTHS = (640, 960, 1280)
_GLANCE = 0.02
_GLANCES = 50


def routes(lookout: Lookout) -> APIRouter:
    router = APIRouter()

    @lru_cache(maxsize=len(_WIDTHS))  # Devices of a size share one encoding.
    def jpeg(frame: Frame, width: int) -> bytes:
        return frame.jpeg(width)

    @router.get("/cameras")
    def cameras() -> Json:
        found = [{"source": str(number), "name": name} for number, name, _ in list_cameras()]
        if lookout.given_name:
            found.insert(0, {"source": GIVEN, "name": lookout.given_name})
        return {"cameras": found}

    @router.get("/camera/frame")
    def still() -> Response:
        frame = lookout.frame
        if frame is None:
            raise HTTPException(404, "The camera has no picture.")
        return Response(frame.jpeg(), 200, {"cache-control": "no-store"}, "image/jpeg")

    @router.post("/camera/frame", status_code=204)
    async def push(
        request: Request, device: Annotated[str, Query(max_length=200)], time: float | None = None
    ) -> None:
        lookout.push(device, await request.body(), time)

    @router.websocket("/camera/video")
    async def video(socket: WebSocket) -> None:
        """One frame for each request, so that a slow device is never behind."""
        await socket.accept()
        sent = None
        with suppress(WebSocketDisconnect, RuntimeError):
            while (message := await socket.receive())["type"] != "websocket.disconnect":
                if frame := await _frame_after(lookout, sent):
                    sent = frame
                    width = _width(message.get("text") or "")
                    await socket.send_bytes(await run_in_threadpool(jpeg, frame, width))
                else:
                    await socket.send_bytes(b"")

    return router


async def _frame_after(lookout: Lookout, sent: Frame | None) -> Frame | None:
    for _ in range(_GLANCES):
        frame = lookout.frame
        if frame is not None and frame is not sent:
            return frame
        await asyncio.sleep(_GLANCE)
    return None


def _width(asked: str) -> int:
    wanted = int(asked) if asked.isdecimal() and len(asked) < 6 else 0
    return min(_WIDTHS, key=lambda width: abs(width - wanted))
