"""Taking labels, colours, braces and overlays off a formula.

Words become one token of the kind `words`. What stands over a sign becomes one of the kind
`over`, just before the sign.
"""

from __future__ import annotations

import re

from .marks import is_sign
from .spacing import with_gaps
from .tokens import Stream, Token, written


def _macros(names: str) -> set[str]:
    return {"\\" + name for name in names.split()}


_DROPPED = _macros(
    "nonumber notag qedhere qed pause displaystyle textstyle scriptstyle limits nolimits "
    "allowbreak displaybreak small footnotesize scriptsize tiny large Large normalsize relax "
    "xspace protect hfill mathstrut strut hline blacksquare square Box checkmark nobreak "
    "LARGE huge Huge IEEEnonumber IEEEyesnumber numberthis"
)
_DROPPED_WITH_ARGUMENT = _macros(
    "label tag color phantom hphantom vphantom vspace footnote marginnote tikzmark noalign"
)
_REFERENCES = _macros("ref eqref cref Cref autoref cite")
# The last argument is the content; the number says how many come before it.
_WRAPPERS = dict.fromkeys(
    _macros(
        "boxed Aboxed lefteqn ensuremath mathclap mathllap mathrlap smash cancel bcancel xcancel "
        "alert only uncover visible mathrel mathbin underbrace overbrace underbracket overbracket "
        "shoveleft shoveright bbox structure action mathord mathinner fbox displaylines eqalign"
    ),
    0,
)
_WRAPPERS |= dict.fromkeys(_macros("textcolor mathcolor colorbox cancelto scalebox raisebox"), 1)
_WRAPPERS |= dict.fromkeys(_macros("class cssId htmlClass"), 1)
_WRAPPERS |= dict.fromkeys(_macros("resizebox fcolorbox"), 2)
_ALSO_LETTERS = _macros("action class structure")  # as authors often define them
_TEXT = _macros("text textrm textit textbf textsf textnormal textup mbox hbox emph")
_BREAKS = _macros("intertext shortintertext")
_OVERLAYS = _macros("onslide mode")  # which may have a group after them, or not
_UPRIGHT = _macros("mathrm mathit mathsf operatorname mathop")
_FONTS = _macros("mathbb mathcal mathbf mathscr mathfrak")
_NAMED = re.compile(r"(?:arg ?)?(?:max|min|sup|inf)|arg|lim(?: ?sup| ?inf)?|log|exp|ln")
_LINKING = re.compile(r"s\. ?t\.?|subject to|such that|if|and|where|for(?: all)?|otherwise")
_OVERLAY = re.compile(r"<(?:[-+\d,.|:@() ]|presentation|article|beamer|handout|trans|all|alert)+>")
# Words that authors leave in italics, after a gap or a comma.
_BARE = re.compile(r"s\. ?t\.|a\.s\.|i\.e\.|(?:where|if|and|for(?:[ \\~]*all)?)(?=[ \\~])")
_SIZES = re.compile(r"\\(?:left|right|[Bb]igg?[lr]?)")
_ANGLES = {"<": r"\langle", ">": r"\rangle"}
_OPERATORS = re.compile(
    r"\\(?:max|min|sup|inf|lim|sum|mathbb|mathrm|mathbf|operatorname|arg|mathop|E\b)|E$"
    r"|\\(?:text[a-z]*|mbox)\{(?: ?arg|max|min|sup|inf|lim|E\})|arg|max|min|\\(?:prod|Pr|rm)"
)
_DEFINES = re.compile(r"def|Delta|triangle|Δ", re.IGNORECASE)
_SIGNS = ("=", "<", ">", r"\le", r"\leq", r"\ge", r"\geq", "≤", "≥", "+", "-")
_GAPS = ("&", ",", "~", "\\ ", *_macros(r"\ quad qquad , ;"))
_WORD = re.compile(r"[^\W\d_]{2}")


def plain_words(tokens: list[Token]) -> str:
    return written(token for token in tokens if token.kind not in ("open", "close"))


