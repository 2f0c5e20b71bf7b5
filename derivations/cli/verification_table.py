"""The table that `derive verify` prints."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ..verdicts.prose import counted, listed

if TYPE_CHECKING:
    from ..results.verification import Verification


def _ratio(value: float | None, width: int) -> str:
    return f"{'' if value is None else f'{value:.4f}':>{width}}"


def _lines(checks: "Sequence[Verification]") -> Iterator[str]:
    width = max(len("result"), *(len(check.id) for check in checks))
    quantiles = any(check.quantile_ratio is not None for check in checks)
    heading = f"{'result':{width}}  status  instances  violations  worst ratio"
    slacks = any(check.slack is not None for check in checks)
    yield heading + "  quantile" * quantiles + "  least slack" * slacks
    tried = [check for check in checks if check.skipped is None or not check.passed]
    for check in tried:
        counts = f"{check.instances:9,}{' *'[check.sampled]} {check.violations:10,}"
        ratios = f"{_ratio(check.worst_ratio, 11)}  {_ratio(check.quantile_ratio, 8)}"
        if check.slack is not None:
            ratios = f"{ratios[: None if quantiles else 11]}  {check.slack:11.6g}"
        yield f"{check.id:{width}}  {check.status:6}  {counts}  {ratios}".rstrip()
    if any(check.sampled for check in checks):
        yield "* runs on sampled data, tested statistically and in floating point"
    if quantiles:
        yield "quantile: the largest (1 − δ)-quantile seen of the error over its bound"
    for check in checks:
        yield from (f"not tested in {check.id}: {part}" for part in check.unchecked)
        yield from (f"note on {check.id}: {remark}" for remark in check.remarks)
    for reason in dict.fromkeys(check.skipped for check in checks if check.skipped):
        ids = [check.id for check in checks if check.skipped == reason]
        yield f"skipped {listed(ids)}: {reason}"
    for check in checks:
        yield from (f"FAILED {check.id}: {problem}" for problem in check.problems)
    yield f"{sum(check.passed for check in tried)} of {counted(len(tried), 'result')} passed"


def as_table(checks: "Sequence[Verification]") -> str:
    return "\n".join(_lines(checks))
