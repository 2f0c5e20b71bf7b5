"""Sums over a range that telescope: geometric sums, sums of powers and the like."""

from ....symbols import eq, forall, ne
from ....tactics import Proof, Proposals, have, induct, when
from ....tactics.proposals.algebra import apart, factors, tidy
from ....tactics.proposals.antidifference import antidifference, closed_form
from ....tactics.views import value_of
from ....terms import INTEGER, Term, lam, ops, unbind
from ...topic import ProverTopic, Result
from ..scalars import elementary
from ..variables import b, c, f, g, j, l, m, step, x
from .range_sums import range_sum_congruent, sum_last, throughout, total
from .reindexing import is_written_out

topic = ProverTopic("Closed forms", after=elementary.topic)
_differences = lam(step, g[step] - g[step + 1])
_given = [throughout(eq(f[step], g[step] - g[step + 1])), m <= j + 1, eq(g[m] - g[j + 1], x)]


def plain_powers(summand: Term) -> dict[str, Term] | None:
    """The b, c and l of a summand that is b · c^(t + l) by algebra alone."""
    index, body = unbind(summand)
    scale, varying = apart(factors(body), index)
    if len(varying) != 1 or varying[0].op is not ops.POW:
        return None
    base, count = varying[0].args
    lead = tidy(count - index)
    fits = lead.sort == INTEGER and index not in lead.free | base.free and value_of(base) != 1
    return {"b": scale, "c": base, "l": lead} if fits else None


def _telescoping_steps() -> Proof:
    ends = eq(total(_differences), g[m] - g[j + 1])
    one_more = have(ends.subs(j, j + 1), by=sum_last(f=_differences, j=j + 1))
    yield induct(j, ends, one_more, start=m - 1)
    yield have(eq(total(f), total(_differences)), by=range_sum_congruent(g=_differences))


def _closed(kind: str, title: str, reason: Result | None = None) -> Result:
    def propose(f: Term, m: Term, j: Term) -> Proposals:
        if not is_written_out(m, j) and (found := antidifference(f)) and found.kind == kind:
            yield {"g": found.sequence, "x": closed_form(f, m, j)}

    return topic.fact(
        f"{kind}-sum",
        title,
        eq(total(f), x),
        _given,
        by=reason or (),
        steps=None if reason else _telescoping_steps,
        use=[
            when(
                total(f),
                cost=0,
                propose=lambda f, m, j: () if plain_powers(f) else propose(f, m, j),
            ),
            when(total(f), cost=2, propose=propose),
        ],
    )


telescoping_sum = _closed("telescoping", "the sum telescopes")
_closed("geometric", "geometric sum", telescoping_sum)
_closed("polynomial", "the formula for a sum of constants or powers", telescoping_sum)

are_powers = forall(step, eq(f[step], b * c ** (step + l)))
power_tails = lam(step, b * c ** (step + l) / (1 - c))
_power_sum = b * (c ** (m + l) - c ** (j + l + 1)) / (1 - c)


def _powers(f: Term, m: Term, j: Term) -> Proposals:
    if not is_written_out(m, j) and (values := plain_powers(f)):
        scale, base, lead = values.values()
        yield {
            **values,
            "x": tidy(scale * (base ** (m + lead) - base ** (j + lead + 1)) / (1 - base)),
        }


topic.fact(
    "sum-of-powers",
    "geometric sum",
    eq(total(f), x),
    [are_powers, ne(c, 1), m + l >= 0, m <= j + 1, eq(_power_sum, x)],
    by=telescoping_sum(g=power_tails),
    use=when(total(f), cost=0, propose=_powers),
)
