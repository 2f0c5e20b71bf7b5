"""Fitted Q-iteration."""

from collections.abc import Iterator

from ..symbols import Q_hat, Q_star, T, T_hat, Var, gamma, k, norm
from ..tactics import Step, calc
from . import models
from .basics import errors
from .norms import triangle
from .optimality import contraction, fixed_point
from .topic import Topic

topic = Topic("Fitted Q-iteration", after=models.topic)
eta = Var("eta")
_now, _next = Q_hat[k], Q_hat[k + 1]
_step_error = norm(_next - T(_now))


@topic.result(
    "error-recursion",
    "Error recursion",
    norm(_next - Q_star) <= errors[k] + gamma * norm(_now - Q_star),
    [_step_error <= errors[k]],
)
def error_recursion() -> Iterator[Step]:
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
def step_error() -> Iterator[Step]:
    r"""So $\epsilon_k$ can be the fit error $\eta$ plus the error of the sampled backup."""
    yield (
        calc(_step_error)
        .le(_fit_error + _sampling_error, by=triangle)
        .le(eta + _sampling_error, by="hypothesis")
    )
