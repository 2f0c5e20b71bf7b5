"""Figures from runs of the algorithms. Each bound is evaluated from the result that states it."""

from collections.abc import Callable, Collection, Iterable
from fractions import Fraction

import numpy as np

from numeric_check import MDP, Bandit, Simulator, algorithms, estimate_with_rewards, random_mdps

from ..evidence import Unknown, evaluate
from ..library import result
from ..library.bounds import bound_of
from ..tactics.rewriting import replaced
from ..terms import Var, linear
from .document import Curve, Figure, Panel, Reference, Words, words

RUNS, DELTA = 200, 0.05
_STATES, _ACTIONS = 6, 2
_QUANTILE = f"the {1 - DELTA:.0%} quantile over {RUNS} runs"
_PROBLEM = f"one random MDP with {_STATES} states, {_ACTIONS} actions and rewards in $[0, 1]$"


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


def _of(id: str) -> Words:
    return words("the bound of ", Reference(id, result(id).title))


def _evaluation(seed: int) -> Figure:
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
    panels = (
        panel("draws at each pair, $N$", counts, [(count, 0.9) for count in counts]),
        panel(r"horizon, $1/(1 - \gamma)$", horizons, [(10_000, 1 - 1 / h) for h in horizons]),
    )
    caption = words(
        f"Error in evaluating the uniform policy on {_PROBLEM}: {_QUANTILE}, against ",
        _of("evaluation-error"), ". On the left the discount is 0.9, and on the right each pair "
        r"has 10,000 draws. Both curves fall like $1/\sqrt{N}$. The bound allows for the worst "
        "MDP, and grows faster with the horizon than the error does on this one.",
    )  # fmt: skip
    return Figure("figure-evaluation", panels, caption)


def _fitted(seed: int) -> Figure:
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
    caption = words(
        f"Distance of fitted Q-iteration from the optimal values, on {_PROBLEM}, at discount 0.8 "
        f"and with one set of {samples:,} draws at each pair: {_QUANTILE}, against ",
        _of("fqi-total-error.c"), ". On the left every fit is 0.2 too high, so the iterates pass "
        "the optimal values and settle above them. On the right the fit merges states in pairs, "
        r"and $\eta$ is the largest error of fit that occurred.",
    )  # fmt: skip
    return Figure("figure-fitted", tuple(map(panel, fits)), caption)


def _regret(seed: int) -> Figure:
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
    caption = words(
        f"Regret of UCB on coins with means {', '.join(map(str, means))}, run afresh for each "
        f"number of rounds: {_QUANTILE}, against ", _of("ucb-regret"), " and the mean regret of "
        "choosing arms at random.",
    )  # fmt: skip
    panel = Panel(words("rounds, $T$"), words("regret"), curves)
    return Figure("figure-regret", (panel,), caption)


FIGURES: dict[str, Callable[[int], Figure]] = {
    "evaluation-error": _evaluation,
    "fqi-total-error.c": _fitted,
    "ucb-regret": _regret,
}


def figures_for(ids: Collection[str], seed: int) -> list[Figure]:
    return [draw(seed) for id, draw in FIGURES.items() if id in ids]
