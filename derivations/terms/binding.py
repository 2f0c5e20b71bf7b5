"""Binding and substitution."""

from collections.abc import Callable, Iterable, Mapping

from .nodes import App, Bound, Lam, Term, Var, as_term, require_closed, require_variable
from .ops import APPLY
from .sorts import Sort, SortError

Touched = Callable[[Term, int], bool]
Leaf = Callable[[Term, int], Term]


def _rewrite(term: Term, touched: Touched, leaf: Leaf) -> Term:
    """Replace leaves by `leaf(it, binders above it)`. A function put in for a name is applied."""
    return _rewritten(term, 0, touched, leaf, {})


def _rewritten(
    node: Term, depth: int, touched: Touched, leaf: Leaf, done: dict[tuple[int, int], Term]
) -> Term:
    if not touched(node, depth):
        return node
    if not node._args:
        return leaf(node, depth)
    key = id(node), depth
    if key not in done:
        inner = depth + isinstance(node, Lam)
        args = tuple([_rewritten(arg, inner, touched, leaf, done) for arg in node._args])
        if node.op is APPLY and isinstance(args[0], Lam):
            done[key] = open_with(args[0], args[1])
        else:
            done[key] = node.with_args(args)
    return done[key]


def _reaches_out(term: Term, depth: int) -> bool:
    return bool(term.loose) and any(index >= depth for index, _ in term.loose)


def shift(term: Term, by: int) -> Term:
    """The same term, moved under `by` more binders."""
    if not by or not term.loose:
        return term
    return _rewrite(term, _reaches_out, lambda bound, _: Bound(bound.index + by, bound.sort))


def open_with(function: Term, argument: Term) -> Term:
    """The body of a `Lam` at this argument; any other function, applied to it."""
    if not isinstance(function, Lam):
        return APPLY(function, argument)
    if not function.sort.domain.accepts(argument.sort):
        raise SortError(f"{function.name} is {function.sort.domain}, not {argument.sort}")

    def leaf(bound: Term, depth: int) -> Term:
        return (
            shift(argument, depth) if bound.index == depth else Bound(bound.index - 1, bound.sort)
        )

    return _rewrite(function.body, _reaches_out, leaf)


def lam(variable: Var, body: object) -> Lam:
    """The function that sends `variable` to `body`."""
    require_variable(variable)
    bound = _rewrite(
        shift(as_term(body), 1),
        lambda node, _: variable in node.free,
        lambda _, depth: Bound(depth, variable.sort),
    )
    return Lam(variable.name, variable.sort, bound)


def fresh(name: str, sort: Sort, avoiding: Iterable[Term]) -> Var:
    """A variable whose name is free in none of the terms, primed as often as that takes."""
    taken = {variable.name for term in avoiding for variable in term.free}
    while name in taken:
        name += "_prime"
    return Var(name, sort)


def unbind(function: Term, avoiding: Iterable[Term] = ()) -> tuple[Var, Term]:
    """A fresh variable, and the function's value there."""
    name = function.name if isinstance(function, Lam) else "x"
    variable = fresh(name, function.sort.domain, [function, *avoiding])
    return variable, open_with(function, variable)


def substitute(term: Term, values: Mapping[Var, Term]) -> Term:
    """Replace free variables, all at once."""
    for variable, value in values.items():
        if not require_variable(variable).sort.accepts(require_closed(value).sort):
            raise SortError(f"{variable.name} is {variable.sort}, not {value.sort}")
    changed = {variable: value for variable, value in values.items() if variable != value}
    touched = frozenset(changed)  # a set brings its hashes along, and a dict does not
    return _rewrite(
        term, lambda node, _: not node.free.isdisjoint(touched), lambda v, _: changed[v]
    )


def substitute_sorts(term: Term, sorts: Mapping[Sort, Sort]) -> Term:
    """Replace index sets and other sort variables, all at once."""
    changed = {old: new for old, new in sorts.items() if old != new}
    for old, new in changed.items():
        if not old.may_become(new):
            raise SortError(f"{new} cannot stand for {old}")
    done: dict[int, Term] = {}

    def rebuild(node: Term) -> Term:
        match node:
            case Var():
                return Var(node.name, node.sort.substitute(changed))
            case Bound():
                return Bound(node.index, node.sort.substitute(changed))
            case Lam():
                return Lam(node.name, node.sort.domain.substitute(changed), walk(node.body))
            case App():
                over = tuple(sort.substitute(changed) for sort in node.over)
                return App(node.op, tuple(map(walk, node.args)), over)
        return node

    def walk(node: Term) -> Term:
        if id(node) not in done:
            done[id(node)] = rebuild(node)
        return done[id(node)]

    return walk(term) if changed else term


def sort_variables(term: Term) -> frozenset[Sort]:
    """Every index set and other sort variable on which the term's meaning depends."""
    sorts = {s for t in term.subterms() for s in (t.sort, *(t.over if isinstance(t, App) else ()))}
    return frozenset().union(*(sort.variables() for sort in sorts))
