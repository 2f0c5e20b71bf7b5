"""Whatever binds a variable: sums, products, extrema, limits, quantifiers and ↦."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from ..terms import BOOL, INTEGER, REAL, Num, Sort, SortError, Term, Var, lam, linear, mdp, ops
from ..terms.build import all_of, conjuncts
from .bound_names import usual_range, usual_variable
from .environment import Binding, FinalError, Reader, reads
from .errors import ReadError, fault
from .read_functions import renamed
from .read_sets import Domain, domain, is_infinity
from .read_symbols import scripts_of, symbol_of
from .table import EXTREMA
from .tree import Node, joined, listed, unwrapped
from .values import described

_BINDERS = ("sum", "prod", "lim", "limsup", "liminf", "expectation", *EXTREMA)
_FLIPPED = {"le": "ge", "lt": "gt", "ge": "le", "gt": "lt"}


def binds(node: Node) -> bool:
    below = any(part.kind == "sub" for part in node.parts)
    return node.matches("operator", *_BINDERS) and below


@dataclass
class Clause:
    """One bound variable as written: `k`, `s' ∈ S`, `(s,a)`, `k ≥ 1` or `0 ≤ i < n`."""

    node: Node
    names: list[str]
    within: Node | None = None
    relations: list[tuple[str, Node]] = field(default_factory=list)  # with the variable on the left


def _names(node: Node) -> list[str] | None:
    symbols = [symbol_of(part) for part in listed(unwrapped(node))]
    names = [symbol.labelled for symbol in symbols if symbol and not symbol.raised]
    return [name for name in names if name] if all(names) and len(names) == len(symbols) else None


def _clause(r: Reader, node: Node) -> Clause:
    parts = node.parts if node.kind == "chain" else (node,)
    subject, relations = (
        parts[0],
        [(sign.value, side) for sign, side in zip(parts[1::2], parts[2::2], strict=True)],
    )
    if (len(parts) == 5 or (len(parts) == 3 and not _names(subject))) and parts[
        1
    ].value in _FLIPPED:
        subject, relations[0] = parts[2], (_FLIPPED[parts[1].value], parts[0])
    names = _names(subject)
    if not names or len(names) > 2 or len(set(names)) < len(names) or len(parts) > 5:
        raise fault(node, f"expected a variable to bind, not {r.quote(node)}")
    if [sign for sign, _ in relations] == ["in"]:
        return Clause(subject, names, relations[0][1])
    return Clause(subject, names, None, relations)


def _clauses(r: Reader, node: Node) -> list[Clause]:
    clauses = [_clause(r, part) for part in listed(node)]
    for at in reversed(range(len(clauses) - 1)):
        first, second = clauses[at : at + 2]
        if first.within or first.relations or not second.within:
            continue
        shared, usual = domain(r, second.within).sort, usual_variable(first.names[0])
        if shared.kind == "product" and len(second.names) == 1:
            clauses[at : at + 2] = [Clause(node, first.names + second.names, second.within)]
        elif usual is None or usual.sort == shared or not shared.is_index:
            first.within = second.within
    return clauses


def _usual(r: Reader, name: str, place: Node) -> tuple[Var, tuple[Term, ...] | None] | None:
    """The variable that a bound name stands for, and its range, if the name tells."""
    outer = r.bound(name)
    if outer is not None:
        binding = next(b for b in reversed(r.bindings) if name in b.names)
        own = Var(name, outer.sort)
        return own, usual_range(own) if binding.narrows or outer.sort.is_index else None
    r.variable(name, place)
    if name in r.symbols.variables:
        variable = r.symbols.variables[name]
        return variable, r.symbols.range_of(variable)
    usual = usual_variable(name)
    if usual is None or usual.sort.is_sequence:
        return None
    return Var(name, usual.sort), usual_range(Var(name, usual.sort))


def _bindings(r: Reader, clause: Clause, over_indices: bool) -> list[Binding]:
    """The ways to bind the variable. Where there are several, its use must single one out."""
    name = clause.names[0]
    within: Domain | None = domain(r, clause.within) if clause.within else None
    if len(clause.names) == 2:
        sort = within.sort if within else mdp.SA
        if sort.kind != "product":
            raise fault(clause.node, "a pair ranges over a product such as S×A")
        variable = Var(f"#{len(r.bindings)}", sort)
        parts = ops.FIRST(variable), ops.SECOND(variable)
        return [Binding(variable, dict(zip(clause.names, parts, strict=True)))]

    def binding(sort: Sort, guard: Callable[[Term], list[Term]], narrows: bool = False) -> Binding:
        variable = Var(name, sort)
        return Binding(variable, {name: variable}, guard(variable), narrows)

    if within is not None:
        return [
            binding(
                within.sort,
                within.conditions,
                within.sort == INTEGER and bool(within.conditions(Num(0))),
            )
        ]
    usual = _usual(r, name, clause.node)
    counts = usual is not None and usual[0].sort == INTEGER
    if usual is not None and (usual[0].sort.is_index or not over_indices):
        variable, guard = usual
        if guard is None and not clause.relations and not variable.sort.is_index:
            raise fault(clause.node, r"over what does this range? Write, say, \in \mathbb{R}")
        sizes = [binding(index, lambda _: []) for index in _index_sets(r)] if name in "ij" else []
        return [binding(variable.sort, lambda _: list(guard or ()), counts), *sizes]
    found = [binding(index, lambda _: []) for index in _index_sets(r)]
    return found if over_indices else [binding(INTEGER, lambda x: [x >= 0], True), *found]


def _index_sets(r: Reader) -> list[Sort]:
    return [mdp.SA, *r.symbols.sets.values()]


def _indexes(name: str, body: Node) -> bool:
    return any(
        part.matches("NAME", name)
        for sub in body.walk()
        if sub.kind == "sub"
        for part in sub.walk()
    )


def _restrict(r: Reader, clause: Clause, binding: Binding) -> None:
    """Add the clause's relations to the guard. `∀n ≥ 0` means from 0, whatever n's own range."""
    stated = []
    for sign, side in clause.relations:
        link = joined("chain", [clause.node, side.retyped("RELATION", sign), side])
        stated.append(r.term(link, BOOL))
    from_below = any(
        sign in ("ge", "gt") and unwrapped(side).kind == "NUMBER" for sign, side in clause.relations
    )
    if from_below and binding.variable.sort == INTEGER:
        binding.guard.clear()
    binding.guard += [fact for fact in stated if fact not in binding.guard]


Finish = Callable[[Binding, Term], Term]


def _bind(
    r: Reader, clauses: list[Clause], body: Node, finish: Finish, over_indices: bool = False
) -> Term:
    """Read the body under each clause in turn, and let `finish` put the binder around it."""
    if not clauses:
        return r.term(body)
    clause, name = clauses[0], clauses[0].names[0]
    options = _bindings(r, clause, over_indices)
    unknown = not clause.within and len(clause.names) == 1 and _usual(r, name, clause.node) is None
    if unknown and not over_indices and not _indexes(name, body):
        options = options[1:]
        if clause.relations and name in "jlm":
            raise fault(
                clause.node, rf"is {name} an integer? Write \in \mathbb{{N}} or \in \mathbb{{R}}"
            )
        if clause.relations:
            options = [Binding(Var(name, REAL), {name: Var(name, REAL)})]
    results, errors = [], []
    for binding in options:
        saved = r.symbols.copy() if options[1:] else r.symbols
        try:
            with r.inside(clause.node), r.binding(binding):
                _restrict(r, clause, binding)
                inner = _bind(r, clauses[1:], body, finish, over_indices)
            if binding.variable.sort == INTEGER or not options[1:]:
                return finish(binding, inner)
            if binding.variable in inner.free:
                results.append(finish(binding, inner))
        except FinalError:
            raise
        except ReadError as error:
            errors.append(error)
            r.symbols = saved
    if len(results) == 1:
        return results[0]
    if errors and (not options[1:] or len({error.message for error in errors}) == 1 or not unknown):
        if len(errors) == len(options):
            raise errors[0]
    raise fault(clause.node, rf"over what does {r.quote(clause.node)} range? Say so with \in")


def _function(binding: Binding, body: Term) -> Term:
    return renamed(lam(binding.variable, body))


@reads("quantified")
def _quantified(r: Reader, node: Node) -> Term:
    variables, body = node.parts

    def finish(binding: Binding, inner: Term) -> Term:
        if inner.sort != BOOL:
            raise fault(body, f"{r.quote(body)} is {described(inner)}, not a statement")
        if node.value == "forall":
            guarded = ops.IMPLIES(all_of(*binding.guard), inner) if binding.guard else inner
            return ops.FORALL(_function(binding, guarded))
        guarded = ops.AND(all_of(*binding.guard), inner) if binding.guard else inner
        return (ops.EXISTS if node.value == "exists" else ops.CHOOSE)(_function(binding, guarded))

    return _bind(r, _clauses(r, variables), body, finish)


@reads("mapping")
def _mapping(r: Reader, node: Node) -> Term:
    variable, body = node.parts

    def finish(binding: Binding, inner: Term) -> Term:
        if binding.guard:
            raise fault(variable, r"a function is over a whole set, such as S or \mathbb{Z}")
        return _function(binding, inner)

    return _bind(r, [_clause(r, variable)], body, finish)


def read_binder_operator(r: Reader, node: Node, body: Node) -> Term:
    scripts = scripts_of(node)[1]
    kinds = sorted(script.kind for script in scripts)
    if kinds != ["sub"] and (kinds != ["sub", "sup"] or node.value not in ("sum", "prod")):
        raise fault(node, f"{r.quote(node)} takes no such scripts")
    below = unwrapped(next(script for script in scripts if script.kind == "sub").parts[0])
    above = next((joined("sum", script.parts) for script in scripts if script.kind == "sup"), None)
    if node.value in EXTREMA:
        return _extremum(r, node, below, body)
    if node.value == "expectation":
        return _average(r, below, body)
    if node.value in ("sum", "prod"):
        return _sum(r, node, below, above, body)
    return _limit(r, node, below, body)


def _counted(r: Reader, clause: Clause, body: Node) -> Term:
    index = Var(clause.names[0], INTEGER)
    with r.binding(Binding(index, {index.name: index})):
        return lam(index, r.term(body))


def _limits(r: Reader, clause: Clause, above: Node | None) -> tuple[Term, Term | None] | None:
    """The first and last value of a counting variable; the last is None for ∞."""
    if clause.within is not None:
        within = domain(r, clause.within)
        if within.sort != INTEGER or above is not None:
            return None
        facts = within.conditions(Var("#", INTEGER))
        if len(facts) == 1 and facts[0].op is ops.GE:
            return facts[0].args[1], None
        return within.limits
    ends = dict(clause.relations)
    if above is not None:
        ends = {"ge": ends["eq"], "le": above} if [*ends] == ["eq"] else {"": above}
        above = above.parts[0] if len(above.parts) == 1 else above
        ends["le"] = above
    if not ends or len(ends) < len(clause.relations) or not {*ends} <= {*_FLIPPED}:
        return None
    if {"ge", "gt"} <= {*ends} or {"le", "lt"} <= {*ends}:
        return None
    low, high = ends.get("ge") or ends.get("gt"), ends.get("le") or ends.get("lt")
    if low is None:
        raise fault(clause.node, "does this start at 0 or at 1? Give both limits")
    first = r.term(low, INTEGER) + 1 if "gt" in ends else r.term(low, INTEGER)
    if high is None or is_infinity(high):
        return first, None
    return first, r.term(high, INTEGER) - 1 if "lt" in ends else r.term(high, INTEGER)


def _sum(r: Reader, node: Node, below: Node, above: Node | None, body: Node) -> Term:
    clauses = _clauses(r, below)
    clause = clauses[0]
    limits = _limits(r, clause, above) if len(clauses) == len(clause.names) == 1 else None
    if limits is None and above is None and len(clauses) == 1 and _sums_samples(r, clause, body):
        limits = Num(1), r.model(("n",), node)[0]
    if limits is not None:
        (first, last), function = limits, _counted(r, clause, body)
        if node.value == "prod" and last is None:
            raise fault(node, "a product has finitely many factors here")
        op = (
            ops.SERIES
            if last is None
            else ops.SUM_RANGE
            if node.value == "sum"
            else ops.PRODUCT_RANGE
        )
        ends = [first] if last is None else [first, last]
        return r.build(
            body, f"take a {node.value} of", lambda _: op(*ends, function), function.body
        )
    counting = clause.names[0] in "tkn" and not clause.within
    if above or node.value == "prod" or counting or any(c.relations for c in clauses):
        raise fault(node, f"{r.quote(node)} needs limits such as _{{t=0}}^{{n}}, or a whole set")

    def finish(binding: Binding, inner: Term) -> Term:
        if not binding.variable.sort.is_index:
            raise fault(below, "a sum is over integers, states or actions")
        return ops.SUM_OVER(_function(binding, inner))

    return _bind(r, clauses, body, finish, over_indices=True)


def _sums_samples(r: Reader, clause: Clause, body: Node) -> bool:
    r"""Whether this is `\sum_i X_i`, which runs over the n samples."""
    random = {
        name for name, v in r.symbols.sequences.items() if v.sort.codomain == ops.RANDOM_VARIABLE
    }
    symbols = [symbol_of(part) for part in body.walk() if part.kind == "factor"]
    return not (clause.within or clause.relations) and any(
        symbol and str(symbol.name) in random and symbol.sub and symbol.sub.value == clause.names[0]
        for symbol in symbols
    )


def _extremum(r: Reader, node: Node, below: Node, body: Node) -> Term:
    upwards = node.value in ("max", "sup")
    condition: Node | None = None
    if below.kind in ("such", "conditional"):
        below, condition = below.parts
    clauses = _clauses(r, below)
    if condition is not None and len(clauses) > 1:
        raise fault(condition, "a condition goes with one variable")

    def finish(binding: Binding, inner: Term) -> Term:
        variable = binding.variable
        if condition is not None:
            with r.binding(binding):
                binding.guard += conjuncts(r.term(condition, BOOL))
        if not variable.sort.is_index or binding.guard or condition is not None:
            where = _function(binding, all_of(*binding.guard))
            return EXTREMA[node.value](where, _function(binding, inner))
        if inner.sort.is_vector and variable not in inner.free:
            if variable.sort == mdp.A and inner.sort == mdp.Q.sort:
                return mdp.STATE_MAX(inner) if upwards else -mdp.STATE_MAX(-inner)
            if variable.sort == inner.sort.domain:
                inner = inner(variable)
        if not inner.sort.is_scalar:
            return _of_arrays(node, binding, inner)
        return (ops.MAX_OVER if upwards else linear.MIN_OVER)(_function(binding, inner))

    return _bind(r, clauses, body, finish)


def _of_arrays(node: Node, binding: Binding, inner: Term) -> Term:
    r"""`\max_a Q(\cdot, a)`, and any other extremum of arrays, entry by entry."""
    variable = binding.variable
    if variable not in inner.free:
        raise SortError(f"{node.value} over {variable.sort} does not fit {described(inner)}")
    for values in inner.subterms():
        if values.sort == mdp.Q.sort and not values.loose and variable not in values.free:
            column = variable.sort == mdp.A and lam(
                Var("#", mdp.S), values(Var("#", mdp.S), variable)
            )
            if node.value in ("max", "sup") and column == inner:
                return mdp.STATE_MAX(values)
    return EXTREMA[node.value](_function(binding, ops.TRUE()), _function(binding, inner))


def _average(r: Reader, below: Node, body: Node) -> Term:
    """The expectation over s' ∼ P(· | s,a) is a weighted sum."""
    first, *others = listed(below)
    if not (first.kind == "chain" and len(first.parts) == 3 and first.parts[1].value == "sim"):
        raise fault(below, r"write what is drawn, as in \mathbb{E}_{s' \sim P(\cdot \mid s,a)}")
    clause, weights = _clause(r, first.parts[0]), r.term(first.parts[2])
    if not weights.sort.is_vector:
        raise fault(first.parts[2], f"{described(weights)} is not a distribution")
    # The weights lie outside the binder, even where they use its letter.
    variable = Var(f"#{len(r.bindings)}", weights.sort.domain)
    if len(clause.names) == 2:
        names = dict(zip(clause.names, (ops.FIRST(variable), ops.SECOND(variable)), strict=True))
    else:
        names = {clause.names[0]: variable}
    with r.inside(below), r.binding(Binding(variable, names)) as binding:
        inner = _average(r, joined("list", others), body) if others else r.term(body)
    return ops.SUM_OVER(_function(binding, weights(variable) * inner))


def _limit(r: Reader, node: Node, below: Node, body: Node) -> Term:
    clause = _clause(r, below)
    to_infinity = all(sign == "to" and is_infinity(side) for sign, side in clause.relations)
    usual = _usual(r, clause.names[0], below)
    if not to_infinity or clause.within or (usual is not None and usual[0].sort != INTEGER):
        raise fault(below, r"a limit is of a sequence, as in \lim_{k \to \infty}")
    if usual is None and clause.names[0] in "xyz":
        raise fault(below, "a limit is of a sequence: name its index k, n or t")
    function = _counted(r, clause, body)
    if node.value == "liminf":
        return -ops.LIMSUP(function.with_args((-function.body,)))
    return (ops.LIMIT if node.value == "lim" else ops.LIMSUP)(function)
