"""Hoeffding's inequality, the union bound, and the error of an empirical law."""

from collections.abc import Generator, Sequence

from ..symbols import (
    delta,
    epsilon,
    eq,
    exists,
    exp,
    forall,
    i,
    log,
    n,
    norm,
    omega,
    sequence,
    size,
    sqrt,
    sum_over,
    sum_range,
    vector,
)
from ..tactics import Calc, Proof, Reasons, Step, calc, for_any, have, pick, suppose
from ..terms import SAMPLE, Term, Var, as_term, lam, open_with, ops
from ..terms.build import all_of
from ..terms.linear import X as INDICES
from ..terms.sampling import SAMPLE_MEAN
from ..terms.sorts import function
from .basics import hoeffding_inversion
from .support.linear_algebra.index_sums import sum_monotone
from .support.randomness import empirical_laws, tail_bounds
from .support.randomness.bounded_variables import X, Y, a, iid, sum_in_range, t
from .support.randomness.events import (
    A,
    Pr,
    both,
    complement,
    random,
    sure,
    surely,
    union,
    unless,
    within,
)
from .support.randomness.finite_families import UNION, shared_in_turn, union_over_set
from .support.randomness.moments import mean, mean_in_range
from .support.randomness.tail_bounds import tail_below
from .support.sequences.range_sums import throughout
from .support.variables import b, c, ix, j, m
from .topic import Topic

topic = Topic("Concentration")
Showing = Generator[Step, None, Calc]  # steps that also hand back the last of them


def likely(event: Term, risk: object = delta) -> Term:
    """With probability at least 1 - δ."""
    return Pr(event) >= 1 - as_term(risk)


def on_event(known: Calc, *steps: Step) -> Showing:
    """What the steps show at every sample in a likely event is as likely."""
    chance, confidence = known.conclusion.args
    event = open_with(chance.args[0], omega)
    yield "Now"
    yield (always := suppose([event], *steps, fixing=[omega]))
    reasons: Reasons = [known, always, within(event, always.shown)]
    yield (last := have(Pr(always.shown) >= confidence, by=reasons))
    return last


def given_likely(event: Term, reasons: Reasons, *steps: Step) -> Showing:
    yield (known := have(likely(event), by=reasons))
    return (yield from on_event(known, *steps))


def given_both(halves: Sequence[tuple[Term, Reasons]], *steps: Step) -> Showing:
    """The steps may assume two events, each of which fails with probability at most δ/2."""
    (first, _), (second, _) = halves
    known = [have(likely(event, delta / 2), by=reasons) for event, reasons in halves]
    yield from known
    jointly = both(A=random(first), B=random(second), C=random(all_of(first, second)))
    return (yield from given_likely(all_of(first, second), [*known, jointly], *steps))


def width(count: Term, tails: object) -> Term:
    """The radius of Hoeffding's interval, for draws in [0, 1], with δ shared among the tails."""
    return sqrt(log(as_term(tails) / delta) / (2 * count))


_error = sum_range(i, 1, n, X[i](omega)) / n - mean
_tail = exp(-(2 * n * epsilon**2 / (b - a) ** 2))
_drawn = [iid, a < b]


@topic.result(
    "hoeffding",
    "Hoeffding's inequality",
    (Pr(_error >= epsilon) <= _tail) & (Pr(-_error >= epsilon) <= _tail),
    _drawn,
)
def hoeffding() -> Proof:
    """An average of bounded, independent draws is exponentially unlikely to be far above its mean,
    or far below it."""
    yield (
        "By Hoeffding's lemma, each draw has at most the moment generating function of a Gaussian "
        "with variance $(b-a)^2/4$. These functions multiply, and Markov's inequality for the "
        "product, at the best rate, gives"
    )
    yield have(hoeffding.statement.claim, by=tail_bounds.hoeffding(m=1, l=n, x=epsilon, c=b - a))


_missed = abs(_error) >= epsilon


@topic.result(
    "hoeffding.two-sided", "Hoeffding's inequality, both tails", Pr(_missed) <= 2 * _tail, _drawn
)
def two_sided() -> Proof:
    """Guarding against errors in both directions costs a factor of 2."""
    above, below = _error >= epsilon, -_error >= epsilon
    either = union(C=random(_missed), A=random(above), B=random(below))
    yield calc(Pr(_missed)).le(Pr(above) + Pr(below), by=either).le(2 * _tail, by=hoeffding)


