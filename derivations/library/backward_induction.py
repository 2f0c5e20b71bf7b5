"""Finite horizons: backward induction, and how errors add up over the stages."""

from ..symbols import (
    SA,
    Pi,
    R_max,
    Var,
    all_of,
    distribution,
    epsilon,
    eq,
    forall,
    greedy,
    implies,
    max_a,
    norm,
    s,
    sum_range,
)
from ..tactics import Instance, Proof, calc, for_any, have
from ..tactics.script import Calc, Reason
from ..terms import Num, Term, lam, open_with, ops
from ..theories.horizon import (
    EPISODIC,
    MEAN_AT_STAGE,
    ONE,
    STAGE_V,
    STAGED,
    TOTAL,
    H,
    P,
    P_hat,
    h,
    pi,
    pi_prime,
    r,
    r_hat,
)
from ..theories.trajectories import first_step, spread
from .averaging import average_at_most_max, nonexpansive
from .occupancy import mu
from .support.bellman import stage_bounds, stage_values
from .support.bellman.action_maxima import max_monotone
from .support.bellman.expected_paths import spread_is_ignored
from .support.bellman.stage_values import descend
from .support.variables import q
from .topic import ProverTopic

topic = ProverTopic("Finite horizons", after=stage_bounds.topic)
Q, V = STAGED["Q"], STAGED["V"]
_k, _x = Var("k", h.sort), Var("x", SA)
_horizon = [EPISODIC.given]
_stage = [*_horizon, *EPISODIC.within(h)]
_end, _left = H + 1, H - h + 1


def q_pi(stage: Term, policy: Term = pi) -> Term:
    return EPISODIC.value("Q", stage, policy)


def v_pi(stage: Term, policy: Term = pi) -> Term:
    return EPISODIC.value("V", stage, policy)


def q_star(stage: Term) -> Term:
    return EPISODIC.value("Q", stage, None)


def v_star(stage: Term) -> Term:
    return EPISODIC.value("V", stage, None)


def _at(stage: Term, **model: Term) -> dict[str, Term]:
    """The values at which a general lemma is about this stage of an undiscounted horizon."""
    return {"j": stage, "m": H, "c": ONE} | {f"{name}_staged": x for name, x in model.items()}


def _always(statement: Term) -> Term:
    return forall(h, implies(all_of(*EPISODIC.within(h)), statement))


def _along(paid: Term, first: Term, start: Term, policy: Term, moves: Term = P) -> Term:
    """The sum of the means of `paid`, from the first stage on."""
    law = first_step(start, policy(first))
    return sum_range(
        _k, first, H, MEAN_AT_STAGE(moves, policy, first, _k, open_with(paid, _k), law)
    )


@topic.result(
    "backward-induction.policy",
    "The Bellman equation of a finite horizon",
    eq(q_pi(h), r(h) + P(h) @ v_pi(h + 1)) & eq(v_pi(_end), 0),
    _stage,
)
def policy_equation() -> Proof:
    r"""The values of a policy are found from the last stage back, with
    $V^\pi_h(s) = \sum_a \pi_h(a \mid s) Q^\pi_h(s,a)$."""
    yield have(eq(q_pi(h), r(h) + P(h) @ v_pi(h + 1)), by=stage_values.stage_bellman(**_at(h)))
    yield "and"
    yield have(eq(v_pi(_end), 0), by=stage_values.values_end(**_at(_end)))


@topic.result(
    "backward-induction",
    "Backward induction is optimal",
    (q_pi(h) <= q_star(h)) & (v_pi(h) <= v_star(h)),
    _stage,
)
def dominates() -> Proof:
    r"""Backward induction sets $V^\star_{H+1} = 0$, $Q^\star_h = r_h + P_h V^\star_{h+1}$ and
    $V^\star_h = \max_a Q^\star_h$. No policy does better."""
    pairs = (
        calc(q_pi(q))
        .eq(r(q) + P(q) @ v_pi(q + 1), by=stage_values.stage_bellman(**_at(q)))
        .le(r(q) + P(q) @ v_star(q + 1), by="the hypothesis")
        .eq(q_star(q), by=stage_values.stage_optimality(**_at(q)))
    )
    yield from descend(
        (q_pi(h) <= q_star(h)) & (v_pi(h) <= v_star(h)),
        h,
        _end,
        pairs,
        base=[stage_values.values_end(**_at(_end)), stage_values.best_end(**_at(_end))],
        by=average_at_most_max(pi=pi(q), Q=q_star(q)),
    )


