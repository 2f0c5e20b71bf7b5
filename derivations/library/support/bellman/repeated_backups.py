"""Powers of the Bellman operators."""

from functools import partial

from ....symbols import (
    P_pi,
    Pi,
    Q,
    Var,
    eq,
    for_every,
    forall,
    gamma,
    k,
    max_a,
    norm,
    r,
    sequence,
    sum_range,
    t,
)
from ....tactics import Proof, Reasons, Trigger, calc, for_any, have, induct, suppose, when
from ....tactics.proposals.counters import step_towards_name
from ....tactics.views import value_of
from ....terms import Term, lam, ops
from ....terms.build import limit, tends
from ....terms.sorts import function
from ...bellman_monotonicity import CONTRACTION, FIXED, MONOTONE, SHIFT
from ...residuals import RESIDUAL
from ...topic import ProverTopic, Result, Topic
from ..sequences.limit_laws import geometric_squeeze, limit_value
from ..sequences.range_sums import vector_sum_last
from ..variables import c, j, m, u, v
from .operators import OPERATORS, OPTIMAL, POLICY, POLICY_STATES, STATES, Operator, for_order

topic = ProverTopic("Repeated backups")
_F = Var("F", function(u.sort, u.sort))
_LAWS = "laws of powers"


def _one_step(F: Term, u: Term, j: Term) -> list[dict[str, Term]]:
    return [{"k": count} for count in step_towards_name(j)]


last_backup = topic.axiom(
    "iterate", _LAWS, use=when((_F**j)(u), cost=0, propose=_one_step), routine=True
)
same_backup = topic.fact("equal-arguments", "equals for equals", eq(_F(u), _F(v)), [eq(u, v)])
_backup_first = eq((_F ** (j + 1))(u), (_F**j)(_F(u)))
first_backup = topic.fact(
    "iterate-first",
    _LAWS,
    _backup_first,
    [j >= 0],
    steps=lambda: induct(
        j,
        _backup_first,
        calc((_F ** (j + 2))(u))
        .eq(_F((_F ** (j + 1))(u)))
        .eq(_F((_F**j)(_F(u))), by=same_backup(u=(_F ** (j + 1))(u), v=(_F**j)(_F(u))))
        .eq((_F ** (j + 1))(_F(u))),
    ),
    use=when((_F**j)(_F(u)), cost=0),
)
_in_two_runs = eq((_F ** (j + m))(u), (_F**j)((_F**m)(u)))
topic.fact(
    "iterate-sum",
    _LAWS,
    _in_two_runs,
    [j >= 0, m >= 0],
    steps=lambda: induct(
        j,
        _in_two_runs,
        calc((_F ** (j + m + 1))(u))
        .eq(_F((_F ** (j + m))(u)))
        .eq(_F((_F**j)((_F**m)(u))), by=same_backup(u=(_F ** (j + m))(u), v=(_F**j)((_F**m)(u))))
        .eq((_F ** (j + 1))((_F**m)(u))),
    ),
    use=when((_F**j)((_F**m)(u)), cost=0),
)


def is_symbolic(j: Term, **_: Term) -> bool:
    return value_of(j) is None


_x = Var("x", sequence(u.sort))
_repeats, _closed = for_every(k, eq(_x[k + 1], _F(_x[k]))), eq(_x[j], (_F**j)(_x[0]))
topic.fact(
    "iterates-are-powers",
    "unrolling the iteration",
    _closed,
    [_repeats, j >= 0],
    induction_on=j,
    by=same_backup(u=_x[j], v=(_F**j)(_x[0])),
    use=when(_repeats, (_F**j)(_x[0]), cost=0),
)


def by_induction(
    topic: Topic, name: str, title: str, claim: Term, given: list[Term], by: Reasons, *use: Trigger
) -> Result:
    return topic.fact(name, title, claim, [*given, j >= 0], induction_on=j, by=by, use=use)


def converges(
    topic: Topic, name: str, values: Term, fixed: Term, rate: Result, given: list[Term]
) -> None:
    """That the j-th values tend to the fixed point, from the rate at which they approach it."""
    entry = Var("x", values.sort.domain)
    reached = limit(j, values)

    @topic.supporting(
        name,
        "repeated backups converge to the fixed point",
        tends(j, values, reached) & eq(reached, fixed),
        given,
        use=[when(*given, pattern, cost=0) for pattern in (reached, limit(j, values(entry)))],
    )
    def _proof() -> Proof:
        entries, start = lam(j, values(entry)), norm(values.subs(j, 0) - fixed)
        at_entry = {"f": entries, "x": fixed(entry)}
        close = suppose(
            [j >= 0],
            have(abs(values(entry) - fixed(entry)) <= start * gamma**j, by=rate),
            fixing=[j],
        )
        tending = have(
            ops.TENDS(entries, fixed(entry)),
            by=[close, geometric_squeeze(b=start, c=gamma, **at_entry)],
        )
        value = have(
            ops.TENDS(entries, reached(entry)) & eq(reached(entry), fixed(entry)),
            by=[tending, limit_value(**at_entry)],
        )
        yield for_any([entry], close, tending, value)


