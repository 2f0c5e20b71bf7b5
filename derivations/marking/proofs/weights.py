"""How much a step asks of a reader, measured by the ideas that its proof draws on.

The prover can rebuild small results from routine facts, so those count as the idea they serve.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from ... import library
from ...judge.decision import Grounds
from ...tactics import Lemma, Weight
from ...terms import ops
from ...terms.build import conjuncts


class Idea(NamedTuple):
    name: str
    weight: float


NORMS = Idea("the triangle inequality or the definition of the norm", 1)
AVERAGES = Idea("averaging by a stochastic matrix", 1)
SCALARS = Idea("rules for powers and logarithms", 0.5)
HYPOTHESIS = 0.5  # the weight of putting a value into a given that holds for all values
_SHARED_IDEAS = {Weight.TRIANGLE: NORMS, Weight.AVERAGING: AVERAGES}


def everything() -> tuple[Lemma, ...]:
    return library.LAST_TOPIC.lemmas


@cache
def _idea(lemma: Lemma) -> Idea | None:
    shared = next((idea for kind, idea in _SHARED_IDEAS.items() if kind in lemma.counts_as), None)
    if shared or lemma.routine:
        return shared
    if Weight.SCALAR_RULE in lemma.counts_as:
        return SCALARS
    identity = all(part.op is ops.EQ for part in conjuncts(lemma.conclusion))
    return Idea(lemma.title, 0.5 if identity else 1)


@cache
def _of_kind(kinds: Weight) -> tuple[Lemma, ...]:
    return tuple(lemma for lemma in everything() if lemma.counts_as & kinds)


def algebra() -> tuple[Lemma, ...]:
    """What goes without saying: signs, and that inverses exist."""
    return _of_kind(Weight.EVIDENT)


def definitions() -> tuple[Lemma, ...]:
    """That, and what a norm, a maximum and an absolute value are."""
    return _of_kind(Weight.EVIDENT | Weight.DEFINING)


@cache
def bounds() -> tuple[Lemma, ...]:
    """That, but for a norm being attained, from which the triangle inequality would follow."""
    return tuple(lemma for lemma in definitions() if _idea(lemma) is not NORMS)


@cache
def entrywise() -> tuple[Lemma, ...]:
    """Algebra, and what the absolute value of a vector is."""
    return (*algebra(), *(x for x in definitions() if x.name == "absolute-value-bounds"))


def ideas_in(grounds: Grounds) -> list[Idea]:
    """That an average does not enlarge a norm is one idea, though its proof opens the norm."""
    used = [instance.lemma for instance in grounds.lemmas]
    averages = any(_idea(lemma) is AVERAGES for lemma in used)
    kept = (x for x in used if not (averages and _idea(x) is NORMS and x in definitions()))
    return list(dict.fromkeys(filter(None, map(_idea, kept))))


def opens_a_norm_to_average(grounds: Grounds) -> bool:
    return {NORMS, AVERAGES} <= {_idea(instance.lemma) for instance in grounds.lemmas}


def weight(grounds: Grounds) -> float:
    general = any(hypothesis.op is ops.FORALL for hypothesis in grounds.hypotheses)
    return sum(idea.weight for idea in ideas_in(grounds)) + HYPOTHESIS * general


def moves(grounds: Grounds) -> int:
    """Its ideas, and besides: cancelling an inverse, and an estimate such as 1 - x ≤ exp(-x)."""
    used = {instance.lemma for instance in grounds.lemmas}
    others = (
        not used.isdisjoint(_of_kind(kind)) for kind in (Weight.CANCELLATION, Weight.ESTIMATE)
    )
    return len(ideas_in(grounds)) + sum(others)


def least_weight(grounds: Grounds, citable: Sequence[Lemma]) -> float:
    """A writer may cite a result that the prover rebuilds from its parts, unless it is barred."""
    used, parts = {each.lemma for each in grounds.lemmas}, set(_of_kind(Weight.HORIZON_PART))
    if not parts <= used or set(_of_kind(Weight.HORIZON_BOUND)).isdisjoint(citable):
        return weight(grounds) + (NORMS in map(_idea, used) and NORMS not in ideas_in(grounds))
    others = set(map(_idea, used - parts)) - {NORMS, AVERAGES}
    return 1 + sum(idea.weight for idea in filter(None, others))


def without(lemmas: Sequence[Lemma], ideas: Iterable[Idea]) -> tuple[Lemma, ...]:
    dropped = set(ideas)
    return tuple(lemma for lemma in lemmas if _idea(lemma) not in dropped)


@cache
def permitted(allowed: tuple[str, ...]) -> tuple[Lemma, ...]:
    """The named results, and the standard facts that rest on no other. Raises UnknownResult."""
    named = {result for name in allowed for result in library.find(name)}
    barred: set[Lemma] = set()
    for lemma in library.LAST_TOPIC.lemmas:
        if not lemma.routine and lemma not in named:
            rests_on_barred = bool(barred) and not barred.isdisjoint(lemma.cites)
            barred |= {lemma} if lemma.headline or rests_on_barred else set()
    return tuple(lemma for lemma in everything() if lemma not in barred)


@cache
def _foundations(lemma: Lemma) -> frozenset[Lemma]:
    """The numbered results on which it rests."""
    cited = lemma.cites if isinstance(lemma, library.Result) else []
    own = (each for each in cited if each.headline and not each.routine)
    return frozenset(own).union(*map(_foundations, cited))


def is_as_deep(lemma: Lemma, other: Lemma) -> bool:
    """Whether it rests on all that the other does, and so is no simpler a result."""
    return bool(_foundations(other)) and _foundations(lemma) >= _foundations(other)


def estimates(grounds: Grounds) -> bool:
    """Whether it uses an estimate such as 1 − x ≤ exp(−x), which no rearranging gives."""
    return any(Weight.ESTIMATE in instance.lemma.counts_as for instance in grounds.lemmas)


def needs_a_name(grounds: Grounds) -> bool:
    """Whether it draws on a result that a writer would mention, such as a contraction."""
    general = any(x.op is ops.FORALL and x.args[0].sort.domain.is_array for x in grounds.hypotheses)
    ideas = (x for x in ideas_in(grounds) if x not in (NORMS, AVERAGES, SCALARS))
    return general or estimates(grounds) or any(idea.weight >= 1 for idea in ideas)


def is_major(lemma: Lemma) -> bool:
    return not lemma.routine and _idea(lemma) is not SCALARS
