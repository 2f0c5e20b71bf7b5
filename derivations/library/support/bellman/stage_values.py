"""Recursions from the last stage, and the values of a finite horizon that are defined by them."""

from collections.abc import Iterator, Sequence

from ....symbols import (
    SA,
    I,
    Q,
    eq,
    exists,
    forall,
    implies,
    larger,
    sequence,
    smaller,
    stochastic,
)
from ....syntax.offsets import tidied
from ....tactics import Instance, Lemma, Proof, for_any, have, induct, pick, suppose, when
from ....tactics.script import Claiming, Reasons, Step
from ....tactics.views import value_of
from ....terms import BOOL, INTEGER, Term, Var, lam, mdp, open_with
from ....terms.build import choose, fill
from ....terms.sorts import function
from ....theories import horizon
from ....theories.horizon import CHAIN, RECURSION, P, at_every_stage, goes_back, pair_step, pi, r
from ....theories.trajectories import spread
from ... import averaging
from ...topic import ProverTopic
from ..scalars.elementary import integers
from ..sequences.limit_laws import D, example, other
from ..sequences.range_sums import range_sum_congruent, sum_empty, sum_first, throughout
from ..variables import B, C, c, j, l, m, q, step, u, v
from . import repeated_backups
from .expected_paths import spread_is_ignored

topic = ProverTopic("Stage by stage", after=[averaging.topic, spread_is_ignored.topic])
_D, _k = Var("D", sequence(BOOL)), Var("k", INTEGER)

_always = topic.fact("instance", "a special case", _D(l), [forall(step, _D(step))], use=())
_chosen = topic.fact("chosen", "a choice", D(choose(other, D(other))), [exists(other, D(other))])


def at(fact: Term, position: Term) -> Instance:
    """The reason why a fact on all integers holds at this one."""
    return _always(D=fact.args[0], l=position)


_inherited = throughout(implies(_D(step + 1), _D(step)), j, m - 1)


@topic.supporting("downward-induction", "downward induction", _D(j), [_D(m), _inherited, j <= m])
def _downward() -> Proof:
    so_far = implies(m - _k >= j, _D(m - _k))
    yield (every := induct(_k, so_far, by=at(_inherited, m - _k - 1)))
    yield have(_D(j), by=[every, at(every.conclusion, m - j)])


def descend(
    statement: Term,
    stage: Var,
    top: Term,
    *steps: Claiming,
    base: Reasons = (),
    by: Reasons = (),
    bottom: Term | None = None,
) -> Iterator[Claiming]:
    """By induction from `top` down to the stage, or to `bottom`. The steps lead from q + 1 to q."""
    holds, bottom = lam(stage, statement), bottom or stage
    yield (last := have(open_with(holds, top), by=base))
    within = [q >= bottom, q <= tidied(top - 1), open_with(holds, q + 1)]
    reasons = [*steps, *(by if isinstance(by, Sequence) else [by])]
    yield (onwards := suppose(within, *steps, have(open_with(holds, q), by=reasons), fixing=[q]))
    yield have(open_with(holds, bottom), by=[last, onwards, _downward(D=holds, j=bottom, m=top)])


_F = Var("F", sequence(function(u.sort, u.sort)))
_values = Var("y", sequence(u.sort))


def _solves(values: Term, lowest: object) -> Term:
    return goes_back(values, _F, m, v, lowest)


def _solvable(lowest: object) -> Term:
    return exists(_values, _solves(_values, lowest))


def _shown_by(values: Term, lowest: object) -> Instance:
    return example(D=lam(_values, _solves(_values, lowest)), x=values)


@topic.supporting("recursion-solvable", "going back one stage at a time", _solvable(0))
def _solution() -> Proof:
    old, lowest = Var("z", _values.sort), m - _k
    ended, recurs = _solves(old, lowest).args
    kept = larger(0, smaller(1, step - lowest + 1))
    new = lam(step, kept * old(step) + (1 - kept) * _F(step)(old(step + 1)))
    now, later = open_with(new, q), open_with(new, q + 1)
    same = have(eq(later, old(q + 1)))
    backs = have(eq(now, _F(q)(old(q + 1))), by=[at(recurs, q), integers(m=lowest - 1, n=q)])
    moved = repeated_backups.same_backup(F=_F(q), u=later, v=old(q + 1))
    found = pick(old, _solves(old, lowest))
    ends = suppose([q >= m], have(eq(now, v), by=at(ended, q)), fixing=[q])
    goes = suppose(
        [q >= lowest - 1, q <= m - 1],
        same,
        backs,
        have(eq(now, _F(q)(later)), by=[same, backs, moved]),
        fixing=[q],
    )
    longer = have(_solvable(lowest - 1), by=[ends, goes, _shown_by(new, lowest - 1)])
    every = induct(
        _k, _solvable(lowest), found, ends, goes, longer, base=_shown_by(lam(step, v), m)
    )
    yield every
    yield (far := have(_solvable(m - abs(m)), by=[every, at(every.conclusion, abs(m))]))
    yield pick(old, _solves(old, m - abs(m)), by=far)
    yield have(_solvable(0), by=_shown_by(old, 0))