def _confident(event: Term, failure: Term, bound: Term, tail: Reasons, odds: Term) -> Showing:
    """The event fails only where a tail bound applies, whose exponent is -log(odds)."""
    (exponential,) = (term for term in bound.subterms() if term.op is ops.EXP)
    solved = tail_below(x=exponential.args[0], y=odds)
    yield (rare := calc(Pr(failure)).le(bound, by=tail).le(delta, by=solved))
    yield (last := have(likely(event), by=[rare, unless(A=random(event), B=random(failure))]))
    return last


_radius = (b - a) * width(n, 2)


@topic.result(
    "hoeffding-sample-size.interval",
    "Hoeffding's confidence interval",
    likely(abs(_error) <= _radius),
    _drawn,
)
def interval() -> Proof:
    r"""The error shrinks like $1/\sqrt{n}$, and more confidence costs only a logarithm."""
    bound = as_term(2) * _tail.subs(epsilon, _radius)
    event, failure = abs(_error) <= _radius, abs(_error) >= _radius
    yield from _confident(event, failure, bound, two_sided(epsilon=_radius), as_term(2) / delta)


_margin = (b - a) * width(n, 1)


@topic.result(
    "hoeffding-sample-size.one-sided", "A one-sided interval", likely(_error <= _margin), _drawn
)
def one_sided() -> Proof:
    """With one tail to guard against, the 2 in the logarithm goes."""
    bound, tail = _tail.subs(epsilon, _margin), hoeffding(epsilon=_margin)
    yield from _confident(_error <= _margin, _error >= _margin, bound, tail, as_term(1) / delta)


_accurate = abs(_error) <= epsilon


@topic.result(
    "hoeffding-sample-size",
    "Hoeffding's sample size",
    likely(_accurate),
    [*_drawn, n >= (b - a) ** 2 * log(2 / delta) / (2 * epsilon**2)],
)
def sample_size() -> Proof:
    r"""So many draws are sufficient for accuracy $\epsilon$. They need not be necessary."""
    solved = hoeffding_inversion(b=b - a)
    yield (rare := calc(Pr(_missed)).le(2 * _tail, by=two_sided).le(delta, by=solved))
    yield have(likely(_accurate), by=[rare, unless(A=random(_accurate), B=random(_missed))])


mu = Var("mu")
_average = SAMPLE_MEAN(Y.args[0], mu, n, a, b)
_its_draws = iid & eq(mean, mu) & surely(eq(Y, _error.args[0]))
_in_range = (a <= Y) & (b >= Y)
average_in_range = topic.fact(
    "sample-mean-range",
    "an average lies in the range of its draws",
    _in_range & (a <= mu) & (mu <= b),
    [_average],
    steps=lambda: [
        pick(X, _its_draws),
        have(_in_range, by=sum_in_range(m=1, j=n)),
        have((a <= mu) & (mu <= b), by=mean_in_range(a=a)),
    ],
)
_close = abs(Y - mu) <= (b - a) * width(n, 2)


@topic.supporting("sample-mean-interval", interval.title, likely(_close), [_average])
def average_is_close() -> Proof:
    yield pick(X, _its_draws)
    yield suppose([a < b], *given_likely(abs(_error) <= _radius, interval(a=a), have(_close)))
    constant = for_any([omega], have(_close, by=average_in_range(a=a)))
    yield suppose([b <= a], constant, have(likely(_close), by=[constant, sure(A=random(_close))]))


_events = Var("A", function(INDICES, A.args[0].sort))
_event = _events(ix)(omega)
_union = Pr(exists(ix, _event)) <= sum_over(ix, Pr(_event))


@topic.result("union-bound", "The union bound", _union)
def union_bound() -> Proof:
    """This holds however the events depend on each other."""
    yield have(_union, by=union_over_set(A=_events))


_each_risk = delta / size(INDICES)


@topic.result(
    "union-bound.together",
    "Many likely events at once",
    likely(forall(ix, _event)),
    [forall(ix, likely(_event, _each_risk))],
)
def together() -> Proof:
    r"""To have $m$ statements hold together, ask each for confidence $\delta/m$."""
    rare = have(Pr(~_event) <= _each_risk, by=complement(A=random(_event)))
    yield (each := for_any([ix], rare))
    risks = sum_monotone(u=lam(ix, Pr(~_event)), v=lam(ix, _each_risk))
    yield (
        some := calc(Pr(exists(ix, ~_event)))
        .le(sum_over(ix, Pr(~_event)), by=union_bound(A=lam(ix, random(~_event))))
        .le(delta, by=[each, risks])
    )
    yield have(likely(forall(ix, _event)), by=[some, complement(A=random(forall(ix, _event)))])


