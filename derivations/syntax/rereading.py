"""Second readings of a given as a whole: for every index, or as a definition."""

from collections.abc import Sequence

from ..terms import INTEGER, Term, Var, mdp, ops
from ..terms.build import all_of, forall, implies
from ..terms.defaults import overridden
from ..terms.standard import RANGES
from ..terms.wholeness import is_singular
from ..theories.horizon import FINITE_HORIZON, VALUES
from .choices import Choices, Fork


def _arguments(fact: Term) -> set[Var]:
    """The free numbers at which it takes a sequence or a function."""
    entries = (part for part in fact.subterms() if part.op is ops.APPLY)
    places = [x.args[1] for x in entries if x.args[1].sort.is_scalar]
    places += [part.args[-1] for part in fact.subterms() if part.op in VALUES.values()]
    return {v for place in places for v in place.free if v.sort.is_scalar}


def indices(fact: Term) -> set[Var]:
    """Its free states and actions, other than named ones such as s_0."""
    return {v for v in fact.free if v.sort.is_index and v.name.replace("_prime", "") in ("s", "a")}


def _may_define_its_right_side(fact: Term) -> bool:
    """As ‖Q − Q*‖ = ε may, and x_0 = ε does not."""
    if fact.op is not ops.EQ or not isinstance(fact.args[1], Var):
        return False
    left, right = fact.args
    named = isinstance(left, Var) or (left.op is ops.APPLY and isinstance(left.args[0], Var))
    return right.sort.is_scalar and not named and bool(overridden([ops.EQ(right, left)]))


def reread(given: Sequence[Term], choices: Choices, fixed: Sequence[Term] = ()) -> dict[Term, Term]:
    """The givens, each with what it says under these choices. The `fixed` are about one index."""
    on_numbers = [fact for fact in given if all(v.sort.is_scalar for v in fact.free)]
    found = {}
    lengths = {v for fact in given if fact.op is FINITE_HORIZON for v in fact.args[0].free}
    for fact in given:
        if _may_define_its_right_side(fact) and choices.other(Fork.DEFINES):
            found[fact] = ops.EQ(*fact.args[::-1])
        subjects = fact.args if fact.op is ops.EQ else fact.args[:1] * (fact.op is mdp.GREEDY)
        if any(isinstance(subject, Var) for subject in subjects):
            continue  # it names one thing
        general = fact
        if (entries := indices(fact)) and choices.other(Fork.EVERY_ENTRY):
            for index in sorted(entries, key=lambda variable: variable.name):
                general = forall(index, general)
        if (
            (arguments := _arguments(fact) - lengths)
            and fact not in fixed
            and choices.other(Fork.EVERY_TERM)
        ):
            for index in sorted(arguments, key=lambda variable: variable.name):
                start = 1 if is_singular(fact, index) else 0
                usual = (index >= start,) if index.sort == INTEGER else RANGES.get(index, ())
                within = [*usual, *(other for other in on_numbers if index in other.free)]
                general = forall(index, implies(all_of(*within), general) if within else general)
        found[fact] = general
    return found
