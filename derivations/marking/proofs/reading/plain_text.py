"""Finding the mathematics in a text that marks none, as typed into a form."""

import re
from itertools import groupby

from ....syntax.table import LETTERS

_MARKED = re.compile(r"\$|\\[(\[]|\\begin\b")
_SIGN = re.compile(r"[=<>≤≥≠⩽⩾→]|\\(?:[lg]eq?|neq?|to)\b")
_COMMANDS = {
    **{name: name for name in (*LETTERS, "max", "min", "sum", "lim", "log", "ln", "exp", "sup")},
    **{"eps": "epsilon", "inf": "infty", "infty": "infty", "infinity": "infty"},
}
_NAME = re.compile(rf"(?<![A-Za-z\\])(?:{'|'.join(_COMMANDS)})(?![A-Za-z])")
_WORD = re.compile(
    r"\(?(?:[^\W\d_](?:[^\W\d_A-Z]|['’-](?=\w))+|(?:\w\.){2,}|IH|WLOG|QED)[).,:;!?]*"
)
_LABEL = re.compile(r"\(?(?:\d+|[a-z]|[ivx]+)[).:]|[-*•]")
_SCRIPT = re.compile(r"([_^])\(([^()]*)\)")
_SPELLINGS = {"<=>": r"\iff ", "==>": r"\implies ", "->": r"\to ", "!=": r"\ne ", "Rmax": "R_{max}"}


def _is_a_word(tokens: list[str], at: int) -> bool:
    token = tokens[at].strip()
    beside = "".join(x.strip()[-1:] for x in tokens[max(at - 1, 0) : at])
    beside += "".join(x[:1] for x in tokens[at + 1 : at + 2])
    joined = bool(re.search(r"[-+*/=<>≤≥≠]", beside))
    bare = token.strip("().,:;")
    if bare in _COMMANDS:  # "the max", but "max Q(s,a)"
        return not (
            joined or bare in LETTERS or re.match(r"\S*[(|]", "".join(tokens[at + 1 : at + 2]))
        )
    if token in ("a", "A", "I") or (at == 0 and _LABEL.fullmatch(token)):
        return not joined or not token.isalpha()
    return bool(_WORD.fullmatch(token)) or bool(re.fullmatch(r"\d+:|\([a-z]\)[.,]?", token))


def _typeset(formula: str) -> str:
    for typed, meant in _SPELLINGS.items():
        formula = formula.replace(typed, meant)
    formula = _NAME.sub(lambda name: f"\\{_COMMANDS[name[0]]} ", formula)
    return _SCRIPT.sub(r"\1{\2}", formula)


def _marked(run: str, alone: bool) -> str:
    parts = []
    for sentence in re.split(r"(?<=[^.][.;:])\s+", run):
        body = sentence.rstrip(" .,;:") if not sentence.rstrip().endswith("...") else sentence
        fence = "$$" if alone and _SIGN.search(body) else "$"
        parts.append(f"{fence}{_typeset(body)}{fence}{sentence[len(body) :]}" if body else sentence)
    return " ".join(parts)


def with_formulas_marked(text: str) -> str:
    """Each line keeps its number. A text that marks any formula is left as it is."""
    if _MARKED.search(text):
        return text
    lines = []
    for line in text.split("\n"):
        tokens = re.findall(r"\S+\s*", line)
        runs = [
            (is_word, "".join(tokens[at] for at in places))
            for is_word, places in groupby(range(len(tokens)), lambda at: _is_a_word(tokens, at))  # noqa: B023
        ]
        lines.append("".join(run if word else _marked(run, not runs[1:]) for word, run in runs))
    return "\n".join(lines)
