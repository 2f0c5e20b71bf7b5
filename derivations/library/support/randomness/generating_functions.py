"""Moment generating functions. A variance proxy sums up what is known of one.

A law gives a proxy for any weighted sum of its draws. What follows from a proxy is shown once.
"""

from collections.abc import Callable, Sequence

from ....symbols import eq, exp, implies, omega, sequence, sqrt, sum_range
from ....tactics import Proof, Proposals, Reason, Trigger, for_any, have, induct, suppose, when
from ....tactics.proposals.random_terms import (
    ONE,
    excess,
    expand,
    linear_in_draws,
    size_at_least,
    tidy,
)
from ....tactics.proposals.weighted_draws import offset_of, shift_between, weights_of
from ....tactics.script import Claiming
from ....terms import REAL, Term, Var, as_term, lam, open_with, ops, substitute, unbind, unfold
from ....terms.build import product_range
from ....theories.laws import EACH_SUBGAUSSIAN, SUBGAUSSIAN, VARIANCE_PROXY
from ...topic import ProverTopic, Result
from ..scalars.elementary import (
    exp_monotone,
    exp_sum,
    exp_tangent,
    exp_taylor,
    exp_zero,
    power_step,
)
from ..sequences.limit_laws import at
from ..sequences.range_products import product_last
from ..sequences.range_sums import sum_last, throughout
from ..variables import b, c, f, g, j, l, m, x, y, z
from . import independence, integrability, moments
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
    iid_between,
    t,
)
from .events import A, Pr, random, surely
from .hoeffding_lemma import TITLE, below_chord, product_below, weighted_lemma
from .independence import (
    MEANS,
    NO_MEAN,
    ONE_MEAN,
    at_centre,
    centred,
    determined,
    in_order,
    increment,
    independent,
    martingale,
    past_sum,
    squares,
    uncorrelated,
    up_to_the_last,
    weighted,
)
from .integrability import integrable
from .moments import E

topic = ProverTopic("Moment generating functions", after=independence.topic)
v, h = Var("v"), Var("h", sequence(REAL))
SUB_GAUSSIAN = "the variable is sub-Gaussian"
MULTIPLY = "the moment generating functions of independent variables multiply"


def proxy(variable: Term, variance: Term = v) -> Term:
    return VARIANCE_PROXY(random(variable), variance)


def generated(variable: Term, exponent: Term) -> Term:
    """E exp(variable) is at most exp(exponent)."""
    return integrable(exp(variable)) & (E(exp(variable)) <= exp(exponent))


at_rate = topic.fact(
    "proxy-at",
    SUB_GAUSSIAN,
    generated(c * Y, c**2 * v / 2),
    [proxy(Y)],
    by=at(unfold(proxy(Y)), c),
)
scaled = topic.fact(
    "proxy-scaled",
    SUB_GAUSSIAN,
    proxy(c * Y, c**2 * v),
    [proxy(Y)],
    steps=lambda: for_any(
        [x], have(generated(x * c * Y, x**2 * c**2 * v / 2), by=at_rate(c=x * c))
    ),
)


@topic.supporting("proxy-weakened", SUB_GAUSSIAN, proxy(Z, z), [proxy(Y), surely(eq(Y, Z)), v <= z])
def weakened() -> Proof:
    yield (same := have(eq(Z.args[0], Y.args[0])))
    reasons: list[Reason] = [same, at_rate(c=x), exp_monotone(x=x**2 * v / 2, y=x**2 * z / 2)]
    yield for_any([x], have(generated(x * Z, x**2 * z / 2), by=reasons))


def _shifted(Y: Term, W: Term) -> Proposals:
    sample, body = unbind(W, [Y])
    if (shift := shift_between(body, open_with(Y, sample), sample)) is not None:
        yield {"d": shift}


def _exactly_shifted(Y: Term, W: Term) -> Proposals:
    sample, body = unbind(W, [Y])
    if any(_shifted(Y, W)):
        yield {"d": offset_of(body, sample) - offset_of(open_with(Y, sample), sample)}


