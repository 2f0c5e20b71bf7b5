"""Check the mathematics of reinforcement-learning theory.

Each command of `derive` is a function here: `list`, `show`, `eval`, `verify`, `notes`, `prove`.
They are imported on first use, so that importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .catalogue import list_results as list  # noqa: F401
    from .catalogue import result
    from .comparing import compare, compare_batch, review, review_batch
    from .documents.checking import check
    from .errors import UsageError
    from .homework import FalseKeyError, autograder, grade, sheet
    from .proving import prove, prove_batch
    from .publish import formula, notes, show
    from .solving import scaling, solve
    from .values import bound_at as eval  # noqa: F401
    from .verdict import Verdict
    from .verification import Verification, VerificationError, verify

# `list` and `eval` are left out, so that `import *` does not hide Python's own.
__all__ = [
    "FalseKeyError", "UsageError", "Verdict", "Verification", "VerificationError", "autograder",
    "check", "compare", "compare_batch", "formula", "grade", "notes", "prove", "prove_batch",
    "result", "review", "review_batch", "scaling", "sheet", "show", "solve", "verify",
]  # fmt: skip

_PLACES = {
    "FalseKeyError": "homework.FalseKeyError",
    "UsageError": "errors.UsageError",
    "Verdict": "verdict.Verdict",
    "Verification": "verification.Verification",
    "VerificationError": "verification.VerificationError",
    "autograder": "homework.autograder",
    "check": "documents.checking.check",
    "compare": "comparing.compare",
    "compare_batch": "comparing.compare_batch",
    "eval": "values.bound_at",
    "formula": "publish.formula",
    "grade": "homework.grade",
    "list": "catalogue.list_results",
    "notes": "publish.notes",
    "prove": "proving.prove",
    "prove_batch": "proving.prove_batch",
    "result": "catalogue.result",
    "review": "comparing.review",
    "review_batch": "comparing.review_batch",
    "scaling": "solving.scaling",
    "sheet": "homework.sheet",
    "show": "publish.show",
    "solve": "solving.solve",
    "verify": "verification.verify",
}


def __getattr__(name: str) -> Any:
    if name not in _PLACES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module, _, attribute = _PLACES[name].rpartition(".")
    return getattr(import_module(f".{module}", __name__), attribute)


def __dir__() -> Any:
    return sorted({*globals(), *_PLACES})
