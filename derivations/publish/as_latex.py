"""A document as LaTeX: one file, with its figures drawn by pgfplots."""

import re
import textwrap
from collections.abc import Iterator, Sequence

from pylatexenc.latexencode import unicode_to_latex

from .breaking import LINE, rows, width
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
    Panel,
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
from .rendering import SAFE_LINK, Renderer, within

_PACKAGES = r"""\documentclass[11pt]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern}
\usepackage{amsmath, amssymb, amsthm}
\usepackage{booktabs, microtype}
\usepackage[margin=1.1in]{geometry}
"""
_PLOTS = "\\usepackage{pgfplots}\n\\pgfplotsset{compat=1.16}\n"
_BOXES = "\\usepackage{float}\n\\floatstyle{ruled}\n\\newfloat{algorithm}{htbp}{loa}\n"
_SETTINGS = r"""\usepackage[hidelinks]{hyperref}

\newtheorem{theorem}{Theorem}[section]
\newtheorem{proposition}[theorem]{Proposition}
\newtheorem{lemma}[theorem]{Lemma}
\newtheorem{corollary}[theorem]{Corollary}
\newtheorem{fact}[theorem]{Cited fact}
\theoremstyle{definition}
\newtheorem{shortcut}{False shortcut}
\newtheorem{exercise}{Exercise}
\newtheorem{example}{Example}
\newtheorem{definition}{Definition}
\newtheorem{remark}{Remark}
\renewcommand{\thetheorem}{\ifnum\value{section}>0 \thesection.\fi\arabic{theorem}}
\makeatletter\@beginparpenalty=10000\makeatother
\setlength{\emergencystretch}{8em}
\relpenalty=10000
\binoppenalty=10000
\clubpenalty=10000
\widowpenalty=10000
"""
_REASONS = r"""% Why a line holds. A long reason is wrapped; one with no room moves down.
\providecommand{\derivefit}[1]{\small\settowidth{\dimen0}{#1}%
  \ifdim\dimen0>17.5em\parbox[t]{15em}{\raggedleft\strut#1\strut}\else#1\fi}
\providecommand{\derivewhy}[1]{\tag*{\derivefit{#1}\hspace{1.5em}}}
\providecommand{\derivelastwhy}[1]{\tag*{\derivefit{#1}\makebox[1.5em][r]{\normalsize\qedsymbol}}}
\providecommand{\deriveended}{\renewcommand{\qed}{}}
"""
_HOSTED = r"""% The host's own environments are used. A missing one is numbered with its theorems.
\providecommand{\derivecounter}{}
\providecommand{\deriveshare}[1]{\ifx\derivecounter\deriveunset
  \ifcsname c@#1\endcsname\renewcommand{\derivecounter}{#1}\fi\fi}
\providecommand{\deriveunset}{}
\ifcsname c@derived\endcsname\else\newcounter{derived}\fi
\deriveshare{theorem}\deriveshare{thm}\deriveshare{lemma}\deriveshare{lem}
\deriveshare{proposition}\deriveshare{prop}\deriveshare{derived}
\providecommand{\derivekind}[3]{\ifcsname #1\endcsname\else\ifcsname end#2\endcsname
  \newenvironment{#1}{\csname #2\endcsname}{\csname end#2\endcsname}%
  \else\newtheorem{#1}[\derivecounter]{#3}\fi\fi}
"""
_SHORT_NAMES = {"theorem": "thm", "lemma": "lem", "proposition": "prop", "corollary": "cor"}
_STYLES = {
    "bound": "black, dashed",
    "observed": "blue!70!black",
    "also": "orange!85!black, densely dashdotted",
}
_TABLE_FOLDS = 3
_TABLE_LINES = 45  # that fit on a page


def _wrapped(source: str) -> str:
    return textwrap.fill(source, 100, break_long_words=False, break_on_hyphens=False)