_the = _solves(choose(_values, _solves(_values, 0)), 0)
_is_solved = topic.fact(
    "recursion-solved",
    _solution.title,
    _the,
    by=[_solution, _chosen(D=lam(_values, _solves(_values, 0)))],
)
_ends = topic.fact(
    "recursion-ends",
    _solution.title,
    eq(RECURSION(_F, j, m, v), v),
    [j >= m],
    by=[_is_solved, at(_the.args[0], j)],
)
_goes_back = topic.fact(
    "recursion-step",
    _solution.title,
    eq(RECURSION(_F, j, m, v), _F(j)(RECURSION(_F, j + 1, m, v))),
    [j >= 0, j <= m - 1],
    by=[_is_solved, at(_the.args[1], j)],
)

_x, _y = Var("x", SA), Var("y", SA)
_moves = Var("M", P.sort)  # its rows need not be distributions
_CHAPMAN = "the Markov property"


def _by_columns(lemma: Lemma) -> Step:
    column = lemma(F=horizon.following(_moves, _rule), v=I(_y))
    return for_any([_x, _y], have(eq(*(side(_x) for side in column.parts[1].args)), by=column))


def _may_be_last(j: Term, m: Term) -> bool:
    return (value_of(m - j) or 0) == 0


def _may_be_earlier(j: Term, m: Term) -> bool:
    return value_of(m - j) is None or (value_of(m - j) or 0) > 0


_rule = Var("N", pi.sort)
_chain = CHAIN(_moves, _rule, j, m)
chain_starts = topic.fact(
    "chain-starts",
    "no step has been taken",
    eq(_chain, I),
    [j >= m],
    steps=lambda: _by_columns(_ends),
    use=when(_chain, cost=0, propose=_may_be_last),
)
_first_step = eq(_chain, pair_step(_moves, _rule, j) @ CHAIN(_moves, _rule, j + 1, m))
chain_first = topic.fact(
    "chain-first-step",
    _CHAPMAN,
    _first_step,
    [j >= 0, j <= m - 1],
    steps=lambda: _by_columns(_goes_back),
    use=when(_chain, cost=1, propose=_may_be_earlier),
)
_last_step = eq(CHAIN(_moves, _rule, j, m + 1), _chain @ pair_step(_moves, _rule, m))
chain_last = topic.fact(
    "chain-last-step",
    _CHAPMAN,
    _last_step,
    [j >= 0, j <= m],
    steps=lambda: descend(
        _last_step,
        j,
        m,
        base=[chain_first(j=m, m=m + 1), chain_starts(j=m), chain_starts(j=m + 1, m=m + 1)],
        by=[chain_first(j=q), chain_first(j=q, m=m + 1)],
    ),
    use=when(_chain, CHAIN(_moves, _rule, j, l), cost=0, propose=lambda m, l: value_of(l - m) == 1),
)
topic.fact(
    "same-at-every-stage",
    "the model is the same at every stage",
    at_every_stage(stochastic(mdp.P)),
    backward=True,
    routine=True,
)
_reached = CHAIN(P, pi, j, m)
_plain = {"M": P, "N": pi}
_onward = pair_step(P, pi, q) @ CHAIN(P, pi, q + 1, m)
_alike = topic.fact(
    "equally-stochastic", "equals for equals", stochastic(B), [eq(B, C), stochastic(C)]
)
chain_stochastic = topic.fact(
    "chain-stochastic",
    "the rows are distributions",
    stochastic(_reached),
    [j >= 0, j <= m],
    steps=lambda: descend(
        stochastic(_reached),
        j,
        m,
        have(stochastic(_onward)),
        base=chain_starts(j=m, **_plain),
        by=[chain_first(j=q, **_plain), _alike(M=CHAIN(P, pi, q, m), L=_onward)],
    ),
    backward=True,
    routine=True,
)


def q_of(stage: Term, policy: Term = pi, moves: Term = P, paid: Term = r, last: Term = m) -> Term:
    return horizon.STAGE_Q(moves, paid, c, last, policy, stage)


def v_of(stage: Term, policy: Term = pi, moves: Term = P, paid: Term = r, last: Term = m) -> Term:
    return horizon.STAGE_V(moves, paid, c, last, policy, stage)


def q_best(stage: Term, moves: Term = P, paid: Term = r) -> Term:
    return horizon.STAGE_Q_STAR(moves, paid, c, m, stage)


def v_best(stage: Term, moves: Term = P, paid: Term = r) -> Term:
    return horizon.STAGE_V_STAR(moves, paid, c, m, stage)


def _may_be_over(j: Term, m: Term) -> bool:
    return value_of(j - m) is None or (value_of(j - m) or 0) > 0


