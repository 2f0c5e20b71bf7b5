from math import comb, log, sqrt

import numpy as np
import pytest

from numeric_check import (
    LAWS,
    MDP,
    Bandit,
    InvalidMDP,
    Simulator,
    clopper_pearson,
    estimate_with_rewards,
    failure_rate,
    random_mdps,
)
from numeric_check import algorithms as run
from numeric_check.data_sources import coupled_averages, unit_averages, unit_draws
from numeric_check.rates import mean_exceeds


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def mdps(rng):
    return random_mdps(rng, 50, 4, 3, gamma=0.8)


def distance(x, y):
    return abs(x - y).max((-2, -1))


def test_value_and_policy_iteration_converge_at_rate_gamma(mdps):
    best, zero = run.solve(mdps), np.zeros(mdps.r.shape)
    assert np.array_equal(run.value_iteration(mdps, zero, 1), mdps.r)
    for steps in (1, 3, 100):
        limit = 0.8**steps * 5 + 1e-9
        assert distance(run.value_iteration(mdps, zero, steps), best).max() <= limit
        policy = run.policy_iteration(mdps, zero + 1 / 3, steps)
        assert distance(run.evaluate(mdps, policy), best).max() <= limit


def test_the_error_of_a_sampled_model_falls_like_one_over_root_n(rng):
    mdp = random_mdps(rng, 1, 4, 2, "dense", 0.8).repeated(400)
    simulator, uniform = Simulator(mdp, rng), np.full((4, 2), 0.5)
    few, many = (
        distance(run.model_based_evaluation(simulator, uniform, n), run.evaluate(mdp, uniform))
        for n in (100, 10_000)
    )
    assert 8.5 < few.mean() / many.mean() < 11.5
    planned = run.model_based_planning(simulator, 10**10)
    assert np.allclose(run.evaluate(mdp, planned), run.solve(mdp))


def test_an_injected_error_adds_up_to_eta_times_the_horizon(mdps, rng):
    best = run.solve(mdps)
    iterates = run.fitted_q_iteration(lambda k: mdps, run.injected_error(0.1), best, 5)
    assert np.allclose(distance(iterates, best).T, 0.1 * (1 - 0.8 ** np.arange(6)) / 0.2)
    assert set(run.injected_error(2, rng)(0 * best).ravel()) == {-2, 2}


@pytest.mark.parametrize("law", LAWS)
def test_aggregated_iterates_stay_within_their_envelope(rng, law):
    mdp = random_mdps(rng, 1, 4, 2, "dense", 0.8).repeated(300)
    data = estimate_with_rewards(Simulator(mdp, rng, law=law), 50)
    fit, best = run.state_aggregation([0, 0, 1, 1]), run.solve(mdp)
    iterates = run.fitted_q_iteration(lambda k: data, fit, 0 * best, 30)
    assert np.allclose(iterates[:, :, 0], iterates[:, :, 1])
    assert np.allclose(iterates[1, :, 2], data.r[:, 2:].mean(1))
    eta = np.max([distance(iterates[k + 1], run.bellman(data, iterates[k])) for k in range(30)], 0)
    bound = 0.8**30 * 5 + (eta + 5 * sqrt(log(2 * 8 / 0.1) / 100)) / 0.2
    assert failure_rate(distance(iterates[-1], best), bound, 0.1).failures == 0


def test_rewards_outside_the_range_of_the_simulator_are_named(rng):
    mdp = MDP.checked([[[1], [1]]], [[0.5, 3]], 0.9)
    with pytest.raises(InvalidMDP, match=r"r\[0, 1\] is 3, outside \[0, 1\]"):
        estimate_with_rewards(Simulator(mdp, rng), 10)


@pytest.mark.parametrize(("law", "variance"), [("two-point", 0.21), ("smooth", 0.07)])
def test_a_law_has_its_mean_and_variance(rng, law, variance):
    assert unit_draws(rng, [0, 1], 3, law).tolist() == [[0, 0, 0], [1, 1, 1]]
    means = unit_averages(rng, np.full(20_000, 0.3), 5, law)
    assert (means.mean(), means.var()) == pytest.approx((0.3, variance / 5), rel=0.04)


def test_a_coupled_payoff_keeps_both_marginals(rng):
    law, payoff = coupled_averages(rng, np.array([[0.2, 0.5, 0.3]]), np.array([0.4]), 10**9)
    assert np.allclose([*law[0], *payoff], [0.2, 0.5, 0.3, 0.4], atol=1e-3)
    law, payoff = coupled_averages(rng, np.full((9, 2), 0.5), np.full(9, 0.5), 7)
    assert np.allclose(law[:, 1], payoff)


def test_ucb_tries_each_arm_and_then_follows_its_bounds(rng):
    bandit = Bandit.drawn(rng, [0, 1], 6)
    # After one pull each the bounds are 2 and 3, and 1 + 2/√n falls to 2 at n = 4.
    assert run.ucb(bandit, 6, 8.0).tolist() == [[1, 1, 1, 1, 1, 2]]


@pytest.mark.parametrize("law", LAWS)
def test_the_regret_of_ucb_is_within_its_bound(rng, law):
    rounds, logarithm = 1000, log(2 * 2 * 1000 / 0.1)
    regret = run.ucb(Bandit.drawn(rng, [[0.1, 0.9]] * 50, rounds, law), rounds, logarithm)
    found = failure_rate(regret[:, -1], 2 * sqrt(2 * 2 * rounds * logarithm), 0.1)
    assert found.failures == 0
    assert 0 < found.quantile_ratio < 0.05


def test_the_interval_inverts_the_binomial_tails():
    low, high = clopper_pearson(7, 20, 0.025)

    def chance(p, counts):
        return sum(comb(20, n) * p**n * (1 - p) ** (20 - n) for n in counts)

    assert (chance(low, range(7, 21)), chance(high, range(8))) == pytest.approx((0.025, 0.025))
    assert (clopper_pearson(0, 20)[0], clopper_pearson(20, 20)[1]) == (0, 1)


def test_half_of_hoeffdings_width_fails_on_a_coin(rng):
    errors = abs(unit_averages(rng, np.full(2000, 0.5), 100) - 0.5)
    width = sqrt(log(2 / 0.05) / 200)
    whole, half = failure_rate(errors, width, 0.05), failure_rate(errors, width / 2, 0.05)
    assert (whole.alarm, half.alarm) == (False, True)
    assert whole.quantile_ratio == pytest.approx(0.1 / width)


def test_a_bound_that_fails_exactly_as_often_as_allowed_raises_no_alarm(rng):
    rates = [failure_rate(rng.random(500), 0.9, 0.1) for _ in range(200)]
    assert sum(rate.failures > 50 for rate in rates) > 50
    assert not any(rate.alarm for rate in rates)


def test_a_mean_is_ruled_out_only_beyond_chance(rng):
    assert mean_exceeds(rng.random(1000), 0.4)
    assert not any(mean_exceeds(rng.random(1000), 0.5) for _ in range(100))
