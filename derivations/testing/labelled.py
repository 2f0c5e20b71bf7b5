"""A formula that a test takes from a paper. It is text, with its hypotheses and its place."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Labelled:
    """In LaTeX, with the paper's macros expanded."""

    formula: str
    given: tuple[str, ...]
    place: str

    def __str__(self) -> str:
        return self.formula


def unpacked(source: object, given: tuple[object, ...]) -> tuple[object, tuple[object, ...]]:
    """A paper's formula as text, with its hypotheses among the givens. Any other stays as it is."""
    if isinstance(source, Labelled):
        return source.formula, (*source.given, *(x for x in given if x not in source.given))
    return source, given


def origins(*sources: object) -> str:
    """Lines for a report, which say where its formulas are written."""
    return "".join(f"\n  from: {x.place}" for x in sources if isinstance(x, Labelled))
