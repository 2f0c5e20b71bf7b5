"""Text to tokens. LaTeX, plain text and Unicode part ways nowhere else."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Collection
from itertools import groupby

from ..terms.declaration import SPELLED
from .choices import Choices, Fork
from .faults import ReadError
from .law_words import LAW_WORD, SPEAKS_OF_LAW
from .table import ACCENTS, BRACKETS, LETTERS, SIGNS
from .tree import Gap, Node

SPELLINGS: dict[str, tuple[str, str]] = {
    spelling: (sign.kind, name)
    for name, sign in (
        *SIGNS.items(),
        *LETTERS.items(),
        *ACCENTS.items(),
        *((name, sign) for name, pair in BRACKETS.items() for sign in pair),
    )
    for spelling in sign.spellings
} | {
    **{rf"\{word}": ("OPERATOR", word) for word in ("abs", "ceil", "floor", "greedy")},
    **dict.fromkeys((",", ";"), ("COMMA", "")),
    **dict.fromkeys((":", r"\colon"), ("COLON", "")),
    "{": ("OPEN", "brace"),
    "}": ("CLOSE", "brace"),
    "_": ("SUB", ""),
    "^": ("SUP", ""),
    "**": ("POWER", ""),
    ".": ("STOP", ""),
    r"\underset": ("UNDERSET", ""),
}
_SIGN = "|".join(
    re.escape(spelling)
    for spelling in sorted(SPELLINGS, key=len, reverse=True)
    if not re.search("[A-Za-z]", spelling)
)
_DECORATIONS = (*ACCENTS, "star", "prime")
# Words that may run together with letters, as in `gammaP`, `Qhat` or `2neps`.
_INNER_WORD = re.compile(
    "|".join(
        sorted(
            [name for name in LETTERS if len(name) > 3]
            + [*_DECORATIONS, "varepsilon", "eps", "pi", "Pi", "log", "ln", "exp", "sqrt"],
            key=len,
            reverse=True,
        )
    )
    + "|."
)
# These are no products of letters.
_UNKNOWN_WORDS = ("if", "of", "on", "is", "so", "we", "sin", "cos", "tan", "mod", "arg", "argmax")
_TEXT_FONTS = "text(?:rm|it|bf|sf|tt|up|normal)?|mbox|operatorname\\*?|mathop|math(?:rm|it|sf|tt)"
_MATH_FONTS = "math(?:bf|bb|bbm|ds|cal|scr)|boldsymbol|bm|pmb|vec|Bbb|bf|cal"
_END = "(?![A-Za-z])"
_TOKEN = re.compile(
    rf"""
    (?P<wide> \\q?quad{_END} | \\\\(?:\[[\d.]+[a-z]{{2}}\])? )
  | (?P<space> \s+ | [$\u200b-\u200d\u2060-\u2063\ufeff] | &(?!&) | \\[,;:!>\s()\[\]]
      | \\(?:left|right)\s*\.
      | \\(?:[hm]space\*?|label|tag\*?|[hv]?phantom|(?:text)?color)\s*\{{[^{{}}]*\}}
      | \\(?:begin|end)\s*\{{(?:equation|align|aligned|gather|gathered|split|multline)\*?\}}
      | \\(?:(?:display|text|script)style|(?:no)?limits|(?:neg)?(?:thin|med|thick)space|enspace
          |nonumber|notag|substack|boxed|ensuremath|mathstrut|rm|it){_END} )
  | (?P<size> \\(?:m?left|m?right|middle|[Bb]igg?[lrm]?){_END} )
  | (?P<phrase> for\s+(?:all|every|each|any){_END} | i\.\s?i\.\s?d{_END}\.? | if\s+and\s+only\s+if
      | there\s+exists | such\s+that | s\.t\. | for{_END} )
  | (?P<lim> (?:\\?lim\s*(?:\\,)?\s*\\?(?P<lim_kind>sup|inf)){_END} )
  | (?P<text> \\(?:{_TEXT_FONTS}){_END}\s*(?:\{{(?P<words>[^{{}}\\]*)\}} | (?P<single>[A-Za-z]))? )
  | (?P<font> \\(?P<face>{_MATH_FONTS}){_END}\s*
      (?:\{{\s*(?P<braced>[A-Za-z01])\s*\}} | (?P<bare>[A-Za-z01]))? )
  | (?P<number> (?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)? )
  | (?P<word> [A-Za-z]+ )
  | (?P<sign> \\not\s*= | \\[A-Za-z]+ | {_SIGN} )
    """,
    re.VERBOSE,
)
_PHRASES = {"for": ("QUANTIFIER", "forall"), "i.": ("IID", "iid"), "if": ("IFF", "iff")}
_PHRASES |= {"there": ("QUANTIFIER", "exists"), "s": ("COLON", "")}
_TIMES_EULER = re.compile(r"([2-9]|[1-9][0-9]+)e[-+][1-9][0-9]*")  # nobody writes 1e for e
_SMALL = ("epsilon", "delta", "gamma", "alpha", "eta")  # ε = 5e-2 has one reading
_SIDES = {r"\lvert": "open", r"\lVert": "open", r"\rvert": "close", r"\rVert": "close"}


def _script_of(char: str) -> str:
    return {"<super>": "^", "<sub>": "_"}.get(unicodedata.decomposition(char).split(" ")[0], "")


def _plain(char: str) -> str:
    if char.isascii() or char in SPELLINGS:
        return char
    plain = unicodedata.normalize("NFKD", char)
    if unicodedata.decomposition(char).startswith("<fraction>"):
        return r"\frac{" + plain.replace("⁄", "}{") + "}"
    return plain


def _normalised(source: str) -> tuple[str, list[int]]:
    """The text with ² as ^{2} and the like, and where each of its characters came from."""
    if source.isascii():
        return source, list(range(len(source)))
    pieces: list[tuple[int, str]] = []
    for mark, group in groupby(enumerate(source), key=lambda pair: _script_of(pair[1])):
        run = [(at, _plain(char)) for at, char in group]
        pieces += [(run[0][0], mark + "{"), *run, (run[-1][0], "}")] if mark else run
    return "".join(piece for _, piece in pieces), [at for at, piece in pieces for _ in piece]


class Lexer:
    states_law = False  # whether words such as "is" and "independent" belong to it

    def __init__(self, source: str, words: Collection[str], choices: Choices) -> None:
        self.text, self.origin = _normalised(source)
        self.words, self.choices = words, choices
        self.tokens: list[Node] = []
        self.gap, self.side = Gap.NONE, ""

    def emit(self, kind: str, value: str, start: int, end: int, note: str = "") -> None:
        place = self.origin[start], self.origin[end - 1] + 1
        command = self.text[start] == "\\"
        self.tokens.append(Node(kind, value, *place, (), self.gap, command, note))
        self.gap, self.side = Gap.NONE, ""

    def error(self, message: str, start: int, end: int) -> ReadError:
        return ReadError(message, "", self.origin[start], self.origin[end - 1] + 1)

    def scan(self, at: int, stop: int, *, as_text: bool = False) -> None:
        while at < stop:
            if self.states_law and (word := LAW_WORD.match(self.text, at, stop)):
                self.emit("LAW", str(word.lastgroup), *word.span())
                at = word.end()
            else:
                at = self.step(at, stop, as_text)

    def step(self, at: int, stop: int, as_text: bool) -> int:
        """Take what stands here, and say where the next token starts."""
        found = _TOKEN.match(self.text, at, stop)
        if found is None:
            char = self.text[at]
            shown = char if char.isprintable() else ascii(char)
            raise self.error(f"the sign {shown} has no meaning here", at, at + 1)
        group, written = found.lastgroup, found[0]
        if group in ("wide", "space"):
            self.gap = max(self.gap, Gap.WIDE if group == "wide" else Gap.SPACE)
        elif group == "size":
            opens, closes = written.endswith(("left", "l")), written.endswith(("right", "r"))
            self.side = "open" if opens else "close" if closes else ""
        elif group == "phrase":
            meaning = next(v for key, v in _PHRASES.items() if written.startswith(key))
            self.emit(*meaning, *found.span())
        elif group == "lim":
            self.emit("OPERATOR", "lim" + found["lim_kind"], *found.span())
        elif group == "text":
            self.text_font(found)
        elif group == "font":
            self.math_font(found)
        elif group == "number":
            return self.number(written, *found.span())
        elif group == "word":
            return self.word(written, *found.span(), as_text)
        else:
            self.sign(written, *found.span())
        return found.end()

    def number(self, written: str, start: int, end: int) -> int:
        """Emit a numeral, and say where the next token starts. `2e-1` may be 2e − 1."""
        factor = _TIMES_EULER.fullmatch(written)
        letter, sign = [None, None, *self.tokens][-2:]
        small = letter and sign and letter.matches("NAME", *_SMALL) and sign.kind == "RELATION"
        if factor and not small and self.choices.other(Fork.EXPONENT, written):
            written, end = factor[1], start + factor.end(1)
        self.emit("NUMBER", written, start, end)
        return end

    def text_font(self, found: re.Match[str]) -> None:
        group, before = "single" if found["single"] else "words", len(self.tokens)
        if found[group] is not None:
            self.scan(*found.span(group), as_text=True)
        if len(self.tokens) == before + 1:
            token = self.tokens[-1]
            token.start, token.end = self.origin[found.start()], self.origin[found.end() - 1] + 1
        elif any(token.kind == "SIGN" for token in self.tokens[before:]):
            raise self.error("write a sum outside the font command", *found.span())

    def math_font(self, found: re.Match[str]) -> None:
        face, letter = found["face"], found["braced"] or found["bare"]
        if letter is None:
            return
        blackboard = face in ("mathbb", "mathbbm", "mathds", "Bbb")
        if letter in "01":
            self.emit("CONSTANT", "ones" if letter == "1" else "zeros", *found.span())
        elif blackboard and rf"\mathbb{{{letter}}}" in SPELLINGS:
            self.emit(*SPELLINGS[rf"\mathbb{{{letter}}}"], *found.span())
        elif (blackboard and letter != "I") or letter == "e":  # a bold e is not Euler's
            raise self.error(f"{found[0]} has no meaning here", *found.span())
        else:
            is_set = face.endswith(("cal", "scr")) and letter in "SA"
            self.emit("NAME", letter, *found.span(), "set" if is_set else "")

    def sign(self, written: str, start: int, end: int) -> None:
        meaning = SPELLINGS.get("".join(written.split()))
        if meaning is None:
            raise self.error(f"the command {written} is not known", start, end)
        if written == "~" and not any(t.value in ("expectation", "E") for t in self.tokens[-5:]):
            self.gap = max(self.gap, Gap.SPACE)
        elif meaning[0] == "ACCENT" and unicodedata.combining(written[0]):
            self.emit("MARK", meaning[1], start, end)
        else:
            self.emit(*meaning, start, end, _SIDES.get(written, self.side))

    def word(self, written: str, start: int, end: int, as_text: bool) -> int:
        """Emit a run of letters, and say where the next token starts."""
        after_script = bool(self.tokens) and self.tokens[-1].kind in ("SUB", "SUP", "FRAC")
        if written == "Rmax":
            self.emit("NAME", "R", start, start + 1)
            self.emit("SUB", "", start + 1, end)
            self.emit("NAME", "max", start + 1, end)
        elif self.is_product(written):
            self.emit("NAME", written[0], start, start + 1)
            self.emit("NAME", written[1], start + 1, end)
        elif written in SPELLED and (as_text or not self.is_two_letters(written, end)):
            self.emit("OPERATOR", written, start, end)
        elif written in SPELLINGS:
            self.emit(*SPELLINGS[written], start, end)
        elif written in _DECORATIONS:
            self.decoration(written, start, end)
        elif as_text or written in self.words or self.is_being_declared(written, end):
            self.emit("NAME", written, start, end)
        elif written in _UNKNOWN_WORDS:
            raise self.error(f"the word '{written}' is not known", start, end)
        else:
            self.letters(written, start)
        digits = re.match(r"[0-9]+(?![0-9]*\.[0-9])", self.text[end : end + 20])
        last = self.tokens[-1]
        if digits is None or after_script or as_text:
            return end
        base = written.endswith("log") and self.is_base(digits[0], end + digits.end())
        if last.kind != "NAME" and not base:
            return end
        self.emit("SUB", "", end, end + digits.end())
        self.emit("NUMBER", digits[0], end, end + digits.end())
        return end + digits.end()

    def is_base(self, digits: str, end: int) -> bool:
        """Whether these digits, tight against `log`, are its base: surely so in `log2(n)`."""
        following = self.text[end : end + 20].lstrip()[:1]
        argument = digits in ("2", "10") and (following.isalnum() or following in ("\\", "|"))
        return following == "(" or (argument and self.choices.other(Fork.BASE))

    def is_product(self, written: str) -> bool:
        """In LaTeX, `xi` and `mu` are two letters if those are declared."""
        greek = len(written) == 2 and written in LETTERS and "\\" in self.text
        return greek and all(letter in self.words or letter in "ni" for letter in written)

    def is_two_letters(self, written: str, end: int) -> bool:
        """As the t r of `γ^tr(s,a)` is, and K L if those are declared."""
        scripted = bool(self.tokens) and self.tokens[-1].kind in ("SUB", "SUP")
        called = self.text[end : end + 8].lstrip().startswith(("(", "[", "\\left", "\\big"))
        declared = all(letter in self.words for letter in written)
        return len(written) == 2 and (scripted or declared or not called)

    def is_being_declared(self, written: str, end: int) -> bool:
        sign = re.match(r"\s*(:=|≔|∈|\\in\b|in\b|\\coloneqq)", self.text[end : end + 20])
        plain = all(len(piece) == 1 for piece in _INNER_WORD.findall(written))
        return not self.tokens and sign is not None and plain and len(written) > 2

    def letters(self, written: str, start: int) -> None:
        pieces = list(_INNER_WORD.finditer(written))
        wordy = sum(len(piece[0]) == 1 and piece[0].islower() for piece in pieces) > 2
        for piece in pieces:
            place = start + piece.start(), start + piece.end()
            if piece[0] in _DECORATIONS:
                self.decoration(piece[0], *place)
            else:
                meaning = SPELLINGS.get(piece[0], ("NAME", piece[0]))
                self.emit(*meaning, *place, "in a word" if wordy else "")

    def decoration(self, word: str, start: int, end: int) -> None:
        """`Qhat` and `Q_hat` mark the letter before; `hat Q` marks the one after."""
        if self.tokens and self.tokens[-1].kind == "SUB":
            self.tokens.pop()
        attached = self.tokens and self.tokens[-1].kind in ("NAME", "MARK") and not self.gap
        self.emit("MARK" if attached or word not in ACCENTS else "ACCENT", word, start, end)


def tokens_of(
    source: str, words: Collection[str] = (), choices: Choices | None = None
) -> list[Node]:
    """`words` are the declared names, without their hats and scripts."""
    lexer = Lexer(source, words, choices or Choices())
    lexer.states_law = SPEAKS_OF_LAW.search(lexer.text) is not None
    lexer.scan(0, len(lexer.text))
    return lexer.tokens
