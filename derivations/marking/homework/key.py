"""Checking a homework's own key, before anything is marked by it or handed out."""

import textwrap
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Literal, NamedTuple

from ...api.proving import decide
from ...api.search_jobs import prepare
from ...runtime.errors import FalseKeyError, UsageError
from ...runtime.workers import Done, Job, shared_pool
from ...verdicts.verdict import Verdict
from .assignment import PLACEHOLDER, Homework, Letters, Problem
from .judging import PROOF_FACTOR, compared, judged

if TYPE_CHECKING:
    from ...syntax.notation_file import NotationFile


class _Remark(NamedTuple):
    weight: Literal["false", "unusable", "note"]
    problem: Problem
    message: str

    def __str__(self) -> str:
        return f"problem {self.problem.id}: {self.message}"


def _fault_and_bound(key: str, problem: Problem, seed: int, timeout: float) -> tuple[str, bool]:
    """Why the key cannot be used, and whether it bounds a quantity such as a norm."""
    from ...syntax import ReadError, Scope
    from ...terms import Var, ops

    comparison = compared(key, key, problem, seed, timeout)
    if comparison.bad_key:
        return comparison.detail, False
    try:
        term = Scope(problem.premises, problem.letters.notation).read(key)
    except ReadError:  # an order of growth, or a formula within words
        return "", False
    named = any(isinstance(side, Var) and side.sort.is_array for side in term.args)
    arrays = any(part.sort.is_array for part in term.subterms())
    return "", term.op in ops.RELATIONS and arrays and not named


def _summary(verdict: Verdict) -> tuple[str, str]:
    return verdict.verdict, textwrap.indent(repr(verdict), "    ")


def _notation_of(homework: Homework) -> "NotationFile | None":
    if (letters := homework.problems[0].letters) == Letters():
        return None
    from ...syntax.notation_file import NotationFile

    return NotationFile(letters.notation)


def _remarks(homework: Homework, seed: int, timeout: float) -> Iterator[_Remark]:
    problems = homework.problems
    statements = [(p, "its claim", p.claim) for p in problems if p.claim]
    statements += [
        (p, "the check of its answer", p.check.replace(PLACEHOLDER, f"({p.answer})"))
        for p in problems
        if p.check
    ]
    keys = [(problem, key) for problem in problems for key in problem.keys]
    limit = PROOF_FACTOR * timeout
    jobs = (Job(partial(_fault_and_bound, key, p, seed, limit), limit, prepare) for p, key in keys)
    bounds = []
    for (problem, key), outcome in zip(keys, shared_pool().map(jobs), strict=True):
        if not isinstance(outcome, Done):
            yield _Remark("note", problem, f"the key {key} is not checked, as {outcome.message}")
        elif outcome.value[0]:
            yield _Remark("unusable", problem, outcome.value[0])
        elif outcome.value[1] and not (problem.check and key == problem.answer):
            bounds.append((problem, "", key))
    statements += bounds
    statements += [
        (p, f"its milestone {number}", milestone.statement)
        for p in problems
        for number, milestone in enumerate(p.milestones, start=1)
    ]
    questions = ((text, p.premises) for p, _, text in statements)
    verdicts = decide(questions, _summary, seed, timeout, _notation_of(homework))
    for (problem, what, _), ((verdict, report), _) in zip(statements, verdicts, strict=True):
        if not what:  # such a key may be a condition that is asked for, and so no claim
            if verdict == "refuted":
                yield _Remark("note", problem, f"a key does not follow from the givens\n{report}")
        elif verdict == "refuted":
            yield _Remark("false", problem, f"{what} is false\n{report}")
        elif verdict == "open":
            yield _Remark("note", problem, f"{what} was neither proved nor refuted")
        elif verdict != "proved":
            yield _Remark("unusable", problem, f"{what} cannot be used\n{report}")


def _unknown_results(allowed: Sequence[str]) -> str:
    from ...results.catalogue import select

    try:
        select(allowed)
    except UsageError as error:
        return str(error)
    return ""


def _on_proofs(homework: Homework, seed: int, timeout: float) -> Iterator[_Remark]:
    for problem in homework.problems:
        if problem.allowed and (unknown := _unknown_results(problem.allowed)):
            yield _Remark("unusable", problem, f'in "allowed": {unknown}')
    solved = [(p, p.solution) for p in homework.problems if p.claim and p.solution]
    for (problem, _), finding in zip(solved, judged(solved, seed, timeout), strict=True):
        if finding.verdict == "wrong":
            yield _Remark("note", problem, f"its solution has a false step. {finding.feedback}")


def check_key(homework: Homework, seed: int, timeout: float) -> list[str]:
    """Notes on what is in doubt. Every fault is told at once, in the error that is raised."""
    remarks = [*_remarks(homework, seed, timeout), *_on_proofs(homework, seed, timeout)]
    remarks.sort(key=lambda remark: homework.problems.index(remark.problem))
    if faults := [remark for remark in remarks if remark.weight != "note"]:
        kind = FalseKeyError if any(fault.weight == "false" for fault in faults) else UsageError
        raise kind("\n  ".join(["the homework's key must be mended first", *map(str, faults)]))
    return [str(remark) for remark in remarks]
