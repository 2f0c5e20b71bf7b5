"""Entropy and the Kullback–Leibler divergence."""

from ...symbols import (
    Var,
    ceil,
    distribution,
    eq,
    exists,
    exp,
    implies,
    larger,
    log,
    norm,
    size,
    smaller,
    sqrt,
    sum_over,
)
from ...tactics import Proof, Weight, calc, for_any, have, pick, when
from ...tactics.script import Reason
from ...terms import Term, lam
from ...terms.linear import X
from ...theories.information import ENTROPY, KL, log_where, supported
from ..support.linear_algebra.index_sums import size_positive, sum_nonnegative, term_at_most_sum
from ..support.scalars.elementary import (
    exp_against_log,
    integers,
    log_monotone,
    log_product,
    log_quotient,
    log_sign,
)
from ..support.scalars.tangents import log_tangent
from ..support.variables import c, ix, ix2, v, x, y
from ..topic import ProverTopic
from . import jensen
from .jensen import sums_agree

topic = ProverTopic("Entropy and divergence", after=jensen.topic)
p, q = Var("p", v.sort), Var("q", v.sort)
_laws = [distribution(p), distribution(q), supported(p, q)]
_CONVENTION = r"$0 \log 0 = 0$"


def weighted_by_p(entry: Term) -> Term:
    return p @ lam(ix, entry)


_zero_log = topic.fact(
    "zero-log-zero",
    _CONVENTION,
    eq(x * log_where(x, y), x * log(y)),
    [x >= 0, x <= 1, implies(x > 0, y > 0)],
    steps=lambda: [
        whole := have(
            implies(x > 0, eq(ceil(x), 1)), by=[integers(m=0, n=ceil(x)), integers(m=1, n=ceil(x))]
        ),
        have(
            eq(x * log_where(x, y), x * log(y)),
            by=[whole, log_monotone(x=y + 1 - ceil(x)), log_monotone(x=y, y=y + 1 - ceil(x))],
        ),
    ],
)
at_most_one = topic.fact(
    "probability-at-most-one",
    "no weight exceeds their sum",
    p <= 1,
    [distribution(p)],
    steps=lambda: for_any([ix], have(p(ix) <= 1, by=term_at_most_sum(u=p))),
    use=when(distribution(p), cost=1),
    counts_as=Weight.EVIDENT,
)


def term_by_term(first: Term, second: Term, *reasons: Reason) -> Proof:
    """That the sums of these two entries are equal."""
    each = for_any([ix], have(eq(first, second), by=reasons))
    yield each
    agree = sums_agree(u=lam(ix, first), v=lam(ix, second))
    yield have(eq(sum_over(ix, first), sum_over(ix, second)), by=[each, agree])


def summed(gap: Term, *reasons: Reason) -> Proof:
    """That the sum of this entry is not negative."""
    yield (each := for_any([ix], have(gap >= 0, by=reasons)))
    yield have(sum_over(ix, gap) >= 0, by=[each, sum_nonnegative(u=lam(ix, gap))])


def _plainly(law: Term) -> Proof:
    cases, plain = (p(ix) * each for each in (log_where(p(ix), law(ix)), log(law(ix))))
    return term_by_term(cases, plain, at_most_one, _zero_log(x=p(ix), y=law(ix)))


entropy_written_out = topic.fact(
    "entropy-written-out",
    _CONVENTION,
    eq(ENTROPY(p), -weighted_by_p(log(p(ix)))),
    [distribution(p)],
    steps=lambda: _plainly(p),
    use=when(ENTROPY(p), cost=0),
    counts_as=Weight.DEFINING,
)
kl_written_out = topic.fact(
    "kl-written-out",
    _CONVENTION,
    eq(KL(p, q), weighted_by_p(log(p(ix))) - weighted_by_p(log(q(ix)))),
    [distribution(p), supported(p, q)],
    steps=lambda: [*_plainly(p), *_plainly(q)],
    use=when(KL(p, q), cost=0),
    counts_as=Weight.DEFINING,
)
_ratio = log(p(ix) / q(ix))
topic.fact(
    "mean-log-ratio",
    "laws of logarithms",
    eq(weighted_by_p(_ratio), weighted_by_p(log(p(ix))) - weighted_by_p(log(q(ix)))),
    [p >= 0, supported(p, q)],
    steps=lambda: term_by_term(
        p(ix) * _ratio, p(ix) * (log(p(ix)) - log(q(ix))), log_quotient(x=p(ix), y=q(ix))
    ),
    use=when(weighted_by_p(_ratio), cost=0),
    counts_as=Weight.SCALAR_RULE,
)
_tangent = topic.fact(
    "weighted-log-tangent",
    log_tangent.title,
    x * (log(y) - log(x) - log(c)) <= y / c - x,
    [x >= 0, y >= 0, c > 0, implies(x > 0, y > 0)],
    by=[log_tangent(x=y / (x * c)), log_quotient(x=y, y=x * c), log_product(y=c)],
)
_lost = p(ix) * (log(v(ix)) - log(p(ix)) - log(c))
log_sum = topic.fact(
    "log-sum",
    "the log-sum inequality",
    weighted_by_p(log(v(ix))) - weighted_by_p(log(p(ix))) <= log(c) + sum_over(ix, v(ix)) / c - 1,
    [distribution(p), v >= 0, supported(p, v), c > 0],
    steps=lambda: summed(v(ix) / c - p(ix) - _lost, _tangent(x=p(ix), y=v(ix))),
)


