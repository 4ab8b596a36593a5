"""The state of play, the commands that change it, and the socket that announces it."""

import asyncio
from contextlib import suppress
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
from pydantic import TypeAdapter
from starlette.concurrency import run_in_threadpool

from scorer.live import views
from scorer.live.commands import Aimed, Command
from scorer.live.game import LiveGame
from scorer.live.publisher import Json, Publisher
from scorer.referee import Halt
from vision.common.errors import SwineherdError

HEARTBEAT = 10.0

_COMMAND: TypeAdapter[Command] = TypeAdapter(Command)
_HOLDS = {"setting_up": Halt.SETTING_UP, "playing": None}


def routes(live: LiveGame) -> APIRouter:
    router = APIRouter()

    @router.get("/state")
    def state() -> Json:
        live.greet()
        return live.publisher.latest()

    @router.get("/throws")
    def throws() -> Json:
        return views.catalogue()

    @router.post("/commands")
    async def command(request: Request) -> Json:
        await run_in_threadpool(live.do, _COMMAND.validate_json(await request.body()))
        return live.publisher.latest()

    @router.post("/photo")
    async def photo(
        request: Request,
        action: Annotated[str | None, Query(alias="id")] = None,
        game: int | None = None,
        turn: int | None = None,
        latest_throw: str | None = None,
        question: str | None = None,
    ) -> Json:
        # The place is taken before the upload, which is the slow part on poor Wi-Fi.
        aim = Aimed(id=action, game=game, turn=turn, latest_throw=latest_throw)
        if expected := await run_in_threadpool(live.desk.expect_photo, aim, question):
            why = "the photo did not arrive"
            try:
                await run_in_threadpool(live.photo, expected, await request.body())
            except SwineherdError as refusal:
                why = str(refusal)
                raise
            finally:
                await run_in_threadpool(live.desk.forget_photo, expected, why)
        else:
            await request.body()  # A browser may lose a reply that comes mid-upload.
        return live.publisher.latest()

    @router.get("/pictures/{key}")
    def picture(key: str) -> Response:
        jpeg = live.table.store.pictures.get(key)
        if jpeg is None:
            raise HTTPException(404, "That picture is no longer kept.")
        return Response(jpeg, 200, {"cache-control": "private, max-age=86400"}, "image/jpeg")

    @router.get("/replays/{question}")
    def replay(question: str) -> Response:
        animation = live.table.replays.get(question)
        if animation is None:
            raise HTTPException(404, "That replay is no longer kept.")
        return Response(animation(), media_type="image/webp")

    @router.websocket("/events")
    async def events(socket: WebSocket) -> None:
        await socket.accept()
        live.greet()
        device = object()
        announcing = asyncio.create_task(_announce(socket, live.publisher))
        try:
            while (message := await socket.receive())["type"] != "websocket.disconnect":
                if (text := message.get("text")) in _HOLDS:
                    await run_in_threadpool(live.table.hold, device, _HOLDS[text])
        finally:
            announcing.cancel()
            # Not awaited, since this task may be being cancelled.
            asyncio.get_running_loop().run_in_executor(None, live.table.hold, device, None)

    return router


async def _announce(socket: WebSocket, publisher: Publisher) -> None:
    loop, posted = asyncio.get_running_loop(), asyncio.Event()
    sent: dict[str, Json] = {}
    with (
        publisher.listening(lambda: loop.call_soon_threadsafe(posted.set)),
        suppress(WebSocketDisconnect, RuntimeError),  # Starlette's word for a closed socket.
    ):
        while True:
            posted.clear()
            latest = publisher.latest()
            await socket.send_json(
                {k: news for k, news in latest.items() if sent.get(k) is not news}
            )
            sent = latest
            with suppress(TimeoutError):
                async with asyncio.timeout(HEARTBEAT):
                    await posted.wait()
