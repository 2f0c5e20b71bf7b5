"""The error of an empirical law: along one vector, and in the 1-norm."""

from ....symbols import (
    eq,
    exp,
    forall,
    implies,
    log,
    norm,
    omega,
    ones,
    size,
    sqrt,
    sum_over,
    sum_range,
    vector,
)
from ....tactics import Proof, Reason, calc, for_any, have, pick, suppose
from ....tactics.proposals.random_terms import ONE, TWO
from ....terms import INTEGER, SAMPLE, Term, Var, as_term, lam, open_with, ops, unfold
from ....terms.linear import X as INDICES
from ....terms.sampling import SAMPLE_MEAN
from ....terms.sorts import function
from ...norms import l2_squared, triangle_l2
from ...topic import ProverTopic, Result
from ..linear_algebra import norm_comparisons
from ..linear_algebra.index_sums import sum_monotone
from ..scalars.elementary import exp_monotone, exp_sum, exp_tangent, logarithm
from ..sequences.limit_laws import at, example
from ..variables import c, ix, ix2, u, v, w, x
from . import chernoff, generating_functions, independence, integrability, moments
from .bounded_variables import X, bounded, d, draw_in_range, sum_in_range, t
from .bounded_variables import equal as bounded_equal
from .chernoff import L
from .events import A, Pr, impossible, random, surely, union, within
from .finite_families import of_finite_sum, point_by_point, rest
from .generating_functions import counted, proxy
from .integrability import integrable
from .moments import E, first_draw, mean, variance

topic = ProverTopic("Empirical laws", after=moments.topic)
n = Var("n", INTEGER)
q, _q_hat = Var("q", vector(INDICES)), Var("q_hat", function(SAMPLE, vector(INDICES)))
empirical = ops.EMPIRICAL(_q_hat, q, n)
gap = _q_hat(omega) - q
_average, _error = _q_hat(omega) @ v, gap @ v
_in_range = [empirical, v >= c, v <= d]
AVERAGE = "a mean under an empirical law is an average"
spread = sum_over(ix, q(ix) * v(ix) ** 2) - (q @ v) ** 2

is_distribution = topic.axiom("empirical-law", "an empirical law is a distribution")
_draws = topic.axiom("empirical-draws", AVERAGE)
_its_draws = pick(X, open_with(_draws.claim.args[0], X), by=_draws(v=v))
_as_mean = SAMPLE_MEAN(random(_average), q @ v, n, c, d)
is_average = topic.fact(
    "empirical-mean",
    AVERAGE,
    _as_mean,
    _in_range,
    steps=lambda: [_its_draws, have(_as_mean, by=example(D=unfold(_as_mean).args[0], x=X))],
)

mean_between: Result = topic.fact(
    "empirical-source-range",
    AVERAGE,
    (c <= q @ v) & (q @ v <= d),
    _in_range,
    steps=lambda: [_its_draws, have(mean_between.claim, by=moments.mean_in_range(a=c, b=d))],
)
average_between: Result = topic.fact(
    "empirical-mean-range",
    AVERAGE,
    (c <= _average) & (_average <= d),
    _in_range,
    steps=lambda: [_its_draws, have(average_between.claim, by=sum_in_range(a=c, b=d, m=1, j=n))],
)
_equally = {"a": c, "b": d, "m": 1, "j": n}
_centred = sum_range(t, 1, n, 1 / n * (X[t](omega) - mean))
_same_error = have(surely(eq(_centred, _error)), by=counted(m=1, j=n))
_same_variance = have(eq(variance(first_draw), spread), by=moments.variance_formula(Y=X[1]))


@topic.supporting(
    "empirical-error",
    AVERAGE,
    bounded(_error)
    & eq(E(_error), 0)
    & eq(E(_error**2), spread / n)
    & proxy(_error, (d - c) ** 2 / (4 * n)),
    _in_range,
)
def along_a_vector() -> Proof:
    yield from (_its_draws, _same_error, _same_variance)
    both, weights = {"Y": random(_centred), "Z": random(_error)}, lam(t, 1 / n)
    yield (small := have(bounded(_centred)))
    yield have(bounded(_error), by=[_same_error, small, bounded_equal(**both)])
    quarter = (d - c) ** 2 / (4 * n)
    reasons: list[Reason] = [
        generating_functions.iid_proxy(f=weights, v=quarter, **_equally),
        generating_functions.weakened(v=quarter, z=quarter, **both),
    ]
    yield (light := have(proxy(_error, quarter), by=[_same_error, *reasons]))
    yield have(
        eq(E(_error), 0),
        by=[light, generating_functions.proxy_moments(Y=random(_error), v=quarter)],
    )
    reasons = [
        moments.congruent(Y=random(_centred**2), Z=random(_error**2)),
        independence.iid_weighted_square(f=weights, d=0, **_equally),
        counted(m=1, j=n),
    ]
    yield have(eq(E(_error**2), spread / n), by=[_same_error, _same_variance, *reasons])


