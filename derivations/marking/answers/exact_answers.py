"""Comparing two values, or two statements, on the key's domain."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from ...evidence import Counterexample, Search
from ...judge.inquiry import Inquiry
from ...kernel import normal_form
from ...syntax import text
from ...tactics.automatic import MODERATE, QUICK
from ...tactics.roots import roots
from ...terms import REAL, SortError, Statement, Term, as_term, conditions, ops, substitute
from ...terms.build import eq
from .answer_forms import FLIPPED, Key
from .comparison import Evidence, Outcome
from .probing import probe

_STRICT = (ops.LT, ops.GT)
_ENOUGH_INSTANCES = 100


@dataclass(frozen=True)
class Settled:
    """Whether a claim holds: None if that is not known."""

    holds: bool | None
    proved: bool = False
    example: Counterexample | None = None
    remark: str = ""


@dataclass(frozen=True)
class Match:
    verdict: Outcome
    evidence: Evidence | None = None
    detail: str = ""
    example: Counterexample | None = None


def values_in(example: Counterexample) -> str:
    shown = example.equations()
    return f"at {', '.join(shown)}, " if shown else ""


def first_look(
    inquiry: Inquiry, statement: Statement, threshold: Term | None = None, *, shown: bool = True
) -> Search:
    probed = probe(statement, inquiry.seed, threshold)
    if probed is not None and (probed.counterexample or probed.tried):
        return probed
    return inquiry.search(statement, "quick", shown=shown)


def is_seen_to_fail(inquiry: Inquiry, statement: Statement, threshold: Term | None = None) -> bool:
    return first_look(inquiry, statement, threshold, shown=False).counterexample is not None


def _settle(
    inquiry: Inquiry, statement: Statement, first: Search, easier: Sequence[Statement] = ()
) -> Settled:
    """Refute, prove or at least test a statement. Each of the `easier` ones implies it."""
    if first.counterexample is not None:
        return Settled(False, True, first.counterexample)
    easier = [each for each in easier if not is_seen_to_fail(inquiry, each)]
    for effort in (QUICK, MODERATE):
        if any(inquiry.proof(each, effort) for each in (*easier, statement)):
            return Settled(True, True)
    second = inquiry.search(statement, "thorough")
    if second.counterexample is not None:
        return Settled(False, True, second.counterexample)
    tested = not second.timed_out and first.tried + second.tried >= _ENOUGH_INSTANCES
    return Settled(True if tested else None)


def settle(inquiry: Inquiry, statement: Statement) -> Settled:
    return _settle(inquiry, statement, first_look(inquiry, statement))


def _evidence(*findings: Settled) -> Evidence:
    return "proved" if all(finding.proved for finding in findings) else "tested"


def _jumps(*terms: Term) -> bool:
    """Whether they may differ only at isolated points, which testing would step over."""
    return any(part.op in (ops.CEIL, ops.FLOOR) for term in terms for part in term.subterms())


def compare_values(
    inquiry: Inquiry, key: Key, wanted: Term, value: Term, implied: tuple[Term, ...]
) -> Match:
    if wanted.sort != value.sort and not (wanted.sort.is_scalar and value.sort.is_scalar):
        return Match("different", "proved", f"the key is {wanted.sort}, the answer {value.sort}")
    statement = key.state(eq(value, wanted), *implied)
    if normal_form(value) is normal_form(wanted) and inquiry.proof(statement, QUICK):
        return Match("equivalent", "proved")
    finding = settle(inquiry, statement)
    if (example := finding.example) is not None:
        told = example.undefined or f"the answer is {example.left} and the key is {example.right}"
        return Match("different", "proved", values_in(example) + told, example)
    if finding.holds and (finding.proved or not _jumps(wanted, value)):
        return Match("equivalent", _evidence(finding))
    return Match("undecided")


def within(inquiry: Inquiry, key: Key, wanted: Term, value: Term, tolerance: Fraction) -> Settled:
    return settle(inquiry, key.state(abs(value - wanted) <= as_term(tolerance) * abs(wanted)))


def bound_on(subject: Term, statement: Term) -> Term | None:
    """The statement as `subject ≤ bound`, or with another sign, if that is its form."""
    if statement.op in ops.ORDERS:
        left, right = statement.args
        if left == subject and subject not in right.subterms():
            return statement
        if right == subject and subject not in left.subterms():
            return FLIPPED[statement.op](right, left)
    return None


def _rises(relation: Term) -> bool:
    return relation.op in (ops.LE, ops.LT)


def _at_the_edge(inquiry: Inquiry, statement: Statement, premise: Term) -> Settled:
    """A counterexample at which the premise's sides are equal. Intervals cannot confirm that they
    are, so an instance of the other givens is found and the kernel proves the rest."""
    left, right = premise.args
    for variable in sorted(premise.free, key=lambda v: (v != left, v.name)):
        try:
            found = roots(left, right, variable) if variable.sort == REAL else []
        except SortError:
            continue
        for root in found:
            others = [substitute(part, {variable: root}) for part in statement.hypotheses]
            met = first_look(inquiry, Statement(ops.LT(1, 0), (*conditions(root), *others)))
            edge = replace(statement, given=(*statement.given, eq(variable, root)))
            tie = replace(edge, claim=eq(left, right))
            beyond = replace(statement, claim=~statement.claim, given=(*statement.given, tie.claim))
            if met.counterexample and all(inquiry.proof(s, QUICK, MODERATE) for s in (beyond, tie)):
                return Settled(False, True, met.counterexample, f"with {variable} = {text(root)}, ")
    return Settled(None)


def _implication(
    inquiry: Inquiry, key: Key, first: Term, second: Term, subject: Term, given: tuple[Term, ...]
) -> Settled:
    statement = key.state(second, *given, *conditions(first), first)
    one, other = bound_on(subject, first), bound_on(subject, second)
    single = first.op in ops.ORDERS and second.op in ops.ORDERS
    tightens = single and first.op not in _STRICT and second.op in _STRICT
    easier = []
    if one is not None and other is not None and _rises(one) == _rises(other):
        bounds = (one.args[1], other.args[1]) if _rises(one) else (other.args[1], one.args[1])
        easier = [key.state((ops.LT if tightens else ops.LE)(*bounds), *given)]
    threshold = bound_on(subject, key.form.term)
    look = first_look(inquiry, statement, threshold)
    delicate = tightens or _jumps(first, second) or not single
    if look.counterexample is None and delicate:
        if inquiry.proof(statement, QUICK):
            return Settled(True, True)
        if single and first.op not in _STRICT and not _jumps(first):
            edge = _at_the_edge(inquiry, key.state(second, *given), first)
            if edge.proved:
                return edge
    finding = _settle(inquiry, statement, look, easier)
    return Settled(None) if delicate and not finding.proved else finding


def compare_statements(
    inquiry: Inquiry, key: Key, wanted: Term, answer: Term, given: tuple[Term, ...]
) -> Match:
    key = replace(key, form=replace(key.form, term=wanted))
    subject = wanted.args[0] if wanted.args else wanted
    own = bound_on(subject, answer)
    bounds_differ = False
    if own is not None and own.op is wanted.op:
        same = key.state(eq(own.args[1], wanted.args[1]), *given)
        if normal_form(own.args[1]) is not normal_form(wanted.args[1]):
            bounds_differ = is_seen_to_fail(inquiry, same)
        if not bounds_differ and inquiry.proof(same, QUICK, MODERATE):
            return Match("equivalent", "proved")
    enough = _implication(inquiry, key, answer, wanted, subject, given)
    needed = _implication(inquiry, key, wanted, answer, subject, given)
    details = [
        f"{values_in(finding.example)}{finding.remark}{finding.example.undefined or words}"
        for finding, words in (
            (enough, "the answer holds and the key does not"),
            (needed, "the key holds and the answer does not"),
        )
        if finding.example is not None
    ]
    if enough.holds is None or needed.holds is None:
        return Match("undecided", None, "; ".join(details))
    verdicts: dict[tuple[bool, bool], Outcome] = {
        (True, True): "equivalent",
        (True, False): "stronger",
        (False, True): "weaker",
        (False, False): "different",
    }
    verdict, example = verdicts[enough.holds, needed.holds], needed.example or enough.example
    if verdict == "equivalent" and bounds_differ and _evidence(enough, needed) == "tested":
        return Match("undecided", None, "the bounds differ, though no instance tells them apart")
    return Match(verdict, _evidence(enough, needed), "; ".join(details), example)
