"""Jensen's and the Cauchy–Schwarz inequality under a distribution, and changes of measure."""

from collections.abc import Callable

import sympy

from ...kernel import normal_form
from ...symbols import distribution, eq, exp, log, min_over, ne, norm, sqrt, sum_over
from ...tactics import Instance, Proof, Proposals, Trigger, Weight, for_any, have, when
from ...tactics.proposals.algebra import Algebra
from ...tactics.proposals.termwise import summand
from ...tactics.script import Reason
from ...terms import Num, Term, Var, lam, mdp, open_with, ops, unbind
from ...terms.analysis import EULER
from ...terms.binding import fresh
from ..support.linear_algebra import norm_comparisons
from ..support.linear_algebra.index_sums import sum_monotone, sum_nonnegative
from ..support.scalars.tangents import exp_convex, log_concave
from ..support.variables import M, b, c, ix, u, v, vy, w
from ..topic import ProverTopic

topic = ProverTopic("Averages", after=norm_comparisons.topic, counts_as=Weight.AVERAGING)
JENSEN, CAUCHY_SCHWARZ = "Jensen's inequality", "the Cauchy–Schwarz inequality"
Reading = Callable[[Term, Var, Term], Proposals]  # of weights, an index, and the entry there


def mean(entry: Term, weights: Term = w) -> Term:
    return sum_over(ix, weights(ix) * entry)


def _average(weights: Term, values: Term) -> tuple[Term, Var, Term]:
    index = fresh("x", values.sort.domain, [weights, values])
    return weights, index, open_with(values, index)


def on_averages(read: Reading, cost: int = 1) -> list[Trigger]:
    """Try it on each weighted sum, in whichever form that is written."""

    def of_row(M: Term, v: Term, x: Term) -> Proposals:
        if M.op is not mdp.POLICY_MATRIX:
            return read(*_average(M(x), v))
        action = fresh("a", mdp.A, [M, v, x])
        entry = open_with(v, ops.PAIR(x, action))
        own = {ops.FIRST(ops.PAIR(x, action)): x, ops.SECOND(ops.PAIR(x, action)): action}
        return read(M.args[0](x), action, entry.xreplace(own))

    return [
        when(w @ u, cost=cost, propose=lambda w, u: read(*_average(w, u))),
        when((M @ vy)(ix), cost=cost, propose=of_row),
    ]


def _inside(outer: Callable[[Term], Term | None]) -> Reading:
    def read(weights: Term, index: Var, entry: Term) -> Proposals:
        inner = outer(entry)
        if inner is not None and index in inner.free and weights.op is not ops.FILL:
            yield {"w": weights, "u": lam(index, inner)}

    return read


def _under(op: object) -> Reading:
    return _inside(lambda entry: entry.args[0] if entry.op is op else None)


def _exponent(entry: Term) -> Term | None:
    natural = entry.op is ops.POW and entry.args[0].op is EULER
    return entry.args[-1] if entry.op is ops.EXP or natural else None


def base_of_square(entry: Term) -> Term | None:
    return entry.args[0] if entry.op is ops.POW and entry.args[1] == Num(2) else None


_m = w @ u


@topic.supporting(
    "average-positive",
    "an average of positive numbers",
    _m > 0,
    [distribution(w), u > 0],
    use=[
        when(log(_m), cost=0),
        when(c / _m, cost=0),
        when(ne(_m, 0), cost=0),
        when(ops.LT(0, _m), cost=0),
    ],
    counts_as=Weight.EVIDENT,
)
def average_positive() -> Proof:
    least = min_over(ix, u(ix))
    yield (bound := have(least > 0))
    yield have(_m > 0, by=[bound, sum_nonnegative(u=lam(ix, w(ix) * (u(ix) - least)))])


def _above_tangent(gap: Term, *reasons: Reason) -> Proof:
    """The mean of a gap that is nowhere negative."""
    weighted = for_any([ix], (here := have(gap >= 0, by=reasons)), have(w(ix) * gap >= 0, by=here))
    yield weighted
    yield have(mean(gap) >= 0, by=[weighted, sum_nonnegative(u=lam(ix, w(ix) * gap))])


