"""`derive check` on what `derive notes` writes."""

import pytest

import derivations
from derivations.documents import split
from derivations.documents.reading import read_document
from derivations.publish.lecture_notes import FORMATS
from derivations.syntax import Notation

pytestmark = pytest.mark.slow

# Each is the text of a line of the notes, a part of that text, and a mistake to put in its place.
MISTAKES = [
    (r"&\le \epsilon_P \|V\|_\infty.", r"\epsilon_P", r"\gamma \epsilon_P"),
    (r"&= \frac{1 - \gamma^{k+1}}{1 - \gamma}.", "k+1", "k+2"),
    (r"&\le \gamma \|Q_{k+1} - Q_k\|_\infty", r"\gamma", r"\gamma^2"),
    (r"&\le \gamma \lVert \max_a Q - \max_a Q' \rVert_\infty", r"\gamma", r"\gamma^2"),
    (r"&\le \frac{\|r\|_\infty}{1 - \gamma}", r"1 - \gamma", "1"),
    (r"T Q \le T Q'.", r"\le", r"\ge"),
    (r"&= \gamma^H (P^{\pi})^H Q^{\pi}", r"\gamma^H ", ""),
    (r"&= \gamma (P - \hat P) V^{\pi}.", r"P - \hat P", r"\hat P - P"),
    (r"&\le \frac{\gamma \epsilon_P R_{\max}}{(1 - \gamma)^2}.", "^2", ""),
    (r"&\le Q^{\pi^\star} - \hat Q^{\pi^\star}", r"\le", "="),
]


@pytest.fixture(scope="module")
def notes(whole):
    return {suffix: FORMATS[suffix](whole).decode() for suffix in (".tex", ".md")}


@pytest.mark.parametrize(("suffix", "markup"), [(".tex", "latex"), (".md", "markdown")])
def test_every_relation_is_read(notes, suffix, markup):
    lines = read_document(split(notes[suffix], markup), Notation(), ()).lines
    assert len(lines) > 500
    assert [(line.place, line.message) for line in lines if line.role == "unreadable"] == []
    assert all("algorithm" in line.message for line in lines if line.role == "skipped")


@pytest.mark.parametrize(("line", "right", "wrong"), MISTAKES)
def test_a_planted_mistake_is_refuted_at_its_line(notes, tmp_path, line, right, wrong):
    rows = notes[".tex"].split("\n")
    at = next(number for number, row in enumerate(rows) if row.strip().startswith(line))
    rows[at] = rows[at].replace(right, wrong, 1)
    # Only its own proof is kept, up to the end of the display, so that the test is quick.
    first = max(number for number in range(at) if rows[number] == "% derive: reset")
    last = next(number for number in range(at, len(rows)) if rows[number].startswith(r"\end{"))
    preamble = rows.index(r"\begin{document}")
    kept = ["" if preamble < number < first else row for number, row in enumerate(rows[: last + 1])]
    (tmp_path / "notes.tex").write_text("\n".join(kept), "utf-8")
    findings = derivations.check(tmp_path / "notes.tex", timeout=300)
    assert min(f.place.line for f in findings if f.verdict == "refuted") == at + 1
