"""How a claim fared in one MDP. It is plain data, so it can pass between processes."""

from dataclasses import asdict, dataclass
from typing import Any

from .prose import counted


@dataclass(frozen=True)
class Slack:
    """In floating point: it proves nothing, and refutes only what is `confirmed` exactly."""

    instances: int = 0  # choices of the other letters that met the givens
    fails: bool = False
    confirmed: bool = False
    slack: float | None = None  # the least of the larger side less the smaller, over all entries
    sides: tuple[float, float] | None = None  # the left and the right, where it is least
    ratio: float | None = None  # the largest of the smaller side over the larger
    obstacle: str = ""  # why it could not be tried

    def as_dict(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value not in (None, "")}

    def __str__(self) -> str:
        if self.obstacle:
            return f"it was not tried, as {self.obstacle}"
        how = "confirmed exactly" if self.confirmed else "in floating point"
        said = (
            f"it fails, {how}"
            if self.fails
            else f"it held on {counted(self.instances, 'instance')}"
        )
        if self.slack is None or self.sides is None:
            return said
        left, right = (f"{side:.6g}" for side in self.sides)
        return (
            f"{said}; the least slack is {self.slack:.6g}, where the sides are {left} and {right}"
        )
