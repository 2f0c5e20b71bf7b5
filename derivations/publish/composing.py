"""A lecture's tree made into blocks: its prose as it is, and each call as what it names."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count

from ..documents.source.macros import Macros
from ..documents.source.tokens import Source, directive, tokenise, written
from ..library import Result, Topic, UnknownResult
from ..results.bound_values import bound_at
from ..results.passages_of import KINDS
from ..results.written_results import WrittenResult
from ..runtime.errors import UsageError
from ..syntax import ReadError, Scope
from ..terms import Definition, Term, open_with, ops, unfold
from ..terms.build import eq
from ..verdicts.prose import pieces, unicode_formula
from ..verdicts.verdict import Printed
from .algorithms import lines_of, shipped
from .displays import display_of
from .document import (
    Algorithm,
    Block,
    CheckerComment,
    Code,
    Display,
    Figure,
    Inline,
    Listing,
    Paragraph,
    Part,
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
    formula,
    typed,
    words,
)
from .figures import FIGURES
from .markup import Element, Marked, Remark, Run, Tag, TypedMath
from .proofs import CITED, proof_of
from .shelf import part_file, parts, unknown
from .shortcuts import false_step
from .statements import statement_of, statements_of
from .worked_examples import Examples, digits_of, figures_of, value_of

_PULLED = ("exercise", "shortcut", "figure", "algorithm")
_ON_A_LINE = ("result", "proof", "define", *_PULLED)
_ASIDES = ("example", "definition", "remark")
_KEYWORD = re.compile(r"(input|for|while|if|else|repeat|until|return)\b ?(.*)", re.I | re.S)
_PROGRAMS = re.compile(
    r"\\(?:input|include\w*|(?:open|close)(?:in|out)|read|write|immediate|catcode|csname"
    r"|[egx]?def|let|special|pdf[a-z]+|usepackage)(?![A-Za-z])|\^\^"
)


def _trimmed(running: Sequence[Inline]) -> Words:
    kept = list(running)
    for end, strip in ((0, str.lstrip), (-1, str.rstrip)):
        while kept and isinstance(piece := kept[end], str) and not strip(piece):
            kept.pop(end)
        if kept and isinstance(piece := kept[end], str):
            kept[end] = strip(piece)
    return tuple(kept)


def _defined(term: Term) -> Term:
    """The equation that defines the term, or the operator that it applies."""
    if term.op is ops.APPLY:
        operator, argument = term.args
        return eq(term, open_with(unfold(operator), argument))
    return eq(term, unfold(term))


class Composer:
    """`macros` are the author's. With `own_letters`, typed formulas keep the letters they have."""

    def __init__(
        self,
        last: Topic,
        seed: int = 0,
        solutions: bool = True,
        examples: Examples | None = None,
        macros: Macros | None = None,
        own_letters: bool = False,
    ) -> None:
        self.last, self.seed, self.solutions = last, seed, solutions
        self.examples, self.macros, self.own_letters = examples or {}, macros, own_letters
        self.references: list[Tag] = []
        self.quoted: list[Result] = []  # whose formulas or bounds stand in the text
        self._serial = count(1)

    def result(self, tag: Tag, id: str) -> Result:
        try:
            found = self.last.find(id)
        except UnknownResult as error:
            raise tag.fault(f"{error} (`derive list` gives the ids)") from None
        exact = [each for each in found if each.name == id.lower()] or found
        if exact[1:]:
            raise tag.fault(f"{id} has parts: choose from {', '.join(x.name for x in exact)}")
        return exact[0]

    def written_at(self, tag: Tag) -> Result:
        """The result that this block of the lecture states."""
        for each in self.last.results():
            if isinstance(each, WrittenResult) and each.place == tag.place:
                return each
        raise tag.fault(f"this {tag.name} was not read: give its opening a line of its own")

    def math(self, source: str, place: str) -> Printed:
        macros = self.macros
        if macros and not macros.defined.keys().isdisjoint(re.findall(r"\\[A-Za-z]+", source)):
            source = written(macros.expanded(list(tokenise(Source(place, source)))))
        if "{{<" in source:
            raise UsageError(f"{place}: a call cannot stand inside a formula")
        if found := _PROGRAMS.search(source):
            raise UsageError(f"{place}: {found[0]} cannot stand in a formula")
        bare = re.sub(r"\\.", "", source)
        if bare.count("{") != bare.count("}"):
            raise UsageError(f"{place}: the braces of this formula do not match")
        return Printed(unicode_formula(source), source) if self.own_letters else typed(source)

    def prose(self, text: str, place: str) -> Words:
        """An option's words, with formulas between $ signs."""
        return tuple(self.math(piece, place) if math else piece for piece, math in pieces(text))

    def words(self, runs: Iterable[Run]) -> Words:
        return tuple(piece for run in runs for piece in self._inline(run))

    def _inline(self, run: Run) -> Words:
        match run:
            case TypedMath():
                return (self.math(run.source, run.place),)
            case Marked(kind="code_inline"):
                return (Code(str(run.pieces[0])),)
            case Marked():
                return (Styled(run.kind, self.words(run.pieces), run.target),)
            case Tag():
                return self._inline_call(run)
        return () if isinstance(run, Remark) else (run,)

    def _inline_call(self, tag: Tag) -> Words:
        if tag.name == "value":
            return (value_of(tag, self.examples),)
        if tag.name == "ref":
            tag.allow()
            self.references.append(tag)
            label = tag.argument.lower()
            titles = (f"“{each.title}”" for each in self.last.results() if each.name == label)
            return (Reference(label, next(titles, "")),)
        if tag.name not in ("formula", "bound"):
            if tag.name in (*_ON_A_LINE, "false"):
                raise tag.fault(f"{tag.name} cannot stand here")
            raise tag.fault(unknown("call", tag.name, [*_ON_A_LINE, "ref", "value", "bound"]))
        self.quoted.append(found := self.result(tag, tag.argument))
        if tag.name == "formula":
            tag.allow()
            return (formula(found.statement.claim),)
        try:
            value = bound_at(found, **{k: v for k, v in tag.options if k != "digits"})
        except UsageError as error:
            raise tag.fault(str(error)) from None
        return (Printed(*[figures_of(value, digits_of(tag))] * 2),)

    def blocks(self, elements: Sequence[Element]) -> tuple[Block, ...]:
        found: list[Block] = []
        for before, element in zip([None, *elements], elements, strict=False):
            if before and before.tag.name in KINDS and element.tag.name == "proof":
                found.append(ProofBlock(None, proof_of(self.written_at(before.tag))))
                continue
            for block in self._element(element):
                last = next((x for x in found[::-1] if not isinstance(x, CheckerComment)), None)
                if isinstance(block, Paragraph) and last is None:
                    block = replace(block, new=False)
                stated = last.parts if isinstance(last, TheoremBlock) else ()
                if isinstance(block, ProofBlock) and [block.of] == [
                    Reference(x.label) for x in stated
                ]:
                    block = ProofBlock(None, block.passage)
                found.append(block)
        return tuple(found)

    def _element(self, element: Element) -> Iterator[Block]:
        kind, children = element.kind, element.children
        if kind == "paragraph":
            yield from self._paragraph(element.runs)
        elif kind == "heading":
            yield Subheading(self.words(element.runs))
        elif kind in ("bullet_list", "ordered_list"):
            items = tuple(self.blocks(item.children) for item in children)
            yield Listing(items, kind == "ordered_list")
        elif kind == "table":
            header, *rows = (
                tuple(self.words(cell.runs) for cell in row.children)
                for part in children
                for row in part.children
            )
            yield TableBlock(header, tuple(rows))
        elif kind == "code":
            yield Verbatim(str(element.runs[0]))
        elif kind == "blockquote":
            yield Quotation(self.blocks(children))
        elif kind == "block":
            yield self.block(element)

    def _paragraph(self, runs: Sequence[Run]) -> Iterator[Block]:
        """A display or a pulled part cuts it. Words in lower case carry on what came before."""
        running: list[Inline] = []
        opens = True
        for run in (*runs, None):
            blocks = None if run is None else self._cutting(run)
            if run is not None and blocks is None:
                running += self._inline(run)
                continue
            if said := _trimmed(running):
                carries_on = isinstance(said[0], str) and said[0][0].islower()
                yield Paragraph(said, new=opens and not carries_on)
            opens &= not said and isinstance(run, Remark)
            running = []
            yield from blocks or ()

    def _cutting(self, run: Run) -> list[Block] | None:
        if isinstance(run, TypedMath) and run.display:
            math, prose = (self._at(read, run.place) for read in (self.math, self.prose))
            return [display_of(run.source, math, prose)]  # type: ignore[arg-type]
        if isinstance(run, Remark) and (order := directive(run.text, Source("", "").place(0))):
            return [CheckerComment(f"{order.name} {order.argument}".strip())]
        if isinstance(run, Tag) and run.name in _ON_A_LINE:
            return [self._call(run)]
        return None

    @staticmethod
    def _at(read: Callable[[str, str], object], place: str) -> Callable[[str], object]:
        return lambda source: read(source, place)

    def _call(self, tag: Tag) -> Block:
        if tag.name == "result":
            tag.allow("kind", "title", "credit")
            results = [self.result(tag, id) for id in tag.arguments or [tag.argument]]
            return self._theorem(tag, results, tag.option("kind", "theorem"))
        if tag.name == "define":
            return self._definitions(tag)
        tag.allow()
        if tag.name == "proof":
            found = self.result(tag, tag.argument)
            return ProofBlock(Reference(found.name), self.proof(found))
        if tag.argument not in parts(tag.name):
            raise tag.fault(unknown(tag.name, tag.argument, list(parts(tag.name))))
        return self.part(tag.name, tag.argument)

    def _shipped(self) -> "Composer":
        """For the shipped parts, which are in the standard letters and have no macros."""
        other = Composer(self.last, self.seed, self.solutions)
        other.references, other.quoted = self.references, self.quoted
        return other

    def part(self, kind: str, id: str) -> Block:
        element = parts(kind)[id]
        labelled = replace(element, tag=replace(element.tag, label=f"{kind}-{id}"))
        return self._shipped().block(labelled)

    def proof(self, result: Result) -> tuple[Block, ...]:
        """Where the kernel's own lines are too long for a reader, an outline stands for them."""
        if result.cited:
            return (Paragraph(words(CITED)),)
        if (outline := parts("outline").get(result.name)) is None:
            return proof_of(result)
        first, *rest = self._shipped().blocks(outline.children)
        assert isinstance(first, Paragraph)
        return (CheckerComment("reset"), Paragraph(("(In outline.) ", *first.words)), *rest)

    def _theorem(self, tag: Tag, results: Sequence[Result], kind: str) -> TheoremBlock:
        if kind.lower() not in KINDS:
            raise tag.fault(unknown("kind", kind, sorted({*KINDS.values()})))
        opening, statements = (
            statements_of(results) if results[1:] else ((), [statement_of(results[0], alone=True)])
        )
        if results[1:] and (tag.option("title") or tag.option("credit")):
            raise tag.fault("a title or a credit goes with one result")
        said = []
        for result, statement in zip(results, statements, strict=True):
            title = self.prose(tag.option("title"), tag.place) or words(result.title)
            credit = self.prose(tag.option("credit"), tag.place)
            title += ("; ", *credit) if credit else ()
            said.append(Part(result.name, title, statement, (), ()))
        kind = "Cited fact" if any(x.cited for x in results) else KINDS[kind.lower()].capitalize()
        return TheoremBlock(kind, tuple(said), opening)

    def _definitions(self, tag: Tag) -> Display:
        tag.allow()
        try:
            terms = [Scope().read(source) for source in tag.arguments or [tag.argument]]
        except ReadError as error:
            raise tag.fault(str(error)) from None
        for term in terms:
            if not isinstance((term.args[0] if term.op is ops.APPLY else term).op, Definition):
                raise tag.fault(f"{term} has no definition")
        return Display(tuple(formula(_defined(term)) for term in terms), ".")

    def block(self, element: Element) -> Block:
        tag, children = element.tag, element.children
        if tag.name in KINDS:
            return self._theorem(tag, [self.written_at(tag)], tag.name)
        if tag.name == "proof":
            return ProofBlock(None, self.blocks(children))
        if tag.name not in (*_PULLED, *_ASIDES):
            raise tag.fault(unknown("block", tag.name, [*_PULLED, *_ASIDES, "lemma", "proof"]))
        tag.allow("title", "about", "function", "runs")
        label = tag.label or f"{tag.name}-{next(self._serial)}"
        title = self.prose(tag.option("title"), tag.place)
        if tag.name == "shortcut":
            return self._shortcut(element, label, title)
        if tag.name == "algorithm":
            return self._algorithm(element, label, title)
        if tag.name == "figure":
            if (runs := tag.option("runs")) not in FIGURES:
                raise tag.fault(unknown("set of runs", runs, list(FIGURES)))
            return Figure(label, FIGURES[runs](self.seed), self._caption(children))
        solutions = [child for child in children if child.tag.name == "solution"]
        question = self.blocks([child for child in children if child not in solutions])
        answer = self.blocks([x for each in solutions if self.solutions for x in each.children])
        return ProblemBlock(tag.name.capitalize(), label, title, question, "Solution", answer)

    def _caption(self, elements: Iterable[Element]) -> Words:
        said = (self.words((*x.runs, " ")) for x in elements if x.kind == "paragraph")
        return _trimmed([piece for each in said for piece in each])

    def _shortcut(self, element: Element, label: str, title: Words) -> ProblemBlock:
        """What stands before the false step leads up to it, and the rest is its moral."""
        children = element.children
        for at, child in enumerate(children):
            if len(child.runs) == 1 and isinstance(tag := child.runs[0], Tag):
                step, counterexample = false_step(tag, self.examples)
                moral = self.blocks(children[at + 1 :])
                question = (*self.blocks(children[:at]), *step)
                answer = (Paragraph(counterexample), *moral)
                kind = "False shortcut"
                return ProblemBlock(kind, label, title, question, "Counterexample", answer)
        raise element.tag.fault('a shortcut needs {{< false "…" >}} as a paragraph of its own')

    def _algorithm(self, element: Element, label: str, title: Words) -> Algorithm:
        if function := element.tag.option("function"):
            if function not in shipped():
                raise element.tag.fault(unknown("function", function, list(shipped())))
            lines = lines_of(shipped()[function], part_file("algorithms").header["calls"])
        else:
            lines = tuple(self._lines(element.children, 0))
        return Algorithm(label, title, lines, self._caption(element.children))

    def _lines(self, elements: Sequence[Element], depth: int) -> Iterator[tuple[int, str, Words]]:
        for item in (item for x in elements if x.kind.endswith("list") for item in x.children):
            first, *rest = self._caption(item.children) or ("",)
            found = _KEYWORD.fullmatch(first) if isinstance(first, str) else None
            yield depth, found[1] if found else "", (found[2] if found else first, *rest)
            yield from self._lines(item.children, depth + 1)
