"""Showing that a random variable is an average of independent draws, from its law alone.

If it has the law of such an average, the sample space can be refined so that the draws exist, and
no other variable changes. Only draws with one or two values are recognised.
"""

from collections import defaultdict
from math import comb

import numpy as np
from flint import fmpq

from ...terms import SAMPLE, App, Term, fresh, lam, open_with, ops
from ...terms.sampling import SAMPLE_MEAN
from .arrays import Value, entries, every, stack
from .numbers import ZERO, Number, Truth, Undecided, has_sign, whole
from .probability import outcomes
from .valuation import Valuation, meaning


def _draw(scope: Valuation, average: Term, count: int) -> tuple[list[Value], Value]:
    """The values of one draw, and its mean, such that this is the average of `count` of them."""
    law: dict[tuple[fmpq, ...], fmpq] = defaultdict(fmpq)
    for weight, value in outcomes(scope, average):
        point = tuple(entries(value))
        if any(type(x) is not fmpq for x in (weight, *point)):
            raise Undecided("a law is not known exactly")
        law[point] += weight
    points = sorted(law)  # along a line, this is the order from one end to the other
    low, high = stack(list(points[0])), stack(list(points[-1]))
    if len(points) == 1 and count >= 1:
        return [low], low
    if len(points) != count + 1 or count < 1:
        raise Undecided("a law is not that of an average of draws with two values")
    chance = sum(law[point] * fmpq(heads, count) for heads, point in enumerate(points))
    for heads, point in enumerate(points):
        weight = comb(count, heads) * chance**heads * (1 - chance) ** (count - heads)
        if law[point] != weight or point != tuple(low + (high - low) * fmpq(heads, count)):
            raise Undecided("a law is not that of an average of draws with two values")
    return [low, high], low + (high - low) * chance


def _shown(*truths: Truth) -> Truth:
    """Other draws might have the same average, so a failure shows nothing."""
    return every(list(truths)) or None


def _picks_from(values: list[Value], mean: Value, law: Value) -> Truth:
    """Whether each draw marks one point, and with these chances."""
    marks = (sorted(value) == [ZERO] * (len(value) - 1) + [1] for value in values)
    return _shown(*marks, *(has_sign(gap, 0) for gap in mean - law))


def _pays(values: list[Number], mean: Number, expected: Number, low: Number, high: Number) -> Truth:
    within = (has_sign(gap, 0, 1) for value in values for gap in (value - low, high - value))
    return _shown(has_sign(mean - expected, 0), *within)


@meaning(SAMPLE_MEAN)
def _sample_mean(scope: Valuation, term: App) -> Truth:
    expected, count, low, high = map(scope.value, term.args[1:])
    values, mean = _draw(scope, term.args[0], whole(count))
    return _pays([value[0] for value in values], mean[0], expected, low, high)


@meaning(ops.EMPIRICAL)
def _empirical(scope: Valuation, term: App) -> Truth:
    law, count = map(scope.value, term.args[1:])
    return _picks_from(*_draw(scope, term.args[0], whole(count)), law)


@meaning(ops.EMPIRICAL_WITH)
def _empirical_with(scope: Valuation, term: App) -> Truth:
    """The entries of q̂ sum to 1, so the one vector q̂ + Y tells both, and linearly."""
    estimate, law, count, payoff, *about_payoff = term.args
    if not scope.value(ops.EMPIRICAL(estimate, law, count)):
        return None
    sample = fresh("omega", SAMPLE, [term])
    both = lam(sample, open_with(estimate, sample) + open_with(payoff, sample))
    values, mean = _draw(scope, both, whole(scope.value(count)))

    def paid(vector: Value) -> Number:
        return (np.sum(vector) - 1) / len(vector)

    return _shown(
        _picks_from([x - paid(x) for x in values], mean - paid(mean), scope.value(law)),
        _pays(list(map(paid, values)), paid(mean), *map(scope.value, about_payoff)),
    )
