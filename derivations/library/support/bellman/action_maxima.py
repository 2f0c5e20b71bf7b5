"""Maximising over actions: order, constants and convexity."""

from collections.abc import Iterator

from ....symbols import SA, A, Pi, Q, Q_prime, S, V, Var, eq, max_a, max_over, norm, ones, pi, s
from ....tactics import for_any, have, when
from ....terms import Term, as_term, lam, ops
from ....terms.build import fill
from ... import norms
from ...topic import ProverTopic
from ..variables import c

topic = ProverTopic("Maximising over actions", after=norms.topic)
p, q = Var("p"), Var("q")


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
    if any(part is None for part in parts):
        return None
    if vector.op is ops.MUL and parts[1] == as_term(1):
        return parts[0]  # so that a lemma's own c·1 gives c again, and the search comes to an end
    return vector.op(*parts)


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
    use=when(Q_prime >= Q, max_a(Q), max_a(Q_prime), cost=0),
)
max_shift = topic.fact(
    "max-shift",
    "a constant comes out of a maximum",
    eq(max_a(Q + c * ones(SA)), max_a(Q) + c * ones(S)),
    use=when(max_a(Q), propose=lambda Q: [{"Q": rest, "c": c} for rest, c in without_constant(Q)]),
)
topic.fact(
    "max-constant",
    "the maximum of a constant",
    eq(max_a(fill(c, Q.sort)), c * ones(S)),
    use=when(
        max_a(Q), cost=0, propose=lambda Q: [{"c": c} for c in [_constant(Q)] if c is not None]
    ),
)
max_scaled = topic.fact(
    "max-scaled",
    "a non-negative factor comes out of a maximum",
    eq(max_a(c * Q), c * max_a(Q)),
    [c >= 0],
    use=[
        when(cost=0),
        when(max_a(Q / c), cost=0, propose=lambda c: [{"c": 1 / c}]),
    ],
)
topic.fact(
    "max-of-sum",
    "the maximum of a sum is at most the sum of the maxima",
    max_a(Q + Q_prime) <= max_a(Q) + max_a(Q_prime),
    use=[
        when(max_a(Q + Q_prime), max_a(Q)),
        when(cost=2),
        when(max_a(Q - Q_prime), propose=lambda Q, Q_prime: [{"Q": Q - Q_prime}]),
    ],
)
_mixture = p * Q + q * Q_prime
topic.fact(
    "max-convex",
    "a maximum is convex",
    max_a(_mixture) <= p * max_a(Q) + q * max_a(Q_prime),
    [p >= 0, q >= 0],
    use=[
        when(cost=0),
        when(max_a((Q + Q_prime) / c), cost=0, propose=lambda c: [{"p": 1 / c, "q": 1 / c}]),
        when(max_a(c * (Q + Q_prime)), cost=0, propose=lambda c: [{"p": c, "q": c}]),
    ],
)
topic.fact(
    "max-at-most",
    "maximising over actions keeps order",
    max_a(Q) <= c,
    [c >= Q],
    use=when(c >= Q, max_a(Q), cost=0),
)
topic.fact(
    "max-at-least",
    "maximising over actions keeps order",
    max_a(Q) >= c,
    [c <= Q],
    use=when(fill(c, Q.sort) <= Q, max_a(Q), cost=0),
)
topic.fact(
    "max-difference",
    "maxima differ by at most the largest difference",
    max_a(Q) - max_a(Q_prime) <= largest_entry(Q - Q_prime),
    use=when(max_a(Q), max_a(Q_prime), cost=2),
)
topic.fact(
    "max-within-range",
    "a maximum over actions is one of the entries",
    (max_a(Q) <= largest_entry(Q)) & (-max_a(Q) <= largest_entry(-Q)),
    use=when(cost=2),
)
max_within_norm = topic.fact(
    "max-within-norm",
    "maximising over actions does not expand",
    (max_a(Q) <= norm(Q)) & (-norm(Q) <= max_a(Q)),
    use=when(max_a(Q), norm(Q), cost=0),
)

_pair = Var("x", SA)
_at_every_action = lam(_pair, V(ops.FIRST(_pair)))
ignores_action = topic.fact(
    "average-of-state-value",
    "the probabilities of the actions add up to 1",
    eq(Pi() @ _at_every_action, V),
    steps=lambda: for_any(
        [s],
        total := have(eq((pi @ ones(A))(s), 1)),
        have(eq((Pi() @ _at_every_action)(s), V(s)), by=total),
    ),
)
