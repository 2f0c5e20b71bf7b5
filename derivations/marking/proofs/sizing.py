"""Proving a step from the lines before it, and telling a step from a leap."""

import math
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from ...documents.lines import DETERMINED
from ...judge.decision import Grounds
from ...kernel import normal_form
from ...syntax import Reading
from ...tactics import Lemma
from ...tactics.automatic import MODERATE, QUICK
from ...tactics.prover import Effort
from ...tactics.views import ascending
from ...terms import Num, Statement, Term, ops
from ...terms.build import conjuncts, eq
from ...verdicts.prose import listed
from . import weights
from .ledger import View
from .reading.steps import Step, compares_a_symbol
from .report import Status
from .routine import is_a_chain, squares_in
from .solver import Solver, defined
from .target import Target, lemmas_stating

# The most weight that passes, and the least that is surely a leap. Between them a person decides.
_FOR_THE_CLAIM, _FOR_ITS_EQUIVALENT, _FOR_A_REWRITING = (1.5, 2.0), (2.0, 3.0), (1.5, 2.5)
# The search may find a longer way than the writer's, so weight alone condemns no other step.
_FOR_A_STEP, _FOR_A_FIRST_STEP = (4.0, math.inf), (3.0, math.inf)
_FOR_AN_UNFOLDING = (1.0, 2.5)  # for the claim, when only a definition has been written out
_FOR_A_BARE_GOAL = (1.0, math.inf)  # for what was to be shown, if no line helps to show it
_FOR_WHAT_IS_LEFT = 1.0  # with no more than this to do after it, a step is most of the proof
_FOR_WORDS = 2.0  # the most that a closing sentence may stand for
_ANOTHER_WAY = 3  # so many lines that the search has no use for show another way than its own
_MOST_COPIES = 6


class Size(NamedTuple):
    status: Status
    message: str = ""
    grounds: Grounds | None = None
    benign: bool = False  # nothing is against it but its size


def _uses(found: Grounds, lines: Sequence[Term]) -> bool:
    return any(not found.hypotheses.isdisjoint(conjuncts(line)) for line in lines)


def _spare_lines(found: Grounds, work: Sequence[Term], view: View) -> int:
    written = {fact.step for fact in view.sources(work) if fact.kind == "work"}
    return len(written - {fact.step for fact in view.sources(found.hypotheses)})


