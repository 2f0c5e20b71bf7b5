"""Means over trajectories, restated with the matrices and values that the lemmas speak of.

E_π[Σ γ^t f | s_0 = s] becomes the value of the reward f at s, and a sum over stages a total.
"""

from collections.abc import Callable, Iterator
from functools import reduce
from operator import add

from ..terms import Lam, Term, Var, fresh, lam, linear, mdp, open_with, ops, unbind
from ..terms.build import sum_over
from ..terms.declaration import Trait, has
from ..theories.horizon import CHAIN, MEAN_AT_STAGE, ONE, TOTAL
from ..theories.trajectories import (
    MEAN_AFTER,
    MEAN_RETURN,
    OCCUPANCY,
    STATE_OCCUPANCY,
    spread,
    start_of,
)
from .views import contracted, value_of

AsVector = Callable[[Var, Term], Term]  # the vector with this entry, in matrix form
_OCCUPANCIES = (OCCUPANCY, STATE_OCCUPANCY)


def without_paths(term: Term, as_vector: AsVector) -> Term | None:
    """The same number, if it is such a mean or a finite sum of them."""
    if has(term, Trait.PATH_MEAN):
        return _mean(term, as_vector)
    if term.op is ops.SUM_RANGE and _has_mean(term):
        return _total(term, as_vector)
    if term.op is ops.SUM_OVER and _has_law(term):
        return _gathered(term, as_vector) or _with_matrices(term, as_vector)
    return None


def _has_mean(term: Term) -> bool:
    return any(has(part, Trait.PATH_MEAN) for part in term.subterms())


def _has_law(term: Term) -> bool:
    return any(has(x, Trait.PATH_MEAN) or x.op in _OCCUPANCIES for x in term.subterms())


def _flattened(term: Term, indices: list[Var]) -> list[Term]:
    """The factors of a sum of products, whose indices are added to the list."""
    if term.op is ops.MUL and term.sort.is_scalar:
        return [factor for arg in term.args for factor in _flattened(arg, indices)]
    if term.op is not ops.SUM_OVER or not _has_law(term):
        return [term]
    index = Var(f"index {len(indices)}.{term.depth}", term.args[0].sort.domain)
    indices.append(index)
    return _flattened(open_with(term.args[0], index), indices)


def _gathered(total: Term, as_vector: AsVector) -> Term | None:
    """Σ_s Pr(s_t = s) g(s) as the mean of g, and likewise under an occupancy."""
    indices: list[Var] = []
    factors = _flattened(total, indices)
    for at, law in enumerate(factors):
        occupied = law.op is ops.APPLY and law.args[0].op in _OCCUPANCIES
        target = law.args[1] if occupied else has(law, Trait.PATH_MEAN) and _target(law.args[-2])
        if not target:
            continue
        pair = Var("x_step", mdp.SA)
        parts = (ops.FIRST(pair), ops.SECOND(pair)) if target.op is ops.PAIR else (pair,)
        step = dict(zip(target.args or [target], parts, strict=False))
        step = {target: ops.FIRST(pair)} if target.sort == mdp.S else step
        model = law.args[:1] if occupied else (*law.args[:-2], law.args[-1])
        if not step.keys() <= {*indices} or any(x.free & {*indices} for x in model):
            continue
        entry = reduce(ops.MUL, [*factors[:at], *factors[at + 1 :]] or [ONE])
        for index in (x for x in indices if x not in step):
            entry = sum_over(index, entry)
        entry = entry.xreplace(step).xreplace({ops.PAIR(ops.FIRST(pair), ops.SECOND(pair)): pair})
        if occupied:
            return OCCUPANCY(*law.args[0].args) @ _by_parts(pair, entry, as_vector)
        return law.with_args((*law.args[:-2], lam(pair, entry), law.args[-1]))
    return None


def _with_matrices(total: Term, as_vector: AsVector) -> Term | None:
    """Where a sum is not linear in them, the chances of the states are the entries of a vector."""
    index, body = unbind(total.args[0], [total])
    means = (x for x in body.subterms() if has(x, Trait.PATH_MEAN) and not x.loose)
    laws = {x: _mean(x, as_vector, index) for x in means if _target(x.args[-2]) == index}
    return sum_over(index, body.xreplace(laws)) if laws else None


def _by_parts(pair: Var, entry: Term, as_vector: AsVector) -> Term:
    varying = [pair in arg.free for arg in entry.args]
    scaled = (entry.op is ops.MUL and not all(varying)) or (entry.op is ops.DIV and not varying[1])
    if pair in entry.free and (scaled or entry.op in (ops.ADD, ops.SUB, ops.NEG)):
        parts = (
            arg if scaled and not varies else _by_parts(pair, arg, as_vector)
            for arg, varies in zip(entry.args, varying, strict=True)
        )
        assert entry.op is not None
        return entry.op(*parts)
    state = fresh("s", mdp.S, [entry])
    of_state = entry.xreplace({ops.FIRST(pair): state})
    if pair in entry.free and pair not in of_state.free:
        return spread @ as_vector(state, of_state)
    return as_vector(pair, entry)


