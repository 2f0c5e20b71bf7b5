"""Showing that a sequence defined by a recurrence meets a hypothesis for ever."""

from collections import Counter
from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter

from ...terms import INTEGER, Num, Term, Var, lam, open_with, ops, unbind
from ...terms.build import all_of, fill, implies
from ...terms.definedness import conditions
from .infinite import Recurrence

_K = Var("(position)", INTEGER)


def offset(index: Term, k: Term) -> int | None:
    """c, if the index is written k + c, c + k or k − c, for a numeral c."""
    if index == k:
        return 0
    if index.op in (ops.ADD, ops.SUB):
        left, right = index.args
        if index.op is ops.ADD and isinstance(left, Num):
            left, right = right, left
        if isinstance(right, Num) and (inner := offset(left, k)) is not None:
            return inner + int(right.value if index.op is ops.ADD else -right.value)
    return None


def lead_of(rule: Term) -> int:
    """c, for a rule k ↦ (x_{k+c} = …)."""
    k, equation = unbind(rule)
    is_rule = equation.op is ops.EQ and equation.args[0].op is ops.APPLY
    lead = offset(equation.args[0].args[1], k) if is_rule else None
    if lead is None:
        raise ValueError("a recurrence is a function k ↦ (x(k + c) = …)")
    return lead


def well_posed(recurrences: Mapping[Var, Recurrence]) -> Term:
    """A statement that, if true, shows that the rules define their sequences for ever."""
    needed = []
    same_position: dict[Var, set[Var]] = {variable: set() for variable in recurrences}
    for variable, recurrence in sorted(recurrences.items(), key=lambda item: item[0].name):
        lead, (defined, body) = lead_of(recurrence.rule), open_with(recurrence.rule, _K).args
        if defined.args[0] != variable:
            return ops.FALSE()
        for term in body.subterms():
            for used in recurrences.keys() & set(term.args):
                back = offset(term.args[1], _K) if term.op is ops.APPLY else None
                if back is None or back > lead:
                    return ops.FALSE()
                if back == lead:
                    same_position[variable].add(used)
        in_force = _K + lead >= len(recurrence.prefix)
        needed.append(ops.FORALL(lam(_K, implies(in_force, all_of(*conditions(body))))))
    try:
        TopologicalSorter(same_position).prepare()
    except CycleError:
        return ops.FALSE()
    return all_of(*needed)


def by_rules(hypothesis: Term, recurrences: Mapping[Var, Recurrence]) -> Term:
    """A statement that implies the hypothesis, if the rules are well posed.

    For a hypothesis ∀k, the first values of k are spelt out. For the others, each x_{k+c} is
    replaced by its rule, and what then stands on both sides of a relation or difference cancels.
    """
    if hypothesis.op is ops.AND:
        return all_of(*(by_rules(part, recurrences) for part in hypothesis.args))
    used = [recurrences[variable] for variable in recurrences if variable in hypothesis.free]
    if not used or hypothesis.op is not ops.FORALL or not hypothesis.args[0].sort.is_sequence:
        return hypothesis
    equations = [open_with(recurrence.rule, _K) for recurrence in used]
    rules = {equation.args[0]: equation.args[1] for equation in equations}
    start = max(len(recurrence.prefix) - lead_of(recurrence.rule) for recurrence in used)
    body = open_with(hypothesis.args[0], _K)
    early = implies(ops.LT(_K, start), body)
    late = implies(ops.GE(_K, start), all_of(*conditions(body), _cancelled(body, rules)))
    return ops.FORALL(lam(_K, early & late))


def _cancelled(term: Term, rules: Mapping[Term, Term]) -> Term:
    if _K not in term.free or not term.args:
        return term
    is_relation = term.op in ops.RELATIONS and term.args[0].sort.shape is not None
    if not is_relation and term.op not in (ops.ADD, ops.SUB):
        return term.with_args(tuple(_cancelled(part, rules) for part in term.args))
    difference = ops.SUB(*term.args) if is_relation else term
    counts: Counter[Term] = Counter()
    for part, sign in summands(difference, 1):
        for piece, inner_sign in summands(rules.get(part, part), sign):
            counts[piece] += inner_sign
    total = zero = fill(0, difference.sort)
    for piece, count in counts.items():
        if count:
            total = total + count * piece
    return term.with_args((total, zero)) if is_relation else total


def summands(term: Term, sign: int) -> list[tuple[Term, int]]:
    """The parts that are added or subtracted, each with its sign."""
    if term.op is ops.NEG:
        return summands(term.args[0], -sign)
    if term.op in (ops.ADD, ops.SUB):
        left, right = term.args
        return summands(left, sign) + summands(right, sign if term.op is ops.ADD else -sign)
    return [(term, sign)]
