"""A gradient in a parameter is read as one coordinate, so a formula must be linear in it."""

from __future__ import annotations

from ..terms import Lam, Term, Var, mdp, ops, unbind
from ..terms.definition import Definition, unfold
from ..theories.gradients import GRADIENTS
from .dependence import meanings, rests_on
from .environment import Reader, final
from .printing import latex

_IN_ALL = (ops.ADD, ops.SUB, ops.EQ, *ops.ORDERS, ops.AND, ops.IMPLIES, ops.IFF, ops.TENDS)
_IN_ONE = (
    *(ops.NEG, ops.MUL, ops.OR, ops.FORALL, ops.EXPECTATION),
    *(ops.SUM_OVER, ops.SUM_RANGE, ops.SERIES, ops.LIMIT),
)
_IN_FIRST = (ops.DIV, ops.APPLY)


def require_linear(r: Reader, term: Term) -> None:
    """Refuse a formula whose truth in each coordinate is not its truth for the whole gradient."""
    if r.symbols.parameters and (parameter := _parameter(r, term)) and not _is_linear(r, term):
        name = latex(parameter)
        message = (
            f"a gradient in {name} is read as one coordinate, and this is not linear in it: "
            rf"if {name} is a number, give {name} \in \mathbb{{R}}"
        )
        raise final(r.tree, message)


def _parameter(r: Reader, term: Term) -> Var | None:
    """That of a gradient in the term or behind its symbols, unless it is a declared real."""
    meant = meanings(r)
    behind = [meant[x] for x in sorted(rests_on(r, term) & meant.keys(), key=str)]
    found = (x.args[0] for part in (term, *behind) for x in part.subterms() if x.op in GRADIENTS)
    return next(
        (x for x in found if isinstance(x, Var) and x.name not in r.symbols.variables), None
    )


def _is_linear(r: Reader, term: Term) -> bool:
    if isinstance(term, Var) or term.op in GRADIENTS:
        return True
    if isinstance(term, Lam):
        parts = [unbind(term)[1]]
    elif isinstance(term.op, Definition):
        parts = [unfold(term)]
    else:
        parts = [x for x in term.args if _parameter(r, x)]
        # Beside a vector of features, a gradient stands for a vector too.
        features = {*(term.sort.shape or ())} - {mdp.S, mdp.A, mdp.SA}
        if features and any(x.sort.is_scalar for x in parts):
            return False
        in_one = term.op in _IN_ONE or (term.op in _IN_FIRST and parts == [term.args[0]])
        if not (term.op in _IN_ALL or (in_one and len(parts) == 1)):
            return False
    return all(_is_linear(r, x) for x in parts if _parameter(r, x))
