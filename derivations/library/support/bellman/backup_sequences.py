"""Sequences that repeat a backup, exactly or with an error."""

from functools import partial

from ....kernel import normal_form
from ....symbols import R_max, Var, eq, for_every, gamma, i, k, norm, sequence, sum_range
from ....tactics import Proof, Proposer, Trigger, calc, have, suppose, when
from ....tactics.views import offset_of, shifted, value_of
from ....terms import Term, lam, ops
from ...basics import contraction_unrolling, errors
from ...bellman_monotonicity import BOUNDED, CONTRACTION, FIXED, MONOTONE
from ...norms import triangle
from ...topic import ProverTopic, Result
from ..variables import c, j, m
from .operators import OPERATORS, Operator, is_about_order
from .repeated_backups import by_induction, converges, is_symbolic

topic = ProverTopic("Sequences of backups")
_CONTRACTS = r"each backup contracts by $\gamma$"


def _is_next(j: Term, m: Term, **_: Term) -> bool:
    return value_of(m - j) == 1


def _step_before(m: Term, **_: Term) -> list[dict[str, Term]]:
    return [{"j": shifted(m, -1)}] if offset_of(m) > 0 else []


def _exact(operator: Operator) -> None:
    name, fixed = operator.name, operator.fixed_point
    x, formula = (Var(letter, sequence(fixed.sort)) for letter in (operator.values.name, "f"))
    repeats = for_every(k, eq(x[k + 1], operator(x[k])))
    spelt_out = for_every(k, eq(x[k + 1], formula[k]))

    def given(*patterns: Term, cost: int = 0, propose: Proposer = is_symbolic) -> list[Trigger]:
        """The backup may also be written out, as r + γ P max Q is."""
        return [
            when(repeats, *patterns, cost=cost, propose=propose),
            when(
                spelt_out, *patterns, cost=cost + 1, propose=partial(_if_backup, operator, propose)
            ),
        ]

    error, step, first_step = norm(x[j] - fixed), norm(x[j + 1] - x[j]), norm(x[1] - x[0])
    contracts = partial(operator.at, CONTRACTION[operator])
    nearer = topic.fact(
        f"iteration-step-{name}",
        _CONTRACTS,
        norm(x[j + 1] - fixed) <= gamma * error,
        [repeats, j >= 0],
        steps=lambda: [
            calc(norm(x[j + 1] - fixed))
            .eq(norm(operator(x[j]) - operator(fixed)), by=FIXED[operator])
            .le(gamma * error, by=contracts(x[j], fixed))
        ],
        use=given(x[j], x[m], fixed, propose=_is_next),
    )
    rate = by_induction(
        topic,
        f"iteration-rate-{name}",
        _CONTRACTS,
        error <= gamma**j * norm(x[0] - fixed),
        [repeats],
        nearer,
        *given(x[j], fixed),
    )
    by_induction(
        topic,
        f"iteration-restarted-{name}",
        _CONTRACTS,
        norm(x[m + j] - fixed) <= gamma**j * norm(x[m] - fixed),
        [repeats, m >= 0],
        nearer(j=m + j),
        *(trigger for count in (m + j, j + m) for trigger in given(x[count], x[m], fixed)),
    )
    shorter = topic.fact(
        f"iteration-next-step-{name}",
        _CONTRACTS,
        norm(x[j + 2] - x[j + 1]) <= gamma * step,
        [repeats, j >= 0],
        steps=lambda: [
            backup := have(eq(x[j + 1], operator(x[j]))),
            next_backup := have(eq(x[j + 2], operator(x[j + 1]))),
            calc(norm(x[j + 2] - x[j + 1]))
            .eq(norm(operator(x[j + 1]) - operator(x[j])), by=[backup, next_backup])
            .le(gamma * step, by=contracts(x[j + 1], x[j])),
        ],
        use=given(x[j], x[m], propose=lambda j, m, **_: value_of(m - j) == 2),
    )
    by_induction(
        topic,
        f"iteration-steps-shrink-{name}",
        _CONTRACTS,
        step <= gamma**j * first_step,
        [repeats],
        shorter,
        *given(norm(x[m] - x[j]), propose=_is_next),
        *given(norm(x[j] - x[m]), propose=_is_next),
    )
    topic.fact(
        f"iteration-first-step-{name}",
        "the first step bounds the error of every iterate",
        error <= gamma**j / (1 - gamma) * first_step,
        [repeats, j >= 0],
        by=[have(norm(x[0] - fixed) <= first_step / (1 - gamma), by=nearer(j=0)), rate],
        use=given(x[j], x[1], fixed),
    )
    title, monotone = f"${operator.symbol}$ keeps order", partial(operator.at, MONOTONE[operator])
    for trend, order in (("rises", 1), ("falls", -1)):
        low, high = (x[j], x[j + 1])[::order]
        start = ops.LE(*(x[0], x[1])[::order])
        by_induction(
            topic,
            f"iteration-{trend}-{name}",
            title,
            low <= high,
            [repeats, start],
            monotone(low, high),
            *given(
                x[j], x[m], propose=lambda goal, **found: is_about_order(goal) and _is_next(**found)
            ),
        )
        low, high = (x[j], fixed)[::order]
        start = ops.LE(*(x[0], fixed)[::order])
        by_induction(
            topic,
            f"iteration-{trend}-to-limit-{name}",
            title,
            low <= high,
            [repeats, start],
            [monotone(low, high), FIXED[operator]],
            *given(x[j], fixed, propose=is_about_order),
        )
    zero = eq(x[0], 0)
    collected = R_max * (1 - gamma**j) / (1 - gamma)
    topic.fact(
        f"first-backup-{name}",
        "the first backup of 0 is one reward",
        (x[1] >= 0) & (x[1] <= R_max),
        [repeats, zero],
        by=[have(eq(x[1], operator(x[0]))), operator.at(BOUNDED[operator], x[0], b=0, c=0)],
        use=given(zero, propose=lambda **_: True),
    )
    by_induction(
        topic,
        f"iteration-from-zero-{name}",
        "each backup adds at most one discounted reward",
        (x[j] >= 0) & (x[j] <= collected),
        [repeats, zero],
        operator.at(BOUNDED[operator], x[j], b=0, c=collected),
        *given(
            zero, x[j], propose=lambda goal, **found: is_about_order(goal) and is_symbolic(**found)
        ),
        *given(zero, norm(x[j])),
    )
    converges(topic, f"iteration-limit-{name}", x[j], fixed, rate, [repeats])


