"""Which variables have a mean: the bounded ones, and what is made from those that have one."""

from collections.abc import Callable, Sequence

from ....symbols import eq, exists, implies, larger, omega, smaller, sum_range
from ....tactics import (
    Instance,
    Proof,
    Proposals,
    Trigger,
    for_any,
    have,
    induct,
    pick,
    suppose,
    when,
)
from ....tactics.proposals.random_terms import ONE, expand, put_together, times
from ....tactics.proposals.weighted_draws import extent_of
from ....terms import Term, lam, open_with, ops, unbind
from ....terms.build import maximum
from ....theories.laws import EACH_SUBGAUSSIAN, INDEPENDENT_SUBGAUSSIAN, SUBGAUSSIAN
from ...topic import ProverTopic, Result
from ...upper_limits import finite_maximum
from ..sequences.range_sums import throughout
from ..sequences.sum_bounds import term_at_most_total
from ..variables import c, f, j, l, m
from . import bounded_variables
from .bounded_variables import W, X, Y, Z, bounded, d, sums_in, t, total
from .events import random, surely

topic = ProverTopic("Integrable variables", after=bounded_variables.topic)
TITLE = "the variable has a mean"
_UNBOUNDED = (ops.INTEGRABLE, SUBGAUSSIAN, EACH_SUBGAUSSIAN, INDEPENDENT_SUBGAUSSIAN)


def integrable(variable: Term) -> Term:
    return ops.INTEGRABLE(random(variable))


def first_term(W: Term) -> Proposals:
    """Take one term off a polynomial in random variables."""
    sample, body = unbind(W)
    rest = dict(expand(body, sample))
    monomial = next(filter(None, rest), None)
    if monomial is not None:
        weight, term = rest.pop(monomial), times(*monomial)
        if rest or weight != ONE or term != body:
            yield {"c": weight, "Y": lam(sample, term), "Z": lam(sample, put_together(rest))}


def has_unbounded(given: Sequence[Term]) -> bool:
    return any(part.op in _UNBOUNDED for fact in given for part in fact.subterms())


def _if_unbounded(shape: Term, propose: Callable[[Term], Proposals] | None = None) -> Trigger:
    """Where everything is bounded, the rules for that are quicker."""

    def values(given: Sequence[Term], **matched: Term) -> Proposals:
        if has_unbounded(given):
            yield from propose(matched["W"]) if propose else [{}]

    return when(integrable(shape), cost=0, propose=values)


closure = topic.axiom("integrable", TITLE)
constant = topic.corollary(
    "integrable-constant",
    integrable(c),
    by=closure(c=c),
    use=when(cost=0, quiet=True),
    routine=True,
)


def _dominated(variable: Term, scale: object, first: Term, second: Term) -> Instance:
    return closure(W=random(variable), c=scale, Y=random(first), Z=random(second))


def _rule(name: str, shape: Term, needs: list[Term], reason: Instance, *use: Trigger) -> Result:
    """What is needed stays in the conclusion, so that the search chains these by logic alone."""
    wanted = ops.AND(*map(integrable, needs)) if needs[1:] else integrable(needs[0])
    return topic.corollary(
        f"integrable-{name}", implies(wanted, integrable(shape)), by=reason, use=use
    )


below = topic.corollary(
    "integrable-below",
    implies(integrable(Y), integrable(Z)),
    [surely(abs(Z) <= abs(Y))],
    by=_dominated(Z, 1, Y, Y),
)
equal = topic.corollary(
    "integrable-equal",
    implies(integrable(Y), integrable(Z)),
    [surely(eq(Y, Z))],
    by=below(Y=random(Y), Z=random(Z)),
)
between_zero_and = topic.corollary(
    "integrable-between",
    implies(integrable(Y), integrable(Z)),
    [surely((Z >= 0) & (Z <= Y))],
    by=below(Y=random(Y), Z=random(Z)),
)
_combination = _rule(
    "combination",
    c * Y + Z,
    [Y, Z],
    _dominated(c * Y + Z, abs(c) + 1, Y, Z),
    _if_unbounded(W, first_term),
)


def combined(weight: object, first: Term, second: object = 0) -> Instance:
    return _combination(c=weight, Y=random(first), Z=random(second))


