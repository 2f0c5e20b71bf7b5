"""Entropy and divergences, as texts write them."""

from __future__ import annotations

from ...terms import Term, Var, linear, mdp
from ...terms.standard import RANGES
from ...theories.information import ENTROPY, KL, TOTAL_VARIATION
from .attempt import Attempt
from .indexing import BLANK
from .trees import Tree, factors, items


def of_distributions(r: Attempt, head: Tree, inside: Tree) -> Term | None:
    """H(p), KL(p ‖ q) or D_TV(p, q), if the arguments are written as vectors."""
    name = "".join(part.value for part in factors(head.below or head))
    kind = name if head.value in ("D", "d", name) and not head.above else ""
    given = inside.parts if inside.kind == "conditional" else items(inside)
    rows = all(BLANK in part.walk() for part in given)
    if {*head.marks} - {"cal", "bb"} or (kind, len(given)) not in (("H", 1), ("KL", 2), ("TV", 2)):
        return None
    if not rows and (kind == "H" or any(map(r.usage.is_policy, given)) or inside.kind == "list"):
        return None
    first = r.term(given[0], mdp.V.sort)
    laws = [first, *(r.term(part, first.sort) for part in given[1:])]
    if not all(law.sort.is_vector and law.sort == first.sort for law in laws):
        return None
    for law in laws:
        if isinstance(law, Var) and law not in RANGES:
            r.within(law, linear.DISTRIBUTION(law))
    return {"H": ENTROPY, "KL": KL, "TV": TOTAL_VARIATION}[kind](*laws)
