"""Facts about vectors and matrices, applied at the entries that a proof looks at.

A fact is used only where one of its words occurs within a word seen at that entry, and is then
multiplied by the letters on either side. So u ≤ v gives (Pu)(x) ≤ (Pv)(x) once (Pu)(x) matters.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

from ..kernel import congruence, normal_form
from ..kernel.forms import Form
from ..terms import Sort, Term, fresh, lam, linear, open_with, ops
from .backward import Backward
from .facts import Fact, specialised
from .words import Speller, Word, is_ones, product_of, weight

Context = tuple[Word, Word]


@dataclass(eq=False)
class Probe:
    """Where arrays are read: at one index, at two, or by a weighted sum with a vector."""

    at: tuple[Term, ...]
    words: dict[Word, int] = field(default_factory=dict)
    tried: dict[tuple[Fact, Context], int] = field(default_factory=dict)

    @property
    def rows(self) -> Sort:
        first = self.at[0].sort
        return first.domain if first.is_vector else first


@dataclass(frozen=True)
class ArrayFact:
    fact: Fact
    words: list[Word]
    depth: int
    origin: frozenset[Term]


class Probes:
    def __init__(
        self,
        backward: Backward,
        later: Callable[[int, Callable[[], None]], None],
        add: Callable[[Fact, int, frozenset[Term]], None],
        see: Callable[[Term, int], None],
    ) -> None:
        self.speller = Speller()
        self._backward, self._later, self._add, self._see = backward, later, add, see
        self._probes: dict[tuple[Form, ...], Probe] = {}
        self._facts: list[ArrayFact] = []
        self._done: set[tuple[Probe, Fact, Context]] = set()

    def register(self, fact: Fact, depth: int, origin: frozenset[Term]) -> None:
        entry = ArrayFact(fact, self.speller.difference(fact.conclusion), depth, origin)
        self._facts.append(entry)
        for probe in self._probes.values():
            for word in probe.words:
                self._connect(probe, word, entry)

    def read(self, array: Term, at: tuple[Term, ...], depth: int) -> None:
        """Note that the proof looks at this entry."""
        probe = self._probes.setdefault(tuple(map(normal_form, at)), Probe(at))
        new = [word for word in self.speller.words(array) if word not in probe.words]
        probe.words.update(dict.fromkeys(new, depth))
        for word in new:
            for entry in self._facts:
                self._connect(probe, word, entry)
        for word in new:
            for place, letter in enumerate(word):
                self._see(letter, depth)
                self._see(product_of(word[place:]), depth)
            if len(word) == 1 and at[0].sort.is_index:
                self._see(open_with(word[0], at[0])(*at[1:]), depth)

    def _connect(self, probe: Probe, word: Word, entry: ArrayFact) -> None:
        for part, context in _contexts(probe, word, entry):
            left, right = context
            results = [left + each + right for each in entry.words]
            if all(w in probe.words or _is_constant(w) > _is_constant(word) for w in results):
                depth = max(entry.depth, *(probe.words.get(w, 0) for w in results))
            elif (cost := _cost(entry, part, word)) is None:
                continue
            else:
                depth = max(entry.depth, probe.words[word]) + cost
            if depth < probe.tried.get((entry.fact, context), depth + 1):
                probe.tried[entry.fact, context] = depth
                self._later(depth, partial(self._use, probe, entry, context, depth))

    def _use(self, probe: Probe, entry: ArrayFact, context: Context, depth: int) -> None:
        if (probe, entry.fact, context) in self._done:
            return
        self._done.add((probe, entry.fact, context))
        left, right = context
        fact: Fact | None = entry.fact
        if fact and right:
            fact = self._mapped(fact, lambda side: side @ product_of(right))
        if fact and left:
            fact = self._mapped(fact, lambda side: product_of(left) @ side)
        for place in probe.at:
            if fact and place.sort.is_vector:
                fact = self._mapped(fact, partial(linear.DOT, place))
            elif fact:
                fact = specialised(fact, place)
        if fact:
            self._add(fact, depth, entry.origin)

    def _mapped(self, fact: Fact, multiply: Callable[[Term], Term]) -> Fact | None:
        relation = fact.conclusion
        products = [multiply(side) for side in relation.args]
        if relation.op is ops.EQ:
            side = fresh("x", relation.args[0].sort, products)
            rule = partial(congruence, lam(side, multiply(side)), *relation.args)
            return fact.giving(ops.EQ(*products), rule)
        return self._backward.settle(relation.func(*products), {relation: fact})


def _is_constant(word: Word) -> bool:
    return bool(word) and is_ones(word[-1])


def _cost(entry: ArrayFact, part: Word, word: Word) -> int | None:
    """How many rounds to wait before bringing in new words, where `part` fits within `word`."""
    relation = entry.fact.conclusion
    heaviest = max((weight(each) for each in entry.words if each != part), default=0)
    lengthens = heaviest > weight(part)
    if relation.op is ops.EQ and heaviest < weight(part) + relation.args[0].sort.is_matrix:
        return 0
    if relation.args[0].sort.is_vector:
        return 1 + (lengthens and part != word)
    if _is_constant(word):
        return None
    return 1 + lengthens + (not part)


def _contexts(probe: Probe, word: Word, entry: ArrayFact) -> Iterator[tuple[Word, Context]]:
    """Each word of the fact that fits within this one, with the letters on either side."""
    relation = entry.fact.conclusion
    sort = relation.args[0].sort
    if sort.is_matrix and relation.op is not ops.EQ and len(probe.at) != 2:
        return
    # The vector of ones is in most facts, so its words count only where there are no others.
    telling = [part for part in entry.words if not _is_constant(part)]
    for part in telling or [part for part in entry.words if len(part) > 1]:
        for start in range(len(word) - len(part) + 1):
            stop = start + len(part)
            if word[start:stop] == part and (part or _rows_at(probe, word, start) == sort.domain):
                yield part, (word[:start], word[stop:])


def _rows_at(probe: Probe, word: Word, place: int) -> Sort | None:
    """The index set of an identity matrix put into the word at this place."""
    if not place:
        return probe.rows
    before = word[place - 1].sort
    return before.codomain.domain if before.is_matrix else None
