"""Draws from an interval, and the bounded variables made from them."""

from collections.abc import Callable, Iterator

from ....symbols import all_of, eq, exp, implies, larger, omega, sequence, smaller, sqrt, sum_range
from ....tactics import Lemma, Proposals, Step, for_any, have, induct, pick, suppose, when
from ....tactics.matching import Bindings
from ....terms import INTEGER, Lam, Term, Var, lam, ops, unbind, unfold
from ....terms.analysis import BOUNDED_VARIABLE
from ....theories.laws import BETWEEN
from ...topic import ProverTopic, Result
from ..scalars.elementary import exp_monotone
from ..sequences import range_sums
from ..sequences.range_sums import throughout
from ..variables import b, c, j, l, m
from .events import random, surely

topic = ProverTopic("Bounded random variables", after=range_sums.topic)
a, d, t = Var("a"), Var("d"), Var("t", INTEGER)
Y, Z, W = (Var(name, ops.RANDOM_VARIABLE)(omega) for name in "YZW")
X = Var("X", sequence(ops.RANDOM_VARIABLE))
iid, between = ops.IID(X, a, b), BETWEEN(X, a, b)


def bounded(variable: Term) -> Term:
    return BOUNDED_VARIABLE(random(variable))


def total(first: object = m, last: object = j) -> Term:
    return sum_range(t, first, last, X[t](omega))


draw_in_range = topic.axiom(
    "iid-range", "the range of the draws", use=when(iid, X[m](omega), cost=0)
)
_in_range = (a <= X[m](omega)) & (X[m](omega) <= b)
each_in_range = topic.fact(
    "draw-range",
    draw_in_range.title,
    _in_range,
    [between, m >= 0],
    steps=lambda: [every := have(unfold(between)), have(_in_range, by=every)],
    use=when(between, X[m](omega), cost=0),
)
iid_between = topic.fact(
    "iid-between",
    draw_in_range.title,
    between,
    [iid],
    steps=lambda: suppose(
        [m >= 0], for_any([omega], have(_in_range, by=draw_in_range)), fixing=[m]
    ),
)


def _range_of_sum(name: str, law: Term, reason: Lemma) -> Result:
    count = j - m + 1
    claim = (count * a <= total()) & (total() <= count * b)
    return topic.fact(
        name,
        reason.title,
        claim,
        [law, m >= 0, j >= m - 1],
        steps=lambda: induct(j, claim, by=reason, start=m - 1),
        use=when(law, total()),
    )


sum_in_range = _range_of_sum("iid-sum-range", iid, draw_in_range)
_range_of_sum("sum-range", between, each_in_range)
within_bound = topic.fact(
    "bounded-by", "the variable is bounded", bounded(Y), [surely(abs(Y) <= c)]
)


def parts_of(function: Term) -> Iterator[Lam]:
    """The variable, and each number from which it is computed, as functions of the sample."""
    whole = function if isinstance(function, Lam) else random(function(omega))
    yield whole
    for arg in whole.body.args if whole.body.loose else ():
        if arg.sort.is_scalar:
            yield from parts_of(whole.with_args((arg,)))


def _shaped(shape: Term) -> Callable[..., Proposals]:
    """Propose each part of a variable that has this shape."""

    def propose(W: Term, **_: Term) -> Proposals:
        for part in parts_of(W):
            if found := Bindings().matching(random(shape), part):
                yield {variable.name: value for variable, value in found.values.items()}

    return propose


def _rule(
    name: str,
    shape: Term,
    needs: list[Term],
    steps: Callable[[], list[Step]],
    propose: Callable[..., Proposals] | None = None,
) -> Result:
    """What is needed stays in the conclusion, so that the search chains these by logic alone."""
    beside = [need for need in needs if need in (iid, between)]
    quiet = all(need.op is not ops.FORALL for need in needs)
    return topic.fact(
        f"bounded-{name}",
        within_bound.title,
        implies(all_of(*needs), bounded(shape)) if needs else bounded(shape),
        steps=lambda: [suppose(needs, *steps())] if needs else steps(),
        use=when(*beside, bounded(W), cost=0, quiet=quiet, propose=propose or _shaped(shape)),
        routine=True,
    )


