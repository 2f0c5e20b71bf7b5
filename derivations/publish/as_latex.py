"""A document as LaTeX, for pdflatex with the packages of a basic TeX installation."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from pylatexenc.latexencode import unicode_to_latex

from ..verdict import Formula
from .document import (
    Block,
    Chain,
    Code,
    Display,
    Document,
    Inline,
    Items,
    Paragraph,
    Reference,
    Section,
    Table,
    Theorem,
    Words,
)

_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern}
\usepackage{amsmath, amssymb, amsthm}
\usepackage{booktabs, microtype}
\usepackage[margin=1.1in]{geometry}
\usepackage[hidelinks]{hyperref}

\newtheorem{theorem}{Theorem}[section]
\newtheorem{proposition}[theorem]{Proposition}
\newtheorem{lemma}[theorem]{Lemma}
\newtheorem{corollary}[theorem]{Corollary}
\renewcommand{\theenumi}{(\roman{enumi})}
\renewcommand{\labelenumi}{\textup{\theenumi}}
\makeatletter\renewcommand{\p@enumi}{\thetheorem}\@beginparpenalty=10000\makeatother

% Why a line holds. A long reason is wrapped, and one with no room moves below its line.
\newlength{\reasonwidth}
\newcommand{\fitted}[1]{\small\settowidth{\reasonwidth}{#1}%
  \ifdim\reasonwidth>17.5em\parbox[t]{15em}{\raggedleft\strut#1\strut}\else#1\fi}
\newcommand{\reason}[1]{\tag*{\fitted{#1}\hspace{1.5em}}}
\newcommand{\lastreason}[1]{\tag*{\fitted{#1}\makebox[1.5em][r]{\normalsize\qedsymbol}}}
\newcommand{\proofended}{\renewcommand{\qed}{}}
\setlength{\emergencystretch}{8em}
\relpenalty=10000
\binoppenalty=10000
\clubpenalty=10000
\widowpenalty=10000
"""
_NUMERALS = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx".split()  # noqa: SIM905
_WIDEST_ROW = 76  # characters of Unicode that a line holds, with room to spare
_TABLE_FOLDS = 3


def _escaped(words: str) -> str:
    return unicode_to_latex(words, unknown_char_policy="unihex", unknown_char_warning=False)


def _wrapped(source: str) -> str:
    return textwrap.fill(source, 100, break_long_words=False, break_on_hyphens=False)


def _broken(formula: Formula) -> str:
    """A row of a chain. If it is too wide, it goes on below from the sign nearest its middle."""
    source, depth, signs = formula.latex, 0, []
    if len(formula.text) <= _WIDEST_ROW:
        return source
    for token in re.finditer(r"\\[A-Za-z]+|\\.|[{}]| [-+] ", source):
        depth += (token[0] in ("{", r"\left")) - (token[0] in ("}", r"\right"))
        if not depth and token[0] in (" + ", " - "):
            signs.append(token.start())
    if not signs:
        return source
    middle = min(signs, key=lambda place: abs(2 * place - len(source)))
    return f"{source[:middle]} \\\\\n  &\\qquad {{}}{source[middle:]}"


def _environment(name: str, *lines: str, option: str = "") -> str:
    return "\n".join([rf"\begin{{{name}}}{option}", *lines, rf"\end{{{name}}}"])


