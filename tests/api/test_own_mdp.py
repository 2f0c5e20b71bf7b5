import json

import gymnasium
import numpy as np
import pytest

from derivations import UsageError, library, prove, verify
from derivations.api.own_mdp import load
from derivations.evidence import Evaluation, cross_check
from derivations.symbols import Q_star, norm
from derivations.terms import state
from numeric_check import from_gymnasium, policy_iteration

P = np.array([[[0.5, 0.5], [1, 0]], [[0, 1], [0.25, 0.75]]])
r = np.array([[1, 0], [0.5, 0.25]])


def tried(name, own):
    return cross_check(library.result(name).statement, instances=200, own=own)


def test_the_ratio_is_that_of_the_given_mdp():
    own = load((P, r), 0.5, None)
    best = policy_iteration(own.mdp).Q.max()
    assert tried("value-bound.optimal", own).worst_ratio == pytest.approx(best / 2, abs=1e-6)
    assert tried("value-bound.optimal", load((P, r), 0.5, 4)).worst_ratio < best / 7.9


def test_a_claim_is_broken_in_the_given_mdp_and_no_other():
    own = load((P, r), 0.5, None)
    assert cross_check(state(norm(Q_star) <= 2), instances=50, own=own).passed
    found = cross_check(state(norm(Q_star) <= 1), instances=50, own=own).counterexample
    assert found.shown["r"] == "[1, 0, 1/2, 1/4]"
    assert Evaluation(found.values, found.sizes).breaks(found.statement)


def test_a_hypothesis_on_all_policies_is_not_taken_as_met():
    check = tried("optimal-q-error.uniform", load((P, r), 0.5, None))
    assert (check.instances, "∀π" in check.result.obstacle) == (0, True)


def test_frozen_lake_has_its_known_value_and_meets_a_sampled_bound():
    own = load("FrozenLake-v1", 0.99, None)
    assert own.sizes == {"S": 16, "A": 4}
    assert policy_iteration(own.mdp).V[0, 0] == pytest.approx(0.542026, abs=1e-6)
    check = tried("optimal-q-hoeffding", own)
    assert check.passed and 0 < check.quantile_ratio < 0.1


def test_an_episode_that_ends_pays_no_more():
    cliff = from_gymnasium(gymnasium.make("CliffWalking-v1"), 0.5)
    assert cliff.states == 49
    assert policy_iteration(cliff).V[0, 36] == pytest.approx(-2 * (1 - 0.5**13), abs=1e-12)


def test_single_precision_rows_and_capital_names_are_taken(tmp_path):
    np.savez(tmp_path / "m.npz", P=np.full((3, 1, 3), 1 / 3, np.float32), R=np.ones((3, 1)))
    assert np.allclose(policy_iteration(load(tmp_path / "m.npz", 0.5, None).mdp).V, 2)


@pytest.mark.parametrize(
    ("source", "gamma", "words"),
    [
        ((P * [1, 0.9], r), 0.9, r"P\[0, 0\] sums to 0.95, not 1; P\[1, 0\] sums to 0.9,"),
        ((P, r[0]), 0.9, r"r must have shape \(2, 2\)"),
        ((P, r * 1j), 0.9, "r is not a rectangular array of numbers"),
        ((P, r), None, "give gamma"),
        ((P, r), 1, "gamma is 1"),
        ((P, r), 0, "gamma is 0"),
        ((np.ones((1, 5000, 1)), np.ones((1, 5000))), 0.9, "5,000 state-action pairs"),
        ("FrozenLak-v1", 0.9, "FrozenLake"),
        ("CartPole-v1", 0.9, "no table `P`"),
        ("missing.npz", 0.9, "missing.npz: it cannot be read"),
        (__file__, 0.9, "not a file of numeric arrays"),
    ],
    ids=range(11),
)
def test_a_bad_mdp_gets_a_message(source, gamma, words):
    with pytest.raises(UsageError, match=words):
        load(source, gamma, None)


def test_rewards_outside_the_hypotheses_are_named():
    with pytest.raises(UsageError, match=r"does not apply.*r\[0, 1\] is -0.25, outside \[0, 1\]"):
        verify("value-bound", mdp=(P, r - 0.25), gamma=0.9)
    with pytest.raises(UsageError, match="not about an MDP"):
        verify("geometric-series", mdp=(P, r), gamma=0.9)


@pytest.mark.slow
def test_from_the_command_line(derive, tmp_path):
    np.savez(tmp_path / "costs.npz", P=P, r=-r, gamma=0.9)
    ids = ["bellman-contraction.policy", "value-bound.optimal"]
    run = derive("verify", *ids, "--mdp", str(tmp_path / "costs.npz"), "--json")
    contraction, bound = map(json.loads, run.stdout.splitlines())
    assert (run.returncode, contraction["violations"], contraction["worst_ratio"]) == (0, 0, 1)
    assert (bound["instances"], "r[0, 0] is -1" in bound["skipped"]) == (0, True)


def test_a_typed_claim_has_its_slack_beside_the_verdict():
    best = policy_iteration(load((P, r), 0.5, None).mdp).Q.max()
    verdict = prove(r"\|Q^*\| \le 2", mdp=(P, r), gamma=0.5)
    assert (verdict.verdict, verdict.in_mdp.fails) == ("refuted", False)
    assert verdict.in_mdp.slack == pytest.approx(2 - best)
    (check,) = verify(claim=r"\|Q^*\| \le 1", mdp=(P, r), gamma=0.5)
    assert (check.passed, check.violations, check.slack) == (False, 1, pytest.approx(1 - best))


def test_givens_that_no_instance_meets_do_not_pass():
    (check,) = verify(claim=r"\|Q^*\| \le 2", given=["gamma > 0.6"], mdp=(P, r), gamma=0.5)
    assert not check.passed and "no instance met" in check.problems[0]


@pytest.mark.slow
def test_taxi_is_tried_in_floating_point():
    taxi = next(id for id in gymnasium.registry if id.startswith("Taxi"))
    (check,) = verify(claim=r"V^\pi \le V^*", mdp=taxi, gamma=0.9, instances=3)
    assert (check.status, check.instances) == ("tested", 3) and check.slack >= 0
    (check,) = verify(claim=r"V^* \le 19", mdp=taxi, gamma=0.9)
    assert (check.passed, check.violations, check.slack) == (False, 0, pytest.approx(-1))
