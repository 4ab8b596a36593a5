"""Counts one file of results or tallies."""

import io
import re
from itertools import chain, islice

from scorer.stats.repeats import Seen
from scorer.stats.results import Results, is_heading_of_results
from scorer.stats.sheets import WORKBOOK_STARTS, Sheet, text_lines, text_rows, workbook_sheets
from scorer.stats.sources import Kind, Source
from scorer.stats.spreadsheet import CSV_COLUMNS
from scorer.stats.study import By
from scorer.stats.tally import series_in
from scorer.stats.tally_groups import count_series
from vision.common.errors import SwineherdError

_HEAD = 50
"""Lines in which a file must show what kind it is."""
_JSON_LINE = re.compile(r'\s*\{\s*"')
_JSON_DOCUMENT = re.compile(r'\s*(\[\s*\{\s*)?"(file|status|version)"\s*:')
"""An array of records on one line, or the first line with a word of an indented document."""


def count_file(
    stream: io.BufferedReader, source: Source, seen: Seen, by: By | None, include_unsure: bool
) -> None:
    """Into `source`, whose kind stays OTHER if the file names no pose. Raises `SwineherdError`."""
    results = Results(source, seen, by, include_unsure)
    if stream.peek().startswith(WORKBOOK_STARTS):
        sheets = list(workbook_sheets(stream, source))
    else:
        lines = text_lines(stream)
        head = list(islice(lines, _HEAD))
        if _JSON_DOCUMENT.match(next((line for line in head if re.search(r"\w", line)), "")):
            raise SwineherdError(
                "it is one JSON document; give it a record on each line, or use CSV"
            )
        sheets = []
        if any(map(_JSON_LINE.match, head)):
            source.kind = Kind.RESULTS
            results.add_json(chain(head, lines))
        else:
            sheets.append(Sheet("", text_rows(chain(head, lines), head, source)))
    series = []
    for name, rows in sheets:
        top = list(islice(rows, _HEAD))
        sheet = Sheet(name if len(sheets) > 1 else "", chain(top, rows))
        if top and top[0][1][:6] == [*CSV_COLUMNS[:6]]:
            source.kind = Kind.RESULTS
            source.notes.add("it holds statistics that were worked out earlier, so it was left out")
        elif any(is_heading_of_results(cells) for _, cells in top):
            is_own = any(cell.lower() in ("status", "action") for _, row in top for cell in row)
            source.kind = Kind.RESULTS if is_own else Kind.TALLY
            results.add_sheet(sheet)
        elif found := list(series_in(sheet, source, by)):
            source.kind = Kind.TALLY
            series += found
        elif sheet.name and any(any(cells) for _, cells in top):
            source.notes.add(f"the sheet {name} holds no counts of poses")
    results.finish()
    count_series(series, source)
