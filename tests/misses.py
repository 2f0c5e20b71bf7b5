"""Known misses: cases on which `derive` abstains, though there is a right verdict."""

import pytest


class AbstainedError(AssertionError):
    pass


# It fails once the case is decided, rightly or wrongly.
known_miss = pytest.mark.xfail(reason="a known miss", raises=AbstainedError, strict=True)


def assert_decided(verdict, right):
    if verdict in ("open", "undecided"):
        raise AbstainedError(f"it is {verdict}, and should be {right}")
    assert verdict == right
