"""Other ways to write the model and its values, as patterns that turn them into ours."""

from __future__ import annotations

import re

from .spelling import LETTER, SCRIPT, replaced

Rewritings = list[tuple[str, str]]
BAR = r" ?(?:\||\\mid) ?"
_STATE, ACTION = r"s'*", r"(?:a'*|\\pi[^()]*\(s'*\))"
OF_POLICY = r"[_^]\{?(?:\*|(?:\\hat )?\\pi|\\mu)"
COUNTER = r"(?:[ktinjm]|\\ell)"
_MODEL = r"((?:\\hat )?)"
# Other ways to write an entry of the model.
_ENTRIES = [
    (rf"(?:\\mathbb\{{P\}}|\\Pr|T)(?=\((?:{_STATE}|\\cdot){BAR}{_STATE},)", "P"),
    (rf"{_MODEL}[PpT]\(({_STATE}),({ACTION}),({_STATE})\)", r"\1P(\4|\2,\3)"),
    (r"[Pp](?:_\{s ?,?s'\}\^a|\^a_\{s ?,?s'\}|_\{s ?,?a\}\(s'\)|_\{s ?,?s'\}\(a\))", "P(s'|s,a)"),
    (r"[Pp]_\{s ?,?a\}", r"P(\\cdot|s,a)"),
    (rf"{_MODEL}[Pp][_^](a|\{{a'\}})\(({_STATE}),({_STATE})\)", r"\1P(\4|\3,\2)"),
    (rf"{_MODEL}P[_^](a|\{{a'\}})\(({_STATE})\)", r"\1P(\\cdot|\3,\2)"),
    (rf"{_MODEL}[Rr][_^](a|\{{a'\}})\(({_STATE})\)", r"\1r(\3,\2)"),
    (r"[Rr](?:_s\^a|\^a_s|_\{s ?,?a\})", "r(s,a)"),
    (
        r"\\mathbb\{E\}_\{s'(?: ?\\sim [Pp]|" + BAR + r"s,a)\}",
        r"\\mathbb{E}_{s'\\sim P(\\cdot|s,a)}",
    ),
    (r"(?<=\\mathbb\{E\}_\{a \\sim \\pi)\}", r"(\\cdot|s)}"),
    (rf"[Rr]\(({_STATE}),({ACTION}),({_STATE})\)", r"r_{next}(\3|\1,\2)"),
    (r"[Rr](?:_\{s ?,?s'\}\^a|\^a_\{s ?,?s'\})", "r_{next}(s'|s,a)"),
    (r"\(1-\\gamma (?=(?:\\hat )?P(?![(\[]))", r"(I-\\gamma "),
    (r"r_\{\\max\}", r"R_{\\max}"),
    (r"\\mathbb\{P\}(?=(?:[_^]\{?\\pi\}?)? ?[VQ])", "P"),
    (r"(?<=\\in) *A(?:\(s'*\)|_s)", " A"),
    (r"(?<=\\rVert)_\{\\max\}|(?<=\\\|)_\{\\max\}", r"_\\infty"),
    (rf"(Q(?:[_^]{SCRIPT})*)\(({_STATE}),(\\pi'*|\\hat \\pi|\\pi\^\*)\)", r"\1(\2,\3(\2))"),
    (rf"([VQJUWvqruwxdh](?:[_^]{SCRIPT})*)\((\d)(?=[,)])", r"\1(s_\2"),
    (r"\\pi\^\+", r"\\pi_{plus}"),
    (r"H_\{\\gamma,\\(?:epsilon|delta)\}", "H_{eff}"),
    (r"([TBL])\^\{\(([kn])\)\}", r"\1^\2 "),
]
_NEXT = r"\\mathbb{E}_{s'\\sim P(\\cdot|s,a)}"
_ONE_STEP = (
    rf"\\mathbb\{{E\}}(?:_\\pi)? ?\[[Rr]_(?:\{{t\+1\}}|t) ?\+(?P<value>\\gamma [^\[\]|GR]*?)"
    rf"\([Ss]_\{{t\+1\}}(?P<action>,a')?\){BAR}[Ss]_t ?= ?s"
)
_BACKED_UP = r"(r(s,a)+\\sum_{s'}P(s'|s,a)\g<value>(s'\g<action>))"
# Expectations over one step. The mean reward can stand for a reward that is only added.
_EXPECTATIONS = [
    (r"(?<=\(s,a\)\+\\gamma )\\mathbb\{E\}_\{s'\}", _NEXT),
    (rf"{_ONE_STEP},[Aa]_t ?= ?a\]", _BACKED_UP),
    (rf"(?=\\mathbb\{{E\}}_\\pi){_ONE_STEP}\]", rf"\\sum_a \\pi(a|s){_BACKED_UP}"),
    (
        rf"\\sum_(?:\{{s',r\}}|\{{r,s'\}}|\{{s'(?: ?\\in S)?\}} ?\\sum_(?:r|\{{r \\in R\}})) ?"
        rf"[pP]\(s',r{BAR}s,({ACTION})\) ?([(\[])r\+(?=\\gamma)",
        r"\\sum_{s'}P(s'|s,\1)\2r(s,\1)+",
    ),
    (rf"\\mathbb\{{E\}}(?:_\{{s'\}})? ?\[([^\[\]|]*s'[^\[\]|]*?){BAR}s,a\]", _NEXT + r"[\1]"),
]


