"""Sums, products, extrema, averages and limits."""

from __future__ import annotations

from ..terms import BOOL, INTEGER, Num, SortError, Term, Var, lam, linear, mdp, ops
from ..terms.build import all_of, conjuncts
from ..theories.information import VARIANCE_UNDER
from ..theories.trajectories import OCCUPANCY
from .environment import Binding, Reader
from .faults import fault, refusal
from .read_binders import FLIPPED, Clause, bind, clause_of, clauses_of, function_of, usual_meaning
from .read_entries import as_index_set
from .read_sets import domain, is_infinity
from .read_symbols import attempt
from .table import EXTREMA
from .tree import Node, joined, listed, unwrapped
from .unsized import Unsized, described
from .written import names_policy, scripts_of, symbol_of

_BINDERS = ("sum", "prod", "lim", "limsup", "liminf", "expectation", "variance", *EXTREMA)


def binds(node: Node) -> bool:
    below = any(part.kind == "sub" for part in node.parts)
    return node.matches("operator", *_BINDERS) and below and not names_policy(node)


def read_binder_operator(r: Reader, node: Node, body: Node) -> Term:
    scripts = scripts_of(node)[1]
    kinds = sorted(script.kind for script in scripts)
    if kinds != ["sub"] and (kinds != ["sub", "sup"] or node.value not in ("sum", "prod")):
        raise fault(node, f"{r.quote(node)} takes no such scripts")
    below = unwrapped(next(script for script in scripts if script.kind == "sub").parts[0])
    above = next((joined("sum", script.parts) for script in scripts if script.kind == "sup"), None)
    if node.value in EXTREMA:
        return _extremum(r, node, below, body)
    if node.value == "variance" and listed(below)[1:]:
        raise fault(below, r"a variance is under one law, as in (s,a) \sim \mu")
    if node.value in ("expectation", "variance"):
        return _average(r, below, body, variance=node.value == "variance")
    if node.value in ("sum", "prod"):
        return _sum(r, node, below, above, body)
    return _limit(r, node, below, body)


def _counted(r: Reader, clause: Clause, body: Node, first: Term | None = None) -> Term:
    index = Var(clause.names[0], INTEGER)
    guard = [index >= 0] if first is None or r.is_non_negative(first) else []
    with r.binding(Binding(index, {index.name: index}, guard)):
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
        if [*ends] != ["eq"]:
            return None
        ends = {"ge": ends["eq"], "le": above.parts[0] if len(above.parts) == 1 else above}
    if not ends or len(ends) < len(clause.relations) or not {*ends} <= {*FLIPPED}:
        return None
    if {"ge", "gt"} <= {*ends} or {"le", "lt"} <= {*ends}:
        return None
    low, high = ends.get("ge") or ends.get("gt"), ends.get("le") or ends.get("lt")
    if low is None:
        raise refusal(clause.node, "does this start at 0 or at 1? Give both limits")
    first = r.term(low, INTEGER) + 1 if "gt" in ends else r.term(low, INTEGER)
    if high is None or is_infinity(high):
        return first, None
    return first, r.term(high, INTEGER) - 1 if "lt" in ends else r.term(high, INTEGER)


def _sum(r: Reader, node: Node, below: Node, above: Node | None, body: Node) -> Term:
    clauses = clauses_of(r, below)
    clause = clauses[0]
    if node.value == "sum" and (whole := _over_coordinates(r, clause, above, body)) is not None:
        return whole
    limits = _limits(r, clause, above) if len(clauses) == len(clause.names) == 1 else None
    if limits is None and above is None and len(clauses) == 1:
        limits = _draws(r, clause, body)
    if limits is not None:
        (first, last), function = limits, _counted(r, clause, body, limits[0])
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
    counting = clause.names[0] in ("t", "k", "n") and not clause.within
    if above or node.value == "prod" or counting or any(c.relations for c in clauses):
        raise fault(node, f"{r.quote(node)} needs limits such as _{{t=0}}^{{n}}, or a whole set")

    def finish(binding: Binding, inner: Term) -> Term:
        if not binding.variable.sort.is_index:
            raise fault(below, "a sum is over integers, states or actions")
        if inner.sort.is_array and binding.variable not in inner.free:
            raise fault(body, "to sum the entries of an array, write its indices, as in V(s)")
        return ops.SUM_OVER(function_of(binding, inner))

    return bind(r, clauses, body, finish, over_indices=True)


def _over_coordinates(r: Reader, clause: Clause, above: Node | None, body: Node) -> Term | None:
    r"""`\sum_{i=1}^d w_i`, where w is in ℝ^d and i counts nothing else."""
    size = above and len(above.parts) == 1 and as_index_set(r, above.parts[0])
    starts = [(sign, side.value) for sign, side in clause.relations] == [("eq", "1")]
    if not (size and starts):
        return None
    index = Var(clause.names[0], size)
    with r.binding(Binding(index, {index.name: index})):
        inner = attempt(r, body)
    return ops.SUM_OVER(lam(index, inner)) if isinstance(inner, Term) else None


