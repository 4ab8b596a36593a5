"""The live game's page and API. Serve it only behind the guard: see `hosting`."""

import secrets

from fastapi import FastAPI
from fastapi.responses import FileResponse

from scorer.live.game import LiveGame
from scorer.teaching.service import TrainingService
from scorer.web.assets import STATIC, static_files
from scorer.web.errors import explain_errors
from scorer.web.routes import (
    batches,
    camera,
    history,
    mishaps,
    stats,
    table,
    teaching,
    video_upload,
)

API_VERSION = 1


def create_app(live: LiveGame, training: TrainingService) -> FastAPI:
    # FastAPI's own documentation pages would load scripts from a CDN.
    app = FastAPI(openapi_url=None)
    explain_errors(app)
    app.mount("/static", static_files())
    for router in (
        table.routes(live),
        camera.routes(live.camera, live.practice),
        history.routes(live.table),
        stats.routes(live.table.store),
        batches.routes(live.batches),
        mishaps.routes(live),
        video_upload.routes(live.videos),
        teaching.routes(training),
    ):
        app.include_router(router, prefix="/api")

    @app.get("/")
    @app.head("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(STATIC / "play.html", media_type="text/html")

    about = {"api": API_VERSION, "run": secrets.token_hex(4), "demo": live.is_demo}
    live.publisher.post("server", about | {"lan": None, "quit": False})
    return app
