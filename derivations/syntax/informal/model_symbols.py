"""The symbols of the discounted model, in whichever place an author puts their indices."""

from __future__ import annotations

from dataclasses import dataclass, field

from ...terms import INTEGER, REAL, Sort, SortError, Term, linear, mdp, ops
from ...terms.build import eq, forall, sum_over
from ...terms.model import QUANTITIES
from ...terms.standard import NEXT_REWARD, P_hat, R_max, r_hat, s_prime
from ..offsets import steps_between
from .along import start_law
from .attempt import Attempt
from .by_stage import at_stage, is_stage, value_at_stage
from .indexing import BLANK, Arguments, entry
from .scripts import is_power, raised
from .survey import KERNELS
from .trees import Tree, arguments, factors, items, key, spelled, unwrapped

_MEAN = sum_over(s_prime, mdp.P(mdp.s, mdp.a)(s_prime) * NEXT_REWARD(mdp.s, mdp.a)(s_prime))
MEAN_REWARD = forall(mdp.s, forall(mdp.a, eq(mdp.r(mdp.s, mdp.a), _MEAN)))
_ARRAYS = {Tree("name", letter) for letter in ("P", "Pi")}
_WORDS = {"V": "the values", "Q": "the action values", "A": "the advantages"}


@dataclass
class _Parts:
    """What is written around a letter."""

    hat: bool
    star: bool
    policy: Tree | None = None
    power: Tree | None = None
    stage: Tree | None = None
    indices: list[Tree] = field(default_factory=list)


def role(r: Attempt, tree: Tree) -> Sort | None:
    bound = r.bound.get(key(tree)) if tree.kind == "name" else None
    if bound is not None:
        return bound.sort if bound.sort in (mdp.S, mdp.A) else None
    return r.usage.role(tree)


def _is_bare(tree: Tree, letters: set[str]) -> bool:
    return tree.value in letters and tree == Tree("name", tree.value)


def _parts(r: Attempt, name: Tree) -> _Parts | None:
    """None if it has a mark or a script that the standard symbol has not."""
    if {*name.marks} - {"hat", "star", "bold", "cal"}:
        return None
    found = _Parts("hat" in name.marks, "star" in name.marks)
    model = Tree("name", "M")
    for script in (item for each in name.scripts for item in items(each)):
        pieces = factors(script)
        if r.usage.is_policy(script) and found.policy is None:
            found.policy = script
        elif script.matches("constant", "star"):
            found.star = True
        elif script._replace(marks=()) == model and {*script.marks} <= {"hat", "cal"}:
            found.hat |= "hat" in script.marks
        elif _is_bare(script, r.usage.models):
            continue
        elif found.stage is None and script in items(name.below) and is_stage(r, script):
            found.stage = script
        elif all(x == BLANK or (x.kind == "name" and role(r, x)) for x in pieces):
            found.indices += pieces
        elif script is name.above and is_power(r, script):
            found.power = script
        elif _is_bare(script, r.usage.rewards) and name.value in r.usage.values:
            continue  # V^R, as against the V^C of costs
        elif script != Tree("name", r.usage.discount):
            return None
    return found


def quantity(r: Attempt, name: Tree, inside: Tree | None, want: Sort | None) -> Term | None:
    """`inside` is what it is applied to. None if it is no standard symbol."""
    usage, letter = r.usage, name.value
    if letter in usage.rewards and spelled(name._replace(value="", above=None)) == r"_{\max}":
        return None if inside else raised(r, R_max, name.above)
    if usage.reward_bound and name == Tree("name", "R") and inside is None:
        return R_max
    if letter in usage.objectives and inside is not None and usage.is_policy(inside):
        return _objective(r, name, inside)
    parts = _parts(r, name)
    if parts is None or (parts.hat and "hat" in r.known.own):
        return None
    if parts.stage is not None and letter not in usage.values:
        return _of_stage(r, name, parts, inside, want)
    if letter in KERNELS and not parts.star and (found := _kernel(r, name, parts, inside, want)):
        return _noted(r, name, found, "the transition probabilities")
    if letter in usage.values and "cal" not in name.marks:
        return _values(r, name, parts, inside)
    if letter in usage.operators and letter not in r.known.own:
        return _operator(r, name, parts, inside, want)
    if (
        letter in usage.rewards
        and not parts.star
        and (found := _reward(r, name, parts, inside, want))
    ):
        return _noted(r, name, found, "the rewards")
    if letter == "Pi" and not (usage.projects or inside or parts.indices or parts.power):
        policy = parts.policy or Tree(
            "name", "pi", marks=("hat",) * parts.hat + ("star",) * parts.star
        )
        if r.choose("Pi", [True, False]):
            return _noted(r, name, mdp.POLICY_MATRIX(_policy(r, policy)), "the policy as a matrix")
    return None


