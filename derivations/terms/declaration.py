"""What is said of an operation besides its meaning: how it is written, and what kind it is.

The kernel and the exact evaluator read none of this. Other parts ask for a trait, and keep no
lists of operations.
"""

from enum import Flag
from typing import NamedTuple, TypeVar

from .nodes import Op, Term

AnyOp = TypeVar("AnyOp", bound=Op)


class Trait(Flag):
    NONE = 0
    NON_NEGATIVE = 1
    OPAQUE = 2  # linear reasoning cannot see into it, so equals are put for equals there
    NORM = 4 | NON_NEGATIVE | OPAQUE
    VALUE_FUNCTION = 8
    BACKUP = 16  # a Bellman operator
    OPTIMAL = 32  # it takes the best action
    STAGED = 64  # it is about the stages of a finite horizon
    PATH_MEAN = 128  # a mean over trajectories, which the prover restates with matrices
    SHORTHAND = 256  # the prover looks straight through it, at its body
    SEALED = 512  # a property whose "for all" the prover leaves to the lemmas about it


class Declaration(NamedTuple):
    spellings: tuple[str, ...] = ()  # as in `name(arguments)`; the first is printed
    words: str = ""  # a noun for a quantity; for a statement, what is said of its argument
    traits: Trait = Trait.NONE
    order: str = ""  # the subscript, if it is written as a norm


_DECLARED: dict[Op | None, Declaration] = {}
SPELLED: dict[str, Op] = {}


def declare(
    op: AnyOp, spellings: str = "", words: str = "", traits: Trait = Trait.NONE, order: str = ""
) -> AnyOp:
    """`spellings` are parted by spaces."""
    declaration = Declaration(tuple(spellings.split()), words, traits, order)
    if taken := [spelling for spelling in declaration.spellings if spelling in SPELLED]:
        raise ValueError(f"{taken[0]} is the spelling of {SPELLED[taken[0]]} already")
    _DECLARED[op] = declaration
    SPELLED.update(dict.fromkeys(declaration.spellings, op))
    return op


def about(op: Op | None) -> Declaration:
    return _DECLARED.get(op, Declaration())


def has(term: Term, *traits: Trait) -> bool:
    """Whether its outermost operation has any of these."""
    declared = _DECLARED.get(term.op)
    return declared is not None and any(trait in declared.traits for trait in traits)


def operations(*traits: Trait) -> list[Op]:
    """Those declared so far that have any of these."""
    return [op for op, said in _DECLARED.items() if op and any(x in said.traits for x in traits)]
