"""How an answer differs from the key, in words that do not state the key."""

from fractions import Fraction
from typing import Any

import sympy

from ...evidence import Evaluation
from ...kernel import normal_form
from ...syntax import text
from ...tactics.roots import Abbreviations
from ...terms import INTEGER, SortError, Term, Var, mdp, ops
from .answer_forms import symbols
from .exact_answers import Match, bound_on

_MOST_PARTS = 80  # of a formula that is worth factoring
_MULTIPLES = {
    Fraction(1, 4): "a quarter of",
    Fraction(1, 2): "half of",
    Fraction(2): "twice",
    Fraction(-1): "the negative of",
}


def _ratio(wanted: Term, value: Term) -> tuple[Any, Abbreviations]:
    names = Abbreviations()
    return sympy.factor_terms(names.plain(value) / names.plain(wanted)), names


def _by_a_factor(wanted: Term, value: Term, noun: str) -> str:
    parts = [*wanted.subterms(), *value.subterms()]
    small = all(abs(getattr(part, "value", 0)) <= 20 for part in parts) and len(parts) < _MOST_PARTS
    if not (
        small and wanted.sort.is_scalar and value.sort.is_scalar and wanted.free and value.free
    ):
        return ""
    if any(p.op is ops.POW and any(q.op is ops.POW for q in p.args[1].subterms()) for p in parts):
        return ""
    ratio, names = _ratio(wanted, value)
    if ratio.is_Rational and ratio not in (0, 1):
        multiple = _MULTIPLES.get(Fraction(ratio.p, ratio.q), f"{ratio} times")
        return f"{noun} is {multiple} what it should be."
    horizon = names.plain(ops.SUB(1, mdp.gamma))
    for power, count in ((1, "One factor"), (2, "Two factors")):
        verb = "is" if power == 1 else "are"
        if sympy.factor_terms(ratio / horizon**power) == 1:
            return f"{count} of 1/(1−γ) {verb} missing."
        if sympy.factor_terms(ratio * horizon**power) == 1:
            return f"{count} of 1/(1−γ) {verb} too many."
    base, exponent = ratio.as_base_exp()
    if base.is_Symbol and exponent.is_Rational:
        try:
            return (
                f"The power of {text(names.term(base))} is too {'high' if exponent > 0 else 'low'}."
            )
        except SortError:
            return ""
    return ""


def _without(term: Term, *kinds: object) -> Term:
    """The term with 2 for each logarithm, or with its rounding left out."""
    if term.op in kinds:
        return term.with_args((Var("_"),)) if term.op is ops.LOG else _without(term.args[0], *kinds)
    if term.op is None or term.op.binds:
        return term
    return term.with_args(tuple(_without(arg, *kinds) for arg in term.args))


def _difference(wanted: Term, value: Term, noun: str) -> str:
    """What sets two values apart, if it has a name."""
    if wanted.sort != value.sort and not (wanted.sort.is_scalar and value.sort.is_scalar):
        return "It is not the kind of object that is asked for: check its dimensions."
    if normal_form(wanted) is normal_form(value):
        return ""
    if normal_form(wanted) is normal_form(-value):
        return "The sign is wrong."
    if factor := _by_a_factor(wanted, value, noun):
        return factor
    for kinds, advice in (
        ((ops.CEIL, ops.FLOOR), "Check the rounding."),
        ((ops.LOG,), "Check what stands inside the logarithm."),
    ):
        try:
            if normal_form(_without(wanted, *kinds)) is normal_form(_without(value, *kinds)):
                return advice
        except SortError:  # a rounded count cannot be left unrounded
            continue
    missing, extra = symbols(wanted) - symbols(value), symbols(value) - symbols(wanted)
    if len(missing) == 1 and symbols(value) and wanted.sort.is_scalar:
        return f"It should depend on {text(*missing)}."
    if len(extra) == 1:
        return f"It should not depend on {text(*extra)}."
    return ""


def on_value(result: Match, wanted: Term, value: Term) -> str:
    example = result.example
    if example is not None and example.undefined:
        return "Your answer is undefined for some values that the problem allows."
    if example is not None and not value.free and value.sort.is_scalar and len(example.shown) <= 2:
        fixed = all(
            any(g.op is ops.EQ and g.args[0] == v for g in example.statement.given)
            for v in wanted.free
        )
        smaller = Evaluation(example.values, example.sizes)(value < wanted)
        if fixed and isinstance(smaller, bool):
            return f"Your number is too {'small' if smaller else 'large'}."
    return _difference(wanted, value, "Your answer") or "Your answer has another value."


def on_statement(result: Match, wanted: Term, answer: Term) -> str:
    if wanted.op not in ops.ORDERS:
        return {
            "stronger": "Your answer says more than is asked for.",
            "weaker": "Your answer says less than is asked for.",
        }.get(result.verdict, "Your answer says something else than is asked for.")
    subject, threshold = wanted.args[0], wanted.op in (ops.GE, ops.GT)
    requirement = isinstance(subject, Var) and threshold and subject.name != "x"
    meaning = {
        "stronger": "Your condition is enough, but asks for more than is needed."
        if requirement
        else "Your bound is tighter than the one that was derived, so it may be false.",
        "weaker": "Your condition is not enough: it lets in values that fail."
        if requirement
        else "Your bound follows from the one asked for, but is looser.",
    }.get(result.verdict, "Your bound is too tight for some values and too loose for others.")
    own = bound_on(subject, answer)
    if own is None:
        return meaning
    if (own.op in (ops.GE, ops.GT)) != threshold:
        return "Your inequality points the wrong way."
    noun = f"Your {text(subject)}" if requirement and subject.sort == INTEGER else "Your bound"
    hint = _difference(wanted.args[1], own.args[1], noun)
    if not hint and own.op is not wanted.op:
        hint = "Check whether equality is allowed."
    return f"{meaning} {hint}".strip()
