"""A review from end to end: the problem, the argument, its steps, the verdict and the credit."""

from collections.abc import Sequence
from dataclasses import replace

from ...documents import DocumentError
from ...judge.explanation import defaults_of, formula
from ...judge.inquiry import Inquiry
from ...kernel import TooLarge
from ...library import UnknownResult
from ...syntax import Notation, ReadError, interpretations
from ...syntax.printing import written_in
from ...terms import SortError, Term, substitute
from ...terms.standard import N, n
from ...verdicts.prose import unicode_formula
from ...verdicts.verdict import Printed
from . import weights
from .counting import counters_in
from .credit import credit_for, is_established
from .outcome import Conclusion, Weigher
from .reading.argument import read_argument
from .reading.exercise import Exercise, read_exercise
from .reading.steps import Argument, Step
from .report import Review, StepFinding
from .single_steps import Judge, StepState
from .sizing import Sizer
from .solver import Solver
from .target import Target
from .walking import Walk

_PATIENCE = 0.15  # the share of the time for any one search, so that later steps get their turn


def _has_doubtful_givens(
    claim: str | Term, given: Sequence[str | Term], notation: Notation
) -> bool:
    """As V_{k+1} = T V_k is, which the writer may have taken to hold for every k."""
    try:
        return len({x.statement.given for x in interpretations(claim, given, notation)}) > 1
    except ReadError:
        return True


def _solver_for(exercise: Exercise, argument: Argument, inquiry: Inquiry) -> Solver:
    """A letter that counts terms starts at 0, as the terms do, until a step needs more."""
    terms = [exercise.statement.claim, *(step.term for step in argument.steps if step.readings)]
    counting = {v for term in terms for v in counters_in(term)} & {n, N}
    counting -= {v for fact in exercise.statement.given for v in fact.free}
    solver = Solver(inquiry, [*exercise.scope.replaced, *sorted(counting, key=str)])
    own = {v: facts for v, facts in argument.ranges.items() if v not in exercise.scope.variables}
    solver.ranges = own | {v: (v >= 0,) for v in counting}
    return solver


def _as_written(step: Step, argument: Argument) -> Printed:
    if step.written or not step.readings:
        return Printed(" ".join(unicode_formula(step.written).split()), step.written)
    return formula(substitute(step.term, argument.letters))


def _finding(step: Step, found: StepState, argument: Argument) -> StepFinding:
    written = _as_written(step, argument)
    shown = formula(substitute(step.term, argument.letters)) if step.readings else written
    message = "; ".join(filter(None, [found.message, found.advice[:1].lower() + found.advice[1:]]))
    return StepFinding(step.line, found.status, shown, message, written)


def _feedback(decision: Conclusion, walk: Walk, slip: bool) -> str:
    step, argument = decision.step, walk.argument
    if step is None:
        said = [decision.words]
    else:
        said = [f"On line {step.line}, {_as_written(step, argument).text} {decision.words}."]
        if slip:
            said.append(f"{walk.findings[step].advice}. With that mended, the proof is complete.")
    ties = (x for x in argument.steps if walk.findings[x].status == "holds")
    if tie := next((x for x in ties if walk.findings[x].advice), None):
        said.append(
            f"On line {tie.line} the inequality need not be strict, as {walk.findings[tie].advice}."
        )
    return " ".join(said)


def review(
    claim: str | Term,
    text: str,
    given: tuple[str | Term, ...],
    allowed: Sequence[str] | None,
    earlier: Sequence[tuple[str, Sequence[str]]],
    milestones: Sequence[str],
    notation: Notation,
    inquiry: Inquiry,
) -> Review:
    inquiry.patience = _PATIENCE * inquiry.left
    try:
        exercise = read_exercise(claim, given, notation, earlier)
        wanted = [exercise.read(each) for each in milestones]
        lemmas = weights.everything() if allowed is None else weights.permitted(tuple(allowed))
        plain = Solver(inquiry, exercise.scope.replaced)
        if Target(exercise.statement, plain, exercise.results).has_vacuous_givens():
            raise ReadError("the givens contradict each other")
    except (ReadError, SortError, UnknownResult, TooLarge) as error:
        return Review("unreadable", feedback=f"The problem cannot be used: {error}", bad_key=True)
    with written_in(notation):
        unread = Review("unreadable", reading=formula(exercise.stated.claim))
        try:
            argument = read_argument(text, exercise)
        except (ReadError, DocumentError) as error:
            return replace(unread, feedback=f"The proof cannot be read: {error}")
        if not argument.steps:
            return replace(unread, feedback="No equation or inequality was found in it.")
        solver = _solver_for(exercise, argument, inquiry)
        sizer = Sizer(Target(exercise.statement, solver, exercise.results), lemmas, solver)
        walk = Walk(Judge(argument, sizer))
        walk.run()
        weigher = Weigher(walk)
        decision = weigher.decision()
        if decision.verdict in ("wrong", "gap") and _has_doubtful_givens(claim, given, notation):
            words = f"{decision.words.rstrip('.')}, unless the givens are read another way"
            decision = Conclusion("undecided", decision.step, words + "." * (not decision.step))
        # Both rest on searches that failed: for a proof, or for the claim in disguise.
        if {"gap": solver.was_late, "complete": inquiry.cut_short}.get(decision.verdict):
            decision = Conclusion("undecided", None, "Time ran out before every step was judged.")
        late = decision.verdict == "undecided" and (solver.was_late or inquiry.left <= 0)
        credit = credit_for(decision, weigher)
        return Review(
            decision.verdict,
            decision.step.line if decision.step else None,
            _feedback(decision, walk, credit.slip),
            tuple(_finding(step, walk.findings[step], argument) for step in argument.steps),
            unread.reading,
            defaults_of(exercise.stated),
            timed_out=late,
            slip=credit.slip,
            share=credit.share,
            account=credit.account,
            milestones=tuple(is_established(each, weigher) for each in wanted),
        )
