"""An author's notation, worked out from the whole document, and its rewriting into ours."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..syntax import Dialect
from .pieces import Formula, Piece, Prose
from .spelling import BRACKETED, LETTER, SCRIPT, canonical, replaced

_BAR = r" ?(?:\||\\mid) ?"
_STATE, _ACTION = r"s'*", r"(?:a'*|\\pi[^()]*\(s'*\))"
_OF_POLICY = r"[_^]\{?(?:\*|(?:\\hat )?\\pi|\\mu)"
_COUNTER = r"(?:[ktinjm]|\\ell)"
_MODEL = r"((?:\\hat )?)"
_COMMON = re.compile("the|and|of|is|we|for|that|to|then|by|with|this|be|are|it|let|suppose|any")
# Other ways to write an entry of the model.
_ENTRIES = [
    (rf"(?:\\mathbb\{{P\}}|\\Pr|T)(?=\((?:{_STATE}|\\cdot){_BAR}{_STATE},)", "P"),
    (rf"{_MODEL}[PpT]\(({_STATE}),({_ACTION}),({_STATE})\)", r"\1P(\4|\2,\3)"),
    (r"[Pp](?:_\{s ?,?s'\}\^a|\^a_\{s ?,?s'\}|_\{s ?,?a\}\(s'\)|_\{s ?,?s'\}\(a\))", "P(s'|s,a)"),
    (r"[Pp]_\{s ?,?a\}", r"P(\\cdot|s,a)"),
    (rf"{_MODEL}[Pp][_^](a|\{{a'\}})\(({_STATE}),({_STATE})\)", r"\1P(\4|\3,\2)"),
    (rf"{_MODEL}P[_^](a|\{{a'\}})\(({_STATE})\)", r"\1P(\\cdot|\3,\2)"),
    (rf"{_MODEL}[Rr][_^](a|\{{a'\}})\(({_STATE})\)", r"\1r(\3,\2)"),
    (r"[Rr](?:_s\^a|\^a_s|_\{s ?,?a\})", "r(s,a)"),
    (r"\\mathbb\{E\}_\{s'(?:\\sim P|" + _BAR + r"s,a)\}", r"\\mathbb{E}_{s'\\sim P(\\cdot|s,a)}"),
    (r"(?<=\\mathbb\{E\}_\{a \\sim \\pi)\}", r"(\\cdot|s)}"),
    (rf"[Rr]\(({_STATE}),({_ACTION}),({_STATE})\)", r"r_{next}(\3|\1,\2)"),
    (r"[Rr](?:_\{s ?,?s'\}\^a|\^a_\{s ?,?s'\})", "r_{next}(s'|s,a)"),
    (r"\(1-\\gamma (?=(?:\\hat )?P(?![(\[]))", r"(I-\\gamma "),
    (r"r_\{\\max\}", r"R_{\\max}"),
]


@dataclass
class Habits:
    rewritings: list[tuple[str, str]] = field(default_factory=list)
    quantities: dict[str, str] = field(default_factory=dict)
    trusted: set[str] = field(default_factory=set)  # letters that the prose calls Bellman operators
    sequences: set[str] = field(default_factory=set)  # letters that take an index such as k+1
    counters: set[str] = field(default_factory=set)  # such indices, other than the standard ones
    policies: set[str] = field(default_factory=set)  # letters other than π
    over: dict[str, int] = field(default_factory=dict)  # 1 for a letter used as f(s), 2 as f(s,a)
    over_states: bool = False  # operators and P^π act mostly on state values
    costs: bool = False  # optimal means least
    costs_unclear: bool = False
    stochastic: bool = False  # policies are written π(a|s)
    estimated_rewards: bool = False
    unit_rewards: bool = False
    signed_rewards: bool = False
    delta_is_chance: bool = False
    english: bool = True

    def standard(self, latex: str) -> str:
        """The formula in canonical spelling, with the author's letters for the model replaced."""
        text = canonical(latex)
        for pattern, replacement in self.rewritings:
            text = replaced(pattern, replacement, text)
        return text.strip()

    def dialect(self, *, usual: bool = True) -> Dialect:
        return Dialect(self.quantities, self.over_states == usual, deterministic=True)


def _has(pattern: str, text: str) -> bool:
    """Whether the pattern is in the formulas, other than within the name of a command."""
    return replaced(pattern, "\0", text) != text


