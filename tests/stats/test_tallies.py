"""Tallies as classes lay them out. Red and Blue are the same two groups throughout."""

import io
import json
import random
import zipfile

import pytest
import xlsxwriter

from scorer.stats.blank_sheets import sheet_to_fill_in
from tests.painted import swineherd
from tests.stats.test_files import counts, groups, stats  # noqa: F401

NAMES = "Side (dot)", "Side (no dot)", "Razorback", "Trotter", "Snouter", "Leaning Jowler"
POSES = "side_dot", "side_no_dot", "razorback", "trotter", "snouter", "leaning_jowler"
RED, BLUE = (31, 36, 21, 8, 3, 1), (14, 17, 12, 4, 2, 1)
BOTH = tuple(map(sum, zip(RED, BLUE, strict=True)))
GROUPS = {"Red": dict(zip(POSES, RED, strict=True)), "Blue": dict(zip(POSES, BLUE, strict=True))}


def down(heading, *columns):
    rows = zip(*columns, strict=True)
    return "".join(f"{line}\n" for line in [heading, *(",".join(map(str, r)) for r in rows)])


def across(*rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def of(numbers):
    return dict(zip(POSES, numbers, strict=True))


def cells(text):
    return [[int(c) if c.isdecimal() else c for c in row.split(",")] for row in text.splitlines()]


def xlsx(hidden=(), **sheets):
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        for name, text in sheets.items():
            sheet = book.add_worksheet(name)
            for place, row in enumerate(cells(text)):
                sheet.write_row(place + 2, 1, row)
            if name in hidden:
                sheet.hide()
    return content.getvalue()


def ods(**sheets):
    def cell(value):
        kind = f'"float" office:value="{value}"' if isinstance(value, int) else '"string"'
        text = f"<text:p>{value}</text:p>"
        return f"<table:table-cell office:value-type={kind}>{text}</table:table-cell>"

    def table(name, text):
        rows = (f"<table:table-row>{''.join(map(cell, r))}</table:table-row>" for r in cells(text))
        return f'<table:table table:name="{name}">{"".join(rows)}</table:table>'

    body = "".join(table(*sheet) for sheet in sheets.items())
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f"<office:spreadsheet>{body}</office:spreadsheet>")
    return content.getvalue()


BLANK, MARKS = [""] * 6, ["|" * count for count in RED]
TWO_GROUPS = {
    "columns": down("Pose,Red,Blue", NAMES, RED, BLUE),
    "class total": down("Pose,Red,Blue,Class total", NAMES, RED, BLUE, BOTH),
    "sums in Polish": down("Poza,Red,Blue,Razem", NAMES, RED, BLUE, BOTH) + "Razem,100,50,150\n",
    "sums first": down("Pose,Year 7,Red,Blue", NAMES, BOTH, RED, BLUE),
    "sums with a slip": down("Pose,Red,Blue,Us", NAMES, RED, BLUE, (46, *BOTH[1:])),
    "sums without a heading": down("Pose,Red,Blue,", NAMES, RED, BLUE, BOTH) + ",100,50,150\n",
    "rows": across(("Team", *NAMES), ("Red", *RED), ("Blue", *BLUE), ("Ensemble", *BOTH)),
    "rows with sums": across(("", *NAMES, "Razem"), ("Red", *RED, 100), ("Blue", *BLUE, 50)),
    "titled tables": "Our pigs\n\nRed\n"
    + down("Pose,Count", NAMES, RED)
    + "Total,100\n\nBlue\n"
    + down("Pose,Count", NAMES, BLUE),
    "titles alone": down("Red", NAMES, RED) + down("Blue", NAMES, BLUE),
    "forms": down("Group:,Red\nDate:,2026-03-02\nPose,Count", NAMES, RED)
    + down("Group:,Blue\nDate:,2026-03-02\nPose,Count", NAMES, BLUE),
    "side by side": down("Red,,,Blue,\nPose,Count,,Pose,Count", NAMES, RED, BLANK, NAMES, BLUE),
    "side by side, in another order": down(
        "Pose,Red,Pose,Blue", NAMES, RED, NAMES[::-1], BLUE[::-1]
    ),
    "long": down("Group,Pose,Count", ["Red"] * 6 + ["Blue"] * 6, NAMES * 2, RED + BLUE),
    "long, with a slip and a total": down(
        "Group,Pose,Count", ["Red"] * 5 + ["red."] + ["Blue"] * 6, NAMES * 2, RED + BLUE
    )
    + "Total,,150\n",
    "numbered": down(",Pose,Red,Blue", range(6), NAMES, RED, BLUE),
    "points": down("Pose,Punkte,Red,Blue", NAMES, (0, 0, 5, 5, 10, 15), RED, BLUE),
    "percent": down("Pose,Red,Blue,Prozent", NAMES, RED, BLUE, [2 * count for count in BLUE]),
    "fractions": down("Pose,Red,Blue,Anteil", NAMES, RED, BLUE, [n / 150 for n in BOTH]),
}


@pytest.mark.parametrize("saved", [str, lambda text: xlsx(One=text), lambda text: ods(One=text)])
@pytest.mark.parametrize("layout", TWO_GROUPS)
def test_two_groups_in_any_layout_and_any_kind_of_sheet(stats, layout, saved):  # noqa: F811
    status, found, errors = stats(saved(TWO_GROUPS[layout]))
    assert (status, groups(found), found["pigs_counted"]) == (0, GROUPS, 150), errors