def _if_backup(operator: Operator, propose: Proposer, goal: Term, **matched: Term) -> bool:
    backup = operator(matched[operator.values.name][k])
    is_backup = normal_form(matched["f"][k]) is normal_form(backup)
    return is_backup and bool(propose(goal=goal, **matched))


def _approximate(operator: Operator) -> Result:
    name, fixed = operator.name, operator.fixed_point
    x = Var(operator.values.name, sequence(fixed.sort))
    backup, error = operator(x[k]), norm(x[j] - fixed)
    close = for_every(k, norm(x[k + 1] - backup) <= c)
    spellings = close, for_every(k, norm(backup - x[k + 1]) <= c)
    missed = norm(x[j + 1] - operator(x[j]))
    nearer = topic.fact(
        f"inexact-step-{name}",
        "the error of the step, and the contraction",
        norm(x[j + 1] - fixed) <= missed + gamma * error,
        steps=lambda: [
            calc(norm(x[j + 1] - fixed))
            .le(missed + norm(operator(x[j]) - fixed), by=triangle)
            .eq(missed + norm(operator(x[j]) - operator(fixed)), by=FIXED[operator])
            .le(missed + gamma * error, by=operator.at(CONTRACTION[operator], x[j], fixed))
        ],
        use=[when(each, x[m], fixed, cost=0, propose=_step_before) for each in spellings],
    )
    unrolled = error <= sum_range(i, 0, j - 1, gamma**i * errors[j - 1 - i]) + gamma**j * norm(
        x[0] - fixed
    )
    varying = [
        for_every(k, each <= errors[k])
        for each in (norm(x[k + 1] - backup), norm(backup - x[k + 1]))
    ]

    @topic.supporting(
        f"inexact-unrolled-{name}",
        "unrolling a contraction",
        unrolled,
        [varying[0], j >= 0],
        use=[when(each, x[j], x[0], fixed, cost=0, propose=is_symbolic) for each in varying],
    )
    def _proof() -> Proof:
        step = have(
            norm(x[k + 1] - fixed) <= errors[k] + gamma * norm(x[k] - fixed), by=nearer(j=k)
        )
        yield (recursion := suppose([k >= 0], step, fixing=[k]))
        yield have(
            unrolled, by=[recursion, contraction_unrolling(e=lam(k, norm(x[k] - fixed)), k=j)]
        )

    bound = gamma**j * norm(x[0] - fixed) + c * (1 - gamma**j) / (1 - gamma)
    return by_induction(
        topic,
        f"inexact-iteration-{name}",
        "unrolling a contraction with bounded errors",
        error <= bound,
        [close],
        nearer,
        *(when(spelling, x[j], fixed, cost=0, propose=is_symbolic) for spelling in spellings),
    )


for _operator in OPERATORS:
    _exact(_operator)
INEXACT = {operator: _approximate(operator) for operator in OPERATORS}
