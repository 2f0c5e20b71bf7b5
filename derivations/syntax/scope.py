"""Reading a claim under its givens."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from itertools import combinations, islice
from typing import NamedTuple

from ..terms import BOOL, SortError, Statement, Term, Var, as_term, state, substitute
from ..terms.binding import sort_variables
from ..terms.nodes import require_closed
from ..terms.standard import RANGES, STANDARD
from . import read_products  # noqa: F401 - files its rules
from .environment import Reader, Symbols, TooEarlyError
from .errors import MAX_GIVENS, ReadError
from .names import STANDARD_NOTATION, Dialect, Name, Notation
from .parser import parse
from .printing import latex
from .read_givens import declares_sequence, read_given, targets
from .read_symbols import term_number
from .tree import Node
from .values import described

_MAX_READINGS = 16


class Reading(NamedTuple):
    term: Term
    implied: tuple[Term, ...]  # such as k ≥ 1, for an index k-1


@contextmanager
def _located(written: object, given: int | None = None) -> Iterator[None]:
    source = written if isinstance(written, str) else ""
    try:
        yield
    except ReadError as error:
        located = ReadError(error.message, source, error.start, error.end, given)
        located.undeclared = error.undeclared
        raise located from None
    except SortError as error:
        raise ReadError(str(error), source, 0, len(source), given) from None
    except RecursionError:  # the limits leave room, unless the caller is itself deep in the stack
        raise ReadError("the formula is nested too deeply", source, 0, len(source), given) from None


class Scope:
    """The standard symbols and the givens so far. A given that fails changes nothing."""

    def __init__(
        self, given: Sequence[object] = (), notation: Notation = STANDARD_NOTATION
    ) -> None:
        self.notation, self.dialect = notation, Dialect()
        self._symbols = Symbols()
        self._facts: dict[int, tuple[Term, ...]] = {}
        self.add_all(given)

    def copy(self) -> Scope:
        """A scope to add to, leaving this one as it is."""
        other = copy(self)
        other._symbols, other._facts = self._symbols.copy(), dict(self._facts)
        return other

    @property
    def given(self) -> tuple[Term, ...]:
        return tuple(fact for _, facts in sorted(self._facts.items()) for fact in facts)

    @property
    def variables(self) -> tuple[Var, ...]:
        """What the givens have declared."""
        return (*self._symbols.variables.values(), *self._symbols.sequences.values())

    @property
    def replaced(self) -> tuple[Var, ...]:
        """The variables whose ranges or definitions come from the givens."""
        return (*self._symbols.ranges, *self._symbols.definitions)

    def forget(self, variable: Var) -> None:
        """Free this variable's name for another meaning, and drop the givens that speak of it."""
        symbols = self._symbols = self._symbols.copy()
        table = symbols.sequences if variable.sort.is_sequence else symbols.variables
        known = table.pop(variable.name, variable)
        symbols.ranges.pop(known, None)
        symbols.definitions.pop(known, None)
        self._facts = {
            at: tuple(fact for fact in facts if known not in fact.free)
            for at, facts in self._facts.items()
        }

    def declare(self, *variables: Var) -> None:
        """Let text use these variables by their names. It states nothing about them."""
        symbols = self._symbols.copy()
        for variable in variables:
            table = symbols.sequences if variable.sort.is_sequence else symbols.variables
            standard = STANDARD.get(variable.name) == variable and variable.name not in table
            if not standard and table.setdefault(variable.name, variable) != variable:
                raise ReadError(
                    f"{variable} has two meanings: it is also {described(table[variable.name])}"
                )
            symbols.sets |= {s.name: s for s in sort_variables(variable) if s.kind == "index"}
        self._symbols = symbols

    def add(self, given: object) -> tuple[Term, ...]:
        """Add a given, as text or a term, and return the hypotheses that it states."""
        number = max(self._facts, default=-1) + 1
        with _located(given, number):
            self._add(number, given, self._parse(given), {})
        return self._facts[number]

    def reading(self, written: str) -> Reading:
        """An expression or a statement, and the givens that it implies."""
        with _located(written):
            reader = self._reader(written)
            return Reading(reader.term(self._tree(written)), tuple(dict.fromkeys(reader.implied)))

    def readings(self, written: str) -> list[Reading]:
        """The usual reading, then the others that its slashes allow, as (1/2)x for `1/2x`."""
        found: dict[Term, Reading] = {}
        with _located(written):
            tree, first = self._tree(written), self._reader(written)
            term = first.term(tree)
            found[term] = Reading(term, tuple(dict.fromkeys(first.implied)))
        slashes = sorted(first.doubtful)
        choices = (c for n in (1, len(slashes), 2, 3) for c in combinations(slashes, n) if c)
        for second in islice(choices, _MAX_READINGS):
            reader = self._reader(written)
            reader.second = second
            with suppress(ReadError), _located(written):
                term = reader.term(tree)
                found.setdefault(term, Reading(term, tuple(dict.fromkeys(reader.implied))))
        return list(found.values())

    def read(self, written: str) -> Term:
        return self.reading(written).term

    def state(self, claim: object) -> Statement:
        """The claim, as text, a term or a reading, under the givens and the standard ranges."""
        with _located(claim):
            term, implied = self._as_reading(claim)
            if term.sort != BOOL:
                raise SortError(f"this is {described(term)}, not a statement: it needs = or ≤")
            _require_one_meaning(self._symbols, term.free)
            statement = state(term, [*self.given, *implied], self.replaced)
            self._check_ranges(statement)
            return statement

    def statements(self, claim: str) -> list[Statement]:
        """The statement for each of the claim's `readings`. Condemn it only if all are false."""
        return [self.state(claim), *map(self.state, self.readings(claim)[1:])]

    def _as_reading(self, claim: object) -> Reading:
        if isinstance(claim, Reading):
            return claim
        return self.reading(claim) if isinstance(claim, str) else Reading(_term(claim), ())

    def _check_ranges(self, statement: Statement) -> None:
        """A standard range must not speak of a symbol that now means something else."""
        for variable, within in RANGES.items():
            for part in within:
                for used in sorted(part.free, key=str) if part in statement.ranges else ():
                    if self._symbols.variables.get(used.name, used) != used != variable:
                        raise SortError(
                            f"{latex(variable)} is defined from {latex(used)}, "
                            "which has been given another meaning"
                        )

    def _reader(self, written: str, awaited: dict[str, str] | None = None) -> Reader:
        return Reader(written, self._symbols.copy(), awaited or {}, self.dialect)

    def _parse(self, written: object) -> Node | None:
        return self._tree(written) if isinstance(written, str) else None

    def _tree(self, written: str) -> Node:
        words = {Name.of(variable.name).base for variable in self.variables}
        return parse(written, self.notation, words)

    def _add(self, number: int, given: object, node: Node | None, awaited: dict[str, str]) -> None:
        if node is None:
            term = _term(given)
            if term.sort != BOOL:
                raise SortError(f"{term} is {described(term)}, not a statement")
            self.declare(*sorted(term.free, key=str))
            self._facts[number] = (term,)
            return
        reader = self._reader(str(given), awaited)
        stated = list(read_given(reader, node))
        symbols, facts = reader.symbols, self._facts | {number: (*reader.implied, *stated)}
        _require_one_meaning(symbols, {v for fact in self.given for v in fact.free})
        terms = _terms_of_sequences(symbols)
        self._facts = {at: tuple(substitute(f, terms) for f in part) for at, part in facts.items()}
        self._symbols = symbols

    def add_all(self, together: Sequence[object]) -> None:
        """Add givens in any order: each waits for those that declare its symbols."""
        written = [together] if isinstance(together, str) else together
        givens = dict(enumerate(written, max(self._facts, default=-1) + 1))
        if len(givens) > MAX_GIVENS:
            raise ReadError(f"there may be at most {MAX_GIVENS} givens")
        declares: dict[int, dict[str, str]] = {}
        later: dict[int, int] = {}
        for number, given in givens.items():
            with _located(given, number):
                node = self._parse(given)
                reader = self._reader(str(given))
                declares[number] = {} if node is None else targets(reader, node)
                # What shows its sorts goes before what leaves them to be inferred.
                later[number] = 0 if node is None else 1 if declares_sequence(node) else 2
        while declares:
            errors: dict[int, ReadError] = {}
            waiting, too_early = len(declares), set()
            for number in sorted(declares, key=later.__getitem__):
                awaited = {
                    name: sign
                    for names in declares.values()
                    for name, sign in names.items()
                    if name not in declares[number]
                }
                try:
                    with _located(givens[number], number):
                        self._add(number, givens[number], self._parse(givens[number]), awaited)
                    del declares[number]
                except ReadError as error:
                    errors[number] = error
                    if isinstance(error.__context__, TooEarlyError):
                        too_early.add(number)
            if len(errors) == waiting:
                raise errors[min(errors, key=lambda at: (at in too_early, at))]


