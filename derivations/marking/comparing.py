"""Judging answers and written proofs in worker processes, under hard limits."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, TypeVar

from ..api.proving import Decision, as_question
from ..api.search_jobs import search_job
from ..runtime.batches import Item, Record, answered, read_batch
from ..runtime.errors import UsageError
from ..runtime.options import TIMEOUT, Progress, check_options, several
from ..runtime.workers import Done, shared_pool
from .answers import Comparison, compare_answer
from .proofs import PROOF_TIMEOUT, Review, review_proof

Judged = TypeVar("Judged", Comparison, Review)
Tolerance = Fraction | float | str | None


def _judged(
    tasks: Iterable[Callable[..., Judged]], undecided: Judged, seed: int, timeout: float
) -> Iterator[Judged]:
    jobs = (search_job(task, seed, timeout) for task in tasks)
    for outcome in shared_pool().map(jobs):
        if isinstance(outcome, Done):
            yield outcome.value
        else:
            feedback, late = f"It was not judged: {outcome.message}.", outcome.cause == "time"
            yield replace(undecided, feedback=feedback, timed_out=late, seconds=outcome.seconds)


def _batch(
    items: Sequence[Item],
    task: Callable[..., Judged],
    undecided: Judged,
    seed: int,
    timeout: float,
    progress: Progress | None,
) -> Iterator[Record]:
    def judge(good: Sequence[Item]) -> Iterator[tuple[Record, float]]:
        # A class repeats itself, so each distinct item is judged once.
        questions = [(item.texts[0], item.texts[1], item.given) for item in good]
        tasks = (partial(task, *arguments) for arguments in dict.fromkeys(questions))
        results = _judged(tasks, undecided, seed, timeout)
        known: dict[object, Judged] = {}
        for arguments in questions:
            if arguments not in known:
                known[arguments] = next(results)
            yield known[arguments].as_dict(), known[arguments].seconds

    return answered(items, judge, progress)


def _formulas(first: object, *rest: object) -> tuple[Any, ...] | Decision:
    """Each as text or a term; or why one of them cannot be read."""
    question = as_question(first, rest)
    return question if isinstance(question, Decision) else (question[0], *question[1])


def _fraction(tolerance: Tolerance) -> Fraction | None:
    if tolerance is None:
        return None
    try:
        valid = isinstance(tolerance, Fraction) or 0 <= float(tolerance) < 1
        if valid and 0 <= (exact := Fraction(str(tolerance))) < 1:
            return exact
    except ValueError:
        pass
    raise UsageError(f"the tolerance is a share from 0 to below 1, such as 0.01, not {tolerance}")


def _ids(allowed: Iterable[str] | None) -> tuple[str, ...] | None:
    return None if allowed is None else several(allowed)


def compare(
    expected: object,
    answer: object,
    given: Iterable[object] = (),
    *,
    tolerance: Tolerance = None,
    seed: int = 0,
    timeout: float = TIMEOUT,
) -> Comparison:
    """Judge an answer against a key. The result is true only if they are equivalent.

    Each formula is text, a number, a term or plain SymPy.
    """
    check_options(seed, timeout)
    share, givens = _fraction(tolerance), several(given)
    parts = _formulas(expected, answer, *givens)
    if isinstance(parts, Decision):
        bad_key = isinstance(_formulas(expected, *givens), Decision)
        return Comparison("unreadable", feedback=parts.message, bad_key=bad_key)
    task = partial(compare_answer, parts[0], parts[1], parts[2:], tolerance=share)
    (comparison,) = _judged([task], Comparison("undecided"), seed, timeout)
    return comparison


def compare_batch(
    file: str | os.PathLike[str],
    *,
    tolerance: Tolerance = None,
    seed: int = 0,
    timeout: float = TIMEOUT,
    progress: Progress | None = None,
) -> Iterator[Record]:
    """Judge each line of a JSON Lines file with `id`, `given`, `expected` and `answer`."""
    check_options(seed, timeout)
    task = partial(compare_answer, tolerance=_fraction(tolerance))
    items = read_batch(file, ["expected", "answer"])
    return _batch(items, task, Comparison("undecided"), seed, timeout, progress)


def review(
    claim: object,
    proof: str,
    given: Iterable[object] = (),
    *,
    allowed: Iterable[str] | None = None,
    seed: int = 0,
    timeout: float = PROOF_TIMEOUT,
) -> Review:
    """Judge the text of a proof. The result is true only if the proof is complete.

    The claim and each given is text, a term or a plain SymPy relation.
    """
    check_options(seed, timeout)
    if not isinstance(proof, str):
        raise UsageError(f"the proof must be text, not a {type(proof).__name__}")
    parts = _formulas(claim, *several(given))
    if isinstance(parts, Decision):
        return Review("unreadable", feedback=parts.message, bad_key=True)
    task = partial(review_proof, parts[0], proof, parts[1:], allowed=_ids(allowed))
    (result,) = _judged([task], Review("undecided"), seed, timeout)
    return result


def review_batch(
    file: str | os.PathLike[str],
    *,
    allowed: Iterable[str] | None = None,
    seed: int = 0,
    timeout: float = PROOF_TIMEOUT,
    progress: Progress | None = None,
) -> Iterator[Record]:
    """Judge each line of a JSON Lines file with `id`, `given`, `claim` and `proof`."""
    check_options(seed, timeout)
    task = partial(review_proof, allowed=_ids(allowed))
    items = read_batch(file, ["claim", "proof"])
    return _batch(items, task, Review("undecided"), seed, timeout, progress)
