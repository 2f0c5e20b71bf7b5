"""Terms to LaTeX and Unicode: statements, and whatever binds a variable."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice, pairwise

from ..terms import INTEGER, App, Bound, Lam, Num, Op, Sort, Term, Var, linear, mdp, open_with, ops
from ..terms.binding import shift
from ..terms.build import all_of, conjuncts
from ..terms.declaration import Trait, has
from ..terms.standard import omega, t
from ..terms.wholeness import may_count, must_be_whole
from ..theories.horizon import STAGED
from .bound_names import candidates, usual_range
from .print_arrays import indices
from .printer import Printer, as_function, prints
from .sets import is_dimension, set_of
from .styles import Level, Piece
from .table import EXTREMA, RANDOM


@contextmanager
def bound_in(p: Printer, function: Term, first: Var | None = None) -> Iterator[Term]:
    """The function's variable under a name of its own; over a product, a pair of variables."""
    before = set(p.taken)

    def named(hint: str, sort: Sort) -> Term:
        if sort.kind == "product":
            return ops.PAIR(*(named(hint, part) for part in sort.parts))
        variable = first if first is not None else next(candidates(hint, sort, p.taken))
        p.taken.add(variable.name)
        return variable

    yield named(function.name, function.sort.domain)
    p.taken = before


def body_of(function: Term, variable: Term) -> Term:
    body = open_with(function, variable)
    return _project(body, variable) if variable.op is ops.PAIR else body


def _project(term: Term, pair: Term) -> Term:
    if term.free.isdisjoint(pair.free) or not term.args:
        return term
    args = tuple(_project(arg, pair) for arg in term.args)
    if term.op in (ops.FIRST, ops.SECOND) and args[0].op is ops.PAIR:
        return args[0].args[term.op is ops.SECOND]
    return term.with_args(args)


def _declared(p: Printer, variable: Term, *, always: bool = False, loose: bool = False) -> str:
    """The bound variable, with its set unless the name tells."""
    told = all(usual_range(part) is not None for part in variable.free) and not always
    if not told or (p.exact and variable.op is ops.PAIR):
        name = p.show(variable).source
        return f"{name} {p.style.sign('in')} {set_of(variable.sort, p.style)}"
    return (indices(p, variable) if loose else p.show(variable)).source


def _operator(p: Printer, sign: str, below: str, above: str, body: Term) -> Piece:
    inside = p.show(body, Level.SLASH)
    head = p.style.scripted(p.style.sign(sign), below, above)
    tall = inside.tall or (sign in ("sum", "prod") and p.style.stacks)
    return Piece(f"{head} {inside.source}", Level.PRODUCT, tall, True)


@prints(None)
def _mapping(p: Printer, term: Lam) -> Piece:
    with bound_in(p, term) as variable:
        body = p.show(body_of(term, variable), Level.IFF)
        parts = [Piece(_declared(p, variable, always=not variable.sort.is_index)), body]
    return p.style.infix("mapsto", parts, Level.BINDER)


_OVER: dict[Op | None, str] = {ops.SUM_OVER: "sum", ops.MAX_OVER: "max", linear.MIN_OVER: "min"}


@prints(*_OVER)
def _over_set(p: Printer, term: App) -> Piece:
    return _over_sets(p, term, "")


def _over_sets(p: Printer, term: Term, outer: str) -> Piece:
    index = term.args[0].sort.domain
    numbered = is_dimension(index) and p.style.stacks and not p.exact
    counters = (Var(name, index) for name in "ij" if numbered and name not in p.taken)
    with bound_in(p, term.args[0], next(counters, None)) as variable:
        below, body = outer + _declared(p, variable, loose=True), body_of(term.args[0], variable)
        if body.op is term.op and (variable.sort, body.args[0].sort.domain) == mdp.SA.parts:
            return _over_sets(p, body, below + ",")
        if numbered and term.op is ops.SUM_OVER:
            first, last = f"{p.show(variable).source}=1", set_of(variable.sort, p.style)
            return _operator(p, "sum", first, last, body)
        return _operator(p, _OVER[term.op], below, "", body)


@prints(mdp.STATE_MAX)
def _state_max(p: Printer, term: App) -> Piece:
    free = {variable.name for variable in term.free}
    action = next(candidates("a", mdp.A, free))
    return _operator(p, "max", p.show(action).source, "", term.args[0])


@prints(ops.SUM_RANGE, ops.PRODUCT_RANGE, ops.SERIES)
def _over_range(p: Printer, term: App) -> Piece:
    *limits, function = term.args
    first, last, *_ = *map(p.script, limits), p.style.sign("infinity")
    sign = "prod" if term.op is ops.PRODUCT_RANGE else "sum"
    with bound_in(p, function) as index:
        return _operator(p, sign, f"{p.show(index).source}={first}", last, body_of(function, index))


