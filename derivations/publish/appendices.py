"""What the proofs rest on, and how the results fared on random instances."""

from collections.abc import Iterable, Sequence

from ..kernel import AXIOMS
from ..library import Result
from ..results.verification import Verification
from ..verdicts.prose import counted
from .document import (
    Block,
    Code,
    Items,
    Paragraph,
    Reference,
    Section,
    TableBlock,
    Words,
    joined,
    words,
)


def axioms_among(names: Iterable[str]) -> Items:
    used = set(names)
    return Items(
        tuple(words(Code(name), ": ", a.meaning) for name, a in AXIOMS.items() if name in used)
    )


def foundations(results: Sequence[Result], checks: Sequence[Verification]) -> Section:
    axioms = axioms_among(name for check in checks for name in check.axioms)
    checked = (
        "A proof checker has verified every proof in these notes, for sets of every size. That "
        "includes the standard facts that a proof names in words, and routine steps that are not "
        "printed, such as that a bounded set has a supremum. An outline puts the checker's proof "
        "into words, and its wording is not checked."
    )
    if any(result.cited for result in results):
        checked += " What is called a cited fact has no proof here: it restates one of the axioms."
    blocks: list[Block] = [Paragraph(words(checked))]
    granted = "Beyond logic, definitions and the arithmetic of real numbers, the checker takes "
    if axioms.items:
        blocks += [Paragraph(words(granted, "only these axioms for granted."), new=True), axioms]
    else:
        blocks.append(Paragraph(words(granted, "nothing for granted."), new=True))
    return Section("foundations", words("What the proofs rest on"), tuple(blocks), appendix=True)


def _ratio(check: Verification) -> Words:
    if check.quantile_ratio is not None:
        return words(f"{check.quantile_ratio:.3f}†")
    return () if check.worst_ratio is None else words(f"{check.worst_ratio:.3f}")


def cross_check(checks: Sequence[Verification], seed: int) -> Section:
    tested = counted(min(check.instances for check in checks), "random instance")
    said = words(
        f"Each result, with the lines of its proof, was also evaluated on at least {tested} that "
        f"meet its hypotheses (seed {seed}), and none broke it. For an inequality, the table gives "
        "the largest ratio of the smaller side to the larger: 1 means that the bound was attained."
    )
    if any(check.sampled for check in checks):
        said += words(
            " A result about sampled data may fail now and then, so it was tested statistically, "
            r"over repeated runs. A dagger marks the largest $(1 - \delta)$-quantile of the error, "
            "as a share of its bound."
        )
    if partly := [words(Reference(check.id)) for check in checks if check.unchecked]:
        said += words(" Some lines in the proofs of ", joined(partly), " could not be evaluated.")
    rows = tuple((words(Reference(check.id)), _ratio(check)) for check in checks if _ratio(check))
    blocks: tuple[Block, ...] = (Paragraph(said),)
    if rows:
        blocks += (TableBlock((("Result",), ("Ratio",)), rows, folded=True),)
    return Section("cross-check", words("Numerical cross-check"), blocks, appendix=True)


def what_was_checked(checks: Sequence[Verification], cited: Sequence[Result], seed: int) -> Section:
    """The end of a lecture."""
    blocks: list[Block] = []
    if checks:
        tested = counted(min(check.instances for check in checks), "random instance")
        said = (
            "A proof checker has verified each theorem, lemma, proposition and corollary above, "
            f"for sets of every size. Each was also tried on at least {tested} (seed {seed}), and "
            "none broke it. The checker does not read the prose, or proofs that are told in words."
        )
        blocks.append(Paragraph(words(said)))
    if cited:
        named = (
            words(x.title, " (", Code(x.name), ", taken as an axiom" * x.cited, ")") for x in cited
        )
        opening = words("What follows is used and not printed. For a proof, give its id to ")
        blocks.append(Paragraph(words(opening, Code("derive show"), "."), new=bool(blocks)))
        blocks.append(Items(tuple(named)))
    return Section("checked", words("What was checked"), tuple(blocks), appendix=True)