def _may_go_on(j: Term, m: Term, goal: Term, given: Sequence[Term]) -> bool:
    """A value is unfolded up to the last stage that was written, or to an end that is in sight."""
    if (left := value_of(m - j)) is not None:
        return left >= 0
    return any(
        (value_of(x - j) or 0) >= 0 for x in _stages_near(j, [goal]) or _stages_near(j, given)
    )


def _stages_near(stage: Term, statements: Sequence[Term]) -> list[Term]:
    values = (
        x for whole in statements for x in whole.subterms() if x.op in _VALUED and not x.loose
    )
    return [x.args[-1] for x in values if value_of(x.args[-1] - stage) is not None]


_VALUED = (*horizon.VALUES.values(), horizon.TOTAL)
_AFTER = "the values are 0 after the last stage"
_followed = {"F": horizon.policy_backups(P, r, c, pi), "m": m + 1, "v": fill(0, Q.sort)}
values_end = topic.fact(
    "stage-values-end",
    _AFTER,
    eq(q_of(j), 0),
    [j >= m + 1],
    by=_ends(**_followed),
    use=when(q_of(j), cost=0, propose=_may_be_over),
)
stage_bellman = topic.fact(
    "stage-bellman",
    "the Bellman equation",
    eq(q_of(j), r(j) + c * (P(j) @ v_of(j + 1))),
    [j >= 0, j <= m],
    by=_goes_back(**_followed),
    use=when(q_of(j), cost=0, propose=_may_go_on),
)


def total_of(stage: Term, paid: Term = r) -> Term:
    return horizon.TOTAL(P, paid, pi, m, stage)


_terms = lam(step, (CHAIN(P, pi, j, step) @ r(step))(_x))
total_ends = topic.fact(
    "stage-total-ends",
    "an empty sum",
    eq(total_of(j), 0),
    [j >= m + 1],
    steps=lambda: for_any([_x], have(eq(total_of(j)(_x), 0), by=sum_empty(f=_terms, m=j, j=m))),
    use=when(total_of(j), cost=0, propose=_may_be_over),
)
_first_off = eq(total_of(j), r(j) + pair_step(P, pi, j) @ total_of(j + 1))


@topic.supporting(
    "stage-total-first",
    "the tower rule",
    _first_off,
    [j >= 0, j <= m],
    use=when(total_of(j), cost=0, propose=_may_go_on),
)
def total_first() -> Proof:
    later = lam(step, (pair_step(P, pi, j) @ (CHAIN(P, pi, j + 1, step) @ r(step)))(_x))
    each = have(eq(open_with(_terms, q), open_with(later, q)), by=chain_first(m=q, **_plain))
    termwise = suppose([q >= j + 1, q <= m], each, fixing=[q])
    now = have(eq(open_with(_terms, j), r(j)(_x)), by=chain_starts(m=j, **_plain))
    sums = [sum_first(f=_terms, m=j, j=m), range_sum_congruent(f=_terms, g=later, m=j + 1, j=m)]
    whole = have(eq(*(side(_x) for side in _first_off.args)), by=[termwise, now, *sums])
    yield for_any([_x], termwise, now, whole)


_undiscounted = eq(total_of(j), horizon.STAGE_Q(P, r, 1, m, pi, j))
total_is_value = topic.fact(
    "stage-total-is-value",
    "the value is the expected return",
    _undiscounted,
    [j >= 0, j <= m + 1],
    steps=lambda: descend(
        _undiscounted,
        j,
        m + 1,
        base=[total_ends(j=m + 1), values_end(j=m + 1, c=1)],
        by=[total_first(j=q), stage_bellman(j=q, c=1)],
    ),
    use=when(
        total_of(j),
        cost=0,
        propose=lambda r_staged: isinstance(r_staged, Var) or not r_staged.body.loose,
    ),
)

_optimal = {"F": horizon.best_backups(P, r, c), "m": m + 1, "v": fill(0, Q.sort)}
best_end = topic.fact(
    "best-stage-values-end",
    _AFTER,
    eq(q_best(j), 0) & eq(v_best(j), 0),
    [j >= m + 1],
    by=[have(eq(q_best(j), 0), by=_ends(**_optimal))],
    use=when(q_best(j), cost=0, propose=_may_be_over),
)
stage_optimality = topic.fact(
    "stage-optimality",
    "the Bellman optimality equation",
    eq(q_best(j), r(j) + c * (P(j) @ v_best(j + 1))),
    [j >= 0, j <= m],
    by=_goes_back(**_optimal),
    use=when(q_best(j), cost=0, propose=_may_go_on),
)

_other = horizon.pi_prime
_advantage = horizon.STAGE_ADVANTAGE(P, r, c, m, pi, j)
stage_advantage = topic.fact(
    "stage-advantage",
    "the definition of the advantage",
    eq(_advantage, q_of(j) - spread @ v_of(j)),
    use=when(_advantage, cost=0),
    routine=True,
)
