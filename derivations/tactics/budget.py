"""How much work a search may do. Steps make its result reproducible; the clock is a backstop."""

import time
from dataclasses import dataclass


class OutOfBudget(Exception):
    pass


@dataclass
class Budget:
    steps: int
    deadline: float | None = None  # on the clock of `time.monotonic`

    def spend(self, steps: int = 1) -> None:
        self.steps -= steps
        if self.steps < 0 or (self.deadline is not None and time.monotonic() > self.deadline):
            raise OutOfBudget