def beyond(error: Term) -> Term:
    """At level 0 the event has to be strict: an error that is always 0 reaches that level."""
    return surely(implies(A, (x <= error) & (error > 0)))


hoeffding_level = [x >= 0, (d - c) ** 2 * L <= 2 * n * x**2]


@topic.supporting(
    "empirical-tail",
    "Hoeffding's inequality",
    Pr(A) <= exp(-L),
    [*_in_range, beyond(_error), *hoeffding_level],
)
def upper_tail() -> Proof:
    claim = upper_tail.claim
    reasons = [along_a_vector(v=v), chernoff.upper_tail(Y=random(_error), v=(d - c) ** 2 / (4 * n))]
    yield suppose([(x > 0) | (L <= 0)], have(claim, by=reasons))
    ranges = [average_between(v=v), mean_between(v=v)]
    never = for_any([omega], have(~A, by=ranges))
    yield suppose([eq(c, d)], never, have(claim, by=[never, impossible(A=random(A))]))


bernstein_level = [
    x - (d - c) / n * L / 3 >= 0,
    TWO * (spread / n) * L <= (x - (d - c) / n * L / 3) ** 2,
]


@topic.supporting(
    "empirical-bernstein",
    chernoff.BERNSTEIN,
    Pr(A) <= exp(-L),
    [*_in_range, beyond(_error), *bernstein_level],
)
def bernstein_tail() -> Proof:
    claim, reach = bernstein_tail.claim, (d - c) / n
    yield from (_its_draws, _same_error, _same_variance)
    yield (inside := have((c <= mean) & (mean <= d), by=moments.mean_in_range(a=c, b=d)))
    one = for_any(
        [omega],
        have(ONE / n * (X[t](omega) - mean) <= reach, by=[inside, draw_in_range(m=t, a=c, b=d)]),
    )
    yield (each := suppose([(t >= 1) & (t <= n)], one, fixing=[t]))
    yield (
        small := have(
            (ONE / n) ** 2 * (n - 1 + 1) * variance(first_draw) <= spread / n, by=_same_variance
        )
    )
    tail = chernoff.iid_bernstein(c=1 / n, y=reach, v=spread / n, **_equally)
    yield suppose([(x > 0) | (L <= 0)], have(claim, by=[_same_error, inside, each, small, tail]))
    never = for_any([omega], have(~A, by=[average_between(v=v), mean_between(v=v)]))
    yield suppose([eq(c, d)], never, have(claim, by=[never, impossible(A=random(A))]))


_point = lam(ix2, ops.DELTA(ix2, ix))
_squares, _length = sum_over(ix, gap(ix) ** 2), norm(gap, 2)


@topic.supporting(
    "empirical-l2-mean",
    "the variances of the entries add up to at most $1/n$",
    integrable(_length) & (E(_length) <= 1 / sqrt(n)),
    [empirical],
)
def _expected_length() -> Proof:
    one = have(
        integrable(gap(ix) ** 2) & (E(gap(ix) ** 2) <= q(ix) / n),
        by=along_a_vector(v=_point, c=0, d=1),
    )
    yield (each := for_any([ix], one))
    yield (whole := have(eq(sum_over(ix, q(ix)), 1), by=mean_between(v=ones(INDICES), c=1, d=1)))
    reasons: list[Reason] = [
        of_finite_sum(Y=lam(ix, random(gap(ix) ** 2))),
        sum_monotone(u=lam(ix, E(gap(ix) ** 2)), v=lam(ix, q(ix) / n)),
    ]
    yield (
        summed := have(integrable(_squares) & (E(_squares) <= 1 / n), by=[each, whole, *reasons])
    )
    both = {"Y": random(_squares), "Z": random(_length**2)}
    reasons = [summed, moments.congruent(**both), integrability.equal(**both)]
    yield (second := have(integrable(_length**2) & (E(_length**2) <= 1 / n), by=reasons))
    yield have(integrable(_length), by=[second, integrability.root(Y=random(_length))])
    yield (
        squared := have(
            E(_length) ** 2 <= 1 / n, by=[second, moments.variance_nonnegative(Y=random(_length))]
        )
    )
    yield have(E(_length) <= 1 / sqrt(n), by=squared)


