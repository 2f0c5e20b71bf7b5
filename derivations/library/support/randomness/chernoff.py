"""Chernoff's method: tails and maxima of sub-Gaussian variables, and Bernstein's inequality.

A tail is bounded by exp(−L), for an L that is read off the goal. So one lemma serves a claim that
gives the tail at a level, and one that gives the level for a risk.
"""

from collections.abc import Callable, Sequence

from ....symbols import eq, exp, implies, log, omega, sqrt, sum_range
from ....tactics import Proof, Proposals, Reason, calc, for_any, have, pick, suppose, when
from ....tactics.proposals.random_terms import (
    ONE,
    TWO,
    excess,
    expand,
    linear_in_draws,
    size_at_least,
    tidy,
)
from ....tactics.proposals.weighted_draws import exponents, offset_of, shift_between
from ....tactics.script import Claiming
from ....tactics.views import typical, value_of
from ....terms import Term, Var, as_term, lam, open_with, ops, substitute, unbind
from ....terms.analysis import VARIANCE
from ....theories.laws import EACH_SUBGAUSSIAN
from ...topic import ProverTopic, Result
from ..scalars.elementary import (
    exp_monotone,
    exp_sum,
    exp_tangent,
    exp_zero,
    logarithm,
)
from ..scalars.tangents import exp_below_bernstein, exp_below_parabola
from ..sequences.range_sums import range_sum_monotone, throughout
from ..sequences.sum_bounds import term_at_most_total
from ..variables import b, c, f, g, j, l, m, x, y, z
from . import bounded_variables, generating_functions, independence, integrability, moments
from .bounded_variables import W, X, Y, a, between, iid, iid_between, t
from .events import A, Pr, random, surely, union
from .generating_functions import at_rate, counted, generated, in_event, proxy, scaled, v
from .hoeffding_lemma import product_below, times
from .independence import (
    MEANS,
    ONE_MEAN,
    centred,
    in_order,
    increment,
    independent,
    spread,
    weighted,
)
from .integrability import integrable, largest
from .moments import E, first_draw, markov, variance

topic = ProverTopic("Chernoff's method", after=generating_functions.topic)
L, rate = Var("L"), Var("lambda")
CHERNOFF, BERNSTEIN = "Chernoff's method", "Bernstein's inequality"


def _edge(A: Term, W: Term) -> Proposals:
    """The value of W where the event begins, if W is linear in what the event says is large."""
    sample, event = unbind(A, [W])
    if (gap := excess(event)) is not None:
        large, exponent = expand(gap, sample), expand(open_with(W, sample), sample)
        weights = [[c for monomial, c in each.items() if monomial] for each in (exponent, large)]
        if all(len(each) == 1 for each in weights):
            scale = tidy(weights[0][0] / weights[1][0])
            shift = shift_between(open_with(W, sample), scale * gap, sample)
            yield from [{"x": shift}] * (shift is not None)


@topic.supporting(
    "chernoff-bound",
    CHERNOFF,
    Pr(A) <= exp(-x) * E(exp(W)),
    [integrable(exp(W)), surely(implies(A, x <= W))],
    use=when(Pr(A), E(exp(W)), cost=0, propose=_edge, apart=True),
)
def _by_markov() -> Proof:
    above = have((exp(W) >= 0) & implies(A, exp(W) >= exp(x)), by=exp_monotone(y=W))
    yield (always := for_any([omega], above))
    yield (
        tail := have(exp(x) * Pr(A) <= E(exp(W)), by=[always, markov(Y=random(exp(W)), c=exp(x))])
    )
    yield have(_by_markov.claim, by=[tail, exp_sum(y=-x), exp_zero])


chernoff = topic.corollary(
    "chernoff",
    Pr(A) <= exp(z),
    [generated(Y, y), surely(implies(A, x <= Y)), y - x <= z],
    by=[_by_markov(W=random(Y)), product_below(a=E(exp(Y)), x=y, b=exp(-x), y=-x)],
)


def _trivial(claim: Term) -> Claiming:
    return suppose([L <= 0], have(claim, by=exp_tangent(x=-L)))


