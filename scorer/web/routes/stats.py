"""Statistics of the stored games: as figures, as the page's charts, and as files to keep."""

from typing import Any, Literal

from fastapi import APIRouter, Response

from scorer.stats.figures import Stats
from scorer.stats.games import game_stats
from scorer.stats.report import report_charts
from scorer.storage import GameStore
from scorer.storage.roster import Roster
from scorer.web.routes.downloads import stats_download

Grouping = Literal["player", "game"] | None


def routes(store: GameStore) -> APIRouter:
    router = APIRouter()

    def worked_out(game: int | None, player: str | None, by: Grouping) -> tuple[Stats, list[str]]:
        """A damaged game is named, and does not stop the rest."""
        problems: list[str] = []
        games = store.games(problems=problems) if game is None else [store.load(game)]
        return game_stats(games, player, by, Roster.of(store).person), problems

    @router.get("/stats", response_model=None)
    def stats(
        game: int | None = None,
        player: str | None = None,
        by: Grouping = None,
        format: Literal["json", "csv", "html"] = "json",
    ) -> dict[str, Any] | Response:
        figures, problems = worked_out(game, player, by)
        if format == "json":
            return figures.as_json() | {"problems": problems}
        return stats_download(figures, format)

    @router.get("/stats/charts")
    def charts(
        game: int | None = None, player: str | None = None, by: Grouping = None
    ) -> dict[str, Any]:
        figures, problems = worked_out(game, player, by)
        return {"html": report_charts(figures), "problems": problems}

    return router
