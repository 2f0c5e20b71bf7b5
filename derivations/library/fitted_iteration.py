"""Fitted Q-iteration."""

from ..symbols import (
    P,
    P_hat,
    Q,
    Q_hat,
    Q_star,
    R_max,
    T,
    T_hat,
    Var,
    all_of,
    eq,
    for_every,
    gamma,
    k,
    larger,
    max_a,
    norm,
    r_hat,
    supremum,
)
from ..tactics import Proof, calc, have, induct, suppose, when
from ..terms import Term, conditions, lam, ops
from ..terms.analysis import HAS_SUPREMUM
from .averaging import epsilon_P, holder_rows, row_error
from .basics import errors
from .norms import triangle
from .optimality import contraction, fixed_point
from .perturbation import epsilon_r, reward_error
from .residuals import backup_size
from .support.bellman.action_maxima import max_within_norm
from .support.bellman.backup_sequences import INEXACT
from .support.bellman.operators import OPTIMAL
from .support.variables import c
from .topic import ProverTopic
from .upper_limits import (
    bounded_sequence,
    contraction_limsup,
    has_limsup,
    limsup,
    limsup_at_most,
    limsup_exists,
)

topic = ProverTopic("Fitted Q-iteration")
eta = Var("eta")
_now, _next = Q_hat[k], Q_hat[k + 1]
_step_error = norm(_next - T(_now))


@topic.result(
    "error-recursion",
    "Error recursion",
    norm(_next - Q_star) <= errors[k] + gamma * norm(_now - Q_star),
    [_step_error <= errors[k]],
)
def error_recursion() -> Proof:
    r"""Each iterate inherits a fraction $\gamma$ of the last one's error, and adds its own."""
    yield (
        calc(norm(_next - Q_star))
        .le(_step_error + norm(T(_now) - Q_star), by=triangle)
        .le(errors[k] + norm(T(_now) - T(Q_star)), by=["hypothesis", fixed_point])
        .le(errors[k] + gamma * norm(_now - Q_star), by=contraction)
    )


_fit_error, _sampling_error = norm(_next - T_hat(_now)), norm(T_hat(_now) - T(_now))


@topic.result(
    "error-recursion.step-error",
    "Fit error and sampling error",
    _step_error <= eta + _sampling_error,
    [_fit_error <= eta],
)
def step_error() -> Proof:
    r"""So $\epsilon_k$ can be the fit error $\eta$ plus the error of the sampled backup."""
    yield (
        calc(_step_error)
        .le(_fit_error + _sampling_error, by=triangle)
        .le(eta + _sampling_error, by="hypothesis")
    )


_backup_error = norm(T_hat(Q) - T(Q))


@topic.result(
    "sampling-error.a",
    "Error of a sampled backup",
    _backup_error <= epsilon_r + gamma * epsilon_P * norm(Q),
    [reward_error, row_error],
    use=when(T_hat(Q), T(Q), norm(Q)),
)
def sampling_error() -> Proof:
    """This holds for every $Q$ at once, even one that was computed from the same data."""
    yield (
        calc(_backup_error)
        .le(epsilon_r + gamma * norm((P - P_hat) @ max_a(Q)), by=triangle)
        .le(epsilon_r + gamma * epsilon_P * norm(max_a(Q)), by=holder_rows(V=max_a(Q)))
        .le(epsilon_r + gamma * epsilon_P * norm(Q), by=max_within_norm)
    )


_B = Var("B")
iterate_size = eq(_B, larger(norm(Q_hat[0]), (R_max + eta) / (1 - gamma)))


@topic.result(
    "iterate-bound",
    "The iterates stay bounded",
    norm(_now) <= _B,
    [for_every(k, _fit_error <= eta), iterate_size],
)
def iterate_bound() -> Proof:
    r"""Fit errors can carry the iterates beyond $R_{\max}/(1-\gamma)$, but only as far as an extra
    reward of $\eta$ would."""
    yield induct(
        k,
        norm(_now) <= _B,
        calc(norm(_next))
        .le(_fit_error + norm(T_hat(_now)), by=triangle)
        .le(
            eta + R_max + gamma * norm(_now),
            by=["hypothesis", backup_size(Q=_now, P=P_hat, r=r_hat)],
        )
        .le(eta + R_max + gamma * _B, by="induction hypothesis")
        .le(_B, by="definition of $B$"),
    )


