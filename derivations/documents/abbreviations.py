"""What authors leave for the reader to complete: an ellipsis, and the reach of a maximum."""

from __future__ import annotations

import re

from .spelling import BRACKETED, SCRIPT

_DOTS = re.compile(r"\\[lc]?dots[bc]?|\.\.\.|…")
_POWER = re.compile(
    rf"(?P<base>\({BRACKETED}\)|(?:\\hat )?(?:\\[a-z]+|[A-Za-z])(?:_{SCRIPT})?)"
    rf"\^(?P<count>{SCRIPT})"
)
_BACKUP = re.compile(rf"(\\(?:arg)?(?:max|min)_{SCRIPT}) ?(?=(?:\\hat )?r\(s'*,a'*\)\+\\gamma)")
_OPENS, _CLOSES = ("(", "[", "{", r"\langle"), (")", "]", "}", r"\rangle")
_TOKEN = re.compile(r"\\[A-Za-z]+|\\?.")


def _terms(text: str, start: int) -> tuple[list[str], int]:
    """The summands from `start` to a minus or a closing bracket, and the place of that."""
    terms, depth = [""], 0
    for token in _TOKEN.finditer(text, start):
        sign = token[0].replace("\\{", "{").replace("\\}", "}")
        depth += (sign in _OPENS) - (sign in _CLOSES)
        bar = sign in (r"\rvert", r"\rVert", r"\right", r"\|", "|")
        if depth < 0 or (not depth and (sign in ("-", ",") or bar)):
            return terms, token.start()
        if sign == "+" and not depth:
            terms.append("")
        else:
            terms[-1] += token[0]
    return terms, len(text)


def with_whole_backups(text: str) -> str:
    r"""In `\max_a r(s,a) + \gamma x`, the maximum is of both terms."""
    for found in reversed(list(_BACKUP.finditer(text))):
        terms, _ = _terms(text, found.end())
        body = "+".join(terms[:2])
        if re.search(r"[,|]a'*\)", terms[1]) and not re.match(
            r"\\gamma ?\\m(ax|in)_\{?a(?!')", terms[1]
        ):
            text = f"{text[: found.end()]}[{body}]{text[found.end() + len(body) :]}"
    return text


def with_sums(text: str) -> str:
    r"""`1+\gamma+\dots+\gamma^n` as a sum, if the terms shown fit one pattern of powers."""
    dots = _DOTS.search(text)
    index = next(
        (letter for letter in "itn" if not re.search(rf"(?<![a-z\\]){letter}\b", text)), ""
    )
    if not (dots and index):
        return text
    for start in [0, *(found.end() for found in re.finditer(r"[(\[+-]", text[: dots.start()]))]:
        terms, end = _terms(text, start)
        at = next((at for at, term in enumerate(terms) if _DOTS.fullmatch(term.strip())), 0)
        added = at > 1 and not text[:start].endswith("-")
        if added and (whole := _sum(terms[:at], terms[at + 1 : at + 2], index)):
            rest = "".join(f"+{term}" for term in terms[at + 2 :])
            return f"{text[:start]}({whole}){rest}{with_sums(text[end:])}"
    return text


def _sum(shown: list[str], last: list[str], index: str) -> str:
    model = (last or shown)[-1]
    counts = {found["count"] for found in _POWER.finditer(model)} - {r"\pi", "*"}
    if len(counts) != 1:
        return ""
    (count,) = counts

    def term(power: int | str) -> str:
        def raised(found: re.Match[str]) -> str:
            if found["count"] != count:
                return found[0]
            return {0: "", 1: found["base"] + " "}.get(power, f"{found['base']}^{power} ")  # type: ignore[arg-type]

        return _POWER.sub(raised, model)

    def bare(written: str) -> str:
        return re.sub(r"[ ()]|\\cdot|^[1I]$", "", written.strip())

    for first in range(3):
        if all(bare(x) == bare(term(first + at)) for at, x in enumerate(shown)):
            end = count if last else r"\infty"
            return rf"\sum_{{{index}={first}}}^{end} {term(index)}"
    return ""
