"""Guided capture, the kept examples, and training."""

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import FileResponse
from pydantic import BaseModel, ConfigDict, Field
from starlette.concurrency import run_in_threadpool

from scorer.live.bulletin import Json
from scorer.live.commands import Word
from scorer.live.school import School, example_view
from scorer.models import DEFAULT_NAME


class Training(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    minutes: float = Field(default=10, gt=0, le=600)
    name: Word = DEFAULT_NAME


class ModelChoice(BaseModel):
    model: Word


def routes(school: School) -> APIRouter:
    router = APIRouter()

    @router.get("/school")
    def overview() -> Json:
        return school.overview()

    @router.post("/capture/{step}")
    async def capture(step: str, request: Request) -> Json:
        return example_view(await run_in_threadpool(school.capture, step, await request.body()))

    @router.get("/examples/{example}/picture")
    def picture(example: str) -> FileResponse:
        if example not in school.examples.ids() or not school.examples.picture(example).is_file():
            raise HTTPException(404, "There is no such example.")
        return FileResponse(school.examples.picture(example))

    @router.delete("/examples/{example}", status_code=204)
    def delete(example: str) -> None:
        if example not in school.examples.ids():
            raise HTTPException(404, "There is no such example.")
        school.examples.delete(example)

    @router.post("/training", status_code=204)
    def train(training: Training) -> None:
        school.train(training.minutes, training.name)

    @router.delete("/training", status_code=204)
    def stop() -> None:
        school.stop()

    @router.post("/model", status_code=204)
    def use(choice: ModelChoice) -> None:
        school.use(choice.model)

    return router
