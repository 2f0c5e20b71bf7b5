"""Hypotheses that authors leave unsaid, or say in words. A step is refuted only if it is false
under each of them that the text leaves room for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from ..syntax import latex
from ..terms import Num, Term, Var, mdp, ops
from ..terms.build import all_of, eq, size
from ..terms.standard import N, delta, epsilon, k, n, t
from .cues import words
from .doubts import OPTIMAL, Said, is_arbitrary, is_near, settled_by, uses
from .lines import Line

_QUALIFIES = words(
    r"let|suppose|assume|consider|never|always|only|whose|which|such|optimal|best|found|computed"
)
_PLAIN = words(
    r"(?:be|are|is) (?:an?|two|some)? ?(?:value )?(?:vector|function|table|polic)\w*\W*$"
)
_MODEL = mdp.P, mdp.r, mdp.gamma
_REGIME: dict[Var, Term] = {
    mdp.gamma: mdp.gamma >= Num(Fraction(1, 2)),
    delta: delta <= Num(Fraction(1, 10)),
    epsilon: epsilon <= 1,
    **{count: count >= 3 for count in (n, N)},
    **{count: count >= 1 for count in (k, t)},
}


class Rescue(NamedTuple):
    reason: str
    hypothesis: Term


def rescues(line: Line, filters: Sequence[Line], said: Said) -> Iterator[Rescue]:
    term, settled = line.term, settled_by(line, filters)
    if term.op is not ops.EQ and all(v.sort.is_scalar for v in term.free):
        sets = sorted({part.over[0] for part in term.subterms() if part.op is ops.SIZE}, key=str)
        bounded = settled.union(*(o.term.free for o in filters if o.assumed))
        usual = [fact for v, fact in _REGIME.items() if v in term.free - bounded]
        usual += [size(index) >= 2 for index in sets]
        if usual:
            yield Rescue("it fails only at unusual values", all_of(*usual))
    qualifying = [
        sentence.text
        for sentence, spot in said
        if (is_near(sentence, spot, line) or not spot.block)
        and _QUALIFIES.search(sentence.text)
        and not _PLAIN.search(sentence.text)
    ]
    constrained = settled.union(*(other.term.free for other in filters if other.assumed))
    optimal = []
    for variable in sorted(term.free - constrained - {mdp.r}, key=str):
        policy = variable.sort == mdp.pi.sort
        named = re.escape(f"${latex(variable)}$") + "|polic" * policy
        if is_arbitrary(variable, line, said) or not any(re.search(named, s) for s in qualifying):
            continue
        if policy and uses(term, [*OPTIMAL, ops.MAX_OVER]):
            optimal.append(mdp.GREEDY(variable, mdp.Q_STAR(*_MODEL)))
        elif variable.sort in (mdp.Q.sort, mdp.V.sort) and variable.name[0] != "r":
            best = mdp.Q_STAR if variable.sort == mdp.Q.sort else mdp.V_STAR
            optimal.append(eq(variable, best(*_MODEL)))
    if optimal:
        yield Rescue("the text describes one of its symbols in words", all_of(*optimal))
