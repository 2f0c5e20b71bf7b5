"""Hoeffding's lemma, without calculus.

For a coin, the bound at 2x is the product of two bounds at x, the second for the tilted coin. Each
doubling halves what the constant has in excess of 1/8.
"""

from ....symbols import eq, exp, forall, implies, log, omega
from ....tactics import Instance, Proof, Reason, for_any, have, induct, suppose
from ....tactics.proposals.random_terms import ONE, TWO
from ....terms import Term, as_term
from ....terms.build import floor
from ...topic import ProverTopic
from ..scalars.elementary import (
    exp_against_log,
    exp_monotone,
    exp_sum,
    exp_tangent,
    integers,
    log_exp,
    log_monotone,
)
from ..scalars.tangents import exp_below_wide_parabola, exp_convex, log_above_fraction
from ..sequences.limit_laws import at
from ..variables import b, c, j, x, y, z
from . import integrability, moments
from .bounded_variables import Y, Z, a
from .events import random, surely
from .integrability import integrable
from .moments import E

topic = ProverTopic("Hoeffding's lemma", after=moments.topic)
TITLE = "Hoeffding's lemma"
_EIGHTH = as_term(1) / 8
_chance = [c >= 0, c <= 1]

times = topic.fact("times-nonnegative", "multiplying", c * x <= c * y, [c >= 0, x <= y])
_divided = topic.fact(
    "divided-line", "dividing", x <= y + b / c * z, [c > 0, c * x <= c * y + b * z]
)
product_below = topic.corollary(
    "product-below-exponential",
    a * b <= exp(z),
    [a <= exp(x), b >= 0, b <= exp(y), x + y <= z],
    by=[exp_sum(x=x), exp_monotone(x=x + y, y=z), have(a * b <= exp(x) * exp(y))],
)


def _coin(chance: Term, rate: Term) -> Term:
    """The moment generating function of a coin."""
    return ONE - chance + chance * exp(rate)


def _within(chance: Term, rate: Term, constant: object) -> Term:
    return _coin(chance, rate) <= exp(chance * rate + as_term(constant) * rate**2)


@topic.supporting("coin-roughly", TITLE, _within(c, x, 1), [*_chance, x >= 0])
def _roughly() -> Proof:
    claim, exponent = _within(c, x, 1), c * x + x**2
    line = have(_coin(c, x) <= 1 + exponent, by=exp_below_wide_parabola(x=x))
    yield suppose([x <= 1], line, have(claim, by=[line, exp_tangent(x=exponent)]))
    yield suppose([x >= 1], have(claim, by=exp_monotone(y=exponent)))


_tilted = eq(y * _coin(c, x), c * exp(x))
_tilt_is_small = topic.fact(
    "coin-tilt-by-root",
    TITLE,
    y - c <= x / 4,
    [*_chance, z >= 1, eq(y * (1 - c + c * z**2), c * z**2), as_term(4) * (z - 1) <= x * (z + 1)],
    steps=lambda: [
        most := have((y - c) * (z + 1) <= z - 1),
        have(y - c <= x / 4, by=most),
    ],
)


@topic.supporting(
    "coin-doubled",
    TITLE,
    _within(c, TWO * x, z / 2 + _EIGHTH / 2),
    [*_chance, x >= 0, _tilted, _within(c, x, z), _within(y, x, z)],
)
def _doubled() -> Proof:
    root = exp(x / 2)
    reasons = [log_above_fraction(x=root), log_exp(x=x / 2)]
    yield (slope := have(as_term(4) * (root - 1) <= x * (root + 1), by=reasons))
    yield (
        tilt := have(y - c <= x / 4, by=[slope, exp_sum(x=x / 2, y=x / 2), _tilt_is_small(z=root)])
    )
    yield (split := have(eq(_coin(c, TWO * x), _coin(y, x) * _coin(c, x)), by=exp_sum(y=x)))
    low, high = y * x + z * x**2, c * x + z * x**2
    exponent = 2 * c * x + (2 * z + 2 * _EIGHTH) * x**2
    yield (small := have(low + high <= exponent, by=tilt))
    both = product_below(a=_coin(y, x), b=_coin(c, x), x=low, y=high, z=exponent)
    yield have(_doubled.claim, by=[split, small, both])