@topic.supporting(
    "proxy-generating-function",
    SUB_GAUSSIAN,
    generated(W, d + v / 2),
    [proxy(Y), surely(Y + d >= W)],
    use=[
        when(proxy(Y), of(exp(W)), cost=0, propose=_shifted, apart=True) for of in (E, integrable)
    ],
)
def _generating_function() -> Proof:
    value, bound = exp(W), exp(d) * exp(Y)
    below = have(
        (value >= 0) & (value <= bound), by=[exp_monotone(x=W, y=Y + d), exp_sum(x=Y, y=d)]
    )
    yield (always := for_any([omega], below))
    yield (known := have(generated(Y, v / 2), by=at_rate(c=1)))
    smaller = integrability.between_zero_and(Y=random(bound), Z=random(value))
    reasons: list[Reason] = [always, known, integrability.combined(exp(d), exp(Y)), smaller]
    yield (finite := have(integrable(bound) & integrable(value), by=reasons))
    reasons = [moments.monotone(Y=random(value), Z=random(bound)), moments.combined(exp(d), exp(Y))]
    yield (less := have(E(value) <= E(exp(Y)) * exp(d), by=[always, finite, *reasons]))
    product = product_below(a=E(exp(Y)), x=v / 2, b=exp(d), y=d, z=d + v / 2)
    yield have(E(value) <= exp(d + v / 2), by=[less, known, product])


_cosh = exp(c * Y) + exp(-c * Y)


@topic.supporting(
    "proxy-square",
    SUB_GAUSSIAN,
    integrable(c**2 * Y**2) & (c**2 * E(Y**2) + 2 <= 2 * exp(c**2 * v / 2)),
    [proxy(Y)],
)
def _by_both_rates() -> Proof:
    square = c**2 * Y**2
    series = [exp_taylor(x=c * Y), exp_taylor(x=-c * Y)]
    yield (above := for_any([omega], have((square >= 0) & (square + 2 <= _cosh), by=series)))
    rates = [at_rate(c=c), at_rate(c=-c)]
    parts = [integrability.combined(1, *_cosh.args), moments.combined(1, *_cosh.args)]
    yield (known := have(integrable(_cosh) & (E(_cosh) <= 2 * exp(c**2 * v / 2)), by=rates + parts))
    smaller = integrability.between_zero_and(Y=random(_cosh), Z=random(square))
    reasons = [smaller, integrability.line(Y=random(square), c=1, d=2)]
    yield (finite := have(integrable(square) & integrable(square + 2), by=[above, known, *reasons]))
    reasons = [
        moments.monotone(Y=random(square + 2), Z=random(_cosh)),
        moments.affine(Y=random(Y**2), c=c**2, d=2),
    ]
    yield have(_by_both_rates.claim, by=[above, known, finite, *reasons])


_small_rates = topic.fact(
    "proxy-at-small-rates",
    SUB_GAUSSIAN,
    y <= v,
    [x >= 0, eq(x * (y**2 + v**2 + 1), y - v), x * y + 2 <= 2 * z, z * (1 - x * v / 2) <= 1],
)


@topic.supporting(
    "proxy-moments",
    "a sub-Gaussian variable has mean 0, and at most its proxy for a variance",
    integrable(Y) & integrable(Y**2) & eq(E(Y), 0) & (E(Y**2) <= v),
    [proxy(Y)],
    use=when(proxy(Y), cost=0, quiet=True),
)
def proxy_moments() -> Proof:
    reasons: list[Reason] = [_by_both_rates(c=1), integrability.root(Y=random(Y))]
    yield (finite := have(integrable(Y) & integrable(Y**2), by=reasons))
    reasons = [
        *(finite, at_rate(c=c), integrability.combined(c, Y), moments.combined(c, Y)),
        *(moments.jensen_exp(Y=random(c * Y)), exp_monotone(x=c**2 * v / 2, y=E(c * Y))),
    ]
    yield (each := for_any([c], have(c * E(Y) <= c**2 * v / 2, by=reasons)))
    yield have(eq(E(Y), 0), by=[each, *at(each.conclusion, E(Y) / (v**2 + 1))])
    second, gauss = E(Y**2), c**2 * v / 2
    line = have(
        exp(gauss) * (1 - gauss) <= 1,
        by=[exp_tangent(x=-gauss), exp_sum(x=gauss, y=-gauss), exp_zero],
    )
    rate = eq(c**2 * (second**2 + v**2 + 1), second - v)
    reasons = [line, _by_both_rates(c=c), _small_rates(x=c**2, y=second, z=exp(gauss))]
    yield (any_rate := suppose([rate], line, have(second <= v, by=reasons), fixing=[c]))
    chosen = sqrt((second - v) / (second**2 + v**2 + 1))
    fits = have(rate.subs(c, chosen))
    reasons = [fits, any_rate, *at(any_rate.conclusion, chosen)]
    yield suppose([second > v], fits, have(second <= v, by=reasons))


