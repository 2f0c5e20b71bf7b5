"""An author's notation, worked out from the whole document."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..syntax import Dialect
from .abbreviations import with_sums, with_whole_backups
from .rewritings import ACTION, COUNTER, FINDERS, OF_POLICY, has
from .source.pieces import Formula, Piece, Prose
from .spelling import BRACKETED, LETTER, SCRIPT, canonical, replaced

_COMMON = re.compile("the|and|of|is|we|for|that|to|then|by|with|this|be|are|it|let|suppose|any")
_LEAST = re.compile(r"(?i)\b(?:costs?|penalt\w+|minimi[sz]\w+ (?:\w+ ){0,3}loss\w*|shortest)\b")


@dataclass
class Habits:
    rewritings: list[tuple[str, str]] = field(default_factory=list)
    quantities: dict[str, str] = field(default_factory=dict)
    trusted: set[str] = field(default_factory=set)  # letters that the prose calls Bellman operators
    sequences: set[str] = field(default_factory=set)  # letters that take an index such as k+1
    counters: set[str] = field(default_factory=set)  # such indices, other than the standard ones
    policies: set[str] = field(default_factory=set)  # letters other than π
    labelled: set[str] = field(default_factory=set)  # letters that are written x^0
    over: dict[str, int] = field(default_factory=dict)  # 1 for f(s), 2 for f(s,a), 3 for f(a)
    over_states: bool = False  # operators and P^π act mostly on state values
    costs: bool = False  # optimal means least
    costs_unclear: bool = False
    estimated_rewards: bool = False
    unit_rewards: bool = False
    signed_rewards: bool = False
    real_rewards: bool = False  # they are said to be reals, and no more
    delta_is_chance: bool = False
    english: bool = True

    def standard(self, latex: str) -> str:
        """The formula in canonical spelling, with the author's letters for the model replaced."""
        text = canonical(latex)
        for pattern, replacement in self.rewritings:
            text = replaced(pattern, replacement, text)
        return with_sums(with_whole_backups(text.strip()))

    def dialect(self, *, usual: bool = True) -> Dialect:
        over_states, labelled = self.over_states == usual, frozenset(self.labelled)
        return Dialect(
            self.quantities, over_states, typeset=True, labelled=labelled, deterministic=True
        )


def habits_of(pieces: Sequence[Piece]) -> Habits:
    formulas = [piece for piece in pieces if isinstance(piece, Formula)]
    prose = " ".join(
        piece.text if isinstance(piece, Prose) else f"${canonical(piece.latex)}$"
        for piece in pieces
        if isinstance(piece, Prose) or (isinstance(piece, Formula) and not piece.display)
    )
    habits = Habits()
    text = "\n".join(dict.fromkeys(canonical(formula.latex) for formula in formulas))
    for find in FINDERS:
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
    firsts = re.findall(rf"(?<![_^])({LETTER})(?:_{SCRIPT})?\^0(?![.\d])", text)
    habits.labelled = {letter.lstrip("\\") for letter in firsts}
    _operators(habits, equations, text, prose)
    _conventions(habits, equations, text, prose)
    return habits


def _letters(habits: Habits, text: str) -> None:
    free = re.sub(r"\\(?:sum|prod|max|min|sup|inf|lim|argmax)_" + SCRIPT, " ", text)
    for letter, counter in re.findall(rf"({LETTER})'*_\{{?({COUNTER})(?![A-Za-z,])", free):
        habits.sequences.add(letter.lstrip("\\"))
        habits.counters |= {counter.lstrip("\\")} - set("ktin")
    for ends in re.findall(rf"\\(?:sum|prod)_\{{[a-z] ?= ?([^{{}}]*)\}}\^({SCRIPT})", text):
        habits.counters |= set(re.findall(r"(?<![A-Za-z\\])[HKLMm](?![A-Za-z_(])", " ".join(ends)))
    habits.counters |= set(re.findall(r"\\lim(?:sup)?_\{([HKLMm]) ?\\(?:to|rightarrow)", text))
    counted = r"(?:[TBL](?:_\S+?)?|T\^\S+?\))\^\{?([mK])|_\{[ktn]\+([mK])|(?:[VQvq]|\\pi)_([K])"
    habits.counters |= {"".join(found) for found in re.findall(counted, text)}
    for letter, meant in (("v", "V"), ("q", "Q"), ("J", "V"), ("U", "V")):
        if has(letter + OF_POLICY, text) and not (letter in "JU" and has("V" + OF_POLICY, text)):
            habits.quantities[letter] = meant
    habits.policies = set(re.findall(r"[VQvqJT][_^]\{?\\(mu|nu|sigma)\b", text))
    for letter in "dfgh":  # a decision rule
        if has(rf"[TBLP][_^]{letter}", text) and has(rf"[Vvr][_^]{letter}", text):
            habits.policies.add(letter)
    entries = re.findall(rf"({LETTER})'*(?:_{SCRIPT})?\(s'*(,{ACTION})?\)", text)
    for letter in {letter for letter, _ in entries}:
        counts = {1 + bool(action) for other, action in entries if other == letter}
        if len(counts) == 1:
            habits.over[letter.lstrip("\\")] = counts.pop()
    own = rf"(?<![_^])([fg])'*(?:_{SCRIPT})? ?"
    for letter, beside in [
        *re.findall(own + r"[-+] ?(?:\\hat )?([VvQq])(?![A-Za-z(])(?!\S{0,8}\(s)", text),
        *(
            (b, a)
            for a, b in re.findall(rf"([VvQq])(?:[_^]{SCRIPT})* ?[-+]{own}(?![A-Za-z(])", text)
        ),
    ]:
        habits.over.setdefault(letter, 1 + (beside in "Qq"))
    for letter in "fgh":
        if has(rf"{letter}\(a'*\)", text):
            habits.over.setdefault(letter, 3)


