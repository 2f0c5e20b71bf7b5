"""The bound in a result, as a plain SymPy expression."""

from typing import Any

from ..terms import SortError, Term, Var, linear, ops, to_sympy

_NAMES = {linear.NORM_INF: "norm", linear.MATRIX_NORM: "norm", linear.MAT_VEC: "", ops.APPLY: ""}
_INFIXES = {ops.SUB: "minus", ops.ADD: "plus"}


def plain_bound(claim: Term) -> Any:
    """The right-hand side of the claim's last relation.

    What SymPy has no form for becomes a symbol: ‖Q - Q'‖ is `norm_Q_minus_Q_prime`.
    """
    while claim.op in (ops.AND, ops.IFF):
        claim = claim.args[-1]
    bound = claim.args[1] if claim.op in ops.RELATIONS else claim
    bound = bound.args[0] if bound.op is ops.FILL else bound
    if not bound.sort.is_scalar:
        raise SortError(f"{claim} gives no scalar bound")
    return to_sympy(bound, _symbol_name)


def _symbol_name(term: Term) -> str:
    if term.op is None:
        return term.name if isinstance(term, Var) else "".join(filter(str.isalnum, str(term)))
    if term.op in _INFIXES:
        return f"_{_INFIXES[term.op]}_".join(map(_symbol_name, term.args))
    if term.op.binds or term.op is ops.MUL:
        raise SortError(f"{term} has no plain SymPy form")
    # The arguments of Q* and its like are the model, which goes without saying.
    args = [] if term.args[2:] else term.args
    hat = ["hat"] * any("hat" in variable.name for variable in term.free if not args)
    parts = [_NAMES.get(term.op, term.op.name), *hat, *map(_symbol_name, args)]
    return "_".join(filter(None, parts))
