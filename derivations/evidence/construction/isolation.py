"""Solving a relation for one of its parts. Signs are guessed; a wrong guess only wastes tries."""

from ...terms import Num, Term, Var, fresh, lam, linear, mdp, ops, standard, substitute
from ...terms.build import exp, fill, log, max_over, sqrt

_BELOW_ONE = (mdp.gamma, standard.delta)
_BILINEAR = (ops.MUL, linear.MAT_VEC, linear.VEC_MAT)


def contains(term: Term, target: Term) -> bool:
    if not target.free <= term.free:
        return False
    return isinstance(target, Var) or term == target or any(contains(x, target) for x in term.args)


def _below_one(term: Term) -> bool:
    if isinstance(term, Num):
        return term.value < 1
    if term.op is ops.DIV and all(isinstance(part, Num) for part in term.args):
        return term.args[0].value < term.args[1].value
    return term in _BELOW_ONE or (term.op is ops.SUB and term.args[0] == Num(1))


def _negative(term: Term) -> bool:
    if term.op in (ops.MUL, ops.DIV):
        return _negative(term.args[0]) != _negative(term.args[1])
    if term.op is ops.NEG:
        return not _negative(term.args[0])
    return term.op is ops.LOG and _below_one(term.args[0])


def isolate(side: Term, other: Term, target: Term, upper: bool) -> tuple[Term, bool, int] | None:
    """From side ≤ other (≥ unless `upper`): the target's bound, if it is upper, and the steps."""
    steps = 0
    while side != target:
        holders = [contains(part, target) for part in side.args]
        if sum(holders) != 1 or (undone := _undo(side, holders.index(True), other, upper)) is None:
            return None
        side, (other, flips), steps = side.args[holders.index(True)], undone, steps + 1
        upper ^= flips
    return other, upper, steps


def _undo(term: Term, place: int, result: Term, upper: bool) -> tuple[Term, bool] | None:
    """The argument at this place for which the term equals `result`, and whether order flips."""
    rest = term.args[place - 1]
    match term.op, place:
        case ops.ADD, _:
            return result - rest, False
        case ops.SUB, _:
            return (rest - result, True) if place else (result + rest, False)
        case ops.NEG, _:
            return -result, True
        case ops.MUL | ops.DIV, _ if result == Num(0) and rest.sort.is_scalar:
            return result, _negative(rest)  # only the sign matters, and 0 cannot be divided by
        case ops.MUL, _ if rest.sort.is_scalar:
            return result / rest, _negative(rest)
        case ops.DIV, 0:
            return result * rest, _negative(rest)
        case ops.DIV, 1 if rest.sort.is_scalar:
            return rest / result, not _negative(rest)
        case ops.SQRT, _ if term.sort.is_scalar:
            return result**2, False
        case ops.LOG, _:
            return exp(result), False
        case ops.EXP, _:
            return log(result), False
        case ops.POW, 0:
            return sqrt(result) if rest == Num(2) else result ** (1 / rest), _negative(rest)
        case ops.POW, 1:
            return log(result) / log(rest), _below_one(rest)
        case ops.FILL, _:
            return (-highest(-result) if upper else highest(result)), False
    return None


def highest(array: Term) -> Term:
    if array.op is ops.FILL:
        return array.args[0]
    if array.sort.is_scalar:
        return array
    index = fresh("x", array.sort.domain, [array])
    return max_over(index, highest(array(index)))


def _affine(term: Term, x: Var) -> bool:
    if x not in term.free or term == x:
        return True
    holders = [part for part in term.args if x in part.free]
    if term.op is ops.APPLY and term.args[0].op in (mdp.BELLMAN_POLICY, mdp.BELLMAN_POLICY_V):
        return holders == [term.args[1]] and _affine(term.args[1], x)
    linear_in_it = (
        term.op in (ops.ADD, ops.SUB, ops.NEG)
        or (term.op in _BILINEAR and len(holders) == 1)
        or (term.op is ops.DIV and x not in term.args[1].free)
    )
    return linear_in_it and all(_affine(part, x) for part in holders)


def solve(left: Term, right: Term, x: Var, gap: Term) -> Term | None:
    """x with left + gap = right, if that is a linear system or a Bellman equation."""
    for one, other, shift in ((left, right, -gap), (right, left, gap)):
        if (
            one == x
            and other.op is ops.APPLY
            and other.args[1] == x
            and x not in other.args[0].free
        ):
            operator = other.args[0]
            if operator.op in (mdp.BELLMAN, mdp.BELLMAN_V):
                P, r, gamma = operator.args
                if operator.op is mdp.BELLMAN:
                    return mdp.Q_STAR(P, r + shift, gamma)
                pair = fresh("x", r.sort.domain, [shift])
                return mdp.V_STAR(P, r + lam(pair, shift(ops.FIRST(pair))), gamma)
    residual = right - left
    if x.sort.is_matrix or not x.sort.accepts(residual.sort) or not _affine(residual, x):
        return None
    at_zero = substitute(residual, {x: fill(0, x.sort)})
    if x.sort.is_scalar:
        return (gap - at_zero) / (substitute(residual, {x: Num(1)}) - at_zero)
    column = fresh("column", x.sort.domain, [residual])
    unit = linear.identity(x.sort.domain)(column)
    columns = lam(column, substitute(residual, {x: unit}) - at_zero)
    return (gap - at_zero) @ columns**-1


def stationary(left: Term, right: Term, x: Term) -> Term | None:
    """The distribution that a chain leaves as it is, if the equation says that x is one."""
    step = left if right == x else right
    if not (isinstance(x, Var) and x.sort.is_vector and x in (left, right) and x in step.free):
        return None
    if not _is_pushed(step, x) or not any(part.sort.is_matrix for part in step.free):
        return None
    row = fresh("row", x.sort.domain, [step])
    unit = linear.identity(x.sort.domain)
    moves = lam(row, substitute(step, {x: unit(row)}))
    return fill(1, x.sort) @ (unit - moves + fill(1, unit.sort)) ** -1


def _is_pushed(term: Term, x: Var) -> bool:
    """Whether x is a factor of it, and once only, as a row before a matrix or under a sum."""
    holders = [part for part in term.args if x in part.free]
    if term.op is linear.MAT_VEC and term.args[0].op is not linear.TRANSPOSE:
        return False
    keeps = (*_BILINEAR, ops.SUM_OVER, ops.APPLY, linear.DOT, None)
    return term == x or (term.op in keeps and len(holders) == 1 and _is_pushed(holders[0], x))
