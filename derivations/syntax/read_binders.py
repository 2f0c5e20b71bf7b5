"""Bound variables: what each ranges over, quantifiers and ↦."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from ..terms import BOOL, INTEGER, REAL, Num, Sort, Term, Var, lam, mdp, ops
from ..terms.build import all_of
from ..terms.standard import t
from ..terms.wholeness import as_real, is_singular, may_count, must_be_whole, positions
from ..theories.horizon import FiniteHorizon, h
from .bound_names import usual_range, usual_variable
from .choices import Choices, Fork
from .environment import Binding, FinalError, Reader, reads, too_early
from .faults import ReadError, fault, refusal
from .read_functions import renamed
from .read_sets import Domain, domain
from .tree import Node, joined, listed, unwrapped
from .unsized import described
from .written import symbol_of

FLIPPED = {"le": "ge", "lt": "gt", "ge": "le", "gt": "lt"}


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


def clause_of(r: Reader, node: Node) -> Clause:
    parts = node.parts if node.kind == "chain" else (node,)
    subject, relations = (
        parts[0],
        [(sign.value, side) for sign, side in zip(parts[1::2], parts[2::2], strict=True)],
    )
    if (len(parts) == 5 or (len(parts) == 3 and not _names(subject))) and parts[1].value in FLIPPED:
        subject, relations[0] = parts[2], (FLIPPED[parts[1].value], parts[0])
    names = _names(subject)
    if not names or len(names) > 2 or len(set(names)) < len(names) or len(parts) > 5:
        raise fault(node, f"expected a variable to bind, not {r.quote(node)}")
    if [sign for sign, _ in relations] == ["in"]:
        return Clause(subject, names, relations[0][1])
    return Clause(subject, names, None, relations)


def clauses_of(r: Reader, node: Node) -> list[Clause]:
    clauses = [clause_of(r, part) for part in listed(node)]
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


def usual_meaning(r: Reader, name: str, place: Node) -> tuple[Var, tuple[Term, ...] | None] | None:
    """The variable that a bound name stands for, and its range, if the name tells."""
    outer = r.bound(name)
    if outer is not None:
        binding = next(b for b in reversed(r.bindings) if name in b.names)
        own = Var(name, outer.sort)
        return own, usual_range(own) if binding.narrows or outer.sort.is_index else None
    if r.awaited.get(name) == "in":
        raise too_early(place, name)
    variable = r.symbols.variables.get(name)
    if variable is not None and (variable in r.symbols.ranges or usual_variable(name) is None):
        return variable, r.symbols.ranges.get(variable)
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
    usual = usual_meaning(r, name, clause.node)
    counts = usual is not None and usual[0].sort == INTEGER
    if usual is not None and (usual[0].sort.is_index or not over_indices):
        variable, guard = usual
        if guard is None and not clause.relations and not variable.sort.is_index:
            raise refusal(clause.node, r"over what does this range? Write, say, \in \mathbb{R}")
        sizes = (
            [binding(index, lambda _: []) for index in _index_sets(r)]
            if name in ("i", "j", "s", "a") and not variable.sort.is_index
            else []
        )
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


def _is_lower_end(fact: Term) -> bool:
    return fact.op in (ops.GE, ops.GT)


def _restrict(r: Reader, clause: Clause, binding: Binding) -> None:
    """A stated range replaces the letter's own. A count keeps its start unless given another."""
    stated = []
    for sign, side in clause.relations:
        link = joined("chain", [clause.node, side.retyped("RELATION", sign), side])
        stated.append(r.term(link, BOOL))
    starts = [fact.args[1] for fact in stated if fact.op in (ops.GE, ops.GT, ops.EQ)]
    variable = binding.variable
    if stated and variable == h and isinstance(r.model, FiniteHorizon) and not clause.within:
        ends = {_is_lower_end(fact) for fact in stated if fact.op in ops.ORDERS}
        binding.guard[:] = [x for x in binding.guard if _is_lower_end(x) not in ends]
        binding.guard[:] = sorted([*binding.guard, *stated], key=_is_lower_end, reverse=True)
        return
    if variable.sort == INTEGER:
        replaces = any(not start.free or start.op in (ops.NEG, ops.SUB) for start in starts)
    else:
        replaces = bool(starts) and (variable.sort.is_scalar or stated[0].op is not ops.EQ)
    own = variable in r.symbols.ranges or any(f.op not in ops.RELATIONS for f in binding.guard)
    if binding.guard and (variable.sort == INTEGER or not own):
        above = any(fact.op in (ops.LE, ops.LT) for fact in stated)
        lopsided = above and not starts and variable.sort != INTEGER
        if replaces or (lopsided and r.choices.other(Fork.ONE_END, variable.name)):
            binding.guard.clear()
    binding.guard += [fact for fact in stated if fact not in binding.guard]


