"""Snapshots by meaning: a bound may be rewritten, and may not change."""

import hashlib
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..runtime.errors import UsageError
from ..runtime.options import TIMEOUT, several
from ..syntax import ReadError
from ..terms import BOOL, Statement
from ..verdicts.prose import listed
from . import entries
from .asking import Asker
from .entries import Entry
from .labelled import origins, unpacked
from .meaning import compare, further_hypotheses
from .standing import Standing
from .stated_bounds import StatedBound, as_result, read_entry, read_together

if TYPE_CHECKING:
    import pytest

# A lock file of 0.1.0 may name axioms that are now proved or restated, from these.
_MEANS = "expectation-constant expectation-linear integrable markov"
_SUMS = f"""{_MEANS} borel-functions iid-independent iid-moments iid-range independent-product
    integer-power martingale-orthogonal range-sum"""
_TAILS = f"{_SUMS} exp-sum exp-taylor floor logarithm probability-extremes probability-monotone"
_GROUNDS = {
    "empirical-mean": "empirical-draws",
    "exp-tangent": "exp-sum exp-taylor",
    "hoeffding": _TAILS,
    "iid-product": _SUMS,
    "iid-range": "integrable",
    "iid-variance": _SUMS,
    "l1-concentration": f"{_TAILS} bounded-differences empirical-draws square-root sum-nonnegative",
    "markov": "integrable",
    "expectation-constant": "integrable",
    "expectation-linear": "integrable",
    "union-bound": f"""{_MEANS} probability-additive probability-extremes probability-monotone
        sum-nonnegative""",
}

Fault = tuple[str, str]  # the kind of change, and its details

__tracebackhide__ = True
_ADVICE = "If that is meant, run pytest --derive-update."


class Lock:
    """With `update`, a check records its bound where it would have failed.

    `memory` keeps which entries have passed, so that no proof is repeated until something changes.
    """

    def __init__(
        self, path: Path, update: bool = False, memory: "pytest.Cache | None" = None
    ) -> None:
        self.path, self._update, self._memory = path, update, memory
        self.updates: list[str] = []
        self._checked: dict[str, Entry] = {}

    @cached_property
    def _entries(self) -> dict[str, Entry]:
        return entries.load(self.path)

    def check(
        self,
        name: str,
        bound: object,
        given: Iterable[object] = (),
        *,
        accept_evidence: bool = False,
        seed: int = 0,
        timeout: float = TIMEOUT,
    ) -> None:
        """The bound is an expression, a statement or a library result, and means what is locked."""
        if not isinstance(name, str) or not name.strip():
            raise UsageError(f"a locked bound needs a name, not {name!r}")
        judge, given, locked = Asker(seed, timeout), several(given), self._entries.get(name)
        place, (bound, given) = origins(bound), unpacked(bound, given)
        key = f"derive/lock/{hashlib.sha256(name.encode()).hexdigest()[:16]}"
        seal = _seal(bound, given, locked, accept_evidence)
        memory = None if self._update or seal is None else self._memory
        if memory is not None and memory.get(key, None) == seal:
            return
        (new,), result = read_together([bound], given), as_result(bound)
        if locked is None and not self._update:
            raise AssertionError(f"{name} is not in {self.path.name}: run pytest --derive-update")
        now, faults = new.entry(), list[Fault]()
        rewritten = locked is not None and locked.wording != now.wording
        if locked is not None and rewritten:
            faults += _changes_of_meaning(judge, new, locked, accept_evidence)
        # What is equivalent to a proved statement is proved, whatever the search would make of it.
        settled = result is None and rewritten and not faults
        if result is not None:
            now = replace(now, axioms=tuple(sorted(result.proof.axioms)))
        elif self._update or (locked and locked.axioms is not None and not settled):
            now = replace(now, axioms=_axioms(judge, new))
        if locked is not None and not settled:
            faults += _changes_of_proof(now, locked)
        if self._update:
            self._record(name, now, faults)
        elif faults:
            details = textwrap.indent("\n".join(detail for _, detail in faults), "  ")
            raise AssertionError(
                f"{name} has changed: {_kinds(faults)}\n{details}{place}\n{_ADVICE}"
            )
        elif memory is not None:
            memory.set(key, seal)

    def check_names(self, names: Iterable[str]) -> None:
        """The file has no entries but these. An update removes the others."""
        others = sorted(self._entries.keys() - set(names))
        if others and not self._update:
            raise AssertionError(f"{self.path.name} also has {listed(others)}.\n{_ADVICE}")
        for name in others:
            self._write(name, None, "removed")

    def _record(self, name: str, now: Entry, faults: list[Fault]) -> None:
        if self._checked.setdefault(name, now) != now:
            raise UsageError(f"two different bounds are called {name}")
        if now != self._entries.get(name):
            self._write(
                name, now, _kinds(faults) or ("rewritten" if name in self._entries else "new")
            )

    def _write(self, name: str, entry: Entry | None, change: str) -> None:
        self._entries = entries.update(self.path, name, entry)
        self.updates.append(f"{name}: {change}")


