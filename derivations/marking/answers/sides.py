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
_ACCENT = r"(?:\\(?:hat|bar|tilde) ?)?\{?\\?"
_NAME = re.compile(rf"{_ACCENT}[^\W\d_]+\}}?{_DECORATIONS}")
# One letter, as in n(ε/2). With a sum in the brackets it would be a product.
_CALL = re.compile(rf"[A-Za-z]{_DECORATIONS}\([^()+−-]+\)")
# A ratio is one of growth only with the new value above the old.
_NEW = r"([A-Za-z])(?:['′]|\^prime|_(?:new|after|2|1(?=.*_0))|\((\w+)/\d+\))"
_OLD = r"\1(?:_(?:old|before|[01])|\(\2\))?"
_GROWTH_RATIO = re.compile(f"{_NEW}/{_OLD}")
_PARAMETER = re.compile(rf"{_ACCENT}(?:(?:var)?eps|gamma|delta|[εϵγδ])")
_VALUE_FUNCTION = re.compile(rf"{_ACCENT}[QV]")
_BRACKETED_END = re.compile(r"(.*\S)\s+([(\[](?:[^()]|\((?:[^()]|\([^()]*\))*\))*[)\]])", re.S)
_NUMBERED_START = re.compile(r"([(\[]\d+[)\]])\s+(.+)", re.S)
_INTERVAL = re.compile(r"(?:\\left)?[(\[][^,]+,[^,]+[)\]]")


def _is_growth_ratio(written: str) -> bool:
    slashed = re.sub(r"^\\[dt]?frac(\{.*\})(\{.*\})$", r"\1/\2", written)
    return bool(_GROWTH_RATIO.fullmatch(re.sub(r"\\(?:text\w*|mathrm)|[\\{} ]", "", slashed)))


def _suggests_another_thing(name: str, key: Key) -> bool:
    """As ε does for a bare number, Q̂ for a norm, and n_max for a lower bound."""
    if key.subject is None:
        return not key.wanted.free and bool(_PARAMETER.match(name))
    from_above = key.relation is not None and key.relation.op in (ops.LE, ops.LT)
    opposite = re.search("min|low" if from_above else "max|up", name)
    return bool(opposite or _PARAMETER.match(name) or _VALUE_FUNCTION.match(name))


def is_new_name(written: str, key: Key) -> bool:
    """Whether it is a name that the problem has no meaning for: m, N′/N, n(ε), or none at all."""
    if _suggests_another_thing(written, key):
        return False
    form = form_if_readable(written, key.scope)
    if form is None and (not written or _NAME.fullmatch(written)):
        return True
    meaningful = form is not None and is_compound(form.term)
    return not meaningful and (bool(_CALL.fullmatch(written)) or _is_growth_ratio(written))


def _is_quantity(term: Term) -> bool:
    """Whether it stands for one thing, as a symbol, an entry or a norm does."""
    if term.op is ops.ABS:
        return is_compound(term.args[0])
    operated = term.op in (*ARITHMETIC, ops.NEG, ops.POW, ops.SQRT, ops.LOG, ops.EXP)
    return isinstance(term, Var) or term.op is ops.SIZE or (is_compound(term) and not operated)


def _names_the_answer(written: str, key: Key) -> bool:
    if key.excludes_an_equation:
        return False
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
                fixed |= key.subject is None and _suggests_another_thing(parts[0], key)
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
    if is_new_name(left, key):
        return [order]
    form = read_form(left, key.scope)
    if _is_quantity(form.term) and not mentions(order.term, form.term):
        return [order]
    return [order, replace(form, order=order.order, soft=order.soft)]


def gloss_apart(formula: str, key: Key) -> list[str]:
    """The formula and a bracket that stands apart from it, which may be a factor, a gloss or the
    number of an equation. Nothing, if it has no such bracket."""
    found = _BRACKETED_END.fullmatch(formula) or _NUMBERED_START.fullmatch(formula)
    parts = list(found.groups()) if found else []
    ends = (sides_and_signs(part)[0][-1] for part in parts)
    return parts if all(form_if_readable(end, key.scope) for end in ends) else []


def bounds_along(formula: str, key: Key) -> list[AnswerForm]:
    """For a chain of estimates x ≤ a ≤ b, the bounds x ≤ a and x ≤ b."""
    sides, signs = sides_and_signs(formula)
    unequal = [sign for sign in signs if sign not in "=≈"]
    if len(unequal) < 2 or key.form.term.op not in ops.ORDERS:
        return []
    if len({sign_of(sign, key) in (ops.LE, ops.LT) for sign in unequal}) > 1:
        return []
    terms = [read_form(side, key.scope).term for side in sides]
    at = terms.index(key.subject) if key.subject in terms else 0
    if at == len(sides) - 1:
        chain = [f"{side} {unequal[0]} {sides[at]}" for side in sides[-2::-1]]
    else:
        chain = [f"{sides[at]} {unequal[-1]} {side}" for side in sides[at + 1 :]]
    return [read_form(bound, key.scope) for bound in chain] if len(chain) > 1 else []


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
