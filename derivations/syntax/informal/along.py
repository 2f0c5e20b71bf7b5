"""Expectations along a trajectory, in terms of the model.

What is said of the state k steps on is averaged by the k-th power of the policy's transition
matrix. What is said of the few steps after that is averaged one step at a time.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from ...terms import INTEGER, REAL, Num, Sort, Term, Var, lam, linear, mdp, ops, unbind
from ...terms.build import sum_over
from ...terms.sorts import sequence
from ..arrays_by_entry import abstracted, averaged, over_pairs
from ..offsets import is_backward, steps_between, tidied
from .attempt import Attempt
from .indexing import Arguments
from .model_symbols import role
from .own_symbols import TIMELINE
from .trees import Tree

_STATES, _ACTIONS = TIMELINE[mdp.S], TIMELINE[mdp.A]
_RETURNS = Var("G", sequence(REAL))
_LONGEST = 3  # steps that are written out
_START = Var("mu_start", mdp.V.sort)


class _BeyondError(Exception):
    """It depends on the trajectory in a way that is not translated."""


@dataclass
class _Process:
    reader: Attempt
    time: Term  # at which it starts
    state: Term | None
    action: Term | None
    start: Term | None  # the law of the first state, if that is not given
    named_policy: Term | None
    rewards: dict[Var, int]  # each sequence of rewards, and how long after its action one comes

    @property
    def policy(self) -> Term:
        if self.named_policy is None and not self.reader.usage.chain:
            self.reader.guesses.append("no policy is named")
        return mdp.pi if self.named_policy is None else self.named_policy

    def is_random(self, term: Term) -> bool:
        return not term.free.isdisjoint({_STATES, _ACTIONS, _RETURNS, *self.rewards})

    def mean(self, term: Term) -> Term:
        if not self.is_random(term):
            return term
        steady = [not self.is_random(arg) for arg in term.args]
        if term.op in (ops.ADD, ops.SUB, ops.NEG) or (term.op is ops.MUL and any(steady)):
            return term.with_args(tuple(map(self.mean, term.args)))
        if term.op is ops.DIV and steady[1]:
            return self.mean(term.args[0]) / term.args[1]
        if term.op is ops.SERIES and steady[0] and (whole := self.discounted(term)) is not None:
            return whole
        if term.op in (ops.SERIES, ops.SUM_RANGE, ops.SUM_OVER) and all(steady[:-1]):
            index, body = unbind(term.args[-1], [term, self.time])
            return term.with_args((*term.args[:-1], lam(index, self.mean(body))))
        if term.op is ops.APPLY and term.args[0] in self.rewards:
            time = tidied(term.args[1] - self.rewards[term.args[0]])
            return self.window(mdp.r(_STATES(time), _ACTIONS(time)))
        if term.op is ops.APPLY and term.args[0] == _RETURNS:
            if self.reader.known.own & {"values", "G"}:
                raise _BeyondError
            return self.window(self.value_at(term.args[1]))
        return self.window(term)

    def value_at(self, time: Term, rewards: Term = mdp.r) -> Term:
        model = mdp.P, rewards, mdp.gamma, self.policy
        if self.action is not None and steps_between(self.time, time) == 0:
            return mdp.Q_VALUE(*model)(_STATES(time), _ACTIONS(time))
        return mdp.V_VALUE(*model)(_STATES(time))

    def discounted(self, series: Term) -> Term | None:
        """A discounted sum of one function of each step is a value, with that for the reward."""
        first, summand = series.args
        index, body = unbind(summand, [series, self.time])
        parts = _factors(body)
        power = next((x for x in parts if x.op is ops.POW and x.args[0] == mdp.gamma), None)
        if (
            power is None
            or not parts[1:]
            or index in (lead := tidied(power.args[1] - index + first)).free
        ):
            return None
        paid = reduce(ops.MUL, [x for x in parts if x is not power])
        atoms = [
            x
            for x in paid.subterms()
            if x.op is ops.APPLY and self.is_random(x.args[0]) and not x.args[0].args
        ]
        times = [tidied(x.args[1] - self.rewards.get(x.args[0], 0)) for x in atoms]
        shifts = [steps_between(times[0], time) for time in times]
        if (
            None in shifts
            or index in (start := tidied(times[0] + min(x or 0 for x in shifts) - index)).free
        ):
            return None
        state, action = self.fresh("s", mdp.S, paid), self.fresh("a", mdp.A, paid)
        rewards = replace(self, time=start + index, state=state, action=action).mean(paid)
        if index in rewards.free or not rewards.sort.is_scalar:
            return None
        value = self.window(
            self.value_at(tidied(start + first), over_pairs(state, action, rewards))
        )
        return (
            value if lead == Num(0) else (mdp.gamma if lead == Num(1) else mdp.gamma**lead) * value
        )

    def window(self, term: Term) -> Term:
        """The mean of what depends on the states and actions of a few steps in a row."""
        atoms = [
            x for x in term.subterms() if x.op is ops.APPLY and x.args[0] in (_STATES, _ACTIONS)
        ]
        if any(x.loose for x in atoms) or not term.free.isdisjoint({_RETURNS, *self.rewards}):
            raise _BeyondError
        shifts = [steps_between(atoms[0].args[1], x.args[1]) for x in atoms]
        if None in shifts:
            raise _BeyondError
        first = atoms[0].args[1] + min(x or 0 for x in shifts)
        wait = tidied(first - self.time)
        if is_backward(wait):
            raise _BeyondError
        if isinstance(wait, Num):
            first, wait = self.time, Num(0)
        placed = {x: steps_between(first, x.args[1]) or 0 for x in atoms}
        if max(placed.values()) > _LONGEST:
            raise _BeyondError
        if wait == Num(0) and self.state is not None:
            return self.unrolled(term, placed, 0, self.state, self.action)
        state = self.fresh("s", mdp.S, term)
        if self.action is not None:
            action = self.fresh("a", mdp.A, term)
            values = over_pairs(state, action, self.unrolled(term, placed, 0, state, action))
            return (ops.MATRIX_POWER(mdp.TRANSITION(mdp.P, self.policy), wait) @ values)(
                self.state, self.action
            )
        values = abstracted(state, self.unrolled(term, placed, 0, state, None))
        if wait != Num(0):
            values = ops.MATRIX_POWER(mdp.POLICY_MATRIX(self.policy) @ mdp.P, wait) @ values
        return values(self.state) if self.state is not None else linear.DOT(self.start, values)

    def fresh(self, name: str, sort: Sort, *around: Term) -> Var:
        taken = {v.name for x in (*around, *self.reader.bound.values()) for v in x.free}
        name += "_prime"
        while name in taken:
            name += "_prime"
        return Var(name, sort)

    def unrolled(
        self, term: Term, placed: dict[Term, int], step: int, state: Term, action: Term | None
    ) -> Term:
        now = [x for x, at in placed.items() if at == step]
        term = term.xreplace({x: state for x in now if x.sort == mdp.S})
        later = any(at > step for at in placed.values())
        if not later and not any(x.sort == mdp.A for x in now):
            return term
        chosen = self.fresh("a", mdp.A, term, state) if action is None else action
        term = term.xreplace({x: chosen for x in now if x.sort == mdp.A})
        if later:
            following = self.fresh("s", mdp.S, term, state)
            rest = self.unrolled(term, placed, step + 1, following, None)
            term = sum_over(following, mdp.P(state, chosen)(following) * rest)
        return term if action is not None else averaged(chosen, self.policy(state), term)


def _factors(term: Term) -> list[Term]:
    return [x for arg in term.args for x in _factors(arg)] if term.op is ops.MUL else [term]


def along_trajectory(
    r: Attempt, scripts: Sequence[Tree], given: Sequence[Tree], inside: Term
) -> Term | None:
    """None unless the law is that of a policy, from a state, a pair or a distribution."""
    rewards = {
        Var(x, sequence(REAL)): int(r.usage.late_rewards.get(x, x == "R")) for x in r.usage.rewards
    }
    process = _Process(r, Num(0), None, None, None, None, rewards)
    chosen = Arguments(r)
    if any(x.kind == "chain" and x.parts[0].matches("constant", "dots") for x in scripts):
        scripts = [x for x in scripts if not role(r, x)]  # s_0, a_0, … ∼ π
    if not process.is_random(inside) or not all(
        _take(process, x, chosen) for x in (*scripts, *given)
    ):
        return None
    others = (v for v in inside.free if v.sort.is_sequence and not process.is_random(v))
    if (
        any(v.sort.codomain == REAL and v.name[0].isupper() for v in others)
        or inside.free & r.settled
    ):
        return None  # it may be random too
    loose = {v for v in inside.free if v.sort.is_index and "prime" in v.name} - {*r.bound.values()}
    if any(v not in (process.state, process.action) for v in loose) and not any(
        x.op is ops.DELTA for x in inside.subterms()
    ):
        return None
    if any(v in r.unknowns and v.name.startswith(("⟦", "dots")) for v in inside.free):
        return None
    if process.state is None and process.action is not None:
        return None
    if process.state is None and process.start is None:
        if process.named_policy is None:
            return None
        process.start = _START
        r.unknowns.add(_START)
        r.ranges[_START] = [linear.DISTRIBUTION(_START)]
    try:
        return chosen.closed(process.mean(inside))
    except _BeyondError:
        return None


def _take(process: _Process, clause: Tree, chosen: Arguments) -> bool:
    """Note what a script or a condition says of the process. False if it says something else."""
    r = process.reader
    left, sign, right = (
        clause.parts
        if clause.kind == "chain" and len(clause.parts) == 3
        else (clause, None, clause)
    )
    kind, time = r.usage.role(left), left.below
    if r.usage.is_policy(right) and (sign is None or sign.value == "sim"):
        process.named_policy = r.exactly(right, mdp.pi.sort)
        return True
    if sign is None and (
        clause.matches("constant", "dots") or clause.matches("name", "p", "P", "M", "tau")
    ):
        return not clause.scripts and "hat" not in clause.marks
    if left.kind == "call" and kind == mdp.A and sign is None:
        process.action = chosen.value(left, mdp.A)
        return process.state is not None
    if left.kind != "name" or kind is None or time is None:
        return False
    at = r.exactly(time, INTEGER)
    started = process.state is not None or process.action is not None
    later = steps_between(process.time, at) if started else 0
    if later is None or (later > 0 and (kind != mdp.S or sign is None or sign.value != "eq")):
        return False
    if later < 0:
        return process.state is not None  # the past has no say, once the state is given
    process.action = None if later else process.action
    if sign is not None and sign.value == "sim" and kind == mdp.S:
        process.time, process.start = at, r.exactly(right, mdp.V.sort)
        r.within(process.start, linear.DISTRIBUTION(process.start))
        return True
    if sign is not None and sign.value != "eq":
        return False
    averaging, r.averaging = r.averaging, r.averaging * (right.value.isupper() or sign is None)
    try:
        value = chosen.value(right, kind)
    finally:
        r.averaging = averaging
    process.time = at
    if kind == mdp.S:
        process.state = value
    else:
        process.action = value
    return True