jensen_exp = topic.fact(
    "jensen-exp",
    JENSEN,
    exp(_m) <= mean(exp(u(ix))),
    [distribution(w)],
    steps=lambda: _above_tangent(
        exp(u(ix)) - exp(_m) * (1 + u(ix) - _m), exp_convex(x=u(ix), y=_m)
    ),
    use=on_averages(_inside(_exponent)),
)


@topic.supporting(
    "jensen-log",
    JENSEN,
    mean(log(u(ix))) <= log(_m),
    [distribution(w), u > 0],
    use=on_averages(_under(ops.LOG)),
)
def jensen_log() -> Proof:
    yield (positive := have(_m > 0, by=average_positive))
    gap = log(_m) + (u(ix) - _m) / _m - log(u(ix))
    yield from _above_tangent(gap, positive, log_concave(x=u(ix), y=_m))


@topic.supporting(
    "jensen-reciprocal",
    JENSEN,
    (_m > 0) & (ops.DIV(1, _m) <= mean(ops.DIV(1, u(ix)))),
    [distribution(w), u > 0],
    use=on_averages(
        _inside(lambda x: x.args[1] if x.op is ops.DIV and not x.args[0].free else None)
    ),
)
def _reciprocal() -> Proof:
    yield (positive := have(_m > 0, by=average_positive))
    yield from _above_tangent(u(ix) / _m**2 + 1 / u(ix) - 2 / _m, positive)


_uu, _uv, _vv = mean(u(ix) ** 2), mean(u(ix) * v(ix)), mean(v(ix) ** 2)


def _factors(weights: Term, index: Var, entry: Term) -> Proposals:
    if entry.op is ops.MUL and all(index in part.free for part in entry.args):
        yield {"w": weights, "u": lam(index, entry.args[0]), "v": lam(index, entry.args[1])}


def _absolute_factors(weights: Term, index: Var, entry: Term) -> Proposals:
    if entry.op is ops.APPLY and entry.args[0].op is ops.ABS:
        entry = abs(open_with(entry.args[0].args[0], index))
    if entry.op is ops.ABS:
        yield from _factors(weights, index, entry.args[0])


def _square_of(first: object, second: object) -> Instance:
    return sum_nonnegative(u=lam(ix, w(ix) * (first * u(ix) - second * v(ix)) ** 2))


squares_nonnegative = topic.fact(
    "mean-square-nonnegative",
    "a mean of squares",
    _uu >= 0,
    [w >= 0],
    by=_square_of(1, 0),
    use=on_averages(_inside(base_of_square), cost=0),
    counts_as=Weight.EVIDENT,
)
cauchy_schwarz_weighted = topic.fact(
    "cauchy-schwarz-weighted",
    CAUCHY_SCHWARZ,
    (_uv**2 <= _uu * _vv) & (_uu >= 0) & (_vv >= 0),
    [w >= 0],
    by=[_square_of(*pair) for pair in ((_vv, _uv), (_uv, _uu), (1, 1), (1, -1), (1, 0), (0, 1))],
    use=on_averages(_factors),
)
_sizes = lam(ix, abs(u(ix) * v(ix)))
_mixed = b**2 * u(ix) ** 2 - 2 * b * c * abs(u(ix) * v(ix)) + c**2 * v(ix) ** 2
_absolute_square = topic.fact(
    "absolute-square",
    "a square is non-negative",
    mean(_mixed) >= 0,
    [w >= 0],
    steps=lambda: _above_tangent(_mixed),
)


@topic.supporting(
    "cauchy-schwarz-absolute",
    CAUCHY_SCHWARZ,
    ((w @ _sizes) ** 2 <= _uu * _vv) & (_uu >= 0) & (_vv >= 0),
    [w >= 0],
    use=on_averages(_absolute_factors),
)
def _absolute() -> Proof:
    both = w @ _sizes
    pairs = ((_vv, both), (both, _uu), (1, 1), (1, 0), (0, 1))
    means = [_absolute_square(b=x, c=y) for x, y in pairs]
    yield have((both**2 <= _uu * _vv) & (_uu >= 0) & (_vv >= 0), by=means)


