"""Printing results in an author's own letters."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager

from ..library import Result
from ..syntax import Name, Notation
from ..syntax.notation_file import STANDARD_LETTERS
from ..syntax.printing import written_in


def letters_of(results: Iterable[Result]) -> set[str]:
    statements = [each for result in results for each in (result.statement, *result.lines)]
    return {Name.of(variable.name).base for each in statements for variable in each.free}


def in_letters(notation: Notation, results: Sequence[Result]) -> AbstractContextManager[None]:
    """Prose and bound variables use letters too, so each that the author takes counts as used."""
    used = letters_of(results) | set(notation.displaced) if notation.meanings else set()
    return written_in(notation.with_room(used - STANDARD_LETTERS))
