"""Macros that a document has from its root file or its site."""

import pytest

from derivations.documents import relations, split_file

USE = r"$\g = \n{x}$"
MEANT, UNKNOWN = [r"\gamma = |x|"], [r"\g = \n{x}"]
DEFINITIONS = r"\newcommand{\g}{\gamma} \newcommand{\n}[1]{|#1|}"
CLASS = "\\documentclass{book}\n"
TABLE = r"""{g: "\\gamma", /* a norm */ 'n': ["|#1|", 1]}"""


@pytest.fixture
def links(tmp_path):
    """The relations of the first of these files, in a new repository."""

    def of(files, macros=()):
        project = tmp_path / "project"
        (project / ".git").mkdir(parents=True)
        for name, text in files.items():
            (project / name).parent.mkdir(parents=True, exist_ok=True)
            (project / name).write_text(text)
        pieces = split_file(project / next(iter(files)), [project / name for name in macros])
        return [relation.text for relation in relations(pieces)]

    return of


@pytest.mark.parametrize(
    "files",
    [
        {"main.tex": CLASS + DEFINITIONS + r"$a = b$ \input{parts/one} \def\g{late}"},
        {"main.tex": CLASS + r"\usepackage{own} \include{parts/one}", "own.sty": DEFINITIONS},
        {"main.tex": r"\documentclass{own} \import{parts/}{one}", "own.cls": DEFINITIONS},
        {"main.tex": CLASS + r"\input{all}", "all.tex": DEFINITIONS + r"\input{parts/one}"},
        {"main.tex": CLASS + DEFINITIONS + "\n% \\input{parts/one}"},
        {"book/main.tex": CLASS + DEFINITIONS + r"\input{../parts/one}"},
        {"a.tex": CLASS + r"\input{a} one", "b.tex": CLASS + DEFINITIONS + r"\input{parts/one}"},
    ],
)
def test_a_fragment_has_the_macros_of_its_root(links, files):
    assert links({"parts/one.tex": USE, **files}) == MEANT


def test_a_document_that_does_not_input_it_is_no_root(links):
    assert links({"one.tex": USE, "main.tex": CLASS + DEFINITIONS}) == UNKNOWN


@pytest.mark.parametrize(
    "files",
    [
        {"_config.yml": "sphinx:\n  macros:\n    g: \\gamma\n    n: ['|#1|', 1]"},
        {"myst.yml": "project:\n  math:\n    \\g: \\gamma\n    \\n: {macro: '|#1|'}"},
        {"_quarto.yml": "include-in-header:\n  - file: own.tex", "own.tex": DEFINITIONS},
        {"conf.py": r"mathjax3_config = {'tex': {'macros': {'g': r'\gamma', 'n': ['|#1|', 1]}}}"},
        {"conf.py": f"raise SystemExit\nlatex_macros = r'{DEFINITIONS}'"},
        {"_includes/head.html": f"<script>MathJax = {{tex: {{macros: {TABLE}}}}}</script>"},
        {"_layouts/post.html": f"<div hidden>$${DEFINITIONS}$$</div>"},
        {"docs/javascripts/katex.js": r'f({macros: {"\\g": "\\gamma", "\\n": "|#1|"}})'},
    ],
)
def test_a_page_has_the_macros_of_its_site(links, files):
    assert links({"docs/page.md": USE, **files}) == MEANT


@pytest.mark.parametrize(
    "header",
    [f"---\nheader-includes: |\n  {DEFINITIONS}\n---\n", f"<script>Macros: {TABLE}</script>\n"],
)
def test_a_page_has_the_macros_of_its_header(links, header):
    assert links({"page.md": header + USE}) == MEANT


def test_named_files_and_the_document_come_before_the_site(links):
    files = {
        "page.md": "$\\def\\n#1{|#1|}$ " + USE,
        "_config.yml": "macros: {g: site, n: site}",
        "own.tex": r"\def\g{\gamma} \def\n{own}",
    }
    assert links(files, ["own.tex"]) == MEANT


@pytest.mark.parametrize(
    "files",
    [
        {"_config.yml": "a: [", "conf.py": "macros = {"},
        {"_config.yml": "a: &a [*a, *a]", "conf.py": "macros = {**a, 1: 2, 'g': f()}"},
        {"_config.yml": "[" * 2000, "conf.py": "x = " + "1+" * 20000 + "1"},
        {"_quarto.yml": "include-in-header: ../own.tex", "../own.tex": DEFINITIONS},
        {"../_config.yml": r"macros: {g: \gamma}"},
    ],
)
def test_a_set_up_that_is_broken_or_outside_the_project_is_passed_over(links, files):
    assert links({"page.md": USE, **files}) == UNKNOWN
