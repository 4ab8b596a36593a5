"""The "That went wrong" button."""

from fastapi import APIRouter, Request
from starlette.concurrency import run_in_threadpool

from scorer.live.game import LiveGame
from scorer.live.mishaps import Mishap
from scorer.live.publisher import Json


def routes(live: LiveGame) -> APIRouter:
    router = APIRouter()

    @router.post("/went-wrong/clip", status_code=204)
    def hold() -> None:
        live.mishaps.hold()

    @router.post("/went-wrong")
    async def save(request: Request) -> Json:
        mishap = Mishap.model_validate_json(await request.body())
        marks = (live.videos.watcher or live.camera).settings
        video = await run_in_threadpool(live.mishaps.save, mishap, marks)
        return {"file": f"{video.parent.name}/{video.name}"}

    return router
