"""The claim of an exercise, and how to know it in disguise."""

from collections.abc import Sequence
from functools import cached_property

from ...judge.decision import Grounds
from ...judge.inquiry import Inquiry
from ...kernel import normal_form
from ...tactics import Lemma
from ...tactics.automatic import MODERATE, QUICK
from ...tactics.matching import Bindings
from ...tactics.matrix_form import in_matrix_form
from ...tactics.views import ascending, clauses
from ...terms import Statement, Term, Var, conditions, linear, mdp, ops, state
from ...terms.build import all_of, conjuncts, forall
from ...terms.standard import RANGES, for_every, pi, pi_prime
from . import weights

_DEFINED = {
    mdp.Q_VALUE, mdp.V_VALUE, mdp.ADVANTAGE, mdp.BELLMAN, mdp.BELLMAN_POLICY, mdp.BELLMAN_V,
    mdp.BELLMAN_POLICY_V,
}  # fmt: skip


def _defined_in(term: Term) -> set[object]:
    return {part.op for part in term.subterms() if part.op in _DEFINED}


def lemmas_stating(claim: Term) -> set[Lemma]:
    """The library's lemmas of which it is an instance."""
    shapes = [ascending(in_matrix_form(claim))]
    shapes += [ops.EQ(*shapes[0].args[::-1])] if shapes[0].op is ops.EQ else []
    return {
        lemma
        for lemma in weights.everything()
        if not lemma.routine and lemma.conclusion.op is not ops.AND
        for head in lemma.heads
        for shape in shapes
        if head.op is shape.op and head.depth > 3 and Bindings().matching(head, shape)
    }


class Target:
    def __init__(self, statement: Statement, replaced: Sequence[Var], inquiry: Inquiry) -> None:
        self.statement, self.claim, self.given = statement, statement.claim, statement.given
        self._replaced, self._inquiry = tuple(replaced), inquiry

    def state(self, claim: Term, given: Sequence[Term]) -> Statement:
        return state(claim, given, self._replaced)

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
    def _halves(self) -> list[Term]:
        """For a bound on a norm, the bounds on the entries from above and from below."""
        bound = ascending(self.claim)
        if bound.op is not ops.LE or bound.args[0].op is not linear.NORM_INF:
            return []
        entries, limit = bound.args[0].args[0], bound.args[1]
        return [entries <= limit, -entries <= limit]

    def is_stated_by(self, term: Term) -> bool:
        return normal_form(term) is normal_form(self.claim)

    def is_unfolded_by(self, line: Term) -> bool:
        """Whether it writes out a value or an operator of the claim. The kernel sees nothing in
        such a line, but a reader does."""
        if line.op is not ops.EQ:
            return False
        left, right = map(_defined_in, line.args)
        return not _defined_in(self.claim).isdisjoint(left ^ right)

    def is_half_stated_by(self, term: Term) -> bool:
        general = self.for_all(term, self.statement.free)[-1]
        return any(normal_form(general) is normal_form(half) for half in self._halves)

    def is_an_inequality_of(self, term: Term) -> bool:
        """Whether the claim is an equation, and this is one of its two directions."""
        sides = [self.claim.args, self.claim.args[::-1]] if self.claim.op is ops.EQ else []
        ordered = [each for each in sides if each[0].sort.is_scalar or each[0].sort.is_array]
        return any(normal_form(term) is normal_form(ops.LE(*each)) for each in ordered)

    def is_reached_by(self, lines: Sequence[Term]) -> bool:
        """Whether they form a chain from one side of the claim to the other."""
        sides = {
            normal_form(side) for line in lines if line.op in ops.RELATIONS for side in line.args
        }
        chained = self.claim.op in ops.RELATIONS and sides >= set(map(normal_form, self.claim.args))
        return chained and self.follows_by_algebra(lines)

    def follows_by_algebra(self, facts: Sequence[Term]) -> bool:
        """From the facts and the ranges of numbers alone. A bound on each entry counts."""
        return self._follows(facts, weights.algebra())

    def is_disguised_by(self, facts: Sequence[Term]) -> bool:
        """Whether it takes only what a norm or a maximum is to get from them to the claim."""
        return self._follows(facts, weights.definitions()) and not self._is_a_definition

    @cached_property
    def _is_a_definition(self) -> bool:
        return self._follows([], weights.definitions())

    def _follows(self, facts: Sequence[Term], lemmas: Sequence[Lemma]) -> bool:
        said = {clause for fact in facts for clause in clauses(fact)}
        if said.issuperset(clauses(self.claim)):
            return True
        for goal in [self.claim, *([all_of(*self._halves)] if self._halves else [])]:
            whole = self.state(goal, [*facts, *conditions(self.claim), *self.numeric_givens])
            ranges = tuple(
                part
                for part in whole.ranges
                if part in conditions(self.claim) or all(v.sort.is_scalar for v in part.free)
            )
            bare = Statement(goal, whole.given, ranges)
            if self._inquiry.proof(bare, QUICK, lemmas=lemmas):
                return True
        return False

    @cached_property
    def numeric_givens(self) -> list[Term]:
        """Those that only give a symbol its range or its meaning."""
        return [
            part
            for given in self.given
            for part in conjuncts(given)
            if (
                part.op in ops.RELATIONS
                and len(part.free) == 1
                and min(a.depth for a in part.args) == 1
            )
            or (part.op is ops.EQ and isinstance(part.args[0], Var) and part.args[0] not in RANGES)
        ]

    @cached_property
    def copies(self) -> set[Lemma]:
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
                    self.claim.free <= instance.parts[1].free
                    and all(part.op is not ops.CHOOSE for part in instance.parts[1].subterms())
                    and self.follows_by_algebra([instance.parts[1]])
                )
            )
        }

    def has_vacuous_givens(self) -> bool:
        nothing = self.state(ops.FALSE(), self.given)
        if not self.given or self._inquiry.search(nothing, "quick").counterexample is not None:
            return False
        return self._inquiry.proof(nothing, MODERATE) is not None
