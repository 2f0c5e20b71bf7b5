"""From what was found of each step to a verdict on the proof."""

from dataclasses import replace
from typing import NamedTuple

from ...syntax import Reading
from ...tactics.automatic import MODERATE, QUICK
from ...terms import Term, ops
from . import weights
from .ledger import Supposition, View
from .reading.steps import Step, compares_a_symbol
from .report import Outcome
from .walking import Walk

_FEW_WORDS = 15  # more of them, at the end, may finish a proof

# Words by which one case may stand for the others.
_MAY_COVER_THE_REST = {"symmetry", "likewise", "otherwise", "reversal", "monotony"}


class Conclusion(NamedTuple):
    verdict: Outcome
    step: Step | None
    words: str  # what is said of the step, or a whole sentence if there is none
    nearly: bool = False  # little is missing


class Weigher:
    def __init__(self, walk: Walk) -> None:
        self.walk, self.findings, self.argument = walk, walk.findings, walk.argument
        self.target, self.ledger, self.sizer = walk.target, walk.ledger, walk.judge.sizer

    def first(self, *statuses: str) -> Step | None:
        steps = (x for x in self.argument.steps if self.findings[x].mended is None)
        return next((x for x in steps if self.findings[x].status in statuses), None)

    def outright(self, goal: Term | None = None) -> View:
        """What holds under no supposition."""
        wanted = self.target.claim if goal is None else goal
        return self.ledger.view(wanted, self.ledger.within(()), echoes=False)

    @property
    def is_reached(self) -> bool:
        if self.target.is_routine:
            lines = self.ledger.view(self.target.claim, self.ledger.within(())).lines
            backward = "reversal" in self.argument.forms
            if self.sizer.shows_a_routine_claim(lines, backward):
                return True
            if not self.target.is_by_choices:
                return False
        view = self.outright()
        recent = self.target.given_by([*view.supposed, *view.lines[-4:]])
        return bool(recent or self.target.given_by(view.own))

    def decision(self) -> Conclusion:
        false = next((x for x in self.argument.steps if self.findings[x].status == "false"), None)
        if false is None:
            found = self.once_mended()
            argument = self.argument
            in_words = argument.wordy if found.step else len(argument.closing.split()) > _FEW_WORDS
            unsure = found.verdict == "gap" and (argument.loose or in_words or self.walk.unsure)
            return found._replace(verdict="undecided") if unsure else found
        example = self.findings[false].message
        if false is self.walk.reached_before:
            return Conclusion("undecided", false, f"fails {example}, but comes after the claim")
        return Conclusion("wrong", false, f"is false: {example}")

    def once_mended(self) -> Conclusion:
        """As if each false step that has a mended form had been written so."""
        findings = self.findings
        if step := self.first("false"):
            return Conclusion("wrong", step, f"is false: {findings[step].message}")
        if step := self.first("unreadable"):
            partly = self.first("holds", "leap", "open", "follows", "assumed", "goal")
            words = f"cannot be read: {findings[step].message}"
            return Conclusion("undecided" if partly else "unreadable", step, words)
        leap, doubt = self.first("leap"), self.first("open", "follows")
        # A reason is judged before the line that it is given for.
        earliest = next((x for x in findings.values() if x.status in ("leap", "open")), None)
        owed = [x for x in self.ledger.suppositions if not (x.settled or self._is_harmless(x))]
        if leap and earliest and earliest.status == "leap":
            sure = not owed and not self.is_reached
            words = f"is not justified: {findings[leap].message}"
            return (
                self._for(owed[0])
                if owed and owed[0].fault
                else Conclusion("gap" if sure else "undecided", leap, words)
            )
        if owed and (owed[-1].fault or not (doubt or leap)):
            return self._for(owed[-1])
        if step := doubt or leap:
            return Conclusion("undecided", step, f"is in doubt: {findings[step].message}")
        if self.walk.zigzag is not None:
            return Conclusion("undecided", self.walk.zigzag, "points against the rest of its chain")
        if self.walk.circle is not None:
            return Conclusion("undecided", None, "The words may assume the claim for every count.")
        return self._ending()

    def _is_harmless(self, supposition: Supposition) -> bool:
        """As a remark on where equality holds is, or an "if" that ends with its sentence. Any
        other may be a false step in unusual words."""
        if supposition.kind == "induction" or supposition.step.forms & {"case", "wlog", "denial"}:
            return False
        drawn = [x.step for x in self.ledger.facts if supposition in x.under and x.kind == "work"]
        within = [x for x in self.argument.steps if x.sentence == supposition.step.sentence]
        concludes = any(x.role == "claim" for x in within) and supposition.step.role != "aside"
        ends = concludes and all(step in within for step in drawn)
        return (ends or all(map(compares_a_symbol, supposition.terms))) and self.is_reached

    def _for(self, supposition: Supposition) -> Conclusion:
        step = supposition.step
        if supposition.fault:
            return Conclusion("gap", None, f"In the induction, {supposition.fault}.")
        if supposition.kind == "induction":
            words = "The induction may lack its base, or its step may not reach the next case."
            return Conclusion("undecided", None, words)
        if supposition.kind == "wlog":
            return Conclusion(
                "undecided", step, "may lose generality: no exchange of letters gives it"
            )
        if supposition.impossible and self.argument.forms & {"absurd", "denial"}:
            return Conclusion(
                "undecided", step, "is supposed, and no contradiction was found to follow"
            )
        if supposition.kind == "case" and (example := self.walk.cases.left_out(supposition)):
            told = not (self.argument.ends_in_a_move or self.is_reached)
            told &= self.argument.forms.isdisjoint(_MAY_COVER_THE_REST)
            words = f"The cases leave something out, such as {example}."
            return Conclusion("gap" if told else "undecided", None, words)
        return Conclusion(
            "undecided", step, "may not be asserted, and a person must see what rests on it"
        )

    def _ending(self) -> Conclusion:
        target, view = self.target, self.outright()
        if self.is_reached:
            return Conclusion(
                "complete", None, "Every step holds, and together they give the claim."
            )
        if target.is_routine:
            if all(x.term == target.claim for x in self.argument.steps if x.readings):
                return Conclusion("gap", None, "The claim is only stated.")
            return Conclusion(
                "undecided", None, "Every step holds, but they may not show why the claim does."
            )
        nearly = view.lines and self.sizer.solver.proof(
            target.claim, view.facts, weights.definitions(), QUICK, MODERATE
        )
        formal = self.argument.forms & {
            "induction",
            "case",
            "absurd",
            "wlog",
            "symmetry",
            "likewise",
        }
        late = any(x.term.op is ops.IMPLIES for x in self.ledger.facts)  # about the first cases
        if nearly or formal or late or self.ledger.suppositions:
            return Conclusion(
                "undecided", None, "Every step holds, but the claim is not drawn from them."
            )
        if self._may_be_finished(view):
            return Conclusion(
                "undecided", None, "Every step holds, but the last one is not written out.", True
            )
        if self.sizer.is_one_sided(view.lines):
            return Conclusion(
                "gap", None, "No step is false, but only one direction of the claim is shown."
            )
        return Conclusion("gap", None, "No step is false, but the steps do not reach the claim.")

    def _may_be_finished(self, view: View) -> bool:
        """Whether it ends on a move in words or on the claim in another form, with little left."""
        last = self.argument.steps[-1]
        claim = replace(last, readings=[Reading(self.target.claim, ())])
        gives = self.sizer.gives
        reworded = last.role == "claim" and gives(claim, last) and gives(last, claim)
        return (self.argument.ends_in_a_move or reworded) and self.sizer.is_near(claim, view)
