"""The claim of an exercise, and how to know it in disguise."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import combinations

from ...documents.lines import DETERMINED
from ...judge.decision import Grounds
from ...kernel import normal_form
from ...tactics import Lemma
from ...tactics.automatic import MODERATE, QUICK
from ...tactics.matching import Bindings
from ...tactics.matrix_form import in_matrix_form
from ...tactics.views import ascending
from ...terms import INTEGER, REAL, Num, SortError, Statement, Term, Var, linear, mdp, ops
from ...terms import substitute as put
from ...terms.build import all_of, conjuncts, forall
from ...terms.standard import P_hat, for_every, pi, pi_hat_star, pi_prime, pi_star
from . import weights
from .routine import without_choices
from .solver import Solver, defined

_DEFINED = {
    mdp.Q_VALUE, mdp.V_VALUE, mdp.ADVANTAGE, mdp.BELLMAN, mdp.BELLMAN_POLICY, mdp.BELLMAN_V,
    mdp.BELLMAN_POLICY_V,
}  # fmt: skip
Swap = dict[Var, Term]


def _defined_in(term: Term) -> set[object]:
    return {part.op for part in term.subterms() if part.op in _DEFINED}


@cache
def lemmas_stating(claim: Term) -> frozenset[Lemma]:
    """The library's lemmas of which it is an instance."""
    shapes = [ascending(in_matrix_form(claim))]
    shapes += [ops.EQ(*shapes[0].args[::-1])] if shapes[0].op is ops.EQ else []
    return frozenset(
        lemma
        for lemma in weights.everything()
        if not lemma.routine and lemma.conclusion.op is not ops.AND
        for head in lemma.heads
        for shape in shapes
        if head.op is shape.op and head.depth > 3 and Bindings().matching(head, shape)
    )


def entry(array: Term, indices: Iterable[Var]) -> list[Term]:
    """It at each of these states, or at each pair of a state and an action among them."""
    ordered = sorted(indices, key=str)
    pairs = [ops.PAIR(s, a) for s in ordered for a in ordered if (s.sort, a.sort) == (mdp.S, mdp.A)]
    places = [*ordered, *pairs] if array.sort.is_function else []
    return [array(place) for place in places if place.sort == array.sort.domain]


def _bounded(claim: Term) -> tuple[Term, Term] | None:
    """The x and c of ‖x‖ ≤ c or |x| ≤ c."""
    bound = ascending(claim)
    if bound.op is not ops.LE or bound.args[0].op not in (linear.NORM_INF, ops.ABS):
        return None
    return bound.args[0].args[0], bound.args[1]


def _halves_of(claim: Term) -> list[Term]:
    """The bounds from above and from below that make up a two-sided claim."""
    if bounded := _bounded(claim):
        return [bounded[0] <= bounded[1], -bounded[0] <= bounded[1]]
    if claim.op is ops.EQ and claim.args[0].sort.shape is not None:
        return [ops.LE(*claim.args), ops.GE(*claim.args)]
    return []


