"""Entropy regularisation: the soft backup, and the policy that attains it."""

from ...symbols import (
    P,
    Q,
    Q_prime,
    V,
    V_prime,
    Var,
    a,
    distribution,
    eq,
    exp,
    forall,
    gamma,
    log,
    norm,
    pi,
    r,
    s,
    sum_over,
)
from ...tactics import Proof, calc, for_any, have
from ...terms import Term, lam
from ...theories.information import ENTROPY, SOFTMAX
from ..averaging import nonexpansive
from ..topic import Topic
from . import soft_maxima
from .soft_maxima import moves_less, softmax_attains, variational

topic = Topic("Entropy regularisation", after=soft_maxima.topic)
tau = Var("tau")


def _scores(values: Term) -> Term:
    return lam(a, values(s, a) / tau)


def _soft(values: Term) -> Term:
    return tau * log(sum_over(a, exp(values(s, a) / tau)))


_apart = abs(_soft(Q) - _soft(Q_prime))


@topic.result(
    "soft-backup",
    "A soft maximum does not expand",
    _apart <= norm(Q - Q_prime),
    [tau > 0],
)
def soft_nonexpansive() -> Proof:
    r"""At temperature $\tau$, the soft maximum over actions moves no further than its entries."""
    ways = [moves_less(u=_scores(x), v=_scores(y)) for x, y in ((Q, Q_prime), (Q_prime, Q))]
    yield have(_apart <= norm(Q - Q_prime), by=ways)


_backups = (r + gamma * (P @ V)) - (r + gamma * (P @ V_prime))


@topic.result(
    "soft-backup.contraction",
    "The soft backup contracts",
    norm(_backups) <= gamma * norm(Q - Q_prime),
    [tau > 0, forall(s, eq(V(s), _soft(Q))), forall(s, eq(V_prime(s), _soft(Q_prime)))],
)
def soft_contraction() -> Proof:
    r"""The soft backup of $Q$ is $r + \gamma P V$, where $V$ is its soft maximum. It contracts as
    the Bellman operator does, and so has one fixed point."""
    yield (
        each := for_any(
            [s], have(abs(V(s) - V_prime(s)) <= norm(Q - Q_prime), by=soft_nonexpansive)
        )
    )
    yield "and so"
    yield (
        calc(norm(_backups))
        .eq(gamma * norm(P @ (V - V_prime)))
        .le(gamma * norm(V - V_prime), by=nonexpansive(M=P, v=V - V_prime))
        .le(gamma * norm(Q - Q_prime), by=each)
    )


def _regularised(choice: Term) -> Term:
    return sum_over(a, choice(a) * Q(s, a)) + tau * ENTROPY(choice)


@topic.result(
    "soft-backup.bound",
    "No policy beats the soft maximum",
    _regularised(pi(s)) <= _soft(Q),
    [tau > 0],
)
def soft_bound() -> Proof:
    r"""The soft maximum bounds the mean value of any policy, with a bonus of $\tau$ times its
    entropy."""
    yield have(_regularised(pi(s)) <= _soft(Q), by=variational(p=pi(s), u=_scores(Q)))


_best = SOFTMAX(_scores(Q))


@topic.result(
    "soft-backup.policy",
    "The softmax policy attains the soft maximum",
    eq(_regularised(_best), _soft(Q)),
    [tau > 0],
)
def soft_policy() -> Proof:
    r"""So the best regularised policy takes $a$ with a probability in proportion to
    $\exp(Q(s,a)/\tau)$."""
    yield have(distribution(_best), by=soft_maxima.softmax_distribution(u=_scores(Q)))
    yield have(eq(_regularised(_best), _soft(Q)), by=softmax_attains(u=_scores(Q)))
