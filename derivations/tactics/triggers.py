"""Finding the instances of lemmas that the terms seen so far call for."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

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


class Triggers:
    def __init__(self, rules: Iterable[Rule], context: Mapping[str, object]) -> None:
        self._context = context
        self._waiting: dict[object, list[tuple[Rule, int]]] = {}
        for rule in rules:
            for place, pattern in enumerate(rule.trigger.patterns):
                self._waiting.setdefault(pattern.op, []).append((rule, place))
        self._matched: dict[tuple[Rule, int], dict[Term, int]] = {}
        self._forms: set[tuple[Rule, int, Form]] = set()
        self._fired: set[tuple[Lemma, object]] = set()

    def offer(self, term: Term, direction: int, depth: int) -> Iterator[Firing]:
        by_shape = self._waiting.get(term.op, []) if term.op else []
        for rule, place in by_shape + self._waiting.get(None, []):
            patterns = rule.trigger.patterns
            matched = self._matched.setdefault((rule, place), {})
            if term in matched or (
                term.sort.is_scalar and not direction & _helps(rule.lemma, patterns[place])
            ):
                continue
            if rule.trigger.wanted and not (direction & DOWN and depth == 0):
                continue
            bindings = rule.start.matching(patterns[place], term)
            # Terms that are equal by algebra count once, or u, -u, --u, … would never end.
            if (
                bindings is not None
                and (key := (rule, place, normal_form(term))) not in self._forms
            ):
                self._forms.add(key)
                matched[term] = depth
                others = [other for other in range(len(patterns)) if other != place]
                yield from self._complete(rule, others, bindings, {term: depth})

    def speak_of(self, op: Op | None) -> bool:
        return op in self._waiting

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
