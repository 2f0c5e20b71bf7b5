"""What an argument is made of."""

from dataclasses import dataclass, field
from typing import Literal

from ....documents import Place
from ....syntax import Reading
from ....terms import Sort, Term, Var, ops
from .form_words import Form

# A tentative relation is a claim if it can be proved, and a supposition if not. So is a heading,
# such as "x ≥ 0.", unless there is no such case. An aside is only spoken of.
Role = Literal[
    "claim", "definition", "supposition", "tentative", "heading", "aside", "goal", "unreadable"
]


@dataclass(eq=False)
class Step:
    """The proof's own names are written out in `readings`, the first of which is the usual one."""

    place: Place
    written: str  # in LaTeX, in the writer's letters
    role: Role
    sentence: int
    chain: int
    readings: list[Reading] = field(default_factory=list)
    literal: Term | None = None  # before constants were taken out of its averages
    paragraph: int = 0
    forms: frozenset[Form] = frozenset()  # that its sentence names
    problem: str = ""  # why it is unreadable
    certain: bool = True  # whether it is surely asserted as it was read, and so may be condemned
    chosen: frozenset[Sort] = frozenset()  # the words before it may have picked one of each
    named: bool = False  # it follows "let", "where" or their like
    reason: bool = False  # it is offered in support of the formula before it
    explained: bool = False  # words beside it name an idea, or it is a link of a chain
    is_a_proviso: bool = False  # it follows a bare "if", "for" or "where"
    elided: bool = False  # it stands for several links
    general: frozenset[Var] = frozenset()  # the letters for all of whose values it is said

    @property
    def term(self) -> Term:
        return self.readings[0].term

    @property
    def implied(self) -> tuple[Term, ...]:
        return self.readings[0].implied

    @property
    def line(self) -> int:
        return self.place.line


@dataclass(frozen=True, eq=False)
class Move:
    """What words do between two formulas, as "suppose not" and "by symmetry" do."""

    form: Form
    place: Place
    sentence: int
    text: str


@dataclass(frozen=True)
class Argument:
    events: list[Step | Move]  # each reason before what it is given for
    steps: list[Step]  # as they stand in the text
    forms: frozenset[Form]
    ranges: dict[Var, tuple[Term, ...]]  # of the symbols that it brings in
    letters: dict[Var, Var]  # the writer's letter for one of the problem's
    names: dict[Var, Term]  # what each abbreviation stands for
    strangers: frozenset[Var]  # neither the problem nor a formula says what they are
    deterministic: bool  # it takes policies to be so
    loose: bool  # it may have been read otherwise than it was meant
    wordy: bool  # its words may do what no formula shows
    closing: str  # the words after its last relation
    ends_in_a_move: bool  # its closing words may do something, as "take logs" does


def compares_a_symbol(term: Term) -> bool:
    """With a constant, or with another number's symbol, as the heading of a case does."""
    if term.op not in ops.RELATIONS:
        return False
    return any(
        isinstance(one, Var) and (not other.free or (isinstance(other, Var) and one.sort.is_scalar))
        for one, other in (term.args, term.args[::-1])
    )
