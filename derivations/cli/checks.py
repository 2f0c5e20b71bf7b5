"""The table that `derive verify` prints."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ..prose import counted

if TYPE_CHECKING:
    from ..verification import Verification


def _ratio(value: float | None, width: int) -> str:
    return f"{'' if value is None else f'{value:.4f}':>{width}}"


def _lines(checks: "Sequence[Verification]") -> Iterator[str]:
    width = max(len(check.id) for check in checks)
    quantiles = any(check.quantile_ratio is not None for check in checks)
    heading = f"{'result':{width}}  status  instances  violations  worst ratio"
    yield heading + "  quantile" * quantiles
    for check in checks:
        counts = f"{check.instances:9,}{' *'[check.sampled]} {check.violations:10,}"
        ratios = f"{_ratio(check.worst_ratio, 11)}  {_ratio(check.quantile_ratio, 8)}"
        yield f"{check.id:{width}}  {check.status:6}  {counts}  {ratios}".rstrip()
    if any(check.sampled for check in checks):
        yield "* runs on sampled data, tested statistically and in floating point"
    if quantiles:
        yield "quantile: the largest (1 − δ)-quantile seen of the error over its bound"
    for check in checks:
        yield from (f"not tested in {check.id}: {part}" for part in check.unchecked)
    for check in checks:
        yield from (f"FAILED {check.id}: {problem}" for problem in check.problems)
    yield f"{sum(check.passed for check in checks)} of {counted(len(checks), 'result')} passed"


def as_table(checks: "Sequence[Verification]") -> str:
    return "\n".join(_lines(checks))
