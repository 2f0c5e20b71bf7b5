"""The Bellman operators keep order, and what lies above or below their fixed points."""

from ..symbols import (
    SA,
    P,
    P_pi,
    Pi,
    Q,
    Q_prime,
    Q_star,
    R_max,
    S,
    T,
    T_pi,
    V,
    V_pi,
    V_prime,
    V_star,
    eq,
    gamma,
    greedy,
    max_a,
    ones,
    pi,
    r,
)
from ..tactics import Proof, Trigger, calc, have, let, when
from ..terms import Term, ops
from .averaging import average_at_most_max, keeps_constants, keeps_order
from .optimality import (
    contraction,
    contraction_policy,
    contraction_policy_states,
    contraction_states,
    fixed_point,
)
from .policy_evaluation import bellman_equation
from .support.bellman.action_maxima import largest_entry, max_monotone, max_shift
from .support.bellman.operators import (
    OPERATORS,
    OPTIMAL,
    POLICY,
    POLICY_STATES,
    STATES,
    Operator,
    for_order,
    is_name,
)
from .support.variables import b, c
from .topic import ProverTopic, Result

topic = ProverTopic("Order")


def _in_order(operator: Operator) -> list[Trigger]:
    low, high = operator.values, operator.others
    return [
        when(low <= high, operator(low), operator(high), cost=0),
        *for_order(operator(low), operator(high)),
    ]


def _at_a_shift(operator: Operator) -> list[Trigger]:
    return [when(operator(operator.values), cost=0, propose=operator.shifts)]


def _beside_fixed_point(operator: Operator, hypothesis: Term) -> list[Trigger]:
    return [when(hypothesis, cost=0), *for_order(operator(operator.values), operator.fixed_point)]


@topic.result(
    "bellman-monotone",
    "The Bellman operator keeps order",
    T(Q) <= T(Q_prime),
    [Q_prime >= Q],
    use=_in_order(OPTIMAL),
)
def monotone() -> Proof:
    """Higher values tomorrow mean higher values today."""
    yield (
        calc(T(Q))
        .eq(r + gamma * (P @ max_a(Q)), by="definition")
        .le(
            r + gamma * (P @ max_a(Q_prime)),
            by=[max_monotone, keeps_order(M=P, v=max_a(Q), w=max_a(Q_prime))],
        )
        .eq(T(Q_prime))
    )


def _shifted(operator: Operator) -> Term:
    constant = c * operator.ones
    return eq(
        operator(operator.values + constant), operator(operator.values) + gamma * c * operator.ones
    )


@topic.result(
    "bellman-monotone.shift",
    "A constant is discounted",
    _shifted(OPTIMAL),
    use=_at_a_shift(OPTIMAL),
)
def shift() -> Proof:
    r"""A bonus of $c$ tomorrow, whatever happens, is worth $\gamma c$ today."""
    yield (
        calc(T(Q + c * ones(SA)))
        .eq(r + gamma * (P @ (max_a(Q) + c * ones(S))), by=max_shift)
        .eq(T(Q) + gamma * c * ones(SA), by=keeps_constants)
    )


@topic.result(
    "bellman-monotone.policy",
    "The operator of a policy keeps order",
    T_pi(Q) <= T_pi(Q_prime),
    [Q_prime >= Q],
)
def monotone_policy() -> Proof:
    r"""The same two properties hold for $T^\pi$."""
    yield (
        calc(T_pi(Q_prime) - T_pi(Q))
        .eq(gamma * (P_pi() @ (Q_prime - Q)), by="the reward cancels")
        .ge(0, by=keeps_order(M=P_pi(), v=Q, w=Q_prime))
    )


@topic.result(
    "bellman-monotone.policy-shift", "A constant is discounted under a policy", _shifted(POLICY)
)
def shift_policy() -> Proof:
    r"""Averaging over the next state and action leaves the constant as it is."""
    yield (
        calc(T_pi(Q + c * ones(SA)))
        .eq(T_pi(Q) + gamma * c * (P_pi() @ ones(SA)))
        .eq(T_pi(Q) + gamma * c * ones(SA), by=keeps_constants)
    )


