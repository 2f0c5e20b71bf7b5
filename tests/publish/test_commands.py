import shutil
from pathlib import Path

import pytest
from in_process import run_derive

import derivations
from derivations import UsageError, Verification, VerificationError
from derivations.publish.as_pdf import as_pdf
from derivations.publish.chapter import chapter
from derivations.results.catalogue import collection
from derivations.runtime.outputs import write_output

EXAMPLES = Path(__file__).parents[2] / "examples"
OWN, LETTERS = EXAMPLES / "my_results.py", EXAMPLES / "notation.toml"


@pytest.mark.slow
def test_notes_prove_what_they_cite(derive, tmp_path):
    run = derive("notes", "geometric-series.infinite", "-o", "My notes.TEX", "--instances", 50)
    assert (run.returncode, run.stderr) == (0, "")
    assert "2 results" in run.stdout
    source = (tmp_path / "My notes.TEX").read_text("utf-8")
    assert r"\label{geometric-series.finite}" in source
    assert r"\frac{c}{1 - \gamma}" in source
    assert [path.name for path in tmp_path.iterdir()] == ["My notes.TEX"]


@pytest.mark.slow
def test_pdf(pdflatex, draft):
    assert as_pdf(draft([derivations.result("reverse-triangle.l1")])).startswith(b"%PDF")


@pytest.mark.slow
def test_pdf_without_pdflatex(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(UsageError, match="needs pdflatex"):
        derivations.notes(output=tmp_path / "notes.pdf")


@pytest.mark.parametrize(("name", "message"), [("a.docx", "formats"), ("no/a.tex", "no folder")])
def test_a_file_that_cannot_be_written(tmp_path, name, message):
    with pytest.raises(UsageError, match=message):
        derivations.notes(output=tmp_path / name)


@pytest.mark.slow
def test_the_old_file_stays_if_a_result_fails(tmp_path):
    path = tmp_path / "notes.tex"
    write_output(path, b"old")
    with pytest.raises(VerificationError, match="geometric-series"):
        derivations.notes("geometric-series.finite", output=path, timeout=0.001)
    assert path.read_text().startswith("old")


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.md", {"macros": True}), ("a.pdf", {"fragment": True})],
)
def test_a_form_that_the_format_lacks(tmp_path, name, options):
    with pytest.raises(UsageError, match="fragment"):
        derivations.notes(output=tmp_path / name, **options)


@pytest.mark.slow
def test_own_results_in_own_letters(tmp_path):
    options = "--results", OWN, "--notation", LETTERS, "--instances", 50
    run = run_derive("notes", "two-backups", *options, "--fragment", "-o", tmp_path / "a.md")
    assert (run.returncode, run.stderr) == (0, "")
    written = (tmp_path / "a.md").read_text("utf-8")
    assert r"Two backups contract by ${\beta}^2$" in written
    assert r"\gamma" not in written


def test_own_results_have_a_section_after_what_they_cite():
    checks = [Verification("two-backups", "proved", 50)]
    sections = chapter(derivations.list(OWN), checks, collection(OWN)).sections
    titles = [section.title for section in sections if not section.appendix]
    assert titles[-2:] == [("Optimal values",), ("Two backups at a time",)]


@pytest.mark.slow
def test_a_false_result_of_ones_own_fails_and_spoils_no_other(tmp_path):
    false = OWN.read_text("utf-8").replace("residual / (1 - gamma**2))", "residual)")
    (tmp_path / "mine.py").write_text(false, "utf-8")
    good, bad = derivations.verify(results=tmp_path / "mine.py", instances=100)
    assert (good.id, good.passed, bad.status) == ("two-backups", True, "failed")
    assert bad.violations
    with pytest.raises(VerificationError, match="two-step-residual"):
        derivations.formula("two-step-residual", results=tmp_path / "mine.py")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("gap = norm", "gap = nrom", r"mine.py:\d+: NameError"),
        ("calc(gap)", "calc(gap", "SyntaxError.*line"),
        ("calc(error)", "calc(eror)", r"mine.py:\d+: NameError"),
        ('"two-backups"', '"value-bound"', "value-bound already"),
        ('"two-backups"', '"a}b"', "write the id"),
        ("@topic.result", "# ", "has no results|NameError"),
    ],
)
def test_a_fault_in_a_file_of_results(tmp_path, old, new, message):
    (tmp_path / "mine.py").write_text(OWN.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(UsageError, match=message):
        derivations.list(tmp_path / "mine.py")


def test_the_bound_within_an_event_has_its_names_written_out():
    bound = derivations.formula("optimal-q-hoeffding", bound=True)
    assert r"\log" in bound
    assert r"\beta" not in bound
    assert r"\Pr" not in bound
    with pytest.raises(UsageError, match="gives no bound"):
        derivations.formula("bellman-invertible", bound=True)


def test_a_cited_result_shows_no_proof():
    cited, proved = derivations.show("pinsker"), derivations.show("union-bound")
    assert ("(cited)" in cited, "Proof." in cited) == (True, False)
    assert ("(cited)" in proved, "Proof." in proved) == (False, True)


def test_prove_reads_and_prints_own_letters(tmp_path):
    shutil.copy(LETTERS, tmp_path / "mine.toml")
    verdict = derivations.prove(r"\|B q\| \le \beta \|q\|", notation=tmp_path / "mine.toml")
    assert verdict.verdict == "refuted"
    assert verdict.reading.latex == r"\|\mathcal{B} Q\|_\infty \le \beta \|Q\|_\infty"
