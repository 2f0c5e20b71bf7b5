"""Givens: declarations, definitions and hypotheses."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from ..terms import BOOL, INTEGER, REAL, Sort, Term, Var, lam, linear, mdp, ops
from ..terms.build import eq, forall
from ..terms.sorts import sequence
from ..terms.standard import RANGES, omega
from ..theories.horizon import FiniteHorizon
from .dependence import note_equations
from .environment import FinalError, Reader
from .faults import MAX_LENGTH, ReadError, fault, refusal
from .read_sets import domain
from .read_statements import membership, spread
from .read_symbols import is_indexed
from .tree import Node, joined
from .unsized import Unsized
from .written import Symbol, symbol_of

_MAX_TRIED = 3  # new sequences in one given whose sorts are worked out together


def _clauses(r: Reader, node: Node) -> list[Node]:
    if node.kind not in ("list", "and"):
        return [node]
    return [clause for part in spread(r, node.parts) for clause in _clauses(r, part)]


def _target(node: Node) -> Symbol | None:
    """The symbol that `x ∈ …` or `x := …` gives a meaning to."""
    if node.kind != "chain" or node.parts[1].value not in ("in", "define") or node.parts[3:]:
        return None
    symbol = symbol_of(node.parts[0])
    return symbol if symbol is not None and not symbol.raised else None


def targets(r: Reader, node: Node) -> dict[str, str]:
    """The names that this given declares or defines outright, each with its sign."""
    found = [(_target(clause), clause) for clause in _clauses(r, node)]
    return {s.labelled: clause.parts[1].value for s, clause in found if s and s.labelled}


def declares_sequence(node: Node) -> bool:
    inner = node.parts[1] if node.kind == "quantified" else node
    symbol = _target(inner)
    return node.kind == "law" or bool(symbol and symbol.sub and inner.parts[1].value == "in")


def read_given(r: Reader, node: Node) -> Iterator[Term]:
    """The given's hypotheses. What it declares goes into the reader's symbols."""
    for clause in _clauses(r, node):
        with r.inside(clause):
            facts = _clause(r, clause)
        for fact in facts:
            note_equations(r, fact)
        yield from (forall(omega, fact) if omega in fact.free else fact for fact in facts)


def _clause(r: Reader, node: Node) -> list[Term]:
    symbol = _target(node)
    if node.kind == "quantified" and node.value == "forall" and _target(node.parts[1]):
        return _hypothesis(
            r, joined("quantified", [node.parts[0], _equation(node.parts[1])], "forall")
        )
    if symbol is None or _is_greedy_at_a_stage(r, symbol, node):
        return _hypothesis(r, node)
    if symbol.sub is not None and is_indexed(r, symbol):
        if symbol.sub.kind == "NAME":
            return _every_term(r, symbol, node)
        counters = [part for part in symbol.sub.walk() if part.kind == "NAME"]
        if len(counters) == 1 and node.parts[1].value == "define":  # a recurrence
            return _hypothesis(r, joined("quantified", [*counters, _equation(node)], "forall"))
    if symbol.labelled is None or _is_term_of_sequence(r, symbol, node):
        return _hypothesis(r, _equation(node))
    optimal = (quantity.letter for quantity in r.model.quantities if quantity.superscript == "star")
    if symbol.labelled in {f"{letter}{hat}_star" for letter in optimal for hat in ("", "_hat")}:
        raise fault(
            node.parts[0], "this is defined from P, r and γ: give those, or use a new letter"
        )
    if node.parts[1].value == "in":
        return _declaration(r, symbol.labelled, node)
    return _definition(r, symbol.labelled, node)


def _is_greedy_at_a_stage(r: Reader, symbol: Symbol, node: Node) -> bool:
    """With a finite horizon h is one stage, though a range or a definition is for all."""
    greedy = any(part.matches("operator", "greedy") for part in node.parts[2].walk())
    return greedy and symbol.sub is not None and isinstance(r.model, FiniteHorizon)


def _is_term_of_sequence(r: Reader, symbol: Symbol, node: Node) -> bool:
    numbered = symbol.sub is not None and symbol.sub.kind == "NUMBER"
    return numbered and r.sequence(str(symbol.name), node) is not None


def _equation(node: Node) -> Node:
    left, sign, right = node.parts
    return joined(
        "chain", [left, sign if sign.value == "in" else sign.retyped(sign.kind, "eq"), right]
    )


def _every_term(r: Reader, symbol: Symbol, node: Node) -> list[Term]:
    """`x_k := …` and `x_k ∈ …` speak of every k."""
    assert symbol.sub is not None
    name = str(symbol.name)
    standard = name not in r.symbols.sequences and r.sequence(name, node) is not None
    if standard and node.parts[1].value == "in":
        terms = domain(r, node.parts[2]).sort
        if terms.is_function and terms.domain == omega.sort:
            r.symbols.declare(Var(name, sequence(terms)))
    if node.parts[1].value == "define" and any(
        v.sort.codomain == ops.RANDOM_VARIABLE for v in r.symbols.sequences.values()
    ):
        body, index = r.term(node.parts[2]), r.term(symbol.sub)
        if omega in body.free:
            return _abbreviation(r, str(symbol.name), lam(index, lam(omega, body)), node)
    return _hypothesis(r, joined("quantified", [symbol.sub, _equation(node)], "forall"))


def _hypothesis(r: Reader, node: Node) -> list[Term]:
    """New symbols are real, unless that makes no sense and exactly one other choice does."""
    symbols, implied, r.may_declare = r.symbols.copy(), list(r.implied), True
    try:
        return _nontrivial(r.term(node, BOOL))
    except FinalError:
        raise
    except ReadError as error:
        unsure = [v.name for v in r.assumed_real if v.sort.is_sequence]
        if len(unsure) > _MAX_TRIED:
            raise
        found = []
        for sorts in product((REAL, mdp.Q.sort, mdp.V.sort), repeat=len(unsure)):
            r.symbols, r.implied, r.assumed_real = symbols.copy(), list(implied), []
            r.sequence_sorts = dict(zip(unsure, sorts, strict=True))
            try:
                found.append((r.term(node, BOOL), r.symbols, r.implied))
            except ReadError:
                continue
        if len(found) != 1:
            if unsure:
                error.message += (
                    rf"; if {unsure[0]} is a sequence of vectors, declare its terms first"
                )
            raise error from None
        fact, r.symbols, r.implied = found[0]
        return _nontrivial(fact)
    finally:
        r.may_declare, r.assumed_real, r.sequence_sorts = False, [], {}


def _nontrivial(fact: Term) -> list[Term]:
    """`∀k: x_k ∈ ℝ` declares, and says nothing."""
    inner = fact
    while inner.op in (ops.FORALL, ops.IMPLIES):
        inner = inner.args[0].body if inner.op is ops.FORALL else inner.args[1]
    return [] if inner.op is ops.TRUE else [fact]


def _variable(r: Reader, name: str, sort: Sort, place: Node) -> Var:
    variable, earlier = Var(name, sort), r.symbols.variables.get(name)
    if earlier is not None and earlier != variable:
        raise fault(place, f"{r.quote(place)} is declared already, as something else")
    if name == "Pi" and sort.is_matrix:
        raise fault(place, r"this is the matrix of \pi: give \pi, or use a new letter")
    r.symbols.declare(variable)
    return variable


def _declaration(r: Reader, name: str, node: Node) -> list[Term]:
    within, earlier = domain(r, node.parts[2]), r.symbols.variables.get(name)
    sort = within.sort
    if earlier is not None and sort == REAL and earlier.sort.shape is not None:
        sort = earlier.sort if within.conditions(earlier) else sort
    elif earlier is not None and (earlier.sort, sort) == (REAL, INTEGER):
        return membership(r, node.parts[0], within)
    variable = _variable(r, name, sort, node.parts[0])
    facts = within.conditions(variable)
    kept = RANGES.get(variable) == (linear.STOCHASTIC(variable),) if sort.is_matrix else False
    if not (kept and facts and facts[0].op is mdp.GREEDY):  # a greedy policy is still a policy
        r.symbols.ranges[variable] = (*r.symbols.ranges.get(variable, ()), *facts)
    return facts


def _definition(r: Reader, name: str, node: Node) -> list[Term]:
    left, _, right = node.parts
    value, usual = r.value(right), r.symbols.variables.get(name) or r.model.letters.get(name)
    base = r.model.letters.get(name.split("_")[0])
    if usual is None and name[0] in "QV" and name.split("_")[-1].isdigit():
        usual = base
    if isinstance(value, Unsized) and usual is not None and usual.sort.is_array:
        value = value.over(usual.sort.domain)
    body = r.sized(right, value)
    if body.sort == BOOL:
        raise fault(right, "a symbol cannot stand for a statement")
    if omega in body.free:
        return _abbreviation(r, name, lam(omega, body), node)
    spread_out = usual is not None and usual.name != name and body.sort.is_scalar
    keeps = usual is not None and (usual.sort.accepts(body.sort) or spread_out)
    if any(variable.name == name and not variable.sort.is_sequence for variable in body.free):
        raise fault(node, f"{r.quote(left)} is defined from itself: use a new letter")
    # x_0 may turn out to start a sequence, and the terms of a sequence are real.
    sort = (
        REAL
        if body.sort == INTEGER and name.endswith("_0") and name[0] not in "nNkm"
        else body.sort
    )
    variable = _variable(r, name, usual.sort if usual and keeps else sort, left)
    if variable in r.symbols.definitions:
        raise fault(left, f"{r.quote(left)} is defined already")
    r.symbols.definitions[variable] = body
    return [eq(variable, body)]


def _abbreviation(r: Reader, name: str, body: Term, node: Node) -> list[Term]:
    """A name for something random is written out wherever it is used."""
    variable = Var(name, body.sort)
    if body.sort not in (ops.RANDOM_VARIABLE, sequence(ops.RANDOM_VARIABLE)):
        raise fault(node, "a random variable is a number")
    if name in (r.symbols.sequences if body.sort.is_sequence else r.symbols.variables):
        raise fault(node.parts[0], f"{r.quote(node.parts[0])} is declared already")
    waiting, size = [body], 0
    while waiting:
        waiting.extend(waiting.pop().args)
        size += 1
        if size > MAX_LENGTH // 10:
            raise refusal(node, "this is too long once the random variables in it are written out")
    r.symbols.declare(variable)
    r.symbols.definitions[variable] = body
    return []
