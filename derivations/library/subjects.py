"""The folders whose lemmas are loaded and tried only for a statement on their subject."""

from collections.abc import Callable, Collection
from functools import partial

from ..terms import Statement, Term, linear, ops
from ..theories import features, gradients, information

_CURVED = (ops.LOG, ops.EXP, ops.SQRT, ops.POW)


def _uses(operations: Collection[object], parts: set[Term]) -> bool:
    return any(part.op in operations for part in parts)


def _bends_entries(term: Term) -> bool:
    """Whether it takes a logarithm, a root, a power or a reciprocal of entries."""
    inner = term.args if term.op in _CURVED else term.args[1:] if term.op is ops.DIV else ()
    return any(variable.sort.is_array for part in inner for variable in part.free)


def _distributions(parts: set[Term]) -> bool:
    averages = any(x.op in (ops.SUM_OVER, linear.DOT, linear.DISTRIBUTION) for x in parts)
    return _uses(information.OPERATIONS, parts) or (averages and any(map(_bends_entries, parts)))


def _features(parts: set[Term]) -> bool:
    return _uses((*features.OPERATIONS, linear.TRANSPOSE), parts)


_SUBJECTS: dict[str, Callable[[set[Term]], bool]] = {
    "distributions": _distributions,
    "features": _features,
    "gradients": partial(_uses, gradients.GRADIENTS),
}


def unneeded(statement: Statement) -> frozenset[str]:
    parts = {x for part in (statement.claim, *statement.given) for x in part.subterms()}
    return frozenset(name for name, is_needed in _SUBJECTS.items() if not is_needed(parts))
