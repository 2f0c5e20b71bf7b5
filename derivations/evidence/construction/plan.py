"""Choosing, for each hypothesis, which variable is to meet it."""

from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from random import Random

from numeric_check import Batch, Block, Kind
from numeric_check.batched_mdps import Array

from ...terms import (
    INTEGER,
    App,
    Definition,
    Lam,
    Sort,
    Statement,
    Term,
    Var,
    conditions,
    ops,
    substitute,
)
from ...terms.binding import sort_variables
from ...terms.build import conjuncts, eq, size
from ...terms.mdp import FIXED_POINTS
from ...terms.model import INDEPENDENCE
from ...terms.sorts import index_set, sequence
from ..exact.recurrences import offset, summands
from .own import OwnMDP
from .recipes import Recipe, entry_recipe, recipe
from .requirements import POSITION, Requirement, Way, choices
from .two_point_laws import two_points

POSITIONS = "(positions)"  # the axis along a sequence's genes; its last two repeat for ever
_DEFINING = (Way.EQUAL, Way.SOLVED, Way.GREEDY, Way.GRAM, Way.CENTRED)
_FINITE_RANGES = (ops.SUM_RANGE, ops.PRODUCT_RANGE)


@dataclass(eq=False)
class Plan:
    statement: Statement
    counted: dict[str, Var]  # in the statement here, these stand for the sizes of sets
    yardstick: Term | None  # a part of the claim, in units of which to measure its violation
    space: dict[str, Block] = field(default_factory=dict)  # the genes, by name
    recipes: dict[Var, Recipe] = field(default_factory=dict)
    # For a sequence, a recipe for each of its first positions; the last serves all the rest.
    sequences: dict[Var, list[Recipe]] = field(default_factory=dict)
    recurrences: dict[Var, list[Requirement]] = field(default_factory=dict)
    laws: dict[Var, tuple[Recipe, Recipe, Recipe]] = field(default_factory=dict)  # x, y, Pr(y)
    genes: dict[Var, list[str]] = field(default_factory=dict)  # those of each variable
    fixed: Batch = field(default_factory=dict)  # genes that never vary, as a batch of one

    def with_sizes(self, term: Term) -> Term:
        return substitute(term, {v: size(index_set(name)) for name, v in self.counted.items()})

    @cached_property
    def endless(self) -> bool:
        """Whether the claim looks at a whole sequence."""
        return any(
            isinstance(part, Lam) and part.sort.is_sequence and term.op not in _FINITE_RANGES
            for term in self.statement.claim.subterms()
            for part in term.args
        )

    @property
    def index_sets(self) -> list[str]:
        axes = (axis for block in self.space.values() for axis in block.axes)
        return [axis for axis in dict.fromkeys(axes) if axis != POSITIONS]


