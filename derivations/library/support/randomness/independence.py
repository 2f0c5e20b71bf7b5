"""Independent variables and martingale differences: products, and the variance of a sum."""

from collections.abc import Callable, Sequence
from typing import Any

from ....kernel import normal_form
from ....symbols import eq, exp, implies, larger, omega, sequence, sum_range
from ....tactics import (
    Instance,
    Proof,
    Proposals,
    Reasons,
    Step,
    for_any,
    have,
    induct,
    suppose,
    when,
)
from ....tactics.proposals.random_terms import ONE, ZERO, expand, linear_in_draws, times
from ....tactics.proposals.weighted_draws import offset_of, positions_in, weights_of
from ....tactics.rewriting import replaced
from ....terms import BOOL, Term, Var, as_term, lam, ops, substitute, unbind
from ....terms.build import floor
from ...topic import ProverTopic, Result
from ..scalars.elementary import floor_bounds, integers
from ..sequences.range_sums import range_sum_congruent, sum_last, throughout
from ..variables import c, f, g, j, l, m, q
from . import bounded_variables, integrability, moments
from .bounded_variables import W, X, Y, Z, d, iid, t
from .events import A, B, C, Pr, random, surely
from .integrability import first_term, integrable
from .moments import E, combined, congruent, count, first_draw, indicates, mean, run, variance

topic = ProverTopic("Independence", after=moments.topic)
D = Var("D", sequence(BOOL))
independent, martingale = ops.INDEPENDENT(X), ops.MARTINGALE(X)
# Either way, what came before does not move the mean of the next one.
uncorrelated = independent | martingale
in_order = [m >= 0, j >= m - 1]
FUNCTION = "it is a function of those draws"
ADD_UP = "the variances of uncorrelated variables add up"


def determined(variable: object, among: Term = D[t]) -> Term:
    return ops.DETERMINED(random(variable), X, lam(t, among))


def increment(position: Term) -> Term:
    return f[position] * (X[position](omega) - g[position])


def weighted(last: Term = j) -> Term:
    """Σ f_t (X_t − g_t), from t = m on."""
    return sum_range(t, m, last, increment(t))


def squares(last: Term = j) -> Term:
    return sum_range(t, m, last, f[t] ** 2)


def up_to_the_last(claim: Callable[[Term], Term], *steps: Step) -> Proof:
    """The steps lead from the claim about the terms up to l to that about one more."""
    onwards = suppose([l + 1 <= j], *steps)
    base = [
        each(c=value)
        for each in (moments.constant, integrability.constant)
        for value in (0, exp(0))
    ]
    yield (always := induct(l, implies(l <= j, claim(l)), onwards, start=m - 1, base=base))
    yield have(claim(j), by=always)


iid_independent = topic.axiom(
    "iid-independent", "the draws are independent", use=when(iid, cost=0), routine=True
)
factorises = topic.axiom("independent-product", iid_independent.title)
_orthogonal = topic.axiom(
    "martingale-orthogonal", "a martingale difference has mean 0 given the past"
)
_borel = topic.axiom("borel-functions", FUNCTION)


def _rule(
    name: str,
    shape: Term,
    needs: Term | None,
    reasons: Reasons,
    propose: Callable[..., Proposals] | None = None,
) -> Result:
    claim = determined(shape) if needs is None else implies(needs, determined(shape))
    use = when(determined(W if propose else shape), cost=0, propose=propose)
    return topic.fact(f"determined-{name}", FUNCTION, claim, by=reasons, use=use, routine=True)


def _of(first: object, second: object = 0) -> Instance:
    return _borel(Y=random(first), Z=random(second))


def _factors(W: Term) -> Proposals:
    sample, body = unbind(W)
    if body.op is ops.MUL and all(sample in factor.free for factor in body.args):
        yield {"Y": lam(sample, body.args[0]), "Z": lam(sample, body.args[1])}
    elif body.op is ops.POW and body.args[1] in map(as_term, range(3, 9)):
        lower = body.args[0] ** (body.args[1].value - 1)
        yield {"Y": lam(sample, body.args[0]), "Z": lam(sample, lower)}


