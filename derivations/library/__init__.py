"""The results, a file a topic, each topic building on the one before.

They are built in three stages, each when it is first needed. A statement about numbers alone needs
the topics up to `NUMBERS_TOPIC`. The prover needs those up to `TAGGED_TOPIC`, as no later lemma is
tagged for it. The notes need all, up to `LAST_TOPIC`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ..tactics import Lemma
from ..terms import BOOL, Statement, Term
from .recursions import topic as NUMBERS_TOPIC
from .topic import Result, Topic, UnknownResult

__all__ = [
    "LAST_TOPIC", "NUMBERS_TOPIC", "TAGGED_TOPIC", "Result", "Topic", "UnknownResult", "find",
    "is_about_numbers", "lemmas_for", "result", "results",
]  # fmt: skip

_LATER_STAGES = {"TAGGED_TOPIC": "tails", "LAST_TOPIC": "bandits"}


def _stage(name: str) -> Topic:
    if name not in _LATER_STAGES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f".{_LATER_STAGES[name]}", __name__).topic


if TYPE_CHECKING:
    TAGGED_TOPIC: Topic
    LAST_TOPIC: Topic
else:
    __getattr__ = _stage


def is_about_numbers(*terms: Term) -> bool:
    """Whether they speak only of numbers and of functions of numbers, such as sequences."""
    sorts = {part.sort for term in terms for part in term.subterms()}
    parts = (part for sort in sorts for part in sort.parts or [sort])
    return all(part.is_scalar or part == BOOL for part in parts)


def lemmas_for(statement: Statement) -> tuple[Lemma, ...]:
    """Every tagged lemma that the statement could call for."""
    if is_about_numbers(statement.claim, *statement.hypotheses):
        return NUMBERS_TOPIC.lemmas
    return _stage("TAGGED_TOPIC").lemmas


def results() -> list[Result]:
    """The headline results, in an order in which nothing is used before it is shown."""
    return _stage("LAST_TOPIC").results()


def find(name: str) -> list[Result]:
    """The result with this id, and its parts: `model-error` gives `model-error.a` and the rest."""
    return _stage("LAST_TOPIC").find(name)


def result(name: str) -> Result:
    """The result with exactly this id."""
    found = find(name)
    exact = [each for each in found if each.name == name.strip().lower()]
    if not exact:
        raise UnknownResult(f"{name} has parts: choose from {', '.join(r.name for r in found)}")
    return exact[0]
