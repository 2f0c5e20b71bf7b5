"""Finding the limit of a sequence, and showing that it converges."""

from collections.abc import Sequence

from ....symbols import eq, exists, forall, implies, limit, sqrt
from ....tactics import Proof, Proposals, Trigger, have, induct, when
from ....tactics.proposals.algebra import ONE, added
from ....tactics.proposals.limit_plans import limit_of, plan_for
from ....terms import BOOL, INTEGER, Num, Term, Var, as_term, lam, ops, unbind
from ....terms.build import conjuncts, tends
from ....terms.sorts import function
from ...topic import ProverTopic
from ..variables import b, c, f, g, j, l, m, x, y, z
from .limit_laws import example, limit_algebra, limit_geometric, limit_squeeze, limit_value
from .sum_bounds import h

topic = ProverTopic("Convergence")
n = Var("n", INTEGER)  # only ever bound
LAWS = limit_algebra.title
DEEPEST = 30  # the laws apply at no cost, so something must stop them from nesting for ever


def eventually(statement: Term, start: object = m) -> Term:
    return forall(n, implies(n >= start, statement))


def _planned(kind: str) -> list[Trigger]:
    def propose(f: Term, x: Term, given: Sequence[Term]) -> Proposals:
        if x.op not in (ops.LIMIT, ops.LIMSUP, ops.SERIES) and f.depth < DEEPEST:
            plan = plan_for(f, tuple(given))
            if plan is not None and plan.kind == kind:
                yield plan.values

    return [when(tends(n, f[n], x), cost=0, propose=propose)]


limit_order = topic.axiom("limit-order", "a bound holds in the limit", use=(), routine=True)
limit_monotone = topic.axiom("limit-monotone", "a bounded, monotone sequence converges")
limit_harmonic = topic.axiom("limit-harmonic", "reciprocals tend to 0")

limit_constant = topic.corollary(
    "limit-constant",
    tends(n, c, x),
    [eq(c - x, 0)],
    by=[limit_algebra(c=0), limit_squeeze(f=lam(n, c), g=lam(n, 0), m=0)],
    use=_planned("constant"),
    routine=True,
)
limit_linear = topic.corollary(
    "limit-linear",
    tends(n, c * g[n] + h[n], x),
    [tends(n, g[n], y), tends(n, h[n], z), eq(c * y + z, x)],
    by=[
        limit_algebra(f=lam(n, c), x=c),
        limit_algebra(f=lam(n, c * g[n]), x=c * y, g=h, y=z),
        limit_algebra(f=lam(n, c * g[n] + h[n]), x=c * y + z, g=lam(n, 0), y=x - c * y - z),
        limit_constant(c=0, x=x - c * y - z),
    ],
    use=_planned("linear"),
    routine=True,
)
limit_scaled = topic.corollary(
    "limit-scaled",
    tends(n, c * g[n] + b, x),
    [tends(n, g[n], y), eq(c * y + b, x)],
    by=[limit_linear(h=lam(n, b), z=b), limit_constant(c=b, x=b)],
)
limit_product = topic.corollary(
    "limit-product",
    tends(n, g[n] * h[n], x),
    [tends(n, g[n], y), tends(n, h[n], z), eq(y * z, x)],
    by=[
        limit_algebra(f=g, x=y, g=h, y=z),
        limit_scaled(c=1, g=lam(n, g[n] * h[n]), b=0, y=y * z),
    ],
    use=_planned("product"),
    routine=True,
)
limit_same = topic.fact(
    "limit-same",
    "the two sequences agree in the end",
    tends(n, f[n], x),
    [tends(n, g[n], x), eventually(eq(f[n], g[n]))],
    by=[
        limit_constant(c=0, x=0),
        limit_squeeze(f=lam(n, f[n] - g[n]), x=0, g=lam(n, 0)),
        limit_linear(c=1, y=x, h=lam(n, f[n] - g[n]), z=0),
    ],
    use=_planned("same"),
    routine=True,
)
squeeze = topic.corollary("squeeze", by=limit_squeeze(m=m), use=_planned("squeeze"))
sandwich = topic.fact(
    "sandwich",
    limit_squeeze.title,
    tends(n, f[n], x),
    [tends(n, g[n], x), tends(n, h[n], x), eventually((g[n] <= f[n]) & (f[n] <= h[n]))],
    by=[
        limit_linear(c=-1, y=x, z=x, x=0),
        limit_squeeze(f=lam(n, f[n] - g[n]), x=0, g=lam(n, h[n] - g[n])),
        limit_linear(c=1, y=x, h=lam(n, f[n] - g[n]), z=0),
    ],
    use=_planned("sandwich"),
)
power_tends = topic.corollary(
    "power-tends-to-zero",
    tends(n, n**l * c**n, 0),
    [abs(c) < 1, l >= 0],
    by=limit_geometric(k=l),
    use=_planned("power"),
    routine=True,
)


