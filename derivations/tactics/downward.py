"""Proving a goal about one stage of a finite horizon, by induction from the last stage down."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from ..kernel import induction
from ..terms import INTEGER, SortError, Term, Var, as_term, fresh, linear, ops
from ..terms.binding import substitute
from ..terms.build import all_of, forall, implies
from ..theories.horizon import CHAIN, TOTAL, VALUES
from .facts import Fact, InductionFact, for_all, specialised
from .views import offset_of, shifted, value_of

Attempt = Callable[[Term, list[Fact]], Fact | None]  # a goal, and further facts
Plausible = Callable[[Term], bool]


class Descent(NamedTuple):
    """A statement about any stage, to be shown from `top` down to `bottom`."""

    stage: Var
    statement: Term
    bottom: Term
    top: Term

    def at(self, stage: Term) -> Term:
        return substitute(self.statement, {self.stage: stage})

    def for_all(self, body: Term, top: Term) -> Term:
        within = all_of(self.stage >= self.bottom, self.stage <= top)
        return forall(self.stage, implies(within, body))


def by_descent(
    goal: Term, taken: Sequence[Term], attempt: Attempt, plausible: Plausible
) -> Fact | None:
    """A new variable must differ from those that are `taken`."""
    hopeless: set[Term] = set()
    for descent in _descents(goal, taken):
        stage, top = descent.stage, descent.top
        if descent.statement in hopeless or not plausible(descent.for_all(descent.statement, top)):
            continue
        onwards = implies(descent.at(stage + 1), descent.statement)
        base = attempt(descent.at(top), [])
        step = base and attempt(descent.for_all(onwards, shifted(top, -1)), [])
        if base and not step:  # an earlier base would not help it
            hopeless.add(descent.statement)
        if base and step and (found := attempt(goal, [_concluded(descent, base, step)])):
            return found
    return None


def _concluded(descent: Descent, base: Fact, step: Fact) -> Fact:
    """The statement at the bottom. The kernel's induction counts the stages that are left."""
    left = fresh("k", INTEGER, [step.formula, descent.statement])
    now = descent.top - left
    so_far = implies(now >= descent.bottom, descent.at(now))
    onwards = implies((left >= 0) & so_far, substitute(so_far, {left: left + 1}))
    each = for_all(left, Fact(onwards, parents=(specialised(step, now - 1),)))
    always = forall(left, implies(left >= 0, so_far))
    rule = partial(induction, left, as_term(0), so_far)
    whole = InductionFact(always, (), (base, each), rule)
    reached = specialised(whole, descent.top - descent.bottom)
    return Fact(descent.at(descent.bottom), (descent.bottom <= descent.top,), (reached,))


def _stage_of(term: Term) -> int | None:
    """Which of its arguments is the stage at which it starts."""
    return -1 if term.op in (*VALUES.values(), TOTAL) else 2 if term.op is CHAIN else None


def _descents(goal: Term, taken: Sequence[Term]) -> Iterator[Descent]:
    staged = [(x, at) for x in goal.subterms() if (at := _stage_of(x)) and not x.loose]
    starts = [x.args[at] for x, at in staged]
    if not starts:
        return
    bottom = min(starts, key=offset_of)
    ends = [
        *dict.fromkeys(x.args[3] if x.op is CHAIN else shifted(x.args[3], 1) for x, _ in staged)
    ]
    tops = [*ends, *(shifted(end, -1) for end in ends[:1])]
    stage = fresh("j", INTEGER, [goal, *taken])
    with suppress(SortError):
        general = _everywhere(_moved(goal, bottom, stage))
        counts_down = _by_stages_left(general, stage, stage) != general
        shapes = dict.fromkeys([_by_stages_left(general, ends[0], stage), general][counts_down:])
        yield from (Descent(stage, shape, bottom, top) for shape in shapes for top in tops)


def _moved(term: Term, bottom: Term, stage: Var) -> Term:
    """With any stage for the one at which it starts."""
    if isinstance(bottom, Var):
        return substitute(term, {bottom: stage})
    args = [_moved(arg, bottom, stage) for arg in term.args]
    indexed = term.op is ops.APPLY and term.args[0].sort.is_sequence
    at = 1 if indexed else 0 if term.op is ops.SUM_RANGE else _stage_of(term)
    if at is not None and not args[at].loose and value_of(args[at] - bottom) in (0, 1):
        args[at] = shifted(stage, int(value_of(args[at] - bottom) or 0))
    return term.with_args(tuple(args))


def _by_stages_left(term: Term, end: Term, stage: Var) -> Term:
    """A bound in terms of the horizon, with the number of stages that are left in its place."""
    if isinstance(term, Var):
        return end - stage if term in end.free else term
    if _stage_of(term) or term.op is ops.SUM_RANGE or (term.args and term.args[0].sort.is_sequence):
        return term
    return term.with_args(tuple(_by_stages_left(arg, end, stage) for arg in term.args))


def _everywhere(statement: Term) -> Term:
    """For every state and action, in place of one or of a mean over them."""
    for mean in [x for x in statement.subterms() if x.op is linear.DOT and not x.loose]:
        weights, values = mean.args
        if isinstance(weights, Var):
            statement = statement.xreplace({mean: values(Var("s", weights.sort.domain))})
    for index in sorted((v for v in statement.free if v.sort.is_index), key=str):
        statement = forall(index, statement)
    return statement
