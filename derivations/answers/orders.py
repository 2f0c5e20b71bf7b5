"""Comparing orders of growth, by exact evaluation of their ratio far out along rays."""

import math
import random
from collections.abc import Iterator
from fractions import Fraction
from typing import Literal

from flint import arb, ctx

from ..evidence import Evaluation, Unknown
from ..evidence.exact.inputs import as_ball
from ..inquiry import Inquiry
from ..syntax import text
from ..tactics.automatic import QUICK
from ..terms import INTEGER, App, Term, Var, mdp, ops, standard, substitute
from ..terms.build import all_of, size
from .exact import Result
from .forms import Form, Key

Ray = dict[Term, int]  # how fast each quantity goes to its limit; the others stay at `_NEAR`
Growth = Literal["none", "logarithmic", "power", "unclear"]

_NEAR, _SCALES = 6, (32, 128, 512)  # a quantity is within 2^-scale of its limit
_PRECISION = 4096
_MIXED_RAYS = 6
_CONSTANT = 1000  # within which the kernel is asked to bound each side by the other
_SMALL = (standard.epsilon, standard.delta)


def _spelled_out(term: Term, key: Key) -> Term:
    for given in reversed(key.scope.given):
        if given.op is ops.EQ and isinstance(given.args[0], Var):
            term = substitute(term, {given.args[0]: given.args[1]})
    return term


def _quantities(ratio: Term) -> list[Term]:
    sizes = [size(index) for index in (mdp.S, mdp.A)]
    sized = any(isinstance(part, App) and part.op is ops.SIZE for part in ratio.subterms())
    return [*sorted(ratio.free, key=str), *(sizes if sized else ())]


def _has_limit(quantity: Term) -> bool:
    return quantity in (*_SMALL, mdp.gamma) or quantity.sort == INTEGER


def _log_ratio(ratio: Term, ray: Ray, scale: int) -> float | None:
    values: dict[Var, object] = {}
    sizes: dict[str, int] = {}
    for quantity in _quantities(ratio):
        large = 2 ** (_NEAR + scale * ray.get(quantity, 0))
        if isinstance(quantity, App):
            sizes[quantity.over[0].name] = large
        elif isinstance(quantity, Var):
            near = 1 - Fraction(1, large) if quantity == mdp.gamma else Fraction(1, large)
            values[quantity] = near if quantity in (*_SMALL, mdp.gamma) else large
    evaluation = Evaluation(values, sizes)
    evaluation.precision = _PRECISION if mdp.gamma in ray else evaluation.precision
    value = evaluation(ratio)
    if isinstance(value, Unknown):
        return None
    with ctx.workprec(64):
        logarithm = abs(value if isinstance(value, arb) else as_ball(Fraction(value))).log()
    return float(logarithm) if logarithm.rad() < 1e-6 else None


def _growth(ratio: Term, ray: Ray) -> tuple[Growth, float]:
    """Each scale is four times the last. So the steps in the ratio's logarithm shrink if it is
    bounded, stay level if it is a power of a logarithm, and grow if it is a power."""
    first, second, third = (_log_ratio(ratio, ray, scale) for scale in _SCALES)
    if first is None or second is None or third is None:
        return "unclear", 0
    early, late = abs(second - first), abs(third - second)
    if late < 1e-3 or late < min(0.1, 0.5 * early):
        return "none", third
    if late > 20 and late > 2 * early:
        return "power", third
    return "logarithmic" if max(0.1, 0.75 * early) < late < min(12, 2 * early) else "unclear", third


def _rays(quantities: list[Term], seed: int) -> Iterator[Ray]:
    yield from ({quantity: 1} for quantity in quantities)
    if len(quantities) > 1:
        yield dict.fromkeys(quantities, 1)
        draw = random.Random(seed)
        for _ in range(_MIXED_RAYS):
            yield {quantity: draw.randrange(4) for quantity in quantities}


def _limits(ray: Ray) -> str:
    ends = {**dict.fromkeys(_SMALL, "0"), mdp.gamma: "1"}
    return ", ".join(f"{text(q)} → {ends.get(q, '∞')}" for q, speed in ray.items() if speed)


def _is_proved(inquiry: Inquiry, key: Key, wanted: Term, value: Term) -> bool:
    free = wanted.free | value.free
    near = [ops.LE(2 * small, 1) for small in _SMALL if small in free]
    near += [ops.GE(2 * mdp.gamma, 1)] * (mdp.gamma in free)
    claim = all_of(value <= _CONSTANT * wanted, wanted <= _CONSTANT * value)
    return inquiry.proof(key.state(claim, *near), QUICK) is not None


def compare_orders(inquiry: Inquiry, key: Key, wanted: Term, answer: Form) -> tuple[Result, str]:
    """The result, and feedback on it."""
    value, wanted = _spelled_out(answer.term, key), _spelled_out(wanted, key)
    ratio = value / wanted if value.sort.is_scalar and wanted.sort.is_scalar else None
    if ratio is None or not all(variable.sort.is_scalar for variable in ratio.free):
        return Result("undecided", None, "only orders of numbers are compared"), ""
    quantities, doubt = _quantities(ratio), ""
    for ray in _rays(list(filter(_has_limit, quantities)), inquiry.seed):
        growth, logarithm = _growth(ratio, ray)
        if growth == "power" or (growth == "logarithmic" and not (key.form.soft or answer.soft)):
            detail = (
                f"as {_limits(ray)}, the answer over the key has no bound "
                f"{'above' if logarithm > 0 else 'away from 0'}: "
                f"it reaches about 10^{logarithm / math.log(10):.1f}"
            )
            extent = "too large" if logarithm > 0 else "too small"
            by = ", by a logarithmic factor" * (growth == "logarithmic")
            return Result("different", "tested", detail), f"As {_limits(ray)}, it is {extent}{by}."
        if growth == "unclear":
            doubt = f"the growth as {_limits(ray)} could not be told"
        elif growth == "logarithmic" and not key.form.soft:
            doubt = "the answer hides logarithmic factors that the key shows"
    for other in quantities:
        constant = isinstance(other, Var) and other.name[0] in "cC"
        if not _has_limit(other) and not constant:
            growth = _growth(ratio, {other: 1})[0]
            if growth != "none" and not (growth == "logarithmic" and key.form.soft):
                doubt = f"they are of one order only if {text(other)} counts as a constant"
    if not key.form.order:
        doubt = doubt or "the answer has the right order, but the key is an exact formula"
    elif (key.form.order == "Ω") != (answer.order == "Ω") and answer.order:
        doubt = doubt or "one is a lower bound and the other is not"
    if doubt:
        return Result("undecided", None, doubt), ""
    proved = _is_proved(inquiry, key, wanted, value)
    return Result("equivalent", "proved" if proved else "tested"), ""
