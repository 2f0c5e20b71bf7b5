"""Products over a range of integers."""

from collections.abc import Sequence

from ....symbols import eq, exp, implies, log
from ....tactics import Proof, Proposals, Reason, have, induct, when
from ....tactics.proposals.algebra import ONE, tidy
from ....tactics.proposals.counters import FARTHEST_STEP
from ....tactics.views import value_of
from ....terms import Term, lam, open_with, ops, unbind
from ....terms.build import product_range
from ...topic import ProverTopic, Script
from ..scalars.elementary import exp_monotone, exp_sum, exp_tangent, log_monotone, log_product
from ..variables import c, f, g, j, l, m, q, step, y
from .range_sums import sum_last, throughout, total
from .reindexing import is_written_out

topic = ProverTopic("Products")
FACTOR_BY_FACTOR = "factor by factor"


def multiplied(factor: Term, first: object = m, last: object = j) -> Term:
    return product_range(step, first, last, open_with(factor, step))


def _is_long(f: Term, m: Term, j: Term) -> bool:
    return not is_written_out(m, j)


def _if_longer(f: Term, m: Term, j: Term, g: Term, l: Term, q: Term) -> bool:
    return _is_long(f, m, j) and 0 < (value_of((j - m) - (q - l)) or 0) <= FARTHEST_STEP


range_product = topic.axiom("range-product", "the last factor of a product")
product_last = topic.fact(
    "product-last",
    "split off the last factor",
    eq(multiplied(f), multiplied(f, last=j - 1) * f[j]),
    [m <= j],
    by=range_product(n=j),
    use=when(multiplied(f), multiplied(g, l, q), cost=0, propose=_if_longer),
    routine=True,
)


def _factor_by_factor(claim: Term, reasons: Sequence[Reason] = ()) -> Script:
    """Induction on where the product stops, up to j."""

    def steps() -> Proof:
        so_far = claim.subs(j, q)
        ends = [
            (product_last if part.op is ops.PRODUCT_RANGE else sum_last)(f=part.args[2], j=q + 1)
            for part in claim.subterms()
            if part.op in (ops.PRODUCT_RANGE, ops.SUM_RANGE)
        ]
        onwards = have(implies(q + 1 <= j, claim.subs(j, q + 1)), by=[*ends, *reasons])
        yield (always := induct(q, implies(q <= j, so_far), onwards, start=m - 1))
        yield have(claim, by=always)

    return steps


_positive = multiplied(f) > 0
product_positive = topic.fact(
    "product-positive",
    "a product of positive factors",
    _positive,
    [throughout(f[step] > 0), m <= j + 1],
    steps=_factor_by_factor(_positive),
    use=when(multiplied(f), propose=_is_long),
)
_ordered = (multiplied(f) >= 0) & (multiplied(f) <= multiplied(g))


def _constant_bounds(f: Term, m: Term, j: Term) -> Proposals:
    if _is_long(f, m, j):
        yield {"g": f}


product_monotone = topic.fact(
    "range-product-monotone",
    FACTOR_BY_FACTOR,
    _ordered,
    [throughout((f[step] >= 0) & (f[step] <= g[step])), m <= j + 1],
    steps=_factor_by_factor(_ordered),
    use=[when(), when(multiplied(f), propose=_constant_bounds)],
)


def _bases(f: Term, m: Term, j: Term, goal: Term) -> Proposals:
    """1, a constant factor, and whatever the goal raises to a power."""
    index, body = unbind(f)
    powers = [p.args[0] for p in goal.subterms() if p.op is ops.POW and not p.loose]
    for base in dict.fromkeys([ONE, *powers] if index in body.free else [body]):
        if _is_long(f, m, j):
            yield {"c": base}


for _word, _claim, _each in (
    ("most", multiplied(f) <= c ** (j - m + 1), (f[step] >= 0) & (f[step] <= c)),
    ("least", multiplied(f) >= c ** (j - m + 1), (c >= 0) & (f[step] >= c)),
):
    topic.fact(
        f"product-at-{_word}-power",
        FACTOR_BY_FACTOR,
        _claim,
        [throughout(_each), m <= j + 1],
        steps=_factor_by_factor(_claim & (multiplied(f) >= 0)),
        use=when(multiplied(f), propose=_bases),
    )


def _increments(f: Term, m: Term, j: Term, y: Term) -> Proposals:
    index, body = unbind(f)
    yield {"g": lam(index, tidy(body - 1))}


_below_exp = (multiplied(f) >= 0) & (multiplied(f) <= exp(total(g)))
topic.fact(
    "product-below-exp",
    "$1 + x \\le e^x$ in each factor",
    _below_exp,
    [throughout((f[step] >= 0) & (f[step] <= 1 + g[step])), m <= j + 1],
    steps=_factor_by_factor(
        _below_exp,
        [exp_sum(x=total(g, last=q), y=g[q + 1]), exp_tangent(x=g[q + 1]), exp_monotone],
    ),
    use=when(multiplied(f), exp(y), cost=0, propose=_increments),
)
_weierstrass = (multiplied(f) <= 1) & (multiplied(f) >= 1 - total(lam(step, 1 - f[step])))
topic.fact(
    "weierstrass-product",
    "Weierstrass's product inequality",
    _weierstrass,
    [throughout((f[step] >= 0) & (f[step] <= 1)), m <= j + 1],
    steps=_factor_by_factor(_weierstrass),
    use=when(multiplied(f), propose=_is_long),
)
_logarithms = _positive & eq(log(multiplied(f)), total(lam(step, log(f[step]))))
topic.fact(
    "log-of-range-product",
    "laws of logarithms",
    _logarithms,
    [throughout(f[step] > 0), m <= j + 1],
    steps=_factor_by_factor(
        _logarithms,
        [
            log_product(x=multiplied(f, last=q), y=f[q + 1]),
            log_monotone(x=multiplied(f, last=q + 1), y=multiplied(f, last=q) * f[q + 1]),
            log_monotone(y=multiplied(f, last=q + 1), x=multiplied(f, last=q) * f[q + 1]),
        ],
    ),
    use=when(log(multiplied(f)), cost=0),
)
