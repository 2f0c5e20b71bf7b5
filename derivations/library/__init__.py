"""The results, a file a topic. `support` has the standard facts that they and the prover need.

Three collections are built, each when it is first needed: `NUMBERS_TOPIC` for a statement about
numbers alone, `TAGGED_TOPIC` for the prover, and `LAST_TOPIC`, which is the whole library.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ..tactics import Lemma
from ..terms import BOOL, Statement, Term
from .contents import about_numbers, for_the_prover, whole
from .subjects import unneeded
from .topic import Result, Topic, UnknownResult

__all__ = [
    "LAST_TOPIC", "NUMBERS_TOPIC", "TAGGED_TOPIC", "Result", "Topic", "UnknownResult", "find",
    "is_about_numbers", "lemmas_for", "result", "results",
]  # fmt: skip

_BUILDERS: dict[str, Callable[[], Topic]] = {
    "NUMBERS_TOPIC": about_numbers,
    "TAGGED_TOPIC": for_the_prover,
    "LAST_TOPIC": whole,
}


def _collection(name: str) -> Topic:
    if name not in _BUILDERS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _BUILDERS[name]()


if TYPE_CHECKING:
    NUMBERS_TOPIC: Topic
    TAGGED_TOPIC: Topic
    LAST_TOPIC: Topic
else:
    __getattr__ = _collection


def is_about_numbers(*terms: Term) -> bool:
    """Whether they speak only of numbers and of functions of numbers, such as sequences."""
    sorts = {part.sort for term in terms for part in term.subterms()}
    parts = (part for sort in sorts for part in sort.parts or [sort])
    return all(part.is_scalar or part == BOOL for part in parts)


def lemmas_for(statement: Statement) -> tuple[Lemma, ...]:
    """Every tagged lemma that the statement could call for."""
    if is_about_numbers(statement.claim, *statement.hypotheses):
        return about_numbers().lemmas
    return for_the_prover(unneeded(statement)).lemmas


def results() -> list[Result]:
    """The headline results, in an order in which nothing is used before it is shown."""
    return whole().results()


def find(name: str) -> list[Result]:
    """The result with this id, and its parts: `model-error` gives `model-error.a` and the rest."""
    return whole().find(name)


def result(name: str) -> Result:
    """The result with exactly this id."""
    found = find(name)
    exact = [each for each in found if each.name == name.strip().lower()]
    if not exact:
        raise UnknownResult(f"{name} has parts: choose from {', '.join(r.name for r in found)}")
    return exact[0]
