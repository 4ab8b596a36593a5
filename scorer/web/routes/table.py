"""The state of play, the commands that change it, and the socket that announces it."""

import asyncio
from contextlib import suppress

from fastapi import APIRouter, HTTPException, Request, Response, WebSocket, WebSocketDisconnect
from pydantic import TypeAdapter
from starlette.concurrency import run_in_threadpool

from scorer.live import views
from scorer.live.bulletin import Bulletin, Json
from scorer.live.commands import Command
from scorer.live.game import LiveGame

HEARTBEAT = 10.0

_COMMAND: TypeAdapter[Command] = TypeAdapter(Command)


def routes(live: LiveGame) -> APIRouter:
    router = APIRouter()

    @router.get("/state")
    def state() -> Json:
        live.greet()
        return live.bulletin.latest()

    @router.get("/throws")
    def throws() -> Json:
        return views.catalogue()

    @router.post("/commands")
    async def command(request: Request) -> Json:
        await run_in_threadpool(live.do, _COMMAND.validate_json(await request.body()))
        return live.bulletin.latest()

    @router.post("/photo")
    async def photo(request: Request) -> Json:
        await run_in_threadpool(live.photo, await request.body())
        return live.bulletin.latest()

    @router.get("/pictures/{key}")
    def picture(key: str) -> Response:
        jpeg = live.table.store.pictures.get(key)
        if jpeg is None:
            raise HTTPException(404, "That picture is no longer kept.")
        return Response(jpeg, 200, {"cache-control": "private, max-age=86400"}, "image/jpeg")

    @router.get("/replays/{question}")
    def replay(question: str) -> Response:
        animation = live.table.replay(question)
        if animation is None:
            raise HTTPException(404, "That replay is no longer kept.")
        return Response(animation, media_type="image/webp")

    @router.websocket("/events")
    async def events(socket: WebSocket) -> None:
        await socket.accept()
        live.greet()
        announcing = asyncio.create_task(_announce(socket, live.bulletin))
        try:
            while (await socket.receive())["type"] != "websocket.disconnect":
                pass
        finally:
            announcing.cancel()

    return router


async def _announce(socket: WebSocket, bulletin: Bulletin) -> None:
    loop, posted = asyncio.get_running_loop(), asyncio.Event()
    sent: dict[str, Json] = {}
    with (
        bulletin.listening(lambda: loop.call_soon_threadsafe(posted.set)),
        suppress(WebSocketDisconnect, RuntimeError),  # Starlette's word for a closed socket.
    ):
        while True:
            posted.clear()
            latest = bulletin.latest()
            await socket.send_json(
                {k: news for k, news in latest.items() if sent.get(k) is not news}
            )
            sent = latest
            with suppress(TimeoutError):
                async with asyncio.timeout(HEARTBEAT):
                    await posted.wait()
