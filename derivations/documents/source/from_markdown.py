"""The pieces of a Markdown, Quarto or MyST document.

markdown-it finds the blocks. It keeps no columns and knows no mathematics, so the formulas are
then found in the source, outside what it has shown to be code.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from pathlib import Path

from markdown_it import MarkdownIt

from .escapes import TEMPLATE_TAG, Escapes
from .gathering import Gathered
from .layout import LAYOUTS
from .pieces import Structure
from .sites import FRONT_MATTER
from .tokens import Source, directive, tokenise

_MYST_BLOCK = re.compile(r"\{(?:prf:(\w+)|(note|admonition|tip|important|warning|exercise))\}")
_QUOTE = re.compile(r"^[ \t]*(?:>[ \t]?)+", re.MULTILINE)
_IN_PARAGRAPH = r"(?:(?!\n[ \t]*\n).)"
# Of a link: an address, with no space in it, and perhaps a title. Other brackets hold prose.
_TARGET = r"""\]\((?=[^\s()]{0,2000}[./#])[^\s()$\\<]{1,2000}(?:[ ]"[^"$\\\n]{0,500}")?\)"""
_EVENT = re.compile(
    rf"""
    (?P<comment> <!--(?P<remark>.*?)(?:-->|\Z) )
  | (?P<percent> ^%[ ]*(?P<order>derive:[^\n]*) )
  | (?P<raw> <(?P<tag>script|style|pre|code)\b.*?(?:</(?P=tag)>|\Z) )
  | (?P<listing> \{{[{{%<\s]+(?:highlight|codeblock|comment)\b
        .*?(?:(?:end|/)(?:highlight|codeblock|comment)[\s>%}}]+|\Z) )
  | (?P<role> \{{math\}}`(?P<content>[^`]+)` )
  | (?P<code> (?<!`)(?P<ticks>`++){_IN_PARAGRAPH}{{1,2000}}?(?<!`)(?P=ticks)(?!`) )
  | (?P<include> \{{\{{<\s*include\s+(?P<file>[^\s>]+)\s*>\}}\}} )
  | (?P<template> {TEMPLATE_TAG} )
  | (?P<div> ^[ \t]*:{{3,}}(?P<attributes>[^\n]*) )
  | (?P<item> ^[ \t]*(?:[-*+]|\d+[.)])[ \t] )
  | (?P<paragraph> \n(?=[ \t>]*\n) )
  | (?P<link> !?\[(?=[^][\n]{{0,500}}{_TARGET}) | {_TARGET} )
  | (?P<escape> \\[$`] )
  | (?P<definition> \\(?:(?:re)?newcommand|DeclareMathOperator|def)\b[^\n]* )
  | (?P<math> \$\$? | \\{{1,2}}[(\[]
        | \\{{1,2}}begin\{{(?P<environment>(?:{LAYOUTS.pattern})(?:\\\*)?)\}} )
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_INLINE = re.compile(r"(?:\\text\{[^{}]*\}|\\.|(?!\n[ \t]*\n)[^$\\]){1,5000}+\$", re.DOTALL)
_LONGEST_DISPLAY = 50_000
_KINDS = {
    "thm": "theorem", "lem": "lemma", "cor": "corollary", "prp": "proposition",
    "def": "definition", "exm": "example", "exr": "exercise", "cnj": "conjecture",
    "rem": "remark", "sol": "solution", "alg": "algorithm",
}  # fmt: skip


def read_markdown(source: Source, into: Gathered) -> None:
    _Markdown(source, into).read()


def with_typed_headings(text: str) -> str:
    """Where # needs the Option key, the space after it often comes out as a no-break one."""
    return re.sub("(?m)^(#{1,6})\N{NO-BREAK SPACE}", r"\1 ", text)


class _Markdown:
    def __init__(self, source: Source, into: Gathered) -> None:
        self.source, self.into = source, into
        self.lines = list(source.lines)  # with spaces in place of all that is not read
        self.marks: dict[int, Structure] = {}  # by their offsets
        self.fenced: dict[int, int] = {}  # the start and end of each fenced formula
        self.blocks: list[str] = []
        if front := FRONT_MATTER.match(source.text):
            self.blank(0, front[0].count("\n") + 1)
        self.find_blocks(0, len(self.lines), 0)
        self.text = "\n".join(self.lines)
        self.escapes = Escapes(self.text)
        # Only kramdown sets $$…$$ within a line, and its authors have little use for $…$.
        single = re.findall(r"(?<![$\\])\$(?!\$)", self.text)
        jekyll = front and re.search(r"^layout:", front[0], re.MULTILINE)
        self.kramdown = bool(jekyll) or len(single) <= self.text.count("$$")
        self.stops = sorted([*self.marks, *self.fenced, len(self.text)])

    def blank(self, first: int, stop: int) -> None:
        self.lines[first:stop] = [" " * len(line) for line in self.lines[first:stop]]

    def mark(self, row: int, kind: str, name: str, level: int = 0) -> None:
        at = self.source.starts[row]
        self.marks[at] = Structure(kind, self.source.place(at), name, level)  # type: ignore[arg-type]

    def find_blocks(self, first: int, stop: int, depth: int) -> None:
        parser = MarkdownIt("commonmark").disable(["inline", "html_block"])
        blocks = parser.parse(with_typed_headings("\n".join(self.lines[first:stop])))
        for block, following in zip(blocks, [*blocks[1:], None], strict=False):
            if block.map is None:
                continue
            top, end = first + block.map[0], first + block.map[1]
            myst = _MYST_BLOCK.match(block.info)
            if block.type == "heading_open" and following is not None:
                underlined = end - top > 1
                if not (underlined and re.search(r"[$\\]", following.content)):
                    self.mark(top, "heading", following.content, int(block.tag[1]))
                    self.blank(top, end)
            elif block.type == "fence" and block.info.strip() in ("math", "{math}"):
                options = [row for row in range(top, end) if self.lines[row].lstrip()[:1] == ":"]
                for row in (top, end - 1, *options):
                    self.blank(row, row + 1)
                self.fenced[self.source.starts[top]] = self.source.starts[end - 1]
            elif block.type == "fence" and myst and depth < 10 and end - top > 2:
                self.blank(top, top + 1)
                self.blank(end - 1, end)
                self.mark(top, "begin", myst[1] or myst[2])
                self.mark(end - 1, "end", myst[1] or myst[2])
                self.find_blocks(top + 1, end - 1, depth + 1)
            elif block.type == "fence" or (
                block.type == "code_block" and not _is_math(block.content)
            ):
                self.blank(top, end)

    def read(self) -> None:
        at, found = 0, _EVENT.search(self.text)
        for stop in self.stops:
            while at < stop:
                if found is not None and found.start() < at:
                    found = _EVENT.search(self.text, at)
                if found is None or found.start() >= stop:
                    self.prose(at, stop)
                    at = stop
                else:
                    self.prose(at, found.start())
                    at = self.event(found)
            if at == stop and stop in self.fenced:
                at = self.fenced[stop]
                self.formula(stop, stop, at, "```", display=True)
            elif at == stop and stop in self.marks:
                self.heading(self.marks[stop], stop)
        self.into.flush()

    def heading(self, mark: Structure, at: int) -> None:
        """Within a Quarto block, a heading is only the block's title."""
        if mark.kind == "heading" and self.blocks:
            self.into.words(f" {mark.name}. ", self.source, at)
        else:
            self.into.add(mark)

    def prose(self, start: int, stop: int) -> None:
        text = re.sub(
            r"\{#[^}\n]*\}|</?[a-z][^<>\n]*>|\*+|^[ \t]*>", " ", self.text[start:stop], flags=re.M
        )
        self.into.words(text, self.source, start)

    def event(self, found: re.Match[str]) -> int:
        kind, into, place = found.lastgroup, self.into, self.source.place(found.start())
        if kind in ("comment", "percent"):
            into.add(directive(found["remark"] or found["order"] or "", place))
        elif kind in ("paragraph", "item"):
            into.add(Structure("item" if kind == "item" else "paragraph", place))
        elif kind == "div" and (name := re.search(r"(?:prf:)?([A-Za-z]+)", found["attributes"])):
            self.blocks.append(_KINDS.get(name[1], name[1].lower()))
            into.add(Structure("begin", place, self.blocks[-1]))
        elif kind == "div" and self.blocks:
            into.add(Structure("end", place, self.blocks.pop()))
        elif kind == "include":
            into.follow([Path(self.source.name).parent / found["file"]], place, read_markdown)
        elif kind == "definition":
            into.macros.expanded(list(tokenise(self.source, found[0], found.start())))
        elif kind == "role":
            self.formula(found.start(), *found.span("content"), "`", display=False)
        elif kind == "math":
            return self.math(found)
        elif kind != "link":
            into.words(" ", self.source, found.start())
        return found.end()

    def math(self, found: re.Match[str]) -> int:
        opener, (start, inside), text = found[0], found.span(), self.text
        if opener == "$":
            closed = _INLINE.match(text, inside)
            if closed is None or _is_money(closed[0][:-1], text[closed.end() : closed.end() + 1]):
                self.into.words("$", self.source, start)
                return inside
            ticks = closed[0][0] == "`" == closed[0][-2] and len(closed[0]) > 3  # GitHub's $`…`$
            stop = closed.end() - 1 - ticks
            self.formula(start, inside + ticks, stop, "`" if ticks else "$", display=False)
            return closed.end()
        closer = opener.replace("(", ")").replace("[", "]").replace("begin", "end")
        later = self.stops[bisect_right(self.stops, start) :][:1]
        stop = text.find(closer, inside, min([inside + _LONGEST_DISPLAY, *later]))
        if stop < 0 or (opener == r"\[" and not re.search(r"[\\=<>^_]", text[inside:stop])):
            return inside
        end = stop + len(closer)
        if found["environment"]:
            self.formula(start, start, end, opener, display=True)
            return end
        before = text[text.rfind("\n", 0, start) + 1 : start]
        alone = not before.strip(" \t>") and re.match(
            r"[ .,]*(\{#.*|\(.*\))?\s*$", text[end : end + 200].split("\n")[0]
        )
        apart = bool(alone) or "\n" in text[inside:stop] or not self.kramdown
        display = opener[-1] == "[" or (opener == "$$" and apart)
        self.formula(start, inside, stop, opener, display=display)
        return end

    def formula(self, at: int, start: int, stop: int, opener: str, *, display: bool) -> None:
        text = self.text[start:stop]
        if _QUOTE.match(self.text, self.text.rfind("\n", 0, at) + 1):
            text = _QUOTE.sub(lambda quote: " " * len(quote[0]), text)
        if "`" in opener:  # Markdown leaves code as it is
            tokens = tokenise(self.source, text, start)
        else:
            tokens = tokenise(self.escapes.undone(self.source, text, start, opener))
        self.into.formula(self.into.macros.expanded(list(tokens)), display, self.source.place(at))


def _is_math(indented: str) -> bool:
    """Authors indent formulas, and the rows of a formula, without meaning code."""
    return bool(re.search(r"^\s*(\$\$|&|\\[A-Za-z]{2})|\\\\\s*$", indented, re.MULTILINE))


def _is_money(content: str, following: str) -> bool:
    spaced = content[0].isspace() or content[-1].isspace()
    words = not re.search(r"[\\=<>^_≤≥]", content) and len(content.split()) > 1
    return following.isdigit() or (
        spaced and (words or (content[0].isdigit() and "\\" not in content))
    )
