"""A kind of MDP: its sets, its letters with their default ranges, and what is defined from them."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from .nodes import Op, Term, Var
from .sorts import Sort

# Of all models together. A letter with another sort is another variable, so they do not clash.
RANGES: dict[Var, tuple[Term, ...]] = {}
INDEPENDENCE: dict[Var, float] = {}
QUANTITIES: dict[Op | None, "Quantity"] = {}


@dataclass(frozen=True)
class Quantity:
    """A letter that stands for an operation on a model's parameters, and perhaps on a policy."""

    letter: str
    op: Op
    superscript: str  # "policy", "star" or ""
    parameters: tuple[Var, ...]
    hatted: tuple[Var, ...]  # those that a hat on the letter stands for
    on_states: Op | None = None  # the matching operator on state values


@dataclass(frozen=True, eq=False)
class Model:
    """A range may mention only earlier letters.

    Random instances are built from the ranges. To meet a given, one of its letters is computed
    from the others: the one with the least `independence`, which is 0 unless it is listed.
    """

    sets: tuple[Sort, ...]
    ranges: Mapping[Var, tuple[Term, ...]]
    quantities: tuple[Quantity, ...] = ()
    independence: Mapping[Var, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for letter, within in self.ranges.items():
            if RANGES.setdefault(letter, within) != within:
                raise ValueError(f"{letter.name} has another range in another model")
        INDEPENDENCE.update(self.independence)
        QUANTITIES.update({op: q for q in self.quantities for op in (q.op, q.on_states) if op})

    @cached_property
    def letters(self) -> dict[str, Var]:
        return {letter.name: letter for letter in self.ranges}

    @cached_property
    def sequences(self) -> dict[str, Var]:
        return {name: letter for name, letter in self.letters.items() if letter.sort.is_sequence}

    def implied(self, used: Collection[Var]) -> list[Term]:
        """What holds of these letters beyond their ranges."""
        return []

    def overridden(self, given: Iterable[Term]) -> list[Term]:
        """The ranges that give way to these givens, where `terms.defaults` cannot tell."""
        return []
