import doctest

import pytest

import derivations.documents
from derivations.documents import (
    Directive,
    DocumentError,
    Notice,
    Prose,
    Structure,
    relations,
    split,
    split_file,
)


def links(text, markup="latex"):
    return [relation.text for relation in relations(split(text, markup))]


def display(rows):
    return list(relations(split(rf"\begin{{align*}}{rows}\end{{align*}}")))


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (r"a &= b \\ &\leq c.", ["a = b", r"b \le c"]),
        (r"a =& b \\[2pt] \geq& c, \nonumber", ["a = b", r"b \ge c"]),
        (r"a &= b + \\ &\quad c \\ &= d", ["a = b + c", "b + c = d"]),
        (r"a &= b \\ &\quad - c \\ &= d", ["a = b - c", "b - c = d"]),
        (r"a &= \big(b \\ &\qquad + c\big) d", [r"a = \big(b + c\big) d"]),
        (r"a \le b \\ -b \le -a", [r"a \le b", r"-b \le -a"]),
        (r"& a \\ &\le b", [r"a \le b"]),
        (r"a = b = \\ = c", ["a = b", "b = c"]),
        (r"a &= b & c &= d", ["a = b", "c = d"]),
        (r"a = b, \qquad c = d", ["a = b", "c = d"]),
        (r"a \quad\le\quad b", [r"a \le b"]),
        (r"x, y \in S", [r"x, y \in S"]),
        (r"k = 0, 1, 2", ["k = 0, 1, 2"]),
        (r"a &= b && \text{by $x = y$} \\ &= c \quad (\text{as above})", ["a = b", "b = c"]),
        (r"a &= b \quad \text{since } x = y \\ &= c", ["a = b", "x = y", "b = c"]),
        (r"a \stackrel{(i)}{\le} b \overset{\text{def}}{=} c", [r"a \le b", "b := c"]),
        (r"a = \underbrace{b + c}_{\le 0} + {\color{red} d}", ["a = b + c + d"]),
        (r"\textcolor{blue}{a} = \boxed{b} \label{x}\tag{3}", ["a = b"]),
        (r"\Pr(x \ge y) \le \sum_{i=1}^n z", [r"\Pr(x \ge y) \le \sum_{i=1}^n z"]),
        (r"\text{Var}(X) \le \text{cost}", [r"\text{Var}(X) \le \text{cost}"]),
        (r"a &= (b \\ &= c \\ &= d", ["a = (b", "(b = c", "c = d"]),
        ("a % = z\n = b", ["a = b"]),
        ("a <= b ≥ c", [r"a \le b", r"b \ge c"]),
        (r"a &= (b \\ c &= d", ["a = (b", "c = d"]),
        (r"a &= \left( b \right. \\ &\quad \left. + c \right)", [r"a = \left( b + c \right)"]),
        (r"a = \left. f \right|_0", [r"a = \left. f \right|_0"]),
        (r"a = \left< x, y \right>", [r"a = \left\langle x, y \right\rangle"]),
        (r"a = b, \alpha, \beta \in S", ["a = b", r"\alpha, \beta \in S"]),
        (r"a &= b \\ &\vdots \\ &= c", ["a = b", r"\vdots = c"]),
        (r"a \xlongequal{\text{why}} b =^{(1)} c", ["a = b", "b = c"]),
        (r"a \buildrel \rm def \over = b : = c", ["a := b", "b := c"]),
        (r"a \only<2->{= b} \onslide<3->{\le c}", ["a = b", r"b \le c"]),
        (r"a = \max_\action [r]", [r"a = \max_\action [r]"]),
        (r"a = \underset{x}{\text{arg max}} \quad f", [r"a = \text{argmax}_{x} f"]),
        (r"a = \max_x \qquad f", [r"a = \max_x f"]),
        (r"a = \mathop{\text{\ensuremath{\mathbb{E}}}}_x f", [r"a = \mathbb{E}_x f"]),
        (r"a = b \hspace{2pt} c \kern-1mm d", [r"a = b \, c \, d"]),
        (r"a = \norm{x} + \del{y}", [r"a = \left\| x \right\| + \left( y \right)"]),
    ],
)
def test_rows_are_cut_into_relations(rows, expected):
    assert [relation.text for relation in display(rows)] == expected


