"""The symbols in force while one formula is read, and the walk over its tree."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import overload

from ..terms import BOOL, INTEGER, REAL, SAMPLE, Num, Sort, SortError, Term, Var, mdp, ops
from ..terms.build import forall
from ..terms.model import RANGES, Model
from ..terms.nodes import level
from ..terms.registry import Registry
from ..terms.standard import omega
from .choices import Choices
from .faults import MAX_DEPTH, MAX_NESTING, MAX_STEPS, ReadError, Span, as_refusal, fault
from .names import Name
from .printing import latex
from .tree import Node
from .unsized import NoSizeError, Unsized, Value, combine, described


@dataclass
class Symbols:
    """What the givens have declared. A sequence ε_k and a number ε may live side by side."""

    variables: dict[str, Var] = field(default_factory=dict)
    sequences: dict[str, Var] = field(default_factory=dict)
    ranges: dict[Var, tuple[Term, ...]] = field(default_factory=dict)  # stated with ∈
    definitions: dict[Var, Term] = field(default_factory=dict)
    draws: dict[str, tuple[Term, Term]] = field(default_factory=dict)  # the 1 and N of X_1, …, X_N
    sets: dict[str, Sort] = field(default_factory=dict)
    parameters: dict[str, None] = field(default_factory=dict)  # as θ is, for π_θ
    equations: dict[Var, Term] = field(default_factory=dict)  # givens of the form y = …
    ties: dict[Term, None] = field(default_factory=dict)  # the other givens, for their equations

    def copy(self) -> Symbols:
        return replace(self, **{name: dict(table) for name, table in vars(self).items()})

    def declare(self, variable: Var) -> None:
        (self.sequences if variable.sort.is_sequence else self.variables)[variable.name] = variable

    def range_of(self, variable: Var) -> tuple[Term, ...] | None:
        if variable in self.ranges or variable in self.definitions:
            return self.ranges.get(variable)
        return RANGES.get(variable)


@dataclass
class Binding:
    variable: Var
    names: dict[str, Term]  # for a variable over S×A, the names of its two parts
    guard: list[Term] = field(default_factory=list)
    narrows: bool = False  # whether an index such as k-1 adds to the guard


class FinalError(ReadError):
    """An error that no other choice of sorts would mend."""


class TooEarlyError(FinalError):
    """A symbol was used that another given, not yet read, declares."""


def too_early(place: Span, name: str) -> TooEarlyError:
    message = f"the given that declares {latex(Var(name))} rests on this one"
    return TooEarlyError(message, "", place.start, place.end)


def final(place: Span, message: str) -> FinalError:
    return FinalError(message, "", place.start, place.end)


Make = Callable[..., Term]
Rule = Callable[["Reader", Node], Value]
RULES = Registry[str, Rule]()
reads = RULES.rule_for


class Reader:
    """Gives one formula its meaning. In a given, it also declares the new symbols."""

    def __init__(
        self, source: str, tree: Node, symbols: Symbols, model: Model, choices: Choices
    ) -> None:
        self.source, self.tree, self.symbols = source, tree, symbols
        self.choices, self.model = choices, model
        self.awaited: Mapping[str, str] = {}  # what givens yet to be read declare, with which sign
        self.fixed_letters: set[str] = set()  # those that are free in the givens
        self.bindings: list[Binding] = []
        self.implied: list[Term] = []  # givens that the formula brings with it
        self.premises: list[Term] = []  # of the implications around this place
        self.may_declare = False
        self.assumed_real: list[Var] = []  # new symbols that nothing has shown to be otherwise
        self.sequence_sorts: dict[str, Sort] = {}  # to try for new sequences
        self.along = False  # inside a mean over trajectories, where s_t is the state at time t
        self.rewards_by_time = False  # there, r_h is the reward at stage h and not a vector
        self.steps = self.nesting = 0

    def quote(self, place: Span) -> str:
        written = " ".join(self.source[place.start : place.end].split())
        return written if len(written) <= 50 else written[:50] + "…"

    @contextmanager
    def inside(self, place: Span) -> Iterator[None]:
        self.steps += 1
        if self.steps > MAX_STEPS:
            raise as_refusal(
                final(place, "too much is left to infer: give each bound variable its set")
            )
        if self.nesting > 2 * MAX_NESTING:
            raise as_refusal(final(place, "the formula is nested too deeply"))
        self.nesting += 1
        try:
            yield
        except SortError as error:
            raise fault(place, str(error)) from None
        finally:
            self.nesting -= 1

    def value(self, node: Node) -> Value:
        if node.kind not in RULES:
            raise fault(node, f"{self.quote(node)} cannot stand here")
        with self.inside(node):
            return self.within_limits(node, RULES[node.kind](self, node))

    def within_limits(self, place: Span, value: Value) -> Value:
        if value.depth > MAX_DEPTH:
            raise final(place, f"this has more than {MAX_DEPTH} operations inside one another")
        return value

    def sized(self, place: Span, value: Value) -> Term:
        if isinstance(value, Unsized) and not value.sort.is_operator:
            raise fault(place, str(NoSizeError()))
        return value.over(mdp.SA) if isinstance(value, Unsized) else value

    def term(self, node: Node, sort: Sort | None = None) -> Term:
        value = self.value(node)
        if sort == INTEGER and isinstance(value, Term):
            value = self._as_integer(value)
        if sort is not None and not sort.accepts(value.sort):
            wanted = {BOOL: "a statement", INTEGER: "an integer"}.get(sort, "a number")
            raise fault(node, f"{self.quote(node)} is {described(value)}, where {wanted} is needed")
        return self.sized(node, value)

    def _as_integer(self, number: Term) -> Term:
        """A power has the sort of a real, even 2^n, and then its floor is the same number."""

        def whole(term: Term) -> bool:
            if term.op is ops.POW:
                base, count = term.args
                return whole(base) and count.sort == INTEGER and self.is_non_negative(count)
            parts = term.op in (ops.ADD, ops.SUB, ops.MUL) and all(map(whole, term.args))
            return term.sort == INTEGER or parts

        return ops.FLOOR(number) if number.sort == REAL and whole(number) else number

    def is_non_negative(self, term: Term) -> bool:
        """Whether its form and the ranges of its symbols show so."""
        if isinstance(term, Var):
            binding = next((b for b in reversed(self.bindings) if b.variable == term), None)
            facts = binding.guard if binding else self.symbols.range_of(term) or ()
            return term.sort.is_scalar and any(
                f == (term > 0) or at_least(f, term >= 0) for f in facts
            )
        kept = term.op in (ops.ADD, ops.MUL, ops.DIV, ops.POW, ops.SIZE) or isinstance(term, Num)
        return kept and all(map(self.is_non_negative, term.args))

    @overload
    def build(self, place: Span, what: str, make: Make, *values: Term) -> Term: ...

    @overload
    def build(self, place: Span, what: str, make: Make, *values: Value) -> Value: ...

    def build(self, place: Span, what: str, make: Callable[..., Term], *values: Value) -> Value:
        """`make(*values)`, or an error that says "cannot `what`" of their sorts."""
        try:
            return self.within_limits(place, combine(make, *values))
        except NoSizeError as error:
            raise fault(place, str(error)) from None
        except SortError:
            sorts = " and ".join(map(described, values))
            raise fault(place, f"cannot {what} {sorts}") from None

    def levelled(self, place: Span, what: str, op: Callable[..., Term], *sides: Value) -> Value:
        """As `build`, with a scalar beside an array spread over its entries."""
        if any(side.sort.is_array for side in sides):
            for side in sides:
                if side.sort.is_scalar:
                    self.require_declared(place, side)
        return self.build(place, what, lambda left, right: op(*level(left, right)), *sides)

    def require_declared(self, place: Span, value: Value) -> None:
        for variable in self.assumed_real:
            if isinstance(value, Term) and variable in value.free:
                name = latex(variable).replace(r"{\bullet}", "k")
                raise final(
                    place,
                    rf"{name} could be a number or a vector: add a given such as "
                    rf"{name} \in \mathbb{{R}} or {name} \in \mathbb{{R}}^{{|S||A|}}",
                )

    def bound(self, name: str) -> Term | None:
        return next((b.names[name] for b in reversed(self.bindings) if name in b.names), None)

    def variable(self, name: str, place: Span) -> Term | None:
        """What the name stands for, unless it is a sequence or unknown."""
        found = self.bound(name)
        if found is not None:
            return found
        if name in self.awaited:
            raise too_early(place, name)
        found = self.symbols.variables.get(name) or self.model.letters.get(name)
        return None if found is None or found.sort.is_sequence else self.fixed(found, place)

    def sequence(self, name: str, place: Span) -> Var | None:
        found = self.symbols.sequences.get(name) or self.model.sequences.get(name)
        return self.fixed(found, place) if found and found.sort.is_sequence else None

    def fixed(self, variable: Var, place: Span) -> Var:
        """The variable, unless it rests on a symbol that is bound here, so might seem to vary."""
        rests_on: set[Var] = set()
        waiting = [variable] if self.bindings else []
        while waiting:
            current = waiting.pop()
            definition = self.symbols.definitions.get(current)
            parts = [] if definition is None else [definition]
            if Name.of(current.name).star:
                parts += self.symbols.range_of(current) or ()
            waiting += [v for part in parts for v in part.free if v not in rests_on]
            rests_on.update(waiting)
        for binding in self.bindings:
            if binding.variable in rests_on - {variable}:
                name = latex(binding.variable)
                message = f"{self.quote(place)} depends on {name}, which is bound here"
                raise final(place, f"{message}: write it out, or bind another letter")
        return variable

    def parameters(self, usual: tuple[Var, ...], place: Span) -> list[Term]:
        """The standard symbols on which a derived one rests, as they stand now."""
        parts = []
        for letter in usual:
            part = self.variable(letter.name, place)
            if part is not None and part.sort.is_function and part.sort.domain == SAMPLE:
                part = part(omega)
            if part is None or not letter.sort.accepts(part.sort):
                raise fault(
                    place,
                    f"{self.quote(place)} is defined from {latex(letter)}, "
                    "which has been given another meaning",
                )
            parts.append(part)
        return parts

    @contextmanager
    def binding(self, binding: Binding) -> Iterator[Binding]:
        self.bindings.append(binding)
        try:
            yield binding
        finally:
            self.bindings.pop()

    def presume(self, fact: Term) -> None:
        """Take for granted what the formula needs for a meaning. A sum's index has no say."""
        for binding in reversed(self.bindings):
            if binding.variable in fact.free and binding.variable.sort.is_index:
                fact = forall(binding.variable, fact)
            elif binding.variable in fact.free:
                binding.guard += [fact] * (binding.narrows and fact not in binding.guard)
                return
        self.implied.append(fact)

    def natural(self, index: Term, place: Span) -> Term:
        """A sequence's index or a count. One such as k-1 implies that it is not negative."""
        index = self._as_integer(index)
        if index.sort != INTEGER:
            raise fault(place, f"{self.quote(place)} is {described(index)}, not an integer")
        if not index.free and index.op is ops.NEG:
            raise fault(place, "sequences and powers start at 0")
        binder = next((b for b in reversed(self.bindings) if b.variable in index.free), None)
        if not index.free or all(part.op is not ops.SUB for part in index.subterms()):
            return index
        known = list(binder.guard) if binder else []
        needed = index >= 0
        if index.op is ops.SUB and (type(index.args[0]), type(index.args[1])) == (Var, Num):
            needed = index.args[0] >= index.args[1]
            known += [] if binder else self.symbols.range_of(index.args[0]) or ()
        if not any(at_least(fact, needed) for fact in known):
            if binder is None:
                self.implied.append(needed)
            elif binder.narrows:
                binder.guard[:] = [g for g in binder.guard if not at_least(needed, g)] + [needed]
        return index


def at_least(fact: Term, needed: Term) -> bool:
    """Whether `fact` is `needed`, or they are x ≥ m and x ≥ n for numerals m ≥ n."""
    if fact.op is ops.GE and needed.op is ops.GE and fact.args[0] == needed.args[0]:
        have, want = fact.args[1], needed.args[1]
        if isinstance(have, Num) and isinstance(want, Num):
            return have.value >= want.value
    return fact == needed
