r"""Symbols that a document defines for every policy, such as `d^\pi` and `J(\pi)`."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from ..syntax import ReadError
from .spelling import LETTER, SCRIPT

_POLICY = rf"(?:\\(?:hat|bar|tilde) )?\\pi(?:'|\^\*|_{SCRIPT})*"
_PLAIN = r"\\pi(?![A-Za-z'_]|\^[*{])"
_DEFINED = re.compile(
    rf"(?P<letter>{LETTER})(?P<how>[_^]\\pi|\(\\pi\))(?P<below>_\\(?:mu|nu|rho))?"
    r"(?:\((?P<at>s|s,a)\))?"
    r"|(?P<values>[Vv])\^\\pi\((?P<weights>\\(?:mu|nu|rho)|d_0)\)"
)
_OCCUPANCY = re.compile(
    r"(?P<scale>\(1-\\gamma\))? ?\\sum_(?:\{t ?= ?0\}\^\{?\\infty\}?|\{t ?\\geq? ?0\})"
    r" ?\\gamma\^t ?"
    r"(?:\\Pr|\\mathbb\{P\}|P)(?:[_^]\\pi)?[(\[][sS]_t ?= ?s(?P<action>,[aA]_t ?= ?a)? ?"
    r"(?:\||\\mid|;) ?(?:\\pi,)?[sS]_0 ?\\sim ?"
    r"(?P<start>\\(?:mu|nu|rho)|d_0)(?:,\\pi)? ?[)\]]"
)
_START = r"(?P<start>\\(?:mu|nu|rho)|d_0)"
_VISITS = re.compile(  # the same series, in matrices
    r"(?P<scale>\(1-\\gamma\))? ?\\sum_\{t ?= ?0\}\^\{?\\infty\}? ?\\gamma\^t ?(?P<action>)"
    rf"(?:\(P_\\pi\^\\top\)\^t ?|(?=\S+\^\\top P_\\pi\^t$)){_START}(?:\^\\top P_\\pi\^t)?"
)
_STANDARD = {*"VQAPTrvq", r"\Pi"}
_UNDEFINED = re.compile(rf"(?:J|\\eta|\\rho)\({_POLICY}\)")


@dataclass
class Families:
    bodies: dict[str, str] = field(default_factory=dict)  # by the pattern of a use

    @staticmethod
    def pattern(left: str) -> str:
        """That of the uses of the symbol which this side would define, if there is one."""
        found = _DEFINED.fullmatch(left)
        if found is None or found["letter"] in _STANDARD:
            return ""
        script = rf"(?:\{{(?P<braced>{_POLICY}) ?\}}|(?P<bare>\\pi(?![A-Za-z])))"
        if found["values"]:
            return rf"{found['values']}\^{script}\({re.escape(found['weights'])}\)"
        called = rf"\((?P<braced>{_POLICY}) ?(?P<bare>)\)"
        how = called if found["how"][0] == "(" else re.escape(found["how"][0]) + script
        return re.escape(found["letter"]) + how + re.escape(found["below"] or "")

    def definition(self, left: str, right: str) -> dict[str, str]:
        """The bodies that a formula for a new symbol would add, the whole symbol's last."""
        found, pattern = _DEFINED.fullmatch(left), self.pattern(left)
        if visits := _OCCUPANCY.fullmatch(right) or _VISITS.fullmatch(right):
            states = rf"{visits['scale'] or ''}{visits['start']}^\top(I-\gamma \Pi^\pi P)^{{-1}}"
            pairs = rf"({states})^\top \Pi^\pi"
            return {
                rf"{pattern}(?=\(s'*,)": pairs,
                rf"{pattern}(?=\(s'*\))": states,
                pattern: pairs if visits["action"] else states,
            }
        at, right = found and found["at"], self.expanded(right)
        return {pattern: rf"({at}) \mapsto {right}" if at else right}

    def expanded(self, text: str) -> str:
        for pattern, body in self.bodies.items():

            def written_out(use: re.Match[str], body: str = body) -> str:
                return f"({_for_policy(body, use['braced'] or use['bare'])})"

            text = re.sub(rf"(?<![A-Za-z_^]){pattern}", written_out, text)
        if found := _UNDEFINED.search(text):
            raise ReadError(f"no formula that could be read defines {found[0]}")
        return text


def _for_policy(body: str, policy: str) -> str:
    return re.sub(
        rf"([_^]?){_PLAIN}",
        lambda found: f"{found[1]}{{{policy}}}" if found[1] else policy,
        body,
    )