_both = determined(Y) & determined(Z)
_rule("constant", c, None, _borel(c=c))
_rule("draw", X[m](omega), (m >= 0) & D[m], _borel(m=m))
_combination = _rule("combination", c * Y + Z, _both, [_of(c, Y), _of(c * Y, Z)], first_term)
_rule("product", Y * Z, _both, _of(Y, Z), _factors)
of_exponential = _rule("exponential", exp(Y), determined(Y), _of(Y))
_rule("floor", floor(Y), determined(Y), _of(Y))
_rule("maximum", larger(Y, Z), _both, _of(Y, Z))
_rule("size", abs(Y), determined(Y), [_of(Y, -Y), _of(-1, Y)])
determined_equal = topic.fact(
    "determined-equal",
    FUNCTION,
    determined(Z),
    [surely(eq(Y, Z)), determined(Y)],
    by=have(eq(Z.args[0], Y.args[0])),
)

grows = topic.fact(
    "weighted-sum-last",
    sum_last.title,
    surely(eq(weighted(l) + increment(l + 1), weighted(l + 1))),
    [l >= m - 1],
)


@topic.supporting("determined-sum", FUNCTION, determined(weighted(), t < q), [*in_order, j < q])
def past_sum() -> Proof:
    longer, past = weighted(l) + increment(l + 1), lam(t, t < q)
    one = have(determined(increment(l + 1), t < q))
    added = _combination(c=1, Y=random(weighted(l)), Z=random(increment(l + 1)), D=past)
    same = determined_equal(Y=random(longer), Z=random(weighted(l + 1)), D=past)
    step = have(determined(weighted(l + 1), t < q), by=[one, added, grows(l=l), same])
    yield from up_to_the_last(lambda last: determined(weighted(last), t < q), one, step)


def _apart(X: Term, W: Term) -> Proposals:
    """The factors that speak of the first draw, and the others."""
    sample, body = unbind(W)
    match list(expand(body, sample).items()):
        case [(factors, weight)] if weight == ONE and factors[1:]:
            used = [positions_in(factor, X) for factor in factors]
            first = [x for x, at in zip(factors, used, strict=True) if at == used[0]]
            others = [x for x in factors if x not in first]
            if others and (among := _among(used[0], positions_in(times(*others), X))):
                yield {
                    "Y": lam(sample, times(*first)),
                    "Z": lam(sample, times(*others)),
                    "D": among,
                }


def _among(some: Sequence[Term], others: Sequence[Term]) -> Term | None:
    if not some or not others or {*some} & {*others} or any(x.loose for x in (*some, *others)):
        return None
    position = Var("(position)", t.sort)
    cases = [eq(position, each) for each in some]
    return lam(position, ops.OR(*cases) if cases[1:] else cases[0])


_separate = determined(Y) & determined(Z, ~D[t])
topic.corollary(
    "independent-factors",
    implies(_separate & integrable(Y) & integrable(Z), factorises.claim),
    [independent],
    by=factorises(D=D),
    use=[when(independent, of(W), cost=0, propose=_apart) for of in (E, integrable)],
)


def _step(level: Term) -> Term:
    """1 from 0 on, and 0 below."""
    return ONE + floor(larger(-1, -larger(-level, 0)))


step_values = topic.fact(
    "step-values",
    "rounding",
    indicates(_step(c), c >= 0),
    by=[
        floor_bounds(x=_step(c).args[1].args[0]),
        integers(m=0, n=_step(c)),
        integers(m=-1, n=_step(c)),
        integers(m=_step(c), n=1),
    ],
)
_negative = larger(-Y, 0)
_clipped = larger(-1, -_negative)
_rule(
    "step",
    _step(Y),
    determined(Y),
    [
        _of(-1, Y),
        _of(-Y),
        _of(-1, _negative),
        _of(-1, -_negative),
        _of(_clipped),
        _of(1, floor(_clipped)),
    ],
)


def _two_events(X: Term, C: Term) -> Proposals:
    sample, event = unbind(C)
    if event.op is ops.AND and len(event.args) == 2 and all(x.op in ops.ORDERS for x in event.args):
        among = _among(*(positions_in(part, X) for part in event.args))
        if among and all(part.args[0].sort.is_scalar for part in event.args):
            parts = zip("ABYZ", [*event.args, *map(_indicator, event.args)], strict=True)
            yield {"D": among} | {name: lam(sample, part) for name, part in parts}


