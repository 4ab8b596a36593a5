"""The Statistics page and the report, in Chromium."""

import sqlite3
from contextlib import closing

from scorer.rules import Setup
from scorer.storage import GameStore
from tests.rules.moves import BANK, OUT, T5, T20
from tests.web.axe import serious_faults
from tests.web.rig import PHONE, expect

NAME = "<b>Blue</b>"


def save_games(home):
    """The second has no throw, and the last is damaged."""
    with GameStore.open() as store:
        for moves in [T5, BANK, T20, T5, OUT] * 3, [], [T20], [T5]:
            game = store.create(Setup(("Red", NAME)))
            for move in moves:
                game.apply(move)
    with closing(sqlite3.connect(home / "games.sqlite")) as database, database:
        database.execute("UPDATE events SET checksum = 0 WHERE game = 4")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_page_keeps_its_filters_and_gives_the_same_charts_as_a_report(
    home, server, open_page, tmp_path
):
    save_games(home)
    page = open_page(f"{server.start().address}#/stats", PHONE)
    throws, games = page.locator(".overview dd").first, page.get_by_label("Games", exact=True)
    expect(throws).to_have_text("13")
    expect(page.get_by_text("Not counted.")).to_contain_text("game 4", ignore_case=True)
    expect(games.locator("option")).to_have_count(3)
    expect(games).to_contain_text("Game 3: Red")

    games.select_option("1")
    page.get_by_label("Comparison").select_option("player")
    page.reload()
    expect(throws).to_have_text("12")
    expect(page.locator(".summary tbody th")).to_have_text(["Red", NAME])
    assert fits(page)

    with page.expect_download() as download:
        page.get_by_role("link", name="Report").click()
    download.value.save_as(file := tmp_path / "report.html")
    report = open_page(file.as_uri(), PHONE | {"offline": True})
    assert report.inner_html(".figures") == page.inner_html(".figures")
    assert report.evaluate("[...document.images].every((image) => image.naturalWidth)")
    assert fits(report)
    assert serious_faults(report) == []