@topic.result(
    "backward-induction.greedy",
    "A greedy policy attains the optimum",
    eq(v_pi(h), v_star(h)),
    [*_stage, _always(greedy(pi(h), q_star(h)))],
)
def attained() -> Proof:
    """The best policy may differ by stage, even where the model does not."""
    yield have(eq(v_pi(h), v_star(h)), by=stage_bounds.greedy_attains(l=ONE, **_at(h)))


def _in_range(values: Term) -> Term:
    return (Num(0) <= values) & (values <= _left * R_max)


@topic.result("finite-value-bound", "The range of a policy's values", _in_range(v_pi(h)), _stage)
def value_bound() -> Proof:
    """The stages from $h$ to $H$ pay $H - h + 1$ rewards."""
    yield have(_in_range(v_pi(h)), by=stage_bounds.value_range(**_at(h)))


@topic.result(
    "finite-value-bound.optimal", "The range of the optimal values", _in_range(v_star(h)), _stage
)
def optimal_bound() -> Proof:
    r"""With $H - h$ in place of $H - h + 1$ it fails at the last stage."""
    yield have(_in_range(v_star(h)), by=stage_bounds.best_range(**_at(h)))


def _value(paid: Term, stage: Term, policy: Term, moves: Term = P) -> Term:
    """The expected sum of these rewards from a stage on, in each state."""
    return Pi(policy(stage)) @ TOTAL(moves, paid, policy, H, stage)


def _recursion(paid: Term, policy: Term, moves: Term = P) -> tuple[Instance, Instance]:
    """That the values, or the sums of other rewards, end at 0; and their equation at stage q."""
    model = {"r": paid, "pi": policy, "P": moves}
    if paid in (r, r_hat):
        ends, equation = stage_values.values_end, stage_values.stage_bellman
        return ends(**_at(_end, **model)), equation(**_at(q, **model))
    named = {f"{name}_staged": x for name, x in model.items()}
    return stage_values.total_ends(j=_end, m=H, **named), stage_values.total_first(
        j=q, m=H, **named
    )


@topic.result(
    "expected-return.finite",
    "The value is the expected sum of rewards",
    eq(v_pi(h)(s), _along(r, h, s, pi)),
    _stage,
)
def expected_return() -> Proof:
    """Both sides obey the same recursion from the last stage, by the tower rule."""
    ends, equation = _recursion(r, pi)
    yield from descend(
        eq(v_pi(h), _value(r, h, pi)),
        h,
        _end,
        base=[ends, stage_values.total_ends(j=_end, m=H)],
        by=[equation, stage_values.total_first(j=q, m=H)],
    )


_advantages = lam(_k, EPISODIC.value("A", _k, pi))
_gain = v_pi(h, pi_prime) - v_pi(h)


@topic.result(
    "value-difference",
    "Performance difference over a finite horizon",
    eq(_gain(s), _along(_advantages, h, s, pi_prime)),
    _stage,
)
def value_difference() -> Proof:
    r"""The states are those of $\pi'$, and the advantages those of $\pi$."""
    ends, equations = zip(
        _recursion(r, pi), _recursion(r, pi_prime), _recursion(_advantages, pi_prime), strict=True
    )
    new, later = Pi(pi_prime(q)), v_pi(q + 1, pi_prime) - v_pi(q + 1)
    step = (
        calc(v_pi(q, pi_prime) - v_pi(q))
        .eq(new @ (open_with(_advantages, q) + q_pi(q, pi_prime) - q_pi(q)), by=spread_is_ignored)
        .eq(new @ (open_with(_advantages, q) + P(q) @ later), by=equations[:2])
        .eq(_value(_advantages, q, pi_prime), by=equations[2])
    )
    yield from descend(eq(_gain, _value(_advantages, h, pi_prime)), h, _end, step, base=ends)


