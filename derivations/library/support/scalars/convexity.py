"""Chords of exp and log, and Bernoulli's inequality with what follows from it."""

from collections.abc import Sequence

from ....symbols import e, eq, exp, log
from ....tactics import (
    Calc,
    Proof,
    Proposals,
    Trigger,
    Weight,
    have,
    if_stated,
    suppose,
    when,
)
from ....tactics.proposals.factoring import is_constant, same, solved_for, unknowns
from ....tactics.triggers import stated
from ....terms import INTEGER, Term, Var, ops
from ...topic import ProverTopic
from ..variables import b, c, j, x, y, z
from .elementary import (
    exp_against_log,
    exp_monotone,
    exp_sum,
    log_monotone,
    log_quotient,
    logarithm,
)
from .power_order import power_decreasing
from .powers import (
    is_general,
    log_power,
    power_as_exp,
    power_congruent,
    power_of_power,
    power_quotient,
)
from .tangents import exp_convex, fine_bound, log_tangent

topic = ProverTopic("Convexity", counts_as=Weight.SCALAR_RULE | Weight.ESTIMATE)
_mixed, _weight = c * x + (1 - c) * y, [c >= 0, c <= 1]
_share = Var("share")


def _between(x: Term, y: Term, z: Term) -> Proposals:
    """The weight that makes z an average of x and y."""
    if x.free - y.free and y.free - x.free and x.free | y.free <= z.free and hash(x) < hash(y):
        weight = solved_for(_share, _share * x + (1 - _share) * y, z)
        if weight is not None and weight.free.isdisjoint(x.free | y.free):
            yield {"c": weight}


exp_jensen = topic.fact(
    "exp-jensen",
    "the exponential is convex",
    exp(_mixed) <= c * exp(x) + (1 - c) * exp(y),
    _weight,
    steps=lambda: [
        have(c * exp(x) >= c * exp(_mixed) * (1 + x - _mixed), by=exp_convex(y=_mixed)),
        have(
            exp(y) * (1 - c) >= exp(_mixed) * (1 - c) * (1 + y - _mixed),
            by=exp_convex(x=y, y=_mixed),
        ),
    ],
    use=when(exp(x), exp(y), exp(z), quiet=True, propose=_between),
)
_mixed_logs = c * log(x) + (1 - c) * log(y)
log_jensen = topic.fact(
    "log-jensen",
    "the logarithm is concave",
    log(_mixed) >= _mixed_logs,
    [x > 0, y > 0, *_weight],
    by=[
        exp_jensen(x=log(x), y=log(y)),
        logarithm,
        logarithm(x=y),
        exp_against_log(x=_mixed_logs, y=_mixed),
    ],
    use=when(log(x), log(y), log(z), quiet=True, propose=_between),
)
weighted_means = topic.fact(
    "weighted-means",
    "the weighted AM–GM inequality",
    x**c * y ** (1 - c) <= _mixed,
    [x > 0, y > 0, *_weight],
    by=[
        exp_jensen(x=log(x), y=log(y)),
        logarithm,
        logarithm(x=y),
        power_as_exp(y=c),
        power_as_exp(x=y, y=1 - c),
        exp_sum(x=c * log(x), y=(1 - c) * log(y)),
    ],
    use=when(x**c * y**b, quiet=True, propose=lambda x, b, c: is_general(x, c) and same(b, 1 - c)),
)
exp_chord = topic.corollary(
    "exp-chord",
    exp(x) <= 1 + (e - 1) * x,
    [x >= 0, x <= 1],
    by=exp_jensen(c=x, x=1, y=0),
    use=fine_bound(exp(x), 3),
)
exp_chord_left = topic.corollary(
    "exp-chord-left",
    exp(x) <= 1 + (1 - 1 / e) * x,
    [x >= -1, x <= 0],
    by=[exp_jensen(c=-x, x=-1, y=0), exp_sum(x=1, y=-1)],
    use=fine_bound(exp(x), 3),
)
log_chord = topic.corollary(
    "log-chord",
    log(x) >= (x - 1) * log(2),
    [x >= 1, x <= 2],
    by=log_jensen(c=x - 1, x=2, y=1),
    use=fine_bound(log(x), 2),
)
log_chord_left = topic.corollary(
    "log-chord-left",
    log(x) >= 2 * (x - 1) * log(2),
    [x >= 0.5, x <= 1],
    by=[log_jensen(c=2 * (1 - x), x=0.5, y=1), log_quotient(x=1, y=2)],
    use=fine_bound(log(x), 2),
)


