import re
import subprocess

import pytest

import derivations
from derivations import UsageError, VerificationError, library
from derivations.library import Topic
from derivations.publish.as_latex import as_latex
from derivations.publish.as_text import as_text
from derivations.publish.chapter import chapter, with_prerequisites
from derivations.publish.document import Document, Paragraph, Section, words
from derivations.publish.statements import statement_of
from derivations.symbols import REAL, Var, for_every, gamma, k, sequence
from derivations.verification import Verification


def typeset(results):
    """The text does not depend on the figures of the cross-check, so these stand in for them."""
    checks = [Verification(result.name, "proved", 2000, 0, 0.5, ("banach",)) for result in results]
    return as_latex(chapter(results, checks, 0))


def log_of(source, pdflatex, folder):
    (folder / "notes.tex").write_text(source, "utf-8")
    for _ in range(2):
        command = [pdflatex, "-interaction=nonstopmode", "-halt-on-error", "notes.tex"]
        run = subprocess.run(command, cwd=folder, capture_output=True, errors="replace")
        assert run.returncode == 0, run.stdout
    return run.stdout


def test_the_whole_library_compiles_cleanly(pdflatex, tmp_path):
    log = log_of(typeset(library.results()), pdflatex, tmp_path)
    assert not re.findall("Overfull.*|.*undefined.*|.*multiply.defined.*|Missing character", log)


@pytest.mark.parametrize("result", library.results()[::7], ids=lambda result: result.name)
def test_nothing_is_used_before_it_is_shown(result):
    source = typeset(with_prerequisites([result]))
    shown = {"foundations"}
    for command, label in re.findall(r"\\(label|ref)\{(.*?)\}", source):
        if command == "label":
            shown.add(label)
        assert label in shown
    assert result.name in shown


def test_prose_stays_text(pdflatex, tmp_path):
    prose = words(r"100% of a_b & {c} #1 \input{missing} ~ ^ γ Hölder, but $\gamma^2$; 5$")
    source = as_latex(Document("50% & up", (Section("s", prose[:1], (Paragraph(prose),)),)))
    assert r"\input" not in source
    assert r"$\gamma^2$" in source
    assert "Output written" in log_of(source, pdflatex, tmp_path)


def test_a_hypothesis_on_one_k_stands_apart_from_those_on_every_k():
    x, c = Var("x", sequence(REAL)), Var("c")
    given = [k >= 3, for_every(k, x[k + 1] <= gamma * x[k]), c > 0, for_every(k, x[k] <= c)]
    result = Topic("Mine").result("mine", "Mine", x[k] <= c, given)(list)
    assert " ".join(as_text(statement_of(result, alone=False)).split()) == (
        "Let (x_k) be a real sequence and c > 0, and suppose that x_{k+1} ≤ γ x_k and x_k ≤ c "
        "for every k. Suppose also that k ≥ 3. Then x_k ≤ c."
    )


def test_notes_prove_what_they_cite(derive, tmp_path):
    run = derive("notes", "geometric-series.infinite", "-o", "My notes.TEX")
    assert (run.returncode, run.stderr) == (0, "")
    assert "2 results" in run.stdout
    source = (tmp_path / "My notes.TEX").read_text("utf-8")
    assert r"\label{geometric-series.finite}" in source
    assert r"\frac{c}{1 - \gamma}" in source
    assert [path.name for path in tmp_path.iterdir()] == ["My notes.TEX"]


def test_pdf(pdflatex, tmp_path):
    derivations.notes("reverse-triangle.l1", output=tmp_path / "notes.pdf", instances=50)
    assert (tmp_path / "notes.pdf").read_bytes().startswith(b"%PDF")
    assert len(list(tmp_path.iterdir())) == 1


def test_pdf_without_pdflatex(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UsageError, match="needs pdflatex"):
        derivations.notes(output=tmp_path / "notes.pdf")


@pytest.mark.parametrize(("name", "message"), [("a.docx", "formats"), ("no/a.tex", "no folder")])
def test_a_file_that_cannot_be_written(tmp_path, name, message):
    with pytest.raises(UsageError, match=message):
        derivations.notes(output=tmp_path / name)


def test_the_old_file_stays_if_a_result_fails(tmp_path):
    path = tmp_path / "notes.tex"
    path.write_text("old")
    with pytest.raises(VerificationError, match="geometric-series"):
        derivations.notes("geometric-series.finite", output=path, timeout=0.001)
    assert path.read_text() == "old"
