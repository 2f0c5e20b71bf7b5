"""How a power changes with its exponent and with its base."""

from collections.abc import Callable

from ....symbols import delta, eq, exp, gamma, iff, implies, log
from ....tactics import Proof, Reason, Weight, have, suppose, when
from ....tactics.views import value_of
from ....terms import INTEGER, Term, as_term
from ...topic import ProverTopic, Result
from ..variables import j, x, y, z
from .elementary import exp_monotone, log_monotone
from .powers import is_general, is_symbolic, power_as_exp

topic = ProverTopic("The order of powers", counts_as=Weight.SCALAR_RULE)


def _may_be_small(x: Term) -> bool:
    value = value_of(x)
    return value < 1 if value is not None else x.sort != INTEGER


def _may_be_large(x: Term) -> bool:
    value = value_of(x)
    return value > 1 if value is not None else x not in (gamma, delta)


def _two_exponents(x: Term, y: Term, z: Term) -> bool:
    if value_of(y - z) is not None and y.sort == z.sort == INTEGER:
        return value_of(y) is not None and (is_general(x, y) or is_general(x, z))
    return is_general(x, y) or is_general(x, z)


def _by_exponentials() -> Proof:
    left, right = y * log(x), z * log(x)
    yield have(eq(x**y, exp(left)) & eq(x**z, exp(right)), by=[power_as_exp, power_as_exp(y=z)])
    yield have(iff(left <= right, exp(left) <= exp(right)), by=exp_monotone)
    yield have(iff(right <= left, exp(right) <= exp(left)), by=exp_monotone)


power_decreasing = topic.fact(
    "power-decreasing",
    "powers of a number below 1 decrease",
    iff(z <= y, x**y <= x**z),
    [x > 0, x < 1],
    steps=_by_exponentials,
    use=when(
        x**y, x**z, quiet=True, propose=lambda x, y, z: _may_be_small(x) and _two_exponents(x, y, z)
    ),
)
power_increasing = topic.fact(
    "power-increasing",
    "powers of a number above 1 increase",
    implies(y <= z, x**y <= x**z) & implies((y < z) & (x > 1), x**y < x**z),
    [x >= 1],
    steps=_by_exponentials,
    use=when(
        x**y, x**z, quiet=True, propose=lambda x, y, z: _may_be_large(x) and _two_exponents(x, y, z)
    ),
)


def _against_first_powers(order: Result, small: int, may_apply: Callable[[Term], bool]) -> Result:
    """The same order, between x^y and 1 or x."""
    first = x if small else as_term(1)
    above, below = (x**y >= first, x**y <= first)
    rising = order is power_increasing
    return topic.corollary(
        f"{order.name}-from-{small}",
        iff(y >= small, above if rising else below) & iff(y <= small, below if rising else above),
        [x > 1] if rising else [x > 0, x < 1],
        by=[order(z=small), order(y=small, z=y)],
        use=when(
            x**y, cost=1 + small, quiet=True, propose=lambda x, y: is_general(x, y) and may_apply(x)
        ),
    )


for _small in (0, 1):
    _against_first_powers(power_decreasing, _small, _may_be_small)
    _against_first_powers(power_increasing, _small, _may_be_large)


@topic.supporting(
    "power-monotone",
    "a larger base has a larger power",
    iff(x <= z, x**y <= z**y),
    [x >= 0, z >= 0, y > 0],
    use=when(x**y, z**y, quiet=True, propose=lambda x, y: is_general(x, y)),
)
def power_monotone() -> Proof:
    left, right = y * log(x), y * log(z)
    ordered = have(iff(left <= right, x <= z), by=log_monotone)
    laws: list[Reason] = [power_as_exp, power_as_exp(x=z), exp_monotone]
    yield suppose([x > 0, z > 0], ordered, have(iff(x <= z, x**y <= z**y), by=[ordered, *laws]))


whole_power_monotone = topic.fact(
    "whole-power-monotone",
    power_monotone.title,
    x**j <= z**j,
    [x >= 0, x <= z, j >= 0],
    induction_on=j,
    use=when(x**j, z**j, quiet=True, propose=lambda x, j: is_symbolic(x, j)),
)
