"""From the two texts to a comparison."""

from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from ..explanation import formula
from ..inquiry import Inquiry
from ..kernel import TooLarge
from ..options import TIMEOUT
from ..syntax import ReadError
from ..tactics.automatic import MODERATE
from ..terms import BOOL, SortError, Term, ops
from ..terms.build import false
from ..terms.nodes import level
from ..verdict import Formula
from . import feedback
from .comparison import Comparison, Evidence
from .exact import Result, bound_on, compare_statements, compare_values, freed, within
from .extraction import Unreadable
from .forms import Form, Key, read_answer, read_key
from .orders import compare_orders

_FOR_A_PERSON = "This answer could not be judged automatically, so a person will read it."


@lru_cache(maxsize=256)
def _usable_key(expected: str, given: tuple[str, ...]) -> Key:
    """On an empty domain every answer would be right."""
    key, inquiry = read_key(expected, given), Inquiry(0, TIMEOUT, None)
    nothing = key.state(false)
    unmet = nothing.given and inquiry.search(nothing, "quick").counterexample is None
    if unmet and inquiry.proof(nothing, MODERATE):
        raise Unreadable("the givens contradict each other, or leave the key undefined")
    return key


def _shown(form: Form) -> Formula:
    inside = formula(form.term)
    if not form.order:
        return inside
    letter = {"Θ": r"\Theta", "Ω": r"\Omega"}.get(form.order, form.order)
    plain, latex = (
        (f"{form.order}\u0303", rf"\tilde{{{letter}}}") if form.soft else (form.order, letter)
    )
    return Formula(f"{plain}({inside.text})", rf"{latex}\left({inside.latex}\right)")


class _Marker:
    def __init__(self, key: Key, inquiry: Inquiry, tolerance: Fraction | None) -> None:
        self.key, self.inquiry, self.tolerance = key, inquiry, tolerance

    def comparison(self, form: Form) -> Comparison:
        """The verdict is on the usual reading of its slashes; another that is right is named."""
        result, advice = self._judged(form)
        if result.verdict not in ("equivalent", "undecided"):
            for other in form.others[:3]:
                second = replace(form, term=other.term, implied=other.implied)
                if self._judged(second)[0].verdict == "equivalent":
                    advice += f" If {_shown(second).text} was meant, it is right: add brackets."
                    return replace(self._said(form, result, advice), other_reading=_shown(second))
        return self._said(form, result, advice)

    def _said(self, form: Form, result: Result, advice: str) -> Comparison:
        undecided = result.verdict == "undecided"
        return Comparison(
            result.verdict,
            result.evidence,
            _shown(form),
            _FOR_A_PERSON if undecided else advice,
            result.detail or ("no proof was found, and no difference" if undecided else ""),
            timed_out=undecided and self.inquiry.cut_short,
        )

    def _judged(self, form: Form) -> tuple[Result, str]:
        key, term, relation = self.key, form.term, self.key.relation
        wanted = key.form.term if relation is None else relation.args[1]
        if term.sort == BOOL and key.form.term.sort != BOOL:
            if term.op not in ops.RELATIONS or term.op is ops.NE:
                return Result("undecided", None, "a value is asked for, not a statement"), ""
            # "n ≥ 185" may well answer "how many?", but only a person knows the question.
            results = [self._judged(replace(form, term=side))[0].verdict for side in term.args]
            if results == ["different"] * 2:
                return self._judged(replace(form, term=term.args[1]))
            return Result("undecided", None, "a value is asked for, and this bounds one"), ""
        if form.order or key.form.order:
            return compare_orders(self.inquiry, key, wanted, form)
        if term.sort == BOOL:
            if relation is not None and relation.op is term.op is ops.EQ:
                name = relation.args[0]
                for side, value in (term.args, term.args[::-1]):
                    if side == name:
                        return self._value(wanted, value, form)
            return self._statement(term, form)
        if wanted.sort == BOOL:
            return Result("undecided", None, "a statement is asked for, not a value"), ""
        if relation is None or relation.op is ops.EQ:
            return self._value(wanted, term, form)
        if relation.args[0] in term.subterms() and relation.args[0] not in wanted.subterms():
            return Result("undecided", None, "it is not clear what this is a bound on"), ""
        return self._statement(relation.with_args(level(relation.args[0], term)), form)

    def _value(self, wanted: Term, value: Term, form: Form) -> tuple[Result, str]:
        wanted, value = level(wanted, value) if wanted.sort.is_vector else (wanted, value)
        result = compare_values(self.inquiry, self.key, wanted, value, form.implied)
        if result.verdict == "different":
            return self._near(wanted, value) or (result, feedback.on_value(result, wanted, value))
        return result, ""

    def _near(self, wanted: Term, value: Term) -> tuple[Result, str] | None:
        if self.tolerance and wanted.sort.is_scalar and value.sort.is_scalar:
            near = within(self.inquiry, self.key, wanted, value, self.tolerance)
            if near.holds:
                evidence: Evidence = "proved" if near.proved else "tested"
                return Result("equivalent", evidence, "it is within the tolerance"), ""
            if near.holds is None:
                return Result("undecided", None, "it may be within the tolerance"), ""
        return None

    def _statement(self, answer: Term, form: Form) -> tuple[Result, str]:
        key = self.key
        free = freed(self.inquiry, key, answer)
        if free is None:
            result = compare_statements(self.inquiry, key, key.form.term, answer, form.implied)
            if result.verdict == "different":
                return result, "You bound another quantity than the one asked for."
            return Result("undecided", None, "it bounds another quantity than the key does"), ""
        wanted, answer, ranges = free
        result = compare_statements(self.inquiry, key, wanted, answer, (*form.implied, *ranges))
        if result.verdict in ("equivalent", "undecided"):
            return result, ""
        if ranges and key.relation is not None:
            name, meaning = formula(ranges[0].args[0]), formula(key.relation.args[0])
            result = replace(result, detail=f"with {name.text} for {meaning.text}: {result.detail}")
        own = bound_on(wanted.args[0], answer)
        alike = own is not None and own.op is wanted.op
        near = self._near(wanted.args[1], own.args[1]) if own is not None and alike else None
        return near or (result, feedback.on_statement(result, wanted, answer))

    def agree(self, first: Form, second: Form) -> bool:
        rival = _Marker(Key(self.key.scope, first), self.inquiry, None)
        return rival._judged(second)[0].verdict == "equivalent"


def mark(
    expected: str, answer: str, given: tuple[str, ...], inquiry: Inquiry, tolerance: Fraction | None
) -> Comparison:
    try:
        key = _usable_key(expected, given)
    except (ReadError, SortError, Unreadable, TooLarge) as error:
        detail = f"the key cannot be used: {error}"
        return Comparison("unreadable", feedback=_FOR_A_PERSON, detail=detail, bad_key=True)
    marker = _Marker(key, inquiry, tolerance)
    try:
        first, *others = dict.fromkeys(read_answer(answer, key))
        comparison = marker.comparison(first)
        for other in others:
            if not (marker.comparison(other) if comparison else marker.agree(first, other)):
                both = f"{_shown(first).text} and {_shown(other).text}"
                raise Unreadable(f"it gives more than one answer: {both}")
    except (ReadError, SortError, Unreadable) as error:
        return Comparison("unreadable", feedback=f"Your answer could not be read: {error}")
    except (TooLarge, RecursionError):
        return Comparison("undecided", feedback=_FOR_A_PERSON, detail="it is too large to work out")
    return comparison
