"""A teacher's whole job on the page, in Chromium. The pigs are patches of colour."""

import base64
import csv

import pytest

from tests.painted import ColourReader, paint, scattered, use_reader
from tests.stats.test_class_folder import tally
from tests.stats.test_tallies import BLUE, RED, xlsx
from tests.web.axe import serious_faults
from tests.web.rig import LAPTOP, PHONE, expect
from tests.web.taps import button
from tests.web.test_stats_page import fits

NAME = "=Blue & <i>Co"
DROP = """(files) => {
  const transfer = new DataTransfer();
  for (const [name, content] of files)
    transfer.items.add(new File([Uint8Array.from(atob(content), (c) => c.charCodeAt())], name));
  const event = { dataTransfer: transfer, bubbles: true, cancelable: true };
  document.querySelector(".batch").dispatchEvent(new DragEvent("drop", event));
}"""


class DoubtsSnouters(ColourReader):
    def read(self, picture, **options):
        reading = super().read(picture, **options)
        if all(pig.pose != "snouter" for pig in reading.pigs):
            return reading
        return ColourReader(("it may be a jowler",)).read(picture)


@pytest.fixture
def handed_in(tmp_path, monkeypatch):
    """Red has five photos, one of them doubtful, and a tally of them. Blue has a workbook."""
    use_reader(monkeypatch, DoubtsSnouters())
    red = tmp_path / "Class 7a" / "Red"
    for number, pose in enumerate(["side_dot"] * 4 + ["snouter"]):
        paint(red / f"{number}.jpg", "trotter", pose, boxes=scattered(number))
    (red / "tally.csv").write_text(tally((4, 0, 0, 5, 1, 0)))
    (red.parent / "more.xlsx").write_bytes(xlsx(One=tally(BLUE).replace("Count", NAME)))
    (red.parent / "plan.pdf").write_bytes(b"%PDF")
    return red.parent


def choose(within, name, files):
    with (control := button(within, name)).page.expect_file_chooser() as dialog:
        control.click()
    dialog.value.set_files(files)


def drop(page, files):
    expect(page.get_by_text("Drop a folder here")).to_be_visible()
    page.evaluate(DROP, [[name, base64.b64encode(data).decode()] for name, data in files.items()])


def saved(page, name, file):
    with page.expect_download() as download:
        page.get_by_role("link", name=name, exact=True).click()
    download.value.save_as(file)
    return file


def pigs_by_file(page, tmp_path):
    with saved(page, "CSV", tmp_path / "report.csv").open(encoding="utf-8-sig") as stream:
        rows = list(csv.DictReader(stream))
    return {row["name"]: int(row["count"]) for row in rows if row["kind"] == "file"}


@pytest.mark.parametrize("device", [LAPTOP, PHONE])
def test_from_the_folder_to_the_report(server, open_page, handed_in, tmp_path, device):
    page = open_page(f"{server.start().address}#/photos", device)
    choose(page, "Choose a folder", handed_in)
    cards = page.locator(".batch-photos li")
    expect(cards).to_have_count(5)
    expect(cards.first).to_contain_text("Red/4.jpg")
    expect(page.locator(".figures")).to_have_count(0)
    assert fits(page)
    assert serious_faults(page) == []

    page.get_by_role("link", name="Settle them").click()
    page.get_by_role("button", name="That's right").click()
    expect(page.get_by_text("All settled!")).to_be_visible()
    page.get_by_role("link", name="Done").click()

    choice = page.get_by_label("seem to be the same throws")
    expect(choice).to_have_value("photos")
    expect(page.locator(".files").first).to_contain_text("plan.pdf")
    counted = pigs_by_file(page, tmp_path)
    assert (sum(counted.values()), counted["Red/4.jpg"], counted["Red/tally.csv"]) == (60, 2, 0)
    assert fits(page)
    assert serious_faults(page) == []

    choice.select_option("both")
    expect(page.get_by_label("Both were counted")).to_be_visible()
    assert sum(pigs_by_file(page, tmp_path).values()) == 70
    file = saved(page, "Report", tmp_path / "report.html")
    report = open_page(file.as_uri(), device | {"offline": True})
    expect(report.locator(".group-page > header h2")).to_have_count(2)


def test_a_sheet_is_replaced_and_taken_out(server, open_page, tmp_path):
    page = open_page(f"{server.start().address}#/photos")
    wrong = tally(RED).replace("31", "thirty")
    drop(page, {"red.csv": wrong.encode(), f"{NAME[:5]}.csv": tally(BLUE).encode()})
    expect(page.locator(".files .problem").first).to_contain_text("'thirty' is not a count")

    (mended := tmp_path / "Red.xlsx").write_bytes(xlsx(One=tally(RED)))
    page.get_by_text("Add, replace or take out files").click()
    choose(page.locator(".batch-files li", has_text="red.csv"), "Replace", mended)
    expect(page.locator(".files .problem")).to_have_count(0)
    assert pigs_by_file(page, tmp_path) == {"Red.xlsx": 100, "'=Blue.csv": 50}

    page.get_by_text("Add, replace or take out files").click()
    button(page.locator(".batch-files li", has_text="Blue"), "Take out").click()
    expect(page.locator(".batch-files li")).to_have_count(1)
    assert pigs_by_file(page, tmp_path) == {"Red.xlsx": 100}


def test_groups_names_stay_text(server, open_page):
    page = open_page(f"{server.start().address}#/photos")
    rows = zip(tally(RED).splitlines(), [NAME, *BLUE], strict=True)
    drop(page, {"all.csv": "\n".join(f"{a},{b}" for a, b in rows).replace("Count", "Red").encode()})
    expect(page.locator(".summary tbody th")).to_have_text(["Red", NAME])


def test_too_many_files_are_refused_before_any_is_sent(server, open_page, monkeypatch, home):
    monkeypatch.setattr("scorer.web.routes.batches.MOST_FILES", 2)
    page = open_page(f"{server.start().address}#/photos")
    drop(page, {f"{number}.csv": b"trotter" for number in range(3)})
    expect(page.get_by_text("That is over 2 files")).to_be_visible()
    assert not (home / "batches").exists()