@prints(ops.LIMIT, ops.LIMSUP)
def _limit(p: Printer, term: App) -> Piece:
    with bound_in(p, term.args[0]) as index:
        below = f"{p.show(index).source} {p.style.sign('to')} {p.style.sign('infinity')}"
        sign = "lim" if term.op is ops.LIMIT else "limsup"
        return _operator(p, sign, below, "", body_of(term.args[0], index))


@prints(ops.TENDS)
def _convergence(p: Printer, term: App) -> Piece:
    function, limit = term.args
    if not isinstance(function, Lam):
        function = Lam("k", INTEGER, ops.APPLY(shift(function, 1), Bound(0, INTEGER)))
    with bound_in(p, function) as index:
        sides = [p.show(body_of(function, index), Level.SUM), p.show(limit, Level.SUM)]
        ends = [p.show(index), Piece(p.style.sign("infinity"))]
    arrows = [p.style.infix("to", parts, Level.RELATION) for parts in (sides, ends)]
    return p.style.infix("as", arrows, Level.RELATION)


def _is_lower_bound(guard: Term, variable: Var) -> bool:
    return guard.op is ops.GE and guard.args[0] == variable and isinstance(guard.args[1], Num)


def _counts(*terms: Term) -> bool:
    """Whether a bound t is read as an integer in these terms."""
    return must_be_whole(t, terms) or may_count(t, terms)


def _ranged(p: Printer, function: Term, body: Term) -> tuple[Var, str] | None:
    """A name, and a binder that says `function` of it in short: `k`, `k ≥ 1` or `k < n`."""
    if function.sort.domain.is_index:
        return None
    if any(has(x, Trait.STAGED) or x in STAGED.values() for x in body.subterms()):
        stage = next(candidates(function.name, INTEGER, p.taken))
        ends = conjuncts(open_with(function, stage)) if function.sort.is_sequence else []
        if [(end.op, end.args[:1]) for end in ends] == [(ops.GE, (stage,)), (ops.LE, (stage,))]:
            return stage, p.small(all_of(ops.LE(ends[0].args[1], stage), ends[1])).source
    options = list(islice(candidates(function.name, function.sort.domain, p.taken), 5))
    for variable in options:
        within, guard = usual_range(variable), open_with(function, variable)
        if within is None or (variable == t and not _counts(guard, open_with(body, t))):
            continue
        if guard == all_of(*within):
            return variable, p.show(variable).source
        if variable.sort == INTEGER and _is_lower_bound(guard, variable):
            return variable, p.small(guard).source
        if guard.op is ops.AND and guard.args[:-1] == within:
            last = guard.args[-1]
            if last.op in (ops.LT, ops.LE) and last.args[0] == variable:
                return variable, p.small(last).source
    return None


def _repeats_its_set(condition: Term, variable: Term, p: Printer) -> bool:
    """Whether this is the D(x) of "x ∈ D : D(x)", a predicate that goes by the name of its set."""
    if condition.op is not ops.APPLY or condition.args[1] != variable:
        return False
    return p.show(condition.args[0]).source == set_of(variable.sort, p.style)


@prints(*EXTREMA.values())
def _extremum(p: Printer, term: App) -> Piece:
    where, function = term.args
    sign = next(name for name, op in EXTREMA.items() if op is term.op)
    first, below = _ranged(p, where, function) or (None, "")
    with bound_in(p, where, first) as variable:
        if first is None:
            below, condition = _declared(p, variable, always=True), body_of(where, variable)
            stated = condition.op is not ops.TRUE or variable.sort.is_index
            if stated and (p.exact or not _repeats_its_set(condition, variable, p)):
                below += " : " + p.style.at_least(Level.IFF, p.small(condition)).source
        return _operator(p, sign, below, "", body_of(function, variable))


@prints(ops.FORALL, ops.EXISTS, ops.CHOOSE)
def _quantified(p: Printer, term: App) -> Piece:
    (function,) = term.args
    link, first, binder = ops.IMPLIES if term.op is ops.FORALL else ops.AND, None, ""
    if function.body.op is link and len(function.body.args) == 2:
        guard, guarded = (function.with_args((part,)) for part in function.body.args)
        first, binder = _ranged(p, guard, guarded) or (None, "")
        if first is not None and function.body.args[0].op is not ops.TRUE:
            function = guarded
        else:
            first = None
    with bound_in(p, function, first) as variable:
        if first is None:
            ranged = any(usual_range(part) for part in variable.free)
            binder = _declared(p, variable, always=ranged, loose=term.op is not ops.CHOOSE)
        inner = body_of(function, variable)
        body = p.show(inner)
    sign = p.style.sign(term.op.name)
    gap = " " if sign[-1].isascii() else ""
    rest = f": {body.source}"
    if (
        inner.op is term.op is not ops.CHOOSE
        and (variable.sort, inner.args[0].sort.domain) == mdp.SA.parts
    ):
        rest = "," + body.source.removeprefix(sign + gap)
    return Piece(sign + gap + binder + rest, Level.BINDER, body.tall)


