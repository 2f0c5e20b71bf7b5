"""What new values for some symbols do to the others, under the givens."""

from collections.abc import Iterable, Iterator, Mapping

from ..evidence import Evaluation
from ..tactics.naming import named_by
from ..tactics.rewriting import replaced
from ..tactics.roots import is_numeric
from ..terms import INTEGER, SortError, Statement, Term, Var, ops
from ..terms.build import conjuncts, eq
from ..terms.defaults import overridden
from ..terms.standard import RANGES


def gives_number(given: Term) -> bool:
    if given.op is not ops.EQ or not is_numeric(given.args[1]):
        return False
    return given.args[0].op is ops.SIZE or named_by(given) is not None


class Definitions:
    """The givens that name a number, as H = 1/(1 - γ) and γ = 0.9 do."""

    def __init__(self, statement: Statement, unknown: Term) -> None:
        self.formulas: dict[Var, Term] = {}  # in each, other names stand as they were written
        self._numbers: dict[Term, Term] = {}
        self.others: list[Term] = []
        for fact in (part for given in statement.hypotheses for part in conjuncts(given)):
            ways = (fact, eq(*fact.args[::-1])) if fact.op is ops.EQ else ()
            if not any(self._takes(way, unknown) for way in ways):
                self.others.append(fact)

    def _takes(self, equation: Term, unknown: Term) -> bool:
        name, value = equation.args
        if gives_number(equation):
            return self._numbers.setdefault(name, value) == value
        if not isinstance(name, Var) or not name.sort.is_scalar or name == unknown:
            return False
        if name in self.formulas or name in self.written_out(value).free:
            return False
        self.formulas[name] = value
        return True

    def has_number(self, name: Var) -> bool:
        return name in self._numbers

    def written_out(self, term: Term, keep: Iterable[Var] = ()) -> Term:
        kept = frozenset(keep)
        while names := (term.free & self.formulas.keys()) - kept:
            term = term.xreplace({name: self.formulas[name] for name in names})
        return term

    def resting_on(self, symbols: Iterable[Var]) -> set[Var]:
        """The names that are defined from any of these."""
        found = set(sources := set(symbols))
        while more := {n for n, x in self.formulas.items() if x.free & found} - found:
            found |= more
        return found - sources

    def written_in(self, term: Term, symbols: Iterable[Var]) -> Term:
        """Without the names that hide any of these symbols."""
        return self.written_out(term, self.formulas.keys() - self.resting_on(symbols))

    def at_numbers(self, term: Term) -> Term:
        """A name stays unless it comes to a number."""
        for name in term.free & self.formulas.keys() - self._numbers.keys():
            if is_numeric(value := self.at_numbers(self.formulas[name])):
                term = term.xreplace({name: value})
        for symbol, value in self._numbers.items():
            term = replaced(term, symbol, value)
        return term


class Change:
    """New values, which are written in the old ones. What is defined from them moves with them."""

    def __init__(self, definitions: Definitions, values: Mapping[Var, Term], unknown: Var) -> None:
        self._definitions, self._unknown = definitions, unknown
        self.values = values

    def before(self, term: Term) -> Term:
        return self._definitions.at_numbers(self._definitions.written_in(term, self.values))

    def after(self, term: Term) -> Term:
        moved = self._definitions.written_in(term, self.values)
        return self.before(moved.xreplace(dict(self.values)))

    def check_against(self, claim: Term) -> None:
        """Raises SortError where the givens do not say what moves with the change."""
        definitions = self._definitions
        moved = definitions.written_in(claim, self.values)
        for name in self.values:
            if name not in moved.free:
                raise SortError(f"{name} is no symbol of the bound, so this is no change")
            sources = definitions.written_out(name).free - {name}
            for source in definitions.written_out(moved, self.values).free & sources:
                raise SortError(
                    f"{name} is defined from {source}, on which the bound depends too: "
                    f"change {source} alone"
                )
        for fact in definitions.others:
            if fact.op is ops.EQ and self.after(fact) != self.before(fact):
                raise SortError(
                    f"the change would break {fact}: "
                    "write that as a definition of the symbol that moves, with :="
                )

    def demands(self) -> Iterator[tuple[Term, Term]]:
        """Each condition on numbers that the change touches, and what it becomes."""
        definitions = self._definitions
        facts = [fact for fact in definitions.others if self._unknown not in fact.free]
        for name, value in self.values.items():
            # A present value, such as γ := 0.9, may have taken the place of the standard range.
            if definitions.has_number(name):
                usual = [f for f in RANGES.get(name, ()) if f not in overridden(facts)]
                facts += [f for f in usual if Evaluation({}, {})(self.before(f)) is True]
            if name.sort == INTEGER and is_numeric(self.before(value)):
                facts.append(eq(name, ops.FLOOR(name)))
        for fact in facts:
            if all(v.sort.is_scalar for v in fact.free) and self.after(fact) != self.before(fact):
                yield fact, self.after(fact)
