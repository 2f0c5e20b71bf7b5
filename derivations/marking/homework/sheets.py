"""The problem sheet and the solutions, in LaTeX."""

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
from .judging import judged
from .key import check_key
from .points import figure

_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern}
\usepackage{amsmath, amssymb, microtype}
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


def _given(given: str, others: Sequence[str]) -> str:
    """Plain text is typeset as it is read, except for a declaration, which says more than that."""
    from ...syntax import ReadError, Scope, latex

    if "\\" not in given and not re.search(
        r"∈|\bin\b|:=|\b(?:iid|sub-?[gG]aussian|generative model)\b", given
    ):
        with suppress(ReadError):
            return f"${latex(Scope(others).read(given))}$"
    return _prose(f"${given}$" if "\\" in given or not given.isascii() else given)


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


def _problem(problem: Problem) -> Iterator[str]:
    from ...syntax import Scope, latex

    yield (
        rf"\subsection*{{Problem {_prose(problem.id)} \hfill "
        rf"\normalfont\normalsize {_points(problem.points)}}}"
    )
    yield _prose(problem.question)
    if problem.given:
        yield f"Assume {listed([_given(given, problem.given) for given in problem.given])}."
    if problem.claim:
        yield f"Prove that\n\\[ {latex(Scope(problem.given).read(problem.claim))}. \\]"
    if problem.allowed:
        yield f"You may use {_prose(listed(problem.allowed))}."


def _document(homework: Homework, solutions: bool, seed: int, timeout: float) -> str:
    title = _prose(homework.title) + (": solutions" if solutions else "")
    blocks = [
        _PREAMBLE,
        r"\begin{document}",
        rf"\begin{{center}}{{\LARGE {title}\par}}\medskip {_points(homework.points)}\end{{center}}",
        _prose(homework.instructions),
    ]
    for problem in homework.problems:
        blocks += _problem(problem)
        if solutions:
            blocks += _solution(problem, [*_keys(problem, seed, timeout)])
    return "\n\n".join(filter(None, [*blocks, "\\end{document}\n"]))


def sheet(
    homework: str | os.PathLike[str],
    *,
    output: str | os.PathLike[str],
    solutions: bool = False,
    seed: int = 0,
    timeout: float = TIMEOUT,
) -> list[str]:
    """Check the key, then write the problems, with their solutions if asked. Returns notes."""
    check_options(seed, timeout)
    path = Path(output)
    if path.suffix.lower() != ".tex":
        raise UsageError(f"cannot write {path}: its name must end in .tex")
    check_writable(path)
    assignment = read_homework(homework)
    notes = check_key(assignment, seed, timeout)
    write_output(path, _document(assignment, solutions, seed, timeout).encode())
    return notes
