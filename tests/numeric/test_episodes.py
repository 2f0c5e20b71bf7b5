"""Finite-horizon MDPs, and the enumeration of their trajectories."""

import itertools

import numpy as np
import pytest

from numeric_check import InvalidMDP, all_trajectories, backward_induction, random_staged_mdps


@pytest.fixture
def mdps():
    return random_staged_mdps(np.random.default_rng(0), 50, 2, 2, horizon=3, gamma=0.5)


def test_a_value_is_the_mean_return_over_all_trajectories(mdps):
    policy = np.random.default_rng(1).dirichlet([1, 1], mdps.r.shape[:-1])
    paths = all_trajectories(mdps, policy, [0, 1])
    returns = sum(0.5**h * paid for h, paid in enumerate(paths.rewards))
    assert paths.chances.sum(-1) == pytest.approx(1)
    assert paths.mean(returns) == pytest.approx(backward_induction(mdps, policy)[1][:, 0, 1])


def test_the_optimal_value_is_that_of_the_best_deterministic_policy(mdps):
    choices = (np.reshape(x, (3, 2)) for x in itertools.product(range(2), repeat=6))
    values = [backward_induction(mdps, np.eye(2)[choice])[1] for choice in choices]
    assert backward_induction(mdps)[1] == pytest.approx(np.max(values, 0))


def test_a_null_condition_has_no_mean(mdps):
    paths = all_trajectories(mdps, [0.5, 0.5], [0, 1])
    assert np.isnan(paths.mean(paths.rewards[0], paths.states[0] == 0)).all()


@pytest.mark.parametrize(
    ("horizon", "policy", "start", "message"),
    [
        (0, [1, 0], [1, 0], "at least one stage"),
        (2, [1, 1], [1, 0], "sums to 2"),
        (2, [1, 0, 0], [1, 0], "must fit the shape"),
        (2, [1, 0], [1], "start must have shape"),
        (40, [1, 0], [1, 0], "more than 1,000,000"),
    ],
)
def test_bad_input_is_named(horizon, policy, start, message):
    with pytest.raises(InvalidMDP, match=message):
        mdps = random_staged_mdps(np.random.default_rng(0), 1, 2, 2, horizon)
        all_trajectories(mdps, policy, start)
