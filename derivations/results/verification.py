"""Proving library results afresh, and cross-checking them on random instances."""

from __future__ import annotations

from collections.abc import Callable, Collection, Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal

from ..runtime.errors import UsageError
from ..runtime.options import INSTANCES, File, Progress, check_options
from ..runtime.workers import Done, Job, Pool
from ..runtime.workers.pool import cores
from ..verdicts.prose import counted

if TYPE_CHECKING:
    from ..evidence import OwnMDP
    from ..library import Result
    from ..terms import Statement
    from .catalogue import Files

    Task = Callable[[Result], "Verification"]

_SECONDS = 300.0  # for one result and each `INSTANCES` instances
_CORES_PER_PROVER = 4


@dataclass(frozen=True)
class Verification:
    """`status` is the kernel's word. `problems` has whatever the proof or the cross-check found."""

    id: str
    status: Literal["proved", "axiom", "failed", "tested"]  # a typed claim is only tested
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
    skipped: str | None = None  # why it could not be tried in the user's own MDP
    slack: float | None = None  # there, the least by which the claim held; below 0 if it failed
    remarks: tuple[str, ...] = ()  # on a user's own proof, such as a reason that it does not use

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
    from ..tactics import ProofError
    from .catalogue import is_own
    from .reasons import defaults_used, unused_reasons

    try:
        for cited in result.cites:  # the notes show a citation even if the checker can do without
            _ = cited.theorem
        axioms = tuple(sorted(result.proof.axioms))
        remarks = (*defaults_used(result), *unused_reasons(result)) if is_own(result) else ()
        return Verification(result.name, result.status, axioms=axioms, remarks=remarks)
    except ProofError as error:
        where = "".join(f" ({note})" for note in getattr(error, "__notes__", [])[:1])
        return Verification(result.name, "failed", problems=(f"not proved{where}: {error}",))


def _cross_check(
    result: Result, instances: int, seed: int, own: OwnMDP | None, printed: Collection[str] | None
) -> Verification:
    """In a user's own MDP only the result is tried, and hypotheses may well rule that MDP out."""
    from ..api.own_mdp import is_large, objection
    from ..evidence import cross_check
    from ..judge.null_weights import with_positive_weights
    from ..terms import ops

    if result.claim.op is ops.FALSE:  # it stands for a statement that could not be read
        return Verification(result.name, "failed")
    if own and (reason := objection(own, result)):
        return Verification(result.name, result.status, skipped=reason)
    if own and is_large(own):
        return _in_own_mdp(result.name, result.statement, instances, seed, own)
    lines = [] if own or (printed is not None and result.name not in printed) else result.lines
    lines = [*map(with_positive_weights, lines)]  # a proof may take 0 log 0 to be 0
    check, problems = cross_check(result.statement, lines, instances, seed, own), []
    named = ["the result", *(f"the line {line.claim}" for line in lines)]
    unchecked = [f"{named[n + 1]}: {check.lines[n].obstacle}" for n in check.unchecked_lines]
    obstacle = check.result.obstacle or "no instance met the hypotheses"
    if check.counterexample is not None:
        broken = named[0 if check.line is None else check.line + 1]
        problems.append(f"{broken} is false at {check.counterexample}")
    elif own:
        if check.result.unsettled:
            suspects = counted(check.result.unsettled, "instance")
            unchecked.append(f"{suspects} that floats doubt and exact arithmetic cannot settle")
    elif not check.instances:
        problems.append(obstacle)
    else:
        if check.instances < instances:
            met = counted(check.instances, "instance")
            problems.append(f"only {met} of the {instances:,} asked for met the hypotheses")
        problems += [f"no instance tested {named[n + 1]}" for n in check.untried_lines]
    for name, tally in zip(named, (check.result, *check.lines), strict=True):
        if tally.alarm:
            problems.append(f"runs on sampled data raise an alarm for {name}, {tally.alarm}")
    return Verification(
        result.name,
        result.status,
        check.instances,
        check.violations,
        check.worst_ratio,
        problems=tuple(problems),
        sampled=check.result.sampled,
        alarms=check.alarms,
        quantile_ratio=check.quantile_ratio,
        unchecked=tuple(unchecked),
        skipped=obstacle if own and not check.instances else None,
    )


def _in_own_mdp(
    id: str, statement: Statement, instances: int, seed: int, own: OwnMDP
) -> Verification:
    from ..api.slack import slack_in

    found = slack_in(own, statement, instances, seed)
    problems = (f"in this MDP {found}",) * found.fails
    return Verification(
        id,
        "proved",
        found.instances,
        int(found.confirmed),
        found.ratio,
        problems=problems,
        skipped=found.obstacle or None,
        slack=found.slack,
    )


