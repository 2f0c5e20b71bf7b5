"""Statements about all policies at once: maxima over them, and the policy at which to look."""

from collections.abc import Sequence
from functools import reduce
from operator import add

from ....symbols import (
    P,
    Pi,
    Q,
    Q_pi,
    Q_star,
    T,
    T_pi,
    V,
    V_pi,
    V_star,
    Var,
    eq,
    exists,
    for_every,
    forall,
    gamma,
    greedy,
    implies,
    max_a,
    maximum,
    norm,
    pi,
    pi_star,
    r,
    stochastic,
    supremum,
)
from ....tactics import Proof, Proposals, Reasons, calc, for_any, have, pick, suppose, when
from ....terms import BOOL, REAL, Term, lam, mdp, ops
from ....terms.analysis import HAS_MAXIMUM, HAS_SUPREMUM
from ....terms.build import choose
from ....terms.sorts import function
from ...averaging import average_at_most_max, greedy_exists
from ...bellman_monotonicity import best_backup
from ...optimality import dominates, greedy_optimal
from ...topic import ProverTopic
from ..sequences.limit_laws import example, greatest_value, least_upper_bound
from ..variables import c

topic = ProverTopic("All policies at once")
_D, _h = Var("D", function(pi.sort, BOOL)), Var("h", function(pi.sort, REAL))
_policies = lam(pi, stochastic(pi))


def _optimal_values(P: Term, r: Term, gamma: Term, **_: Term) -> list[dict[str, Term]]:
    return [{"Q": mdp.Q_STAR(P, r, gamma)}]


# What is known of every policy is most often wanted at a greedy one.
_of_all = forall(pi, _D(pi))
topic.corollary(
    "some-greedy-policy",
    greedy(choose(pi, greedy(pi, Q)), Q),
    by=greedy_exists,
    use=[when(_of_all, Q_star, cost=0, propose=_optimal_values), when(_of_all, max_a(Q))],
)


def _best(
    name: str,
    value: Term,
    top: Term,
    guide: Term,
    below: Reasons,
    attains: Reasons,
    given: Sequence[Term] = (),
) -> None:
    """The greatest value over policies is `top`, at any policy that is greedy for `guide`."""
    indices = [Var("x", value.sort.domain)] if value.sort.is_vector else []
    entry, best = value(*indices), Var("pi_bar", pi.sort)
    values = lam(pi, entry)
    exists_there = HAS_MAXIMUM(_policies, values), HAS_SUPREMUM(_policies, values)
    claim = exists_there[0] & exists_there[1] & eq(ops.MAXIMUM(_policies, values), top(*indices))

    title, extrema = "a greedy policy is best", (ops.MAXIMUM, ops.SUPREMUM)

    @topic.supporting(
        f"best-attained-{name}",
        title,
        claim,
        given,
        use=[when(each, cost=0, quiet=True) for each in exists_there],
        routine=True,
    )
    def attained() -> Proof:
        yield pick(best, greedy(best, guide), by=greedy_exists(Q=guide))
        yield (reached := have(eq(entry.subs(pi, best), top(*indices)), by=attains))
        bound = calc(entry).le(top(*indices), by=below).eq(entry.subs(pi, best), by=reached)
        yield (beaten := suppose([stochastic(pi)], bound, fixing=[pi]))
        yield have(claim, by=[reached, beaten, greatest_value(D=_policies, h=values, x=best)])

    topic.fact(
        f"best-{name}",
        title,
        eq(maximum(pi, stochastic(pi), entry), top(*indices)),
        given,
        by=attained,
        use=[when(op(_policies, values), cost=0) for op in extrema],
    )
    if indices:
        topic.fact(
            f"best-throughout-{name}",
            title,
            eq(maximum(pi, stochastic(pi), value), top),
            steps=lambda: for_any(indices, have(claim, by=attained)),
            use=[when(op(_policies, lam(pi, value)), cost=0) for op in extrema],
        )


_mu = Var("mu", V.sort)
_best("action-value", Q_pi(), Q_star, Q_star, dominates, greedy_optimal)
_best("state-value", V_pi(), V_star, Q_star, dominates, greedy_optimal)
_best("return", _mu @ V_pi(), _mu @ V_star, Q_star, dominates, greedy_optimal, [_mu >= 0])
_best("average", Pi() @ Q, max_a(Q), Q, average_at_most_max, ())
_best("backup", T_pi(Q), T(Q), Q, best_backup, ())
_best("state-backup", T_pi(V), T(V), r + gamma * (P @ V), average_at_most_max, ())


def _by_rewards(h: Term) -> Proposals:
    """A bound on a sum or difference of values, whatever the policy."""
    values = (term for term in h.subterms() if term.op in (mdp.Q_VALUE, mdp.V_VALUE))
    models = [term.args[1:3] for term in values if not any(arg.loose for arg in term.args[1:3])]
    if models:
        yield {"c": reduce(add, [norm(rewards) / (1 - discount) for rewards, discount in models])}


_sup = supremum(pi, stochastic(pi), _h(pi))
_has_supremum = HAS_SUPREMUM(*_sup.args)


@topic.supporting(
    "bound-for-all-policies",
    least_upper_bound.title,
    _has_supremum & (_sup <= c),
    [for_every(pi, _h(pi) <= c)],
    use=[
        when(_sup <= c, cost=0),
        when(_has_supremum, for_every(pi, _h(pi) <= c), cost=0, quiet=True),
        when(_has_supremum, wanted=True, cost=0, propose=_by_rewards),
    ],
)
def bounded_over_policies() -> Proof:
    bound, values = Var("b"), lam(pi, _h(pi))
    yield pick(pi_star, greedy(pi_star, Q), by=greedy_exists)
    yield (some := have(exists(pi, stochastic(pi)), by=example(D=_policies, x=pi_star)))
    bounds = lam(bound, for_every(pi, _h(pi) <= bound))
    yield (bounded := have(HAS_SUPREMUM(_policies, values), by=[some, example(D=bounds, x=c)]))
    yield have(_sup <= c, by=[bounded, least_upper_bound(D=_policies, h=values, y=c)])


topic.corollary(
    "each-policy-in-turn",
    _sup <= c,
    bounded_over_policies.premises,
    by=bounded_over_policies,
    narrows=True,
)
topic.fact(
    "policy-at-most-supremum",
    "a supremum bounds each value",
    implies(_has_supremum, for_every(pi, _h(pi) <= _sup)),
    steps=lambda: suppose(
        [_has_supremum],
        suppose(
            [stochastic(pi)],
            have(_h(pi) <= _sup, by=least_upper_bound(D=_policies, h=_h, x=pi)),
            fixing=[pi],
        ),
    ),
    use=[when(_sup, cost=0), when(ops.MAXIMUM(*_sup.args), cost=0)],
)


_least_cost = -mdp.Q_STAR(P, -r, gamma), -mdp.V_STAR(P, -r, gamma)
topic.fact(
    "least-cost",
    "no policy costs less than the least cost",
    (_least_cost[0] <= Q_pi()) & (_least_cost[1] <= V_pi()),
    by=dominates(r=-r),
    use=when(mdp.Q_STAR(P, -r, gamma), Q_pi(), cost=0),
)
