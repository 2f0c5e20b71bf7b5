"""A formula with no document around it, as `prove` and `compare` are given."""

from __future__ import annotations

from collections.abc import Iterable

from ...terms import Var
from ...terms.model import Model
from ..choices import Choices
from ..names import Notation
from .attempt import Knowledge, Stages
from .inference import Understanding, links_of, understood
from .parsing import parse
from .reaching import grouped
from .survey import survey


def inferred(
    written: str, declared: Iterable[Var], notation: Notation, choices: Choices, model: Model
) -> Understanding:
    """Of a chain of relations, or of an expression. Raises `ReadError`."""
    tree = parse(written, notation, typeset="\\" in written)
    chain = tree.kind == "chain"
    signs = [sign.value for sign in tree.parts[1::2]] if chain else []
    sides = grouped(tree.parts[::2] if chain else [tree], choices, balanced={*signs} == {"eq"})
    usage = survey(sides)
    usage.chain, usage.estimates = False, True  # one formula says too little to doubt these
    known = Knowledge(usage, {(v.name, v.sort.is_sequence): v for v in declared})
    known.stages = Stages.of(model)
    if known.stages is not None:
        known.own = frozenset(["values", *usage.operators])
        usage.counters |= known.stages.letters
    return understood(links_of(sides, signs) if chain else sides[0], known)
