"""Standard symbols whose formula in the document turns out not to be ours.

What is proved or refuted of ours says nothing of those. The plain cases, such as soft values, are
seen while reading; these show only once the formula has been judged.
"""

from __future__ import annotations

from collections.abc import Collection

from ..terms.standard import P_hat
from ..verdicts.verdict import Verdict
from .cues import words
from .lines import OPERATORS, VALUES, Line, uses

_ALTERED = words(r"normali[sz]\w+|soft|regulari[sz]\w+")


def gives_own_meaning(line: Line, verdict: Verdict | None, named: Collection[str]) -> bool:
    """`named` are the letters that are known to be Bellman operators, whatever their formulas."""
    if not line.introduces or verdict is None or verdict.verdict == "proved":
        return False
    if line.introduces not in ("values", "hat", *named):
        return True
    if any(
        x.matches("operator", "expectation") and "t" in line.letters for x in line.sides[1].walk()
    ):
        return False  # an episode's return is the usual one, if its last state absorbs
    explicit = ":=" in line.text or line.setting.cue == "named"
    return verdict.verdict == "refuted" and bool(explicit or _ALTERED.search(line.setting.whole))


def is_changed_by(line: Line, other: Line) -> bool:
    if other.number > line.number or not line.readings:
        return False
    if other.introduces in ("values", "hat"):
        return uses(line.term, VALUES) and (other.introduces == "values" or P_hat in line.term.free)
    same = {x.op for x in other.term.args[0].subterms()} & {*OPERATORS}
    return other.introduces in line.letters and uses(line.term, same)
