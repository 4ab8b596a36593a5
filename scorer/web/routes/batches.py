"""Takes a batch of photos and tallies, and gives its gallery and its report."""

import io
import os
from dataclasses import asdict
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.concurrency import contextmanager_in_threadpool
from pydantic import BaseModel, Field

from scorer.batches import gallery
from scorer.batches.service import Batches
from scorer.batches.uploads import MOST_FILES, MOST_GB, Upload
from scorer.live.publisher import Json
from scorer.photos.records import Record, as_rows, cells, columns
from scorer.stats.overlaps import Choice
from scorer.stats.report import report_charts
from scorer.stats.sources import Kind
from scorer.teaching.examples.review import Review
from scorer.text.csvsafe import write_csv
from scorer.web.guard import RECORDING_LIMIT, is_own_computer
from scorer.web.label import review_routes
from scorer.web.routes.downloads import download, stats_download
from scorer.web.routes.video_upload import receive

_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class NewBatch(BaseModel):
    name: str = Field(min_length=1, max_length=100)


class Chosen(BaseModel):
    group: str = Field(min_length=1, max_length=1000)
    choice: Choice


def routes(batches: Batches) -> APIRouter:
    router = APIRouter()

    def review_of(batch: str) -> Review:
        return batches.counted(batch)[2]

    def numbered(records: list[Record], number: int) -> Record:
        if not 0 <= number < len(records):
            raise HTTPException(404, "There is no such photo.")
        return records[number]

    @router.get("/batches")
    def listed(request: Request) -> Json:
        """A guest can open only those whose ids they were given."""
        known = batches.all() if is_own_computer(request) else []
        limits = {
            "files": MOST_FILES,
            "gigabytes": MOST_GB,
            "file_gigabytes": RECORDING_LIMIT >> 30,
        }
        return {"limits": limits, "batches": [_summary(upload) for upload in known]}

    @router.post("/batches", status_code=201)
    def create(new: NewBatch) -> Json:
        return _summary(batches.create(new.name))

    @router.put("/batches/{batch}/files", status_code=204)
    async def add(
        batch: str, path: Annotated[str, Query(max_length=1000)], request: Request
    ) -> None:
        size = int(request.headers.get("content-length", 0))
        async with contextmanager_in_threadpool(batches.receiving(batch, path, size)) as file:
            await receive(request, file)

    @router.delete("/batches/{batch}/files", status_code=204)
    def remove(batch: str, path: str) -> None:
        batches.remove(batch, path)

    @router.post("/batches/{batch}/count", status_code=202)
    def recount(batch: str) -> Json:
        batches.count(batch, afresh=True)
        return {}

    @router.get("/batches/{batch}")
    def counted(batch: str) -> Json:
        upload, count = batches.get(batch), batches.count(batch)
        view = _summary(upload) | {"done": count.done, "total": count.total}
        if count.batch is None or (stats := count.stats) is None:
            return view | {
                "state": "failed" if count.failure else "reading",
                "error": count.failure,
            }
        return view | {
            "state": "done",
            "folder": os.path.relpath(count.batch.folder, upload.files).replace(os.sep, "/"),
            "has_groups": bool(stats.groups),
            "photos": gallery.cards(count.batch),
            "sheets": [
                one.name
                for one in stats.sources
                if one.kind in (Kind.TALLY, Kind.RESULTS) or one.problems.shown
            ],
            "overlaps": [asdict(overlap) for overlap in stats.overlaps],
            "html": report_charts(stats),
        }

    @router.put("/batches/{batch}/choices", status_code=204)
    def choose(batch: str, chosen: Chosen) -> None:
        batches.choose(batch, chosen.group, chosen.choice)

    @router.get("/batches/{batch}/report", response_model=None)
    def report(
        batch: str, format: Literal["json", "csv", "html"] = "json", inline: bool = False
    ) -> Json | Response:
        stats = batches.counted(batch)[1]
        return stats.as_json() if format == "json" else stats_download(stats, format, inline)

    @router.get("/batches/{batch}/results.csv")
    def results(batch: str) -> Response:
        read = batches.counted(batch)[0]
        names = columns(any_number=True, videos=True)
        rows = (
            row | {key: read.names.get(row[key]) for key in ("file", "duplicate_of")}
            for row in as_rows(read.records)
        )
        write_csv(table := io.StringIO(), names, (cells(row, names) for row in rows), bom=True)
        return download(table.getvalue(), "results.csv", "text/csv")

    @router.get("/batches/{batch}/pictures/{number}")
    def picture(batch: str, number: int) -> Response:
        record = numbered(batches.counted(batch)[0].records, number)
        return Response(gallery.thumbnail(record), media_type="image/jpeg")

    @router.post("/batches/{batch}/pictures/{number}/review")
    def review(batch: str, number: int) -> Json:
        """Puts a photo among those to be settled, though the model was sure of it."""
        read, _, under_review = batches.counted(batch)
        return {"id": under_review.include(numbered(read.proposals, number)).id}

    @router.delete("/batches/{batch}", status_code=204)
    def delete(batch: str) -> None:
        batches.delete(batch)

    @router.get("/tally-sheet")
    def tally_sheet(format: Literal["html", "xlsx"] = "html") -> Response:
        from scorer.stats.blank_sheets import sheet_to_fill_in, sheet_to_print

        if format == "xlsx":
            return download(sheet_to_fill_in(), "tally.xlsx", _WORKBOOK)
        return download(sheet_to_print(), "tally.html", "text/html", inline=True)

    router.include_router(review_routes(review_of), prefix="/batches/{batch}")
    return router


def _summary(upload: Upload) -> Json:
    about = upload.about
    return {"id": upload.id, "name": about.name, "made": about.made.isoformat()}
