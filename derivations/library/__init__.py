"""The results, a file a topic, each topic building on the one before."""

from .tails import topic as LAST_TOPIC
from .topic import Result, Topic, UnknownResult

__all__ = ["LAST_TOPIC", "Result", "Topic", "UnknownResult", "find", "result", "results"]


def results() -> list[Result]:
    """The headline results, in an order in which nothing is used before it is shown."""
    return LAST_TOPIC.results()


def find(name: str) -> list[Result]:
    """The result with this id, and its parts: `model-error` gives `model-error.a` and the rest."""
    return LAST_TOPIC.find(name)


def result(name: str) -> Result:
    """The result with exactly this id."""
    found = find(name)
    exact = [each for each in found if each.name == name.strip().lower()]
    if not exact:
        raise UnknownResult(f"{name} has parts: choose from {', '.join(r.name for r in found)}")
    return exact[0]
