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
from pydantic import BaseModel, StringConstraints
from starlette.concurrency import run_in_threadpool

from scorer.live.camera import LiveCamera
from scorer.live.practice import Practice
from scorer.live.publisher import Json
from scorer.web.guard import OWN_COMPUTER_ONLY, is_own_computer
from vision.cameras.frame import Frame

_WIDTHS = (640, 960, 1280)
_POLL_SECONDS = 0.02
_POLLS = 50


class _NewStream(BaseModel):
    url: Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000)]
    replaces: str | None = None


def routes(camera: LiveCamera, practice: Practice) -> APIRouter:
    router = APIRouter()

    @lru_cache(maxsize=len(_WIDTHS))  # Devices of a size share one encoding.
    def jpeg(frame: Frame, width: int) -> bytes:
        return frame.jpeg(width)

    @router.get("/cameras")
    def cameras(request: Request) -> Json:
        is_own = is_own_computer(request)
        return {"cameras": camera.sources(is_own), "may_add_streams": is_own}

    @router.post("/streams", status_code=204, dependencies=OWN_COMPUTER_ONLY)
    async def add_stream(request: Request) -> None:
        stream = _NewStream.model_validate_json(await request.body())
        await run_in_threadpool(camera.add_stream, stream.url, stream.replaces)

    @router.delete("/streams/{identity}", status_code=204, dependencies=OWN_COMPUTER_ONLY)
    def remove_stream(identity: str) -> None:
        camera.remove_stream(identity)

    @router.post("/camera/certificate", status_code=204, dependencies=OWN_COMPUTER_ONLY)
    def accept_certificate() -> None:
        camera.accept_certificate()

    @router.delete("/practice", status_code=204)
    def practise_afresh() -> None:
        practice.reset()

    @router.get("/camera/frame")
    def still() -> Response:
        frame = camera.frame
        if frame is None:
            raise HTTPException(404, "The camera has no picture.")
        return Response(frame.jpeg(), 200, {"cache-control": "no-store"}, "image/jpeg")

    @router.post("/camera/frame", status_code=204)
    async def push(
        request: Request, device: Annotated[str, Query(max_length=200)], time: float | None = None
    ) -> None:
        await run_in_threadpool(camera.push, device, await request.body(), time)

    @router.websocket("/camera/video")
    async def video(socket: WebSocket) -> None:
        """One frame for each request, so that a slow device is never behind."""
        await socket.accept()
        sent = None
        with suppress(WebSocketDisconnect, RuntimeError):
            while (message := await socket.receive())["type"] != "websocket.disconnect":
                if frame := await _frame_after(camera, sent):
                    sent = frame
                    width = _width(message.get("text") or "")
                    await socket.send_bytes(await run_in_threadpool(jpeg, frame, width))
                else:
                    await socket.send_bytes(b"")

    return router


async def _frame_after(camera: LiveCamera, sent: Frame | None) -> Frame | None:
    for _ in range(_POLLS):
        frame = camera.frame
        if frame is not None and frame is not sent:
            return frame
        await asyncio.sleep(_POLL_SECONDS)
    return None


def _width(asked: str) -> int:
    wanted = int(asked) if asked.isdecimal() and len(asked) < 6 else 0
    return min(_WIDTHS, key=lambda width: abs(width - wanted))
