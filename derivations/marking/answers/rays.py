"""Ways out to the limits ε, δ → 0, γ → 1 and counts → ∞, and how a term grows along one."""

import operator
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, product
from typing import Any, Literal

from flint import arb, ctx

from ...evidence import Evaluation, Unknown
from ...evidence.balls import ON_BALLS
from ...evidence.exact.inputs import as_ball
from ...syntax import text
from ...terms import INTEGER, App, Num, Op, Term, Var, mdp, ops, standard
from .answer_forms import symbols

Growth = Literal["none", "logarithmic", "power", "unclear"]

SMALL = (standard.epsilon, standard.delta)
# At scale m, a quantity is within 2^-m of its limit. So far out, even a logarithm dwarfs any
# constant, and a bounded ratio has long settled.
_FAR = (2**40, 2**44, 2**48)
_NEAR = (32, 128, 512)  # for what only exact arithmetic can work out
_PRECISION, _NEAR_PRECISION = 256, 4096
_STARTS = (6, 20, 1, -6)  # scales at which a quantity may start, to meet the givens
_SPEEDS = (0, 1, 2, 6)
_MIXED_RAYS = 6
_MOST_TIED = 3  # quantities, that the givens keep from going their own ways
_MOST_STARTS = 256

_OPERATIONS: dict[Op | None, Callable[..., Any]] = ON_BALLS | {
    ops.CEIL: lambda x: x if abs(x) > 2**60 else x.ceil(),
    ops.FLOOR: lambda x: x if abs(x) > 2**60 else x.floor(),
    ops.LE: operator.le, ops.LT: operator.lt, ops.GE: operator.ge, ops.GT: operator.gt,
    ops.EQ: operator.eq, ops.NE: operator.ne,
}  # fmt: skip


def has_limit(quantity: Term) -> bool:
    return quantity in (*SMALL, mdp.gamma) or quantity.sort == INTEGER


@dataclass(frozen=True)
class GrowthPath:
    speeds: dict[Term, int]
    starts: dict[Term, int]

    @property
    def moving(self) -> list[Term]:
        return [quantity for quantity, speed in self.speeds.items() if speed]

    def scale_of(self, quantity: Term, scale: int) -> int:
        return self.starts.get(quantity, _STARTS[0]) + scale * self.speeds.get(quantity, 0)

    def __str__(self) -> str:
        ends = {**dict.fromkeys(SMALL, "0"), mdp.gamma: "1"}
        return ", ".join(f"{text(each)} → {ends.get(each, '∞')}" for each in self.moving)


def _ball(term: Term, ray: GrowthPath, scale: int) -> Any:
    """Its value as an interval, whose exponent may be huge. Raises KeyError if it has none."""
    if isinstance(term, Num):
        return as_ball(term.value)
    if mdp.gamma in term.free and term.depth <= 3:  # no interval can tell γ itself from 1
        gap = arb(2) ** -ray.scale_of(mdp.gamma, scale)
        gamma, log = mdp.gamma, (-gap).log1p()
        close = {gamma: 1 - gap, ops.SUB(1, gamma): gap, ops.SUB(gamma, 1): -gap}
        close |= {ops.LOG(gamma): log, ops.LOG(ops.DIV(1, gamma)): -log}
        if term in close:
            return close[term]
    if isinstance(term, App) and term.op is ops.SIZE and term.over[0].parts:
        first, second = (_ball(ops.SIZE(over=(part,)), ray, scale) for part in term.over[0].parts)
        return first * second
    if isinstance(term, Var) or term.op is ops.SIZE:
        return arb(2) ** (ray.scale_of(term, scale) * (-1 if term in SMALL else 1))
    return _OPERATIONS[term.op](*(_ball(arg, ray, scale) for arg in term.args))


def _logarithm(value: Any) -> float | None:
    logarithm = abs(value).log()
    return float(logarithm) if logarithm.is_finite() and logarithm.rad() < 1e-6 else None


def _far_out(term: Term, ray: GrowthPath, scale: int) -> float | None:
    with ctx.workprec(_PRECISION):
        try:
            return _logarithm(_ball(term, ray, scale))
        except KeyError:
            return None


