"""Points that meet the hypotheses on some numbers: ordinary ones first, then the extremes."""

import math
import random
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from ..evidence import Evaluation, Unknown, evaluate
from ..terms import INTEGER, Num, Term, Var, ops

Point = dict[Var, Fraction]

ORDINARY, EXTREME = 100, 300  # points of each kind
_ATTEMPTS = 5  # for each point that is wanted
_ROUND = 20  # attempts that use round numbers, which make a report easy to read
_NEAREST = 12  # a real comes within 10^-12 of an end of its range, and grows to 10^12
_COUNTS = (0, 0, 1, 2, 10, 100, 1000, 10**4, 10**6)  # of steps from an end, for an integer
_ABOVE = {ops.GE: 0, ops.GT: 0, ops.LE: 1, ops.LT: 1}  # which side of each is the larger


def _range(variable: Var, hypotheses: Sequence[Term], point: Point) -> tuple[Any, Any]:
    """The ends that the hypotheses put on the variable directly, None for no end."""
    ends: tuple[list[Fraction], list[Fraction]] = [], []
    for hypothesis in hypotheses:
        if hypothesis.op in _ABOVE and variable in hypothesis.args:
            side = hypothesis.args.index(variable)
            other = hypothesis.args[1 - side]
            value: Any = other.value if isinstance(other, Num) else None
            if value is None and other.free <= point.keys():
                value = evaluate(other, point)
            if not isinstance(value, Unknown | None) and abs(value) < 1e300:
                end = value if isinstance(value, int | Fraction) else float(value)
                ends[side != _ABOVE[hypothesis.op]].append(Fraction(end))
    return max(ends[0], default=None), min(ends[1], default=None)


def _distance(generator: random.Random, integer: bool, style: str) -> Fraction:
    if integer:
        counts = {"round": (1, 2, 9), "ordinary": range(60), "extreme": _COUNTS}[style]
        return Fraction(generator.choice(counts))
    if style == "round":
        return Fraction(generator.choice(["0.1", "0.5", "2"]))
    if style == "ordinary":
        return Fraction(f"{10 ** generator.uniform(-2, 2):.3g}")
    power = generator.choice([-_NEAREST, _NEAREST, generator.randint(-_NEAREST, _NEAREST), None])
    return Fraction(0) if power is None else Fraction(10) ** power


def _draw(generator: random.Random, low: Any, high: Any, integer: bool, style: str) -> Fraction:
    if integer:
        low, high = low and math.ceil(low), high and math.floor(high)
    distance = _distance(generator, integer, style)
    if low is None and high is None:
        return generator.choice([1, -1]) * distance
    if low is None or high is None:
        return high - distance if low is None else low + distance
    if style == "ordinary":
        distance = Fraction(generator.randint(1, 999), 1000) * (high - low)
        distance = Fraction(round(distance)) if integer else distance
    elif not integer:
        distance = (1 / distance if distance > 1 else distance) * (high - low)
    return generator.choice([low + distance, high - distance])


def points(
    variables: Sequence[Var], hypotheses: Sequence[Term], seed: int
) -> Iterator[tuple[Point, bool]]:
    """Distinct points, each with whether it is extreme. Every hypothesis is confirmed exactly."""
    generator, seen = random.Random(seed), set[tuple[Fraction, ...]]()
    for extreme, wanted in ((False, ORDINARY), (True, EXTREME)):
        goal = len(seen) + wanted
        for attempt in range(_ATTEMPTS * wanted):
            point: Point = {}
            for variable in generator.sample(variables, len(variables)):
                style = "round" if attempt < _ROUND else "ordinary"
                if extreme:
                    style = generator.choice(["extreme", "extreme", "ordinary"])
                ends = _range(variable, hypotheses, point)
                point[variable] = _draw(generator, *ends, variable.sort == INTEGER, style)
            point = {variable: point[variable] for variable in variables}
            if (key := tuple(point.values())) in seen:
                continue
            evaluation = Evaluation(point, {})
            if all(evaluation(hypothesis) is True for hypothesis in hypotheses):
                seen.add(key)
                yield point, extreme
                if len(seen) == goal:
                    break
