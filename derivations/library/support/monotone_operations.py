"""Operations that keep order. They narrow a step down to the parts in which its sides differ."""

from ...symbols import forall, max_over, min_over
from ...tactics import Reasons
from ...terms import Term
from ..topic import ProverTopic
from .linear_algebra.index_sums import sum_monotone
from .sequences.range_sums import range_sum_congruent, range_sum_monotone
from .variables import b, c, ix, u, v, x, y

topic = ProverTopic("Operations that keep order")


def _keeps_order(name: str, claim: Term, *given: Term, by: Reasons = ()) -> None:
    title = "comparing the sides part by part"
    topic.fact(f"{name}-keeps-order", title, claim, given, by=by, routine=True, narrows=True)


_keeps_order("sum", x + b <= y + c, x <= y, b <= c)
_keeps_order("difference", x - b <= y - c, x <= y, c <= b)
_keeps_order("left-factor", c * x <= c * y, c >= 0, x <= y)
_keeps_order("right-factor", x * c <= y * c, c >= 0, x <= y)
_keeps_order("divisor", x / c <= y / c, c > 0, x <= y)
_keeps_order("maximum", max_over(ix, u(ix)) <= max_over(ix, v(ix)), u <= v)
_keeps_order("minimum", min_over(ix, u(ix)) <= min_over(ix, v(ix)), u <= v)
_keeps_order("bounded-maximum", max_over(ix, u(ix)) <= c, forall(ix, u(ix) <= c))
for _name, _lemma in (
    ("total", sum_monotone),
    ("range-total", range_sum_monotone),
    ("equal-total", range_sum_congruent),
):
    _keeps_order(_name, _lemma.conclusion, *_lemma.premises, by=_lemma)
