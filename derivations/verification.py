"""Proving library results afresh, and cross-checking them on random instances."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from .errors import UsageError
from .options import INSTANCES, Progress, check_seed, check_timeout
from .prose import counted
from .workers import Done, Job, Pool

if TYPE_CHECKING:
    from .library import Result

_SECONDS = 300.0  # for one result and each `INSTANCES` instances


@dataclass(frozen=True)
class Verification:
    """`status` is the kernel's word. `problems` has whatever the proof or the cross-check found."""

    id: str
    status: Literal["proved", "axiom", "failed"]
    instances: int = 0  # that met the hypotheses
    violations: int = 0  # confirmed exactly, in the result or in a line of its proof
    worst_ratio: float | None = None  # of an inequality; 1 means tight
    axioms: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()
    seconds: float = 0.0
    sampled: bool = False  # the instances are runs on drawn data, where nothing is exact
    alarms: int = 0  # of the tests on such runs
    quantile_ratio: float | None = None  # the observed (1 − δ)-quantile of the error over its bound
    unchecked: tuple[str, ...] = ()  # what could not be tested on numbers, and why

    @property
    def passed(self) -> bool:
        return not self.problems

    def as_dict(self) -> dict[str, Any]:
        fields = {name: value for name, value in asdict(self).items() if value is not None}
        return fields | {"passed": self.passed}


class VerificationError(Exception):
    def __init__(self, failures: Sequence[Verification]) -> None:
        super().__init__("\n".join(f"{f.id}: {text}" for f in failures for text in f.problems))
        self.failures = tuple(failures)


def _proof(result: Result) -> Verification:
    from .tactics import ProofError

    try:
        for cited in result.cites:  # the notes show a citation even if the checker can do without
            _ = cited.theorem
        return Verification(result.name, result.status, axioms=tuple(sorted(result.proof.axioms)))
    except ProofError as error:
        where = "".join(f" ({note})" for note in getattr(error, "__notes__", [])[:1])
        return Verification(result.name, "failed", problems=(f"not proved{where}: {error}",))


def examine(result: Result, instances: int = INSTANCES, seed: int = 0) -> Verification:
    """Prove and cross-check one result, in this process. Each check is made whatever the other
    finds."""
    from .evidence import cross_check

    proof, lines = _proof(result), result.lines
    check, problems = cross_check(result.statement, lines, instances, seed), []
    if check.counterexample is not None:
        broken = "the result" if check.line is None else f"the line {lines[check.line].claim}"
        problems.append(f"{broken} is false at {check.counterexample}")
    elif not check.instances:
        problems.append(check.result.obstacle or "no instance met the hypotheses")
    else:
        if check.instances < instances:
            met = counted(check.instances, "instance")
            problems.append(f"only {met} of the {instances:,} asked for met the hypotheses")
        problems += [f"no instance tested the line {lines[n].claim}" for n in check.untried_lines]
    named = ["the result", *(f"the line {line.claim}" for line in lines)]
    for name, tally in zip(named, (check.result, *check.lines), strict=True):
        if tally.alarm:
            problems.append(f"runs on sampled data raise an alarm for {name}, {tally.alarm}")
    unchecked = [f"{named[n + 1]}: {check.lines[n].obstacle}" for n in check.unchecked_lines]
    return replace(
        proof,
        sampled=check.result.sampled,
        alarms=check.alarms,
        quantile_ratio=check.quantile_ratio,
        unchecked=tuple(unchecked),
        instances=check.instances,
        violations=check.violations,
        worst_ratio=check.worst_ratio,
        problems=(*proof.problems, *problems),
    )


def _prepare() -> None:
    from . import evidence, library  # noqa: F401

    library.results()


def _examine_by_id(id: str, instances: int, seed: int) -> Verification:
    from . import library

    return examine(library.result(id), instances, seed)


def verify(
    *ids: str,
    instances: int = INSTANCES,
    seed: int = 0,
    timeout: float | None = None,
    progress: Progress | None = None,
) -> list[Verification]:
    """Prove the results with these ids, or all of them, and try each on random instances.

    New processes do the work, one to a core, so no earlier proof is reused and a result that
    fails spoils no other. `timeout` is in seconds for each result.
    """
    from .catalogue import select

    names = [result.name for result in select(ids)]
    return verify_exactly(names, instances, seed, timeout, progress)


def verify_exactly(
    names: Sequence[str],
    instances: int,
    seed: int,
    timeout: float | None,
    progress: Progress | None,
) -> list[Verification]:
    """As `verify`, where an id does not stand for its parts as well."""
    if instances < 1:
        raise UsageError(f"the number of instances must be at least 1, not {instances}")
    check_seed(seed)
    seconds = _SECONDS * max(1, instances / INSTANCES) if timeout is None else timeout
    check_timeout(seconds)
    jobs = [Job(partial(_examine_by_id, id, instances, seed), seconds, _prepare) for id in names]
    report, checks = progress or (lambda done, total: None), list[Verification]()
    report(0, len(names))
    with Pool() as pool:
        for id, outcome in zip(names, pool.map(jobs), strict=True):
            if isinstance(outcome, Done):
                check = outcome.value
            else:
                check = Verification(id, "failed", problems=(f"not checked: {outcome.message}",))
            checks.append(replace(check, seconds=round(outcome.seconds, 3)))
            report(len(checks), len(names))
    return checks