@pytest.mark.parametrize(
    ("content", "numbers", "said"),
    [
        (down("Pose,Count,,Pose,Count", NAMES, RED, BLANK, NAMES, BLUE), BOTH, "column E"),
        (down("Pose,Count,Count", NAMES, RED, BLUE), BOTH, "column C"),
        (down("Pose,Tally,Frequency", NAMES, MARKS, RED), RED, "tally marks"),
        (down("Pose,Tally,Frequency", NAMES, RED, RED), RED, "repeats column B"),
        (down("Pose,Tally,Total", NAMES, MARKS, RED), RED, "tally marks"),
        (down("Pose,Trial 1,Trial 2", NAMES, RED, BLUE), BOTH, "Trial 2"),
        (down("Pose,Count,Expected", NAMES, RED, BLUE), RED, "Expected"),
        (down("Pose,Count,Looks", NAMES, RED, ["odd"] * 6), RED, "(Looks) was left out"),
        (down("Pose,Count", NAMES, RED) + "Total,99\n", RED, "says 99, but it adds up to 100"),
        (down("Pose,Count,Total", NAMES, RED, BLUE), RED, "not the sum of the others"),
        ("".join(f"{n} {name}s\n" for n, name in zip(RED, POSES, strict=True)), RED, "column B"),
    ],
)
def test_every_column_is_counted_or_named(stats, content, numbers, said):  # noqa: F811
    status, found, errors = stats(content)
    assert (status, counts(found), found["groups"]) == (0, of(numbers), []), errors
    assert said in json.dumps(found["sources"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (down("Pose,Count", NAMES, BLANK), "nothing to count"),
        (across(("Team", *NAMES)), "nothing to count"),
        (down("Pose,Count", NAMES, (*RED[:5], "one")), "line 7: 'one' is not a count"),
        (down("Pose,Red,Blue", NAMES, BLUE, MARKS), "is not a count"),
        (across(("Team", *NAMES[:5], "Jouler"), ("Red", *RED)), "'Jouler' is not a pose"),
        (down("Pose,Height", NAMES * 4, RED * 4), "head them Count"),
        ('Pose,Count\n"Trotter,2\nSnouter,1\n', "lines 2 to 3: a quotation mark"),
    ],
)
def test_what_is_unclear_is_not_guessed(stats, content, cause):  # noqa: F811
    status, _, errors = stats(content)
    assert (status, cause in errors) == (1, True), errors


def test_groups_with_the_same_counts_both_count(stats):  # noqa: F811
    _, found, errors = stats(down("Pose,Red,Blue", NAMES, RED, RED))
    assert (found["pigs_counted"], "very same counts" in errors) == (200, True)


@pytest.mark.parametrize("saved", [xlsx, ods])
def test_each_sheet_is_a_group_and_the_others_are_named(stats, saved):  # noqa: F811
    book = saved(
        Summary=down("Pose,Count", NAMES, BOTH),
        Red=down("Pose,Count", NAMES, RED),
        Blue=down("Pose,Count", NAMES, BLUE),
        Rota="Monday,Tuesday\n3,4\n",
    )
    status, found, errors = stats(book)
    assert (status, groups(found)) == (0, GROUPS)
    assert "Summary, column" in errors
    assert "the sheet Rota holds no counts" in errors


def test_a_hidden_sheet_is_named_and_left_out(stats):  # noqa: F811
    one, other = (down("Pose,Count", NAMES, numbers) for numbers in (RED, BLUE))
    _, found, errors = stats(xlsx(["Old"], New=one, Old=other))
    assert (counts(found), "Old is hidden" in errors) == (of(RED), True)


def test_a_stray_cell_far_from_the_table_is_refused_by_name(stats):  # noqa: F811
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "Trotter")
        sheet.write("XFD1048576", 3)
    status, _, errors = stats(content.getvalue())
    assert (status, "limit" in errors) == (1, True)


def test_a_damaged_workbook_never_ends_in_a_traceback(stats):  # noqa: F811
    chance = random.Random(0)
    for whole in xlsx(One=TWO_GROUPS["columns"]), ods(One=TWO_GROUPS["columns"]):
        for _ in range(20):
            damaged = bytearray(whole)
            damaged[chance.randrange(4, len(whole))] ^= 1 << chance.randrange(8)
            status, found, errors = stats(bytes(damaged))
            assert groups(found) == GROUPS if status == 0 else "red.csv" in errors


def test_the_blank_spreadsheet_counts_once_it_is_filled_in(stats, tmp_path, capsys):  # noqa: F811
    from python_calamine import load_workbook

    assert swineherd(capsys, "tally-sheet", file := tmp_path / "tally.xlsx")[0] == 0
    assert "exists already" in swineherd(capsys, "tally-sheet", file)[2]
    assert "nothing to count" in stats(file.read_bytes())[2]

    def filled(group, numbers):
        book = load_workbook(io.BytesIO(sheet_to_fill_in()))
        rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
        answers = dict(zip(NAMES, numbers, strict=True)) | {"Group:": group, "Total": sum(numbers)}
        return xlsx(Tally=across(*((name, answers.get(name, cell)) for name, cell in rows)))

    status, found, _ = stats(filled("Blue", BLUE), filled("Red", RED))
    assert (status, groups(found)) == (0, GROUPS)
