"""Standard quantities to which a document gives meanings of its own, such as normalised values.

What is proved or refuted of ours says nothing of those.
"""

from __future__ import annotations

import re

from ..terms.standard import P_hat
from ..verdicts.verdict import Verdict
from .lines import OPERATORS, VALUES, Line
from .reading import Document
from .spelling import head_of, letters_in

_UNUSUAL = re.compile(
    r"= \(1-\\gamma\)(?!\^)|[\[+] ?\(1-\\gamma\) ?[r\\]|\\log|\\ln|\\exp|\\tau|\\lambda|\\alpha|KL"
    r"|H\(|\\min|\\inf(?!ty)|\\frac\{1\}\{[TNHn]\}|\\sum_\{[^{}]*\}\^\{?[HTN]"
    r"|\\sum_\{t ?(?:=|\\geq?) ?1\}\S* ?\\gamma\^t"
)


def _is_truncation(line: Line) -> bool:
    """V^π_H, the discounted sum of the first H rewards, leaves V^π as it was."""
    horizon = re.search(r"\\sum_\{[^{}]*\}\^\{?([HTN])(?:-1)?\}? ?\\gamma", line.text)
    return horizon is not None and horizon[1] in line.introduces


class Meanings:
    def __init__(self, document: Document, verdicts: dict[Line, Verdict]) -> None:
        self.habits = document.habits
        self.own = [line for line in document.lines if self._is_own(line, verdicts.get(line))]

    def _is_own(self, line: Line, verdict: Verdict | None) -> bool:
        if not line.introduces or (verdict and verdict.verdict == "proved"):
            return False
        head = head_of(line.introduces)
        operator = head is not None and self.habits.quantities.get(head.letter) == "T"
        if head and operator and head.letter not in self.habits.trusted:
            return True
        text = re.sub(r"\\min|\\inf(?!ty)", "", line.text) if self.habits.costs else line.text
        false = verdict is not None and verdict.verdict == "refuted"
        explicit = ":=" in line.text or line.setting.cue == "named"
        undiscounted = "gamma" not in letters_in(text) and re.search(r"\\sum_\{?[tk]", text)
        normalised = re.search("normali[sz]|soft|regulari[sz]", line.setting.whole)
        return bool(_UNUSUAL.search(text) or undiscounted or (false and (explicit or normalised)))

    def changed(self, line: Line) -> Line | None:
        """The line that has given a quantity in this one another meaning."""
        if line in self.own:
            return line
        used = {part.op for part in line.term.subterms()} if line.readings else set()
        for other in self.own:
            head = head_of(other.introduces)
            if other.number > line.number or head is None:
                continue
            if _is_truncation(other) and other.introduces not in line.text:
                continue
            if other.introduces.startswith(r"\hat") and not (used and P_hat in line.term.free):
                continue
            if self.habits.quantities.get(head.letter, head.letter) != "T":
                if not used.isdisjoint(VALUES):
                    return other
            elif (head.letter in letters_in(line.text) and not used.isdisjoint(OPERATORS)) or (
                head.letter in self.habits.trusted and not used.isdisjoint(VALUES)
            ):
                return other
        return None
