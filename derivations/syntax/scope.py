"""Reading a claim under its givens."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from typing import NamedTuple

from ..terms import BOOL, INTEGER, SortError, Statement, Term, Var, as_term, ops, state, substitute
from ..terms.binding import sort_variables
from ..terms.build import eq, size
from ..terms.defaults import defined_as_real, overridden
from ..terms.model import RANGES, Model
from ..terms.nodes import require_closed
from ..terms.plain import real_symbols
from ..terms.standard import DISCOUNTED, NEXT_REWARD, t
from ..terms.wholeness import as_real, must_be_whole, positions
from ..theories.horizon import FiniteHorizon, h
from . import read_products  # noqa: F401 - files its rules
from .choices import Choices, each_way
from .coordinates import require_linear
from .environment import Reader, Symbols, TooEarlyError
from .faults import MAX_GIVENS, ReadError, as_refusal
from .names import STANDARD_NOTATION, Name, Notation, letter_of
from .parser import parse
from .printing import latex
from .read_binders import stays_whole
from .read_derivatives import has_derivative, parameter_in
from .read_givens import declares_sequence, read_given, targets
from .read_laws import require_known_rewards
from .read_symbols import term_number
from .read_times import horizon_in
from .rereading import reread
from .unsized import described


class Reading(NamedTuple):
    term: Term
    implied: tuple[Term, ...]  # such as k ≥ 1, for an index k-1
    remote: bool = False  # as a/(bc) is for a/b*c: it may excuse a formula, but never condemns it


@contextmanager
def _located(written: object, given: int | None = None) -> Iterator[None]:
    source = written if isinstance(written, str) else ""
    try:
        yield
    except ReadError as error:
        placed = ReadError(error.message, source, error.start, error.end, given)
        raise (as_refusal(placed) if error.is_refusal else placed) from None
    except SortError as error:
        raise ReadError(str(error), source, 0, len(source), given) from None
    except RecursionError:  # the limits leave room, unless the caller is itself deep in the stack
        raise as_refusal(
            ReadError("the formula is nested too deeply", source, 0, len(source), given)
        ) from None


class Scope:
    """The standard symbols and the givens so far. A given that fails changes nothing."""

    def __init__(
        self,
        given: Sequence[object] = (),
        notation: Notation = STANDARD_NOTATION,
        choices: Choices | None = None,
        model: Model = DISCOUNTED,
    ) -> None:
        self.notation, self.model = notation, model
        self.infers = False  # whether a claim may have symbols that nothing declares
        self._choices = choices or Choices()
        self._symbols = Symbols(sets={each.name: each for each in model.sets})
        self._facts: dict[int, tuple[Term, ...]] = {}
        self._terms: tuple[object, ...] = ()  # the givens that came as terms
        self._real: frozenset[Var] = (
            frozenset()
        )  # the counting letters that were found not to count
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
    def replaced(self) -> tuple[Term, ...]:
        """The variables whose meanings come from the givens, and the defaults that give way."""
        return (*self._symbols.ranges, *self._symbols.definitions, *self._overridden(self.given))

    def _overridden(self, given: Sequence[Term]) -> list[Term]:
        return overridden(given) + self.model.overridden(given)

    def settle(self, *claims: object) -> None:
        """Decide from these formulas and the givens which counting letters are in fact real.

        Text that cannot be read has no say.
        """
        terms = list(self.given)
        for claim in claims:
            with suppress(ReadError, SortError):
                terms.append(self.reading(claim).term)
        sources = [part for part in (*claims, *self._terms) if not isinstance(part, str)]
        exact = {v for part in sources for v in self.reading(part).term.free}
        loose = {*defined_as_real(self.given), *(v for term in terms for v in real_symbols(term))}
        real = {v for v in loose - {*self._symbols.ranges} if not must_be_whole(v, terms)}
        unstated = t not in {*self._symbols.ranges, *self._symbols.definitions, *exact - loose}
        if unstated and t not in real and any(t in term.free for term in terms):
            real |= set() if stays_whole(self._choices, terms) else {t}
        self._real |= real
        self._symbols = self._symbols.copy()
        self._symbols.variables |= {v.name: Var(v.name) for v in real}
        self._facts = {
            at: tuple(as_real(fact, real) for fact in facts) for at, facts in self._facts.items()
        }

    def reread_givens(self, claim: object) -> None:
        """Take the second readings of whole givens that are among this scope's choices."""
        stage: list[Term] = self.model.implied([h])
        # A stage that the claim shares is one stage, but a range of the rewards may be for all.
        shared = bool(stage) and h in self.reading(claim).term.free
        fixed = [x for x in self.given if shared and h in x.free and not self._overridden([x])]
        meant = reread([*self.given, *stage], self._choices, fixed)
        self._facts = {
            at: tuple(meant.get(fact, fact) for fact in facts) for at, facts in self._facts.items()
        }

    def declare(self, *variables: Var) -> None:
        """Let text use these variables by their names. It states nothing about them."""
        symbols = self._symbols.copy()
        for variable in variables:
            table = symbols.sequences if variable.sort.is_sequence else symbols.variables
            standard = variable in self.model.ranges and variable.name not in table
            if not standard and table.setdefault(variable.name, variable) != variable:
                raise ReadError(
                    f"{variable} has two meanings: it is also {described(table[variable.name])}"
                )
            symbols.sets |= {s.name: s for s in sort_variables(variable) if s.kind == "index"}
        self._symbols = symbols

    def add(self, given: object) -> tuple[Term, ...]:
        """Add a given, as text or a term, and return the hypotheses that it states."""
        number = max(self._facts, default=-1) + 1
        if self._renames(given):
            return ()
        with _located(given, number):
            if not (self._sets_horizon(number, given) or self._names_parameter(number, given)):
                self._add(number, given, {})
        return self._facts[number]

    def _sets_horizon(self, number: int, given: object) -> bool:
        if (model := horizon_in(given)) is None:
            return False
        if model is not self.model:
            if isinstance(self.model, FiniteHorizon):
                raise SortError("the horizon is given twice")
            if any(not v.sort.is_scalar for fact in self.given for v in fact.free):
                raise SortError("give the horizon before anything is said of the MDP")
            self.declare(h, *model.length.free)
            self._symbols.ranges |= {h: model.within(h)}
            self.model = model
        self._facts[number] = (model.given,)
        return True

    def _names_parameter(self, number: int, given: object) -> bool:
        if (letter := parameter_in(given)) is None:
            return False
        self._symbols = self._symbols.copy()
        self._symbols.parameters[letter], self._facts[number] = None, ()
        return True

    def _renames(self, given: object) -> bool:
        """`B := T` makes B the Bellman operator, with its scripts."""
        with suppress(ValueError):
            letter, sign, meant = given.partition(":=") if isinstance(given, str) else ("", "", "")
            if sign and letter_of(meant.strip()) == "T" and "T" not in self._symbols.variables:
                aliases = {**self.notation.aliases, letter.strip(): "T"}
                self.notation = Notation(self.notation.symbols, aliases)
                return True
        return False

    def reading(self, written: object) -> Reading:
        """Text or a term as it is usually read, and the givens that it implies."""
        if isinstance(written, Reading):
            return written
        with _located(written):
            if isinstance(written, str):
                return self._reading(written, self._choices)
            return Reading(as_real(_term(written), self._real), ())

    def readings(self, written: str) -> list[Reading]:
        """The usual reading, then every other that is sensible, as (1/2)x is for `1/2 x`."""
        found: dict[Term, Reading] = {}
        with _located(written):
            for _, reading in each_way(lambda choices: self._reading(written, choices)):
                found.setdefault(reading.term, reading)
        return list(found.values())

    def _reading(self, written: str, choices: Choices) -> Reading:
        try:
            reader = self._reader(written, choices)
            term = reader.term(reader.tree)
            require_linear(reader, term)
        except ReadError as error:
            if error.is_refusal or (found := self._as_published(written, choices)) is None:
                raise
            return found
        return Reading(term, tuple(dict.fromkeys(reader.implied)), choices.remote)

    def _as_published(self, written: str, choices: Choices) -> Reading | None:
        """Another author's notation for our own symbols, if nothing in it has to be guessed."""
        from .informal.lone import inferred  # most formulas never need it

        if self._symbols.parameters:
            return None
        try:
            found = inferred(written, self.variables, self.notation, choices, self.model)
        except ReadError:
            return None
        known = {*self.model.ranges, *self.variables, *found.ranges.keys() & {NEXT_REWARD}}
        if isinstance(self.model, FiniteHorizon):
            known |= {h, *self.model.given.free}
            if not found.is_sure:
                return None
        strangers = [v for v in found.term.free - known if v.sort not in self.model.sets]
        if not self.infers and (strangers or not found.is_sure or found.opaque):
            return None
        if any(self._symbols.variables.get(v.name, v) != v for v in found.term.free & {*RANGES}):
            return None  # a standard symbol stands on one that a given has taken for itself
        ranges = [fact for within in found.ranges.values() for fact in within]
        return Reading(found.term, (*found.implied, *ranges), choices.remote)

    def read(self, written: str) -> Term:
        return self.reading(written).term

    def state(self, claim: object) -> Statement:
        """The claim, as text, a term or a reading, under the givens and the default ranges.

        A reading is taken as it is. Otherwise the claim too has a say in what its letters range
        over: by how it uses them, and by its premise.
        """
        with _located(claim):
            if isinstance(claim, Reading):
                return self._stated(claim, ())
            scope = self.copy()
            scope.settle(claim)
            reading = scope.reading(claim)
            premises = reading.term.args[:1] if reading.term.op is ops.IMPLIES else ()
            return scope._stated(reading, premises)

    def _stated(self, reading: Reading, premises: Sequence[Term]) -> Statement:
        term = reading.term
        if term.sort != BOOL:
            raise SortError(f"this is {described(term)}, not a statement: it needs = or ≤")
        _require_one_meaning(self._symbols, term.free)
        replaced = [*self.replaced, *self._overridden(premises)]
        # Whatever else has been said of an index, sequences start at 0.
        started = [x >= 0 for x in positions(term) if {*RANGES.get(x, ())} & {*replaced}]
        given = [*self.given, *reading.implied, *started]
        given += _sizes(self._symbols, term, given)
        given += self.model.implied(term.free.union(*(fact.free for fact in given)))
        statement = state(term, given, replaced)
        self._check_ranges(statement)
        require_known_rewards(statement)
        return statement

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

    def _reader(self, written: str, choices: Choices) -> Reader:
        words = {Name.of(variable.name).base for variable in self.variables}
        tree = parse(written, self.notation, words, choices)
        reader = Reader(written, tree, self._symbols.copy(), self.model, choices)
        reader.fixed_letters = {variable.name for fact in self.given for variable in fact.free}
        return reader

    def _add(self, number: int, given: object, awaited: dict[str, str]) -> None:
        if not isinstance(given, str):
            term = self.reading(given).term
            if term.sort != BOOL:
                raise SortError(f"{term} is {described(term)}, not a statement")
            self.declare(*sorted(term.free, key=str))
            self._facts[number], self._terms = (term,), (*self._terms, term)
            return
        reader = self._reader(given, self._choices)
        reader.awaited = awaited
        stated = list(read_given(reader, reader.tree))
        for fact in stated:
            require_linear(reader, fact)
        symbols, facts = reader.symbols, self._facts | {number: (*reader.implied, *stated)}
        _require_one_meaning(symbols, {v for fact in self.given for v in fact.free})
        terms = _terms_of_sequences(symbols)
        self._facts = {at: tuple(substitute(f, terms) for f in part) for at, part in facts.items()}
        self._symbols = symbols

    def add_all(self, together: Sequence[object]) -> None:
        """Add givens in any order: each waits for those that declare its symbols."""
        written = [together] if isinstance(together, str) else together
        numbered = enumerate(written, max(self._facts, default=-1) + 1)
        givens = {number: given for number, given in numbered if not self._renames(given)}
        if len(givens) > MAX_GIVENS:
            raise as_refusal(ReadError(f"there may be at most {MAX_GIVENS} givens"))
        for number, given in list(givens.items()):
            with _located(given, number):
                if self._sets_horizon(number, given) or self._names_parameter(number, given):
                    del givens[number]
        declares: dict[int, dict[str, str]] = {}
        later: dict[int, int] = {}
        for number, given in givens.items():
            with _located(given, number):
                reader = self._reader(given, self._choices) if isinstance(given, str) else None
                declares[number] = targets(reader, reader.tree) if reader else {}
                # What shows its sorts goes before what leaves them to be inferred.
                later[number] = 0 if not reader else 1 if declares_sequence(reader.tree) else 2
                later[number] += bool(reader and has_derivative(reader.tree))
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
                        self._add(number, givens[number], awaited)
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


def _sizes(symbols: Symbols, claim: Term, given: Sequence[Term]) -> list[Term]:
    """After w ∈ ℝ^d the number d is the size of a set, which matters if it is used as a number."""
    counts = [v for v in symbols.variables.values() if v.name in symbols.sets and v.sort == INTEGER]
    used = [v for v in counts if any(v in x.free and x != (v >= 1) for x in (claim, *given))]
    return [eq(v, size(symbols.sets[v.name])) for v in used]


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


def scope_for(
    claim: object, given: Sequence[object], notation: Notation, choices: Choices | None = None
) -> Scope:
    """The givens, with the variables of a claim that is a term."""
    scope = Scope((), notation, choices)
    if not isinstance(claim, str):
        with _located(claim):
            scope.declare(*sorted(_term(claim).free, key=str))
    scope.add_all(given)
    return scope


def read(
    claim: object, given: Sequence[object] = (), notation: Notation = STANDARD_NOTATION
) -> Statement:
    """What a claim usually means under its givens, each of them text or a term."""
    return scope_for(claim, given, notation).state(claim)
