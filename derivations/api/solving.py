"""Questions about a bound, answered in a worker process under hard limits."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from ..runtime.errors import UsageError
from ..runtime.options import TIMEOUT, check_options
from ..runtime.workers import Done, shared_pool
from ..verdicts.solution import Solution
from .proving import as_question
from .search_jobs import search_job


def _solution(*question: Any, **options: Any) -> Solution:
    from ..judge.inversion import invert
    from ..syntax import ReadError
    from ..terms import SortError

    try:
        return invert(*question, **options)
    except (ReadError, SortError) as error:
        return Solution("unreadable", message=str(error))


def solve(
    statement: object,
    symbol: object,
    given: Iterable[object] = (),
    change: Iterable[object] = (),
    *,
    seed: int = 0,
    timeout: float = 3 * TIMEOUT,
) -> Solution:
    """Solve an inequality or equation for a symbol, with proof.

    Each `change`, such as "epsilon = epsilon/2", gives another symbol a new value; the solution
    then has the factor by which the bound grows.
    """
    check_options(seed, timeout)
    questions = as_question(statement, given), as_question(symbol, change)
    for question in questions:
        if not isinstance(question, tuple):
            return Solution("unreadable", message=question.message)
    (claim, givens), (unknown, changes) = (q for q in questions if isinstance(q, tuple))
    task = partial(_solution, claim, unknown, givens, changes)
    outcome = shared_pool().run(search_job(task, seed, timeout))
    return outcome.value if isinstance(outcome, Done) else Solution("open", message=outcome.message)


def scaling(
    statement: object, symbol: object, change: Iterable[object], given: Iterable[object] = ()
) -> Any:
    """By what factor the symbol must grow for the statement to stay true, as a SymPy expression."""
    solution = solve(statement, symbol, given, change)
    if solution.factor is None:
        raise UsageError(solution.message or "no factor could be proved")
    return solution.factor