def habits_of(pieces: Sequence[Piece]) -> Habits:
    formulas = [piece for piece in pieces if isinstance(piece, Formula)]
    prose = " ".join(
        piece.text if isinstance(piece, Prose) else f"${canonical(piece.latex)}$"
        for piece in pieces
        if isinstance(piece, Prose) or (isinstance(piece, Formula) and not piece.display)
    )
    habits = Habits()
    text = "\n".join(dict.fromkeys(canonical(formula.latex) for formula in formulas))
    for find in (_states_and_discount, _model_letters, _iterates):
        found = find(text, prose)
        habits.rewritings += found
        for pattern, replacement in found:
            text = replaced(pattern, replacement, text)
    equations = [
        (habits.standard(relation.left), habits.standard(relation.right))
        for formula in formulas
        for relation in formula.relations
        if relation.sign in ("=", ":=") and relation.previous is None
    ]
    _letters(habits, text)
    _operators(habits, equations, text, prose)
    _conventions(habits, equations, text, prose)
    return habits


def _states_and_discount(text: str, prose: str) -> list[tuple[str, str]]:
    found = []
    if not _has("s", text) and re.search(r"\(x,[au]\)|\|x,[au]\)", text):
        found += [("x", " s"), ("X", " S")] + [("y", " s'")] * ("x'" not in text)
    if not _has("a", text) and re.search(r"[(|][sx],u\)", text):
        found += [("u", " a"), ("U", " A")]
    named = re.search(
        r"discount(?:ing)?(?: factor| rate)?(?: is| by)?,? \$(?:0 ?(?:<|\\leq?) ?)?(\\[a-z]+)",
        prose,
        re.I,
    )
    if named and r"\gamma" not in text and named[1] in (r"\alpha", r"\beta", r"\lambda", r"\rho"):
        found.append((re.escape(named[1]), r"\\gamma"))
    return [*found, (r" (?=[_^')\](,}|])|(?<=[_^(\[{,|]) ", "")] if found else []


def _model_letters(text: str, prose: str) -> list[tuple[str, str]]:
    found = list(_ENTRIES)
    if _has(rf"p\((?:{_STATE}|\\cdot){_BAR}{_STATE},", text):
        found.append((r"p(?=\((?:s|\\cdot)|[_^]\{?\\pi)", "P"))
    if _has(rf"R(?:\(s'*,{_ACTION}\)|[_^]\{{?\\pi)", text) and not _has(r"r\(s,a\)", text):
        found.append((r"R(?![_^](?:\{\\max|\{?[ktT0-9S|]))", "r"))
    cost = next((c for c in "cgC" if _has(rf"{c}\(s,a\)", text)), None)
    if cost and "cost" in prose.lower() and not _has(r"[rR]\(s,a\)", text):
        found += [(rf"{cost}_\{{\\max\}}", r"R_{\\max}"), (rf"{cost}(?![_^]\{{?[0-9])", "r")]
    return found


def _iterates(text: str, _: str) -> list[tuple[str, str]]:
    """V^{(k)} and π^{t+1} are V_k and π_{t+1}."""
    found = [(rf"({LETTER})\^\{{\(({_COUNTER}(?:[+-]\d)?|\d)\)\}}", r"\1_{\2}")]
    for letter in ("V", "Q", "v", "q", "J", r"\\pi"):
        if _has(rf"(?<![_^]){letter}\^\{{?{_COUNTER}(?![A-Za-z])", text):
            found.append(
                (rf"(?<![_^])({letter})\^(\{{{_COUNTER}[+-]\d\}}|{_COUNTER}|[01])", r"\1_\2")
            )
    return [*found, (rf"_\{{({_COUNTER}|\d)\}}", r"_\1 "), (r" (?=[_^')\](,}|])", "")]


def _letters(habits: Habits, text: str) -> None:
    free = re.sub(r"\\(?:sum|prod|max|min|sup|inf|lim|argmax)_" + SCRIPT, " ", text)
    for letter, counter in re.findall(rf"({LETTER})'*_\{{?({_COUNTER})(?![A-Za-z,])", free):
        habits.sequences.add(letter.lstrip("\\"))
        habits.counters |= {counter.lstrip("\\")} - set("ktin")
    for letter, meant in (("v", "V"), ("q", "Q"), ("J", "V"), ("U", "V")):
        if _has(letter + _OF_POLICY, text) and not (
            letter in "JU" and _has("V" + _OF_POLICY, text)
        ):
            habits.quantities[letter] = meant
    habits.policies = set(re.findall(r"[VQvqJT][_^]\{?\\(mu|nu|sigma)\b", text))
    entries = re.findall(rf"({LETTER})'*(?:_{SCRIPT})?\(s'*(,{_ACTION})?\)", text)
    for letter in {letter for letter, _ in entries}:
        counts = {1 + bool(action) for other, action in entries if other == letter}
        if len(counts) == 1:
            habits.over[letter.lstrip("\\")] = counts.pop()


