"""A user's own MDP, whose P, r, γ and R_max stay fixed while all else varies."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from numeric_check import MDP, Kind
from numeric_check.batched_mdps import Array, check_rewards
from numeric_check.generators import normalised

from ...terms import Statement, Var
from ...terms.mdp import P, gamma, r
from ...terms.standard import RANGES, R_max


@dataclass(frozen=True, eq=False)
class OwnMDP:
    mdp: MDP  # a batch of one
    r_max: float

    @cached_property
    def values(self) -> dict[Var, tuple[Kind, Array]]:
        return {
            P: (Kind.ROWS, normalised(self.mdp.P)),
            r: (Kind.REAL, self.mdp.r),
            gamma: (Kind.INTERIOR, self.mdp.gamma),
            R_max: (Kind.POSITIVE, np.array([self.r_max])),
        }

    @property
    def sizes(self) -> dict[str, int]:
        return {"S": self.mdp.states, "A": self.mdp.actions}

    def fitted(self, statement: Statement) -> Statement:
        """A statement that never mentions R_max is for any rewards. For the others, rewards
        outside [0, R_max] raise `InvalidMDP`."""
        if any(R_max in part.free for part in (statement.claim, *statement.given)):
            if r in statement.free:
                check_rewards(self.mdp.r, self.r_max)
            return statement
        ranges = tuple(fact for fact in statement.ranges if fact not in RANGES[r])
        return Statement(statement.claim, statement.given, ranges)
