import subprocess
import sys

import numpy as np
import pytest

from numeric_check import (
    FAMILIES,
    MDP,
    InvalidMDP,
    backup,
    estimate_model,
    evaluate_policy,
    policy_iteration,
    random_mdps,
)

STAY = [[[1, 0]], [[0, 1]]]


@pytest.mark.parametrize(("states", "actions"), [(1, 1), (1, 3), (5, 3), (20, 5)])
def test_solvers_agree_with_quantecon(states, actions):
    from quantecon.markov import DiscreteDP

    rng = np.random.default_rng(0)
    drawn = random_mdps(rng, 40, states, actions)
    mdps = MDP.checked(drawn.P, drawn.r, rng.uniform(0.05, 0.99, 40))
    chosen = rng.integers(actions, size=(40, states))
    solution, (_, values) = policy_iteration(mdps), evaluate_policy(mdps, np.eye(actions)[chosen])
    for at in range(40):
        other = DiscreteDP(mdps.r[at], mdps.P[at], mdps.gamma[at])
        assert solution.V[at] == pytest.approx(other.solve("policy_iteration").v, abs=1e-9)
        assert solution.V[at] == pytest.approx(
            other.evaluate_policy(solution.actions[at]), abs=1e-9
        )
        assert values[at] == pytest.approx(other.evaluate_policy(chosen[at]), abs=1e-9)


def test_a_batch_too_large_for_the_cache_is_solved_as_its_members_are():
    mdps = random_mdps(np.random.default_rng(2), 50, 40, 8)
    whole = policy_iteration(mdps)
    for at in range(50):
        alone = policy_iteration(MDP.checked(mdps.P[at], mdps.r[at], mdps.gamma[at]))
        assert whole.Q[at] == pytest.approx(alone.Q[0])
        assert whole.V[at] == pytest.approx(alone.V[0])
        assert whole.actions[at].tolist() == alone.actions[0].tolist()


def test_a_bandit_solved_by_hand():
    bandit = MDP.checked([[[1], [1]]], [[1, 0]], 0.5)
    assert policy_iteration(bandit).Q.tolist() == [[[2, 1]]]
    Q, V = evaluate_policy(bandit, [[0.5, 0.5]])
    assert (Q.tolist(), V.tolist()) == ([[[1.5, 0.5]]], [[1]])


@pytest.mark.parametrize("family", FAMILIES)
def test_optimal_values_solve_the_bellman_equation_despite_ties_and_long_horizons(family):
    mdps = random_mdps(np.random.default_rng(1), 500, 4, 3, family)
    Q = policy_iteration(mdps).Q
    assert backup(mdps, Q.max(-1)) == pytest.approx(Q, rel=1e-9, abs=1e-9)


@pytest.mark.parametrize(
    ("P", "r", "gamma", "message"),
    [
        ([[[1, 0]], [[0.5, 0.4]]], [[0], [0]], 0.5, r"P\[1, 0\] sums to 0.9, not 1"),
        ([[[2, -1]], [[0, 1]]], [[0], [0]], 0.5, r"P\[0, 0, 1\] is -1"),
        ([[[np.nan, 1]], [[0, 1]]], [[0], [0]], 0.5, r"P\[0, 0, 0\] is nan"),
        (STAY, [[0], [np.inf]], 0.5, r"r\[1, 0\] is inf"),
        (STAY, [0, 0], 0.5, r"r must have shape \(2, 1\)"),
        (STAY, [[0], [0]], 1, "gamma is 1, outside"),
        ([[1, 0], [1]], [0], 0.5, "P is not a rectangular array"),
        (np.zeros((9, 1, 9)), np.zeros((9, 1)), 0.5, "and 4 more"),
    ],
)
def test_bad_arrays_are_named(P, r, gamma, message):
    with pytest.raises(InvalidMDP, match=message):
        MDP.checked(P, r, gamma)


def test_a_bad_policy_is_named():
    with pytest.raises(InvalidMDP, match=r"policy\[1\] sums to 2"):
        evaluate_policy(MDP.checked(STAY, [[0], [0]], 0.5), [[1], [2]])


def test_the_estimated_model_is_made_of_counts_and_is_unbiased():
    rng = np.random.default_rng(2)
    P = np.broadcast_to([[[0.3, 0.7]], [[0, 1]]], (4000, 2, 1, 2))
    model = estimate_model(MDP.checked(P, np.zeros((4000, 2, 1)), 0.5), 10, rng)
    assert pytest.approx((model.P * 10).round()) == model.P * 10
    assert model.P.mean(0) == pytest.approx(P[0], abs=0.01)
    assert model.P[:, 0, 0, 0].var() == pytest.approx(0.3 * 0.7 / 10, rel=0.1)


def test_deterministic_mdps_are_deterministic():
    assert set(random_mdps(np.random.default_rng(3), 50, 3, 2, "deterministic").P.flat) == {0, 1}


def test_it_needs_nothing_symbolic():
    program = "import sys, numeric_check; assert not {'sympy', 'derivations'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", program], check=True)
