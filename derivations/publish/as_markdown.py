"""A document as Markdown, with mathematics between $ signs."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from itertools import count

from ..verdicts.verdict import Printed
from .breaking import rows
from .document import (
    Algorithm,
    Block,
    ChainBlock,
    CheckerComment,
    Display,
    Figure,
    Items,
    Listing,
    Notes,
    Paragraph,
    ProblemBlock,
    ProofBlock,
    Quotation,
    Reference,
    Styled,
    Subheading,
    TableBlock,
    TheoremBlock,
    Verbatim,
    Words,
    words,
)
from .plots import image_url
from .rendering import SAFE_LINK, Renderer, opened

# Some viewers apply Markdown's backslash escapes within formulas, and would turn ‖x‖ into |x|.
_SPELLED_OUT = {r"\|": r"\Vert ", r"\{": r"\lbrace ", r"\}": r"\rbrace "}


def _safe(source: str) -> str:
    spelled = re.sub(r"\\.", lambda found: _SPELLED_OUT.get(found[0], found[0]), source)
    return spelled.replace(" _", "_").strip()  # after a space, _ could open emphasis


def _aligned(lines: Sequence[str]) -> str:
    return "$$\n\\begin{aligned}\n" + " \\\\\n".join(map(_safe, lines)) + "\n\\end{aligned}\n$$"


def _continued(source: str) -> str:
    return " \\\\\n&\\qquad {}".join(rows(source))


class _Markdown(Renderer):
    def __init__(self, document: Notes) -> None:
        super().__init__(document)
        self.images: list[str] = []

    def text(self, plain: str) -> str:
        return re.sub(r"[\\`*_\[\]<>&#|~$]", lambda found: "\\" + found[0], plain)

    def math(self, source: str) -> str:
        return f"${_safe(source)}$"

    def code(self, source: str) -> str:
        return f"`{source}`"

    def styled(self, piece: Styled) -> str:
        inside = self.words(piece.words)
        if piece.kind == "link":
            return f"[{inside}](<{piece.target}>)" if SAFE_LINK.fullmatch(piece.target) else inside
        mark = "*" if piece.kind == "em" else "**"
        return f"{mark}{inside}{mark}"

    def within_math(self, reason: Words) -> str:
        """A reason as the inside of \\text."""
        said = ""
        for piece in reason:
            if isinstance(piece, Printed):
                said += rf"\({piece.latex}\)"
            elif isinstance(piece, Reference) and piece.label not in self.places:
                said += self.within_math(words(piece.name or piece.label))
            else:
                plain = piece if isinstance(piece, str) else self.inline(piece)
                said += re.sub(r"[{}$%&#_]", r"\\\g<0>", plain.replace("\\", "∖"))
        return said.replace("\N{NO-BREAK SPACE}", " ")

    def reason(self, reason: Words, before: str) -> str:
        return rf" {before} \text{{({self.within_math(reason)})}}" if reason else ""

    def blocks(self, blocks: Sequence[Block], lead: str = "") -> str:
        """`lead` is a heading that runs into the first paragraph."""
        written, before = "", ""
        for block in opened(blocks, lead):
            source = self.block(block)
            if lead and isinstance(block, Paragraph):
                source, lead = f"{lead} {source}".rstrip(), ""
            close = isinstance(block, CheckerComment) and before == "comment"
            written += ("\n" if close else "\n\n" * bool(written)) + source
            before = "comment" if isinstance(block, CheckerComment) else ""
        return written

    def block(self, block: Block) -> str:
        match block:
            case Paragraph():
                return self.words(block.words)
            case CheckerComment():
                return f"<!-- derive: {block.text} -->"
            case Display():
                return self.display(block)
            case ChainBlock():
                return self.chain(block)
            case Items():
                return "\n".join(f"- {self.words(item)}" for item in block.items)
            case Listing():
                items = (textwrap.indent(self.blocks(item), "   ")[3:] for item in block.items)
                marks = (f"{n}. " if block.numbered else "-  " for n in count(1))
                return "\n".join(mark + item for mark, item in zip(marks, items, strict=False))
            case Quotation():
                return textwrap.indent(self.blocks(block.blocks), "> ", lambda _: True)
            case Subheading():
                return f"### {self.words(block.words)}"
            case Verbatim():
                return textwrap.indent(block.text, "    ")
            case TableBlock():
                header, *cells = ([*map(self.words, row)] for row in (block.header, *block.rows))
                rule = ["---", *["---:"] * (len(block.header) - 1)]
                return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *cells))
            case ProofBlock():
                return self.argument(block.passage, self.proof_heading(block))
            case ProblemBlock():
                heading = f"**{self.name(block.label)}**{self.titled(block.title)}"
                answer = self.blocks(block.answer, f"*{block.heading}.*")
                return f"{self.blocks(block.question, heading)}\n\n{answer}".rstrip()
            case Figure():
                self.images.append(f"[{block.label}]: {image_url(block, 'png')}")
                name = self.name(block.label)
                return f"![{name}][{block.label}]\n\n**{name}.** {self.words(block.caption)}"
            case Algorithm():
                return self.algorithm(block)
        return "\n\n".join(filter(None, self.theorem(block)))

    def display(self, display: Display) -> str:
        formulas = [formula.latex for formula in display.formulas]
        end = display.punctuation + self.reason(display.reason, r"\qquad")
        if len(rows(together := r", \qquad ".join(formulas))) == 1:
            return f"$$\n{_safe(together + end)}\n$$"
        *lines, last = (f"&{_continued(formula)}" for formula in formulas)
        return _aligned([*(f"{line}," for line in lines), last + end])

    def chain(self, chain: ChainBlock) -> str:
        lines = [
            f"&{_continued(link.formula.latex)}{chain.punctuation * (link is chain.links[-1])}"
            + self.reason(link.reason, "&&")
            for link in chain.links
        ]
        return _aligned([f"{chain.start.latex}\n{lines[0]}", *lines[1:]])

    def argument(self, passage: Sequence[Block], heading: str = "Proof") -> str:
        if not passage:
            return ""
        gap = " " if isinstance(passage[-1], Paragraph) else "\n\n"
        return f"{self.blocks(passage, f'*{heading}.*')}{gap}∎"

    def theorem(self, theorem: TheoremBlock) -> Iterator[str]:
        first = theorem.parts[0]
        heading = f"**{theorem.kind} {self.places[first.label].number}**"
        self.enter(theorem)
        if theorem.parts[1:]:
            yield self.blocks(theorem.opening, f"{heading}.") or f"{heading}."
            for part in theorem.parts:
                yield self.blocks(
                    part.statement, f"{self.numeral(part)} *{self.words(part.title)}.*"
                )
        else:
            yield self.blocks(first.statement, f"{heading} ({self.words(first.title)}).")
        yield self.words(self.remarks(theorem))
        yield self.argument(self.proof(theorem))
        self.leave()

    def algorithm(self, box: Algorithm) -> str:
        lines = [
            "&"
            + r"\quad " * depth
            + (rf"\textbf{{{keyword} }}" if keyword else "")
            + "".join(
                p.latex if isinstance(p, Printed) else rf"\text{{{self.within_math((p,))}}}"
                for p in rest
            )
            for depth, keyword, rest in box.lines
        ]
        heading = f"**{self.name(box.label)}**{self.titled(box.title)}"
        return f"{heading} {self.words(box.caption)}\n\n<!-- derive: skip -->\n\n{_aligned(lines)}"


def as_markdown(document: Notes) -> str:
    renderer = _Markdown(document)
    parts = [] if document.fragment else [f"# {renderer.words(document.title)}"]
    parts += map(renderer.text, document.byline)
    parts.append(renderer.words(document.preface))
    for section in document.sections:
        if section.title:
            parts.append(
                f"## {renderer.places[section.label].number}. {renderer.words(section.title)}"
            )
        parts.append(renderer.blocks(section.blocks))
    return "\n\n".join(filter(None, [*parts, *renderer.images])) + "\n"
