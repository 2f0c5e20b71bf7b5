"""The notation, as data: what the printer writes and the reader accepts."""

from __future__ import annotations

import unicodedata
from typing import NamedTuple

from ..terms import analysis, ops


class Sign(NamedTuple):
    """A terminal of the grammar: its two printed forms, and other spellings between spaces."""

    kind: str
    latex: str
    text: str
    also: str = ""

    @property
    def spellings(self) -> list[str]:
        return [self.latex, self.text, *self.also.split()]


SIGNS = {
    "eq": Sign("RELATION", "=", "=", "=="),
    "ne": Sign("RELATION", r"\ne", "≠", r"\neq != /= \not="),
    "le": Sign("RELATION", r"\le", "≤", r"\leq \leqslant \leqq <= =< ⩽ ≦"),
    "ge": Sign("RELATION", r"\ge", "≥", r"\geq \geqslant \geqq >= ⩾ ≧"),
    "lt": Sign("RELATION", "<", "<", r"\lt"),
    "gt": Sign("RELATION", ">", ">", r"\gt"),
    "succeq": Sign("RELATION", r"\succeq", "⪰", r"\succcurlyeq ≽"),
    "succ": Sign("RELATION", r"\succ", "≻"),
    "preceq": Sign("RELATION", r"\preceq", "⪯", r"\preccurlyeq ≼"),
    "prec": Sign("RELATION", r"\prec", "≺"),
    "in": Sign("RELATION", r"\in", "∈", "in ∊"),
    "define": Sign("RELATION", ":=", ":=", r"\coloneqq \coloneq \triangleq \doteq \defeq ≔ ≜ ≝"),
    "to": Sign("RELATION", r"\to", "→", r"\rightarrow \longrightarrow -> --> ⟶"),
    "as": Sign("RELATION", r"\text{ as }", "as"),
    "sim": Sign("RELATION", r"\sim", "∼", "~"),
    "and": Sign("AND", r"\text{ and }", "and", r"\land \wedge ∧ &&"),
    "or": Sign("OR", r"\text{ or }", "or", r"\lor \vee ∨"),
    "not": Sign("NOT", r"\neg", "¬", r"\lnot not"),
    "implies": Sign("IMPLIES", r"\implies", "⟹", r"\Rightarrow \Longrightarrow => ==> ⇒ implies"),
    "iff": Sign("IFF", r"\iff", "⟺", r"\Leftrightarrow \Longleftrightarrow <=> <==> <-> ⇔ iff"),
    "forall": Sign("QUANTIFIER", r"\forall", "∀", "forall"),
    "exists": Sign("QUANTIFIER", r"\exists", "∃", "exists"),
    "choose": Sign("QUANTIFIER", r"\operatorname{some}", "some"),
    "mapsto": Sign("MAPSTO", r"\mapsto", "↦", "|->"),
    "iid": Sign("IID", r"\text{ iid}", "iid", "IID"),
    "add": Sign("SIGN", "+", "+"),
    "sub": Sign("SIGN", "-", "−", "– ‐ ‑"),
    "cdot": Sign("TIMES", r"\cdot", "·", r"⋅ ∙ \cdotp @"),
    "times": Sign("TIMES", r"\times", "×"),
    "asterisk": Sign("TIMES", r"\ast", "*", "∗"),
    "slash": Sign("SLASH", "/", "/", r"\div ÷ ∕ ⁄"),
    "star": Sign("MARK", r"\star", "⋆", "★ ☆"),
    "prime": Sign("MARK", "'", "'", r"\prime ′ ’"),
    "top": Sign("CONSTANT", r"\top", "⊤", r"\intercal"),
    "infinity": Sign("CONSTANT", r"\infty", "∞", "infty infinity oo Inf"),
    "dots": Sign("CONSTANT", r"\dots", "…", r"\ldots \cdots \dotsc ... .. ⋯"),
    "blank": Sign("CONSTANT", r"\bullet", "•"),
    "ones": Sign("CONSTANT", r"\mathbf{1}", "𝟏", "𝟙 ones"),
    "zeros": Sign("CONSTANT", r"\mathbf{0}", "𝟎"),
    "reals": Sign("CONSTANT", r"\mathbb{R}", "ℝ", r"\R \RR \Reals reals"),
    "naturals": Sign("CONSTANT", r"\mathbb{N}", "ℕ", r"\N \NN"),
    "integers": Sign("CONSTANT", r"\mathbb{Z}", "ℤ", r"\Z \ZZ"),
    "true": Sign("CONSTANT", r"\mathrm{true}", "true"),
    "false": Sign("CONSTANT", r"\mathrm{false}", "false"),
    "frac": Sign("FRAC", r"\frac", r"\frac", r"\dfrac \tfrac \cfrac \nicefrac \sfrac"),
    "sqrt": Sign("ROOT", r"\sqrt", "√", "sqrt"),
    "sum": Sign("OPERATOR", r"\sum", "∑", "Σ sum Sum"),
    "prod": Sign("OPERATOR", r"\prod", "∏", "prod"),
    "max": Sign("OPERATOR", r"\max", "max", "Max"),
    "min": Sign("OPERATOR", r"\min", "min", "Min"),
    "sup": Sign("OPERATOR", r"\sup", "sup"),
    "inf": Sign("OPERATOR", r"\inf", "inf"),
    "lim": Sign("OPERATOR", r"\lim", "lim"),
    "limsup": Sign("OPERATOR", r"\limsup", "limsup"),
    "liminf": Sign("OPERATOR", r"\liminf", "liminf"),
    "log": Sign("OPERATOR", r"\log", "log", r"\ln ln Log"),
    "exp": Sign("OPERATOR", r"\exp", "exp"),
    "probability": Sign("OPERATOR", r"\Pr", "Pr", r"\mathbb{P} ℙ \Prob Prob"),
    "expectation": Sign("OPERATOR", r"\mathbb{E}", "𝔼", r"\E \EE"),
    "variance": Sign("OPERATOR", r"\operatorname{Var}", "Var", r"\Var var \mathbb{V} 𝕍"),
    "nabla": Sign("OPERATOR", r"\nabla", "∇", "nabla grad"),
    "partial": Sign("NAME", r"\partial", "∂"),
    "norm": Sign("OPERATOR", r"\norm", "norm"),
}

