"""The variance of a function under a distribution."""

from ...symbols import distribution, eq, max_over, min_over, norm, span, sqrt
from ...tactics import Proof, Weight, have, when
from ...terms import Term, Var, lam
from ...theories.information import VARIANCE_UNDER as variance
from ..norms import holder
from ..support.linear_algebra.index_sums import sum_nonnegative
from ..support.linear_algebra.norm_comparisons import distribution_l1, sides_of_triangle
from ..support.variables import c, ix, u, v, w
from ..topic import ProverTopic
from . import jensen
from .jensen import mean, squares_nonnegative
from .weighted_norms import weighted_triangle

topic = ProverTopic("Variances", after=jensen.topic)
_variance, _law = variance(w, u), [distribution(w)]


def _centred(values: Term) -> Term:
    return values - w @ values


variance_nonnegative = topic.fact(
    "variance-under-nonnegative",
    "a variance is non-negative",
    _variance >= 0,
    [w >= 0],
    by=squares_nonnegative(u=_centred(u)),
    use=when(_variance, cost=0),
    counts_as=Weight.EVIDENT,
)
variance_moments = topic.fact(
    "variance-under-moments",
    "the variance is the second moment less the square of the first",
    eq(_variance, w @ lam(ix, u(ix) ** 2) - (w @ u) ** 2),
    _law,
    use=when(_variance, cost=0),
    counts_as=Weight.DEFINING,
)
variance_least = topic.fact(
    "variance-under-least",
    "the mean is the best constant",
    _variance <= mean((u(ix) - c) ** 2),
    _law,
)
_top, _bottom = max_over(ix, u(ix)), min_over(ix, u(ix))
topic.fact(
    "variance-under-range",
    "Popoviciu's inequality",
    (_variance <= (_top - w @ u) * (w @ u - _bottom)) & (_variance <= span(u) ** 2 / 4),
    _law,
    by=sum_nonnegative(u=lam(ix, w(ix) * (_top - u(ix)) * (u(ix) - _bottom))),
    use=when(_variance),
    counts_as=Weight.AVERAGING,
)
topic.fact(
    "variance-under-norm",
    "no entry exceeds the largest",
    _variance <= norm(u) ** 2,
    _law,
    by=[variance_moments, jensen.square_by_norm],
    use=when(_variance),
    counts_as=Weight.AVERAGING,
)
deviation_triangle = topic.fact(
    "deviation-triangle",
    "the triangle inequality for standard deviations",
    sqrt(variance(w, u + v)) <= sqrt(_variance) + sqrt(variance(w, v)),
    [w >= 0],
    by=weighted_triangle(u=_centred(u), v=_centred(v)),
    use=[
        when(
            _variance,
            variance(w, v),
            variance(w, Var("z", u.sort)),
            cost=0,
            propose=lambda u, v, z: sides_of_triangle(u, v, z),
        ),
        when(_variance, variance(w, v), cost=2, propose=lambda u, v: [{"u": v, "v": u - v}]),
    ],
    counts_as=Weight.TRIANGLE,
)


@topic.supporting(
    "variance-under-change",
    "Hölder's inequality",
    abs(_variance - variance(v, u)) <= norm(w - v, 1) * 3 * norm(u) ** 2,
    [*_law, distribution(v)],
    use=when(_variance, variance(v, u)),
    counts_as=Weight.AVERAGING,
)
def _under_two_laws() -> Proof:
    squares, distance = lam(ix, u(ix) ** 2), norm(w - v, 1)
    yield (largest := have(norm(squares) <= norm(u) ** 2))
    yield (
        second := have(
            abs((w - v) @ squares) <= distance * norm(u) ** 2,
            by=[largest, holder(u=w - v, v=squares)],
        )
    )
    yield (first := have(abs((w - v) @ u) <= distance * norm(u), by=holder(u=w - v, v=u)))
    means = [each for law in (w, v) for each in (holder(u=law, v=u), distribution_l1(u=law))]
    yield (both := have(abs((w + v) @ u) <= 2 * norm(u), by=means))
    yield (
        product := have(
            abs((w @ u) ** 2 - (v @ u) ** 2) <= 2 * distance * norm(u) ** 2, by=[first, both]
        )
    )
    yield have(
        abs(_variance - variance(v, u)) <= distance * 3 * norm(u) ** 2,
        by=[second, product, variance_moments, variance_moments(w=v)],
    )
