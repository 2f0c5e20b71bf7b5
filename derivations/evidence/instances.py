"""From one member of a batch of genes to exact values for a statement's variables."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial

import numpy as np
from flint import arb

from numeric_check import Batch, Kind, as_fraction
from numeric_check.space import sizes_of

from ..terms import Lam, Num, Term, Var, as_term, open_with, substitute
from .construction import POSITIONS, Plan, Recipe
from .construction.requirements import POSITION, Way
from .exact import Evaluation, Law, Recurrence, Sequence, Unknown
from .exact.infinite import Plain
from .exact.inputs import as_ball
from .exact.numbers import Undecided, rational
from .exact.recurrences import lead_of
from .fitting import FIT_LENGTH, fit
from .trial import gene_position


@dataclass(frozen=True)
class ExactInstance:
    values: dict[Var, Plain]
    sizes: dict[str, int]


@lru_cache(maxsize=4096)
def _at(term: Term, position: int) -> Term:
    return substitute(term, {POSITION: Num(position)})


class Builder(Evaluation):
    """Works each variable out from its recipe when it is first needed."""

    def __init__(self, plan: Plan, point: Batch, digits: int, steps: int, deadline: float) -> None:
        self.sizes = sizes_of(plan.space, point)
        self.gene_length = self.sizes.pop(POSITIONS, 0)
        super().__init__({}, self.sizes, steps, deadline)
        self.plan, self.point, self.digits, self.rounded = plan, point, digits, False
        self.entries: dict[Var, list[Plain]] = {variable: [] for variable in plan.sequences}

    def value_of(self, variable: Var) -> Plain:
        if variable in self.entries:
            return partial(self._entry, variable)
        if variable not in self.values:
            self.values[variable] = self._built(variable)
        return self.values[variable]

    def _built(self, variable: Var) -> Plain:
        if variable in self.plan.laws:
            first, second, chance = map(self._cooked, self.plan.laws[variable])
            return Law((first, second), (1 - chance, chance))
        if variable in self.plan.recipes:
            return self._cooked(self.plan.recipes[variable])
        genes, sort = self.point[variable.name][0], variable.sort
        if sort.is_index:
            return int(genes.argmax())
        exact = np.array([as_fraction(x) for x in genes.ravel().tolist()], object).reshape(
            genes.shape
        )
        if self.plan.space[variable.name].kind is Kind.ROWS:
            exact = exact / exact.sum(-1, keepdims=True)
        if not sort.is_sequence:
            return exact.reshape(self._scope.shape(sort)).tolist()
        table = exact.reshape(-1, *self._scope.shape(sort.codomain)).tolist()
        return lambda position: table[gene_position(position, len(table))]

    def _known(self, term: Term) -> Plain:
        value = self(term)
        if isinstance(value, Unknown):
            raise Undecided(value.reason)
        return value

    def _cooked(self, recipe: Recipe) -> Plain:
        if isinstance(recipe.term, Lam) and not recipe.term.sort.is_array:
            return recipe.term
        value = np.array(self._known(recipe.term), object)
        if not any(isinstance(x, arb) for x in value.flat):
            return value.tolist()
        if recipe.inward is None:
            return recipe.term
        self.rounded, inward = True, np.array(self._known(recipe.inward), object)
        return np.array(np.frompyfunc(self._rounded, 2, 1)(value, inward), object).tolist()

    def _rounded(self, value: Plain, inward: Plain) -> Fraction:
        if not isinstance(value, arb):
            return value
        upwards = as_ball(inward).mid() > value.mid()
        end = rational(value.upper() if upwards else value.lower())
        bound = Fraction(int(end.p), int(end.q))
        magnitude = int((abs(end.p).bit_length() - end.q.bit_length()) * 0.30103)
        unit = Fraction(10) ** (magnitude - self.digits)
        return -(-bound // unit) * unit if upwards else bound // unit * unit

    def _entry(self, variable: Var, position: int) -> Plain:
        known, recipes = self.entries[variable], self.plan.sequences[variable]
        while len(known) <= position:
            at = len(known)
            recipe = recipes[min(at, len(recipes) - 1)]
            inward = None if recipe.inward is None else _at(recipe.inward, at)
            known.append(self._cooked(Recipe(_at(recipe.term, at), inward)))
        return known[position]

    def instances(self, furthest: int) -> Iterator[ExactInstance]:
        """Simplest first. They need not meet the hypotheses."""
        counted = self.plan.counted
        sizes = self.sizes | {name: self._known(size) for name, size in counted.items()}
        if min(sizes.values(), default=1) < 1:
            return
        waiting = [
            v for v in self.plan.genes if v not in self.entries and v not in counted.values()
        ]
        finite = {}
        for variable in waiting:
            value = finite[variable] = self.value_of(variable)
            if isinstance(value, Term):  # it may have genes in it, which then need values too
                value = finite[variable] = self.plan.with_sizes(value)
                waiting += sorted(value.free - {*waiting, *self.entries}, key=lambda v: v.name)
        if not self.entries:
            yield ExactInstance(finite, sizes)
            return
        lengths = [len(recipes) for recipes in self.plan.sequences.values()]
        short, long = max(furthest + 1, *lengths), max(furthest + 1, self.gene_length, *lengths)
        endings = [(self._by_rule, short), (self._steady, short), (self._vanishing, short)]
        endings.insert(0 if self.plan.endless else 3, (self._fitted, long))
        endings += [(self._steady, long + 2), (self._by_rule, long + 2), (self._settling, 2)]
        seen = []
        for ending, length in endings:
            sequences = {v: ending(v, length) for v in self.entries}
            if sequences not in seen:
                seen.append(sequences)
                yield ExactInstance(finite | sequences, sizes)

    def _prefix(self, variable: Var, length: int) -> tuple[Plain, ...]:
        values = [self._entry(variable, position) for position in range(length)]
        if any(isinstance(x, Term) and not x.free <= self.plan.statement.free for x in values):
            raise Undecided("an irrational value depends on the genes")
        return tuple(self.plan.with_sizes(x) if isinstance(x, Term) else x for x in values)

    def _rule(self, variable: Var, *ways: Way) -> Term | None:
        rules = [rule for rule in self.plan.recurrences[variable] if rule.way in ways]
        richest = max(rules, key=lambda rule: len(rule.terms[0].free), default=None)
        if richest is None or richest.recurrence is None:
            return None
        return self.plan.with_sizes(richest.recurrence)

    def _steady(self, variable: Var, length: int) -> Plain:
        """By its equation if it has one, and otherwise constant in the end."""
        if rule := self._rule(variable, Way.EQUAL):
            start = len(self.plan.sequences[variable]) - 1
            return Recurrence(self._prefix(variable, start), rule)
        *prefix, last = self._prefix(variable, length)
        while prefix and prefix[-1] == last:
            prefix.pop()
        return Sequence(tuple(prefix), (last,))

    def _by_rule(self, variable: Var, length: int) -> Plain:
        """In the end on the edge, or at the centre, of what a hypothesis allows."""
        rule = self._rule(variable, Way.BALL, Way.UPPER, Way.LOWER)
        if rule is None or not rule.args[0].args[1].free or self._rule(variable, Way.EQUAL):
            return self._steady(variable, length)
        prefix, lead = list(self._prefix(variable, length)), lead_of(rule)
        while len(prefix) >= len(self.plan.sequences[variable]) and len(prefix) > lead:
            by_rule = self(open_with(rule, as_term(len(prefix) - 1 - lead)).args[1])
            if isinstance(by_rule, Unknown) or by_rule != prefix[-1]:
                break
            prefix.pop()
        return Recurrence(tuple(prefix), rule)

    def _vanishing(self, variable: Var, length: int) -> Plain:
        if self._rule(variable, Way.EQUAL):
            return self._steady(variable, length)
        zero = np.zeros(self._scope.shape(variable.sort.codomain), int).tolist()
        return Sequence(self._prefix(variable, length), (zero,))

    def _settling(self, variable: Var, length: int) -> Plain:
        """On as it began, by ever smaller steps: strictly monotone, with a limit close by."""
        *prefix, before, last = self._prefix(variable, length)
        if self._rule(variable, Way.EQUAL) or not all(type(x) is Fraction for x in (before, last)):
            return self._steady(variable, length)
        ratio = Fraction(1, 10)
        rest = (before - last) / (1 - ratio)
        return Sequence(tuple(prefix), (before - rest,), ((rest / ratio ** len(prefix), 0, ratio),))

    def _fitted(self, variable: Var, length: int) -> Plain:
        start = max(self.gene_length, len(self.plan.sequences[variable]))
        return fit(self._prefix(variable, start + FIT_LENGTH)) or self._by_rule(variable, length)
