"""Choosing the values at which to use a fact that says "for all"."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ..kernel import normal_form
from ..kernel.forms import Form
from ..terms import INTEGER, Sort, Term, Var, ops, unbind
from .facts import Fact
from .views import as_universal, shifted, value_of


@dataclass(eq=False)
class Universal:
    fact: Fact
    depth: int
    origin: frozenset[Term]
    domain: Sort
    entries: list[tuple[Term, int]]  # each x and c such that the fact, at k, speaks of x_{k+c}
    used: set[Form] = field(default_factory=set)


def sequence_entries(variable: Var, body: Term) -> list[tuple[Term, int]]:
    found = []
    for term in body.subterms():
        if term.op is ops.APPLY and term.args[0].sort.is_sequence and not term.loose:
            offset = value_of(term.args[1] - variable)
            if offset is not None and variable not in term.args[0].free:
                found.append((term.args[0], int(offset)))
    return found


def _is_candidate(term: Term) -> bool:
    """Of numbers, only names are tried; of other sorts, only what is not built by arithmetic."""
    if term.sort.is_index:
        return True
    named = isinstance(term, Var) or term.op is ops.CHOOSE
    return named or (not term.sort.is_scalar and term.op not in _ARITHMETIC)


_ARITHMETIC = (ops.ADD, ops.SUB, ops.MUL, ops.DIV, ops.NEG, ops.FILL, ops.ABS)


class Quantifiers:
    """Each method yields (universal, value, depth) for the instances that have become relevant."""

    def __init__(self) -> None:
        self._universals: list[Universal] = []
        self._terms: list[tuple[Term, int]] = []

    def add(
        self, fact: Fact, depth: int, origin: frozenset[Term]
    ) -> Iterator[tuple[Universal, Term, int]]:
        statement = as_universal(fact.conclusion)
        assert statement is not None
        variable, body = unbind(statement.args[0])
        entries = sequence_entries(variable, body) if variable.sort == INTEGER else []
        universal = Universal(fact, depth, origin, variable.sort, entries)
        self._universals.append(universal)
        for term, seen_at in self._terms:
            yield from _instances(universal, term, seen_at)

    def offer(self, term: Term, depth: int) -> Iterator[tuple[Universal, Term, int]]:
        if _is_candidate(term) or (term.op is ops.APPLY and term.args[0].sort.is_sequence):
            self._terms.append((term, depth))
            for universal in self._universals:
                yield from _instances(universal, term, depth)


def _instances(
    universal: Universal, term: Term, seen_at: int
) -> Iterator[tuple[Universal, Term, int]]:
    depth = max(universal.depth, seen_at)
    values: list[tuple[Term, int]] = []
    if universal.entries:
        # A recurrence leads on for ever, so each further step costs a round; backwards costs less.
        offsets = {offset for _, offset in universal.entries}
        for sequence, offset in universal.entries:
            if term.op is ops.APPLY and term.args[0] == sequence:
                cost = (len(offsets) > 1) * (1 + (offset < max(offsets)))
                values.append((shifted(term.args[1], -offset), cost))
    if universal.domain.accepts(term.sort) and _is_candidate(term):
        free = (
            term.op is ops.CHOOSE
            or term.sort.is_index
            or (isinstance(term, Var) and not universal.entries)
        )
        # A worst case that depends on another of its kind may be one of an endless line.
        nested = sum(t.op is ops.CHOOSE and t.sort == term.sort for t in term.subterms()) > 1
        values.append((term, 0 if free and not nested else 1))
    for value, cost in values:
        negative = universal.entries and (value_of(value) or 0) < 0
        if not negative and normal_form(value) not in universal.used:
            yield universal, value, depth + cost