@topic.supporting(
    "ratio-tends-to-zero",
    limit_geometric.title,
    tends(n, n**l * g[n], 0),
    [abs(c) < 1, l >= 0, eventually(eq(g[n + 1], c * g[n]), 0)],
    use=_planned("ratio"),
    routine=True,
)
def _ratio() -> Proof:
    yield (powers := induct(j, eq(g[j], g[0] * c**j)))
    model = lam(n, g[0] * (n**l * c**n))
    scaled = limit_scaled(c=g[0], g=lam(n, n**l * c**n), b=0, y=0, x=0)
    yield (null := have(ops.TENDS(model, 0), by=[power_tends(l=l), scaled]))
    agree = limit_same(f=lam(n, n**l * g[n]), g=model, x=0, m=0)
    yield have(tends(n, n**l * g[n], 0), by=[powers, null, agree])


reciprocal_tends = topic.corollary(
    "reciprocal-tends-to-zero", by=limit_harmonic(c=c), use=_planned("harmonic"), routine=True
)
limit_at_least = topic.fact(
    "limit-at-least",
    limit_order.title,
    y <= x,
    [tends(n, f[n], x), eventually(y <= f[n])],
    by=[
        limit_scaled(c=-1, g=f, b=0, y=x, x=-x),
        limit_order(f=lam(n, -f[n]), x=-x, y=-y),
    ],
    use=(),
    routine=True,
)
limit_unique = topic.fact(
    "limit-unique",
    "a sequence has one limit",
    eq(x - y, 0),
    [tends(n, f[n], x), tends(n, f[n], y)],
    by=[limit_value(x=x), limit_value(x=y)],
    use=(),
    routine=True,
)
decreasing_converges = topic.corollary(
    "decreasing-converges",
    tends(n, f[n], limit(n, f[n])),
    [eventually((f[n + 1] <= f[n]) & (y <= f[n]))],
    by=[
        limit_monotone(f=lam(n, -f[n]), y=-y),
        limit_scaled(c=-1, g=lam(n, -f[n]), b=0, y=limit(n, -f[n]), x=-limit(n, -f[n])),
        limit_value(x=-limit(n, -f[n])),
    ],
)


@topic.supporting(
    "inverse-root-tends-to-zero",
    limit_harmonic.title,
    tends(n, ONE / sqrt(n), 0),
    use=_planned("root"),
    routine=True,
)
def _root() -> Proof:
    terms = lam(n, ONE / sqrt(n))
    value, squares = ops.LIMIT(terms), lam(n, ONE / sqrt(n) * (ONE / sqrt(n)))
    yield (settles := have(ops.TENDS(terms, value), by=decreasing_converges(f=terms, m=1, y=0)))
    squared = limit_product(g=terms, h=terms, y=value, z=value, x=value**2)
    yield have(ops.TENDS(squares, value**2), by=[settles, squared])
    yield have(ops.TENDS(squares, 0), by=limit_same(f=squares, g=lam(n, 1 / n), x=0, m=1))
    yield have(
        implies(ops.TENDS(squares, value**2) & ops.TENDS(squares, 0), eq(value, 0)),
        by=limit_unique(f=squares, x=value**2, y=0),
    )
    yield have(
        implies(eq(value, 0), ops.TENDS(terms, 0)),
        by=[settles, limit_scaled(c=1, g=terms, b=0, y=value, x=0)],
    )


@topic.supporting(
    "limit-reciprocal",
    LAWS,
    tends(n, ONE / h[n], x),
    [
        tends(n, g[n], 0),
        eventually((abs(h[n] - y) <= g[n]) & (h[n] >= b)),
        b > 0,
        y > 0,
        eq(x * y, 1),
    ],
    use=_planned("reciprocal"),
    routine=True,
)
def _reciprocal() -> Proof:
    bound = lam(n, g[n] / (b * y))
    yield (null := have(ops.TENDS(bound, 0), by=limit_scaled(c=ONE / (b * y), b=0, y=0, x=0)))
    yield have(tends(n, ONE / h[n], x), by=[null, limit_squeeze(f=lam(n, ONE / h[n]), g=bound)])


def _value(f: Term, given: Sequence[Term]) -> Proposals:
    if (value := limit_of(f, tuple(given))) is not None:
        yield {"x": value}


limit_found = topic.fact(
    "limit-found",
    LAWS,
    eq(limit(n, f[n]), x) & tends(n, f[n], limit(n, f[n])),
    [tends(n, f[n], x)],
    by=limit_value(x=x),
    use=when(limit(n, f[n]), cost=0, propose=_value),
)

D = Var("D", function(INTEGER, BOOL))


def _late_enough(D: Term) -> Proposals:
    """Where a limit is asked to be defined from some point on: past every number in sight."""
    if all(part.op is ops.FORALL for part in conjuncts(unbind(D)[1])):
        numbers = [int(part.value) for part in D.subterms() if isinstance(part, Num)]
        counts = sorted((v for v in D.free if v.sort == INTEGER), key=lambda v: v.name)
        yield {"l": added([as_term(sum(numbers) + 1), *counts])}


topic.corollary(
    "from-some-point-on",
    exists(j, D(j)),
    [D(l)],
    by=example(D=D, x=l),
    use=when(exists(j, D(j)), cost=0, propose=_late_enough),
    routine=True,
)
