"""From the two texts to a comparison."""

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from ...judge.explanation import defaults_of, formula
from ...judge.inquiry import Inquiry
from ...kernel import TooLarge
from ...runtime.options import TIMEOUT
from ...syntax import ReadError
from ...syntax.printing import current_notation
from ...syntax.scope import scope_for
from ...tactics.automatic import MODERATE, QUICK
from ...terms import BOOL, SortError, Term
from ...terms.build import all_of, conjuncts, eq, false
from ...verdicts.verdict import Printed
from .answer import Answer, read_answer
from .answer_forms import AnswerForm, Key, key_from, mentions, read_key
from .comparison import MARKED_DOWN, Comparison
from .extraction import Unreadable, find
from .letters import renamings, with_the_keys_count
from .lexicon import APPROXIMATE
from .matcher import Judged, Matcher, in_doubt, other_side
from .wording import Wording

_FOR_A_PERSON = "This answer could not be judged automatically, so a person will read it."
_SEVERAL = r"It has several formulas: put the final one in \boxed{…}, or it may go to a person."
_A_CALCULATORS_DIGITS = 10


def _usable(key: Key) -> Key:
    """On an empty domain every answer would be right."""
    nothing, inquiry = key.state(false), Inquiry(0, TIMEOUT, None)
    unmet = nothing.given and inquiry.search(nothing, "quick", shown=False).counterexample is None
    if unmet and inquiry.proof(nothing, MODERATE):
        raise Unreadable("the givens contradict each other, or leave the key undefined")
    if unmet and inquiry.cut_short:
        raise TimeoutError
    return key


@lru_cache(maxsize=256)
def _usable_key(expected: str, given: tuple[str, ...], notation: str) -> Key:
    return _usable(read_key(expected, given))


def _key(expected: str | Term, given: tuple[str | Term, ...]) -> Key:
    """Only texts are remembered: equal terms may carry different assumptions."""
    texts = tuple(part for part in given if isinstance(part, str))
    if isinstance(expected, str) and len(texts) == len(given):
        return _usable_key(expected, texts, repr(current_notation()))
    return _usable(key_from(expected, given))


def _shown(form: AnswerForm) -> Printed:
    inside = formula(form.term)
    if not form.order:
        return inside
    letter = {"Θ": r"\Theta", "Ω": r"\Omega"}.get(form.order, form.order)
    plain, latex = (
        (f"{form.order}\u0303", rf"\tilde{{{letter}}}") if form.soft else (form.order, letter)
    )
    return Printed(f"{plain}({inside.text})", rf"{latex}\left({inside.latex}\right)")


def _is_solved(form: AnswerForm, key: Key) -> bool:
    """Whether what the key speaks of stands alone on one side, or is left out."""
    subject = key.subject
    if form.term.sort != BOOL:
        return not mentions(form.term, subject)
    bounds = [other_side(part, subject) for part in conjuncts(form.term)]
    return all(bound is not None and not mentions(bound, subject) for bound in bounds)


def _is_unsolved(forms: list[AnswerForm], key: Key) -> bool:
    if key.relation is None or not _is_solved(key.form, key):
        return False
    return not any(_is_solved(form, key) for form in forms)


class _Marker:
    def __init__(self, key: Key, inquiry: Inquiry, tolerance: Fraction | None) -> None:
        self.key, self.inquiry = key, inquiry
        self.judged = Matcher(key, inquiry, tolerance).judged

    def _rivals(self, form: AnswerForm, marked_down: bool) -> Iterator[tuple[AnswerForm, bool]]:
        """What else may have been meant, and whether it can only excuse the answer."""
        # The key means its usual reading, and so does an answer that is written as the key is.
        for reading in () if form.readings == self.key.form.readings else form.others:
            if marked_down or not reading.remote:
                yield form.read_as(reading), reading.remote
        for renamed in renamings(form, self.key) if marked_down else ():
            yield from ((renamed.read_as(each), each.remote) for each in renamed.readings)

    def comparison(self, form: AnswerForm) -> Comparison:
        """A verdict stands only if it is the same whatever was meant."""
        own, advice = self.judged(form)
        rivals = (
            () if own.verdict == "undecided" else self._rivals(form, own.verdict in MARKED_DOWN)
        )
        for rival, remote in rivals:
            result = self.judged(rival)[0]
            if remote and result.verdict in MARKED_DOWN:
                continue
            if result.verdict != own.verdict:
                both = f"it is {own.verdict} as read, but {result.verdict} as {_shown(rival).text}"
                right = _shown(rival) if result.verdict == "equivalent" else None
                return replace(self._said(form, in_doubt(both)), other_reading=right)
            own = replace(own, evidence="tested") if result.evidence == "tested" else own
        return self._said(form, (own, advice))

    def _said(self, form: AnswerForm, judged: Judged) -> Comparison:
        result, advice = judged
        if result.verdict == "undecided":
            detail = result.detail or "no proof was found, and no difference"
            return Comparison("undecided", None, _shown(form), _FOR_A_PERSON, detail)
        return Comparison(result.verdict, result.evidence, _shown(form), advice, result.detail)

    def _agree(self, first: AnswerForm, second: AnswerForm) -> bool:
        rival = Matcher(Key(self.key.scope, first), self.inquiry, None)
        return rival.judged(second)[0].verdict == "equivalent"

    def _may_be_right(self, aside: AnswerForm | None) -> bool:
        try:
            return aside is None or self.judged(aside)[0].verdict == "equivalent"
        except SortError:  # it is not even the same kind of thing
            return False

    def _concluded(self, chain: AnswerForm, end: AnswerForm | None) -> AnswerForm:
        """A chain of estimates stands for its last bound, if the rest is true working."""
        if end is None:
            return chain
        if self.inquiry.proof(self.key.state(chain.term, *chain.implied), QUICK, MODERATE):
            return end
        if self.judged(chain)[0].verdict not in ("equivalent", self.judged(end)[0].verdict):
            raise Unreadable("it is not clear which of its bounds is the answer")
        return chain

    def whole(self, answer: Answer) -> Comparison:
        forms = [self._concluded(form, answer.conclusions.get(form)) for form in answer.forms]
        forms = [with_the_keys_count(form, self.key) for form in forms]
        # Of some lines of working, the result is the one to show and to give advice on.
        first, *others = sorted(forms, key=lambda form: not _is_solved(form, self.key))
        comparison = self.comparison(first)
        for other in others:
            second = self.comparison(other)
            if second.verdict != comparison.verdict or not (second or self._agree(first, other)):
                both = f"{_shown(first).text} and {_shown(other).text}"
                raise Unreadable(f"it gives more than one answer: {both}")
        if comparison.verdict in MARKED_DOWN and any(map(self._may_be_right, answer.asides)):
            raise Unreadable("it is not clear which of its formulas is the answer")
        letters = self.key.form.term.free.union(*(form.term.free for form in forms))
        defaults = defaults_of(self.key.state(all_of(*(eq(x, x) for x in letters))))
        return replace(comparison, unsolved=_is_unsolved(forms, self.key), defaults=defaults)


