"""Empty tally sheets: one to print, and one to fill in as a spreadsheet."""

import io

import xlsxwriter
from PIL import Image

from scorer.rules import pose_label
from scorer.stats.report import STATIC, templates
from vision.reading import Pose

_INSTRUCTIONS = (
    "Throw both pigs, and count each pig by itself. If they touch, throw again. Aim for 50 throws."
)
_LOOKS = {
    Pose.SIDE_DOT: "On its side, dot up",
    Pose.SIDE_NO_DOT: "On its side, dot down",
    Pose.RAZORBACK: "On its back",
    Pose.TROTTER: "On all four feet",
    Pose.SNOUTER: "On its snout and front feet",
    Pose.LEANING_JOWLER: "On its snout, an ear and a foot",
}
_FIRST_ROW, _ROW_PIXELS = 4, 72


def sheet_to_print() -> str:
    poses = [(pose, pose_label(pose), looks) for pose, looks in _LOOKS.items()]
    page = templates().get_template("tally_sheet.html")
    return page.render(poses=poses, instructions=_INSTRUCTIONS)


def sheet_to_fill_in() -> bytes:
    """An Excel workbook."""
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Tally")
        words = book.add_format({"bold": True, "font_size": 14, "valign": "vcenter"})
        box = book.add_format(
            {"border": 1, "font_size": 14, "align": "center", "valign": "vcenter"}
        )
        sheet.set_column_pixels(0, 0, 96)
        sheet.set_column_pixels(1, 2, 190)
        sheet.write_row(0, 1, ["Group:"], words)
        sheet.write_blank(0, 2, None, box)
        sheet.insert_textbox(
            1, 0, _INSTRUCTIONS, {"width": 476, "height": 40, "line": {"none": True}}
        )
        sheet.write_row(_FIRST_ROW - 1, 1, ["Pose", "Count"], words)
        for row, (pose, looks) in enumerate(_LOOKS.items(), _FIRST_ROW):
            sheet.set_row_pixels(row, _ROW_PIXELS)
            sheet.insert_image(
                row, 0, f"{pose}.png", {"image_data": _png(pose), "description": looks}
            )
            sheet.write(row, 1, pose_label(pose), words)
            sheet.write_blank(row, 2, None, box)
        last = _FIRST_ROW + len(_LOOKS)
        only_counts = {"validate": "integer", "criteria": ">=", "value": 0}
        sheet.data_validation(_FIRST_ROW, 2, last - 1, 2, only_counts)
        sheet.write(last, 1, "Total", words)
        sheet.write_formula(last, 2, f"=SUM(C{_FIRST_ROW + 1}:C{last})", box)
    return content.getvalue()


def _png(pose: Pose) -> io.BytesIO:
    picture = Image.open(io.BytesIO(STATIC.joinpath("poses", f"{pose}.webp").read_bytes()))
    picture.thumbnail((96, _ROW_PIXELS))
    picture.save(png := io.BytesIO(), "PNG")
    return png