def _kinds(faults: list[Fault]) -> str:
    return ", ".join(dict.fromkeys(kind for kind, _ in faults))


def _axioms(judge: Asker, bound: StatedBound) -> tuple[str, ...] | None:
    if bound.term.sort != BOOL:
        return None
    answer = judge(Statement(bound.term, bound.given, bound.ranges))
    return answer.axioms if answer.standing == Standing.PROVED else None


def _with_grounds(axioms: Iterable[str]) -> set[str]:
    return {ground for axiom in axioms for ground in (axiom, *_GROUNDS.get(axiom, "").split())}


def _changes_of_proof(now: Entry, locked: Entry) -> Iterator[Fault]:
    if locked.axioms is None:
        return
    if now.axioms is None:
        yield "no longer proved", "it was proved, and now no proof is found"
    elif new := sorted({*now.axioms} - _with_grounds(locked.axioms)):
        yield "a new axiom", f"its proof now also rests on {listed(new)}"


def _changes_of_meaning(
    judge: Asker, new: StatedBound, locked: Entry, accept_evidence: bool
) -> Iterator[Fault]:
    both = f"locked: {locked.formula}\nnow:    {new.term}"
    try:
        old = read_entry(locked, new)
    except ReadError as error:
        yield "undecided", f"{both}\nthe locked entry cannot be read: {error}"
        return
    found = compare(judge, new, old)
    if not found.equivalent.holds(accept_evidence):
        yield found.headline, f"{both}\n{found.equivalent.complaint}"
    for kind, verb, sides in (
        ("a new hypothesis", "now also assumes", (new, old)),
        ("a dropped hypothesis", "no longer assumes", (old, new)),
    ):
        for hypothesis, implied in further_hypotheses(judge, *sides):
            if not implied.holds(accept_evidence):
                doubt = "" if implied.standing == Standing.REFUTED else ", as far as can be proved"
                yield kind, f"it {verb} {hypothesis}{doubt}"


def _seal(bound: object, given: tuple[object, ...], *rest: object) -> str | None:
    """A digest of all that a check depends on, unless some of that is not text."""
    result = as_result(bound)
    if result is not None and result.script.__module__.startswith("derivations.library."):
        bound = ("result", result.name)
    elif not isinstance(bound, str):
        return None
    if not all(isinstance(each, str) for each in given):
        return None
    return hashlib.sha256(repr((_release(), bound, given, rest)).encode()).hexdigest()


@cache
def _release() -> str:
    digest = hashlib.sha256()
    for source in sorted(Path(__file__).parents[1].rglob("*.*")):
        if source.suffix in (".py", ".lark"):
            digest.update(source.read_bytes())
    return digest.hexdigest()
