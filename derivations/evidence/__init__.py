"""Evidence from instances: exact evaluation, cross-checks and counterexamples."""

from .construction import OwnMDP
from .counterexample import Counterexample
from .crosscheck import CrossCheck, Tally, cross_check
from .exact import Evaluation, Law, Recurrence, Sequence, Unknown, evaluate
from .refuter import Search, refute

__all__ = [
    "Counterexample", "CrossCheck", "Evaluation", "Law", "OwnMDP", "Recurrence", "Search",
    "Sequence", "Tally", "Unknown", "cross_check", "evaluate", "refute",
]  # fmt: skip
