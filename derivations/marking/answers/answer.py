"""Which of a text's formulas are its answer, and whether its words leave them standing."""

import re
from dataclasses import dataclass, field
from fractions import Fraction

from ...kernel import normal_form
from ...terms import BOOL, INTEGER, Num, Op, Term, Var, ops, standard
from ...terms.build import conjuncts
from ..struck_out import STRUCK_OUT
from .answer_forms import AnswerForm, Key, as_read, form_if_readable, mentions, symbols
from .extraction import Unreadable, find, sides_and_signs
from .letters import COUNTERS
from .sides import bounding, bounds_along, forms_in, gloss_apart, is_new_name, sign_of
from .wording import Phrase, Wording

_ONE_COMMA = re.compile(r"(?<![\d.,])(\d{1,3}),(\d{3})(?![\d,])")  # it may be a decimal comma
_Said = list[tuple[Phrase, AnswerForm]]


@dataclass(frozen=True)
class Answer:
    forms: list[AnswerForm]  # they have to agree
    asides: list[AnswerForm | None]  # what was passed over; None for a formula that cannot be read
    conclusions: dict[AnswerForm, AnswerForm] = field(default_factory=dict)  # of chains of bounds


def _from_above(sign: Op | None) -> bool:
    return sign in (ops.LE, ops.LT)


def _directions(key: Key) -> set[bool]:
    """Whether the key bounds from above. It is empty if the key is no bound."""
    if key.relation is not None and key.relation.op in ops.ORDERS:
        return {_from_above(key.relation.op)}
    if key.form.order:
        return {key.form.order != "Ω"}
    signs = (sign for phrase in key.wording.phrases for sign in phrase.signs)
    return {_from_above(sign_of(sign, key)) for sign in signs}


def _check_factor(phrase: Phrase, trends: frozenset[str], key: Key) -> None:
    """A bare factor is one of growth. "4 more" is no factor, and "4 times" is no count."""
    own = key.wording
    as_factor = not own.trends or any(each.factor for each in own.phrases)
    if trends and (trends != (own.trends or {"growth"}) or phrase.factor != as_factor):
        raise Unreadable("its words speak of a change that may not be the one asked for")
    counted = not key.wanted.free.isdisjoint((standard.n, standard.N))
    if phrase.factor and (counted or key.form.term.op in ops.ORDERS):
        raise Unreadable("it gives a factor, and it is not clear of what")


def _check_topic(phrase: Phrase, key: Key) -> None:
    """A bare factor is that of a count, unless the key's own words say otherwise."""
    counted = isinstance(key.subject, Var) and key.subject.sort == INTEGER
    if phrase.topic == "measure":
        agrees = not (counted or phrase.factor)
    else:
        agrees = counted or key.subject is None or not phrase.topic
    if not agrees and all(own.topic != phrase.topic for own in key.wording.phrases):
        raise Unreadable("its words speak of another quantity than the one asked for")
    if phrase.role == "asserted" and not phrase.signs and key.excludes_an_equation:
        raise Unreadable("its words give a value, where a bound is asked for")


def _check_chance(phrase: Phrase, key: Key) -> None:
    form = form_if_readable(sides_and_signs(phrase.formula)[0][-1], key.scope)
    if form is not None and isinstance(form.term, Num):
        usual = form.term.value > Fraction(1, 2) and standard.delta not in key.form.term.free
    else:
        usual = form is not None and normal_form(form.term) is normal_form(1 - standard.delta)
    if not usual:
        raise Unreadable(f"{phrase.formula} may not be the probability that is asked for")


def _as_worded(phrase: Phrase, form: AnswerForm, wording: Wording, key: Key) -> AnswerForm:
    _check_factor(phrase, wording.trends, key)
    if form.term.sort != BOOL or not sides_and_signs(phrase.formula)[0][0]:
        _check_topic(phrase, key)
    if phrase.order and not (key.form.order or form.order):
        raise Unreadable("its words give only an order of growth")
    signs = [sign_of(sign, key) for sign in phrase.signs]
    if not _directions(key).issuperset(map(_from_above, signs)):
        raise Unreadable("its words make a bound of it that may not be the one asked for")
    relation = key.relation
    if not signs or relation is None or relation.op not in ops.ORDERS:
        return form
    if form.order or form.term.sort == BOOL:
        return form
    loose = [relation.op] if signs[0] in (ops.LT, ops.GT) else []  # "more than" may mean ≥
    return bounding(relation.args[0], form, signs[0], *loose)


def _is_given(phrase: Phrase, key: Key) -> bool:
    form = form_if_readable(phrase.formula, key.scope)
    if form is None or form.term.sort != BOOL:
        return False
    known = {normal_form(p) for each in key.state(form.term).hypotheses for p in conjuncts(each)}
    return known.issuperset(map(normal_form, conjuncts(form.term)))


def _check_premise(phrase: Phrase, forms: list[AnswerForm], key: Key) -> None:
    """A condition may be passed over only if it has no bearing on the problem or the answer."""
    premise = form_if_readable(phrase.formula, key.scope)
    terms = [key.form.term, *(form.term for form in forms)]
    terms += key.state(ops.TRUE(), *(ops.EQ(v, v) for term in terms for v in term.free)).hypotheses
    if premise is None or any(symbols(premise.term) & symbols(term) for term in terms):
        raise Unreadable(f"it holds only under a condition of its own: {phrase.formula}")


def _is_mention(phrase: Phrase, form: AnswerForm, key: Key) -> bool:
    """A lone symbol in a sentence is only spoken of."""
    if form.order or phrase.relation or phrase.boxed:
        return False
    return form.term == key.subject or (
        isinstance(form.term, Var) and phrase.role != "asserted" and not phrase.factor
    )


