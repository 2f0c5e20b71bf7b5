"""Running text with displays in it, punctuated as it is written."""

from dataclasses import replace

from ..syntax import text
from ..terms import Term, ops
from ..verdicts.prose import capitalised
from .document import ChainBlock, Display, Paragraph, Passage, Words, formula, words
from .phrases import clauses, is_formula, phrase

_LONGEST_INLINE = 44  # characters of Unicode
_LONGEST_TALL_INLINE = 32


def is_large(statement: Term) -> bool:
    tall = any(part.op in (ops.DIV, ops.SUM_RANGE, ops.SERIES) for part in statement.subterms())
    return len(text(statement)) > (_LONGEST_TALL_INLINE if tall else _LONGEST_INLINE)


def aside(reason: Words) -> Words:
    return (" (", *reason, ")") if reason else ()


class Writer:
    """Collects sentences. One is ended only when the next begins, since prose may carry it on."""

    def __init__(self) -> None:
        self._blocks: list[Paragraph | Display | ChainBlock] = []
        self._unfinished = False
        self.leading = False  # the words so far lead up to a formula

    def _append(self, more: Words, space: str = " ") -> None:
        last = self._blocks[-1] if self._blocks else None
        if isinstance(last, Paragraph):
            self._blocks[-1] = replace(last, words=(*last.words, space, *more))
        else:
            self._blocks.append(Paragraph(more))

    def _punctuate(self, mark: str) -> None:
        if self._unfinished:
            last = self._blocks[-1]
            if isinstance(last, Paragraph):
                self._append((mark,), space="")
            else:
                self._blocks[-1] = replace(last, punctuation=mark)
        self._unfinished = False

    @property
    def is_empty(self) -> bool:
        return not self._blocks

    @property
    def after_display(self) -> bool:
        return not self.is_empty and not isinstance(self._blocks[-1], Paragraph)

    def prose(self, prose: str) -> None:
        """Prose that starts in lower case carries on the sentence."""
        self._punctuate("." if not prose[:1].islower() else "" if prose == "and" else ",")
        self._append(words(prose))
        self.leading = not prose.rstrip().endswith(".")

    def begin(self, opening: str, rest: Words = ()) -> None:
        """Words that lead up to something, in a new sentence unless one has been begun."""
        self._punctuate(".")
        self._append(words(opening if self.leading else capitalised(opening), rest))
        self.leading = True

    def say(self, more: Words) -> None:
        """Words after which the sentence may end."""
        self._append(more)
        self._unfinished, self.leading = True, False

    def display(self, block: Display | ChainBlock) -> None:
        self._blocks.append(block)
        self._unfinished, self.leading = True, False

    def state(self, statement: Term, reason: Words = (), *, displayed: bool = False) -> None:
        """A formula that is long or tall is displayed in any case."""
        if is_formula(statement) and (displayed or is_large(statement)):
            self.display(Display(tuple(map(formula, clauses(statement))), reason=reason))
        else:
            self.say(phrase(statement) + aside(reason))

    def finished(self) -> Passage:
        self._punctuate(".")
        return tuple(self._blocks)
