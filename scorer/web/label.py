"""The review page's server. Photos go by number, so no request ever names a path."""

from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse, Response
from pydantic import BaseModel, ConfigDict, Field

from scorer.examples.review import Entry, Review
from scorer.terminal import printable
from scorer.web.assets import STATIC, static_files
from scorer.web.errors import explain_errors
from vision.annotate import to_jpeg
from vision.datasets import LabelledPig
from vision.pictures import Picture
from vision.reading import Box, Contact, Pose

_SHOWN_SIDE = 2400
_MOST_PIGS = 24

Json = dict[str, object]


class PigLabel(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    pose: Pose | None
    box: tuple[float, float, float, float]


class Labels(BaseModel):
    pigs: list[PigLabel] = Field(max_length=_MOST_PIGS)
    contact: Contact | None = None


def label_app(review: Review, folder: Path) -> FastAPI:
    app = FastAPI(openapi_url=None)
    explain_errors(app)
    app.mount("/static", static_files())

    def view(entry: Entry) -> Json:
        record = entry.record.as_dict()
        name = entry.file.relative_to(folder) if entry.file != folder else entry.file.name
        return {key: record[key] for key in ("status", "confidence", "reason", "pigs")} | {
            "id": entry.number,
            "name": printable(name),
            "size": entry.size,
            "contact": entry.record.reading and entry.record.reading.contact,
            "headline": entry.record.headline,
            "settled": entry.settled is not None,
        }

    @app.get("/")
    def page() -> FileResponse:
        return FileResponse(STATIC / "label.html", media_type="text/html")

    @app.get("/api/photos")
    def photos() -> Json:
        return {"total": len(review.files), "photos": [view(entry) for entry in review.entries()]}

    @app.get("/api/photos/{number}/picture")
    def picture(number: int) -> Response:
        pixels = Picture.open(review.entry(number).file).fitted(_SHOWN_SIDE)
        return Response(to_jpeg(pixels), media_type="image/jpeg")

    @app.put("/api/photos/{number}")
    def settle(number: int, labels: Labels) -> Json:
        pigs = [LabelledPig(pig.pose, Box(*pig.box)) for pig in labels.pigs]
        return view(review.settle(number, pigs, labels.contact or Contact.APART))

    @app.delete("/api/photos/{number}")
    def unsettle(number: int) -> Json:
        return view(review.unsettle(number))

    return app