def _exponent_counts(x: Term, j: Term, y: Term, z: Term) -> bool:
    """Whether a comparison, other than one of counts, has the exponent outside the power."""
    if not is_general(x, j) or y.sort == z.sort == INTEGER:
        return False
    parts = set(unknowns(y - z))
    return len(parts) > 1 and not parts.isdisjoint(unknowns(j))


def _linearising(cost: int) -> list[Trigger]:
    beside = [
        if_stated([shape, x**j], cost, _exponent_counts, quiet=True) for shape in (y <= z, y < z)
    ]
    both = when(
        x**j,
        cost=cost,
        quiet=True,
        propose=lambda x, j: not set(unknowns(x)).isdisjoint(unknowns(j)),
    )
    return [*beside, both, when(x**j, cost=4, quiet=True, propose=lambda x, j: is_general(x, j))]


bernoulli = topic.fact(
    "bernoulli",
    "Bernoulli's inequality",
    x**j >= 1 + j * (x - 1),
    [x >= 0, j >= 0],
    induction_on=j,
    use=_linearising(1),
)
bernoulli_reciprocal = topic.fact(
    "bernoulli-reciprocal",
    "Bernoulli's inequality, for the reciprocal",
    x**j * (1 + j * (1 - x)) <= 1,
    [x >= 0, j >= 0],
    induction_on=j,
    use=_linearising(2),
)
bernoulli_concave = topic.fact(
    "bernoulli-concave",
    bernoulli.title,
    x**y <= 1 + y * (x - 1),
    [x > 0, y >= 0, y <= 1],
    by=weighted_means(c=y, y=1),
    use=when(x**y, quiet=True, propose=lambda x, y: y.sort != INTEGER and is_general(x, y)),
)


@topic.supporting(
    "bernoulli-real",
    bernoulli.title,
    x**y >= 1 + y * (x - 1),
    [x > 0, y >= 1],
    use=bernoulli_concave.triggers,
)
def bernoulli_real() -> Proof:
    laws = [power_of_power(z=1 / y), power_congruent(y=y * (1 / y), z=x, c=1)]
    yield (root := have(eq((x**y) ** (1 / y), x), by=laws))
    yield have(x <= 1 + (x**y - 1) / y, by=[root, bernoulli_concave(x=x**y, y=1 / y)])


log_of_count = topic.fact(
    "log-of-count",
    "$n \\le 2^{n-1}$",
    log(j) <= (j - 1) * log(2),
    [j >= 1],
    by=[bernoulli(x=2, j=j - 1), log_power(x=2, y=j - 1), log_monotone(x=j, y=2 ** (j - 1))],
    use=when(log(j), cost=2, quiet=True, propose=lambda j: not j.args and not is_constant(j)),
)


def _has_rate(x: Term, y: Term, z: Term, goal: Term, given: Sequence[Term]) -> bool:
    """Whether to speak of the rate 1 - x: not if the author speaks of log x instead."""
    if not is_general(x, y) or x.sort == INTEGER or any(map(is_constant, (x, y, z))):
        return False
    return not any(part.op is ops.LOG and part.free == x.free for part in stated(goal, given))


power_below_exp = topic.fact(
    "power-below-exp",
    "$1 + x \\le e^x$, raised to a power",
    x**y <= exp((x - 1) * y),
    [x >= 0, y >= 0],
    steps=lambda: [
        suppose(
            [x > 0], have(x**y <= exp((x - 1) * y), by=[power_as_exp, log_tangent, exp_monotone])
        ),
        suppose([eq(y, 0)], have(x**y <= exp((x - 1) * y))),
    ],
    use=[
        when(x**y, exp(z), cost=0, propose=_has_rate),
        when(x**y, log(z), cost=0, propose=_has_rate),
        when(x**y, cost=2, propose=lambda x, y: bool(x.free & y.free)),
    ],
)


@topic.supporting(
    "power-subadditive",
    "a power up to 1 is subadditive",
    (x + y) ** c <= x**c + y**c,
    [x >= 0, y >= 0, c >= 0, c <= 1],
    use=when((x + y) ** c, x**c, quiet=True, propose=lambda c: c.sort != INTEGER),
)
def power_subadditive() -> Proof:
    def share(part: Term) -> Calc:
        ratio = part / (x + y)
        reasons = [power_decreasing(x=ratio, y=1, z=c), power_quotient(x=part, z=x + y, y=c)]
        return have(ratio <= part**c / (x + y) ** c, by=reasons)

    claim, shares = (x + y) ** c <= x**c + y**c, [share(x), share(y)]
    yield suppose([x > 0, y > 0], *shares, have(claim, by=shares))
    for vanishing in (x, y, c):
        yield suppose([eq(vanishing, 0)], have(claim))
