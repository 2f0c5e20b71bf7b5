"""Cauchy–Schwarz and AM–GM for a few numbers, which are too much for z3 from four on."""

import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from operator import add, mul

from ....symbols import sqrt
from ....tactics import Proof, Proposer, Trigger, Weight, calc, have, if_stated
from ....tactics.proposals.factoring import (
    exact_root,
    factors,
    is_constant,
    multiplicands,
    same,
    summands,
)
from ....tactics.views import value_of
from ....terms import Term, Var, as_term, ops
from ...topic import ProverTopic, Result
from ..variables import b, c, x, y, z
from .power_order import power_monotone
from .roots_and_rounding import root_product

topic = ProverTopic("Inequalities", counts_as=Weight.SCALAR_RULE)
CAUCHY_SCHWARZ, MEANS = "the Cauchy–Schwarz inequality", "the AM–GM inequality"
MOST_TERMS = 6
Values = dict[str, Term]


def _row(letter: str, count: int) -> list[Term]:
    return [Var(f"{letter}_{place + 1}") for place in range(count)]


def _named(letter: str, values: Sequence[Term]) -> Values:
    return {f"{letter}_{place + 1}": value for place, value in enumerate(values)}


def _total(parts: Sequence[Term]) -> Term:
    return reduce(add, parts)


def _on_comparisons(propose: Proposer) -> list[Trigger]:
    return [if_stated([shape], 1, propose, quiet=True) for shape in (x <= y, x < y)]


@lru_cache(maxsize=256)
def _sums_in(x: Term, y: Term) -> list[list[Term]]:
    """The whole sums in a comparison of a few plain numbers."""
    names = x.free | y.free
    if len(names) < 3 or not all(name.sort.is_scalar for name in names):
        return []
    parts = [part for part in (x <= y).subterms() if not part.loose]
    inner = {part.args[0] for part in parts if part.op is ops.ADD}
    return [summands(part) for part in parts if part.op is ops.ADD and part not in inner]


@lru_cache(maxsize=256)
def _factorisations(x: Term, y: Term) -> list[tuple[list[Term], list[Term], list[Term]]]:
    """Lists p, q and c for which each c² is the product of its p and q."""
    sums, found = _sums_in(x, y), []
    for first, second in itertools.combinations(sums, 2):
        if len(first) == len(second):
            exact = [exact_root(p * q, 2) for p, q in zip(first, second, strict=True)]
            if all(exact):
                found.append((first, second, list(filter(None, exact))))
    for parts in sums:
        means = [exact_root(part, 2) or sqrt(part) for part in parts]
        if any(
            other != parts and len(other) == len(parts) and same(_total(other), _total(means))
            for other in sums
        ):
            found.append((parts, [as_term(1)] * len(parts), means))
    return found


def _two_terms_steps() -> Proof:
    (p, q, c) = (_row(letter, 2) for letter in "pqc")
    crossed = p[0] * q[1] + p[1] * q[0]
    yield (
        step := have(
            (c[0] * c[1]) ** 2 <= (p[0] * q[0]) * (p[1] * q[1]),
            by=multiplied_bounds(x=c[0] ** 2, y=p[0] * q[0], b=c[1] ** 2, c=p[1] * q[1]),
        )
    )
    yield have(
        crossed >= 2 * c[0] * c[1],
        by=[step, two_means(x=p[0] * q[1], y=p[1] * q[0], z=c[0] * c[1])],
    )


multiplied_bounds = topic.fact(
    "multiplied-bounds",
    "multiplying inequalities",
    x * b <= y * c,
    [x >= 0, b >= 0, x <= y, b <= c],
)
two_means = topic.fact("two-means", MEANS, x + y >= 2 * z, [x >= 0, y >= 0, z**2 <= x * y])
_cauchy_schwarz: dict[int, Result] = {}