@topic.result("gibbs", "Gibbs' inequality", KL(p, q) >= 0, _laws, use=when(KL(p, q), cost=0))
def gibbs() -> Proof:
    """The divergence of one distribution from another is never negative."""
    yield (
        calc(KL(p, q))
        .eq(sum_over(ix, p(ix) * (log(p(ix)) - log(q(ix)))), by=kl_written_out)
        .ge(sum_over(ix, p(ix)) - sum_over(ix, q(ix)), by=[log_sum(v=q, c=1), log_sign(x=1)])
        .eq(0, by="both are distributions")
    )


topic.fact(
    "cross-entropy",
    gibbs.title,
    weighted_by_p(log(q(ix))) <= weighted_by_p(log(p(ix))),
    _laws,
    by=[gibbs, kl_written_out],
    use=when(weighted_by_p(log(q(ix))), propose=lambda p, q: p != q),
)


@topic.result(
    "gibbs.entropy",
    "The uniform distribution has the most entropy",
    (ENTROPY(p) >= 0) & (ENTROPY(p) <= log(size(X))),
    [distribution(p)],
    use=when(ENTROPY(p), cost=0),
)
def entropy_range() -> Proof:
    """The entropy of a distribution is at most the logarithm of the number of outcomes."""
    *lower, total = summed(-p(ix) * log(p(ix)), at_most_one, log_sign(x=p(ix)))
    yield from (*lower, total)
    yield have(ENTROPY(p) >= 0, by=[total, entropy_written_out])
    yield "Compare with the uniform distribution:"
    uniform = log_sum(v=lam(ix, 1), c=size(X))
    yield have(
        ENTROPY(p) <= log(size(X)), by=[uniform, entropy_written_out, size_positive, log_sign(x=1)]
    )


_cited = topic.axiom("pinsker", "Pinsker's inequality")
_distance = norm(p - q, 1)
pinsker = topic.fact(
    "pinsker-inequality",
    _cited.title,
    (_distance**2 <= 2 * KL(p, q)) & (_distance <= sqrt(2 * KL(p, q))),
    _laws,
    by=_cited(u=p, v=q),
    use=when(KL(p, q), norm(v, 1), cost=0, propose=lambda: True),
)


_second = sum_over(ix, p(ix) ** 2 / q(ix))


@topic.supporting(
    "kl-below-chi-squared",
    jensen.JENSEN,
    (KL(p, q) <= log(_second)) & (KL(p, q) <= _second - 1) & (_second >= 1),
    [*_laws[:2], q > 0],
    use=when(KL(p, q), cost=1),
    counts_as=Weight.AVERAGING,
)
def _chi_squared() -> Proof:
    *each, large = summed(p(ix) ** 2 / q(ix) - 2 * p(ix) + q(ix))
    yield from (*each, large)
    yield (positive := have(_second >= 1, by=large))
    ratio = p(ix) / q(ix) / _second
    *each, bound = summed(
        p(ix) * (ratio - 1 - log(p(ix)) + log(q(ix)) + log(_second)),
        positive,
        log_tangent(x=ratio),
        log_quotient(x=p(ix) / q(ix), y=_second),
        log_quotient(x=p(ix), y=q(ix)),
    )
    yield from (*each, bound)
    yield (below := have(KL(p, q) <= log(_second), by=[bound, positive, kl_written_out]))
    yield have(KL(p, q) <= _second - 1, by=[below, positive, log_tangent(x=_second)])


_heaviest = topic.fact(
    "heaviest-outcome",
    "the weights add up to 1",
    exists(ix, p(ix) > 0),
    [distribution(p)],
    by=sum_nonnegative(u=-p),
)
_low, _high = smaller(p, q), larger(p, q)
_overlap, _union = sum_over(ix, _low(ix)), sum_over(ix, _high(ix))


@topic.supporting(
    "bretagnolle-huber",
    "the Bretagnolle–Huber inequality",
    (exp(-KL(p, q)) <= _overlap * (2 - _overlap)) & eq(_overlap, 1 - norm(p - q, 1) / 2),
    _laws,
    use=when(exp(-KL(p, q)), cost=0),
)
def _overlap_bound() -> Proof:
    *each, halves = term_by_term(_low(ix), (p(ix) + q(ix) - abs(p(ix) - q(ix))) / 2)
    yield from (*each, halves)
    *each, whole = term_by_term(_high(ix), p(ix) + q(ix) - _low(ix))
    yield from (*each, whole)
    yield (signs := have(_low >= 0))
    *each, half = summed(_high(ix) - p(ix))
    yield from (*each, half)
    yield (top := pick(ix2, p(ix2) > 0, by=_heaviest))
    yield (
        positive := have(
            (_overlap > 0) & (_union >= 1),
            by=[top, signs, term_at_most_sum(u=_low, x=ix2), half],
        )
    )
    product = log(_low(ix)) + log(_high(ix)) - log(p(ix)) - log(q(ix))
    orders = [
        log_monotone(x=a(ix), y=b(ix))
        for m in (_low, _high)
        for z in (p, q)
        for a, b in ((m, z), (z, m))
    ]
    *each, logs = term_by_term(p(ix) * product, p(ix) * 0, *orders)
    yield from (*each, logs)
    bounds = [log_sum(v=_low, c=_overlap), log_sum(v=_high, c=_union)]
    yield (
        taken := have(
            -KL(p, q) <= log(_overlap) + log(_union), by=[*bounds, logs, positive, kl_written_out]
        )
    )
    yield have(
        exp(-KL(p, q)) <= _overlap * (2 - _overlap),
        by=[
            taken,
            positive,
            whole,
            log_product(x=_overlap, y=_union),
            exp_against_log(x=-KL(p, q), y=_overlap * _union),
        ],
    )
