"""Text to tokens, for what people publish: any font, any command, and letters that run together."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import pairwise

from ...terms.declaration import SPELLED
from ..choices import Choices
from ..faults import MAX_LENGTH, ReadError
from ..lexer import SPELLINGS, Lexer
from ..names import Notation
from ..tree import Gap, Node


def _each(kind: str, commands: str, value: str = "") -> dict[str, tuple[str, str]]:
    return {f"\\{name}": (kind, value or name) for name in commands.split()}


_COMMANDS = {
    **_each("ACCENT", "mathbf boldsymbol bm pmb vec bf overrightarrow symbf", "bold"),
    **_each("ACCENT", "mathcal mathscr cal mathfrak", "cal"),
    **_each("ACCENT", "mathbb mathbbm mathds Bbb", "bb"),
    **_each("ACCENT", "underline", "low"),
    **_each("ACCENT", "check dot"),
    **_each("OPERATOR", "argmax argmin int bigcup bigcap"),
    **_each("OPERATOR", "iint oint", "int"),
    **_each("OPERATOR", "ln"),
    **_each("FRAC", "binom dbinom tbinom", "binom"),
    **_each("TIMES", "cup cap odot circ otimes oplus setminus wedge vee mod bmod"),
    **_each("SIGN", "pm mp", "pm"),
    **_each("RELATION", "approx propto subset subseteq notin leftarrow gets ll gg equiv lesssim"),
    **_each("CONSTANT", "vdots ddots dotsb dotsm dotso", "dots"),
    **_each("NAME", "Sigma"),
    **_each("NAME", "Pr Prob", "Pr"),
    **_each("NAME", "partial", r"\partial"),
    "∫": ("OPERATOR", "int"), "∂": ("NAME", r"\partial"),
    "±": ("SIGN", "pm"), "!": ("MARK", "factorial"), "∪": ("TIMES", "cup"), "∩": ("TIMES", "cap"),
    "ℙ": ("NAME", "Pr"),
}  # fmt: skip
_BLACKBOARD = {
    "E": ("OPERATOR", "expectation"), "V": ("OPERATOR", "variance"), "P": ("NAME", "Pr"),
    "R": ("CONSTANT", "reals"), "N": ("CONSTANT", "naturals"), "Z": ("CONSTANT", "integers"),
    "I": ("CONSTANT", "ones"),
}  # fmt: skip
_OPERATORS = "argmax|argmin|limsup|log|ln|exp|max|min|sup|inf|lim|Var"
_END = "(?![A-Za-z])"
_TEXT = r"text(?:rm|it|bf|sf|tt|up|normal|sc)?|mbox|operatorname\*?|mathop|math(?:rm|it|sf|tt)"
_SPACE = r"(?:\s|\\[,;:! ]|~)*"
_TOKEN = re.compile(
    rf"""
    (?P<table> \\begin\s*\{{(?P<layout>[a-z]*(?:cases|matrix|array))\*?\}}
        (?P<rows>.*?)\\end\s*\{{(?P=layout)\*?\}} )
  | (?P<arg> (?:\\(?:{_TEXT})\s*\{{\s*)?\\?arg\}}?{_SPACE}\\?(?P<extremum>max|min){_END} )
  | (?P<text> \\(?:{_TEXT}){_END}\s*\{{(?P<words>[^{{}}\\$_^]*)\}}
      | \{{\s*\\(?:rm|tt|sf|it)\s+(?P<old>[A-Za-z]+)\s*\}} )
  | (?P<script> \\(?:c|cal|mc|C)(?P<capital>[A-Z]){_END} )
  | (?P<given> \\(?:given|[a-z]+mid){_END} )
  | (?P<plain> \\(?:{_TEXT}|tt|sf|limits|[a-z]*font){_END} | \{{\s*\}} )
  | (?P<blackboard> \\(?:mathbbm?|mathds|Bbb)\s*(?:\{{\s*(?P<braced>[EVPRNZI])\s*\}}
      | \s(?P<bare>[EVPRNZI])) )
  | (?P<command> \\[A-Za-z]+ | \\[\#%] | [^\x00-\x7f] | [!\#] )
    """,
    re.VERBOSE | re.DOTALL,
)
_WORDS = re.compile(rf"{_OPERATORS}|Pr(?=\s*[(\[])|KL(?=\s*[(\[])|.")
_CONDITION = re.compile(r"[\s,&]*(?:\\[a-z]+\s*\{\s*)?(?:if|for|when)\b\s*\}?")


class _Lexer(Lexer):
    typeset = True  # so that `mu` is two letters

    def step(self, at: int, stop: int, as_text: bool) -> int:
        found = _TOKEN.match(self.text, at, stop)
        if found is None:
            return super().step(at, stop, as_text)
        span, written = found.span(), found[0]
        if found["table"]:
            self.table(found)
        elif found["arg"]:
            self.emit("OPERATOR", "arg" + found["extremum"], *span)
            closing = re.compile(r"\s*\}").match(self.text, span[1], stop)
            return closing.end() if closing and written.count("{") > written.count("}") else span[1]
        elif found["text"]:
            self.words_in_text(found)
        elif found["given"]:
            self.emit("BAR", "abs", *span, "given")
        elif found["script"]:  # the usual names of macros for \mathcal{X}
            self.emit("ACCENT", "cal", *span)
            self.emit("NAME", found["capital"], *span)
        elif found["blackboard"]:
            self.emit(*_BLACKBOARD[found["braced"] or found["bare"]], *span)
        elif found["plain"]:
            if written[0] == "{" and self.tokens and self.tokens[-1].kind in ("SUB", "SUP"):
                self.tokens.pop()
        elif written in _COMMANDS:
            self.emit(*_COMMANDS[written], *span)
        else:
            return self.command(written, at, stop, as_text)
        return span[1]

    def command(self, written: str, at: int, stop: int, as_text: bool) -> int:
        try:
            return super().step(at, stop, as_text)
        except ReadError:
            self.emit("NAME", written, at, at + len(written), "unknown")
            return at + len(written)

    def words_in_text(self, found: re.Match[str]) -> None:
        words = " ".join((found["old"] or found["words"]).split())
        if words in SPELLED and words != "KL":
            self.emit("OPERATOR", words, *found.span())
        elif re.fullmatch(f"{_OPERATORS}|and|or", words):
            self.emit(*(_COMMANDS.get(f"\\{words}") or SPELLINGS[words]), *found.span())
        elif re.fullmatch(r"[\d.]+|[^\w]", words):
            self.scan(*found.span("words"))
        elif words:
            self.emit("NAME", words, *found.span(), "upright")

    def word(self, written: str, start: int, end: int, as_text: bool) -> int:
        if not self.typeset:
            return super().word(written, start, end, as_text)
        called = self.text[end : end + 1] == "("
        if called and written in SPELLED and len(written) > 2:
            self.emit("OPERATOR", written, start, end)
        elif called and re.fullmatch(rf"(?!.*(?:{_OPERATORS})$)[A-Za-z][a-z]{{2,}}", written):
            self.emit("NAME", written, start, end)
        else:
            for piece in _WORDS.finditer(self.text, start, end + 2):
                if piece.start() < end:
                    known = _COMMANDS.get(f"\\{piece[0]}") or SPELLINGS.get(piece[0])
                    self.emit(*(known or ("NAME", piece[0])), *piece.span())
        return end

    def table(self, found: re.Match[str]) -> None:
        """Cases become a list of values and conditions. A matrix is known only by its letters."""
        start, (at, stop) = found.start(), found.span("rows")
        if not found["layout"].endswith("cases"):
            self.emit("OPEN", "matrix", start, at)
            self.emit("NAME", " ".join(found["rows"].split()), at, max(stop, at + 1), "opaque")
            self.emit("CLOSE", "matrix", stop, found.end())
            return
        self.emit("OPEN", "cases", start, at)
        for row in re.compile(r"((?:(?!\\\\|&).)+)&((?:(?!\\\\).)*)", re.DOTALL).finditer(
            self.text, at, stop
        ):
            self.cell(*row.span(1))
            lead = _CONDITION.match(self.text, *row.span(2))
            unpaired = lead and lead[0].count("{") > lead[0].count("}")
            self.cell(lead.end() if lead else row.start(2), row.end(2), bool(unpaired))
        self.tokens[-1:] = [] if self.tokens[-1].kind == "COMMA" else self.tokens[-1:]
        self.emit("CLOSE", "cases", stop, found.end())

    def cell(self, at: int, stop: int, in_text: bool = False) -> None:
        self.emit("OPEN", "brace", at - 1, at)
        self.scan(at + (self.text[at : at + 1] == "\\" == self.text[at - 1]), stop)
        if in_text and self.tokens[-1].matches("CLOSE", "brace"):
            self.tokens.pop()
        while self.tokens[-1].kind in ("COMMA", "STOP"):
            self.tokens.pop()
        self.emit("CLOSE", "brace", stop - 1, stop)
        self.emit("COMMA", "", stop - 1, stop)


def tokens_of(source: str, notation: Notation, typeset: bool) -> list[Node]:
    if len(source) > MAX_LENGTH:
        raise ReadError(f"a formula may have at most {MAX_LENGTH:,} characters")
    lexer = _Lexer(source, (), Choices())
    lexer.typeset = typeset
    lexer.scan(0, len(lexer.text))
    tokens = lexer.tokens
    for token in tokens:
        token.gap = min(token.gap, Gap.SPACE)
        if token.kind == "NAME":
            token.value = notation.meanings.get(token.value, token.value)
        elif token.kind == "BAR" and source[token.start : token.end] == r"\mid":
            token.note = "given"
        elif token.matches("OPERATOR", "probability"):
            token.kind, token.value = "NAME", "Pr"
    for before, token in pairwise(tokens):
        if before.kind == "ROOT" and token.matches("OPEN", "square"):
            before.kind = "NTH_ROOT"
        if before.kind == "NAME" and before.command:
            token.gap = Gap.NONE  # that space only ends the command
    return [_among(tokens, at) for at in range(len(tokens))]


def _among(tokens: list[Node], at: int) -> Node:
    """A star or a sign that stands alone in a script is a label there."""
    token, before, after = tokens[at], tokens[at - 1], tokens[(at + 1) % len(tokens)]
    listed = {before.kind, after.kind} in ({"OPEN", "COMMA"}, {"COMMA", "CLOSE"})
    if listed and (token.matches("TIMES", "asterisk") or token.matches("MARK", "star")):
        return token.retyped("CONSTANT", "star")
    braced = (before.kind, after.kind) == ("OPEN", "CLOSE")
    raised = before.kind == "SUP" or (braced and tokens[at - 2].kind == "SUP")
    accented = braced and tokens[at - 2].kind == "ACCENT"
    if token.kind == "OPERATOR" and accented:
        return token.retyped("NAME", "\\" + token.value)
    if token.kind == "OPERATOR" and raised:
        return token.retyped("NAME", token.value)
    if token.matches("TIMES", "asterisk") and after.matches("CLOSE", "brace") and not braced:
        return replace(token) if before.kind == "MARK" else token.retyped("MARK", "star")
    last = before.kind in ("SUP", "SUB") and (
        after.kind not in ("NUMBER", "NAME") or after is tokens[0]
    )
    if token.matches("SIGN", "sub") and (braced or last):
        return token.retyped("CONSTANT", "minus")
    closes = after.kind in ("CLOSE", "COMMA") or before.value == after.value == "norm"
    if token.matches("TIMES", "cdot") and before.kind in ("BAR", "SUB") and closes:
        return token.retyped("CONSTANT", "blank")
    return replace(token)