distance, _points = norm(gap, 1), size(INDICES)
_l1_by_l2 = norm_comparisons.topic.lemma("l1-at-most-l2")


@topic.supporting(
    "empirical-l1-mean",
    _expected_length.title,
    integrable(distance) & (E(distance) <= sqrt(_points / n)),
    [empirical],
)
def expected_distance() -> Proof:
    root, wider = sqrt(_points), sqrt(_points) * _length
    yield (
        always := for_any([omega], have((distance >= 0) & (distance <= wider), by=_l1_by_l2(u=gap)))
    )
    both = {"Y": random(wider), "Z": random(distance)}
    reasons: list[Reason] = [always, _expected_length(n=n), integrability.combined(root, _length)]
    yield (
        finite := have(
            integrable(wider) & integrable(distance),
            by=[*reasons, integrability.between_zero_and(**both)],
        )
    )
    yield (
        calc(E(distance))
        .le(E(wider), by=[always, finite, moments.monotone(Y=both["Z"], Z=both["Y"])])
        .le(root / sqrt(n), by=[_expected_length(n=n), moments.combined(root, _length)])
        .eq(sqrt(_points / n))
    )


mcdiarmid = topic.axiom("bounded-differences", "McDiarmid's inequality")
_other = Var("y", INDICES)
_swap = lam(ix2, (ops.DELTA(ix2, ix) - ops.DELTA(ix2, _other)) / n)


@topic.supporting(
    "empirical-l2-tail",
    mcdiarmid.title,
    Pr(_length >= 1 / sqrt(n) + x) <= exp(-(n * x**2)),
    [empirical, x >= 0],
)
def length_tail() -> Proof:
    most, moved = sqrt(2) / n, norm(_swap, 2)
    square = have(moved**2 <= 2 / n**2, by=l2_squared(u=_swap))
    short = have(moved <= most, by=square)
    moves = have(
        norm(u - q + _swap, 2) - norm(u - q, 2) <= most, by=[short, triangle_l2(u=u - q, v=_swap)]
    )
    yield (each := for_any([u, ix, _other], square, short, moves))
    event, exponent = _length - E(_length) >= x, -(TWO * x**2 / (n * most**2))
    yield (same := have(exponent <= -(n * x**2)))
    yield (
        calc(Pr(_length >= 1 / sqrt(n) + x))
        .le(Pr(event), by=[_expected_length(n=n), within(_length >= 1 / sqrt(n) + x, event)])
        .le(exp(exponent), by=[each, mcdiarmid(G=lam(u, norm(u - q, 2)), c=most)])
        .le(exp(-(n * x**2)), by=[same, exp_monotone(x=exponent, y=-(n * x**2))])
    )


far = distance >= sqrt(_points) * (1 / sqrt(n) + x)
from_length = topic.corollary(
    "empirical-l1-by-l2",
    Pr(far) <= length_tail.claim.args[0],
    by=[
        _l1_by_l2,
        for_any([omega], have(implies(far, _length >= 1 / sqrt(n) + x), by=_l1_by_l2(u=gap))),
        within(far, _length >= 1 / sqrt(n) + x),
    ],
)


def _reaches(subset: Term, signs: Term) -> Term:
    """The absolute errors on a subset, and the signed ones off it, add up to x."""
    return sum_over(ix2, open_with(subset, ix2) * abs(gap(ix2))) + gap @ signs >= x


def _outside(subset: Term, signs: Term) -> Term:
    return forall(ix2, abs(open_with(signs, ix2)) <= 1 - open_with(subset, ix2))


def _risk(subset: Term) -> Term:
    return exp(sum_over(ix2, open_with(subset, ix2)) * log(2) - L)


def _for_all_signs(subset: Term) -> Term:
    return forall(w, implies(_outside(subset, w), Pr(_reaches(subset, w)) <= _risk(subset)))


