"""Means and variances."""

from functools import partial

from ....symbols import eq, exp, expectation, implies, omega, sum_range
from ....tactics import Instance, Proof, Proposals, for_any, have, induct, suppose, when
from ....tactics.proposals.random_terms import ONE, linear_in_draws
from ....terms import INTEGER, Lam, Term, Var, lam, unbind
from ....terms.analysis import VARIANCE
from ....terms.build import false
from ...topic import ProverTopic
from ...upper_limits import finite_maximum, supremum_bounds
from ..scalars.elementary import exp_monotone
from ..scalars.tangents import exp_convex
from ..sequences.range_sums import range_sum_congruent, throughout
from ..variables import b, c, j, l, m
from . import integrability
from .bounded_variables import (
    W,
    X,
    Y,
    Z,
    a,
    between,
    bounded,
    d,
    draw_in_range,
    each_in_range,
    iid,
    sums_in,
    t,
    total,
    within_bound,
)
from .events import A, Pr, complement, random, surely
from .integrability import first_term, integrable

topic = ProverTopic("Means and variances", after=integrability.topic)
E = partial(expectation, omega)
count = Var("l", INTEGER)
first_draw = X[1](omega)
mean = E(first_draw)


def variance(variable: Term) -> Term:
    return VARIANCE(random(variable))


constant = topic.axiom("expectation-constant", "the mean of a constant", routine=True)
linear = topic.axiom(
    "expectation-linear", "linearity of expectation", use=when(E(W), cost=0, propose=first_term)
)
markov = topic.axiom("markov", "Markov's inequality")


def combined(weight: object, first: Term, second: object = 0) -> Instance:
    return linear(c=weight, Y=random(first), Z=random(second))


nonnegative = topic.fact(
    "expectation-nonnegative",
    "the mean of a non-negative variable",
    implies(integrable(Y) & surely(Y >= 0), E(Y) >= 0),
    by=markov(A=random(false), c=0, Y=random(Y)),
    use=when(E(Y), propose=lambda Y: isinstance(Y, Lam)),
)
monotone = topic.fact(
    "expectation-monotone",
    "expectation is monotone",
    implies(integrable(Y) & integrable(Z) & surely(Y <= Z), E(Y) <= E(Z)),
    by=[nonnegative(Y=random(Z - Y)), combined(-1, Y, Z), integrability.combined(-1, Y, Z)],
    use=when(E(Y), E(Z), cost=2),
)


@topic.supporting(
    "expectation-congruent", "the variables are equal", eq(E(Y), E(Z)), [surely(eq(Y, Z))]
)
def congruent() -> Proof:
    for low, high in ((Y, Z), (Z, Y)):
        gap = random(high - low)
        yield (zero := have(integrable(high - low), by=integrability.equal(Y=random(0), Z=gap)))
        yield have(E(low) <= E(high), by=[zero, nonnegative(Y=gap), combined(-1, low, high)])


at_most = topic.corollary(
    "expectation-at-most",
    implies(integrable(Y) & surely(c >= Y), E(Y) <= c),
    by=monotone(Y=random(Y), Z=random(c)),
    use=[when(E(Y) <= c, cost=2), when(E(Y) < c, cost=2)],
)
at_least = topic.corollary(
    "expectation-at-least",
    implies(integrable(Y) & surely(c <= Y), c <= E(Y)),
    by=monotone(Y=random(c), Z=random(Y)),
    use=when(c <= E(Y), cost=2),
)
topic.fact(
    "expectation-size",
    "Jensen's inequality",
    implies(integrable(Y), abs(E(Y)) <= E(abs(Y))),
    by=[
        *(monotone(Y=random(sign * Y), Z=random(abs(Y))) for sign in (1, -1)),
        combined(-1, Y),
        integrability.size(Y=random(Y)),
        integrability.combined(-1, Y),
    ],
    use=when(E(abs(Y)), apart=True),
)

