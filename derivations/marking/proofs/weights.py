"""How much a step asks of a reader, measured by the ideas that its proof draws on.

The prover can rebuild small results from routine facts, so those count as the idea they serve.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from ... import library
from ...judge.decision import Grounds
from ...library import Result, convexity, tangents
from ...library.matrices import inverse_cancels
from ...tactics import Lemma
from ...terms import ops
from ...terms.build import conjuncts


class Idea(NamedTuple):
    name: str
    weight: float


NORMS = Idea("the triangle inequality or the definition of the norm", 1)
AVERAGES = Idea("averaging by a stochastic matrix", 1)
SCALARS = Idea("rules for powers and logarithms", 0.5)
HYPOTHESIS = 0.5  # the weight of putting a value into a given that holds for all values
_BY_NAME = (
    (NORMS, r"norm-attained|norm-at-an-entry|(reverse-|l[12]-|matrix-)?triangle.*"),
    (
        AVERAGES,
        r"(rows|weighted-sum|average|left-factor)-monotone|stochastic-(nonexpansive.*|norm)"
        r"|holder(-rows.*|-by-rows)?|operator-norm|policy-keeps-norm|between-extremes",
    ),
)
_SIGNS = re.compile(
    r"integers|square-root|.*-(sign|positive|nonnegative)|power-(at-most-one|of-e|congruent)"
)
_DEFINING = re.compile(
    r"(norm|maximum|absolute-value)-(bounds.*|attained|at-an-entry|norm)|l2-squared"
    r"|(vector|matrix)-norm-of-.*|entry-at-most-l[12]"
)
# With norms and averaging, these give ‖(I − γP^π)⁻¹ v‖ ≤ ‖v‖/(1 − γ).
_PARTS_OF_THE_HORIZON_BOUND = ("bellman-invertible.nonnegative", "bellman-invertible.row-sums")
_FIRST_BEYOND_SCALARS = "sum-nonnegative"


def everything() -> tuple[Lemma, ...]:
    return library.LAST_TOPIC.lemmas


@cache
def _ideas() -> dict[Lemma, Idea]:
    ideas, scalar = {}, True
    for topic in library.LAST_TOPIC.topics:
        for lemma in topic.own:
            scalar &= lemma.name != _FIRST_BEYOND_SCALARS
            named = next((i for i, names in _BY_NAME if re.fullmatch(names, lemma.name)), None)
            if named is not None:
                ideas[lemma] = named
            elif lemma.routine or lemma.name == "norm-bounds-entries":
                continue
            elif scalar:
                ideas[lemma] = SCALARS
            else:
                identity = all(part.op is ops.EQ for part in conjuncts(lemma.conclusion))
                ideas[lemma] = Idea(lemma.title, 0.5 if identity else 1)
    return ideas


@cache
def algebra() -> tuple[Lemma, ...]:
    """What goes without saying: signs, and that inverses exist."""
    return tuple(
        lemma
        for lemma in everything()
        if lemma.routine
        and lemma not in _ideas()
        and (_SIGNS.fullmatch(lemma.name) or lemma.name.endswith(("-invertible", "-stochastic")))
    )


@cache
def definitions() -> tuple[Lemma, ...]:
    """That, and what a norm, a maximum and an absolute value are."""
    own = [lemma for lemma in everything() if _DEFINING.fullmatch(lemma.name)]
    return tuple(lemma for lemma in everything() if lemma in own or lemma in algebra())


def ideas_in(grounds: Grounds) -> list[Idea]:
    found = (_ideas().get(instance.lemma) for instance in grounds.lemmas)
    return list(dict.fromkeys(filter(None, found)))


def weight(grounds: Grounds) -> float:
    general = any(hypothesis.op is ops.FORALL for hypothesis in grounds.hypotheses)
    return sum(idea.weight for idea in ideas_in(grounds)) + HYPOTHESIS * general


def moves(grounds: Grounds) -> int:
    """Its ideas, and besides: cancelling an inverse, and an estimate such as 1 - x ≤ exp(-x)."""
    used = {instance.lemma for instance in grounds.lemmas}
    estimates = not used.isdisjoint([*tangents.topic.own, *convexity.topic.own])
    return len(ideas_in(grounds)) + (inverse_cancels in used) + estimates


def least_weight(grounds: Grounds) -> float:
    """A writer may cite a result that the prover rebuilds from its parts."""
    used = {instance.lemma.name for instance in grounds.lemmas}
    if not used.issuperset(_PARTS_OF_THE_HORIZON_BOUND):
        return weight(grounds)
    rest = (each for each in grounds.lemmas if each.lemma.name not in _PARTS_OF_THE_HORIZON_BOUND)
    others = {_ideas().get(each.lemma) for each in rest} - {NORMS, AVERAGES}
    return 1 + sum(idea.weight for idea in filter(None, others))


def without(lemmas: Sequence[Lemma], ideas: Iterable[Idea]) -> tuple[Lemma, ...]:
    dropped = set(ideas)
    return tuple(lemma for lemma in lemmas if _ideas().get(lemma) not in dropped)


@cache
def permitted(allowed: tuple[str, ...]) -> tuple[Lemma, ...]:
    """The named results, and the standard facts that rest on no other. Raises UnknownResult."""
    named = {result for name in allowed for result in library.find(name)}
    barred: set[Lemma] = set()
    for lemma in everything():
        if isinstance(lemma, Result) and not lemma.routine and lemma not in named:
            rests_on_barred = bool(barred) and not barred.isdisjoint(lemma.cites)
            barred |= {lemma} if lemma.headline or rests_on_barred else set()
    return tuple(lemma for lemma in everything() if lemma not in barred)


def is_major(lemma: Lemma) -> bool:
    return not lemma.routine and _ideas().get(lemma, SCALARS) is not SCALARS
