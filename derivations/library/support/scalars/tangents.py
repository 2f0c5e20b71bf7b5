"""Bounds on exp, log and powers by lines, parabolas and simple fractions."""

from ....symbols import R_max, delta, e, epsilon, exp, log, ne, sqrt
from ....tactics import Proof, Proposals, Trigger, Weight, have, if_stated, suppose, when
from ....tactics.proposals.factoring import is_constant, is_exponential, same, unknowns
from ....terms import INTEGER, Term, ops
from ...topic import ProverTopic
from ..variables import x, y, z
from .elementary import (
    exp_monotone,
    exp_sum,
    exp_tangent,
    exp_taylor,
    log_exp,
    log_product,
    log_quotient,
    logarithm,
)
from .enclosures import exp_raised, taylor
from .logarithms import log_root

topic = ProverTopic("Tangents and curvature", counts_as=Weight.SCALAR_RULE | Weight.ESTIMATE)


def _is_simple(x: Term) -> bool:
    """A fine bound on a function of many quantities is seldom wanted, and is hard on z3."""
    parts = set(unknowns(x))
    return not is_constant(x) and len(parts) <= 2 and not any(map(is_exponential, parts))


def _is_near_one(x: Term) -> bool:
    """Whether the curvature of log may matter at x. A product is left to its factors."""
    whole = x.op in (ops.ADD, ops.SUB) or (not x.args and x not in (delta, epsilon, R_max))
    return whole and x.op is not ops.SIZE and _is_simple(x)


def fine_bound(pattern: Term, cost: int) -> list[Trigger]:
    """For what the author wrote and, a round later, for more in a step about numbers alone."""
    suits = _is_near_one if pattern.op is ops.LOG else _is_simple

    def among_numbers(x: Term, goal: Term) -> bool:
        return suits(x) and all(variable.sort.is_scalar for variable in goal.free)

    return [
        if_stated([pattern], cost, suits, quiet=True),
        when(pattern, cost=cost + 1, quiet=True, propose=among_numbers),
    ]


def _varies(x: Term) -> bool:
    return not is_constant(x) and not is_exponential(x)


log_tangent = topic.fact(
    "log-tangent",
    "$\\log x \\le x - 1$",
    log(x) <= x - 1,
    [x > 0],
    by=[exp_tangent(x=log(x)), logarithm],
    use=[
        when(log(x), quiet=True, propose=_is_near_one),
        if_stated([log(x)], 2, _varies, quiet=True),
        when(log(x), cost=3, quiet=True, propose=_varies),
    ],
)
log_tangent_strict = topic.fact(
    "log-tangent-strict",
    "$\\log x < x - 1$ unless $x = 1$",
    log(x) < x - 1,
    [x > 0, ne(x, 1)],
    by=[exp_tangent(x=log(x)), logarithm],
    use=fine_bound(log(x), 2),
)
log_lower = topic.fact(
    "log-lower",
    "$\\log x \\ge 1 - 1/x$",
    log(x) >= 1 - 1 / x,
    [x > 0],
    by=[log_tangent(x=1 / x), log_quotient(x=1, y=x)],
    use=[
        when(log(x), quiet=True, propose=_is_near_one),
        when(log(x), cost=3, quiet=True, propose=_is_simple),
    ],
)
log_lower_strict = topic.fact(
    "log-lower-strict",
    "$\\log x > 1 - 1/x$ unless $x = 1$",
    log(x) > 1 - 1 / x,
    [x > 0, ne(x, 1)],
    by=[log_tangent_strict(x=1 / x), log_quotient(x=1, y=x)],
    use=fine_bound(log(x), 3),
)
exp_upper = topic.fact(
    "exp-upper",
    "$e^x \\le 1/(1 - x)$ for $x < 1$",
    exp(x) <= 1 / (1 - x),
    [x < 1],
    by=[exp_tangent(x=-x), exp_sum(y=-x)],
    use=when(exp(x), cost=2, quiet=True, propose=_varies),
)


def _both_simple(x: Term, y: Term) -> bool:
    return _is_simple(x) and _is_simple(y)


def _at_a_constant(x: Term, y: Term) -> Proposals:
    """The tangents that log 2 hints at: at 2, and from 1/2."""
    if is_constant(y) and _is_near_one(x) and x.sort != INTEGER:
        yield from ({}, {"x": 1 / y, "y": x})


