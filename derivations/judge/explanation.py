"""A proof that the search found, as lines for a reader."""

from collections.abc import Collection, Iterator, Sequence

from ..library import Result
from ..syntax import latex, latex_declaration, text, text_declaration
from ..tactics import Instance, Lemma
from ..tactics.facts import Fact
from ..tactics.highlights import Point, outline
from ..tactics.naming import named_by
from ..tactics.script import Reason, lines_of
from ..terms import INTEGER, Statement, Term, ops
from ..terms.build import all_of, conjuncts
from ..terms.standard import RANGES
from ..verdicts.verdict import Printed, ProofLine


def formula(term: Term) -> Printed:
    return Printed(text(term), latex(term))


def defaults_of(statement: Statement, used: Collection[Term] | None = None) -> tuple[Printed, ...]:
    """What the statement takes for granted of its letters, or the part of that which is `used`."""
    needed = [
        part
        for whole in statement.ranges
        for part in conjuncts(whole)
        if used is None or part in used
    ]
    shown = []
    for variable, within in RANGES.items():
        if variable.sort == INTEGER and variable in statement.free:
            shown.append(Printed(text_declaration(variable), latex_declaration(variable)))
        ends = [part for part in within if part in needed]
        if len(ends) == 2 and ends[0].op in ops.ORDERS:  # as one chain
            above = ops.LT if ends[0].op is ops.GT else ops.LE
            ends = [all_of(above(*ends[0].args[::-1]), ends[1])]
        shown += map(formula, ends)
    standard = {part for within in RANGES.values() for part in within}
    return (*shown, *(formula(part) for part in needed if part not in standard))


def explain(claims: Sequence[Fact], statement: Statement) -> tuple[ProofLine, ...]:
    points = [point for claim in claims for point in outline(claim, statement.given)]
    lines = list(dict.fromkeys(map(_line, points)))
    cited = [point.reason.lemma for point in points if isinstance(point.reason, Instance)]
    if len(points) == len(cited) == 1 and isinstance(cited[0], Result) and cited[0].headline:
        lines += _own_proof(cited[0])
    return tuple(lines)


def _line(point: Point) -> ProofLine:
    shown = None if point.statement is None else formula(point.statement)
    return ProofLine(shown, _words(point.reason), _result_id(point.reason), point.level)


def _own_proof(result: Result) -> Iterator[ProofLine]:
    """A claim that is just a result of the library is explained by that result's proof."""
    yield ProofLine(None, "That result is proved like this, in its own letters:")
    said: set[Term] = set()
    for line, under in lines_of(result.steps):
        for assumed in (*result.statement.given, *under):
            if assumed not in said:
                said.add(assumed)
                words = "a name" if named_by(assumed) else "assumed from here on"
                yield ProofLine(formula(assumed), words, level=1)
        reasons = ", ".join(dict.fromkeys(map(_words, line.reasons))) or "algebra"
        ids = filter(None, map(_result_id, line.reasons))
        yield ProofLine(formula(line.claim), reasons, next(ids, None), level=1)


def _words(reason: Reason) -> str:
    if isinstance(reason, Instance | Lemma):
        return (reason.lemma if isinstance(reason, Instance) else reason).title
    return reason if isinstance(reason, str) else "the above"


def _result_id(reason: Reason) -> str | None:
    lemma = reason.lemma if isinstance(reason, Instance) else reason
    return lemma.name if isinstance(lemma, Result) and lemma.headline else None