def _require_one_meaning(symbols: Symbols, used: Collection[Var]) -> None:
    for variable in sorted(used, key=lambda v: v.name):
        table = symbols.sequences if variable.sort.is_sequence else symbols.variables
        if table.get(variable.name, variable) != variable:
            declared = described(table[variable.name])
            raise SortError(
                f"{latex(variable)} is used as {described(variable)}, and declared as {declared}"
            )


def _term(value: object) -> Term:
    return require_closed(as_term(value))


def _terms_of_sequences(symbols: Symbols) -> dict[Var, Term]:
    """x_0 was a name of its own until x became a sequence; take such names out of `symbols`."""
    terms: dict[Var, Term] = {}
    for name, whole in symbols.sequences.items():
        for variable in list(symbols.variables.values()):
            number = term_number(variable, name)
            if number is not None:
                if variable.sort != whole.sort.codomain:
                    raise SortError(
                        f"{latex(variable)} is {described(variable)} in another given, "
                        f"but here it is {described(whole(number))}"
                    )
                terms[symbols.variables.pop(variable.name)] = whole(number)
    return terms


def read(
    claim: object, given: Sequence[object] = (), notation: Notation = STANDARD_NOTATION
) -> Statement:
    """The statement that a claim makes under its givens, each of them text or a term."""
    scope = Scope((), notation)
    if not isinstance(claim, str):
        with _located(claim):
            scope.declare(*sorted(_term(claim).free, key=str))
    scope.add_all(given)
    return scope.state(claim)
