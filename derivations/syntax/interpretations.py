"""Every sensible reading of a claim together with its givens."""

from collections.abc import Sequence
from typing import NamedTuple

from ..terms import Statement
from .choices import Choices, Doubt, Fork, each_way
from .names import STANDARD_NOTATION, Notation
from .scope import scope_for

_GENERAL = (Fork.EVERY_TERM, Fork.EVERY_ENTRY)


class Interpretation(NamedTuple):
    statement: Statement
    advice: str  # how to write this reading and no other
    follows_from: int | None  # the position of one with the same claim and weaker givens
    approximate: bool  # it holds a constant that is known only by bounds


def interpretations(
    claim: object,
    given: Sequence[object] = (),
    notation: Notation = STANDARD_NOTATION,
    *,
    infer: bool = False,
) -> list[Interpretation]:
    """The usual one first. Raises its `ReadError`.

    With `infer`, the claim may have symbols that nothing declares. They may stand for more than is
    known of them, so a counterexample then refutes nothing.
    """

    def stated(choices: Choices) -> Statement:
        scope = scope_for(claim, given, notation, choices)
        scope.infers = infer
        scope.reread_givens(claim)
        return scope.state(claim)

    ways: dict[Statement, Choices] = {}
    for choices, statement in each_way(stated):
        if not choices.remote:
            ways.setdefault(statement, choices)
    doubts = sorted({doubt for way in ways.values() for doubt in way.taken}, key=str)
    places = {way.taken: at for at, way in enumerate(ways.values())}
    found = []
    for statement, way in ways.items():
        particular = frozenset(doubt for doubt in way.taken if doubt[0] not in _GENERAL)
        found.append(
            Interpretation(
                statement,
                _advice(way, doubts),
                places.get(particular) if particular != way.taken else None,
                (Fork.CIRCLE, "") in way.taken,
            )
        )
    return found


def _advice(way: Choices, doubts: list[Doubt]) -> str:
    met = (doubt for doubt in doubts if doubt in way.met)
    return "; ".join(dict.fromkeys(x[0].other if x in way.taken else x[0].usual for x in met))
