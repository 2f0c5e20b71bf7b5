"""Equations that may give a symbol its meaning."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from ..kernel import TooLarge, normal_form
from ..syntax import Name
from ..syntax.arrays_by_entry import abstracted, over_pairs
from ..syntax.informal import Tree, Understanding, Usage
from ..syntax.informal.survey import KERNELS, applied, summands
from ..syntax.informal.trees import bound_by, factors, items
from ..terms import INTEGER, Num, Term, Var, mdp, ops
from ..terms.standard import STANDARD
from .lines import counters

_FOREIGN = ("alpha", "tau", "lambda", "beta", "eta", "H", "KL", "D")


class Defined(NamedTuple):
    variable: Var
    arguments: tuple[Term, ...]
    body: Term

    @property
    def position(self) -> Term | None:
        """Of the term of a sequence that is defined, if that is a number."""
        first = self.arguments[0] if self.arguments else None
        return first if isinstance(first, Num) else None


def defined_by(equation: Term) -> Defined | None:
    """The symbol on its left, with the arguments at which it is taken."""
    if equation.op is not ops.EQ:
        return None
    (head, body), arguments = equation.args, list[Term]()
    while head.op is ops.APPLY:
        head, argument = head.args
        arguments.insert(0, argument)
    plain = (part for x in arguments for part in (x.args if x.op is ops.PAIR else [x]))
    simple = all(isinstance(x, Var | Num) or x.sort == INTEGER for x in plain)
    return Defined(head, tuple(arguments), body) if isinstance(head, Var) and simple else None


def is_identity(claim: Term) -> bool:
    """Whether the kernel's normal form alone shows it."""
    with suppress(TooLarge):
        if claim.op in (ops.EQ, ops.LE, ops.GE):
            return normal_form(claim.args[0]) == normal_form(claim.args[1])
    return False


def parameters(defined: Defined, found: Understanding, taken: set[Var]) -> set[Var]:
    """The letters on its left that stand for every value. `taken` have a value already."""
    letters = {v for argument in defined.arguments for v in argument.free} - taken
    running = counters(found.term)

    def is_general(variable: Var) -> bool:
        name = Name.of(variable.name)
        if variable.sort == INTEGER and variable in running and not name.base.islower():
            return False
        return not (name.star or (name.label and variable not in defined.body.free))

    return {v for v in letters if is_general(v) and Name.of(v.name).base not in found.frozen}


def written_out(defined: Defined, general: set[Var]) -> Term | None:
    """What can stand for the symbol everywhere, unless it is defined from itself or in part."""
    body, used = defined.body, set[Term]()
    if (
        defined.variable in body.free
        or defined.variable in STANDARD.values()
        or defined.variable.sort == mdp.pi.sort
    ):
        return None
    for argument in reversed(defined.arguments):
        parts = argument.args if argument.op is ops.PAIR else (argument,)
        if not {*parts} <= general - used:
            return None
        used.update(parts)
        body = over_pairs(parts[0], parts[1], body) if parts[1:] else abstracted(argument, body)
    return body if defined.variable.sort.accepts(body.sort) else None


def standard_on_left(usage: Usage, left: Tree) -> str:
    """The kind of standard notation that an equation with this left side would define, if any."""
    operator, _ = applied(left) or (None, None)
    if operator is not None and operator.value in usage.operators:
        return operator.value
    if left.matches("group", "norm") and not left.scripts and left.parts[0].kind == "name":
        return "norm"
    head = left.parts[0] if left.kind == "call" else left
    if head.matches("name", "G") and head.below and usage.is_count(head.below) and not head.above:
        return "G"
    labels = [
        x
        for x in head.scripts
        if not (usage.is_policy(x) or x.matches("name", usage.discount, "M"))
    ]
    optimal = "star" in head.marks or any(map(usage.is_policy, head.scripts))
    if not head.matches("name", *usage.values) or labels or not optimal:
        return ""
    if {*head.marks} - {"star", "bold", "hat"}:
        return ""
    return "hat" if "hat" in head.marks else "values"


def is_foreign(usage: Usage, kind: str, right: Tree, costs: bool) -> bool:
    """Whether it plainly gives another meaning, as a formula for soft or normalised values does."""
    nodes = list(right.walk())
    drawn = {x.value for node in nodes for x in bound_by(node)}
    letters = {node.value for node in nodes if node.kind == "name"} - {usage.discount} - drawn
    averages = letters & {*KERNELS, *usage.operators} or any(
        x.matches("operator", "expectation") for x in nodes
    )
    if kind in usage.operators and not averages:
        return True
    if kind == "norm":
        return not right.matches("operator", "max", "sup") and not right.matches("group", "norm")
    if kind == "hat":
        return not usage.estimates and not any("hat" in node.marks for node in nodes)
    if kind == "G" and not letters - usage.counters <= {*usage.rewards, "G"}:
        return True
    soft = not letters.isdisjoint(_FOREIGN) or is_soft_or_rescaled(usage, right)
    # One minimum in the place of the maximum is a slip, or a sign of costs.
    least = not costs and any(node.matches("operator", "min", "inf") for node in nodes[1:])
    return soft or least or any(_is_other_sum(usage, x) for x in nodes)


def is_soft_or_rescaled(usage: Usage, tree: Tree) -> bool:
    return any(
        x.matches("operator", "log", "ln", "exp") or _is_rescaled(usage, x) for x in tree.walk()
    )


def _is_rescaled(usage: Usage, node: Tree) -> bool:
    """By 1 − γ, or by the number of steps."""
    for factor in factors(node)[:-1]:
        terms = list(summands(factor))
        if terms == [Tree("number", "1"), Tree("name", usage.discount)] and factor.above is None:
            return True
        if factor.kind == "frac" and factor.parts[1].matches("name", *"TNHn"):
            return True
    return False


def _is_other_sum(usage: Usage, node: Tree) -> bool:
    """One over time that ends at a horizon, has no discount, or discounts the first reward."""
    clause = next(iter(items(node.below)), node) if node.matches("operator", "sum") else node
    time = clause.parts[0] if clause.kind == "chain" else clause
    if clause is node or not time.matches("name", "t", "k", "h"):
        return False
    powers = [x.above for x in node.parts[0].walk() if x.matches("name", usage.discount)]
    powers += [
        x.above
        for x in node.parts[0].walk()
        if x.above and Tree("name", usage.discount) in x.walk()
    ]
    late = clause.kind == "chain" and clause.parts[2] == Tree("number", "1") and time in powers
    ends = node.above is not None and any(x.matches("name", "H", "N") for x in node.above.walk())
    return late or ends or not powers
