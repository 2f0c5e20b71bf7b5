"""Laws of logarithms, and solving a comparison by taking logarithms or exponentials."""

import sympy

from ....symbols import eq, exp, iff, log, ne, sqrt
from ....tactics import Proposals, Weight, if_stated, when
from ....tactics.proposals.factoring import (
    factored,
    factors,
    is_constant,
    is_exponential,
    is_logarithm,
    same,
    solved_for,
    unknowns,
)
from ....tactics.views import value_of
from ....terms import Num, Op, Term, ops
from ...topic import ProverTopic, Result
from ..variables import c, x, y, z
from . import powers
from .elementary import exp_against_log, exp_sum, log_monotone, log_product, logarithm
from .powers import log_power

topic = ProverTopic("Logarithms", counts_as=Weight.SCALAR_RULE)
LAWS = "laws of logarithms"
LARGEST_PRIME = 1000

log_root = topic.corollary(
    "log-root",
    eq(log(sqrt(x)), log(x) / 2),
    [x > 0],
    by=[log_product(x=sqrt(x), y=sqrt(x)), log_monotone],
    use=when(cost=0),
)
log_square = topic.corollary(
    "log-square",
    eq(log(x**2), 2 * log(abs(x))),
    [ne(x, 0)],
    by=[log_power(x=abs(x), y=2), log_monotone],
    use=when(cost=2),
)


def _in_primes(whole: int) -> Term:
    primes = sorted(sympy.factorint(whole, limit=LARGEST_PRIME).items())
    first, *others = (
        Num(int(p)) ** int(k) if k > 1 else Num(int(p)) for p, k in primes or [(1, 1)]
    )
    product: Term = first
    for other in others:
        product *= other
    return product


def _as_product(x: Term) -> Proposals:
    value = value_of(x)
    if value is not None and 0 < value.numerator * value.denominator < 10**12:
        above, below = _in_primes(value.numerator), _in_primes(value.denominator)
        yield {"y": above / below if value.denominator > 1 else above}
    elif value is None and x.op in (ops.ADD, ops.SUB):
        product = factored(x)
        if product is not None and product.op in (ops.MUL, ops.DIV, ops.POW):
            yield {"y": product}


log_factored = topic.fact(
    "log-factored",
    "factorising",
    eq(log(x), log(y)),
    [x > 0, eq(x - y, 0)],
    by=log_monotone,
    use=when(log(x), propose=_as_product),
    routine=True,
)
exp_against_minus_log = topic.corollary(
    "exp-against-minus-log",
    iff(x <= -log(y), exp(x) <= 1 / y) & iff(x < -log(y), exp(x) < 1 / y),
    [y > 0],
    by=[exp_against_log(x=-x), exp_sum(y=-x)],
    use=if_stated([log(y), exp(x)], 1, lambda x: not is_constant(x), quiet=True),
)
exp_of_log = topic.fact(
    "exp-of-log",
    logarithm.title,
    eq(exp(c * log(x)), x**c),
    [x > 0],
    by=powers.power_as_exp(y=c),
    use=when(
        exp(z),
        log(x),
        quiet=True,
        propose=lambda z, x: [{"c": c} for c in (1, -1, 2, -2) if same(z, log(x) * c)],
    ),
)


def _is_product(side: Term) -> bool:
    """Whether its logarithm would come apart into terms without exponentials."""
    value = value_of(side)
    if value is not None:
        return value > 0
    hidden = (
        part for factor in factors(side) if not is_exponential(factor) for part in unknowns(factor)
    )
    return side.op is not ops.NEG and not any(map(is_exponential, hidden))


def _grows(term: Term) -> bool:
    return is_exponential(term) and (term.op is ops.POW or not is_constant(term))


def _is_law(x: Term, y: Term) -> bool:
    """Whether this is how a lemma restates a power, from which logarithms would only lead back."""
    if x.op is not ops.POW or y.op is not ops.EXP:
        return False
    base, exponent = x.args
    return y.args[0] in (exponent, exponent * log(base))


def _exponential_sides(x: Term, y: Term) -> Proposals:
    """The comparison as it stands if both sides are products, or else solved for its power."""
    growing = list(filter(_grows, dict.fromkeys(unknowns(x) + unknowns(y))))
    if not growing and not any(map(_grows, factors(x) + factors(y))):
        return
    if _is_product(x) and _is_product(y):
        if any(map(_grows, factors(x * y))) and not _is_law(x, y):
            yield {}
    elif (
        len(growing) == 1
        and (bound := solved_for(growing[0], x, y)) is not None
        and bound.op is not ops.NEG
    ):
        yield from ({"x": growing[0], "y": bound}, {"x": bound, "y": growing[0]})


def _shares_a_factor(x: Term, y: Term, z: Term) -> bool:
    """Whether the comparison bounds z, whose logarithm is of interest."""
    if (
        is_constant(z)
        or not (_is_product(x) and _is_product(y))
        or (1 in (value_of(x), value_of(y)) and z in (x, y))
    ):
        return False
    parts = factors(x * y)
    return z in parts and not any(
        is_logarithm(part) for factor in parts for part in unknowns(factor)
    )


def _taking_logarithms(name: str, relation: Op) -> Result:
    comparison = relation(x, y)
    return topic.fact(
        name,
        exp_against_log.title,
        iff(comparison, relation(log(x), log(y))),
        [x > 0, y > 0],
        by=log_monotone,
        use=[
            if_stated([comparison], 1, _exponential_sides),
            when(comparison, cost=3, propose=_exponential_sides),
            if_stated([comparison, log(z)], 1, _shares_a_factor),
        ],
    )


_taking_logarithms("logs-at-most", ops.LE)
_taking_logarithms("logs-below", ops.LT)
_taking_logarithms("logs-equal", ops.EQ)


def _solved_for_logarithm(x: Term, y: Term) -> Proposals:
    """log z against a constant, or the logarithm of a sum against anything that exp undoes."""
    varying = [part for part in unknowns(x - y) if not is_constant(part)]
    logs = [part for part in varying if part.op is ops.LOG]
    of_sums = [part for part in logs if part.args[0].op in (ops.ADD, ops.SUB)]
    if len(varying) == len(logs) == 1:
        if (bound := solved_for(logs[0], x, y)) is not None:
            yield {"x": bound, "y": logs[0].args[0]}
    elif len(of_sums) == 1 and of_sums[0] in (x, y):
        (inside,) = of_sums[0].args
        if len(logs) > 1 or any(map(is_exponential, unknowns(inside))):
            yield {"x": y if x == of_sums[0] else x, "y": inside}


taking_exponentials = topic.fact(
    "taking-exponentials",
    "taking exponentials",
    iff(x <= log(y), exp(x) <= y) & iff(x < log(y), exp(x) < y),
    [y > 0],
    by=exp_against_log,
    use=[if_stated([shape], 2, _solved_for_logarithm) for shape in (x <= y, x < y, eq(x, y))],
)
