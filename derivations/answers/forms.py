"""What a key and an answer say: a value, a statement, or an order of growth."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from ..syntax import ReadError, Reading, Scope
from ..terms import INTEGER, SortError, Statement, Term, Var, conditions, ops
from ..terms.nodes import level
from .extraction import Unreadable, closing, find, sides_and_signs

ORDERS = (ops.LE, ops.LT, ops.GE, ops.GT)
FLIPPED = {ops.LE: ops.GE, ops.LT: ops.GT, ops.GE: ops.LE, ops.GT: ops.LT, ops.EQ: ops.EQ}
_ORDER = re.compile(
    r"(?:[^()]*\\in\s*)?(?P<head>(?:\\(?:widetilde|tilde|mathcal|mathrm|cal|operatorname)|[{\s~]"
    r"|[bB]ig-?)*(?P<letter>[OÕ𝒪ΘΩ]|\\?Theta|\\?Omega)[}\s\u0303~]*)(?:\\(?:left|[bB]igg?l?))?\s*\("
)
_TIMES = r"(?:x|X|×|\\times)"
_MULTIPLE = re.compile(rf"([\d\s./^{{}}()]+?)\s*{_TIMES}|{_TIMES}\s*([\d.]+)|(.*?)\s*(?:×|\\times)")
_NAME = re.compile(r"\\?[^\W\d_]+(?:[_^](?:\\?[^\W_]+|\*|\{(?:[^{}]|\{[^{}]*\})*\})|['′*])*")


@dataclass(frozen=True)
class Form:
    """`order` is "" for an exact formula, or O, Θ or Ω, with `soft` for a tilde over it."""

    term: Term
    implied: tuple[Term, ...] = ()
    order: str = ""
    soft: bool = False
    others: tuple[Reading, ...] = ()  # the other readings of its slashes


@dataclass(frozen=True)
class Key:
    scope: Scope
    form: Form

    @property
    def relation(self) -> Term | None:
        """The key with what it speaks of on the left, if it is one equation or inequality."""
        return oriented(self.form.term) if self.form.term.op in FLIPPED else None

    def state(self, claim: Term, *given: Term) -> Statement:
        """The claim on the key's domain: wherever the givens hold and the key is defined."""
        domain = (*self.form.implied, *conditions(self.form.term))
        return self.scope.state(Reading(claim, (*domain, *given)))


def is_compound(term: Term) -> bool:
    """Whether it is a quantity of its own, as a norm is, and no arithmetic on numbers."""
    arrays = any(part.sort.is_array for part in term.subterms() if part.op is not ops.FILL)
    return arrays or term.op in (ops.ABS, ops.PROBABILITY, ops.EXPECTATION, ops.APPLY)


def oriented(relation: Term) -> Term:
    left, right = relation.args

    def rank(side: Term) -> int:
        if is_compound(side) and side.op not in (ops.MUL, ops.DIV, ops.ADD, ops.FILL):
            return 2
        return isinstance(side, Var)

    if relation.op is not None and rank(right) > rank(left) and not is_compound(left):
        named = isinstance(left, Var) and left.sort == INTEGER
        return relation if named else FLIPPED[relation.op](right, left)
    return relation


def _form(written: str, scope: Scope) -> Form:
    order = _ORDER.match(written)
    if order and closing(written, order.end() - 1) == len(written) - 1:
        inside = re.sub(r"\\(?:right|[bB]igg?r?)\s*$", "", written[order.end() : -1])
        letter = {"Theta": "Θ", "Θ": "Θ", "Omega": "Ω", "Ω": "Ω"}.get(order["letter"].strip("\\"))
        soft = re.search("tilde|[~Õ\u0303]", order["head"]) is not None
        return replace(_form(inside, scope), order=letter or "O", soft=soft)
    multiple = _MULTIPLE.fullmatch(written)
    if multiple and not any(v.name in "xX" and v.name in written for v in scope.variables):
        written = next(filter(None, multiple.groups()), written)
    first, *others = scope.readings(written)
    return Form(first.term, first.implied, others=tuple(others))


def _optional(written: str, scope: Scope) -> Form | None:
    with suppress(ReadError):
        return _form(written, scope)
    return None


