"""What a text shows of its letters by the way in which it uses them. None of it is certain."""

from __future__ import annotations

from dataclasses import dataclass, field

from ...terms import Sort, mdp
from ...terms.sorts import vector
from ..table import LETTERS
from .trees import Tree, factors, key

# The vector that has an entry for these indices.
VECTORS: dict[tuple[Sort | None, ...], Sort] = {
    (mdp.S,): mdp.V.sort,
    (mdp.S, mdp.A): mdp.Q.sort,
    (mdp.A,): vector(mdp.A),
}
_USUALLY_NUMBERS = {*"bcmnkCHKLN"} | {name for name in LETTERS if name.islower()}
_COUNTING = ("sum", "signed", "product", "number", "name", "sign", "group")


@dataclass
class Usage:
    """Sets hold letters, but `numbers` and `matrices` hold whole names."""

    states: set[str] = field(default_factory=lambda: {"s"})
    actions: set[str] = field(default_factory=lambda: {"a"})
    sets: dict[str, Sort] = field(default_factory=lambda: {"S": mdp.S, "A": mdp.A})
    discount: str = "gamma"
    values: dict[str, str] = field(
        default_factory=lambda: {"V": "V", "v": "V", "Q": "Q", "q": "Q", "A": "A"}
    )
    rewards: set[str] = field(default_factory=lambda: {"r", "R"})
    policies: set[str] = field(default_factory=lambda: {"pi"})
    operators: set[str] = field(default_factory=lambda: {"T"})
    models: set[str] = field(default_factory=set)  # the name of the MDP, as a script
    objectives: set[str] = field(default_factory=set)  # J(π), where nothing defines it
    named: set[str] = field(default_factory=lambda: {"T"})  # those that the prose calls so
    starred: set[str] = field(default_factory=set)  # operators that are optimal only with a star
    evaluating: set[str] = field(default_factory=set)  # and those that go without their π
    counters: set[str] = field(default_factory=lambda: {*"knN"})
    sequences: set[str] = field(default_factory=set)  # x_k
    raised: set[str] = field(default_factory=set)  # x^k, where that is no power
    numbers: set[str] = field(default_factory=set)
    arrays: set[str] = field(default_factory=set)
    matrices: set[str] = field(default_factory=set)
    functions: set[str] = field(default_factory=set)
    operands: set[str] = field(default_factory=set)  # unknown macros that are seen to be symbols
    entries: dict[str, Sort] = field(default_factory=dict)  # the vector of which f(s) is an entry
    late_rewards: dict[str, bool] = field(default_factory=dict)  # R_{t+1} is paid for (S_t, A_t)
    over_states: bool = False  # operators and P^π act mostly on state values
    estimates: bool = False  # it has an estimated model
    chain: bool = False  # P and r are written with no action
    projects: bool = False  # Π is a projection
    parametrised: bool = False  # π is short for π_θ
    ones: bool = False  # e is the vector of ones
    reward_bound: bool = False  # R is R_max

    def is_policy(self, tree: Tree) -> bool:
        return tree.kind == "name" and tree.value in self.policies

    def is_count(self, tree: Tree) -> bool:
        """Whether it is made of counters and whole numbers, with at least one counter."""
        if tree.kind not in _COUNTING:
            return False
        if tree.kind == "name":
            return tree.value in self.counters and tree.above is None and "cal" not in tree.marks
        parts = [part for part in tree.parts if part.kind not in ("number", "sign")]
        parts = [x for x in parts if not (x.kind == "signed" and x.parts[0].kind == "number")]
        return bool(parts) and len(factors(tree)) < 3 and all(map(self.is_count, parts))

    def role(self, tree: Tree) -> Sort | None:
        """Whether it is written as a state or as an action is."""
        if tree.kind == "call" and self.is_policy(tree.parts[0]):
            return None if tree.parts[1].kind in ("list", "conditional") else mdp.A
        letter = tree.value if tree.kind == "name" and "cal" not in tree.marks else ""
        if (
            letter.isupper()
            and tree.below
            and (self.is_count(tree.below) or tree.below.kind == "number")
        ):
            letter = letter.lower()  # S_t
        return mdp.S if letter in self.states else mdp.A if letter in self.actions else None

    def is_number(self, name: Tree) -> bool:
        if key(name) in self.numbers or name.value == self.discount:
            return True
        shown = name.value in self.arrays | self.policies or key(name) in self.matrices
        return name.value in _USUALLY_NUMBERS and not (shown or {"bold", "cal"} & {*name.marks})