@prints(*RANDOM.values())
def _random(p: Printer, term: App) -> Piece:
    sign = p.style.sign(next(name for name, op in RANDOM.items() if op is term.op))
    with bound_in(p, term.args[0], None if omega in term.free else omega) as sample:
        head = p.style.scripted(sign, "" if sample == omega else p.show(sample).source)
        bracket = "square" if term.op is ops.EXPECTATION else "round"
        return p.style.call(head, p.show(body_of(term.args[0], sample)), bracket)


@prints(ops.IID)
def _independent(p: Printer, term: App) -> Piece:
    variables, *ends = term.args
    if p.exact and not isinstance(variables, Var):  # "iid" is read only of a named sequence
        return as_function(p, term)
    index = next(candidates("i", INTEGER, {variable.name for variable in term.free}))
    interval = p.style.enclose("square", p.style.listed([p.show(end) for end in ends]))
    piece = p.style.infix("in", [p.show(variables(index)), interval], Level.BINDER)
    return piece._replace(source=f"{piece.source} {p.style.sign('iid')}")


@prints(mdp.GREEDY)
def _greedy(p: Printer, term: App) -> Piece:
    policies = p.style.call(p.style.word("greedy", operator=True), p.show(term.args[1]))
    return p.style.infix("in", [p.show(term.args[0], Level.SUM), policies], Level.RELATION)


@prints(linear.DISTRIBUTION)
def _distribution(p: Printer, term: App) -> Piece:
    (weights,) = term.args
    simplex = p.style.call(p.style.letter("Delta"), Piece(set_of(weights.sort.domain, p.style)))
    return p.style.infix("in", [p.show(weights, Level.SUM), simplex], Level.RELATION)


@prints(*ops.RELATIONS)
def _relation(p: Printer, term: App) -> Piece:
    sides = [p.operand(term, side, Level.SUM) for side in (0, 1)]
    return p.style.infix(term.op.name, sides, Level.RELATION)


def _is_chain(links: tuple[Term, ...]) -> bool:
    used = {link.op for link in links}
    one_way = used <= {ops.EQ, ops.LE, ops.LT} or used <= {ops.EQ, ops.GE, ops.GT}
    return one_way and all(
        first.args[1] == second.args[0] and first.args[1].op is not ops.FILL
        for first, second in pairwise(links)
    )


def _runs(parts: list[Term]) -> list[tuple[Term, ...]]:
    """The parts, with those that make a chain together."""
    runs: list[tuple[Term, ...]] = []
    for part in parts:
        if runs and _is_chain((*runs[-1], part)):
            runs[-1] += (part,)
        else:
            runs.append((part,))
    return runs


_CONNECTIVES = {
    ops.AND: Level.AND,
    ops.OR: Level.OR,
    ops.IMPLIES: Level.IMPLIES,
    ops.IFF: Level.IFF,
}


@prints(*_CONNECTIVES)
def _connective(p: Printer, term: App) -> Piece:
    if term.op is ops.AND and _is_chain(term.args):
        piece = p.show(term.args[0])
        for link in term.args[1:]:
            piece = p.style.infix(str(link.op), [piece, p.operand(link, 1, Level.SUM)], piece.level)
        return piece
    level = _CONNECTIVES[term.op]
    if term.op is ops.AND and not p.exact and len(runs := _runs(conjuncts(term))) > 1:
        return p.style.infix("and", [p.show(all_of(*run), Level.RELATION) for run in runs], level)
    # Few readers know that "and" binds tighter than "or", or which way arrows group.
    inner = Level.RELATION if level >= Level.OR else Level.OR
    return p.style.infix(term.op.name, [p.show(arg, inner) for arg in term.args], level)


@prints(ops.NOT)
def _not(p: Printer, term: App) -> Piece:
    inside = p.show(term.args[0], Level.CALL)
    return Piece(f"{p.style.sign('not')} {inside.source}", Level.RELATION, inside.tall)


@prints(ops.TRUE, ops.FALSE)
def _truth(p: Printer, term: App) -> Piece:
    return Piece(p.style.sign(term.op.name))
