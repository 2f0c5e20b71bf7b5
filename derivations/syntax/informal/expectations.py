"""Expectations and probabilities, as sums over finite sets."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce

from ...terms import INTEGER, REAL, Num, Sort, Term, Var, linear, mdp, ops, substitute
from ...terms.build import sum_over
from ...terms.sorts import function, index_set, vector
from ...terms.standard import R_max
from ...theories.indicators import counted
from .along import along_trajectory, start_law
from .arithmetic import alike
from .attempt import OUTCOMES, Attempt, NoMeaningError, head_of, reads
from .big_operators import condition, whole_set
from .indexing import BLANK
from .model_symbols import role
from .own_symbols import bound_variable
from .survey import KERNELS
from .trees import Tree, arguments, free_names, items, key, unwrapped

_CONSTANTS = {*"abc", "alpha", "beta", "lambda", "mu", "sigma", "kappa", "t"}  # if they are numbers
_THRESHOLDS = {"epsilon", "delta", "x", "u"}
Draw = tuple[Tree, Tree | None]  # a name, and its law


@reads("operator", "expectation")
def _expectation(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    tree = (
        tree._replace(above=Tree("list", "", (*items(tree.above), Tree("name", "hat"))), marks=())
        if tree.marks
        else tree
    )
    body, given = unwrapped(tree.parts[0]), list[Tree]()
    if body.kind == "conditional":
        body, given = body.parts[0], list(items(body.parts[1]))
    draws = _draws(r, tree, body, given)
    as_drawn: bool = bool(draws) and r.choose((tree, "drawn"), [True, False])
    if as_drawn:
        return _drawn(r, draws, body, given, want)
    return _averaged(r, tree, body, given, want)


def _draws(r: Attempt, tree: Tree, body: Tree, given: list[Tree]) -> list[Draw]:
    """The states and actions that are drawn, if the expectation is over those alone."""
    clauses = [
        x.parts[0] if x.kind == "conditional" and role(r, x.parts[0]) else x for x in tree.scripts
    ]
    plain = all(x.kind == "name" and x.is_plain and role(r, x) for x in given)
    if not clauses and given and plain:
        drawn = [x for x in dict.fromkeys(body.walk()) if x.is_plain and role(r, x) == mdp.S]
        clauses = [
            x for x in drawn if x not in given and "prime" in x.marks and key(x) in free_names(body)
        ]
    found: list[Draw] = []
    for clause in clauses if plain else ():
        if clause.kind == "chain" and [sign.value for sign in clause.parts[1::2]] == ["sim"]:
            found.append((clause.parts[0], clause.parts[2]))
        elif clause.kind == "call" and (
            clause.parts[1].kind == "conditional" or role(r, clause.parts[1])
        ):
            inside = clause.parts[1]
            found.append((inside.parts[0] if inside.kind == "conditional" else inside, clause))
        elif clause.kind == "name" and role(r, clause) and not tree.scripts[1:]:
            found.append((clause, None))
        else:
            return []
    names = [x for name, _ in found for x in items(unwrapped(name))]
    timed = {
        key(x)
        for x in body.walk()
        if x.kind == "name" and role(r, x) and x.below and r.varies(x.below)
    }
    whole = all(
        x.kind == "name" and (role(r, x) or x.value.islower()) and x.value != "tau" for x in names
    )
    along = any(
        r.usage.is_policy(law) and role(r, name) != mdp.A
        for name, law in found
        if law and name.below
    )
    roles = [[r.usage.role(x) for x in items(unwrapped(name))] for name, _ in found]
    whole &= all(len(each) == 1 or each == [mdp.S, mdp.A] for each in roles)
    whole &= not (along and (len(found) == 1 or timed - {key(x) for x in names}))
    return found if whole else []


def _drawn(
    r: Attempt, draws: Sequence[Draw], body: Tree, given: list[Tree], want: Sort | None
) -> Term:
    if not draws:
        return r.term(body, want)
    (written, law), *later = draws
    names = items(unwrapped(written))
    variables = [bound_variable(r, x, r.usage.role(x) or index_set("Ω" + x.value)) for x in names]
    values: list[Term] = list(variables)
    for at, (name, variable) in enumerate(zip(names, variables, strict=True)):
        if not r.usage.role(name):  # its values are finitely many
            sort = r.choose((name, "drawn"), [REAL, mdp.S, mdp.A, *r.vectors])
            r.unknowns.add(table := Var(f"{variable.name}_values", function(variable.sort, sort)))
            values[at] = table(variable)
    law = _law(r, names[0], law, body, given) if len(names) == 1 else law
    with r.binding(dict(zip(map(key, names), values, strict=True))):
        weight = _weight(r, law, names, variables)
        inner = weight * _drawn(r, later, body, given, want)
    return reduce(lambda total, variable: sum_over(variable, total), variables[::-1], inner)


def _before(r: Attempt, name: Tree, sort: Sort, body: Tree, steps: int) -> Tree:
    """The state or action that goes with this one, or with the state before it."""
    letters = r.usage.states if sort == mdp.S else r.usage.actions
    used = [
        x.value
        for x in (name, *body.walk(), *sorted(r.letters))
        if x.value in letters and x.kind == "name"
    ]
    letter = (
        used[0]
        if used and (used[0] != name.value or name.marks or name.below)
        else sort.name.lower()
    )
    found = Tree("name", letter)
    if name.below is not None:
        shifted = name.below.kind == "sum" and name.below.parts[1:] == (Tree("number", "1"),)
        return found._replace(below=name.below.parts[0] if steps and shifted else name.below)
    primes = max(0, name.marks.count("prime") - steps)
    primed = found.marked(*["prime"] * primes)
    return primed if key(primed) in r.bound or key(primed) in free_names(body) or steps else found


def _law(r: Attempt, name: Tree, law: Tree | None, body: Tree, given: list[Tree]) -> Tree | None:
    """With the arguments that were left out put in."""
    kind = r.usage.role(name)
    successor = kind == mdp.S and (
        "prime" in name.marks or (name.below and name.below.kind == "sum")
    )
    if law is None:
        law = Tree("name", "P") if successor else Tree("name", "pi") if kind == mdp.A else None
        r.guesses += ["the law is not named"] * (not successor)
    if (
        law is None
        or law.kind != "name"
        or any(role(r, x) for s in law.scripts for x in s.walk() if x is s)
    ):
        return law
    if kind == mdp.A:
        pairs = (arguments(x.parts[1]) for x in body.walk() if x.kind == "call")
        states = [
            x[0] for x in pairs if len(x) == 2 and x[1] == name and key(x[0]) in free_names(body)
        ]
        before = states[:1] if len({*states}) == 1 else [_before(r, name, mdp.S, body, 0)]
    elif successor and law.value in KERNELS:
        before = given or [_before(r, name, sort, body, 1) for sort in (mdp.S, mdp.A)]
        before = before[:1] if law.scripts or r.usage.chain else before
    else:
        return law
    return Tree(
        "call", "round", (law, Tree("conditional", "", (name, Tree("list", "", tuple(before)))))
    )


def _filled(tree: Tree, name: Tree) -> Tree:
    return (
        name if tree == BLANK else tree._replace(parts=tuple(_filled(x, name) for x in tree.parts))
    )


def _weight(r: Attempt, law: Tree | None, names: Sequence[Tree], variables: Sequence[Var]) -> Term:
    """The chance of these values. Whatever an expectation is taken under is a distribution."""
    index = variables[0] if len(variables) == 1 else None
    if [v.sort for v in variables] == [mdp.S, mdp.A]:
        index = ops.PAIR(*variables)
    assert index is not None
    name, weight = names[0], None
    if law is None and index.sort == mdp.S and name.below == Tree("number", "0"):
        return start_law(r)(index)
    if (
        law is not None
        and not (r.usage.is_policy(law) and index.sort != mdp.A)
        and index.sort in (mdp.S, mdp.A, mdp.SA)
    ):
        written = _filled(law, name) if len(names) == 1 else law
        inside = written.parts[1] if written.kind == "call" else BLANK
        outcome = items(inside.parts[0]) if inside.kind == "conditional" else arguments(inside)[-1:]
        if name in outcome and (inside.kind == "conditional" or written != law or inside == name):
            weight = r.exactly(written, REAL)
        elif law.kind in ("name", "call") and not r.varies(name._replace(value="", below=None)):
            outer = {x: y for x, y in r.bound.items() if x not in map(key, names)}
            bound, r.bound = r.bound, outer
            try:
                whole = r.term(law, vector(index.sort))
            finally:
                r.bound = bound
            weight = whole(index) if whole.sort == vector(index.sort) else None
    if weight is None or (weight.free.isdisjoint(variables)):
        bound, r.bound = r.bound, {x: y for x, y in r.bound.items() if x not in map(key, names)}
        time = Tree("list", "", tuple(x.below for x in names if x.below))
        weight = r.unknown(Tree("name", "law", below=law, above=time), vector(index.sort))(index)
        r.bound = bound
    standard = weight.op is ops.APPLY and all(
        v.sort.is_index
        or v.sort.is_scalar
        or (v.sort in (mdp.P.sort, mdp.pi.sort) and v.name.startswith(("P", "pi")))
        for v in weight.free
    )
    if not standard:
        row = weight.args[0] if weight.op is ops.APPLY and weight.args[1] == index else None
        total = reduce(lambda inner, v: sum_over(v, inner), variables[::-1], weight)
        r.within(
            weight,
            *([linear.DISTRIBUTION(row)] if row is not None else [weight >= 0, ops.EQ(total, 1)]),
        )
    return weight


def _averaged(r: Attempt, tree: Tree, body: Tree, given: list[Tree], want: Sort | None) -> Term:
    r.averaging += 1
    try:
        inside = r.term(body, want)
    finally:
        r.averaging -= 1
    if (found := along_trajectory(r, tree.scripts, given, inside)) is not None:
        return found
    return _on_outcomes(r, tree, given, inside)


def _on_outcomes(r: Attempt, tree: Tree, given: list[Tree], inside: Term) -> Term:
    """Under a law of which nothing is known, everything varies unless it is shown not to."""
    scripts = sorted(tree.scripts)
    drawing = tuple(x for x in scripts if x.kind == "chain")
    named = Tree("list", "", (*(x for x in scripts if x not in drawing), *given))
    law = r.unknown(
        Tree("operator", "expectation", (named,), Tree("list", "", drawing)), vector(OUTCOMES)
    )
    r.within(law, linear.DISTRIBUTION(law))
    drawn = {x.value for script in scripts for name in _drawn_names(script) for x in [name]}
    fixed = (
        {v for value in r.bound.values() for v in value.free}
        | r.settled
        | {mdp.gamma, mdp.P, mdp.r, R_max}
    )
    for written in given:
        value = (
            written.parts[2]
            if written.kind == "chain" and written.parts[1].value == "eq"
            else written
        )
        if value.kind == "name" and value.value.islower():
            fixed |= r.term(value, r.usage.role(value)).free
    outcome = r.variable("omega" + "_prime" * r.averaging, OUTCOMES)
    varying = {
        v: Var(v.name, function(OUTCOMES, v.sort))
        for v in inside.free - fixed
        if v.name.split("_")[0] in drawn or not _is_constant(v, tree.marks == ("event",))
        if v.sort != INTEGER
    }
    r.unknowns.update(varying.values())
    conditional = given or any(x.kind == "conditional" for x in tree.scripts)
    r.settled.update(varying.values(), () if conditional else [head_of(law)])
    values = {old: new(outcome) for old, new in varying.items()}
    for old in varying.keys() & r.ranges.keys():
        r.within(values[old], *(substitute(fact, values) for fact in r.ranges[old]))
    return sum_over(outcome, law(outcome) * substitute(inside, values))


def _drawn_names(script: Tree) -> Iterator[Tree]:
    left = script.parts[0] if script.kind == "chain" else script
    yield from (x for x in items(unwrapped(left)) if x.kind == "name" and x.value != "pi")


def _is_constant(variable: Var, in_event: bool) -> bool:
    if variable.sort == mdp.pi.sort:
        return "hat" not in variable.name
    return variable.sort.is_scalar and (
        variable.name in _CONSTANTS or (in_event and variable.name in _THRESHOLDS)
    )


@reads("operator", "variance")
def _variance(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    body = unwrapped(tree.parts[0])
    inside = body.parts[0] if body.kind == "conditional" else body
    squared = Tree("group", "round", (inside,), above=Tree("number", "2"))
    squared = (
        body._replace(parts=(squared, body.parts[1])) if body.kind == "conditional" else squared
    )
    mean, square = (
        r.exactly(tree._replace(value="expectation", parts=(x,)), REAL) for x in (body, squared)
    )
    return square - mean**2


@reads("operator", "probability")
def _probability(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    body = tree.parts[0]
    event = Tree("operator", "indicator", body.parts[:1] if body.kind == "conditional" else (body,))
    inside = body._replace(parts=(event, body.parts[1])) if body.kind == "conditional" else event
    given = items(body.parts[1]) if body.kind == "conditional" else ()
    return _averaged(
        r,
        tree._replace(value="expectation", parts=(inside,), marks=("event",)),
        event,
        list(given),
        REAL,
    )


@reads("operator", "indicator")
def _indicator(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    event = unwrapped(tree.parts[0])
    if event.kind in ("list", "and") or event.matches("infix", "cap"):
        return reduce(ops.MUL, (r.term(tree._replace(parts=(part,))) for part in event.parts))
    if event.kind == "or" or event.matches("infix", "cup"):
        return _not(reduce(ops.MUL, (_not(r.term(tree._replace(parts=(x,)))) for x in event.parts)))
    if event.kind == "chain" and event.parts[1].value == "in" and whole_set(r, event.parts[2]):
        return Num(1)
    return counted(condition(r, event))


def _not(indicator: Term) -> Term:
    return ops.SUB(1, indicator)


@reads("group", "cases")
def _cases(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    """The first row whose condition holds, and an unknown if none does."""
    cells = items(tree.parts[0])
    if len(cells) % 2:
        raise NoMeaningError
    otherwise = cells[-1].kind == "name" and cells[-1].value.strip(" .,;") in (
        "otherwise",
        "else",
        "o.w",
    )
    value = (
        r.term(cells[-2], want)
        if otherwise
        else r.unknown(tree, want if want and want.is_array else REAL)
    )
    for at in reversed(range(0, len(cells) - 2 * otherwise, 2)):
        holds = r.exactly(Tree("operator", "indicator", (cells[at + 1],)), REAL)
        value = ops.ADD(*alike(r, holds * r.term(cells[at], want), _not(holds) * value))
    return value
