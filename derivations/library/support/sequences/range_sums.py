"""Sums over a range of integers: their end terms, and comparing them term by term."""

from ....symbols import eq, forall, implies, sequence, sum_range
from ....tactics import Proof, for_any, have, induct, when
from ....tactics.proposals.counters import FARTHEST_STEP
from ....tactics.views import value_of
from ....terms import INTEGER, Sort, Term, Var, lam, open_with
from ...topic import ProverTopic, Result
from ..variables import M, f, g, ix, iy, j, l, m, u

topic = ProverTopic("Sums over a range")
_t = Var("t", INTEGER)


def total(summand: Term, first: object = m, last: object = j) -> Term:
    return sum_range(_t, first, last, open_with(summand, _t))


def throughout(statement: Term, first: object = m, last: object = j) -> Term:
    """For every t in the range."""
    return forall(_t, implies((_t >= first) & (_t <= last), statement))


def _if_longer(f: Term, m: Term, j: Term, g: Term, l: Term, n: Term) -> bool:
    extra = value_of((j - m) - (n - l))
    return extra is not None and 0 < extra <= FARTHEST_STEP and value_of(j - m) is None


_n = Var("n", INTEGER)
_beside_a_shorter = (total(f), total(g, l, _n))
range_sum = topic.axiom("range-sum", "the last term of a sum")
sum_last = topic.fact(
    "sum-last",
    "split off the last term",
    eq(total(f), total(f, last=j - 1) + f[j]),
    [m <= j],
    by=range_sum(n=j),
    use=when(*_beside_a_shorter, cost=0, propose=_if_longer),
    routine=True,
)
sum_empty = topic.fact(
    "sum-empty",
    "an empty sum",
    eq(total(f), 0),
    [j < m],
    by=range_sum(n=j),
    use=when(total(f), propose=lambda m, j: value_of(j - m) is None),
    routine=True,
)
_first_off = eq(total(f), f[m] + total(f, m + 1))
sum_first = topic.fact(
    "sum-first",
    "split off the first term",
    _first_off,
    [m <= j],
    steps=lambda: induct(
        j, _first_off, by=[sum_last(j=j + 1), sum_last(m=m + 1, j=j + 1)], start=m
    ),
    use=when(*_beside_a_shorter, propose=_if_longer),
)


@topic.supporting(
    "range-sum-monotone",
    "term by term",
    total(f) <= total(g),
    [throughout(f[_t] <= g[_t])],
    use=when(),
)
def range_sum_monotone() -> Proof:
    so_far = implies(l <= j, total(f, last=l) <= total(g, last=l))
    yield (always := induct(l, so_far, start=m - 1))
    yield have(total(f) <= total(g), by=always)


range_sum_congruent = topic.corollary(
    "range-sum-congruent",
    eq(total(f), total(g)),
    [throughout(eq(f[_t], g[_t]))],
    by=[range_sum_monotone, range_sum_monotone(f=g, g=f)],
)


def _by_entries(name: str, sort: Sort, indices: list[Var]) -> Result:
    terms = Var("f", sequence(sort))
    claim = eq(total(terms), total(terms, last=j - 1) + terms[j])
    entry = have(
        eq(*(side(*indices) for side in claim.args)), by=sum_last(f=lam(_t, terms[_t](*indices)))
    )
    beside = (total(terms), total(Var("g", terms.sort), l, _n))
    return topic.fact(
        name,
        sum_last.title,
        claim,
        [m <= j],
        steps=lambda: for_any(indices, entry),
        use=when(*beside, cost=0, propose=_if_longer),
        routine=True,
    )


vector_sum_last = _by_entries("vector-sum-last", u.sort, [ix])
matrix_sum_last = _by_entries("matrix-sum-last", M.sort, [ix, iy])