def _operators(habits: Habits, equations: list[tuple[str, str]], text: str, prose: str) -> None:
    named = r"(?:Bellman|backup)(?: [a-z-]+){0,2} (?:operators?|backup),? (?:is |as |by )?\$"
    habits.trusted = {"T", *re.findall(named + r"([BLHFJMKUG])(?![A-Za-z(])", prose)}
    applied = rf"[(\[]?([BLHFJMKG])(?:[_^]{SCRIPT})? ?[(\[]?[VQvqfuJU][)\]]*(?:\({BRACKETED}\))?"
    defined = {
        found[1]
        for left, right in equations
        if (found := re.fullmatch(applied, left)) and r"\gamma" in right
    }
    if _has(rf"B(?:{_OF_POLICY}\}}?)? ?[VQvq]", text) and "Bellman" in prose and not defined:
        habits.trusted.add("B")
    for letter in (habits.trusted | defined) - {"T", *habits.quantities}:
        habits.quantities[letter] = "T"
    operator = "[T" + "".join(k for k, meant in habits.quantities.items() if meant == "T") + "]"
    operands = re.findall(rf"(?:{operator}|P)(?:[_^]{SCRIPT})? ?\(?([VvJUQq])", text)
    on_pairs = sum(letter in "Qq" for letter in operands)
    habits.over_states = 2 * on_pairs < len(operands) or _has(r"r[_^]\{?\\pi", text)


def _conventions(habits: Habits, equations: list[tuple[str, str]], text: str, prose: str) -> None:
    optimal = r"[(\[]?(?:[VvJU]\^\*|[VvJU]_\{?[ktn]|[TBLHF](?:\^\*)? ?\(?[VvJUfu]).*"
    extrema = {
        found[1] in ("min", "inf")
        for left, right in equations
        if re.fullmatch(optimal, left) and (found := re.match(r"\\(min|inf|max|sup)_", right))
    }
    speaks_of_costs = re.search(r"cost-to-go|(?:discounted|expected|stage|total) costs?\b", prose)
    habits.costs = extrema == {True}
    habits.costs_unclear = len(extrema) == 2 or bool(speaks_of_costs and not extrema)
    habits.stochastic = bool(re.search(rf"\\pi[^()]{{0,12}}\((?:a|\\cdot)'*{_BAR}|\\Pi(?!_)", text))
    habits.estimated_rewards = r"\hat r" in text
    habits.delta_is_chance = bool(re.search(r"1-\\delta|/ ?\\delta|\}\{\\delta\}", text))
    bounds = r"(?:rewards?|costs?)\b[^.$]{0,50}(?:\$[^$.]{1,12}\$[^.$]{0,30})?"
    unit = bounds + r"(?:\$\[0,1\]\$|between \$?0\$? and \$?1\b)"
    habits.unit_rewards = bool(re.search(unit, prose, re.I)) or bool(
        re.search(r"r(?: ?: ?S ?\\times A ?\\(?:to|rightarrow)|\(s,a\) ?\\in) ?\[0,1\]", text)
    )
    habits.unit_rewards &= r"R_{\max}" not in text
    habits.signed_rewards = bool(
        re.search(bounds + r"(?:\$\[-|absolute value|(?<!non-)(?<!non)negative)", prose, re.I)
        or re.search(r"(?:\||\\lvert) ?r\(s,a\)(?:\\right)? ?(?:\||\\rvert) ?(?:\\le|<)", text)
        or re.search(r"r(?:\(s,a\))? ?\\in ?\[-|\\(?:to|rightarrow) ?\[-", text)
    )
    spoken = re.findall(r"[^\W\d]{2,}", re.sub(r"\$[^$]*\$", " ", prose.lower()))
    common = sum(bool(_COMMON.fullmatch(word)) for word in spoken)
    habits.english = len(spoken) < 10 or 12 * common >= len(spoken)
