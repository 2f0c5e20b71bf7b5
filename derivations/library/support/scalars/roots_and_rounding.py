"""Square roots, and rounding to integers."""

import math
from functools import reduce
from operator import add, mul

from ....symbols import eq, floor, iff, sqrt
from ....tactics import Proposals, Weight, if_stated, when
from ....tactics.proposals.factoring import factors, is_constant, multiplicands, summands
from ....tactics.rewriting import replaced
from ....tactics.triggers import stated
from ....tactics.views import value_of
from ....terms import INTEGER, Term, as_term, ops
from ...topic import ProverTopic
from ..variables import b, c, j, m, x, y, z
from .elementary import integers
from .enclosures import FINE, enclosure

topic = ProverTopic("Roots and rounding", counts_as=Weight.SCALAR_RULE)
LAWS = "laws of square roots"

root_monotone = topic.fact(
    "root-monotone",
    "the square root is increasing",
    iff(x <= y, sqrt(x) <= sqrt(y)),
    [x >= 0, y >= 0],
    use=when(
        sqrt(x),
        sqrt(y),
        quiet=True,
        propose=lambda x, y, goal, given: not {sqrt(x), sqrt(y)}.isdisjoint(stated(goal, given)),
    ),
)
root_product = topic.fact(
    "root-product",
    LAWS,
    eq(sqrt(x * y), sqrt(x) * sqrt(y)),
    [x >= 0, y >= 0],
    use=when(sqrt(x * y), sqrt(z), cost=2, propose=lambda x, y, z: bool(z.free & (x * y).free)),
)
root_quotient = topic.fact(
    "root-quotient",
    LAWS,
    eq(sqrt(x / y), sqrt(x) / sqrt(y)),
    [x >= 0, y > 0],
    use=when(sqrt(x / y), sqrt(z), cost=2, propose=lambda x, y, z: bool(z.free & (x / y).free)),
)
root_subadditive = topic.fact(
    "root-subadditive",
    "the square root is subadditive",
    sqrt(x + y) <= sqrt(x) + sqrt(y),
    [x >= 0, y >= 0],
    use=when(sqrt(x + y), sqrt(z), propose=lambda x, y, z: z.free <= (x + y).free),
)


def _is_rooted(x: Term, y: Term) -> bool:
    return 0 not in (value_of(x), value_of(y)) and any(
        part.op is ops.SQRT for part in factors(x * y)
    )


def _self_bounded(x: Term, y: Term) -> Proposals:
    """x ≤ b√x + c, where b may stand under the root."""
    parts = summands(y)
    for place, part in enumerate(parts if len(parts) > 1 and not is_constant(x) else []):
        for root in multiplicands(part):
            if root.op is ops.SQRT and x in factors(root):
                outside = [each for each in multiplicands(part) if each != root]
                inside = [] if root == sqrt(x) else [sqrt(replaced(root.args[0], x, as_term(1)))]
                rest = reduce(add, parts[:place] + parts[place + 1 :])
                yield {"b": reduce(mul, outside + inside or [as_term(1)]), "c": rest}


squaring = topic.fact(
    "squaring",
    "squaring both sides",
    iff(x <= y, x**2 <= y**2) & iff(x < y, x**2 < y**2),
    [x >= 0, y >= 0],
    use=[if_stated([shape], 2, _is_rooted, quiet=True) for shape in (x <= y, x < y)],
)
self_bounding = topic.fact(
    "self-bounding",
    "solving the quadratic inequality in $\\sqrt{x}$",
    (sqrt(x) <= b + sqrt(c)) & (x <= b**2 + 2 * c),
    [x >= 0, b >= 0, c >= 0, x <= b * sqrt(x) + c],
    use=if_stated([x <= y], 1, _self_bounded),
)


def _telling_integers(x: Term) -> list[dict[str, int]]:
    """Where the sign of the floor changes or, for a constant, the integers around it."""
    bounds = enclosure(x, FINE)
    near = range(math.floor(bounds[0]), math.floor(bounds[0]) + 3) if bounds else (-1, 0, 1)
    return [{"m": whole} for whole in near]


floor_against_integer = topic.fact(
    "floor-against-integer",
    "rounding",
    iff(m <= x, m <= floor(x)) & iff(x < m, floor(x) <= m - 1),
    by=[integers(m=floor(x), n=m), integers(n=floor(x) + 1, m=m - 1), integers(n=floor(x) + 1)],
    use=[
        when(floor(x), quiet=True, propose=_telling_integers),
        when(
            floor(x),
            floor(y),
            cost=0,
            quiet=True,
            propose=lambda y: [{"m": floor(y)}, {"m": -floor(y)}],
        ),
        when(
            floor(x),
            m,
            cost=2,
            quiet=True,
            propose=lambda m: (
                [{}, {"m": m + 1}, {"m": -m}, {"m": 1 - m}] * (not m.args and not is_constant(m))
            ),
        ),
    ],
    routine=True,
)


def _next_integers(x: Term, y: Term) -> Proposals:
    """n ≥ 184.4 gives n ≥ 185."""
    for count, bound in ((x, y), (y, x)):
        if count.sort == INTEGER != bound.sort and (bounds := enclosure(bound, FINE)):
            below = math.floor(bounds[0])
            yield from ({"m": count, "j": whole} for whole in (below - 1, below, below + 1))


between_integers = topic.corollary(
    "between-integers",
    (m <= j) | (m >= j + 1),
    by=integers(m=j, n=m),
    use=[if_stated([shape], 2, _next_integers, quiet=True) for shape in (x <= y, x < y)],
    routine=True,
)
