"""Making whole links of what a proof leaves in pieces: a reason or dots between two signs, a chain
that runs through prose, a limit written with an arrow, and a name that is given in words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ....documents import Formula, Piece, Prose, Relation
from ....documents.cues import words

ELIDED = "⋯"  # in the remark of a link that stands for several
_DOTS = re.compile(r"\\[vcl]?dots[bcm]?|\.{2,}|[…⋯]")
_REASON = re.compile(
    r"\\text\{[^{}]*[ (][^{}]*\}|(?:\\left)?[\[(]\\text\{[^{}]*\}(?:\\right)?[\])]"
    r"|(?:\\left)?\[[^\]\[]*(?:[<>=]|\\[lg]e)[^\]\[]*\]"
)
_SIGNS = {
    **dict.fromkeys((r"\nleq", r"\not\le", r"\not\leq", r"\succ"), ">"),
    **dict.fromkeys((r"\ngeq", r"\not\ge", r"\not\geq", r"\prec"), "<"),
    **dict.fromkeys((r"\ngtr", r"\not>", r"\preceq"), r"\le"),
    **dict.fromkeys((r"\nless", r"\not<", r"\succeq"), r"\ge"),
}
ARROWS = (r"\to", r"\rightarrow", r"\longrightarrow", "→")
_TO_INFINITY = re.compile(r"([a-zA-Z]) ?(?:\\to|\\(?:long)?rightarrow|→) ?\+? ?(?:\\infty|∞)")
_COUNTER = re.compile(r"[_^] ?\{?([kmntN])(?![A-Za-z])")
_IN_WORDS = {
    r"\le": "at most|(?:upper[ -])?bounded(?: above)? by|no (?:more|larger|greater) than"
    "|(?:less|smaller) than or equal to",
    r"\ge": "at least|bounded below by|no (?:less|smaller) than"
    "|(?:greater|larger) than or equal to",
    "=": "equal to",
}
_THE_LAST = (
    r"which|this|that"
    r"|(?:the )?(?:right(?:[- ]hand)? side|rhs|last expression)(?: \w+){0,4}?"
)
_LEFT = words(r"left|lhs")
_NAMES = re.compile(r"(?i)\b(?:let|write|denote by|where|with|call|choose|pick|take|fix)$")
_STANDS_FOR = re.compile(r"be|denotes?|for|stands? for|is")
_BEST = re.compile(
    r"(?i)(?:be|denotes?|is|to be|as)? ?(?:(?:an?|the|any) )?(?:(?:state|action) )?"
    r"(?:that |which )?(?:(?P<way>max|min)imi[sz](?:es|ing|er of|er for)"
    r"|(?:attain|achiev)\w+ the (?P<end>max|min)\w* (?:of|in)|(?P<where>where|at which))"
)
_LARGEST = re.compile(r"is (?:the )?(?:largest|maximal|greatest|maximi[sz]ed)|attains its max")


def joined_sign(first: str, second: str) -> str | None:
    """That of two links in a row, if they point one way."""
    signs = {first, second} - {"="}
    for strict, weak in (("<", r"\le"), (">", r"\ge")):
        if signs and signs <= {strict, weak}:
            return strict if strict in signs else weak
    return None if signs else "="


def _without_interludes(links: Sequence[Relation]) -> list[Relation]:
    """`a ≤ (Jensen) ≤ b` and `a ≤ … ≤ b` are each one link."""
    dropped = set()
    for at, link in enumerate(links):
        link.sign = _SIGNS.get(link.sign, link.sign)
        before = link.previous or (links[at - 1] if at else None)
        dots = _DOTS.fullmatch(link.left)
        if before is None or not (dots or _REASON.fullmatch(link.left)):
            continue
        if before.right != link.left:  # the dots had a row to themselves
            link.left, link.previous, link.remark = before.right, before, f"{link.remark} {ELIDED}"
        elif sign := joined_sign(before.sign, link.sign):
            link.remark = f"{before.remark} {link.remark} {ELIDED * bool(dots)}"
            link.left, link.sign, link.previous = before.left, sign, before.previous
            link.arrow = before.arrow
            dropped.add(before)
    return [link for link in links if link not in dropped]


def _as_limit(link: Relation, text: str) -> None:
    if link.sign not in ARROWS or _TO_INFINITY.fullmatch(link.text) or link.left.isalpha():
        return
    named = _TO_INFINITY.findall(f"{link.remark} {text}")
    counters = [x for x in _COUNTER.findall(link.left) if x in named or not named]
    if len({*counters}) == 1:
        link.left, link.sign = rf"\lim_{{{counters[0]} \to \infty}} ({link.left})", "="
        link.previous = None


def _first_side(formula: Formula) -> str:
    return formula.relations[0].left if formula.relations else formula.latex.strip(" .,;")


def _led_by(formula: Formula, link: Relation) -> Formula:
    """With a link before its first."""
    if formula.relations:
        formula.relations[0].previous = link
    return replace(formula, relations=(link, *formula.relations))


def _sign_in(prose: str, subject: str) -> str | None:
    for sign, phrase in _IN_WORDS.items():
        verb = rf"(?:is|are)(?: then| in turn)? (?:{phrase})" + "|equals" * (sign == "=")
        if re.search(rf"(?i){subject}(?:{verb})$", prose):
            return sign
    return None


def _through_prose(pieces: list[Piece]) -> Iterator[Piece]:
    """A side that stands in another formula is found by a guess, so such a link is not certain."""
    last: Relation | None = None
    for at, piece in enumerate(pieces):
        if not isinstance(piece, Formula):
            yield piece
            continue
        before, earlier = (pieces[at - n] if at >= n else None for n in (1, 2))
        lead = before.text if isinstance(before, Prose) else ""
        side = _first_side(piece)
        if last and not last.right and side and not re.search(r"\w", lead):
            last.right = side
            if piece.relations:
                piece.relations[0].previous = last
        elif side and isinstance(earlier, Formula) and (sign := _sign_in(lead, "^")):
            if not earlier.relations:
                link = Relation(earlier.latex, sign, side, piece.place, False, certain=False)
                piece = _led_by(piece, link)
        elif side and last and (sign := _sign_in(lead, rf"\b(?:{_THE_LAST}) ")):
            link = Relation(last.right, sign, side, piece.place, piece.display, last, certain=False)
            piece = _led_by(piece, link)
        elif piece.relations and not side and last:
            first, from_left = piece.relations[0], _LEFT.search(lead[-60:])
            first.left = last.chain[0].left if from_left else last.right
            first.previous, first.certain = None if from_left else last, False
        last = next((x for x in reversed(piece.relations) if not x.aside), last)
        yield piece


def _named_in_words(pieces: list[Piece]) -> Iterator[Piece]:
    """As in "write d for ‖V − V'‖" and "let a* maximise Q(s,a)"."""
    at = 0
    while at < len(pieces):
        yield pieces[at]
        match pieces[at : at + 5]:
            case [
                Prose(text=lead),
                Formula(relations=()) as name,
                Prose(text=link),
                Formula(relations=()) as value,
                *rest,
            ] if _NAMES.search(lead) and len(name.latex) < 16:
                after = rest[0].text if rest and isinstance(rest[0], Prose) else "."
                if relation := _naming(name, link, value, after):
                    yield replace(value, latex=relation.text, relations=(relation,))
                    at += 3
        at += 1


def _naming(name: Formula, link: str, value: Formula, after: str) -> Relation | None:
    meant = value.latex.strip(" .,;")
    best, letter = _BEST.fullmatch(link), re.search(r"(?<![A-Za-z\\])[sa](?![A-Za-z])", name.latex)
    if best and letter and (not best["where"] or _LARGEST.match(after)):
        chooses = rf"\arg\{(best['way'] or best['end'] or 'max').lower()}_{letter[0]}"
        meant = re.sub(rf"^\\(?:max|min)_\{{?{letter[0]}\b(?:[^{{}}]*\}})?", "", meant)
        meant = meant.replace(name.latex, letter[0]) if name.latex != letter[0] else meant
        return Relation(name.latex, "=", f"{chooses} ({meant})", name.place, False)
    if _STANDS_FOR.fullmatch(link) and re.match(r"[.,;]|and\b", after):
        return Relation(name.latex, ":=", meant, name.place, False)
    return None


def with_whole_links(pieces: Sequence[Piece]) -> list[Piece]:
    found = list(_through_prose(list(_named_in_words(list(pieces)))))
    formulas = [piece for piece in found if isinstance(piece, Formula)]
    kept = _without_interludes([link for formula in formulas for link in formula.relations])
    text = " ".join(formula.latex for formula in formulas)
    for link in kept:
        _as_limit(link, text)
    return [
        replace(x, relations=tuple(r for r in x.relations if r in kept))
        if isinstance(x, Formula)
        else x
        for x in found
    ]