def _objective(r: Attempt, name: Tree, policy: Tree) -> Term | None:
    if "values" in r.known.own or r.known.stages or name.marks or not _of_rewards(r, name):
        return None
    value = start_law(r) @ mdp.V_VALUE(mdp.P, mdp.r, mdp.gamma, _policy(r, policy))
    return _noted(r, name, value, "the expected return")


def _of_rewards(r: Attempt, name: Tree) -> bool:
    """J and J^R are, but J^C is not."""
    return all(_is_bare(x, r.usage.rewards) for x in name.scripts)


def _of_stage(
    r: Attempt, name: Tree, parts: _Parts, inside: Tree | None, want: Sort | None
) -> Term | None:
    """P_h and r_h. On its own, r_h is the reward that was paid, unless a vector is wanted."""
    moves, applied = name.value in KERNELS, inside is not None or bool(parts.indices)
    if not (moves or name.value in r.usage.rewards):
        return None
    if not (applied or (name.value != "T" if moves else want is not None and want.is_array)):
        return None
    found = None
    if not (parts.star or parts.policy or parts.power):
        found = (_kernel if moves else _reward)(r, name, parts, inside, want)
    if found is None:
        r.guesses.append(f"{spelled(name)} may be part of the model")
        return None
    return _noted(r, name, found, "the transition probabilities" if moves else "the rewards")


def _noted(r: Attempt, name: Tree, term: Term, words: str) -> Term:
    kept = [x for x in name.scripts if r.usage.is_policy(x)]
    shown = name._replace(below=None, above=Tree("name", "pi") if kept else None)
    r.meanings[spelled(shown)] = words + ", as estimated" * ("hat" in name.marks)
    return term


def _policy(r: Attempt, tree: Tree | None) -> Term:
    if tree is None and not r.usage.chain:
        r.guesses.append("no policy is named")
    return r.exactly(tree or Tree("name", "pi"), mdp.pi.sort)


def _standard(r: Attempt, letter: str, parts: _Parts, on_states: bool = False) -> Term:
    superscript = "policy" if parts.policy else "" if letter == "T" else "star"
    row = next(q for q in QUANTITIES.values() if (q.letter, q.superscript) == (letter, superscript))
    if parts.hat and not r.usage.estimates and letter != "T":
        r.guesses.append("a hat is taken to mean an estimated model, and the text has none")
    op = row.on_states if on_states and row.on_states else row.op
    model = row.hatted if parts.hat else row.parameters
    return op(*model, *([_policy(r, parts.policy)] if parts.policy else []))


def _values(r: Attempt, name: Tree, parts: _Parts, inside: Tree | None) -> Term | None:
    letter = r.usage.values[name.value]
    foreign = "values" in r.known.own and parts.stage is None
    if foreign or parts.power or parts.star == bool(parts.policy):
        return None
    indices = [*parts.indices, *(arguments(inside) if inside else ())]
    weighted = any(x.kind == "name" and len(x.value) > 1 and not role(r, x) for x in indices)
    if (letter == "A" and parts.star) or len(indices) > 1 + (letter != "V"):
        return None
    if parts.stage is None:
        whole = _standard(r, letter, parts)
    else:
        whole = value_at_stage(r, letter, parts.stage, parts.policy, parts.hat)
    _noted(r, name, whole, _WORDS[letter] + (" at their best" if parts.star else " of a policy"))
    if weighted or (letter == "V" and [key(x) for x in indices] == ["d_0"]):
        law = r.exactly(indices[0], whole.sort)
        r.within(law, linear.DISTRIBUTION(law))
        return law @ whole
    return entry(r, whole, indices)