class Target:
    def __init__(self, statement: Statement, solver: Solver, results: Sequence[Term]) -> None:
        """`results` follow from the givens, and may be used as they are."""
        self.statement, self.claim = statement, statement.claim
        self.given = (*statement.given, *results)
        self._solver = solver
        self.fixed = frozenset[Var]().union(*(fact.free for fact in self.given))

    def for_all(self, fact: Term, fixed: frozenset[Var]) -> list[Term]:
        """The fact, and that it holds for all states, actions and policies that are not fixed."""
        general = fact
        for variable in sorted(fact.free - fixed, key=str):
            if variable.sort.is_index:
                general = forall(variable, general)
            elif variable in (pi, pi_prime) and variable not in self.claim.free:
                general = for_every(variable, general)
        return list(dict.fromkeys([fact, general]))

    @cached_property
    def _bounded(self) -> tuple[Term, Term] | None:
        return _bounded(self.claim)

    @cached_property
    def halves(self) -> list[Term]:
        return _halves_of(self.claim)

    def at_entries(self, indices: Iterable[Var]) -> list[Term]:
        """The claim, and what gives it if it holds at every value of these indices."""
        if self._bounded:
            inside, limit = self._bounded
            return [self.claim, *(abs(x) <= limit for x in entry(inside, indices))]
        if self.claim.op not in ops.RELATIONS:
            return [self.claim]
        left, right = (entry(side, indices) for side in self.claim.args)
        return [self.claim, *(self.claim.with_args(x) for x in zip(left, right, strict=True))]

    def pieces(self, indices: Iterable[Var]) -> list[Term]:
        """The claim and its halves, whole and at these entries."""
        at = [(entry(x.args[0], indices), entry(x.args[1], indices), x) for x in self.halves]
        parts = [
            half.with_args((left, right))
            for lefts, rights, half in at
            for left, right in zip(lefts, rights, strict=True)
        ]
        return [*self.at_entries(indices), *self.halves, *parts]

    def is_stated_by(self, term: Term) -> bool:
        general = self.for_all(term, self.statement.free)[-1]
        return normal_form(general) is normal_form(self.claim)

    def is_unfolded_by(self, line: Term) -> bool:
        """Whether it writes out a value or an operator of the claim. The kernel sees nothing in
        such a line, but a reader does."""
        if line.op is not ops.EQ:
            return False
        left, right = map(_defined_in, line.args)
        return not _defined_in(self.claim).isdisjoint(left ^ right)

    def is_written_out_in(self, term: Term) -> bool:
        """Whether it speaks of the transitions, where the claim has an operator."""
        backups = _defined_in(self.claim) - {mdp.Q_VALUE, mdp.V_VALUE, mdp.ADVANTAGE}
        return bool(backups) and backups.isdisjoint(_defined_in(term)) and mdp.P in term.free

    def is_half_stated_by(self, term: Term) -> bool:
        general = self.for_all(term, self.statement.free)[-1]
        halves = self.halves if self._bounded else []
        return any(normal_form(general) is normal_form(half) for half in halves)

    def is_an_inequality_of(self, term: Term) -> bool:
        """Whether the claim is an equation, and this is one of its two directions."""
        halves = self.halves if self.claim.op is ops.EQ else []
        return any(normal_form(term) is normal_form(half) for half in halves)

    def instance(self, term: Term) -> Swap | None:
        """The other objects of which the term says what the claim does, if there are such."""
        same = Bindings({v: v for v in self.claim.free & DETERMINED})
        shapes = [ascending(term), *([ops.EQ(*term.args[::-1])] if term.op is ops.EQ else [])]
        found = next(filter(None, (same.matching(ascending(self.claim), x) for x in shapes)), None)
        if found is None or term.free <= DETERMINED:
            return None
        values = {v: value for v, value in found.values.items() if v != value}
        if any(v.sort == INTEGER and isinstance(x, Num) for v, x in values.items()):
            return None  # a base case
        if any(v.sort == REAL and not isinstance(x, Var) for v, x in values.items()):
            return None  # any bound has the shape of x ≤ δ
        with suppress(SortError):
            needed = [put(fact, values) for fact in self.given if fact.free & values.keys()]
            if all(self._solver.proof(x, self.given, weights.everything()) for x in needed):
                return values
        return None

    @cached_property
    def is_routine(self) -> bool:
        """Whether algebra settles it with no line at all."""
        return self._follows(self.claim, [], weights.algebra()) is not None

    @cached_property
    def is_by_choices(self) -> bool:
        """Whether it is routine only as the solver tries both sides of each |·| and maximum."""
        (bare,) = without_choices([self.claim])
        return self.is_routine and self._follows(bare, [], weights.algebra()) is None

    @cached_property
    def _is_a_definition(self) -> bool:
        return self._follows(self.claim, [], weights.bounds()) is not None

    def given_by(self, lines: Sequence[Term], goal: Term | None = None) -> frozenset[Term] | None:
        """The lines that give the claim, or another goal, by algebra and by what a norm and a
        maximum are. Of the givens, only the ranges of numbers count."""
        goal = self.claim if goal is None else goal
        if self.is_by_choices:
            bare, *plain = without_choices([goal, *lines])
            found = self._follows(bare, plain, weights.algebra())
            used = found.hypotheses if found else frozenset()
            pairs = zip(lines, plain, strict=True)
            return frozenset(x for x, y in pairs if used & {*conjuncts(y)}) if found else None
        found = self._follows(
            goal, lines, weights.algebra() if self._is_a_definition else weights.bounds()
        )
        by_entries = any(x.op is ops.FORALL or x.args[0].sort.is_array for x in lines if x.args)
        if found is None and by_entries and (halves := _halves_of(goal)) and goal.op is not ops.EQ:
            found = self._follows(all_of(*halves), lines, weights.entrywise())
        return frozenset(x for x in lines if found.hypotheses & {*conjuncts(x)}) if found else None

    def follows_from(self, lines: Sequence[Term], goal: Term | None = None) -> bool:
        return self.given_by(lines, goal) is not None

    def _follows(
        self, goal: Term, facts: Sequence[Term], lemmas: Sequence[Lemma]
    ) -> Grounds | None:
        valued = [*defined(goal), *defined(self.claim)]
        whole = self._solver.state(goal, [*facts, *valued, *self.numeric_givens])
        ranges = tuple(
            part
            for part in whole.ranges
            if part in valued or all(v.sort.is_scalar for v in part.free)
        )
        return self._solver.proof_of(Statement(goal, whole.given, ranges), lemmas, QUICK)

    @cached_property
    def numeric_givens(self) -> list[Term]:
        """Those that only give a symbol its range."""
        counts = [x for x in self.statement.ranges if all(v.sort == INTEGER for v in x.free)]
        return counts + [
            part
            for given in self.given
            for part in conjuncts(given)
            if part.op in ops.RELATIONS
            and len(part.free) == 1
            and min(a.depth for a in part.args) == 1
        ]

    @cached_property
    def copies(self) -> frozenset[Lemma]:
        general = self.for_all(self.claim, self.fixed | {pi, pi_prime})[-1]
        wholes = [x.args[0] if x.op is ops.APPLY else x for x in self.claim.args]
        with suppress(SortError):
            if general != self.claim and self.claim.op in ops.RELATIONS:
                return lemmas_stating(self.claim) | lemmas_stating(self.claim.op(*wholes))
        return lemmas_stating(self.claim)

    def restated_in(self, grounds: Grounds) -> set[Lemma]:
        """The lemmas of a proof that, as they are used there, say what the claim does."""
        return {
            instance.lemma
            for instance in grounds.lemmas
            if weights.is_major(instance.lemma)
            and (
                instance.lemma in self.copies
                or (
                    {v for v in self.claim.free if not v.sort.is_index} <= instance.parts[1].free
                    and all(part.op is not ops.CHOOSE for part in instance.parts[1].subterms())
                    and self._follows(self.claim, [instance.parts[1]], weights.algebra())
                    is not None
                )
            )
        }

    @cached_property
    def tested_givens(self) -> list[Term]:
        """What a counterexample has to meet. No instance can show that something holds of all
        vectors, so such a given is left out if the others prove it."""
        kept = list(self.statement.given)
        for fact in reversed(self.statement.given):
            others = [x for x in kept if x != fact]
            hinders = fact.op in (ops.FORALL, ops.IMPLIES) and not self._solver.can_hold(kept)
            if hinders and self._solver.proof(fact, others, weights.everything(), QUICK, MODERATE):
                kept = others
        return kept

    @cached_property
    def swaps(self) -> list[Swap]:
        """The exchanges of letters that leave the givens as they are."""
        own = sorted((v for v in self.claim.free - DETERMINED - {P_hat}), key=str)
        pairs = [
            (x, y) for x, y in combinations(own, 2) if x.sort == y.sort and not x.sort.is_index
        ]
        ways = [[pair] for pair in pairs]
        ways += [[x, y] for x, y in combinations(pairs, 2) if len({*x, *y}) == 4]
        ways += [[(mdp.P, P_hat), (pi_star, pi_hat_star)]] * (P_hat in self.claim.free)
        found = []
        for way in ways[:12]:
            swap: Swap = {**dict(way), **{y: x for x, y in way}}
            held = [x for x in self.statement.hypotheses if x.free & swap.keys()]
            if all(self._solver.by_definitions(put(x, swap), self.given) for x in held):
                found.append(swap)
        return found

    def has_vacuous_givens(self) -> bool:
        if not self.given or self._solver.can_hold(self.tested_givens):
            return False
        nothing = self._solver.proof(ops.FALSE(), self.given, weights.everything(), MODERATE)
        return nothing is not None
