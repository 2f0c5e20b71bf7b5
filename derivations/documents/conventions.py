"""What a document takes for granted throughout, by its formulas and its prose."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from ..syntax import Notation, ReadError
from ..syntax.choices import Choices
from ..syntax.informal import Tree, Usage, grouped, parse, spelled, survey
from ..syntax.informal.survey import applied
from .source.pieces import Formula, Piece, Prose

SIGNS = {
    "=": "eq", ":=": "eq", "=:": "eq", r"\le": "le", r"\ge": "ge", "<": "lt", ">": "gt",
    r"\ne": "ne", r"\in": "in",
}  # fmt: skip
_COMMON = re.compile("the|and|of|is|we|for|that|to|then|by|with|this|be|are|it|let|suppose|any")
_LEAST = re.compile(r"(?i)\b(?:costs?|penalt\w+|minimi[sz]\w+ (?:\w+ ){0,3}loss\w*|shortest)\b")
_COSTS = re.compile(
    r"cost-to-go|(?:discounted|expected|stage|total) costs?\b|minimi[sz]\w+ (?:costs|losses)"
)
_REWARDS = r"(?i)(?:rewards?|costs?)\b[^.$]{0,50}(?:\$[^$.]{1,12}\$[^.$]{0,30})?"
_ONE = r"(?:\$?1\b(?![/.]\d)|one\b(?![ -]half))"
_UNIT = (
    rf"{_REWARDS}(?:\$\[(?:0|-1),1\]\$|unit interval|between (?:\$?0\$?|zero) and {_ONE}"
    rf"|(?:at most|more than|bounded by|exceeds?) {_ONE})"
)
_FUNCTION = r"\b[rR](?:_[ht])? ?(?::|\\colon)[^$\n]{0,70}\\(?:to|rightarrow) ?"


@dataclass(frozen=True)
class Conventions:
    usage: Usage
    costs: bool  # optimal means least
    costs_unclear: bool
    estimated_rewards: bool
    unit_rewards: bool
    signed_rewards: bool
    real_rewards: bool  # they are said to be reals, and no more
    delta_is_chance: bool
    discounted: bool  # a discount factor is written somewhere
    english: bool


def tree_of(latex: str, notation: Notation) -> Tree | None:
    """As it is usually read, or None if it cannot be parsed."""
    with suppress(ReadError):
        return grouped([parse(latex, notation)], Choices())[0]
    return None


def canonical(latex: str, notation: Notation) -> str:
    """In one spelling, so that the prose around it can be matched."""
    tree = tree_of(latex, notation)
    return latex if tree is None else spelled(tree)


def conventions_of(pieces: Sequence[Piece], notation: Notation) -> Conventions:
    formulas = [piece for piece in pieces if isinstance(piece, Formula)]
    trees = [tree_of(formula.latex, notation) for formula in formulas if not formula.relations]
    equations = []
    for relation in (relation for formula in formulas for relation in formula.relations):
        left, right = tree_of(relation.left, notation), tree_of(relation.right, notation)
        trees += [left, right]
        if left and right and relation.sign in SIGNS:
            trees.append(Tree("chain", "", (left, Tree("sign", SIGNS[relation.sign]), right)))
            equations += [(left, right)] * (SIGNS[relation.sign] == "eq" and not relation.previous)
    prose = " ".join(
        piece.text if isinstance(piece, Prose) else f"${canonical(piece.latex, notation)}$"
        for piece in pieces
        if isinstance(piece, Prose) or (isinstance(piece, Formula) and not piece.display)
    )
    usage = survey(filter(None, trees), equations, prose)
    text = "\n".join([*map(spelled, filter(None, trees)), *(x.latex for x in formulas)])

    extrema = {
        right.value in ("min", "inf")
        for left, right in equations
        if right.matches("operator", "min", "inf", "max", "sup") and _is_optimal(usage, left)
    }
    costs = extrema == {True} and bool(_LEAST.search(prose))  # a minimum alone may be a slip
    slipped = True in extrema and not _LEAST.search(prose) and "reward" in prose.lower()
    unclear = (True in extrema and not costs) or (_COSTS.search(prose) and not extrema)
    unit = re.search(_UNIT, prose) or re.search(
        rf"(?:{_FUNCTION}|r(?:_[ht])?\(s,a\) \\in )\[0, ?1\]", text
    )
    signed = re.search(rf"{_REWARDS}(?:\$\[-|absolute value|(?<!non-)(?<!non)negative)", prose)
    signed = signed or re.search(
        rf"\|r\(s,a\)\| (?:\\le|<)|(?:r(?:\(s,a\))? \\in |{_FUNCTION})\[-", text
    )
    bounded = unit or re.search(rf"{_REWARDS}(?:non-?negative|\$\[0,)", prose)
    spoken = re.findall(r"[^\W\d]{2,}", re.sub(r"\$[^$]*\$", " ", prose.lower()))
    return Conventions(
        usage,
        costs=costs,
        costs_unclear=bool(unclear) and not slipped,
        estimated_rewards=r"\hat r" in text,
        unit_rewards=bool(unit) and r"_{\max}" not in text,
        signed_rewards=bool(signed),
        real_rewards=bool(re.search(_FUNCTION + r"\\mathbb\{R\}(?![_^])", text)) and not bounded,
        delta_is_chance=bool(re.search(r"1-\\delta|/ ?\\delta|\}\{\\delta\}", text)),
        discounted=usage.discount.lstrip("\\") in text or "γ" in text,
        english=len(spoken) < 10
        or 12 * sum(bool(_COMMON.fullmatch(x)) for x in spoken) >= len(spoken),
    )


def _is_optimal(usage: Usage, left: Tree) -> bool:
    """Whether it is V*, a term of value iteration, or a backup."""
    operator, _ = applied(left) or (None, None)
    if operator is not None and operator.value in usage.operators:
        return True
    head = left.parts[0] if left.kind == "call" else left
    counted = any(map(usage.is_count, head.scripts))
    return head.matches("name", *"VvJU") and ("star" in head.marks or counted)
