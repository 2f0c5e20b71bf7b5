"""The exact evaluator. It is trusted: an instance refutes a statement only on its word."""

from .evaluation import Evaluation, Unknown, evaluate, testable
from .infinite import Law, Recurrence, Sequence

__all__ = ["Evaluation", "Law", "Recurrence", "Sequence", "Unknown", "evaluate", "testable"]