def _together(proof: Verification, check: Verification) -> Verification:
    return replace(
        check,
        status=proof.status,
        axioms=proof.axioms,
        remarks=proof.remarks,
        problems=tuple(dict.fromkeys(proof.problems + check.problems)),
        seconds=round(proof.seconds + check.seconds, 3),
    )


def _load_library() -> None:
    from .. import library

    library.results()


def _prepare() -> None:
    from .. import kernel

    kernel.ignore_record()
    _load_library()


def _prepare_checks() -> None:
    _prepare()
    import_module("..evidence", __package__)


def _by_id(task: Task, id: str, results: Files) -> Verification:
    from .catalogue import result

    return task(result(id, results))


def _typed(claim: str, given: Iterable[str], *options: Any) -> Verification:
    from ..api.slack import try_claim

    found = try_claim(claim, given, *options)
    problems = (str(found),) * (found.fails or not found.instances)
    return Verification(
        "claim",
        "failed" if problems else "tested",
        found.instances,
        int(found.confirmed),
        found.ratio,
        problems=problems,
        slack=found.slack,
    )


def verify(
    *ids: str,
    results: File = None,
    instances: int = INSTANCES,
    seed: int = 0,
    timeout: float | None = None,
    progress: Progress | None = None,
    mdp: Any = None,
    gamma: float | None = None,
    r_max: float | None = None,
    claim: str | None = None,
    given: Iterable[str] = (),
) -> list[Verification]:
    """Prove the results with these ids, or all of them, and try each on random instances.

    New processes do the work, one to a core, so no earlier proof is reused and a result that
    fails spoils no other. `timeout` is in seconds for each result. `results` is a LaTeX,
    Markdown or Python file with results of your own.

    With `mdp`, the results about an MDP are tried in that one: a `numeric_check.MDP`, arrays
    `(P, r)`, an .npz file, or a Gymnasium toy-text environment or its id. A typed `claim`, with
    what is `given`, is tried there in their place. It need not be true of other MDPs.
    """
    from .catalogue import select

    if claim is not None or given:
        if claim is None or mdp is None or ids or results:
            raise UsageError("a claim and its givens go with an MDP of your own, and with no ids")
        return [_typed(claim, given, mdp, gamma, r_max, instances, seed, timeout)]
    chosen = select(ids, results)
    run = partial(
        verify_exactly,
        instances=instances,
        seed=seed,
        timeout=timeout,
        progress=progress,
        results=results,
    )
    if mdp is None:
        if (gamma, r_max) != (None, None):
            raise UsageError("gamma and R_max belong to an MDP of your own, and none is given")
        return run([result.name for result in chosen])
    from ..api import own_mdp

    own = own_mdp.load(mdp, gamma, r_max)
    return run(own_mdp.ids_to_try(own, chosen, asked_for=bool(ids)), own=own)


def verify_exactly(
    names: Sequence[str],
    instances: int,
    seed: int,
    timeout: float | None,
    progress: Progress | None,
    results: Files = None,
    *,
    own: OwnMDP | None = None,
    printed: Collection[str] | None = None,
) -> list[Verification]:
    """As `verify`, where an id does not stand for its parts as well.

    A lecture names the results whose proofs it has `printed`. Then only the lines of those are
    tried, and the lemmas that the proofs cite are taken from the record.
    """
    if instances < 1:
        raise UsageError(f"the number of instances must be at least 1, not {instances}")
    seconds = _SECONDS * max(1, instances / INSTANCES) if timeout is None else timeout
    check_options(seed, seconds)

    def run(pool: Pool, task: Task, prepare: Callable[[], None]) -> Generator[Verification]:
        jobs = [Job(partial(_by_id, task, id, results), seconds, prepare) for id in names]
        for id, outcome in zip(names, pool.map(jobs), strict=True):
            if isinstance(outcome, Done):
                yield replace(outcome.value, seconds=outcome.seconds)
            else:
                problems = (f"not checked: {outcome.message}",)
                yield Verification(id, "failed", problems=problems, seconds=outcome.seconds)

    trial = partial(_cross_check, instances=instances, seed=seed, own=own, printed=printed)
    report, checks = progress or (lambda done, total: None), list[Verification]()
    report(0, len(names))
    # A process has to prove every lemma that its results rest on, so few processes share that work.
    with (
        Pool(max(1, cores() // _CORES_PER_PROVER)) as provers,
        Pool() as checkers,
        closing(run(provers, _proof, _prepare if printed is None else _load_library)) as proofs,
        closing(run(checkers, trial, _prepare_checks)) as trials,
    ):
        for proof, check in zip(proofs, trials, strict=True):
            checks.append(_together(proof, check))
            report(len(checks), len(names))
    return checks
