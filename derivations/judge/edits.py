"""The catalogue of small edits to a claim. Each gives what it can make of a term at its top.

Repairs, the slips of a document and the mutation benchmark each select from it.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from ..syntax.offsets import POWERS, tidied
from ..terms import (
    INTEGER,
    SAMPLE,
    Lam,
    Num,
    SortError,
    Term,
    Var,
    as_term,
    lam,
    linear,
    open_with,
    ops,
)
from ..terms.declaration import Trait, has
from ..terms.mdp import gamma
from ..terms.standard import omega

Edit = Callable[[Term], Iterator[Term]]
Scaling = tuple[str, Callable[[Term], Term]]  # with the mistake that it mends


def _cancelled(term: Term, factor: Term) -> Term | None:
    """The term without this factor, if that is written in it."""
    if term == factor:
        return Num(1)
    if term.op is ops.MUL and factor in term.args:
        return term.args[term.args[0] == factor]
    if term.op in (ops.MUL, ops.DIV) and (rest := _cancelled(term.args[0], factor)):
        return with_part(term, 0, rest)
    return None


def _times(factor: Term, term: Term) -> Term:
    if term.op is ops.DIV and (rest := _cancelled(term.args[1], factor)):
        return term.args[0] if rest == Num(1) else term.args[0] / rest
    return ops.MUL(factor, term)


_COMPLEMENT = ops.SUB(1, gamma)
WEAKENED = "it holds as an inequality"
GROWING: list[Scaling] = [
    ("a factor of 1/(1 − γ) is missing", lambda x: _cancelled(x, _COMPLEMENT) or x / (1 - gamma)),
    ("there is a factor of γ too many", lambda x: _cancelled(x, gamma) or x / gamma),
    ("a factor of 2 is missing", lambda x: _times(Num(2), x)),
]
SHRINKING: list[Scaling] = [
    ("a factor of γ is missing", lambda x: _times(gamma, x)),
    ("a factor of 1 − γ is missing", lambda x: _times(_COMPLEMENT, x)),
    ("a factor of 1/2 is missing", lambda x: _cancelled(x, Num(2)) or x / 2),
]
_WEAKER = {ops.LT: [ops.LE], ops.GT: [ops.GE], ops.EQ: [ops.LE, ops.GE]}
# The arguments that are exponents or ends.
_COUNTS = {**dict.fromkeys(POWERS, (1,)), ops.SUM_RANGE: (0, 1), ops.SERIES: (0,)}
_OPPOSITE = {
    ops.ADD: ops.SUB,
    ops.SUB: ops.ADD,
    ops.MAX_OVER: linear.MIN_OVER,
    linear.MIN_OVER: ops.MAX_OVER,
    linear.NORM_INF: linear.NORM_1,
    linear.NORM_1: linear.NORM_INF,
}


def anywhere(edit: Edit, term: Term) -> Iterator[Term]:
    """The term with each change that the edit makes at one place. The sample is called ω."""
    with suppress(SortError):
        yield from edit(term)
    if isinstance(term, Lam) and term.sort.domain == SAMPLE and omega not in term.free:
        yield from (lam(omega, body) for body in anywhere(edit, open_with(term, omega)))
        return
    for at, part in enumerate(term.args):
        for changed in anywhere(edit, part):
            with suppress(SortError):
                yield with_part(term, at, changed)


def with_part(term: Term, at: int, part: Term) -> Term:
    return term.with_args((*term.args[:at], part, *term.args[at + 1 :]))


def direction(term: Term) -> Iterator[Term]:
    if term.op in ops.REVERSED:
        yield ops.REVERSED[term.op](*term.args)


def weakenings(term: Term) -> Iterator[Term]:
    if term.op in _WEAKER:
        yield from (weaker(*term.args) for weaker in _WEAKER[term.op])


def factors(term: Term) -> Iterator[Term]:
    if term.op in (*ops.RELATIONS, ops.ADD, ops.SUB, ops.SQRT, ops.LOG) and term.sort != INTEGER:
        parts = [*enumerate(term.args)]
        # The left side is what the author started from, so the right is mended first.
        for at, part in reversed(parts) if term.op in ops.RELATIONS else parts:
            yield from (with_part(term, at, scale(part)) for _, scale in (*SHRINKING, *GROWING))


def discounts(term: Term) -> Iterator[Term]:
    if term.op is ops.MUL and term.args[0] == gamma:
        yield term.args[1]


def without_factor(term: Term) -> Iterator[Term]:
    """A factor or a divisor that is a plain number is left out."""
    places = (0, 1) if term.op is ops.MUL else (1,) if term.op is ops.DIV else ()
    for at in places:
        if term.args[at].sort.is_scalar and all(v.sort.is_scalar for v in term.args[at].free):
            yield term.args[1 - at]


def with_factor(numbers: Sequence[Var], term: Term) -> Iterator[Term]:
    if term.op in (ops.ADD, ops.SUB) and term.sort != INTEGER:
        yield from (with_part(term, at, x * term.args[at]) for x in numbers for at in (1, 0))


def counts(term: Term) -> Iterator[Term]:
    """A coefficient, an exponent or the end of a sum is off by one."""
    if term.op in _COUNTS:
        for at in _COUNTS[term.op]:
            yield from _off_by_one(term, at)
    if term.op is ops.MUL and isinstance(term.args[0], Num):
        yield from _off_by_one(term, 0)


def stages(claim: Term) -> Iterator[Term]:
    """A stage or a number of stages is off by one, or has h − 1 for h + 1: first on the right."""
    if any(has(part, Trait.STAGED) for part in claim.subterms()):
        yield from sorted(anywhere(_restaged, claim), key=lambda x: x.args[0] != claim.args[0])


def _restaged(term: Term) -> Iterator[Term]:
    places = [*enumerate(term.args)] if term.sort != INTEGER else []
    for at, count in places[-1:] if has(term, Trait.STAGED) else places:
        if count.sort == INTEGER and count.free:
            number = count.args[-1] if count.op in (ops.ADD, ops.SUB) else None
            flip = [2 if count.op is ops.SUB else -2] * (number == Num(1))
            yield from (with_part(term, at, tidied(count + x)) for x in (1, -1, *flip))


def _off_by_one(term: Term, at: int) -> Iterator[Term]:
    count = term.args[at]
    nearby = (
        [as_term(count.value + x) for x in (1, -1)]
        if isinstance(count, Num)
        else [count + 1, count - 1]
    )
    return (with_part(term, at, each) for each in nearby)


def signs(term: Term) -> Iterator[Term]:
    if term.op in _OPPOSITE and term.sort != INTEGER:
        yield _OPPOSITE[term.op](*term.args)
    if term.op is ops.SUB and term.args[0].free:  # γ − 1 for 1 − γ would mend any upper bound
        yield ops.SUB(*term.args[::-1])
    if term.op is ops.NEG:
        yield term.args[0]
    if term.op is ops.EQ:
        yield with_part(term, 1, ops.NEG(term.args[1]))


def symbols(variables: Sequence[Var], term: Term) -> Iterator[Term]:
    """One symbol stands for another of its kind, or a term of a sequence for the next."""
    if isinstance(term, Var) and not term.sort.is_scalar:
        yield from (other for other in variables if other.sort == term.sort and other != term)
    if term.op is ops.APPLY and term.args[0].sort.is_sequence:
        yield from _off_by_one(term, 1)
