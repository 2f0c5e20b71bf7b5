"""Gradients, by the rules of differentiation alone.

An identity that is linear in a gradient holds if it holds in each direction, so a gradient is read
as one directional derivative. Each thing that may vary gets an unknown for its own derivative.
"""

from __future__ import annotations

from ...terms import INTEGER, Lam, Num, Sort, Term, lam, linear, mdp, ops, unbind
from ...terms.build import fill
from ...terms.standard import R_max
from .attempt import Attempt, head_of, reads
from .trees import Tree, spelled

_FIXED = {mdp.P, mdp.r, mdp.gamma, R_max}
_LINEAR = (ops.ADD, ops.SUB, ops.NEG, ops.FILL, linear.TRANSPOSE)
_BILINEAR = (ops.MUL, linear.DOT, linear.MAT_VEC, linear.VEC_MAT, linear.MAT_MAT)


@reads("operator", "nabla")
def _gradient(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    by = spelled(tree._replace(parts=())).replace("_", "↓")
    # A parameter that is bound, or an index in it, would make the direction vary.
    indices = [
        r.term(x, r.usage.role(x))
        for script in tree.scripts
        for x in script.walk()
        if x.kind == "name" and (r.usage.role(x) or (r.varies(x) and not x.scripts))
    ]
    inside = r.term(tree.parts[0], want)
    found = _Derivative(r, by, [x for x in indices if x.sort.is_index or x.sort == INTEGER]).of(
        inside
    )
    return fill(0, inside.sort) if found is None else found


class _Derivative:
    def __init__(self, reader: Attempt, by: str, indices: list[Term]) -> None:
        self.reader, self.by, self.indices = reader, by, indices

    def of(self, term: Term) -> Term | None:
        """None if it is constant, as the model and the features φ(s) are."""
        if all(
            v in _FIXED
            or (v.name == "phi" and v.sort.is_matrix)
            or v.sort.is_index
            or v.sort == INTEGER
            for v in term.free
        ):
            return None
        if term.op in (ops.SUM_OVER, ops.SUM_RANGE) or isinstance(term, Lam):
            whole = term if isinstance(term, Lam) else term.args[-1]
            index, body = unbind(whole, [term, *self.indices])
            inner = lam(index, self.of(body) or fill(0, body.sort))
            return inner if whole is term else term.with_args((*term.args[:-1], inner))
        if term.op in (*_LINEAR, *_BILINEAR, ops.DIV, ops.LOG, ops.EXP, ops.POW):
            found = self.by_rule(term, [self.of(arg) for arg in term.args])
            if found is not None:
                return found
        if term.op is ops.APPLY and self.of(term.args[1]) is None:
            function = self.of(term.args[0])
            return function and ops.APPLY(function, term.args[1])
        return self.companion(term)

    @staticmethod
    def by_rule(term: Term, parts: list[Term | None]) -> Term | None:
        first, second = (*term.args, term)[:2]
        if term.op in _LINEAR:
            return term.with_args(
                tuple(x or fill(0, y.sort) for x, y in zip(parts, term.args, strict=True))
            )
        if term.op in _BILINEAR:
            left, right = (
                parts[0] and term.op(parts[0], second),
                parts[1] and term.op(first, parts[1]),
            )
            return left + right if left and right else left or right
        if term.op is ops.DIV:
            left, right = parts[0] and parts[0] / second, parts[1] and parts[1] * first / second**2
            return left - right if left and right else left or (right and -right)
        if term.op is ops.POW:
            if not (isinstance(second, Num) and second.value > 1):
                return None
            return (
                second * (first if second.value == 2 else first ** Num(second.value - 1)) * parts[0]
            )
        return parts[0] and (parts[0] / first if term.op is ops.LOG else term * parts[0])

    def companion(self, term: Term) -> Term:
        """It is known by how the term is written: equal values may change at unequal rates."""
        indices = sorted((v for v in term.free if v.sort.is_index or v.sort == INTEGER), key=str)
        found = self.reader.function(
            f"{self.by}⟦{str(term).replace('_', '↓')}⟧", [*self.indices, *indices], term.sort
        )
        self.reader.unknowns.add(head_of(found))
        self.reader.frozen.update(v.name.split("_")[0] for v in term.free - {*indices})
        return found
