import tracemalloc

import pytest

from derivations.evidence import Evaluation, cross_check
from derivations.symbols import *  # noqa: F403
from derivations.terms import BOOL, Var, analysis, lam, ops, state
from derivations.terms.linear import X, Y
from derivations.terms.sorts import ANY, function

# ruff: noqa: F405

x, errors = Var("x", sequence(REAL)), Var("epsilon", sequence(REAL))
u, v, w = Var("u", vector(Y)), Var("v", vector(Y)), Var("w", Q.sort)
M, F = Var("M", matrix(X, Y)), Var("F", function(vector(Y), vector(Y)))
D, f, g, p = (
    Var("D", function(ANY, BOOL)),
    Var("f", function(ANY, REAL)),
    Var("g", function(ANY, REAL)),
    Var("p", ANY),
)
system, system_hat = I - gamma * P_pi(), I - gamma * P_hat_pi()
recursion = for_every(k, x(k + 1) <= gamma * x(k) + errors(k))
at_optima = [norm(Q_pi(policy) - Q_hat_pi(policy)) <= epsilon for policy in (pi_star, pi_hat_star)]
uniformly = [for_every(pi, norm(Q_pi() - Q_hat_pi()) <= epsilon)]
loss = norm(Q_star - Q_pi(pi_hat_star))


def model_error(horizons):
    return state(
        norm(Q_pi() - Q_hat_pi()) <= gamma * norm(P - P_hat) * R_max / (1 - gamma) ** horizons
    )


def simulation(values):
    return state(eq(Q_pi() - Q_hat_pi(), gamma * (system_hat**-1 @ (P - P_hat) @ values)))


def unrolled(lag):
    return state(
        x(k) <= sum_range(i, 0, k - 1, gamma**i * errors(k - lag - i)) + gamma**k * x(0),
        [recursion],
    )


DAMAGED = {
    "model-error": model_error(1),
    "greedy-suboptimality": state(loss <= epsilon, at_optima),
    "greedy-suboptimality for all policies": state(loss <= epsilon, uniformly),
    "simulation-lemma": simulation(V_hat_pi()),
    "contraction-unrolling": unrolled(0),
}
SOUND = {
    "model-error": model_error(2),
    "greedy-suboptimality": state(loss <= 2 * epsilon, at_optima),
    "greedy-suboptimality for all policies": state(loss <= 2 * epsilon, uniformly),
    "simulation-lemma": simulation(V_pi()),
    "contraction-unrolling": unrolled(1),
    "value-bound": state((Q_pi() >= 0) & (Q_pi() <= R_max / (1 - gamma))),
    "non-expansion": state(norm(M @ v) <= norm(v), [stochastic(M)]),
    "monotone": state(M @ u <= M @ v, [stochastic(M), u <= v]),
    "neumann": state(invertible(system) & eq(system**-1, series(t, 0, (gamma * P_pi()) ** t))),
    "kernel": state(eq(w, 0), [eq(system @ w, 0)]),
    "evaluation": state(iff(eq(Q, r + gamma * (P_pi() @ Q)), eq(Q, Q_pi()))),
    "fixed policy": state(eq(Q, Q_pi()), [eq(Q, r + gamma * (P_pi() @ Q))]),
    "fixed point": state(eq(Q, Q_star), [eq(T(Q), Q)]),
    "best policy": state(eq(Q_star, maximum(pi, stochastic(pi), Q_pi()))),
    "attained": state(analysis.HAS_MAXIMUM(lam(pi, stochastic(pi)), lam(pi, Q_pi()(s, a)))),
    "one step": state(
        norm(Q_hat(k + 1) - Q_star) <= gamma * norm(Q_hat(k) - Q_star),
        [eq(Q_hat(k + 1), T(Q_hat(k)))],
    ),
    "greedy": state(eq(T_pi(Q), T(Q)), [greedy(pi, Q)]),
    "every state": state(for_every(s, for_every(a, Q_star(s, a) <= V_star(s)))),
    "limsup": state(
        ops.LIMSUP(lam(k, x(k))) <= epsilon / (1 - gamma),
        [for_every(k, x(k + 1) <= gamma * x(k) + epsilon), for_every(k, x(k) >= 0)],
    ),
    "operator": state(
        norm(F(F(u)) - F(F(v))) <= gamma**2 * norm(u - v),
        [forall(u, forall(v, norm(F(u) - F(v)) <= gamma * norm(u - v)))],
    ),
    "suprema": state(
        abs(supremum(p, D(p), f(p)) - supremum(p, D(p), g(p)))
        <= supremum(p, D(p), abs(f(p) - g(p))),
        [exists(p, D(p))],
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", SOUND)
def test_a_true_result_passes_on_enough_instances(name):
    check = cross_check(SOUND[name])
    assert check.passed
    assert check.instances >= 2000
    assert check.worst_ratio is None or check.worst_ratio <= 1


@pytest.mark.parametrize("name", DAMAGED)
def test_a_damaged_result_gets_an_exact_counterexample(name):
    check = cross_check(DAMAGED[name])
    assert check.violations and not check.passed
    assert Evaluation(check.counterexample.values, check.counterexample.sizes).breaks(DAMAGED[name])


@pytest.mark.parametrize(
    ("name", "worst"), [("model-error", 0.5), ("contraction-unrolling", 1), ("value-bound", 1)]
)
def test_the_worst_ratio_is_reached_and_never_passed(name, worst):
    assert 0.99 * worst <= cross_check(SOUND[name]).worst_ratio <= worst


def test_the_broken_line_is_named():
    check = cross_check(model_error(2), [simulation(V_pi()), simulation(V_hat_pi())], instances=200)
    assert (check.line, check.result.violations, check.passed) == (1, 0, False)
    assert check.counterexample.statement.claim == simulation(V_hat_pi()).claim


def test_hypotheses_that_nothing_meets_are_a_failure():
    impossible = state(gamma <= 1, [gamma > 2])
    assert not cross_check(impossible, instances=100).passed
    check = cross_check(state(gamma <= 1), [impossible], instances=100)
    assert (check.passed, check.untried_lines) == (False, (0,))


def test_memory_does_not_grow_with_the_instances():
    def peak(instances):
        tracemalloc.start()
        cross_check(simulation(V_pi()), instances=instances)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(30_000) < 1.5 * peak(3000)