affine = topic.corollary("expectation-affine", eq(E(c * Y + d), c * E(Y) + d), by=combined(c, Y, d))
_tangent = exp(E(Y)) * (1 + Y - E(Y))
jensen_exp = topic.fact(
    "expectation-exponential",
    "Jensen's inequality",
    implies(integrable(Y) & integrable(exp(Y)), exp(E(Y)) <= E(exp(Y))),
    by=[
        for_any([omega], have(_tangent <= exp(Y), by=exp_convex(x=Y, y=E(Y)))),
        monotone(Y=random(_tangent), Z=random(exp(Y))),
        affine(c=exp(E(Y)), d=exp(E(Y)) * (1 - E(Y))),
        integrability.line(c=exp(E(Y)), d=exp(E(Y)) * (1 - E(Y))),
    ],
)
topic.corollary(
    "expectation-exponential-above",
    exp(c) <= E(exp(Y)),
    [integrable(Y), integrable(exp(Y)), c <= E(Y)],
    by=[jensen_exp(Y=random(Y)), exp_monotone(x=c, y=E(Y))],
    use=when(exp(c) <= E(exp(Y)), cost=0, wanted=True, apart=True),
)


def indicates(variable: Term, event: Term) -> Term:
    return implies(event, eq(variable, 1)) & implies(~event, eq(variable, 0))


@topic.supporting(
    "indicator-mean",
    "the mean of an indicator",
    integrable(Y) & eq(E(Y), Pr(A)),
    [surely(indicates(Y, A))],
)
def indicator_mean() -> Proof:
    yield (small := have(bounded(Y), by=within_bound(Y=random(Y), c=1)))
    yield (both := have(integrable(Y) & integrable(ONE - Y), by=small))
    sides = [markov(Y=random(Y), c=1), markov(Y=random(1 - Y), A=random(~A), c=1)]
    yield have(eq(E(Y), Pr(A)), by=[both, *sides, affine(c=-1, d=1), complement(A=random(A))])


_swapped = eq(E(total()), sum_range(t, m, j, E(X[t](omega))))


@topic.supporting("expectation-of-sum", linear.title, _swapped, use=when(E(W), propose=sums_in))
def of_sum() -> Proof:
    def empty(last: Term) -> Instance:
        return congruent(Y=random(total(last=last)), Z=random(0))

    term = X[l + 1](omega)
    longer = [
        congruent(Y=random(total(last=l + 1)), Z=random(term + total(last=l))),
        combined(1, term, total(last=l)),
    ]
    step = have(_swapped.subs(j, l + 1), by=longer)
    yield (always := induct(l, _swapped.subs(j, l), step, start=m - 1, base=empty(m - 1)))
    yield have(_swapped, by=[always, empty(j)])


_top, _terms = integrability.largest(integrability.values), throughout(integrable(X[t](omega)))


@topic.supporting(
    "expectation-of-maximum",
    "a maximum bounds each term",
    throughout(E(X[t](omega)) <= E(_top)),
    [_terms, m <= j],
    use=when(E(W), cost=0, propose=integrability.maximum_in, apart=True),
)
def _of_maximum() -> Proof:
    draw, ends = X[t](omega), {"D": _top.args[0], "f": integrability.values}
    below = for_any(
        [omega], have(draw <= _top, by=[finite_maximum(**ends), supremum_bounds(**ends)])
    )
    reasons = [integrability.of_maximum(m=m), monotone(Y=X[t], Z=random(_top))]
    yield suppose(
        [(t >= m) & (t <= j)], below, have(E(draw) <= E(_top), by=[below, *reasons]), fixing=[t]
    )


variance_formula = topic.fact(
    "variance-formula", "expanding the square", eq(variance(Y), E(Y**2) - E(Y) ** 2), by=linear
)
variance_nonnegative = topic.fact(
    "square-of-mean",
    "Jensen's inequality",
    implies(integrable(Y**2), E(Y) ** 2 <= E(Y**2)),
    by=[
        variance_formula,
        nonnegative(Y=random((Y - E(Y)) ** 2)),
        integrability.square_of_line(c=1, d=-E(Y)),
    ],
    use=[when(E(Y**2), apart=True), when(E(Y * Y), apart=True)],
)

