"""Notebooks, reStructuredText and standard input."""

import io
import json

import pytest
from click.testing import CliRunner

from derivations.cli.check_command import check
from derivations.documents import (
    Directive,
    DocumentError,
    Notice,
    Prose,
    Structure,
    relations,
    split,
    split_file,
)


def signs(pieces):
    """Each relation, with its line and what the file has at its place."""
    return [
        (r.text, r.place.line, r.place.source[r.place.column - 1 :][: r.place.width])
        for r in relations(pieces)
    ]


def notebook(*cells):
    cells = [{"cell_type": kind, "source": source} for kind, source in cells]
    return json.dumps({"cells": cells, "nbformat": 4}, indent=1)


@pytest.mark.parametrize("name", ["a.markdown", "a.Rmd", "a.qmd"])
def test_kinds_of_markdown(tmp_path, name):
    (tmp_path / name).write_text("```{r}\nx$a = y$b\n```\n$a = b$")
    assert signs(split_file(tmp_path / name)) == [("a = b", 4, "=")]


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_notebook_has_the_places_of_its_file(tmp_path, start, newline):
    text = notebook(
        ("markdown", ["$\\newcommand{\\g}{\\gamma}$ é 😀 $$\\g \\le b\n", "= c$$"]),
        ("code", ["'$x = y$'"]),
        ("markdown", "$\\g > 0$"),
        ("markdown", []),
    )
    (tmp_path / "a.ipynb").write_text(start + text, "utf-8", newline=newline)
    assert signs(split_file(tmp_path / "a.ipynb")) == [
        (r"\gamma \le b", 6, r"\\le"),
        ("b = c", 7, "="),
        (r"\gamma > 0", 18, ">"),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"cells": [\n}', r"a.ipynb:2:1: this is not JSON"),
        (b"", "a.ipynb:1:1: this is not JSON"),
        (b"[" * 5000, "not a notebook"),
        (b'{"worksheets": []}', "not a notebook"),
        (b'{"cells": [{"cell_type": "markdown", "source": [1]}]}', "source is not text"),
        ("{}".encode("utf-16"), "not text in UTF-8"),
    ],
    ids=["broken", "empty", "deep", "old", "number", "utf-16"],
)
def test_a_bad_notebook_is_refused(tmp_path, content, message):
    (tmp_path / "a.ipynb").write_bytes(content)
    with pytest.raises(DocumentError, match=message):
        split_file(tmp_path / "a.ipynb")


RST = r"""Title
=====

So :math:`a = b`, but not ``:math:`x = y``` nor this::

    :math:`x = y`

.. card:: On :math:`c < d`
    :class: wide

    - An item

      .. math::
         :label: one

         e &= f \\
           &\le g

         h = i

.. code-block:: rst

    :math:`x = y`

.. a comment, :math:`x = y`

.. math:: j = k

+-----+---------------+
| One | :math:`l > m` |
+-----+---------------+
"""


def test_formulas_of_restructured_text():
    assert signs(split(RST, "rst")) == [
        ("a = b", 4, "="),
        ("c < d", 8, "<"),
        ("e = f", 16, "="),
        (r"f \le g", 17, r"\le"),
        ("h = i", 19, "="),
        ("j = k", 27, "="),
        ("l > m", 30, ">"),
    ]


def test_structure_of_restructured_text():
    text = "One\n===\nTwo\n---\n.. prf:lemma::\n\n\t.. derive: given x > 0\n\n\t*Words*\n"
    one, two, begin, directive, _, prose, end = split(text, "rst")
    assert one == Structure("heading", one.place, "One", 1)
    assert (two.level, begin.name, end.kind) == (2, "lemma", "end")
    assert directive == Directive("given", "x > 0", directive.place)
    assert prose == Prose("Words", prose.place)


def test_restructured_text_includes_only_from_the_project(tmp_path):
    project = tmp_path / "project"
    project.mkdir()
    (tmp_path / "outside.rst").write_text(":math:`x = y`")
    (project / "macros.txt").write_text(r".. math:: \newcommand{\g}{\gamma}")
    (project / "a.rst").write_text(
        ".. include:: ../outside.rst\n.. include:: macros.txt\n"
        ".. default-role:: math\n\n`\\g < 1` and `a = b <page>`_"
    )
    pieces = split_file(project / "a.rst")
    assert isinstance(pieces[0], Notice)
    assert signs(pieces) == [(r"\gamma < 1", 5, "<")]


def test_endless_nesting_is_refused():
    with pytest.raises(DocumentError, match=r"a.rst:1:1: the blocks are nested too deeply"):
        split("- " * 2000 + "x", "rst", "a.rst")


@pytest.mark.parametrize(
    "text",
    [
        "\\section{One}\n% $x = y$\n$a = b$",
        "# One\n`$x = y$`\n$a = b$",
        "\ufeffSo\r\n\r\n$a = b$",
        "So\n\n.. math:: a = b",
        '{"cells": [\n{"cell_type": "markdown",\n"source": "$a = b$"}]}',
    ],
)
def test_the_format_of_standard_input_is_told_from_the_text(monkeypatch, tmp_path, text):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert signs(split_file("-")) == [("a = b", 3, "=")]


def test_the_command_checks_standard_input(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(check, ["--json", "-"], input="$$1 + 1 = 2$$")
    found = json.loads(result.stdout)
    assert (result.exit_code, found["file"], found["verdict"]) == (0, "<stdin>", "proved")