line = _rule("line", c * Y + d, [Y], combined(c, Y, d))
size = _rule("size", abs(Y), [Y], _dominated(abs(Y), 1, Y, Y), _if_unbounded(abs(Y)))
for _name, _shape in (("maximum", larger(Y, Z)), ("minimum", smaller(Y, Z))):
    _rule(_name, _shape, [Y, Z], _dominated(_shape, 1, Y, Z), _if_unbounded(_shape))
root = topic.corollary(
    "integrable-root",
    implies(integrable(Y**2), integrable(Y)),
    by=_dominated(Y, 1, Y**2, ONE),
    use=when(integrable(Y**2), cost=0, quiet=True),
)
product = _rule(
    "product", Y * Z, [Y**2, Z**2], _dominated(Y * Z, 1, Y**2, Z**2), _if_unbounded(Y * Z)
)
square_of_sum = _rule(
    "square-of-sum", (Y + Z) ** 2, [Y**2, Z**2], _dominated((Y + Z) ** 2, 2, Y**2, Z**2)
)
square_of_line = _rule(
    "square-of-line",
    (c * Y + d) ** 2,
    [Y**2],
    _dominated((c * Y + d) ** 2, 2 * (c**2 + 1), Y**2, d**2),
)


@topic.supporting(
    "bounded-integrable",
    TITLE,
    implies(bounded(W), integrable(W)),
    use=when(integrable(W), cost=0),
    routine=True,
)
def if_bounded() -> Proof:
    size = pick(d, surely(abs(W) <= d))
    yield suppose([bounded(W)], size, have(integrable(W), by=below(Y=random(d), Z=random(W))))


_each = throughout(integrable(X[t](omega)))


@topic.supporting(
    "integrable-range-sum",
    TITLE,
    implies(_each, integrable(total())),
    use=_if_unbounded(W, sums_in),
)
def of_sum() -> Proof:
    so_far, term, longer = total(last=l), X[l + 1](omega), total(last=l + 1)
    reasons = [combined(1, so_far, term), equal(Y=random(so_far + term), Z=random(longer))]
    one = have(integrable(term))
    step = suppose([l + 1 <= j], one, have(integrable(longer), by=[one, *reasons]))
    always = induct(l, implies(l <= j, integrable(so_far)), step, start=m - 1)
    empty = equal(Y=random(0), Z=random(total()))
    yield suppose([_each], always, have(integrable(total()), by=[always, empty]))


def largest(terms: Term) -> Term:
    return maximum(t, (m <= t) & (t <= j), open_with(terms, t))


attained = topic.corollary(
    "range-maximum-attained",
    exists(l, (m <= l) & (l <= j) & eq(largest(f), f[l])),
    [m <= j],
    by=finite_maximum(D=lam(t, (m <= t) & (t <= j)), f=f),
)
values = lam(t, X[t](omega))


def maximum_in(W: Term) -> Proposals:
    sample, body = unbind(W)
    if body.op is ops.MAXIMUM and (ends := extent_of(body.args[0])):
        index, term = unbind(body.args[1], [sample])
        if sample not in body.args[0].free:
            yield {"X": lam(index, lam(sample, term)), "m": ends[0], "j": ends[1]}


@topic.supporting(
    "integrable-range-maximum",
    TITLE,
    implies(_each, integrable(largest(values))),
    [m <= j],
    use=when(integrable(W), cost=0, propose=maximum_in),
)
def of_maximum() -> Proof:
    top, sizes = largest(values), sum_range(t, m, j, abs(X[t](omega)))
    best = pick(l, (m <= l) & (l <= j) & eq(top, X[l](omega)), by=attained(f=values))
    one = have(abs(top) <= abs(sizes), by=term_at_most_total(f=lam(t, abs(X[t](omega)))))
    yield (small := for_any([omega], best, one))
    term = have(integrable(abs(X[t](omega))), by=size(Y=X[t]))
    terms = suppose([(t >= m) & (t <= j)], term, fixing=[t])
    reasons = [of_sum(X=lam(t, random(abs(X[t](omega))))), below(Y=random(sizes), Z=random(top))]
    yield suppose([_each], terms, have(integrable(top), by=[terms, small, *reasons]))