def _levels(two_sided: bool) -> Callable[..., Proposals]:
    def propose(Y: Term, v: Term, A: Term, goal: Term, given: Sequence[Term]) -> Proposals:
        sample, event = unbind(A, [Y])
        sized, variable = size_at_least(event, sample), in_event(A)
        if variable is None or two_sided != bool(sized):
            return
        shift = shift_between(open_with(variable, sample), open_with(Y, sample), sample)
        if shift is not None:
            level = sized[1] if sized else tidy(-shift)
            for exponent in [*exponents(goal, given, 1 + two_sided)] or [level**2 / (2 * v)]:
                yield {"x": level, "L": exponent}

    return propose


_far_enough = [x >= 0, TWO * v * L <= x**2, (x > 0) | (L <= 0)]


@topic.supporting(
    "subgaussian-tail",
    CHERNOFF,
    Pr(A) <= exp(-L),
    [proxy(Y), surely(implies(A, x <= Y)), *_far_enough],
    use=when(proxy(Y), Pr(A), cost=0, propose=_levels(False), apart=True),
)
def upper_tail() -> Proof:
    best = TWO * L / x
    exponent = best**2 * v / 2
    signs = have((best > 0) & (exponent - best * x <= -L))
    beyond = for_any(
        [omega], have(implies(A, best * x <= best * Y), by=[signs, times(c=best, y=Y)])
    )
    reasons = [at_rate(c=best), chernoff(Y=random(best * Y), y=exponent, x=best * x, z=-L)]
    yield suppose([L > 0], signs, beyond, have(upper_tail.claim, by=[signs, beyond, *reasons]))
    yield _trivial(upper_tail.claim)


_sides = {"A": random(x <= Y), "B": random(x <= -Y)}
both_tails = topic.fact(
    "subgaussian-tails",
    CHERNOFF,
    Pr(A) <= 2 * exp(-L),
    [proxy(Y), surely(implies(A, x <= abs(Y))), *_far_enough],
    by=[
        have(Pr(x <= Y) <= exp(-L), by=upper_tail(A=_sides["A"])),
        have(Pr(x <= -Y) <= exp(-L), by=[scaled(c=-1), upper_tail(A=_sides["B"], Y=random(-Y))]),
        union(C=random(A), **_sides),
    ],
    use=when(proxy(Y), Pr(A), cost=0, propose=_levels(True), apart=True),
)
topic.corollary(
    "risk-of-logarithm",
    eq(exp(-log(y)) * y, 1),
    [y > 0],
    by=[logarithm(x=y), exp_sum(x=log(y), y=-log(y))],
    use=when(exp(-log(y)), Pr(A), cost=0, quiet=True),
)

_count, _top = j - m + 1, largest(integrability.values)
_each_generated = throughout(
    integrable(exp(rate * X[t](omega)))
    & (E(exp(rate * X[t](omega))) <= z * exp(rate**2 * c**2 / 2))
)
_MAXIMAL = "the maximal inequality"


@topic.supporting(
    "maximum-generating-function",
    _MAXIMAL,
    exp(rate * E(_top)) <= _count * z * exp(rate**2 * c**2 / 2),
    [m <= j, integrable(_top), _each_generated],
)
def _soft_maximum() -> Proof:
    term, value, each = exp(rate * X[t](omega)), exp(rate * _top), z * exp(rate**2 * c**2 / 2)
    terms, whole = lam(t, random(term)), sum_range(t, m, j, term)
    best = pick(
        l,
        (m <= l) & (l <= j) & eq(_top, X[l](omega)),
        by=integrability.attained(f=integrability.values),
    )
    one = have(value <= term.subs(t, l), by=exp_monotone(x=rate * _top, y=rate * X[l](omega)))
    below = have((value >= 0) & (value <= whole), by=[one, term_at_most_total(f=lam(t, term))])
    yield (always := for_any([omega], best, one, below))
    yield (summed := have(integrable(whole), by=integrability.of_sum(X=terms)))
    smaller = integrability.between_zero_and(Y=random(whole), Z=random(value))
    yield (finite := have(integrable(value), by=[always, summed, smaller]))
    reasons: list[Reason] = [
        integrability.combined(rate, _top),
        moments.jensen_exp(Y=random(rate * _top)),
    ]
    reasons += [moments.combined(rate, _top), exp_monotone(x=rate * E(_top), y=E(rate * _top))]
    yield (
        calc(exp(rate * E(_top)))
        .le(E(value), by=[finite, *reasons])
        .le(
            E(whole),
            by=[always, summed, finite, moments.monotone(Y=random(value), Z=random(whole))],
        )
        .eq(sum_range(t, m, j, E(term)), by=moments.of_sum(X=terms))
        .le(sum_range(t, m, j, each), by=range_sum_monotone(f=lam(t, E(term)), g=lam(t, each)))
        .eq(_count * each, by=counted(m=m))
    )


