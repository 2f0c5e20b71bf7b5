"""Check the mathematics of reinforcement-learning theory.

Each command of `derive` is a function here: `list`, `show`, `eval`, `verify`, `notes`, `prove`.
They are imported on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api.proving import prove, prove_batch
    from .api.solving import scaling, solve
    from .documents.checker import check
    from .documents.symbol_table import read
    from .marking.comparing import compare, compare_batch, review, review_batch
    from .marking.homework import autograder, grade, precheck, sheet
    from .publish.lecture_notes import notes
    from .publish.shelf import lectures
    from .publish.single_results import formula, show
    from .results.bound_values import bound_at as eval  # noqa: F401
    from .results.catalogue import list_results as list  # noqa: F401
    from .results.catalogue import result
    from .results.verification import Verification, VerificationError, verify
    from .runtime.errors import FalseKeyError, UsageError
    from .verdicts.verdict import Verdict

# `list` and `eval` are left out, so that `import *` does not hide Python's own.
__all__ = [
    "FalseKeyError", "UsageError", "Verdict", "Verification", "VerificationError", "autograder",
    "check", "compare", "compare_batch", "formula", "grade", "lectures", "notes", "precheck",
    "prove", "prove_batch", "read", "result", "review", "review_batch", "scaling", "sheet", "show",
    "solve", "verify",
]  # fmt: skip

_PLACES = {
    "FalseKeyError": "runtime.errors.FalseKeyError",
    "UsageError": "runtime.errors.UsageError",
    "Verdict": "verdicts.verdict.Verdict",
    "Verification": "results.verification.Verification",
    "VerificationError": "results.verification.VerificationError",
    "autograder": "marking.homework.autograder",
    "check": "documents.checker.check",
    "compare": "marking.comparing.compare",
    "compare_batch": "marking.comparing.compare_batch",
    "eval": "results.bound_values.bound_at",
    "formula": "publish.single_results.formula",
    "grade": "marking.homework.grade",
    "lectures": "publish.shelf.lectures",
    "list": "results.catalogue.list_results",
    "notes": "publish.lecture_notes.notes",
    "precheck": "marking.homework.precheck",
    "prove": "api.proving.prove",
    "prove_batch": "api.proving.prove_batch",
    "read": "documents.symbol_table.read",
    "result": "results.catalogue.result",
    "review": "marking.comparing.review",
    "review_batch": "marking.comparing.review_batch",
    "scaling": "api.solving.scaling",
    "sheet": "marking.homework.sheet",
    "show": "publish.single_results.show",
    "solve": "api.solving.solve",
    "verify": "results.verification.verify",
}


def __getattr__(name: str) -> Any:
    if name not in _PLACES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module, _, attribute = _PLACES[name].rpartition(".")
    return getattr(import_module(f".{module}", __name__), attribute)


def __dir__() -> Any:
    return sorted({*globals(), *_PLACES})
