"""The total error of fitted Q-iteration."""

from ..symbols import (
    SA,
    P,
    Q_star,
    R_max,
    T,
    V_star,
    delta,
    for_every,
    forall,
    gamma,
    implies,
    k,
    norm,
    omega,
    r,
    sequence,
    size,
)
from ..tactics import Proof, Reasons, Step, calc, for_any, have, induct, suppose
from ..terms import INTEGER, SAMPLE, Term, Var, as_term, conditions, lam, open_with, ops
from ..terms.build import all_of, conjuncts
from ..terms.sorts import function
from .concentration import given_likely, likely, on_event, together_in_range
from .fitted_iteration import eta, iterate_bound
from .generative_model import P_hat, V_max, alpha, beta, beta_at
from .norms import triangle
from .optimality import contraction, fixed_point, value_bound_optimal
from .sampled_backups import (
    T_hat,
    every_backup,
    halves,
    is_stochastic,
    r_hat,
    rewards_in_range,
    sampled_with_rewards,
    step_error,
    targets_are_close,
    uniformly_close,
)
from .support.randomness.events import random, surely
from .support.sequences.limit_laws import at, example
from .support.variables import j
from .topic import Topic
from .upper_limits import bounded_sequence, has_limsup, limsup_at_most, limsup_exists

topic = Topic("Fitted Q-iteration from samples")
_iterates = Var("Q_hat", sequence(function(SAMPLE, r.sort)))
_now, _next = _iterates[k](omega), _iterates[k + 1](omega)
_error, _next_error = norm(_now - Q_star), norm(_next - Q_star)
_B, _K = Var("B"), Var("K", INTEGER)
_sampled = sampled_with_rewards()
_fit_error = norm(_next - T_hat(_now))
_fits = surely(for_every(k, _fit_error <= eta))


def _total(sampling: Term) -> Term:
    return _error <= gamma**k * norm(_iterates[0](omega) - Q_star) + (eta + sampling) / (1 - gamma)


def _unrolled(
    sampling: Term, *steps: Step, until: Term | None = None, signs: Reasons = ()
) -> Proof:
    """The steps show that the next error is at most γ times this one, plus η and `sampling`."""
    claim = _total(sampling)
    positive = [have(eta >= 0, by="it bounds a norm"), have(sampling >= 0, by=signs)]
    yield from positive
    if until is None:
        yield induct(k, claim, *steps, base=positive)
    else:
        yield induct(
            k,
            implies(k <= until, claim),
            suppose([k + 1 <= until], *steps, have(claim.subs(k, k + 1), by=steps[-1])),
            base=positive,
        )


_through_size = step_error(_B)


@topic.result(
    "fqi-total-error.a",
    "Total error of fitted Q-iteration",
    likely(for_every(k, _total(_through_size))),
    [
        _sampled,
        _fits,
        surely(norm(_iterates[0](omega)) <= _B),
        (R_max + eta) / (1 - gamma) <= _B,
        *halves,
    ],
)
def total_error() -> Proof:
    """One data set serves all iterations. The iterates depend on it, so this needs the bound that
    holds for every vector at once, and a bound $B$ on their size."""
    signs = [have(part >= 0) for part in (alpha, beta, _B)]
    path = {"Q_hat": lam(k, _now), "P_hat": P_hat, "r_hat": r_hat}
    sampling = norm(T_hat(_now) - T(_now))
    small = have(norm(_now) <= _B, by=[iterate_bound(**path), rewards_in_range(r=r)])
    backup = calc(sampling).le(step_error(norm(_now))).le(_through_size, by=small)
    chain = (
        calc(_next_error)
        .le(_fit_error + sampling + norm(T(_now) - T(Q_star)), by=[triangle, fixed_point])
        .le(eta + _through_size + gamma * _error, by=[backup, contraction])
    )
    yield from given_likely(
        uniformly_close,
        every_backup,
        *signs,
        *_unrolled(_through_size, small, backup, chain, signs=signs),
    )


def _optimum_is_kept(model: Term, rewards: Term) -> Term:
    return norm(T_hat(Q_star, model, rewards) - T(Q_star)) <= V_max * beta


@topic.supporting(
    "sampled-optimal-backup",
    r"Hoeffding's inequality at each pair, as $Q^\star$ does not depend on the data",
    likely(_optimum_is_kept(P_hat, r_hat)),
    [_sampled, beta_at()],
)
def optimal_backup() -> Proof:
    top = gamma * V_max
    yield (
        between := have(
            (gamma * V_star >= 0) & (gamma * V_star <= top), by=value_bound_optimal(P=P)
        )
    )
    error = norm(T_hat(Q_star) - T(Q_star))
    targets = targets_are_close(V=gamma * V_star, c=0, d=top)
    yield from given_likely(
        error <= (R_max + top) * beta, [between, targets], have(error <= V_max * beta)
    )


def _by_contraction(model: Term, rewards: Term, sampling: Term = V_max * beta) -> Step:
    backup, optimal = T_hat(_now, model, rewards), T_hat(Q_star, model, rewards)
    parts = norm(_next - backup) + norm(backup - optimal) + norm(optimal - T(Q_star))
    shrinks = contraction(P=model, r=rewards, Q=_now, Q_prime=Q_star)
    stays = is_stochastic(P_hat=random(model), r_hat=random(rewards))
    return (
        calc(_next_error)
        .le(parts, by=[triangle, fixed_point])
        .le(eta + gamma * _error + sampling, by=[shrinks, stays])
    )


