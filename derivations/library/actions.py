"""Maximising over actions: order, constants and convexity."""

from collections.abc import Iterator

from ..symbols import SA, Q, Q_prime, S, V, Var, eq, max_a, max_over, norm, ones
from ..tactics import when
from ..terms import Term, ops
from ..terms.build import fill
from . import optimality
from .topic import Topic
from .variables import c

topic = Topic("Maximising over actions", after=optimality.topic)


def largest_entry(vector: Term) -> Term:
    entry = Var("s" if vector.sort == V.sort else "x", vector.sort.domain)
    return max_over(entry, vector(entry))


def _constant(vector: Term) -> Term | None:
    """The c of a vector that is written as c·1."""
    if vector.op is ops.FILL:
        return vector.args[0]
    if vector.op not in (ops.MUL, ops.DIV, ops.NEG):
        return None
    parts = [part if part.sort.is_scalar else _constant(part) for part in vector.args]
    return None if any(part is None for part in parts) else vector.op(*parts)


def without_constant(vector: Term) -> Iterator[tuple[Term, Term]]:
    """The Q and c of a vector that is written as Q + c·1."""
    if vector.op in (ops.ADD, ops.SUB):
        left, right = vector.args
        if (constant := _constant(right)) is not None:
            yield left, constant if vector.op is ops.ADD else -constant
        elif vector.op is ops.ADD and (constant := _constant(left)) is not None:
            yield right, constant


max_monotone = topic.fact(
    "max-monotone",
    "maximising over actions keeps order",
    max_a(Q) <= max_a(Q_prime),
    [Q_prime >= Q],
    use=[when(Q_prime >= Q, max_a(Q), max_a(Q_prime), cost=0)],
)
max_shift = topic.fact(
    "max-shift",
    "a constant comes out of a maximum",
    eq(max_a(Q + c * ones(SA)), max_a(Q) + c * ones(S)),
    use=[
        when(max_a(Q), propose=lambda Q: [{"Q": rest, "c": c} for rest, c in without_constant(Q)])
    ],
)
topic.fact(
    "max-constant",
    "the maximum of a constant",
    eq(max_a(fill(c, Q.sort)), c * ones(S)),
    use=[
        when(
            max_a(Q), cost=0, propose=lambda Q: [{"c": c} for c in [_constant(Q)] if c is not None]
        )
    ],
)
topic.fact(
    "max-scaled",
    "a non-negative factor comes out of a maximum",
    eq(max_a(c * Q), c * max_a(Q)),
    [c >= 0],
    use=[
        when(max_a(c * Q), cost=0),
        when(max_a(Q / c), cost=0, propose=lambda Q, c: [{"c": 1 / c}]),
    ],
)
topic.fact(
    "max-of-sum",
    "the maximum of a sum is at most the sum of the maxima",
    max_a(Q + Q_prime) <= max_a(Q) + max_a(Q_prime),
    use=[
        when(max_a(Q + Q_prime), max_a(Q)),
        when(max_a(Q + Q_prime), cost=2),
        when(max_a(Q - Q_prime), propose=lambda Q, Q_prime: [{"Q": Q - Q_prime}]),
    ],
)
topic.fact(
    "max-difference",
    "maxima differ by at most the largest difference",
    max_a(Q) - max_a(Q_prime) <= largest_entry(Q - Q_prime),
    use=[when(max_a(Q), max_a(Q_prime), cost=2)],
)
topic.fact(
    "max-within-range",
    "a maximum over actions is one of the entries",
    (max_a(Q) <= largest_entry(Q)) & (-max_a(Q) <= largest_entry(-Q)),
    use=[when(max_a(Q), cost=2)],
)
topic.fact(
    "max-within-norm",
    "maximising over actions does not expand",
    (max_a(Q) <= norm(Q)) & (-norm(Q) <= max_a(Q)),
    use=[when(max_a(Q), norm(Q), cost=0)],
)