topic.corollary(
    "proxy-second-moment",
    integrable((Y + d) ** 2) & eq(E(Y + d), d) & (E((Y + d) ** 2) <= v + d**2),
    [proxy(Y)],
    by=[
        proxy_moments(v=v),
        integrability.square_of_line(c=1, d=d),
        moments.combined(2 * d, Y, Y**2 + d**2),
        *(moments.affine(Y=random(each), c=1, d=shift) for each, shift in ((Y**2, d**2), (Y, d))),
    ],
    use=when(proxy(Y), E(W**2), cost=0, quiet=True, propose=_exactly_shifted),
)

_longer = exp(weighted(l)) * exp(increment(l + 1))


@topic.supporting(
    "exponential-of-sum-last",
    exp_sum.title,
    eq(E(exp(weighted(l + 1))), E(_longer))
    & implies(integrable(_longer), integrable(exp(weighted(l + 1)))),
    [l >= m - 1],
)
def _one_more() -> Proof:
    whole, parts = weighted(l + 1), weighted(l) + increment(l + 1)
    laws = [
        exp_sum(x=weighted(l), y=increment(l + 1)),
        exp_monotone(x=whole, y=parts),
        exp_monotone(x=parts, y=whole),
    ]
    same = for_any([omega], have(eq(_longer, exp(whole)), by=[independence.grows(l=l), *laws]))
    yield same
    both = {"Y": random(_longer), "Z": random(exp(whole))}
    yield have(_one_more.claim, by=[same, moments.congruent(**both), integrability.equal(**both)])


_past_weight = topic.corollary(
    "determined-exponential-of-sum",
    determined(exp(weighted(l)), t < l + 1),
    [m >= 0, l >= m - 1],
    by=[
        past_sum(j=l, q=l + 1),
        independence.of_exponential(Y=random(weighted(l)), D=lam(t, t < l + 1)),
    ],
)


@topic.supporting(
    "independent-exponential-last",
    MULTIPLY,
    integrable(exp(weighted(l + 1)))
    & eq(E(exp(weighted(l + 1))), E(exp(weighted(l))) * E(exp(increment(l + 1)))),
    [independent, m >= 0, l >= m - 1, *(integrable(factor) for factor in _longer.args)],
)
def _multiplies() -> Proof:
    past, last = _longer.args
    yield (new := have(determined(last, ~(t < l + 1))))
    product = independence.factorises(Y=random(past), Z=random(last), D=lam(t, t < l + 1))
    yield have(_multiplies.claim, by=[new, _past_weight(l=l), product, _one_more(l=l)])


def _factorised(last: Term) -> Term:
    factors = product_range(t, m, last, E(exp(increment(t))))
    return integrable(exp(weighted(last))) & eq(E(exp(weighted(last))), factors)


_each_exists = throughout(integrable(exp(increment(t))))


@topic.supporting(
    "generating-product", MULTIPLY, _factorised(j), [independent, *in_order, _each_exists]
)
def _product() -> Proof:
    one = have(integrable(exp(increment(l + 1))))
    split = product_last(f=lam(t, E(exp(increment(t)))), j=l + 1)
    yield from up_to_the_last(
        _factorised, one, have(_factorised(l + 1), by=[one, _multiplies(l=l), split])
    )


def _exactly(X: Term, W: Term, goal: Term) -> Proposals:
    """For a goal that has other generating functions, with which to compare that of the sum."""
    sample, body = unbind(W)
    found = weights_of(body, sample, X)
    means = {x for x in goal.subterms() if x.op is ops.EXPECTATION}
    if found and found.first != found.last and len(means) > 1:
        yield {"f": found.weights, "m": found.first, "j": found.last}


def _factors(X: Term, h: Term) -> Proposals:
    index, factor = unbind(h)
    if factor.op is ops.EXPECTATION and factor.args[0].body.op is ops.EXP:
        sample, body = unbind(factor.args[0], [index])
        line = linear_in_draws(body.args[0], sample, X)
        if line and line.first == index:
            yield {"f": lam(index, line.slope)}


