"""Discounted sums along a Markov chain: the Neumann series, its partial sums and its tails."""

from functools import reduce
from operator import matmul

from ....symbols import eq, identity, invertible, norm, sequence, stochastic
from ....tactics import Proof, Proposals, for_any, have, induct, suppose, when
from ....tactics.proposals.chain_summands import DiscountedChain, chain_of
from ....tactics.views import value_of
from ....terms import Term, Var, lam, open_with, ops
from ....terms.linear import X, Y, Z
from ....terms.sorts import matrix
from ...averaging import nonexpansive
from ...norms import holder
from ...topic import ProverTopic, Result, Script
from ..linear_algebra.matrices import inverse_cancels
from ..sequences.closed_forms import telescoping_sum
from ..sequences.convergence import limit_linear, n
from ..sequences.limit_laws import limit_squeeze
from ..sequences.range_sums import throughout, total
from ..sequences.reindexing import is_written_out
from ..sequences.series_values import adds_up_to, onwards, telescoping_series, whole
from ..variables import B, c, f, ix, iy, iz, j, l, m, q, step, v, w, x, y, z
from .array_sums import entries

topic = ProverTopic("Discounted sums along a chain")
_system = identity(X) - c * B
_inverse = _system**-1

inverse_commutes = topic.fact(
    "inverse-commutes",
    "a matrix commutes with this inverse",
    eq(_inverse @ B, B @ _inverse),
    [invertible(_system)],
    steps=lambda: [
        have(eq(_inverse @ (_system @ B) @ _inverse, _inverse @ (B @ _system) @ _inverse)),
        have(eq(_inverse @ _system @ B @ _inverse, B @ _inverse), by=inverse_cancels),
        have(eq(_inverse @ B @ _system @ _inverse, _inverse @ B), by=inverse_cancels),
    ],
)
_commutes = eq(_inverse @ B**j, B**j @ _inverse)
topic.fact(
    "inverse-commutes-with-powers",
    "the powers of a matrix commute with this inverse",
    _commutes,
    [invertible(_system), j >= 0],
    steps=lambda: induct(
        j, _commutes, have(eq(_inverse @ B @ B**j, B @ B**j @ _inverse), by=inverse_commutes(c=c))
    ),
    use=when(_inverse, B**j, cost=0, propose=lambda j: value_of(j) is None),
)


def _term(left: Term, right: Term) -> Term:
    return (y * step + z) * c ** (step + l) * (left @ (B ** (step + l) @ right))


def _remainder(left: Term, right: Term, start: Term) -> Term:
    once, twice = (
        left @ (B ** (start + l) @ part)
        for part in (_inverse @ right, _inverse @ (_inverse @ right))
    )
    return c ** (start + l) * ((y * (start - 1) + z) * once + y * twice)


_remainders = lam(step, _remainder(w, v, step))


@topic.supporting(
    "remainder-drops",
    "the sum telescopes",
    eq(_term(w, v).subs(step, j), _remainder(w, v, j) - _remainder(w, v, j + 1)),
    [invertible(_system), j + l >= 0],
)
def remainder_drops() -> Proof:
    def seen(count: Term, vector: Term) -> Term:
        return w @ (B**count @ vector)

    yield (turned := have(eq(B ** (j + l + 1), B ** (j + l) @ B)))
    for vector in (v, _inverse @ v):
        solved = _inverse @ vector
        yield (equation := have(eq(solved - c * (B @ solved), vector), by=inverse_cancels))
        yield have(
            eq(seen(j + l, solved) - c * seen(j + l + 1, solved), seen(j + l, vector)),
            by=[turned, equation],
        )


_chain = [stochastic(B), c > 0, c < 1]


@topic.supporting(
    "discounted-terms-fade",
    "the remainder tends to 0",
    ops.TENDS(lam(step, _term(w, v)), 0),
    _chain,
)
def terms_fade() -> Proof:
    size, reached = norm(w, 1) * norm(v), w @ (B ** (q + l) @ v)
    bounded = have(abs(reached) <= size, by=[holder(u=w, v=B ** (q + l) @ v), nonexpansive])
    bound = lam(n, size * (abs(y) * n + abs(z)) * c ** (n + l))
    weight = y * q + z
    small = have(abs(weight * reached) <= size * (abs(y) * q + abs(z)), by=bounded)
    close = have(abs(_term(w, v).subs(step, q)) <= open_with(bound, q), by=small)
    yield (errors := suppose([q >= 0, q + l >= 0], bounded, small, close, fixing=[q]))
    yield (null := have(ops.TENDS(bound, 0)))
    squeezed = limit_squeeze(f=lam(step, _term(w, v)), x=0, g=bound, m=abs(l))
    yield have(ops.TENDS(lam(step, _term(w, v)), 0), by=[errors, null, squeezed])