@topic.supporting(
    "exponent-at-best-rate",
    _MAXIMAL,
    x <= c * sqrt(2 * log(y)),
    [c > 0, y >= 1, exp(x / c**2 * x) <= y * exp((x / c**2) ** 2 * c**2 / 2)],
)
def _at_best_rate() -> Proof:
    whole, gauss = x / c**2 * x, (x / c**2) ** 2 * c**2 / 2
    laws = [logarithm(x=y), exp_sum(x=log(y), y=gauss), exp_monotone(x=log(y) + gauss, y=whole)]
    yield (logs := have(whole <= log(y) + gauss, by=laws))
    yield (squared := have(x**2 <= c**2 * (2 * log(y)), by=logs))
    yield have(_at_best_rate.claim, by=squared)


_subgaussian = EACH_SUBGAUSSIAN(X, c)


def _expected_maximum(name: str, of: Callable[[Term], Term], signs: list[int]) -> Result:
    draw, sides = X[t](omega), len(signs)
    top, terms = largest(lam(t, of(draw))), lam(t, random(of(draw)))
    count = _count if sides == 1 else sides * _count
    claim = integrable(top) & (E(top) <= c * sqrt(2 * log(count)))

    def steps() -> Proof:
        inside, known = [(t >= m) & (t <= j)], generating_functions.one_subgaussian(m=t)
        reasons: list[Reason] = [
            known,
            generating_functions.proxy_moments(Y=X[t], v=c**2),
            integrability.size(Y=X[t]),
        ]
        yield (each := suppose(inside, have(integrable(of(draw)), by=reasons), fixing=[t]))
        yield (finite := have(integrable(top), by=[each, integrability.of_maximum(X=terms)]))
        best = E(top) / c**2
        value = exp(best * of(draw))
        bound = integrable(value) & (E(value) <= sides * exp(best**2 * c**2 / 2))
        by_sign = at_rate if sides == 1 else _of_size
        yield (
            each := suppose(
                inside, have(bound, by=[known, by_sign(Y=X[t], c=best, v=c**2)]), fixing=[t]
            )
        )
        soft = _soft_maximum(X=terms, z=sides, **{"lambda": best})
        yield have(claim, by=[finite, each, soft, _at_best_rate(x=E(top), y=count)])

    def propose(X: Term, W: Term) -> Proposals:
        for found in integrability.maximum_in(W):
            index, term = unbind(as_term(found["X"]), [X])
            if open_with(term, omega) == of(X[index](omega)):
                yield {"m": found["m"], "j": found["j"]}

    given = [_subgaussian, c > 0, m >= 0, m <= j]
    return topic.fact(
        name,
        _MAXIMAL,
        claim,
        given,
        steps=steps,
        use=when(_subgaussian, E(W), cost=0, propose=propose),
    )