def _vector(values: Term, as_vector: AsVector) -> Term:
    if (target := _target(values)) is not None:
        unit = linear.identity(target.sort)(target)
        return unit if target.sort == mdp.SA else spread @ unit
    return _by_parts(*unbind(values), as_vector) if isinstance(values, Lam) else values


def _target(values: Term) -> Term | None:
    """The state or the pair of which this is the indicator."""
    if not isinstance(values, Lam):
        return None
    pair, entry = unbind(values)
    found = {}
    for delta in entry.args if entry.op is ops.MUL else (entry,):
        for own, other in (delta.args, delta.args[::-1]) if delta.op is ops.DELTA else ():
            if pair not in other.free:
                found[own] = other
    first, second = ops.FIRST(pair), ops.SECOND(pair)
    if found.keys() == {first, second}:
        return ops.PAIR(found[first], found[second])
    return found.get(first) if entry.op is ops.DELTA else None


def _from(start: Term, policy: Term, array: Term) -> Term:
    """The mean of an array over pairs, at the first step."""
    if start.sort == mdp.SA:
        return array(start)
    by_state = mdp.POLICY_MATRIX(policy) @ array
    return by_state(start) if start.sort == mdp.S else start @ by_state


def _mean(term: Term, as_vector: AsVector, entry: Var | None = None) -> Term:
    moves, policy, *times, values, law = term.args
    first_policy = open_with(policy, times[0]) if term.op is MEAN_AT_STAGE else policy
    if (start := start_of(law, first_policy)) is None:
        start = law
    if term.op is MEAN_RETURN:
        parts = moves, _vector(values, as_vector), times[0], policy
        if start.sort in (mdp.S, mdp.V.sort):
            return _at(start, mdp.V_VALUE(*parts))
        return _at(start, mdp.Q_VALUE(*parts))
    if term.op is MEAN_AFTER:
        chain = mdp.TRANSITION(moves, policy) ** times[0]
    else:
        chain = CHAIN(moves, policy, *times)
    if start is law:
        return law @ (chain @ _vector(values, as_vector))
    if entry is not None:
        return _from(start, first_policy, chain @ spread)(entry)
    return _from(start, first_policy, chain @ _vector(values, as_vector))


def _at(start: Term, values: Term) -> Term:
    return values(start) if start.sort.is_index else linear.DOT(start, values)


def _addends(term: Term) -> Iterator[tuple[list[Term], Term]]:
    """Each with its plain factors."""
    holds = [*map(_has_mean, term.args)]
    if term.op is ops.ADD:
        yield from (part for arg in term.args for part in _addends(arg))
    elif term.op in (ops.SUB, ops.NEG):
        yield from (part for arg in term.args[:-1] for part in _addends(arg))
        yield from (([-ONE, *scale], x) for scale, x in _addends(term.args[-1]))
    elif (term.op is ops.MUL and sum(holds) == 1) or (
        term.op is ops.DIV and holds == [True, False]
    ):
        inner, factor = term.args if holds[0] else term.args[::-1]
        factor = factor if term.op is ops.MUL else ONE / factor
        yield from (([factor, *scale], x) for scale, x in _addends(inner))
    else:
        yield [], term


def _total(total: Term, as_vector: AsVector) -> Term | None:
    first, last, summand = total.args
    index, body = unbind(summand, [total])
    if not body.sort.is_scalar:
        return None
    rewards: dict[tuple[Term, ...], list[Term]] = {}
    others = []
    for scale, written in _addends(body):
        part = (written.op is ops.SUM_OVER and _gathered(written, as_vector)) or written
        if _runs_from(first, index, part):
            moves, policy, _, _, values, law = part.args
            paid = reduce(ops.MUL, [*scale, _vector(values, as_vector)])
            rewards.setdefault((moves, policy, law), []).append(paid)
        else:
            others.append(ops.SUM_RANGE(first, last, lam(index, reduce(ops.MUL, [*scale, part]))))
    if not rewards and not others[1:]:
        return None
    for (moves, policy, law), parts in rewards.items():
        start = start_of(law, open_with(policy, first)) or law
        values = TOTAL(moves, contracted(lam(index, reduce(add, parts))), policy, last, first)
        others.append(
            law @ values if start is law else _from(start, open_with(policy, first), values)
        )
    return reduce(add, others)


def _runs_from(first: Term, index: Var, mean: Term) -> bool:
    if mean.op is not MEAN_AT_STAGE:
        return False
    moves, policy, start, stage, _, law = mean.args
    steady = not any(index in x.free for x in (moves, policy, start, law))
    return steady and stage == index and value_of(start - first) == 0
