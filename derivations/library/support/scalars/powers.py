"""Laws of powers, with whole and with real exponents."""

from ....symbols import e, eq, exp, implies, log, sqrt
from ....tactics import Proposals, Weight, have, suppose, when
from ....tactics.proposals.factoring import is_constant, is_written_out, same
from ....tactics.views import value_of
from ....terms import INTEGER, Term, ops
from ....terms.analysis import EULER
from ...topic import ProverTopic
from ..variables import c, j, m, x, y, z
from . import elementary
from .elementary import exp_monotone, exp_sum, log_exp, log_monotone, log_product

topic = ProverTopic("Powers", counts_as=Weight.SCALAR_RULE)
LAWS = "laws of powers"
HIGHEST_ROOT = 6


def is_general(x: Term, y: Term) -> bool:
    """A power that is neither a polynomial nor, with base e, an exponential."""
    return x.op is not EULER and not is_written_out(y)


def _is_real(x: Term, y: Term) -> bool:
    """Whether repeated multiplication says nothing, or too little, about the power."""
    return is_general(x, y) and (y.sort != INTEGER or y.op is ops.NEG or value_of(y) is not None)


def is_symbolic(x: Term, j: Term) -> bool:
    return is_general(x, j) and value_of(j) is None


def _general_beside(x: Term, y: Term, z: Term) -> bool:
    return is_general(x, y)


real_power = topic.axiom("real-power", "the definition of a power")
power_as_exp = topic.fact(
    "power-as-exp",
    "$x^y = e^{y \\log x}$",
    eq(x**y, exp(y * log(x))),
    [x > 0],
    by=real_power,
    use=[
        when(x**y, propose=_is_real),
        when(x**y, log(z), propose=_general_beside),
        when(x**y, exp(z), cost=2, propose=_general_beside),
    ],
)
power_of_e = topic.fact(
    "power-of-e",
    "the definition of $e$",
    eq(e**y, exp(y)),
    by=[have(eq(log(e), 1), by=log_exp(x=1)), power_as_exp(x=e), exp_monotone],
    use=when(e**y, cost=0, propose=lambda y: not is_written_out(y)),
    counts_as=Weight.EVIDENT,
)
real_power_sign = topic.fact(
    "real-power-sign",
    "the sign of a power",
    implies(x > 0, x**y > 0) & implies(eq(x, 0) & (y > 0), eq(x**y, 0)),
    steps=lambda: [
        have(implies(x > 0, x**y > 0), by=real_power),
        have(real_power.conclusion, real_power),
    ],
    use=[
        when(x**y, cost=0, quiet=True, propose=_is_real),
        when(x**y, cost=2, quiet=True, propose=is_general),
    ],
    counts_as=Weight.EVIDENT,
)


def _may_be_equal(x: Term, y: Term, z: Term, c: Term) -> bool:
    apart = value_of(x - z) or value_of(y - c)
    return is_general(x, y) and is_general(z, c) and not apart and hash(x**y) < hash(z**c)


power_congruent = topic.fact(
    "power-congruent",
    "equal numbers have equal powers",
    eq(x**y, z**c),
    [eq(x - z, 0), eq(y - c, 0)],
    steps=lambda: suppose([eq(x, z), eq(y, c)], have(eq(x**y, z**c))),
    use=[
        when(
            x**y,
            z**c,
            cost=2,
            quiet=True,
            propose=_may_be_equal,
        ),
        when(
            x**y,
            cost=4,
            quiet=True,
            propose=lambda x, y: [{"z": x, "c": c} for c in (0, 1) if is_symbolic(x, y)],
        ),
    ],
    counts_as=Weight.EVIDENT,
)
log_power = topic.fact(
    "log-power",
    "laws of logarithms",
    eq(log(x**y), y * log(x)),
    [x > 0],
    by=[real_power, log_exp(x=y * log(x)), log_monotone],
    use=when(cost=0),
)


def _split_exponent(x: Term, y: Term) -> Proposals:
    """x^(a + b), x^(a - b) and x^(-a), unless stepping by one does as well."""
    stepped = y.sort == INTEGER and y.op in (ops.ADD, ops.SUB) and is_constant(y.args[1])
    if not is_general(x, y) or stepped or value_of(y) == 0:
        return
    if y.op is ops.ADD:
        yield {"y": y.args[0], "z": y.args[1]}
    elif y.op is ops.SUB:
        yield {"y": y, "z": y.args[1]}
    elif y.op is ops.NEG:
        yield {"y": y, "z": y.args[0]}


def _a_constant_apart(x: Term, y: Term, z: Term) -> Proposals:
    gap = value_of(z - y)
    stepped = gap == 1 and y.sort == INTEGER
    if gap is not None and gap > 0 and is_general(x, y) and not stepped:
        yield {"z": gap}


def _multiplied(x: Term, y: Term, z: Term) -> bool:
    return is_general(x, y) and is_general(x, z)


