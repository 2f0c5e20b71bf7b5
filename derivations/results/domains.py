"""The values that the numbers in a library result can take."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from typing import Any

import sympy

from ..library import Result
from ..library.bounds import last_relation
from ..runtime.errors import UsageError
from ..tactics.naming import replacement
from ..terms import INTEGER, SortError, Term, Var, linear, ops, substitute, to_sympy, unbind
from ..terms.build import conjuncts
from ..terms.declaration import Trait, has
from ..verdicts.prose import listed

_LOWER_SIDE = {ops.LE: 0, ops.LT: 0, ops.GE: 1, ops.GT: 1, ops.EQ: 1}


def entries_as_symbols(expression: Any) -> Any:
    entries = expression.atoms(sympy.Indexed)
    return expression.xreplace({x: sympy.Symbol(f"{x.base}_{x.indices[0]}") for x in entries})


def _premises(claim: Term) -> Iterator[Term]:
    """What the claim itself supposes of its last relation, such as the range of a quantifier."""
    if claim.op is ops.GE and claim.args[0].op is ops.PROBABILITY:
        yield from _premises(unbind(claim.args[0].args[0], [claim])[1])
    elif claim.op is ops.FORALL:
        yield from _premises(unbind(claim.args[0], [claim])[1])
    elif claim.op in (ops.AND, ops.IMPLIES):
        yield from conjuncts(claim.args[0]) if claim.op is ops.IMPLIES else ()
        yield from _premises(claim.args[-1])


def _hypotheses(found: Result) -> list[Term]:
    stated = [part for each in found.statement.hypotheses for part in conjuncts(each)]
    return [*stated, *_premises(found.statement.claim)]


def _variables(found: Result) -> frozenset[Var]:
    return found.statement.free.union(*(each.free for each in _hypotheses(found)))


def _sizes(found: Result) -> set[str]:
    parts = (found.statement.claim, *found.statement.hypotheses)
    sizes = {term for part in parts for term in part.subterms() if term.op is ops.SIZE}
    return {symbol.name for size in sizes for symbol in to_sympy(size).free_symbols}


def numbers_of(found: Result) -> list[str]:
    return sorted({v.name for v in _variables(found) if v.sort.is_scalar} | _sizes(found))


def _largest(norm: Term, hypotheses: Collection[Term]) -> Term | int | None:
    """Of the distance between two stochastic matrices, or two vectors with one range."""
    (inside,) = norm.args
    if inside.op is not ops.SUB:
        return None
    if norm.op is linear.MATRIX_NORM:
        return 2 if all(linear.STOCHASTIC(part) in hypotheses for part in inside.args) else None
    ends = [
        {h.args[1] for h in hypotheses if h.op is ops.LE and h.args[0] == part}
        for part in inside.args
        if (part >= 0) in hypotheses
    ]
    shared = ends[0] & ends[1] if len(ends) == 2 and norm.op is linear.NORM_INF else set()
    return next((end.args[0] for end in shared if end.op is ops.FILL), None)


def _evident(fact: Term, hypotheses: Collection[Term]) -> Iterator[Term]:
    """What a fact about vectors says of numbers: one that is at least a norm is not negative."""
    if fact.op is ops.FORALL:
        yield from _evident(unbind(fact.args[0], [fact])[1], hypotheses)
    elif fact.op is ops.IMPLIES and fact.args[1].op in (ops.FORALL, *_LOWER_SIDE):
        yield from _evident(fact.args[1], hypotheses)  # the condition is a quantifier's range
    elif fact.op in _LOWER_SIDE:
        lower, upper = fact.args[_LOWER_SIDE[fact.op]], fact.args[1 - _LOWER_SIDE[fact.op]]
        if lower.op is ops.MAX:
            for part in lower.args:
                yield from (upper >= part, *_evident(upper >= part, hypotheses))
        elif has(lower, Trait.NON_NEGATIVE):
            yield upper >= 0
            if fact.op is ops.EQ and (most := _largest(lower, hypotheses)) is not None:
                yield upper <= most


def _conditions(found: Result) -> Iterator[tuple[Term, Any]]:
    """Those about numbers alone, each with its form in SymPy."""
    hypotheses = _hypotheses(found)
    names = {k: v for each in hypotheses for k, v in replacement(each).items()}
    for hypothesis in hypotheses:
        for fact in (hypothesis, *_evident(hypothesis, hypotheses)):
            for condition in dict.fromkeys([fact, substitute(fact, names)]):
                with suppress(SortError):
                    yield condition, entries_as_symbols(to_sympy(condition))


def _shares(found: Result) -> Iterator[str]:
    """How the names of entries of distributions start, as `mu_s` does."""
    laws = (h.args[0] for h in found.statement.hypotheses if h.op is linear.DISTRIBUTION)
    return (f"{law.name}_" for law in laws if isinstance(law, Var))


def _holds(condition: Any, values: Mapping[Any, Any]) -> bool:
    try:
        return bool(condition.xreplace(values))
    except TypeError:  # a side is no real number
        return False


def check_bound(found: Result, value: Any) -> None:
    """Some hypotheses, such as that draws lie in [a, b], show only in the bound itself."""
    relation = last_relation(found.statement.claim)
    above = (
        relation is not None and relation.op is ops.LE and has(relation.args[0], Trait.NON_NEGATIVE)
    )
    if not value.is_real or (above and value < 0):
        raise UsageError(f"the hypotheses of {found.name} cannot hold at these values")


def check_values(found: Result, values: Mapping[Any, Any], idle: Collection[Any] = ()) -> None:
    """`idle` has the symbols that are not in the bound, and so were given only to be checked."""
    sizes = _sizes(found)
    integers = {v.name for v in _variables(found) if v.sort == INTEGER} | sizes
    for symbol, value in values.items():
        if symbol.name in integers and not value.is_integer:
            raise UsageError(f"{symbol} must be a whole number, not {value}")
        if symbol.name in sizes and value < 1:
            raise UsageError(f"{symbol} is the size of a non-empty set, and cannot be {value}")
        if symbol.name.startswith(("norm_", "span_")) and value < 0:
            raise UsageError(f"{symbol} cannot be negative")
        if symbol.name.startswith(tuple(_shares(found))) and not 0 <= value <= 1:
            raise UsageError(f"{symbol} is a probability, and cannot be {value}")
    conditions = [(c, plain) for c, plain in _conditions(found) if plain.free_symbols]
    for condition, plain in conditions:
        if plain.free_symbols <= values.keys() and not _holds(plain, values):
            given = listed(sorted(f"{x} = {values[x]}" for x in plain.free_symbols))
            raise UsageError(f"{found.name} needs {condition}, but {given}")
    for condition, plain in conditions:
        missing = sorted(map(str, plain.free_symbols - values.keys()))
        if (
            missing
            and any(side in idle for side in plain.args)
            and {*missing} <= {*numbers_of(found)}
        ):
            raise UsageError(
                f"{found.name} needs {condition}: give {listed(missing)} to check that"
            )
