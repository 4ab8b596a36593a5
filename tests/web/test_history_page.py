"""History in Chromium."""

import json
import sqlite3
from contextlib import closing

from scorer.live import commands
from scorer.rules import Banked, Called, Rules, Setup, Throw, Thrown
from scorer.storage import GameStore
from tests.live.stand_ins import SNOUTER, TROTTER
from tests.web.rig import expect


def saved(home, players, *moves, **rules):
    with GameStore.open(home) as store:
        game = store.create(Setup(players, Rules(**rules)))
        for move in moves:
            game.apply(move)


def test_a_hog_call_game_adds_up_and_can_be_downloaded(server, open_page, home):
    double = Thrown(Throw("trotter", "trotter"))
    turns = [double, Banked()] * 2 + [Called(1, TROTTER), Thrown(TROTTER), Called(1, TROTTER)]
    saved(home, ("Ann", "Bob"), *turns, Thrown(SNOUTER), Banked(), hog_call=True)
    page = open_page(f"{server.start().address}#/history/1")
    changes = page.locator(".changes li")
    expect(changes.locator("bdi")).to_have_text(["Ann", "Bob", "Ann", "Bob", "Ann", "Bob", "Ann"])
    expect(changes.locator(".change")).to_have_text(
        ["+20", "+20", "−10", "+10", "+20", "−20", "+15"]
    )
    expect(changes.locator(".running")).to_contain_text(["20", "20", "10", "30", "30", "10", "45"])
    expect(changes.nth(3)).to_contain_text("called it right")
    with page.expect_download() as download:
        page.get_by_role("link", name="JSON").click()
    assert download.value.suggested_filename == "swineherd-game-1.json"
    exported = json.loads(download.value.path().read_text())
    assert [player["total"] for player in exported["players"]] == [45, 10]


def test_the_list_follows_play_and_outlives_damage(server, open_page, home):
    for players in (("Ann", "Bob"), ("Cy", "Di")):
        saved(home, players, Thrown(SNOUTER), Banked())
    with closing(sqlite3.connect(home / "games.sqlite")) as sql, sql:
        sql.execute("UPDATE events SET checksum = 0 WHERE game = 2")
    (home / "pictures.sqlite").write_bytes(b"not a database" * 100)
    live = server.start().live
    page = open_page(f"{server.address}#/history")
    rows = page.locator(".game-row")
    expect(rows).to_contain_text(["Game 2 is damaged", "Game 1"])

    live.do(commands.NewGame(players=("Eve", "Flo")))
    server.hands.throw(SNOUTER)
    live.do(commands.Bank())
    expect(rows).to_contain_text(["Eve10", "Game 2", "Game 1"])

    for game, named in [(1, "Ann 10, Bob 0"), (2, "It is damaged")]:
        page.get_by_label(f"Delete game {game}").click()
        dialog = page.get_by_role("dialog", name=f"Delete game {game}?")
        expect(dialog).to_contain_text(named)
        dialog.get_by_role("button", name="Delete").click()
        expect(rows).to_have_count(3 - game)
    assert live.table.store.ids() == [3]
