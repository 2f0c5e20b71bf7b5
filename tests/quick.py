"""The quick set is whatever is not marked `slow`."""

import pytest


def sampled(cases, every):
    """Cases of one argument for `parametrize`, of which the quick set has one in so many."""
    slow = pytest.mark.slow
    return [pytest.param(case, marks=slow if at % every else ()) for at, case in enumerate(cases)]
