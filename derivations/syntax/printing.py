"""The printer's entry points."""

from ..terms import INTEGER, Term, Var, as_term
from . import print_arrays, print_binders, print_sampling  # noqa: F401 - they file their rules
from .bound_names import candidates
from .names import STANDARD_NOTATION, Notation
from .printer import Printer
from .sets import set_of
from .styles import Latex, Style, Unicode


def _printer(term: Term, style: Style, exact: bool = False) -> Printer:
    return Printer(style, exact, {variable.name for variable in term.free})


def latex(term: object, notation: Notation = STANDARD_NOTATION, *, exact: bool = False) -> str:
    """The term for math mode, with amsmath and amssymb.

    `exact` keeps what makes no difference to the value, such as the brackets in (γP)V.
    """
    term = as_term(term)
    return _printer(term, Latex(notation), exact).show(term).source


def text(term: object, notation: Notation = STANDARD_NOTATION, *, exact: bool = False) -> str:
    """The term on one line of Unicode."""
    term = as_term(term)
    return _printer(term, Unicode(notation), exact).show(term).source


def _declaration(variable: Var, style: Style) -> str:
    subject: Term = variable
    if variable.sort.is_sequence:
        subject = variable(next(candidates("k", INTEGER, {variable.name})))
    written = _printer(subject, style).show(subject).source
    return f"{written} {style.sign('in')} {set_of(subject.sort, style)}"


def latex_declaration(variable: Var, notation: Notation = STANDARD_NOTATION) -> str:
    r"""The given that declares this variable: `v \in \mathbb{R}^{|S||A|}`."""
    return _declaration(variable, Latex(notation))


def text_declaration(variable: Var, notation: Notation = STANDARD_NOTATION) -> str:
    return _declaration(variable, Unicode(notation))
