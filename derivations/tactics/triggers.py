"""Finding the instances of lemmas that the terms seen so far call for."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ..kernel import normal_form
from ..kernel.forms import Form
from ..terms import Op, Term, Var
from .lemmas import Instance, Lemma, Trigger
from .matching import Bindings
from .polarity import BOTH, DOWN, UP, occurrences, opposite


@dataclass(frozen=True, eq=False)
class Rule:
    lemma: Lemma
    trigger: Trigger
    start: Bindings

    @cached_property
    def helps(self) -> list[int]:
        return [_helps(self.lemma, pattern) for pattern in self.trigger.patterns]


@dataclass(frozen=True)
class Firing:
    instance: Instance
    depth: int
    terms: frozenset[Term]
    quiet: bool


@lru_cache(maxsize=4096)
def _helps(lemma: Lemma, pattern: Term) -> int:
    """The direction in which the lemma bounds a scalar that matches the pattern."""
    found = 0
    if pattern.sort.is_scalar and not isinstance(pattern, Var):
        for term, direction in occurrences(lemma.conclusion, UP):
            found |= opposite(direction) if term == pattern else 0
    return found or BOTH


def _silhouette(term: Term) -> tuple[object, ...]:
    """Enough of a term to rule out most patterns at a glance."""
    shape = term.sort.shape
    return term.op, term.sort.kind if shape is None else len(shape), *(arg.op for arg in term.args)


class Index:
    """Rules, filed by the look of their patterns."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._patterns: dict[object, list[tuple[Rule, int]]] = {}
        for rule in rules:
            for place, pattern in enumerate(rule.trigger.patterns):
                self._patterns.setdefault(pattern.op, []).append((rule, place))
        self._candidates: dict[tuple[object, ...], list[tuple[Rule, int]]] = {}

    def speaks_of(self, op: Op | None) -> bool:
        return op in self._patterns

    def candidates(self, term: Term) -> list[tuple[Rule, int]]:
        look = _silhouette(term)
        if look not in self._candidates:
            filed = [
                each for op in dict.fromkeys([term.op, None]) for each in self._patterns.get(op, [])
            ]
            self._candidates[look] = [
                (rule, place) for rule, place in filed if _fits(rule.trigger.patterns[place], look)
            ]
        return self._candidates[look]


def _fits(pattern: Term, look: tuple[object, ...]) -> bool:
    wanted = _silhouette(pattern)
    alike = wanted[1] in (look[1], "any")
    return alike and all(
        op in (None, found) for op, found in zip(wanted[2:], look[2:], strict=False)
    )


class Triggers:
    def __init__(self, index: Index, context: Mapping[str, object]) -> None:
        self.index, self._context = index, context
        self._matched: dict[tuple[Rule, int], dict[Term, int]] = {}
        self._forms: set[tuple[Rule, int, Form]] = set()
        self._fired: set[tuple[Lemma, object]] = set()

    def offer(self, term: Term, direction: int, depth: int) -> Iterator[Firing]:
        for rule, place in self.index.candidates(term):
            patterns = rule.trigger.patterns
            matched = self._matched.setdefault((rule, place), {})
            if term in matched or not direction & rule.helps[place]:
                continue
            if rule.trigger.wanted and not (direction & DOWN and depth == 0):
                continue
            bindings = rule.start.matching(patterns[place], term)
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

    def is_new(self, instance: Instance) -> bool:
        key = instance.lemma, instance.bindings.key()
        new = key not in self._fired
        self._fired.add(key)
        return new

    def _complete(
        self, rule: Rule, places: list[int], bindings: Bindings, terms: dict[Term, int]
    ) -> Iterator[Firing]:
        if not places:
            depth = max(terms.values()) + rule.trigger.cost
            for completed in _proposals(rule, bindings, self._context):
                yield Firing(
                    Instance(rule.lemma, completed), depth, frozenset(terms), rule.trigger.quiet
                )
            return
        place, *rest = places
        for term, depth in list(self._matched.get((rule, place), {}).items()):
            if term not in terms and (
                more := bindings.matching(rule.trigger.patterns[place], term)
            ):
                yield from self._complete(rule, rest, more, terms | {term: depth})


def _proposals(rule: Rule, bindings: Bindings, context: Mapping[str, object]) -> list[Bindings]:
    if rule.trigger.propose is None:
        return [bindings]
    matched = {
        v.name: bindings.values[v] for pattern in rule.trigger.patterns for v in pattern.free
    }
    proposed = rule.trigger.propose(
        **matched, **{name: context[name] for name in rule.trigger.asks_for}
    )
    if isinstance(proposed, bool):
        return [bindings] * proposed
    return [bindings.giving(rule.lemma.named(values)) for values in proposed]
