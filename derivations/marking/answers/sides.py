"""What a formula with signs puts forward. Its left side is dropped only if it is a mere name."""

import re
from dataclasses import replace

from ...syntax import latex
from ...terms import Op, Term, Var, ops
from ...terms.nodes import level
from .answer_forms import (
    ARITHMETIC,
    GROWTH,
    SUMS,
    AnswerForm,
    Key,
    form_if_readable,
    is_compound,
    mentions,
    read_form,
    symbols,
)
from .extraction import Unreadable, sides_and_signs
from .letters import COUNTERS

_SUBSCRIPT = r"_(?:\\text\w*\{[^{}]*\}|\\?[^\W_]+|\{(?:[^{}]|\{[^{}]*\})*\})"
_MARK = r"\^\{?(?:\*|\\(?:star|ast|prime|pi))\}?|['′*]"
_DECORATIONS = f"(?:{_SUBSCRIPT}|{_MARK})*"
_NAME = re.compile(rf"(?:\\(?:hat|bar|tilde) ?)?\{{?\\?[^\W\d_]+\}}?{_DECORATIONS}")
# One letter, as in N′ or n(ε/2). With a sum in the brackets it would be a product.
_CALL = rf"([A-Za-z]){_DECORATIONS}(?:\([^()+−-]+\))?"
_SAME_LETTER = _CALL.replace("([A-Za-z])", r"\1")
_DERIVED_NAMES = [
    re.compile(rf"{_CALL}(?<=\))"),
    re.compile(rf"{_CALL} ?/ ?{_SAME_LETTER}"),
    re.compile(rf"\\[dt]?frac\{{{_CALL}\}}\{{{_SAME_LETTER}\}}"),
]
_INTERVAL = re.compile(r"(?:\\left)?[(\[][^,]+,[^,]+[)\]]")


def is_new_name(written: str, key: Key) -> bool:
    """Whether it is a name that the problem has no meaning for: m, N′/N, n(ε), or none at all."""
    form = form_if_readable(written, key.scope)
    if form is None and (not written or _NAME.fullmatch(written)):
        return True
    meaningful = form is not None and is_compound(form.term)
    return not meaningful and any(name.fullmatch(written) for name in _DERIVED_NAMES)


def _is_quantity(term: Term) -> bool:
    """Whether it stands for one thing, as a symbol, an entry or a norm does."""
    if term.op is ops.ABS:
        return is_compound(term.args[0])
    operated = term.op in (*ARITHMETIC, ops.NEG, ops.POW, ops.SQRT, ops.LOG, ops.EXP)
    return isinstance(term, Var) or term.op is ops.SIZE or (is_compound(term) and not operated)


def _names_the_answer(written: str, key: Key) -> bool:
    if is_new_name(written, key):
        return True
    term = read_form(written, key.scope).term
    if key.subject is not None:
        return isinstance(term, Var) and term == key.subject
    apart = term not in (*key.wanted.subterms(), *symbols(key.wanted))
    return _is_quantity(term) and apart and (isinstance(term, Var) or term.sort.is_scalar)


def _unrounded(sides: list[str], signs: list[str]) -> list[str]:
    """The values in `a = b ≈ 1.6`."""
    return sides[: signs.index("≈") + 1] if "≈" in signs else sides


def _equation(sides: list[str], signs: list[str], key: Key) -> list[AnswerForm]:
    scope = key.scope
    for parts, links in ((sides, signs), (sides[::-1], signs[::-1])):
        if _names_the_answer(parts[0], key):
            rest = _unrounded(sides[1:], signs[1:]) if parts is sides else sides[:-1]
            forms = [read_form(side, scope) for side in rest]
            name = form_if_readable(parts[0], scope)
            if name is None:
                return forms
            if not any(mentions(form.term, name.term) for form in forms):
                fixed = any(each.op is ops.EQ and name.term in each.args for each in scope.given)
                return [replace(form, equated=name.term) for form in forms] if fixed else forms
            if links != ["="]:
                raise Unreadable(f"{parts[0]} stands on both sides of it")
    first, *values = (read_form(side, scope) for side in _unrounded(sides, signs))
    if key.subject is None:
        if values and (first.term.sort.is_array or first.term.op in SUMS):
            return [replace(value, equated=first.term) for value in values]
        return [first, *values]
    spoken_of = any(mentions(form.term, key.subject) for form in (first, *values))
    quantity = _is_quantity(first.term) and not isinstance(first.term, Var)
    identity = key.form.term.op is ops.EQ and first.term.free
    if values and (spoken_of or quantity or identity or first.term in COUNTERS):
        return [read_form(f"{sides[0]} = {side}", scope) for side in _unrounded(sides, signs)[1:]]
    return [first, *values]


def bounding(subject: Term, bound: AnswerForm, *signs: Op) -> AnswerForm:
    """The statement that a bare bound stands for, with a reading for each sign."""
    return bound.read_as(
        *(
            each._replace(term=sign(*level(subject, each.term)))
            for sign in signs
            for each in bound.readings
        )
    )


def sign_of(written: str, key: Key) -> Op:
    sign = key.scope.read(f"0 {written} 1").op
    assert sign is not None
    return sign


def _order(sides: list[str], member: str, key: Key) -> list[AnswerForm]:
    """In `log(2/δ)/ε² = O(…)`, the left side has to be of that order too."""
    left, order = sides[0] if len(sides) > 1 else member, read_form(sides[-1], key.scope)
    if is_new_name(left, key) or _is_quantity((form := read_form(left, key.scope)).term):
        return [order]
    return [order, replace(form, order=order.order, soft=order.soft)]


def forms_in(formula: str, key: Key) -> list[AnswerForm]:
    """What a formula asserts. A chain asserts several things, which have to agree."""
    (sides, signs), scope = sides_and_signs(formula), key.scope
    unequal = [at for at, sign in enumerate(signs) if sign not in "=≈"]
    if len(unequal) < 2 and (order := GROWTH.match(sides[-1])):
        return _order(sides, order["member"] or "", key)
    if not signs and isinstance(key.subject, Var) and _INTERVAL.fullmatch(formula):
        interval = form_if_readable(rf"{latex(key.subject)} \in {formula}", scope)
        return [interval or read_form(formula, scope)]
    if not signs or len(unequal) > 1:
        return [read_form(formula, scope)]
    if not unequal:
        whole = form_if_readable(formula, scope) if signs == ["="] else None
        return [whole] if whole and whole.term in scope.given else _equation(sides, signs, key)
    (at,) = unequal
    left, rights = sides[0], _unrounded(sides[at + 1 :], signs[at + 1 :])
    if key.relation is not None and is_new_name(left, key):  # as in "error ≤ 2ε"
        subject, sign = key.relation.args[0], sign_of(signs[at], key)
        return [bounding(subject, read_form(right, scope), sign) for right in rights]
    return [read_form(f"{left} {signs[at]} {right}", scope) for right in rights]