_errors_to_optimum = lam(k, norm(_now - Q_star))
_in_the_end = limsup(errors) / (1 - gamma)
_largest_error = supremum(k, k >= 0, errors[k])
_settles = (limsup(_errors_to_optimum) <= _in_the_end) & (
    _in_the_end <= _largest_error / (1 - gamma)
)
_missed = for_every(k, _step_error <= errors[k])


@topic.result(
    "fqi-limit",
    "Fitted Q-iteration in the long run",
    _settles,
    [_missed, for_every(k, errors[k] <= c)],
    positive=True,
)
def fqi_limit() -> Proof:
    """The start is forgotten, and the errors that keep coming are multiplied by the horizon. The
    iterates need not converge, so this is an upper limit."""
    error, top = norm(_now - Q_star), norm(Q_hat[0] - Q_star) + c / (1 - gamma)
    yield (sizes := suppose([k >= 0], have(abs(errors[k]) <= c), fixing=[k]))
    unrolled = have(error <= top, by=INEXACT[OPTIMAL](Q=Q_hat, j=k))
    yield (bounded := suppose([k >= 0], unrolled, fixing=[k]))
    yield "Both sequences are bounded, so both have an upper limit."
    existence = limsup_exists(f=_errors_to_optimum, m=0, b=0, c=top)
    yield (first := have(has_limsup(_errors_to_optimum), by=[bounded, existence]))
    yield (second := have(has_limsup(errors), by=[sizes, limsup_exists(f=errors, m=0, b=-c)]))
    for part in conditions(limsup(_errors_to_optimum) + limsup(errors) + _largest_error):
        yield have(part, by=[first, second, bounded, bounded_sequence])
    step = have(error_recursion.statement.claim, by=error_recursion)
    yield (recursion := suppose([k >= 0], step, fixing=[k]))
    yield "and so"
    yield have(_settles, by=[recursion, sizes, contraction_limsup(e=_errors_to_optimum)])


_limit_error = limsup(_errors_to_optimum)
_uniformly_close = for_every(k, _step_error <= c)
_has_limit_error = conditions(_limit_error)


def _speaks_of_limit(goal: Term, **_: Term) -> bool:
    return any(part.op in (ops.LIMSUP, ops.SUPREMUM, HAS_SUPREMUM) for part in goal.subterms())


@topic.supporting(
    "inexact-limit",
    "bounded errors add up to at most the horizon times their bound",
    all_of(_limit_error <= c / (1 - gamma), *_has_limit_error),
    [_uniformly_close],
    use=when(_uniformly_close, cost=0, quiet=True, propose=_speaks_of_limit),
)
def _uniform_limit() -> Proof:
    error, start, level = norm(_now - Q_star), norm(Q_hat[0] - Q_star), c / (1 - gamma)
    fading, sequence = lam(k, start * gamma**k), _errors_to_optimum
    close = have(
        (error <= level + start * gamma**k) & (error <= level + start),
        by=INEXACT[OPTIMAL](Q=Q_hat, j=k),
    )
    yield (bounded := suppose([k >= 0], close, fixing=[k]))
    existence = limsup_exists(f=sequence, m=0, b=0, c=level + start)
    yield (exists := have(has_limsup(sequence), by=[bounded, existence]))
    yield (null := have(ops.TENDS(fading, 0)))
    yield have(
        _limit_error <= level,
        by=[exists, null, bounded, limsup_at_most(f=sequence, g=fading, m=0, x=level)],
    )
    for part in _has_limit_error:
        yield have(part, by=[exists, bounded, bounded_sequence])
