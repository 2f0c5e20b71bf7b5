"""Judging each distinct text once, in worker processes and under its own time limit."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import partial

from ...api.search_jobs import prepare, within_job
from ...runtime.options import Progress
from ...runtime.workers import Done, Job, Pool, shared_pool
from ...verdicts.prose import capitalised
from ..answers import Comparison, compare_answer
from ..answers.comparison import MARKED_DOWN
from ..proofs import review_proof
from .assignment import Homework, Problem
from .journal import Journal
from .points import Appraisal
from .submissions import Response, Submission

PROOF_FACTOR = 6  # a proof has this many times as long as an answer


@contextmanager
def lettered(problem: Problem) -> Iterator[None]:
    """Within this, keys and answers are read and printed in the homework's letters."""
    from ...syntax.printing import written_in

    with written_in(problem.letters.notation):
        yield


def compared(
    expected: str,
    answer: str,
    problem: Problem,
    seed: int,
    timeout: float,
    tolerance: float | None = None,
) -> Comparison:
    """Within a job."""
    share = None if tolerance is None else Fraction(str(tolerance))
    task = partial(compare_answer, expected, answer, problem.premises, tolerance=share)
    with lettered(problem):
        return within_job(task, seed, timeout)


def _expanded(text: str) -> str:
    """A student's own macros stand at the start of an answer that uses them."""
    from ...documents.source.macros import Macros
    from ...documents.source.tokens import Source, tokenise, written

    if not re.match(r"\\(?:[a-z]*command|def|let|Declare[A-Za-z]*)\b", text):
        return text
    return written(Macros().expanded(list(tokenise(Source("", text)))))


def _must_be_solved(problem: Problem, key: str) -> bool:
    from ..answers.answer_forms import read_key

    if problem.solved is None:
        with lettered(problem):
            return read_key(key, problem.premises).is_solved_for_a_symbol
    return problem.solved


def _against(problem: Problem, key: str, text: str, seed: int, timeout: float) -> Appraisal:
    found = compared(key, text, problem, seed, timeout, problem.tolerance)
    if found.unsolved and found.evidence and _must_be_solved(problem, key):
        detail = f"As a statement, its verdict is {found.verdict}."
        return Appraisal("unsolved", reading=found.reading, detail=detail)
    if found.rounded:
        return Appraisal("rounded", reading=found.reading, detail=found.detail)
    tested = found.evidence == "tested"
    return Appraisal(
        found.verdict, tested, found.reading, found.feedback, found.detail, found.timed_out
    )


def _answer(problem: Problem, text: str, seed: int, timeout: float) -> Appraisal:
    """A match with any key counts, and so does a doubt. Otherwise the first key has the say."""
    text, findings = _expanded(text), []
    for key in problem.keys:
        finding = _against(problem, key, text, seed, timeout)
        if finding.verdict == "equivalent" and not finding.tested:
            return finding
        findings.append(finding)
    return min(findings, key=lambda f: (f.verdict != "equivalent", f.verdict in MARKED_DOWN))


def _reading(problem: Problem, text: str) -> Appraisal:
    from ..answers.marking import reading_of

    with lettered(problem):
        found = reading_of(_expanded(text), problem.premises)
    return Appraisal(found.verdict, reading=found.reading, feedback=found.feedback)


def _proof(problem: Problem, text: str, seed: int, timeout: float) -> Appraisal:
    task = partial(
        review_proof,
        problem.claim,
        text,
        problem.premises,
        allowed=problem.allowed,
        earlier=[(each.claim, each.premises) for each in problem.uses],
        milestones=[each.statement for each in problem.milestones],
        notation=problem.letters.notation,
    )
    x = within_job(task, seed, timeout)
    return Appraisal(
        x.verdict, feedback=x.feedback, unfinished=x.timed_out, steps=x.steps, share=x.share,
        account=x.account, slip=x.slip, milestones=x.milestones,
    )  # fmt: skip


def _job(problem: Problem, text: str, seed: int, timeout: float) -> Job[Appraisal]:
    if problem.claim:
        timeout *= PROOF_FACTOR
        return Job(partial(_proof, problem, text, seed, timeout), timeout, prepare)
    if not problem.answer:
        return Job(partial(_reading, problem, text), timeout, prepare)
    return Job(partial(_answer, problem, text, seed, timeout), timeout * len(problem.keys), prepare)


def judged(
    texts: Sequence[tuple[Problem, str]], seed: int, timeout: float, pool: Pool | None = None
) -> Iterator[Appraisal]:
    jobs = (_job(problem, text, seed, timeout) for problem, text in texts)
    for outcome in (pool or shared_pool()).map(jobs):
        if isinstance(outcome, Done):
            yield outcome.value
        else:
            yield Appraisal("undecided", detail=capitalised(outcome.message) + ".", unfinished=True)


def _without_judging(problem: Problem, answer: Response) -> Appraisal | None:
    if answer.doubt:
        return Appraisal("unreadable")
    if not answer.text:
        return Appraisal("blank")
    return None if problem.answer or problem.claim or problem.formula else Appraisal("words")


def findings_of(
    homework: Homework,
    submissions: Sequence[Submission],
    seed: int,
    timeout: float,
    progress: Progress | None = None,
    pool: Pool | None = None,
    journal: Journal | None = None,
) -> dict[tuple[str, Response], Appraisal]:
    findings = {}
    hard: dict[tuple[str, str], list[Response]] = {}
    problems = {problem.id: problem for problem in homework.problems}
    # Proofs go first, so that no core ends the run alone with a long one.
    for problem in sorted(homework.problems, key=lambda problem: not problem.claim):
        for answer in dict.fromkeys(each.answers[problem.id] for each in submissions):
            finding = _without_judging(problem, answer)
            if finding is None and journal is not None:
                finding = journal.get(problem, answer.text)
            if finding is not None:
                findings[problem.id, answer] = finding
            else:
                hard.setdefault((problem.id, answer.text), []).append(answer)
    texts = [(problems[name], text) for name, text in hard]
    if progress and texts:
        progress(0, len(texts))
    outcomes = zip(texts, judged(texts, seed, timeout, pool), strict=True)
    for done, ((problem, text), found) in enumerate(outcomes, start=1):
        findings |= {(problem.id, answer): found for answer in hard[problem.id, text]}
        if journal:
            journal.put(problem, text, found)
        if progress:
            progress(done, len(texts))
    return findings
