"""Cases, "without loss of generality", symmetry and contradiction.

The kernel proves each branch, that the cases leave nothing out, and that an exchange of letters
keeps the givens. That a proof may be put together from those is taken for granted here.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from ...judge.decision import Grounds
from ...syntax import Reading
from ...tactics.automatic import QUICK
from ...tactics.views import ascending
from ...terms import Term, Var, linear, ops, substitute
from ...terms.build import all_of, conjuncts, max_over
from . import weights
from .ledger import Ledger, Supposition, Under, View
from .reading.steps import Step
from .sizing import Sizer
from .solver import defined

_FOR_A_CONTRADICTION = 1.5  # the most weight that the words "a contradiction" may stand for
_MOST_LEFT_OUT = 5


def opposite(term: Term) -> Term:
    """Its negation, as a statement on numbers."""
    term = ascending(term)
    if term.op is ops.NE:
        return ops.EQ(*term.args)
    if term.op is ops.EQ and term.args[0].sort.is_vector:
        return linear.norm(term.args[0] - term.args[1]) > 0
    if term.op is ops.LE and term.args[0].sort.is_vector:
        gap = term.args[0] - term.args[1]
        index = Var("x", gap.sort.domain)
        return max_over(index, gap(index)) > 0
    if term.op in ops.RELATIONS and term.args[0].sort.is_scalar:
        return (ops.NE if term.op is ops.EQ else ops.NEGATED[term.op])(*term.args)
    return ~term


def on_numbers(term: Term) -> Term:
    """V ≠ V' as ‖V − V'‖ > 0."""
    differs = term.op is ops.NE and term.args[0].sort.is_vector
    return opposite(ops.EQ(*term.args)) if differs else term


def _either(branches: Sequence[Supposition]) -> Term:
    return reduce(ops.OR, (all_of(*each.terms) for each in branches))


class Cases:
    def __init__(self, ledger: Ledger, sizer: Sizer) -> None:
        self.ledger, self.sizer = ledger, sizer
        self.target, self.solver = sizer.target, sizer.solver
        self.earlier: list[Supposition] = []  # the cases that the next supposition will follow

    @property
    def current(self) -> Supposition | None:
        return next((x for x in reversed(self.ledger.open) if x.kind in ("case", "wlog")), None)

    def _outside(self, supposition: Supposition) -> list[Supposition]:
        stack = self.ledger.open
        return stack[: stack.index(supposition)] if supposition in stack else list(stack)

    def next_case(self) -> None:
        if (current := self.current) is not None and current.kind == "case":
            self.end(current)
            self.earlier = [] if current.settled else [*current.rivals, current]

    def end(self, supposition: Supposition) -> None:
        for inner in reversed(self.ledger.open[self.ledger.open.index(supposition) :]):
            if inner in self.ledger.open:
                self.join([])
                self.ledger.close(inner)

    def suppose(self, step: Step, term: Term, *, spoken_of: bool = False) -> None:
        """It takes the place of an open supposition of which it is the other case."""
        ledger, last = self.ledger, next(reversed(self.ledger.open), None)
        rivals, self.earlier = self.earlier, []
        goes_on = (
            last and last.step.sentence == step.sentence and ledger.facts[-1].kind == "supposed"
        )
        if last and goes_on and last.kind != "induction" and not (rivals or spoken_of):
            last.terms.append(term)
            last.impossible = not self._can_hold(self._outside(last), *last.terms)
            ledger.add(term, frozenset([last]), "supposed", step)
            return
        for other in reversed(ledger.open) if not (rivals or spoken_of) else ():
            if other.kind != "induction" and self._is_other_case(other, term):
                other.kind, rivals = "case", [*other.rivals, other]
                self.end(other)
                break
        possible = self._can_hold(ledger.open, term)
        is_a_case = bool(rivals or step.forms & {"case", "otherwise"}) or not possible
        new = Supposition(step, [term], "condition", rivals, impossible=not possible)
        if not spoken_of:
            new.kind = "wlog" if "wlog" in step.forms else "case" if is_a_case else "condition"
        ledger.suppose(new)
        if spoken_of and not possible:
            ledger.close(new)

    def _can_hold(self, suppositions: Sequence[Supposition], *terms: Term) -> bool:
        supposed = [
            x.term for x in self.ledger.within(suppositions) if x.kind in ("supposed", "choice")
        ]
        return self.solver.can_hold([*self.target.tested_givens, *supposed, *terms])

    def _is_other_case(self, other: Supposition, term: Term) -> bool:
        if other.impossible and other.kind == "condition":
            return False
        both = [*other.terms, term]
        covers = ops.OR(_either([*other.rivals, other]), term)
        return bool(self.solver.by_algebra(ops.FALSE(), both) or self.solver.by_algebra(covers, []))

    def otherwise(self, step: Step) -> None:
        """The case that is left, where no formula says what it is."""
        if (last := next(reversed(self.ledger.open), None)) is None or last.kind == "induction":
            return
        last.kind = "case"
        self.next_case()
        for each in self.earlier[-1:]:
            rest = [
                opposite(x.terms[0]) if not x.terms[1:] else ~all_of(*x.terms) for x in self.earlier
            ]
            self.suppose(replace(step, sentence=-each.step.sentence - 2), all_of(*rest))

    def _mirrored(self, case: Supposition) -> list[Supposition]:
        """The case with two letters exchanged, and all that was shown in it."""
        outside = self._outside(case)
        for swap in self.target.swaps:
            if any(swap.keys() & term.free for each in outside for term in each.terms):
                continue
            branches = [*case.rivals, case]
            twins = [replace(x, terms=[substitute(t, swap) for t in x.terms]) for x in branches]
            if self._covers([*branches, *twins], outside):
                for branch, twin in zip(branches, twins, strict=True):
                    self._harvest([*outside, branch])
                    for fact in self.ledger.within([*outside, branch]):
                        if fact.term.free.isdisjoint(self.ledger.chosen) and fact.kind != "echo":
                            under = frozenset(twin if x is branch else x for x in fact.under)
                            self.ledger.add(substitute(fact.term, swap), under | {twin}, fact.kind)
                return twins
        return []

    def _covers(self, branches: Sequence[Supposition], outside: Sequence[Supposition]) -> bool:
        whole = _either(branches)
        facts = [x for x in self.ledger.within(outside) if x.kind in ("supposed", "choice")]
        known = [*self.target.given, *self.ledger.view(whole, facts).own]
        return self.solver.by_definitions(whole, known) is not None

    def join(self, shown: Sequence[Term]) -> None:
        """What holds in every case holds outright. `shown` has just been shown in the last."""
        case = next(reversed(self.ledger.open), None)
        if case is None or case.kind not in ("case", "wlog"):
            return
        outside, branches = self._outside(case), [*case.rivals, case]
        if not self._covers(branches, outside):
            twins = self._mirrored(case) if case.kind == "wlog" else []
            if not twins:
                return
            branches += twins
        for each in branches:
            each.settled = True
        indices = {v for each in branches for x in each.terms for v in x.free if v.sort.is_index}
        by_form = self.target.is_routine and not self.target.is_by_choices
        for goal in [*shown, *([] if by_form else self.target.at_entries(indices))]:
            under = frozenset(x for x in outside if x.kind != "induction" or not x.settled)
            if all(self._shows([*outside, branch], goal) is not None for branch in branches):
                self.ledger.add(goal, under, "summary", case.step)

    def _shows(self, suppositions: Sequence[Supposition], goal: Term) -> Under | None:
        view = self.ledger.view(goal, self.ledger.within(suppositions), echoes=False)
        used = self.target.given_by(view.own, goal)
        pinned = any(x.op is ops.EQ for x in suppositions[-1].terms) if suppositions else False
        if used is None and pinned and not view.lines:  # a case with nothing to show, as V = V'
            found = self.solver.by_definitions(goal, [*view.supposed, *defined(goal)])
            return view.under(found.hypotheses) if found else None
        return None if used is None else view.under(used)

    def left_out(self, case: Supposition) -> str:
        """An instance that falls under none of the cases."""
        chosen = [x.term for x in self.ledger.facts if x.kind == "choice"]
        whole = _either([*case.rivals, case])
        example = self.solver.search(whole, [*self.target.tested_givens, *chosen]).counterexample
        return ", ".join(example.equations()) if example else ""

    def _harvest(self, suppositions: Sequence[Supposition]) -> None:
        """Note what the lines give of the claim, free of the maximisers that they name."""
        facts = self.ledger.within(suppositions)
        if not any(fact.term.free & self.ledger.chosen.keys() for fact in facts):
            return
        indices = {v for x in facts for v in x.term.free if v.sort.is_index} - {*self.ledger.chosen}
        for goal in self.target.pieces(indices):
            if (under := self._shows(suppositions, goal)) is not None:
                self.ledger.add(goal, under, "summary")

    def by_symmetry(self) -> None:
        """All that has been shown holds with two letters exchanged, if the givens do."""
        if (case := self.current) is not None and not case.settled:
            case.kind = "wlog"
            self.join([])
            case.kind = "wlog" if case.settled else "case"
        if self.target.swaps:
            self._harvest(())
        for swap in self.target.swaps:
            for fact in self.ledger.within(()):
                plain = fact.term.free.isdisjoint(self.ledger.chosen)
                if fact.kind in ("work", "summary") and fact.term.free & swap.keys() and plain:
                    self.ledger.add(substitute(fact.term, swap), fact.under, "summary", fact.step)

    def refute(self, *, explained: bool = False) -> bool:
        """End the supposition that has led to a contradiction, and note its opposite.

        A result that it contradicts has to be named in words, or its violation written down.
        """
        for supposed in reversed(self.ledger.open):
            view = self.ledger.view(ops.FALSE(), self.ledger.within(self.ledger.open))
            if not (supposed.impossible and self.sizer.work_in(view)):
                continue
            step = replace(supposed.step, readings=[Reading(ops.FALSE(), ())])
            found = self.solver.by_definitions(ops.FALSE(), view.facts)
            found = found or self.sizer.fair_proof(step, view.facts, QUICK)
            if found is None or weights.weight(found) > _FOR_A_CONTRADICTION:
                return False
            violated = any(
                x.op in (ops.LT, ops.GT, ops.NE) for x in found.hypotheses & {*view.lines}
            )
            if weights.needs_a_name(found) and not (explained or violated):
                return False
            under = view.under(found.hypotheses)
            if supposed in under and view.uses_work(found.hypotheses):
                whole = all_of(*supposed.terms)
                self.ledger.add(ops.FALSE(), under, "summary", supposed.step)
                self.ledger.add(opposite(whole), under - {supposed}, "work", supposed.step)
                self.ledger.close(supposed)
                # Between vectors, x > y is not the negation of x ≤ y.
                strict = (
                    x.op in (ops.LT, ops.GT) and x.args[0].sort.is_array for x in supposed.terms
                )
                supposed.settled = not any(strict)
                self.earlier = [*supposed.rivals, supposed] * ("case" in supposed.step.forms)
                return True
        return False

    def is_sound(self, step: Step, found: Grounds, view: View) -> bool:
        """Whether the step is drawn from its lines, and not from the contradiction among them. An
        equation that the givens force would likewise give anything of its two sides."""
        used = list(found.hypotheses & {x for fact in view.facts for x in conjuncts(fact)})
        absurd = any(each.impossible for each in view.under(used))
        collapses = self.target.claim.op is ops.EQ and bool({*used} & {*self.target.given})
        if not (absurd or (collapses and found.lemmas)):
            return True
        denial = [] if absurd else [opposite(self.target.claim)]
        if not absurd and self.sizer.gives_the_claim(step):
            return True
        if not self._clashes(found, denial) or self._is_absurd(step.term):
            return True
        # With one of its grounds left out, the rest may give it with no clash.
        whole = self.solver.state(step.term, [*view.facts, *step.implied, *defined(step.term)])
        for fact in sorted(found.hypotheses, key=lambda x: (x.depth, str(x)))[:_MOST_LEFT_OUT]:
            ranges, given = (
                tuple(y for x in part for y in conjuncts(x) if y != fact)
                for part in (whole.ranges, whole.given)
            )
            fewer = replace(whole, ranges=ranges, given=given)
            other = self.solver.proof_of(fewer, weights.definitions(), QUICK)
            other = other or self.solver.proof_of(fewer, self.sizer.lemmas, QUICK)
            if other is not None and not self._clashes(other, denial, bare=True):
                return True
        return False

    def _clashes(self, found: Grounds, more: Sequence[Term], *, bare: bool = False) -> bool:
        said = [*sorted(found.hypotheses, key=str), *(x.parts[1] for x in found.lemmas), *more]
        whole = self.solver.state(ops.FALSE(), said)
        whole = replace(whole, ranges=(), given=tuple(said)) if bare else whole
        return self.solver.proof_of(whole, weights.definitions(), QUICK) is not None

    def _is_absurd(self, term: Term) -> bool:
        """As x < x and 0 > 0 are."""
        return term.op in (ops.LT, ops.GT, ops.NE) and (
            term.args[0] == term.args[1] or not term.free
        )
