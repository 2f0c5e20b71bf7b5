"""Deciding claims in worker processes, under hard limits.

Nothing here imports SymPy in the calling process, unless a value that comes back holds terms.
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from ..runtime.batches import Item, Record, answered, read_batch
from ..runtime.errors import UsageError
from ..runtime.options import INSTANCES, TIMEOUT, File, Progress, check_options, several
from ..runtime.workers import Done, Job, fall_back_on, prepare_once, shared_pool, stop_clock
from ..verdicts.margins import Slack
from ..verdicts.verdict import Verdict
from .search_jobs import LEMMA_SECONDS, SEARCH_SHARE, prepare, prepare_for_numbers

if TYPE_CHECKING:
    from ..syntax import Notation
    from ..syntax.notation_file import NotationFile

T = TypeVar("T")
Question = tuple[object, tuple[object, ...]]  # a claim and its givens


@dataclass(frozen=True, repr=False)
class Decision(Verdict):
    """A verdict with the time that it took. It is true only if the claim is proved."""

    seconds: float = field(default=0.0, compare=False)
    in_mdp: Slack | None = None  # how the claim fared in the user's own MDP

    def as_dict(self) -> dict[str, Any]:
        return super().as_dict() | ({"in_mdp": self.in_mdp.as_dict()} if self.in_mdp else {})

    def __repr__(self) -> str:
        return super().__repr__() + (f"\n  in your MDP: {self.in_mdp}" if self.in_mdp else "")

    def __bool__(self) -> bool:
        return self.verdict == "proved"


def _verdict(question: Question, seed: int, timeout: float, letters: Notation) -> Verdict:
    from ..judge.ambiguity import judge_readings
    from ..judge.decision import unjudged
    from ..library import is_about_numbers
    from ..syntax import ReadError, interpretations
    from ..terms import SortError

    start = time.monotonic()
    unread: Verdict | None = None
    try:
        readings = interpretations(*question, letters)
    except (ReadError, SortError) as error:
        unread = Verdict("unreadable", message=str(error))
        try:
            readings = interpretations(*question, letters, infer=True)
        except (ReadError, SortError):
            return unread
    left = SEARCH_SHARE * timeout - (time.monotonic() - start)
    statement = readings[0].statement
    if not is_about_numbers(statement.claim, *statement.hypotheses):
        prepare_once(prepare)
    fall_back_on(unread or unjudged(statement))
    verdict = judge_readings(
        readings,
        seed=seed,
        timeout=left,
        on_found=lambda: stop_clock(timeout + LEMMA_SECONDS),
        on_refuted=lambda refuted: fall_back_on(unread or refuted),
    )
    # What is proved with unknowns holds whatever they are. Anything else needs them declared.
    if unread is not None and verdict.verdict == "proved":
        from ..syntax.informal.attempt import is_finite_model

        return replace(verdict, message="on finite spaces" * is_finite_model(statement.claim))
    return verdict if unread is None else unread


def _presented(
    present: Callable[[Verdict], T],
    seed: int,
    limit: float,
    own: NotationFile | None,
    question: Question,
) -> T:
    from ..syntax.notation_file import NotationFile
    from ..syntax.printing import written_in

    (claim, given), own = question, own or NotationFile()
    with written_in(own.notation):
        return present(_verdict((claim, (*given, *own.given)), seed, limit, own.notation))


def _loaded(notation: File | NotationFile) -> NotationFile | None:
    if not isinstance(notation, str | os.PathLike):
        return notation
    from ..syntax.notation_file import load_notation

    return load_notation(notation)


def decide(
    questions: Iterable[Question],
    present: Callable[[Verdict], T],
    seed: int,
    timeout: float,
    notation: File | NotationFile = None,
) -> Iterator[tuple[T, float]]:
    """For each question in order, what `present` makes of its verdict, and the seconds it took.

    `present` runs in the worker, so a caller that wants only text or JSON never sees a term.
    """
    check_options(seed, timeout)
    task = partial(_presented, present, seed, timeout, _loaded(notation))
    jobs = (Job(partial(task, question), timeout, prepare_for_numbers) for question in questions)
    for outcome in shared_pool().map(jobs):
        if isinstance(outcome, Done):
            yield outcome.value, outcome.seconds
        else:
            known = outcome.fallback if isinstance(outcome.fallback, Verdict) else Verdict("open")
            if known.verdict == "open":
                known = replace(known, message=outcome.message, timed_out=outcome.cause == "time")
            yield present(known), outcome.seconds


def _as_decision(verdict: Verdict) -> Decision:
    return Decision(**vars(verdict))


def as_question(claim: object, givens: object) -> Question | Decision:
    """Plain SymPy becomes terms here, since SymPy would simplify it in unpickling it."""
    given = several(givens)
    if all(isinstance(part, str) for part in (claim, *given)):
        return claim, given
    from ..terms import SortError, as_term

    try:
        first, *rest = (
            part if isinstance(part, str) else as_term(part) for part in (claim, *given)
        )
    except SortError as error:
        return Decision("unreadable", message=str(error))
    except RecursionError:
        return Decision("unreadable", message="it is nested too deeply")
    return first, tuple(rest)


def in_own_mdp(
    question: Question,
    mdp: Any,
    gamma: float | None,
    r_max: float | None,
    seed: int,
    notation: File,
) -> Slack | None:
    if mdp is None:
        if (gamma, r_max) != (None, None):
            raise UsageError("gamma and R_max belong to an MDP of your own, and none is given")
        return None
    from .slack import try_claim

    return try_claim(*question, mdp, gamma, r_max, INSTANCES, seed, notation=notation)


def prove(
    claim: object,
    given: Iterable[object] = (),
    *,
    notation: File = None,
    seed: int = 0,
    timeout: float = TIMEOUT,
    mdp: Any = None,
    gamma: float | None = None,
    r_max: float | None = None,
) -> Decision:
    """Prove or refute a claim. It and each given is text, a term, or a plain SymPy relation.

    The work is done in another process, which is kept for the next call. The verdict is about
    every MDP. With `mdp`, as for `verify`, the claim is also tried in that one.
    """
    question = as_question(claim, given)
    if isinstance(question, Decision):
        return question
    slack = in_own_mdp(question, mdp, gamma, r_max, seed, notation)
    ((decision, seconds),) = decide([question], _as_decision, seed, timeout, notation)
    return replace(decision, seconds=seconds, in_mdp=slack)


def prove_batch(
    file: str | os.PathLike[str],
    *,
    notation: File = None,
    seed: int = 0,
    timeout: float = TIMEOUT,
    progress: Progress | None = None,
) -> Iterator[Record]:
    """Decide each line of a JSON Lines file with `id`, `given` and `claim`, on all cores."""
    check_options(seed, timeout)
    items = read_batch(file, ["claim"])

    def judge(good: Sequence[Item]) -> Iterator[tuple[Record, float]]:
        return decide(
            ((item.texts[0], item.given) for item in good), Verdict.as_dict, seed, timeout, notation
        )

    return answered(items, judge, progress)
