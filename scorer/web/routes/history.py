"""Stored games, and the odds worked out from them."""

import io
import json
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Query, Response

from scorer import odds
from scorer.live import views
from scorer.live.publisher import Json
from scorer.live.records import records_view
from scorer.live.story import story_view
from scorer.referee import Table
from scorer.rules import InvalidMoveError
from scorer.storage import DamagedError, NoSuchGameError
from scorer.storage.export import game_json, game_summary, ledger, write_games_csv
from scorer.storage.roster import Roster
from scorer.web.routes.downloads import download

Format = Literal["json", "csv"]


def routes(table: Table) -> APIRouter:
    router, store = APIRouter(), table.store

    def summary(game: int) -> Json | None:
        try:
            saved = store.load(game)
            roster, players = Roster.of(store), saved.state.players
            looks = roster.at_a_table(players)
            return game_summary(saved) | {
                "colours": [looks[player].colour for player in saved.state.seating],
                "people": [roster.person(one.name) for one in players if not one.computer],
            }
        except NoSuchGameError:
            return None  # Deleted meanwhile.
        except DamagedError as error:
            return {"id": game, "error": str(error)}

    @router.get("/games")
    def games(
        limit: Annotated[int, Query(ge=1, le=200)] = 20,
        offset: Annotated[int, Query(ge=0)] = 0,
        unfinished: bool = False,
    ) -> Json:
        ids = store.ids(unfinished=unfinished)
        listed = filter(None, map(summary, ids[offset:][:limit]))
        return {"total": len(ids), "games": list(listed)}

    @router.get("/games/{game}")
    def scorepad(game: int) -> Json:
        saved = store.load(game)
        return views.game_view(saved, Roster.of(store)) | {"ledger": ledger(saved)}

    @router.get("/games/{game}/moves/{move}")
    def one_move(game: int, move: int) -> Json:
        try:
            return views.move_view(store.load(game), move)
        except InvalidMoveError as error:
            raise HTTPException(404, str(error)) from None

    @router.get("/games/{game}/export", response_model=None)
    def export(game: int, format: Format = "json") -> Response:
        saved, name = store.load(game), f"swineherd-game-{game}.{format}"
        if format == "json":
            content = json.dumps(game_json(saved), ensure_ascii=False, separators=(",", ":"))
            return download(content, name, "application/json")
        write_games_csv(text := io.StringIO(), [saved], bom=True)
        return download(text.getvalue(), name, "text/csv")

    @router.get("/games/{game}/chances")
    def chances(game: int) -> Json:
        return odds.winning_chances(store.load(game)).as_json()

    @router.get("/games/{game}/story")
    def story(game: int) -> Json:
        return story_view(store.load(game))

    @router.get("/players")
    def players() -> Json:
        return records_view(store)

    @router.get("/advice")
    def advice() -> Json:
        game = table.game
        advised = game and odds.advise(game.state)
        return {"advice": advised and advised.as_json()}

    return router