def _exactly(term: Term, ray: GrowthPath, scale: int) -> float | None:
    values: dict[Var, object] = {}
    sizes: dict[str, int] = {}
    for quantity in symbols(term):
        large = Fraction(2) ** ray.scale_of(quantity, scale)
        if isinstance(quantity, App):
            sizes[quantity.over[0].name] = int(large)
        elif isinstance(quantity, Var):
            near = 1 - 1 / large if quantity == mdp.gamma else 1 / large
            far = int(large) if quantity.sort == INTEGER else large
            values[quantity] = near if quantity in (*SMALL, mdp.gamma) else far
    evaluation = Evaluation(values, sizes)
    evaluation.precision = _NEAR_PRECISION if mdp.gamma in ray.moving else evaluation.precision
    value = evaluation(term)
    if isinstance(value, Unknown):
        return None
    with ctx.workprec(64):
        return _logarithm(value if isinstance(value, arb) else as_ball(Fraction(value)))


def growth(ratio: Term, ray: GrowthPath) -> tuple[Growth, float]:
    """With the last logarithm of the ratio. Each scale is a multiple of the last, so the steps in
    that logarithm vanish if the ratio is bounded, stay level if it is a power of a logarithm, and
    grow if it is a power."""
    for measure, scales in ((_far_out, _FAR), (_exactly, _NEAR)):
        first, second, third = (measure(ratio, ray, scale) for scale in scales)
        if first is None or second is None or third is None:
            continue
        early, late = abs(second - first), abs(third - second)
        if late < 1e-5 or (scales is _NEAR and late < max(1e-3, min(0.1, 0.5 * early))):
            return "none", third
        if late > 40 and late > 2 * early:
            return "power", third
        # Nearer in, a bounded ratio that is still settling looks just like a logarithm.
        level = scales is _FAR and max(0.02, 0.75 * early) < late < 2 * early
        return "logarithmic" if level else "unclear", third
    return "unclear", 0


class Region:
    """Where a ratio's quantities may go under the givens on numbers."""

    def __init__(self, ratio: Term, givens: Sequence[Term]) -> None:
        self.quantities = sorted(symbols(ratio), key=lambda q: (not isinstance(q, Var), str(q)))
        numeric = [given for given in givens if all(v.sort.is_scalar for v in given.free)]
        linked = set(self.quantities)
        for given in numeric * len(numeric):
            linked |= symbols(given) if linked & symbols(given) else set()
        self._givens = [given for given in numeric if linked & symbols(given)]
        self._tied = sorted({q for given in self._givens for q in symbols(given)}, key=str)
        self.is_tangled = False  # some rays are ruled out, and the others cannot all be tried

    def _is_allowed(self, ray: GrowthPath) -> bool:
        with ctx.workprec(_PRECISION):
            try:
                return all(_ball(each, ray, _FAR[0]) is True for each in self._givens)
            except KeyError:
                return False

    def _placed(self, speeds: dict[Term, int]) -> GrowthPath | None:
        choices = (_STARTS[:-1] if has_limit(each) else _STARTS for each in self._tied)
        starts = islice(product(*choices), _MOST_STARTS)
        rays = (GrowthPath(speeds, dict(zip(self._tied, each, strict=True))) for each in starts)
        return next(filter(self._is_allowed, rays), None)

    def _usual_speeds(self, seed: int) -> Iterator[dict[Term, int]]:
        limited = list(filter(has_limit, self.quantities))
        yield from ({quantity: 1} for quantity in limited)
        if len(limited) > 1:
            yield dict.fromkeys(limited, 1)
            draw = random.Random(seed)
            for _ in range(_MIXED_RAYS):
                yield {quantity: draw.randrange(4) for quantity in limited}

    def rays(self, seed: int) -> list[GrowthPath]:
        """Each quantity alone, all together and some mixtures. If the givens rule out one of
        these, every mixture of the quantities that they tie is tried."""
        rays = [*map(self._placed, self._usual_speeds(seed))]
        if None in rays:
            self.is_tangled = len(self._tied) > _MOST_TIED
            for speeds in () if self.is_tangled else product(_SPEEDS, repeat=len(self._tied)):
                rays.append(self._placed(dict(zip(self._tied, speeds, strict=True))))
        return [ray for ray in rays if ray is not None and any(map(has_limit, ray.moving))]
