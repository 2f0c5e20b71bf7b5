"""What else Chernoff's method gives: the inequalities of Azuma, Bernstein and Weissman."""

from ..symbols import epsilon, eq, exp, i, log, n, omega, size, sum_range
from ..tactics import Proof, Reason, calc, for_any, have, suppose
from ..tactics.proposals.random_terms import ONE, TWO
from ..terms import Var, as_term, lam
from ..terms.linear import X as INDICES
from ..theories.laws import MARTINGALE_IN
from .support.randomness import chernoff, empirical_laws, generating_functions, moments
from .support.randomness.bounded_variables import X, a, draw_in_range, iid, t
from .support.randomness.events import Pr, random
from .support.randomness.generating_functions import at_rate, iid_proxy, proxy
from .support.randomness.moments import E, first_draw, mean, variance
from .support.scalars.elementary import exp_sum
from .support.scalars.powers import power_as_exp
from .support.variables import b, c
from .topic import Topic

topic = Topic("Chernoff's method at work")
rate = Var("lambda")
_sum = sum_range(i, 1, n, X[i](omega))
_equal_weights = lam(t, as_term(1) / 1)
_quarter = (b - a) ** 2 / 4


@topic.result(
    "hoeffding-lemma",
    "Hoeffding's lemma",
    E(exp(rate * (first_draw - mean))) <= exp(rate**2 * (b - a) ** 2 / 8),
    [iid],
)
def hoeffding_lemma() -> Proof:
    """A bounded variable has at most the generating function of a Gaussian, whose deviation is half
    the length of its range."""
    yield (
        "As the exponential is convex, the worst law is on the ends of the interval. For that one, "
        r"the bound at $2\lambda$ follows from two at $\lambda$, with a better constant. So"
    )
    yield (
        light := have(
            proxy(first_draw - mean, _quarter), by=iid_proxy(f=_equal_weights, m=1, j=1, v=_quarter)
        )
    )
    yield have(
        hoeffding_lemma.claim, by=[light, at_rate(Y=random(first_draw - mean), c=rate, v=_quarter)]
    )


@topic.result(
    "azuma-hoeffding",
    "Azuma's inequality",
    Pr(_sum >= epsilon) <= exp(-(epsilon**2 / (2 * n * c**2))),
    [MARTINGALE_IN(X, -c, c), c > 0],
)
def azuma() -> Proof:
    """The terms need not be independent: it is enough that each has mean 0 given the past."""
    each = generating_functions.martingale_proxy(f=_equal_weights, m=1, j=n, a=-c, b=c, v=n * c**2)
    yield "Take the terms off from the last, each given those before it:"
    yield (light := have(proxy(_sum, n * c**2), by=each))
    tail = chernoff.upper_tail(
        A=random(_sum >= epsilon),
        Y=random(_sum),
        v=n * c**2,
        x=epsilon,
        L=epsilon**2 / (2 * n * c**2),
    )
    yield have(azuma.claim, by=[light, tail])


_far, _spread = _sum / n - mean >= epsilon, variance(first_draw)
_below = TWO * _spread + 2 * (b - a) * epsilon / 3
_solves = topic.fact(
    "bernstein-solved",
    "solving for the exponent",
    (epsilon - c * chernoff.L / 3 >= 0)
    & (TWO * b * chernoff.L <= (epsilon - c * chernoff.L / 3) ** 2),
    [b >= 0, c > 0, eq(chernoff.L * (2 * b + 2 * c * epsilon / 3), epsilon**2)],
)


@topic.result(
    "bernstein", "Bernstein's inequality", Pr(_far) <= exp(-(n * epsilon**2 / _below)), [iid, a < b]
)
def bernstein() -> Proof:
    """For small errors the variance takes the place of the squared range."""
    exponent, reach = n * epsilon**2 / _below, (b - a) / n
    yield (sign := have(_spread >= 0, by=moments.nonnegative(Y=random((first_draw - mean) ** 2))))
    yield have(_below > 0, by=sign)
    level = _solves(b=_spread / n, c=reach, L=exponent)
    yield (enough := have(level.parts[1], by=[sign, level]))
    step = have(
        ONE / n * (X[t](omega) - mean) <= reach, by=[moments.mean_in_range(a=a), draw_in_range(m=t)]
    )
    yield (each := suppose([(t >= 1) & (t <= n)], for_any([omega], step), fixing=[t]))
    tail = chernoff.iid_bernstein(
        A=random(_far), c=1 / n, m=1, j=n, y=reach, v=_spread / n, x=epsilon, L=exponent
    )
    yield have(bernstein.claim, by=[enough, each, tail])


_points, _missed = size(INDICES), empirical_laws.distance >= epsilon


@topic.result(
    "weissman-l1",
    "Weissman's inequality",
    Pr(_missed) <= 2**_points * exp(-(n * epsilon**2 / 2)),
    [empirical_laws.empirical],
)
def weissman() -> Proof:
    r"""The 1-norm is the largest error along a vector of signs, and there are $2^d$ of those."""
    exponent = n * epsilon**2 / 2
    laws: list[Reason] = [power_as_exp(x=2, y=_points), exp_sum(x=_points * log(2), y=-exponent)]
    yield (
        calc(Pr(_missed))
        .le(exp(_points * log(2) - exponent), by=empirical_laws.by_signs(x=epsilon, L=exponent))
        .eq(weissman.claim.args[1], by=laws)
    )