def _environment(name: str, *lines: str, option: str = "") -> str:
    return "\n".join([rf"\begin{{{name}}}{option}", *filter(None, lines), rf"\end{{{name}}}"])


def _environment_of(kind: str) -> str:
    return kind.split()[-1].lower()


def _continued(source: str, room: float) -> str:
    return " \\\\\n  &\\qquad {}".join(rows(source, room))


class _Latex(Renderer):
    def text(self, plain: str) -> str:
        return unicode_to_latex(plain, unknown_char_policy="unihex", unknown_char_warning=False)

    def math(self, source: str) -> str:
        return f"${source}$"

    def code(self, source: str) -> str:
        return rf"\texttt{{{self.text(source)}}}"

    def styled(self, piece: Styled) -> str:
        inside = self.words(piece.words)
        if piece.kind != "link":
            return rf"\{'emph' if piece.kind == 'em' else 'textbf'}{{{inside}}}"
        address = re.sub("[%#]", r"\\\g<0>", piece.target)
        return rf"\href{{{address}}}{{{inside}}}" if SAFE_LINK.fullmatch(piece.target) else inside

    def link(self, label: str) -> str:
        return rf"{self.places[label].kind}~\ref{{{label}}}{self.places[label].numeral}"

    def blocks(self, blocks: Sequence[Block], *, ends_proof: bool = False) -> str:
        return "\n".join(
            self.block(block, ends_proof and position == len(blocks))
            for position, block in enumerate(blocks, start=1)
        )

    def block(self, block: Block, ends_proof: bool) -> str:
        match block:
            case Paragraph():
                return "\n" * block.new + _wrapped(self.words(block.words))
            case CheckerComment():
                return f"% derive: {block.text}"
            case Display():
                return self.display(block, ends_proof) + r"\deriveended" * ends_proof
            case ChainBlock():
                return self.chain(block, ends_proof) + r"\deriveended" * ends_proof
            case Items():
                items = (_wrapped(rf"\item {self.words(item)}") for item in block.items)
                return _environment("itemize", r"\small\setlength{\itemsep}{0pt}", *items)
            case Listing():
                items = (rf"\item\relax {self.blocks(item)}" for item in block.items)
                name = "enumerate" if block.numbered else "itemize"
                return _environment(name, r"\setlength{\itemsep}{0pt}", *items)
            case Quotation():
                return _environment("quote", self.blocks(block.blocks))
            case Subheading():
                return f"\n\\subsection*{{{self.words(block.words)}}}"
            case Verbatim():
                lines = (self.text(line).replace(" ", "~") for line in block.text.split("\n"))
                return _environment("quote", r"\ttfamily", *(rf"\mbox{{{x}}}\par" for x in lines))
            case TableBlock():
                return self.table(block)
            case ProofBlock():
                return "\n" + self.argument(block.passage, self.proof_heading(block))
            case ProblemBlock():
                return "\n" + self.problem(block)
            case Figure():
                return "\n" + self.figure(block)
            case Algorithm():
                return "\n" + self.algorithm(block)
        return "\n" + "\n".join(filter(None, self.theorem(block)))

    def reason(self, reason: Words, ends_proof: bool) -> str:
        command = "derivelastwhy" if ends_proof else "derivewhy"
        return f"\n    \\{command}{{{self.words(reason)}}}" if reason or ends_proof else ""

    def display(self, display: Display, ends_proof: bool) -> str:
        end = display.punctuation + self.reason(display.reason, ends_proof)
        formulas = [formula.latex for formula in display.formulas]
        if sum(width(formula) + 4 for formula in formulas) <= LINE:
            return _environment("equation*", "  " + r", \qquad ".join(formulas) + end)
        lines = ", \\\\\n  ".join("&" + _continued(formula, LINE - 4) for formula in formulas)
        return _environment("align*", f"  {lines}{end}")

    def chain(self, chain: ChainBlock, ends_proof: bool) -> str:
        first = width(chain.start.latex)
        widest = max(width(link.formula.latex) + 16 * bool(link.reason) for link in chain.links)
        apart = first + widest > LINE and first > 10
        lines = [f"  &{_continued(chain.start.latex, LINE)}"] if apart else []
        for position, link in enumerate(chain.links, start=1):
            last = position == len(chain.links)
            start = r"&\quad " if apart else "&" if lines else f"{chain.start.latex}\n  &"
            side = _continued(link.formula.latex, LINE - (2 if apart else first))
            end = chain.punctuation * last + self.reason(link.reason, last and ends_proof)
            lines.append(f"  {start}{side}{end}")
        return _environment("align*", " \\\\\n".join(lines))

    def table(self, table: TableBlock) -> str:
        folds = min(_TABLE_FOLDS, len(table.rows)) if table.folded else 1
        height, blank = max(1, -(-len(table.rows) // folds)), [""] * len(table.header)
        cells = [[self.words(cell) for cell in row] for row in table.rows]
        cells += [blank] * (height * folds - len(cells))
        folded = [[cell for row in cells[line::height] for cell in row] for line in range(height)]
        header, *body = (
            "  " + " & ".join(row) + r" \\"
            for row in ([*map(self.words, table.header)] * folds, *folded)
        )
        columns = r"@{\hspace{2em}}".join(["l" + "r" * (len(table.header) - 1)] * folds)
        pages = (body[at : at + _TABLE_LINES] for at in range(0, len(body), _TABLE_LINES))
        ruled = ((r"\toprule", header, r"\midrule", *page, r"\bottomrule") for page in pages)
        tables = (_environment("tabular", *lines, option=f"{{{columns}}}") for lines in ruled)
        size = r"\footnotesize" if table.folded else r"\small"
        return "\n".join(_environment("center", size, each) for each in tables)

    def argument(self, passage: Sequence[Block], heading: str = "Proof") -> str:
        if not passage:
            return ""
        body = self.blocks(passage, ends_proof=True)
        return _environment("proof", body, option=f"[{heading}]" if heading != "Proof" else "")

    def theorem(self, theorem: TheoremBlock) -> Iterator[str]:
        name, (first, *others) = _environment_of(theorem.kind), theorem.parts
        labels = "".join(rf"\label{{{part.label}}}" for part in theorem.parts)
        self.enter(theorem)
        if others:
            items = (
                rf"\item[\textup{{{self.numeral(part)}}}] \textup{{{self.words(part.title)}.}}"
                f"\n{self.blocks(part.statement)}"
                for part in theorem.parts
            )
            listing = _environment("itemize", r"\setlength{\itemsep}{0pt}", *items)
            opening = self.blocks(theorem.opening) or r"\leavevmode"
            yield _environment(name, opening, listing, option=labels)
        else:
            heading = f"[{{{self.words(first.title)}}}]{labels}"
            yield _environment(name, self.blocks(first.statement), option=heading)
        if remarks := self.remarks(theorem):
            yield _wrapped(r"\noindent " + self.words(remarks))
        yield self.argument(self.proof(theorem))
        self.leave()

    def problem(self, problem: ProblemBlock) -> str:
        title = f"[{{{self.words(problem.title)}}}]" * bool(problem.title)
        heading = rf"{title}\label{{{problem.label}}}"
        answer = problem.answer and f"\n\\smallskip\\noindent\\emph{{{problem.heading}.}}"
        body = (self.blocks(problem.question), answer or "", self.blocks(problem.answer))
        return _environment(_environment_of(problem.kind), *body, option=heading)

    def panel(self, panel: Panel, share: float) -> str:
        options = [
            rf"width={share}\linewidth, height=5.4cm, font=\small, axis lines*=left",
            f"xlabel={{{self.words(panel.x_label)}}}, ylabel={{{self.words(panel.y_label)}}}",
            r"legend style={at={(0.5, 1.03)}, anchor=south, draw=none, font=\footnotesize}",
            "legend columns=-1, scaled ticks=false, every axis plot/.append style={thick}",
            *["xmode=log"] * panel.log_x,
            "ymode=log" if panel.log_y else "ymin=0",
        ]
        plots = (
            _wrapped(
                rf"\addplot[{_STYLES[curve.role]}] coordinates {{"
                + " ".join(f"({x:.5g},{y:.4g})" for x, y in curve.points)
                + rf"}}; \addlegendentry{{{self.text(curve.name)}\enspace}}"
            )
            for curve in panel.curves
        )
        axis = _environment("axis", *plots, option="[" + ",\n  ".join(options) + "]")
        return _environment("tikzpicture", axis)

    def figure(self, figure: Figure) -> str:
        share = 0.47 if figure.panels[1:] else 0.7
        panels = "\\hfill\n".join(self.panel(panel, share) for panel in figure.panels)
        caption = _wrapped(rf"\caption{{{self.words(figure.caption)}}}\label{{{figure.label}}}")
        return _environment("figure", r"\centering", panels, caption, option="[htbp]")

    def algorithm(self, box: Algorithm) -> str:
        lines = (
            rf"\hspace*{{{1.5 * depth}em}}"
            + (rf"\textbf{{{keyword}}} " if keyword else "")
            + rf"{self.words(rest)}\par"
            for depth, keyword, rest in box.lines
        )
        caption = rf"\caption{{{self.words(box.title)}}}\label{{{box.label}}}"
        note = _wrapped(rf"\smallskip\small {self.words(box.caption)}")
        return _environment("algorithm", caption, *lines, note, option="[H]")

    def section(self, section: Section) -> str:
        heading = rf"\section{{{self.words(section.title)}}}\label{{{section.label}}}"
        opening = heading if section.title else r"\noindent"
        return f"{opening}\n{self.blocks(section.blocks)}\n"


def _fragment(renderer: _Latex, blocks: Sequence[Block]) -> str:
    kinds = dict.fromkeys(block.kind for block in blocks if isinstance(block, TheoremBlock))
    missing = "".join(
        rf"\derivekind{{{name}}}{{{_SHORT_NAMES.get(name, name)}}}{{{kind}}}" + "\n"
        for kind, name in zip(kinds, map(_environment_of, kinds), strict=True)
    )
    needs = "% For \\input. The preamble needs \\usepackage{amsmath, amssymb, amsthm}.\n"
    return f"{needs}{_HOSTED}{missing}{_REASONS}{renderer.blocks(blocks)}\n"


def as_latex(document: Notes) -> str:
    renderer = _Latex(document)
    blocks = [block for section in document.sections for block in section.blocks]
    if document.fragment:
        return _fragment(renderer, blocks)
    main = [
        renderer.section(s) for s in document.sections if not s.appendix and (s.title or s.blocks)
    ]
    appendices = [renderer.section(s) for s in document.sections if s.appendix]
    blocks = list(within(blocks))
    extras = _PLOTS * any(isinstance(block, Figure) for block in blocks)
    if any(isinstance(block, Algorithm) for block in blocks):
        extras += _BOXES + "\\floatname{algorithm}{Algorithm}\n"
    author, date = map(renderer.text, document.byline)
    name = renderer.words(document.title) + r"\vspace{-2.5em}" * (not author and not date)
    title = f"\\title{{{name}}}\n\\author{{{author}}}\n\\date{{{date}}}\n"
    front = ["\\maketitle\n"]
    if document.preface:
        front += [_wrapped(rf"\noindent {renderer.words(document.preface)}"), "\\tableofcontents\n"]
    body = _environment("document", *front, *main, r"\appendix", *appendices)
    return f"{_PACKAGES}{extras}{_SETTINGS}\n{_REASONS}\n{title}\n{body}\n"
