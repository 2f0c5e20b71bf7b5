"""Hypotheses that a lecturer says after "Let", and long terms that a lecturer names."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from ..library import result
from ..symbols import I, P, P_pi, Pi, Q, V, a, eq, gamma, pi, pi_prime, r, s, stochastic
from ..terms import Lam, Statement, Term, Var, lam, linear, mdp, ops
from ..theories.gradients import CENTRED_ROWS
from ..theories.horizon import EPISODIC, STAGE_V, STAGED, H, h
from ..theories.information import SOFTMAX


class Introduction(NamedTuple):
    givens: tuple[Term, ...]
    letters: frozenset[str]  # that need no other declaration
    words: str


_MU, _POLICY = Var("mu", V.sort), Var("pi_theta", pi.sort)
_SOFT = SOFTMAX(lam(a, Q(s, a) / Var("tau")))
_SHAPING = lam(Var("x", mdp.SA), Var("Phi", V.sort)(ops.FIRST(Var("x", mdp.SA))))


def _said(words: str, letters: str, *givens: Term) -> Introduction:
    return Introduction(givens, frozenset(letters.split()), words)


def _occupancies() -> Iterator[Introduction]:
    for policy, name in ((pi, r"\pi"), (pi_prime, r"\pi'"), (_POLICY, r"\pi_\theta")):
        over = {
            "pairs": _MU @ (Pi(policy) @ (I - gamma * P_pi(policy)) ** -1),
            "states": _MU @ (linear.identity(mdp.S) - gamma * (Pi(policy) @ P)) ** -1,
        }
        for noun, visits in over.items():
            words = rf"$d$ be the occupancy of ${name}$ over {noun}, from a start drawn from $\mu$"
            yield _said(words, "d", eq(Var("d", visits.sort), (1 - gamma) * visits))


def _part(id: str, fits: Callable[[Term], bool]) -> Term:
    return next(filter(fits, result(id).statement.claim.subterms()))


def _is_estimated_value(term: Term) -> bool:
    return term.op is STAGE_V and STAGED["P_hat"] in term.free


@cache
def _names() -> dict[Term, tuple[Var, str]]:
    """The name of each long term, and any words that say it better than its formula."""
    weights = _part(
        "projected-bellman", lambda x: x.op is linear.MAT_VEC and x.args[0].op is linear.INVERSE
    )
    variance, deviation = (
        _part(id, lambda x: isinstance(x, Lam) and x.sort == r.sort)
        for id in ("variance-lemma", "variance-lemma.deviations")
    )
    next_value = r"of $V^\pi$ at the state that follows $(s,a)$"
    estimated = {
        stage: _part(id, _is_estimated_value)
        for stage, id in (
            ("h", "finite-horizon-simulation"),
            ("1", "finite-horizon-simulation.bound"),
        )
    }
    return {
        **{
            term: (
                Var(f"V_tilde_{stage}", V.sort),
                rf"$\tilde V_{stage}$ be the value of $\pi$ under $\hat P$ and $\hat r$",
            )
            for stage, term in estimated.items()
        },
        _SOFT: (
            Var("p", _SOFT.sort),
            r"$p$ be the distribution in proportion to $\exp(Q(s,\cdot)/\tau)$",
        ),
        _SHAPING: (Var("Phi_bar", r.sort), r"$\bar\Phi(s,a)$ be $\Phi(s)$"),
        weights: (Var("w", weights.sort), ""),
        variance: (Var("v", r.sort), f"$v(s,a)$ be the variance {next_value}"),
        deviation: (Var("sigma", r.sort), rf"$\sigma(s,a)$ be the standard deviation {next_value}"),
    }


def abbreviated(statement: Statement) -> Statement:
    """The same statement, with a given that names each of those long terms."""
    for term, (name, _) in _names().items():
        parts = (statement.claim, *statement.given)
        if name not in statement.free and any(term in part.subterms() for part in parts):
            claim, *given = (part.xreplace({term: name}) for part in parts)
            # The name comes before its first use, and after the model that it may need.
            at = next((at for at, part in enumerate(given) if name in part.free), len(given))
            given.insert(at, eq(name, term))
            statement = Statement(claim, tuple(given), statement.ranges)
    return statement


@cache
def introductions() -> list[Introduction]:
    """The first that fits is taken."""
    smooth = stochastic(_POLICY), _POLICY > 0, CENTRED_ROWS(Var("score_pi", pi.sort), _POLICY)
    softmax = result("policy-gradient.softmax").statement.given[0]
    return [
        _said(
            "$h$ be one of $H$ stages", f"{h.name} {H.name}", EPISODIC.given, *EPISODIC.within(h)
        ),
        _said("$H$ be the number of stages", H.name, EPISODIC.given),
        _said(
            r"$\pi_\theta$ be a policy that is positive and differentiable in $\theta$",
            "pi_theta score_pi theta",
            *smooth,
        ),
        _said(
            r"$\pi_\theta(a \mid s)$ be in proportion to $\exp \theta(s,a)$",
            "pi_theta theta",
            softmax,
        ),
        _said(
            r"$\hat q$ be the empirical law of $n$ iid draws from a distribution $q$ on $X$",
            "q q_hat",
            result("l1-concentration.interval").statement.given[0],
        ),
        *(
            _said(words, name.name, eq(name, term))
            for term, (name, words) in _names().items()
            if words
        ),
        *_occupancies(),
    ]
