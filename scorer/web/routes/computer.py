"""What is decided on the computer that runs the game: sharing it, and quitting."""

import io

import segno
from fastapi import APIRouter, HTTPException, Response

from scorer.live.game import LiveGame
from scorer.live.publisher import Json
from scorer.web.guard import OWN_COMPUTER_ONLY
from scorer.web.sharing import Sharing


def routes(live: LiveGame, sharing: Sharing) -> APIRouter:
    router = APIRouter()

    @router.post("/sharing", dependencies=OWN_COMPUTER_ONLY)
    def share() -> Json:
        return sharing.start().as_json()

    @router.delete("/sharing", status_code=204, dependencies=OWN_COMPUTER_ONLY)
    def stop_sharing() -> None:
        sharing.stop()

    @router.get("/invitation.svg")
    def qr_code(secure: bool = False) -> Response:
        if (invitation := sharing.invitation) is None:
            raise HTTPException(404, "The game is not shared: choose Add a phone.")
        svg = io.BytesIO()
        # Whoever scans the secure one has come to film.
        code = segno.make_qr(
            f"{invitation.secure_link}#/place/phone" if secure else invitation.link
        )
        code.save(svg, "svg", scale=8, border=3, light="#fff")
        return Response(svg.getvalue(), 200, {"cache-control": "no-store"}, "image/svg+xml")

    @router.post("/quit", status_code=204, dependencies=OWN_COMPUTER_ONLY)
    def stop_running() -> None:
        live.quit()

    return router