# Opening and closing signs. Bars serve as both, so the reader works out which.
BRACKETS = {
    "round": (Sign("OPEN", "(", "(", r"\lparen"), Sign("CLOSE", ")", ")", r"\rparen")),
    "square": (Sign("OPEN", "[", "[", r"\lbrack"), Sign("CLOSE", "]", "]", r"\rbrack")),
    "curly": (Sign("OPEN", r"\{", "{", r"\lbrace"), Sign("CLOSE", r"\}", "}", r"\rbrace")),
    "angle": (Sign("OPEN", r"\langle", "⟨", "〈"), Sign("CLOSE", r"\rangle", "⟩", "〉")),
    "ceil": (Sign("OPEN", r"\lceil", "⌈"), Sign("CLOSE", r"\rceil", "⌉")),
    "floor": (Sign("OPEN", r"\lfloor", "⌊"), Sign("CLOSE", r"\rfloor", "⌋")),
    "abs": (Sign("BAR", "|", "|", r"\vert \lvert \mid ∣"), Sign("BAR", "|", "|", r"\rvert")),
    "norm": (
        Sign("BAR", r"\|", "‖", r"\Vert \lVert \parallel ∥"),
        Sign("BAR", r"\|", "‖", r"\rVert"),
    ),
}

RELATIONS = {op.name: op for op in ops.RELATIONS}
ENCLOSED = {"abs": ops.ABS, "ceil": ops.CEIL, "floor": ops.FLOOR}
EXTREMA = {"max": ops.MAXIMUM, "min": ops.MINIMUM, "sup": ops.SUPREMUM, "inf": ops.INFIMUM}
RANDOM = {
    "probability": ops.PROBABILITY,
    "expectation": ops.EXPECTATION,
    "variance": analysis.VARIANCE,
}

# Letters with a standard meaning that are not variables.
RESERVED = ("S", "A", "T", "I", "Pi", "e", "E")

ACCENTS = {
    "hat": Sign("ACCENT", r"\hat", "\u0302", r"\widehat"),
    "bar": Sign("ACCENT", r"\bar", "\u0304", "\\overline \u0305"),
    "tilde": Sign("ACCENT", r"\tilde", "\u0303", r"\widetilde"),
}

_SMALL = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega"
)
_CAPITAL = "Gamma Delta Theta Lambda Xi Pi Phi Psi Omega"


def _greek(name: str) -> str:
    case = "CAPITAL" if name[0].isupper() else "SMALL"
    return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('MBD', 'MD')}")


_VARIANTS = {
    "epsilon": r"\varepsilon \eps varepsilon eps ϵ ɛ",
    "phi": r"\varphi ϕ",
    "theta": r"\vartheta",
    "rho": r"\varrho",
    "mu": "µ",
    "Delta": "∆",
}
LETTERS = {
    name: Sign("NAME", "\\" + name, _greek(name), f"{name} {_VARIANTS.get(name, '')}")
    for name in f"{_SMALL} {_CAPITAL}".split()
} | {"ell": Sign("NAME", r"\ell", "ℓ")}

SUPERSCRIPTS = dict(zip("0123456789+−()nikmtjT", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱᵏᵐᵗʲᵀ", strict=True))
SUBSCRIPTS = dict(zip("0123456789+−=()nikmtjsax", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₙᵢₖₘₜⱼₛₐₓ", strict=True))
