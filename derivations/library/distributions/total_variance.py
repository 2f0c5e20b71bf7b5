"""The variances of the next values, summed along a trajectory."""

from ...symbols import (
    SA,
    I,
    P,
    P_pi,
    Pi,
    Q_pi,
    R_max,
    V,
    V_pi,
    a,
    distribution,
    eq,
    gamma,
    norm,
    ones,
    pi,
    r,
    s,
    sqrt,
)
from ...tactics import Proof, calc, for_any, have
from ...terms import Term, Var, lam
from ...theories.information import VARIANCE_UNDER
from ..averaging import keeps_constants, keeps_order
from ..optimality import value_bound, value_bound_states
from ..policy_evaluation import (
    bellman_equation,
    bellman_invertible,
    resolvent_monotone,
    resolvent_row_sums,
)
from ..support.linear_algebra import norm_comparisons
from ..support.variables import b, c, x, y
from ..topic import Topic
from . import variances
from .variances import deviation_triangle, variance_moments

topic = Topic("Total variance", after=variances.topic)
pair, rho = Var("x", SA), Var("rho")
_error, _other = Var("u", r.sort), Var("v", r.sort)
_system, V_max = I - gamma * P_pi(), R_max / (1 - gamma)
_jensen = norm_comparisons.topic.lemma("jensen-square")
TOTAL = R_max * sqrt(2 / (1 - gamma) ** 3)


def next_variances(values: Term, model: Term = P) -> Term:
    return lam(pair, VARIANCE_UNDER(model(pair), values))


def next_deviations(values: Term, model: Term = P) -> Term:
    return lam(pair, sqrt(VARIANCE_UNDER(model(pair), values)))


_is_row = have(distribution(P(pair)))
_variances, _deviations = next_variances(V_pi()), next_deviations(V_pi())
_next = P @ V_pi()
_squared_next, _per_step = lam(pair, _next(pair) ** 2), 2 * R_max * V_max

_square = topic.fact(
    "square-of-backup",
    "expanding the square",
    x**2 <= gamma * y**2 + _per_step,
    [eq(x - b, gamma * y), x <= V_max, y >= 0, b >= 0, b <= R_max],
)
_through_inverse = topic.corollary(
    "resolvent-bound",
    _system**-1 @ _error <= _system**-1 @ _other + c / (1 - gamma),
    [_error <= _other + c],
    by=[resolvent_monotone(v=_other + c * ones(SA) - _error), resolvent_row_sums],
)


@topic.supporting(
    "variance-telescopes",
    "Jensen's inequality and the Bellman equation",
    _variances <= -(_system @ _squared_next) + _per_step,
)
def _telescopes() -> Proof:
    actions, states = lam(pair, Q_pi()(pair) ** 2), lam(s, V_pi()(s) ** 2)
    yield (signs := have(_next >= 0, by=[value_bound_states, keeps_order]))
    value, later, reward = Q_pi()(pair), _next(pair), r(pair)
    known = have(
        eq(value, reward + gamma * later) & (value <= V_max) & (later >= 0),
        by=[signs, bellman_equation, value_bound],
    )
    square = have(
        value**2 <= gamma * later**2 + _per_step, by=[known, _square(x=value, y=later, b=reward)]
    )
    yield (one_step := for_any([pair], known, square))
    mixed = have(states(s) <= (Pi() @ actions)(s), by=_jensen(w=pi(s), u=lam(a, Q_pi()(s, a))))
    yield (jensen := for_any([s], mixed))
    bound = gamma * _squared_next + _per_step * ones(SA)
    yield (
        second := calc(P @ states)
        .le(P @ (Pi() @ actions), by=[jensen, keeps_order(M=P, v=states, w=Pi() @ actions)])
        .le(P_pi() @ bound, by=[one_step, keeps_order(M=P_pi(), v=actions, w=bound)])
        .eq(gamma * (P_pi() @ _squared_next) + _per_step, by=keeps_constants(M=P_pi()))
    )
    moments = have(
        eq(_variances(pair), (P @ states)(pair) - later**2),
        by=[_is_row, variance_moments(w=P(pair), u=V_pi())],
    )
    entry = _telescopes.claim.func(*(side(pair) for side in _telescopes.claim.args))
    yield for_any([pair], _is_row, moments, have(entry, by=[moments, second]))


_summed = _system**-1 @ _variances


