"""The kernel: the only maker of theorems. It imports nothing but the terms and z3."""

from .axioms import AXIOMS, Axiom
from .limits import TooLarge
from .normalise import normal_form
from .reals import own_workspace
from .record import RECORD, ignore_record
from .rules import (
    KernelError,
    Theorem,
    arithmetic,
    assume,
    axiom,
    choice,
    congruence,
    counterexample_to,
    discharge,
    generalise,
    genuine,
    induction,
    instantiate,
    record_of,
    recorded,
    specialise,
)

__all__ = [
    "AXIOMS", "RECORD", "Axiom", "KernelError", "Theorem", "TooLarge", "arithmetic", "assume",
    "axiom", "choice", "congruence", "counterexample_to", "discharge", "generalise", "genuine",
    "ignore_record", "induction", "instantiate", "normal_form", "own_workspace", "record_of",
    "recorded", "specialise",
]  # fmt: skip