def undecorated(tokens: list[Token]) -> list[Token]:
    stream = Stream(with_gaps([token for token in tokens if token.kind != "comment"]))
    kept: list[Token] = []
    while (token := stream.take()) is not None:
        name = token.text if token.kind == "macro" else ""
        last = next((t for t in reversed(kept[-3:]) if t.kind != "space"), None)
        script = last is not None and last.text in ("^", "_")
        if name in _DROPPED:
            stream.takes_match(_OVERLAY)
        elif name in _OVERLAYS:
            stream.takes_match(_OVERLAY)
            stream.push(stream.until("}") if stream.takes("{") else [])
        elif name in (r"\alt", r"\mathchoice"):
            stream.takes_match(_OVERLAY)
            choices = [stream.argument() for _ in range(2 if name == r"\alt" else 4)]
            stream.push(choices[0])
        elif name in _FONTS and (letter := stream.peek()) and letter.kind in ("space", "char"):
            kept.append(token)
            stream.push(_braced(stream.argument(), token))
        elif name in _UPRIGHT and not script and (letter := stream.peek()) and letter.text != "*":
            kept += _upright(token, stream)
        elif token.kind == "char" and (words := _bare_words(token, last, stream)):
            kept.append(token.becomes("words", " " + words))
        elif token.text in _ANGLES and last is not None and _SIZES.fullmatch(last.text):
            kept.append(token.becomes("macro", _ANGLES[token.text]))
        elif token.text in ("^", "_") and last and is_sign(last.text) and _remark_follows(stream):
            over = token.becomes("over", plain_words(stream.argument()))
            kept.insert(len(kept) - 1 - (kept[-1] is not last), over)
        elif name in (r"\forall", r"\exists") and stream.takes("_"):
            stream.push([token, *stream.argument(), token.becomes("char", ":")])
        elif name == r"\buildrel":
            stream.push(
                [token.becomes("macro", r"\overset"), *_braced(stream.until(r"\over"), token)]
            )
        elif name in (r"\eqno", r"\leqno"):
            stream.until(")") if stream.takes("(") else stream.argument()
        elif name in _DROPPED_WITH_ARGUMENT:
            stream.takes_match(_OVERLAY)
            stream.takes("*"), stream.optional(), stream.argument()
            if name == r"\color" and stream.takes("{"):  # often written as if it took the group
                content = stream.until("}")
                stream.push(_braced(content, token) if script else content)
        elif name in _REFERENCES:
            kept.append(token.becomes("words", f"({plain_words(stream.argument())})"))
        elif name in _WRAPPERS and not (name in _ALSO_LETTERS and _is_bare(stream)):
            content = _content(token, stream)
            stream.push(_braced(content, token) if script else content)
        elif name in (r"\stackrel", r"\overset", r"\underset"):
            kept += _stacked(token, stream)
        elif name == r"\substack":
            rows = stream.argument()
            stream.push([t.becomes("char", ",") if t.text == r"\\" else t for t in rows])
        elif name in _TEXT and not script:
            kept += _text(token, stream)
        elif name in _BREAKS:
            row = token.becomes("macro", r"\\")
            kept += [row, token.becomes("words", " " + plain_words(stream.argument())), row]
        elif name == r"\\":
            stream.takes("*")
            if (length := stream.optional()) and not re.fullmatch(
                r"[-\d. ]+([a-z]{2}|\\[a-z]+)", written(length)
            ):
                stream.push([token.becomes("char", "["), *length, token.becomes("char", "]")])
            kept.append(token)
        elif token.kind == "open" and not script and _is_only_for_looks(stream, last):
            stream.push(stream.until("}"))
        elif token.text == "=" and last and last.text == ":" and kept[-1].kind == "space":
            kept[-1] = token  # `: =`, as tools for recognising formulas write it
        elif token.text == "。":
            kept.append(token.becomes("char", "."))
        elif token.kind != "math":
            kept.append(token.becomes("space", " ") if token.kind == "par" else token)
    return kept


def _letters(tokens: list[Token]) -> str:
    """The words, without the switches of font and the spacing."""
    return " ".join(re.sub(r"\\(?:rm|it|sf|[,;:! ])(?![a-z])|~", " ", plain_words(tokens)).split())


