"""A document as one HTML file with MathML. It has no script, and fetches nothing."""

import html
import re
from collections.abc import Iterator, Sequence
from importlib.resources import files

from ..syntax.as_mathml import mathml
from ..verdicts.verdict import Printed
from .as_text import plain_words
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
    Section,
    Styled,
    Subheading,
    TableBlock,
    TheoremBlock,
    Verbatim,
    Words,
)
from .plots import image_url
from .rendering import SAFE_LINK, Renderer, opened


def _tag(name: str, content: str, style: str = "", label: str = "") -> str:
    attributes = f' class="{style}"' * bool(style) + f' id="{html.escape(label)}"' * bool(label)
    return f"<{name}{attributes}>{content}</{name}>"


def _displayed(source: str) -> str:
    return _tag("span", "".join(mathml(row, display=True) for row in rows(source)), "rows")


class _Html(Renderer):
    def text(self, plain: str) -> str:
        return html.escape(plain, quote=False)

    def math(self, source: str) -> str:
        return mathml(source)

    def words(self, running: Words) -> str:
        """A browser would break the line between a formula and its comma."""
        written = [self.inline(piece) for piece in running]
        for at, piece in enumerate(running[:-1]):
            if isinstance(piece, Printed) and (mark := re.match(r"[,.:;?)]+", written[at + 1])):
                written[at] = _tag("span", written[at] + mark[0], "unbroken")
                written[at + 1] = written[at + 1][mark.end() :]
        return "".join(written)

    def code(self, source: str) -> str:
        return _tag("code", self.text(source))

    def styled(self, piece: Styled) -> str:
        inside = self.words(piece.words)
        if piece.kind != "link":
            return _tag(piece.kind, inside)
        address = SAFE_LINK.fullmatch(piece.target) and html.escape(piece.target)
        return f'<a href="{address}">{inside}</a>' if address else inside

    def link(self, label: str) -> str:
        return f'<a href="#{html.escape(label)}">{self.name(label)}</a>'

    def blocks(self, blocks: Sequence[Block], lead: str = "") -> str:
        """`lead` is a heading that runs into the first paragraph."""
        written = []
        for block in opened(blocks, lead):
            if isinstance(block, Paragraph):
                written.append(_tag("p", f"{lead} {self.words(block.words)}".lstrip()))
                lead = ""
            elif not isinstance(block, CheckerComment):
                written.append(self.block(block))
        return "\n".join(written)

    def block(self, block: Block) -> str:
        match block:
            case Display():
                *first, last = (formula.latex for formula in block.formulas)
                shown = [*(f"{source}," for source in first), last + block.punctuation]
                formulas = _tag("span", "".join(map(_displayed, shown)), "formulas")
                return _tag(
                    "div", formulas + self.reason(block.reason) * bool(block.reason), "display"
                )
            case ChainBlock():
                return self.chain(block)
            case Items():
                items = "\n".join(_tag("li", self.words(item)) for item in block.items)
                return _tag("ul", items, "note")
            case Listing():
                items = "\n".join(_tag("li", self.blocks(item)) for item in block.items)
                return _tag("ol" if block.numbered else "ul", items)
            case Quotation():
                return _tag("blockquote", self.blocks(block.blocks))
            case Subheading():
                return _tag("h3", self.words(block.words))
            case Verbatim():
                return _tag("pre", self.text(block.text))
            case TableBlock():
                header = "".join(_tag("th", self.words(cell)) for cell in block.header)
                body = ("".join(_tag("td", self.words(c)) for c in row) for row in block.rows)
                return _tag("table", "\n".join(_tag("tr", row) for row in (header, *body)))
            case ProofBlock():
                return self.argument(block.passage, self.proof_heading(block))
            case ProblemBlock():
                question = self.blocks(block.question, self.heading(block.label, block.title))
                answer = self.blocks(block.answer, _tag("em", f"{block.heading}."))
                return _tag("div", question + answer, f"problem {block.kind.lower()}", block.label)
            case Figure():
                image = f'<img alt="{self.name(block.label)}" src="{image_url(block, "svg")}">'
                caption = f"{_tag('b', self.name(block.label) + '.')} {self.words(block.caption)}"
                return _tag("figure", image + _tag("figcaption", caption), label=block.label)
            case Algorithm():
                return self.algorithm(block)
        assert isinstance(block, TheoremBlock)
        return "\n".join(self.theorem(block))

    def heading(self, label: str, title: Words) -> str:
        return _tag("b", self.name(label)) + self.titled(title)

    def reason(self, reason: Words) -> str:
        return _tag("span", self.words(reason), "reason")

    def chain(self, chain: ChainBlock) -> str:
        cells = [_tag("span", _displayed(chain.start.latex), "start")]
        for link in chain.links:
            side = "{} " + link.formula.latex + chain.punctuation * (link is chain.links[-1])
            cells += [_displayed(side), self.reason(link.reason)]
        return _tag("div", "".join(cells), "chain")

    def argument(self, passage: Sequence[Block], heading: str = "Proof") -> str:
        return _tag("div", self.blocks(passage, _tag("em", f"{heading}.")), "proof") * bool(passage)

    def theorem(self, theorem: TheoremBlock) -> Iterator[str]:
        first, style = theorem.parts[0], f"theorem {theorem.kind.lower()}"
        self.enter(theorem)
        if theorem.parts[1:]:
            heading = _tag("b", f"{theorem.kind} {self.places[first.label].number}.")
            body = self.blocks(theorem.opening, heading) or _tag("p", heading)
            for part in theorem.parts:
                lead = f"{self.numeral(part)} {_tag('em', self.words(part.title) + '.')}"
                body += _tag("div", self.blocks(part.statement, lead), "part", part.label)
            yield _tag("div", body, style)
        else:
            body = self.blocks(first.statement, self.heading(first.label, first.title))
            yield _tag("div", body, style, first.label)
        if remarks := self.remarks(theorem):
            yield _tag("p", self.words(remarks))
        yield self.argument(self.proof(theorem))
        self.leave()

    def algorithm(self, box: Algorithm) -> str:
        lines = (
            _tag("div", "&emsp;" * 2 * depth + f"{_tag('b', keyword)} {self.words(rest)}")
            for depth, keyword, rest in box.lines
        )
        heading = _tag("p", self.heading(box.label, box.title))
        note = _tag("p", self.words(box.caption), "note")
        return _tag("div", "\n".join([heading, *lines, note]), "algorithm", box.label)

    def title(self, section: Section) -> str:
        return f"{self.places[section.label].number}&ensp;{self.words(section.title)}"


def as_html(document: Notes) -> str:
    renderer, sections = _Html(document), document.sections
    if document.fragment:
        return "\n".join(renderer.blocks(section.blocks) for section in sections) + "\n"
    body = [_tag("h1", renderer.words(document.title))]
    body += [_tag("p", renderer.text(line), "byline") for line in document.byline if line]
    if document.preface:
        links = (
            f'<a href="#{section.label}">{renderer.title(section)}</a>' for section in sections
        )
        body += [_tag("p", renderer.words(document.preface)), _tag("nav", "\n".join(links))]
    for section in sections:
        body += [_tag("h2", renderer.title(section), label=section.label)] if section.title else []
        body.append(renderer.blocks(section.blocks))
    head = [
        '<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        _tag("title", renderer.text(plain_words(document.title))),
        _tag("style", files(__package__).joinpath("notes.css").read_text("utf-8")),
    ]
    page = _tag("head", "\n".join(head)) + "\n" + _tag("body", "\n".join(body))
    return f'<!DOCTYPE html>\n<html lang="en">\n{page}\n</html>\n'
