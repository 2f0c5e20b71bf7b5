"""Limits of sequences, sums of series, and suprema."""

from ....symbols import eq, exists, forall, implies, norm, series, sum_range, supremum
from ....tactics import Instance, Proof, for_any, have, suppose
from ....terms import BOOL, INTEGER, REAL, Sort, Term, Var, as_term, lam, open_with, ops
from ....terms.analysis import HAS_MAXIMUM, HAS_SUPREMUM
from ....terms.build import tends
from ....terms.definedness import partial_sums
from ....terms.sorts import ANY, function, sequence
from ...norms import entry_at_most_norm
from ...topic import ProverTopic, Result
from ..variables import M, b, c, f, ix, iy, u, x

topic = ProverTopic("Limits")
_n, _t = Var("n", INTEGER), Var("t", INTEGER)

limit_value = topic.axiom("limit-value", "the value of a limit")
limit_algebra = topic.axiom("limit-algebra", "laws of limits")
limit_squeeze = topic.axiom("limit-squeeze", "the squeeze theorem")
limit_geometric = topic.axiom("limit-geometric", "a geometric sequence tends to 0")


@topic.supporting(
    "geometric-squeeze",
    "the error tends to 0",
    tends(_n, f[_n], x),
    [forall(_n, implies(_n >= 0, abs(f[_n] - x) <= b * c**_n)), c >= 0, c < 1],
)
def geometric_squeeze() -> Proof:
    yield (powers := have(tends(_n, c**_n, 0), by=limit_geometric(k=0)))
    laws = limit_algebra(c=b, f=lam(_n, b), g=lam(_n, c**_n), x=b, y=0)
    yield (bound := have(tends(_n, b * c**_n, 0), by=[powers, laws]))
    yield have(tends(_n, f[_n], x), by=[bound, limit_squeeze(g=lam(_n, b * c**_n), m=0)])


def _sum_of_series(name: str, sort: Sort, indices: list[Var]) -> Result:
    """If the partial sums of f miss L by at most b·cⁿ, then the series converges to L."""
    terms, value = Var("f", sequence(sort)), Var("L", sort)
    whole = series(_t, 0, terms[_t])
    missing = sum_range(_t, 0, _n - 1, terms[_t]) - value
    error = norm(missing) if indices else abs(missing)

    def steps() -> Proof:
        entries = lam(_n, sum_range(_t, 0, _n - 1, terms[_t](*indices)))
        entry = {"f": entries, "x": value(*indices)}
        in_norm = [entry_at_most_norm(M=missing, x=ix, y=iy)] if sort.is_matrix else []
        small = have(abs(missing(*indices)) <= b * c**_n, by=in_norm)
        close = suppose([_n >= 0], small, fixing=[_n])
        reached = have(ops.TENDS(entries, value(*indices)), by=[close, geometric_squeeze(**entry)])
        converges = ops.TENDS(entries, whole(*indices))
        last = have(
            converges & eq(whole(*indices), value(*indices)), by=[reached, limit_value(**entry)]
        )
        yield for_any(indices, close, reached, last)

    claim = ops.TENDS(partial_sums(whole), whole) & eq(whole, value)
    given = [forall(_n, implies(_n >= 0, error <= b * c**_n)), c >= 0, c < 1]
    return topic.fact(name, "the error tends to 0", claim, given, steps=steps)


scalar_series = _sum_of_series("scalar-series", REAL, [])
vector_series = _sum_of_series("vector-series", u.sort, [ix])
matrix_series = _sum_of_series("matrix-series", M.sort, [ix, iy])

least_upper_bound = topic.axiom("supremum", "a supremum is the least upper bound")
point, other = Var("x", ANY), Var("y", ANY)
D, h = Var("D", function(ANY, BOOL)), Var("h", function(ANY, REAL))
_domain, _values = lam(other, D(other)), lam(other, h(other))
_sup = supremum(other, D(other), h(other))

example = topic.fact("example", "an example shows existence", exists(other, D(other)), [D(point)])
_in_particular = topic.fact("in-particular", "a special case", D(point), [forall(other, D(other))])


def at(universal: Term, *values: object) -> list[Instance]:
    """Reasons for an instance at values that are not names, which the search would not try."""
    reasons = []
    for each in map(as_term, values):
        value = each / 1 if (each.sort, universal.args[0].sort.domain) == (INTEGER, REAL) else each
        reasons.append(_in_particular(D=universal.args[0], x=value))
        universal = open_with(universal.args[0], value)
    return reasons


def _below(bound: Term) -> Term:
    return forall(other, implies(D(other), h(other) <= bound))


greatest_value = topic.fact(
    "greatest-value",
    "a bound that is attained is the maximum",
    HAS_MAXIMUM(_domain, _values) & HAS_SUPREMUM(_domain, _values) & eq(_sup, h(point)),
    [D(point), _below(h(point))],
    steps=lambda: [
        bounded := have(
            HAS_SUPREMUM(_domain, _values), by=example(D=lam(c, _below(c)), x=h(point))
        ),
        have(eq(_sup, h(point)), by=[bounded, least_upper_bound(y=h(point))]),
    ],
)