def _indicator(comparison: Term) -> Term:
    left, right = comparison.args
    gap = left - right if comparison.op in (ops.GE, ops.LT) else right - left
    return _step(gap) if comparison.op in (ops.GE, ops.LE) else ONE - _step(gap)


topic.corollary(
    "step-indicates", by=step_values, use=when(independent, _step(c), cost=0, quiet=True)
)
topic.fact(
    "independent-events",
    iid_independent.title,
    eq(Pr(A & B), Pr(A) * Pr(B)),
    [independent, _separate, surely(indicates(Y, A)), surely(indicates(Z, B))],
    by=[
        factorises(D=D),
        *(
            moments.indicator_mean(Y=random(variable), A=random(event))
            for variable, event in ((Y, A), (Z, B), (Y * Z, A & B))
        ),
    ],
    use=when(independent, Pr(C), cost=0, propose=_two_events, apart=True),
)

_next = X[q](omega)
martingale_mean = topic.corollary(
    "martingale-mean",
    eq(E(_next), 0),
    [martingale, q >= 0, integrable(_next)],
    by=_orthogonal(n=q, Y=random(1)),
    use=when(martingale, E(_next), cost=0),
)


def _latest(X: Term, W: Term) -> Proposals:
    """Each factor that is a draw, as the one that comes after all the others."""
    sample, body = unbind(W)
    match list(expand(body, sample).items()):
        case [(factors, weight)] if weight == ONE and factors[1:]:
            for factor in factors:
                line = linear_in_draws(factor, sample, X)
                others = times(*(other for other in factors if other is not factor))
                if line and line.count == ONE and line.first not in positions_in(others, X):
                    yield {"n": line.first, "Y": lam(sample, others)}


topic.corollary(
    "martingale-product",
    implies(determined(Y, t < q) & integrable(Y * _next), eq(E(Y * _next), 0)),
    [martingale, q >= 0],
    by=_orthogonal(n=q, Y=random(Y)),
    use=when(
        martingale,
        E(W),
        cost=0,
        propose=lambda X, W: ({"q": each["n"], "Y": each["Y"]} for each in _latest(X, W)),
    ),
)


@topic.supporting(
    "uncorrelated-with-past",
    "what came before does not move the mean",
    eq(E(Y * (_next - c)), 0),
    [
        uncorrelated,
        q >= 0,
        eq(E(_next), c),
        determined(Y, t < q),
        integrable(Y**2),
        integrable(_next**2),
    ],
)
def orthogonal() -> Proof:
    roots = [integrability.root(Y=random(each)) for each in (Y, _next)]
    reasons = [*roots, integrability.product(Y=random(Y), Z=X[q])]
    yield (means := have(integrable(Y) & integrable(_next) & integrable(Y * _next), by=reasons))
    claim = eq(E(Y * _next), E(Y) * E(_next))
    laws = [
        factorises(Y=random(Y), Z=X[q], D=lam(t, t < q)),
        _orthogonal(n=q),
        martingale_mean(q=q),
    ]
    yield (product := have(claim, by=[means, *laws]))
    yield have(orthogonal.claim, by=[product, combined(-c, Y, Y * _next)])


centred = throughout(eq(g[t], E(X[t](omega))))
_square_integrable = throughout(integrable(X[t](omega) ** 2))


def spread(last: Term = j) -> Term:
    return sum_range(t, m, last, f[t] ** 2 * E((X[t](omega) - g[t]) ** 2))


def _pythagoras(last: Term) -> Term:
    whole = weighted(last)
    return integrable(whole**2) & eq(E(whole), 0) & eq(E(whole**2), spread(last))


