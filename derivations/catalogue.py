"""Choosing results from the library by id."""

from collections.abc import Sequence

from . import library
from .errors import UsageError
from .library import Result


def select(ids: Sequence[str]) -> list[Result]:
    """The results with these ids and their parts, or all of them, in the library's order."""
    try:
        wanted = {result for id in ids for result in library.find(id)}
    except library.UnknownResult as error:
        raise UsageError(f"{error} (`derive list` gives the ids)") from None
    return [result for result in library.results() if result in wanted or not ids]


def list_results() -> list[Result]:
    """Every result, in an order in which nothing is used before it is shown."""
    return library.results()


def result(id: str) -> Result:
    """The one result with this id. Its `bound` is a plain SymPy expression."""
    found = select([id])
    exact = [each for each in found if each.name == id.strip().lower()] or found
    if len(exact) > 1:
        raise UsageError(f"{id} has parts: choose from {', '.join(each.name for each in exact)}")
    return exact[0]
