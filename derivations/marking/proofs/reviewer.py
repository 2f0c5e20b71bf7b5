"""Going through a written proof, step by step, to a verdict."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from typing import Literal

from ...documents import DocumentError
from ...evidence import Counterexample
from ...judge.explanation import defaults_of, formula
from ...judge.inquiry import Inquiry
from ...kernel import TooLarge
from ...library import UnknownResult
from ...syntax import ReadError, Reading, interpretations
from ...syntax.names import STANDARD_NOTATION
from ...syntax.scope import scope_for
from ...tactics.automatic import MODERATE, QUICK
from ...tactics.views import is_scalar_relation
from ...terms import SortError, Term, conditions, ops
from ...terms.build import all_of, exists, implies
from . import weights
from .asides import compares_a_symbol
from .report import Outcome, Review, StepFinding
from .sizing import Size, Sizer
from .steps import UNASSERTED, Proof, Step, in_order_of_use, read_proof
from .target import Target

LONGEST_PROOF = 100_000  # characters
_PATIENCE_WITH_A_WRONG_PROOF = 0.02  # the share of its time for any one search for a proof


class _Undefined(Exception):
    """A line that is defined nowhere would give anything."""


class _Reviewer:
    def __init__(self, proof: Proof, target: Target, sizer: Sizer, inquiry: Inquiry) -> None:
        self.proof, self.target, self.sizer, self.inquiry = proof, target, sizer, inquiry
        self.sizes: dict[Step, Size] = {}
        self.lines: list[Term] = []  # what holds, under the assumptions
        self.unassuming: list[Term] = []  # the lines that rest on no supposition
        self.assumptions: list[Term] = []  # suppositions, and choices of a state or action
        self.unsupported: list[Term] = []  # asserted, but false or not established
        self.looks: dict[Step, Counterexample | None] = {}  # taken without any assumption
        self.before_a_slip: list[Term] = []  # those of them before the first false step
        self.lost = False  # some step is false, so the size of the others matters little

    def _look_ahead(self, steps: list[Step]) -> None:
        """Counterexamples are cheap, so a slow step must not keep a later one from being found."""
        for step in takewhile(lambda step: step.role not in UNASSERTED, steps):
            if step.role == "step" and self.inquiry.left > 0:
                with suppress(_Undefined, TooLarge, RecursionError):
                    self.looks[step] = self._counterexample(step.readings[0], "quick")
                    sure = step.certain and not step.chosen and len(step.readings) == 1
                    self.lost |= sure and self.looks[step] is not None

    def run(self) -> None:
        stated = [step for step in self.proof.steps if step.role != "definition"]
        if stated[1:] and stated[0].announced and self.target.is_stated_by(stated[0].term):
            stated[0].role = "goal"
        steps = in_order_of_use(self.proof.steps)
        self._look_ahead(steps)
        if self.lost:
            self.inquiry.patience = _PATIENCE_WITH_A_WRONG_PROOF * self.inquiry.left
        for step in steps:
            self._record(step, self._judged(step))
        for step in reversed(steps) if self.proof.backward else ():
            if self.sizes[step].status in ("leap", "follows", "open") and step.role == "step":
                size = self.sizer.size(step, self.lines, MODERATE)
                if size is not None and size.status == "holds":
                    self._record(step, size)

    def _record(self, step: Step, size: Size) -> None:
        self.sizes[step] = size
        if step.role == "definition" or size.status in ("goal", "unreadable"):
            return
        term, implied, _ = step.readings[0]
        fixed = self.target.statement.free - self.target.claim.free
        fixed = fixed.union(*(part.free for part in (*self.assumptions, *self.target.given)))
        fact = implies(all_of(*implied), term) if implied else term
        if size.status in ("assumed", "defined"):
            self.assumptions.append(term)
            self.lines.append(term)
            self.unassuming += [term] if size.status == "defined" and not self._assumed() else []
        elif size.status == "holds":
            self.lines += self.target.for_all(fact, fixed)
            if self._assumes_nothing(step):
                self.unassuming += self.target.for_all(fact, fixed)
                if not self.unsupported:
                    self.before_a_slip = list(self.unassuming)
        else:
            self.unsupported.append(fact)

    def _assumed(self) -> list[Step]:
        return [step for step, size in self.sizes.items() if size.status == "assumed"]

    def _assumes_nothing(self, step: Step) -> bool:
        """A supposition governs all that comes after it; an aside, only what needs it."""
        assumed = self._assumed()
        if not assumed or any(earlier.role != "aside" for earlier in assumed):
            return not assumed
        size = self.sizer.size(step, self.unassuming, QUICK)
        return size is not None and size.status == "holds"

    def _counterexample(
        self, reading: Reading, effort: Literal["quick", "thorough"]
    ) -> Counterexample | None:
        given = [*self.target.given, *self.assumptions, *reading.implied]
        found = self.inquiry.search(self.target.state(reading.term, given), effort, 0.3)
        if found.counterexample is not None and found.counterexample.undefined:
            defined = self.target.state(reading.term, [*given, *conditions(reading.term)])
            found = self.inquiry.search(defined, effort, 0.3)
            if found.counterexample is None and not found.tried:
                raise _Undefined
        return found.counterexample

    def _judged(self, step: Step) -> Size:
        if step.role == "unreadable":
            return Size("unreadable", step.problem)
        if step.role == "goal":
            return Size("goal", "")
        if self.inquiry.left <= 0 and self.looks.get(step) is None:
            return Size("open", "time ran out")
        try:
            if step.role == "definition":
                return Size("defined", "")
            if step.role == "heading":
                met = self.target.state(ops.FALSE(), [*self.target.given, step.term])
                found = self.inquiry.search(met, "quick", 0.3)
                step.role = "aside" if found.counterexample or found.timed_out else "step"
            return self._aside(step) if step.role == "aside" else self._asserted(step)
        except _Undefined:
            return Size("open", "it is undefined at every instance that was tried")
        except (TooLarge, RecursionError):
            return Size("open", "it is too large to work out")

    def _aside(self, step: Step) -> Size:
        """It is no claim, so it cannot be at fault. But what follows may lean on it."""
        if self._counterexample(step.readings[0], "quick") is None:
            size = self.sizer.size(step, self.lines, QUICK)
            size = size or self.sizer.size(step, self.lines, MODERATE)
            if size is not None and size.status == "holds":
                return size
        return Size("assumed", "it may be only a label, a remark or one of several cases")

    def _asserted(self, step: Step) -> Size:
        if step in self.looks and not self.assumptions:
            example = self.looks.pop(step)
        else:
            example = self._counterexample(step.readings[0], "quick")
        if example is not None:
            return self._refuted(step, example)
        if step.role == "supposition" and self.target.is_stated_by(step.term):
            circular = not self.proof.indirect
            return Size("leap", "it assumes the claim") if circular else Size("assumed", "")
        size = self.sizer.size(step, self.lines, QUICK)
        if not self.lost:
            size = size or self.sizer.size(step, self.lines, MODERATE)
        if size is None and self._rests_on_unsupported(step):
            size = Size("follows", "from a line that is not established")
        if any(earlier.status == "false" for earlier in self.sizes.values()):
            return size or Size("open", "no short proof was found")
        size = size or self.sizer.beyond_reach(step, self.lines)
        # The rest have not been proved true, so they may be false.
        if size is None or size.status in ("follows", "leap"):
            proved = size and self.sizer.follows(step, [*self.target.given, *self.lines])
            if not proved and (example := self._counterexample(step.readings[0], "thorough")):
                return self._refuted(step, example)
        if size is None and step.role == "supposition":
            return Size("assumed", "")
        return size or Size("open", "no proof was found, and no counterexample")

    def _rests_on_unsupported(self, step: Step) -> bool:
        lines = [*self.lines, *self.unsupported]
        return bool(self.unsupported) and self.sizer.follows_from_unsound(step, lines)

    def _refuted(self, step: Step, example: Counterexample) -> Size:
        if step.chosen and self._is_a_choice(step):
            return Size("defined", "it can be met by a choice of the indices")
        if step.role == "supposition":
            return Size("assumed", "")
        for reading in step.readings[1:]:
            if self._counterexample(reading, "thorough") is None:
                self.looks.pop(step, None)
                step.readings, step.shown = [reading], formula(reading.term)
                return self._asserted(step)
        picked = any(
            variable.sort.is_index
            or (variable.name.startswith("pi") and "star" not in variable.name)
            for variable in step.term.free - self.target.statement.free
        )
        unsure = step.chosen and (picked or self.inquiry.cut_short)  # it may yet be a choice
        if not step.certain or unsure:
            return Size("open", f"it fails at {example}, but the words may mean something narrower")
        slipped = any(size.status == "false" for size in self.sizes.values())
        if slipped and self._rests_on_unsupported(step):
            return Size("follows", "from a false line")
        return Size("false", f"at {example}" if example.shown else str(example))

    def _is_a_choice(self, step: Step) -> bool:
        """Whether it picks a state or action that surely exists, as a maximiser does."""
        fixed = self.target.statement.free.union(*(part.free for part in self.assumptions))
        indices = sorted((v for v in step.term.free - fixed if v.sort.is_index), key=str)
        if step.term.op is not ops.EQ or not indices:
            return False
        possible = step.term
        for index in indices:
            possible = exists(index, possible)
        statement = self.target.state(possible, self.target.given)
        return self.inquiry.proof(statement, QUICK, MODERATE) is not None

    def _first(self, *statuses: str) -> Step | None:
        return next((s for s in self.proof.steps if self.sizes[s].status in statuses), None)

    def verdict(self) -> tuple[Outcome, Step | None, str]:
        if step := self._first("false"):
            # The line may rest on an assumption that is made in words, or be another case.
            if self.proof.indirect or any(each.role == "aside" for each in self._assumed()):
                words = f"fails {self.sizes[step].message}, unless it holds under an assumption"
                return "undecided", step, words
            written = {side for line in self.before_a_slip for side in line.args}
            if written >= {*self.target.claim.args} and self.target.is_reached_by(
                self.before_a_slip
            ):
                return (
                    "undecided",
                    step,
                    f"fails {self.sizes[step].message}, but comes after the claim",
                )
            return "wrong", step, f"is false: {self.sizes[step].message}"
        if step := self._first("unreadable"):
            partly = self._first("holds", "leap", "open", "follows", "assumed")
            words = f"cannot be read: {self.sizes[step].message}"
            return "undecided" if partly else "unreadable", step, words
        # What the claim does not rest on is a remark, such as where equality holds. But an aside
        # that says more than "γ = 1" may be a false step in unusual words.
        assumed = self._assumed()
        vague = [
            each for each in assumed if each.role == "aside" and not compares_a_symbol(each.term)
        ]
        if vague or (assumed and not self.target.is_reached_by(self.unassuming)):
            words = "may not be asserted, and a person must see what rests on it"
            return "undecided", (vague or assumed)[0], words
        leap, doubt = self._first("leap"), self._first("open", "follows")
        # A reason is judged before the line that it is given for.
        earliest = next(
            (s for s, size in self.sizes.items() if size.status in ("leap", "open")), None
        )
        if leap and earliest and self.sizes[earliest].status == "leap" and not self.proof.indirect:
            return "gap", leap, f"is not justified: {self.sizes[leap].message}"
        if step := doubt or leap:
            return "undecided", step, f"is in doubt: {self.sizes[step].message}"
        return self._ending()

    def _ending(self) -> tuple[Outcome, None, str]:
        target = self.target
        numeric = [line for line in self.lines if is_scalar_relation(line)]
        routine = target.follows_by_algebra([])
        if routine and not self.sizer.shows_a_routine_claim(self.lines, self.proof.backward):
            if all(line == target.claim for line in self.lines):
                return "gap", None, "The claim is only stated."
            return "undecided", None, "Every step holds, but they may not show why the claim does."
        if target.follows_by_algebra(self.lines) or target.follows_by_algebra(numeric):
            return "complete", None, "Every step holds, and together they give the claim."
        statement = target.state(target.claim, [*target.given, *self.lines])
        nearly = self.lines and self.inquiry.proof(
            statement, QUICK, MODERATE, lemmas=weights.algebra()
        )
        if nearly or self.proof.indirect or self.inquiry.left <= 0:
            return "undecided", None, "Every step holds, but the claim is not drawn from them."
        if self._may_be_finished():
            return "undecided", None, "Every step holds, but the last one is not written out."
        return "gap", None, "No step is false, but the steps do not reach the claim."

    def _may_be_finished(self) -> bool:
        """Whether it ends on a move in words or on the claim in another form, with little left."""
        last = self.proof.steps[-1]
        claim = replace(last, readings=[Reading(self.target.claim, ())])
        gives = self.sizer.gives
        reworded = last.role == "step" and gives(claim, last) and gives(last, claim)
        return (self.proof.ends_in_a_move or reworded) and self.sizer.is_near(claim, self.lines)


def _has_doubtful_givens(claim: str | Term, given: tuple[str | Term, ...]) -> bool:
    """As V_{k+1} = T V_k is, which the writer may have taken to hold for every k."""
    try:
        return len({each.statement.given for each in interpretations(claim, given)}) > 1
    except ReadError:
        return True


def review(
    claim: str | Term,
    text: str,
    given: tuple[str | Term, ...],
    allowed: Sequence[str] | None,
    inquiry: Inquiry,
) -> Review:
    try:
        scope = scope_for(claim, given, STANDARD_NOTATION)
        scope.settle(claim)
        target = Target(scope.state(claim), list(scope.replaced), inquiry)
        lemmas = weights.everything() if allowed is None else weights.permitted(tuple(allowed))
        if target.has_vacuous_givens():
            raise ReadError("the givens contradict each other")
    except (ReadError, SortError, UnknownResult, TooLarge) as error:
        return Review("unreadable", feedback=f"The problem cannot be used: {error}", bad_key=True)
    unread = Review("unreadable", reading=formula(target.claim))
    try:
        if len(text) > LONGEST_PROOF:
            raise ReadError(f"a proof may have at most {LONGEST_PROOF:,} characters")
        proof = read_proof(text, scope, target.statement.free)
    except (ReadError, DocumentError) as error:
        return replace(unread, feedback=f"The proof cannot be read: {error}")
    if not proof.steps:
        advice = "No equation or inequality was found in it: put mathematics between $ signs."
        return replace(unread, feedback=advice)
    reviewer = _Reviewer(proof, target, Sizer(target, lemmas, inquiry), inquiry)
    reviewer.run()
    verdict, step, words = reviewer.verdict()
    if verdict in ("wrong", "gap") and _has_doubtful_givens(claim, given):
        verdict, words = "undecided", f"{words.rstrip('.')}, unless the givens are read another way"
    # Both rest on searches that failed: for a proof, or for the claim in disguise.
    if verdict in ("gap", "complete") and inquiry.cut_short:
        verdict, step, words = "undecided", None, "Time ran out before every step was judged."
    return Review(
        verdict,
        step.line if step else None,
        f"On line {step.line}, {step.shown.text} {words}." if step else words,
        tuple(
            StepFinding(
                each.line, reviewer.sizes[each].status, each.shown, reviewer.sizes[each].message
            )
            for each in proof.steps
        ),
        unread.reading,
        defaults_of(target.statement),
        timed_out=verdict == "undecided" and (inquiry.cut_short or inquiry.left <= 0),
    )
