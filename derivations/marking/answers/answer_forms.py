"""What a formula says: a value, a statement, or an order of growth. And the key, which is one."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache

from ...syntax import ReadError, Reading, Scope
from ...syntax.printing import current_notation
from ...syntax.scope import scope_for
from ...terms import INTEGER, App, Statement, Term, Var, conditions, mdp, ops, substitute
from ...terms.build import conjuncts, size
from ...terms.wholeness import as_real
from .extraction import closing, find, sides_and_signs
from .wording import Wording

FLIPPED = ops.REVERSED | {ops.EQ: ops.EQ}
ARITHMETIC = (ops.MUL, ops.DIV, ops.ADD, ops.FILL)
SUMS = (ops.SUM_RANGE, ops.SERIES, ops.PRODUCT_RANGE, ops.LIMIT)
GROWTH = re.compile(
    r"(?:(?P<member>[^()]*?)\s*\\in\s*)?"
    r"(?P<head>(?:\\(?:widetilde|tilde|mathcal|mathrm|cal|operatorname)|[{\s~]"
    r"|[bB]ig-?)*(?P<letter>[OÕ𝒪ΘΩ]|\\?Theta|\\?Omega)[}\s\u0303~]*)(?:\\(?:left|[bB]igg?l?))?\s*\("
)
_SIZES = {Var(each.name, INTEGER): size(each) for each in (mdp.S, mdp.A)}


@dataclass(frozen=True)
class AnswerForm:
    """`order` is "" for an exact formula, or O, Θ or Ω, with `soft` for a tilde over it."""

    term: Term
    implied: tuple[Term, ...] = ()
    order: str = ""
    soft: bool = False
    others: tuple[Reading, ...] = ()  # what else it may mean
    equated: Term | None = None  # a left side with a value of its own, which has to be this one

    @property
    def readings(self) -> tuple[Reading, ...]:
        return (Reading(self.term, self.implied), *self.others)

    def changed(self, change: Callable[[Term], Term]) -> "AnswerForm":
        return self.read_as(
            *(
                Reading(change(each.term), tuple(map(change, each.implied)), each.remote)
                for each in self.readings
            )
        )

    def read_as(self, *readings: Reading) -> "AnswerForm":
        first, *others = dict.fromkeys(readings)
        return replace(self, term=first.term, implied=first.implied, others=tuple(others))


@dataclass(frozen=True)
class Key:
    scope: Scope
    form: AnswerForm
    wording: Wording = field(default_factory=Wording)

    @property
    def relation(self) -> Term | None:
        """The key with what it speaks of on the left, if it is one equation or inequality."""
        return oriented(self.form.term) if self.form.term.op in FLIPPED else None

    @property
    def subject(self) -> Term | None:
        """What it speaks of: the left side of its relation, or x in a ≤ x ≤ b."""
        if self.relation is not None:
            return self.relation.args[0]
        first, *rest = conjuncts(self.form.term)
        shared = [side for side in first.args if rest and all(side in each.args for each in rest)]
        return shared[0] if len(shared) == 1 and first.op in ops.ORDERS else None

    @property
    def whole(self) -> Term:
        return self.form.term if self.relation is None else self.relation

    @property
    def wanted(self) -> Term:
        """Its value, or its bound."""
        return self.form.term if self.relation is None else self.relation.args[1]

    @property
    def is_solved_for_a_symbol(self) -> bool:
        named = self.relation is not None and isinstance(self.subject, Var)
        return named and self.subject not in self.wanted.free

    @property
    def excludes_an_equation(self) -> bool:
        """n = 185 is a way to say n ≥ 185, but γ = 1/2 is none to say γ > 1/2."""
        if not isinstance(self.subject, Var) or self.form.term.op not in ops.ORDERS:
            return False
        fixed = self.subject.sort != INTEGER and not self.wanted.free
        return fixed or self.form.term.op in (ops.LT, ops.GT)

    def state(self, claim: Term, *given: Term) -> Statement:
        """The claim on the key's domain: wherever the givens hold and the key is defined."""
        domain = (*self.form.implied, *conditions(self.form.term))
        return self.scope.state(Reading(claim, (*domain, *given)))


def symbols(term: Term) -> set[Term]:
    """Its variables, and the sizes such as |S|."""
    sets = [
        part.over[0] for part in term.subterms() if isinstance(part, App) and part.op is ops.SIZE
    ]
    return {*term.free, *(size(index) for whole in sets for index in whole.parts or [whole])}


