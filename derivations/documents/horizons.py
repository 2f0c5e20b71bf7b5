"""The finite-horizon model of each section, from what its formulas and its prose show.

Each sign of a convention is a vote. A section that gives no sign follows the nearest one that does.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import product
from typing import Any

from ..syntax import Notation
from ..syntax.informal import Stages, Tree, Usage, spelled
from ..syntax.informal.survey import KERNELS
from ..syntax.informal.trees import arguments, bound_by, items, unwrapped
from ..terms import INTEGER, Var, mdp
from ..theories.horizon import ONE, finite_horizon
from .conventions import Conventions, canonical, tree_of
from .cues import words
from .definitions import is_soft_or_rescaled
from .source.pieces import Formula, Piece, Prose, Structure

Vote = tuple[str, Hashable]  # a question, and an answer
_LENGTHS = "HTN"
_LENGTH = re.compile(
    r"(?<!ffective )[Hh]orizon,? (?:\w+ ){0,2}\$([HTN])\b"
    r"|\$([HTN])\$[ -](?:time )?(?:steps?|stages?)|(?:length|lasts?) \$([HTN])\$"
    r"|\$([HTN])\b[^$]*\$ (?:\w+ ){1,4}(?:horizon|episode)"
)
_FINITE = words(r"(?:finite|fixed)[ -]+horizons?|episod(?:ic|es?)")
_OTHER_VALUES = words(
    r"(?:terminal|final|salvage) (?:rewards?|costs?|payoffs?)|(?:steps?|stages?|time) (?:to[ -]go"
    r"|left|remaining)|remaining (?:steps|stages|horizon)|normali[sz]ed (?:values?|returns?)"
)
_DISCOUNTED = words(r"(?<!no )(?<!not )(?<!without )discount(?:ed| factor| rate)")
_LISTED = re.compile(r"[=\{\[ ]([01]), ?(?:\d, ?)?\\[lc]?dots, ?([HTN])(-1)?(?![-+])|\[([HTN])\]")


def _linear(tree: Tree) -> Counter[str]:
    """The coefficients of a position such as H − t − 1. That of "" is its number."""
    tree, found = unwrapped(tree), Counter[str]()
    if tree.kind == "number" and tree.value.isdigit():
        found[""] = int(tree.value)
    elif tree.kind in ("sum", "signed"):
        for part in tree.parts:
            (found.subtract if tree.kind == "signed" else found.update)(_linear(part))
    else:
        found[spelled(tree)] = 1
    return found


def _offset(position: Counter[str]) -> tuple[str, int] | None:
    """The letter and the number of h + 1."""
    letters = [x for x, count in position.items() if x and count]
    if letters and (letters[1:] or position[letters[0]] != 1):
        return None
    return "".join(letters), position[""]


class _Section:
    def __init__(self, usage: Usage) -> None:
        self.usage, self.prose = usage, ""
        self.nodes: list[Tree] = []
        self.equations: list[tuple[Tree, Tree]] = []

    def stage(self, tree: Tree, *, own: bool = False) -> tuple[str, int] | None:
        """That of a value. Unless its `own` iterates count, it is optimal or of a policy."""
        name, usage = tree.parts[0] if tree.kind == "call" else tree, self.usage
        if not name.matches("name", *usage.values) or "cal" in name.marks:
            return None
        if not (own or "star" in name.marks or any(map(usage.is_policy, name.scripts))):
            return None
        found = (_offset(_linear(x)) for x in items(name.below))
        return next((x for x in found if x and x[0] in ("", *"ht", *_LENGTHS)), None)

    @property
    def stages(self) -> set[tuple[str, int]]:
        return {stage for node in self.nodes if (stage := self.stage(node))}

    def votes(self) -> Iterator[Vote]:
        stages = self.stages
        yield from (("letter", letter) for letter, _ in stages if letter.islower())
        yield from (("length", "".join(x)) for x in _LENGTH.findall(self.prose))
        for letter, shift in stages:
            yield from [("length", letter)] * (letter.isupper() and shift > 0)
            yield from [("last", 0)] * 3 * (letter.isupper() and shift == 1)
            yield from [("lowest", 0)] * ((letter, shift) == ("", 0))
        if _OTHER_VALUES.search(self.prose):
            yield "usual", False
        if _DISCOUNTED.search(self.prose) and self._discounts(*self.nodes):
            yield "discounted", True
        text = self.prose + " ".join(spelled(x) for x in self.nodes if x.kind == "chain")
        for first, _, short, bracket in _LISTED.findall(text):
            if bracket or (first == "0") == bool(short):
                yield "listed", -len(short) // 2
        for left, right in self.equations:
            yield from self._of_equation(left, right)
        for node in self.nodes:
            yield from (
                self._of_sum(node) if node.matches("operator", "sum") else self._of_call(node)
            )

    def _discounts(self, *trees: Tree) -> bool:
        return any(x.matches("name", self.usage.discount) for tree in trees for x in tree.walk())

    def _of_equation(self, left: Tree, right: Tree) -> Iterator[Vote]:
        if (stage := self.stage(left, own=True)) is None:
            return
        (letter, shift), nodes, standard = stage, list(right.walk()), bool(self.stage(left))
        zero = right.matches("number", "0")
        pays = any(x.letter in self.usage.rewards for x in nodes)
        others = {
            x[1] - shift for node in nodes if (x := self.stage(node, own=True)) and x[0] == letter
        }
        if pays and others & {1, -1} and (standard or letter == "h"):
            yield "forwards", 1 in others
            yield "discounted", self._discounts(right)
        if letter.isupper() and zero:
            yield from [("length", letter), ("last", shift - 1)] * 3
        elif letter.isupper() and not others and standard:
            acts = any(self.usage.role(x) == mdp.A or self.usage.is_policy(x) for x in nodes)
            yield ("last", shift) if pays and acts else ("usual", False)
        elif stage == ("", 0) and zero:
            yield "usual", False  # it counts the steps that are left
        at_end = (
            x.kind == "call" and self._is_last_state(x.parts[1]) and not self.stage(x)
            for x in nodes
        )
        least = any(x.matches("operator", "min", "inf") for x in nodes)
        if standard and (is_soft_or_rescaled(self.usage, right) or least or (pays and any(at_end))):
            yield "usual", False

    def _is_last_state(self, tree: Tree) -> bool:
        time = _offset(_linear(tree.below)) if tree.below and self.usage.role(tree) else None
        return time is not None and time[0].isupper()

    def _of_sum(self, total: Tree) -> Iterator[Vote]:
        """One of rewards up to the horizon."""
        body, indices = total.parts[0], bound_by(total)
        timed = (
            x
            for x in body.walk()
            if x.kind == "name"
            and x.below
            and (x.value in self.usage.rewards or self.usage.role(x) == mdp.A)
        )
        paid = any(x.letter in self.usage.rewards for x in body.walk())
        if not (paid and total.above and indices and (step := next(timed, None))):
            return
        assert step.below is not None and total.below is not None
        position = _linear(step.below)
        if position.pop(spelled(indices[0]), 0) != 1:
            return
        called = any(x.kind == "call" and x.parts[0] == step for x in body.walk())
        position[""] -= not called and self.usage.late_rewards.get(step.value, False)
        first, last = position.copy(), position.copy()
        last.update(_linear(total.above))
        first.update(_linear(total.below.parts[-1] if total.below.parts else total.below))
        if (end := _offset(last)) and end[0] in (*_LENGTHS,) and end[1] in (0, -1):
            yield from (("length", end[0]), ("last", end[1]), ("discounted", self._discounts(body)))
            yield from [("lowest", 0)] * (_offset(first) == ("", 0))

    def _of_call(self, node: Tree) -> Iterator[Vote]:
        name, usage = node.parts[0] if node.kind == "call" else node, self.usage
        if name.kind != "name" or "hat" in name.marks:
            return
        kinds = {"P": name.value in KERNELS, "r": name.value in usage.rewards}
        kinds["pi"] = usage.is_policy(name) and "star" not in name.marks
        times = (_offset(_linear(x)) for x in items(name.below))
        staged = any(x and x[0] in ("h", "t", *_LENGTHS) for x in times)
        applied = node.kind == "call" and any(map(usage.role, arguments(node.parts[1])))
        for kind in (kind for kind, holds in kinds.items() if holds):
            if applied or (staged and kind != "r"):
                yield f"{kind} by stage", staged


class Horizons:
    def __init__(
        self, pieces: Sequence[Piece], conventions: Conventions, notation: Notation
    ) -> None:
        sections = [_Section(conventions.usage)]
        for piece in pieces:
            if isinstance(piece, Structure) and piece.kind == "heading":
                sections.append(_Section(conventions.usage))
            _gather(sections[-1], piece, notation)
        maximising = not (conventions.costs or conventions.costs_unclear)
        self._sections = sections if maximising and any(x.stages for x in sections) else []
        self._votes: dict[int, dict[str, Counter[Any]]] = {}
        for at, section in enumerate(self._sections):
            if section.stages or _FINITE.search(section.prose):
                votes = self._votes[at] = defaultdict(Counter)
                for question, answer in section.votes():
                    votes[question][answer] += 1

    def _tally(self, at: int, question: str) -> Counter[Any]:
        nearest = sorted(self._votes, key=lambda x: (x > at, abs(x - at)))
        return next(filter(None, (self._votes[x][question] for x in nearest)), Counter())

    def _answers(self, at: int, question: str) -> list[Any]:
        tally = self._tally(at, question).most_common()
        return [answer for answer, count in tally if 2 * count > tally[0][1]]

    def of_section(self, at: int, finite: bool) -> list[Stages]:
        """Each model that it may have. `finite` says that the text has set a finite horizon."""
        if not self._sections:
            return []
        section, lengths = self._sections[at], self._answers(at, "length")
        by_letter = any(letter == "h" for letter, _ in section.stages)
        if by_letter and not lengths:
            lengths = ["H"]
        told = finite or (_FINITE.search(section.prose) and _LENGTH.search(section.prose))
        shown = by_letter and self._answers(at, "forwards") == [True]
        # V_H alone may be a value that is cut off after H steps.
        runs = self._tally(at, "letter") or any(not letter for letter, _ in section.stages)
        if not (runs and (told or shown)) or len(lengths) != 1:
            return []
        if self._tally(at, "usual") or False in self._answers(at, "forwards"):
            return []
        lasts = self._answers(at, "last") or [*self._tally(at, "listed")] or [0, -1]
        if not {*lasts} <= {0, -1}:
            return []
        disputed = any(len(self._tally(at, x)) > 1 for x in ("last", "discounted", "forwards"))
        kinds = {x: self._tally(at, f"{x} by stage") for x in ("P", "r", "pi")}
        return [
            Stages(
                finite_horizon(
                    Var(lengths[0], INTEGER), 1 + last, mdp.gamma if discounted else ONE
                ),
                lowest=0 if last or self._tally(at, "lowest") else 1,
                steady=frozenset(x for x, tally in kinds.items() if tally and not tally[True]),
                letters=frozenset(["h", "t", *lengths]),
                guess="the text has more than one finite-horizon convention" * disputed,
            )
            for last, discounted in product(lasts, self._answers(at, "discounted") or [False])
        ]


def _gather(section: _Section, piece: Piece, notation: Notation) -> None:
    if isinstance(piece, Structure) and piece.kind == "heading":
        section.prose += f" {piece.name}."
    elif isinstance(piece, Prose):
        section.prose += f" {piece.text.strip()}"
    elif isinstance(piece, Formula):
        section.prose += "" if piece.display else f" ${canonical(piece.latex, notation)}$"
        trees = [] if piece.relations else [tree_of(piece.latex, notation)]
        for relation in piece.relations:
            left, right = (tree_of(x, notation) for x in (relation.left, relation.right))
            trees += [left, right, tree_of(relation.quantifier, notation)]
            if left and right and relation.sign in ("=", ":=", r"\equiv"):
                section.equations.append((left, right))
        section.nodes += [node for tree in filter(None, trees) for node in tree.walk()]
