"""Proof search and proof checking. All of it is untrusted: it proposes, and the kernel decides."""

from .budget import Budget, OutOfBudget
from .checking import ProofError, check_proof
from .lemmas import Instance, Lemma, when
from .script import Step, calc, have, induct, let, pick, suppose

__all__ = [
    "Budget", "Instance", "Lemma", "OutOfBudget", "ProofError", "Step", "calc", "check_proof",
    "have", "induct", "let", "pick", "suppose", "when",
]  # fmt: skip