def _declare_cauchy_schwarz(count: int) -> Result:
    p, q, c = (_row(letter, count) for letter in "pqc")
    claim = _total(c) ** 2 <= _total(p) * _total(q)

    def steps() -> Proof:
        merged: Values = {}
        for letter, row in zip("pqc", (p, q, c), strict=True):
            merged |= _named(letter, [_total(row[:-1]), row[-1]])
        yield have(
            claim,
            by=[_cauchy_schwarz[count - 1](**_named("p", p[:-1])), _cauchy_schwarz[2](**merged)],
        )

    def propose(x: Term, y: Term) -> Iterator[Values]:
        for first, second, means in _factorisations(x, y):
            if len(means) == count:
                yield _named("p", first) | _named("q", second) | _named("c", means)

    given = [part >= 0 for part in p + q] + [c[at] ** 2 <= p[at] * q[at] for at in range(count)]
    return topic.fact(
        f"cauchy-schwarz-{count}",
        CAUCHY_SCHWARZ,
        claim,
        given,
        steps=steps if count > 2 else _two_terms_steps,
        use=_on_comparisons(propose),
    )


for _count in range(2, MOST_TERMS + 1):
    _cauchy_schwarz[_count] = _declare_cauchy_schwarz(_count)


def _under_roots(x: Term, y: Term) -> Iterator[Values]:
    found = _factorisations(x, y)
    if found and any(part.op is ops.SQRT for part in (x <= y).subterms()):
        for first, second, means in found:
            yield {"x": _total(first), "y": _total(second), "z": _total(means)}


taking_roots = topic.fact(
    "taking-roots",
    "taking square roots",
    (abs(z) <= sqrt(x) * sqrt(y)) & (abs(z) <= sqrt(x * y)),
    [x >= 0, y >= 0, z**2 <= x * y],
    by=root_product,
    use=[if_stated([shape], 1, _under_roots) for shape in (x <= y, x < y)],
)

_means: dict[int, Result] = {}


def _declare_means(count: int) -> Result:
    """The product is at most the power of the mean, and so any root of it at most the mean."""
    p = _row("p", count)
    mean, product, signs = _total(p) / count, reduce(mul, p), [part >= 0 for part in p]
    claim = product <= mean**count
    widened = (((count - 1) * x + y) / count) ** count
    one_more = topic.fact(
        f"one-more-mean-{count}",
        MEANS,
        z * y <= widened,
        [x >= 0, y >= 0, z <= x ** (count - 1)],
        steps=lambda: [calc(z * y).le(x ** (count - 1) * y).le(widened)],
    )

    def multiplied(x: Term, y: Term) -> Iterator[Values]:
        for parts in _sums_in(x, y):
            if len(parts) == count > 2 and set(parts) <= {*multiplicands(x), *multiplicands(y)}:
                yield _named("p", parts)

    def averaged(x: Term, y: Term) -> Iterator[Values]:
        for parts in _sums_in(x, y):
            if len(parts) == count > 2:
                written = [
                    part
                    for part in factors(x)
                    if part.op is ops.POW and value_of(part.args[1]) == Fraction(1, count)
                ]
                exact = exact_root(reduce(mul, parts), count)
                bare = [x / count] if is_constant(x) and summands(y) == parts else []
                yield from (
                    _named("p", parts) | {"z": root}
                    for root in ([exact] if exact else written + bare)
                )

    @topic.supporting(f"means-{count}", MEANS, claim, signs, use=_on_comparisons(multiplied))
    def result() -> Proof:
        before = _total(p[:-1]) / (count - 1)
        fewer = [_means[count - 1](**_named("p", p[:-1]))] if count > 2 else []
        so_far = have(reduce(mul, p[:-1]) <= before ** (count - 1), by=fewer)
        yield so_far
        yield have(claim, by=[so_far, one_more(x=before, y=p[-1], z=reduce(mul, p[:-1]))])

    topic.fact(
        f"means-root-{count}",
        MEANS,
        z <= mean,
        [*signs, z**count <= product],
        by=[result(**_named("p", p)), power_monotone(x=z, z=mean, y=count)],
        use=_on_comparisons(averaged),
    )
    return result


for _count in range(2, MOST_TERMS):
    _means[_count] = _declare_means(_count)
