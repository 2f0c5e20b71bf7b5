"""What stochastic matrices and maxima do to norms."""

from ..symbols import (
    P,
    P_hat,
    P_pi,
    Pi,
    Q,
    Q_prime,
    V,
    Var,
    a,
    eq,
    exists,
    forall,
    greedy,
    max_a,
    max_over,
    min_over,
    norm,
    ones,
    pi,
    s,
    span,
    stochastic,
    sum_over,
    supremum,
)
from ..tactics import Proof, Weight, calc, for_any, have, let, suppose, when
from ..terms import REAL, Term, lam, ops
from ..terms.analysis import HAS_SUPREMUM
from ..terms.build import choose
from ..terms.linear import X, Y
from ..terms.mdp import SA, A, S
from ..terms.sorts import function
from .norms import operator_norm, row_attaining_norm
from .support.linear_algebra import matrices
from .support.linear_algebra.index_sums import weighted_sum_monotone
from .support.sequences.limit_laws import D, least_upper_bound, point
from .support.variables import M, c, ix, iy, u, v, vy, wy
from .topic import ProverTopic

topic = ProverTopic("Averages and maxima", after=matrices.topic)
epsilon_P = Var("epsilon_P")
row_error = eq(epsilon_P, norm(P - P_hat))


@topic.supporting(
    "policy-matrix-stochastic",
    "a policy averages over actions",
    stochastic(Pi()),
    backward=True,
    counts_as=Weight.EVIDENT,
)
def _policy_matrix() -> Proof:
    x = Var("x", SA)
    weight = ops.DELTA(s, ops.FIRST(x)) * pi(s, ops.SECOND(x))
    yield for_any([s, x], have(weight >= 0))


topic.fact(
    "transition-stochastic",
    "the rows are distributions",
    stochastic(P_pi()),
    steps=lambda: have(stochastic(P @ Pi())),
    backward=True,
    counts_as=Weight.EVIDENT,
)


@topic.result(
    "stochastic-nonexpansive.ones",
    "Averaging keeps constants",
    eq(M @ ones(Y), ones(X)),
    [stochastic(M)],
    use=when(cost=0),
    counts_as=Weight.AVERAGING,
)
def keeps_constants() -> Proof:
    r"""This applies to $P$, $\Pi$, $P^\pi$ and their products, whose rows are
    distributions."""
    yield for_any(
        [ix],
        calc((M @ ones(Y))(ix)).eq(sum_over(iy, M(ix, iy))).eq(1, by="the row is a distribution"),
    )


@topic.result(
    "stochastic-nonexpansive.order",
    "Averaging keeps order",
    M @ vy <= M @ wy,
    [stochastic(M), vy <= wy],
    counts_as=Weight.AVERAGING,
)
def keeps_order() -> Proof:
    yield for_any(
        [ix],
        calc((M @ vy)(ix))
        .eq(sum_over(iy, M(ix, iy) * vy(iy)))
        .le(sum_over(iy, M(ix, iy) * wy(iy)), by=weighted_sum_monotone)
        .eq((M @ wy)(ix)),
    )


@topic.result(
    "stochastic-nonexpansive",
    "Averaging does not expand",
    norm(M @ vy) <= norm(vy),
    [stochastic(M)],
    use=when(cost=0),
    counts_as=Weight.AVERAGING,
)
def nonexpansive() -> Proof:
    """Every entry of $Mv$ is a weighted average of entries of $v$, so none is larger than the
    largest of those."""
    top = norm(vy) * ones(Y)
    yield calc(M @ vy).le(M @ top, by=keeps_order(w=top)).eq(norm(vy) * ones(X), by=keeps_constants)
    yield "and in the same way, for $-v$, we have"
    yield have(-(M @ vy) <= norm(vy) * ones(X), by=keeps_constants)


@topic.result(
    "holder-rows.span",
    "Hölder's inequality with the span",
    norm((P - P_hat) @ V) <= epsilon_P * span(V) / 2,
    [row_error],
    use=when(norm(P - P_hat), P @ V, cost=2),
    counts_as=Weight.AVERAGING,
)
def holder_span() -> Proof:
    r"""Here $\epsilon_P$ is the largest $\ell_1$ distance between matching rows of the two models,
    and the span of $V$ is its largest entry less its smallest."""
    yield let(c, (max_over(s, V(s)) + min_over(s, V(s))) / 2)
    centred = V - c * ones(S)
    yield (
        calc(norm((P - P_hat) @ V))
        .eq(norm((P - P_hat) @ centred), by=keeps_constants)
        .le(epsilon_P * norm(centred), by=operator_norm)
        .le(epsilon_P * span(V) / 2, by="$c$ is the midpoint")
    )


@topic.result(
    "holder-rows",
    "Hölder's inequality",
    norm((P - P_hat) @ V) <= epsilon_P * norm(V),
    [row_error],
    counts_as=Weight.AVERAGING,
)
def holder_rows() -> Proof:
    """A small error in the transitions moves the expected next value only a little."""
    yield (
        calc(norm((P - P_hat) @ V))
        .le(epsilon_P * span(V) / 2, by=holder_span)
        .le(epsilon_P * norm(V), by="each entry is at most the norm")
    )


_f, _g = (Var(name, function(point.sort, REAL)) for name in "fg")


def _sup(value: Term) -> Term:
    return supremum(point, D(point), value)


_gap = _sup(abs(_f(point) - _g(point)))
_bounded = [
    HAS_SUPREMUM(lam(point, D(point)), lam(point, value))
    for value in (_f(point), _g(point), abs(_f(point) - _g(point)))
]


