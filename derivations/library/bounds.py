"""The bound that a result gives, as a term or a plain SymPy expression."""

from typing import Any

from ..tactics.naming import replacement
from ..terms import (
    SAMPLE,
    SortError,
    Statement,
    Term,
    Var,
    linear,
    ops,
    substitute,
    to_sympy,
    unbind,
)

_NAMES = {linear.NORM_INF: "norm", linear.MATRIX_NORM: "norm", linear.MAT_VEC: "", ops.APPLY: ""}
_INFIXES = {ops.SUB: "minus", ops.ADD: "plus"}


def last_relation(claim: Term) -> Term | None:
    """Of a claim that an event is likely, it is the event's."""
    if claim.op is ops.GE and claim.args[0].op is ops.PROBABILITY:
        within = last_relation(unbind(claim.args[0].args[0], [claim])[1])
        return claim if within is None else within
    if claim.op is ops.FORALL:
        return last_relation(unbind(claim.args[0], [claim])[1])
    if claim.op in (ops.AND, ops.IFF, ops.IMPLIES):
        return last_relation(claim.args[-1])
    return claim if claim.op in ops.RELATIONS else None


def bound_of(statement: Statement) -> Term | None:
    """The right side of the last relation, with any name for a formula in numbers written out."""
    relation = last_relation(statement.claim)
    if relation is None:
        return None
    bound = relation.args[1].args[0] if relation.args[1].op is ops.FILL else relation.args[1]
    for given in reversed(statement.given):
        for name, value in replacement(given).items():
            if all(v.sort.is_scalar for v in (name, *value.free)):
                bound = substitute(bound, {name: value})
    return bound


def plain_bound(statement: Statement) -> Any:
    bound = bound_of(statement)
    if bound is None or not bound.sort.is_scalar:
        raise SortError(f"{statement.claim} gives no scalar bound")
    return plain_number(bound)


def plain_number(number: Term) -> Any:
    """What SymPy has no form for becomes a symbol: ‖Q - Q'‖ is `norm_Q_minus_Q_prime`."""
    return to_sympy(number, _symbol_name)


def _symbol_name(term: Term) -> str:
    if term.op is None:
        return term.name if isinstance(term, Var) else "".join(filter(str.isalnum, str(term)))
    if term.op is ops.APPLY and term.args[1].sort == SAMPLE:
        return _symbol_name(term.args[0])
    if term.op in _INFIXES:
        return f"_{_INFIXES[term.op]}_".join(map(_symbol_name, term.args))
    if term.op.binds or term.op is ops.MUL:
        raise SortError(f"{term} has no plain SymPy form")
    # The arguments of Q* and its like are the model, which goes without saying.
    args = [] if term.args[2:] else term.args
    hat = ["hat"] * any("hat" in variable.name for variable in term.free if not args)
    parts = [_NAMES.get(term.op, term.op.name), *hat, *map(_symbol_name, args)]
    return "_".join(filter(None, parts))