jensen_square = topic.fact(
    "jensen-mean-square",
    JENSEN,
    (_m**2 <= _uu) & ((w @ abs(u)) ** 2 <= _uu),
    [distribution(w)],
    by=[
        sum_nonnegative(u=lam(ix, w(ix) * (u(ix) - _m) ** 2)),
        sum_nonnegative(
            u=lam(ix, w(ix) * (u(ix) ** 2 - 2 * abs(u(ix)) * (w @ abs(u)) + (w @ abs(u)) ** 2))
        ),
    ],
    use=on_averages(_inside(base_of_square)),
)
_roots = mean(sqrt(u(ix)))


@topic.supporting(
    "jensen-root",
    JENSEN,
    (_roots <= sqrt(_m)) & (_roots >= 0),
    [distribution(w), u >= 0],
    use=on_averages(_under(ops.SQRT)),
)
def _root() -> Proof:
    yield from _above_tangent(u(ix) - 2 * sqrt(u(ix)) * _roots + _roots**2)
    yield have(_roots >= 0, by=sum_nonnegative(u=lam(ix, w(ix) * sqrt(u(ix)))))


jensen_abs = topic.fact(
    "jensen-abs",
    JENSEN,
    abs(_m) <= w @ abs(u),
    [w >= 0],
    by=[
        sum_monotone(u=lam(ix, sign * w(ix) * u(ix)), v=lam(ix, w(ix) * abs(u(ix))))
        for sign in (1, -1)
    ],
    use=when(w @ abs(u), cost=0),
)
square_by_norm = topic.fact(
    "mean-square-by-norm",
    "no entry exceeds the largest",
    (_uu <= norm(u) * (w @ abs(u))) & (_uu <= norm(u) ** 2),
    [distribution(w)],
    by=[
        sum_nonnegative(u=lam(ix, w(ix) * (norm(u) * abs(u(ix)) - u(ix) ** 2))),
        sum_nonnegative(u=lam(ix, w(ix) * (norm(u) ** 2 - u(ix) ** 2))),
    ],
    use=on_averages(_inside(base_of_square), cost=2),
)


def _not_constant(w: Term, v: Term) -> bool:
    return ops.FILL not in (w.op, v.op)


change_of_measure = topic.fact(
    "change-of-measure",
    "a change of measure",
    w @ u <= v @ u,
    [w <= v, u >= 0],
    by=sum_nonnegative(u=lam(ix, (v(ix) - w(ix)) * u(ix))),
    use=when(w <= v, w @ u, cost=0, propose=_not_constant),
)


def _with_exp(term: Term) -> Term:
    term = term.with_args(tuple(map(_with_exp, term.args))) if term.args else term
    return exp(term.args[1]) if term.op is ops.POW and term.args[0].op is EULER else term


def _cancelled(total: Term) -> Proposals:
    """Its terms, with exp for powers of e, and without a factor that also divides them."""
    if (found := summand(total)) is None:
        return
    index, entry = unbind(found[0], [total])
    plain = _with_exp(entry)
    if any(x.op is ops.DIV and index in x.args[1].free for x in entry.subterms()):
        bridge = Algebra()
        plain = bridge.term(sympy.expand(bridge.plain(plain)))
    if normal_form(plain) is not normal_form(entry):
        yield {"u": found[0], "v": lam(index, plain)}


sums_agree = topic.fact(
    "sums-agree",
    "cancelling under the sum",
    eq(sum_over(ix, u(ix)), sum_over(ix, v(ix))),
    [eq(u, v)],
    by=[sum_monotone, sum_monotone(u=v, v=u)],
    use=[
        when(w @ u, cost=0, propose=lambda w, u: _cancelled(w @ u)),
        when((M @ vy)(ix), cost=0, propose=lambda M, v, x: _cancelled((M @ v)(x))),
        when(sum_over(ix, u(ix)), cost=0, propose=lambda u: _cancelled(_total(u))),
    ],
    counts_as=Weight.EVIDENT,
)


def _total(entries: Term) -> Term:
    index = fresh("x", entries.sort.domain, [entries])
    return sum_over(index, open_with(entries, index))