@pytest.mark.parametrize(
    "rows",
    [
        r"a = b \hspace{1cm} c = d",
        r"a = b \hskip 2em c = d \eqno(1)",
        r"a = b \;\;\;\; c = d \qquad \cdots (1)",
        r"a = b ~~~ (x > 0) \\ c = d",
        r"a = b \quad s.t. \quad c = d",
        r"a = b, \ where \ c = d",
        "a = b， c = d。",
        r"{\small a = b \\ c = d}.",
        r"\resizebox{5cm}{!}{$a = b, c = d$}",
        r"\left\{\begin{array}{l} a = b \\ c = d \end{array}\right.",
        r"\left.\begin{aligned} a &= b \\ c &= d \end{aligned}\right\}",
        r"\begin{cases} a = b \\ c = d \end{cases}",
    ],
)
def test_layout_leaves_no_trace(rows):
    assert [(r.text, r.certain) for r in display(rows)] == [("a = b", True), ("c = d", True)]


@pytest.mark.parametrize("rows", [r"= \\ =", r"a > \text{\quad}"])
def test_rows_with_nothing_in_them_do_no_harm(rows):
    assert len(display(rows)) == 1


def test_cases_are_one_side():
    cases = r"\left\{\begin{array}{ll} 1 & x > 0 \\ 0 & x = 0 \end{array}\right."
    assert [(r.left, r.right) for r in display(rf"a &= {cases} \\ c &= d")] == [
        ("a", cases),
        ("c", "d"),
    ]


def test_a_quantifier_after_an_arrow_binds_the_conclusion():
    found = display(r"a = b \rightarrow \forall_x f(x) \le 1")
    assert [(r.text, r.arrow, r.quantifier) for r in found] == [
        ("a = b", "", ""),
        (r"f(x) \le 1", "implies", "x"),
    ]


def test_a_sign_that_is_drawn_keeps_its_meaning():
    drawn = r"\newcommand{\eqdef}{\overset{d}{\resizebox{\widthof{d}}{\heightof{=}}{=}}}"
    assert links(drawn + r"$a \eqdef b$") == ["a := b"]


def test_the_escapes_of_markdown_are_undone():
    text = r"$$\begin{align\*} v\_\* &= \\{x\_1\\} \\\\ &&lt; y \end{align\*}$$"
    assert links(text, "markdown") == [r"v_* = \{x_1\}", r"\{x_1\} < y"]
    assert links(r"$\text{a\_long\_name} = 1$", "markdown") == [r"\text{a\_long\_name} = 1"]


def test_arrows_quantifiers_and_remarks():
    first, second = display(r"a &\le b \quad \forall s, a \\ \iff c &\le d \quad \text{(why)}")
    assert (first.quantifier, first.arrow) == ("s, a", "")
    assert (second.arrow, second.remark, second.previous) == ("iff", "(why)", None)
    for rows in (r"\forall k \ge 1: x = y", r"x = y \text{ for all } k \ge 1"):
        assert [(r.text, r.quantifier) for r in display(rows)] == [("x = y", r"k \ge 1")]


def test_a_side_in_doubt_is_marked():
    assert not display(r"a &= b \\ & c")[0].certain
    assert not display(r"a = b \quad c")[0].certain
    *_, resumed = relations(split(r"\[a = b + c\] The second term is \[\le d\]"))
    assert not resumed.certain


def test_a_chain_runs_across_displays_and_past_inline_formulas():
    *_, last = relations(split(r"\[a = b\] Since $x = y$, this is \[\le c\]"))
    assert [link.text for link in last.chain] == ["a = b", r"b \le c"]
    assert last.certain
    assert last.display


def test_the_place_is_that_of_the_sign_with_any_line_ends():
    text = "\ufeff\\newcommand{\\n}[1]{\\|#1\\|}\r\n$$\r\n  \\n{x} \\leq y$$"
    (relation,) = relations(split(text, name="a.tex"))
    assert (str(relation.place), relation.place.width) == ("a.tex:3:9", 4)


@pytest.mark.parametrize(
    ("definition", "use", "expected"),
    [
        (
            r"\newcommand{\n}[2][\infty]{\|#2\|_{#1}}",
            r"\n{x} = \n[1]y",
            r"\|x\|_{\infty} = \|y\|_{1}",
        ),
        (r"\def\f#1#2{#2-#1}", r"\f ab = c", "b-a = c"),
        (r"\let\old\hat \renewcommand{\hat}[1]{\old{#1}}", r"\hat x = y", r"\hat{x} = y"),
        (r"\DeclareMathOperator*{\Var}{Var}", r"\Var X = 0", r"\operatorname{Var} X = 0"),
        (r"\DeclarePairedDelimiter\abs{|}{|}", r"\abs*{x} = y", r"\left| x \right| = y"),
        (r"\newcommand\g\gamma", r"\g x = y", r"\gamma x = y"),
    ],
)
def test_macros(definition, use, expected):
    assert links(f"{definition} ${use}$") == [expected]