@topic.supporting(
    "orthogonal-sum", ADD_UP, _pythagoras(j), [uncorrelated, *in_order, centred, _square_integrable]
)
def pythagoras() -> Proof:
    past, draw, weight, longer = weighted(l), X[l + 1](omega), f[l + 1], weighted(l + 1)
    error, both = draw - g[l + 1], past + increment(l + 1)
    known = have(integrable(draw**2) & eq(g[l + 1], E(draw)))
    split = have(grows.claim, by=grows(l=l))
    reasons: list[Instance] = [
        integrability.square_of_line(Y=X[l + 1], c=weight, d=-weight * g[l + 1]),
        integrability.square_of_sum(Y=random(past), Z=random(increment(l + 1))),
        integrability.equal(Y=random(both**2), Z=random(longer**2)),
    ]
    finite = have(integrable(longer**2), by=[known, split, *reasons])
    reasons = [
        congruent(Y=random(both), Z=random(longer)),
        combined(weight, error, past),
        moments.affine(Y=X[l + 1], c=1, d=-g[l + 1]),
    ]
    no_bias = have(eq(E(longer), 0), by=[known, split, *reasons])
    reasons = [orthogonal(Y=random(past), q=l + 1, c=g[l + 1]), past_sum(j=l, q=l + 1)]
    across = have(eq(E(past * error), 0), by=[known, *reasons])
    reasons = [
        congruent(Y=random(both**2), Z=random(longer**2)),
        combined(2 * weight, past * error, weight**2 * error**2 + past**2),
        combined(weight**2, error**2, past**2),
        sum_last(f=spread().args[2], j=l + 1),
    ]
    added = have(eq(E(longer**2), spread(l + 1)), by=[split, across, *reasons])
    step = have(_pythagoras(l + 1), by=[finite, no_bias, added])
    yield from up_to_the_last(_pythagoras, known, split, finite, no_bias, across, added, step)


_shifted = (weighted() + d) ** 2
shifted_sum = topic.corollary(
    "orthogonal-sum-shifted",
    integrable(_shifted) & eq(E(_shifted), spread() + d**2) & eq(E(weighted() + d), d),
    pythagoras.given,
    by=[
        pythagoras(j=j),
        integrability.square_of_line(Y=random(weighted()), c=1, d=d),
        combined(2 * d, weighted(), weighted() ** 2 + d**2),
        *(
            moments.affine(Y=random(each), c=1, d=e)
            for each, e in ((weighted() ** 2, d**2), (weighted(), d))
        ),
    ],
)

MEANS, ONE_MEAN, NO_MEAN = lam(t, E(X[t](omega))), lam(t, mean), lam(t, ZERO)


def at_centre(statement: Term, centre: Term) -> Term:
    return substitute(statement, {g: centre})


def weighted_sum_in(centre: Term) -> Callable[..., Proposals]:
    """Write a variable as a weighted sum of centred draws, plus d."""

    def propose(X: Term, W: Term, given: Sequence[Term]) -> Proposals:
        sample, body = unbind(W)
        found = weights_of(body, sample, X)
        identical = centre == MEANS and any(fact.op is ops.IID for fact in given)
        if found and found.first != found.last and not identical:
            values = {f: found.weights, m: found.first, j: found.last, bounded_variables.X: X}
            whole = substitute(at_centre(weighted(), centre), values | {omega: sample})
            shift = offset_of(body, sample) - offset_of(whole, sample)
            yield {"f": found.weights, "m": found.first, "j": found.last, "d": shift}

    return propose


def _second_moment(name: str, law: Term, centre: Term, *reasons: Result) -> Result:
    propose = weighted_sum_in(centre)

    def unless_bounded(X: Term, W: Term, given: Sequence[Term]) -> Proposals:
        yield from propose(X, W, given) if integrability.has_unbounded(given) else ()

    return topic.corollary(
        name,
        at_centre(shifted_sum.claim, centre),
        [law, *in_order, _square_integrable],
        by=[shifted_sum(g=centre), *reasons],
        use=[
            when(law, E(W**2), cost=0, propose=propose, apart=True, quiet=True),
            when(law, integrable(W**2), cost=0, propose=unless_bounded, apart=True, quiet=True),
        ],
    )


_second_moment("independent-mean-square", independent, MEANS)
_second_moment("martingale-variance", martingale, MEANS)
_second_moment("martingale-mean-square", martingale, NO_MEAN, martingale_mean, integrability.root)

_of_each = sum_range(t, m, j, f[t] * E(X[t](omega)))
_inside = sum_range(t, m, j, f[t] * X[t](omega))


def _varying_weights(X: Term, W: Term) -> Proposals:
    sample, body = unbind(W)
    found = weights_of(body, sample, X) if body.op is ops.SUM_RANGE else None
    if found and not linear_in_draws(body, sample, X):
        yield {"f": found.weights, "m": found.first, "j": found.last}