def v_hat(stage: Term) -> Term:
    return STAGE_V(P_hat, r_hat, ONE, H, pi, stage)


_errors = lam(_k, r(_k) - r_hat(_k) + (P(_k) - P_hat(_k)) @ v_pi(_k + 1))


@topic.result(
    "finite-horizon-simulation",
    "Simulation lemma for a finite horizon",
    eq((v_pi(h) - v_hat(h))(s), _along(_errors, h, s, pi, P_hat)),
    _stage,
)
def simulation() -> Proof:
    """The trajectories are those of one model, and the values those of the other."""
    ends, equations = zip(
        _recursion(r, pi), _recursion(r_hat, pi, P_hat), _recursion(_errors, pi, P_hat), strict=True
    )
    later = v_pi(q + 1) - v_hat(q + 1)
    step = (
        calc(v_pi(q) - v_hat(q))
        .eq(Pi(pi(q)) @ (open_with(_errors, q) + P_hat(q) @ later), by=equations[:2])
        .eq(_value(_errors, q, pi, P_hat), by=equations[2])
    )
    same = eq(v_pi(h) - v_hat(h), _value(_errors, h, pi, P_hat))
    yield from descend(same, h, _end, step, base=ends)


_epsilon_r, _epsilon_P = Var("epsilon_r"), Var("epsilon_P")


def _compounded(stages: Term) -> Term:
    return stages * _epsilon_r + _epsilon_P * R_max * stages * (stages - 1) / 4


@topic.result(
    "finite-horizon-simulation.bound",
    "Model error over a finite horizon",
    norm(v_pi(ONE) - v_hat(ONE)) <= _compounded(H),
    [
        *_horizon,
        _always(norm(r(h) - r_hat(h)) <= _epsilon_r),
        _always(norm(P(h) - P_hat(h)) <= _epsilon_P),
    ],
)
def simulation_bound() -> Proof:
    """An error in the transitions at one stage costs a share of all later rewards."""
    ends, equations = zip(_recursion(r, pi), _recursion(r_hat, pi, P_hat), strict=True)
    error, later = open_with(_errors, q), v_pi(q + 1) - v_hat(q + 1)
    rows = stage_bounds.next_values_close(P=P(q), P_hat=P_hat(q), **_at(q + 1))
    moves = have(norm((P(q) - P_hat(q)) @ v_pi(q + 1)) <= _epsilon_P * (H - q) * R_max / 2, by=rows)
    most = _epsilon_r + _epsilon_P * (H - q) * R_max / 2
    small = have(norm(error) <= most, by=moves)
    both = error + P_hat(q) @ later
    step = (
        calc(norm(v_pi(q) - v_hat(q)))
        .eq(norm(Pi(pi(q)) @ both), by=equations)
        .le(norm(both), by=nonexpansive(M=Pi(pi(q)), v=both))
        .le(most + norm(later), by=[small, nonexpansive(M=P_hat(q), v=later)])
    )
    bound = norm(v_pi(h) - v_hat(h)) <= _compounded(_left)
    yield from descend(bound, h, _end, moves, small, step, base=ends, bottom=ONE)


@topic.result(
    "optimism",
    "Optimistic backups stay above the optimum",
    (Q(h) >= q_star(h)) & (V(h) >= v_star(h)),
    [
        *_stage,
        eq(V(_end), 0),
        _always(Q(h) >= r(h) + P(h) @ V(h + 1)),
        _always(eq(V(h), max_a(Q(h)))),
    ],
)
def optimism() -> Proof:
    """A bonus that covers the error of each backup makes every value an upper bound."""

    def above(stage: Term, *why: Reason) -> Calc:
        return (
            calc(Q(stage))
            .ge(r(stage) + P(stage) @ V(stage + 1), by="the assumption")
            .ge(r(stage) + P(stage) @ v_star(stage + 1), by=[*why, "the next stage"])
            .eq(q_star(stage), by=stage_values.stage_optimality(**_at(stage)))
        )

    claim = V(h) >= v_star(h)
    base, maxima = stage_values.best_end(**_at(_end)), max_monotone(Q=q_star(q), Q_prime=Q(q))
    *steps, later = descend(claim, h, _end, above(q), base=base, by=maxima, bottom=h + 1)
    yield from (*steps, later)
    yield "and so"
    yield (pairs := above(h, later))
    yield have(claim, by=[pairs, max_monotone(Q=q_star(h), Q_prime=Q(h))])


