"""From one entry of a vector to the whole vector, as plainly as it can be written."""

from ..terms import Term, Var, fresh, lam, mdp, open_with, ops
from ..terms.build import sum_over


def averaged(action: Var, law: Term, term: Term) -> Term:
    policy, state = law.args
    if term.op is ops.APPLY and term.args[1] == ops.PAIR(state, action):
        whole = term.args[0]
        if action not in whole.free:
            return (mdp.POLICY_MATRIX(policy) @ whole)(state)
    if term.op is ops.APPLY and term.args[0].op is ops.APPLY and action not in term.args[1].free:
        row = averaged(action, law, term.args[0])
        if row.op is ops.APPLY:
            return row(term.args[1])
    return sum_over(action, law(action) * term)


def abstracted(variable: Var, term: Term) -> Term:
    """x ↦ f(x) is f."""
    plain = term.op is ops.APPLY and term.args[1] == variable and variable not in term.args[0].free
    return term.args[0] if plain else lam(variable, term)


def over_pairs(state: Var, action: Var, term: Term) -> Term:
    """(s, a) ↦ the term, as a vector."""
    plain = term.op is ops.APPLY and term.args[1] == ops.PAIR(state, action)
    if plain and term.args[0].free.isdisjoint({state, action}):
        return term.args[0]
    pair = fresh("x_pair", mdp.SA, [term])
    curried = lam(state, lam(action, term))
    entry = open_with(open_with(curried, ops.FIRST(pair)), ops.SECOND(pair))
    return lam(pair, entry.xreplace({ops.PAIR(ops.FIRST(pair), ops.SECOND(pair)): pair}))