@topic.supporting(
    "proxy-size",
    generating_functions.SUB_GAUSSIAN,
    integrable(exp(c * abs(Y))) & (E(exp(c * abs(Y))) <= 2 * exp(c**2 * v / 2)),
    [proxy(Y)],
)
def _of_size() -> Proof:
    value, both = exp(c * abs(Y)), exp(c * Y) + exp(-c * Y)
    order = [exp_monotone(x=c * abs(Y), y=sign * c * Y) for sign in (1, -1)]
    yield (always := for_any([omega], have((value >= 0) & (value <= both), by=order)))
    reasons = [
        at_rate(c=c),
        at_rate(c=-c),
        integrability.combined(1, *both.args),
        moments.combined(1, *both.args),
    ]
    yield (known := have(integrable(both) & (E(both) <= 2 * exp(c**2 * v / 2)), by=reasons))
    smaller = integrability.between_zero_and(Y=random(both), Z=random(value))
    yield (finite := have(integrable(value), by=[always, known, smaller]))
    yield have(
        _of_size.claim,
        by=[always, known, finite, moments.monotone(Y=random(value), Z=random(both))],
    )


expected_maximum = _expected_maximum("subgaussian-maximum", lambda draw: draw, [1])
_expected_maximum("subgaussian-largest-size", abs, [1, -1])

_curve = as_term(1) / (2 * (1 - y / 3))


@topic.supporting(
    "exp-below-curve", BERNSTEIN, exp(x) <= 1 + x + _curve * x**2, [x <= y, y >= 0, y < 3]
)
def _below_curve() -> Proof:
    for case, known, factor in (
        (x >= 0, exp_below_bernstein, _curve.subs(y, x)),
        (x <= 0, exp_below_parabola, as_term(1) / 2),
    ):
        flatter = have(factor <= _curve)
        reasons: list[Reason] = [flatter, known(x=x), times(c=x**2, x=factor, y=_curve)]
        yield suppose([case], flatter, have(_below_curve.claim, by=reasons))


@topic.supporting(
    "bernstein-generating-function",
    BERNSTEIN,
    generated(Y, _curve * E(Y**2)),
    [integrable(Y**2), eq(E(Y), 0), surely(y >= Y), y >= 0, y < 3],
)
def _one_term() -> Proof:
    above, exponent = _curve * Y**2 + (Y + 1), _curve * E(Y**2)
    yield (
        always := for_any([omega], have((exp(Y) >= 0) & (exp(Y) <= above), by=_below_curve(x=Y)))
    )
    reasons = [
        integrability.root(Y=random(Y)),
        integrability.line(c=1, d=1),
        integrability.combined(_curve, Y**2, Y + 1),
    ]
    yield (parabola := have(integrable(above), by=reasons))
    smaller = integrability.between_zero_and(Y=random(above), Z=random(exp(Y)))
    yield (finite := have(integrable(exp(Y)), by=[always, parabola, smaller]))
    yield (
        calc(E(exp(Y)))
        .le(
            E(above),
            by=[always, parabola, finite, moments.monotone(Y=random(exp(Y)), Z=random(above))],
        )
        .eq(1 + exponent, by=[moments.combined(_curve, Y**2, Y + 1), moments.affine(c=1, d=1)])
        .le(exp(exponent), by=exp_tangent(x=exponent))
    )


_margin = x - y * L / 3
_bernstein_level = [y >= 0, _margin >= 0, TWO * v * L <= _margin**2, (x > 0) | (L <= 0)]
_at_rate = _curve.subs(y, rate * y) * rate**2
_balanced = [a > 0, b > 0, c > 0, eq(a * c, 2 * L * b)]
_cancelled = topic.fact(
    "bernstein-slope", BERNSTEIN, a * v <= b * c, [*_balanced, TWO * v * L <= c**2]
)
_cancelled_again = topic.fact(
    "bernstein-exponent",
    BERNSTEIN,
    ONE / (2 * b) * a**2 * z <= a * c / 2,
    [a > 0, b > 0, a * v <= b * c, z <= v],
)