@topic.result(
    "fqi-total-error.c",
    "Total error of fitted Q-iteration, sharpened",
    likely(for_every(k, _total(V_max * beta))),
    [_sampled, _fits, beta_at()],
)
def total_error_sharp() -> Proof:
    r"""The sampled operator contracts too, so it need be accurate only at $Q^\star$. The sampling
    error counts with the square of the horizon, and the fit error with its first power."""
    steps = _unrolled(V_max * beta, _by_contraction(P_hat, r_hat))
    yield from given_likely(_optimum_is_kept(P_hat, r_hat), optimal_backup, *steps)


_errors = lam(k, _error)
_at_the_optimum = norm(T_hat(Q_star) - T(Q_star))
_in_the_end = (eta + _at_the_optimum) / (1 - gamma)
_is_defined = all_of(*conditions(ops.LIMSUP(_errors)))


@topic.supporting(
    "sampled-iteration-settles",
    "the sampled operator contracts, so the start is forgotten",
    _is_defined & (ops.LIMSUP(_errors) <= _in_the_end),
    [_sampled, _fits, eta >= 0],
)
def _settles() -> Proof:
    first = _error.subs(k, 0)
    *signs, unrolled = _unrolled(_at_the_optimum, _by_contraction(P_hat, r_hat, _at_the_optimum))
    yield from (*signs, unrolled)
    top, fading = first + _in_the_end, lam(k, first * gamma**k)
    yield (
        bounded := suppose([k >= 0], have((_error >= 0) & (_error <= top), by=unrolled), fixing=[k])
    )
    yield (
        found := have(has_limsup(_errors), by=[bounded, limsup_exists(f=_errors, m=0, b=0, c=top)])
    )
    yield (null := have(ops.TENDS(fading, 0)))
    rest = limsup_at_most(f=_errors, g=fading, m=0, x=_in_the_end)
    yield have(ops.LIMSUP(_errors) <= _in_the_end, by=[found, unrolled, null, rest])
    tail = bounded_sequence(D=lam(k, j <= k), f=_errors, l=j, c=top)
    yield (tails := suppose([j >= 0], have(tail.parts[1].args[0], by=[bounded, tail]), fixing=[j]))
    in_the_end = conjuncts(_is_defined)[0].args[0]
    yield (from_zero := have(open_with(in_the_end, as_term(0)), by=tails))
    yield have(_is_defined, by=[found, from_zero, example(D=in_the_end, x=0)])


_fit_error_is_a_norm = topic.fact(
    "fit-error-nonnegative",
    "it bounds a norm",
    eta >= 0,
    [_fits],
    by=at(_fits, omega, 0),
)
_limit = eta / (1 - gamma) + R_max * beta / (1 - gamma) ** 2


@topic.result(
    "fqi-total-error.c-limsup",
    "Total error of fitted Q-iteration, in the long run",
    likely(ops.LIMSUP(_errors) <= _limit),
    [_sampled, _fits, beta_at()],
)
def total_error_limsup() -> Proof:
    """In the long run the fit error counts with the horizon, and the sampling error with its
    square."""
    yield (sign := have(eta >= 0, by=_fit_error_is_a_norm))
    yield for_any([omega], have(_is_defined, by=[sign, _settles(eta=eta)]))
    chain = calc(ops.LIMSUP(_errors)).le(_in_the_end, by=[sign, _settles(eta=eta)]).le(_limit)
    yield from given_likely(_optimum_is_kept(P_hat, r_hat), optimal_backup, chain)


_models, _rewards = (Var(x.args[0].name, sequence(x.args[0].sort)) for x in (P_hat, r_hat))
_fresh = _models[k](omega), _rewards[k](omega)
_in_time, _risk = (k >= 0) & (k <= _K - 1), delta / _K


@topic.result(
    "fqi-total-error.c-fresh",
    "Total error with fresh samples",
    likely(for_every(k, implies(k <= _K, _total(V_max * beta)))),
    [
        _K >= 1,
        forall(k, implies(_in_time, sampled_with_rewards(*_fresh))),
        surely(forall(k, implies(_in_time, norm(_next - T_hat(_now, *_fresh)) <= eta))),
        beta_at(2 * _K * size(SA)),
    ],
)
def total_error_fresh() -> Proof:
    """Each iteration is one more chance to fail, so with new data in each the number of iterations
    has to be fixed in advance."""
    event = _optimum_is_kept(*_fresh)
    one = optimal_backup(P_hat=_models[k], r_hat=_rewards[k], delta=_risk)
    yield (each := suppose([_in_time], have(likely(event, _risk), by=one), fixing=[k]))
    jointly = together_in_range(A=lam(k, random(event)), m=0, j=_K - 1, c=_risk)
    yield (known := have(likely(forall(k, implies(_in_time, event))), by=[each, jointly]))
    steps = _unrolled(V_max * beta, _by_contraction(*_fresh), until=_K)
    yield from on_event(known, *steps)