def _rounding_in(text: str, approximate: bool) -> Fraction:
    """The largest relative error that cutting one of its numbers short can have made."""
    numbers = re.findall(r"\d*\.\d+" + r"|(?<![\d^_/])\d\d+" * approximate, text)
    digits = [int(number.replace(".", "")[:50]) for number in numbers]
    return max((Fraction(999, 1000 * (each + 1)) for each in digits if each), default=Fraction(0))


def _marked(
    key: Key, answer: str | Term, inquiry: Inquiry, tolerance: Fraction | None
) -> Comparison:
    """Decimals are exact, unless the answer says that they are not."""
    read = read_answer(answer, key)
    found = _Marker(key, inquiry, tolerance).whole(read)
    if tolerance is not None or found.verdict not in MARKED_DOWN or isinstance(answer, Term):
        return found
    approximate = bool(re.search(rf"(?i){APPROXIMATE}|\.\d{{{_A_CALCULATORS_DIGITS}}}", answer))
    error = _rounding_in(answer, approximate)
    form = with_the_keys_count(read.forms[0], key)
    if not error or Matcher(key, inquiry, error).judged(form)[0].verdict in MARKED_DOWN:
        return found
    if approximate:
        return Comparison("undecided", None, found.reading, _FOR_A_PERSON, "it may be rounded")
    return replace(found, rounded=True)


def _compared(
    key: Key, answer: str | Term, inquiry: Inquiry, tolerance: Fraction | None
) -> Comparison:
    try:
        return _marked(key, answer, inquiry, tolerance)
    except (ReadError, SortError, Unreadable) as error:
        return Comparison("unreadable", feedback=f"Your answer could not be read: {error}")
    except (TooLarge, RecursionError):
        return Comparison("undecided", feedback=_FOR_A_PERSON, detail="it is too large to work out")


def _formulas_in(answer: str, given: tuple[str, ...]) -> tuple[list[AnswerForm], Wording]:
    """Lines of working are read one by one, as only a key tells which of them is the result."""
    try:
        key = key_from(answer, given)
    except ReadError:
        wording = find(answer, scope_for(answer, given, current_notation()))
        if not wording.phrases[1:]:
            raise
        return [key_from(phrase.formula, given).form for phrase in wording.phrases], wording
    return [key.form], key.wording


def reading_of(answer: str, given: tuple[str, ...]) -> Comparison:
    """How an answer is read where there is no key. Its verdict is undecided or unreadable."""
    try:
        forms, wording = _formulas_in(answer, given)
        if wording.unknown:
            word = min(wording.unknown)
            raise Unreadable(f'"{word}" may change what it says: write the answer as one formula')
    except (ReadError, SortError, Unreadable, TooLarge, RecursionError) as error:
        return Comparison("unreadable", feedback=f"It could not be read: {error}")
    shown = [_shown(form) for form in forms]
    reading = Printed("; ".join(x.text for x in shown), r";\quad ".join(x.latex for x in shown))
    return Comparison("undecided", feedback=_SEVERAL * bool(forms[1:]), reading=reading)


def mark(
    expected: str | Term,
    answer: str | Term,
    given: tuple[str | Term, ...],
    inquiry: Inquiry,
    tolerance: Fraction | None,
) -> Comparison:
    late = Comparison("undecided", feedback=_FOR_A_PERSON, detail="time ran out", timed_out=True)
    try:
        key = _key(expected, given)
    except (ReadError, SortError, Unreadable, TooLarge) as error:
        detail = f"the key cannot be used: {error}"
        return Comparison("unreadable", feedback=_FOR_A_PERSON, detail=detail, bad_key=True)
    except TimeoutError:
        return late
    comparison = _compared(key, answer, inquiry, tolerance)
    # Any search that the clock ended might have changed the verdict.
    return replace(late, reading=comparison.reading) if inquiry.cut_short else comparison