weighted_mean = topic.corollary(
    "weighted-mean",
    eq(E(_inside), _of_each),
    by=[
        moments.of_sum(X=lam(t, random(f[t] * X[t](omega)))),
        for_any([t], have(eq(E(f[t] * X[t](omega)), f[t] * E(X[t](omega))), by=moments.linear)),
        range_sum_congruent(f=lam(t, E(f[t] * X[t](omega))), g=_of_each.args[2]),
    ],
    use=[when(law, E(W), cost=0, propose=_varying_weights) for law in (independent, martingale)],
)


def _termwise(
    name: str, law: list[Term], left: Term, right: Term, by: Reasons, **tags: Any
) -> Result:
    """The sums of two terms in t are equal, since the terms are."""
    claim = eq(sum_range(t, m, j, left), sum_range(t, m, j, right))
    each = suppose([(t >= m) & (t <= j)], have(eq(left, right), by=by), fixing=[t])
    terms = range_sum_congruent(f=lam(t, left), g=lam(t, right))
    return topic.fact(name, moments.SAME_LAW, claim, [*law, m >= 0], by=[each, terms], **tags)


def _weighted_means(X: Term, f: Term) -> Proposals:
    """The weights, if this is a weighted sum of the draws' means."""
    index, body = unbind(f)
    average = E(X[index](omega))
    weight = replaced(body, average, ONE)
    if weight != body and normal_form(weight * average) is normal_form(body):
        yield {"f": lam(index, weight)}


_any_sum = sum_range(t, m, j, f[t])
_termwise(
    "iid-weighted-means",
    [iid],
    f[t] * E(X[t](omega)),
    f[t] * mean,
    moments.moments(m=t, k=1),
    use=when(iid, _any_sum, cost=0, quiet=True, propose=_weighted_means),
)
_termwise(
    "martingale-weighted-means",
    [martingale, throughout(integrable(X[t](omega)))],
    f[t] * E(X[t](omega)),
    ZERO,
    martingale_mean(q=t),
    use=when(martingale, _any_sum, cost=0, propose=_weighted_means),
)
same_variance = topic.fact(
    "iid-same-variance",
    moments.SAME_LAW,
    eq(E((X[m](omega) - mean) ** 2), variance(first_draw)) & eq(E(X[m](omega)), mean),
    [iid, m >= 0],
    by=[moments.moments(k=1), moments.moments(k=2), moments.linear],
)
iid_spread = _termwise(
    "iid-weighted-variances",
    [iid],
    f[t] ** 2 * E((X[t](omega) - mean) ** 2),
    f[t] ** 2 * variance(first_draw),
    same_variance(m=t),
)
iid_centred = topic.fact(
    "iid-centred",
    moments.SAME_LAW,
    at_centre(centred, ONE_MEAN),
    [iid, m >= 0],
    by=moments.moments,
)


def _unequally(X: Term, W: Term, given: Sequence[Term]) -> Proposals:
    sample, body = unbind(W)
    if not linear_in_draws(body, sample, X):
        yield from weighted_sum_in(ONE_MEAN)(X, W, given)


_iid_shifted = at_centre(_shifted, ONE_MEAN)
iid_weighted_square = topic.corollary(
    "iid-weighted-square",
    eq(E(_iid_shifted), variance(first_draw) * squares() + d**2),
    [iid, *in_order],
    by=[shifted_sum(g=ONE_MEAN), iid_spread(m=m), iid_centred(m=m), have(_square_integrable)],
    use=when(iid, E(W**2), cost=0, propose=_unequally),
)


def _squared_line(X: Term, W: Term, **_: Term) -> Proposals:
    sample, body = unbind(W)
    if (line := linear_in_draws(body, sample, X)) and line.count != ONE:
        yield {"m": line.first, "l": line.count, "c": line.slope, "d": line.offset}


_last = m + count - 1
mean_square = topic.fact(
    "iid-mean-square",
    "the variances of independent draws add up",
    eq(E((c * run + d) ** 2), c**2 * count * variance(first_draw) + (c * count * mean + d) ** 2),
    [iid, m >= 0, count >= 0],
    by=[
        iid_weighted_square(f=lam(t, c), j=_last, d=d + sum_range(t, m, _last, c * mean)),
        moments.mean_of_sum(m=m),
    ],
    use=when(iid, E(W**2), cost=0, propose=_squared_line),
)