topic.corollary(
    "mean-size-squared",
    implies(integrable(Y**2), E(abs(Y)) ** 2 <= E(Y**2)),
    by=[
        variance_nonnegative(Y=random(abs(Y))),
        congruent(Y=random(abs(Y) ** 2), Z=random(Y**2)),
        integrability.equal(Y=random(Y**2), Z=random(abs(Y) ** 2)),
    ],
    use=when(E(abs(Y)), apart=True),
)

_draw = X[m](omega)
draw_mean_in_range = topic.corollary(
    "draw-mean-range",
    (a <= E(_draw)) & (E(_draw) <= b),
    [between, m >= 0],
    by=[each_in_range, at_most(Y=X[m], c=b), at_least(Y=X[m], c=a)],
    use=when(between, E(_draw), quiet=True),
)
topic.corollary(
    "draw-second-moment",
    E(_draw**2) <= (a + b) * E(_draw) - a * b,
    [between, m >= 0],
    by=[each_in_range, nonnegative(Y=random((_draw - a) * (b - _draw))), linear],
    use=when(between, E(_draw**2), quiet=True),
)

SAME_LAW = "the draws have one law"
moments = topic.axiom(
    "iid-moments",
    SAME_LAW,
    use=[
        when(iid, E(X[m](omega)), cost=0, propose=lambda m: [{"k": 1}] * (m != ONE)),
        when(iid, E(X[m](omega) * X[m](omega)), cost=0, propose=lambda: [{"k": 2}]),
        when(iid, E(X[m](omega) ** j), cost=0, propose=lambda j: [{"k": j}]),
    ],
)
mean_in_range = topic.corollary(
    "iid-mean-range",
    (a <= mean) & (mean <= b),
    [iid],
    by=[draw_in_range, at_most(Y=X[1], c=b), at_least(Y=X[1], c=a)],
    use=when(iid, mean, quiet=True),
)
second_moment = topic.corollary(
    "iid-second-moment",
    E(first_draw**2) <= (a + b) * mean - a * b,
    [iid],
    by=[draw_in_range, nonnegative(Y=random((first_draw - a) * (b - first_draw))), linear],
    use=when(iid, E(first_draw**2), quiet=True),
)
popoviciu = topic.fact(
    "iid-variance-bound",
    "Popoviciu's inequality",
    variance(first_draw) <= (b - a) ** 2 / 4,
    [iid],
    by=[variance_formula(Y=X[1]), second_moment],
    use=when(iid, E((X[m](omega) - c) ** 2), cost=0),
)

run = total(m, m + count - 1)
_means = sum_range(t, m, m + count - 1, E(X[t](omega)))
_ones = eq(sum_range(t, m, m + count - 1, 1), count)


def runs_in(X: Term, W: Term, **_: Term) -> Proposals:
    """The draws that a variable adds up."""
    sample, body = unbind(W)
    if (line := linear_in_draws(body, sample, X)) and line.count != ONE:
        yield {"m": line.first, "l": line.count}


@topic.supporting(
    "iid-mean-of-sum",
    SAME_LAW,
    eq(E(run), count * mean) & eq(_means, count * mean) & _ones,
    [iid, m >= 0, count >= 0],
    use=when(iid, E(W), cost=0, propose=runs_in, quiet=True),
)
def mean_of_sum() -> Proof:
    yield (ones := induct(count, _ones))
    same = suppose([t >= m], have(eq(E(X[t](omega)), mean), by=moments(m=t, k=1)), fixing=[t])
    yield same
    terms = range_sum_congruent(f=lam(t, E(X[t](omega))), g=lam(t, mean), j=m + count - 1)
    yield have(_ones, by=ones)
    yield (means := have(eq(_means, count * mean), by=[same, ones, terms]))
    yield have(eq(E(run), count * mean), by=[means, of_sum(j=m + count - 1)])


shifted_square = topic.fact(
    "bias-and-variance",
    "bias and variance",
    eq(E((c * Y + d) ** 2), c**2 * variance(Y) + (c * E(Y) + d) ** 2),
    by=[linear, variance_formula],
)
