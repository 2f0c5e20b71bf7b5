"""A formula's rows, cut into relations."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Literal

from .decoration import undecorated
from .marks import Mark, marks_of
from .pieces import Formula, Place, Relation
from .tokens import Token, written

_FOR_ALL = re.compile(r"[ ,(]*(?:and )?for(?: (?:all|every|each|any))?\b(.*)", re.IGNORECASE)
_SO = re.compile(r"[ ,]*(?:and )?(?:so|hence|thus|therefore|then|implies|i\.e\.),?", re.IGNORECASE)
_PART = re.compile(r"\b(?:terms?|sides?|factors?|summands?|parts?|[lr]hs|latter|former)\b", re.I)
_OPERATORS = ("+", "-", "−", "–", r"\times", r"\cdot", "/", r"\pm")
_MINUS = ("-", "−", "–")
_LETTER = re.compile(r"[^\W\d_]|\\(?!.?dots|infty|frac)[A-Za-z]")
_AWAITS = re.compile(r"\\(?:arg|text\{(?:arg)?)?(?:max|min|sup|inf|lim|sum|prod)\}?|\{arg[^{}]*\}")
_NUMBERED = re.compile(r"(?:\\.?dots|[. ⋯…])*[(\[]")  # also after a line of dots
_DOTS = (r"\vdots", r"\cdots", r"\ldots", r"\dots", "⋮", "⋯", "…", ".")
Arrow = Literal["", "implies", "iff", "because"]


def _text(marks: list[Mark]) -> str:
    text = written(token for mark in marks for token in mark.tokens)
    return re.sub(
        r"^(?:\\[,;:! ]|[~\s])+|(?<!\\right)(?:\\[,;:! ]|\\$|[~\s,;]|(?<!\.)\.)+$", "", text
    )


def _has(marks: list[Mark], kind: str) -> bool:
    return any(mark.kind == kind for mark in marks)


def _solid(marks: list[Mark]) -> list[Mark]:
    return [mark for mark in marks if mark.kind not in ("space", "gap", "tab", "over")]


def _extent(marks: list[Mark], link: Relation) -> tuple[Place, Place]:
    tokens = (token for mark in _solid(marks) for token in mark.tokens if token.kind != "space")
    own = sorted((x for x in tokens if x.source.name == link.place.file), key=lambda x: x.offset)
    return (own[0].place, own[-1].place) if own else (link.place, link.place)


def _is_operator(mark: Mark) -> bool:
    return mark.kind == "math" and mark.tokens[0].text in _OPERATORS


def _awaits_operand(marks: list[Mark]) -> bool:
    r"""Whether they end in `\max_x` or its like, which is often set apart from its objective."""
    texts = [written(mark.tokens) for mark in _solid(marks[-12:])]
    while texts and (texts[-1][:1] in "_^" or texts[-2:-1] in (["_"], ["^"])):
        texts.pop()
    return bool(texts) and _AWAITS.fullmatch(texts[-1]) is not None


def _rows(marks: list[Mark]) -> list[list[Mark]]:
    """The rows, with each that carries on an expression joined to the one before."""
    cut: list[list[Mark]] = [[]]
    for mark in marks:
        cut.append([]) if mark.kind == "row" else cut[-1].append(mark)
    rows: list[list[Mark]] = []
    for row in filter(_solid, cut):
        first, last = _solid(row)[0], _solid(rows[-1])[-1] if rows else None
        indented = _has(row[: row.index(first)], "tab") and not (last and last.kind == "comma")
        negative = first.tokens[0].text in _MINUS and _has(row, "sign") and not indented
        if last is not None and last.kind == "sign" == first.kind and last.value == first.value:
            rows[-1].remove(last)  # the sign is repeated after the break
            rows.append(row)
        elif last is not None and (last.kind == "sign" or _is_operator(last)):
            repeated = _is_operator(last) and first.tokens[0].text == last.tokens[0].text == "+"
            rows[-1] += row[row.index(first) + repeated :]
        elif last is not None and _is_operator(first) and not negative:
            end = len(rows[-1])
            space = Mark("space", "", [first.tokens[0].becomes("space", " ")])
            while end > 1 and rows[-1][end - 1].kind in ("words", "space", "gap", "tab"):
                end -= 1
            rows[-1][end:] = [space, *row[row.index(first) :], *rows[-1][end:]]
        else:
            rows.append(row)
    return list(filter(_solid, rows))


@dataclass
class _Clause:
    """A run of expressions and signs, and what parts it from the one before."""

    lead: list[Mark] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)


def _clauses(row: list[Mark]) -> list[_Clause]:
    clauses = [_Clause()]
    ahead: list[Mark | None] = [None]
    for mark in reversed(row):
        ahead.append(mark if _solid([mark]) else ahead[-1])
    last: Mark | None = None
    for mark, following in zip(row, reversed(ahead[:-1]), strict=True):
        beside = [m for m in (last, following) if m and (m.kind == "sign" or _is_operator(m))]
        joins = any(m is last or m.tokens[0].text not in _MINUS for m in beside)
        if mark.kind in ("gap", "tab") and (joins or (mark.kind == "tab" and mark.value == "1")):
            continue
        if mark.kind in ("gap", "tab") and _awaits_operand(clauses[-1].marks):
            mark = Mark("space", "", [mark.tokens[0].becomes("space", " ")])
        if mark.kind in ("math", "sign", "space", "over"):
            if mark.kind != "space" or clauses[-1].marks:
                clauses[-1].marks.append(mark)
        elif clauses[-1].marks:
            clauses.append(_Clause([mark]))
        else:
            clauses[-1].lead.append(mark)
        last = mark if _solid([mark]) else last
    return _with_lists(clauses)


def _with_lists(clauses: list[_Clause]) -> list[_Clause]:
    """The commas in `x, y > 0` and `k = 0, 1, 2` part nothing."""
    done: list[_Clause] = []
    for at, clause in enumerate(clauses):
        if done and clause.marks and [mark.kind for mark in clause.lead] == ["comma"]:
            before, after = done[-1], clauses[at + 1 : at + 2]
            named = not _has(before.marks, "sign") and not _has(before.lead, "forall")
            heads = after and _has(after[0].marks, "sign") and _LETTER.match(_text(clause.marks))
            if named or not (_has(clause.marks, "sign") or heads):
                space = Mark("space", "", [clause.lead[0].tokens[0].becomes("space", " ")])
                before.marks += [*clause.lead, space, *clause.marks]
                continue
        done.append(clause)
    return done


class Chains:
    """Cuts each formula of a text in turn, since a chain may run on from the one before."""

    def __init__(self) -> None:
        self._side = ""  # the expression that a row opening with a sign would continue
        self._link: Relation | None = None
        self._certain = True
        self._words = ""  # since then
        self._ended = True  # whether the last row closed with punctuation or words
        self._quantifier = ""
        self._arrow: Arrow = ""

    def prose(self, words: str) -> None:
        self._words += words

    def interrupt(self) -> None:
        self._side, self._link, self._certain, self._words = "", None, True, ""

    def formula(self, tokens: list[Token], display: bool, place: Place) -> Formula:
        plain = undecorated(tokens)
        rows, saved = _rows(marks_of(plain)), (self._side, self._link, self._certain, self._words)
        if not display and re.search(r"\w", self._words):
            self.interrupt()
        self._certain &= not _PART.search(self._words)
        if rows and _solid(rows[0])[0].tokens[0].text == "+":
            self._doubt()
        relations: list[Relation] = []
        self._quantifier = self._arrow = ""
        for number, row in enumerate(rows):
            relations += self._row(row, display, number > 0)
        self._words = ""
        if not display and saved[1] is not None and saved[1].display and re.search(r"\w", saved[3]):
            self._side, self._link, self._certain, self._words = saved
        shown = [
            t.becomes("char", rf"\text{{{t.text}}}") if t.kind == "words" else t for t in plain
        ]
        return Formula(written(t for t in shown if t.kind != "over"), display, place, (*relations,))

    def _doubt(self) -> None:
        """What follows may belong to the expression before it."""
        self._certain = False
        if self._link is not None:
            self._link.certain = False

    def _row(self, row: list[Mark], display: bool, later: bool) -> list[Relation]:
        found: list[Relation] = []
        dots = [mark.tokens[0].text for mark in _solid(row) if mark.kind not in ("words", "comma")]
        if later and dots and dots != ["."] and all(text in _DOTS for text in dots):
            self._side, self._link, self._certain = r"\vdots", None, True  # steps are left out
            return found
        remarks = [mark.value.strip() for mark in row if mark.kind in ("words", "exists")]
        clauses, started = _clauses(row), False
        while clauses:
            clause = clauses.pop(0)
            words = " ".join(mark.value for mark in clause.lead if mark.kind == "words")
            arrows = [mark.value for mark in clause.lead if mark.kind == "arrow"]
            if arrows or _SO.fullmatch(words):
                self._arrow = arrows[0] if arrows else "implies"  # type: ignore[assignment]
            bound = _FOR_ALL.fullmatch(words)
            if bound or _has(clause.lead, "forall"):
                self._bind(clause, clauses, bound[1] if bound else "", [] if arrows else found)
            elif _has(clause.marks, "sign"):
                aside = started and not self._arrow
                found += self._chain(clause.marks, display, aside)
                started = True
            elif clause.marks and not started:
                if later and self._link and not self._ended:
                    self._doubt()
                else:
                    self._certain = _text(clause.marks)[:1] != "+"
                self._side, self._link, started = _text(clause.marks), None, True
            elif clause.marks:
                remarks.append(_text(clause.marks))
                if not words and not _NUMBERED.match(_text(clause.marks) or "("):
                    self._doubt()
        self._ended = (
            _solid(row)[-1].kind in ("comma", "words") or _solid(row)[-1].tokens[0].text == "."
        )
        for relation in found:
            relation.remark = " ".join(filter(None, [relation.remark, *remarks]))
            relation.certain &= not _has(row, "exists")
        return found

    def _bind(
        self, clause: _Clause, rest: list[_Clause], words: str, found: list[Relation]
    ) -> None:
        """Take the variables after ∀, and leave in `rest` what is said of them."""
        marks = clause.marks
        for at, mark in enumerate(marks):
            solid = _solid(marks[:at])
            wide = mark.kind == "space" and mark.tokens[0].text != " "
            parts_two = wide and solid and solid[-1].kind == "math" and _has(marks[at:], "sign")
            if parts_two and _solid(marks[at:])[0].kind != "sign":
                rest.insert(0, _Clause([], marks[at:]))
                marks = marks[:at]
                break
        parts = [" ".join(re.findall(r"\$([^$]*)\$", words)), _text(marks)]
        while rest and [m.kind for m in rest[0].lead] == ["comma"]:
            signs = [mark.value for mark in rest[0].marks if mark.kind == "sign"]
            if signs not in ([], [r"\in"]) and not found:
                break
            parts.append(_text(rest.pop(0).marks))
        variables = ", ".join(filter(None, parts))
        for relation in {id(r): r for link in found for r in link.chain}.values():
            relation.quantifier = ", ".join(filter(None, [relation.quantifier, variables]))
        if not found:
            self._quantifier = ", ".join(filter(None, [self._quantifier, variables]))

    def _chain(self, marks: list[Mark], display: bool, aside: bool) -> list[Relation]:
        places = [at for at, mark in enumerate(marks) if mark.kind == "sign"]
        sides = [
            marks[start + 1 : stop]
            for start, stop in zip([-1, *places], [*places, len(marks)], strict=True)
        ]
        texts = [_text([mark for mark in side if mark.kind != "over"]) for side in sides]
        link, certain = None, not texts[0].startswith("+")
        if not texts[0]:
            texts[0], link, certain = self._side, self._link, self._certain and not aside
            aside = False
        links = []
        for number, at in enumerate(places):
            over = " ".join(mark.value for mark in sides[number] if mark.kind == "over")
            link = Relation(
                texts[number], marks[at].value, texts[number + 1], marks[at].place, display, link,
                "" if link else self._arrow, self._quantifier, over, aside, certain or number > 0,
            )  # fmt: skip
            link.extent = _extent([*sides[0] * (not number), marks[at], *sides[number + 1]], link)
            links.append(link)
        self._arrow = ""
        if not aside:
            self._side, self._link, self._certain = texts[-1], link, True
        return links
