"""Statements about sampled data, tried on runs of the real estimators and algorithms.

Nothing here is exact: what it finds is an alarm, and never a refutation.
"""

from .sources import needs_runs
from .testing import Findings, try_on_runs

__all__ = ["Findings", "needs_runs", "try_on_runs"]
