"""One reading of one formula against the key."""

from dataclasses import replace
from fractions import Fraction

from ...judge.explanation import formula
from ...judge.inquiry import Inquiry
from ...kernel import normal_form
from ...tactics.automatic import QUICK
from ...terms import BOOL, Term, Var, ops
from ...terms.nodes import level
from . import hints
from .answer_forms import FLIPPED, AnswerForm, Key, is_compound, mentions, oriented
from .comparison import Evidence
from .exact_answers import Match, bound_on, compare_statements, compare_values, within
from .orders import compare_orders
from .quantities import comparable, for_all_entries, is_another_identity, is_opaque

Judged = tuple[Match, str]  # with the feedback on it


def in_doubt(why: str) -> Judged:
    return Match("undecided", None, why), ""


_ANOTHER_IDENTITY = in_doubt("it is true, but may not be the identity that is asked for")


def other_side(statement: Term, subject: Term | None) -> Term | None:
    if statement.op not in FLIPPED or subject not in statement.args:
        return None
    return statement.args[statement.args[0] == subject]


class Matcher:
    def __init__(self, key: Key, inquiry: Inquiry, tolerance: Fraction | None) -> None:
        self.key, self.inquiry, self.tolerance = key, inquiry, tolerance

    def judged(self, form: AnswerForm) -> Judged:
        key, term, relation = self.key, form.term, self.key.relation
        if term.sort == BOOL and key.form.term.sort != BOOL:
            return self._statement_for_a_value(form)
        if form.order or key.form.order:
            return compare_orders(self.inquiry, key, key.wanted, form)
        if term.sort == BOOL:
            return self._statement_for_a_statement(replace(form, term=for_all_entries(term, key)))
        if key.wanted.sort == BOOL:
            return in_doubt("a statement is asked for, not a value")
        if relation is not None and mentions(term, key.subject):
            if relation.op is ops.EQ:
                return self.judged(replace(form, term=ops.EQ(*level(key.subject, term))))
            if not mentions(key.wanted, key.subject):
                return in_doubt("it is not clear what this is a bound on")
        if relation is None or relation.op is ops.EQ:
            return self._value(term, form)
        return self._statement(relation.with_args(level(key.subject, term)), form)

    def _statement_for_a_value(self, form: AnswerForm) -> Judged:
        """n ≥ 185 may well answer "how many?", but only a person knows the question."""
        if form.term.op not in FLIPPED:
            return in_doubt("a value is asked for, not a statement")
        name, value = oriented(form.term).args
        value = value.args[0] if value.op is ops.FILL else value
        if isinstance(name, Var) and name not in self.key.wanted.free:
            judged = self.judged(replace(form, term=value))
            if judged[0].verdict == "different" or form.term.op is ops.EQ:
                return judged
        return in_doubt("a value is asked for, and this bounds one")

    def _statement_for_a_statement(self, form: AnswerForm) -> Judged:
        key, term, relation = self.key, form.term, self.key.relation
        value = other_side(term, key.subject)
        if relation is None or value is None or ops.EQ not in (term.op, relation.op):
            return self._statement(term, form)
        circular = mentions(value, key.subject)
        if term.op is relation.op:
            judged = self._value(value, form)
            # An equation that has the subject on both sides may be true and yet say nothing.
            repeats = circular and judged[0].verdict == "equivalent"
            return self._statement(term, form) if repeats else judged
        if circular or is_compound(value):
            return self._statement(term, form)
        # One is an equation and the other a bound, and the sign may be only a manner of speaking.
        loosely = self.judged(replace(form, term=value))
        if term.op is ops.EQ and isinstance(key.subject, Var) and not key.excludes_an_equation:
            return loosely
        strictly = self._statement(term, form)
        if loosely[0].verdict in ("equivalent", "undecided"):
            return in_doubt("one is an equation and the other a bound, with the same right side")
        return loosely if term.op is ops.EQ or isinstance(key.subject, Var) else strictly

    def _value(self, value: Term, form: AnswerForm) -> Judged:
        key, wanted = self.key, self.key.wanted
        wanted, value = level(wanted, value) if wanted.sort.is_vector else (wanted, value)
        result = compare_values(self.inquiry, key, wanted, value, form.implied)
        if result.verdict == "different":
            return self._near(wanted, value) or (result, hints.on_value(result, wanted, value))
        if result.verdict == "equivalent" and is_another_identity(key, value):
            return _ANOTHER_IDENTITY
        if result.verdict == "equivalent" and form.equated is not None:
            left = compare_values(self.inquiry, key, wanted, form.equated, ())
            if left.verdict != "equivalent":
                return in_doubt(
                    "its right side is the key, but its left side may be something else"
                )
        return result, ""

    def _near(self, wanted: Term, value: Term) -> Judged | None:
        if self.tolerance and wanted.sort.is_scalar and value.sort.is_scalar:
            near = within(self.inquiry, self.key, wanted, value, self.tolerance)
            if near.holds:
                evidence: Evidence = "proved" if near.proved else "tested"
                return Match("equivalent", evidence, "it is within the tolerance"), ""
            if near.holds is None:
                return in_doubt("it may be within the tolerance")
        return None

    def _about_something_else(self, answer: Term, form: AnswerForm) -> Judged:
        key = self.key
        if key.subject is not None and is_opaque(key.subject):
            if not any(map(is_opaque, answer.subterms())) and self.inquiry.proof(
                key.state(answer), QUICK
            ):
                result = Match("different", "proved", "it holds whatever the key's quantity is")
                return result, "It says nothing of the quantity that is asked for."
            if key.form.term.op in ops.ORDERS:
                result = compare_statements(self.inquiry, key, key.form.term, answer, form.implied)
                if result.verdict == "different":
                    return result, "You bound another quantity than the one asked for."
        return in_doubt("it speaks of another quantity than the key does")

    def _statement(self, answer: Term, form: AnswerForm) -> Judged:
        key = self.key
        pair = comparable(self.inquiry, key, answer)
        if pair is None:
            return self._about_something_else(answer, form)
        wanted, own = pair.wanted, pair.answer
        if (
            pair.name is not None
            and own.op is ops.EQ
            and normal_form(own) is normal_form(ops.TRUE())
        ):
            return Match("different", "proved", "its two sides are the same"), "It says nothing."
        result = compare_statements(self.inquiry, key, wanted, own, (*form.implied, *pair.ranges))
        if result.verdict == "equivalent" and is_another_identity(key, answer):
            return _ANOTHER_IDENTITY
        if result.verdict in ("equivalent", "undecided"):
            return result, ""
        if pair.name is not None and key.subject is not None:
            name, meaning = formula(pair.name), formula(key.subject)
            result = replace(result, detail=f"with {name.text} for {meaning.text}: {result.detail}")
        bound = bound_on(wanted.args[0], own) if wanted.args else None
        alike = bound is not None and bound.op is wanted.op
        near = self._near(wanted.args[1], bound.args[1]) if bound is not None and alike else None
        return near or (result, hints.on_statement(result, wanted, own))
