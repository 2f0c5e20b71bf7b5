"""Events and their probabilities."""

from functools import partial

from ....symbols import all_of, eq, forall, implies, omega, probability
from ....tactics import Instance, Proposals, when
from ....tactics.proposals.random_terms import negated, size_at_least
from ....tactics.views import ascending
from ....terms import BOOL, SAMPLE, Term, Var, lam, ops, unbind
from ....terms.build import false, true
from ....terms.sorts import function
from ...topic import ProverTopic

topic = ProverTopic("Probability")
Pr, surely, random = (partial(binder, omega) for binder in (probability, forall, lam))
A, B, C = (Var(name, function(SAMPLE, BOOL))(omega) for name in "ABC")

extremes = topic.axiom("probability-extremes", "the sure and the impossible event")
monotone = topic.axiom("probability-monotone", "one event implies the other", use=when())
additive = topic.axiom("probability-additive", "inclusion and exclusion")


def within(smaller: Term, larger: Term) -> Instance:
    """That one event is at most as likely as another, which it implies."""
    return monotone(A=random(smaller), B=random(larger))


in_range = topic.fact(
    "probability-range",
    "a probability lies between 0 and 1",
    (Pr(A) >= 0) & (Pr(A) <= 1),
    by=[extremes, within(false, A), within(A, true)],
    use=when(cost=0, quiet=True),
    routine=True,
)
sure = topic.fact(
    "probability-sure",
    "the event always happens",
    Pr(A) >= 1,
    [surely(A)],
    by=[extremes, within(true, A)],
    use=when(),
)
impossible = topic.fact(
    "probability-impossible",
    "the event never happens",
    Pr(A) <= 0,
    [surely(~A)],
    by=[extremes, within(A, false)],
    use=when(),
)


def _alternatives(event: Term) -> tuple[Term, Term] | None:
    """Two events of which this one is the union."""
    if event.op is ops.OR:
        first, *rest = event.args
        return first, ops.OR(*rest) if rest[1:] else rest[0]
    relation = ascending(event)
    if relation.op in (ops.LE, ops.LT):
        small, large = relation.args
        if large.op is ops.MAX:
            return relation.func(small, large.args[0]), relation.func(small, large.args[1])
        if small.op is ops.MIN:
            return relation.func(small.args[0], large), relation.func(small.args[1], large)
    return None


def _union(C: Term) -> Proposals:
    sample, event = unbind(C)
    if parts := _alternatives(event):
        yield {"A": lam(sample, parts[0]), "B": lam(sample, parts[1])}


def _two_tails(C: Term) -> Proposals:
    sample, event = unbind(C)
    if sized := size_at_least(event, sample):
        (variable, level), below = sized, ascending(event).func
        yield {"A": lam(sample, below(level, variable)), "B": lam(sample, below(variable, -level))}


union = topic.fact(
    "union-of-two",
    "union bound",
    Pr(C) <= Pr(A) + Pr(B),
    [surely(implies(C, A | B))],
    by=[additive, within(C, A | B)],
    use=[
        when(Pr(C), cost=0, propose=_union),
        when(Pr(C), cost=2, propose=_two_tails),
        when(cost=2),
    ],
)
disjoint = topic.fact(
    "disjoint-union",
    "the events are disjoint",
    Pr(A) + Pr(B) <= Pr(C),
    [surely(implies(A | B, C) & ~(A & B))],
    by=[additive, within(A | B, C), impossible(A=random(A & B))],
    use=when(Pr(C), Pr(A), Pr(B), cost=2),
)


def _two_parts(C: Term) -> Proposals:
    sample, event = unbind(C)
    if event.op in (ops.AND, ops.OR) and len(event.args) == 2:
        yield {"A": lam(sample, event.args[0]), "B": lam(sample, event.args[1])}


topic.corollary("inclusion-exclusion", by=additive, use=when(Pr(C), propose=_two_parts))
complement = topic.fact(
    "complement",
    "the complementary event",
    eq(Pr(A) + Pr(~A), 1),
    by=[additive(B=random(~A)), sure(A=random(A | ~A)), impossible(A=random(A & ~A))],
    use=when(cost=0, quiet=True),
)


def _failure(A: Term) -> Proposals:
    sample, event = unbind(A)
    yield {"B": lam(sample, negated(event))}


unless = topic.corollary(
    "complement-bound",
    Pr(A) >= 1 - Pr(B),
    [surely(A | B)],
    by=[complement, within(~A, B)],
    use=when(Pr(A), cost=0, propose=_failure),
)
both = topic.fact(
    "both-events",
    "union bound",
    Pr(C) >= Pr(A) + Pr(B) - 1,
    [surely(implies(all_of(A, B), C))],
    by=[additive, within(A & B, C)],
    use=when(cost=2),
)