@topic.result("variance-lemma", "Total variance", norm(_summed) <= 2 * V_max**2)
def variance_lemma() -> Proof:
    r"""Each variance may be as large as the squared range of the values, and yet their discounted
    sum is hardly larger."""
    yield (signs := for_any([pair], have(_variances(pair) >= 0)))
    yield have(_summed >= 0, by=[signs, resolvent_monotone(v=_variances)])
    yield r"With $U = PV^\pi$, the variances telescope against $U^2$:"
    yield (telescopes := have(_telescopes.claim, by=_telescopes))
    through = _through_inverse(u=_variances, v=-(_system @ _squared_next), c=_per_step)
    yield (
        calc(_summed)
        .le(-(_system**-1 @ _system @ _squared_next) + 2 * V_max**2, by=[telescopes, through])
        .eq(-_squared_next + 2 * V_max**2, by=bellman_invertible)
        .le(2 * V_max**2)
    )


_tangent = topic.fact(
    "root-below-tangent",
    "a root lies below its tangents",
    sqrt(x) <= x / (2 * y) + y / 2,
    [x >= 0, y > 0],
)
_rooted = _system**-1 @ _deviations


@topic.supporting(
    "deviations-by-a-tangent",
    "a root lies below its tangents",
    _rooted <= b,
    [b > 0, eq(b**2 * (1 - gamma), 2 * V_max**2)],
)
def _by_a_tangent() -> Proof:
    touch = b * (1 - gamma)
    line = 1 / (2 * touch) * _variances
    tangents = _deviations(pair) <= _variances(pair) / (2 * touch) + touch / 2
    sign = have(VARIANCE_UNDER(P(pair), V_pi()) >= 0)
    tangent = _tangent(x=VARIANCE_UNDER(P(pair), V_pi()), y=touch)
    yield (below := for_any([pair], sign, have(tangents, by=[sign, tangent])))
    yield (
        through := have(
            _rooted <= _system**-1 @ line + touch / 2 / (1 - gamma),
            by=[below, _through_inverse(u=_deviations, v=line, c=touch / 2)],
        )
    )
    large = have(_summed(pair) <= 2 * V_max**2, by=variance_lemma)
    entry = have(
        _rooted(pair) <= 1 / (2 * touch) * _summed(pair) + touch / 2 / (1 - gamma), by=through
    )
    yield for_any([pair], large, entry, have(_rooted(pair) <= b, by=[large, entry]))


@topic.result("variance-lemma.deviations", "Total deviation", norm(_rooted) <= TOTAL)
def deviation_lemma() -> Proof:
    r"""Bounding each deviation by the range of the values would give $(1-\gamma)^{-2}$."""
    yield (signs := for_any([pair], have(_deviations(pair) >= 0)))
    yield have(_rooted >= 0, by=[signs, resolvent_monotone(v=_deviations)])
    yield (fits := have((TOTAL > 0) & eq(TOTAL**2 * (1 - gamma), 2 * V_max**2)))
    yield have(_rooted <= TOTAL, by=[fits, _by_a_tangent(b=TOTAL)])


@topic.supporting(
    "error-through-variance",
    "the total deviation",
    _error <= gamma * (rho * TOTAL + (rho * b + c) / (1 - gamma)),
    [_system @ _error <= gamma * (rho * next_deviations(V) + c), norm(V - V_pi()) <= b, rho >= 0],
)
def through_variance() -> Proof:
    gap, deviations = V - V_pi(), next_deviations(V)
    small = have(
        VARIANCE_UNDER(P(pair), gap) <= norm(gap) ** 2,
        by=[_is_row, variances.topic.lemma("variance-under-norm")(w=P(pair), u=gap)],
    )
    short = have(sqrt(VARIANCE_UNDER(P(pair), gap)) <= b, by=small)
    near = have(
        deviations(pair) <= _deviations(pair) + b,
        by=[short, deviation_triangle(w=P(pair), u=V_pi(), v=gap)],
    )
    scaled, rest = gamma * rho * _deviations, gamma * (rho * b + c)
    given = have((_system @ _error)(pair) <= gamma * (rho * deviations(pair) + c))
    entry = have(
        (_system @ _error)(pair) <= gamma * rho * _deviations(pair) + rest, by=[given, near]
    )
    yield (each := for_any([pair], _is_row, small, short, near, given, entry))
    yield (
        solved := calc(_error)
        .eq(_system**-1 @ (_system @ _error), by=bellman_invertible)
        .le(
            _system**-1 @ scaled + rest / (1 - gamma),
            by=[each, _through_inverse(u=_system @ _error, v=scaled, c=rest)],
        )
    )
    total = have(_rooted(pair) <= TOTAL, by=deviation_lemma)
    entry = have(_error(pair) <= gamma * rho * _rooted(pair) + rest / (1 - gamma), by=solved)
    yield for_any(
        [pair],
        total,
        entry,
        have(_error(pair) <= through_variance.claim.args[1].args[0], by=[total, entry]),
    )
