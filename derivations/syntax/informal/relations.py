"""What stands at the top of a formula: a comparison, a membership, or a choice of the best."""

from __future__ import annotations

from ...terms import (
    BOOL,
    INTEGER,
    REAL,
    Num,
    Sort,
    SortError,
    Term,
    Var,
    lam,
    linear,
    mdp,
    ops,
    substitute,
)
from ...terms.build import all_of, eq, max_over, true
from ...terms.sorts import vector
from ..arrays_by_entry import over_pairs
from ..table import RELATIONS
from .arithmetic import alike
from .attempt import Attempt, NoMeaningError, reads
from .big_operators import ranges, where, whole_set
from .own_symbols import FEATURES
from .trees import DOTS, INFINITY, Tree, factors, items, key, spelled, unwrapped

_BEST = ("argmax", "argmin")


def relation(left: Tree, sign: str, right: Tree) -> Tree:
    return Tree("chain", "relation", (left, Tree("sign", sign), right))


@reads("chain", "relation")
def _relation(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    left, (_, sign, _), right = tree.parts[0], tree.parts[1][:3], tree.parts[2]
    if left.kind == "list" and right.kind != "list":
        last = left.parts[-1]  # in "v_n, n ≥ 0" only n is compared
        meant = (
            [last]
            if any(last in x.scripts or x.kind not in ("name", "call") for x in left.parts)
            else left.parts
        )
        return all_of(*(r.term(relation(each, sign, right)) for each in meant))
    if sign in ("eq", "in") and right.matches("operator", *_BEST) and left.kind != "operator":
        return _attained(r, left, right)
    listed = items(unwrapped(right) if sign == "in" else right)
    if sign in ("eq", "in") and DOTS in listed and listed[0].kind == "number":
        value = r.exactly(left, INTEGER)
        end = [] if listed[-1] == DOTS else [value <= r.exactly(listed[-1], INTEGER)]
        return all_of(value >= r.term(listed[0]), *end)
    if sign == "in":
        return _member(r, tree, left, right)
    if INFINITY in (left, right, *right.parts[:1]):
        r.term(right if left == INFINITY else left)
        return r.unknown(tree, REAL) > 0
    if sign not in RELATIONS:
        raise NoMeaningError
    first, second = _sides(r, left, right)
    return RELATIONS[sign](*alike(r, first, second, compared=True))


def _sides(r: Attempt, left: Tree, right: Tree) -> tuple[Term, Term]:
    """A lone symbol takes its sort from the other side."""
    swapped = left.kind in ("name", "call", "number", "constant") and right.kind not in (
        "name",
        "number",
        "constant",
    )
    swapped &= not (left.letter in r.usage.values or r.usage.role(left) or r.usage.is_policy(left))
    one, other = (right, left) if swapped else (left, right)
    first = r.term(one)
    hint = None if isinstance(first, Num) else REAL if first.sort == INTEGER else first.sort
    second = r.term(other, hint)
    return (second, first) if swapped else (first, second)


def _member(r: Attempt, tree: Tree, left: Tree, right: Tree) -> Term:
    names = items(unwrapped(left))
    if len(names) > 1 and len(names) == len(factors(right)):
        return all_of(
            *(r.term(relation(x, "in", y)) for x, y in zip(names, factors(right), strict=True))
        )
    ends = items(right.parts[0]) if right.kind == "group" and right.value != "curly" else ()
    if len(ends) == 2 and right.above is None:
        value, (opens, _, closes) = r.term(left), right.value.partition("-")
        signs = (
            (ops.GE if opens == "square" else ops.GT),
            (ops.LE if (closes or opens) == "square" else ops.LT),
        )
        finite = [
            (sign, end)
            for sign, end in zip(signs, ends, strict=True)
            if INFINITY not in (end, *end.parts)
        ]
        return all_of(
            *(sign(*alike(r, value, r.exactly(end, REAL), compared=True)) for sign, end in finite)
        )
    if right.matches("constant", "naturals", "integers"):
        value = r.exactly(left, INTEGER)
        return value >= 0 if right.value == "naturals" else true
    over = right.parts[1] if right.kind == "call" else right.below or right.above
    if right.letter == "Delta" and over is not None:
        sets = tuple(whole_set(r, x) for x in factors(over))
        if space := {(mdp.S,): mdp.S, (mdp.A,): mdp.A, (mdp.S, mdp.A): mdp.SA}.get(sets):  # type: ignore[arg-type]
            return linear.DISTRIBUTION(r.exactly(left, vector(space)))
    if (sort := whole_set(r, right)) is not None and r.choose((tree, "whole"), [True, False]):
        r.exactly(left, sort)
        return true
    if right.matches("constant", "reals"):
        square = len(factors(right.above or right)) > 1
        r.term(left, None if square else vector(FEATURES))
        return true
    r.term(left)
    return r.unknown(tree, REAL) > 0


def _attained(r: Attempt, left: Tree, right: Tree) -> Term:
    """`π(s) = argmax_a …` makes π greedy, and `x = argmax f` makes f(x) the greatest value."""
    (each, *others), body = ranges(r, right), right.parts[0]
    variable = each.variable
    if others:
        raise NoMeaningError
    with r.binding({key(each.name): variable}):
        value, allowed = r.exactly(body, REAL), where(r, each)
    # Where r is a cost, statements are turned round later, and the least cost is greedy.
    value = value if (right.value == "argmin") == ("costs" in r.known.own) else -value
    if left.kind == "call" and r.usage.is_policy(left.parts[0]) and variable.sort == mdp.A:
        state = r.exactly(left.parts[1], mdp.S)
        if isinstance(state, Var) and allowed == true:
            return greedy(r.exactly(left.parts[0], mdp.pi.sort), over_pairs(state, variable, value))
    if left.kind == "call" and (variable.sort == mdp.pi.sort or not left.letter):
        return r.unknown(relation(left, "eq", right), REAL) > 0
    best = r.exactly(left, variable.sort)
    if variable.sort.is_index and allowed == true:
        return eq(substitute(value, {variable: best}), max_over(variable, value))
    reached = substitute(value, {variable: best})
    bound = ops.FORALL(lam(variable, ops.IMPLIES(allowed, value <= reached)))
    return all_of(substitute(allowed, {variable: best}), bound)


def greedy(policy: Term, values: Term) -> Term:
    """That a policy is greedy for a vector over pairs, or for the backup of one over states."""
    from ...kernel import normal_form

    model = mdp.P, mdp.r, mdp.gamma
    backed_up = [x for x in values.subterms() if x.sort == mdp.V.sort and not x.loose]
    for each in [values] if values.sort == mdp.V.sort else backed_up:
        backup = mdp.r + mdp.gamma * (mdp.P @ each)
        if each is values or normal_form(backup) == normal_form(values):
            agree = eq(mdp.BELLMAN_POLICY_V(*model, policy)(each), mdp.BELLMAN_V(*model)(each))
            return mdp.GREEDY(policy, backup) & agree
    return mdp.GREEDY(policy, values)


@reads("chain", "greedy")
def _greedy(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    """A policy and its values, as prose pairs them."""
    policy, values = r.exactly(tree.parts[0], mdp.pi.sort), r.term(tree.parts[2], mdp.Q.sort)
    if values.sort.is_scalar and {mdp.s, mdp.a} <= values.free:
        values = over_pairs(mdp.s, mdp.a, values)
    if values.sort not in r.vectors:
        raise SortError(f"{spelled(tree.parts[2])} has no entry for each state")
    return greedy(policy, values)


@reads("and")
def _all(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    return all_of(*(r.exactly(part, BOOL) for part in tree.parts))