@topic.result(
    "sup-difference",
    "Difference of suprema",
    abs(_sup(_f(point)) - _sup(_g(point))) <= _gap,
    _bounded,
)
def sup_difference() -> Proof:
    """If two functions are close everywhere, then so are their suprema."""
    distance = abs(_f(point) - _g(point))

    def one_side(first: Term, second: Term) -> Proof:
        bound = _sup(second(point)) + _gap
        above = [least_upper_bound(h=second), least_upper_bound(h=lam(point, distance))]
        pointwise = calc(first(point)).le(second(point) + distance).le(bound, by=above)
        yield (everywhere := suppose([D(point)], pointwise, fixing=[point]))
        yield "and so"
        yield have(
            _sup(first(point)) <= bound, by=[everywhere, least_upper_bound(h=first, y=bound)]
        )

    yield from one_side(_f, _g)
    yield "Now exchange $f$ and $g$."
    yield from one_side(_g, _f)


_F, _G = (Var(name, function(point.sort, u.sort)) for name in "FG")
_farthest = _sup(norm(_F(point) - _G(point)))
_suprema_apart = norm(_sup(_F(point)) - _sup(_G(point)))


@topic.supporting(
    "sup-difference-vectors",
    "the difference of suprema",
    _suprema_apart <= _farthest,
    [
        *(forall(ix, HAS_SUPREMUM(*_sup(each(point)(ix)).args)) for each in (_F, _G)),
        HAS_SUPREMUM(*_farthest.args),
    ],
    use=when(_suprema_apart, cost=0),
)
def _suprema_of_vectors() -> Proof:
    distance = norm(_F(point) - _G(point))

    def one_side(first: Term, second: Term) -> Proof:
        bound = _sup(second(point)(ix)) + _farthest
        above = [least_upper_bound(h=lam(point, x)) for x in (second(point)(ix), distance)]
        pointwise = calc(first(point)(ix)).le(second(point)(ix) + distance).le(bound, by=above)
        yield (everywhere := suppose([D(point)], pointwise, fixing=[point]))
        least = least_upper_bound(h=lam(point, first(point)(ix)), y=bound)
        yield have(_sup(first(point)(ix)) <= bound, by=[everywhere, least])

    steps = [*one_side(_F, _G), *one_side(_G, _F)]
    apart = abs(_sup(_F(point)(ix)) - _sup(_G(point)(ix)))
    yield for_any([ix], *steps, have(apart <= _farthest, by=[steps[1], steps[3]]))


_top_u, _top_v = max_over(ix, u(ix)), max_over(ix, v(ix))


@topic.result(
    "sup-difference.finite",
    "Difference of maxima",
    abs(_top_u - _top_v) <= max_over(ix, abs(u(ix) - v(ix))),
)
def sup_difference_finite() -> Proof:
    """Over a finite set, the suprema are maxima."""
    gap = max_over(ix, abs(u(ix) - v(ix)))
    yield have(_top_u <= _top_v + gap, by="look where $u$ is largest")
    yield "and"
    yield have(_top_v <= _top_u + gap, by="look where $v$ is largest")


_apart = max_a(Q) - max_a(Q_prime)


@topic.result(
    "sup-difference.actions",
    "Maximising over actions does not expand",
    norm(_apart) <= norm(Q - Q_prime),
)
def max_nonexpansive() -> Proof:
    """A maximum over actions is what the Bellman operator takes."""
    yield for_any(
        [s],
        calc(abs(max_over(a, Q(s, a)) - max_over(a, Q_prime(s, a))))
        .le(max_over(a, abs(Q(s, a) - Q_prime(s, a))), by=sup_difference_finite)
        .le(norm(Q - Q_prime), by="each entry is at most the norm"),
    )


topic.fact(
    "maxima-are-close",
    "maximising over actions does not expand",
    _apart <= norm(Q - Q_prime),
    by=max_nonexpansive,
    use=when(max_a(Q), max_a(Q_prime), cost=0),
)
average_at_most_max = topic.fact(
    "average-at-most-maximum",
    "an average is at most the maximum",
    Pi() @ Q <= max_a(Q),
    steps=lambda: for_any(
        [s],
        calc((Pi() @ Q)(s))
        .le(
            max_a(Q)(s) * (pi @ ones(A))(s),
            by=weighted_sum_monotone(w=pi(s), u=lam(a, Q(s, a)), v=max_a(Q)(s) * ones(A)),
        )
        .eq(max_a(Q)(s)),
    ),
    use=when(Pi(), max_a(Q), cost=0),
)


@topic.supporting("greedy-exists", "a greedy policy exists", exists(pi, greedy(pi, Q)))
def greedy_exists() -> Proof:
    best = choose(a, max_a(Q)(s) <= Q(s, a))
    policy = lam(s, lam(a, ops.DELTA(a, best)))
    yield (weights := for_any([s, a], have(ops.DELTA(a, best) >= 0)))
    yield (attains := for_any([s], have(eq(Q(s, best), max_a(Q)(s)))))
    yield have(greedy(policy, Q), by=[weights, attains])


_each_row = forall(s, forall(a, norm(P(s, a) - P_hat(s, a), 1) <= c))
topic.corollary(
    "every-row-is-close",
    norm(P - P_hat) <= c,
    [_each_row],
    by=row_attaining_norm(M=P - P_hat),
    use=when(_each_row, cost=0),
)