def _below(shape: Term, bound: Term, *reasons: Lemma) -> list[Step]:
    always = for_any([omega], have(abs(shape) <= bound, by=reasons))
    return [always, have(bounded(shape), by=[always, within_bound(Y=random(shape), c=bound)])]


def _closed_under(name: str, shape: Term, bound: Term, *needs: Term) -> Result:
    """If |Y| ≤ a and |Z| ≤ b, then the shape is at most the bound in size."""
    parts = [(v, size) for v, size in ((Y, a), (Z, b)) if v.args[0] in shape.free]

    def steps() -> list[Step]:
        sizes = [pick(size, surely(abs(variable) <= size)) for variable, size in parts]
        return [*sizes, *_below(shape, bound, exp_monotone)]

    return _rule(name, shape, [*(bounded(variable) for variable, _ in parts), *needs], steps)


constant = _rule("constant", c, [], lambda: _below(c, abs(c)))
_rule(
    "draw",
    X[m](omega),
    [iid, m >= 0],
    lambda: _below(X[m](omega), abs(a) + abs(b), draw_in_range),
)
_rule(
    "term",
    X[m](omega),
    [between, m >= 0],
    lambda: _below(X[m](omega), abs(a) + abs(b), each_in_range),
)
plus = _closed_under("sum", Y + Z, a + b)
product = _closed_under("product", Y * Z, a * b)
_closed_under("difference", Y - Z, a + b)
_closed_under("maximum", larger(Y, Z), a + b)
_closed_under("minimum", smaller(Y, Z), a + b)
_closed_under("negative", -Y, a)
_closed_under("size", abs(Y), a)
_closed_under("quotient", Y / c, a * abs(1 / c))
_closed_under("exponential", exp(Y), exp(a))
_closed_under("root", sqrt(Y), a + 1, surely(Y >= 0))
equal = topic.fact(
    "bounded-equal",
    within_bound.title,
    implies(bounded(Y), bounded(Z)),
    [surely(eq(Y, Z))],
    steps=lambda: suppose([bounded(Y)], pick(d, surely(abs(Y) <= d)), *_below(Z, d)),
)


def _power_steps() -> list[Step]:
    longer = [product(Z=random(Y**j)), equal(Y=random(Y * Y**j), Z=random(Y ** (j + 1)))]
    always = induct(j, bounded(Y**j), have(bounded(Y ** (j + 1)), by=longer), base=constant(c=1))
    return [always, have(bounded(Y**l), by=always)]


_rule("power", Y**l, [bounded(Y), l >= 0], _power_steps)


def _sum_steps() -> list[Step]:
    so_far, term, longer = total(last=l), X[l + 1](omega), total(last=l + 1)
    reasons = [
        plus(Y=random(so_far), Z=random(term)),
        equal(Y=random(so_far + term), Z=random(longer)),
    ]
    step = suppose(
        [l + 1 <= j], each := have(bounded(term)), have(bounded(longer), by=[each, *reasons])
    )
    empty = [equal(Y=random(0), Z=random(total(last=last))) for last in (m - 1, j)]
    always = induct(l, implies(l <= j, bounded(so_far)), step, start=m - 1, base=constant(c=0))
    return [always, have(bounded(total()), by=[always, empty[1]])]


def sums_in(W: Term) -> Proposals:
    for part in parts_of(W):
        sample, body = unbind(part)
        if body.op is ops.SUM_RANGE and sample in body.args[2].free:
            first, last, function = body.args
            index, summand = unbind(function, [sample])
            if sample not in first.free | last.free:
                yield {"X": lam(index, lam(sample, summand)), "m": first, "j": last}


_rule("range-sum", total(), [throughout(bounded(X[t](omega)))], _sum_steps, sums_in)
