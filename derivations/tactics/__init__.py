"""Proof search and proof checking. All of it is untrusted: it proposes, and the kernel decides."""

from .budget import Budget, OutOfBudget
from .checking import ProofError, check_proof
from .lemmas import Instance, Lemma, Proposals, Proposer, Trigger, Weight, if_stated, when
from .script import (
    Calc,
    Proof,
    Reason,
    Reasons,
    Step,
    calc,
    for_any,
    have,
    induct,
    let,
    pick,
    suppose,
)

__all__ = [
    "Budget",
    "Calc",
    "Instance",
    "Lemma",
    "OutOfBudget",
    "Proof",
    "ProofError",
    "Proposals",
    "Proposer",
    "Reason",
    "Reasons",
    "Step",
    "Trigger",
    "Weight",
    "calc",
    "check_proof",
    "for_any",
    "have",
    "if_stated",
    "induct",
    "let",
    "pick",
    "suppose",
    "when",
]  # fmt: skip