def _operator(
    r: Attempt, name: Tree, parts: _Parts, inside: Tree | None, want: Sort | None
) -> Term | None:
    letter = name.value
    if parts.indices or (parts.star and parts.policy):
        return None
    if not (parts.star or parts.policy):
        if letter in r.usage.evaluating:
            parts.policy = Tree("name", "pi")
        elif (letter in r.usage.starred and not parts.hat) or (
            inside is None and not (want and want.is_operator)
        ):
            return None
    if inside is not None and (inside.kind in ("list", "conditional") or role(r, inside)):
        return None
    operand = (
        None
        if inside is None
        else r.term(inside, want if want and want.is_vector else r.vectors[0])
    )
    sorts = operand and operand.sort, want.domain if want and want.is_operator else None
    sort = next((x for x in sorts if x in r.vectors), None) or r.choose("space", r.vectors)
    found = raised(r, _standard(r, "T", parts, on_states=sort == mdp.V.sort), parts.power)
    _noted(r, name, found, "the Bellman operator" + " of a policy" * bool(parts.policy))
    if operand is not None and operand.sort.is_scalar and inside is not None:
        if any(v != mdp.gamma and not v.name.endswith("_max") for v in operand.free):
            raise SortError("an operator acts on a vector")
        operand = ops.FILL(operand, over=(sort,))
    return found if operand is None else ops.APPLY(found, operand)


def _is_one_step(r: Attempt, indices: list[Tree]) -> bool:
    """Whether times, where they are written, are those of one transition."""
    states = [x for x in indices if x.kind == "name" and role(r, x) == mdp.S]
    times = [x.below for x in states if x.below is not None and r.usage.is_count(x.below)]
    return len(times) < 2 or steps_between(*(r.exactly(x, INTEGER) for x in times[:2])) == 1


def _sorted(r: Attempt, indices: list[Tree]) -> tuple[list[Tree], list[Tree]] | None:
    """The states and the actions among them, or None if one can be neither."""
    roles = [role(r, index) for index in indices]
    if len(indices) == 3 and mdp.A not in roles and roles[1] is None:
        roles[1] = mdp.A
    for index, known in zip(indices, roles, strict=True):
        unsure = index.is_plain and len(index.value) == 1 and index.value in "ijxyzuvbw"
        if known is None and not (index == BLANK or index.kind == "number" or unsure):
            return None
    if not any(roles):
        return None
    pairs = list(zip(indices, roles, strict=True))
    return [x for x, y in pairs if y != mdp.A], [x for x, y in pairs if y == mdp.A]


def _kernel(
    r: Attempt, name: Tree, parts: _Parts, inside: Tree | None, want: Sort | None
) -> Term | None:
    written = list(arguments(inside)) if inside else []
    paid = [x for x in written if x.matches("name", *r.usage.rewards) and key(x) in r.bound]
    if paid and r.bound[key(paid[0])].sort == REAL:
        written.remove(paid[0])
    indices = [*parts.indices, *written]
    kernel = at_stage(r, P_hat if parts.hat else mdp.P, parts.stage)
    if not indices:
        return kernel if parts.stage else _whole_kernel(r, name, parts, kernel, want)
    found = _sorted(r, indices)
    if found is None or not _is_one_step(r, indices):
        return None
    (states, actions), given = found, Arguments(r)
    directed = inside is not None and inside.kind in ("conditional", "chain")
    if inside is not None and inside.kind == "conditional":
        outcome = [x for x in items(inside.parts[0]) if x not in paid]
        if len(outcome) != 1 or outcome[0] in actions:
            return None
    if len(actions) == 1 and len(states) in (1, 2) and not (parts.power or parts.policy):
        if len(states) == 1 and (name.value == "Pr" or (name.value == "p" and not parts.indices)):
            return (
                None
                if r.usage.entries.get(name.value) is None or name.value == "Pr"
                else _row(r, kernel, states, actions)
            )
        pair = given.value(states[0], mdp.S), given.value(actions[0], mdp.A)
        r.outcomes += [pair] * bool(paid)
        return given.closed(kernel(*pair, *(given.value(x, mdp.S) for x in states[1:])))
    if len(actions) == 1 and not states and not (parts.power or parts.policy):
        return entry(r, kernel, [BLANK, *actions])
    if actions or len(states) != 2 or paid or parts.stage or name.value == "T":
        return None
    if name.value != "P" and not (directed or parts.indices):
        return None
    chain = mdp.POLICY_MATRIX(_policy(r, parts.policy)) @ kernel
    return entry(r, raised(r, chain, parts.power), states)


