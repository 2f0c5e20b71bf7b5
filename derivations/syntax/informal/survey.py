"""Going through all the formulas of a text, to see how it uses its letters."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ...terms import Sort, mdp
from .trees import INFINITY, Tree, arguments, bound_by, factors, items, key, unwrapped
from .usage import VECTORS, Usage

Equation = tuple[Tree, Tree]
KERNELS = ("P", "p", "Pr", "T")
_GREEK = r"(\\[a-z]+)(?![_(a-z])"
_CAPITAL = r"\$(?:\\math[a-z]+\{)?([BLHFJMKG])(?![A-Za-z(])"
_DISCOUNT = (
    rf"discount(?:ing)?(?: factor| rate)?(?: is| by| of)?,? \$(?:0 ?(?:<|\\le) ?)?{_GREEK}",
    rf"\${_GREEK}[^$]*\$ (?:\w+ ){{1,3}}discount",
)
_OPERATOR = r"(?:Bellman|backup|optimality)(?: [A-Za-z-]+){0,2} (?:[Oo]perators?|backup)"
_BACKUP = (
    rf"{_OPERATOR},? (?:is |as |by )?{_CAPITAL}",
    rf"{_CAPITAL}\}}?\$ (?:\w+ ){{1,3}}{_OPERATOR}",
)
_POLICY_MATRIX = r"\$\\Pi\$ (?:averages|is the policy matrix)|policy matrix \$\\Pi\$"
_ONES = r"(?:ones|unit vector|all (?:\w+ ){0,3}\$?(?:1|one))"
_REWARD_BOUND = r"(?i)rewards?\b[^.]{0,60}(?:\[0,R\]|(?:at most|bounded by|between \S+ and) \$R\$)"


def survey(trees: Iterable[Tree], equations: Sequence[Equation] = (), prose: str = "") -> Usage:
    """`prose` has its formulas between $ signs, as `spelled` writes them."""
    nodes = list(dict.fromkeys(node for tree in trees for node in tree.walk()))
    names = [node for node in nodes if node.kind == "name"]
    calls = [node for node in nodes if node.kind == "call" and node.letter]
    usage = Usage()
    usage.policies.update(re.findall(r"[Pp]olicy \$(\\[a-z]+)\$", prose))
    usage.policies &= {"pi", *(name.value for name in names)}  # a macro that is not defined
    _policies_and_values(usage, names)
    _states_and_actions(usage, nodes, calls)
    _counters(usage, nodes, names)
    _kinds(usage, nodes, calls, equations)
    _model(usage, nodes, names, calls, prose)
    _operators(usage, nodes, names, equations, prose)
    usage.models = {*re.findall(r"(?:MDP|decision process) \$(\\[a-z]{3,})\$", prose)}
    usage.models &= {name.value for name in names}
    usage.objectives = _objectives(usage, nodes, calls, equations)
    return usage


def _objectives(
    usage: Usage, nodes: list[Tree], calls: list[Tree], equations: Sequence[Equation]
) -> set[str]:
    """J(π) or η(π) is the expected return, in a text on discounted sums that leaves it at that."""
    scored = {x.letter for x in calls if x.letter in ("J", "eta") and usage.is_policy(x.parts[1])}
    defined = {
        left.letter
        for left, right in equations
        if left.kind == "call"
        and all(x.letter != left.letter for x in right.walk())
        and any(x.kind == "operator" or x.letter in usage.values for x in right.walk())
    }
    endless = any(
        x.matches("operator", "sum")
        and x.above == INFINITY
        and any(y.matches("name", usage.discount) for y in x.walk())
        for x in nodes
    )
    return scored - defined if endless else set()


def summands(tree: Tree) -> Iterator[Tree]:
    """Without their signs and brackets."""
    tree = unwrapped(tree)
    if tree.kind in ("sum", "signed"):
        for part in tree.parts:
            yield from summands(part)
    else:
        yield tree


def applied(left: Tree) -> tuple[Tree, Tree] | None:
    """The operator and its operand in `T V`, `T(V)`, `(T V)(s)`, `T V(s)` and `T(V(s))`."""
    if left.kind == "call" and left.parts[0].kind != "name":
        left = unwrapped(left.parts[0])
    if left.kind == "call" and left.parts[1].kind in ("list", "conditional"):
        return None
    parts = list(left.parts) if left.kind == "call" else factors(left)
    if len(parts) != 2 or parts[0].kind != "name":
        return None
    operand = unwrapped(parts[1])
    operand = operand.parts[0] if operand.kind == "call" else operand
    return (parts[0], operand) if operand.kind == "name" else None


def _policies_and_values(usage: Usage, names: list[Tree]) -> None:
    scripted = {(name.value, script.letter) for name in names for script in name.scripts}
    for letter in ("mu", "nu", "sigma"):
        if any((head, letter) in scripted for head in "VQvqJT"):
            usage.policies.add(letter)
    staged = {
        x.value
        for name in names
        if name.below and (name.above or "star" in name.marks or name.below.kind == "sum")
        for x in summands(name.below)
        if name.value in "VQ" and x.value == "h"
    }
    for letter in sorted({*"dfgh"} - staged):  # a decision rule
        if all(any((x, letter) in scripted for x in heads) for heads in ("TBLP", "Vvr")):
            usage.policies.add(letter)
    valued = {
        name.value
        for name in names
        if "cal" not in name.marks
        and ("star" in name.marks or any(map(usage.is_policy, name.scripts)))
    }
    if valued.isdisjoint("Vv"):
        usage.values |= dict.fromkeys(valued & {"J", "U"}, "V")


def _states_and_actions(usage: Usage, nodes: list[Tree], calls: list[Tree]) -> None:
    """They are what the values, the policy and the kernel are applied to."""
    votes: dict[str, Counter[Sort]] = defaultdict(Counter)
    for call in calls:
        head, given = call.parts[0], arguments(call.parts[1])
        quantity = usage.values.get(head.value)
        optimal = "star" in head.marks or any(map(usage.is_policy, head.scripts))
        roles: tuple[Sort, ...] = ()
        if (quantity and (optimal or head.value in "VQ")) or usage.is_policy(head):
            roles = (mdp.S,) if quantity == "V" else (mdp.S, mdp.A)
            roles = roles[: len(given)] if usage.is_policy(head) else roles
        elif head.value in KERNELS and call.parts[1].kind == "conditional":
            roles = (mdp.S, mdp.A, mdp.S) * (len(items(call.parts[1].parts[0])) == 1)
        if len(roles) == len(given):
            for role, index in zip(roles, given, strict=True):
                if index.kind == "name" and len(index.value) == 1 and index.value.islower():
                    votes[index.value][role] += 1
    for letter, counted in votes.items():
        if letter not in "sarktnhg":
            (usage.states if counted.most_common(1)[0][0] == mdp.S else usage.actions).add(letter)
    ranges: dict[Sort, list[str]] = defaultdict(list)
    for node in nodes:
        for clause in items(node.below) if node.kind == "operator" else ():
            if clause.kind == "chain" and clause.parts[1].value == "in":
                member, _, whole = clause.parts[:3]
                if (sort := usage.role(member)) and whole.kind == "name" and not whole.scripts:
                    ranges[sort].append(whole.value)
    for sort, letters in ranges.items():
        own = usage.role(Tree("name", letters[0].lower())) == sort  # as in x ∈ X
        if sort.name not in letters and len({*letters}) == 1 and own:
            usage.sets[letters[0]] = sort


def _counters(usage: Usage, nodes: list[Tree], names: list[Tree]) -> None:
    def counting(tree: Tree | None) -> Iterator[str]:
        for part in summands(tree) if tree else ():
            if part.kind == "name" and not part.above:
                yield part.value

    for node in nodes:
        if node.matches("operator", "sum", "prod", "lim", "limsup"):
            for clause in items(node.below):
                if clause.kind == "chain" and clause.parts[1].value in ("eq", "to", "ge", "le"):
                    ends = (*clause.parts[::2], node.above)
                    tends = clause.parts[1].value == "to"
                    if not tends or clause.parts[2].matches("constant", "infinity"):
                        usage.counters.update(letter for end in ends for letter in counting(end))
    for name in names:
        for script in name.scripts:
            inner = unwrapped(script)
            shifted = inner.kind == "sum" and any(x.kind == "number" for x in summands(inner))
            iterate = name.value in usage.values or usage.is_policy(name)
            if script is name.below or inner is not script or iterate:
                letters = {*counting(inner)}
                usage.counters |= letters if shifted else letters & {*"ktinjm", "ell"}
        iterated = name.value in usage.values or usage.is_policy(name)
        usage.counters.update({*counting(name.below if iterated else None)} & {*"KHT"})
        usage.counters.update({*counting(name.above if name.value in "TBLP" else None)} & {*"tmK"})
        if name.value == "gamma":
            usage.counters.update({*counting(name.above)} & {*"tijmhHKT"})
    usage.counters -= (usage.states | usage.actions | usage.policies) - {*"ij"}
    for name in names:
        above = name.above
        if any(map(usage.is_count, items(name.below))):
            usage.sequences.add(name.value)
        iterated = name.value in usage.values or usage.is_policy(name)
        if above and name.value not in ("gamma", "lambda", "e", "P", "T"):
            bracket = above.matches("group", "round") and usage.is_count(above.parts[0])
            if bracket or above.matches("number", "0") or (iterated and usage.is_count(above)):
                usage.raised.add(name.value)


def _numbers(node: Tree) -> Iterator[Tree]:
    """The parts of a node that can only be numbers."""
    if node.kind == "frac":
        yield node.parts[1]
        squared = node.parts[1].matches("group", "round") and node.parts[1].above
        yield from node.parts[1].parts if squared else ()
    elif node.kind == "root" or node.matches("operator", "log", "ln", "exp"):
        yield node.parts[-1]
    elif node.matches("operator", "expectation", "variance"):
        yield from (x for x in node.parts[0].walk() if x.matches("name", *"XYZ"))
    elif node.kind == "product":
        *before, last = factors(node)
        if last.matches("group", "norm", "abs") or last.matches("operator", "log", "ln", "exp"):
            yield from before
    elif node.kind == "sum" and any(part.kind == "number" for part in summands(node)):
        yield from (part for part in summands(node) if part.kind == "name")
    elif node.kind == "chain" and any(part.kind == "number" for part in node.parts):
        ordered = node.parts[1].value in ("lt", "gt") or len(node.parts) > 3
        yield from node.parts[::2] if ordered else ()


def _kinds(
    usage: Usage, nodes: list[Tree], calls: list[Tree], equations: Sequence[Equation]
) -> None:
    """Numbers, vectors, matrices and functions."""
    shapes: dict[str, set[Sort]] = defaultdict(set)
    for call in calls:
        roles = tuple(usage.role(index) for index in arguments(call.parts[1]))
        if roles in VECTORS:
            shapes[call.letter].add(VECTORS[roles])
        # I_{S × A}(x) is a row of the identity, or an indicator: neither makes I itself a function.
        below = call.parts[0].below
        is_row = call.letter == "I" and below is not None and below.kind != "name"
        if call.parts[1].kind != "call" and call.letter != usage.discount and not is_row:
            usage.functions.add(call.letter)
    usage.entries = {letter: sorts.pop() for letter, sorts in shapes.items() if len(sorts) == 1}
    for node in nodes:
        ends = factors(node)[-1:] if node.kind == "product" else node.parts[node.kind == "call" :]
        usage.operands.update(
            x.value
            for x in (*ends, *node.scripts, *[node] * bool(node.scripts))
            if x.kind == "name"
        )
        for number in _numbers(node):
            for part in (x for summand in summands(number) for x in factors(summand)):
                if part.kind == "name" and "bold" not in part.marks and part.value not in "VQP":
                    usage.numbers.add(key(part))
        if node.matches("group", "norm", "angle") and len(items(node.parts[0])) < 3:
            for summand in (x for item in items(node.parts[0]) for x in summands(item)):
                last = factors(summand)[-1]
                if last.kind == "name":
                    usage.arrays.add(last.value)
        if node.kind == "name" and "bold" in node.marks and not usage.role(node):
            usage.arrays.add(node.value)
        transposed = node.above is not None and node.above.matches("constant", "top")
        if node.kind == "name" and transposed:
            usage.arrays.add(node.value)
        if node.kind == "name" and node.value[0].isupper() and node.value not in usage.values:
            usage.matrices.update([key(node)] * (transposed or "bold" in node.marks))
        if node.kind == "sum" and any(x.matches("name", "I") for x in summands(node)):
            lasts = (factors(summand)[-1] for summand in summands(node))
            usage.matrices.update(key(last) for last in lasts if last.kind == "name")
    for left, right in equations:
        if left.kind == "name" and (right.kind == "frac" or right.matches("group", "norm", "ceil")):
            lone = {x.value for x in right.walk() if x.kind == "name"}.isdisjoint(usage.arrays)
            usage.numbers.update([key(left)] * (lone or right.kind == "group"))
    usage.numbers -= usage.matrices


def _model(
    usage: Usage, nodes: list[Tree], names: list[Tree], calls: list[Tree], prose: str
) -> None:
    letters = {name.value for name in names}
    said = [found[1] for pattern in _DISCOUNT if (found := re.search(pattern, prose, re.I))]
    named = [x for command in said for x in (command, command[1:]) if x in letters]
    for node in nodes:
        first, *rest = factors(node.parts[-1] if node.kind == "sum" else node)
        onward = any(x.letter in ("P", "p") for factor in rest[:1] for x in factor.walk())
        if node.kind == "sum" and onward and first.matches("name", "alpha", "beta", "lambda"):
            named.append(first.value)
    if named and "gamma" not in letters:
        usage.discount = named[0]
    paid = {
        x.letter for x in calls if [*map(usage.role, arguments(x.parts[1]))][:2] == [mdp.S, mdp.A]
    }
    if "cost" in prose.lower() and paid.isdisjoint("rR") and paid & {*"cgC"}:
        usage.rewards = paid & {*"cgC"}
    usage.estimates = any("hat" in name.marks and name.value in "PpM" for name in names)
    chooses = any(
        usage.role(x) == mdp.A
        or x.value in ("Q", "q", "pi")
        or (x.value in "Vv" and "star" in x.marks)
        for x in names
    )
    steps = (x for x in calls if x.letter == "P" and len(arguments(x.parts[1])) == 2)
    usage.chain = not chooses and (
        any(steps) or any(x.value == "P" and key(x) in usage.matrices for x in names)
    )
    gradients = [
        x for x in nodes if x.matches("operator", "nabla") and x.below and x.below.value == "theta"
    ]
    parameters = {x.below._replace(marks=()) for x in names if x.value == "pi" and x.below}
    usage.parametrised = parameters == {Tree("name", "theta")} and any(
        Tree("name", "pi") in gradient.walk() for gradient in gradients
    )
    usage.projects = "project" in prose.lower() and not re.search(_POLICY_MATRIX, prose)
    usage.ones = bool(re.search(rf"\$e\$[^.$]{{0,60}}{_ONES}|{_ONES}[^.$]{{0,30}}\$e\$", prose))
    usage.reward_bound = bool(re.search(_REWARD_BOUND, prose))
    for node in nodes:
        _reward_timing(usage, node)


def _reward_timing(usage: Usage, node: Tree) -> None:
    """By the first reward of `R_{t+1} + γ…` or of `Σ γ^t r_t`."""
    first = None
    if node.kind == "sum" and factors(node.parts[1])[:1] == [Tree("name", usage.discount)]:
        first = node.parts[0]
    elif node.matches("operator", "sum") and node.parts and bound_by(node):
        first = next(reversed(factors(node.parts[0])), None)
    if (
        first
        and first.matches("name", *usage.rewards)
        and first.below
        and usage.is_count(first.below)
    ):
        shift = [part.value for part in summands(first.below) if part.kind == "number"]
        if shift in ([], ["1"]):
            usage.late_rewards.setdefault(first.value, bool(shift))


def _operators(
    usage: Usage, nodes: list[Tree], names: list[Tree], equations: Sequence[Equation], prose: str
) -> None:
    usage.named.update(x for pattern in _BACKUP for x in re.findall(pattern, prose))
    renamed = (x for x, y in equations if x.is_plain and y.matches("name", "T") and not y.scripts)
    usage.named.update(x.value for x in renamed if x.value in "BLHF" and "T" not in usage.counters)
    for left, right in equations:
        operator, _ = applied(left) or (left, None)
        used = [node for node in right.walk() if node.kind == "name"]
        letters = {name.value for name in used}
        backup = letters & usage.rewards and letters & {*KERNELS} and usage.discount in letters
        if operator is not left and operator.value in "TBLHFJMKG" and backup:
            if any(node.matches("operator", "argmax", "argmin") for node in right.walk()):
                continue
            usage.operators.add(operator.value)
            chooses = any(
                node.matches("operator", "max", "min", "sup", "inf") for node in right.walk()
            )
            if not (operator.scripts or chooses or operator.marks.count("star")):
                usage.evaluating.update([operator.value] * ("pi" in letters))
    pairs = [pair for node in nodes if (pair := applied(node))]
    for operator, operand in pairs:
        scripted = "star" in operator.marks or any(map(usage.is_policy, operator.scripts))
        valued = operand.value in usage.values and operator.value in "BL"
        if valued and "Bellman" in prose and (scripted or operator.value == "B"):
            usage.named.add(operator.value)
    usage.operators |= usage.named
    usage.values = {x: meant for x, meant in usage.values.items() if x not in usage.operators}
    usage.starred = {name.value for name in names if "star" in name.marks} & usage.operators
    operands = [y.value for x, y in pairs if x.value in (*usage.operators, "P")]
    on_pairs = sum(usage.values.get(letter) == "Q" for letter in operands)
    on_states = sum(usage.values.get(letter) == "V" or letter in "JU" for letter in operands)
    averaged = any(x.value in usage.rewards and any(map(usage.is_policy, x.scripts)) for x in names)
    usage.over_states = on_states > on_pairs or averaged or usage.chain
