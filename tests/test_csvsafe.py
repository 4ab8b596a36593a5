import csv
import io

from scorer.text.csvsafe import write_csv


def test_text_stays_text_and_numbers_stay_numbers():
    stream = io.StringIO()
    write_csv(stream, ["cell"], [["=1+1"], [" @x"], ["-a"], [-1], ["a\rb"], ['a,"b"']])
    _, *rows = csv.reader(io.StringIO(stream.getvalue(), newline=""))
    assert rows == [["'=1+1"], ["' @x"], ["'-a"], ["-1"], ["a\rb"], ['a,"b"']]
