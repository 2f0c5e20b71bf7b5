"""Linear features: the projection onto them, and the fixed point that TD finds."""

from ...symbols import (
    P,
    Pi,
    S,
    T_pi,
    V,
    V_pi,
    Var,
    distribution,
    eq,
    gamma,
    identity,
    index_set,
    invertible,
    matrix,
    r,
    s,
    sqrt,
    vector,
)
from ...tactics import Proof, calc, have, suppose, when
from ...terms import Term, lam
from ...terms.linear import TRANSPOSE
from ...theories.features import DEFINITE, DIAGONAL
from ...theories.information import WEIGHTED_2
from ..distributions import weighted_norms
from ..distributions.jensen import squares_nonnegative
from ..distributions.weighted_norms import (
    converges_on_states,
    stationary_nonexpansive,
    weighted_product,
)
from ..support.linear_algebra.matrices import injective_invertible, inverse_cancels
from ..topic import ProverTopic
from . import definiteness
from .definiteness import form, vanishes

topic = ProverTopic("Linear features", after=[definiteness.topic, weighted_norms.topic])
FEATURES = index_set("d")
Phi, mu = Var("Phi", matrix(S, FEATURES)), Var("mu", V.sort)
w, v = (Var(name, vector(FEATURES)) for name in "wv")
_chain = Pi() @ P
_stationary = [distribution(mu), eq(mu @ _chain, mu)]


def _size(values: Term) -> Term:
    return WEIGHTED_2(values, mu)


def _correlation(values: Term) -> Term:
    return TRANSPOSE(Phi) @ (DIAGONAL(mu) @ values)


_gram = TRANSPOSE(Phi) @ (DIAGONAL(mu) @ Phi)
_fitted = _gram**-1 @ _correlation(V)


@topic.result(
    "projection",
    "The projection onto the features",
    eq(_size(V - Phi @ v) ** 2, _size(V - Phi @ w) ** 2 + _size(Phi @ w - Phi @ v) ** 2),
    [mu >= 0, eq(_correlation(V - Phi @ w), 0)],
)
def projection() -> Proof:
    r"""If the residual of $\Phi w$ is uncorrelated with each feature under $\mu$, then no $\Phi v$
    is nearer to $V$."""
    yield (orthogonal := have(eq((w - v) @ _correlation(V - Phi @ w), 0), by="hypothesis"))
    yield "Now expand the squares."
    yield have(
        eq(_size(V - Phi @ v) ** 2, _size(V - Phi @ w) ** 2 + _size(Phi @ w - Phi @ v) ** 2),
        by=orthogonal,
    )


_projected = Phi @ _fitted
topic.fact(
    "projection-nonexpansive",
    "a projection does not expand",
    _size(_projected) <= _size(V),
    [mu >= 0, invertible(_gram)],
    steps=lambda: [
        normal := have(eq(_correlation(V - _projected), 0), by=inverse_cancels(M=_gram)),
        have(_size(_projected) <= _size(V), by=[normal, projection(w=_fitted, v=0 * _fitted)]),
    ],
    use=when(_size(_projected), cost=0),
)

_system = TRANSPOSE(Phi) @ (DIAGONAL(mu) @ ((identity(S) - gamma * _chain) @ Phi))


@topic.result(
    "projected-bellman.stable",
    "The matrix of TD is positive",
    form(_system, w) >= (1 - gamma) * _size(Phi @ w) ** 2,
    _stationary,
    use=when(Phi @ w, DIAGONAL(mu), Pi(), cost=0),
)
def stable() -> Proof:
    r"""Under the policy's own stationary distribution, one step cannot undo more than a share
    $\gamma$ of the features' correlation with themselves."""
    values = Phi @ w
    later = mu @ lam(s, values(s) * (_chain @ values)(s))
    yield (
        bound := calc(later)
        .le(
            _size(values) * _size(_chain @ values),
            by=weighted_product(w=mu, u=values, v=_chain @ values),
        )
        .le(_size(values) ** 2, by=stationary_nonexpansive(M=_chain, u=values, w=mu))
    )
    yield "and so"
    yield (
        calc(form(_system, w))
        .eq(_size(values) ** 2 - gamma * later)
        .ge((1 - gamma) * _size(values) ** 2, by=bound)
    )


_rewards = _correlation(Pi() @ r)
_solution = _system**-1 @ _rewards
_at_rest = eq(_correlation(T_pi(Phi @ w) - Phi @ w), 0)


@topic.supporting(
    "td-invertible",
    stable.title,
    invertible(_system),
    [*_stationary, DEFINITE(_gram)],
    backward=True,
)
def td_invertible() -> Proof:
    flat = have(eq(form(_system, w), 0))
    null = have(form(_gram, w) <= 0, by=[flat, stable])
    trivial = suppose(
        [eq(_system @ w, 0)],
        flat,
        null,
        have(eq(w, 0), by=[null, vanishes(M=_gram, u=w)]),
        fixing=[w],
    )
    yield trivial
    yield have(invertible(_system), by=[trivial, injective_invertible(M=_system)])


@topic.result(
    "projected-bellman",
    "The projected Bellman equation",
    eq(_correlation(T_pi(Phi @ _solution) - Phi @ _solution), 0),
    [*_stationary, DEFINITE(_gram)],
)
def projected_bellman() -> Proof:
    r"""With independent features, there are weights whose Bellman residual is uncorrelated with
    every feature, so that the values are the projection of their own backup. TD converges to
    these."""
    yield (solvable := have(invertible(_system), by=td_invertible))
    yield "and so"
    yield (
        calc(_correlation(T_pi(Phi @ _solution) - Phi @ _solution))
        .eq(_rewards - _system @ _solution)
        .eq(0, by=[solvable, inverse_cancels(M=_system)])
    )


_error, _best = Phi @ w - V_pi(), Phi @ v - V_pi()


@topic.result(
    "projected-bellman.error",
    "The error of TD",
    _size(_error) <= _size(_best) / sqrt(1 - gamma**2),
    [*_stationary, _at_rest],
    use=when(_size(_error), _size(_best), cost=0),
)
def td_error() -> Proof:
    r"""The solution is within a factor $1/\sqrt{1-\gamma^2}$ of the best that the features allow,
    whichever $v$ that is."""
    backed_up = T_pi(Phi @ w) - V_pi()
    yield (orthogonal := have(eq((w - v) @ _at_rest.args[0], 0), by="hypothesis"))
    yield "Expanding a square then gives"
    square = squares_nonnegative(w=mu, u=_error - _best - backed_up)
    yield (
        squared := calc(_size(_error) ** 2)
        .le(_size(_best) ** 2 + _size(backed_up) ** 2, by=[orthogonal, square])
        .le(_size(_best) ** 2 + gamma**2 * _size(_error) ** 2, by=converges_on_states(V=Phi @ w))
    )
    yield have(_size(_error) <= _size(_best) / sqrt(1 - gamma**2), by=squared)