topic.corollary(
    "independent-generating-function",
    at_centre(_factorised(j), NO_MEAN),
    [independent, *in_order, at_centre(_each_exists, NO_MEAN)],
    by=_product(g=NO_MEAN),
    use=[
        when(independent, E(exp(W)), cost=0, propose=_exactly, apart=True),
        when(independent, product_range(t, m, j, h[t]), cost=0, propose=_factors, apart=True),
    ],
)
_same_function = topic.axiom("iid-generating-function", moments.SAME_LAW)


def _one_draw(X: Term, W: Term) -> Proposals:
    sample, body = unbind(W)
    line = linear_in_draws(body, sample, X)
    if line and line.count == ONE and line.first != ONE:
        yield {"m": line.first, "c": line.slope}


topic.corollary(
    "iid-same-generating-function",
    by=_same_function(m=m),
    use=when(iid, E(exp(W)), cost=0, quiet=True, propose=_one_draw),
)


def _as_power(last: Term) -> Term:
    whole = exp(substitute(weighted(last), {f: lam(t, c), g: NO_MEAN}))
    return integrable(whole) & eq(E(whole), E(exp(c * X[1](omega))) ** (last - m + 1))


def _equal_weights(X: Term, W: Term, goal: Term) -> Proposals:
    for found in _exactly(X, W, goal):
        index, weight = unbind(as_term(found["f"]))
        if index not in weight.free and any(part.op is ops.POW for part in goal.subterms()):
            yield {"c": weight, "m": found["m"], "j": found["j"]}


@topic.supporting(
    "iid-generating-power",
    MULTIPLY,
    _as_power(j),
    [iid, *in_order],
    use=when(iid, E(exp(W)), cost=0, propose=_equal_weights),
)
def _power() -> Proof:
    one = have(integrable(exp(c * X[l + 1](omega))))
    factor = E(exp(c * X[1](omega)))
    reasons = [
        _multiplies(f=lam(t, c), g=NO_MEAN),
        _same_function(m=l + 1),
        power_step(x=factor, k=l - m + 1),
    ]
    yield from up_to_the_last(_as_power, one, have(_as_power(l + 1), by=[one, *reasons]))


def _added(last: Term) -> Term:
    return generated(weighted(last), sum_range(t, m, last, h[t]))


@topic.supporting(
    "independent-exponents-add",
    MULTIPLY,
    _added(j),
    [independent, *in_order, throughout(generated(increment(t), h[t]))],
)
def exponents_add() -> Proof:
    past, last = _longer.args
    one = have(generated(increment(l + 1), h[l + 1]))
    positive = have(E(last) >= 0, by=[one, moments.nonnegative(Y=random(last))])
    so_far, exponent = (sum_range(t, m, end, h[t]) for end in (l, l + 1))
    product = product_below(a=E(past), x=so_far, b=E(last), y=h[l + 1], z=exponent)
    step = have(
        _added(l + 1), by=[one, positive, _multiplies(l=l), product, sum_last(f=h, j=l + 1)]
    )
    yield from up_to_the_last(_added, one, positive, step)


def _by_width(last: Term) -> Term:
    return generated(weighted(last), (b - a) ** 2 * squares(last) / 8)


bounded_sum = topic.fact(
    "bounded-weighted-sum", "the variable is bounded", bounded(weighted()), [between, m >= 0]
)
_bounded_and_centred = [uncorrelated, between, *in_order, centred]


