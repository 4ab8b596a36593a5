"""The review page's server. Photos go by a hash of their content, never by a path or number."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, Query
from fastapi.responses import FileResponse, Response
from pydantic import BaseModel, ConfigDict, Field

from scorer.photos.examples import Labels
from scorer.teaching.examples.review import Review, ReviewItem
from scorer.text.terminal import printable
from scorer.web.assets import STATIC, static_files
from scorer.web.errors import explain_errors
from vision.cameras.video_file import VideoFile, frame_at
from vision.datasets import LabelledPig
from vision.pictures.annotate import to_jpeg
from vision.reading import Box, Contact, Pig, Pose

_SHOWN_SIDE = 2400
_MOST_PIGS = 100
_PREVIEW_WIDTH = 960

Json = dict[str, object]
Moment = Annotated[float, Query(ge=0, le=1e7)]
"""Seconds into a video."""


class PigLabel(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    pose: Pose | None
    box: tuple[float, float, float, float]
    unnamed: bool | None = None
    """Whether it still waits for a pose. By default, one without a pose does unless in contact."""


class PhotoLabels(BaseModel):
    pigs: list[PigLabel] = Field(max_length=_MOST_PIGS)
    contact: Contact | None = None
    checked: bool = False
    no_throw: bool = False

    def labels(self) -> Labels:
        if self.no_throw:
            return Labels(pigs=(), no_throw=True)
        contact = self.contact or Contact.APART
        may_lean = len(self.pigs) == 2 and contact is not Contact.APART
        unnamed = (
            number
            for number, pig in enumerate(self.pigs)
            if pig.pose is None and (not may_lean if pig.unnamed is None else pig.unnamed)
        )
        pigs = tuple(LabelledPig(pig.pose, Box(*pig.box)) for pig in self.pigs)
        return Labels(
            pigs=pigs,
            contact=contact,
            marked_contact=contact,
            unnamed=tuple(unnamed),
            checked=self.checked,
        )


def label_app(review: Review) -> FastAPI:
    app = FastAPI(openapi_url=None)
    explain_errors(app)
    app.mount("/static", static_files())
    app.include_router(review_routes(lambda: review), prefix="/api")

    @app.get("/")
    def page() -> FileResponse:
        return FileResponse(STATIC / "label.html", media_type="text/html")

    return app


def review_routes(review_of: Callable[..., Review]) -> APIRouter:
    router, found = APIRouter(), Depends(review_of)

    @router.get("/photos")
    def photos(review: Review = found) -> Json:
        unread, items = review.unread, review.items()
        views = [_view(item, review.folder) for item in items]
        videos = [
            {"id": key, "name": _name(file, review.folder)}
            for key, file in review.videos.copy().items()
        ]
        return {"total": len(views) + unread, "photos": views, "videos": videos}

    @router.get("/photos/{photo}/picture")
    def picture(photo: str, review: Review = found) -> Response:
        pixels = review.item(photo).picture().fitted(_SHOWN_SIDE)
        return Response(to_jpeg(pixels), media_type="image/jpeg")

    @router.put("/photos/{photo}")
    def label(
        photo: str, labels: PhotoLabels, seen: str | None = None, review: Review = found
    ) -> Json:
        return _view(review.label(photo, labels.labels(), seen), review.folder)

    @router.delete("/photos/{photo}")
    def reset(photo: str, seen: str | None = None, review: Review = found) -> Json:
        return _view(review.label(photo, None, seen), review.folder)

    @router.get("/videos/{video}")
    def length(video: str, review: Review = found) -> Json:
        with VideoFile(review.video(video)) as file:
            seconds = file.duration or max(frame.time for frame in iter(file.read, None))
        return {"seconds": seconds}

    @router.get("/videos/{video}/picture")
    def frame(video: str, at: Moment, review: Review = found) -> Response:
        jpeg = frame_at(review.video(video), at).jpeg(_PREVIEW_WIDTH)
        return Response(jpeg, media_type="image/jpeg")

    @router.post("/videos/{video}/throws")
    def add_throw(video: str, at: Moment, review: Review = found) -> Json:
        return _view(review.add_throw(video, at), review.folder)

    return router


def _name(file: Path, folder: Path) -> str:
    return printable(file.relative_to(folder) if file != folder else file.name)


def _view(item: ReviewItem, folder: Path) -> Json:
    record, kept = item.record, item.kept
    fields, name = record.as_dict(), _name(item.file, folder)
    if item.still:
        minutes, seconds = divmod(int(item.still.frame.time_s), 60)
        name += f" at {minutes}:{seconds:02}"
    return {key: fields[key] for key in ("status", "confidence", "reason")} | {
        "id": item.id,
        "name": name,
        "size": item.size,
        "pigs": _pigs(item),
        "contact": (kept and kept.marked_contact) or (record.reading and record.reading.contact),
        "headline": "Not a throw" if kept and kept.no_throw else record.headline,
        "frame": item.still and item.still.frame.model_dump(),
        "no_throw": bool(kept and kept.no_throw),
        "checked": bool(kept and kept.checked),
        "warning": kept.warning if kept else "",
        "revision": item.revision,
        "mirrored": record.mirrored,
        "edited": kept is not None,
        "settled": item.settled,
    }


def _pigs(item: ReviewItem) -> list[Json]:
    if kept := item.kept:
        pigs = [
            Pig(pig.pose, float(number not in kept.unnamed), pig.box)
            for number, pig in enumerate(kept.pigs)
            if pig.box
        ]
    else:
        pigs = list(item.proposal.pigs)
    return [
        {
            "pose": pig.pose,
            "confidence": round(float(pig.confidence), 4),
            "box": [round(float(edge)) for edge in pig.box],
            "unnamed": not (pig.pose or pig.confidence),
        }
        for pig in pigs
    ]
