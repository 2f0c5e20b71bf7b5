"""Tail bounds, in the forms that the automatic prover applies to an event however it is written."""

from collections.abc import Callable

from ....symbols import exp, implies, log, omega, sum_range
from ....tactics import Instance, Proof, Proposals, have, when
from ....tactics.proposals.factoring import is_constant
from ....tactics.proposals.random_terms import ONE, TWO, linear_in_draws, tail_of, tidy
from ....tactics.proposals.weighted_draws import allowed_risk
from ....tactics.rewriting import replaced
from ....tactics.views import ascending
from ....terms import Term, as_term, lam, open_with, ops, unbind
from ....terms.analysis import EULER, VARIANCE
from ...topic import ProverTopic, Result
from ..scalars.elementary import exp_against_log, exp_sum
from ..variables import b, c, m, x, y, z
from .bounded_variables import W, X, Y, a, between, iid, t
from .chernoff import CHERNOFF, upper_tail
from .events import A, Pr, random, surely, union, within
from .generating_functions import counted, iid_proxy, proxy
from .independence import mean_square
from .integrability import integrable
from .moments import (
    E,
    count,
    first_draw,
    markov,
    mean,
    mean_in_range,
    mean_of_sum,
    popoviciu,
    run,
    variance,
)

topic = ProverTopic("Tail bounds")
_deviation = run / count - mean
_drawn = [iid, m >= 0, count >= 1]
_tail = exp(-(2 * count * x**2 / c**2))
_above, _below = _deviation >= x, -_deviation >= x


@topic.supporting(
    "hoeffding-tails",
    CHERNOFF,
    (Pr(_above) <= _tail) & (Pr(_below) <= _tail),
    [*_drawn, x >= 0, c > 0, b - a <= c],
)
def hoeffding() -> Proof:
    last, variance, exponent = m + count - 1, c**2 / (4 * count), _tail.args[0].args[0]
    yield (ordered := have(a <= b, by=mean_in_range(a=a)))
    yield (level := have((TWO * variance * exponent <= x**2) & ((x > 0) | (exponent <= 0))))
    for sign, event in ((1, _above), (-1, _below)):
        weights = lam(t, sign / count)
        whole = sum_range(t, m, last, sign / count * (X[t](omega) - mean))
        yield (
            light := have(
                proxy(whole, variance), by=[ordered, iid_proxy(f=weights, j=last, v=variance)]
            )
        )
        yield (inside := have(surely(implies(event, x <= whole)), by=counted(j=last)))
        tail = upper_tail(A=random(event), Y=random(whole), v=variance, L=exponent)
        yield have(Pr(event) <= _tail, by=[light, inside, level, tail])


def _on_side(*sides: int, width: bool = True) -> Callable[..., Proposals]:
    def propose(X: Term, a: Term, b: Term, A: Term, **_: Term) -> Proposals:
        tail = tail_of(A, X)
        if tail is not None and tail.side in sides:
            values = {"m": tail.first, "l": tail.count, "x": tail.distance}
            yield values | {"c": tidy(b - a)} if width else values

    return propose


def _hoeffding(name: str, side: int, size: Term, bound: Term, reason: Instance) -> Result:
    return topic.fact(
        f"hoeffding-{name}",
        "Hoeffding's inequality",
        Pr(A) <= bound,
        [*_drawn, x >= 0, c > 0, b - a <= c, surely(implies(A, size >= x))],
        by=[hoeffding(l=count), reason],
        use=when(iid, Pr(A), cost=0, propose=_on_side(side)),
    )


_hoeffding("above", 1, _deviation, _tail, within(A, _above))
_hoeffding("below", -1, -_deviation, _tail, within(A, _below))
_hoeffding(
    "two-sided",
    0,
    abs(_deviation),
    as_term(2) * _tail,
    union(C=random(A), A=random(_above), B=random(_below)),
)
tail_below = topic.corollary(
    "tail-against-log",
    exp(x) <= 1 / y,
    [y > 0, log(y) <= -x],
    by=[exp_against_log(x=-x), exp_sum(y=-x)],
    use=when(iid, exp(x), log(y), cost=0, quiet=True),
)


topic.corollary(
    "tail-against-log-strict",
    exp(x) < 1 / y,
    [y > 0, log(y) < -x],
    by=[exp_against_log(x=-x), exp_sum(y=-x)],
    use=when(
        iid, exp(x), log(y), quiet=True, cost=0, propose=lambda goal: ascending(goal).op is ops.LT
    ),
)


