"""An author's macros: their definitions, and their expansion."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

from .marks import is_sign
from .packages import BODIES, DERIVATIVES
from .pieces import DocumentError
from .tokens import Source, Stream, Token, tokenise, written

MAX_DEPTH = 60  # of macros that call macros
MAX_TOKENS = 2_000_000  # that all the calls in a document produce
MAX_TOKENS_OF_CALL = 20_000

_COMMANDS = (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand")
_DEFS = (r"\def", r"\gdef", r"\edef", r"\xdef")
_DOCUMENT_COMMANDS = (r"\NewDocumentCommand", r"\RenewDocumentCommand", r"\DeclareDocumentCommand")
# An author's own version of one of these changes its look, and never what it means.
_KEPT = re.compile(
    r"\\(?:(?:sub)*section|chapter|paragraph|item|label|eqref|ref|qedhere|left|right)"
)
_PROGRAM = re.compile(
    r"\\(?:if(?!f$).*|If[A-Z].*|.*@.*|csname|expandafter|futurelet|mathpalette|ooalign|setbox"
    r"|widthof|heightof)"
)


class Macro(NamedTuple):
    body: list[Token]
    arity: int = 0
    default: list[Token] | None = None  # of a first argument that is optional
    sized: bool = False  # a star or a size may follow its name


def _made(latex: str) -> list[Token]:
    return list(tokenise(Source("", latex)))


@cache
def _standard(name: str) -> Macro:
    body = BODIES[name]
    return Macro(_made(body), len(set(re.findall(r"#\d", body))), sized="#" in body)


def _in_math_mode(body: list[Token]) -> list[Token]:
    r"""The body with the branch that `\ifmmode` takes in a formula."""
    texts = [token.text for token in body]
    if [text for text in texts if _PROGRAM.fullmatch(text)] != [r"\ifmmode"]:
        return body
    start = texts.index(r"\ifmmode")
    ends = [at for at in range(start, len(texts)) if texts[at] in (r"\else", r"\fi")]
    return body[:start] + body[start + 1 : ends[0]] + body[ends[-1] + 1 :] if ends else body


def _drawn_sign(macro: Macro) -> Macro | None:
    """Low-level TeX that is handed one sign, as in `{=}`, draws it with its argument above."""
    body = [token.text for token in macro.body]
    groups = zip(body, body[1:], body[2:], strict=False)
    signs = [text for left, text, right in groups if left + right == "{}" and is_sign(text)]
    if len(signs) != 1:
        return None
    over = f"#{macro.arity}" if macro.arity else ""
    return macro._replace(body=_made(rf"\overset{{{over}}}{{{signs[0]}}}"))


class Macros:
    def __init__(self) -> None:
        self.defined: dict[str, Macro] = {}
        self.theorems: dict[str, str] = {}  # the kind of each environment that \newtheorem made
        self._produced = self._by_call = 0
        self._outer: list[dict[str, Macro]] = []  # what was defined at each open \begingroup

    def next(self, stream: Stream) -> Token | None:
        """The next token that is neither a definition nor a call."""
        while (token := stream.take()) is not None:
            name = token.text if token.kind == "macro" else f"{token.kind} {token.text}"
            if token.kind not in ("macro", "begin", "end") or token.depth < 0:
                return token
            if name in self.defined:
                stream.push(self._call(token, self.defined[name], stream))
            elif name in BODIES and self._fits(name, stream):
                stream.push(self._call(token, _standard(name), stream))
            elif not self._define(name, stream):
                return token
        return None

    @staticmethod
    def _fits(name: str, stream: Stream) -> bool:
        r"""Whether it is called as its package has it: a bare `\del` is something else."""
        following = stream.peek()
        openers = ("{",) if name in DERIVATIVES else ("{", "*", "[")
        if "#" not in BODIES[name] or "bold" in BODIES[name]:
            return True
        return following is not None and following.text in openers

    def expanded(self, tokens: list[Token]) -> list[Token]:
        stream = Stream(tokens)
        return list(iter(lambda: self.next(stream), None))

    def _call(self, call: Token, macro: Macro, stream: Stream) -> list[Token]:
        if macro.sized and not stream.takes("*"):
            stream.optional()
        arguments = []
        if macro.default is not None:
            given = stream.optional()
            arguments.append(self._placed(macro.default, call) if given is None else given)
        arguments += [stream.argument() for _ in range(macro.arity - len(arguments))]
        result: list[Token] = []
        body = iter(self._placed(macro.body, call))
        for token in body:
            number = next(body, token) if token.text == "#" else None
            if number and number.text in "123456789" and int(number.text) <= len(arguments):
                result += arguments[int(number.text) - 1]
            else:
                result.append(number or token)
            if len(result) > MAX_TOKENS_OF_CALL:
                break
        self._produced += len(result) + 1
        self._by_call = len(result) + 1 + (self._by_call if call.depth else 0)
        if call.depth >= MAX_DEPTH:
            raise DocumentError(f"{call.place}: the macro {call.text} calls itself without end")
        if self._by_call > MAX_TOKENS_OF_CALL or self._produced > MAX_TOKENS:
            raise DocumentError(f"{call.place}: the macro {call.text} expands to too much text")
        return result

    @staticmethod
    def _placed(body: list[Token], call: Token) -> list[Token]:
        where = call.source, call.offset, call.width
        return [Token(t.kind, t.text, *where, call.depth + 1 if t.depth >= 0 else -1) for t in body]

    def _define(self, command: str, stream: Stream) -> bool:
        if command in _COMMANDS:
            stream.takes("*")
            name, (count, default) = written(stream.argument()), self._signature(stream)
            macro = Macro(stream.argument(), count, default)
            if command != r"\providecommand" or name not in self.defined:
                self._add(name, macro)
        elif command in _DEFS:
            name, parameters = written(stream.argument()), written(stream.until("{"))
            body = stream.until("}")
            if re.fullmatch(r"(#\d)*", parameters):
                self._add(name, Macro(body, parameters.count("#")))
        elif command in _DOCUMENT_COMMANDS:
            name, kinds, body = written(stream.argument()), stream.argument(), stream.argument()
            if re.fullmatch("[m ]*", written(kinds)):
                self._add(name, Macro(body, written(kinds).count("m")))
        elif command == r"\let":
            name, _, meant = written(stream.argument()), stream.takes("="), stream.argument()
            frozen = Macro([token._replace(depth=-1) for token in meant])
            if written(meant) in (r"\relax", r"\undefined"):
                self.defined.pop(name, None)
            else:
                self._add(name, self.defined.get(written(meant), frozen))
        elif command == r"\DeclareMathOperator":
            stream.takes("*")
            name, body = written(stream.argument()), stream.argument()
            words = re.fullmatch(r"(?:[A-Za-z ]|\\[,;!])+", written(body))
            self._add(name, Macro(_made(rf"\operatorname{{{words[0]}}}") if words else body))
        elif command == r"\DeclarePairedDelimiter":
            name, left, right = written(stream.argument()), stream.argument(), stream.argument()
            body = _made(rf"\left{written(left)} #1 \right{written(right)}")
            self._add(name, Macro(body, 1, sized=True))
        elif command in (r"\newenvironment", r"\renewenvironment"):
            self._environment(stream)
        elif command == r"\begingroup" and len(self._outer) < MAX_DEPTH:
            self._outer.append(dict(self.defined))
        elif command == r"\endgroup" and self._outer:
            self.defined = self._outer.pop()
        elif command == r"\newtheorem":
            stream.takes("*")
            name, _, title = written(stream.argument()), stream.optional(), stream.argument()
            self.theorems[name] = written(t for t in title if t.kind == "char").lower()
        else:
            return False
        return True

    @staticmethod
    def _signature(stream: Stream) -> tuple[int, list[Token] | None]:
        count = written(stream.optional() or [])
        return int(count) if re.fullmatch("[0-9]", count) else 0, stream.optional()

    def _environment(self, stream: Stream) -> None:
        """Only an environment that wraps a display matters here."""
        name, (count, default) = written(stream.argument()), self._signature(stream)
        opening, closing = stream.argument(), stream.argument()
        if re.search(r"\\begin\{(equation|align|gather|eqnarray)|\\\[", written(opening)):
            self.defined[f"begin {name}"] = Macro(opening, count, default)
            self.defined[f"end {name}"] = Macro(closing)

    def _add(self, name: str, macro: Macro) -> None:
        body = _in_math_mode([token for token in macro.body if token.kind != "comment"])
        programs = any(t.kind == "macro" and _PROGRAM.fullmatch(t.text) for t in body)
        meant = _drawn_sign(macro) if programs else macro._replace(body=body)
        if meant is None or (programs and is_sign(name)) or _KEPT.fullmatch(name):
            self.defined.pop(name, None)
        elif name.startswith("\\"):
            self.defined[name] = meant
