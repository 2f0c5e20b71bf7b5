"""Formulas that are too wide for a page, broken into rows."""

import re

from pylatexenc.latexwalker import LatexGroupNode, LatexMacroNode, LatexWalker

LINE = 72.0  # the width of the page, in that of a typical character
_TOKEN = re.compile(r"\\(?:left|right)(?![a-z])|\\[A-Za-z]+|\\.|[{}]| [-+=<>] ")
_RELATIONS = (" = ", " < ", " > ", r"\le", r"\ge", r"\implies", r"\iff")
_SILENT = ("left", "right", "hat", "bar", "tilde", "bigl", "bigr", "mathbf", "mathbb", "mathcal")
_WORDS = ("max", "min", "sup", "lim", "limsup", "log", "exp", "Pr")
_WIDE = {"le": 2.4, "ge": 2.4, "in": 2.2, "sum": 2.8, "implies": 5.0, "iff": 5.0, "sqrt": 1.8}
_CHARACTERS = {" ": 0.0, "+": 2.2, "-": 2.2, "=": 2.4, "|": 0.5, "(": 0.7, ")": 0.7}


def _extent(nodes: list[object]) -> float:
    total, scale = 0.0, 1.0
    for node in nodes:
        if isinstance(node, LatexGroupNode):
            total, scale = total + scale * _extent(node.nodelist), 1.0
        elif isinstance(node, LatexMacroNode):
            name, arguments = node.macroname, node.nodeargd.argnlist if node.nodeargd else []
            parts = [_extent([argument]) for argument in arguments if argument]
            own = 0.0 if parts or name in _SILENT else len(name) if name in _WORDS else 1.05
            inside = max(parts) + 0.5 if name == "frac" else sum(parts)
            total, scale = total + scale * (_WIDE.get(name, own) + inside), 1.0
        else:
            for character in getattr(node, "chars", ""):
                if character in "^_":
                    scale = 0.7
                else:
                    size = _CHARACTERS.get(character, 1.35 if character.isupper() else 0.95)
                    total, scale = total + scale * size, 1.0
    return total


def width(source: str) -> float:
    """An estimate, since the notes are written without TeX."""
    return _extent(LatexWalker(source).get_latex_nodes()[0])


def _split(source: str) -> int | None:
    """The relation, or else the sign, outside all groups that is nearest the middle."""
    depth, relations, signs = 0, list[int](), list[int]()
    for token in _TOKEN.finditer(source):
        depth += (token[0] in ("{", r"\left")) - (token[0] in ("}", r"\right"))
        if not depth and token.start() > 1:
            relations += [token.start()] * (token[0] in _RELATIONS)
            signs += [token.start()] * (token[0] in (" + ", " - "))

    def longer(place: int) -> float:
        return max(width(source[:place]), width(source[place:]))

    fitting = [place for place in relations if longer(place) < 0.85 * LINE]
    return min(fitting or signs + relations, key=longer, default=None)


def rows(source: str, room: float = LINE) -> list[str]:
    if r"\begin" in source or width(source) <= room:
        return [source]
    if found := re.fullmatch(r"\\Pr\\left\( (.*) \\right\)( \\ge [^()]*)", source):
        source = rf"\Pr\biggl( {found[1]} \biggr){found[2]}"  # \left cannot span rows
    place = _split(source)
    if place is None:
        return [source]
    return [*rows(source[:place].rstrip(), room), *rows(source[place:].strip(), room - 4)]
