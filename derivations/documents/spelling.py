"""One spelling for what authors write in many, so that patterns can find it."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from ..syntax.table import LETTERS

GREEK = "|".join(LETTERS)
# A letter that is no part of a command's name. In canonical text no letter follows a command.
LETTER = rf"(?:\\(?:{GREEK})(?![A-Za-z])|[A-Za-z])"
SCRIPT = r"(?:\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}|\\[A-Za-z]+|[^\s{}\\])"
BRACKETED = r"(?:[^()]|\((?:[^()]|\([^()]*\))*\))*"
_COMMANDS = re.compile(r"\\(?:text|operatorname|mathrm|mathbb|begin|end)\*?\{[^{}]*\}|\\[A-Za-z]+")
_UNICODE = {
    spelling: rf"\{name} "
    for name, sign in LETTERS.items()
    for spelling in sign.spellings
    if len(spelling) == 1
} | {"∈": r"\in ", "∞": r"\infty ", "·": r"\cdot ", "⋅": r"\cdot ", "−": "-", "′": "'", "∗": "*"}
_FONTS = r"\\(?:math(?:cal|scr|bf|sf|frak|it)|boldsymbol|bm|vec|pmb)(?![A-Za-z])"
_SPELLINGS = [
    (r"\\(?:left|right|[Bb]igg?[lr]?|middle)\s*(?=[()\[\]]|\\[{}]|\\mid|\\langle|\\rangle)", ""),
    (r"\\(?:middle|[Bb]igg?m)\s*(?:\||\\vert\b)|\\mid(?![A-Za-z])", r"\\mid "),
    (r"(?<!\\)\\[,;:! ]|~", " "),
    (r"\\(?:varepsilon|eps)(?![A-Za-z])", r"\\epsilon"),
    (r"\\wide(hat|tilde)", r"\\\1"),
    (r"\\(hat|bar|tilde)(?=\\)", r"\\\1 "),
    (r"\\overline", r"\\bar"),
    (rf"\\underline\s*(?:\{{\s*({LETTER})\s*\}}|({LETTER}))(?![_'])", r" \1\2_{low} "),
    (rf"{_FONTS}\s*(?:\{{\s*(?!e\}})({LETTER})\s*\}}|(?!e)({LETTER}))", r" \1\2 "),
    (r"\{\s*\\(?:cal|bf|rm)\s+([A-Za-z])\s*\}", r" \1 "),
    (r"\\(?:mathrm|text|operatorname)\{(max|min|[A-DF-Z])\}", r" \1 "),
    (
        r"\\(?:mathbf|mathrm|operatorname\*?|mathop)\{(?:E|\\mathbb\{E\})\}|\\mathbb E",
        r"\\mathbb{E}",
    ),
    (r"(?:\\operatorname\*?|\\mathop|\\mathrm|\\text)\{\s*arg\s*(max|min)\s*\}", r"\\arg\1 "),
    (r"\\arg\s*\\?(max|min)|\\text\{arg\}\s*\\(max|min)", r"\\arg\1\2 "),
    (r"\\mathop\{\s*(\\argm..|\\max|\\min)\s*\}", r"\1"),
    (r"\\E(?=_)", r"\\mathbb{E}"),
    (r"\\(?:star|ast)(?![A-Za-z])", "*"),
    (r"\^\s*(?:\\prime|\{\s*(?:\\prime|')\s*\})", "'"),
    (rf"\\(hat|bar|tilde)\s*\{{\s*({LETTER})\s*\}}", r"\\\1 \2 "),
    (rf"([_^])\s*\{{\s*({LETTER}|[0-9*])\s*\}}", r"\1\2 "),
    (r"_\s*\{\s*\\?(max|min)\s*\}|_\\(max|min)(?![A-Za-z])", r"_{\\\1\2}"),
    (r"\s+", " "),
    (r" (?=[_^')\](,}|+-])|(?<=[_^(\[{,|+-]) ", ""),
    (r"(?<=[A-Za-z])_\*", "^*"),
]
_HEAD = re.compile(
    rf"(?P<symbol>(?:\\(?:hat|bar|tilde) )?(?P<letter>{LETTER})(?P<scripts>(?:'|[_^]{SCRIPT})*))"
    r"(?:[(\[](?P<arguments>[^()\[\]]*)[)\]])?"
)


class Head(NamedTuple):
    """A lone symbol, perhaps at some indices, as on the left of a definition."""

    symbol: str
    letter: str
    scripts: str
    arguments: tuple[str, ...]


@lru_cache(maxsize=4096)
def canonical(latex: str) -> str:
    """The formula without fonts, sizes, thin spaces and needless braces."""
    text = re.sub(r"(\w)\u0302", r"\\hat \1", unicodedata.normalize("NFD", latex))
    text = "".join(_UNICODE.get(char, char) for char in unicodedata.normalize("NFC", text))
    for pattern, replacement in _SPELLINGS:
        text = re.sub(pattern, replacement, text)
    return text.strip()


def head_of(text: str) -> Head | None:
    found = _HEAD.fullmatch(text)
    if found is None:
        return None
    arguments = re.split(r",|\||\\mid", found["arguments"]) if found["arguments"] else []
    parts = tuple(argument.strip() for argument in arguments)
    return Head(found["symbol"], found["letter"].lstrip("\\"), found["scripts"], parts)


def replaced(pattern: str, replacement: str, text: str) -> str:
    """As `re.sub`, but a match never starts within the name of a command, or within words."""
    both = rf"(?:{pattern})|(?P<kept>{_COMMANDS.pattern})"
    return re.sub(both, lambda found: found["kept"] or found.expand(replacement), text)


def letters_in(text: str) -> set[str]:
    r"""The letters of a formula, as `V` or `epsilon`. The V of `V^\pi` and `V^*` is not one."""
    text = re.sub(r"[VQvq](?=[_^]\{?(?:\*|(?:\\hat )?\\pi))|\\pi(?=\^\*)", " ", text)
    commands = {found[0][1:] for found in _COMMANDS.finditer(text)}
    return commands & LETTERS.keys() | set(re.findall("[A-Za-z]", _COMMANDS.sub(" ", text)))
