"""Telling what a proof claims from what it only mentions: a label, a remark, one of two cases."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from ...documents import Formula, Prose, Relation
from ...terms import Term, Var, ops

_BREAK = re.compile(r"(?:[.;!]|(?<=\?))(?:\s|$)")  # a question keeps its mark
# What may follow a claim in its sentence. Any other word, as in "γ = 1 would", speaks of it.
_AFTER_A_CLAIM = re.compile(
    r"[\s)]*(?:$|[,□]|\(|(?:and|but|so|hence|thus|therefore|then|for|by|since|because|as|from"
    r"|where|which|with|when|whenever|if|iff|using|due|via|thanks|according|after|at|in|on|to|we|it"
    r"|the|this|that|holds?|follows?|gives?|giving|implies|yields?|shows?|means|i\.e|too|also|again"
    r"|trivially|clearly|always|\w+wise|qed|(?:is|are) (?:true|clear|obvious|immediate))\b)",
    re.IGNORECASE,
)
_DEDUCTIVE = (
    r"(?:so|hence|thus|therefore|then|and|but|also|now|clearly|obviously|since|because|as|we|this"
    r"|it|which|have|has|gets?|obtains?|know|note|recall|see|conclude|deduce|find|gives?|giving"
    r"|implies|means|yields?|shows?|follows|forces|must|finally|consequently|whence|i\.e|first|next"
    r"|moreover|further(?:more)?|similarly|likewise|indeed|trivially|equivalently|again|here|us)"
)
# What may lead up to a claim: a deduction, or a clause that gives a reason.
_BEFORE_A_CLAIM = re.compile(
    rf"(?:^|[,:)]|\b{_DEDUCTIVE}|\b(?:is|are|becomes|reads|says?|states|given"
    r"|satisfies|leads to|arrive at"
    r"|add|subtract|use|apply|combine|substitute|insert|inequality|identity|bound|fact"
    r"|observe|notice|clear|obvious))(?: that)?\s*$"
    r"|\b(?:by|since|because|from|as|where|\w{2,}ing)\b[^,]*$",
    re.IGNORECASE,
)
# All that may stand before a claim about the value of one symbol.
_DEDUCING = re.compile(rf"(?:[\s,]|\b(?:{_DEDUCTIVE}|that)\b)*", re.IGNORECASE)
# "But x > 0 implies …" does not say that x > 0.
_OPENING = re.compile(r"(?:[\s,]|\b(?:now|but|and|also|indeed|note|that)\b)*", re.IGNORECASE)
_LEADING_ON = re.compile(r"\s*(?:gives|implies|yields|means)\b")
_UNREAL = re.compile(
    r"\b(?:would|could|might|were|had|example|instance|e\.g|aside|remark|practice|typically|usually"
    r"|often|sometimes|sanity|compare|contrast|unlike|instead|rather|whether|either|neither|nor"
    r"|impossible|absurd|excluded|or(?!,? equivalently|,? in other words))\b",
    re.IGNORECASE,
)
# After these, an equation may be a condition on its symbols: "the solution of V = TV".
_CONDITION = re.compile(
    r"\b(?:(?:solutions?|roots?|zeros?) (?:of|to)|solves?|equality|tight|sharp|derivative|gradient"
    r"|stationary|critical|characteri[sz]\w+|fixed.points?)\b(?!.*\b(?:so|hence|thus|therefore)\b)",
    re.IGNORECASE,
)


class Around(NamedTuple):
    """The rest of a formula's sentence, with □ for each other formula."""

    before: str
    after: str
    formula: Formula
    opens_a_proof: bool  # the word "Proof" comes next


def _line(pieces: Sequence[Prose | Formula]) -> str:
    words = (p.text if isinstance(p, Prose) else "□" + "." * p.ends_sentence for p in pieces)
    return re.sub(r"\b(e\.g|i\.e)\.", r"\1", " ".join(words))


def words_around(
    formula: Formula, earlier: Sequence[Prose | Formula], later: Sequence[Prose | Formula]
) -> Around:
    after = "" if formula.ends_sentence else _BREAK.split(_line(later[:12]))[0]
    # The full stop after a display is often left out.
    after = "" if formula.display and after[:1].isupper() else after
    displays = [at for at, p in enumerate(earlier) if isinstance(p, Formula) and p.display]
    before = _BREAK.split(_line(earlier[max(displays, default=-1) + 1 :][-12:]))[-1]
    return Around(before, after, formula, bool(re.match(r"(?i)\W*(proof|pf)\b", _line(later[:2]))))


def compares_a_symbol(term: Term) -> bool:
    """With a constant, or with another number's symbol, as the heading of a case does."""
    if term.op not in ops.RELATIONS:
        return False
    return any(
        isinstance(one, Var) and (not other.free or (isinstance(other, Var) and one.sort.is_scalar))
        for one, other in (term.args, term.args[::-1])
    )


def _is_spoken_of(relation: Relation, around: Around) -> bool:
    before, after, formula, _ = around
    if _UNREAL.search(f"{before} □ {after} □ {relation.remark}"):
        return True
    if re.search(r"\\(?:lor|vee)\b|∨", formula.latex) or before.count("(") > before.count(")"):
        return True
    lead = before.rpartition("□")[2]
    return not formula.display and not (
        _BEFORE_A_CLAIM.search(lead) and _AFTER_A_CLAIM.match(after)
    )


def standing(relation: Relation, term: Term, around: Around) -> Literal["step", "aside", "heading"]:
    """A heading, such as "x ≥ 0.", opens a case if there is such a case, and is a claim if not."""
    before, after, formula, _ = around
    if _is_spoken_of(relation, around):
        return "aside"
    alone = relation.previous is None and all(r.previous is not relation for r in formula.relations)
    if not alone or relation is not formula.relations[0]:
        return "step"
    if term.op is ops.EQ and _CONDITION.search(before):
        return "aside"
    opens = _OPENING.fullmatch(before) is not None
    leads_on = _LEADING_ON.match(after) or any(r.arrow == "implies" for r in formula.relations[1:2])
    labels = re.search(r"(?<!\\):(?!=)|\\colon", formula.latex)
    if opens and not relation.arrow and (labels or (leads_on and not formula.display)):
        return "aside"
    if not compares_a_symbol(term) or relation.arrow:
        return "step"
    if not before.strip():
        return "aside" if term.op is ops.EQ else "heading"
    return "step" if _DEDUCING.fullmatch(before.rpartition("□")[2]) else "aside"
