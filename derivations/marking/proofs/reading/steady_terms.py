"""Taking out of an average what does not vary in it, as r in ∑ P(s'|s,a) [r(s,a) + γV(s')].

The two forms are equal as the weights sum to 1, which the prover does not find within other sums.
"""

from collections.abc import Iterator
from functools import reduce

from ....terms import Lam, Term, Var, lam, mdp, ops, unbind
from ....terms.standard import NEXT_REWARD, P_hat, pi_prime, pi_star

_LAWS = (mdp.P, P_hat, mdp.pi, pi_prime, pi_star, mdp.POLICY_MATRIX(mdp.pi) @ mdp.P)


def _summands(term: Term) -> Iterator[Term]:
    if term.op in (ops.ADD, ops.SUB):
        yield from _summands(term.args[0])
        yield from (x if term.op is ops.ADD else -x for x in _summands(term.args[1]))
    else:
        yield term


def _split(index: Var, body: Term) -> Term | None:
    weight, inside = body.args if body.op is ops.MUL else (body, body)
    row = weight.args[0] if weight.op is ops.APPLY and weight.args[1] == index else weight
    if row is weight or index in row.free or row.op is not ops.APPLY or row.args[0] not in _LAWS:
        return None
    means = {NEXT_REWARD(row.args[1])(index): mdp.r(row.args[1])} if row.args[0] == mdp.P else {}
    means |= {-paid: -mean for paid, mean in means.items()}
    parts = [means.get(part, part) for part in _summands(inside)]
    steady, varying = ([x for x in parts if (index in x.free) is kind] for kind in (False, True))
    if not (steady and varying):
        return None
    return reduce(ops.ADD, steady) + ops.SUM_OVER(lam(index, weight * reduce(ops.ADD, varying)))


def with_constants_outside(term: Term) -> Term:
    if isinstance(term, Lam):
        index, body = unbind(term)
        return term if (plain := with_constants_outside(body)) == body else lam(index, plain)
    term = term.with_args(tuple(map(with_constants_outside, term.args))) if term.args else term
    found = _split(*unbind(term.args[0])) if term.op is ops.SUM_OVER else None
    return term if found is None else found
