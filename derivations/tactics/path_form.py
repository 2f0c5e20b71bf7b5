"""Means over trajectories, restated with the matrices and values that the lemmas speak of.

E_π[Σ γ^t f | s_0 = s] becomes the value of the reward f at s, and a sum over stages a total.
"""

from collections.abc import Callable, Iterator
from functools import reduce
from operator import add

from ..terms import Lam, Term, Var, fresh, lam, linear, mdp, open_with, ops, unbind
from ..terms.declaration import Trait, has
from ..theories.horizon import CHAIN, MEAN_AT_STAGE, ONE, TOTAL
from ..theories.trajectories import MEAN_AFTER, MEAN_RETURN, spread, start_of
from .views import contracted, value_of

AsVector = Callable[[Var, Term], Term]  # the vector with this entry, in matrix form


def without_paths(term: Term, as_vector: AsVector) -> Term | None:
    """The same number, if it is such a mean or a finite sum of them."""
    if has(term, Trait.PATH_MEAN):
        return _mean(term, as_vector)
    if term.op is ops.SUM_RANGE and any(has(x, Trait.PATH_MEAN) for x in term.subterms()):
        return _total(term, as_vector)
    return None


def _by_parts(pair: Var, entry: Term, as_vector: AsVector) -> Term:
    varying = [pair in arg.free for arg in entry.args]
    scaled = (entry.op is ops.MUL and not all(varying)) or (entry.op is ops.DIV and not varying[1])
    if pair in entry.free and (scaled or entry.op in (ops.ADD, ops.SUB, ops.NEG)):
        parts = (
            arg if scaled and not varies else _by_parts(pair, arg, as_vector)
            for arg, varies in zip(entry.args, varying, strict=True)
        )
        return entry.op(*parts)
    state = fresh("s", mdp.S, [entry])
    of_state = entry.xreplace({ops.FIRST(pair): state})
    if pair in entry.free and pair not in of_state.free:
        return spread @ as_vector(state, of_state)
    return as_vector(pair, entry)


def _vector(values: Term, as_vector: AsVector) -> Term:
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


def _mean(term: Term, as_vector: AsVector) -> Term | None:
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
    if (target := _target(values)) is not None:
        return _from(start, first_policy, chain if target.sort == mdp.SA else chain @ spread)(target)
    return _from(start, first_policy, chain @ _vector(values, as_vector))


def _at(start: Term, values: Term) -> Term:
    return values(start) if start.sort.is_index else linear.DOT(start, values)


def _addends(term: Term) -> Iterator[tuple[list[Term], Term]]:
    """Each with its plain factors."""
    holds = [any(has(x, Trait.PATH_MEAN) for x in arg.subterms()) for arg in term.args]
    if term.op is ops.ADD:
        yield from (part for arg in term.args for part in _addends(arg))
    elif term.op in (ops.SUB, ops.NEG):
        yield from (part for arg in term.args[:-1] for part in _addends(arg))
        yield from (([-ONE, *scale], x) for scale, x in _addends(term.args[-1]))
    elif (term.op is ops.MUL and sum(holds) == 1) or (term.op is ops.DIV and holds == [True, False]):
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
    for scale, part in _addends(body):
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
        others.append(law @ values if start is law else _from(start, open_with(policy, first), values))
    return reduce(add, others)


def _runs_from(first: Term, index: Var, mean: Term) -> bool:
    if mean.op is not MEAN_AT_STAGE:
        return False
    moves, policy, start, stage, _, law = mean.args
    steady = not any(index in x.free for x in (moves, policy, start, law))
    return steady and stage == index and value_of(start - first) == 0