exp_convex = topic.fact(
    "exp-convex",
    "the exponential lies above its tangents",
    exp(x) >= exp(y) * (1 + x - y),
    by=[exp_tangent(x=x - y), exp_sum(x=x - y)],
    use=when(exp(x), exp(y), cost=2, quiet=True, propose=_both_simple),
)
log_concave = topic.fact(
    "log-concave",
    "the logarithm lies below its tangents",
    log(x) <= log(y) + (x - y) / y,
    [x > 0, y > 0],
    by=[log_tangent(x=x / y), log_quotient],
    use=[
        when(
            log(x),
            log(y),
            cost=2,
            quiet=True,
            propose=lambda x, y: _is_near_one(x) and _is_near_one(y),
        ),
        when(log(x), log(y), cost=4, quiet=True, propose=_both_simple),
        if_stated([log(y), log(x)], 2, _at_a_constant),
    ],
)
log_below_line = topic.fact(
    "log-below-line",
    "$\\log x \\le x/e$",
    log(x) <= x / e,
    [x > 0],
    by=[log_concave(y=exp(1)), log_exp(x=1)],
    use=when(log(x), cost=3, propose=_is_near_one),
)


def _against_its_logarithm(x: Term, y: Term, goal: Term) -> bool:
    """As n is in n ≥ c log n, where log c is spoken of too."""
    plain = all(variable.sort.is_scalar for variable in goal.free) and log(x) in goal.subterms()
    return plain and bool((x.free - y.free) & goal.xreplace({log(x): log(y)}).free)


topic.fact(
    "log-below-half-line",
    "$\\log x \\le x/2$",
    log(x) <= log(y) + x / (2 * y),
    [x > 0, y > 0],
    by=[log_tangent(x=x / (2 * y)), log_quotient(y=2 * y), log_product(x=2), log_tangent(x=2)],
    use=if_stated([log(y), log(x)], 2, _against_its_logarithm, quiet=True),
)
log_above_hyperbola = topic.fact(
    "log-above-hyperbola",
    "$x \\log x \\ge -1/e$",
    x * log(x) >= -1 / e,
    [x > 0],
    by=[log_below_line(x=1 / x), log_quotient(x=1, y=x)],
    use=when(
        log(x), exp(y), cost=3, quiet=True, propose=lambda x, y: _is_simple(x) and is_constant(y)
    ),
)
exp_above_line = topic.fact(
    "exp-above-line",
    "$e^x \\ge e x$",
    exp(x) >= e * x,
    by=exp_convex(y=1),
    use=fine_bound(exp(x), 3),
)
exp_below_hyperbola = topic.fact(
    "exp-below-hyperbola",
    "$x e^{-x} \\le 1/e$",
    -x * exp(x) <= 1 / e,
    by=[exp_above_line(x=-x), exp_sum(y=-x)],
    use=when(
        exp(x), exp(y), cost=2, quiet=True, propose=lambda x, y: _varies(x) and is_constant(y)
    ),
)
log_below_root = topic.fact(
    "log-below-root",
    "$\\log x \\le 2(\\sqrt{x} - 1)$",
    log(x) <= 2 * (sqrt(x) - 1),
    [x > 0],
    by=[log_tangent(x=sqrt(x)), log_root],
    use=when(log(x), sqrt(y), cost=2, propose=lambda x, y: _is_simple(x) and y.free <= x.free),
)

exp_above_cubic = topic.corollary("exp-above-cubic", by=exp_taylor, use=fine_bound(exp(x), 2))
exp_below_reciprocal = topic.fact(
    "exp-below-reciprocal",
    "the Taylor series of $e^{-x}$",
    exp(x) * taylor(-x) <= 1,
    by=[exp_taylor(x=-x), exp_sum(y=-x)],
    use=fine_bound(exp(x), 4),
)
exp_below_parabola = topic.fact(
    "exp-below-parabola",
    "$e^x \\le 1 + x + x^2/2$ for $x \\le 0$",
    exp(x) <= 1 + x + x**2 / 2,
    [x <= 0],
    by=exp_below_reciprocal,
    use=fine_bound(exp(x), 2),
)
exp_below_wide_parabola = topic.fact(
    "exp-below-wide-parabola",
    "$e^x \\le 1 + x + x^2$ for $x \\le 1$",
    exp(x) <= 1 + x + x**2,
    [x <= 1],
    by=exp_below_reciprocal,
    use=fine_bound(exp(x), 2),
)


@topic.supporting(
    "exp-below-fraction",
    "$e^x \\le (2 + x)/(2 - x)$ for $0 \\le x < 2$",
    exp(x) <= (2 + x) / (2 - x),
    [x >= 0, x < 2],
    use=fine_bound(exp(x), 3),
)
def exp_below_fraction() -> Proof:
    half = exp(x / 2)
    yield (step := have(half * (4 - x) <= 4 + x, by=exp_below_reciprocal(x=x / 2)))
    yield (step := have(half**2 * (2 - x) <= 2 + x, by=step))
    yield have(exp(x) * (2 - x) <= 2 + x, by=[step, exp_sum(x=x / 2, y=x / 2)])


