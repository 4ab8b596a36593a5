import io

import pytest

from scorer.text.lines import read_lines
from vision.common.text import decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["×2", "5°", "Zoë’s pigs cost €5", "trotter"])
def test_text_comes_back_as_it_was_saved_however_short(text, encoding):
    assert decode(text.encode(encoding)) == text
    assert [*read_lines(io.BytesIO(f"{text}\r\n{text}".encode(encoding)), 99)] == [text, text]


def test_no_bytes_are_refused_or_warned_of(caplog):
    assert (decode(b""), decode(b"a\x81\xe9")) == ("", "a\x81é")
    assert not caplog.records
