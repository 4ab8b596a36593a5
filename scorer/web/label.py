"""The review page's server. Photos go by a hash of their content, never by a path or number."""

from collections.abc import Callable
from pathlib import Path

from fastapi import APIRouter, Depends, FastAPI
from fastapi.responses import FileResponse, Response
from pydantic import BaseModel, ConfigDict, Field

from scorer.photos.examples import Labels
from scorer.teaching.examples.review import Review, ReviewItem
from scorer.text.terminal import printable
from scorer.web.assets import STATIC, static_files
from scorer.web.errors import explain_errors
from vision.datasets import LabelledPig
from vision.pictures.annotate import to_jpeg
from vision.reading import Box, Contact, Pig, Pose

_SHOWN_SIDE = 2400
_MOST_PIGS = 100

Json = dict[str, object]


class PigLabel(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    pose: Pose | None
    box: tuple[float, float, float, float]
    unnamed: bool | None = None
    """Whether it still waits for a pose. By default, one without a pose does unless in contact."""


class PhotoLabels(BaseModel):
    pigs: list[PigLabel] = Field(max_length=_MOST_PIGS)
    contact: Contact | None = None

    def labels(self) -> Labels:
        contact = self.contact or Contact.APART
        may_lean = len(self.pigs) == 2 and contact is not Contact.APART
        unnamed = (
            number
            for number, pig in enumerate(self.pigs)
            if pig.pose is None and (not may_lean if pig.unnamed is None else pig.unnamed)
        )
        pigs = tuple(LabelledPig(pig.pose, Box(*pig.box)) for pig in self.pigs)
        return Labels(pigs=pigs, contact=contact, marked_contact=contact, unnamed=tuple(unnamed))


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
        return {"total": len(views) + unread, "photos": views}

    @router.get("/photos/{photo}/picture")
    def picture(photo: str, review: Review = found) -> Response:
        pixels = review.item(photo).picture().fitted(_SHOWN_SIDE)
        return Response(to_jpeg(pixels), media_type="image/jpeg")

    @router.put("/photos/{photo}")
    def label(photo: str, labels: PhotoLabels, review: Review = found) -> Json:
        return _view(review.label(photo, labels.labels()), review.folder)

    @router.delete("/photos/{photo}")
    def reset(photo: str, review: Review = found) -> Json:
        return _view(review.reset(photo), review.folder)

    return router


def _view(item: ReviewItem, folder: Path) -> Json:
    record, kept = item.record, item.kept
    fields = record.as_dict()
    name = printable(item.file.relative_to(folder) if item.file != folder else item.file.name)
    if item.still:
        minutes, seconds = divmod(int(item.still.frame.time_s), 60)
        name += f" at {minutes}:{seconds:02}"
    return {key: fields[key] for key in ("status", "confidence", "reason")} | {
        "id": item.id,
        "name": name,
        "size": item.size,
        "pigs": _pigs(item),
        "contact": (kept and kept.marked_contact) or (record.reading and record.reading.contact),
        "headline": record.headline,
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