_in_turn = Var("A", sequence(A.args[0].sort))[t](omega)


def _so_far(last: Term) -> Term:
    return throughout(_in_turn, last=last)


@topic.supporting(
    "union-over-range",
    UNION,
    likely(_so_far(j), (j - m + 1) * c),
    [j >= m - 1, throughout(likely(_in_turn, c))],
)
def together_in_range() -> Proof:
    rare = have(Pr(~_in_turn) <= c, by=complement(A=random(_in_turn)))
    yield (each := suppose([(t >= m) & (t <= j)], rare, fixing=[t]))
    some = shared_in_turn(B=random(~_so_far(j)), A=lam(t, random(~_in_turn)))
    yield have(together_in_range.claim, by=[each, some, complement(A=random(_so_far(j)))])


def for_each(index: Var, event: Term, *steps: Step) -> Showing:
    """The steps show that the event at one index fails rarely enough for the union bound."""
    yield (each := for_any([index], *steps))
    jointly = together(A=lam(index, random(event)))
    yield (last := have(likely(forall(index, event)), by=[each, jointly]))
    return last


_estimates, _means = Var("u", function(SAMPLE, vector(INDICES)))(omega), Var("v", vector(INDICES))
_uniform_radius = (b - a) * width(n, 2 * size(INDICES))


@topic.result(
    "hoeffding-sample-size.vector",
    "Many averages at once",
    likely(norm(_estimates - _means) <= _uniform_radius),
    [forall(ix, SAMPLE_MEAN(random(_estimates(ix)), _means(ix), n, a, b))],
)
def averages_are_close() -> Proof:
    """The number of averages enters only through the logarithm, and they may share their draws."""
    entry = abs(_estimates(ix) - _means(ix)) <= _uniform_radius
    one = average_is_close(Y=random(_estimates(ix)), mu=_means(ix), delta=_each_risk)
    known = yield from for_each(ix, entry, have(likely(entry, _each_risk), by=one))
    yield from on_event(known, have(norm(_estimates - _means) <= _uniform_radius))


q, _empirical, _distance = empirical_laws.q, empirical_laws.empirical, empirical_laws.distance


def _far(margin: Term) -> Term:
    return _distance >= sqrt(size(INDICES)) * (1 / sqrt(n) + margin)


_l1_tail = Pr(_far(epsilon)) <= exp(-(n * epsilon**2))


@topic.result("l1-concentration", "Concentration of an empirical law", _l1_tail, [_empirical])
def l1_concentration() -> Proof:
    r"""The square root of the number of points is the price of passing from the 2-norm, which
    concentrates, to the 1-norm."""
    yield (
        r"The error in the 2-norm has a mean of at most $1/\sqrt{n}$, and one draw moves it by at "
        r"most $\sqrt{2}/n$. So"
    )
    longer = norm(empirical_laws.gap, 2) >= 1 / sqrt(n) + epsilon
    yield (
        calc(Pr(_far(epsilon)))
        .le(Pr(longer), by=empirical_laws.from_length(x=epsilon))
        .le(_l1_tail.args[1], by=empirical_laws.length_tail(x=epsilon))
    )


def l1_radius(points: Term, count: Term, odds: Term) -> Term:
    return sqrt(points / count) * (1 + sqrt(log(odds)))


_odds = as_term(1) / delta
_near = _distance <= l1_radius(size(INDICES), n, _odds)


@topic.result("l1-concentration.interval", "Error of an empirical law", likely(_near), [_empirical])
def l1_interval() -> Proof:
    r"""No constant $c$ turns this into $c\sqrt{d \log(1/\delta)/n}$ for all $\delta$, though
    $c = 2$ does for $\delta \le 1/e$."""
    margin, root = sqrt(log(_odds)) / sqrt(n), sqrt(size(INDICES))
    threshold, bound = _far(margin).args[1], exp(-(n * margin**2))
    tail = l1_concentration(epsilon=margin)
    known = yield from _confident(_distance <= threshold, _far(margin), bound, tail, _odds)
    quotient = have(eq(sqrt(size(INDICES) / n), root / sqrt(n)))
    yield from on_event(known, quotient, have(_near, by=quotient))