@lru_cache(maxsize=256)
def read_key(expected: str, given: tuple[str, ...]) -> Key:
    """Raises ReadError or Unreadable."""
    scope = Scope(given)
    try:
        return Key(scope, _form(expected.strip(), scope))
    except ReadError:
        ranks = find(expected, scope).ranks
        if not ranks or len(ranks[0]) > 1:
            raise
    sides, signs = sides_and_signs(ranks[0][0])
    named = signs == ["="] and _optional(sides[0], scope) is None
    return Key(scope, _form(sides[-1] if named or _ORDER.match(sides[-1]) else ranks[0][0], scope))


def _values(sides: list[str], signs: list[str], key: Key) -> list[Form]:
    """The values in `x = a = b ≈ 1.6`, of which the name and the rounding are not part."""
    scope, first = key.scope, _optional(sides[0], key.scope)
    if first is None or (first.term.free and signs[0] == "="):
        last = _optional(sides[-1], scope)
        named_last = last and isinstance(last.term, Var) and last.term not in key.form.term.free
        if first and named_last and not isinstance(first.term, Var):
            sides, signs = sides[:-1], signs[:-1]
        else:
            sides, signs = sides[1:], signs[1:]
    elif isinstance(first.term, Var):
        sides, signs = sides[1:], signs[1:]
    exact = sides[: signs.index("≈") + 1] if "≈" in signs else sides
    return [_form(side, scope) for side in exact]


def _forms(formula: str, key: Key) -> list[Form]:
    """What a formula asserts. A chain asserts several things, which have to agree."""
    (sides, signs), scope, relation = sides_and_signs(formula), key.scope, key.relation
    unequal = [at for at, sign in enumerate(signs) if sign not in "=≈"]
    if not signs or len(unequal) > 1:
        return [_form(formula, scope)]
    if _ORDER.match(sides[-1]):
        return [_form(sides[-1], scope)]
    if not unequal:
        whole = _optional(formula, scope) if signs == ["="] else None
        if whole and whole.term in scope.given:
            return [whole]
        if whole and relation is not None and whole.term.args[0] != relation.args[0]:
            subject = relation.args[0]
            if relation.op is ops.EQ or subject in whole.term.subterms():
                return [whole]
        return _values(sides, signs, key)
    (at,) = unequal
    left, after = sides[0], signs[at + 1 :]
    rights = sides[at + 1 :][: after.index("≈") + 1 if "≈" in after else None]
    unnamed = not left or (_NAME.fullmatch(left) and _optional(left, scope) is None)
    if unnamed and relation is not None:  # as in "error ≤ 2ε"
        sign = scope.read(f"0 {signs[at]} 1").op
        assert sign is not None
        bounds = [_form(right, scope) for right in rights]
        return [Form(sign(*level(relation.args[0], b.term)), b.implied) for b in bounds]
    return [_form(f"{left} {signs[at]} {right}", scope) for right in rights]


def read_answer(answer: str, key: Key) -> list[Form]:
    """Everything that the text puts forward as its answer. Raises ReadError or Unreadable."""
    found, relation = find(answer, key.scope), key.relation
    subject, wanted = (None, key.form.term) if relation is None else relation.args
    mentions: list[Form] = []
    for rank in found.ranks:
        try:
            forms = [form for formula in rank for form in _forms(formula, key)]
        except SortError as error:
            raise Unreadable(str(error)) from None
        forms = [form for form in forms if form.term not in key.scope.given]
        # A lone symbol in a sentence is only spoken of, unless it could be the answer.
        named = [
            form
            for form in forms
            if not form.order and (isinstance(form.term, Var) or form.term == subject)
        ]
        likely = [form for form in named if form.term != subject and form.term.free <= wanted.free]
        proper = [form for form in forms if form not in named]
        lower = found.ranks[found.ranks.index(rank) + 1 :]
        if likely and not proper and any(re.search(r"[^\W\d]", f) for each in lower for f in each):
            raise Unreadable("it is not clear which of its formulas is the answer")
        if proper or likely:
            return proper + likely if found.alternatives or not proper else proper
        mentions += named
    if len(mentions) == 1 and len(answer.split()) == 1:
        return mentions
    raise Unreadable("no formula or number was found in it")
