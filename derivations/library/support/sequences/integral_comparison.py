"""Sums of 1/t, 1/√t, 1/t² and the like, compared with their integrals."""

from collections.abc import Callable, Iterator

import sympy

from ....symbols import eq, log, sqrt
from ....tactics import Proof, Proposals, Reasons, Step, have, induct, when
from ....tactics.proposals.algebra import ONE, Algebra, monomials, product, same, tidy
from ....tactics.proposals.envelopes import is_explicit
from ....tactics.views import value_of
from ....terms import INTEGER, Term, Var, as_term, lam, ops, substitute, unbind
from ...topic import ProverTopic
from ..scalars.elementary import exp_tangent, log_quotient, logarithm
from ..variables import b, f, j, l, m, step
from .range_sums import range_sum_congruent, sum_last, throughout, total
from .reindexing import is_open

TWO = as_term(2)
topic = ProverTopic("Comparison with an integral")
Shape = Callable[[Term], Term]


def multiple_of(shape: Shape, summand: Term) -> tuple[Term, Term] | None:
    """The b and l such that the summand seems to be b · shape(t + l)."""
    index, body = unbind(summand)
    if not is_explicit(body, index):
        return None
    inner = (part for part in body.subterms() if part.sort == INTEGER and index in part.free)
    for shift in dict.fromkeys(tidy(part - index) for part in inner):
        if index not in shift.free:
            scale = tidy(substitute(body, {index: ONE - shift}))
            gap = _with_roots(body - scale * shape(index + shift), index, shift)
            if gap == 0:
                return scale, shift
    return None


def _with_roots(term: Term, index: Var, shift: Term) -> object:
    """The term as SymPy simplifies it, when all that it mentions is positive."""
    algebra = Algebra(index)

    def plain(part: Term) -> sympy.Expr:
        expression = algebra.plain(part)
        for symbol in list(expression.free_symbols):
            inside = algebra.terms[symbol]
            if inside.op is ops.SQRT:
                expression = expression.subs(symbol, sympy.sqrt(plain(inside.args[0])))
            elif inside.op is ops.POW and (count := value_of(inside.args[1])) is not None:
                expression = expression.subs(symbol, plain(inside.args[0]) ** sympy.S(count))
        return expression

    expression = plain(tidy(substitute(term, {index: index - shift})))
    positive = {s: sympy.Symbol(s.name, positive=True) for s in expression.free_symbols}
    return sympy.expand(expression.xreplace(positive))


def _compared(
    name: str, shape: Shape, area: Shape, rises: bool, why: Callable[[Term], Reasons]
) -> None:
    """`area` is an integral of `shape`, and `why` compares the two between j and j + 1."""
    terms = lam(step, shape(step))
    from_left = area(j + 1) - area(m)
    from_right = shape(m) + area(j) - area(m)
    low, high = (from_right, from_left) if rises else (from_left, from_right)
    between = (low <= total(terms)) & (total(terms) <= high)

    def parts(summand: Term) -> Iterator[tuple[Term, Term, Term]]:
        index, body = unbind(summand)
        for factors in monomials(body, index):
            part = lam(index, product(factors))
            if found := multiple_of(shape, part):
                yield part, *found

    def ranges(f: Term, m: Term, j: Term) -> Proposals:
        for _, _, shift in parts(f) if is_open(f, m, j) else ():
            yield {"m": tidy(m + shift), "j": tidy(j + shift)}
            if (value_of(m + shift) or 2) > 1:  # the area from one step further back
                yield {"m": tidy(m + shift - 1), "j": tidy(j + shift)}

    def multiples(f: Term, m: Term, j: Term) -> Proposals:
        for part, scale, shift in parts(f) if is_open(f, m, j) else ():
            if not same(total(part, m, j), scale * total(terms, m + shift, j + shift)):
                yield {"f": part, "b": scale, "l": shift}

    @topic.supporting(
        name,
        "comparison with an integral",
        between,
        [m >= 1, m <= j],
        use=when(total(f), cost=0, propose=ranges),
    )
    def _proof() -> Proof:
        def strip(place: Term) -> Step:
            ends = (shape(place), shape(place + 1))[:: 1 if rises else -1]
            gain = area(place + 1) - area(place)
            return have((ends[0] <= gain) & (gain <= ends[1]), by=why(place))

        yield (first := strip(m))
        yield induct(
            j,
            between,
            strip(j),
            strip(j + 1),
            have(
                eq(total(terms, last=j + 1), total(terms) + shape(j + 1)),
                by=sum_last(f=terms, j=j + 1),
            ),
            start=m,
            base=first,
        )

    scaled = lam(step, b * shape(step + l))
    topic.fact(
        f"{name}-multiple",
        "take out the constant factor",
        eq(total(f), b * total(terms, m + l, j + l)),
        [throughout(eq(f[step], b * shape(step + l)))],
        by=range_sum_congruent(g=scaled),
        use=when(total(f), cost=0, propose=multiples),
    )


def _tangents(place: Term) -> Reasons:
    ratios = (place + 1, place), (place, place + 1)
    return [
        reason
        for above, below in ratios
        for reason in (
            log_quotient(x=above, y=below),
            logarithm(x=above / below),
            exp_tangent(x=log(above / below)),
        )
    ]


def inverse_square(place: Term) -> Term:
    return ONE / place**2


_compared("harmonic-sum", lambda t: ONE / t, log, False, _tangents)
_compared("inverse-root-sum", lambda t: ONE / sqrt(t), lambda t: TWO * sqrt(t), False, lambda _: ())
_compared("inverse-square-sum", inverse_square, lambda t: -(ONE / t), False, lambda _: ())
_compared("root-sum", sqrt, lambda t: TWO * t * sqrt(t) / 3, True, lambda _: ())
