import re
from xml.etree import ElementTree

import pytest

from derivations import library
from derivations.library import LAST_TOPIC, Topic
from derivations.publish.as_html import as_html
from derivations.publish.as_latex import as_latex
from derivations.publish.as_markdown import as_markdown
from derivations.publish.as_text import as_text
from derivations.publish.breaking import LINE, rows, width
from derivations.publish.chapter import fragment
from derivations.publish.document import Notes, Paragraph, Section, TheoremBlock, words
from derivations.publish.rendering import places
from derivations.publish.snippets import macro_file
from derivations.publish.statements import statement_of
from derivations.results.catalogue import select
from derivations.symbols import REAL, Var, for_every, gamma, k, sequence
from derivations.syntax.as_mathml import mathml

pytestmark = pytest.mark.slow

FAULTS = "Overfull.*|.*undefined.*|.*multiply.defined.*|Missing character|\n!.*"
HOST = (
    r"\documentclass{article}\usepackage{amsmath,amssymb,amsthm}%s\begin{document}%s\end{document}"
)


def theorems(document):
    return [
        b for section in document.sections for b in section.blocks if isinstance(b, TheoremBlock)
    ]


def test_the_chapter_compiles_cleanly_and_is_numbered_alike_in_all_formats(
    whole, compiled, tmp_path
):
    log = compiled(as_latex(whole))
    assert "Output written" in log
    assert not re.findall(FAULTS, log)
    labels = re.findall(r"\\newlabel\{(.*?)\}\{\{(.*?)\}", (tmp_path / "notes.aux").read_text())
    assert dict(labels) == {label: place.number for label, place in places(whole).items()}


def test_each_result_appears_once_and_after_all_that_it_cites(whole):
    order = [part.label for theorem in theorems(whole) for part in theorem.parts]
    assert sorted(order) == sorted(result.name for result in library.results())
    for result in library.results():
        for cited in {lemma.name for lemma in result.cites} & set(order):
            assert order.index(cited) < order.index(result.name)


def test_each_result_is_proved_somewhere_or_called_cited(whole):
    (appendix,) = [section for section in whole.sections if section.label == "proofs"]
    later = {proof.of.label for proof in appendix.blocks}
    for theorem in theorems(whole):
        for part in theorem.parts:
            cited = library.result(part.label).cited
            assert (theorem.kind == "Cited fact") == cited
            assert bool(part.proof) + (part.label in later) + cited == 1


def test_a_handout_has_what_it_cites_with_every_proof_in_place(draft):
    parts = [p for t in theorems(draft([library.result("model-error.a")])) for p in t.parts]
    assert {"simulation-lemma", "holder-rows.span"} < {part.label for part in parts}
    assert all(part.proof for part in parts)


def test_html_is_whole_in_itself(whole):
    page = as_html(whole)
    assert not re.findall(r'<script|<link|url\(|(?:src|href)="(?!#|data:)', page)
    assert set(re.findall('href="#(.*?)"', page)) <= set(re.findall(' id="(.*?)"', page))
    assert "(iv) <em>Neumann series.</em>" in page
    assert page.count("data:image/svg+xml") == 3
    for formula in re.findall("<math.*?</math>", page):
        assert "\\" not in "".join(ElementTree.fromstring(formula).itertext())


def test_markdown_marks_what_is_false_and_what_is_no_step(whole):
    written = as_markdown(whole)
    assert written.count("<!-- derive: false -->\n\n$$") == written.count("**False shortcut") >= 10
    assert written.count("<!-- derive: skip -->\n\n$$") == written.count("**Algorithm") == 6
    assert written.count("data:image/png") == 3
    assert r"\|" not in re.sub("<!--.*-->", "", written)


def test_prose_stays_text(compiled):
    prose = words(r"100% of a_b & {c} #1 \input{missing} ~ ^ γ <b>Hölder *x*, but $\gamma^2$; 5$")
    document = Notes(("50% & <up>",), (Section("s", prose[:1], (Paragraph(prose),)),))
    assert r"\input" not in as_latex(document)
    assert r"$\gamma^2$" in as_latex(document)
    assert "Output written" in compiled(as_latex(document), passes=1)
    assert r"\<b\>Hölder \*x\*, but $\gamma^2$; 5\$" in as_markdown(document)
    assert not re.search("<b>|<up>", as_html(document) + mathml(r"a < \text{<b>}"))


def test_the_reference_has_no_machine_text(whole):
    written = as_latex(whole)
    printed = "\n".join(row for row in written.split("\n") if not row.startswith("% derive:"))
    machine = r"kronecker|following hold|\(X\(a\)\)|158404"
    machine += r"|mathrm\{(?:start|score)\}|operatorname\{(?:softmax|spread)|mapsto"
    assert re.findall(machine, printed) == []


@pytest.mark.parametrize("name", ["theorem", "thm"])
def test_a_fragment_is_numbered_with_its_host(compiled, tmp_path, name):
    wanted = select(["reverse-triangle", "simulation-lemma"], exactly=True)
    own = rf"\section{{A}}\begin{{{name}}}Mine.\end{{{name}}}"
    preamble = rf"\newtheorem{{{name}}}{{Satz}}[section]"
    compiled(HOST % (preamble, own + as_latex(fragment(wanted, LAST_TOPIC))), passes=1)
    labels = re.findall(r"\\newlabel\{(.*?)\}\{\{(.*?)\}", (tmp_path / "notes.aux").read_text())
    assert labels == [("reverse-triangle", "1.2"), ("simulation-lemma", "1.3")]


@pytest.mark.parametrize("preamble", ["", r"\newtheorem{theorem}{Satz}"])
def test_a_fragment_compiles_in_a_plain_article(compiled, preamble):
    wanted = [library.result("simulation-lemma"), *library.find("model-error.a")]
    source = as_latex(fragment(wanted, LAST_TOPIC))
    assert "the evaluation operator" in source
    assert r"\ref{simulation-lemma}" in source
    log = compiled(HOST % (preamble, source))
    assert "Output written" in log
    assert not re.findall(FAULTS, log)


def test_macros_give_each_formula_and_refuse_an_unknown_id(compiled):
    macros = macro_file(library.results())
    entries = re.findall(r"csname derive-(\w+)-([\w.-]+)\\endcsname\{", macros)
    assert ("bound", "evaluation-error") in entries
    body = "\n\n".join(rf"$\derive{kind}{{{id}}}$" for kind, id in entries)
    assert "Output written" in compiled(HOST % (macros, body), passes=1)
    log = compiled(HOST % (macros, r"$\derivebound{nothing}$"), passes=1)
    assert "There is no bound for nothing" in log


def test_a_wide_formula_is_broken_outside_its_groups():
    source = r"x \le " + " + ".join([r"\frac{a + b}{c} \left( u + v \right)"] * 12)
    broken = rows(source)
    assert " ".join(broken) == source
    assert all(width(row) <= LINE and row.endswith((r"\right)", "x")) for row in broken)


def test_a_hypothesis_on_one_k_stands_apart_from_those_on_every_k():
    x, c = Var("x", sequence(REAL)), Var("c")
    given = [k >= 3, for_every(k, x[k + 1] <= gamma * x[k]), c > 0, for_every(k, x[k] <= c)]
    result = Topic("Mine").result("mine", "Mine", x[k] <= c, given)(list)
    assert " ".join(as_text(statement_of(result, alone=False)).split()) == (
        "Let (x_k) be a real sequence and c > 0, and suppose that x_{k+1} ≤ γ x_k and x_k ≤ c "
        "for every k. Suppose also that k ≥ 3. Then x_k ≤ c."
    )
