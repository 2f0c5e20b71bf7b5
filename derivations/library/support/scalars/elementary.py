"""Integers, roots, exponentials, logarithms and powers."""

from collections.abc import Sequence

from ....symbols import ceil, eq, exp, iff, implies, log, ne
from ....tactics import Weight, have, if_stated, induct, when
from ....tactics.proposals.counters import step_towards_name
from ....tactics.proposals.factoring import factors, is_constant, is_exponential
from ....tactics.triggers import stated
from ....tactics.views import value_of
from ....terms import INTEGER, Term, Var, ops
from ....terms.analysis import EULER
from ...topic import ProverTopic
from ..variables import j, m, x, y

topic = ProverTopic("Numbers", counts_as=Weight.SCALAR_RULE)
_n = Var("n", INTEGER)


def _is_symbolic(x: Term, j: Term) -> bool:
    return value_of(j) is None and x.op is not EULER


def worth_comparing(x: Term, y: Term) -> bool:
    """Constants have numerical values, and the logarithm of an exponential comes apart."""
    return not (is_constant(x) and is_constant(y)) and not is_exponential(y) and value_of(y) != 1


def _logs_to_compare(x: Term, y: Term, goal: Term, given: Sequence[Term]) -> bool:
    """Those that the author wrote, and that of a sum, which no law takes apart, with its kin."""
    if x in factors(y) or y in factors(x):
        return False
    of_sum = not {x.op, y.op}.isdisjoint([ops.ADD, ops.SUB])
    return {log(x), log(y)} <= stated(goal, given) or (of_sum and bool(x.free & y.free))


integers = topic.fact(
    "integers",
    "integers differ by at least 1",
    m + 1 <= _n,
    [m < _n],
    steps=lambda: [
        each := induct(j, eq(j, m) | (j >= m + 1), start=m),
        have(m + 1 <= _n, by=each),
    ],
    unrestricted=True,
    counts_as=Weight.EVIDENT,
    use=[
        when(m < _n, cost=0, quiet=True),
        when(_n <= m, cost=0, quiet=True),
        when(eq(m, _n), cost=0, quiet=True, propose=lambda m, n: [{}, {"m": n, "n": m}]),
    ],
)
floor_bounds = topic.axiom(
    "floor",
    "rounding",
    use=[when(cost=0), when(ceil(x), cost=0, propose=lambda x: [{"x": -x}])],
    routine=True,
)
square_root = topic.axiom("square-root", "square roots", counts_as=Weight.EVIDENT)

exp_sum = topic.axiom(
    "exp-sum",
    "laws of exponentials",
    use=[
        when(cost=0),
        when(exp(x - y), cost=0, propose=lambda x, y: [{"x": x - y}]),
        when(exp(-x), propose=lambda x: [{"y": -x}]),
    ],
)
exp_taylor = topic.axiom("exp-taylor", "the Taylor series of the exponential")
exp_tangent = topic.fact(
    "exp-tangent",
    "$e^x \\ge 1 + x$",
    (exp(x) >= 1 + x) & implies(ne(x, 0), exp(x) > 1 + x),
    by=[exp_taylor(x=x), exp_sum(x=x / 2, y=x / 2)],
    use=when(quiet=True),
)
exp_zero = topic.corollary(
    "exp-zero",
    eq(exp(0), 1),
    by=[exp_sum(x=0, y=0), exp_tangent(x=0)],
    use=[
        when(exp(x), cost=0, quiet=True, propose=lambda x: value_of(x) == 0),
        when(exp(x), quiet=True),
    ],
    routine=True,
)
exp_positive = topic.fact(
    "exp-positive",
    "exponentials are positive",
    exp(x) > 0,
    by=[exp_sum(x=x / 2, y=x / 2), exp_sum(y=-x)],
    counts_as=Weight.EVIDENT,
)
exp_monotone = topic.fact(
    "exp-monotone",
    "the exponential is increasing",
    implies(x < y, exp(x) < exp(y)) & implies(x <= y, exp(x) <= exp(y)),
    by=[exp_sum(y=y - x), exp_tangent(x=y - x), exp_sum(x=y, y=x - y), exp_tangent(x=x - y)],
    use=when(cost=0, quiet=True),
)