@pytest.mark.parametrize(
    "text",
    [r"\def\a{\a}$\a$", r"\def\a{\b x}\def\b{\a\a} \a", r"\def\a#1{\a{#1#1}} $\a x$"],
)
def test_macros_that_never_end_are_refused(text):
    with pytest.raises(DocumentError, match="the macro"):
        split(text)


def test_comments_and_code_are_not_mathematics():
    latex = "% $a=b$\n\\verb|$c=d$| \\begin{verbatim}$e=f$\\end{verbatim}\\iffalse $g=h$ \\fi $x=y$"
    assert links(latex) == ["x = y"]
    markdown = "`$a=b$` <!-- $c=d$ -->\n\n```sh\necho $$ e=f $$\n```\n\n$4 or =$5, $ x = y $"
    assert links(markdown, "markdown") == ["x = y"]


def test_a_formula_that_is_never_closed_costs_only_itself():
    assert links("$a = {b\n\nNext $x = y$")[-1] == "x = y"


def test_markdown_displays():
    text = "# T\n\n> $$\n> a = b\n> $$\n\nso $$c = d$$ and\n```math\ne = f\n```\n$$\ng\n=\nh\n$$"
    found = [(r.text, r.display, r.place.line) for r in relations(split(text, "markdown"))]
    assert found == [
        ("a = b", True, 4),
        ("c = d", False, 7),
        ("e = f", True, 9),
        ("g = h", True, 13),
    ]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("latex", "\\section{One}\\begin{lemma}\n% derive: given x > 0\n\\emph{Words}\\end{lemma}"),
        ("markdown", "## One\n::: {#lem-a}\n<!-- derive: given x > 0 -->\n*Words*\n:::"),
    ],
)
def test_structure_prose_and_directives(markup, text):
    heading, begin, directive, prose, end = split(text, markup)
    assert isinstance(heading, Structure)
    assert (heading.name, heading.level, begin.name, end.kind) == ("One", 2, "lemma", "end")
    assert directive == Directive("given", "x > 0", directive.place)
    assert prose == Prose("Words", prose.place)


def test_files_are_included_only_from_the_project(tmp_path):
    project = tmp_path / "project"
    project.mkdir()
    (tmp_path / "secret.tex").write_text("$a = b$")
    (project / "part.tex").write_text("\n$c = d$")
    (project / "main.tex").write_text(r"\input{../secret} \input part ")
    pieces = split_file(project / "main.tex")
    assert [(r.text, r.place.line) for r in relations(pieces)] == [("c = d", 2)]
    assert isinstance(pieces[0], Notice)
    assert not links(rf"\input{{{(project / 'part').as_posix()}}}")
    (project / "part.tex").write_text(r"\input{main}")
    with pytest.raises(DocumentError, match="includes itself"):
        split_file(project / "main.tex")


def test_the_example_in_the_docstring():
    assert doctest.testmod(derivations.documents) == (0, 1)


def test_a_huge_formula_costs_only_itself():
    pieces = split("$a" + " = a" * 5000 + "$ and $x = y$")
    assert isinstance(pieces[0], Notice)
    assert [relation.text for relation in relations(pieces)] == ["x = y"]


def test_of_a_link_only_the_words_are_prose():
    text = "See [the $n$-step bound](https://example.org/let-us-suppose), and $f[1](x) = 2$."
    pieces = split(text, "markdown")
    prose = " ".join(piece.text for piece in pieces if isinstance(piece, Prose))
    assert prose.split() == ["See", "the", "-step", "bound,", "and", "."]
    assert [relation.text for relation in relations(pieces)] == ["f[1](x) = 2"]


@pytest.mark.parametrize(
    "text",
    [
        "Rewards lie in [0, 1](we assume that they are costs).",
        "The discount is in (0,1](episodes may be undiscounted).",
        "Rewards lie in [0,1](costs).",
        "This is in [Puterman](Theorem 6.2).",
        "The mean E[X](s) is finite.",
    ],
)
def test_a_remark_after_square_brackets_is_no_link(text):
    assert [piece.text for piece in split(text, "markdown")] == [text]


def test_a_formula_or_a_comment_after_square_brackets_is_read():
    assert links(r"[1](\[a=b/2\])", "markdown") == links(r"\[a=b/2\]", "markdown") != []
    pieces = split("[1](<!-- derive: skip -->) $$a = b$$", "markdown")
    assert any(isinstance(piece, Directive) for piece in pieces)
