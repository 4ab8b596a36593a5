import codecs
import io
import os

import pytest

from scorer.text.lines import read_lines
from vision.common.text import decode, delimiter_of


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["×2", "5°", "Zoë’s pigs cost €5", "trotter", "join Åsa"])
def test_text_comes_back_as_it_was_saved_however_short(text, encoding):
    assert decode(text.encode(encoding)) == text
    assert [*read_lines(io.BytesIO(f"{text}\r\n{text}".encode(encoding)), 99)] == [text, text]


def test_no_bytes_are_refused_or_warned_of(caplog, recwarn):
    assert (decode(b""), decode(b"a\x81\xe9"), decode(b"\xe9\x1a")) == ("", "a\ufffdé", "é\x1a")
    assert [*read_lines(io.BytesIO("ab\nc".encode("utf-16")[:-1]), 99)] == ["ab", "\ufffd"]
    assert not caplog.records
    assert not recwarn


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(encoding):
    content = ("bank\n" * 100_000 + "join Zoë\n").encode(encoding)
    assert decode(content).endswith("Zoë\n")
    assert [*read_lines(io.BytesIO(content), 99)][-1] == "join Zoë"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_pipes_line_is_given_before_the_next_is_written(encoding):
    out, into = os.pipe()
    encode = codecs.getincrementalencoder(encoding)().encode
    with os.fdopen(out, "rb") as pipe, os.fdopen(into, "wb", buffering=0) as writer:
        lines = read_lines(pipe, 99)
        for line in "b", "join Zoë", "":
            writer.write(encode(f"{line}\n"))
            assert next(lines) == line


@pytest.mark.parametrize(
    ("heading", "below", "delimiter"),
    [
        ("Pose;Red, 7a;Blue", "trotter;1;2", ";"),
        ("Pose,Red;7a,Blue", "trotter,1,2", ","),
        ("Pose;Count;Share, %", "trotter;1;0,5", ";"),
        ('Pose,"Red; 7a"', "", ","),
        ("Pose\tRed\tBlue", "trotter\t1", "\t"),
        ("pose,count\t", "trotter,1\t", ","),
        ("pose", "trotter", None),
    ],
)
def test_a_delimiter_is_told_from_the_punctuation_of_a_name(heading, below, delimiter):
    assert delimiter_of(heading, below) == delimiter