@topic.supporting(
    "bernstein-rate",
    BERNSTEIN,
    (rate > 0) & (rate * y < 3) & (_at_rate * z - rate * x <= -L),
    [*_bernstein_level[:3], L > 0, v > 0, z <= v, eq(rate * (x + y * L / 3), 2 * L)],
)
def _best_rate() -> Proof:
    yield (gap := have(_margin > 0))
    yield (signs := have((rate > 0) & (rate * y < 3), by=gap))
    room = 1 - rate * y / 3
    yield (same := have(eq(rate * _margin, 2 * L * room)))
    yield (
        small := have(
            rate * v <= room * _margin, by=[gap, signs, same, _cancelled(a=rate, b=room, c=_margin)]
        )
    )
    yield have(
        _best_rate.claim, by=[signs, small, same, _cancelled_again(a=rate, b=room, c=_margin)]
    )


_one_sided = [independent, between, *in_order, centred, throughout(surely(increment(t) <= y))]


@topic.supporting(
    "bernstein-sum",
    BERNSTEIN,
    generated(rate * weighted(), _at_rate * spread()),
    [*_one_sided, y >= 0, rate > 0, rate * y < 3],
)
def _of_sum() -> Proof:
    draw, step = X[t](omega), rate * increment(t)
    second = E((draw - g[t]) ** 2)
    exponent = _at_rate * f[t] ** 2 * second
    mean = have(eq(E(draw), g[t]))
    fair = have(
        eq(E(step), 0), by=[mean, moments.affine(Y=X[t], c=rate * f[t], d=-rate * f[t] * g[t])]
    )
    small = have(surely(increment(t) <= y))
    below = for_any([omega], have(step <= rate * y, by=[small, times(c=rate, x=increment(t))]))
    finite = have(integrable(step**2))
    factor = _curve.subs(y, rate * y)
    same = have(
        eq(factor * E(step**2), exponent),
        by=moments.combined(rate**2 * f[t] ** 2, (draw - g[t]) ** 2),
    )
    reasons = [
        _one_term(Y=random(step), y=rate * y),
        exp_monotone(x=factor * E(step**2), y=exponent),
    ]
    one = have(generated(step, exponent), by=[fair, below, finite, same, *reasons])
    yield (
        each := suppose(
            [(t >= m) & (t <= j)], mean, fair, small, below, finite, same, one, fixing=[t]
        )
    )
    added = generating_functions.exponents_add(f=lam(t, rate * f[t]), h=lam(t, exponent))
    yield have(_of_sum.claim, by=[each, added])


@topic.supporting(
    "bernstein-tail",
    BERNSTEIN,
    Pr(A) <= exp(-L),
    [*_one_sided, spread() <= v, surely(implies(A, x <= weighted())), *_bernstein_level],
)
def bernstein() -> Proof:
    claim, whole = bernstein.claim, weighted()
    yield _trivial(claim)
    square = for_any([omega], have((whole**2 >= 0) & implies(A, whole**2 >= x**2)))
    finite = have(throughout(integrable(X[t](omega) ** 2)))
    reasons: list[Reason] = [
        square,
        finite,
        independence.pythagoras(j=j),
        markov(Y=random(whole**2), c=x**2),
    ]
    never = have(x**2 * Pr(A) <= 0, by=reasons)
    yield suppose([L > 0, v <= 0], square, finite, never, have(claim, by=never))
    best = {"lambda": TWO * L / (x + y * L / 3)}
    chosen, exponent = best["lambda"], (_at_rate * spread()).subs(rate, best["lambda"])
    solves = have(eq(chosen * (x + y * L / 3), 2 * L))
    fits = have(
        substitute(_best_rate.claim, {rate: chosen, z: spread()}),
        by=[solves, _best_rate(z=spread(), **best)],
    )
    beyond = for_any(
        [omega], have(implies(A, chosen * x <= chosen * whole), by=[fits, times(c=chosen, y=whole)])
    )
    reasons = [_of_sum(**best), chernoff(Y=random(chosen * whole), y=exponent, x=chosen * x, z=-L)]
    yield suppose([L > 0, v > 0], solves, fits, beyond, have(claim, by=[fits, beyond, *reasons]))


