"""Places where a formula has a second sensible reading, and the search through all of them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum
from typing import TypeVar

from .faults import MAX_READINGS, ReadError

T = TypeVar("T")


class Fork(Enum):
    """A kind of doubt, with how to write its usual reading and how to write the other."""

    DENOMINATOR = "put the whole denominator in brackets", "write · or * after the denominator"
    LOGARITHM = "put the whole argument in brackets", "put the argument in brackets, as in log(n)"
    BY_ONE = "leave out the /1", "put the whole denominator in brackets"
    # Nobody is held to have meant this or a remote power, but nobody is marked down for them.
    LATER_FACTOR = "", "put the whole denominator in brackets"
    POWER = "put a space or · after the power", "put the whole exponent in braces"
    REMOTE_POWER = "", "put the whole exponent in braces"
    NORM = r"write \|x\|_\infty", r"write \|x\|_2"
    HAT = r"write Q_{\hat P, r, \gamma}", r"write Q_{\hat P, \hat r, \gamma}"
    REWARD_TIME = "write r(s_t, a_t) for the reward of step t", "write R_{t+1} for that reward"
    EXPONENT = "write a decimal, or a power of 10", "put spaces around the sign after e"
    BASE = "put the whole argument in brackets", "write the base as in log_2(n)"
    CIRCLE = "write an entry of the policy, as in π(a | s)", "write bounds on a letter of your own"
    FUNCTION = "write · or * before the bracket", "write the function out, or use a sequence x_k"
    ESCAPE = (
        "give the bound variable another letter",
        "put all that the operator covers in brackets",
    )
    BODY = (
        "put all that the operator covers in brackets",
        "put the operator and its body in brackets",
    )
    BOTH_BOUNDS = "state each range in full", "state each range in full"
    ONE_END = "give both ends of the range", r"name the set, as in x \in (-\infty, 1)"
    DEFINES = "state its range as well", "put the letter that is defined on the left"
    WHOLE = r"say that t \in \mathbb{N}_0", r"say that t \in [0, \infty)"
    EVERY_TERM = "make it a premise of the claim, with ⟹", r"begin the given with \forall"
    EVERY_ENTRY = "make it a premise of the claim, with ⟹", r"begin the given with \forall s, a"

    def __new__(cls, *_: str) -> Fork:
        member = object.__new__(cls)
        member._value_ = len(cls.__members__)  # two kinds with the same advice are still two
        return member

    def __init__(self, usual: str, other: str) -> None:
        self.usual, self.other = usual, other


# An author reads the same signs the same way throughout, so a doubt is known by its text.
Doubt = tuple[Fork, str]


class Choices:
    """One way through the doubts: those `taken` are read the other way, and the rest as usual."""

    def __init__(self, taken: frozenset[Doubt] = frozenset()) -> None:
        self.taken = taken
        self.met: dict[Doubt, None] = {}

    def other(self, fork: Fork, text: str = "") -> bool:
        self.met[fork, text] = None
        return (fork, text) in self.taken

    @property
    def remote(self) -> bool:
        return any(fork in (Fork.LATER_FACTOR, Fork.REMOTE_POWER) for fork, _ in self.taken)


def each_way(read: Callable[[Choices], T]) -> Iterator[tuple[Choices, T]]:
    """The usual reading, or its error; then every other that makes sense, the nearest first."""
    usual = Choices()
    yield usual, read(usual)
    ways = [usual]
    for way in ways:
        for doubt in list(way.met):
            taken = way.taken | {doubt}
            if any(taken == known.taken for known in ways):
                continue
            if len(ways) == MAX_READINGS:
                raise ReadError(f"this has more than {MAX_READINGS} readings: add brackets")
            ways.append(Choices(taken))
            with suppress(ReadError):
                yield ways[-1], read(ways[-1])
