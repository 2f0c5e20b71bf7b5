"""The pieces of a reStructuredText document.

docutils' own state machine finds the blocks. Its directives are never run, so Sphinx's need not be
known: the content of each is read as text, unless it is code or mathematics.
"""

from __future__ import annotations

import re
from itertools import groupby, takewhile
from pathlib import Path
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser, states
from docutils.statemachine import StringList

from .gathering import Gathered
from .pieces import DocumentError, Place, Structure
from .tokens import Excerpt, Source, directive, tokenise

_DIRECTIVE = re.compile(r"(?:[\w-]+:)*([\w-]+) ?::(?: +|$)")
_OPTION = re.compile(r" *:[\w -]+:(?: |$)")
_NO_TEXT = re.compile(
    r"(?:source)?code.*|.*literal.*|raw|test.*|doctest|i?python.*|jupyter.*|plot|tikz|graphviz"
    r"|toctree|index|image|auto.*|todo"
)
_INLINE = re.compile(
    r"``.+?``|(?::(?P<role>[\w:-]{1,40}):)?`(?P<content>[^`]+)`(?::(?P<after>\w+):|(?P<link>__?))?",
    re.DOTALL,
)


def read_rst(source: Source, into: Gathered) -> None:
    reader = _Rst(source, into)
    # docutils makes its states by their names, and makes them anew for each nested block.
    shared = {"reader": reader, "nested_sm_cache": []}
    reader.states = [type(s.__name__, (_Hooks, s), shared) for s in states.state_classes]
    settings = frontend.get_default_settings(Parser)
    settings.report_level = settings.halt_level = 5  # a fault of layout costs only its block
    lines = StringList([line.expandtabs().rstrip() for line in source.lines], source.name)
    try:
        machine = states.RSTStateMachine(reader.states, "Body")
        machine.run(lines, utils.new_document(source.name, settings))
    except RecursionError:
        raise DocumentError(f"{reader.place}: the blocks are nested too deeply") from None
    into.flush()


class _Hooks:
    """Takes the place of those methods of docutils' states that would build a tree."""

    reader: _Rst
    state_machine: Any

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.nested_sm_kwargs = {"state_classes": self.reader.states, "initial_state": "Body"}

    def inline_text(self, text: str, lineno: int) -> tuple[list[nodes.Text], list[nodes.Node]]:
        self.reader.paragraph(self.reader.excerpt(text.split("\n"), lineno - 1))
        return [nodes.Text("text")], []

    def section(self, title: str, source: str, style: object, lineno: int, messages: Any) -> None:
        level = self.reader.levels.setdefault(style, len(self.reader.levels) + 1)
        self.reader.into.add(Structure("heading", self.reader.at(lineno - 1), title, level))

    def list_item(self, indent: int) -> Any:
        self.reader.into.add(
            Structure("item", self.reader.at(self.state_machine.abs_line_offset()))
        )
        return super().list_item(indent)  # type: ignore[misc]

    def explicit_construct(self, match: re.Match[str]) -> tuple[list[nodes.Node], bool]:
        block, _, row, ended = self.state_machine.get_first_known_indented(
            match.end(), strip_top=False
        )
        self.reader.explicit(block, row, self)
        return [], ended


class _Rst:
    def __init__(self, source: Source, into: Gathered) -> None:
        self.source, self.into, self.place = source, into, source.place(0)
        self.states: list[type[Any]] = []
        self.levels: dict[object, int] = {}  # of each style of underlining
        self.default_role = ""

    def at(self, row: int) -> Place:
        self.place = self.source.place(self.source.starts[min(row, len(self.source.lines) - 1)])
        return self.place

    def excerpt(self, lines: list[str], first: int) -> Excerpt:
        """docutils keeps no columns, so each line is looked for in its row."""
        lines, origins = [line.strip() for line in lines], list[int]()
        for row, line in enumerate(lines, first):
            place = self.at(row)
            start = self.source.starts[place.line - 1] + max(place.source.rfind(line), 0)
            end = self.source.starts[place.line - 1] + len(place.source)
            origins += [min(start + column, end) for column in range(len(line) + 1)]
        return Excerpt(self.source, "\n".join(lines), origins)

    def paragraph(self, cut: Excerpt) -> None:
        self.into.add(Structure("paragraph", cut.place(0)))
        at = 0
        for found in _INLINE.finditer(cut.text):
            self.prose(cut, at, found.start())
            role, at = found["role"] or found["after"] or self.default_role, found.end()
            if role == "math" and found["content"] and not found["link"]:
                self.formula(cut, *found.span("content"), display=False)
            elif found["content"] and role not in ("eq", "cite", "code"):
                self.prose(cut, *found.span("content"))
        self.prose(cut, at, len(cut.text))

    def prose(self, cut: Excerpt, start: int, stop: int) -> None:
        self.into.words(re.sub(r"[*\\]|\^{3}|\+{3}", " ", cut.text[start:stop]), cut, start)

    def formula(self, cut: Excerpt, start: int, stop: int, *, display: bool) -> None:
        tokens = self.into.macros.expanded(list(tokenise(cut, cut.text[start:stop], start)))
        self.into.formula(tokens, display, cut.place(start))

    def explicit(self, block: StringList, row: int, state: Any) -> None:
        """All that opens with two dots: a directive, or else a comment, a target or a footnote."""
        into, place, lines = self.into, self.at(row), list(block)
        found = _DIRECTIVE.match(lines[0])
        if found is None:
            into.add(directive(" ".join(lines), place))
            return
        name, argument = found[1].lower(), lines[0][found.end() :]
        head = list(takewhile(str.strip, lines[1:]))
        option = next((at for at, line in enumerate(head) if _OPTION.match(line)), len(head))
        lines[: len(head) + 1] = [argument, *head[:option], *[""] * (len(head) - option)]
        if name == "math":
            self.displays(lines, row)
        elif name == "default-role":
            self.default_role = argument
        elif name == "include" and not head:  # with options, it is code or a part of a file
            into.follow([Path(self.source.name).parent / argument], place, read_rst)
        elif not _NO_TEXT.fullmatch(name):
            into.add(Structure("begin", place, name))
            content = StringList(lines, items=block.items)
            state.nested_parse(content, row, nodes.container(), match_titles=False)
            into.add(Structure("end", self.at(row + len(lines) - 1), name))

    def displays(self, lines: list[str], row: int) -> None:
        """An empty line parts two formulas, unless they write their own environment."""
        whole = "".join(lines).lstrip().startswith(r"\begin")
        for filled, run in groupby(enumerate(lines, row), lambda line: whole or bool(line[1])):
            rows, texts = zip(*run, strict=True)
            if filled:
                cut = self.excerpt(list(texts), rows[0])
                self.formula(
                    cut, len(cut.text) - len(cut.text.lstrip()), len(cut.text), display=True
                )