def _draws(r: Reader, clause: Clause, body: Node) -> tuple[Term, Term] | None:
    r"""The limits of `\sum_i X_i`, which runs over the samples."""
    random = {
        name for name, v in r.symbols.sequences.items() if v.sort.codomain == ops.RANDOM_VARIABLE
    }
    symbols = filter(None, (symbol_of(part) for part in body.walk() if part.kind == "factor"))
    summed = {str(x.name) for x in symbols if x.sub and x.sub.value == clause.names[0]} & random
    if clause.within or clause.relations or not summed:
        return None
    # A sequence that is defined from the draws is as long as they are.
    declared = {r.symbols.draws[name] for name in summed & {*r.symbols.draws} or r.symbols.draws}
    if not declared:
        written = {part.value for part in r.tree.walk() if part.kind == "NAME"}
        own = {v.name for v in r.symbols.variables.values() if v.sort == INTEGER}
        counts = ["n"] if "n" in written else sorted(written & {"N", *own}) or ["n"]
        declared = {(Num(1), r.term(clause.node.retyped("NAME", count))) for count in counts}
    (first, last), *others = declared
    if others or last.sort != INTEGER:
        raise refusal(clause.node, r"over how many draws does this run? Write \sum_{i=1}^n")
    return first, last


def _extremum(r: Reader, node: Node, below: Node, body: Node) -> Term:
    upwards = node.value in ("max", "sup")
    condition: Node | None = None
    if below.kind in ("such", "conditional"):
        below, condition = below.parts
    clauses = clauses_of(r, below)
    if condition is not None and len(clauses) > 1:
        raise fault(condition, "a condition goes with one variable")

    def finish(binding: Binding, inner: Term) -> Term:
        variable = binding.variable
        if condition is not None:
            with r.binding(binding):
                binding.guard += conjuncts(r.term(condition, BOOL))
        if not variable.sort.is_index or binding.guard or condition is not None:
            where = function_of(binding, all_of(*binding.guard))
            return EXTREMA[node.value](where, function_of(binding, inner))
        if inner.sort.is_vector and variable not in inner.free:
            if variable.sort == mdp.A and inner.sort == mdp.Q.sort:
                return mdp.STATE_MAX(inner) if upwards else -mdp.STATE_MAX(-inner)
            if variable.sort == inner.sort.domain:
                inner = inner(variable)
        if not inner.sort.is_scalar:
            return _of_arrays(node, binding, inner)
        return (ops.MAX_OVER if upwards else linear.MIN_OVER)(function_of(binding, inner))

    return bind(r, clauses, body, finish)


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
    return EXTREMA[node.value](function_of(binding, ops.TRUE()), function_of(binding, inner))


def _average(r: Reader, below: Node, body: Node, *, variance: bool = False) -> Term:
    """The expectation over s' ∼ P(· | s,a) is a weighted sum."""
    first, *others = listed(below)
    if not (first.kind == "chain" and len(first.parts) == 3 and first.parts[1].value == "sim"):
        raise fault(below, r"write what is drawn, as in \mathbb{E}_{s' \sim P(\cdot \mid s,a)}")
    clause, law = clause_of(r, first.parts[0]), r.value(first.parts[2])
    if isinstance(law, Unsized) and law.over(mdp.SA).op is OCCUPANCY:
        law = law.over(mdp.SA if clause.names[1:] else mdp.S)
    weights = r.sized(first.parts[2], law)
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
    if variance:
        return r.build(
            body,
            "take the variance of",
            lambda _: VARIANCE_UNDER(weights, function_of(binding, inner)),
            inner,
        )
    return ops.SUM_OVER(function_of(binding, weights(variable) * inner))


def _limit(r: Reader, node: Node, below: Node, body: Node) -> Term:
    clause = clause_of(r, below)
    to_infinity = all(sign == "to" and is_infinity(side) for sign, side in clause.relations)
    usual = usual_meaning(r, clause.names[0], below)
    if not to_infinity or clause.within or (usual is not None and usual[0].sort != INTEGER):
        raise fault(below, r"a limit is of a sequence, as in \lim_{k \to \infty}")
    if usual is None and clause.names[0] in ("x", "y", "z"):
        raise fault(below, "a limit is of a sequence: name its index k, n or t")
    function = _counted(r, clause, body)
    if node.value == "liminf":
        return -ops.LIMSUP(function.with_args((-function.body,)))
    return (ops.LIMIT if node.value == "lim" else ops.LIMSUP)(function)
