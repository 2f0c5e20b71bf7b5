"""Log-sum-exp, and the softmax distribution that attains it."""

from ...symbols import distribution, eq, exists, exp, log, max_over, size, sum_over
from ...tactics import Proof, Weight, for_any, have, pick, when
from ...terms import Term, lam
from ...terms.linear import X
from ...theories.information import ENTROPY, KL, SOFTMAX, supported
from ..support.linear_algebra.index_sums import maximum_attained, size_positive, term_at_most_sum
from ..support.scalars.elementary import (
    exp_against_log,
    exp_monotone,
    exp_sum,
    log_exp,
    log_monotone,
    log_product,
    log_quotient,
)
from ..support.variables import c, ix, ix2, u, v
from ..topic import ProverTopic
from . import divergences
from .divergences import entropy_written_out, kl_written_out, log_sum, p, q, summed, term_by_term
from .jensen import average_positive

topic = ProverTopic("Soft maxima", after=divergences.topic)


def partition(values: Term) -> Term:
    return sum_over(ix2, exp(values(ix2)))


def soft_maximum(values: Term) -> Term:
    return log(partition(values))


_Z, _soft, _top = partition(u), soft_maximum(u), max_over(ix2, u(ix2))
_one_term = term_at_most_sum(u=lam(ix2, exp(u(ix2))))

partition_positive = topic.fact(
    "partition-positive",
    "exponentials are positive",
    _Z > 0,
    steps=lambda: have(_Z > 0, by=_one_term),
    routine=True,
    use=when(_Z, cost=0),
    counts_as=Weight.EVIDENT,
)
above_entries = topic.fact(
    "log-sum-exp-above",
    "one term is at most the sum",
    u <= _soft,
    steps=lambda: for_any(
        [ix], have(u(ix) <= _soft, by=[_one_term, exp_against_log(x=u(ix), y=_Z)])
    ),
    use=when(_soft, cost=0),
)
topic.fact(
    "log-sum-exp-above-maximum",
    above_entries.title,
    _top <= _soft,
    by=above_entries,
    use=when(_soft, cost=0),
)


@topic.supporting(
    "log-sum-exp-keeps-order",
    "log-sum-exp keeps order and constants",
    _soft <= soft_maximum(v) + c,
    [u <= v + c],
)
def keeps_order() -> Proof:
    *each, total = summed(
        exp(c) * exp(v(ix)) - exp(u(ix)), exp_sum(x=v(ix), y=c), exp_monotone(x=u(ix), y=v(ix) + c)
    )
    yield from (*each, total)
    scaled = exp(c) * partition(v)
    yield have(
        _soft <= soft_maximum(v) + c,
        by=[
            total,
            log_monotone(x=_Z, y=scaled),
            log_product(x=exp(c), y=partition(v)),
            log_exp(x=c),
        ],
    )


@topic.supporting(
    "log-sum-exp-difference",
    keeps_order.title,
    exists(ix, _soft - soft_maximum(v) <= u(ix) - v(ix)),
    use=when(_soft, soft_maximum(v), cost=0),
)
def moves_less() -> Proof:
    widest = max_over(ix2, u(ix2) - v(ix2))
    yield have(_soft - soft_maximum(v) <= widest, by=keeps_order(c=widest))
    yield pick(ix, widest <= u(ix) - v(ix), by=maximum_attained(u=u - v))


@topic.supporting(
    "log-sum-exp-below",
    "no term exceeds the largest",
    (_soft <= _top + log(size(X))) & exists(ix, _soft <= u(ix) + log(size(X))),
    use=when(_soft, cost=0),
)
def below_maximum() -> Proof:
    *each, total = summed(exp(_top) - exp(u(ix)), exp_monotone(x=u(ix), y=_top))
    yield from (*each, total)
    scaled = exp(_top) * size(X)
    reasons = [log_monotone(x=_Z, y=scaled), log_product(x=exp(_top), y=size(X)), log_exp(x=_top)]
    yield have(_soft <= _top + log(size(X)), by=[total, size_positive, *reasons])
    yield pick(ix, _top <= u(ix), by=maximum_attained)


_exponentials = lam(ix, exp(u(ix)))


@topic.supporting(
    "log-sum-exp-variational",
    "Gibbs' variational principle",
    p @ u + ENTROPY(p) <= _soft,
    [distribution(p)],
    use=[when(_soft, distribution(p), cost=0), when(_soft, ENTROPY(p), cost=0)],
)
def variational() -> Proof:
    *each, plain = term_by_term(p(ix) * log(exp(u(ix))), p(ix) * u(ix), log_exp(x=u(ix)))
    yield from (*each, plain)
    yield have(
        p @ u + ENTROPY(p) <= _soft, by=[plain, log_sum(v=_exponentials, c=_Z), entropy_written_out]
    )


_moment = q @ _exponentials


@topic.supporting(
    "donsker-varadhan",
    "the Donsker–Varadhan inequality",
    (p @ u <= KL(p, q) + log(_moment)) & (_moment > 0),
    [distribution(p), distribution(q), supported(p, q)],
    use=when(KL(p, q), _moment, cost=0),
)
def _tilted() -> Proof:
    tilted = q(ix) * exp(u(ix))
    *each, plain = term_by_term(
        p(ix) * log(tilted),
        p(ix) * (log(q(ix)) + u(ix)),
        log_product(x=q(ix), y=exp(u(ix))),
        log_exp(x=u(ix)),
    )
    yield from (*each, plain)
    yield (positive := have(_moment > 0, by=average_positive(w=q, u=_exponentials)))
    yield have(
        p @ u <= KL(p, q) + log(_moment),
        by=[plain, positive, log_sum(v=lam(ix, tilted), c=_moment), kl_written_out],
    )


_softmax = SOFTMAX(u)
softmax_distribution = topic.fact(
    "softmax-distribution",
    "the softmax is a distribution",
    distribution(_softmax) & (_softmax > 0),
    steps=lambda: [
        positive := have(_Z > 0),
        have(eq(sum_over(ix, _softmax(ix)), 1), by=positive),
        entries := for_any([ix], have(exp(u(ix)) / _Z > 0, by=positive)),
        have(_softmax >= 0, by=entries),
    ],
    use=when(_softmax, cost=0),
    backward=True,
    counts_as=Weight.EVIDENT,
)
softmax_logarithm = topic.fact(
    "softmax-logarithm",
    "laws of logarithms",
    eq(log(_softmax(ix)), u(ix) - _soft),
    by=[log_quotient(x=exp(u(ix)), y=_Z), log_exp(x=u(ix))],
    use=when(log(_softmax(ix)), cost=0),
    counts_as=Weight.SCALAR_RULE,
)


@topic.supporting(
    "softmax-attains",
    variational.title,
    eq(_softmax @ u + ENTROPY(_softmax), _soft),
    use=when(ENTROPY(_softmax), cost=0),
)
def softmax_attains() -> Proof:
    *each, plain = term_by_term(
        _softmax(ix) * log(_softmax(ix)), _softmax(ix) * (u(ix) - _soft), softmax_logarithm
    )
    yield from (*each, plain)
    yield have(
        eq(_softmax @ u + ENTROPY(_softmax), _soft),
        by=[plain, softmax_distribution, entropy_written_out(p=_softmax)],
    )
