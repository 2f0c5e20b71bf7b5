"""Textbooks take 0 log 0 to be 0 and let a divergence be infinite. The kernel does neither."""

from dataclasses import replace

from ..terms import Statement, Term, conditions, ops
from ..terms.build import conjuncts
from ..theories.information import KL

ADVICE = "by convention it has a value where a weight is 0; give that the weights are positive"


def _is_conventional(part: Term) -> bool:
    """A divergence, or an entry times a logarithm of that entry."""
    if part.op is not ops.MUL:
        return part.op is KL
    logarithms = [x for x in part.subterms() if x.op is ops.LOG]
    inside = {x for logarithm in logarithms for x in logarithm.subterms()}
    return any(x.op is ops.APPLY and x in inside for x in _factors(part))


def _factors(term: Term) -> list[Term]:
    if term.op in (ops.MUL, ops.NEG):
        return [factor for arg in term.args for factor in _factors(arg)]
    return [term]


def with_positive_weights(statement: Statement) -> Statement:
    """What a counterexample has to break, so that it rests on no such convention."""
    if not any(map(_is_conventional, statement.claim.subterms())):
        return statement
    needed = (x for condition in conditions(statement.claim) for x in conjuncts(condition))
    positive = [x for x in needed if any(part.op is ops.GT for part in x.subterms())]
    return replace(statement, given=(*statement.given, *positive))