@topic.supporting("bounded-exponents-add", TITLE, _by_width(j), _bounded_and_centred)
def _widths_add() -> Proof:
    past, draw, centre = exp(weighted(l)), X[l + 1](omega), g[l + 1]
    error, ends = draw - centre, {"a": a - centre, "b": b - centre}
    mean = have(eq(E(draw), centre))
    inside = have((a <= centre) & (centre <= b), by=[mean, moments.draw_mean_in_range(m=l + 1)])
    finite = have(integrable(past**2) & integrable(draw**2), by=bounded_sum(j=l))
    orthogonal = independence.orthogonal(Y=random(past), q=l + 1, c=centre)
    fair = have(eq(E(past * error), 0), by=[mean, finite, _past_weight(l=l), orthogonal])
    ranged = have(
        (past >= 0) & (a - centre <= error) & (b - centre >= error), by=each_in_range(m=l + 1)
    )
    always = for_any([omega], ranged)
    exponent = f[l + 1] ** 2 * (b - a) ** 2 / 8
    one = have(
        integrable(_longer) & (E(_longer) <= E(past) * exp(exponent)),
        by=[
            inside,
            fair,
            always,
            weighted_lemma(Y=random(past), Z=random(error), y=f[l + 1], **ends),
        ],
    )
    so_far, whole = ((b - a) ** 2 * squares(end) / 8 for end in (l, l + 1))
    split = have(so_far + exponent <= whole, by=sum_last(f=squares().args[2], j=l + 1))
    product = product_below(a=E(past), x=so_far, b=exp(exponent), y=exponent, z=whole)
    step = have(_by_width(l + 1), by=[one, split, product, _one_more(l=l)])
    yield from up_to_the_last(_by_width, mean, inside, finite, fair, always, one, split, step)


_quarter = (b - a) ** 2 / 4
bounded_proxy = topic.fact(
    "bounded-proxy",
    TITLE,
    proxy(weighted(), _quarter * squares()),
    _bounded_and_centred,
    steps=lambda: for_any(
        [x],
        have(
            generated(x * weighted(), x**2 * _quarter * squares() / 2),
            by=_widths_add(f=lam(t, x * f[t])),
        ),
    ),
)

_each_subgaussian = EACH_SUBGAUSSIAN(X, c)
one_subgaussian = topic.fact(
    "subgaussian-term",
    SUB_GAUSSIAN,
    proxy(X[m](omega), c**2),
    [_each_subgaussian, m >= 0],
    by=at(unfold(_each_subgaussian), m),
    use=when(_each_subgaussian, X[m], cost=0),
)
_plain_sum = at_centre(weighted(), NO_MEAN)


@topic.supporting(
    "subgaussian-proxy",
    MULTIPLY,
    proxy(_plain_sum, c**2 * squares()),
    [independent, _each_subgaussian, *in_order],
)
def _subgaussian_proxy() -> Proof:
    rate = x * f[t]
    reasons = [one_subgaussian(m=t), at_rate(Y=X[t], c=rate, v=c**2)]
    one = have(generated(rate * X[t](omega), rate**2 * c**2 / 2), by=reasons)
    each = suppose([(t >= m) & (t <= j)], one, fixing=[t])
    added = exponents_add(f=lam(t, rate), g=NO_MEAN, h=lam(t, rate**2 * c**2 / 2))
    yield for_any(
        [x], each, have(generated(x * _plain_sum, x**2 * c**2 * squares() / 2), by=[each, added])
    )


_ones = eq(sum_range(t, m, j, 1), j - m + 1)
counted = topic.fact(
    "sum-of-ones",
    "counting the terms",
    _ones,
    [j >= m - 1],
    steps=lambda: induct(j, _ones, start=m - 1),
)


def in_event(A: Term) -> Term | None:
    """The variable that the event says is large, or large in size."""
    sample, event = unbind(A)
    sized = size_at_least(event, sample)
    variable = sized[0] if sized else excess(event)
    return None if variable is None else lam(sample, variable)


def _where_wanted(
    laws: Sequence[Term], propose: Callable[..., Proposals], plain: bool
) -> list[Trigger]:
    """In a generating function, in an event and, for its second moment, in a square.

    Without `plain`, a tail or a moment of equally weighted draws is left to other lemmas.
    """

    def unless_plain(**matched: Term) -> Proposals:
        sample, body = unbind(matched["W"])
        if plain or not linear_in_draws(body, sample, matched["X"]):
            yield from propose(**matched)

    askers: list[Callable[[Term], Term]] = (
        [E] if iid in laws or between in laws else [E, integrable]
    )

    def of_size(goal: Term, **matched: Term) -> Proposals:
        if goal.op in ops.ORDERS:
            yield from unless_plain(**matched)

    def of_event(A: Term, **matched: Term) -> Proposals:
        if (variable := in_event(A)) is not None:
            yield from unless_plain(W=variable, **matched)

    return [
        *(when(*laws, of(exp(W)), cost=0, propose=propose, apart=True) for of in askers),
        when(*laws, Pr(A), cost=0, propose=of_event, apart=True),
        *(when(*laws, E(each), cost=0, propose=of_size, apart=True) for each in (W**2, abs(W))),
    ]


