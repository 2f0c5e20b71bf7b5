"""Prose as the library writes it: plain words, with formulas in LaTeX between $ signs."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

_FORMULA = re.compile(r"\$([^$]+)\$")
_SIGNS = {"|": "‖", "star": "*", "epsilon": "ε", "le": "≤", "ge": "≥", "ne": "≠", "mid": "|"}
_OPERATORS = ("max", "min", "sup", "inf", "lim", "log", "exp", "Pr")


def pieces(prose: str) -> Iterator[tuple[str, bool]]:
    """Each stretch of the prose, and whether it is a formula. A lone $ is a word."""
    for position, piece in enumerate(_FORMULA.split(prose)):
        if piece:
            yield piece, position % 2 == 1


def _fraction(node: Any, l2tobj: Any) -> str:
    """On one line, a sum above or a product below needs brackets."""
    written = node.nodeargd.argnlist if node.nodeargd else []
    parts = [l2tobj.nodelist_to_text(getattr(x, "nodelist", [x])).strip() for x in written if x]
    if len(parts) != 2:
        return "/".join(parts)
    bare = re.sub(r"‖[^‖]*‖|[({][^(){}]*[)}]", "", parts[0])
    above = f"({parts[0]})" if re.search(".[-+]", bare) else parts[0]
    simple = re.fullmatch(r"(?:\d+|\w|\([^()]*\))(?:[_^]\w)?", parts[1])
    return f"{above}/{parts[1]}" if simple else f"{above}/({parts[1]})"


@cache
def _converter() -> Any:
    from pylatexenc import latex2text

    signs = _SIGNS | {name: name for name in _OPERATORS}
    context = latex2text.get_default_latex_context_db()
    macros = [latex2text.MacroTextSpec(name, sign) for name, sign in signs.items()]
    macros += [latex2text.MacroTextSpec(name, _fraction) for name in ("frac", "dfrac", "tfrac")]
    context.add_context_category("derive", macros=macros, prepend=True)
    return latex2text.LatexNodes2Text(
        context, strict_latex_spaces=True, keep_braced_groups=True, keep_braced_groups_minlen=2
    )


def unicode_formula(latex: str) -> str:
    # TeX drops the space that ends a command's name, and a reader needs it.
    spaced = re.sub(r"(\\(?!hat |bar |tilde )[A-Za-z]+) ", r"\1{} ", latex)
    text = _converter().latex_to_text(spaced)
    return text.replace("^*", "*").replace("_∞", "∞").replace("_{max}", "_max").replace("-", "−")


def readable(prose: str) -> str:
    """The prose for a terminal."""
    return "".join(unicode_formula(piece) if math else piece for piece, math in pieces(prose))


def capitalised(prose: str) -> str:
    return prose[:1].upper() + prose[1:]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(words: Sequence[str]) -> str:
    """`a`, `a and b`, `a, b and c`."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def mdp_sizes(sizes: Mapping[str, int]) -> str:
    """`2 states and 1 action`, or nothing."""
    nouns = {"S": "state", "A": "action"}
    return listed([counted(sizes[name], noun) for name, noun in nouns.items() if name in sizes])


def columns(text: str) -> int:
    """The width in a terminal, where an accent takes no room."""
    return sum(not unicodedata.combining(character) for character in text)