@topic.result(
    "bellman-monotone.best",
    "No policy has a better backup",
    T_pi(Q) <= T(Q),
    use=when(T_pi(Q), T(Q), cost=0),
)
def best_backup() -> Proof:
    """The optimality operator takes the best next action, where a policy takes an average."""
    yield (
        calc(T_pi(Q))
        .eq(r + gamma * (P @ (Pi() @ Q)), by="definition")
        .le(r + gamma * (P @ max_a(Q)), by=average_at_most_max)
        .eq(T(Q))
    )


@topic.result(
    "bellman-monotone.greedy",
    "A greedy policy has the best backup",
    eq(T_pi(Q), T(Q)),
    [greedy(pi, Q)],
    use=when(greedy(pi, Q), T_pi(Q), cost=0),
)
def greedy_backup() -> Proof:
    r"""So at each $Q$ the operator $T$ agrees with the operator of some policy."""
    yield (
        calc(T_pi(Q))
        .eq(r + gamma * (P @ (Pi() @ Q)), by="definition")
        .eq(r + gamma * (P @ max_a(Q)), by=r"$\pi$ is greedy")
        .eq(T(Q))
    )


_lookahead, _other_lookahead = (r + gamma * (P @ values) for values in (V, V_prime))
MONOTONE = {
    OPTIMAL: monotone,
    POLICY: monotone_policy,
    STATES: topic.fact(
        "states-monotone",
        "$T$ keeps order",
        T(V) <= T(V_prime),
        [V_prime >= V],
        use=_in_order(STATES),
        by=max_monotone(Q=_lookahead, Q_prime=_other_lookahead),
    ),
    POLICY_STATES: topic.fact(
        "policy-states-monotone", r"$T^\pi$ keeps order", T_pi(V) <= T_pi(V_prime), [V_prime >= V]
    ),
}
SHIFT = {
    OPTIMAL: shift,
    POLICY: shift_policy,
    STATES: topic.fact(
        "states-shift",
        "a constant is discounted",
        _shifted(STATES),
        by=keeps_constants,
        use=_at_a_shift(STATES),
    ),
    POLICY_STATES: topic.fact(
        "policy-states-shift",
        "a constant is discounted",
        _shifted(POLICY_STATES),
        by=keeps_constants,
    ),
}
FIXED = {
    OPTIMAL: fixed_point,
    POLICY: bellman_equation,
    STATES: topic.corollary(
        "states-fixed", eq(T(V_star), V_star), by=fixed_point, use=when(V_star, T(V), cost=0)
    ),
    POLICY_STATES: topic.corollary(
        "policy-states-fixed", eq(T_pi(V_pi()), V_pi()), by=bellman_equation, use=when(cost=0)
    ),
}
CONTRACTION = {
    OPTIMAL: contraction,
    POLICY: contraction_policy,
    STATES: contraction_states,
    POLICY_STATES: contraction_policy_states,
}


def _bounded(operator: Operator) -> Result:
    values = operator.values
    claim = (operator(values) >= gamma * b) & (operator(values) <= R_max + gamma * c)
    entries = [values >= b, values <= c]

    def steps() -> Proof:
        ahead = {OPTIMAL: max_a(Q), POLICY: Pi() @ Q}.get(operator, values)
        yield (states := have((ahead >= b) & (ahead <= c), by=keeps_constants))
        backup = r + gamma * (P @ ahead)
        yield (
            pairs := have(
                (backup >= gamma * b) & (backup <= R_max + gamma * c), by=[states, keeps_constants]
            )
        )
        yield have(claim, by=[pairs, keeps_constants])

    return topic.fact(
        f"backup-range-{operator.name}",
        "one reward, and the discounted values",
        claim,
        entries,
        steps=steps,
    )


BOUNDED = {operator: _bounded(operator) for operator in OPERATORS}


def _comparison(operator: Operator, low: Term, high: Term) -> Proof:
    """That low ≤ high, where a backup does not lower the first and does not raise the second."""
    raised = high + c * operator.ones
    yield let(c, largest_entry(low - high))
    yield (
        chain := calc(low)
        .le(operator(low), by=FIXED[operator] if low == operator.fixed_point else "hypothesis")
        .le(operator(raised), by=operator.at(MONOTONE[operator], low, raised))
        .eq(operator(high) + gamma * c * operator.ones, by=operator.at(SHIFT[operator], high, c=c))
        .le(
            high + gamma * c * operator.ones,
            by=FIXED[operator] if high == operator.fixed_point else "hypothesis",
        )
    )
    yield r"At the entry that attains $c$, this says that $c \le \gamma c$. So"
    yield have(c <= 0, by=chain)


