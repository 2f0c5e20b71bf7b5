"""Figures from runs of the algorithms. Each bound is evaluated from the result that states it.

The captions, in lectures/parts/figures.md, give the settings of these runs.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction

import numpy as np

from numeric_check import (
    MDP,
    Bandit,
    Simulator,
    algorithms,
    estimate_with_rewards,
    evaluate_policy,
    random_mdps,
)
from numeric_check.learners import optimistic_regret, softmax_ascent

from ..evidence import Unknown, evaluate
from ..library import result
from ..library.bounds import bound_of
from ..tactics.rewriting import replaced
from ..terms import Var, linear
from .document import Curve, Panel, Role, words

RUNS, DELTA = 200, 0.05
_STATES, _ACTIONS = 6, 2
_LEFT, _RIGHT = 0, 1
Panels = tuple[Panel, ...]


def bound(id: str, sizes: tuple[int, int] = (_STATES, _ACTIONS), **numbers: float) -> float:
    """The result's bound. `start` stands for a norm in it, which is that of the first error."""
    term = bound_of(result(id).statement)
    assert term is not None
    for norm in [part for part in term.subterms() if part.op is linear.NORM_INF]:
        term = replaced(term, norm, Var("start"))
    numbers = {"delta": DELTA, "R_max": 1} | numbers
    exact = {name: x if isinstance(x, int) else Fraction(x) for name, x in numbers.items()}
    value = evaluate(term, exact, dict(zip("SA", sizes, strict=True)))
    assert not isinstance(value, Unknown)
    return float(value)


def _points(xs: Iterable[float], ys: Iterable[float]) -> tuple[tuple[float, float], ...]:
    return tuple((float(x), float(y)) for x, y in zip(xs, ys, strict=True))


def _high(errors: np.ndarray, axis: int = -1) -> np.ndarray:
    return np.quantile(errors, 1 - DELTA, axis=axis)


def _problem(seed: int, gamma: float) -> MDP:
    rng = np.random.default_rng(seed)
    return random_mdps(rng, 1, _STATES, _ACTIONS, "dense", gamma).repeated(RUNS)


def _evaluation(seed: int) -> Panels:
    rng, uniform = np.random.default_rng([seed, 1]), np.full((_STATES, _ACTIONS), 1 / _ACTIONS)

    def error(samples: int, gamma: float) -> float:
        mdp = _problem(seed, gamma)
        estimate = algorithms.model_based_evaluation(Simulator(mdp, rng), uniform, samples)
        return float(_high(abs(estimate - algorithms.evaluate(mdp, uniform)).max((1, 2))))

    def panel(label: str, xs: list[int], cases: list[tuple[int, float]]) -> Panel:
        bounds = (bound("evaluation-error", N=samples, gamma=gamma) for samples, gamma in cases)
        curves = (
            Curve("bound", "bound", _points(xs, bounds)),
            Curve("observed", "observed", _points(xs, (error(*case) for case in cases))),
        )
        return Panel(words(label), words("error"), curves, log_x=True, log_y=True)

    counts, horizons = [10 * 3**power for power in range(10)], [2**power for power in range(1, 11)]
    return (
        panel("draws at each pair, $N$", counts, [(count, 0.9) for count in counts]),
        panel(r"horizon, $1/(1 - \gamma)$", horizons, [(10_000, 1 - 1 / h) for h in horizons]),
    )


