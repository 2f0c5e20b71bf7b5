"""The printer's entry points."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ..terms import INTEGER, Term, Var, as_term
from . import print_arrays, print_binders, print_paths, print_sampling, print_theories  # noqa: F401 - they file their rules
from .bound_names import candidates
from .names import ADVANTAGE, STANDARD_NOTATION, Notation
from .printer import Printer
from .sets import set_of
from .styles import Latex, Style, Unicode
from .table import ACCENTS, LETTERS

_TYPED = re.compile(
    r"\\(?:text|begin|end|operatorname|math[a-z]+) ?\{[^{}]*\}|\\[A-Za-z]+|\\.|[A-Za-z]"
)
_CURRENT = ContextVar("notation", default=STANDARD_NOTATION)


@contextmanager
def written_in(notation: Notation) -> Iterator[None]:
    """Within this, whatever is printed without a notation of its own takes the author's letters."""
    token = _CURRENT.set(notation)
    try:
        yield
    finally:
        _CURRENT.reset(token)


def current_notation() -> Notation:
    return _CURRENT.get()


def relettered(source: str) -> str:
    """LaTeX that was typed in the standard letters, in those of the current notation."""
    style = Latex(_CURRENT.get())

    def letter(found: re.Match[str]) -> str:
        chosen, name = style.notation.symbols, _plain_letter(found[0])
        if (accent := found[0].removeprefix("\\")) in ACCENTS:
            following = _TYPED.search(source, found.end())
            key = f"{_plain_letter(following[0]) if following else ''}_{accent}"
            return chosen.get(key) or chosen.get(accent, found[0])
        if name == "A" and source[found.end() :].startswith(("^", "_")):
            name = ADVANTAGE
        return f"{{{style.letter(name)}}}" if name in chosen else found[0]

    return _TYPED.sub(letter, source)


def _plain_letter(typed: str) -> str:
    """The letter that it is, or nothing for a word, a command or a letter in a font."""
    greek = (name for name, sign in LETTERS.items() if typed in sign.spellings)
    return typed if len(typed) == 1 else next(greek, "")


def typed_letters(source: str) -> set[str]:
    return set(map(_plain_letter, _TYPED.findall(source))) - {""}


def _printer(term: Term, style: Style, exact: bool = False) -> Printer:
    return Printer(style, exact, {variable.name for variable in term.free})


def latex(term: object, notation: Notation | None = None, *, exact: bool = False) -> str:
    """The term for math mode, with amsmath and amssymb.

    `exact` keeps what makes no difference to the value, such as the brackets in (γP)V.
    """
    term = as_term(term)
    return _printer(term, Latex(notation or _CURRENT.get()), exact).show(term).source


def text(term: object, notation: Notation | None = None, *, exact: bool = False) -> str:
    """The term on one line of Unicode."""
    term = as_term(term)
    return _printer(term, Unicode(notation or _CURRENT.get()), exact).show(term).source


def _declaration(variable: Var, style: Style) -> str:
    subject: Term = variable
    if variable.sort.is_sequence:
        subject = variable(next(candidates("k", INTEGER, {variable.name})))
    written = _printer(subject, style).show(subject).source
    return f"{written} {style.sign('in')} {set_of(subject.sort, style)}"


def latex_declaration(variable: Var, notation: Notation | None = None) -> str:
    r"""The given that declares this variable: `v \in \mathbb{R}^{|S||A|}`."""
    return _declaration(variable, Latex(notation or _CURRENT.get()))


def text_declaration(variable: Var, notation: Notation | None = None) -> str:
    return _declaration(variable, Unicode(notation or _CURRENT.get()))
