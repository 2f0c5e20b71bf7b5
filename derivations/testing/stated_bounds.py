"""A bound with its hypotheses: read from what a test passes, and written as a lock entry."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..runtime.errors import UsageError
from ..runtime.options import several
from ..syntax import ReadError, Scope, text, text_declaration
from ..terms import BOOL, INTEGER, SortError, Term, Var, as_term, ops, substitute
from ..terms.build import conjuncts, eq
from ..terms.plain import real_symbols
from ..terms.standard import RANGES
from .entries import Entry
from .labelled import Labelled, origins, unpacked

if TYPE_CHECKING:
    from ..library import Result


@dataclass(frozen=True)
class StatedBound:
    """`term` is a statement, or a bare expression."""

    term: Term
    given: tuple[Term, ...]
    ranges: tuple[Term, ...]

    @property
    def hypotheses(self) -> list[Term]:
        return [part for whole in (*self.ranges, *self.given) for part in conjuncts(whole)]

    @property
    def variables(self) -> list[Var]:
        free = self.term.free.union(*(part.free for part in self.hypotheses))
        return sorted(free, key=lambda variable: (variable.name, str(variable.sort)))

    @property
    def declared(self) -> list[Var]:
        """The variables that are not standard, or that a given has taken out of their range."""
        return [v for v in self.variables if v not in RANGES or not {*RANGES[v]} <= {*self.ranges}]

    def entry(self) -> Entry:
        symbols = tuple(map(text_declaration, self.declared))
        # A declaration takes away all of a default range, so what is left of it is stated.
        left = [part for v in self.declared for part in RANGES.get(v, ()) if part in self.ranges]
        return Entry(text(self.term), symbols, tuple(map(text, (*left, *self.given))))

    def written_out(self) -> "StatedBound":
        """Without the names that givens define, so that naming a part changes nothing."""
        for given in self.given:
            if given.op is not ops.EQ:
                continue
            name, value = given.args
            if name in self.declared and name not in value.free and name.sort == value.sort:
                rest = [substitute(g, {name: value}) for g in self.given if g is not given]
                ranges = [substitute(part, {name: value}) for part in self.ranges]
                term = substitute(self.term, {name: value})
                return StatedBound(term, tuple(rest), tuple(ranges)).written_out()
        return self


def _in_scope(scope: Scope, source: object) -> StatedBound:
    reading = scope.reading(source)
    term = reading.term
    statement = scope.state(reading._replace(term=term if term.sort == BOOL else eq(term, term)))
    return StatedBound(term, statement.given, statement.ranges)


def quantities(term: Term) -> list[Term]:
    """The outermost numbers that are made of more than numbers, such as norms."""
    if all(variable.sort.is_scalar for variable in term.free):
        return []
    if term.sort.is_scalar and not all(arg.sort.is_scalar for arg in term.args):
        return [term]
    return [found for arg in term.args if not arg.sort.is_function for found in quantities(arg)]


def as_result(source: object) -> "Result | None":
    if isinstance(source, str | Labelled):  # text alone never pays for building the library
        return None
    from ..library import Result

    return source if isinstance(source, Result) else None


def read_together(sources: Sequence[object], given: object) -> list[StatedBound]:
    """Each source is text, a term, plain SymPy, or a library result, whose givens all share."""
    scope, inherited, formulas = Scope(), list[Term](), list[object]()
    stated = several(given)
    try:
        for each in sources:
            source, stated = unpacked(each, stated)
            if result := as_result(source):
                scope.declare(*sorted(result.statement.free, key=str))
                inherited += result.statement.given
            elif not isinstance(source, str):
                scope.declare(*sorted(as_term(source).free, key=str))
            formulas.append(result.statement.claim if result else source)
        scope.add_all([*inherited, *stated])
        scope.settle(*formulas)
        return [_in_scope(scope, formula) for formula in formulas]
    except (ReadError, SortError) as error:
        raise UsageError(f"unreadable: {error}{origins(*sources)}") from None


def read_entry(entry: Entry, now: StatedBound) -> StatedBound:
    """What is still worded as in `now` is taken from it: the reader knows less than the printer."""
    declared = {text_declaration(variable): variable for variable in now.declared}
    changed = {variable for symbol, variable in declared.items() if symbol not in entry.symbols}
    same = {symbol: v for symbol, v in declared.items() if v not in changed and v not in RANGES}
    terms = {text(term): term for term in (now.term, *now.given) if not term.free & changed}
    scope = Scope()
    # An entry need not declare the n that a SymPy symbol has made real.
    scope.declare(*same.values(), *(v for v in real_symbols(now.term) if v.sort != INTEGER))
    scope.add_all([symbol for symbol in entry.symbols if symbol not in same])
    scope.add_all([terms.get(given, given) for given in entry.given])
    scope.settle(formula := terms.get(entry.formula, entry.formula))
    return _in_scope(scope, formula)