class Sizer:
    def __init__(self, target: Target, lemmas: Sequence[Lemma], solver: Solver) -> None:
        self.target, self.solver = target, solver
        self.barred = set(weights.everything()) - set(lemmas)
        self.lemmas = tuple(lemma for lemma in lemmas if lemma not in target.copies)
        self.unfolded = False  # whether a goal has written out a definition of the claim
        self._is_idle = cache(self._goes_without_saying)

    def proof(
        self, step: Step, facts: Sequence[Term], lemmas: Sequence[Lemma], *efforts: Effort
    ) -> Grounds | None:
        """Where the step has a value: whether it has one is asked apart."""
        valued = defined(step.term)
        if lemmas is weights.algebra():  # that a series converges sends the solver far astray
            valued = [x for x in valued if all(part.op is not ops.TENDS for part in x.subterms())]
        given = [*facts, *step.implied, *valued]
        return self.solver.proof(step.term, given, lemmas, *efforts)

    def by_algebra(self, step: Step, view: View) -> Grounds | None:
        facts = self.facts_in(view)
        with self.solver.sparing():
            return self.proof(step, facts, weights.algebra(), QUICK)

    def fair_proof(
        self, step: Step, facts: Sequence[Term], effort: Effort, *, sparing: bool = False
    ) -> Grounds | None:
        """One that uses no copy of the claim. Each copy that turns up is put away for good."""
        for _ in range(_MOST_COPIES):
            with self.solver.sparing() if sparing else nullcontext():
                found = self.proof(step, facts, self.lemmas, effort)
            if found is None or not (copies := self.target.restated_in(found)):
                return found
            self.lemmas = tuple(lemma for lemma in self.lemmas if lemma not in copies)
        return None

    def lightest(self, step: Step, facts: Sequence[Term], found: Grounds, enough: float) -> Grounds:
        """The search may prove again what an earlier line says, so try without each idea."""
        lemmas = self.lemmas
        for idea in weights.ideas_in(found):
            if weights.weight(found) > enough and idea in weights.ideas_in(found):
                fewer = weights.without(lemmas, [idea])
                other = self.proof(step, facts, fewer, QUICK)
                lighter = other and weights.weight(other) < weights.weight(found)
                if other and lighter and not self.target.restated_in(other):
                    found, lemmas = other, fewer
        return found

    def _best_proof(
        self, step: Step, choices: Sequence[list[Term]], effort: Effort, enough: float
    ) -> tuple[Grounds, list[Term]] | None:
        """The first light proof, or else the lightest, with the facts that it was found from."""
        proofs = []
        for facts in dict.fromkeys(map(tuple, choices)):
            if (found := self.fair_proof(step, facts, effort, sparing=True)) is not None:
                proofs.append((found, list(facts)))
                if weights.weight(found) <= enough:
                    break
        return min(proofs, key=lambda proof: weights.weight(proof[0]), default=None)

    def follows_from_unsound(self, step: Step, lines: Sequence[Term]) -> bool:
        """Lines that contradict the givens are taken without them, as they would give anything."""
        nothing = self.solver.state(ops.FALSE(), [*self.target.given, *lines])
        for base in (nothing, Statement(nothing.claim, tuple(lines))):
            if not self.solver.proof_of(base, weights.algebra(), QUICK):
                given = (*base.given, *step.implied, *defined(step.term))
                wanted = replace(base, claim=step.term, given=given)
                return self.solver.proof_of(wanted, weights.algebra(), QUICK) is not None
        return False

    def _goes_without_saying(self, line: Term) -> bool:
        """As n ≥ 1, ‖v‖ ≥ 0 and an example do. That a square is not negative is an idea."""
        if line.op not in ops.RELATIONS or not self.target.claim.free or squares_in(line):
            return False
        if all(side.free for side in line.args):
            return False
        if line.op is ops.EQ and not all(v.sort.is_scalar for v in line.free):
            return False
        ranges = [*self.target.numeric_givens, *defined(line)]
        return not line.free or self.solver.by_algebra(line, ranges) is not None

    def work_in(self, view: View) -> list[Term]:
        """The lines that say something: not x = x, nor a given over again, nor a mere sign."""
        said = {normal_form(part) for part in (*self.target.given, ops.TRUE())}
        said |= {normal_form(ops.EQ(*x.args[::-1])) for x in self.target.given if x.op is ops.EQ}
        lines = [x for x in view.lines if view.uses_work([x])]
        idle = view.sources(x for x in lines if normal_form(x) in said or self._is_idle(x))
        return [x for x in lines if idle.isdisjoint(view.sources([x]))]

    def facts_in(self, view: View) -> list[Term]:
        idle = filter(self._is_idle, view.lines)
        return [*view.given, *view.supposed, *self.work_in(view), *idle]

    def gives_the_claim(self, step: Step) -> bool:
        """Whether it is the claim, perhaps rearranged, entry by entry, or behind a norm."""
        target = self.target
        if target.is_stated_by(step.term):
            return True
        arrays = {v for v in target.claim.free - DETERMINED if v.sort.is_function}
        if target.is_routine or (arrays and arrays.isdisjoint(step.term.free)):
            return False
        if not target.follows_from(target.for_all(step.term, target.statement.free)):
            return False
        # An identity says more than the bound that it gives.
        identity = step.term.op is ops.EQ and target.claim.op in ops.ORDERS
        return not identity or target.follows_from([target.claim], step.term)

    def size(self, step: Step, view: View, effort: Effort) -> Size | None:
        """None if no proof was found."""
        target, work = self.target, self.work_in(view)
        own = [*view.supposed, *work]
        facts = self.facts_in(view)
        simple = self.by_algebra(step, view)
        if simple and (_uses(simple, own) or target.is_routine or not _uses(simple, view.given)):
            return Size("holds", "algebra", simple)
        whole = self.gives_the_claim(step)
        copy = not whole and target.instance(step.term) is not None
        half = not whole and target.is_half_stated_by(step.term)
        half &= not ("likewise" in step.forms and work)
        if simple and not (whole or half or (copy and step.term.op is not ops.EQ)):
            return Size("holds", "algebra", simple)
        if whole or half or copy:
            return self._of_the_claim(step, view, facts, effort, "half of " * half)
        if barred := self._quotes_what_is_barred(step, facts, work):
            return barred
        # Facts that a step does not need can mislead the search.
        choices = [[], [*view.given, *view.supposed], [*view.supposed, *work[-2:]], facts]
        choices = choices if effort is QUICK else [facts, []]
        if (best := self._best_proof(step, choices, effort, _FOR_A_FIRST_STEP[0])) is None:
            return None
        size = self._of_a_step(step, view, *best)
        if size.status != "holds":  # other facts may give a lighter proof
            best = self._best_proof(step, choices, effort, _FOR_A_BARE_GOAL[0]) or best
            size = self._of_a_step(step, view, *best)
        return size

    def _of_a_step(self, step: Step, view: View, found: Grounds, facts: list[Term]) -> Size:
        target, work, limits = self.target, self.work_in(view), _FOR_A_STEP
        if step.role == "goal" and not self._rests_on(step, found, work, view):
            limits = _FOR_A_BARE_GOAL
        elif weights.weight(found) > _FOR_A_REWRITING[0] and "likewise" not in step.forms:
            equations = [line for line in work if line.op is ops.EQ]
            general = target.for_all(step.term, target.statement.free)
            rewritten = equations and target.follows_from([*equations, *general])
            limits = _FOR_A_REWRITING if rewritten else _FOR_A_STEP if work else _FOR_A_FIRST_STEP
        found = self.lightest(step, facts, found, limits[0])
        if weights.weight(found) <= limits[0] and self._restates(step, found, view):
            return Size("open", "it is true, but may be only the claim in other terms", found)
        return self._weighed(found, limits)

    def _weighed(self, found: Grounds, limits: tuple[float, float], fair: bool = True) -> Size:
        ideas = listed([idea.name for idea in weights.ideas_in(found)]) or "algebra"
        if weights.weight(found) <= limits[0] and fair:
            return Size("holds", ideas, found)
        if weights.least_weight(found, self.lemmas) >= limits[1]:
            return Size("leap", f"it is true, but takes several steps at once: {ideas}", found)
        return Size("open", f"it is true, but may be too much for one line: {ideas}", found, True)

    def _quotes_what_is_barred(
        self, step: Step, facts: Sequence[Term], work: Sequence[Term]
    ) -> Size | None:
        quoted = lemmas_stating(step.term) if self.barred else frozenset()
        if not quoted or not quoted <= self.barred:
            return None
        own = self.fair_proof(step, facts, QUICK) if work else None
        if own is not None and _uses(own, work):
            return None
        title = min(lemma.title for lemma in quoted)
        return Size("leap", f"it quotes a result that may not be used: {title}")

    def _of_the_claim(
        self, step: Step, view: View, facts: list[Term], effort: Effort, part: str
    ) -> Size | None:
        """For the claim, half of it, or the same of other objects."""
        target, work = self.target, self.work_in(view)
        unfolded = self.unfolded or any(map(target.is_unfolded_by, view.lines))
        unfolded |= target.is_written_out_in(step.term)
        if not (work or unfolded):
            return self._too_soon(step, f"it is {part}the claim itself")
        if barred := self._quotes_what_is_barred(step, facts, work):
            return barred
        if not part and self.is_one_sided(work):
            return Size("open", "the lines before it give only one of its two directions")
        # Without the givens, it shows whether the lines are of use.
        choices = [[*view.supposed, *work], facts, []] if effort is QUICK else [facts]
        if (best := self._best_proof(step, choices, effort, _FOR_THE_CLAIM[0])) is None:
            return None
        found, facts = best
        rests = self._rests_on(step, found, work, view)
        own_way = _spare_lines(found, work, view) >= _ANOTHER_WAY
        # An estimate that goes unused may be one that does not give the claim.
        astray = any(fact.term.op in ops.ORDERS for fact in view.sources(work))
        if not rests and (astray or not unfolded) and not target.is_written_out_in(step.term):
            if own_way or unfolded:
                return Size("open", "it is true, but how the lines before it give it was not found")
            return self._too_soon(
                step, "it amounts to the claim, and the lines before it do not give it"
            )
        limits = _FOR_THE_CLAIM if target.is_stated_by(step.term) else _FOR_ITS_EQUIVALENT
        limits = limits if rests else _FOR_AN_UNFOLDING
        limits = (limits[0], math.inf) if own_way else limits
        found = self.lightest(step, facts, found, limits[0])
        if not (unfolded or self._is_helped(step, found, view)):
            return Size("open", "it is true, but the lines before it leave as much to do as none")
        has_all_to_do = weights.moves(found) > 1 and self._only_rearranges(work, view)
        explained = step.explained and (bool(step.written) or not weights.estimates(found))
        unnamed = target.is_stated_by(step.term) and weights.needs_a_name(found) and not explained
        if not (unfolded or astray or step.explained):
            # With no estimate before it, opening a norm is a move of its own.
            has_all_to_do |= weights.opens_a_norm_to_average(found)
        return self._weighed(found, limits, fair=not (has_all_to_do or unnamed))

    def _is_helped(self, step: Step, found: Grounds, view: View) -> bool:
        """Whether it would take more without the lines. Any line may turn up in a short proof."""
        if all(v.sort.is_scalar for v in step.term.free):
            return True  # among numbers, rewriting is all the work that there is
        if weights.weight(found) > _FOR_THE_CLAIM[0] or self.target.follows_from(view.own):
            return True
        bare = self.fair_proof(step, [*view.given, *view.supposed], QUICK)
        return bare is None or weights.weight(bare) > max(weights.weight(found), 1)

    def is_one_sided(self, lines: Sequence[Term]) -> bool:
        """Whether they give one half of a two-sided claim, and the other is no matter of sign."""
        target = self.target
        missing = [x for x in target.halves if not target.follows_from(lines, x)] if lines else []
        if len(missing) != 1 or target.follows_from([], *{*target.halves} - {*missing}):
            return False
        if target.claim.op is ops.EQ:
            return True
        signed = missing[0].args[0] <= Num(0)
        return self.solver.proof(signed, target.given, self.lemmas) is None

    def _restates(self, step: Step, found: Grounds, view: View) -> bool:
        """Whether it is the claim in other terms, with nothing of use before it. Each gives the
        other in a single move; or it gives the claim so, and does most of the work unaided; or
        it is the second half of an equation."""
        target, work = self.target, self.work_in(view)
        if ("likewise" in step.forms and work) or any(map(target.is_unfolded_by, view.lines)):
            return False
        if not any(weights.is_major(each.lemma) for each in found.lemmas):
            return False  # among numbers, rewriting is all the work that there is
        general = target.for_all(step.term, target.statement.free)
        if target.is_an_inequality_of(general[-1]):
            completes = target.follows_from([*work, *general])
            return completes and not self._rests_on(step, found, work, view)
        claim = replace(step, readings=[Reading(target.claim, ())])
        if step.term.op is ops.EQ and target.claim.op in ops.ORDERS:
            return False
        if self._is_most_of_it(step, found, view):
            move = self.fair_proof(claim, [*target.given, *general], QUICK)
            if move and _uses(move, general) and weights.weight(move) <= _FOR_WHAT_IS_LEFT:
                lighter = self.lightest(step, view.given, found, _FOR_THE_CLAIM[0])
                if self._is_most_of_it(step, lighter, view):
                    return True
        if lemmas_stating(step.term) or not self._only_rearranges(work, view):
            return False
        for goal, facts in ((step, [target.claim]), (claim, general)):
            move = self.fair_proof(goal, [*target.given, *facts], QUICK)
            if move is None or not _uses(move, facts) or weights.weight(move) > _FOR_A_REWRITING[0]:
                return False
        return True

    def _is_most_of_it(self, step: Step, found: Grounds, view: View) -> bool:
        """Whether no line helps it, and it takes several ideas or a result as deep as the claim."""
        if _uses(found, self.work_in(view)):
            return False
        used, copies = (x.lemma for x in found.lemmas), self.target.copies
        deep = any(weights.is_as_deep(lemma, copy) for lemma in used for copy in copies)
        return deep or weights.weight(found) > _FOR_THE_CLAIM[0]

    def _only_rearranges(self, work: Sequence[Term], view: View) -> bool:
        facts = [*self.target.given, *view.supposed]
        return all(self.solver.by_algebra(x, [*facts, *defined(x)]) for x in work)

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
        tight = self.solver.proof(eq(*claim.args), vanishing, weights.everything(), QUICK, MODERATE)
        return self.solver.can_hold(vanishing) and tight is not None

    def gives(self, premise: Step, step: Step) -> bool:
        """Whether the step is drawn from that line alone."""
        found = self.proof(step, [premise.term], self.lemmas, QUICK)
        return found is not None and premise.term in found.hypotheses

    def is_near(self, step: Step, view: View) -> bool:
        """Whether the lines do some work, and what remains of the step may be little."""
        work = self.work_in(view)
        if not (work or any(map(self.target.is_unfolded_by, view.lines))):
            return False
        facts = [*view.given, *view.supposed, *work]
        found = self.fair_proof(step, facts, QUICK) or self.fair_proof(step, facts, MODERATE)
        if found is None:  # the words may name a move that the search does not make
            return True
        found = self.lightest(step, facts, found, _FOR_WORDS)
        return (
            weights.least_weight(found, self.lemmas) <= _FOR_WORDS
            or _spare_lines(found, work, view) >= _ANOTHER_WAY
        )

    def _too_soon(self, step: Step, reason: str) -> Size:
        """A result of its own may give the claim at once: an identity for a bound, a fact that
        needs fewer symbols, or an estimate such as ‖x‖ ≤ γ‖x‖."""
        target, claim = self.target, ascending(self.target.claim)
        identity = step.term.op is ops.EQ and claim.op in (ops.LE, ops.LT)
        general = target.for_all(step.term, target.statement.free)
        plainly = target.is_half_stated_by(step.term) or self.solver.by_algebra(
            claim, [*general, *target.numeric_givens]
        )
        estimate = all(side.free for side in step.term.args) and not plainly
        if identity or estimate or any(v.sort.is_array for v in claim.free - step.term.free):
            return Size("open", "it gives the claim at once, and may be a standard result")
        return Size("leap", reason)

    def _rests_on(self, step: Step, found: Grounds, work: Sequence[Term], view: View) -> bool:
        """Whether some earlier line does part of the job, if only one that the search did anew."""
        if _uses(found, work):
            return True
        for lemma in dict.fromkeys(instance.lemma for instance in found.lemmas) if work else ():
            if lemma not in weights.algebra():
                fewer = tuple(each for each in self.lemmas if each is not lemma)
                other = self.proof(step, [*view.given, *view.supposed, *work], fewer, QUICK)
                if other is not None and _uses(other, work):
                    return True
        return False

    def beyond_reach(self, step: Step, view: View) -> Size | None:
        """For a step without a fair proof: whether it has one by what may not be used."""
        found = self.proof(step, view.facts, weights.everything(), QUICK)
        if found is None:
            return None
        barred = [each.lemma for each in found.lemmas if each.lemma not in self.lemmas]
        if not barred or view.supposed or len(self.work_in(view)) > _ANOTHER_WAY:
            return Size("open", "it is true, but how it follows was not found", found, True)
        if not self.barred and all(lemma.conclusion.op is ops.AND for lemma in barred):
            return Size("open", "it may rest on another part of a result that also gives the claim")
        if self.target.restated_in(found) or not self.barred:
            return Size("leap", "it rests on the very result that is to be proved", found)
        return Size("leap", f"it rests on a result that may not be used: {barred[0].title}", found)
