"""What is said of the step under the cursor. Editors do not set LaTeX, so it is plain text."""

from collections.abc import Iterator

from ..documents.findings import Finding, printable
from ..documents.symbol_table import spoken
from ..verdicts.verdict import proof_text
from .session import Draft


def step_at(draft: Draft, offset: int) -> Finding | None:
    spans = ((draft.span(finding), finding) for finding in draft.findings)
    return next((finding for (start, end), finding in spans if start <= offset < end), None)


def message_of(finding: Finding) -> Iterator[str]:
    yield finding.headline
    if example := finding.evidence and finding.evidence.counterexample:
        yield f"there: {example.outcome}"
    yield from (f"{label}: {note}" if label else note for label, note in finding.notes())


def description(finding: Finding) -> str:
    headline, *rows = message_of(finding)
    if finding.evidence and finding.evidence.proof:
        rows += ["proof:", *(f"  {row}" for row in proof_text(finding.evidence.proof))]
    if finding.symbols:
        rows += ["symbols:", *(f"  {spoken(name)}: {meaning}" for name, meaning in finding.symbols)]
    return "\n".join(map(printable, [f"{finding.verdict}: {headline}", *rows]))