exp_sign = topic.corollary(
    "exp-sign",
    iff(x <= 0, exp(x) <= 1) & iff(x < 0, exp(x) < 1),
    by=[exp_monotone(y=0), exp_monotone(x=0, y=x)],
    use=when(cost=0, quiet=True),
    counts_as=Weight.EVIDENT,
)

logarithm = topic.axiom("logarithm", "the logarithm undoes the exponential", use=when(cost=0))
exp_against_log = topic.fact(
    "exp-against-log",
    "taking logarithms",
    iff(x <= log(y), exp(x) <= y) & iff(x < log(y), exp(x) < y),
    [y > 0],
    by=[logarithm(x=y), exp_monotone(y=log(y)), exp_monotone(x=log(y), y=x)],
    use=[
        if_stated([log(y), exp(x)], 1, quiet=True),
        when(exp(x), log(y), cost=3, quiet=True, propose=worth_comparing),
    ],
)
log_exp = topic.fact(
    "log-exp",
    "the logarithm undoes the exponential",
    eq(log(exp(x)), x),
    by=exp_against_log(y=exp(x)),
    use=[
        when(cost=0),
        when(log(x), cost=0, propose=lambda x: [{"x": 1}] * (x.op is EULER)),
    ],
)
log_monotone = topic.fact(
    "log-monotone",
    "the logarithm is increasing",
    implies(x < y, log(x) < log(y)) & implies(x <= y, log(x) <= log(y)),
    [x > 0, y > 0],
    by=[logarithm, exp_against_log(x=log(x))],
    use=[
        when(log(x), log(y), quiet=True, propose=_logs_to_compare),
        when(log(x), log(y), cost=3, quiet=True, propose=worth_comparing),
    ],
)
log_sign = topic.fact(
    "log-sign",
    "the sign of a logarithm",
    iff(x <= 1, log(x) <= 0) & iff(x < 1, log(x) < 0),
    [x > 0],
    by=exp_against_log(x=0, y=x),
    use=when(cost=0, quiet=True),
    counts_as=Weight.EVIDENT,
)
log_product = topic.fact(
    "log-product",
    "laws of logarithms",
    eq(log(x * y), log(x) + log(y)),
    [x > 0, y > 0],
    by=[
        logarithm,
        logarithm(x=y),
        exp_sum(x=log(x), y=log(y)),
        exp_against_log(x=log(x) + log(y), y=x * y),
    ],
    use=when(cost=0),
)
log_quotient = topic.corollary(
    "log-quotient",
    eq(log(x / y), log(x) - log(y)),
    [x > 0, y > 0],
    by=[log_product(x=x / y), log_monotone(y=x / y * y), log_monotone(x=x / y * y, y=x)],
    use=when(cost=0),
)

power_step = topic.axiom(
    "integer-power",
    "laws of powers",
    use=when(
        x**j,
        cost=0,
        propose=lambda x, j: [{"k": k} for k in step_towards_name(j) if x.op is not EULER],
    ),
    routine=True,
)
_power_signs = (
    implies(x >= 0, x**j >= 0) & implies(x > 0, x**j > 0) & implies(ne(x, 0), ne(x**j, 0))
)
power_sign = topic.fact(
    "power-sign",
    "the sign of a power",
    _power_signs,
    [j >= 0],
    induction_on=j,
    use=when(x**j, cost=0, propose=_is_symbolic),
    counts_as=Weight.EVIDENT,
)
power_at_most_one = topic.fact(
    "power-at-most-one",
    "powers of a number below 1",
    x**j <= 1,
    [x >= 0, x <= 1, j >= 0],
    induction_on=j,
    use=when(x**j, cost=0, propose=_is_symbolic),
    counts_as=Weight.EVIDENT,
)
