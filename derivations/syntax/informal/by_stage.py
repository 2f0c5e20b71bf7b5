"""The symbols of a finite-horizon model, where a text has one: V_h^π, P_h, r_h and π_h."""

from __future__ import annotations

from ...terms import INTEGER, Num, Term, Var, lam, linear, mdp, open_with
from ...terms.build import all_of, forall, implies
from ...terms.model import RANGES
from ...terms.standard import P_hat
from ...theories import horizon
from ..names import Name
from ..offsets import steps_between, tidied
from .attempt import Attempt
from .trees import Tree, items, key

_STAGE = Var("stage", INTEGER)


def is_stage(r: Attempt, script: Tree) -> bool:
    stages = r.known.stages
    if stages is None or script.kind == "number":
        return stages is not None and script.value.isdigit()
    names = [x for x in script.walk() if x.kind == "name"]
    counts = [key(x) in r.bound and r.bound[key(x)].sort == INTEGER for x in names]
    known = all(bound or x.value in stages.letters for x, bound in zip(names, counts, strict=True))
    return bool(names) and known and (r.usage.is_count(script) or all(counts))


def _stage(r: Attempt, script: Tree, beyond: int = 0) -> Term:
    """That it is a stage, or at most so far `beyond` the last, is taken for granted."""
    stages, time = r.known.stages, tidied(r.exactly(script, INTEGER))
    assert stages is not None
    r.implied.append(stages.model.given)
    r.guesses += filter(None, [stages.guess])
    if time.free.isdisjoint(v for value in r.bound.values() for v in value.free):
        first, end = Num(stages.lowest), tidied(stages.model.last + beyond)
        r.implied += [time >= first] * (steps_between(first, time) is None)
        r.implied += [time <= end] * (steps_between(time, end) is None)
        if isinstance(time, Num) and time.value < stages.lowest:
            r.guesses.append(f"the stages seem to be counted from {stages.lowest}")
    return time


def every_stage(r: Attempt, usual: Var) -> Term:
    """P, r or an estimate, as a sequence."""
    assert r.known.stages is not None
    steady = usual.name[0] in r.known.stages.steady
    return lam(_STAGE, usual) if steady else horizon.STAGED[usual.name]


def at_stage(r: Attempt, usual: Var, script: Tree | None) -> Term:
    if script is not None:
        return open_with(every_stage(r, usual), _stage(r, script))
    if r.known.stages is not None and usual.name[0] not in r.known.stages.steady:
        r.guesses.append(f"{usual.name[0]} has no stage here")
    return usual


def _standard_policy(r: Attempt, name: Tree) -> Var | None:
    hat, star = "hat" in name.marks, "star" in name.marks
    if name.scripts or {*name.marks} - {"hat", "star", "prime"} or name.value != "pi":
        return None
    found = horizon.STAGED.get(str(Name("pi", "hat" * hat, star, name.marks.count("prime"))))
    if found is not None and star:
        assert r.known.stages is not None
        stage, last = horizon.h, r.known.stages.model.last
        best = mdp.GREEDY(found(stage), _value(r, "Q", stage, None, hat))
        within = all_of(stage >= r.known.stages.lowest, stage <= last)
        r.ranges[found] = [*RANGES[found], forall(stage, implies(within, best))]
    return found


def policy_at_stage(r: Attempt, name: Tree) -> Term | None:
    """π_h, if that is a stage of a standard policy."""
    stages = r.known.stages
    if stages is None or name.below is None or not is_stage(r, name.below):
        return None
    found = _standard_policy(r, name._replace(below=None))
    return None if found is None else found(_stage(r, name.below))


def policy_by_stage(r: Attempt, name: Tree) -> Term:
    """A policy that is named without a stage, as in V^π_h, as a sequence."""
    assert r.known.stages is not None
    if "pi" in r.known.stages.steady and "star" not in name.marks:
        return lam(_STAGE, r.exactly(name, mdp.pi.sort))
    if (found := _standard_policy(r, name)) is not None:
        return found
    letter = Tree("name", "stage")
    below = Tree("list", "", (*items(name.below), letter)) if name.below else letter
    with r.binding({key(letter): _STAGE}):
        policy = r.exactly(name._replace(below=below), mdp.pi.sort)
        r.within(policy, linear.STOCHASTIC(policy))
    return lam(_STAGE, policy)


def _value(r: Attempt, letter: str, stage: Term, policy: Term | None, hat: bool) -> Term:
    assert r.known.stages is not None
    model, parts = r.known.stages.model, (P_hat if hat else mdp.P, mdp.r)
    given = *(every_stage(r, x) for x in parts), model.discount, model.last
    return horizon.VALUES[letter, policy is None](*given, *filter(None, [policy]), stage)


def value_at_stage(r: Attempt, letter: str, script: Tree, policy: Tree | None, hat: bool) -> Term:
    """That of a policy, or else the optimal one."""
    if hat:
        r.guesses.append("a hat is taken to mean estimated transitions, with the true rewards")
    followed = None if policy is None else policy_by_stage(r, policy)
    return _value(r, letter, _stage(r, script, beyond=1), followed, hat)