def has(pattern: str, text: str) -> bool:
    """Whether the pattern is in the formulas, other than within the name of a command."""
    return replaced(pattern, "\0", text) != text


def _states_and_discount(text: str, prose: str) -> Rewritings:
    found = []
    if not has("s", text) and re.search(r"\(x,[au]\)|\|x,(?:[au]\)|\\pi)", text):
        found += [("x", " s"), ("X", " S")] + [("y", " s'")] * ("x'" not in text)
    elif not has("s", text) and re.search(r"[pP](?:_\{i,?j\}|\(j ?(?:\||\\mid) ?i,)", text):
        found += [
            (r"\\sum_\{j ?= ?1\}\^[nN]", r"\\sum_j "),
            (r"[pP]_\{i,?j\}\(([^()]*(?:\(i\))?)\)", r"P(j|i,\1)"),
        ]
        found += [(r"\\mathbb\{R\}\^[nN]", r"\\mathbb{R}^S")]
        found += [(r"_j", "_{j}"), ("i", " s"), ("j", " s'"), ("X", " S")]
    elif "s'" not in text and (after := re.search(rf"[pP]\(([jy]){BAR}s,", text)):
        found += [(f"_{after[1]}", "_{s'}"), (after[1], " s'")]
    if not has("a", text) and re.search(r"[(|][sxi],u[,)]", text):
        found += [("u", " a"), ("U", " A")]
    letter = r"\$(?:0 ?(?:<|\\leq?) ?)?(\\(?:alpha|beta|lambda|rho))(?![_(a-z])"
    named = re.search(
        rf"discount(?:ing)?(?: factor| rate)?(?: is| by| of)?,? {letter}", prose, re.I
    )
    named = named or re.search(rf"{letter}[^$]*\$ (?:\w+ ){{1,3}}discount", prose)
    named = named or re.search(
        r"\+(\\(?:alpha|beta|lambda)) (?:\\sum_\S+(?: ?\\in S\})? ?)?[pP][(_^]", text
    )
    if named and r"\gamma" not in text:
        found.append((re.escape(named[1]), r"\\gamma"))
    return [*found, (r" (?=[_^')\](,}|])|(?<=[_^(\[{,|]) ", "")] if found else []


def _model_letters(text: str, prose: str) -> Rewritings:
    found = [*_EXPECTATIONS, *_ENTRIES]
    if has(rf"p\((?:{_STATE}|\\cdot){BAR}{_STATE},", text):
        found.append((r"p(?=\((?:s|\\cdot)|[_^]\{?\\pi)", "P"))
    if has(rf"R(?:\(s'*,{ACTION}\)|[_^]\{{?\\pi)", text) and not has(r"r\(s,a\)", text):
        found.append((r"R(?![_^](?:\{\\max|\{?[ktT0-9S|]))", "r"))
    cost = next((c for c in "cgC" if has(rf"{c}\(s,a(?:,s')?\)", text)), None)
    if cost and "cost" in prose.lower() and not has(r"[rR]\(s,a\)", text):
        found += [("r", r" \\kappa ")] * (r"\kappa" not in text)
        found += [(rf"{cost}_\{{\\max\}}", r"R_{\\max}"), (rf"{cost}(?![_^]\{{?[0-9])", "r")]
        found += _ENTRIES
    return found


def _iterates(text: str, _: str) -> Rewritings:
    """V^{(k)} and π^{t+1} are V_k and π_{t+1}."""
    found = [(rf"({LETTER})\^\{{\(({COUNTER}(?:[+-]\d)?|\d)\)\}}", r"\1_{\2}")]
    for letter in ("V", "Q", "v", "q", "J", r"\\pi", r"\\mu"):
        if has(rf"(?<![_^]){letter}\^\{{?{COUNTER}(?![A-Za-z])", text):
            found.append(
                (rf"(?<![_^])({letter})\^(\{{{COUNTER}[-+\djm]+\}}|{COUNTER}|[01])", r"\1_\2")
            )
    return [*found, (rf"_\{{({COUNTER}|\d)\}}", r"_\1 "), (r" (?=[_^')\](,}|])", "")]


def _models(text: str, _: str) -> Rewritings:
    r"""V^π_M is V^π, as is v_γ^π if there is one discount, and V^π_{\hat M} has a hat."""
    symbol = rf"(?P<letter>[VQvqTP]|\\pi)(?P<above>\^{SCRIPT})?"
    if has(r"v_\\gamma\^", text) and not re.search(
        r"\\gamma['_]|\\(?:tilde|hat|bar) \\gamma", text
    ):
        return [(r"v_\\gamma(?=\^)", "v")]
    if not has(rf"[VQvq](?:\^{SCRIPT}_(?:M|\{{\\hat M\}})|_(?:M|\{{\\hat M\}})\^)", text):
        return []
    return [
        (r"\\pi(?:\^\*_\{\\hat M\}|_\{\\hat M\}\^\*)", r"{\\hat \\pi^*}"),
        (r"\^\{\{(\\hat \\pi\^\*)\}\}", r"^{\1}"),
        (r"_M", " "),
        (r" (?=[_^(])", ""),
        (rf"{symbol}_\{{\\hat M\}}", r"\\hat \g<letter>\g<above>"),
    ]