def _operators(habits: Habits, equations: list[tuple[str, str]], text: str, prose: str) -> None:
    named = r"(?:Bellman|backup)(?: [a-z-]+){0,2} (?:operators?|backup),? (?:is |as |by )?\$"
    habits.trusted = {"T", *re.findall(named + r"([BLHFJMKUG])(?![A-Za-z(])", prose)}
    optimality = (
        r"\$([BLHF])\$ (?:\w+ ){1,3}(?:Bellman|optimality)(?: [a-z-]+){0,2} (?:operator|backup)"
    )
    habits.trusted |= {*re.findall(optimality, prose)}
    applied = rf"[(\[]?([BLHFJMKG])(?:[_^]{SCRIPT})? ?[(\[]?[VQvqfuJU][)\]]*(?:\({BRACKETED}\))?"
    defined = {
        found[1]
        for left, right in equations
        if (found := re.fullmatch(applied, left)) and re.search(r"\\gamma|T_\\pi", right)
    }
    if has(rf"B(?:{OF_POLICY}\}}?)? ?[VQvq]", text) and "Bellman" in prose and not defined:
        habits.trusted.add("B")
    for letter in ((habits.trusted - {*habits.quantities}) | defined) - {"T"}:
        habits.quantities[letter] = "T"
    operator = "[T" + "".join(k for k, meant in habits.quantities.items() if meant == "T") + "]"
    operands = re.findall(rf"(?:{operator}|P)(?:[_^]{SCRIPT})? ?\(?([VvJUQq])", text)
    on_pairs = sum(letter in "Qq" for letter in operands)
    habits.over_states = 2 * on_pairs < len(operands) or has(r"r[_^]\{?\\pi", text)


def _conventions(habits: Habits, equations: list[tuple[str, str]], text: str, prose: str) -> None:
    optimal = r"[(\[]?(?:[VvJU]\^\*|[VvJU]_\{?[ktn]|[TBLHF](?:\^\*)? ?\(?[VvJUfu]).*"
    extrema = {
        found[1] in ("min", "inf")
        for left, right in equations
        if re.fullmatch(optimal, left) and (found := re.match(r"\\(min|inf|max|sup)_", right))
    }
    speaks_of_costs = re.search(
        r"cost-to-go|(?:discounted|expected|stage|total) costs?\b|minimi[sz]\w+ (?:costs|losses)",
        prose,
    )
    # A minimum alone may be a slip.
    habits.costs = extrema == {True} and bool(_LEAST.search(prose))
    slipped = True in extrema and not _LEAST.search(prose) and "reward" in prose.lower()
    unclear = (True in extrema and not habits.costs) or (speaks_of_costs and not extrema)
    habits.costs_unclear = bool(unclear) and not slipped
    habits.estimated_rewards = r"\hat r" in text
    habits.delta_is_chance = bool(re.search(r"1-\\delta|/ ?\\delta|\}\{\\delta\}", text))
    bounds = r"(?:rewards?|costs?)\b[^.$]{0,50}(?:\$[^$.]{1,12}\$[^.$]{0,30})?"
    one = r"(?:\$?1\b(?![/.]\d)|one\b(?![ -]half))"
    unit = bounds + (
        rf"(?:\$\[(?:0|-1),1\]\$|unit interval|between (?:\$?0\$?|zero) and {one}"
        rf"|(?:at most|more than|bounded by|exceeds?) {one})"
    )
    habits.unit_rewards = bool(re.search(unit, prose, re.I)) or bool(
        re.search(r"r(?: ?: ?S ?\\times A ?\\(?:to|rightarrow)|\(s,a\) ?\\in) ?\[0,1\]", text)
    )
    habits.unit_rewards &= r"R_{\max}" not in text
    habits.signed_rewards = bool(
        re.search(bounds + r"(?:\$\[-|absolute value|(?<!non-)(?<!non)negative)", prose, re.I)
        or re.search(r"(?:\||\\lvert) ?r\(s,a\)(?:\\right)? ?(?:\||\\rvert) ?(?:\\le|<)", text)
        or re.search(r"r(?:\(s,a\))? ?\\in ?\[-|\\(?:to|rightarrow) ?\[-", text)
    )
    habits.real_rewards = bool(
        re.search(r"[rR] ?(?::|\\colon) ?S ?\\times A[^\n]{0,30}\\mathbb\{R\}(?![_^])", text)
        and not (habits.unit_rewards or re.search(bounds + r"(?:non-?negative|\$\[0,)", prose))
    )
    spoken = re.findall(r"[^\W\d]{2,}", re.sub(r"\$[^$]*\$", " ", prose.lower()))
    common = sum(bool(_COMMON.fullmatch(word)) for word in spoken)
    habits.english = len(spoken) < 10 or 12 * common >= len(spoken)