_slow, _fast = 2 * (x - 1) / (x + 1), (x - 1 / x) / 2
log_above_fraction = topic.fact(
    "log-above-fraction",
    "$\\log x \\ge 2(x - 1)/(x + 1)$ for $x \\ge 1$",
    log(x) >= _slow,
    [x >= 1],
    by=[exp_below_fraction(x=log(x)), logarithm],
    use=fine_bound(log(x), 2),
)
log_below_fraction = topic.fact(
    "log-below-fraction",
    "$\\log x \\le 2(x - 1)/(x + 1)$ for $x \\le 1$",
    log(x) <= _slow,
    [x > 0, x <= 1],
    by=[log_above_fraction(x=1 / x), log_quotient(x=1, y=x)],
    use=fine_bound(log(x), 2),
)
log_below_mean = topic.fact(
    "log-below-mean",
    "$\\log x \\le (x - 1/x)/2$ for $x \\ge 1$",
    log(x) <= _fast,
    [x >= 1],
    by=[
        exp_taylor(x=log(x)),
        exp_below_parabola(x=-log(x)),
        exp_sum(x=log(x), y=-log(x)),
        logarithm,
    ],
    use=fine_bound(log(x), 3),
)
log_above_mean = topic.fact(
    "log-above-mean",
    "$\\log x \\ge (x - 1/x)/2$ for $x \\le 1$",
    log(x) >= _fast,
    [x > 0, x <= 1],
    by=[log_below_mean(x=1 / x), log_quotient(x=1, y=x)],
    use=fine_bound(log(x), 3),
)
log_below_root_fraction = topic.fact(
    "log-below-root-fraction",
    "$\\log x \\le (x - 1)/\\sqrt{x}$ for $x \\ge 1$",
    log(x) <= (x - 1) / sqrt(x),
    [x >= 1],
    by=[log_below_mean(x=sqrt(x)), log_root],
    use=when(log(x), sqrt(x), cost=2, quiet=True),
)


_quarter = taylor(-x / 4)


def _by_quarters(bound: Term) -> Proof:
    """e^x is at most the bound, if four times the series of e^(-x/4) says so."""
    raised = exp_raised(x=-x / 4, y=_quarter, j=4, z=-x)
    yield (below := have(_quarter**4 <= exp(-x), by=[raised, exp_taylor(x=-x / 4)]))
    yield (enough := have((bound > 0) & (bound * _quarter**4 >= 1)))
    yield have(exp(x) <= bound, by=[below, enough, exp_from_reciprocal(y=bound, z=_quarter**4)])


exp_from_reciprocal = topic.corollary(
    "exp-from-reciprocal", exp(x) <= y, [y > 0, y * z >= 1, z <= exp(-x)], by=exp_sum(y=-x)
)
_bernstein = x + 1 + x**2 / (2 * (1 - x / 3))
exp_below_bernstein = topic.fact(
    "exp-below-bernstein",
    "$e^x \\le 1 + x + x^2/(2(1 - x/3))$ for $0 \\le x < 3$",
    exp(x) <= _bernstein,
    [x >= 0, x < 3],
    steps=lambda: _by_quarters(_bernstein),
    use=if_stated([exp(x)], 3, _is_simple, quiet=True),
)
_quartic = taylor(x) + x**4 / 12
exp_below_quartic = topic.fact(
    "exp-below-quartic",
    exp_taylor.title,
    exp(x) <= _quartic,
    [x >= -2, x <= 2],
    steps=lambda: _by_quarters(_quartic),
)


@topic.supporting(
    "cosh-bound",
    "$\\cosh x \\le e^{x^2/2}$",
    (exp(x) + exp(-x)) / 2 <= exp(x**2 / 2),
    use=if_stated([exp(x), exp(y)], 1, lambda x, y: _varies(x) and same(x, -y)),
)
def cosh_bound() -> Proof:
    claim, gauss = exp(x) + exp(-x) <= 2 * exp(x**2 / 2), x**2 / 2
    series = [exp_below_quartic(x=x), exp_below_quartic(x=-x), exp_taylor(x=gauss)]
    yield suppose([x >= -2, x <= 2], have(claim, by=series))
    yield suppose([x**2 >= 4], have(claim, by=[exp_monotone(y=gauss), exp_monotone(x=-x, y=gauss)]))