class _Renderer:
    def __init__(self, document: Document) -> None:
        self.kinds: dict[str, str] = {}
        self.siblings: dict[str, str] = {}  # the parts of the theorem at hand, with their numerals
        for section in document.sections:
            self.kinds[section.label] = "Appendix" if section.appendix else "Section"
            for block in section.blocks:
                if isinstance(block, Theorem):
                    self.kinds |= {part.label: block.kind for part in block.parts}

    def inline(self, piece: Inline) -> str:
        match piece:
            case Formula():
                return f"${piece.latex}$"
            case Reference() if piece.label in self.siblings:
                return f"part~({self.siblings[piece.label]})"
            case Reference():
                return rf"{self.kinds[piece.label]}~\ref{{{piece.label}}}"
            case Code():
                return rf"\texttt{{{_escaped(piece.source)}}}"
        return _escaped(piece)

    def words(self, words: Words) -> str:
        return "".join(map(self.inline, words))

    def blocks(self, blocks: Sequence[Block], *, ends_proof: bool = False) -> str:
        return "\n".join(
            self.block(block, ends_proof and position == len(blocks))
            for position, block in enumerate(blocks, start=1)
        )

    def block(self, block: Block, ends_proof: bool) -> str:
        match block:
            case Paragraph():
                return "\n" * block.new + _wrapped(self.words(block.words))
            case Display():
                return self.display(block, ends_proof) + r"\proofended" * ends_proof
            case Chain():
                return self.chain(block, ends_proof) + r"\proofended" * ends_proof
            case Items():
                items = (_wrapped(rf"\item {self.words(item)}") for item in block.items)
                return _environment("itemize", r"\small\setlength{\itemsep}{0pt}", *items)
            case Table():
                return self.table(block)
        return "\n" + "\n".join(self.theorem(block))

    def reason(self, reason: Words, ends_proof: bool) -> str:
        command = "lastreason" if ends_proof else "reason"
        return f"\n    \\{command}{{{self.words(reason)}}}" if reason or ends_proof else ""

    def display(self, display: Display, ends_proof: bool) -> str:
        end = display.punctuation + self.reason(display.reason, ends_proof)
        formulas = [formula.latex for formula in display.formulas]
        if len(formulas) > 1 and sum(len(f.text) + 6 for f in display.formulas) > _WIDEST_ROW:
            return _environment("gather*", "  " + ", \\\\\n  ".join(formulas) + end)
        return _environment("equation*", "  " + r", \qquad ".join(formulas) + end)

    def chain(self, chain: Chain, ends_proof: bool) -> str:
        widest = max(len(link.formula.text) + 16 * bool(link.reason) for link in chain.links)
        apart = len(chain.start.text) + widest > _WIDEST_ROW and len(chain.start.text) > 12
        rows = [f"  &{chain.start.latex}"] if apart else []
        for position, link in enumerate(chain.links, start=1):
            last = position == len(chain.links)
            start = r"&\quad " if apart else "&" if rows else f"{chain.start.latex}\n  &"
            row = f"  {start}{_broken(link.formula)}{chain.punctuation if last else ''}"
            rows.append(row + self.reason(link.reason, last and ends_proof))
        return _environment("align*", " \\\\\n".join(rows))

    def table(self, table: Table) -> str:
        """A narrow table is folded into several, side by side."""
        folds = min(_TABLE_FOLDS, len(table.rows)) if len(table.header) == 2 else 1
        height, blank = -(-len(table.rows) // folds), [""] * len(table.header)
        cells = [[self.words(cell) for cell in row] for row in table.rows]
        cells += [blank] * (height * folds - len(cells))
        rows = [[cell for row in cells[line::height] for cell in row] for line in range(height)]
        header, *body = (
            "  " + " & ".join(row) + r" \\"
            for row in ([*map(_escaped, table.header)] * folds, *rows)
        )
        columns = r"@{\hspace{3em}}".join(["l" + "r" * (len(table.header) - 1)] * folds)
        lines = (r"\toprule", header, r"\midrule", *body, r"\bottomrule")
        return _environment(
            "center", r"\small", _environment("tabular", *lines, option=f"{{{columns}}}")
        )

    def theorem(self, theorem: Theorem) -> Iterator[str]:
        name, (first, *others) = theorem.kind.lower(), theorem.parts
        if others:
            self.siblings = dict(zip((p.label for p in theorem.parts), _NUMERALS, strict=False))
            items = (
                rf"\item\label{{{part.label}}} \textup{{{self.words(part.title)}.}}"
                f"\n{self.blocks(part.statement)}"
                for part in theorem.parts
            )
            listing = _environment("enumerate", r"\setlength{\itemsep}{0pt}", *items)
            yield _environment(name, self.blocks(theorem.opening), listing)
        else:
            heading = rf"[{{{self.words(first.title)}}}]\label{{{first.label}}}"
            yield _environment(name, self.blocks(first.statement), option=heading)
        remarked = [part for part in theorem.parts if part.remark]
        if len({part.remark for part in remarked}) == 1:
            remarked = remarked[:1]
        remarks = (
            (f"({self.siblings[part.label]})~" if remarked[1:] else "") + self.words(part.remark)
            for part in remarked
        )
        if remarked:
            yield _wrapped(r"\noindent " + " ".join(remarks))
        proofs = (
            (f"({_NUMERALS[position]})~" if others else "")
            + self.blocks(part.proof, ends_proof=part is theorem.parts[-1])
            for position, part in enumerate(theorem.parts)
        )
        yield _environment("proof", "\n\n\\smallskip\\noindent ".join(proofs))
        self.siblings = {}

    def section(self, section: Section) -> str:
        heading = rf"\section{{{self.words(section.title)}}}\label{{{section.label}}}"
        return f"{heading}\n{self.blocks(section.blocks)}\n"


def as_latex(document: Document) -> str:
    renderer = _Renderer(document)
    main = [renderer.section(s) for s in document.sections if not s.appendix]
    appendices = [renderer.section(s) for s in document.sections if s.appendix]
    title = f"\\title{{{_escaped(document.title)}}}\n\\author{{}}\n\\date{{}}\n"
    body = _environment("document", "\\maketitle\n", *main, r"\appendix", *appendices)
    return f"{_PREAMBLE}\n{title}\n{body}\n"
