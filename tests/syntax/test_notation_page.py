"""The examples of docs/notation.md."""

import doctest
import re
from pathlib import Path

import pytest

from derivations.syntax import ReadError, Scope, text

PAGE = Path(__file__).parents[2] / "docs" / "notation.md"


def rows(*headings):
    """The cells under these headings, in every table that has them."""
    found = []
    for table in re.findall(r"(?:^\|.*\n)+", PAGE.read_text(encoding="utf-8"), re.MULTILINE):
        head, _, *body = (re.split(r" ?(?<!\\)\| ?", line) for line in table.splitlines())
        if {*headings} <= {*head}:
            cells = [[row[head.index(heading)] for heading in headings] for row in body]
            found += [[cell.strip("`").replace(r"\|", "|") for cell in row] for row in cells]
    assert found
    return found


@pytest.mark.parametrize(("written", "reading"), rows("you write", "it reads"))
def test_readings(written, reading):
    assert text(Scope().read(written)) == reading


@pytest.mark.parametrize(("written", "message"), rows("you write", "the reader says"))
def test_refusals(written, message):
    with pytest.raises(ReadError, match=re.escape(message)):
        Scope().read(written)


@pytest.mark.parametrize(("given", "meaning"), rows("given", "says"))
def test_each_given_declares_or_states_something(given, meaning):
    scope = Scope([given])
    assert scope.variables or scope.given


def test_python_examples():
    result = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert result.attempted
    assert not result.failed
