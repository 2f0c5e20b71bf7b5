"""Finding the instances of lemmas that the terms seen so far call for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from ..kernel import normal_form
from ..kernel.forms import Form
from ..terms import Lam, Op, Sort, Term, Var, ops
from ..terms.analysis import EULER
from .lemmas import Instance, Lemma, Trigger
from .matching import Bindings
from .polarity import BOTH, DOWN, UP, occurrences, opposite
from .views import ascending


@dataclass(frozen=True, eq=False)
class TaggedLemma:
    lemma: Lemma
    trigger: Trigger
    start: Bindings

    @cached_property
    def helps(self) -> list[int]:
        return [_helps(self.lemma, pattern) for pattern in self.trigger.patterns]


Slot = tuple[TaggedLemma, int]  # a rule, and the place of one of its patterns
Silhouette = tuple[tuple[Op | None, Sort], ...]


class Firing(NamedTuple):
    """A rule whose patterns have all been matched, by these terms."""

    rule: TaggedLemma
    bindings: Bindings
    terms: frozenset[Term]
    depth: int


@lru_cache(maxsize=4096)
def _helps(lemma: Lemma, pattern: Term) -> int:
    """The direction in which the lemma bounds a scalar that matches the pattern."""
    found = 0
    if pattern.sort.is_scalar and not isinstance(pattern, Var):
        for term, direction in occurrences(lemma.conclusion, UP):
            found |= opposite(direction) if term == pattern else 0
    return found or BOTH


@lru_cache(maxsize=64)
def _parts_of(statements: tuple[Term, ...]) -> frozenset[Term]:
    parts = {ascending(part) for statement in statements for part in statement.subterms()}
    powers = [part.args for part in parts if part.op is ops.POW]
    return frozenset(parts).union(ops.EXP(power) for base, power in powers if base.op is EULER)


def stated(goal: Term, given: Sequence[Term]) -> frozenset[Term]:
    """The terms and comparisons that the author wrote, as against those that lemmas brought."""
    return _parts_of((goal, *given))


def _silhouette(term: Term) -> Silhouette:
    """Enough of a term to rule out most patterns at a glance."""
    return tuple([(part.op, part.sort) for part in (term, *term.args)])


class Index:
    """Rules, filed by the look of their patterns."""

    def __init__(self, rules: Iterable[TaggedLemma]) -> None:
        self._slots: dict[object, list[Slot]] = {}
        for rule in rules:
            for place, pattern in enumerate(rule.trigger.patterns):
                self._slots.setdefault(pattern.op, []).append((rule, place))
        self._candidates: dict[tuple[Silhouette, bool], list[Slot]] = {}

    def speaks_of(self, op: Op | None) -> bool:
        return op in self._slots

    def candidates(self, term: Term, is_stated: bool) -> list[Slot]:
        look = _silhouette(term)
        if (found := self._candidates.get((look, is_stated))) is None:
            filed = (
                slot for op in dict.fromkeys([term.op, None]) for slot in self._slots.get(op, [])
            )
            found = self._candidates[look, is_stated] = [
                (rule, place)
                for rule, place in filed
                if (is_stated or place or not rule.trigger.stated)
                and _fits(rule.trigger.patterns[place], look)
            ]
        return found


@lru_cache(maxsize=65_536)
def _fits(pattern: Term, look: Silhouette) -> bool:
    parts = (pattern,) if isinstance(pattern, Lam) else (pattern, *pattern.args)
    sorts: dict[Sort, Sort] = {}
    return all(
        part.op in (None, op) and part.sort.match(sort, sorts)
        for part, (op, sort) in zip(parts, look, strict=False)
    )


class Triggers:
    def __init__(self, index: Index, goal: Term, given: Sequence[Term]) -> None:
        self.index, self._goal, self._given = index, goal, given
        self._context = {"goal": goal, "given": given}
        self._matched: defaultdict[Slot, dict[Term, int]] = defaultdict(dict)
        self._forms: set[tuple[TaggedLemma, int, Form]] = set()
        self._fired: set[tuple[Lemma, object]] = set()

    def offer(self, term: Term, direction: int, depth: int) -> Iterator[Firing]:
        unbound: dict[Term, Bindings | None] = {}  # many rules share a pattern
        for slot in self.index.candidates(term, term in stated(self._goal, self._given)):
            rule, place = slot
            patterns, matched = rule.trigger.patterns, self._matched[slot]
            if term in matched or not direction & rule.helps[place]:
                continue
            if rule.trigger.wanted and not (direction & DOWN and depth == 0):
                continue
            pattern = patterns[place]
            if rule.start.values or rule.start.sorts:
                bindings = rule.start.matching(pattern, term)
            elif pattern in unbound:
                bindings = unbound[pattern]
            else:
                bindings = unbound[pattern] = rule.start.matching(pattern, term)
            if bindings is None:
                continue
            # Numbers that are equal by algebra count once, or ‖u‖, ‖-u‖, ‖--u‖, … would never end.
            if term.sort.is_scalar:
                if (key := (rule, place, normal_form(term))) in self._forms:
                    continue
                self._forms.add(key)
            matched[term] = depth
            others = [other for other in range(len(patterns)) if other != place]
            if all(self._matched.get((rule, other)) for other in others):
                yield from self._complete(rule, others, bindings, {term: depth})

    def instances(self, firing: Firing) -> Iterator[Instance]:
        for completed in _proposals(firing.rule, firing.bindings, self._context):
            yield Instance(firing.rule.lemma, completed)

    def is_new(self, instance: Instance) -> bool:
        key = instance.lemma, instance.bindings.key()
        new = key not in self._fired
        self._fired.add(key)
        return new

    def _complete(
        self, rule: TaggedLemma, places: list[int], bindings: Bindings, terms: dict[Term, int]
    ) -> Iterator[Firing]:
        if not places:
            yield Firing(rule, bindings, frozenset(terms), max(terms.values()) + rule.trigger.cost)
            return
        place, *rest = places
        for term, depth in list(self._matched.get((rule, place), {}).items()):
            if term not in terms and (
                more := bindings.matching(rule.trigger.patterns[place], term)
            ):
                yield from self._complete(rule, rest, more, terms | {term: depth})


def _proposals(
    rule: TaggedLemma, bindings: Bindings, context: Mapping[str, object]
) -> list[Bindings]:
    if rule.trigger.propose is None:
        return [bindings]
    matched = {
        v.name: bindings.values[v] for pattern in rule.trigger.patterns for v in pattern.free
    }
    asked = rule.trigger.asks_for
    named = {name: value for name, value in {**matched, **context}.items() if name in asked}
    proposed = rule.trigger.propose(**({**matched, **named} if "**" in asked else named))
    if isinstance(proposed, bool):
        return [bindings] * proposed
    return [bindings.giving(rule.lemma.named(values)) for values in proposed]
