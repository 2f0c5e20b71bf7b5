"""A gradient in a text that does not say what depends on the parameter: anything may."""

from __future__ import annotations

from ...terms import INTEGER, Sort, Term, Var, mdp
from ...terms.build import fill
from ...terms.standard import R_max
from ...theories.gradients import Derivative
from .attempt import Attempt, head_of, reads
from .trees import Tree, items, spelled

_FIXED = {mdp.P, mdp.r, mdp.gamma, R_max}


def _is_position(term: Term) -> bool:
    return term.sort.is_index or term.sort == INTEGER


def _is_fixed(variable: Var) -> bool:
    """The model is, and so are the features φ(s)."""
    features = variable.name == "phi" and variable.sort.is_matrix
    return variable in _FIXED or features or _is_position(variable)


@reads("operator", "nabla")
def _gradient(r: Attempt, tree: Tree, want: Sort | None) -> Term:
    by = spelled(tree._replace(parts=())).replace("_", "↓")
    # A parameter that is bound, or an index in it, would make the direction vary.
    in_scripts = [
        r.term(x, r.usage.role(x))
        for script in tree.scripts
        for x in script.walk()
        if x.kind == "name" and (r.usage.role(x) or (r.varies(x) and not x.scripts))
    ]
    direction = [*filter(_is_position, in_scripts)]

    def companion(term: Term) -> Term:
        """It is known by how the term is written: equal values may change at unequal rates."""
        indices = sorted(filter(_is_position, term.free), key=str)
        name = f"{by}⟦{str(term).replace('_', '↓')}⟧"
        found = r.function(name, [*direction, *indices], term.sort)
        r.unknowns.add(head_of(found))
        r.frozen.update(v.name.split("_")[0] for v in term.free - {*indices})
        return found

    def varies(term: Term) -> bool:
        return any(v.name.split("_")[0] in moved or not _is_fixed(v) for v in term.free)

    moved = {x.value for x in (items(tree.below) if tree.below else ())}
    derivative = Derivative(varies, companion)
    derivative.around = direction
    inside = r.term(tree.parts[0], want)
    if tree.above is not None:  # ∇² follows none of the rules
        return companion(inside)
    return derivative.of(inside) or fill(0, inside.sort)
