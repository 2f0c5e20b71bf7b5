"""Printing results in an author's own letters."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager

from ..library import Result
from ..syntax import Name, Notation, latex
from ..syntax.names import ADVANTAGE, STANDARD_NOTATION
from ..syntax.notation_file import STANDARD_LETTERS
from ..syntax.printing import current_notation, typed_letters, written_in
from ..syntax.table import ACCENTS


def letters_of(results: Iterable[Result]) -> set[str]:
    statements = [each for result in results for each in (result.statement, *result.lines)]
    return {Name.of(variable.name).base for each in statements for variable in each.free}


def in_letters(notation: Notation, results: Sequence[Result]) -> AbstractContextManager[None]:
    """Prose and bound variables use letters too, so each that the author takes counts as used."""
    used = letters_of(results) | set(notation.displaced) if notation.meanings else set()
    return written_in(notation.with_room(used - STANDARD_LETTERS))


def remarks_on(notation: Notation, results: Sequence[Result], typed: Sequence[str]) -> list[str]:
    """Within `in_letters`: the entries that do nothing, and the typed letters that are moved."""
    if not notation.meanings and not notation.symbols:
        return []
    statements = [each for result in results for each in (result.statement, *result.lines)]
    printed = [
        latex(x, STANDARD_NOTATION) for each in statements for x in (each.claim, *each.given)
    ]
    own = {letter for source in typed for letter in typed_letters(source)}
    known = own.union(STANDARD_LETTERS - {"E"}, *map(typed_letters, printed), ACCENTS, [ADVANTAGE])
    remarks = [
        f"the notation file has an entry for {key}, and these notes have no such letter"
        for key in notation.symbols
        if key.partition("_")[0] not in known
    ]
    for letter, spare in current_notation().symbols.items():
        if letter in own and letter not in notation.symbols:
            remarks.append(
                f"the lecture's {letter} is printed as {spare}, since the notation file takes it "
                f"for {notation.meanings[letter]}; if the lecture is written in the file's "
                "letters, put `letters: own` in its header"
            )
    return remarks


def _is_symbol(body: str) -> bool:
    return body.startswith(r"\math") or bool(typed_letters(body))


def with_macros(source: str, macros: Mapping[str, str]) -> str:
    r"""LaTeX with each symbol for which the host has a macro, as `\mathbb{E}`, written as that."""
    names = {body: name for name, body in macros.items() if body[1:] and _is_symbol(body)}

    def named(found: re.Match[str]) -> str:
        name = names.get(found[0])
        return found[0] if name is None else name + " " * source[found.end() :][:1].isalpha()

    return re.sub(r"\\math[a-z]+\{\w\}|\\[A-Za-z]+|\\.", named, source)