def _fitted(seed: int) -> Panels:
    rng, mdp = np.random.default_rng([seed, 2]), _problem(seed, 0.8)
    samples, steps, optimal = 10_000, range(41), algorithms.solve(mdp)
    data = estimate_with_rewards(Simulator(mdp, rng), samples)

    def panel(fit: algorithms.Fit) -> Panel:
        iterates = algorithms.fitted_q_iteration(lambda _: data, fit, 0 * optimal, steps[-1])
        targets = np.array([algorithms.bellman(data, iterate) for iterate in iterates[:-1]])
        known = {"eta": abs(iterates[1:] - targets).max(), "start": abs(optimal).max()}
        bounds = (bound("fqi-total-error.c", k=k, N=samples, gamma=0.8, **known) for k in steps)
        errors = _high(abs(iterates - optimal).max((2, 3)))
        curves = (
            Curve("bound", "bound", _points(steps, bounds)),
            Curve("observed", "observed", _points(steps, errors)),
        )
        return Panel(words("iteration, $k$"), words("error"), curves)

    fits = algorithms.injected_error(0.2), algorithms.state_aggregation(np.arange(_STATES) // 2)
    return tuple(map(panel, fits))


def _regret(seed: int) -> Panels:
    rng, means = np.random.default_rng([seed, 3]), (0.3, 0.4, 0.5, 0.6)
    rounds = [25 * 2**power for power in range(9)]

    def regrets(count: int) -> np.ndarray:
        bandit = Bandit.drawn(rng, np.tile(means, (RUNS, 1)), count)
        return algorithms.ucb(bandit, count, np.log(2 * len(means) * count / DELTA))[:, -1]

    bounds = (bound("ucb-regret", (1, len(means)), T=count) for count in rounds)
    curves = (
        Curve("bound", "bound", _points(rounds, bounds)),
        Curve(
            "UCB", "observed", _points(rounds, (float(_high(regrets(count))) for count in rounds))
        ),
        Curve(
            "random play", "also", _points(rounds, (max(means) - np.mean(means)) * np.array(rounds))
        ),
    )
    panel = Panel(words("rounds, $T$"), words("regret"), curves)
    return (panel,)


def _corridor(states: int, gamma: float = 0.9) -> MDP:
    """Going left pays 0.05 and returns to the start. Only the far end pays 1, for going right."""
    P, r = np.zeros((states, 2, states)), np.zeros((states, 2))
    P[:, _LEFT, 0], r[:, _LEFT], r[-1, _RIGHT] = 1, 0.05, 1
    for state in range(states):
        P[state, _RIGHT, state] += 0.1
        P[state, _RIGHT, min(state + 1, states - 1)] += 0.9
    return MDP.checked(P, r, gamma)


def _planning(seed: int) -> Panels:
    mdp, steps = _corridor(8), range(31)
    optimal, uniform = algorithms.solve(mdp), np.full(mdp.r.shape, 1 / _ACTIONS)
    iterates = [algorithms.value_iteration(mdp, 0 * optimal, k) for k in steps]
    policies = [algorithms.policy_iteration(mdp, uniform, k) for k in steps]

    def error(values: np.ndarray) -> float:
        return round(float(abs(values - optimal).max()), 9)

    def loss(policy: np.ndarray) -> float:
        return max(0.0, round(float((optimal.max(-1) - evaluate_policy(mdp, policy)[1]).max()), 9))

    def panel(label: str, by_values: Iterable[float], by_policies: Iterable[float]) -> Panel:
        curves = (
            Curve("value iteration", "observed", _points(steps, by_values)),
            Curve("policy iteration", "also", _points(steps, by_policies)),
        )
        return Panel(words("iteration, $k$"), words(label), curves)

    evaluated = (algorithms.evaluate(mdp, policy) for policy in policies)
    greedy = map(algorithms.greedy, iterates)
    return (
        panel("error of the values", map(error, iterates), map(error, evaluated)),
        panel("loss of the policy", map(loss, greedy), map(loss, policies)),
    )


def _optimism(seed: int) -> Panels:
    mdp, horizon, episodes = _corridor(4).repeated(20), 8, np.arange(1, 601)

    def curve(name: str, role: Role, scale: float) -> Curve:
        rng = np.random.default_rng([seed, 4])
        regret = optimistic_regret(mdp, horizon, len(episodes), scale, rng).mean(0)
        return Curve(name, role, _points(episodes[::10], regret[::10]))

    curves = (
        curve("no bonus", "also", 0),
        curve("large bonus", "bound", horizon * 2),
        curve("small bonus", "observed", 1),
    )
    return (Panel(words("episodes"), words("regret"), curves),)


def _ascent(seed: int) -> Panels:
    mdp, steps = _corridor(5), np.arange(1, 2001)
    shown = np.unique(np.geomspace(1, len(steps), 70).astype(int)) - 1

    def curve(name: str, role: Role, lean: float, natural: bool) -> Curve:
        logits = np.zeros(mdp.r.shape) + np.array([lean, 0])
        values = softmax_ascent(mdp, logits, len(steps), 1.0, natural)[0]
        return Curve(name, role, _points(steps[shown], values[shown]))

    curves = (
        curve("uniform start", "observed", 0, False),
        curve("leaning left", "also", 1, False),
        curve("leaning left, natural", "bound", 1, True),
    )
    return (Panel(words("gradient steps"), words("return"), curves, log_x=True),)


FIGURES: dict[str, Callable[[int], Panels]] = {
    "evaluation": _evaluation,
    "fitted": _fitted,
    "regret": _regret,
    "planning": _planning,
    "optimism": _optimism,
    "ascent": _ascent,
}
