"""Proving a step from the lines before it, and telling a step from a leap."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from ...judge.decision import Grounds
from ...judge.inquiry import Inquiry
from ...kernel import normal_form
from ...syntax import Reading
from ...tactics import Lemma
from ...tactics.automatic import MODERATE, QUICK
from ...tactics.prover import Effort
from ...tactics.views import ascending
from ...terms import Statement, Term, conditions, ops
from ...terms.build import conjuncts, eq
from ...verdicts.prose import listed
from . import weights
from .asides import compares_a_symbol
from .report import Status
from .routine import is_a_chain, squares_in
from .steps import Step
from .target import Target, lemmas_stating

# The most weight that passes, and the least that is surely a leap. Between them a person decides.
_FOR_THE_CLAIM, _FOR_ITS_EQUIVALENT, _FOR_A_REWRITING = (1.5, 2.0), (2.0, 3.0), (1.5, 2.5)
# The search may find a longer way than the writer's, so weight alone condemns no other step.
_FOR_A_STEP, _FOR_A_FIRST_STEP = (4.0, math.inf), (3.0, math.inf)
_FOR_AN_UNFOLDING = (1.0, 2.5)  # for the claim, when only a definition has been written out
_FOR_WORDS = 2.0  # the most that a closing sentence may stand for
_ANOTHER_WAY = 3  # so many lines that the search has no use for show another way than its own
_MOST_COPIES = 6


class Size(NamedTuple):
    status: Status
    message: str


def _spare_lines(found: Grounds, work: Sequence[Term]) -> int:
    plain = (line for line in work if line.op is not ops.FORALL)  # each also stands for all indices
    return sum(found.hypotheses.isdisjoint(conjuncts(line)) for line in plain)


class Sizer:
    def __init__(self, target: Target, lemmas: Sequence[Lemma], inquiry: Inquiry) -> None:
        self.target, self.inquiry = target, inquiry
        self.barred = set(weights.everything()) - set(lemmas)
        self.lemmas = tuple(lemma for lemma in lemmas if lemma not in target.copies)
        self._is_idle = cache(self._goes_without_saying)

    def _proof(
        self, step: Step, facts: Sequence[Term], lemmas: Sequence[Lemma], *efforts: Effort
    ) -> Grounds | None:
        """In a written proof, a step need hold only where it is defined."""
        given = [*facts, *step.readings[0].implied, *conditions(step.term)]
        return self.inquiry.proof(self.target.state(step.term, given), *efforts, lemmas=lemmas)

    def _fair_proof(self, step: Step, facts: Sequence[Term], effort: Effort) -> Grounds | None:
        """One that uses no copy of the claim. Each copy that turns up is put away for good."""
        for _ in range(_MOST_COPIES):
            found = self._proof(step, facts, self.lemmas, effort)
            if found is None or not (copies := self.target.restated_in(found)):
                return found
            self.lemmas = tuple(lemma for lemma in self.lemmas if lemma not in copies)
        return None

    def _lightest(
        self, step: Step, facts: Sequence[Term], found: Grounds, enough: float
    ) -> Grounds:
        """The search may prove again what an earlier line says, so try without each idea."""
        lemmas = self.lemmas
        for idea in weights.ideas_in(found):
            if weights.weight(found) > enough and idea in weights.ideas_in(found):
                fewer = weights.without(lemmas, [idea])
                other = self._proof(step, facts, fewer, QUICK)
                lighter = other and weights.weight(other) < weights.weight(found)
                if other and lighter and not self.target.restated_in(other):
                    found, lemmas = other, fewer
        return found

    def _best_proof(
        self, step: Step, choices: Sequence[list[Term]], effort: Effort
    ) -> tuple[Grounds, list[Term]] | None:
        """The first light proof, or else the lightest, with the facts that it was found from."""
        proofs = []
        for facts in dict.fromkeys(map(tuple, choices)):
            if (found := self._fair_proof(step, facts, effort)) is not None:
                proofs.append((found, list(facts)))
                if weights.weight(found) <= _FOR_THE_CLAIM[0]:
                    break
        return min(proofs, key=lambda proof: weights.weight(proof[0]), default=None)

    def by_algebra(self, step: Step, facts: Sequence[Term]) -> bool:
        return self._proof(step, facts, weights.algebra(), QUICK) is not None

    def follows_from_unsound(self, step: Step, lines: Sequence[Term]) -> bool:
        """Lines that contradict the givens are taken without them, as they would give anything."""
        nothing = self.target.state(ops.FALSE(), [*self.target.given, *lines])
        for base in (nothing, Statement(nothing.claim, tuple(lines))):
            if not self.inquiry.proof(base, QUICK, lemmas=weights.algebra()):
                wanted = replace(base, claim=step.term, given=(*base.given, *conditions(step.term)))
                return self.inquiry.proof(wanted, QUICK, lemmas=weights.algebra()) is not None
        return False

    def follows(self, step: Step, facts: Sequence[Term]) -> bool:
        """With any lemma at all."""
        return self._proof(step, facts, weights.everything(), QUICK, MODERATE) is not None

    def _goes_without_saying(self, line: Term) -> bool:
        """As n ≥ 1, ε² > 0 and a numerical example do. That a square is not negative is an idea."""
        if line.op not in ops.RELATIONS or not self.target.claim.free or squares_in(line):
            return False
        if all(side.free for side in line.args) or not all(v.sort.is_scalar for v in line.free):
            return False
        ranges = self.target.state(line, [*self.target.numeric_givens, *conditions(line)])
        return (
            not line.free or self.inquiry.proof(ranges, QUICK, lemmas=weights.algebra()) is not None
        )

    def _work_done(self, lines: Sequence[Term]) -> list[Term]:
        """The lines that say something: not x = x, nor a given over again, nor a mere sign."""
        said = {normal_form(part) for part in (*self.target.given, ops.TRUE())}
        return [line for line in lines if normal_form(line) not in said and not self._is_idle(line)]

    def size(self, step: Step, lines: Sequence[Term], effort: Effort) -> Size | None:
        """None if no proof was found. `lines` are established, or assumed."""
        target, work = self.target, self._work_done(lines)
        facts = [*target.given, *work, *filter(self._is_idle, lines)]
        if self.by_algebra(step, facts):
            return Size("holds", "algebra")
        general = target.for_all(step.term, target.statement.free)
        whole = target.follows_by_algebra(general) or target.is_disguised_by(general)
        half = not whole and target.is_half_stated_by(step.term) and not (step.mirrored and work)
        unfolded = any(map(target.is_unfolded_by, lines))
        if (whole or half) and not (work or unfolded):
            return self._too_soon(
                step, "it is the claim itself" if whole else "it is half of the claim"
            )
        quoted = lemmas_stating(step.term) if self.barred else set()
        if quoted and quoted <= self.barred:
            own = self._fair_proof(step, facts, QUICK) if work else None
            if own is None or not self._rests_on(step, own, work):
                title = min(lemma.title for lemma in quoted)
                return Size("leap", f"it quotes a result that may not be used: {title}")
        # Facts that a step does not need can mislead the search, or hide whether lines are of use.
        choices = [work, facts] if whole or half else [[], [*target.given], work[-2:], facts]
        best = self._best_proof(step, choices if effort is QUICK else [facts, *choices[:1]], effort)
        if best is None:
            return None
        found, facts = best
        if whole or half:
            limits = _FOR_THE_CLAIM if target.is_stated_by(step.term) else _FOR_ITS_EQUIVALENT
            rests, own_way = (
                self._rests_on(step, found, work),
                _spare_lines(found, work) >= _ANOTHER_WAY,
            )
            if not (rests or unfolded or own_way):
                return self._too_soon(
                    step, "it amounts to the claim, and the lines before it do not give it"
                )
            if not (rests or unfolded):
                return Size("open", "it is true, but how the lines before it give it was not found")
            limits = limits if rests else _FOR_AN_UNFOLDING
            limits = (limits[0], math.inf) if own_way else limits
        elif weights.weight(found) > _FOR_A_REWRITING[0] and not step.mirrored:
            equations = [line for line in work if line.op is ops.EQ]
            rewritten = equations and target.follows_by_algebra([*equations, *general])
            limits = _FOR_A_REWRITING if rewritten else _FOR_A_STEP if work else _FOR_A_FIRST_STEP
        else:
            limits = _FOR_A_STEP
        found = self._lightest(step, facts, found, limits[0])
        ideas = listed([idea.name for idea in weights.ideas_in(found)]) or "algebra"
        light = weights.weight(found) <= limits[0]
        if light and not (whole or half) and self._restates(step, found, lines):
            return Size("open", f"it is true, but may be only the claim in other terms: {ideas}")
        if light and not ((whole or half) and self._has_all_to_do(found, work)):
            return Size("holds", ideas)
        if weights.least_weight(found, self.lemmas) >= limits[1]:
            return Size("leap", f"it is true, but takes several steps at once: {ideas}")
        return Size("open", f"it is true, but may be too much for one line: {ideas}")

    def _restates(self, step: Step, found: Grounds, lines: Sequence[Term]) -> bool:
        """Whether it is the claim in other terms, with nothing of use before it. Each gives the
        other in a single move; or it is the second half of an equation."""
        target, work = self.target, self._work_done(lines)
        if (step.mirrored and work) or any(map(target.is_unfolded_by, lines)):
            return False
        if not any(weights.is_major(each.lemma) for each in found.lemmas):
            return False  # among numbers, rewriting is all the work that there is
        general = target.for_all(step.term, target.statement.free)
        if target.is_an_inequality_of(general[-1]):
            completes = target.follows_by_algebra([*work, *general])
            return completes and not self._rests_on(step, found, work)
        claim = replace(step, readings=[Reading(target.claim, ())])
        for goal, facts in ((claim, general), (step, [target.claim])):
            move = self._fair_proof(goal, [*target.given, *facts], QUICK)
            used = move is not None and any(set(conjuncts(f)) & move.hypotheses for f in facts)
            if move is None or not used or weights.weight(move) > _FOR_A_REWRITING[0]:
                return False
        return not lemmas_stating(step.term) and self._only_rearranges(work)

    def _only_rearranges(self, work: Sequence[Term]) -> bool:
        given = self.target.given
        return all(
            self.inquiry.proof(
                self.target.state(line, [*given, *conditions(line)]),
                QUICK,
                lemmas=weights.algebra(),
            )
            for line in work
        )

    def _has_all_to_do(self, found: Grounds, work: Sequence[Term]) -> bool:
        """Whether it takes several moves, and the lines before it only rearrange what is given."""
        return weights.moves(found) > 1 and self._only_rearranges(work)

    def shows_a_routine_claim(self, lines: Sequence[Term], backward: bool) -> bool:
        """By a chain, or from a square that vanishes just where the claim is tight."""
        claim = self.target.claim
        if is_a_chain(lines, claim):
            return True
        estimates = [
            line for line in lines if line.op is not ops.EQ and not compares_a_symbol(line)
        ]
        starts = (line for line in (estimates if backward else estimates[:1]) if line != claim)
        bases = next(filter(None, map(squares_in, starts)), [])
        if not bases or claim.op not in ops.RELATIONS:
            return False
        vanishing = [*self.target.given, *(eq(base, 0) for base in bases)]
        slack = self.target.state(eq(*claim.args), vanishing)
        met = self.inquiry.search(replace(slack, claim=ops.FALSE()), "quick").counterexample
        return bool(met) and self.inquiry.proof(slack, QUICK, MODERATE) is not None

    def gives(self, premise: Step, step: Step) -> bool:
        """Whether the step is drawn from that line alone."""
        found = self._proof(step, [premise.term], self.lemmas, QUICK)
        return found is not None and premise.term in found.hypotheses

    def is_near(self, step: Step, lines: Sequence[Term]) -> bool:
        """Whether the lines do some work, and what remains of the step may be little."""
        work = self._work_done(lines)
        if not (work or any(map(self.target.is_unfolded_by, lines))):
            return False
        facts = [*self.target.given, *work]
        found = self._fair_proof(step, facts, QUICK) or self._fair_proof(step, facts, MODERATE)
        if found is None:  # the words may name a move that the search does not make
            return True
        found = self._lightest(step, facts, found, _FOR_WORDS)
        return (
            weights.least_weight(found, self.lemmas) <= _FOR_WORDS
            or _spare_lines(found, work) >= _ANOTHER_WAY
        )

    def _is_plainly_the_claim(self, step: Step) -> bool:
        general = self.target.for_all(step.term, self.target.statement.free)
        return self.target.is_half_stated_by(step.term) or self.target.follows_by_algebra(general)

    def _too_soon(self, step: Step, reason: str) -> Size:
        """A result of its own may give the claim at once: an identity for a bound, or a fact
        that needs fewer symbols."""
        claim = ascending(self.target.claim)
        identity = step.term.op is ops.EQ and claim.op in (ops.LE, ops.LT)
        # So may an estimate that gives the claim only by way of a norm, as ‖x‖ ≤ γ‖x‖ does.
        estimate = all(side.free for side in step.term.args) and not self._is_plainly_the_claim(
            step
        )
        if identity or estimate or any(v.sort.is_array for v in claim.free - step.term.free):
            return Size("open", "it gives the claim at once, and may be a standard result")
        return Size("leap", reason)

    def _rests_on(self, step: Step, found: Grounds, work: Sequence[Term]) -> bool:
        """Whether some earlier line does part of the job, if only one that the search did anew."""
        parts = {part for line in work for part in conjuncts(line)}
        if not parts.isdisjoint(found.hypotheses):
            return True
        for lemma in dict.fromkeys(instance.lemma for instance in found.lemmas):
            if lemma not in weights.algebra():
                fewer = tuple(each for each in self.lemmas if each is not lemma)
                other = self._proof(step, [*self.target.given, *work], fewer, QUICK)
                if other is not None and not parts.isdisjoint(other.hypotheses):
                    return True
        return False

    def beyond_reach(self, step: Step, lines: Sequence[Term]) -> Size | None:
        """For a step without a fair proof: whether it has one by what may not be used."""
        facts = [*self.target.given, *lines]
        found = self._proof(step, facts, weights.everything(), QUICK, MODERATE)
        if found is None:
            return None
        barred = [each.lemma for each in found.lemmas if each.lemma not in self.lemmas]
        if not barred:
            return Size("open", "it is true, but how it follows was not found")
        if not self.barred and all(lemma.conclusion.op is ops.AND for lemma in barred):
            return Size("open", "it may rest on another part of a result that also gives the claim")
        if self.target.restated_in(found) or not self.barred:
            return Size("leap", "it rests on the very result that is to be proved")
        return Size("leap", f"it rests on a result that may not be used: {barred[0].title}")