def _by_use(r: Reader, clause: Clause, binding: Binding, body: Term) -> tuple[Binding, Term]:
    """An index of a sequence starts at 0, and t is whole only if it is used as such."""
    variable = binding.variable
    if variable.sort != INTEGER or clause.within or variable in r.symbols.ranges:
        return binding, body
    indices = [index for index in positions(body) if variable in index.free]
    if indices and not any(part.op is ops.SUB for index in indices for part in index.subterms()):
        start = variable >= 0
        if not clause.relations and binding.guard and not is_singular(body, variable):
            binding.guard[:] = [start]
        elif not any(_keeps_natural(r, fact) for fact in binding.guard) and variable in indices:
            binding.guard.insert(0, start)
    if (
        variable != t
        or r.symbols.variables.get("t") == t
        or stays_whole(r.choices, [body, *binding.guard])
    ):
        return binding, body
    real = as_real(t, [t])
    guard = [as_real(fact, [t]) for fact in binding.guard]
    return Binding(real, {t.name: real}, guard), as_real(body, [t])


def _keeps_natural(r: Reader, fact: Term) -> bool:
    return fact.op in (ops.GE, ops.GT, ops.EQ) and r.is_non_negative(fact.args[1])


def stays_whole(choices: Choices, terms: list[Term]) -> bool:
    """Whether the standard t is an integer in these terms."""
    return must_be_whole(t, terms) or (may_count(t, terms) and not choices.other(Fork.WHOLE))


Finish = Callable[[Binding, Term], Term]


def bind(
    r: Reader, clauses: list[Clause], body: Node, finish: Finish, over_indices: bool = False
) -> Term:
    """Read the body under each clause in turn, and let `finish` put the binder around it."""
    if not clauses:
        return r.term(body)
    clause, name = clauses[0], clauses[0].names[0]
    options = _bindings(r, clause, over_indices)
    unknown = (
        not clause.within and len(clause.names) == 1 and usual_meaning(r, name, clause.node) is None
    )
    if unknown and not over_indices and not _indexes(name, body):
        options = options[1:]
        if clause.relations and name in ("j", "l", "m"):
            raise refusal(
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
                inner = bind(r, clauses[1:], body, finish, over_indices)
            if binding.variable.sort == INTEGER or not options[1:]:
                return finish(*_by_use(r, clause, binding, inner))
            if binding.variable in inner.free:
                results.append(finish(binding, inner))
        except FinalError:
            raise
        except ReadError as error:
            errors.append(error)
            r.symbols = saved
    if len(results) == 1:
        return results[0]
    agreed = len({error.message for error in errors}) == 1
    if len(errors) == len(options) and (agreed or not unknown):
        raise errors[0]
    raise refusal(clause.node, rf"over what does {r.quote(clause.node)} range? Say so with \in")


def function_of(binding: Binding, body: Term) -> Term:
    return renamed(lam(binding.variable, body))


@reads("quantified")
def _quantified(r: Reader, node: Node) -> Term:
    variables, body = node.parts

    def finish(binding: Binding, inner: Term) -> Term:
        if inner.sort != BOOL:
            raise fault(body, f"{r.quote(body)} is {described(inner)}, not a statement")
        if node.value == "forall":
            guarded = ops.IMPLIES(all_of(*binding.guard), inner) if binding.guard else inner
            return ops.FORALL(function_of(binding, guarded))
        guarded = ops.AND(all_of(*binding.guard), inner) if binding.guard else inner
        return (ops.EXISTS if node.value == "exists" else ops.CHOOSE)(function_of(binding, guarded))

    return bind(r, clauses_of(r, variables), body, finish)


@reads("mapping")
def _mapping(r: Reader, node: Node) -> Term:
    variable, body = node.parts

    def finish(binding: Binding, inner: Term) -> Term:
        if binding.guard and binding.variable.sort.kind != "any":
            raise fault(variable, r"a function is over a whole set, such as S or \mathbb{Z}")
        return function_of(binding, inner)

    return bind(r, [clause_of(r, variable)], body, finish)