def _text(token: Token, stream: Stream) -> list[Token]:
    words = stream.argument()
    text = plain_words(words)
    if re.fullmatch(
        r"\\ensuremath[^=]*|\$\\math[a-z]+ ?\w\$", text
    ):  # a symbol, boxed for its size
        stream.push(words)
        return []
    if _NAMED.fullmatch(name := _letters(words)):
        return [token.becomes("char", rf"\text{{{name.replace(' ', '')}}}")]
    return [token.becomes("words", " " * (words[:1] != [] and words[0].kind == "space") + text)]


def _upright(token: Token, stream: Stream) -> list[Token]:
    content = stream.argument()
    words = _letters(content)
    if _LINKING.fullmatch(words):
        return [token.becomes("words", " " + words)]
    if token.text != r"\mathop":
        stream.push(_braced(content, token))
        return [token]
    if re.fullmatch("[A-Za-z ]{2,}", words):
        return [token.becomes("char", rf"\operatorname{{{words.replace(' ', '')}}}")]
    stream.push(content)
    return []


def _bare_words(first: Token, last: Token | None, stream: Stream) -> str:
    if first.text not in "saiwf" or not (last is None or last.text in _GAPS):
        return ""
    stream.push([first])
    found = stream.takes_match(_BARE)
    if found is None:
        stream.take()
    return re.sub(r"[ \\~]*all", " all", found[0]).replace(". ", ".") if found else ""


def _remark_follows(stream: Stream) -> bool:
    r"""On a sign, `^{(a)}` gives a reason, whereas `_P` makes another relation of it."""
    script = stream.argument()
    stream.push(_braced(script, script[0]) if script else [])
    return bool(script) and (script[0].text == "(" or script[0].text in _TEXT | _REFERENCES)


def _is_bare(stream: Stream) -> bool:
    following = stream.peek()
    return following is None or following.text not in ("{", "<")


def _braced(tokens: list[Token], at: Token) -> list[Token]:
    return [at.becomes("open", "{"), *tokens, at.becomes("close", "}")]


def _content(wrapper: Token, stream: Stream) -> list[Token]:
    stream.takes_match(_OVERLAY)
    stream.optional()
    for _ in range(_WRAPPERS[wrapper.text]):
        stream.argument()
    content = stream.argument()
    if "brac" in wrapper.text and stream.takes("_" if "under" in wrapper.text else "^"):
        caption = stream.argument()
        if caption and caption[-1].text in _TEXT:
            stream.argument()
    return content


def _stacked(token: Token, stream: Stream) -> list[Token]:
    over, base = stream.argument(), stream.argument()
    if token.text == r"\underset" and _OPERATORS.match(written(base)):
        stream.push([*base, token.becomes("char", "_"), *_braced(over, token)])
        return []
    words = plain_words([t for t in over if t.text not in _TEXT])
    if written(base) == "=" and _DEFINES.search(words) and not re.search(r"ref|\d|of", words):
        return [base[0].becomes("macro", r"\coloneqq")]
    sign = written(base)
    if not (_WORD.match(sign.lstrip("\\")) or sign in _SIGNS or is_sign(sign)):
        return [token, *_braced(over, token), *_braced(base, token)]
    stream.push(base)
    return [token.becomes("over", words)]


def _is_only_for_looks(stream: Stream, last: Token | None) -> bool:
    r"""Whether the group just opened is `{}`, `{=}` or `{\color{red} x}`, and no argument."""
    if last is not None and (last.kind == "close" or _takes_argument(last)):
        return False
    ahead = [token for _ in range(2) if (token := stream.take())]
    stream.push(ahead)
    texts = [token.text for token in ahead]
    lone_sign = len(texts) == 2 and texts[0] in _SIGNS and texts[1] == "}"
    return lone_sign or texts[:1] in (["}"], [r"\color"], [r"\displaystyle"])


def _takes_argument(token: Token) -> bool:
    return (
        re.fullmatch(r"\\(.?frac|sqrt|(wide)?(hat|tilde)|bar|math.*|norm|abs)", token.text)
        is not None
    )
