"""The outline of a proof that the search found: the facts that matter, without the bookkeeping."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..kernel import normal_form
from ..terms import Term, fresh, linear, ops
from ..terms.build import conjuncts
from .facts import Fact, InductionFact
from .lemmas import Instance
from .rewriting import replaced
from .views import ascending, clauses, is_array_relation


@dataclass(frozen=True)
class Point:
    """A statement, and the lemma that gives it or else a reason in words."""

    statement: Term | None
    reason: Instance | str
    level: int = 0


def outline(fact: Fact, given: tuple[Term, ...], level: int = 0) -> list[Point]:
    """The points that lead to the fact, the last of which is the fact itself."""
    reader = _Reader(given, level)
    reader.visit(fact, fact)
    points = _with_names(_two_sided(reader.points))
    said = clauses(fact.conclusion)
    for point in points:
        if (
            point.statement is not None
            and point.level == level
            and clauses(point.statement) == said
        ):
            others = [other for other in points if other is not point]
            return [*others, replace(point, statement=fact.conclusion)]
    return [*points, Point(fact.conclusion, reader.closing(), level)]


class _Reader:
    def __init__(self, given: tuple[Term, ...], level: int) -> None:
        self._given, self._level = given, level
        self._said = {clause for part in given for clause in clauses(part)}
        self._visited: set[tuple[Fact, Fact]] = set()
        self._shown: set[object] = set()
        self._at_largest_entry = False
        self._norms: set[Term] = set()  # those that bounded an entry
        self._laws: dict[str, None] = {}
        self.points: list[Point] = []

    def visit(self, fact: Fact, user: Fact) -> None:
        """`user` is the fact that rests on this one, and so shows which part of it mattered."""
        if (fact, user) in self._visited:
            return
        self._visited.add((fact, user))
        if isinstance(fact, InductionFact):
            self._induction(fact)
            return
        for parent in (*fact.parents, *filter(None, [fact.inner])):
            whole = fact.conclusion.op in (ops.AND, ops.IMPLIES) and not fact.instance
            self.visit(parent, user if whole else fact)
        if fact.instance is not None:
            self._lemma(fact.instance, _used_part(fact, user))
        elif fact.rule and not fact.parents and self._said.issuperset(clauses(fact.conclusion)):
            self._add(fact.conclusion, "given")

    def closing(self) -> str:
        if "induction" in self._laws:
            return "induction"
        norms = "triangle inequality" if len(self._norms) > 1 else "definition of the norm"
        return ", ".join([*[norms] * self._at_largest_entry, *self._laws, "algebra"])

    def _lemma(self, instance: Instance, statement: Term) -> None:
        norms = [term for term in statement.subterms() if term.op is linear.NORM_INF]
        lemma = instance.lemma
        if lemma.narrows or any(trigger.wanted for trigger in lemma.triggers):
            self._laws[lemma.title] = None  # its statement only says the goal again
        elif not lemma.routine:
            self._add(statement, instance)
        elif norms and statement.op is ops.EXISTS:
            self._at_largest_entry = True
        elif statement.op is ops.EXISTS and any(t.op is ops.MAX_OVER for t in statement.subterms()):
            self._laws["definition of the maximum"] = None
        elif norms and is_array_relation(statement):
            self._norms.add(norms[0])
        elif statement.op is ops.EQ and is_array_relation(statement):
            self._laws[lemma.title] = None

    def _induction(self, fact: InductionFact) -> None:
        self._laws["induction"] = None
        base, step = fact.parents
        while step.conclusion.op in (ops.FORALL, ops.IMPLIES) and (step.inner or step.parents):
            step = step.inner or step.parents[0]
        for label, case in (("Base case:", base), ("Step, assuming the claim:", step)):
            self.points += [
                Point(None, label, self._level),
                *outline(case, self._given, self._level + 1),
            ]

    def _add(self, statement: Term, reason: Instance | str) -> None:
        if (key := normal_form(statement)) not in self._shown:
            self._shown.add(key)
            self.points.append(Point(statement, reason, self._level))


def _used_part(fact: Fact, user: Fact) -> Term:
    wanted = ascending(user.conclusion)
    return next((p for p in _parts(fact.conclusion) if ascending(p) == wanted), fact.conclusion)


def _parts(statement: Term) -> Iterator[Term]:
    for part in conjuncts(statement):
        yield part
        if part.op is ops.IMPLIES:
            yield from _parts(part.args[1])


def _two_sided(points: list[Point]) -> list[Point]:
    """Join u ≤ c and -c ≤ u from one lemma into |u| ≤ c, and a ≤ u and u ≤ b into a chain."""
    joined: list[Point] = []
    for point in points:
        for place, earlier in enumerate(joined):
            if (
                earlier.reason is point.reason
                and (both := _joined(earlier.statement, point.statement)) is not None
            ):
                joined[place] = replace(earlier, statement=both)
                break
        else:
            joined.append(point)
    return joined


def _joined(first: Term | None, second: Term | None) -> Term | None:
    if first is None or second is None or first.op is not ops.LE or second.op is not ops.LE:
        return None
    for lower, upper in ((first, second), (second, first)):
        (low, middle), (same, high) = lower.args, upper.args
        if middle == same:
            symmetric = normal_form(low) is normal_form(-high)
            return abs(middle) <= high if symmetric else lower & upper
    return None


def _with_names(points: list[Point]) -> list[Point]:
    """Call each worst case that the search chose by the name of the variable that it stands for."""
    while True:
        statements = [point.statement for point in points if point.statement is not None]
        chosen = (t for s in statements for t in s.subterms() if t.op is ops.CHOOSE and not t.loose)
        if (worst := next(chosen, None)) is None:
            return points
        name = fresh(worst.args[0].name, worst.sort, statements)
        points = [
            point
            if point.statement is None
            else replace(point, statement=replaced(point.statement, worst, name))
            for point in points
        ]
