"""The pieces of a LaTeX document, or of a fragment of one."""

from __future__ import annotations

import os
import re
from functools import partial
from pathlib import Path

from .decoration import plain_words
from .gathering import Gathered
from .layout import LAYOUTS
from .pieces import Structure
from .tokens import Source, Stream, Token, directive, tokenise, written

_CLOSERS = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]"}
_HEADINGS = {
    "\\" + name: level
    for level, names in enumerate(["part chapter", "section", "subsection", "subsubsection"], 1)
    for name in names.split()
}
_NO_PROSE = re.compile(
    r"\\(?:label|(?:eq|auto|page|[cC])?ref|cite[a-z]*|[vh]space|includegraphics"
    r"|(?:text)?color|usetheme|bibliography(?:style)?|index|setlength|definecolor|theoremstyle)"
)
_OVERLAID = (r"\mode", r"\only", r"\onslide", r"\uncover", r"\visible", r"\alert")
_PICTURES = ("tikzpicture", "tikzcd", "picture", "thebibliography")
_TEXT = re.compile(r"\\(?:text[a-z]*|[mhf]box|(?:short)?intertext|tag|colorbox|footnote)")


def read_latex(source: Source, into: Gathered, base: Path = Path()) -> None:
    """`base` is the folder from which `\\input` names its files."""
    _Latex(source, into, base).read()


class _Latex:
    def __init__(self, source: Source, into: Gathered, base: Path) -> None:
        self.stream, self.into, self.base = Stream(tokenise(source)), into, base
        self.folder = Path(source.name).parent

    def next(self) -> Token | None:
        return self.into.macros.next(self.stream)

    def read(self) -> None:
        into = self.into
        while (token := self.next()) is not None:
            if token.kind in ("char", "space"):
                into.words(token.text.replace("~", " "), token.source, token.offset)
            elif token.kind == "par":
                into.add(Structure("paragraph", token.place))
            elif token.kind == "comment":
                into.add(directive(token.text, token.place))
            elif token.kind == "math" and token.text in _CLOSERS:
                into.formula(self.delimited(token), token.text in ("$$", r"\["), token.place)
            elif token.kind == "begin":
                self.begin(token)
            elif (token.kind, token.text) in (("end", "document"), ("macro", r"\endinput")):
                break
            elif token.kind == "end":
                into.add(Structure("end", token.place, self.kind_of(token)))
            elif token.kind == "macro":
                self.command(token)
        into.flush()

    def kind_of(self, token: Token) -> str:
        return self.into.macros.theorems.get(token.text) or token.text.rstrip("*").lower()

    def begin(self, token: Token) -> None:
        if LAYOUTS.fullmatch(token.text):
            self.into.formula(self.environment(token), token.text != "math", token.place)
        elif token.text in _PICTURES:
            while (inner := self.stream.take()) and inner[:2] != ("end", token.text):
                pass
        elif token.text == "document":
            self.into.drop_preamble()
        else:
            self.into.add(Structure("begin", token.place, self.kind_of(token)))

    def command(self, token: Token) -> None:
        name, stream, into = token.text, self.stream, self.into
        following = stream.peek()
        if name == r"\part" and not (following and following.text in "{*"):  # of an exam question
            into.add(Structure("item", token.place))
        elif name in _HEADINGS:
            stream.takes("*"), stream.optional()
            title = into.macros.expanded(stream.argument())
            into.add(Structure("heading", token.place, plain_words(title), _HEADINGS[name]))
        elif name in (r"\question", r"\problem"):
            into.add(Structure("heading", token.place, name[1:].capitalize(), 4))
        elif name == r"\item":
            stream.optional("<", ">")
            into.add(Structure("item", token.place))
        elif name in (r"\par", r"\paragraph"):
            into.add(Structure("paragraph", token.place))
        elif name in (r"\input", r"\include", r"\subfile"):
            braced = stream.takes("{")
            stream.takes(" ") if braced else stream.peek() and stream.take()
            file = written(into.macros.expanded(stream.until("}" if braced else " ")))
            self.include(token, file)
        elif name in (r"\import", r"\subimport"):
            stream.takes("*")
            folder, file = (written(into.macros.expanded(stream.argument())) for _ in range(2))
            self.include(token, f"{folder or '.'}/{file}")
        elif name in (r"\usepackage", r"\RequirePackage", r"\documentclass"):
            stream.optional()
            suffix = ".cls" if name == r"\documentclass" else ".sty"
            for package in re.findall(r"[\w./-]{1,200}", written(stream.argument())):
                if into.folder and os.path.isfile(self.base / (package + suffix)):
                    kept = len(into.pieces)
                    self.include(token, package + suffix)
                    del into.pieces[kept:]
        elif name in _OVERLAID:
            stream.optional("<", ">")
            into.words(" ", token.source, token.offset)
        elif name == r"\iffalse":
            self.skip_branch()
        elif name == r"\ensuremath":
            into.formula(into.macros.expanded(stream.argument()), False, token.place)
        elif _NO_PROSE.fullmatch(name):
            stream.takes("*"), stream.optional(), stream.argument()
        else:
            into.words(name[1] if name[1:] in "$%&#_" else " ", token.source, token.offset)

    def include(self, token: Token, file: str) -> None:
        file += "" if file.endswith((".tex", ".sty", ".cls")) else ".tex"
        names = [self.base / file, self.folder / file]
        self.into.follow(names, token.place, partial(read_latex, base=self.base))

    def skip_branch(self) -> None:
        depth = 1
        while depth and (token := self.stream.take()):
            if token.kind == "macro":
                depth += bool(re.fullmatch(r"\\if(?!f$|thenelse$).*", token.text))
                depth -= token.text == r"\fi" or (token.text == r"\else" and depth == 1)

    def delimited(self, opener: Token) -> list[Token]:
        """A formula that is never closed ends with its paragraph."""
        tokens: list[Token] = []
        closer, depth, text_depth = _CLOSERS[opener.text], 0, 0
        while (token := self.next()) is not None:
            if token.kind == "par" and closer != r"\]":
                self.stream.push([token])
                break
            if token.kind == "math" and not text_depth:
                if (closer, token.text) == ("$", "$$"):
                    self.stream.push([token.becomes("math", "$")])
                elif token.text != closer and token.text != "$":
                    self.stream.push([token])
                if token.text != "$" or closer == "$":
                    break
            depth += (token.kind == "open") - (token.kind == "close")
            if token.kind == "open" and not text_depth and tokens:
                text_depth = depth if _TEXT.fullmatch(tokens[-1].text) else 0
            text_depth = text_depth if depth >= text_depth else 0
            tokens.append(token)
        return tokens

    def environment(self, opener: Token) -> list[Token]:
        tokens, depth = [opener], 1
        while depth and (token := self.next()) is not None:
            if token.text in _HEADINGS or token[:2] == ("end", "document"):
                self.stream.push([token])
                break
            depth += (token.kind == "begin") - (token.kind == "end")
            tokens.append(token)
            if token[:2] == ("end", opener.text) and not opener.text.endswith(("ed", "array")):
                break
        return tokens