@topic.result(
    "bellman-monotone.above",
    "Above the optimal values",
    Q_star <= Q,
    [T(Q) <= Q],
    use=_beside_fixed_point(OPTIMAL, T(Q) <= Q),
)
def supersolution() -> Proof:
    """Values that no backup raises are optimistic."""
    yield from _comparison(OPTIMAL, Q_star, Q)


@topic.result(
    "bellman-monotone.below",
    "Below the optimal values",
    Q_star >= Q,
    [T(Q) >= Q],
    use=_beside_fixed_point(OPTIMAL, T(Q) >= Q),
)
def subsolution() -> Proof:
    """Values that no backup lowers are pessimistic."""
    yield from _comparison(OPTIMAL, Q, Q_star)


def _beside(operator: Operator, side: str) -> Result:
    values, fixed = operator.values, operator.fixed_point
    order, moves = (1, "raises") if side == "above" else (-1, "lowers")
    low, high = (fixed, values)[::order]
    hypothesis = ops.LE(*(operator(values), values)[::order])
    return topic.fact(
        f"{side}-{operator.name}",
        f"values that no backup {moves} lie {side} the fixed point",
        low <= high,
        [hypothesis],
        steps=lambda: _comparison(operator, low, high),
        use=_beside_fixed_point(operator, hypothesis),
    )


ABOVE = {OPTIMAL: supersolution} | {each: _beside(each, "above") for each in OPERATORS[1:]}
BELOW = {OPTIMAL: subsolution} | {each: _beside(each, "below") for each in OPERATORS[1:]}


def _slack(operator: Operator, side: str) -> Result:
    """The last two facts, for values that a backup moves the wrong way by a little."""
    values, fixed = operator.values, operator.fixed_point
    sign, lemma = (1, ABOVE[operator]) if side == "above" else (-1, BELOW[operator])
    excess = largest_entry(operator(values) - values if sign > 0 else values - operator(values))
    margin = excess / (1 - gamma)
    claim = (fixed - values if sign > 0 else values - fixed) <= margin

    def steps() -> Proof:
        moved = values + sign * margin * operator.ones
        backup = calc(operator(moved)).eq(
            operator(values) + sign * gamma * margin * operator.ones,
            by=SHIFT[operator](c=sign * margin),
        )
        yield (beyond := backup.le(moved) if sign > 0 else backup.ge(moved))
        yield have(claim, by=[beyond, operator.at(lemma, moved)])

    def is_given(**matched: Term) -> bool:
        return is_name(matched[values.name])

    return topic.fact(
        f"nearly-{side}-{operator.name}",
        "a bound on the change in one backup, added up over all steps",
        claim,
        steps=steps,
        use=[*for_order(operator(values), fixed), when(values, fixed, cost=3, propose=is_given)],
    )


NEARLY_ABOVE = {operator: _slack(operator, "above") for operator in OPERATORS}
NEARLY_BELOW = {operator: _slack(operator, "below") for operator in OPERATORS}


def _one_backup_nearer(operator: Operator, side: str) -> Result:
    """MacQueen's bounds: the same margin, discounted once, holds for the values after a backup."""
    values, fixed = operator.values, operator.fixed_point
    sign, slack = (1, NEARLY_ABOVE[operator]) if side == "above" else (-1, NEARLY_BELOW[operator])
    backup = operator(values)
    margin = largest_entry(backup - values if sign > 0 else values - backup) / (1 - gamma)
    claim = (fixed - backup if sign > 0 else backup - fixed) <= gamma * margin

    def steps() -> Proof:
        moved = values + sign * margin * operator.ones
        low, high = (fixed, moved) if sign > 0 else (moved, fixed)
        yield (ordered := have(low <= high, by=slack))
        yield (
            kept := have(
                operator(low) <= operator(high),
                by=[ordered, operator.at(MONOTONE[operator], low, high)],
            )
        )
        yield have(claim, by=[kept, FIXED[operator], SHIFT[operator](c=sign * margin)])

    return topic.fact(
        f"backup-nearly-{side}-{operator.name}",
        slack.title,
        claim,
        steps=steps,
        use=for_order(backup, fixed, cost=2),
    )


for _operator in OPERATORS:
    for _side in ("above", "below"):
        _one_backup_nearer(_operator, _side)