_residuals = lam(_k, Q(_k) - r(_k) - P(_k) @ V(_k + 1))


@topic.result(
    "optimism.regret",
    "The regret of an optimistic policy",
    (v_star(h) - v_pi(h))(s) <= _along(_residuals, h, s, pi),
    [*optimism.given, _always(greedy(pi(h), Q(h)))],
)
def optimistic_regret() -> Proof:
    """The loss is at most the sum of the bonuses along the policy's own trajectory."""
    ends, equations = zip(_recursion(r, pi), _recursion(_residuals, pi), strict=True)
    acts = have(eq(V(q), Pi(pi(q)) @ Q(q)), by=r"$\pi$ is greedy")
    step = (
        calc(V(q) - v_pi(q))
        .eq(
            Pi(pi(q)) @ (open_with(_residuals, q) + P(q) @ (V(q + 1) - v_pi(q + 1))),
            by=[acts, equations[0]],
        )
        .eq(_value(_residuals, q, pi), by=equations[1])
    )
    yield from descend(
        eq(V(h) - v_pi(h), _value(_residuals, h, pi)), h, _end, acts, step, base=ends
    )
    yield "It remains to note that"
    yield have(V(h) >= v_star(h), by=optimism)


def _distance(stage: Term, state: Term) -> Term:
    return norm(pi_prime(stage)(state) - pi(stage)(state), 1) / 2


_distances = lam(_k, lam(_x, _distance(_k, ops.FIRST(_x))))
_lost = mu @ v_pi(ONE, pi_prime) - mu @ v_pi(ONE)


@topic.result(
    "behaviour-cloning",
    "Errors of imitation compound",
    _lost <= epsilon * H**2 * R_max,
    [*_horizon, distribution(mu), _along(_distances, ONE, mu, pi_prime) <= H * epsilon],
)
def cloning() -> Proof:
    r"""The learner $\pi$ differs from the expert $\pi'$ by $\epsilon$ in total variation, on
    average over the expert's states. One mistake can forfeit all later rewards."""
    top = H * R_max
    paid = lam(_k, spread @ lam(s, _distance(_k, s)))
    ends, equations = zip(
        _recursion(r, pi), _recursion(r, pi_prime), _recursion(paid, pi_prime), strict=True
    )
    new, distances = Pi(pi_prime(q)), lam(s, _distance(q, s))
    close = stage_bounds.choices_close(pi=pi(q), pi_prime=pi_prime(q), **_at(q))
    now = for_any([s], have((new @ q_pi(q) - v_pi(q))(s) <= top * _distance(q, s), by=close))
    later = new @ (P(q) @ _value(paid, q + 1, pi_prime))
    step = (
        calc(v_pi(q, pi_prime) - v_pi(q))
        .eq(
            new @ q_pi(q) - v_pi(q) + new @ (P(q) @ (v_pi(q + 1, pi_prime) - v_pi(q + 1))),
            by=equations[:2],
        )
        .le(top * distances + top * later, by=now)
        .eq(top * _value(paid, q, pi_prime), by=[equations[2], spread_is_ignored])
    )
    bound = _gain <= top * _value(paid, h, pi_prime)
    *steps, first = descend(bound, h, _end, now, step, base=ends, bottom=ONE)
    yield from (*steps, first)
    yield "and so"
    yield (
        calc(_lost)
        .le(top * (mu @ _value(paid, ONE, pi_prime)), by=first)
        .le(epsilon * H**2 * R_max, by="the assumption")
    )
