"""One attempt to give a tree a meaning, under one set of decisions about its symbols."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

from ...terms import INTEGER, REAL, Sort, SortError, Term, Var, mdp, ops
from ...terms.binding import sort_variables
from ...terms.build import all_of, forall
from ...terms.sorts import function, index_set
from ...theories.horizon import FiniteHorizon
from .trees import Tree, bound_by, key, spelled
from .usage import Usage

OUTCOMES, POINTS = index_set("Ω"), index_set("R")
T = TypeVar("T")
Rule = Callable[["Attempt", Tree, Sort | None], Term]
_RULES: dict[tuple[str, str], Rule] = {}


def reads(kind: str, *values: str) -> Callable[[Rule], Rule]:
    """File a rule for trees of this kind. Its third argument is the sort that is expected there,
    which is only a hint."""

    def file(rule: Rule) -> Rule:
        _RULES.update({(kind, value): rule for value in values or [""]})
        return rule

    return file


@dataclass(frozen=True)
class Stages:
    """A finite-horizon model, as a text writes it."""

    model: FiniteHorizon
    lowest: int  # stage
    steady: frozenset[str]  # those of P, r and pi that are the same at every stage
    letters: frozenset[str]  # of which a stage is made
    guess: str = ""

    @staticmethod
    def of(model: object) -> Stages | None:
        """As a given sets them, if the model has stages."""
        if not isinstance(model, FiniteHorizon):
            return None
        letters = frozenset(["h", "t", *(v.name for v in model.length.free)])
        return Stages(model, model.first, frozenset("Pr" * model.stationary), letters)


@dataclass
class Knowledge:
    """What is known of the symbols where a formula stands."""

    usage: Usage
    declared: Mapping[tuple[str, bool], Var] = field(default_factory=dict)  # by name, and if x_k
    own: frozenset[str] = frozenset()  # standard notation that means something else here
    sorts: dict[Hashable, Sort] = field(default_factory=dict)  # those that symbols had so far
    place: str = ""  # tells this formula's O(·) from every other
    stages: Stages | None = None
    # Names for a function of the trajectory, such as δ_t: both sides of each definition.
    random: dict[Tree, tuple[Tree, Tree]] = field(default_factory=dict)


class MisfitError(Exception):
    """This tree has no meaning, unless one of these decisions is changed."""

    def __init__(self, tree: Tree, suspects: Sequence[Hashable], error: SortError) -> None:
        self.tree, self.suspects = tree, suspects
        self.message, self.operation = str(error), error.operation


class NoMeaningError(Exception):
    """No decision would give this tree a meaning."""


class Attempt:
    def __init__(
        self, known: Knowledge, decisions: Mapping[Hashable, Any], hopeless: frozenset[Tree]
    ) -> None:
        self.known, self.usage = known, known.usage
        self.decisions, self.hopeless = decisions, hopeless
        self.options: dict[Hashable, Sequence[Any]] = {}
        self.consulted: list[Hashable] = []
        self.sorts: dict[Hashable, Sort] = {}
        self.letters: set[Tree] = set()  # the names in the relation, without their scripts
        self.bound: dict[str, Term] = {}
        self.parameters: set[str] = set()  # of what the formula may define
        self.averaging = 0  # how many expectations over trajectories enclose this place
        self.implied: list[Term] = []
        self.ranges: dict[Var, list[Term]] = {}
        self.unknowns: set[Var] = set()  # an instance says nothing of what they stand for
        self.opaque: list[Tree] = []
        self.frozen: set[str] = set()  # letters on which something depends unseen
        self.settled: set[Var] = set()  # under an expectation, they vary no more
        self.guesses: list[str] = []
        self.meanings: dict[str, str] = {}
        self.outcomes: list[tuple[Term, ...]] = []  # the (s, a) of each p(s', r | s, a)
        self.progress = self.fresh = 0

    def choose(self, about: Hashable, options: Sequence[T]) -> T:
        """The first option, unless the search is trying another."""
        self.consulted.append(about)
        offered = self.options.setdefault(about, list(dict.fromkeys(options)))
        chosen: T = self.decisions.get(about, offered[0])
        return chosen

    def term(self, tree: Tree, want: Sort | None = None) -> Term:
        rule = _RULES.get((tree.kind, tree.value)) or _RULES.get((tree.kind, ""))
        start = len(self.consulted)
        idle = tree.kind == "operator" and not tree.parts
        try:
            if rule is None or idle or tree in self.hopeless:
                raise NoMeaningError
            found = rule(self, tree, want)
        except NoMeaningError:
            self.opaque.append(tree)
            return self.unknown(tree, self.choose(tree, self.likely(want)))
        except SortError as error:
            raise MisfitError(tree, self.consulted[start:], error) from None
        self.progress += 1
        return found

    def exactly(self, tree: Tree, sort: Sort) -> Term:
        found = self.term(tree, sort)
        if (
            sort == INTEGER
            and found.sort == REAL
            and any(x.op is ops.APPLY for x in found.subterms())
        ):
            return ops.FLOOR(found)  # no function has whole values by its sort
        if not sort.accepts(found.sort):
            raise SortError(f"{spelled(tree)} is no {sort}")
        return found

    @property
    def vectors(self) -> list[Sort]:
        return [mdp.V.sort, mdp.Q.sort][:: 1 if self.usage.over_states else -1]

    def likely(self, want: Sort | None) -> list[Sort]:
        first = [] if want is None or want == INTEGER else [want]
        return [*first, REAL, *self.vectors]

    @contextmanager
    def binding(self, names: Mapping[str, Term]) -> Iterator[None]:
        outer, self.bound = self.bound, {**self.bound, **names}
        try:
            yield
        finally:
            self.bound = outer

    def variable(self, name: str, sort: Sort) -> Var:
        """One that clashes with none that is bound here."""
        taken = {variable.name for term in self.bound.values() for variable in term.free}
        while name in taken:
            name += "_prime"
        return Var(name, sort)

    def varies(self, tree: Tree) -> bool:
        """Whether it holds a letter that something binds, so that it cannot be a mere label."""
        names = (key(part) for part in tree.walk() if part.kind == "name")
        return any(name in self.bound or name in self.parameters for name in names)

    def unknown(self, tree: Tree, sort: Sort) -> Term:
        """A function of the letters in it that may vary. What is written alike is the same one."""
        holes: list[Tree] = []
        skeleton = self._punched(tree, holes, {})
        values = [self.term(hole, self.usage.role(hole)) for hole in holes]
        found = self.function(f"⟦{spelled(skeleton).replace('_', '↓')}⟧", values, sort)
        self.unknowns.add(head_of(found))
        return found

    def anew(self, name: str, want: Sort | None) -> Term:
        """An unknown that is like no other, and depends on all that is bound."""
        self.fresh += 1
        sort = want if want is not None and want.is_array else REAL
        found = self.function(
            f"{name}_{self.known.place}.{self.fresh}", [*self.bound.values()], sort
        )
        self.unknowns.add(head_of(found))
        return found

    def _punched(self, tree: Tree, holes: list[Tree], inner: dict[str, str]) -> Tree:
        inner = dict(inner)
        for name in bound_by(tree):
            inner[key(name)] = f"#{len(inner)}"
        if tree.kind == "name" and key(tree) in inner:
            return Tree(
                "name",
                inner[key(tree)],
                above=tree.above and self._punched(tree.above, holes, inner),
            )
        if tree.kind == "name" and inner.keys().isdisjoint(map(key, tree.walk())):
            whole = tree._replace(above=None)
            usage, named = self.usage, key(tree) in self.bound or key(tree) in self.parameters
            runs = usage.is_count(whole) or (usage.role(tree) and tree.value.islower())
            if named or runs or usage.is_policy(tree):
                holes.append(whole)
                return Tree(
                    "name", "•", above=tree.above and self._punched(tree.above, holes, inner)
                )
        if tree.kind == "name":
            self.frozen.add(tree.value)
        below, above = (x and self._punched(x, holes, inner) for x in (tree.below, tree.above))
        parts = tuple(self._punched(part, holes, inner) for part in tree.parts)
        return tree._replace(below=below, above=above, parts=parts)

    @staticmethod
    def function(name: str, values: Sequence[Term], result: Sort, counted: int = 0) -> Term:
        """The variable of this name at these values, of which the first few may be positions.
        A state and the action after it make one pair."""
        paired: list[Term] = []
        for value in values:
            if paired and (paired[-1].sort, value.sort) == (mdp.S, mdp.A):
                paired[-1] = ops.PAIR(paired[-1], value)
            else:
                paired.append(value)
        sort = result
        for at, value in reversed([*enumerate(paired)]):
            sort = function(REAL if value.sort == INTEGER and at >= counted else value.sort, sort)
        found: Term = Var(name, sort)
        for value in paired:
            found = ops.APPLY(found, value)
        return found

    def within(self, term: Term, *facts: Term) -> None:
        """Note the range of the unknown in a term, for every value of its indices."""
        owners = sorted((v for v in term.free if v.sort.is_function), key=str)
        owners = [v for v in owners if v in self.unknowns] or owners
        fact = all_of(*facts)
        bound = {v for value in self.bound.values() for v in value.free}
        for variable in sorted(fact.free, key=str):
            if variable.sort.is_index or (variable in bound and variable not in owners[:1]):
                fact = forall(variable, fact)
        for owner in owners[:1] or sorted(term.free, key=str)[:1]:
            self.ranges.setdefault(owner, []).append(fact)


def is_finite_model(term: Term) -> bool:
    """Whether an expectation or an integral in it was read as a finite sum."""
    return not sort_variables(term).isdisjoint({OUTCOMES, POINTS})


def head_of(term: Term) -> Any:
    """What is applied, in f(x)(y)."""
    while term.op is ops.APPLY:
        term = term.args[0]
    return term