def _with_variance(
    two_sided: bool, centre: Term, exact: Callable[[Term, Term], Term]
) -> Callable[..., Proposals]:
    def propose(X: Term, a: Term, b: Term, A: Term, goal: Term, given: Sequence[Term]) -> Proposals:
        sample, event = unbind(A)
        sized, variable = size_at_least(event, sample), in_event(A)
        if variable is None or two_sided != bool(sized) or not speaks_of_variance(goal, given):
            return
        line = linear_in_draws(open_with(variable, sample), sample, X)
        if line is None or (centre == MEANS and any(fact.op is ops.IID for fact in given)):
            return
        ends = {
            m: line.first,
            j: tidy(line.first + line.count - 1),
            c: line.slope,
            bounded_variables.X: X,
        }
        whole = substitute(_equally(weighted(), centre), ends | {omega: sample})
        shift = shift_between(open_with(variable, sample), whole, sample)
        shift = (
            tidy(line.offset - offset_of(whole, sample), X)
            if shift is None or centre == ONE_MEAN
            else shift
        )
        size = tidy(line.slope if typical(line.slope) > 0 else -line.slope)
        values = {
            "m": ends[m],
            "j": ends[j],
            "c": line.slope,
            "x": sized[1] if sized else tidy(-shift),
        }
        values["v"] = substitute(exact(c, _count), ends)
        for reach in [b - a, *[b] * (value_of(a + b) == 0)]:
            for exponent in exponents(goal, given, 1 + two_sided):
                yield values | {"y": tidy(size * reach), "L": exponent}

    return propose


def speaks_of_variance(goal: Term, given: Sequence[Term]) -> bool:
    parts = (part for whole in (goal, *given) for part in whole.subterms())
    return any(
        x.op is VARIANCE or (x.op is ops.EXPECTATION and x.args[0].body.op is ops.POW)
        for x in parts
    )


def _equally(statement: Term, centre: Term) -> Term:
    return substitute(statement, {f: lam(t, c), g: centre})


def _bernstein_for(
    name: str, laws: list[Term], centre: Term, exact: Callable[[Term, Term], Term], *reasons: Reason
) -> Result:
    """For draws with equal weights c. Returns the bound on one tail, and declares that on both."""
    whole, step = (_equally(each, centre) for each in (weighted(), increment(t)))
    ones = counted.claim
    common = [*laws, *in_order, exact(c, _count) <= v, *_bernstein_level]
    steps = [each for each in reasons if isinstance(each, Claiming)]
    small = have(_equally(spread(), centre) <= v, by=[*reasons, counted(m=m)])
    one = topic.fact(
        f"bernstein-{name}",
        BERNSTEIN,
        Pr(A) <= exp(-L),
        [*common, throughout(surely(step <= y)), implies(ones, surely(implies(A, x <= whole)))],
        by=[*steps, small, *reasons, counted(m=m), bernstein(f=lam(t, c), g=centre)],
        use=when(*laws, Pr(A), cost=0, propose=_with_variance(False, centre, exact), apart=True),
    )
    events = [x <= whole, x <= -whole]
    topic.fact(
        f"bernstein-{name}-two-sided",
        BERNSTEIN,
        Pr(A) <= 2 * exp(-L),
        [
            *common,
            throughout(surely(abs(step) <= y)),
            implies(ones, surely(implies(A, x <= abs(whole)))),
        ],
        by=[
            *(
                have(Pr(event) <= exp(-L), by=one(A=random(event), c=sign * c))
                for event, sign in zip(events, (1, -1), strict=True)
            ),
            counted(m=m),
            union(C=random(A), A=random(events[0]), B=random(events[1])),
        ],
        use=when(*laws, Pr(A), cost=0, propose=_with_variance(True, centre, exact), apart=True),
    )
    return one


_bernstein_for(
    "independent",
    [independent, between],
    MEANS,
    lambda c, count: c**2 * sum_range(t, m, j, variance(X[t](omega))),
)
iid_bernstein = _bernstein_for(
    "iid",
    [iid],
    ONE_MEAN,
    lambda c, count: c**2 * count * variance(first_draw),
    iid_between(a=a),
    independence.iid_centred(m=m),
    independence.iid_spread(f=lam(t, c)),
)
