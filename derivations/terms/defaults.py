"""Which default ranges give way to what an author has stated.

A range with constant ends, or ends in R_max, replaces the default at those ends. An equation that
defines a letter replaces it altogether. Anything else only narrows it.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from . import linear, ops
from .binding import sort_variables, substitute, unbind
from .nodes import Num, Term, Var
from .plain import ARITHMETIC
from .sorts import INTEGER
from .standard import RANGES, R_max, r, r_hat


class _End(NamedTuple):
    """That the letter is below (`upper`) or above a level, in all its entries or in some."""

    letter: Var
    level: Term
    upper: bool
    strict: bool
    everywhere: bool


def overridden(given: Iterable[Term]) -> list[Term]:
    """The conditions of the default ranges that these givens replace."""
    found: list[Term] = []
    for fact in given:
        for relation, bound in _relations(fact, frozenset()):
            if (letter := _defined(relation, bound)) is not None:
                found += RANGES[letter]
            for end in _ends(relation, bound):
                gone = [usual for usual in RANGES[end.letter] if _gives_way(usual, end)]
                # An estimate of rewards that may be negative may be so too.
                found += gone + [r_hat >= 0] * (end.letter == r and (r >= 0) in gone)
    return list(dict.fromkeys(found))


def defined_as_real(given: Iterable[Term]) -> list[Var]:
    """The counts that an equation sets to a number that need not be whole."""
    return [
        letter
        for fact in given
        for relation, bound in _relations(fact, frozenset())
        if (letter := _defined(relation, bound)) is not None
        and letter.sort == INTEGER
        and any(side.sort != INTEGER for side in relation.args)
    ]


def numeral(term: Term) -> Fraction | None:
    """The value of plain arithmetic on numerals."""
    if isinstance(term, Num):
        return term.value
    if term.op not in ARITHMETIC:
        return None
    parts = [numeral(part) for part in term.args]
    undefined = None in parts or (term.op is ops.DIV and not parts[1])
    return None if undefined else ARITHMETIC[term.op](*parts)


def _relations(fact: Term, bound: frozenset[Var]) -> Iterator[tuple[Term, frozenset[Var]]]:
    """Each relation that is stated, with the states and actions for all of which it holds."""
    if fact.op in (ops.AND, ops.OR):
        for part in fact.args:
            yield from _relations(part, bound)
    elif fact.op is ops.FORALL and fact.args[0].sort.domain.is_index:
        index, body = unbind(fact.args[0], bound)
        yield from _relations(body, bound | {index})
    elif fact.op is ops.IMPLIES and bound:
        yield from _relations(fact.args[1], frozenset())
    elif fact.op is ops.EQ or fact.op in ops.ORDERS:
        yield fact, bound


def _letter(term: Term, bound: frozenset[Var]) -> tuple[Var, bool] | None:
    """The letter with an interval for its default that this is, or is an entry of; and whether it
    stands for all the entries."""
    letter, index = (term.args[0], term.args[1].free) if term.op is ops.APPLY else (term, bound)
    usual = RANGES.get(letter) if isinstance(letter, Var) else None
    return (letter, index <= bound) if usual and usual[0].op in ops.ORDERS else None


def _level(term: Term) -> Term | None:
    """The number that this is or is filled with, if it may be the end of a range."""
    if term.op is ops.FILL:
        return _level(term.args[0])
    if term.op in (ops.NEG, ops.MUL) and term.sort.is_array:  # as in −R_max 1
        parts = [_level(part) for part in term.args]
        return None if any(part is None for part in parts) else term.op(*parts)
    fixed = term.sort.is_scalar and term.free <= {R_max} and not sort_variables(term)
    return term if fixed else None


def _defined(relation: Term, bound: frozenset[Var]) -> Var | None:
    """The letter alone on the left, unless the right side keeps it in range, as in `r̂ = r`."""
    if relation.op is not ops.EQ:
        return None
    left, right = relation.args
    letter, everywhere = _letter(left, bound) or (None, False)
    if letter is None or not everywhere or letter in right.free:
        return None
    level, (twin, _) = _level(right), _letter(right, bound) or (None, False)
    if level is not None and numeral(level) is not None:
        return (
            None if letter.sort.accepts(right.sort) else letter
        )  # else it is a range of one point
    if twin is not None and twin.sort == letter.sort:
        same = tuple(substitute(usual, {twin: letter}) for usual in RANGES[twin])
        return None if same == RANGES[letter] else letter
    return letter


def _ends(relation: Term, bound: frozenset[Var]) -> Iterator[_End]:
    strict = relation.op in (ops.LT, ops.GT)
    orders = [relation.args[::-1]] if relation.op in (ops.GE, ops.GT) else [relation.args]
    for smaller, larger in orders + [relation.args[::-1]] * (relation.op is ops.EQ):
        if (level := _level(larger)) is not None:
            yield from _bounded(smaller, level, True, strict, bound)
        if (level := _level(smaller)) is not None:
            yield from _bounded(larger, level, False, strict, bound)


def _bounded(
    term: Term, level: Term, upper: bool, strict: bool, bound: frozenset[Var]
) -> Iterator[_End]:
    if term.op is (ops.MAX_OVER if upper else linear.MIN_OVER):
        index, body = unbind(term.args[0], bound)
        yield from _bounded(body, level, upper, strict, bound | {index})
    elif upper and term.op in (ops.ABS, linear.NORM_INF):
        yield from _bounded(term.args[0], level, True, strict, bound)
        yield from _bounded(term.args[0], -level, False, strict, bound)
    elif (found := _letter(term, bound)) is not None and found[0] not in level.free:
        yield _End(found[0], level, upper, strict, found[1])


def _gives_way(usual: Term, end: _End) -> bool:
    """A default that the stated end implies is kept, since lemmas ask for it as it is worded."""
    limit = _level(usual.args[1])
    assert limit is not None
    upper, strict = usual.op in (ops.LE, ops.LT), usual.op in (ops.LT, ops.GT)
    stated, default = (numeral(substitute(x, {R_max: Num(1)})) for x in (end.level, limit))
    if stated is None or default is None or (default and end.level.free != limit.free):
        return upper == end.upper and end.everywhere
    if upper != end.upper:
        # Whoever says r ≤ 0 does not mean r = 0.
        return end.upper and not strict and end.letter.sort != INTEGER and stated <= default
    if stated == default:
        return strict and not end.strict
    if end.letter.sort == INTEGER and (
        stated > default - 1 or (end.strict and stated == default - 1)
    ):
        return False
    return (stated > default) == upper
