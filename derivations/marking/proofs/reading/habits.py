"""What students write for the standard objects, as rewritings of trees."""

from collections.abc import Callable, Iterator
from functools import cache

from ....syntax.choices import Choices
from ....syntax.informal import Tree, Usage, grouped, parse
from ....syntax.informal.survey import KERNELS
from ....syntax.informal.trees import (
    arguments,
    bound_by,
    factors,
    free_names,
    items,
    key,
    product,
    unwrapped,
)
from ....syntax.names import STANDARD_NOTATION
from ....terms import mdp

_ACTION = Tree("name", "a")
_AVERAGES = {
    True: r"\sum_a \pi(a|s) \sum_{s'} P(s'|s,a) (X + Y)",
    False: r"\sum_{s'} P(s'|s,a) (X + Y)",
}


@cache
def _tree(latex: str) -> Tree:
    return grouped([parse(latex, STANDARD_NOTATION)], Choices())[0]


def _rewritten(tree: Tree, rule: Callable[[Tree], Tree | None]) -> Tree:
    """From the outside in. What the rule returns is left as it is."""
    if (found := rule(tree)) is not None:
        return found
    below, above = (x and _rewritten(x, rule) for x in (tree.below, tree.above))
    parts = tuple(_rewritten(part, rule) for part in tree.parts)
    return tree._replace(parts=parts, below=below, above=above)


class Habits:
    def __init__(self, usage: Usage, evaluates: bool) -> None:
        """If the problem `evaluates` π, a mean with no law is guessed to be over a step of π."""
        self.usage, self.guessing = usage, evaluates
        # The policy of the last one-step average.
        self._law: tuple[Tree | None] | None = (_tree(r"\pi"),) if evaluates else None

    def meanings(self, side: Tree) -> list[Tree]:
        """What it may stand for, the likeliest first; nothing if it shows no habit."""
        (tree,) = grouped([side], Choices())
        plain = _rewritten(_rewritten(tree, self._unlabelled), self._one_step)
        found = [_rewritten(plain, self._over_entries), _rewritten(plain, self._of_an_entry)]
        return [] if found[0] == tree else list(dict.fromkeys(found))

    def _unlabelled(self, tree: Tree) -> Tree | None:
        """The Q of T_Q only says on what the operator acts."""
        labelled = tree.below is not None and tree.below.matches("name", "Q", "V")
        operator = tree.matches("name", *self.usage.operators)
        return tree._replace(below=None) if labelled and operator else None

    def _entries_in(self, norm: Tree) -> list[Tree]:
        """The states and actions at which the inside of ‖V(s) − V'(s)‖ is taken."""
        if not norm.matches("group", "norm") or norm.below not in (None, _tree(r"\infty")):
            return []
        inside = norm.parts[0]
        if any(x.matches("constant", "blank") for x in inside.walk()):
            return []
        given = (
            x for call in inside.walk() if call.kind == "call" for x in arguments(call.parts[1])
        )
        free = (x for x in given if x.kind == "name" and key(x) in free_names(inside))
        return sorted({x for x in free if self.usage.role(x)}, key=lambda x: x.value, reverse=True)

    def _of_an_entry(self, tree: Tree) -> Tree | None:
        return tree._replace(value="abs", below=None) if self._entries_in(tree) else None

    def _over_entries(self, tree: Tree) -> Tree | None:
        if (size := self._of_an_entry(tree)) is None:
            return None
        for index in reversed(self._entries_in(tree)):
            size = Tree("operator", "max", (size,), below=index) if index.is_plain else size
        return Tree("group", "round", (size,))

    def _policies(self, *trees: Tree | None) -> Iterator[Tree]:
        """Each π of a π(s)."""
        for node in (x for tree in trees if tree for x in tree.walk()):
            if node.kind == "call" and self.usage.role(node) == mdp.A:
                yield from node.parts[:1] if node.parts[1] == _tree("s") else ()

    def _one_step(self, tree: Tree) -> Tree | None:
        """A mean over one transition, in which a = π(s) is said, or the reward is drawn as well."""
        successor, law, body = _tree("s'"), tree.below, next(iter(tree.parts), tree)
        if tree.matches("operator", "sum") and successor in bound_by(tree):
            law, *rest = factors(body)
            if not (rest and law.kind == "call" and law.letter in KERNELS):
                return None
            body = product(rest)
            if not (
                [*self._policies(law)] and {*self.usage.rewards} & {x.value for x in body.walk()}
            ):
                return None
        elif not tree.matches("operator", "expectation"):
            return None
        elif unwrapped(body).kind == "conditional" and law is None:
            body, law = unwrapped(body).parts
        names = [x for part in (law, body) if part for x in part.walk() if x.kind == "name"]
        states = {x for x in names if self.usage.role(x) == mdp.S}
        if successor not in states or not states <= {successor, _tree("s")}:
            return None
        if any(x.value in KERNELS and (x.marks or x.scripts) for x in names):
            return None
        policy = next(self._policies(law), None)
        drawn = law is not None and any(map(self._is_reward, law.walk()))
        if law is None and self._law is not None:
            (policy,) = self._law
        elif policy is None and not (drawn and law and _ACTION in law.walk()):
            return None
        self._law, self.guessing = (policy,), self.guessing and law is None
        return self._averaged(policy, body)

    def _is_reward(self, tree: Tree) -> bool:
        return tree.is_plain and tree.value in self.usage.rewards

    def _averaged(self, policy: Tree | None, body: Tree) -> Tree:
        def at_the_action(node: Tree) -> Tree | None:
            if node.kind == "call" and node.parts[0] == policy and node.parts[1] == _tree("s"):
                return _ACTION
            if node.kind == "call" and self._is_reward(node.parts[0]):
                return node._replace(
                    parts=(node.parts[0], _rewritten(node.parts[1], at_the_action))
                )
            return _tree("r(s,a)") if self._is_reward(node) else None

        values = {_tree("X + Y"): _rewritten(body, at_the_action), _tree(r"\pi"): policy}
        whole = _rewritten(_tree(_AVERAGES[policy is not None]), values.get)
        return Tree("group", "round", (whole,))

    def takes_actions(self, side: Tree) -> bool:
        """Whether it has π(s), which only a deterministic policy gives."""
        calls = (x for x in grouped([side], Choices())[0].walk() if x.kind == "call")
        return any(self.usage.role(x) == mdp.A and len(items(x.parts[1])) == 1 for x in calls)