def _scalar_sum_steps() -> Proof:
    drop = remainder_drops(j=q)
    yield (drops := suppose([q >= m], have(drop.parts[1], by=drop), fixing=[q]))
    yield have(eq(total(f), x), by=[drops, telescoping_sum(g=_remainders)])


def _scalar_series_steps() -> Proof:
    drop = remainder_drops(j=q)
    yield (drops := suppose([q >= m], have(drop.parts[1], by=drop), fixing=[q]))
    parts = terms_fade(v=_inverse @ v, z=z - y), terms_fade(v=_inverse @ (_inverse @ v), y=0, z=y)
    once, twice = (part.parts[1].args[0] for part in parts)
    laws = limit_linear(c=1, g=once, h=twice, y=0, z=0, x=0)
    yield (null := have(ops.TENDS(_remainders, 0), by=[*parts, laws]))
    yield have(adds_up_to(f, x), by=[drops, null, telescoping_series(g=_remainders, y=0)])


def _values(chain: DiscountedChain, left: Var, right: Var) -> dict[str, object]:
    square = identity(chain.matrix.sort.domain)
    return {
        "y": chain.slope,
        "z": chain.level,
        "c": chain.discount,
        "l": chain.lead,
        "M": chain.matrix,
        left.name: reduce(matmul, chain.left or [square]),
        right.name: reduce(matmul, chain.right or [square]),
    }


def _closed_forms(
    name: str,
    left: Var,
    right: Var,
    scalar: tuple[Result, Result] | None = None,
    row: Term = w,
    column: Term = v,
) -> tuple[Result, Result]:
    """The partial sums and the series of L B^t R, where `row` and `column` pick out one entry."""
    term = _term(left, right)
    terms, value = (
        (f, x) if scalar is None else (Var("f", sequence(term.sort)), Var("x", term.sort))
    )
    indices = [iy, iz][: len(term.sort.shape or ())]

    def fitting(summand: Term) -> DiscountedChain | None:
        chain = chain_of(summand)
        fits = chain and any(each.sort.is_vector for each in chain.left) == left.sort.is_vector
        return chain if fits else None

    def finite(f: Term, m: Term, j: Term) -> Proposals:
        if (chain := fitting(f)) and not is_written_out(m, j):
            yield _values(chain, left, right) | {"x": chain.remainder(m) - chain.remainder(j + 1)}

    def infinite(f: Term, m: Term) -> Proposals:
        if chain := fitting(f):
            yield _values(chain, left, right) | {"x": chain.remainder(m)}

    def by_entries(lemma: Result) -> Script:
        def steps() -> Proof:
            each = lemma(f=entries(terms, indices), x=value(*indices), w=row, v=column)
            yield for_any(indices, have(each.parts[1], by=each))

        return steps

    known = [m + l >= 0, invertible(_system)]
    ends = _remainder(left, right, m) - _remainder(left, right, j + 1)
    return (
        topic.fact(
            f"discounted-{name}-sum",
            "geometric sum of matrices",
            eq(total(terms), value),
            [throughout(eq(terms[step], term)), m <= j + 1, *known, eq(ends, value)],
            steps=by_entries(scalar[0]) if scalar else _scalar_sum_steps,
            use=when(total(terms), cost=0, propose=finite),
        ),
        topic.fact(
            f"discounted-{name}-series",
            "Neumann series",
            adds_up_to(terms, value),
            [
                onwards(eq(terms[step], term)),
                *_chain,
                *known,
                eq(_remainder(left, right, m), value),
            ],
            steps=by_entries(scalar[1]) if scalar else _scalar_series_steps,
            use=when(whole(terms), cost=0, propose=infinite),
        ),
    )


_left, _right = Var("L", matrix(Y, X)), Var("R", matrix(X, Z))
_scalar = _closed_forms("scalar", w, v)
scalar_series = _scalar[1]
_closed_forms("vector", _left, v, _scalar, _left(iy))
_closed_forms("matrix", _left, _right, _scalar, _left(iy), lam(ix, _right(ix, iz)))
