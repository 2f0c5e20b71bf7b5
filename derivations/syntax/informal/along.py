"""What the scripts and conditions of an expectation say of the trajectory that it is over."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...terms import INTEGER, REAL, Num, Term, Var, lam, linear, mdp, ops, substitute
from ...terms.sorts import sequence
from ...theories.trajectories import ACTIONS, STATES
from ..offsets import steps_between, tidied
from ..path_means import (
    PAID,
    Condition,
    Dynamics,
    UntranslatedError,
    comes_after,
    is_random,
    path_mean,
    return_from,
)
from .attempt import Attempt
from .by_stage import every_stage, policy_by_stage
from .indexing import BLANK, Arguments
from .trees import Tree, arguments, key, substituted

_RETURNS = Var("G", sequence(REAL))
_START = Var("mu_start", mdp.V.sort)
_RATES = ("alpha", "beta", "eta", "gamma", "lambda")  # sequences that are fixed in advance
_TIME = Var("t", INTEGER)


def start_law(r: Attempt) -> Term:
    """That of the first state, where the formula does not say."""
    r.unknowns.add(_START)
    r.ranges[_START] = [linear.DISTRIBUTION(_START)]
    return _START


def along_trajectory(
    r: Attempt, scripts: Sequence[Tree], given: Sequence[Tree], inside: Term
) -> Term | None:
    """None unless the law is that of a policy, from a state, a pair or a distribution."""
    term, law = _on_the_timeline(r, inside), _Law(r)
    if any(x.kind == "chain" and x.parts[0].matches("constant", "dots") for x in scripts):
        scripts = [x for x in scripts if x.kind != "name" or not r.usage.role(x)]  # s_0, … ∼ π
    # A_t = π(S_t) needs the value of S_t.
    clauses = sorted([*scripts, *given], key=lambda x: any(y.kind == "call" for y in x.parts))
    if term is None or not is_random(term) or not all(map(law.take, _without_rules(r, clauses))):
        return None
    if law.has_history:
        law.forget_the_past()
    if _may_vary(r, term, law.conditions) or not law.has_start(term):
        return None
    stages = r.known.stages
    model = [every_stage(r, x) if stages else x for x in (mdp.P, mdp.r)]
    dynamics = Dynamics(model[0], model[1], law.policy, stages.model if stages else None)
    try:
        # Dots stand for more conditions, which say nothing new only of what follows them all.
        if law.has_history and not all(comes_after(term, x.args[1]) for x, _ in law.conditions):
            return None
        found = law.chosen.closed(path_mean(term, law.conditions, dynamics))
    except UntranslatedError:
        return None
    inner = {v for value in r.bound.values() for v in value.free}
    inner.update(action for action, _ in law.chosen.choices)
    r.implied += [x for x in dynamics.needs if inner.isdisjoint(x.free) and not is_random(x)]
    return found


def _without_rules(r: Attempt, clauses: Sequence[Tree]) -> Iterator[Tree]:
    """For every t, `a_t ∼ π(·|s_t)` names the policy, and `s_{t+1} ∼ P(·|s_t,a_t)` says nothing."""
    rules = {x: found for x in clauses if (found := _rule(r, x)) is not None}
    others = (y for x in clauses if x not in rules for y in x.walk())
    fixed = {key(x) for x in others if x.kind == "name"} | {*r.bound}
    for clause in clauses:
        time = clause.parts[0].below if clause in rules else None
        runs = time is not None and {x.value for x in time.walk() if x.kind == "name"} - fixed
        yield rules[clause] if runs else clause


def _rule(r: Attempt, clause: Tree) -> Tree | None:
    """The name of the policy or of the model by which it draws one step."""
    if clause.kind != "chain" or len(clause.parts) != 3 or clause.parts[2].kind != "call":
        return None
    left, sign, (name, inside) = *clause.parts[:2], clause.parts[2].parts
    step = [x for x in arguments(inside) if x != BLANK and x != left]
    roles, time = [r.usage.role(x) for x in (*step, left)], step[0].below if step else None
    if sign.value not in ("sim", "eq") or time is None or any(x.below != time for x in step):
        return None
    name = name._replace(below=None) if r.known.stages and name.below == time else name
    if any(x.kind == "name" and x.value == time.value for s in name.scripts for x in s.walk()):
        return None
    if roles == [mdp.S, mdp.A] and left.below == time and r.usage.is_policy(name):
        return name
    follows = left.below == Tree("sum", "", (time, Tree("number", "1")))
    moves = roles == [mdp.S, mdp.A, mdp.S] and follows and sign.value == "sim"
    return name if moves and name.matches("name", "P", "p") else None


def _on_the_timeline(r: Attempt, term: Term) -> Term | None:
    """With rewards and returns by the step that earns them."""
    stages = r.known.stages
    values: dict[Var, Term] = {}
    for letter in r.usage.rewards:
        late = r.usage.late_rewards.get(letter, letter == "R")
        values[Var(letter, sequence(REAL))] = lam(_TIME, PAID(_TIME - 1 if late else _TIME))
    if _RETURNS in term.free:
        if "G" in r.known.own or ("values" in r.known.own and stages is None):
            return None
        values[_RETURNS] = lam(_TIME, return_from(_TIME, PAID, stages.model if stages else None))
    return substitute(term, values)


def _may_vary(r: Attempt, term: Term, conditions: Sequence[Condition]) -> bool:
    """Whether something that is not on the timeline may be random too."""
    numbers = (v for v in term.free if v.sort == sequence(REAL) and not is_random(v))
    if any(not v.name.startswith(_RATES) for v in numbers) or term.free & r.settled:
        return True
    fixed = {*r.bound.values(), *(value for _, value in conditions)}
    primed = {v for v in term.free if v.sort.is_index and "prime" in v.name} - fixed
    if primed and not any(x.op is ops.DELTA for x in term.subterms()):
        return True
    return any(v in r.unknowns and v.name.startswith(("⟦", "dots")) for v in term.free)


class _Law:
    def __init__(self, reader: Attempt) -> None:
        self.reader, self.chosen = reader, Arguments(reader)
        self.conditions: list[Condition] = []
        self.named: Tree | None = None
        self.values: dict[Tree, Tree] = {}  # of the states and actions, as they are written
        self.has_history = False

    def policy(self) -> Term:
        r, name = self.reader, self.named or Tree("name", "pi")
        if self.named is None and not r.usage.chain:
            r.guesses.append("no policy is named")
        return policy_by_stage(r, name) if r.known.stages else r.exactly(name, mdp.pi.sort)

    def take(self, clause: Tree) -> bool:
        """Note what a script or a condition says of the process. False if it says more."""
        r, related = self.reader, clause.kind == "chain" and len(clause.parts) == 3
        left, sign, right = clause.parts if related else (clause, Tree("sign"), clause)
        if r.usage.is_policy(right) and sign.value in ("", "sim"):
            agrees, self.named = self.named in (None, right), right
            return agrees
        if clause.matches("constant", "dots"):
            self.has_history = True
            return True
        if clause.matches("name", "p", "P", "M", "tau", *r.usage.models):
            return not clause.scripts and {*clause.marks} <= {"bold", "cal"}
        if clause.kind == "call" and r.usage.role(clause) == mdp.A and self.conditions:
            time = self.conditions[-1][0].args[1]
            self.conditions.append((ACTIONS(time), self.chosen.value(clause, mdp.A)))
            return True
        return left.kind == "name" and self._condition(left, sign.value, right)

    def _condition(self, left: Tree, sign: str, right: Tree) -> bool:
        r, kind = self.reader, self.reader.usage.role(left)
        if kind is None or left.below is None or left.above or {*left.marks} - {"bold"}:
            return False
        atom = (STATES if kind == mdp.S else ACTIONS)(tidied(r.exactly(left.below, INTEGER)))
        if sign == "sim" and kind == mdp.S:
            value = r.exactly(right, mdp.V.sort)
            r.within(value, linear.DISTRIBUTION(value))
        elif sign in ("", "eq"):
            for name, written in self.values.items():
                right = substituted(right, name, written)
            self.values[left] = right
            averaging, r.averaging = r.averaging, r.averaging * (right.value.isupper() or not sign)
            try:
                value = self.chosen.value(right, kind)
            finally:
                r.averaging = averaging
        else:
            return False
        self.conditions.append((atom, value))
        return True

    def forget_the_past(self) -> None:
        """Of s_0, …, s_t only the end has a say in what comes after."""
        late = [x for x in self.conditions if x[0].args[1].free]
        self.conditions = late or self.conditions

    def has_start(self, term: Term) -> bool:
        """With no condition, the process of a policy starts from an unknown distribution."""
        r = self.reader
        if not self.conditions and (self.named or Tree("name", "pi") in r.letters):
            first = Num(r.known.stages.lowest if r.known.stages else 0)
            self.conditions.append((STATES(first), start_law(r)))
        times = [atom.args[1] for atom, _ in self.conditions]
        numbered = any(
            x.op is ops.APPLY
            and is_random(x.args[0])
            and steps_between(Num(0), x.args[1]) is not None
            for x in term.subterms()
        )
        # s_0 under the condition s_t = s is in the past, for all that t may be 0.
        return bool(times) and not (numbered and all(time.free for time in times))