@topic.supporting(
    "archimedes", "Archimedes' principle", y <= 0, [forall(j, implies(j >= 1, y <= x / j))]
)
def _archimedes() -> Proof:
    count = floor(abs(x) / y) + 1
    large = have((count >= 1) & (count * y > x), by=integers(m=0, n=count))
    one = have(y <= x / count, by=[large, *at(_archimedes.given[0], count)])
    yield suppose([y > 0], large, one, have(y <= 0, by=[large, one]))


def _always(count: Term) -> Term:
    usual = (c >= 0) & (c <= 1) & (x >= 0)
    return forall(c, forall(x, implies(usual, _within(c, x, _EIGHTH + 1 / count))))


@topic.supporting("coin-nearly", TITLE, _always(j), [j >= 1])
def _nearly() -> Proof:
    usual, constant = [(c >= 0) & (c <= 1) & (x >= 0)], _EIGHTH + 1 / j

    def weakened(before: object, after: Term) -> list[Instance]:
        return [exp_monotone(x=c * x + as_term(before) * x**2, y=c * x + after * x**2)]

    start = have(_within(c, x, _EIGHTH + 1), by=[_roughly(c=c), *weakened(1, _EIGHTH + 1)])
    yield (base := suppose(usual, start, fixing=[c, x]))
    tilted, halved = c * exp(x / 2) / _coin(c, x / 2), constant / 2 + _EIGHTH / 2
    is_chance = have((tilted >= 0) & (tilted <= 1) & _tilted.subs({y: tilted, x: x / 2}))
    halves = [
        have(_within(each, x / 2, constant), by=[is_chance, *at(_always(j), each, x / 2)])
        for each in (c, tilted)
    ]
    whole = have(
        _within(c, x, halved), by=[is_chance, *halves, _doubled(x=x / 2, y=tilted, z=constant)]
    )
    better = _EIGHTH + 1 / (j + 1)
    last = have(_within(c, x, better), by=[whole, *weakened(halved, better)])
    step = suppose(usual, is_chance, *halves, whole, last, fixing=[c, x])
    yield (each := induct(j, _always(j), step, start=1, base=base))
    yield have(_always(j), by=[each, *at(each.conclusion, j)])


@topic.supporting("coin-upwards", TITLE, _within(c, x, _EIGHTH), [*_chance, x >= 0])
def _upwards() -> Proof:
    value, exponent = _coin(c, x), c * x + _EIGHTH * x**2
    excess, nearly = log(value) - exponent, exponent + x**2 / j
    yield (positive := have(value > 0))
    one = have(value <= exp(nearly), by=[_nearly(j=j), *at(_always(j), c, x)])
    logs: list[Reason] = [one, positive, log_monotone(x=value, y=exp(nearly)), log_exp(x=nearly)]
    yield (each := suppose([j >= 1], one, have(excess <= x**2 / j, by=logs), fixing=[j]))
    yield (none := have(excess <= 0, by=[each, _archimedes(y=excess, x=x**2)]))
    yield have(_upwards.claim, by=[none, positive, exp_against_log(x=exponent, y=value)])


@topic.supporting("coin-generating-function", TITLE, _within(c, x, _EIGHTH), _chance)
def _of_coin() -> Proof:
    claim, mirrored = _within(c, x, _EIGHTH), _within(ONE - c, -x, _EIGHTH)
    yield suppose([x >= 0], have(claim, by=_upwards(c=c)))
    value, bound = mirrored.args
    back = product_below(a=value, x=bound.args[0], b=exp(x), y=x, z=claim.args[1].args[0])
    same = have(eq(value * exp(x), claim.args[0]), by=exp_sum(y=-x))
    yield suppose([x <= 0], same, have(claim, by=[same, _upwards(c=1 - c, x=-x), back]))


_gauss = exp(y**2 * (b - a) ** 2 / 8)
_slope = (exp(y * b) - exp(y * a)) / (b - a)


