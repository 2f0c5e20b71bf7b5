"""Arguments and indices, of which some may be a blank, or the action that a policy takes."""

from __future__ import annotations

from collections.abc import Sequence

from ...terms import Sort, SortError, Term, Var, mdp, ops
from ...terms.binding import open_with
from ..arrays_by_entry import abstracted, averaged
from .attempt import Attempt
from .trees import Tree, items, unwrapped

BLANK = Tree("constant", "blank")


class Arguments:
    """Collects values, and then closes a term over what they left open."""

    def __init__(self, reader: Attempt) -> None:
        self.reader = reader
        self.blanks: list[Var] = []
        self.choices: list[tuple[Var, Term]] = []  # an action, and the law from which it is drawn

    def value(self, tree: Tree, sort: Sort | None, *, exactly: bool = True) -> Term:
        r = self.reader
        if tree == BLANK and "·" not in r.bound:
            self.blanks.append(
                r.variable(f"x{len(self.blanks)}", sort or r.choose(tree, [mdp.S, mdp.A]))
            )
            return self.blanks[-1]
        if tree.kind == "call" and r.usage.is_policy(tree.parts[0]) and sort == mdp.A:
            # For a deterministic policy, the mean over its actions is the value at its action.
            state = self.value(tree.parts[1], mdp.S)
            law = r.exactly(tree.parts[0], mdp.pi.sort)(state)
            self.choices.append(
                (r.variable("b_" + "prime" * bool(self.choices) + "chosen", mdp.A), law)
            )
            return self.choices[-1][0]
        if tree.kind == "number" and sort is not None and sort.is_index:
            return Var(f"{sort.name.lower() or 'x'}_{tree.value}", sort)
        return r.exactly(tree, sort) if sort is not None and exactly else r.term(tree, sort)

    def closed(self, term: Term) -> Term:
        for action, law in self.choices:
            term = averaged(action, law, term)
        for blank in reversed(self.blanks):
            term = abstracted(blank, term)
        return term


def entry(r: Attempt, whole: Term, indices: Sequence[Tree]) -> Term:
    """`whole` at these indices, in order. One state alone picks a row of a vector over pairs."""
    given, rest = Arguments(r), [x for index in indices for x in items(unwrapped(index))]
    while rest:
        if not whole.sort.is_function:
            raise SortError(f"{whole} has no entries")
        domain = whole.sort.domain
        if domain.kind == "product":
            first, second, *rest = [*rest, BLANK] if len(rest) == 1 else rest
            value = ops.PAIR(
                given.value(first, domain.parts[0]), given.value(second, domain.parts[1])
            )
        else:
            value = given.value(rest.pop(0), domain)
        whole = open_with(whole, value)
    return given.closed(whole)
