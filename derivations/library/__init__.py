"""The results, a file a topic, each topic building on the one before.

The prover needs only the topics up to `TAGGED_TOPIC`, as no later lemma is tagged for it. The rest,
up to `LAST_TOPIC`, are built when they are first asked for.
"""

from typing import TYPE_CHECKING

from .tails import topic as TAGGED_TOPIC
from .topic import Result, Topic, UnknownResult

__all__ = [
    "LAST_TOPIC", "TAGGED_TOPIC", "Result", "Topic", "UnknownResult", "find", "result", "results",
]  # fmt: skip


def _last_topic() -> Topic:
    from .bandits import topic

    return topic


if TYPE_CHECKING:
    LAST_TOPIC: Topic
else:

    def __getattr__(name: str) -> Topic:
        if name != "LAST_TOPIC":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return _last_topic()


def results() -> list[Result]:
    """The headline results, in an order in which nothing is used before it is shown."""
    return _last_topic().results()


def find(name: str) -> list[Result]:
    """The result with this id, and its parts: `model-error` gives `model-error.a` and the rest."""
    return _last_topic().find(name)


def result(name: str) -> Result:
    """The result with exactly this id."""
    found = find(name)
    exact = [each for each in found if each.name == name.strip().lower()]
    if not exact:
        raise UnknownResult(f"{name} has parts: choose from {', '.join(r.name for r in found)}")
    return exact[0]
