"""Guided capture, the kept examples, and training."""

import asyncio

from fastapi import APIRouter, HTTPException, Request, WebSocket
from fastapi.responses import FileResponse
from pydantic import BaseModel, ConfigDict, Field
from starlette.concurrency import run_in_threadpool

from scorer.live.commands import Word
from scorer.live.publisher import Json
from scorer.storage.models import DEFAULT_NAME
from scorer.teaching.pause import RELOAD_S
from scorer.teaching.service import TrainingService, example_view
from scorer.web.guard import OWN_COMPUTER_ONLY
from vision.reading import Pose

_LEFT_THE_PAGE = 1000
"""The code that the page closes its socket with. A reload or a lost link gives another."""


class TrainingRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    minutes: float = Field(default=10, gt=0, le=600)
    name: Word = DEFAULT_NAME
    install: bool = False
    """Leave to download the train extra, if it is missing."""


class ModelChoice(BaseModel):
    model: Word


class Poses(BaseModel):
    poses: list[Pose | None] = Field(max_length=100)


def routes(service: TrainingService) -> APIRouter:
    router = APIRouter()

    @router.get("/school")
    def overview() -> Json:
        return service.overview()

    @router.websocket("/teaching")
    async def teaching(socket: WebSocket) -> None:
        await run_in_threadpool(service.pause.page_opened)
        patience = RELOAD_S
        try:
            await socket.accept()
            while (message := await socket.receive())["type"] != "websocket.disconnect":
                pass
            if message.get("code") == _LEFT_THE_PAGE:
                patience = 0
        finally:
            # Not awaited, so that it happens even if this task is being cancelled.
            asyncio.get_running_loop().run_in_executor(None, service.pause.page_closed, patience)

    @router.post("/capture/{step}")
    async def capture(step: str, request: Request) -> Json:
        return example_view(await run_in_threadpool(service.capture, step, await request.body()))

    @router.get("/examples/questions")
    def questions(within: float | None = None) -> Json:
        return {"examples": [example_view(kept) for kept in service.questions(within)]}

    @router.get("/examples/disagreements")
    def disagreements() -> Json:
        return {"examples": service.disagreements()}

    @router.get("/examples/{example}/picture")
    def picture(example: str) -> FileResponse:
        for store in service.examples, service.examples.bin:
            if example in store.ids() and store.picture(example).is_file():
                return FileResponse(store.picture(example))
        raise HTTPException(404, "There is no such example.")

    @router.delete("/examples/{example}", status_code=204)
    def delete(example: str) -> None:
        if example not in service.examples.ids():
            raise HTTPException(404, "There is no such example.")
        service.examples.discard(example)

    @router.post("/examples/{example}/restore", status_code=204)
    def restore(example: str) -> None:
        service.examples.restore(example)

    @router.put("/examples/{example}/poses")
    def set_poses(example: str, given: Poses) -> Json:
        return example_view(service.set_poses(example, given.poses))

    @router.post("/training", status_code=204, dependencies=OWN_COMPUTER_ONLY)
    def train(training: TrainingRequest) -> None:
        service.train(training.minutes, training.name, training.install)

    @router.delete("/training", status_code=204, dependencies=OWN_COMPUTER_ONLY)
    def stop() -> None:
        service.stop()

    @router.get("/training/picture")
    def report_sheet(model: str) -> FileResponse:
        return FileResponse(service.report_sheet(model), headers={"cache-control": "no-cache"})

    @router.post("/model", status_code=204, dependencies=OWN_COMPUTER_ONLY)
    def use(choice: ModelChoice) -> None:
        service.use(choice.model)

    return router
