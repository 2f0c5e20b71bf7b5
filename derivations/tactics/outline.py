"""The outline of a proof that the search found: the facts that matter, without the bookkeeping."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..terms import Term, linear, ops
from ..terms.build import conjuncts
from .facts import Fact, Induction
from .lemmas import Instance
from .shapes import ascending, clauses


@dataclass(frozen=True)
class Point:
    """A statement, and the lemma that gives it or else a reason in words."""

    statement: Term | None
    reason: Instance | str
    level: int = 0


def outline(fact: Fact, given: tuple[Term, ...], level: int = 0) -> list[Point]:
    """The points that lead to the fact, and then the fact itself."""
    reader = _Reader(given, level)
    reader.visit(fact, fact)
    points = list(reader.points.values())
    said = set(clauses(fact.conclusion))
    same = [p for p in points if p.statement is not None and set(clauses(p.statement)) == said]
    if len(points) == 1 and same:
        return [Point(fact.conclusion, points[0].reason, level)]
    return [*points, Point(fact.conclusion, reader.closing(), level)]


def _names_an_entry(term: Term) -> bool:
    return any(part.op is ops.CHOOSE for part in term.subterms())


class _Reader:
    def __init__(self, given: tuple[Term, ...], level: int) -> None:
        self._givens = given
        self._given = {clause for part in given for clause in clauses(part)}
        self._level = level
        self._seen: set[tuple[Fact, Fact]] = set()
        self._largest: list[Term] = []  # the norms that were read at their largest entry
        self._bounded: set[Term] = set()  # the norms that bounded an entry
        self._inductive = False
        self.points: dict[object, Point] = {}

    def visit(self, fact: Fact, user: Fact) -> None:
        """`user` is the fact that rests on this one, and so shows which part of it mattered."""
        if (fact, user) in self._seen:
            return
        self._seen.add((fact, user))
        if isinstance(fact, Induction):
            self._induction(fact)
            return
        for parent in (*fact.parents, *filter(None, [fact.inner])):
            restates = parent.conclusion.op is ops.AND or parent.conclusion.op is ops.IMPLIES
            self.visit(parent, fact if restates or fact is user else parent)
        if fact.instance is not None:
            self._lemma(fact.instance, _used_part(fact, user))
        elif not fact.parents and fact.rule and set(clauses(fact.conclusion)) <= self._given:
            self._add(fact.conclusion, "given")

    def _lemma(self, instance: Instance, statement: Term) -> None:
        if not instance.lemma.routine:
            self._add(None if _names_an_entry(statement) else statement, instance)
            return
        norms = [term for term in statement.subterms() if term.op is linear.NORM_INF]
        if norms and statement.op is ops.EXISTS:
            self._largest.append(norms[0])
        elif norms and statement.op is ops.LE and statement.args[0].sort.is_vector:
            self._bounded.add(norms[0])

    def _induction(self, fact: Induction) -> None:
        self._inductive = True
        base, step = fact.parents
        while step.conclusion.op in (ops.FORALL, ops.IMPLIES) and (step.inner or step.parents):
            step = step.inner or step.parents[0]
        for label, case in (
            ("Base case:", base),
            ("Step, from the claim and what is given:", step),
        ):
            self.points[label] = Point(None, label, self._level)
            for point in outline(case, self._givens, self._level + 1):
                self.points[label, point.statement, _title(point.reason)] = point

    def _add(self, statement: Term | None, reason: Instance | str) -> None:
        key = frozenset(clauses(statement)) if statement is not None else _title(reason)
        self.points.setdefault(key, Point(statement, reason, self._level))

    def closing(self) -> str:
        if self._inductive:
            return "by induction"
        means = ["the triangle inequality"] * (bool(self._largest) and len(self._bounded) > 1)
        if self._largest and not means:
            means = ["the definition of the norm"]
        return " and ".join([*means, "algebra"])


def _title(reason: Instance | str) -> str:
    return reason if isinstance(reason, str) else reason.lemma.title


def _used_part(fact: Fact, user: Fact) -> Term:
    for part in _parts(fact.conclusion):
        if ascending(part) == ascending(user.conclusion):
            return part
    return fact.conclusion


def _parts(statement: Term) -> Iterator[Term]:
    for part in conjuncts(statement):
        yield part
        if part.op is ops.IMPLIES:
            yield from _parts(part.args[1])