@topic.supporting(
    "two-point-generating-function",
    TITLE,
    b * exp(y * a) - a * exp(y * b) <= (b - a) * _gauss,
    [a <= 0, b >= 0, a < b],
)
def _of_two_points() -> Proof:
    chance, rate = -a / (b - a), y * (b - a)
    value, bound = _within(chance, rate, _EIGHTH).args
    yield (coin := have(value <= bound, by=_of_coin(c=chance, x=rate)))
    yield (small := have(bound.args[0] + y * a <= _gauss.args[0]))
    moved = product_below(a=value, x=bound.args[0], b=exp(y * a), y=y * a, z=_gauss.args[0])
    yield (scaled := have(value * exp(y * a) <= _gauss, by=[coin, small, moved]))
    ends = b * exp(y * a) - a * exp(y * b)
    yield (same := have(eq(ends, (b - a) * (value * exp(y * a))), by=exp_sum(x=y * a, y=rate)))
    yield have(
        _of_two_points.claim, by=[same, scaled, times(c=b - a, x=value * exp(y * a), y=_gauss)]
    )


@topic.supporting(
    "exponential-below-chord",
    "the exponential is convex",
    (b - a) * exp(y * z) <= (z - a) * exp(y * b) + (b - z) * exp(y * a),
    [a <= z, z <= b],
)
def below_chord() -> Proof:
    for weight, end in ((z - a, b), (b - z, a)):
        tangent = exp(y * z) * (1 + y * end - y * z)
        reasons = [exp_convex(x=y * end, y=y * z), times(c=weight, x=tangent, y=exp(y * end))]
        yield have(weight * tangent <= weight * exp(y * end), by=reasons)


@topic.supporting(
    "exponential-below-line",
    TITLE,
    exp(y * z) <= _gauss + _slope * z,
    [a <= 0, b >= 0, a <= z, z <= b],
)
def _below_line() -> Proof:
    claim, value = _below_line.claim, exp(y * z)
    rise = exp(y * b) - exp(y * a)
    chord = have(
        (b - a) * value <= (b - a) * _gauss + rise * z, by=[below_chord(z=z), _of_two_points(y=y)]
    )
    divided = _divided(c=b - a, x=value, y=_gauss, b=rise, z=z)
    yield suppose([a < b], chord, have(claim, by=[chord, divided]))
    nothing = have(eq(z, 0))
    yield suppose([b <= a], nothing, have(claim, by=[nothing, exp_monotone(x=0, y=_gauss.args[0])]))


@topic.supporting(
    "hoeffding-lemma-weighted",
    TITLE,
    integrable(Y * exp(y * Z)) & (E(Y * exp(y * Z)) <= E(Y) * _gauss),
    [integrable(Y), surely((Y >= 0) & (a <= Z) & (b >= Z)), a <= 0, b >= 0, eq(E(Y * Z), 0)],
)
def weighted_lemma() -> Proof:
    value, line = Y * exp(y * Z), _gauss * Y + _slope * (Y * Z)
    reasons = [_below_line(z=Z), times(c=Y, x=exp(y * Z), y=_gauss + _slope * Z)]
    yield (above := for_any([omega], have((value >= 0) & (value <= line), by=reasons)))
    closure = integrability.closure(W=random(Y * Z), c=b - a, Y=random(Y), Z=random(Y))
    yield (product := have(integrable(Y * Z), by=closure))
    parts = [
        integrability.combined(_slope, Y * Z),
        integrability.combined(_gauss, Y, _slope * (Y * Z)),
    ]
    yield (finite := have(integrable(line), by=[product, *parts]))
    smaller = integrability.between_zero_and(Y=random(line), Z=random(value))
    yield (defined := have(integrable(value), by=[above, finite, smaller]))
    order = moments.monotone(Y=random(value), Z=random(line))
    yield (less := have(E(value) <= E(line), by=[above, finite, defined, order]))
    parts = [moments.combined(_slope, Y * Z), moments.combined(_gauss, Y, _slope * (Y * Z))]
    yield have(E(value) <= E(Y) * _gauss, by=[less, *parts])
