"""Regression tests for bounds: assertions for pytest, a lock file, and documents as tests.

The hooks are in `pytest_derive`. Nothing here is imported until it is used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .assertions import assert_equivalent, assert_no_looser, assert_proved, assert_refuted
    from .functions import assert_computes
    from .lock import Lock
    from .papers import from_paper

__all__ = [
    "Lock", "assert_computes", "assert_equivalent", "assert_no_looser", "assert_proved",
    "assert_refuted", "from_paper",
]  # fmt: skip

_MODULES = {"Lock": "lock", "assert_computes": "functions", "from_paper": "papers"}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES.get(name, 'assertions')}", __name__), name)
