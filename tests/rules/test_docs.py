import doctest
from pathlib import Path

import pytest


@pytest.mark.parametrize("page", ["rules.md", "odds.md"])
def test_the_examples_in_the_docs_hold(page):
    file = Path(__file__).parents[2] / "docs" / "reference" / page
    failed, tried = doctest.testfile(str(file), module_relative=False, encoding="utf-8")
    assert (failed, tried > 0) == (0, True)