def _row(r: Attempt, kernel: Term, states: list[Tree], actions: list[Tree]) -> Term:
    return entry(r, kernel, [*states, *actions])


def _whole_kernel(
    r: Attempt, name: Tree, parts: _Parts, kernel: Term, want: Sort | None
) -> Term | None:
    if name.value == "T" or (name.value == "p" and not parts.policy):
        return None
    spaces = [want.domain] if want and want.is_operator and want.domain in r.vectors else []
    if parts.policy is not None:
        policy = _policy(r, parts.policy)
        on_states = r.choose("space", [*spaces, *r.vectors]) == mdp.V.sort
        found = mdp.POLICY_MATRIX(policy) @ kernel if on_states else mdp.TRANSITION(kernel, policy)
    elif r.choose("averaged", [r.usage.chain, not r.usage.chain]):
        found = mdp.POLICY_MATRIX(_policy(r, None)) @ kernel
    else:
        found = kernel
    return raised(r, found, parts.power)


def _reward(
    r: Attempt, name: Tree, parts: _Parts, inside: Tree | None, want: Sort | None
) -> Term | None:
    bare = inside is None and not parts.indices and parts.policy is None
    if parts.power or (bare and name == Tree("name", "R") and Tree("name", "r") in r.letters):
        return None
    indices = [*parts.indices, *(arguments(inside) if inside else ())]
    rewards = at_stage(r, r_hat if parts.hat else mdp.r, parts.stage)
    found = _sorted(r, indices) if indices and indices != [BLANK] else ([], [])
    if found is None:
        return None
    states, actions = found
    if parts.stage is not None and (len(states), len(actions)) != (1, 1):
        return None if indices else rewards
    if len(actions) == 1 and parts.policy is None:
        if len(states) == 2 and not parts.hat:
            r.ranges[NEXT_REWARD] = [NEXT_REWARD >= 0, R_max >= NEXT_REWARD, MEAN_REWARD]
            return entry(r, NEXT_REWARD, [states[0], *actions, states[1]])
        return (
            entry(r, rewards, [*(states or [BLANK]), *actions])
            if len(states) == 1 or parts.indices
            else None
        )
    if actions or states[1:]:
        return None
    if not (states or parts.policy):
        number = (want is not None and want.is_scalar) or r.usage.is_number(name)
        number |= not (r.letters & _ARRAYS or (want and want.is_array)) and any(
            map(r.usage.role, r.letters)
        )
        number |= name.value != "r" and not (want and want.is_array)
        if r.choose((name, "whole"), [not number, number]) is False:
            return None
        if not r.choose("averaged", [r.usage.chain, not r.usage.chain]):
            return rewards
    return entry(r, mdp.POLICY_MATRIX(_policy(r, parts.policy)) @ rewards, states)


def is_matrix_like(r: Attempt, tree: Tree) -> bool:
    """Whether it is written as something that acts on a whole vector, as the T of `T V(s)` is."""
    tree = unwrapped(tree)
    if tree.kind in ("group", "sum", "product", "signed"):
        inner = tree.kind != "group" or tree.value in ("round", "square")
        return inner and any(is_matrix_like(r, part) for part in tree.parts)
    if tree.kind != "name" or any(role(r, x) for script in tree.scripts for x in factors(script)):
        return False
    scripted = "star" in tree.marks or any(map(r.usage.is_policy, tree.scripts))
    counts = tree.value in r.usage.counters and not (
        scripted or "cal" in tree.marks or "hat" in tree.marks
    )
    standard = tree.value in (*r.usage.operators, "P", "Pi") and r.choose(
        tree, [not counts, counts]
    )
    return (
        bool(standard)
        or key(tree) in r.usage.matrices
        or ("cal" in tree.marks and tree.value not in "RSA")
    )
