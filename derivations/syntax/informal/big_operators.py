"""Sums, products, extrema, limits and integrals, with their ranges or without."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

from ...terms import (
    INTEGER,
    REAL,
    Num,
    Sort,
    Term,
    Var,
    lam,
    linear,
    mdp,
    ops,
    substitute,
)
from ...terms.build import all_of, limit, max_over, product_range, series, sum_over, sum_range, true
from ...terms.sorts import index_set, vector
from ..arrays_by_entry import abstracted
from ..table import EXTREMA, RELATIONS
from .arithmetic import alike
from .attempt import POINTS, Attempt, NoMeaningError, head_of, reads
from .own_symbols import FEATURES, INDICES, bound_variable
from .trees import (
    DOTS,
    INFINITY,
    Tree,
    bound_by,
    factors,
    free_names,
    items,
    key,
    product,
    unwrapped,
)
from .usage import VECTORS


class Range(NamedTuple):
    name: Tree
    variable: Var
    first: Tree | None = None
    last: Tree | None = None
    conditions: tuple[Tree, ...] = ()


def whole_set(r: Attempt, tree: Tree) -> Sort | None:
    """The sort whose members are all of this set."""
    if tree.matches("constant", "reals") and tree.above is None and tree.below is None:
        return REAL
    if tree.matches("constant", "reals") and tree.above is not None:
        sets = [x.parts[0] if x.matches("group", "abs") else x for x in factors(tree.above)]
        sorts = [r.usage.sets.get(x.letter) for x in sets]
        return VECTORS.get(tuple(sorts))
    if tree.letter == "A" and (tree.kind == "call" or tree.below) and not tree.above:
        return mdp.A  # the actions that a state allows
    plain = tree.kind == "name" and not tree.scripts and {*tree.marks} <= {"cal", "bold"}
    return (mdp.pi.sort if tree.value == "Pi" else r.usage.sets.get(tree.value)) if plain else None


def _likely(r: Attempt, name: Tree) -> Iterator[Sort]:
    usage = r.usage
    if usage.is_policy(name):
        yield mdp.pi.sort
    if kind := usage.role(name):
        yield kind
    if name.value in usage.rewards and not name.scripts:
        yield REAL
    if name.value in usage.counters and name.value not in "ij":
        yield INTEGER
    if "bold" in name.marks or (name.value in usage.arrays and name.value not in "xy"):
        yield from (vector(FEATURES), *r.vectors)
    yield from (REAL,) if len(name.value) > 1 or name.value in "g" else ()
    yield from (INDICES, mdp.S, mdp.A, INTEGER, REAL, *r.vectors, FEATURES)


def ranges(r: Attempt, operator: Tree) -> list[Range]:
    below, extra = operator.below, list[Tree]()
    if below is None:
        raise NoMeaningError
    if below.kind in ("such", "conditional"):
        below, extra = below.parts[0], list(items(below.parts[1]))
    found: list[Range] = []
    clauses, waiting = list(items(unwrapped(below))), list[Tree]()
    if clauses[1:] and (DOTS in clauses or all(x.kind == "number" for x in clauses[1:])):
        if clauses[0].kind != "chain" or clauses[0].parts[1].value != "eq":
            raise NoMeaningError
        name, _, first = clauses[0].parts[:3]
        return [Range(name, bound_variable(r, name, INTEGER), first, clauses[-1])]
    for clause in clauses:
        if clause.kind == "name" or (clause.kind == "chain" and clause.parts[1].value == "sim"):
            waiting.append(clause.parts[0] if clause.parts else clause)
        elif clause.kind == "chain" and clause.parts[1].value == "in":
            found += _members(r, [*waiting, *items(unwrapped(clause.parts[0]))], clause.parts[2])
            waiting = []
        elif clause.kind == "chain":
            found += [*(_unbounded(r, x) for x in waiting), _between(r, operator, clause)]
            waiting = []
        else:
            raise NoMeaningError
    found += [_unbounded(r, name) for name in waiting]
    if operator.above is not None and found[-1].first is None:
        found[-1] = Range(
            found[-1].name, bound_variable(r, found[-1].name, INTEGER), None, operator.above
        )
    return [*found[:-1], found[-1]._replace(conditions=(*found[-1].conditions, *extra))]


def _unbounded(r: Attempt, name: Tree) -> Range:
    return Range(name, bound_variable(r, name, r.choose((name, "bound"), [*_likely(r, name)])))


def _members(r: Attempt, names: list[Tree], whole: Tree) -> Iterator[Range]:
    sets = factors(whole) if len(factors(whole)) == len(names) else [whole] * len(names)
    for name, each in zip(names, sets, strict=True):
        if name.kind != "name":
            raise NoMeaningError
        sort, kind = whole_set(r, each), r.usage.role(name)
        if each.matches("constant", "naturals"):
            yield Range(name, bound_variable(r, name, INTEGER), Tree("number", "0"), INFINITY)
        elif each.matches("group", "square") and each.parts[0].kind != "list":
            yield Range(name, bound_variable(r, name, INTEGER), Tree("number", "1"), each.parts[0])
        elif name.value in r.usage.rewards and each.letter == "R":
            yield Range(name, bound_variable(r, name, REAL))
        elif sort is not None and kind in (sort, None):
            yield Range(name, bound_variable(r, name, sort))
        elif sort is not None and len(names) > 1:
            yield _unbounded(r, name)
        elif each.kind == "name" and not each.scripts and not kind and not r.usage.is_policy(name):
            own = index_set(each.value.lstrip("\\") + "cal" * ("cal" in each.marks))
            yield Range(
                name, bound_variable(r, name, r.choose((each, "set"), [own, REAL, *r.vectors]))
            )
        else:
            member = Tree("chain", "", (name, Tree("sign", "in"), each))
            yield _unbounded(r, name)._replace(conditions=(member,))


def _between(r: Attempt, operator: Tree, clause: Tree) -> Range:
    name = next(iter(bound_by(operator._replace(below=clause))), None)
    if name is None:
        raise NoMeaningError
    sides, signs = clause.parts[::2], [sign.value for sign in clause.parts[1::2]]
    counted = operator.value in ("sum", "prod") or name.value in r.usage.counters - {"t"}
    counter = bound_variable(r, name, INTEGER)
    if signs == ["eq"] or (counted and signs == ["ge"]):
        return Range(
            name, counter, sides[1], operator.above or (INFINITY if signs == ["ge"] else None)
        )
    if counted and signs == ["le", "le"]:
        return Range(name, counter, sides[0], sides[2])
    if r.usage.role(name) or r.usage.is_policy(name):
        return _unbounded(r, name)._replace(conditions=(clause,))
    return Range(name, counter if counted else bound_variable(r, name, REAL), conditions=(clause,))


def condition(r: Attempt, tree: Tree) -> Term:
    """A relation between numbers or indices. Anything else is an unknown property."""
    signs = [sign.value for sign in tree.parts[1::2]] if tree.kind == "chain" else [""]
    if not all(sign in RELATIONS for sign in signs) or tree in r.hopeless:
        return r.unknown(tree, REAL) > 0
    tuples = [items(unwrapped(side)) for side in tree.parts[::2]]
    if signs == ["eq"] and len(tuples[0]) == len(tuples[1]) > 1:
        pairs = zip(*tuples, strict=True)
        return all_of(*(condition(r, tree._replace(parts=(x, tree.parts[1], y))) for x, y in pairs))
    sides = [r.term(tree.parts[0], r.usage.role(tree.parts[0]))]
    for side in tree.parts[2::2]:
        sides.append(r.term(side, REAL if sides[-1].sort == INTEGER else sides[-1].sort))
    links = zip(signs, sides, sides[1:], strict=False)
    return all_of(*(RELATIONS[sign](*alike(r, x, y, compared=True)) for sign, x, y in links))


def _ends(r: Attempt, each: Range, operator: Tree, body: Term) -> tuple[Term, Term | None]:
    """An end that is left out is unknown, but a discounted sum runs from 0 for ever."""
    discounted = any(
        x.op is ops.POW and x.args == (mdp.gamma, each.variable) for x in body.subterms()
    )

    def end(written: Tree | None, side: str) -> Term:
        if written is not None:
            return r.exactly(written, INTEGER)
        return ops.FLOOR(r.unknown(Tree("name", side, below=Tree("opaque", key(each.name))), REAL))

    if discounted and each.last is None:
        return Num(0) if each.first is None else end(each.first, ""), None
    return end(each.first, "first"), None if each.last == INFINITY else end(each.last, "last")


@reads("operator", "sum", "prod")
def _sum(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    over, outcomes = ranges(r, tree), len(r.outcomes)
    with r.binding({key(each.name): each.variable for each in over}):
        body = r.term(tree.parts[0], want)
        for each in reversed(over):
            for written in each.conditions:
                if tree.value == "prod":
                    raise NoMeaningError
                body = r.exactly(Tree("operator", "indicator", (written,)), REAL) * body
    for at, each in reversed([*enumerate(over)]):
        variable = each.variable
        with r.binding({key(outer.name): outer.variable for outer in over[:at]}):
            if variable.sort == INTEGER:
                first, last = _ends(r, each, tree, body)
                if last is None and tree.value == "prod":
                    raise NoMeaningError
                build = sum_range if tree.value == "sum" else product_range
                body = (
                    series(variable, first, body)
                    if last is None
                    else build(variable, first, last, body)
                )
            elif tree.value == "sum" and variable.sort.is_index:
                body = sum_over(variable, body)
            elif (
                tree.value == "sum"
                and len({*r.outcomes[outcomes:]}) == 1
                and is_affine(body, variable)
            ):
                body = substitute(body, {variable: mdp.r(*r.outcomes[-1])})
            elif tree.value == "sum" and variable.sort == REAL:
                body = _over_points(r, each.name, variable, body)
            else:
                raise NoMeaningError
    return body


def is_affine(term: Term, part: Term) -> bool:
    """Whether the part is only added, and weighted by the model: its mean can stand for it."""
    inner = [arg for arg in term.args if any(x == part for x in arg.subterms())]
    if term == part or not inner:
        return True
    if term.op is ops.MUL:
        others = [
            v for arg in term.args if arg not in inner for v in arg.free if not v.sort.is_index
        ]
        weights = all(v in (mdp.gamma, mdp.P) or v.sort in (mdp.pi.sort, INTEGER) for v in others)
        return len(inner) == 1 and weights and is_affine(inner[0], part)
    linear_ops = (ops.ADD, ops.SUB, ops.NEG, ops.SUM_OVER, None)
    return term.op in linear_ops and all(is_affine(arg, part) for arg in inner)


def _over_points(r: Attempt, name: Tree, variable: Var, body: Term) -> Term:
    """A sum over the values of a number, which are finitely many."""
    point = r.variable("x_point", index_set(f"values of {key(name)}"))
    values = Var(f"{variable.name}_values", vector(point.sort))
    r.unknowns.add(values)
    return sum_over(point, substitute(body, {variable: values(point)}))


@reads("operator", "max", "min", "sup", "inf")
def _extremum(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    upwards = tree.value in ("max", "sup")
    if tree.below is None:
        listed = items(unwrapped(tree.parts[0]))
        if len(listed) < 2 or DOTS in listed:
            raise NoMeaningError
        values = [r.term(part, want) for part in listed]
        return reduce(lambda x, y: (ops.MAX if upwards else ops.MIN)(*alike(r, x, y)), values)
    over = ranges(r, tree)
    entrywise = all(key(each.name) in free_names(tree.parts[0]) for each in over)
    with r.binding({key(each.name): each.variable for each in over}):
        body = r.term(tree.parts[0], want if entrywise else mdp.Q.sort)
        allowed = [where(r, each) for each in over]
    for each, within in zip(over[::-1], allowed[::-1], strict=True):
        variable = each.variable
        if within != true or not variable.sort.is_index:
            body = EXTREMA[tree.value](lam(variable, within), lam(variable, body))
        elif body.sort == mdp.Q.sort and variable.sort == mdp.A and variable not in body.free:
            body = mdp.STATE_MAX(body) if upwards else -mdp.STATE_MAX(-body)
        elif body.sort.is_vector and variable not in body.free and variable.sort == INDICES:
            entry = r.variable(variable.name, body.sort.domain)  # as in sup_x f
            body = (max_over if upwards else linear.min_over)(entry, body(entry))
        elif body.sort.is_vector:
            body = EXTREMA[tree.value](lam(variable, true), lam(variable, body))
        else:
            body = (max_over if upwards else linear.min_over)(variable, body)
    return body


def where(r: Attempt, each: Range) -> Term:
    variable, facts = each.variable, [condition(r, written) for written in each.conditions]
    if variable.sort == mdp.pi.sort:
        facts.insert(0, linear.STOCHASTIC(variable))
    if variable.sort == INTEGER and not each.conditions:
        facts.append(variable >= (r.exactly(each.first, INTEGER) if each.first else 0))
    if each.last not in (None, INFINITY):
        facts.append(variable <= r.exactly(each.last, INTEGER))
    return all_of(*facts)


@reads("operator", "argmax", "argmin")
def _attaining(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    """All that is known is that equal functions give equal answers."""
    (each, *others) = ranges(r, tree)
    if others:
        raise NoMeaningError
    with r.binding({key(each.name): each.variable}):
        given = [lam(each.variable, r.term(tree.parts[0], REAL))]
        given += [r.unknown(x, REAL) for x in each.conditions]
    if each.variable in frozenset().union(*(x.free for x in given)):
        given[1:] = [lam(each.variable, x) for x in given[1:]]
    found = r.function(
        tree.value + "\\", given, REAL if each.variable.sort == INTEGER else each.variable.sort
    )
    r.unknowns.add(head_of(found))
    return found


@reads("operator", "lim", "limsup", "liminf")
def _limit(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    clause = tree.below
    endless = clause is not None and clause.kind == "chain" and clause.parts[0].kind == "name"
    if clause is None or not endless or INFINITY not in (clause.parts[-1], *clause.parts[-1].parts):
        raise NoMeaningError
    index = bound_variable(r, clause.parts[0], INTEGER)
    with r.binding({key(clause.parts[0]): index}):
        body = r.term(tree.parts[0], want)
    if tree.value == "lim":
        return limit(index, body)
    return (
        ops.LIMSUP(lam(index, body)) if tree.value == "limsup" else -ops.LIMSUP(lam(index, -body))
    )


@reads("operator", "family")
def _family(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    """(f(s))_{s ∈ S}."""
    over = ranges(r, tree._replace(value="sum"))
    if any(each.conditions or not each.variable.sort.is_index for each in over):
        raise NoMeaningError
    with r.binding({key(each.name): each.variable for each in over}):
        body = r.exactly(tree.parts[0], REAL)
    return reduce(lambda inner, each: abstracted(each.variable, inner), over[::-1], body)


@reads("operator", "int")
def _integral(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    """A sum with unknown weights, which are not negative unless the limits may be reversed."""
    parts = factors(tree.parts[0])
    at = next((at for at, x in enumerate(parts[:-1]) if x == Tree("name", "d")), None)
    if at is None:
        raise NoMeaningError
    measure = parts[at + 1]
    name = measure.parts[1] if measure.kind == "call" else measure
    body = [*parts[:at], *parts[at + 2 :]] or [Tree("number", "1")]
    if name.kind != "name" or (at and parts[at + 2 :]):
        raise NoMeaningError
    variable = bound_variable(r, name, r.usage.role(name) or REAL)
    with r.binding({key(name): variable}):
        value = r.term(product(body), want)
    point = variable if variable.sort.is_index else r.variable("x_point", POINTS)
    region = tree._replace(
        parts=(measure.parts[0] if measure.kind == "call" else Tree("number", "1"),)
    )
    weights = r.unknown(region, vector(point.sort))
    ends = [float(x.value) for x in tree.scripts if x.kind == "number"]
    if tree.above in (None, INFINITY) or (ends[1:] and ends[0] <= ends[1]):
        r.within(weights, weights >= 0)
    if point is not variable:
        r.unknowns.add(places := Var("x_places", vector(point.sort)))
        value = substitute(value, {variable: places(point)})
    return sum_over(point, weights(point) * value)
