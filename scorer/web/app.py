"""The live game's page and API. Serve it only behind the guard: see `serve.serving`."""

import io
import secrets

import segno
from fastapi import APIRouter, FastAPI, HTTPException, Response
from fastapi.responses import FileResponse

from scorer.live.game import LiveGame
from scorer.live.training_service import TrainingService
from scorer.web.assets import STATIC, static_files
from scorer.web.errors import explain_errors
from scorer.web.lan import Invitation
from scorer.web.routes import camera, history, mishaps, stats, table, teaching, video_upload

API_VERSION = 1


def create_app(
    live: LiveGame, training: TrainingService, invitation: Invitation | None = None
) -> FastAPI:
    # FastAPI's own documentation pages would load scripts from a CDN.
    app = FastAPI(openapi_url=None)
    explain_errors(app)
    app.mount("/static", static_files())
    for router in (
        table.routes(live),
        camera.routes(live.camera),
        history.routes(live.table),
        stats.routes(live.table.store),
        mishaps.routes(live),
        video_upload.routes(live.video),
        teaching.routes(training),
        _invitation_routes(invitation),
    ):
        app.include_router(router, prefix="/api")

    @app.get("/")
    @app.head("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(STATIC / "play.html", media_type="text/html")

    lan = invitation and invitation.as_json()
    about = {"api": API_VERSION, "run": secrets.token_hex(4), "demo": live.is_demo, "lan": lan}
    live.publisher.post("server", about)
    return app


def _invitation_routes(invitation: Invitation | None) -> APIRouter:
    router = APIRouter()

    @router.get("/invitation.svg")
    def qr_code(secure: bool = False) -> Response:
        if invitation is None:
            raise HTTPException(404, "Start the game with --lan to let other devices join.")
        svg = io.BytesIO()
        code = segno.make_qr(invitation.secure_link if secure else invitation.link)
        code.save(svg, "svg", scale=8, border=3, light="#fff")
        return Response(svg.getvalue(), 200, {"cache-control": "no-store"}, "image/svg+xml")

    return router
