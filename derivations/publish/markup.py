"""The Markdown of a lecture, as a tree. Nothing here knows what a call or a block means.

markdown-it knows no mathematics. So formulas, calls, comments and the fences of blocks are taken
out first, and a numbered mark holds the place of each.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import yaml
from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from ..documents.source.from_markdown import with_typed_headings
from ..documents.source.sites import FRONT_MATTER
from ..documents.source.tokens import Source
from ..results.passages_of import ENVIRONMENT_LINE
from ..runtime.errors import UsageError

_DEEPEST = 10  # blocks within blocks
_MARK = re.compile("\ue000([0-9]+)\ue001")
_ARGUMENT = re.compile(r'(?:([\w-]+)=)?(?:"([^"]*)"|([^\s"]+))')
_INLINE = r"(?:(?!\n[ \t]*\n)[^$\\]|\\.){1,5000}?"
_TAKEN_OUT = re.compile(
    rf"""
    (?P<code> ^[ ]{{0,3}}(?P<fence>```+|~~~+).*?(?:^[ ]{{0,3}}(?P=fence)|\Z) | `[^`\n]+` | \\\$ )
  | <!--(?P<comment>.*?)-->
  | \{{\{{<(?P<call>[^\n]*?)>\}}\}}
  | ^[ \t]*:{{3,}}(?P<div>[^\n]*)
  | (?P<environment>{ENVIRONMENT_LINE})
  | ^(?P<macro>\\(?:(?:re)?newcommand|DeclareMathOperator|def)\b[^\n]*)
  | \$\$(?P<dollars>.*?)\$\$ | \\\[(?P<brackets>.*?)\\\]
  | (?P<rows>\\begin\{{(?P<layout>(?:align|equation|gather)\*?)\}}.*?\\end\{{(?P=layout)\}})
  | \$(?!\s)(?P<inline>{_INLINE})(?<!\s)\$(?![0-9]) | \\\((?P<round>{_INLINE})\\\)
  | (?P<stray> \{{\{{< | \$\$ )
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)


@dataclass(frozen=True)
class Tag:
    """`{{< name argument key=value >}}`, or what follows the fence that opens a block."""

    name: str
    place: str
    arguments: tuple[str, ...] = ()
    options: tuple[tuple[str, str], ...] = ()
    label: str = ""

    def every(self, key: str) -> list[str]:
        return [value for name, value in self.options if name == key]

    def option(self, key: str, default: str = "") -> str:
        return [default, *self.every(key)][-1]

    def fault(self, message: str) -> UsageError:
        return UsageError(f"{self.place}: {message}")

    def allow(self, *keys: str) -> None:
        for key, _ in self.options:
            if key not in keys:
                takes = ", ".join(keys) or "none"
                raise self.fault(f"{self.name} has no option {key}: it takes {takes}")

    @property
    def argument(self) -> str:
        if len(self.arguments) != 1:
            raise self.fault(f'{self.name} takes one argument, in "quotes" if it has spaces')
        return self.arguments[0]


@dataclass(frozen=True)
class TypedMath:
    source: str
    display: bool
    place: str


@dataclass(frozen=True)
class Remark:
    """An HTML comment."""

    text: str


@dataclass(frozen=True)
class Marked:
    kind: str  # em, strong, link or code_inline
    pieces: tuple[Run, ...]
    target: str = ""


@dataclass(frozen=True)
class _Fence:
    tag: Tag  # with no name, it closes a block


Run = str | TypedMath | Tag | Remark | Marked


@dataclass
class Element:
    """A paragraph, heading, list, item, table, row, cell, code, quotation, or fenced block."""

    kind: str
    tag: Tag
    runs: tuple[Run, ...] = ()
    children: list[Element] = field(default_factory=list)

    def walk(self) -> Iterator[Element]:
        yield self
        for child in self.children:
            yield from child.walk()


def _tag(written: str, place: str) -> Tag:
    if written.count('"') % 2:
        raise UsageError(f"{place}: a quotation mark is not closed")
    found = [(x[1], x[3] if x[2] is None else x[2]) for x in _ARGUMENT.finditer(written)]
    plain = [value for key, value in found if not key]
    label = next((value[1:] for value in plain if value.startswith("#")), "")
    if label and not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9:._-]*", label):
        raise UsageError(f"{place}: write the label {label} in letters, digits and : . _ -")
    name, *arguments = [value for value in plain if not value.startswith("#")] or [""]
    options = tuple((key.replace("-", "_"), value) for key, value in found if key)
    return Tag(name.lstrip(".").lower(), place, tuple(arguments), options, label.lower())


class Manuscript:
    def __init__(self, source: Source) -> None:
        self.source, self.macros = source, list[str]()
        self._held: list[Run | _Fence] = []
        front = FRONT_MATTER.match(source.text)
        self.header = self._header(front[1]) if front else {}
        start = front.end() if front else 0
        text = re.sub("[\ue000\ue001]", " ", "\n" * start + source.text[start:])
        marked = with_typed_headings(_TAKEN_OUT.sub(self._hold, text))
        parser = MarkdownIt("commonmark", {"html": False, "typographer": True})
        tokens = parser.enable(["table", "smartquotes"]).parse(marked)
        self._place = f"{source.name}:1"
        self.elements = self._elements(SyntaxTreeNode(tokens).children)

    def _header(self, text: str) -> dict[str, Any]:
        try:
            header = yaml.load(text, yaml.BaseLoader)  # every value stays text, so 0.1 stays exact
        except (yaml.YAMLError, RecursionError) as error:
            mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", error)
            line = mark.line + 2 if mark else 1
            raise UsageError(f"{self.source.name}:{line}: in the header, {problem}") from None
        return header if isinstance(header, dict) else {}

    def _hold(self, found: re.Match[str]) -> str:
        place = f"{self.source.name}:{self.source.place(found.start()).line}"
        held: Run | _Fence
        if found["code"]:
            return found[0]
        if found["stray"]:
            raise UsageError(f"{place}: this {found[0]} is not closed")
        if found["macro"]:
            self.macros.append(found[0])
            return ""
        if found["comment"] is not None:
            held = Remark(" ".join(found["comment"].split()))
        elif found["call"] is not None:
            held = _tag(found["call"], place)
        elif found["div"] is not None:
            held = _Fence(_tag(found["div"].strip(" \t:").removeprefix("{").rstrip("}"), place))
            if found["div"].strip(" \t:") and not held.tag.name:  # as Quarto's {#lem-name} is
                held = _Fence(Tag(held.tag.label.partition("-")[0], place, label=held.tag.label))
        elif found["environment"]:
            opens = re.match(r"\s*\\begin\{(\w+)", found[0])
            held = _Fence(Tag(opens[1].lower() if opens else "", place))
        else:
            inline = found["inline"] or found["round"]
            source = inline or found["dollars"] or found["brackets"] or found["rows"] or ""
            held = TypedMath(" ".join(re.sub(r"(?<!\\)%.*", "", source).split()), not inline, place)
        self._held.append(held)
        gap = "\n\n" * isinstance(held, _Fence)
        return f"{gap}\ue000{len(self._held) - 1}\ue001{gap}"

    def _runs(self, nodes: Sequence[SyntaxTreeNode]) -> Iterator[Run]:
        for node in nodes:
            if node.type == "text":
                for position, part in enumerate(_MARK.split(node.content)):
                    held = self._held[int(part)] if position % 2 else part
                    if isinstance(held, _Fence):
                        raise held.tag.fault("a block cannot begin or end here")
                    self._place = getattr(held, "place", self._place)
                    yield from [held] if held else []
            elif node.type in ("softbreak", "hardbreak"):
                yield " "
            elif node.type == "code_inline":
                yield Marked(node.type, (node.content,))
            elif node.type == "image":
                raise UsageError(f"{self._place}: a lecture has no images, and one follows here")
            elif node.type == "inline":
                yield from self._runs(node.children)
            else:
                yield Marked(node.type, (*self._runs(node.children),), str(node.attrs.get("href")))

    def _fence(self, node: SyntaxTreeNode) -> Tag | None:
        mark = _MARK.fullmatch(node.children[0].content) if node.type == "paragraph" else None
        held = self._held[int(mark[1])] if mark else None
        return held.tag if isinstance(held, _Fence) else None

    def _elements(self, nodes: Sequence[SyntaxTreeNode]) -> list[Element]:
        open_ = [Element("", Tag("", self._place))]
        for node in nodes:
            if (tag := self._fence(node)) is None:
                open_[-1].children.append(self._element(node))
            elif tag.name and len(open_) > _DEEPEST:
                raise tag.fault(f"blocks may be at most {_DEEPEST} deep")
            elif tag.name:
                self._place = tag.place
                open_[-1].children.append(block := Element("block", tag))
                open_.append(block)
            elif open_.pop() and not open_:
                raise tag.fault("this ends a block, and none is open")
        if open_[1:]:
            raise open_[-1].tag.fault(f"this {open_[-1].tag.name} is not closed: end it with :::")
        return open_[0].children

    def _element(self, node: SyntaxTreeNode) -> Element:
        tag = Tag(node.tag, self._place)
        if node.type in ("fence", "code_block"):
            if _MARK.search(node.content):
                raise tag.fault("the indented text after this line would be printed as code")
            return Element("code", tag, (node.content.rstrip("\n"),))
        if node.type not in ("paragraph", "heading", "th", "td"):
            return Element(node.type, tag, children=self._elements(node.children))
        runs = [*self._runs(node.children)]
        if node.type == "heading" and runs and isinstance(runs[-1], str):
            words, _, attributes = runs[-1].partition("{#")
            if attributes:
                straight = re.sub("[“”]", '"', attributes.rstrip("} "))
                runs[-1], tag = words.rstrip(), _tag(f"{node.tag} #{straight}", self._place)
        return Element(node.type, tag, tuple(runs))
