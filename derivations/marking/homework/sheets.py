"""What is handed out: the problem sheet, its solutions, a template and the students' file."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ...runtime.errors import UsageError
from ...runtime.files import check_writable
from ...runtime.options import TIMEOUT, check_options
from ...runtime.outputs import write_output
from ...verdicts.prose import listed
from .assignment import Homework, Problem, read_homework
from .judging import judged, lettered
from .key import check_key
from .points import figure
from .student_file import as_toml
from .template import framed

_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern}
\usepackage{amsmath, amssymb, amsthm, microtype}
\usepackage[margin=1.1in]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.6ex}
\setlength{\emergencystretch}{4em}
"""
_MATHEMATICS = re.compile(
    r"\\\$|\$\$.+?\$\$|\$[^$]+\$|\\\[.+?\\\]|\\\(.+?\\\)"
    r"|\\begin\{((?:align|equation|gather|multline)\*?)\}.+?\\end\{\1\}",
    re.DOTALL,
)


def _prose(text: str) -> str:
    """The instructor's formulas are LaTeX already, and the words between them stay words."""
    from pylatexenc.latexencode import UnicodeToLatexEncoder

    words, formula = (
        UnicodeToLatexEncoder(
            non_ascii_only=is_latex, unknown_char_policy="unihex", unknown_char_warning=False
        ).unicode_to_latex
        for is_latex in (False, True)
    )
    parts, at = [], 0
    text = re.sub(r'(?<![^\s(])"(?=\w)', "“", text)
    for match in _MATHEMATICS.finditer(text):
        parts += [words(text[at : match.start()]), formula(match[0])]
        at = match.end()
    return "".join([*parts, words(text[at:])])


def _points(points: float) -> str:
    return f"{figure(points)} point{'' if points == 1 else 's'}"


def _given(given: str, problem: Problem) -> str:
    """Plain text is typeset as it is read, except for a declaration, which says more than that."""
    from ...syntax import ReadError

    if "\\" not in given and not re.search(
        r"∈|\bin\b|:=|\b(?:iid|sub-?[gG]aussian|generative model)\b", given
    ):
        with suppress(ReadError):
            return f"${_as_read(given, problem)}$"
    return f"${given}$" if "\\" in given or not given.isascii() else given


def _as_read(formula: str, problem: Problem) -> str:
    from ...syntax import Scope, latex

    with lettered(problem):
        return latex(Scope(problem.premises, problem.letters.notation).read(formula))


def _keys(problem: Problem, seed: int, timeout: float) -> Iterator[str]:
    """As they are read, which is what answers are judged against."""
    findings = judged([(problem, key) for key in problem.keys], seed, timeout)
    for key, finding in zip(problem.keys, findings, strict=True):
        yield rf"$\displaystyle {finding.reading.latex}$" if finding.reading else _prose(key)


def _solution(problem: Problem, keys: Sequence[str]) -> Iterator[str]:
    if keys:
        near = rf", to within {figure(100 * problem.tolerance)}\%" if problem.tolerance else ""
        others = f" Also accepted: {listed(keys[1:])}." if keys[1:] else ""
        yield rf"\smallskip\textbf{{Answer.}} {keys[0]}{near}.{others}"
    if problem.solution:
        yield rf"\smallskip\textbf{{Solution.}} {_prose(problem.solution)}"


def _paragraphs(problem: Problem) -> Iterator[str]:
    """Plain words, with formulas between dollar signs."""
    yield problem.question
    policies = [f"${policy}$ is deterministic" for policy in problem.deterministic]
    if assumed := [*(_given(given, problem) for given in problem.given), *policies]:
        yield f"Assume {listed(assumed)}."
    if problem.claim:
        yield f"Prove that\n$$ {_as_read(problem.claim, problem)}. $$"
    if usable := [*(f"problem {each.id}" for each in problem.uses), *(problem.allowed or ())]:
        yield f"You may use {listed(usable)}."


def _problem(problem: Problem) -> Iterator[str]:
    yield (
        rf"\subsection*{{Problem {_prose(problem.id)} \hfill "
        rf"\normalfont\normalsize {_points(problem.points)}}}"
    )
    yield from map(_prose, filter(None, _paragraphs(problem)))


def _markdown_template(homework: Homework) -> str:
    blocks = [f"# {homework.title}", homework.instructions]
    for problem in homework.problems:
        heading = f"## Problem {problem.id} ({_points(problem.points)})"
        question = "\n\n".join(filter(None, [heading, *_paragraphs(problem), "**Answer.**"]))
        blocks.append(framed(problem.id, question, is_latex=False))
    return "\n\n".join(filter(None, blocks))


def _document(
    homework: Homework, solutions: bool, template: bool, seed: int, timeout: float
) -> str:
    title = _prose(homework.title) + (": solutions" if solutions else "")
    blocks = [
        _PREAMBLE,
        r"\begin{document}",
        rf"\begin{{center}}{{\LARGE {title}\par}}\medskip {_points(homework.points)}\end{{center}}",
        _prose(homework.instructions),
    ]
    for problem in homework.problems:
        question = "\n\n".join([*_problem(problem), *[r"\medskip\textbf{Answer.}"] * template])
        blocks.append(framed(problem.id, question, is_latex=True) if template else question)
        if solutions:
            blocks += _solution(problem, [*_keys(problem, seed, timeout)])
    return "\n\n".join(filter(None, [*blocks, "\\end{document}\n"]))


def sheet(
    homework: str | os.PathLike[str],
    *,
    output: str | os.PathLike[str],
    solutions: bool = False,
    template: bool = False,
    student: bool = False,
    seed: int = 0,
    timeout: float = TIMEOUT,
) -> list[str]:
    """Check the key, then write the problems. Returns notes.

    They come with their `solutions`, as a `template` to fill in, or as the homework file that a
    `student` gives to `precheck`.
    """
    check_options(seed, timeout)
    path = Path(output)
    if solutions + template + student > 1:
        raise UsageError("choose one of --solutions, --template and --student")
    endings = [".toml"] if student else [".tex", *[".md", ".qmd"] * template]
    if path.suffix.lower() not in endings:
        raise UsageError(f"cannot write {path}: its name must end in {' or '.join(endings)}")
    check_writable(path)
    assignment = read_homework(homework)
    notes = check_key(assignment, seed, timeout)
    if path.suffix.lower() == ".tex":
        content = _document(assignment, solutions, template, seed, timeout)
    else:
        content = as_toml(assignment) if student else _markdown_template(assignment)
    write_output(path, content.encode())
    return notes
