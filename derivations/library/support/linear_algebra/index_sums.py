"""Sums and maxima over an index set."""

from ....symbols import eq, exists, max_over, ones, size, sum_over
from ....tactics import Proof, Weight, for_any, have, pick
from ....terms import lam, ops
from ....terms.linear import X
from ...topic import ProverTopic
from ..variables import ix, ix2, u, v, w

topic = ProverTopic("Sums and maxima")

sum_nonnegative = topic.axiom("sum-nonnegative", "a sum of non-negative terms")
sum_monotone = topic.fact(
    "sum-monotone",
    "term by term",
    sum_over(ix, u(ix)) <= sum_over(ix, v(ix)),
    [u <= v],
    by=sum_nonnegative(u=v - u),
)
weighted_sum_monotone = topic.fact(
    "weighted-sum-monotone",
    "the weights are non-negative",
    w @ u <= w @ v,
    [u <= v, w >= 0],
    by=sum_nonnegative(u=lam(ix, w(ix) * (v(ix) - u(ix)))),
    backward=True,
    routine=True,
    counts_as=Weight.AVERAGING,
)


@topic.supporting(
    "term-at-most-sum", "one term is at most the sum", u(ix) <= sum_over(ix2, u(ix2)), [u >= 0]
)
def term_at_most_sum() -> Proof:
    others = lam(ix2, (1 - ops.DELTA(ix2, ix)) * u(ix2))
    yield have(u(ix) <= sum_over(ix2, u(ix2)), by=sum_nonnegative(u=others))


size_positive = topic.fact(
    "size-positive",
    "no index set is empty",
    size(X) >= 1,
    by=term_at_most_sum(u=ones(X)),
    counts_as=Weight.EVIDENT,
)

maximum = topic.axiom("maximum", "a maximum bounds each entry and is attained")
_top = max_over(ix, u(ix))
maximum_bounds = topic.fact(
    "maximum-bounds",
    "a maximum bounds each entry",
    u <= _top,
    steps=lambda: for_any([ix], have(u(ix) <= _top, by=maximum)),
    routine=True,
    counts_as=Weight.DEFINING,
)
maximum_attained = topic.fact(
    "maximum-attained",
    "a maximum is attained",
    exists(ix, _top <= u(ix)),
    steps=lambda: pick(ix2, eq(u(ix2), _top), by=maximum),
    routine=True,
    counts_as=Weight.DEFINING,
)
