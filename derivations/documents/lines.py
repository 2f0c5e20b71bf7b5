"""A relation as it was understood, with what is in force where it stands."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..syntax.informal import Tree, Understanding
from ..terms import INTEGER, REAL, Term, Var, mdp, ops
from ..terms.build import all_of, forall, implies
from ..terms.declaration import Trait, operations
from ..terms.standard import NEXT_REWARD, RANGES, R_max, pi_hat_star, pi_star
from ..theories import horizon
from .cues import Setting
from .source.pieces import Place, Relation

MODEL = frozenset({mdp.P, mdp.r, mdp.gamma, R_max, horizon.P, horizon.r})
DETERMINED = MODEL | {pi_star, pi_hat_star, NEXT_REWARD, horizon.STAGED["pi_star"]}
MOVES = frozenset({mdp.P, mdp.r, horizon.P, horizon.r})
VALUES, OPERATORS = operations(Trait.VALUE_FUNCTION), operations(Trait.BACKUP)
DISCOUNTED, OPTIMAL = [*VALUES, *OPERATORS], operations(Trait.OPTIMAL)
# A definition is taken on trust. A hypothesis is too, unless it can be proved. A goal is a claim
# on which its own proof may not rest.
Role = Literal["definition", "hypothesis", "claim", "goal", "unreadable", "skipped", "marked-false"]


@dataclass(frozen=True)
class Spot:
    """Where something stands in the argument. A block is a result with its proof, or a slide."""

    section: int = 0
    block: int = 0  # 0 outside all blocks
    stating: bool = False  # within the statement of a result
    far: bool = False  # within the proof of a result that was stated somewhere else


@dataclass(frozen=True)
class Givens:
    """What the comments have given."""

    facts: tuple[Term, ...] = ()
    replaced: tuple[Var, ...] = ()
    declared: frozenset[Var] = frozenset()
    broken: bool = False  # one of them could not be read


@dataclass(eq=False)
class Line:
    number: int
    place: Place
    text: str  # in our spelling
    setting: Setting
    spot: Spot
    givens: Givens
    relation: Relation | None = None  # None for what a comment or the prose says
    role: Role = "claim"
    alone: bool = True  # it is the only link of its chain
    chain: int = 0  # the number of its chain's first link
    readings: list[Understanding] = field(default_factory=list)
    sides: tuple[Tree, ...] = ()
    guard: str = ""  # the condition in its sentence's "for all n ≥ N"
    quantified: set[str] = field(default_factory=set)  # the letters after its ∀
    ranges: dict[Var, tuple[Term, ...]] = field(default_factory=dict)
    fact: Term | None = None  # the least that it can mean: later steps may rest on this
    strongest: Term | None = None  # the most that it can mean: a counterexample must meet this
    defines: Var | None = None
    meaning: Term | None = None  # of `defines`, if that can be written out
    introduces: str = ""  # the kind of standard notation, such as "values", that it defines
    lasting: bool = False  # it holds beyond its block and section
    brief: bool = False  # it holds only within its paragraph
    conditional: bool = False  # it is the "if" of its sentence, and holds for what that concludes
    described: dict[Var, str] = field(
        default_factory=dict
    )  # standard letters, as the prose has them
    ends: float = math.inf  # the number of the line that gives one of its symbols a new meaning
    dropped: float = math.inf  # the number of the line from which steps no longer rest on it
    restricted: bool = False  # by a condition that could not be read
    misshapen: bool = False  # it is unreadable since its matrices do not fit
    resumes: bool = False  # it is the link of a chain that comes after dots
    message: str = ""

    @property
    def term(self) -> Term:
        return self.readings[0].term

    @property
    def stages(self) -> horizon.FiniteHorizon | None:
        return next(filter(None, map(horizon.horizon_of, self.readings[0].implied)), None)

    @property
    def letters(self) -> set[str]:
        return {x.value for side in self.sides for x in side.walk() if x.kind == "name"}

    @property
    def inline(self) -> bool:
        return self.relation is None or not self.relation.display

    @property
    def assumed(self) -> bool:
        return self.role in ("definition", "hypothesis")


class Doubt(NamedTuple):
    """A reason not to call a step false although it has a counterexample."""

    reason: str
    condition: bool = False  # the text most likely supplies what the step lacks
    given: str = ""  # a hypothesis that would settle it
    sentence: str = ""  # of the text, which may state that hypothesis
    slight: bool = False  # a slip of arithmetic outweighs it


def uses(term: Term, operations: Collection[object]) -> bool:
    return any(part.op in operations for part in term.subterms())


def closed(reading: Understanding, variables: Iterable[Var], *, from_zero: bool = False) -> Term:
    """The reading for every value of these variables, where what it implies holds."""
    term, waiting = reading.term, [x for x in reading.implied if not horizon.horizon_of(x)]
    for variable in sorted(variables, key=lambda v: (v.sort.is_index, v.name), reverse=True):
        guards = [fact for fact in waiting if variable in fact.free]
        waiting = [fact for fact in waiting if fact not in guards]
        usual = RANGES.get(variable) or reading.ranges.get(variable, ())
        if variable.sort == INTEGER and (from_zero or not usual):
            usual = (variable >= 0,)
        within = list(dict.fromkeys([*usual, *guards]))
        term = forall(variable, implies(all_of(*within), term) if within else term)
    return implies(all_of(*waiting), term) if waiting else term


def tolerances(line: Line) -> frozenset[Var]:
    """The ε of ‖f − Q*‖ ≤ ε: free numbers, only on the larger side of a bound on arrays."""
    if line.term.op not in (ops.LE, ops.LT):
        return frozenset()
    smaller, larger = (side.free - MODEL for side in line.term.args)
    bounds_arrays = any(not (v.sort.is_scalar or v.sort.is_index) for v in smaller)
    return frozenset(v for v in larger - smaller if v.sort == REAL and bounds_arrays)


def counters(term: Term) -> set[Var]:
    """Its free integers that index a sequence."""
    entries = [p for p in term.subterms() if p.args[1:] and p.args[0].sort.is_sequence]
    return {v for entry in entries for v in entry.args[1].free if v.sort == INTEGER}


def indices(term: Term) -> set[Var]:
    """Its free states, actions and other indices, but not named ones such as s_0 and a*."""
    return {v for v in term.free if v.sort.is_index and "_" not in v.name.replace("_prime", "")}