def _allowed_risk(goal: Term, **_: Term) -> Proposals:
    """What the goal allows for one tail, or for each of two, unless that is an exponential."""
    if (risk := allowed_risk(goal)) is None:
        return
    beyond = (ops.EXP, EULER, ops.PROBABILITY, ops.EXPECTATION, VARIANCE)
    if all(part.op not in beyond for part in risk.subterms()):
        yield from ({"y": risk}, {"y": risk / 2})


def _numerical_risk(goal: Term, x: Term, **_: Term) -> Proposals:
    """A risk such as 0.05 is compared through its logarithm, though the author wrote none."""
    if not is_constant(x):
        yield from (values for values in _allowed_risk(goal) if is_constant(as_term(values["y"])))


topic.corollary(
    "tail-within-risk",
    exp(x) <= y,
    [y > 0, x <= log(y)],
    by=exp_against_log(y=y),
    use=[
        when(iid, exp(x), log(z), propose=_allowed_risk),
        when(iid, exp(x), propose=_numerical_risk),
    ],
)


def _level_of(X: Term, A: Term, **_: Term) -> Proposals:
    """The draw that the event compares with a level, unless it is the first."""
    sample, event = unbind(A)
    if event.op in ops.RELATIONS and event.args[0].sort.is_scalar:
        for draw, level in (event.args, event.args[::-1]):
            line = linear_in_draws(draw, sample, X)
            if line and sample not in level.free and line.count == ONE and line.first != ONE:
                yield {"m": line.first, "c": level}


topic.axiom("iid-law", "the draws have one law", use=when(iid, Pr(A), propose=_level_of))


def _sums_of_constants(X: Term, A: Term, **_: Term) -> Proposals:
    """The mean of a sum, where an event takes it off term by term."""
    tail = tail_of(A, X)
    sums = [term for term in A.subterms() if term.op is ops.SUM_RANGE]
    if tail is not None and any(term.args[2].body.op is not ops.APPLY for term in sums):
        yield {"m": tail.first, "l": tail.count}


topic.corollary(
    "iid-centred-sum",
    by=mean_of_sum(m=m),
    use=when(iid, Pr(A), cost=0, quiet=True, propose=_sums_of_constants),
)


def _markov_level(A: Term, Y: Term) -> Proposals:
    """The value of Y at the edge of the event."""
    sample, event = unbind(A, [Y])
    if ascending(event).op in (ops.LE, ops.LT):
        level, variable = ascending(event).args
        body = open_with(Y, sample)
        for part in (variable, *variable.args[: variable.op is ops.ABS]):
            fits = sample in part.free & body.free and part.sort.accepts(level.sort)
            if fits and sample not in (edge := replaced(body, part, level)).free:
                yield {"c": edge}
                return


def _own_mean(A: Term, **_: Term) -> Proposals:
    """The variable that the event says is large."""
    sample, event = unbind(A)
    if ascending(event).op in (ops.LE, ops.LT):
        level, variable = ascending(event).args
        if sample not in level.free and all(t.op is not ops.EXPECTATION for t in event.subterms()):
            yield {"Y": lam(sample, variable), "c": level}


markov_tail = topic.corollary(
    "markov-tail",
    implies(integrable(Y) & surely((Y >= 0) & implies(A, c <= Y)) & (c > 0), Pr(A) <= E(Y) / c),
    by=markov(Y=random(Y)),
    use=[
        when(Pr(A), E(Y), propose=_markov_level, apart=True),
        *(when(law, Pr(A), propose=_own_mean, apart=True) for law in (iid, between)),
    ],
)


chebyshev = topic.fact(
    "chebyshev-mean",
    "Chebyshev's inequality",
    Pr(A) <= variance(first_draw) / (count * x**2),
    [*_drawn, x > 0, surely(implies(A, abs(_deviation) >= x))],
    by=[
        have(
            E(_deviation**2) <= variance(first_draw) / count, by=mean_square(c=1 / count, d=-mean)
        ),
        have(integrable(_deviation**2)),
        markov(Y=random(_deviation**2), c=x**2),
    ],
    use=when(iid, Pr(A), E(W**2), propose=_on_side(-1, 0, 1, width=False)),
)


chebyshev_in_range = topic.fact(
    "chebyshev-range",
    r"Chebyshev's inequality, with a variance of at most $(b-a)^2/4$",
    Pr(A) <= c**2 / (4 * count * x**2),
    [*chebyshev.premises, b - a <= c],
    by=[chebyshev(m=m), popoviciu(a=a), mean_in_range(a=a)],
    use=when(iid, Pr(A), propose=_on_side(-1, 0, 1)),
)
