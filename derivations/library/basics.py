"""The four steps from which most derivations are made."""

from ..symbols import (
    REAL,
    Var,
    delta,
    epsilon,
    eq,
    exp,
    for_every,
    gamma,
    i,
    iff,
    k,
    log,
    n,
    norm,
    sequence,
    series,
    sum_range,
    t,
)
from ..tactics import Proof, Weight, calc, have, induct, suppose
from ..tactics.roots import roots
from ..terms import Term, as_term, lam
from .norms import triangle, triangle_l1, triangle_l2
from .support.scalars.elementary import exp_against_log, log_quotient
from .support.sequences.limit_laws import scalar_series
from .support.sequences.range_sums import (
    range_sum_congruent,
    range_sum_monotone,
    sum_first,
    sum_last,
)
from .support.variables import b, c, u, v
from .topic import ProverTopic, Result

topic = ProverTopic("Four basic steps")


@topic.result(
    "reverse-triangle",
    "Reverse triangle inequality",
    norm(u - v) >= abs(norm(u) - norm(v)),
    counts_as=Weight.TRIANGLE,
)
def reverse_triangle() -> Proof:
    """Two vectors are at least as far apart as their lengths are."""
    yield "As $u = (u - v) + v$, we have"
    yield have(norm(u) <= norm(u - v) + norm(v), by=triangle(u=u - v))
    yield "and, with $u$ and $v$ exchanged,"
    yield have(norm(v) <= norm(u - v) + norm(u), by=triangle)


def _reverse_triangle_in(order: int, inequality: Result) -> Result:
    def length(vector: Term) -> Term:
        return norm(vector, order)

    def steps() -> Proof:
        yield have(length(u) <= length(u - v) + length(v), by=inequality(u=u - v))
        yield "and"
        yield have(length(v) <= length(u - v) + length(u), by=inequality(u=v - u, v=u))

    title = rf"Reverse triangle inequality in $\ell_{order}$"
    claim = length(u - v) >= abs(length(u) - length(v))
    return topic.result(f"reverse-triangle.l{order}", title, claim, counts_as=Weight.TRIANGLE)(
        steps
    )


_reverse_triangle_in(1, triangle_l1)
_reverse_triangle_in(2, triangle_l2)

horizon = as_term(1) / (1 - gamma)
_partial_sum, _closed_form = sum_range(t, 0, k - 1, gamma**t), (as_term(1) - gamma**k) / (1 - gamma)


@topic.result(
    "geometric-series.finite",
    "Finite geometric series",
    eq(_partial_sum, _closed_form) & (_closed_form <= horizon),
)
def geometric_sum() -> Proof:
    r"""The first $k$ discount factors add up to less than the horizon $1/(1-\gamma)$."""
    yield induct(
        k,
        eq(_partial_sum, _closed_form),
        calc(sum_range(t, 0, k, gamma**t))
        .eq(_partial_sum + gamma**k, by=sum_last)
        .eq(_closed_form + gamma**k, by="induction hypothesis")
        .eq((1 - gamma ** (k + 1)) / (1 - gamma)),
    )
    yield r"Finally, $\gamma^k \ge 0$ gives"
    yield have(_closed_form <= horizon)


@topic.result(
    "geometric-series.infinite", "Geometric series", eq(series(t, 0, gamma**t * c), c / (1 - gamma))
)
def geometric_series() -> Proof:
    r"""A reward of $c$ at every step, from $t = 0$ on, is worth $c/(1-\gamma)$."""
    value, scale = c / (1 - gamma), abs(c) / (1 - gamma)
    error = (
        calc(abs(sum_range(t, 0, k - 1, gamma**t * c) - value))
        .eq(abs(_closed_form * c - value), by=geometric_sum)
        .eq(scale * gamma**k)
    )
    yield (errors := suppose([k >= 0], error, fixing=[k]))
    limit = scalar_series(f=lam(t, gamma**t * c), L=value, b=scale, c=gamma)
    yield have(eq(series(t, 0, gamma**t * c), value), by=[errors, limit])


e, errors = Var("e", sequence(REAL)), Var("epsilon", sequence(REAL))
_recursion = for_every(k, e[k + 1] <= errors[k] + gamma * e[k])
_carried = sum_range(i, 0, k - 1, gamma**i * errors[k - 1 - i])


@topic.result(
    "contraction-unrolling",
    "Unrolling a contraction",
    e[k] <= _carried + gamma**k * e[0],
    [_recursion],
)
def contraction_unrolling() -> Proof:
    r"""An error made $i$ steps ago has shrunk by $\gamma^i$, and so has the error at the start."""
    aged = gamma ** (i + 1) * errors[k - 1 - i]
    one_more = lam(i, gamma * (gamma**i * errors[k - 1 - i]))
    start = gamma ** (k + 1) * e[0]
    yield induct(
        k,
        e[k] <= _carried + gamma**k * e[0],
        calc(e[k + 1])
        .le(errors[k] + gamma * e[k], by="hypothesis")
        .le(errors[k] + gamma * (_carried + gamma**k * e[0]), by="induction hypothesis")
        .eq(
            errors[k] + sum_range(i, 0, k - 1, aged) + start,
            by=range_sum_congruent(f=one_more, g=lam(i, aged), m=0, j=k - 1),
        )
        .eq(sum_range(i, 0, k, gamma**i * errors[k - i]) + start, by=sum_first),
    )


@topic.result(
    "contraction-unrolling.uniform",
    "Unrolling with bounded errors",
    e[k] <= epsilon * _closed_form + gamma**k * e[0],
    [_recursion, for_every(k, errors[k] <= epsilon)],
)
def contraction_unrolling_uniform() -> Proof:
    r"""Errors of at most $\epsilon$ a step never add up to more than $\epsilon/(1-\gamma)$."""
    start = gamma**k * e[0]
    yield (
        calc(e[k])
        .le(_carried + start, by=contraction_unrolling)
        .le(sum_range(i, 0, k - 1, gamma**i * epsilon) + start, by=range_sum_monotone)
        .eq(epsilon * _closed_form + start, by=geometric_sum)
    )


_exponent = -(2 * n * epsilon**2 / b**2)
_tail = as_term(2) * exp(_exponent)
_enough = n >= b**2 * log(2 / delta) / (2 * epsilon**2)


@topic.result(
    "hoeffding-sample-size.inversion",
    "Solving Hoeffding's bound for the sample size",
    iff(_tail <= delta, _enough),
    [b > 0],
)
def hoeffding_inversion() -> Proof:
    r"""For $n$ observations in an interval of length $b$, Hoeffding's bound on the chance of
    an error above $\epsilon$ falls to $\delta$ exactly at this sample size."""
    solved = n >= roots(_tail, delta, n)[0]  # SymPy only proposes it
    logged = _exponent <= log(delta / 2)
    yield have(iff(_tail <= delta, logged), by=exp_against_log)
    yield "and, solving for $n$,"
    yield have(iff(logged, solved), by=log_quotient)