@lru_cache(maxsize=256)
def make_plan(statement: Statement, variant: int = 0, own: OwnMDP | None = None) -> Plan:
    """Variant 0 makes the obvious choices. Others vary them, and aim at ties and singularities."""
    fixed = own.values if own else {}
    chooser = _Chooser(Random(variant), 0 if variant == 0 else 2.5, frozenset(fixed))
    statement, counted = _counting(statement)
    hypotheses = [*statement.hypotheses, *_against(statement.claim, variant)]
    if variant % 2 == 0 and variant and (edges := _edges(statement.claim)):
        hypotheses.append(edges[(variant // 2 - 1) % len(edges)])
    pending = [choice for hypothesis in hypotheses for choice in choices(hypothesis) if choice]
    for choice in sorted(pending, key=lambda c: (c[0].way not in (*_DEFINING, Way.ROWS), len(c))):
        chooser.take_one(choice)
    variables = sorted(statement.free, key=lambda v: (v.name not in ("P", "r"), v.name))
    if variant % 2:
        for variable in variables:
            if variable not in chooser.rules and chooser.random.random() < 0.8:
                chooser.take_one(_anchors(statement, variable))
    plan = Plan(statement, counted, _yardstick(statement.claim, variant))
    for variable in variables:
        if variable in fixed:
            _fix(plan, variable, *fixed[variable])
        else:
            _add(plan, variable, chooser.rules.get(variable, []))
    _cover_axes(plan)
    return plan


class _Chooser:
    def __init__(self, random: Random, noise: float, fixed: frozenset[Var]) -> None:
        self.random, self.noise, self.fixed = random, noise, fixed
        self.rules: dict[Var, list[Requirement]] = {}

    def take_one(self, options: tuple[Requirement, ...]) -> None:
        def cost(rule: Requirement) -> float:
            reluctance = INDEPENDENCE.get(rule.variable, 0) + 0.5 * rule.variable.sort.is_array
            return min(rule.steps, 6) / 2 + reluctance + self.noise * self.random.random()

        for rule in sorted(options, key=cost):
            if rule.variable in self.fixed:
                continue
            if self._is_free(rule) and not self._loops(rule):
                self.rules.setdefault(rule.variable, []).append(rule)
                return
            if not any(term.free for term in rule.terms) and rule.steps == 0:
                return  # a plain range of a variable that is defined: it holds or it does not

    def _is_free(self, rule: Requirement) -> bool:
        for other in self.rules.get(rule.variable, []):
            overlap = (
                not rule.positions or not other.positions or rule.positions[0] in other.positions
            )
            if other.way in _DEFINING and overlap and other.only_at in (None, rule.only_at):
                return False
            if other.way is Way.ROWS and rule.way in (Way.UPPER, Way.SOLVED):
                return False
        return True

    def _loops(self, rule: Requirement) -> bool:
        """Whether the variable would depend on itself, other than on its own earlier values."""
        waiting, seen = [(rule, True, False)], set()
        while waiting:
            current, among_sequences, earlier = waiting.pop()
            for used, is_earlier in _uses(current):
                state = (
                    used,
                    among_sequences and is_earlier is not None,
                    earlier or bool(is_earlier),
                )
                if used == rule.variable and not (state[1] and state[2]):
                    return True
                if used != rule.variable and state not in seen:
                    seen.add(state)
                    waiting += [(other, *state[1:]) for other in self.rules.get(used, [])]
        return False


@lru_cache(maxsize=1024)
def _uses(rule: Requirement) -> list[tuple[Var, bool | None]]:
    """Each variable used: True if only at earlier positions, False if at no later, else None."""
    used = frozenset().union(*(term.free for term in rule.terms))
    used |= frozenset() if rule.only_at is None else rule.only_at.free
    found: list[tuple[Var, bool | None]] = []
    for variable in used:
        leads: list[int | None] = [None]
        if variable.sort.is_sequence and rule.positions:
            users = [x for t in rule.terms for x in t.subterms() if variable in x.args]
            leads = [_lead(x, rule.positions) for x in users]
        known = [lead for lead in leads if lead is not None and lead <= 0]
        found.append((variable, max(known) < 0 if len(known) == len(leads) > 0 else None))
    return found


def _lead(entry: Term, positions: range) -> int | None:
    if entry.op is not ops.APPLY:
        return None
    constant = getattr(entry.args[1], "value", None)
    return offset(entry.args[1], POSITION) if constant is None else int(constant) - positions[0]


def _against(claim: Term, variant: int) -> list[Term]:
    """Relations that break a compound claim. Met with no slack, they are its thresholds.

    The first variant goes without, as a threshold may be a tie that intervals cannot confirm.
    """
    if not variant:
        return []
    if claim.op is ops.OR:
        return [~part for part in claim.args]
    if claim.op is ops.IFF:
        holding, failing = claim.args[:: -1 if variant % 2 else 1]
        return [holding, ~failing]
    return list(claim.args) if claim.op is ops.NOT else []


def _edges(claim: Term) -> list[Term]:
    """Equations at which the claim may be undefined, or a strict relation may be a tie."""
    return [
        eq(*part.args)
        for condition in (claim, *conditions(claim))
        for part in conjuncts(condition)
        if part.op in (ops.LT, ops.GT, ops.NE) and part.free
    ]


def _yardstick(claim: Term, variant: int) -> Term | None:
    """In a ≤ b + ε the sides come close as ε → 0, which is no progress in units of ε."""
    if claim.op not in ops.ORDERS or variant % 4 == 0:
        return None
    parts = [part for side in claim.args for part, _ in summands(side, 1) if part.free]
    parts.sort(key=lambda part: sum(variable.sort.is_array for variable in part.free))
    return parts[0 if variant % 2 else variant // 4 % len(parts)] if len(parts) > 2 else None


def _anchors(statement: Statement, variable: Var) -> tuple[Requirement, ...]:
    """Places near which a free array is interesting: its like in the claim, and fixed points."""
    if not variable.sort.is_array:
        return ()
    parts = [x for x in statement.claim.subterms() if not x.loose]
    anchors = [x for x in parts if isinstance(x, Var) or isinstance(x.op, Definition)]
    anchors += [FIXED_POINTS[x.op](*x.args) for x in parts if x.op in FIXED_POINTS]
    return tuple(
        Requirement(variable, Way.NEAR, (x,), steps=3 * isinstance(x, Var))
        for x in anchors
        if x.sort == variable.sort and variable not in x.free
    )


def _axes(sorts: tuple[Sort, ...]) -> tuple[str, ...]:
    return tuple(name for s in sorts for name in (_axes(s.parts) if s.parts else (s.name,)))


def _fix(plan: Plan, variable: Var, kind: Kind, value: Array) -> None:
    name = f"({variable.name})"
    plan.genes[variable], plan.fixed[name] = [name], value
    plan.space[name] = Block(kind, _axes(variable.sort.shape or ()))
    plan.recipes[variable] = Recipe(Var(name, variable.sort))


def _add(plan: Plan, variable: Var, rules: list[Requirement]) -> None:
    names = plan.genes[variable] = []

    def gene(kind: Kind, sort: Sort, along: bool = False) -> Term:
        name = f"({variable.name} {len(plan.space)})"
        names.append(name)
        axes = _axes((sort,) if sort.is_index else sort.shape or ())
        plan.space[name] = Block(kind, (POSITIONS,) * along + axes)
        return Var(name, sequence(sort))(POSITION) if along else Var(name, sort)

    sort = variable.sort
    if sort in (ops.RANDOM_VARIABLE, sequence(ops.RANDOM_VARIABLE)):
        plan.laws[variable] = two_points(variable, rules, plan.statement.hypotheses, gene)
    elif sort.is_sequence and sort.codomain.shape is not None:
        spans = [rule.positions for rule in rules if rule.positions]
        special = max([span.start + (len(span) == 1) for span in spans], default=0)
        plan.sequences[variable] = [
            entry_recipe(sort.codomain, [r for r in rules if at in (r.positions or ())], gene)
            for at in range(special)
        ]
        lasting = [rule for rule in rules if special in (rule.positions or ())]
        plan.sequences[variable].append(
            entry_recipe(sort.codomain, lasting, lambda k, s: gene(k, s, True))
        )
        plan.recurrences[variable] = [rule for rule in lasting if rule.recurrence is not None]
    else:
        of_the_whole = [rule for rule in rules if not rule.positions]
        plan.recipes[variable] = recipe(sort, of_the_whole, gene)


def _counting(statement: Statement) -> tuple[Statement, dict[str, Var]]:
    """Sets of which only the size occurs become integer variables, which may be huge."""
    parts = (statement.claim, *statement.hypotheses)
    spanned = {v for part in parts for x in part.subterms() for v in x.sort.variables()}
    names = sorted({v.name for part in parts for v in sort_variables(part) - spanned})
    counted = {name: Var(f"(size of {name})", INTEGER) for name in names}

    def size_of(index: Sort) -> Term:
        if index.parts:
            return size_of(index.parts[0]) * size_of(index.parts[1])
        return counted.get(index.name) or size(index)

    @cache
    def rewritten(term: Term) -> Term:
        if isinstance(term, App) and term.op is ops.SIZE:
            return size_of(term.over[0])
        return term.with_args(tuple(map(rewritten, term.args)))

    if not counted:
        return statement, counted
    ranges = (*map(rewritten, statement.ranges), *(count >= 1 for count in counted.values()))
    given = tuple(map(rewritten, statement.given))
    return Statement(rewritten(statement.claim), given, ranges), counted


def _cover_axes(plan: Plan) -> None:
    """Sizes, and the length of a batch, are read off the genes, so each needs one."""
    parts = (plan.statement.claim, *plan.statement.hypotheses)
    for name in sorted({v.name for part in parts for v in sort_variables(part)}):
        if name not in plan.index_sets:
            plan.space[f"(over {name})"] = Block(Kind.FRACTION, (name,))
    if not plan.space:
        plan.space["(nothing)"] = Block(Kind.FRACTION)
