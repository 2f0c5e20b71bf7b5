"""Assertions on statements and bounds. A formula is text, a term, or plain SymPy."""

import textwrap
from collections.abc import Iterable

from ..api.proving import prove
from ..runtime.options import TIMEOUT, several
from .asking import Asker
from .labelled import origins, unpacked
from .meaning import compare
from .standing import Contrast, Reply
from .stated_bounds import StatedBound, read_together

__tracebackhide__ = True


def assert_proved(
    claim: object,
    given: Iterable[object] = (),
    *,
    accept_evidence: bool = False,
    seed: int = 0,
    timeout: float = TIMEOUT,
) -> None:
    """With `accept_evidence`, an open claim passes if it held on every instance that was tried."""
    answer = Reply.of(prove(*unpacked(claim, several(given)), seed=seed, timeout=timeout))
    if not answer.holds(accept_evidence):
        raise AssertionError(answer.complaint + origins(claim))


def assert_refuted(
    claim: object, given: Iterable[object] = (), *, seed: int = 0, timeout: float = TIMEOUT
) -> None:
    """Only a counterexample that was confirmed exactly will do."""
    verdict = prove(*unpacked(claim, several(given)), seed=seed, timeout=timeout)
    if verdict.verdict != "refuted":
        raise AssertionError(f"expected a counterexample, but it is {verdict!r}{origins(claim)}")


def assert_equivalent(
    bound: object,
    other: object,
    given: Iterable[object] = (),
    *,
    accept_evidence: bool = False,
    seed: int = 0,
    timeout: float = TIMEOUT,
) -> None:
    """Each is an expression, a statement, or a library result, whose givens then hold for both."""
    first, second = read_together([bound, other], given)
    found = compare(Asker(seed, timeout), first, second)
    _require(first, second, found, found.equivalent, accept_evidence, origins(bound, other))


def assert_no_looser(
    bound: object,
    than: object,
    given: Iterable[object] = (),
    *,
    accept_evidence: bool = False,
    seed: int = 0,
    timeout: float = TIMEOUT,
) -> None:
    """A bare expression is an upper bound. Of two sample sizes `n >= …`, the smaller is tighter."""
    first, second = read_together([bound, than], given)
    found = compare(Asker(seed, timeout), first, second)
    _require(first, second, found, found.no_looser, accept_evidence, origins(bound, than))


def _require(
    first: StatedBound,
    second: StatedBound,
    found: Contrast,
    answer: Reply,
    accept_evidence: bool,
    places: str,
) -> None:
    if not answer.holds(accept_evidence):
        raise AssertionError(
            f"the first bound, against the second, is {found.headline}\n"
            f"  first:  {first.term}\n  second: {second.term}{places}\n"
            + textwrap.indent(answer.complaint, "  ")
        )
