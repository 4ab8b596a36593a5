"""Takes a video of a game, and shows how far it has been scored."""

import shutil
from pathlib import Path
from typing import Annotated

import anyio
from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.concurrency import contextmanager_in_threadpool
from starlette.requests import ClientDisconnect

from scorer.live.publisher import Json
from scorer.live.videos import VideoQueue

SPARE_ROOM = 200_000_000
"""Bytes that an upload leaves free, so that the game can still be saved."""


def routes(videos: VideoQueue) -> APIRouter:
    router = APIRouter()

    @router.post("/recording", status_code=202)
    async def upload(
        request: Request,
        name: Annotated[str, Query(min_length=1, max_length=255)] = "The video",
        game: int | None = None,
        marks: bool = True,
    ) -> Json:
        async with contextmanager_in_threadpool(videos.receiving(game, name, marks)) as file:
            await receive(request, file)
        return {}

    @router.delete("/recording")
    def stop() -> Json:
        videos.stop()
        return {}

    @router.get("/recording/frame.jpg")
    def frame() -> Response:
        if (latest := videos.frame) is None:
            return Response(status_code=204)
        return Response(latest.jpeg(960), 200, {"cache-control": "no-store"}, "image/jpeg")

    return router


async def receive(request: Request, file: Path) -> None:
    """Writes the body to the disk as it arrives."""
    full = HTTPException(507, "The game's computer has no room for that file.")
    room = shutil.disk_usage(file.parent).free - SPARE_ROOM
    if int(request.headers.get("content-length", 0)) > room:
        raise full
    try:
        async with await anyio.open_file(file, "wb") as stream:
            async for chunk in request.stream():
                room -= await stream.write(chunk)
                if room < 0:
                    raise full
    except OSError:
        raise full from None
    except ClientDisconnect:
        raise HTTPException(400, "The upload was cut off.") from None