def _distances(operator: Operator) -> None:
    name, values, others = operator.name, operator.values, operator.others
    fixed = operator.fixed_point
    ours, theirs = operator.repeated(j, values), operator.repeated(j, others)
    title = r"each backup contracts by $\gamma$"
    contracts = by_induction(
        topic,
        f"powers-contract-{name}",
        title,
        norm(ours - theirs) <= gamma**j * norm(values - others),
        [],
        operator.at(CONTRACTION[operator], ours, theirs),
        when(ours, theirs, cost=0),
    )
    rate = by_induction(
        topic,
        f"powers-converge-{name}",
        title,
        norm(ours - fixed) <= gamma**j * norm(values - fixed),
        [],
        [operator.at(CONTRACTION[operator], ours, fixed), FIXED[operator]],
        when(ours, fixed, cost=0, propose=is_symbolic),
    )
    stays = operator.repeated(j, fixed)
    topic.fact(
        f"powers-fix-{name}",
        "a backup leaves the fixed point where it is",
        eq(stays, fixed),
        [j >= 0],
        by=operator.at(rate, fixed),
        use=when(cost=0),
    )
    following, residual = operator.repeated(j + 1, values), norm(operator(values) - values)
    topic.fact(
        f"steps-shrink-{name}",
        title,
        norm(following - ours) <= gamma**j * residual,
        [j >= 0],
        by=[
            operator.at(contracts, operator(values), values),
            first_backup(F=operator.function, u=values),
        ],
        use=when(
            ours, operator.repeated(m, values), cost=0, propose=lambda j, m: value_of(m - j) == 1
        ),
    )
    topic.fact(
        f"first-step-bound-{name}",
        "the first step bounds the error of every iterate",
        norm(ours - fixed) <= gamma**j / (1 - gamma) * residual,
        [j >= 0],
        by=[rate, RESIDUAL[operator]],
        use=when(ours, fixed, propose=is_symbolic),
    )
    converges(topic, f"powers-limit-{name}", ours, fixed, rate, [])


def _order(operator: Operator) -> None:
    name, values, others = operator.name, operator.values, operator.others
    ours, theirs = operator.repeated(j, values), operator.repeated(j, others)
    following, title = operator.repeated(j + 1, values), f"${operator.symbol}$ keeps order"
    keeps = by_induction(
        topic,
        f"powers-monotone-{name}",
        title,
        ours <= theirs,
        [values <= others],
        operator.at(MONOTONE[operator], ours, theirs),
        *for_order(ours, theirs),
    )
    constant = c * operator.ones
    shifted = operator.repeated(j, values + constant)
    raised = ours + gamma**j * c * operator.ones
    by_induction(
        topic,
        f"powers-shift-{name}",
        "a constant is discounted",
        eq(shifted, raised),
        [],
        [
            same_backup(F=operator.function, u=shifted, v=raised),
            operator.at(SHIFT[operator], ours, c=gamma**j * c),
        ],
        when(ours, cost=0, propose=operator.shifts),
    )
    backup, once_more = operator(values), first_backup(F=operator.function, u=values)
    earlier = operator.repeated(m, values)
    for trend, start, step, arguments, overall in (
        ("rise", values <= backup, ours <= following, (values, backup), earlier <= ours),
        ("fall", backup <= values, following <= ours, (backup, values), ours <= earlier),
    ):
        once = topic.fact(
            f"powers-{trend}-{name}",
            title,
            step,
            [start, j >= 0],
            by=[operator.at(keeps, *arguments), once_more],
            use=when(start, ours, cost=0, propose=is_symbolic),
        )
        topic.fact(
            f"powers-{trend}-on-{name}",
            title,
            overall,
            [start, m >= 0, j >= m],
            steps=partial(induct, j, overall, start=m, by=once),
            use=when(overall, wanted=True, cost=0),
        )


for _operator in OPERATORS:
    _distances(_operator)
    _order(_operator)

_reward_at = gamma**t * (P_pi() ** t @ r)
_written_out = eq(
    POLICY.repeated(j, Q), sum_range(t, 0, j - 1, _reward_at) + gamma**j * (P_pi() ** j @ Q)
)


@topic.supporting(
    "policy-powers",
    "unrolling the backups of a policy",
    _written_out,
    [j >= 0],
    use=when(POLICY.repeated(j, Q), P_pi() ** m, cost=0, propose=is_symbolic),
)
def _policy_powers() -> Proof:
    from_the_end = [
        first_backup(F=POLICY.function, u=Q),
        vector_sum_last(f=lam(t, _reward_at), m=0),
    ]
    so_far = sum_range(t, 0, j - 1, _reward_at)
    step = (
        calc(POLICY.repeated(j + 1, Q))
        .eq(POLICY.repeated(j, POLICY(Q)), by=from_the_end[0])
        .eq(so_far + gamma**j * (P_pi() ** j @ POLICY(Q)), by="induction hypothesis")
        .eq(_written_out.args[1].subs(j, j + 1), by=from_the_end[1])
    )
    yield induct(j, forall(Q, _written_out), for_any([Q], step))


def _from_zero(operator: Operator, first: Term) -> Proof:
    best = [have(eq(max_a(Q), 0))] if operator is OPTIMAL else []
    yield from [*best, have(eq(operator(operator.values), first), by=best)]


for _operator, _first in ((OPTIMAL, r), (POLICY, r), (STATES, max_a(r)), (POLICY_STATES, Pi() @ r)):
    topic.fact(
        f"backup-of-zero-{_operator.name}",
        f"the definition of ${_operator.symbol}$",
        eq(_operator(_operator.values), _first),
        [eq(_operator.values, 0)],
        steps=partial(_from_zero, _operator, _first),
        use=when(_operator(_operator.values), eq(_operator.values, 0), cost=0),
    )