def mentions(term: Term, part: Term | None) -> bool:
    return any(each == part for each in term.subterms())


def is_compound(term: Term) -> bool:
    """Whether it is a quantity of its own, as a norm is, and no arithmetic on numbers."""
    arrays = any(part.sort.is_array for part in term.subterms() if part.op is not ops.FILL)
    return arrays or term.op in (ops.ABS, ops.PROBABILITY, ops.EXPECTATION, ops.APPLY)


def oriented(relation: Term) -> Term:
    left, right = relation.args

    def rank(side: Term) -> int:
        if is_compound(side) and side.op not in ARITHMETIC:
            return 3
        return 2 if isinstance(side, Var) else side.op in SUMS

    spread = right.op is not ops.FILL and left.op is ops.FILL
    if relation.op is not None and (spread or (rank(right) > rank(left) and not is_compound(left))):
        named = isinstance(left, Var) and left.sort == INTEGER
        return relation if named else FLIPPED[relation.op](right, left)
    return relation


def _exact_form(written: str, scope: Scope) -> AnswerForm:
    first, *others = scope.readings(written)
    return AnswerForm(first.term, first.implied, others=tuple(others))


def _with_sizes(written: str, scope: Scope) -> AnswerForm:
    """Where S and A cannot be the sets, they are their sizes."""
    try:
        return _exact_form(written, scope)
    except ReadError:
        sizes = {name: value for name, value in _SIZES.items() if name not in scope.variables}
        with suppress(ReadError):
            lenient = scope.copy()
            lenient.declare(*sizes)
            return _exact_form(written, lenient).changed(lambda term: substitute(term, sizes))
        raise


def read_form(written: str, scope: Scope) -> AnswerForm:
    order = GROWTH.match(written)
    if order and closing(written, order.end() - 1) == len(written) - 1:
        inside = re.sub(r"\\(?:right|[bB]igg?r?)\s*$", "", written[order.end() : -1])
        letter = {"Theta": "Θ", "Θ": "Θ", "Omega": "Ω", "Ω": "Ω"}.get(order["letter"].strip("\\"))
        soft = re.search("tilde|[~Õ\u0303]", order["head"]) is not None
        return replace(read_form(inside, scope), order=letter or "O", soft=soft)
    return _with_sizes(written, scope)


def as_read(term: Term, scope: Scope) -> Term:
    """With the scope's own variable for each letter that it has found to be real."""
    real = {
        each for each in term.free if each.sort == INTEGER and Var(each.name) in scope.variables
    }
    return as_real(term, real)


def form_if_readable(written: str, scope: Scope) -> AnswerForm | None:
    with suppress(ReadError):
        return read_form(written, scope)
    return None


def _is_a_symbol(written: str, scope: Scope) -> bool:
    form = form_if_readable(written, scope)
    return form is not None and not form.order and isinstance(form.term, Var)


def key_from(expected: str | Term, given: tuple[str | Term, ...]) -> Key:
    """Raises ReadError or Unreadable."""
    scope = scope_for(expected, given, current_notation())
    scope.settle(expected)
    if isinstance(expected, Term):
        return Key(scope, AnswerForm(as_read(expected, scope)))
    try:
        return Key(scope, read_form(expected.strip(), scope))
    except ReadError:
        wording = find(expected, scope)
        phrases = [phrase for phrase in wording.phrases if phrase.role != "setting"]
        proper = [phrase for phrase in phrases if not _is_a_symbol(phrase.formula, scope)]
        phrases = proper or phrases
        first = min((phrase.prominence for phrase in phrases), default=None)
        chosen = {phrase.formula: phrase for phrase in phrases if phrase.prominence == first}
        if len(chosen) != 1:
            raise
    (phrase,) = chosen.values()
    sides, signs = sides_and_signs(phrase.formula)
    named = signs == ["="] and form_if_readable(sides[0], scope) is None
    written = sides[-1] if named or GROWTH.match(sides[-1]) else phrase.formula
    scope.settle(written)
    return Key(scope, read_form(written, scope), replace(wording, phrases=(phrase,)))


@lru_cache(maxsize=256)
def _remembered(expected: str, given: tuple[str, ...], notation: str) -> Key:
    return key_from(expected, given)


def read_key(expected: str, given: tuple[str, ...]) -> Key:
    """In the letters that `written_in` has set."""
    return _remembered(expected, given, repr(current_notation()))
