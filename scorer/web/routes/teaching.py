"""Guided capture, the kept examples, and training."""

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import FileResponse
from pydantic import BaseModel, ConfigDict, Field
from starlette.concurrency import run_in_threadpool

from scorer.live.bulletin import Json
from scorer.live.commands import Word
from scorer.live.training_service import TrainingService, example_view
from scorer.models import DEFAULT_NAME


class Training(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    minutes: float = Field(default=10, gt=0, le=600)
    name: Word = DEFAULT_NAME


class ModelChoice(BaseModel):
    model: Word


def routes(service: TrainingService) -> APIRouter:
    router = APIRouter()

    @router.get("/school")
    def overview() -> Json:
        return service.overview()

    @router.post("/capture/{step}")
    async def capture(step: str, request: Request) -> Json:
        return example_view(await run_in_threadpool(service.capture, step, await request.body()))

    @router.get("/examples/{example}/picture")
    def picture(example: str) -> FileResponse:
        if example not in service.examples.ids() or not service.examples.picture(example).is_file():
            raise HTTPException(404, "There is no such example.")
        return FileResponse(service.examples.picture(example))

    @router.delete("/examples/{example}", status_code=204)
    def delete(example: str) -> None:
        if example not in service.examples.ids():
            raise HTTPException(404, "There is no such example.")
        service.examples.delete(example)

    @router.post("/training", status_code=204)
    def train(training: Training) -> None:
        service.train(training.minutes, training.name)

    @router.delete("/training", status_code=204)
    def stop() -> None:
        service.stop()

    @router.post("/model", status_code=204)
    def use(choice: ModelChoice) -> None:
        service.use(choice.model)

    return router
