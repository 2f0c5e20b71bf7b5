"""Where the sides of a step are alike, proving it from the parts in which they differ.

c·max_s f(s) ≤ c·max_s g(s) comes down to f(s) ≤ g(s). A narrower goal may be false though the
step is true, so each is first tried on numbers.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, product

from ..kernel import assume, congruence, normal_form
from ..kernel.normalise import TRUE
from ..terms import BOOL, Lam, SortError, Term, fresh, lam, open_with, ops, unbind
from ..terms.build import iff
from .facts import Fact, for_all, known, supposing
from .lemmas import Instance, Lemma
from .matching import Bindings
from .views import as_universal, ascending

Plausible = Callable[[Term, tuple[Term, ...]], bool]  # a goal, and what has been supposed for it
Search = Callable[[Term, list[Fact]], Fact | None]  # a goal, and the same as facts
Split = tuple[list[Term], Callable[[tuple[Fact, ...]], Fact]]  # goals, and what their proofs give


@dataclass(frozen=True)
class Narrower:
    lemmas: Sequence[Lemma]
    taken: Sequence[Term]  # a new variable must differ from all in these
    plausible: Plausible
    search: Search

    def prove(self, goal: Term) -> Fact | None:
        """None also if the goal cannot be narrowed, as it has then been searched for already."""
        split = self._split(goal, ())
        return split and self._through(split, ())

    def _prove(self, goal: Term, supposed: tuple[Term, ...]) -> Fact | None:
        if normal_form(goal) is TRUE:
            return Fact(goal)
        if goal.op is ops.IMPLIES:
            premise, conclusion = goal.args
            found = self._prove(conclusion, (*supposed, premise))
            return found and supposing(premise, found)
        universal = as_universal(goal)
        if universal is not None and any(isinstance(arg, Lam) for arg in goal.args):
            variable, entry = unbind(universal.args[0], [goal, *self.taken, *supposed])
            found = self._prove(entry, supposed)
            return found and for_all(variable, found).giving(goal)
        if split := self._split(goal, supposed):
            return self._through(split, supposed)
        return self.search(goal, [known(assume(premise)) for premise in supposed])

    def _through(self, split: Split, supposed: tuple[Term, ...]) -> Fact | None:
        goals, conclude = split
        proofs = []
        for goal in goals:
            if (found := self._prove(goal, supposed)) is None:
                return None
            proofs.append(found)
        return conclude(tuple(proofs))

    def _split(self, goal: Term, supposed: tuple[Term, ...]) -> Split | None:
        for goals, conclude in chain(_by_congruence(goal), self._by_lemmas(goal)):
            if all(normal_form(each) is TRUE or self.plausible(each, supposed) for each in goals):
                return goals, conclude
        return None

    def _by_lemmas(self, goal: Term) -> Iterator[Split]:
        shapes = [goal, ops.EQ(*goal.args[::-1])] if goal.op is ops.EQ else [ascending(goal)]
        for lemma, shape in product(self.lemmas, shapes):
            if bindings := Bindings().matching(lemma.conclusion, shape):
                instance = Instance(lemma, bindings)
                conclude = partial(Fact, goal, (), rule=instance.theorem, instance=instance)
                yield instance.parts[0], conclude


def _by_congruence(goal: Term) -> Iterator[Split]:
    """f(a, b) = f(c, d) because a = c and b = d."""
    if goal.op is not ops.EQ:
        return
    left, right = goal.args
    if left.op is None or left.op is not right.op or left.op is ops.CHOOSE:
        return
    pairs = list(zip(left.args, right.args, strict=False))
    if len(left.args) != len(right.args) or any(_has_truth_value(old) for old, _ in pairs):
        return
    changed = [place for place, (old, new) in enumerate(pairs) if old != new]
    try:
        goals = [ops.EQ(*pairs[place]) for place in changed]
        steps = tuple(_one_argument(left, right, place) for place in changed)
    except SortError:
        return
    if goals and left.over == right.over:
        yield goals, lambda proofs: Fact(goal, parents=(*proofs, *steps))


def _has_truth_value(term: Term) -> bool:
    return BOOL in (term.sort, *term.sort.parts)


def _one_argument(left: Term, right: Term, place: int) -> Fact:
    """That one argument may be replaced, once those before it have been."""
    old, new = left.args[place], right.args[place]
    hole = fresh("x", old.sort if old.sort.accepts(new.sort) else new.sort, [left, right])
    filling: Term = hole
    if isinstance(old, Lam):  # a binder must be given a function that is written out
        variable = fresh(old.name, old.sort.domain, [hole])
        filling = lam(variable, hole(variable))
    changing = left.with_args((*right.args[:place], filling, *left.args[place + 1 :]))
    context = lam(hole, ops.EQ(left, changing))
    same = iff(open_with(context, old), open_with(context, new))
    return Fact(same, (ops.EQ(old, new),), rule=partial(congruence, context, old, new))
