"""Sums and series of vectors and matrices, reduced to those of their entries and their norms."""

from collections.abc import Sequence

from ....symbols import eq, norm, sequence
from ....tactics import Proof, Proposals, for_any, have, suppose, when
from ....tactics.proposals.algebra import added
from ....tactics.proposals.chain_summands import array_monomials, forwards, is_discounted
from ....terms import Sort, Term, Var, lam, open_with, ops, unbind
from ...norms import operator_norm, triangle
from ...topic import ProverTopic
from ..sequences.convergence import limit_scaled, n
from ..sequences.limit_laws import limit_squeeze
from ..sequences.range_sums import range_sum_monotone, throughout, total
from ..sequences.reindexing import is_written_out, sum_reversal
from ..sequences.series_comparison import (
    dominated_series,
    majorant,
    tail_bound,
    tails,
    tails_vanish,
)
from ..sequences.series_values import (
    adds_up_to,
    converges,
    onwards,
    partials,
    series_sum,
    series_value,
    whole,
)
from ..sequences.sum_bounds import sum_triangle
from ..variables import M, g, ix, iy, j, l, m, step, u, vy

topic = ProverTopic("Sums of vectors and matrices")
SHAPES = (("vector", u.sort, [ix]), ("matrix", M.sort, [ix, iy]))
BY_ENTRIES = "entry by entry"


def entries(terms: Term, indices: Sequence[Term]) -> Term:
    return lam(step, open_with(terms, step)(*indices))


def _two_parts(F: Term, **_: Term) -> Proposals:
    index, body = unbind(F)
    first, *others = array_monomials(body, index)
    if others:
        yield {"F": lam(index, first), "G": lam(index, added(others))}


def _forwards(F: Term, m: Term, j: Term) -> Proposals:
    if turned := forwards(F):
        yield {"l": turned[0], "G": turned[1]}


def _declare(name: str, sort: Sort, indices: list[Var]) -> None:
    F, G = Var("F", sequence(sort)), Var("G", sequence(sort))
    both = lam(step, F[step] + G[step])
    for kind, summed in (("sum", total), ("series", whole)):
        topic.fact(
            f"{name}-{kind}-entry",
            BY_ENTRIES,
            eq(summed(F)(*indices), summed(entries(F, indices))),
            use=[
                when(summed(F)(*indices), cost=0, propose=lambda F: not is_discounted(F)),
                when(cost=2),
            ],
        )
    topic.fact(
        f"{name}-sums-add",
        "sums add term by term",
        eq(total(both), total(F) + total(G)),
        use=when(total(F), cost=0, propose=_two_parts),
    )
    mirrored = sum_reversal(f=entries(F, indices), g=entries(G, indices), c=1)
    topic.fact(
        f"{name}-sum-reversal",
        sum_reversal.title,
        eq(total(F), total(G, l - j, l - m)),
        [throughout(eq(F[step], G[l - step]))],
        steps=lambda: for_any(indices, have(mirrored.parts[1], by=mirrored)),
        use=when(total(F), cost=0, propose=_forwards),
    )
    each = series_sum(g=entries(F, indices), h=entries(G, indices))
    topic.fact(
        f"{name}-series-add",
        series_sum.title,
        adds_up_to(both, whole(F) + whole(G)),
        [converges(F), converges(G)],
        steps=lambda: for_any(indices, have(each.parts[1], by=each)),
        use=when(whole(F), cost=0, propose=_two_parts),
    )


for _shape in SHAPES:
    _declare(*_shape)

F = Var("F", sequence(u.sort))
_norms = lam(step, norm(F[step]))
topic.fact(
    "norm-of-sum",
    triangle.title,
    norm(total(F)) <= total(_norms),
    steps=lambda: for_any(
        [ix],
        have(
            abs(total(entries(F, [ix]))) <= total(_norms),
            by=[
                sum_triangle(f=entries(F, [ix])),
                range_sum_monotone(f=lam(step, abs(F[step](ix))), g=_norms),
            ],
        ),
    ),
    use=when(norm(total(F)), propose=lambda m, j: not is_written_out(m, j)),
)
_dominated = [converges(g), onwards(norm(F[step]) <= g[step])]


def _majorants(F: Term, m: Term, given: Sequence[Term]) -> Proposals:
    if not is_discounted(F):
        yield {"g": majorant(F, given)}


@topic.supporting(
    "norm-of-series",
    "triangle inequality and the comparison test",
    converges(F) & (norm(whole(F)) <= whole(g)),
    _dominated,
    use=[when(whole(F), cost=0, propose=_majorants), when(norm(whole(F)), whole(g))],
)
def vector_dominated() -> Proof:
    each = dominated_series(f=entries(F, [ix]))
    yield for_any([ix], have(each.parts[1], by=each))


G = Var("F", sequence(vy.sort))


def _images(M: Term, F: Term, m: Term, given: Sequence[Term]) -> Proposals:
    yield from _majorants(F, m, given)


@topic.supporting(
    "matrix-times-series",
    "a matrix passes through a convergent series",
    adds_up_to(lam(step, M @ G[step]), M @ whole(G)),
    [converges(g), onwards(norm(G[step]) <= g[step])],
    use=when(M @ whole(G), cost=0, propose=_images),
)
def _image() -> Proof:
    missing = total(G, last=j - 1) - whole(G)
    entry = have(abs(missing(iy)) <= open_with(tails, j), by=tail_bound(f=entries(G, [iy])))
    small = have(norm(missing) <= open_with(tails, j), by=(each := for_any([iy], entry)))
    bound = lam(n, norm(M) * open_with(tails, n))
    image = have(
        abs((M @ missing)(ix)) <= open_with(bound, j), by=[small, operator_norm(M=M, v=missing)]
    )
    close = suppose([j >= m], each, small, image, fixing=[j])
    scaled = limit_scaled(c=norm(M), g=tails, b=0, y=0, x=0)
    yield (null := have(ops.TENDS(bound, 0), by=[tails_vanish(g=g), scaled]))
    terms, value = lam(step, (M @ G[step])(ix)), (M @ whole(G))(ix)
    squeezed = limit_squeeze(f=partials(terms), x=value, g=bound)
    reached = have(ops.TENDS(partials(terms), value), by=[close, null, squeezed])
    yield for_any(
        [ix],
        close,
        reached,
        have(adds_up_to(terms, value), by=[reached, series_value(f=terms, x=value)]),
    )
