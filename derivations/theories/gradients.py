"""Derivatives, by the rules of differentiation alone. The translation is trusted.

An identity that is linear in a gradient holds if it holds in each coordinate, so a gradient in a
parameter is one partial derivative. Each quantity that depends on the parameter gets one companion
unknown: its derivative, or for a distribution that of its logarithm, which is called its score.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from operator import add

from ..terms import INTEGER, REAL, App, Lam, Num, Sort, SortError, Term, Var, linear, mdp, ops
from ..terms.binding import fresh, lam, open_with, unbind
from ..terms.build import eq, fill, forall, log, sum_over
from ..terms.declaration import Trait
from ..terms.definition import Definition, define, unfold
from ..terms.linear import X, Y
from ..terms.sorts import matrix, vector
from .information import ENTROPY, KL


def _written(name: str, by: Sort, value: Sort, slope: Sort) -> Definition:
    """Its value is its last argument. The others say of what, and in what, that is the slope."""
    parameters = Var("x", by), Var("value", value), Var("slope", slope)
    return define(name, parameters, parameters[-1], words="derivative", traits=Trait.SHORTHAND)


_SHAPES = {"number": REAL, "vector": vector(X), "matrix": matrix(X, Y)}
DERIVATIVES = [_written(f"derivative_of_{name}", REAL, x, x) for name, x in _SHAPES.items()]
GRADIENTS = [_written(f"gradient_of_{name}", REAL, x, x) for name, x in _SHAPES.items()]
VECTOR_GRADIENT = _written("vector_gradient", vector(X), REAL, vector(X))

_p, _score, _x = Var("p", vector(X)), Var("score", vector(X)), Var("x", X)
_rows, _scores, _y = Var("M", matrix(X, Y)), Var("score", matrix(X, Y)), Var("y", Y)
# The derivative of "it sums to 1".
CENTRED = define("centred", (_score, _p), eq(_p @ _score, 0), spellings="centred")
CENTRED_ROWS = define(
    "centred_rows",
    (_scores, _rows),
    forall(_x, eq(sum_over(_y, _rows(_x, _y) * _scores(_x, _y)), 0)),
    spellings="centredrows",
)

_LINEAR = (ops.ADD, ops.SUB, ops.NEG, ops.FILL, linear.TRANSPOSE, mdp.POLICY_MATRIX)
_BILINEAR = (ops.MUL, linear.DOT, linear.MAT_VEC, linear.VEC_MAT, linear.MAT_MAT)
Slope = Term | None  # None where nothing varies


def written(forms: list[Definition], by: Term, value: Term, slope: Slope) -> Term:
    """The derivative, in a term that still shows what was differentiated."""
    if value.sort.shape is None or len(value.sort.shape) > 2:
        raise SortError("only a number, a vector or a matrix has a derivative")
    return forms[len(value.sort.shape)](by, value, slope or fill(0, value.sort))


def entrywise_product(left: Term, right: Term) -> Term:
    if left.sort.is_scalar:
        return left * right
    index = fresh("x", left.sort.domain, [left, right])
    return lam(index, entrywise_product(open_with(left, index), open_with(right, index)))


def _total(*parts: Slope) -> Slope:
    present = [part for part in parts if part is not None]
    return reduce(add, present) if present else None


class Derivative:
    """`varies` says whether a term may depend on the variable. `slope_of` gives the derivative of
    one for which there is no rule, such as a symbol. `score_of` gives a distribution's score."""

    def __init__(
        self,
        varies: Callable[[Term], bool],
        slope_of: Callable[[Term], Slope],
        score_of: Callable[[Term], Slope] = lambda term: None,
    ) -> None:
        self.varies, self.slope_of, self.score_of = varies, slope_of, score_of
        self.around: list[Term] = []  # a bound variable is named apart from these

    def of(self, term: Term) -> Slope:
        if not self.varies(term):
            return None
        if isinstance(term, Lam):
            index, body = unbind(term, [term, *self.around])
            inner = self.of(body)
            return inner and lam(index, inner)
        if (score := self.score_of(term)) is not None:
            return entrywise_product(term, score)
        if isinstance(term, App):
            try:
                return self._by_rule(term)
            except _NoRuleError:
                pass
        return self.slope_of(term)

    def _by_rule(self, term: App) -> Slope:
        op, args = term.op, term.args
        if op is ops.APPLY and not self.varies(args[1]):
            function = self.of(args[0])
            return function and open_with(function, args[1])
        if op in (ops.SUM_RANGE, ops.SERIES) and any(map(self.varies, args[:-1])):
            raise _NoRuleError
        if op is ops.POW and (smooth := _without_root(term)) is not None:
            return self.of(smooth)
        if op in (ops.SUM_OVER, ops.SUM_RANGE) or (
            op is ops.SERIES and self._is_power_series(term)
        ):
            inner = self.of(args[-1])
            return inner and term.with_args((*args[:-1], inner))
        if op in _LINEAR:
            return term.with_args(tuple(self.of(x) or fill(0, x.sort) for x in args))
        if op in _BILINEAR:
            left, right = map(self.of, args)
            return _total(left and op(left, args[1]), right and op(args[0], right))
        if op is ops.LOG and (score := self.score_of(args[0])) is not None:
            return score
        if op is linear.INVERSE:
            inner = self.of(args[0])
            return inner and -(term @ (inner @ term))
        if op is mdp.Q_VALUE:
            return self._action_values(term)
        if op is mdp.V_VALUE:
            values, policy = mdp.Q_VALUE(*args), args[-1]
            dpolicy, later = self.of(policy), self.of(values)
            first = dpolicy and self._averaged(policy, dpolicy, values)
            return _total(first, later and mdp.POLICY_MATRIX(policy) @ later)
        if op in (ENTROPY, KL):
            return self.of(_without_cases(term))
        if isinstance(op, Definition):
            return self._unfolded(term)
        if term.sort.is_scalar and op in (ops.DIV, ops.POW, ops.LOG, ops.EXP, ops.SQRT, ops.ABS):
            return self._of_numbers(term)
        if op is ops.DIV:
            return self.of(ops.DIV(1, args[1]) * args[0])
        if op is ops.APPLY and isinstance(args[0].op, Definition):
            return self._unfolded(open_with(unfold(args[0]), args[1]))
        raise _NoRuleError

    def _unfolded(self, term: Term) -> Slope:
        """A definition with a choice or a maximum in it is left whole."""
        body = unfold(term)
        if any(x.op in (ops.CHOOSE, ops.MAX_OVER, mdp.STATE_MAX) for x in (body, *body.args)):
            raise _NoRuleError
        return self.of(body)

    def _of_numbers(self, term: App) -> Slope:
        x, y = (*term.args, term)[:2]
        dx, dy = self.of(x), self.of(y) if term.args[1:] else None
        match term.op:
            case ops.DIV:
                return _total(dx and dx / y, dy and -(x * dy / y / y))
            case ops.POW:
                lower = Num(y.value - 1) if isinstance(y, Num) and y.value >= 1 else y - 1
                power = x if lower == Num(1) else x**lower
                return _total(dx and y * power * dx, dy and term * log(x) * dy)
            case ops.LOG:
                return dx and dx / x
            case ops.EXP:
                return dx and term * dx
            case ops.SQRT:
                return dx and dx / (2 * term)
        return dx and x / term * dx

    def _action_values(self, term: App) -> Slope:
        """By the Bellman equation, it is the value of what one step's change pays."""
        P, _, gamma, policy = term.args
        dP, dr, dgamma, dpolicy = map(self.of, term.args)
        values = mdp.V_VALUE(*term.args)
        paid = _total(
            dr,
            dgamma and dgamma * (P @ values),
            dP and gamma * (dP @ values),
            dpolicy and gamma * (P @ self._averaged(policy, dpolicy, term)),
        )
        return paid and mdp.Q_VALUE(P, paid, gamma, policy)

    def _averaged(self, policy: Term, slope: Term, values: Term) -> Term:
        """The derivative of Π, applied to the values."""
        if (score := self.score_of(policy)) is None:
            return mdp.POLICY_MATRIX(slope) @ values
        return mdp.POLICY_MATRIX(policy) @ scored(values, score)

    def _is_power_series(self, term: App) -> bool:
        """No other series may be differentiated term by term without more ado."""
        index, body = unbind(term.args[-1], [term, *self.around])

        def fits(part: Term) -> bool:
            if part.op is ops.POW and isinstance(part.args[0], Var):
                return part.args[1].sort == INTEGER and index in part.args[1].free
            varying = [arg for arg in part.args if self.varies(arg)]
            scaled = part.op is ops.MUL or (part.op is ops.DIV and varying == [part.args[0]])
            return scaled and all(map(fits, varying))

        return fits(body)


class _NoRuleError(Exception):
    pass


def scored(values: Term, score: Term) -> Term:
    """Q(s,a) ∇log π(a | s), as a vector over pairs."""
    pair = fresh("x", values.sort.domain, [values, score])
    return lam(pair, values(pair) * score(ops.FIRST(pair), ops.SECOND(pair)))


def _without_root(power: Term) -> Term | None:
    """An even power of a length, in a form that shows its derivative at 0 too."""
    base, count = power.args
    if not (power.sort.is_scalar and isinstance(count, Num) and count.value % 2 == 0):
        return None
    while isinstance(base.op, Definition):
        base = unfold(base)
    if base.op is ops.SQRT:
        return base.args[0] if count.value == 2 else base.args[0] ** Num(count.value // 2)
    return base.args[0] ** count if base.op is ops.ABS else None


def _without_cases(term: Term) -> Term:
    """Entropy or a divergence, where no weight is 0."""
    p, q = term.args[0], term.args[-1]
    x = fresh("x", p.sort.domain, [term])
    if term.op is ENTROPY:
        return -sum_over(x, p(x) * log(p(x)))
    return sum_over(x, p(x) * (log(p(x)) - log(q(x))))
