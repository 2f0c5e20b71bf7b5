"""Means and variances."""

from functools import partial

from ....symbols import eq, expectation, implies, omega, sum_range
from ....tactics import Instance, Proof, Proposals, have, induct, suppose, when
from ....tactics.proposals.random_terms import ONE, expand, linear_in_draws, put_together, times
from ....terms import INTEGER, Lam, Term, Var, lam, unbind
from ....terms.analysis import VARIANCE
from ....terms.build import false
from ...topic import ProverTopic
from ..sequences.range_sums import range_sum_congruent
from ..variables import b, c, j, l, m
from . import bounded_variables as bounded_variables
from .bounded_variables import W, X, Y, Z, a, bounded, d, draw_in_range, iid, sums_in, t, total
from .events import random, surely

topic = ProverTopic("Means and variances")
E = partial(expectation, omega)
count = Var("l", INTEGER)
first_draw = X[1](omega)
mean = E(first_draw)


def variance(variable: Term) -> Term:
    return VARIANCE(random(variable))


def _first_term(W: Term) -> Proposals:
    """Take one term off a polynomial in random variables."""
    sample, body = unbind(W)
    rest = dict(expand(body, sample))
    monomial = next(filter(None, rest), None)
    if monomial is not None:
        weight, term = rest.pop(monomial), times(*monomial)
        if rest or weight != ONE or term != body:
            yield {"c": weight, "Y": lam(sample, term), "Z": lam(sample, put_together(rest))}


constant = topic.axiom("expectation-constant", "the mean of a constant", routine=True)
linear = topic.axiom(
    "expectation-linear", "linearity of expectation", use=when(E(W), cost=0, propose=_first_term)
)
markov = topic.axiom("markov", "Markov's inequality")


def _combined(weight: object, first: Term, second: object = 0) -> Instance:
    return linear(c=weight, Y=random(first), Z=random(second))


nonnegative = topic.fact(
    "expectation-nonnegative",
    "the mean of a non-negative variable",
    implies(bounded(Y) & surely(Y >= 0), E(Y) >= 0),
    by=markov(A=random(false), c=0, Y=random(Y)),
    use=when(E(Y), propose=lambda Y: isinstance(Y, Lam)),
)
monotone = topic.fact(
    "expectation-monotone",
    "expectation is monotone",
    implies(bounded(Y) & bounded(Z) & surely(Y <= Z), E(Y) <= E(Z)),
    by=[nonnegative(Y=random(Z - Y)), _combined(-1, Y, Z)],
    use=when(E(Y), E(Z), cost=2),
)


@topic.supporting(
    "expectation-congruent", "the variables are equal", eq(E(Y), E(Z)), [surely(eq(Y, Z))]
)
def congruent() -> Proof:
    for low, high in ((Y, Z), (Z, Y)):
        gap = random(high - low)
        yield (zero := have(bounded(high - low), by=bounded_variables.equal(Y=random(0), Z=gap)))
        yield have(E(low) <= E(high), by=[zero, nonnegative(Y=gap), _combined(-1, low, high)])


at_most = topic.corollary(
    "expectation-at-most",
    implies(bounded(Y) & surely(c >= Y), E(Y) <= c),
    by=monotone(Y=random(Y), Z=random(c)),
    use=[when(E(Y) <= c, cost=2), when(E(Y) < c, cost=2)],
)
at_least = topic.corollary(
    "expectation-at-least",
    implies(bounded(Y) & surely(c <= Y), c <= E(Y)),
    by=monotone(Y=random(c), Z=random(Y)),
    use=when(c <= E(Y), cost=2),
)
topic.fact(
    "expectation-size",
    "Jensen's inequality",
    implies(bounded(Y), abs(E(Y)) <= E(abs(Y))),
    by=[monotone(Y=random(sign * Y), Z=random(abs(Y))) for sign in (1, -1)] + [_combined(-1, Y)],
    use=when(E(abs(Y))),
)

_swapped = eq(E(total()), sum_range(t, m, j, E(X[t](omega))))


@topic.supporting("expectation-of-sum", linear.title, _swapped, use=when(E(W), propose=sums_in))
def of_sum() -> Proof:
    def empty(last: Term) -> Instance:
        return congruent(Y=random(total(last=last)), Z=random(0))

    term = X[l + 1](omega)
    longer = [
        congruent(Y=random(total(last=l + 1)), Z=random(term + total(last=l))),
        _combined(1, term, total(last=l)),
    ]
    step = have(_swapped.subs(j, l + 1), by=longer)
    yield (always := induct(l, _swapped.subs(j, l), step, start=m - 1, base=empty(m - 1)))
    yield have(_swapped, by=[always, empty(j)])


variance_formula = topic.fact(
    "variance-formula", "expanding the square", eq(variance(Y), E(Y**2) - E(Y) ** 2), by=linear
)
variance_nonnegative = topic.fact(
    "square-of-mean",
    "Jensen's inequality",
    implies(bounded(Y), E(Y) ** 2 <= E(Y**2)),
    by=[variance_formula, nonnegative(Y=random((Y - E(Y)) ** 2))],
    use=[when(E(Y**2)), when(E(Y * Y))],
)

topic.corollary(
    "mean-size-squared",
    implies(bounded(Y), E(abs(Y)) ** 2 <= E(Y**2)),
    by=[variance_nonnegative(Y=random(abs(Y))), congruent(Y=random(abs(Y) ** 2), Z=random(Y**2))],
    use=when(E(abs(Y))),
)

_SAME_LAW = "the draws have one law"
moments = topic.axiom(
    "iid-moments",
    _SAME_LAW,
    use=[
        when(iid, E(X[m](omega)), cost=0, propose=lambda m: [{"k": 1}] * (m != ONE)),
        when(iid, E(X[m](omega) * X[m](omega)), cost=0, propose=lambda: [{"k": 2}]),
        when(iid, E(X[m](omega) ** j), cost=0, propose=lambda j: [{"k": j}]),
    ],
)
topic.axiom(
    "iid-product",
    "the draws are independent",
    use=when(iid, E(X[m](omega) * X[j](omega)), cost=0, propose=lambda m, j: [{"n": j}] * (m != j)),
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
    _SAME_LAW,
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


variances_add = topic.axiom("iid-variance", "the variances of independent draws add up")


def _squared_line(X: Term, W: Term, **_: Term) -> Proposals:
    sample, body = unbind(W)
    if (line := linear_in_draws(body, sample, X)) and line.count != ONE:
        yield {"m": line.first, "l": line.count, "c": line.slope, "d": line.offset}


shifted_square = topic.fact(
    "bias-and-variance",
    "bias and variance",
    eq(E((c * Y + d) ** 2), c**2 * variance(Y) + (c * E(Y) + d) ** 2),
    by=[linear, variance_formula],
)
mean_square = topic.fact(
    "iid-mean-square",
    variances_add.title,
    eq(E((c * run + d) ** 2), c**2 * count * variance(first_draw) + (c * count * mean + d) ** 2),
    [iid, m >= 0, count >= 0],
    by=[shifted_square(Y=random(run)), variances_add(n=count), mean_of_sum(m=m)],
    use=when(iid, E(W**2), cost=0, propose=_squared_line),
)