def _source(
    name: str, laws: list[Term], centre: Term, each: Term, *reasons: Reason, plain: bool = True
) -> Result:
    """A weighted sum of draws with these laws has `each` times its squared weights for a proxy."""
    whole = at_centre(weighted(), centre)

    def propose(X: Term, W: Term, **matched: Term) -> Proposals:
        sample, body = unbind(W)
        if found := weights_of(body, sample, X):
            index, weight = unbind(found.weights)
            scale = each.subs({old: matched[old.name] for old in each.free})
            variance = scale * tidy(sum_range(index, found.first, found.last, weight**2))
            yield {"f": found.weights, "m": found.first, "j": found.last, "v": variance}

    known = have(proxy(whole, each * squares()), by=reasons)
    steps = [step for step in reasons if isinstance(step, Claiming)]
    larger = weakened(Y=random(whole), Z=random(whole), v=each * squares(), z=v)
    return topic.fact(
        name,
        TITLE if b in each.free else MULTIPLY,
        proxy(whole) & _ones,
        [*laws, *in_order, implies(_ones, each * squares() <= v)],
        by=[*steps, known, larger, counted(m=m)],
        use=_where_wanted(laws, propose, plain),
    )


independent_proxy = _source(
    "independent-proxy", [independent, between], MEANS, _quarter, bounded_proxy(g=MEANS)
)
martingale_proxy = _source(
    "martingale-proxy",
    [martingale, between],
    NO_MEAN,
    _quarter,
    have(at_centre(centred, NO_MEAN), by=independence.martingale_mean),
    bounded_proxy(g=NO_MEAN),
)
iid_proxy = _source(
    "iid-proxy",
    [iid],
    ONE_MEAN,
    _quarter,
    iid_between(a=a),
    independence.iid_centred(m=m),
    bounded_proxy(g=ONE_MEAN),
    plain=False,
)
subgaussian_proxy = _source(
    "subgaussian-sum", [independent, _each_subgaussian], NO_MEAN, c**2, _subgaussian_proxy(c=c)
)

_subgaussian = SUBGAUSSIAN(Z.args[0], c)


def _multiple(Z: Term, W: Term, **_: Term) -> Proposals:
    sample, body = unbind(W, [Z])
    random_parts = {monomial: c for monomial, c in expand(body, sample).items() if monomial}
    if [*random_parts] == [(open_with(Z, sample),)]:
        yield {"b": next(iter(random_parts.values()))}


topic.fact(
    "subgaussian-multiple",
    SUB_GAUSSIAN,
    proxy(b * Z, b**2 * c**2),
    [_subgaussian],
    by=scaled(Y=random(Z), c=b, v=c**2),
    use=[
        *_where_wanted([_subgaussian], _multiple, plain=True),
        when(_subgaussian, cost=0, propose=lambda: [{"b": 1}]),
    ],
)


def _chord(name: str, law: Term, in_range: Result) -> None:
    draw, value = X[m](omega), (b - a) * exp(y * X[m](omega))
    slope, height = exp(y * b) - exp(y * a), b * exp(y * a) - a * exp(y * b)
    always = for_any(
        [omega], have(value <= slope * draw + height, by=[in_range(m=m), below_chord(z=draw)])
    )
    reasons = [
        moments.monotone(Y=random(value), Z=random(slope * draw + height)),
        moments.combined(b - a, exp(y * draw)),
        moments.affine(Y=X[m], c=slope, d=height),
    ]

    def propose(X: Term, W: Term, goal: Term) -> Proposals:
        sample, body = unbind(W)
        line = linear_in_draws(body, sample, X)
        means = {part for part in goal.subterms() if part.op is ops.EXPECTATION}
        if line and line.count == ONE and len(means) > 1:
            yield {"m": line.first, "y": line.slope}

    topic.fact(
        name,
        "the exponential lies below its chord",
        (b - a) * E(exp(y * draw)) <= slope * E(draw) + height,
        [law, m >= 0],
        by=[always, *reasons],
        use=when(law, E(exp(W)), propose=propose),
    )


_chord("iid-below-chord", iid, draw_in_range)
_chord("draw-below-chord", between, each_in_range)
