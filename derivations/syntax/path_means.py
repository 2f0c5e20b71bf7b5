"""The mean of a term over the trajectory of a policy, in terms of the model.

Both readers use this one translation, and it is trusted. A term speaks of the trajectory through
`STATES(t)`, `ACTIONS(t)` and `PAID(t)`. It is taken apart by linearity. What depends on a few steps
in a row is averaged one step at a time, and the wait until those steps is a power of P^π.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cmp_to_key, reduce
from itertools import pairwise

from ..terms import INTEGER, REAL, Num, Sort, Term, Var, fresh, lam, mdp, ops, substitute, unbind
from ..terms.binding import open_with
from ..terms.build import series, sum_over, sum_range
from ..terms.sorts import sequence
from ..theories.horizon import MEAN_AT_STAGE, FiniteHorizon
from ..theories.trajectories import ACTIONS, MEAN_AFTER, MEAN_RETURN, STATES, first_step
from .arrays_by_entry import abstracted, averaged, over_pairs
from .offsets import is_backward, never_negative, steps_between, tidied

# A reward that may be random. Given its step and all before, its mean is r at that step.
PAID = Var("R_staged", sequence(REAL))
TIMELINE = frozenset([STATES, ACTIONS, PAID])
LONGEST = 4  # steps that are written out
_ZERO, _ONE = Num(0), Num(1)
Condition = tuple[Term, Term]  # STATES(t) or ACTIONS(t); and its value, or the law of a state


class UntranslatedError(Exception):
    """The term depends on the trajectory in a way that has no translation, or no meaning."""


@dataclass
class Dynamics:
    """With a horizon, `moves`, `rewards` and the policy are sequences."""

    moves: Term
    rewards: Term
    policy: Callable[[], Term]  # asked for only if an action is left to it
    horizon: FiniteHorizon | None = None
    # What the mean takes for granted: no time is before the start, and no condition is null.
    needs: list[Term] = field(default_factory=list)

    def at(self, part: Term, time: Term) -> Term:
        return open_with(part, tidied(time)) if self.horizon else part


def is_random(term: Term) -> bool:
    return not term.free.isdisjoint(TIMELINE)


def step_at(time: Term) -> Term:
    return ops.PAIR(STATES(time), ACTIONS(time))


def return_from(time: Term, paid: Callable[[Term], Term], horizon: FiniteHorizon | None) -> Term:
    """G_t, where `paid` gives the reward for the step at a time."""
    k = fresh("k", INTEGER, [time, *([horizon.last] if horizon else [])])
    if horizon is None:
        return series(k, 0, mdp.gamma**k * paid(time + k))
    weighted = paid(k) if horizon.discount == _ONE else horizon.discount ** (k - time) * paid(k)
    return sum_range(k, time, horizon.last, weighted)


def path_mean(term: Term, conditions: Sequence[Condition], dynamics: Dynamics) -> Term:
    """The process starts at the earliest condition, and the others are ordinary conditions."""
    # A value may speak of the trajectory of an outer expectation, so a name stands in for it.
    names = [
        fresh(f"x_{at}", value.sort, [term, *(x for pair in conditions for x in pair)])
        for at, (_, value) in enumerate(conditions)
    ]
    named = [(atom, name) for (atom, _), name in zip(conditions, names, strict=True)]
    found = _started(named, dynamics).mean(term)
    values = {name: value for name, (_, value) in zip(names, conditions, strict=True)}
    dynamics.needs[:] = [substitute(need, values) for need in dynamics.needs]
    return substitute(found, values)


def _time(atom: Term) -> Term:
    return atom.args[1]


def _order(first: Condition, second: Condition) -> int:
    gap = _time(second[0]) - _time(first[0])
    if not (never_negative(gap) or never_negative(-gap)):
        raise UntranslatedError("nothing shows which of these conditions comes first")
    by_time = never_negative(-gap) - never_negative(gap)
    return by_time or (first[0].sort == mdp.A) - (second[0].sort == mdp.A)


def _started(conditions: Sequence[Condition], dynamics: Dynamics) -> _Process:
    ordered = sorted(conditions, key=cmp_to_key(_order))
    if not ordered or ordered[0][0].sort != mdp.S:
        raise UntranslatedError(r"say in which state the process starts, as in \mid s_0 = s")
    if any(_order(x, y) == 0 for x, y in pairwise(ordered)):
        raise UntranslatedError("there are two conditions on one state or action")
    (start, state), *later = ordered
    if any(value.sort != atom.sort for atom, value in later):
        raise UntranslatedError("only the first state is drawn from a distribution")
    acts = later and later[0][0].sort == mdp.A and _steps(start, later[0][0]) == 0
    if acts and state.sort != mdp.S:
        message = "after a drawn state, the first action may be forced or observed: sum over states"
        raise UntranslatedError(message)
    process = _Process(dynamics, _time(start), state, later.pop(0)[1] if acts else None)
    if not later:
        return process
    timed = [atom for atom, _ in ordered]
    if any(x.sort == mdp.A for x in timed) and None in (_steps(start, x) for x in timed):
        raise UntranslatedError("with an action, the conditions are a fixed number of steps apart")
    dynamics.needs.append(process.mean(_indicator(later)) > 0)
    return replace(process, later=tuple(later))


def _steps(earlier: Term, later: Term) -> int | None:
    return steps_between(_time(earlier), _time(later))


def _indicator(conditions: Sequence[Condition]) -> Term:
    return reduce(ops.MUL, (ops.DELTA(atom, value) for atom, value in conditions))


def _factors(term: Term) -> list[Term]:
    is_product = term.op is ops.MUL and term.sort.is_scalar
    return [x for arg in term.args for x in _factors(arg)] if is_product else [term]


def _product(factors: Sequence[Term]) -> Term:
    return reduce(ops.MUL, factors) if factors else _ONE


def _atoms(term: Term) -> list[Term]:
    return [x for x in term.subterms() if x.op is ops.APPLY and x.args[0] in TIMELINE]


def _earliest(times: Sequence[Term]) -> Term | None:
    """None unless they are a fixed number of steps apart."""
    shifts = [steps_between(times[0], time) for time in times]
    return None if None in shifts else tidied(times[0] + min(x or 0 for x in shifts))


def _first_time(term: Term) -> Term | None:
    """That of a term on a few steps in a row, and None for any other."""
    atoms = _atoms(term)
    return None if any(x.loose for x in atoms) else _earliest([*map(_time, atoms)])


def _is_window(term: Term) -> bool:
    return PAID not in term.free and _first_time(term) is not None


def _times(term: Term) -> Iterator[Term]:
    """The times that it speaks of, with each sum at its first term."""
    if term.op is ops.APPLY and term.args[0] in TIMELINE:
        if term.loose:
            raise UntranslatedError("only a sum may run over times")
        yield _time(term)
    elif term.op in (ops.SERIES, ops.SUM_RANGE) and not term.loose:
        index, body = unbind(term.args[-1], [term])
        for time in _times(body):
            if not never_negative(substitute(time, {index: index + 1}) - time):
                raise UntranslatedError("this sum runs backwards in time")
            yield substitute(time, {index: term.args[0]})
    elif is_random(term):
        yield from (time for arg in term.args for time in _times(arg))


def comes_after(term: Term, time: Term) -> bool:
    """Whether it speaks only of the steps from this time on."""
    return all(never_negative(each - time) for each in _times(term))


def _outside_times(term: Term, index: Var) -> bool:
    if term.op is ops.APPLY and term.args[0] in TIMELINE:
        return False
    return term == index or any(_outside_times(x, index) for x in term.args if index in x.free)


def _distributed(compound: Term, make: Callable[[Term], Term]) -> Term | None:
    """A linear operation on a sum or a quotient, from that on its parts."""
    if compound.op in (ops.ADD, ops.SUB, ops.NEG):
        return compound.with_args(tuple(map(make, compound.args)))
    return None


@dataclass(frozen=True)
class _Process:
    dynamics: Dynamics
    time: Term  # at which it starts
    state: Term  # or the law of the state
    action: Term | None = None
    later: tuple[Condition, ...] = ()
    anchor: Term | None = None  # the time from which the steps of a window are written out

    def mean(self, term: Term) -> Term:
        term = self.known(term)
        if not is_random(term):
            return term
        if not term.sort.is_scalar:
            raise UntranslatedError("a mean over trajectories is taken of a number")
        steady = [not is_random(arg) for arg in term.args]
        if term.op in (ops.ADD, ops.SUB, ops.NEG) or (term.op is ops.MUL and any(steady)):
            inner = replace(self, anchor=self.anchor_of(term))
            return term.with_args(tuple(map(inner.mean, term.args)))
        if term.op is ops.DIV and steady[1]:
            return self.mean(term.args[0]) / term.args[1]
        if term.op in (ops.SUM_RANGE, ops.SUM_OVER) and all(steady[:-1]) and not _is_window(term):
            return self.term_by_term(term)
        if self.later:
            return self.conditioned(term)
        if _is_window(term):
            return self.window(term)
        return self.discounted(term) if term.op is ops.SERIES and steady[0] else self.product(term)

    def known(self, term: Term) -> Term:
        """With their values for the states and actions that are conditioned on."""
        start = (STATES(self.time), self.state), (ACTIONS(self.time), self.action)
        values = {
            atom: value
            for atom in _atoms(term)
            for given, value in (*start, *self.later)
            if value is not None and value.sort == atom.sort and not atom.loose
            if _steps(given, atom) == 0
        }
        return term.xreplace(values) if values else term

    def anchor_of(self, term: Term) -> Term | None:
        first = _first_time(term)
        if first is None or self.anchor is None:
            return first or self.anchor
        return _earliest([first, self.anchor]) or first

    def term_by_term(self, total: Term) -> Term:
        index, body = unbind(total.args[-1], [total, *self.mentioned])
        needs, before = self.dynamics.needs, len(self.dynamics.needs)
        staged = self.dynamics.horizon is not None and total.op is ops.SUM_RANGE
        from_start = staged and steps_between(self.time, total.args[0]) == 0
        inner = replace(self, anchor=index if from_start else None).mean(body)
        needs[before:] = [need for need in needs[before:] if index not in need.free]
        if total.op is ops.SUM_RANGE:
            for time in _times(total):
                self.wait_for(time)
        return total.with_args((*total.args[:-1], lam(index, inner)))

    @property
    def mentioned(self) -> list[Term]:
        given = (x for pair in self.later for x in pair)
        return [self.time, self.state, self.dynamics.moves, *given]

    def wait_for(self, time: Term) -> Term:
        wait = tidied(time - self.time)
        if is_backward(wait):
            raise UntranslatedError(f"the time {tidied(time)} is before the start, at {self.time}")
        if not never_negative(wait):
            self.dynamics.needs.append(tidied(time) >= self.time)
        return wait

    def conditioned(self, term: Term) -> Term:
        """By the Markov property if it comes after all conditions, and else as a quotient."""
        last = _time(self.later[-1][0])
        at_last = {x.sort: y for x, y in self.later if steps_between(_time(x), last) == 0}
        if mdp.S in at_last and comes_after(term, last):
            return _Process(self.dynamics, last, at_last[mdp.S], at_last.get(mdp.A)).mean(term)
        plain, event = replace(self, later=()), _indicator(self.later)
        return plain.mean(event * term) / plain.mean(event)

    def product(self, term: Term) -> Term:
        """Of a window and one other factor; or the square of a series."""
        if term.op is ops.POW and term.args[0].op is ops.SERIES and term.args[1] == Num(2):
            first, summand = term.args[0].args
            k, body = unbind(summand, [term, *self.mentioned])
            rest = ops.SERIES(k + 1, summand)
            return self.mean(series(k, first, body * body + 2 * (body * rest)))
        if self.state.sort != mdp.S:
            return self.from_each_state(term)
        long = [x for x in _factors(term) if is_random(x) and not _is_window(x)]
        if len(long) != 1 or (long == [term] and term.args[0] != PAID):
            raise UntranslatedError("this ties together steps that are no fixed distance apart")
        (other,), weights = long, [x for x in _factors(term) if x not in long]

        def weighted(part: Term) -> Term:
            return self.mean(_product([*weights, part]))

        times = [time for weight in weights for time in _times(weight)]
        if other.op is ops.APPLY and other.args[0] == PAID:
            if not all(never_negative(_time(other) - time) for time in times):
                raise UntranslatedError("a random reward may depend on the steps after it")
            rewards = self.dynamics.at(self.dynamics.rewards, _time(other))
            return weighted(rewards(step_at(_time(other))))
        if other.op is ops.SERIES and not is_random(other.args[0]):
            return weighted(self.given_the_past(other, times))
        if other.op is ops.SUM_RANGE and not any(map(is_random, other.args[:2])):
            index, body = unbind(other.args[2], [term, *self.mentioned])
            return self.mean(
                other.with_args((*other.args[:2], lam(index, _product([*weights, body]))))
            )
        if (found := _distributed(other, weighted)) is None:
            raise UntranslatedError("this is not linear in a sum over time, or in a random reward")
        return found

    def from_each_state(self, term: Term) -> Term:
        state = fresh("s_prime", mdp.S, [term, *self.mentioned])
        return self.state @ abstracted(state, replace(self, state=state).mean(term))

    def given_the_past(self, total: Term, times: Sequence[Term]) -> Term:
        """A series, with its terms after these times replaced by their mean from there."""
        begins = _earliest([*_times(total)])
        gaps = [steps_between(time, begins) for time in times] if begins else [None]
        if begins is None or any(gap is None or gap < -LONGEST for gap in gaps):
            raise UntranslatedError("this ties together steps that are no fixed distance apart")
        first, summand = total.args
        if min((gap or 0 for gap in gaps), default=1) < 1:
            return _folded(open_with(summand, first)) + ops.SERIES(tidied(first + 1), summand)
        state = fresh("s_prime", mdp.S, [total, *self.mentioned])
        value = _Process(self.dynamics, begins, state).mean(total)
        return substitute(value, {state: STATES(begins)})

    def discounted(self, total: Term) -> Term:
        """Σ c^t f(step t) is a value, with f for the reward. It converges on every path."""
        if self.dynamics.horizon is not None:
            raise UntranslatedError("with a finite horizon, a sum over stages has a last term")
        first, summand = total.args
        index, body = unbind(summand, [total, *self.mentioned])
        factors = _factors(body)
        powers = [x for x in factors if _growth(x, index) is not None]
        rest = [x for x in factors if x not in powers]
        for at, compound in enumerate(rest):
            if _outside_times(compound, index) or not powers:
                others = [*powers, *rest[:at], *rest[at + 1 :]]
                if (found := self.split(first, index, others, compound)) is not None:
                    return found
        begins = _earliest([*_times(_product(rest))])
        if not powers or begins is None or index in (lag := tidied(begins - index)).free:
            raise UntranslatedError(r"a series over time needs a discount, as in γ^t f(s_t, a_t)")
        state = fresh("s_now", mdp.S, [body, *self.mentioned])
        action = fresh("a_now", mdp.A, [body, *self.mentioned])
        each = _Process(self.dynamics, begins, state, action).mean(_product(rest))
        if index in each.free:
            raise UntranslatedError("the terms of this series change by more than a discount")
        ratio = _product([_growth(power, index) or _ONE for power in powers])
        lead = _folded(substitute(_product(powers), {index: first}))
        value = self.return_at(tidied(lag + first), ratio, over_pairs(state, action, each))
        return value if lead == _ONE else lead * value

    def split(self, first: Term, index: Var, others: list[Term], compound: Term) -> Term | None:
        def part(addend: Term) -> Term:
            return self.mean(series(index, first, _product([*others, addend])))

        if compound.op is ops.SERIES and _outside_times(compound, index):
            return self.mean(series(index, first, _product([*others, _from_zero(compound, index)])))
        return _distributed(compound, part)

    def return_at(self, time: Term, ratio: Term, rewards: Term) -> Term:
        policy, wait = self.dynamics.policy(), self.wait_for(time)
        if wait == _ZERO:
            return MEAN_RETURN(self.dynamics.moves, policy, ratio, rewards, self.first_step)
        may_be_now = self.action is not None and not isinstance(wait, Num)
        law = first_step(step_at(time) if may_be_now else STATES(time), policy)
        return self.window(MEAN_RETURN(self.dynamics.moves, policy, ratio, rewards, law))

    @property
    def first_step(self) -> Term:
        policy = self.dynamics.at(self.dynamics.policy(), self.time)
        start = self.state if self.action is None else ops.PAIR(self.state, self.action)
        return first_step(start, policy)

    def window(self, term: Term) -> Term:
        """The mean of what depends on a few steps in a row."""
        begins, dynamics = self.anchor_of(term), self.dynamics
        assert begins is not None
        span = max(steps_between(begins, _time(atom)) or 0 for atom in _atoms(term))
        if span > LONGEST:
            raise UntranslatedError(f"this ties together steps that are more than {LONGEST} apart")
        wait = self.wait_for(begins)
        if isinstance(wait, Num) and wait.value + span <= LONGEST:
            if self.state.sort != mdp.S:
                return self.from_each_state(term)
            return self.unrolled(term, self.time, self.state, self.action)
        state, action = (fresh(f"{x.name}_now", x.sort, [term]) for x in (mdp.s, mdp.a))
        values = over_pairs(state, action, self.unrolled(term, begins, state, action))
        model = dynamics.moves, dynamics.policy()
        if dynamics.horizon is not None:
            return MEAN_AT_STAGE(*model, self.time, begins, values, self.first_step)
        return MEAN_AFTER(*model, wait, values, self.first_step)

    def unrolled(self, term: Term, time: Term, state: Term, action: Term | None) -> Term:
        dynamics = self.dynamics
        now = [atom for atom in _atoms(term) if steps_between(time, _time(atom)) == 0]
        term = term.xreplace({atom: state for atom in now if atom.sort == mdp.S})
        if not is_random(term):
            return term
        chosen = action or self.new("a_prime", mdp.A, term, state)
        term = term.xreplace({atom: chosen for atom in now if atom.sort == mdp.A})
        if is_random(term):
            following = self.new("s_prime", mdp.S, term, state)
            rest = self.unrolled(term, time + 1, following, None)
            term = _drawn(following, dynamics.at(dynamics.moves, time)(state, chosen), rest)
        if action is not None:
            return term
        return _drawn(chosen, dynamics.at(dynamics.policy(), time)(state), term)

    def new(self, name: str, sort: Sort, *around: Term) -> Var:
        return fresh(name, sort, [*around, *self.mentioned])


def _drawn(variable: Var, law: Term, term: Term) -> Term:
    """The mean over one state or action."""
    factors = _factors(term)
    for at, factor in enumerate(factors):
        others = [x for x in factor.args if x != variable] if factor.op is ops.DELTA else []
        if len(others) == 1 and variable not in others[0].free:
            rest = [substitute(x, {variable: others[0]}) for x in factors[:at] + factors[at + 1 :]]
            return _product([law(others[0]), *rest])
    if variable.sort == mdp.A:
        return averaged(variable, law, term)
    return sum_over(variable, law(variable) * term)


def _growth(factor: Term, index: Var) -> Term | None:
    """The c by which a power grows when the index does, by one."""
    if factor.op is not ops.POW or is_random(factor) or index in factor.args[0].free:
        return None
    base, exponent = factor.args
    if exponent.sort != INTEGER:
        return None
    slope = steps_between(exponent, substitute(exponent, {index: index + 1}))
    return None if slope is None or slope < 1 else base if slope == 1 else base**slope


def _from_zero(total: Term, outer: Var) -> Term:
    """A series from a moving start, as a power of its ratio times one that starts at 0."""
    first, summand = total.args
    index, body = unbind(summand, [total, outer])
    powers = [x for x in _factors(body) if _growth(x, index) is not None]
    rest = _product([x for x in _factors(body) if x not in powers])
    shifted = substitute(rest, {index: first + index})
    if not powers or _outside_times(shifted, outer):
        raise UntranslatedError("the terms of this series change by more than a discount")
    ratio = _product([_growth(power, index) or _ONE for power in powers])
    lead = _folded(substitute(_product(powers), {index: first}))
    return lead * series(index, 0, ratio**index * shifted)


def _folded(term: Term) -> Term:
    """A product without its powers of 0 and 1."""
    kept = []
    for factor in _factors(term):
        if factor.op is ops.POW and factor.args[1].sort == INTEGER:
            base, count = factor.args[0], tidied(factor.args[1])
            kept += [] if count == _ZERO else [base if count == _ONE else base**count]
        else:
            kept.append(factor)
    return _product(kept)
