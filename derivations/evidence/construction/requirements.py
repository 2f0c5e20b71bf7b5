"""The ways in which a hypothesis can be met by the choice of one variable."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache

from ...terms import INTEGER, Num, Term, Var, lam, linear, mdp, ops, substitute, unbind
from ...terms.build import all_of, conjuncts, eq, fill, sides_in_order, supremum
from ...terms.declaration import Trait, has
from ...theories import laws
from ...theories.features import DEFINITE, SEMIDEFINITE
from ...theories.gradients import CENTRED, CENTRED_ROWS
from ..exact.recurrences import offset
from .isolation import contains, isolate, solve, stationary

POSITION = Var("(position)", INTEGER)


class Way(Enum):
    EQUAL = auto()  # (value,)
    SOLVED = auto()  # (value in terms of `gap(variable)`, which is from 0 up,)
    LOWER = auto()  # (bound,)
    UPPER = auto()  # (bound,)
    BALL = auto()  # (centre, radius, the norm of `gap(variable)`)
    NEAR = auto()  # (anchor,)
    ROWS = auto()  # ()
    GREEDY = auto()  # (action values,)
    GRAM = auto()  # (value in terms of `gap(variable)`, which is semi-definite,)
    CENTRED = auto()  # (weights,)
    LAW = auto()  # (low, high)
    SUBGAUSSIAN = auto()  # (parameter,)


_STRUCTURES = {
    linear.STOCHASTIC: Way.ROWS,
    linear.DISTRIBUTION: Way.ROWS,
    mdp.GREEDY: Way.GREEDY,
    **dict.fromkeys((ops.IID, laws.BETWEEN, laws.INDEPENDENT_IN, laws.MARTINGALE_IN), Way.LAW),
    **dict.fromkeys(
        (laws.SUBGAUSSIAN, laws.EACH_SUBGAUSSIAN, laws.INDEPENDENT_SUBGAUSSIAN), Way.SUBGAUSSIAN
    ),
    CENTRED: Way.CENTRED,
    CENTRED_ROWS: Way.CENTRED,
}


@dataclass(frozen=True)
class Requirement:
    """For a sequence it holds at `positions`, and its terms may use `POSITION`."""

    variable: Var
    way: Way
    terms: tuple[Term, ...] = ()
    strict: bool = False
    steps: int = 0  # how much rearranging it took
    positions: range | None = None
    recurrence: Term | None = None  # k ↦ (x_{k+c} = the first of `terms`), in the author's words
    only_at: Term | None = None  # a variable position, if it holds at that one alone


def gap(target: Term) -> Var:
    """A place for a slack or a displacement, to be filled in by the recipe."""
    return Var("(gap)", target.sort)


@lru_cache(maxsize=1024)
def choices(hypothesis: Term) -> tuple[tuple[Requirement, ...], ...]:
    """For each part of the hypothesis, the rules of which any one would meet it."""
    if hypothesis.op is ops.AND:
        return tuple(choice for part in hypothesis.args for choice in choices(part))
    if hypothesis.op in (ops.OR, ops.IMPLIES):
        parts = hypothesis.args[hypothesis.op is ops.IMPLIES :]
        return (tuple(rule for part in parts for choice in choices(part) for rule in choice),)
    if hypothesis.op is ops.NOT and hypothesis.args[0].op in ops.NEGATED:
        return choices(ops.NEGATED[hypothesis.args[0].op](*hypothesis.args[0].args))
    if hypothesis.op is ops.FORALL:
        return tuple(_for_all(hypothesis))
    entries = [
        term
        for term in hypothesis.subterms()
        if _is_entry(term) and isinstance(term.args[1], Num) and term.args[1].value < 100
    ]
    rules = [rule for v in _variables(hypothesis) for rule in _rules(hypothesis, v, v)]
    for entry in entries:
        at = int(entry.args[1].value)
        others = [x for x in hypothesis.subterms() if _is_entry(x) and x.args[0] == entry.args[0]]
        if all(x in entries and x.args[1].value <= at for x in others):
            found = _rules(hypothesis, entry.args[0], entry)
            rules += [replace(rule, positions=range(at, at + 1)) for rule in found]
    for k in _variables(hypothesis):
        if k.sort == INTEGER:
            rules += _for_each_position(hypothesis, k, [], once=True)
    return (tuple(rules),)


def _is_entry(term: Term) -> bool:
    return term.op is ops.APPLY and isinstance(term.args[0], Var) and term.args[0].sort.is_sequence


def _variables(term: Term) -> list[Var]:
    return sorted(term.free, key=lambda variable: variable.name)


def _for_all(hypothesis: Term) -> Iterator[tuple[Requirement, ...]]:
    x, body = unbind(hypothesis.args[0])
    guards: list[Term] = []
    while body.op is ops.IMPLIES:
        guards, body = guards + conjuncts(body.args[0]), body.args[1]
    for part in conjuncts(body):
        rules = list(_for_each_position(part, x, guards)) if x.sort == INTEGER else []
        for whole in _without(x, guards, part):
            extra = 3 * (x.sort == INTEGER)
            rules += [replace(r, steps=r.steps + extra) for c in choices(whole) for r in c]
        yield tuple(rules)


def _without(x: Var, guards: list[Term], part: Term) -> Iterator[Term]:
    """Statements that say the same as ∀x: part, without the quantifier."""
    if part.op is ops.FORALL:
        y, inner = unbind(part.args[0], [x])
        for whole in _without(y, [], inner) if y.sort.is_index else ():
            yield from _without(x, guards, whole)
    if part.op not in ops.RELATIONS or part.op is ops.NE or part.args[0].sort.shape is None:
        return
    if x.sort.is_index and not guards:
        yield part.op(*(_as_array(x, side) for side in part.args))
    elif part.op is not ops.EQ:
        smaller, larger = sides_in_order(part)
        relation = ops.LT if part.op in (ops.LT, ops.GT) else ops.LE
        if x not in larger.free:
            yield relation(supremum(x, all_of(*guards), smaller), larger)
        elif x not in smaller.free:
            yield relation(smaller, -supremum(x, all_of(*guards), -larger))


def _as_array(x: Var, term: Term) -> Term:
    function = lam(x, term)
    if term.op is ops.APPLY and term.args[1] == x and x not in term.args[0].free:
        return term.args[0]
    if term.op is ops.FILL and x not in term.free:
        term = term.args[0]
    return fill(term, function.sort) if term.sort.is_scalar and x not in term.free else function


def _for_each_position(
    part: Term, k: Var, guards: list[Term], once: bool = False
) -> Iterator[Requirement]:
    start = 0
    for guard in guards:
        if guard.op in ops.RELATIONS:
            left, right = guard.args if guard.op in (ops.GE, ops.GT) else guard.args[::-1]
            if isinstance(right, Num) and (shift := offset(left, k)) is not None:
                start = max(start, int(right.value) - shift + (guard.op in (ops.GT, ops.LT)))
    entries = [
        (lead, term)
        for term in part.subterms()
        if _is_entry(term) and (lead := offset(term.args[1], k)) is not None
    ]
    start = max([start, *(-lead for lead, _ in entries)])
    for lead, entry in entries:
        if any(x.args[0] == entry.args[0] and other > lead for other, x in entries):
            continue
        behind = max(other for other, _ in entries) - lead
        here = POSITION - lead if lead > 0 else POSITION + -lead if lead else POSITION
        for rule in _rules(part, entry.args[0], entry):
            exact = rule.way in (Way.EQUAL, Way.LOWER, Way.UPPER, Way.BALL)
            yield replace(
                rule,
                terms=tuple(substitute(term, {k: here}) for term in rule.terms),
                steps=rule.steps + 5 * behind + 3 * once,
                positions=range(start + lead, 1 << 62),
                recurrence=lam(k, eq(entry, rule.terms[0])) if exact and not once else None,
                only_at=entry.args[1] if once else None,
            )


def _rules(fact: Term, variable: Var, target: Term) -> Iterator[Requirement]:
    """The target is the variable itself, or one entry if it is a sequence."""
    holders = [part for part in fact.args if contains(part, target)]
    if fact.op in _STRUCTURES and holders == [fact.args[0]] == [target]:
        yield Requirement(variable, _STRUCTURES[fact.op], fact.args[1:])
    ordered = fact.op in (SEMIDEFINITE, DEFINITE) and target.sort == fact.args[0].sort
    if ordered and (found := isolate(fact.args[0], gap(target), target, False)):
        yield Requirement(variable, Way.GRAM, found[:1], fact.op is DEFINITE, found[2])
    if fact.op not in ops.RELATIONS or fact.op is ops.NE:
        return
    left, right = sides_in_order(fact)
    if (
        fact.op is ops.EQ
        and target.sort.is_matrix
        and {left, right} == {target, linear.TRANSPOSE(target)}
    ):
        yield Requirement(variable, Way.SOLVED, (gap(target) + linear.TRANSPOSE(gap(target)),))
    elif fact.op is ops.EQ and (fixed := stationary(left, right, target)) is not None:
        yield Requirement(variable, Way.EQUAL, (fixed,))
        return
    strict, equal = fact.op in (ops.LT, ops.GT), fact.op is ops.EQ
    if target.sort.shape is None:
        if equal and target in (left, right) and target.sort.is_index:
            yield Requirement(variable, Way.EQUAL, (right if left == target else left,))
        return
    for side, other, upper in ((left, right, True), (right, left, False)):
        if not contains(other, target) and (found := isolate(side, other, target, upper)):
            way = Way.EQUAL if equal else Way.UPPER if found[1] else Way.LOWER
            yield Requirement(variable, way, found[:1], strict, found[2])
            return
    if has(left, Trait.NORM) and not contains(right, target) and left.args[0].sort == target.sort:
        inside = left.args[0]
        if found := isolate(inside, fill(0, inside.sort), target, True):
            terms = found[0], right, left.with_args((gap(target),))
            yield Requirement(variable, Way.BALL, terms, strict, found[2] + 1 + 2 * equal)
    elif isinstance(target, Var) and left.sort == target.sort != INTEGER:
        value = solve(left, right, target, fill(0, left.sort) if equal else gap(target))
        if value is not None:
            yield Requirement(variable, Way.EQUAL if equal else Way.SOLVED, (value,), strict, 3)
