"""Statements in which r is a cost, so that optimal means least."""

from ..terms import Statement, Term, mdp, ops

_OPERATORS = (mdp.BELLMAN, mdp.BELLMAN_V)


def minimising(statement: Statement) -> Statement:
    """The least cost is minus the greatest reward, where the reward is minus the cost."""
    given, ranges = (tuple(map(_dual, part)) for part in (statement.given, statement.ranges))
    return Statement(_dual(statement.claim), given, ranges)


def _negated(term: Term) -> Term:
    return term.args[0] if term.op is ops.NEG else -term


def _rewarded(quantity: Term) -> Term:
    transitions, cost, discount = quantity.args
    return quantity.with_args((transitions, -cost, discount))


def _dual(term: Term) -> Term:
    if not term.args:
        return term
    term = term.with_args(tuple(map(_dual, term.args)))
    if term.op in (mdp.Q_STAR, mdp.V_STAR):
        return -_rewarded(term)
    if term.op is mdp.GREEDY:
        return mdp.GREEDY(term.args[0], _negated(term.args[1]))
    if term.op is ops.APPLY:
        function, argument = term.args
        if function.op in _OPERATORS:
            return -ops.APPLY(_rewarded(function), _negated(argument))
        if function.op is ops.ITERATE and function.args[0].op in _OPERATORS:
            repeated = function.with_args((_rewarded(function.args[0]), function.args[1]))
            return -ops.APPLY(repeated, _negated(argument))
    return term