power_sum = topic.fact(
    "power-sum",
    LAWS,
    eq(x ** (y + z), x**y * x**z),
    [x > 0],
    by=[
        power_as_exp,
        power_as_exp(y=z),
        power_as_exp(y=y + z),
        exp_sum(x=y * log(x), y=z * log(x)),
    ],
    use=[
        when(x**y, propose=_split_exponent),
        when(x**y, x**z, cost=2, quiet=True, propose=_a_constant_apart),
        when(x**y * x**z, propose=_multiplied),
    ],
)
whole_power_sum = topic.fact(
    "whole-power-sum",
    LAWS,
    eq(x ** (j + m), x**j * x**m),
    [j >= 0, m >= 0],
    induction_on=j,
    by=elementary.power_step(k=j + m),
    use=when(
        x ** (j + m),
        propose=lambda x, j, m: is_general(x, j) and not (is_constant(j) or is_constant(m)),
    ),
)
power_product = topic.fact(
    "power-product",
    LAWS,
    eq((x * z) ** y, x**y * z**y),
    [x > 0, z > 0],
    by=[
        power_as_exp,
        power_as_exp(x=z),
        power_as_exp(x=x * z),
        log_product(y=z),
        exp_sum(x=y * log(x), y=y * log(z)),
        exp_monotone,
    ],
    use=when((x * z) ** y, propose=lambda x, y: is_general(x, y)),
)
whole_power_product = topic.fact(
    "whole-power-product",
    LAWS,
    eq((x * z) ** j, x**j * z**j),
    [j >= 0],
    induction_on=j,
    use=[
        when((x * z) ** j, propose=lambda x, j: is_symbolic(x, j)),
        when((-z) ** j, propose=lambda z, j: [{"x": -1}] * (value_of(z) != 1 and is_general(z, j))),
    ],
)
power_of_one = topic.fact(
    "power-of-one",
    LAWS,
    eq(x**y, 1),
    [eq(x - 1, 0)],
    by=[power_as_exp, exp_monotone(x=0, y=y * log(x)), exp_monotone(x=y * log(x), y=0)],
    use=when(x**y, cost=0, quiet=True, propose=lambda x: value_of(x) == 1),
    routine=True,
)
power_quotient = topic.corollary(
    "power-quotient",
    eq((x / z) ** y, x**y / z**y),
    [x > 0, z > 0],
    by=[power_product(x=x / z), power_congruent(x=x / z * z, z=x, c=y)],
    use=when((x / z) ** y, propose=lambda x, y: is_general(x, y)),
)


def _split_product(x: Term, y: Term) -> Proposals:
    """x^(2k) as the square of x^k, x^(k/2) as its root, and x^(3/2) as that of x³."""
    if not is_general(x, y):
        return
    if (value := value_of(y)) is not None:
        if 2 < value.denominator <= HIGHEST_ROOT:
            yield {"z": value.denominator}
    elif y.op is ops.MUL:
        for first, second in (y.args, y.args[::-1]):
            if is_written_out(second):
                yield {"y": first, "z": second}
    elif y.op is ops.DIV and is_written_out(y.args[1]):
        yield {"z": y.args[1]}


power_of_power = topic.fact(
    "power-of-power",
    LAWS,
    eq((x**y) ** z, x ** (y * z)),
    [x > 0],
    by=[power_as_exp(x=x**y, y=z), power_as_exp(y=y * z), log_power(x=x), exp_monotone],
    use=[
        when((x**y) ** z, propose=lambda x, y, z: is_general(x, y) or is_general(x, z)),
        when(x**y, propose=_split_product),
    ],
)
half_power = topic.fact(
    "half-power",
    "the power 1/2 is the square root",
    eq(x**0.5, sqrt(x)),
    [x >= 0],
    by=power_of_power(y=0.5, z=2),
    use=when(x**y, cost=0, propose=lambda y: (value_of(y) or 1).denominator == 2),
)


def _halves(x: Term, y: Term) -> Proposals:
    value = value_of(y)
    if value is not None and value.denominator == 2 and value.numerator != 1:
        yield {"y": value.numerator}


power_of_root = topic.corollary(
    "power-of-root",
    eq(x ** (y / 2), sqrt(x) ** y),
    [x > 0],
    by=[half_power, power_of_power(y=0.5, z=y), power_congruent(x=x**0.5, z=sqrt(x), c=y)],
    use=[when(x**y, cost=0, propose=_halves), when(sqrt(x) ** y, propose=is_general)],
)
power_of_exp = topic.fact(
    "power-of-exp",
    "laws of exponentials",
    eq(exp(x) ** y, exp(x * y)),
    by=[power_as_exp(x=exp(x)), log_exp(x=x), exp_monotone],
    use=[
        when(cost=0),
        when((e**x) ** y, cost=0, propose=lambda x: not is_written_out(x)),
        when(
            exp(x),
            exp(z),
            quiet=True,
            propose=lambda x, z: [
                {"y": y} for y in (-1, 2, -2, 3, 4) if not is_constant(x) and same(x * y, z)
            ],
        ),
    ],
)


power_size = topic.fact(
    "power-size",
    LAWS,
    eq(abs(x**j), abs(x) ** j),
    [j >= 0],
    induction_on=j,
    use=[
        when(abs(x) ** j, propose=is_symbolic),
        when(abs(x**j), propose=is_symbolic),
        when((-x) ** j, propose=lambda x, j: [{"x": -x}] * is_symbolic(x, j)),
    ],
)
