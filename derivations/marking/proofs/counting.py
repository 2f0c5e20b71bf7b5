"""Facts that hold for every value of a counter: their instances and their limits."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import product

from ...kernel import normal_form
from ...syntax.offsets import POWERS, steps_between, tidied
from ...tactics.views import ascending
from ...terms import (
    BOOL,
    INTEGER,
    Lam,
    Num,
    SortError,
    Term,
    Var,
    linear,
    mdp,
    ops,
    substitute,
    unbind,
)
from ...terms.build import conjuncts, eq, limit

_CONTINUOUS = (
    ops.ADD, ops.SUB, ops.NEG, ops.MUL, ops.ABS, ops.MAX, ops.MIN, ops.FILL, ops.SUM_OVER,
    ops.MAX_OVER, linear.NORM_INF, linear.MAT_VEC, linear.MAT_MAT, mdp.STATE_MAX,
)  # fmt: skip
_ARITHMETIC = (ops.ADD, ops.SUB, ops.NEG, ops.MUL, ops.DIV, ops.FILL)


def _place(term: Term) -> tuple[Term, Term] | None:
    """What is counted and how far, in x_k, T^k and a sum up to k."""
    if term.op in POWERS or (term.op is ops.APPLY and term.args[0].sort.is_sequence):
        return term.args[0], term.args[1]
    return (Num(0), term.args[1]) if term.op is ops.SUM_RANGE else None


@cache
def places(term: Term) -> tuple[tuple[Term, Term], ...]:
    found = filter(None, map(_place, term.subterms()))
    return tuple(dict.fromkeys(x for x in found if x[1].sort == INTEGER and not x[1].loose))


def counters_in(term: Term) -> list[Var]:
    found = {v for _, position in places(term) for v in position.free if v.sort == INTEGER}
    return sorted(found, key=str)


def at(term: Term, counter: Var, value: Term) -> Term:
    def tidy(part: Term) -> Term:
        if part.sort == INTEGER and not part.loose:
            return tidied(part)
        return part.with_args(tuple(map(tidy, part.args))) if part.args else part

    return tidy(substitute(term, {counter: value}))


def opened(fact: Term) -> tuple[Var, Term] | None:
    """The counter and the body of ∀k."""
    if fact.op is ops.FORALL and fact.args[0].sort.domain == INTEGER:
        return unbind(fact.args[0])
    return None


def _atoms(term: Term) -> Iterator[Term]:
    """Its largest parts that arithmetic does not take apart, if they have a count in them."""
    if term.op in _ARITHMETIC or term.sort == BOOL:
        for part in term.args[term.op is ops.IMPLIES :]:
            yield from _atoms(part)
    elif places(term) and not term.loose and term.op is not ops.POW:
        yield term


def instances(fact: Term, counter: Var, goal: Term) -> list[Term]:
    """The fact at each value of its counter at which it speaks of what the goal does."""
    values: dict[Term, None] = {}
    for subject, position in places(fact):
        offset = steps_between(counter, position)
        for other, wanted in places(goal) if offset is not None else ():
            if other == subject and (wanted.free or subject.sort.is_function):
                values[tidied(wanted - offset)] = None
    usable = (x for x in values if x.free or x.op not in (ops.SUB, ops.NEG))
    atoms, counted = {*map(normal_form, _atoms(goal))}, {*places(goal)}
    found = (at(fact, counter, value) for value in usable)
    return [x for x in found if {*places(x)} <= counted or atoms & {*map(normal_form, _atoms(x))}]


def beyond_the_dots(link: Term) -> list[Term]:
    """In T²V ≤ … ≤ TⁿV, n is at least 2."""
    shown, last = sorted(link.args, key=lambda side: bool(counters_in(side)))
    if counters_in(shown):
        return []
    first_powers = [(part, Num(1)) for part in shown.subterms()]  # as in TV ≥ … ≥ TⁿV
    counted = {subject for subject, _ in places(shown)}
    pairs = product(
        [*places(shown), *(x for x in first_powers if x[0] not in counted)], places(last)
    )
    return [far >= near for (one, near), (other, far) in pairs if one == other and far.free]


def room_for_dots(link: Term) -> list[Term]:
    """What a counterexample must meet, so that it is not just a chain too short for its dots."""
    left, right = ({*counters_in(side)} for side in link.args)
    if left - right and right - left:
        return [ops.FALSE()]  # the dots alone say which count is the larger
    return [position >= 2 for _, position in places(link) if position.free]


def least(counter: Var, facts: Iterable[Term]) -> int:
    """The least value that these bounds leave it."""
    found = [0]
    for bound in (ascending(part) for fact in facts for part in conjuncts(fact)):
        if bound.op in (ops.LE, ops.LT) and all(x.sort == INTEGER for x in bound.args):
            low, high = bound.args
            if (spare := steps_between(low + counter, high)) is not None:
                found.append(-spare + (bound.op is ops.LT))
    return max(found)


def unguarded(fact: Term) -> Term:
    """Without the bounds from below on its counters, which a limit does not mind."""
    while fact.op is ops.IMPLIES and all(
        x.op in (ops.GE, ops.GT) and isinstance(x.args[1], Num) and x.args[0].sort == INTEGER
        for x in conjuncts(fact.args[0])
        if x.free
    ):
        fact = fact.args[1]
    return fact


def telescopes(term: Term) -> bool:
    """Whether it is ‖x_m − x_n‖ ≤ ∑ ‖x_{k+1} − x_k‖, with the sum running from one to the other."""
    term = ascending(term)
    if term.op is not ops.LE or term.args[1].op is not ops.SUM_RANGE:
        return False
    whole, (first, last, summand) = term.args[0], term.args[1].args
    index, part = unbind(summand, [term])
    if not (whole.op is part.op and part.op in (linear.NORM_INF, ops.ABS)):
        return False
    if part.args[0].op is not ops.SUB:
        return False
    for start, end in (part.args[0].args, part.args[0].args[::-1]):
        gap = at(start, index, first) - at(end, index, last)
        linked = normal_form(at(start, index, index + 1)) is normal_form(end)
        if linked and normal_form(whole.args[0]) in (normal_form(gap), normal_form(-gap)):
            return True
    return False


class Limits:
    """`tends` says whether a statement `lim … = …` is established, or may go without saying."""

    def __init__(self, lines: Sequence[Term], tends: Callable[[Term], bool]) -> None:
        self._tends = tends
        self._stated = [
            sides
            for line in lines
            if line.op is ops.EQ
            for sides in (line.args, line.args[::-1])
            if sides[0].op is ops.LIMIT and sides[1].op is not ops.LIMIT
        ]

    def of(self, term: Term, counter: Var) -> Term | None:
        """The limit, through operations that are continuous."""
        if counter not in term.free:
            return term
        for whole, value in self._stated if not term.loose else ():
            index, body = unbind(whole.args[0], [term])
            shifted = (substitute(body, {index: counter + n}) for n in (0, 1, -1))
            if body.sort == term.sort and normal_form(term) in map(normal_form, shifted):
                return value
        steady = bool(term.args) and counter not in term.args[-1].free
        entry = term.op is ops.APPLY and (
            (steady and term.args[1].sort.is_index)
            or (term.args[0].op in mdp.FIXED_POINTS and counter not in term.args[0].free)
        )
        if (
            term.op in _CONTINUOUS
            or isinstance(term, Lam)
            or entry
            or (term.op is ops.DIV and steady)
        ):
            parts = [self.of(part, counter) for part in term.args]
            if all(part is not None for part in parts):
                return term.with_args(tuple(x for x in parts if x is not None))
        for guess in _guesses(term) if not term.loose else ():
            with suppress(SortError):
                if counter not in guess.free and self._tends(eq(limit(counter, term), guess)):
                    return guess
        return None

    def consequences(self, fact: Term, counter: Var) -> Iterator[Term]:
        """What a relation that holds from some point on says in the limit."""
        fact = ascending(unguarded(fact))
        if fact.op not in (ops.LE, ops.LT, ops.EQ):
            return
        small, large = (self.of(side, counter) for side in fact.args)
        if small is not None and large is not None:
            yield (ops.EQ if fact.op is ops.EQ else ops.LE)(small, large)
        size = fact.args[0]
        vanishes = large is not None and normal_form(large) is normal_form(large * 0)
        if vanishes and size.op in (linear.NORM_INF, ops.ABS) and counter in size.free:
            _, position = next(x for x in places(size) or [(size, counter)])
            size = at(size, counter, counter - (steps_between(counter, position) or 0))
            yield from (eq(limit(counter, at(size, counter, counter + n)), 0) for n in (0, 1))
            gap = size.args[0]
            for moving, fixed in (gap.args, gap.args[::-1]) if gap.op is ops.SUB else ():
                if counter not in fixed.free:
                    yield eq(limit(counter, moving), fixed)


def _guesses(term: Term) -> Iterator[Term]:
    """For γ^k, T^k V, a partial sum, and a term of value iteration."""
    head = term.args[0] if term.op is ops.APPLY else term
    if head.op is ops.ITERATE and head.args[0].op in mdp.FIXED_POINTS:
        yield mdp.FIXED_POINTS[head.args[0].op](*head.args[0].args)
    elif term.op is ops.SUM_RANGE:
        yield ops.SERIES(term.args[0], term.args[2])
    elif head.sort.is_sequence and term.sort in (mdp.V.sort, mdp.Q.sort):
        yield (mdp.V_STAR if term.sort == mdp.V.sort else mdp.Q_STAR)(mdp.P, mdp.r, mdp.gamma)
    elif term.op is ops.POW or (term.op is ops.MUL and term.args[0].op is ops.POW):
        yield Num(0) if term.sort.is_scalar else ops.FILL(0, over=(term.sort,))