def _bounds_the_subject(phrase: Phrase, key: Key) -> bool:
    form = form_if_readable(phrase.formula, key.scope)
    return form is not None and form.term.op in ops.ORDERS and mentions(form.term, key.subject)


def _said(phrases: list[Phrase], key: Key) -> _Said:
    found = ((phrase, form) for phrase in phrases for form in forms_in(phrase.formula, key))
    return [(phrase, form) for phrase, form in found if form.term not in key.scope.given]


def _put_forward(phrases: list[Phrase], wording: Wording, key: Key) -> _Said:
    if wording.alternatives:  # neither of two guesses outranks the other
        return _said([phrase for phrase in phrases if phrase.role != "setting"], key)
    if boxed := [phrase for phrase in phrases if phrase.boxed]:
        return _said(boxed, key)
    plain = [
        phrase
        for phrase in phrases
        if phrase.role == "asserted"
        or (phrase.role == "plain" and (len(phrases) == 1 or not is_new_name(phrase.formula, key)))
    ]
    said = _said(plain, key)
    proper = [(phrase, form) for phrase, form in said if not _is_mention(phrase, form, key)]
    premises = [phrase for phrase in phrases if phrase.role == "premise"]
    # "Setting 2exp(−2nε²) ≤ δ gives n ≥ …" says one thing twice.
    working = [phrase for phrase in premises if _bounds_the_subject(phrase, key)]
    return (
        proper + _said(working, key)
        or _said(premises if key.subject is not None or len(phrases) == 1 else [], key)
        or [
            (phrase, form)
            for phrase, form in said
            if form.term != key.subject and (len(phrases) == 1 or form.term.free <= key.wanted.free)
        ]
    )


def _aside(phrase: Phrase, key: Key) -> list[AnswerForm | None]:
    if form_if_readable(phrase.formula, key.scope) is None:
        return [None]
    value = form_if_readable(sides_and_signs(phrase.formula)[0][-1], key.scope)
    bare = [value] if value and key.subject is None and key.form.term.sort != BOOL else []
    return [form for form in (*forms_in(phrase.formula, key), *bare) if form.term != key.subject]


def _unglossed(phrase: Phrase, key: Key) -> list[AnswerForm]:
    """A number in brackets beside a formula is a second answer, so the two have to agree."""
    parts = gloss_apart(phrase.formula, key)
    numbered = any(re.fullmatch(r"[(\[][^A-Za-zα-ωϵ]*[)\]]", part) for part in parts)
    return [form for part in parts for form in forms_in(part, key)] if numbered else []


def _within(phrase: Phrase, key: Key) -> list[AnswerForm | None]:
    """What else it may put forward: a rounded value, an earlier bound, or all but a gloss."""
    sides, signs = sides_and_signs(phrase.formula)
    parts = sides[signs.index("≈") + 1 :] if "≈" in signs else []
    if glossed := gloss_apart(phrase.formula, key):
        parts += [sides_and_signs(part)[0][-1] for part in (phrase.formula, *glossed)]
    forms = (form_if_readable(part, key.scope) for part in parts)
    return [*forms, *bounds_along(phrase.formula, key)]


def read_answer(answer: str | Term, key: Key) -> Answer:
    """Raises ReadError, SortError or Unreadable."""
    if isinstance(answer, Term):
        return Answer([AnswerForm(as_read(answer, key.scope))], [])
    plain = "\n" not in answer.strip() and not STRUCK_OUT.search(answer)
    if plain and key.form.term.sort == BOOL and key.subject is None:  # its "⟹" may be no "hence"
        whole = form_if_readable(answer.strip(), key.scope)
        if whole is not None and whole.term.op is key.form.term.op:
            return Answer([whole], [])
    wording = find(answer, key.scope)
    if wording.phrases and wording.unknown != key.wording.unknown:
        word = next((each for each in wording.unknown if each not in key.wording.unknown), None)
        words = "its words" if word is None else f'"{word}"'
        raise Unreadable(f"{words} may change what it says: write the answer as one formula")
    phrases = [
        phrase
        for phrase in wording.phrases
        if not (phrase.role in ("premise", "reason") and _is_given(phrase, key))
    ]
    said = _put_forward(phrases, wording, key)
    if not said:
        raise Unreadable("no formula or number was found in it")
    forms = [
        _as_worded(phrase, each, wording, key)
        for phrase, form in said
        for each in _unglossed(phrase, key) or [form]
    ]
    rest = [phrase for phrase in phrases if all(phrase is not chosen for chosen, _ in said)]
    for phrase in rest:
        if phrase.role == "premise":
            _check_premise(phrase, forms, key)
        elif phrase.chance:
            _check_chance(phrase, key)
        elif phrase.role == "plain" and any(chosen.factor for chosen, _ in said):
            named = form_if_readable(phrase.formula, key.scope)
            if named and isinstance(named.term, Var) and named.term not in COUNTERS:
                raise Unreadable(f"it may give the factor by which {phrase.formula} changes")
    working = any(phrase.boxed for phrase, _ in said)
    asides = [] if working else [form for phrase in rest for form in _aside(phrase, key)]
    for units, thousandths in _ONE_COMMA.findall(answer):
        asides.append(AnswerForm(Num(Fraction(f"{units}.{thousandths}"))))
    asides += [form for phrase, _ in said for form in _within(phrase, key)]
    ends = {form: end for phrase, form in said for end in bounds_along(phrase.formula, key)[-1:]}
    return Answer(list(dict.fromkeys(forms)), asides, ends)
