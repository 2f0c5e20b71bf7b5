"""Steps that are often written and are false. Each counterexample is confirmed when notes are."""

from fractions import Fraction

from flint import arb

from ..evidence import Evaluation, Law, Sequence, Unknown, refute
from ..evidence.exact.infinite import Plain
from ..results.verification import Verification, VerificationError
from ..terms import Statement, Term, Var
from ..terms.standard import STANDARD
from ..verdicts.prose import mdp_sizes
from ..verdicts.verdict import Printed
from .directives import givens
from .document import CheckerComment, Passage, Words, joined, words
from .markup import Tag
from .statements import with_context
from .worked_examples import COIN, Examples, Witness, WorkedCase, figures_of

_PLAINEST = 100  # denominator of a fraction that reads better than its decimals


def witness(case: WorkedCase, statement: Statement) -> Witness:
    """An instance that meets the hypotheses and breaks the claim, in exact arithmetic."""
    if case.own or case.tag.option("in"):
        found: Witness | None = case.witness(statement)
    else:
        example = refute(statement, 0, "quick").counterexample or refute(statement).counterexample
        found = Witness(example.values, example.sizes) if example else None
    if found is None or not Evaluation(found.values, found.sizes).breaks(statement):
        problem = "no counterexample to this shortcut was confirmed"
        raise VerificationError([Verification(case.tag.place, "failed", problems=(problem,))])
    return found


def _value(value: Plain, digits: int) -> str:
    if isinstance(value, Sequence):
        entries = (_value(entry, digits) for entry in (*value.prefix, *value.cycle * 2))
        return f"({', '.join(entries)}, \\dots)"
    if isinstance(value, list):
        listed = ", ".join(_value(entry, digits) for entry in value)
        return f"({listed})" if value[1:] else listed
    if isinstance(value, arb) or Fraction(value).denominator > _PLAINEST:
        return figures_of(value, digits)
    short = Fraction(value).denominator in (5, 10, 20, 25, 50, 100)
    return figures_of(value, 10) if short else str(value)


def _number(value: Plain) -> Words:
    shown = _value(value, 4)
    return words("about " * (shown != _value(value, 12)), Printed(shown, shown))


def _described(variable: Var, value: Plain) -> Words:
    if value == COIN:
        return words("each draw is a fair coin, 0 or 1")
    if isinstance(value, Law):
        atoms = zip(value.values, value.weights, strict=True)
        return words(f"each draw is {' or '.join(f'{x} with probability {p}' for x, p in atoms)}")
    name = words(Var(variable.name))
    return words(name, " runs through " if isinstance(value, Sequence) else " is ", _number(value))


def _outcome(claim: Term, found: Witness) -> Words:
    if not all(side.sort.shape is not None for side in claim.args):
        return words(" it fails.")
    left, right = map(found, claim.args)
    if isinstance(left, Unknown) or isinstance(right, Unknown):
        side, value = ("left", left) if isinstance(left, Unknown) else ("right", right)
        assert isinstance(value, Unknown)
        return words(f" the {side} side is undefined, as {value.reason}.")
    return words(" the left side is ", _number(left), " and the right side ", _number(right), ".")


def _instance(statement: Statement, found: Witness) -> Words:
    """Transitions go without saying where there is one state, and a policy where one action."""
    idle = {"P", "P_hat"} if found.sizes.get("S") == 1 else set()
    idle |= {"pi"} if found.sizes.get("A") == 1 else set()
    named = statement.claim.free.union(*(given.free for given in statement.given))
    idle |= set() if STANDARD["R_max"] in named else {"R_max"}
    shown = sorted(statement.free, key=lambda v: (not v.sort.is_scalar, v.name))
    values = joined(_described(v, found.values[v]) for v in shown if v.name not in idle)
    sizes = mdp_sizes(found.sizes)
    return words(f"Take {sizes}, where " if sizes else "Take the case where ", values, ". ")


def false_step(tag: Tag, examples: Examples) -> tuple[Passage, Words]:
    """The step, and its counterexample. The text itself describes an example that it names."""
    case = WorkedCase(tag, examples)
    statement = case.statement()
    found, writer = witness(case, statement), with_context(statement)
    writer.begin("it does not follow that" if not writer.is_empty else "it is false that")
    writer.state(statement.claim, displayed=True)
    *hypotheses, claim = writer.finished()
    step = (*givens(statement), *hypotheses, CheckerComment("false"), claim)
    name = tag.option("in")
    opening = words(f"In the {name} example,") if name else (*_instance(statement, found), "Then")
    return step, words(opening, _outcome(statement.claim, found))
