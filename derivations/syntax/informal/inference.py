"""The search for sorts under which a whole relation has a meaning."""

from __future__ import annotations

import heapq
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from ...terms import INTEGER, Term, Var, conditions, linear, ops
from ...terms.build import conjuncts
from ..choices import Choices, each_way
from ..faults import MAX_DEPTH, ReadError
from . import arithmetic, big_operators, derivatives, expectations  # noqa: F401 - they file their rules
from .attempt import Attempt, Knowledge, MisfitError
from .reaching import grouped
from .relations import relation
from .trees import Tree, arguments, key, spelled

_ATTEMPTS = 40  # before a part is given up
_MODEL = {*"PVQrI", "gamma", "pi", "Pi"}
_GIVEN_UP = 6  # parts of one relation


class ShapeError(ReadError):
    """The model's own matrices and vectors are multiplied in a way that their sizes forbid."""


@dataclass(frozen=True)
class Understanding:
    """One reading of a relation."""

    term: Term
    implied: tuple[Term, ...] = ()  # such as k ≥ 1, for an index k-1
    ranges: Mapping[Var, tuple[Term, ...]] = field(default_factory=dict)
    unknowns: frozenset[Var] = frozenset()
    frozen: frozenset[str] = frozenset()  # letters on which something depends unseen
    guesses: tuple[str, ...] = ()
    opaque: tuple[Tree, ...] = ()
    unread: Tree | None = None  # a whole compound side that became one unknown
    meanings: Mapping[str, str] = field(default_factory=dict)
    sorts: Mapping[Hashable, Any] = field(default_factory=dict)
    misfit: str = ""  # why a part was given up

    @property
    def is_sure(self) -> bool:
        return not (self.unknowns or self.guesses)


def understand(
    sides: Sequence[Tree], signs: Sequence[str], known: Knowledge
) -> list[Understanding]:
    """Each sensible reading of a chain, the usual one first. The sides are as `parse` has them."""

    def read(choices: Choices) -> Understanding:
        parts = grouped(sides, choices, balanced={*signs} == {"eq"})
        return understood(links_of(parts, signs), known)

    found: dict[Term, Understanding] = {}
    for _, each in each_way(read):
        if not found or len(each.opaque) <= len(next(iter(found.values())).opaque):
            found.setdefault(each.term, each)
    return list(found.values())


def links_of(sides: Sequence[Tree], signs: Sequence[str]) -> Tree:
    links = [*map(relation, sides, signs, sides[1:])]
    return Tree("and", "", tuple(links)) if links[1:] else links[0]


def understand_chain(chain: Tree, known: Knowledge) -> list[Understanding]:
    if chain.kind != "chain":
        raise ReadError("this is no relation")
    signs = [sign.value.replace("define", "eq") for sign in chain.parts[1::2]]
    return understand(chain.parts[::2], signs, known)


def understood(tree: Tree, known: Knowledge) -> Understanding:
    """A part that fits under no choice of sorts becomes an unknown, and the search begins again."""
    hopeless, why = frozenset[Tree](), ""
    for _ in range(_GIVEN_UP):
        try:
            return _searched(tree, known, hopeless, why)
        except MisfitError as misfit:
            if not hopeless and _is_misshapen(tree, misfit):
                raise ShapeError(
                    f"the sizes of the factors in {spelled(misfit.tree)} do not fit"
                ) from None
            why = why or f"in {spelled(misfit.tree)}, {misfit.message}"
            if misfit.tree == tree or misfit.tree in hopeless:
                break
            hopeless |= {misfit.tree}
    raise ReadError(why)


def _is_misshapen(tree: Tree, misfit: MisfitError) -> bool:
    names = [x for x in tree.walk() if x.kind == "name"]
    standard = all(
        x.value in _MODEL and {*x.marks} <= {"hat", "star"} and not x.below for x in names
    )
    product = misfit.operation in (linear.MAT_VEC, linear.MAT_MAT)
    return standard and product and not any(x.kind == "call" for x in tree.walk())


def _searched(tree: Tree, known: Knowledge, hopeless: frozenset[Tree], why: str) -> Understanding:
    order = count()
    waiting: list[tuple[float, int, dict[Hashable, Any]]] = [(0, next(order), {})]
    tried: set[frozenset[Any]] = set()
    farthest: tuple[int, MisfitError] | None = None
    while waiting and len(tried) < _ATTEMPTS:
        cost, _, decisions = heapq.heappop(waiting)
        if frozenset(decisions.items()) in tried:
            continue
        tried.add(frozenset(decisions.items()))
        reader = Attempt(known, decisions, hopeless)
        reader.letters = {
            x._replace(below=None, above=None, marks=())
            for x in tree.walk()
            if x.kind == "name" and not x.scripts
        }
        reader.parameters = _parameters(tree)
        try:
            return _understanding(reader, tree, reader.term(tree), why)
        except MisfitError as misfit:
            gained = farthest is not None and reader.progress > farthest[0]
            if farthest is None or gained:
                farthest = reader.progress, misfit
            # A change that got further is built on before others are tried.
            base = min(cost, waiting[0][0] if waiting else cost) - 2 if gained else cost
            for about in dict.fromkeys(reversed(misfit.suspects)):
                for rank, option in enumerate(reader.options[about]):
                    if option != decisions.get(about, reader.options[about][0]):
                        heapq.heappush(
                            waiting,
                            (base + 1 + rank / 3, next(order), {**decisions, about: option}),
                        )
    assert farthest is not None
    raise farthest[1]


def _parameters(tree: Tree) -> set[str]:
    """The x of `f(x) = …`, which must not be hidden in a label or an unknown on the right."""
    if not tree.matches("chain", "relation"):
        return set()
    left, sign = tree.parts[:2]
    given: Sequence[Tree] = (
        arguments(left.parts[1]) if left.kind == "call" and sign.value == "eq" else ()
    )
    return {key(x) for x in given if x.is_plain}


def _understanding(r: Attempt, tree: Tree, term: Term, why: str) -> Understanding:
    if tree in r.opaque and tree.kind == "chain":
        raise ReadError(f"{spelled(tree.parts[1])} is not understood here")
    if term.depth > MAX_DEPTH:
        raise ReadError("the formula is nested too deeply")
    needed = (part for condition in conditions(term) for part in conjuncts(condition))
    whole = [
        x
        for x in needed
        if x.op is ops.GE and x.args[0].sort == INTEGER and x.args[0].op in (ops.SUB, ops.NEG)
    ]
    implied = [x for x in (*r.implied, *whole) if x.free and x.free <= term.free]
    ranges = {v: tuple(dict.fromkeys(facts)) for v, facts in r.ranges.items() if v in term.free}
    return Understanding(
        term,
        tuple(dict.fromkeys(implied)),
        ranges,
        frozenset(r.unknowns & term.free),
        frozenset(r.frozen),
        tuple(dict.fromkeys(r.guesses)),
        tuple(r.opaque),
        next((x for x in (tree, *tree.parts) if x in r.opaque and x.parts), None),
        r.meanings,
        r.sorts,
        why,
    )