@topic.supporting(
    "empirical-l1-by-signs",
    "Hoeffding's inequality for each choice of signs",
    Pr(distance >= x) <= exp(_points * log(2) - L),
    [empirical, x > 0, n * x**2 >= 2 * L],
)
def by_signs() -> Proof:
    none, whole = lam(ix2, as_term(0) / 1), ones(INDICES)
    event = _reaches(none, w)
    tail = have(Pr(event) <= _risk(none), by=upper_tail(A=random(event), v=w, c=-1, d=1))
    yield (base := suppose([_outside(none, w)], tail, fixing=[w]))
    choices = [lam(ix2, w(ix2) + sign * ops.DELTA(ix2, ix) * u(ix2)) for sign in (1, -1)]
    events = [_reaches(rest, each) for each in choices]
    fit = [have(_outside(rest, each)) for each in choices]
    halves = [
        have(Pr(event) <= _risk(rest), by=[known, *at(_for_all_signs(rest), each)])
        for event, known, each in zip(events, fit, choices, strict=True)
    ]
    less = _risk(rest).args[0]
    doubled = have(
        TWO * _risk(rest) <= _risk(u),
        by=[
            logarithm(x=2),
            exp_sum(x=less, y=log(2)),
            exp_monotone(x=less + log(2), y=_risk(u).args[0]),
        ],
    )
    either = union(C=random(_reaches(u, w)), A=random(events[0]), B=random(events[1]))
    last = have(Pr(_reaches(u, w)) <= _risk(u), by=[*halves, doubled, either])
    step = suppose([_outside(u, w)], *fit, *halves, doubled, last, fixing=[w])
    *steps, every = point_by_point(_for_all_signs(u), [base], step)
    yield from (*steps, every)
    yield have(by_signs.claim, by=[every, *at(_for_all_signs(whole), none)])


_by_subsets = (x > 0) & (TWO * (_points * log(2) + L) <= n * x**2)
_by_length = x >= sqrt(_points / n) * (1 + sqrt(L))
_with_one_constant = (L >= 1) & (x >= 0) & (n * x**2 >= 4 * _points * L)
l1_level = ops.OR(_with_one_constant, _by_subsets, _by_length)
_simplified = topic.fact(
    "l1-level-simplified",
    "the logarithm is at least 1",
    _by_length,
    [n >= 1, _with_one_constant],
    steps=lambda: [
        twice := have(x >= 2 * sqrt(_points / n) * sqrt(L)),
        have(_by_length, by=twice),
    ],
)


@topic.supporting(
    "empirical-l1-tail",
    "the concentration of an empirical law",
    Pr(A) <= exp(-L),
    [empirical, surely(implies(A, x <= distance)), l1_level],
)
def l1_tail() -> Proof:
    claim = l1_tail.claim
    yield suppose([_with_one_constant], have(_by_length, by=_simplified(x=x)))
    yield suppose([L <= 0], have(claim, by=exp_tangent(x=-L)))
    yield suppose(
        [_by_subsets], have(claim, by=[by_signs(L=_points * log(2) + L), within(A, distance >= x)])
    )
    margin = sqrt(L) / sqrt(n)
    event = far.subs(x, margin)
    quotient = have(eq(sqrt(_points / n), sqrt(_points) / sqrt(n)))
    inside = have(Pr(A) <= Pr(event), by=[quotient, within(A, event)])
    same = have((margin >= 0) & (-(n * margin**2) <= -L))
    reasons = [from_length(x=margin), length_tail(x=margin), exp_monotone(x=-(n * margin**2), y=-L)]
    yield suppose(
        [_by_length, L > 0], quotient, inside, same, have(claim, by=[inside, same, *reasons])
    )


doubled_level = (x > 0) & (TWO * _points * L <= n * x**2)


@topic.supporting(
    "empirical-l1-tail-doubled",
    l1_tail.title,
    Pr(A) <= 2 * exp(-L),
    [empirical, surely(implies(A, x <= distance)), doubled_level],
)
def l1_tail_doubled() -> Proof:
    rest = L - log(2)
    laws = [logarithm(x=2), exp_sum(x=log(2), y=-L)]
    yield have(eq(exp(-rest), 2 * exp(-L)), by=laws)
    yield suppose([rest <= 0], have(Pr(A) <= exp(-rest), by=exp_tangent(x=-rest)))
    enough = have(TWO * (_points * log(2) + rest) <= n * x**2)
    yield suppose([rest > 0], enough, have(Pr(A) <= exp(-rest), by=[enough, l1_tail(L=rest)]))