def _chain(text: str, _: str) -> Rewritings:
    """Where no action is ever written, P and r are those of one policy."""
    of_states = has(r"P\(s,s'\)|P\(s'(?:\||\\mid) ?s\)|I-\\gamma P(?![_^])", text)
    if not of_states or has(r"[aQq]|[VvJ]\^\*|P[_^]\{?\\(?:pi|mu)", text):
        return []
    return [(r"P(?![_A-Za-z])", r"P_\\pi "), (r"[rR](?![_^])", r"r_\\pi "), (r" (?=[\^(])", "")]


def _reused_letters(text: str, prose: str) -> Rewritings:
    """T as a number of rounds, R as the largest reward, and d as the only name of a policy."""
    found = []
    spare = next((letter for letter in "KHL" if not has(letter, text)), None)
    if spare and re.search(r"\\gamma\^\{?T|\\sum_\{[^{}]*\}\^\{?T", text):
        count = r"(?:(?<=\\gamma\^)|(?<=\}\^)|(?<![\^(]))T(?= ?(?:$|[-+})\n]|\\l(?:og|n)\b))"
        found += [(r"(?<=\\gamma\^)T|(?<=[VQvq]_)T|(?<=\\pi_)T", spare), (count, spare)]
    bounds = r"(?i)rewards?\b[^.]{0,60}(?:\[0, ?R\]|(?:at most|bounded by|between \S+ and) \$R\$)"
    if re.search(bounds, prose) and not has(r"R[_^(]", text):
        found.append((r"R(?![_^(])", r" R_{\\max} "))
    if has("P_d", text) and has("r_d", text) and not re.search(r"\\pi|d\(s,a", text):
        found += [(r"(?<=_)d(?![A-Za-z'])", r"\\pi "), ("d", r" \\pi "), (r" (?=[_^'(])", "")]
    return found


def _maxima(text: str, _: str) -> Rewritings:
    """V_Q for the best value of any table, and the backup as a maximum over policies."""
    found = [
        (
            r"(\\max_\\pi) *(?:\\\{|[(\[]) ?r_\\pi *\+\\gamma P_\\pi +([Vv]) ?(?:\\\}|[)\]])",
            r"\1 T_\\pi \2",
        )
    ]
    if re.search(r"V_([Qf])\(s\) ?(?::?=|\\[a-z]+) ?\\max_(?:a|\{a[^{}]*\}) ?\1\(s,a\)", text):
        table = r"(?:\\hat )?[Qfg](?:'|\^\*|_\w|_\{[^{}]*\})*"
        found.append((rf"V_(?:\{{({table})\}}|([Qfg]))", r"(\\max_a \1\2)"))
    return found


def _policy_operator(text: str, _: str) -> Rewritings:
    """Where one policy is studied, its operator may go without the π."""
    own = re.search(r"([TBLF]) ?([VvJ]) ?(?::?=|\\[a-z]+) ?r[_^]\\pi ?\+\\gamma P[_^]\\pi \2", text)
    if not own or has(rf"{own[1]}[_^]\{{?(?:\*|\\pi)|\\max_", text):
        return []
    return [(rf"{own[1]}\^(?!\{{?\\top)", r"(T^\\pi)^"), (rf"{own[1]}(?![_^])", r"T^\\pi ")]


def _constants(text: str, prose: str) -> Rewritings:
    r"""The vector of ones as e, and letters such as \mathbb{A} that the document defines."""
    defined = re.findall(r"(?m)^\\mathbb\{([ABDFGHJKLM])\} ?:?=", text)
    found = [(rf"\\mathbb\{{{letter}\}}", f" {letter}_{{bb}} ") for letter in defined]
    # v^+ is the next v, and no positive part, if it is defined otherwise than as a maximum.
    updated = re.findall(r"(?m)^([A-Za-z])\^\{?\+\}? ?(?::?=|\\[a-z]*eq)(?!.*\\max ?[(\\])", text)
    found += [(rf"{letter}\^(?:\+|\{{\+\}})", f"{letter}_{{plus}}") for letter in updated]
    ones = r"(?:ones|unit vector|all (?:\w+ ){0,3}\$?(?:1|one))"
    if re.search(rf"\$e\$[^.$]{{0,60}}{ones}|{ones}[^.$]{{0,30}}\$e\$", prose):
        found.append((r"(?<!n)e(?![_^x])", r" \\mathbf{1} "))
    return found


FINDERS = (
    _states_and_discount, _models, _model_letters, _reused_letters, _maxima, _chain,
    _policy_operator, _iterates, _constants,
)  # fmt: skip
