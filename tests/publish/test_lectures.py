import re

import pytest

import derivations
from derivations import UsageError, VerificationError
from derivations.documents import Structure, split_file
from derivations.publish.as_html import as_html
from derivations.publish.as_latex import as_latex
from derivations.publish.as_markdown import as_markdown
from derivations.publish.lecture import Lecture
from derivations.publish.shelf import shipped_lectures

HEADER = """---
title: Mine
examples:
  bandit: {states: [only], actions: [good, bad], P: [1, 1], r: [1, 0], gamma: 0.9}
---
"""


def composed(path):
    lecture = Lecture(path)
    return lecture.document(lecture.composer(0, True))


@pytest.fixture
def lecture(tmp_path):
    def write(text):
        (tmp_path / "a.md").write_bytes((HEADER + text).replace("\n", "\r\n").encode("utf-8-sig"))
        return tmp_path / "a.md"

    return write


@pytest.mark.slow
@pytest.mark.parametrize("name", shipped_lectures())
def test_a_shipped_lecture_is_clean_and_of_a_lectures_length(name, compiled):
    path = shipped_lectures()[name]
    log = compiled(as_latex(composed(path)))
    assert not re.findall("Overfull.*|.*undefined.*|\n!.*", log)
    assert 6 <= int(re.search(r"\((\d+) pages", log)[1]) <= 12
    assert [x.message for x in derivations.read(path).relations if x.message] == []


def test_only_what_is_pulled_in_is_printed(lecture):
    text = """## One
{{< result model-error.a kind=Lemma credit="A, 1999" >}}
{{< proof model-error.a >}}

By {{< ref model-error.a >}} and {{< ref value-bound >}}, *so*
{{< value "Q^*(s,a)" in=bandit s=only a=bad >}} and {{< value "\\gamma/7" in=bandit >}}.
"""
    written = as_markdown(composed(lecture(text)))
    assert re.findall(r"\*\*.*?\*\* \(.*?\)", written) == ["**Lemma 1.1** (Model error; A, 1999)"]
    assert "(simulation lemma)" in written
    assert "By Lemma\xa01.1 and “Values are bounded”, *so* $9$ and $0.129$." in written


def test_a_formula_keeps_its_comma_in_a_browser(lecture):
    page = as_html(composed(lecture("Take $Q'$, and stop.\n")))
    assert re.search(r'<span class="unbroken"><math.*</math>,</span> and stop', page)


def test_prose_and_code_stay_text(lecture):
    text = "<script> 5% \\input{x} [a](javascript:x) `{{< nothing >}}` costs $5 or $6\n"
    document = composed(lecture(text))
    assert not re.search("<script|href", as_html(document))
    assert "{{&lt; nothing &gt;}}</code> costs $5 or $6" in as_html(document)
    assert r"\input" not in as_latex(document)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{{< result simulation-lema >}}", "did you mean simulation-lemma"),
        ("{{< result model-error >}}", "has parts"),
        ("{{< reslt value-bound >}}", "did you mean result"),
        ("{{< result value-bound knd=Lemma >}}", "no option knd"),
        ("{{< ref nowhere >}}", "no label or result called nowhere"),
        ("{{< figure plan >}}", "did you mean planning"),
        ("{{< result value-bound", "not closed"),
        ("::: example\nText", "not closed"),
        (":::", "none is open"),
        (r"$\input{x}$", "cannot stand in a formula"),
        (r"$\frac{a$", "braces"),
        ('{{< value "V^*(s)" in=bandit >}}', "s has no value"),
        ('{{< value "V^*" in=bandit P=[1,0.5] >}}', "do not meet"),
        ('{{< value "V^*" in=bandit r=[1,0,0] >}}', "3 entries"),
        ('{{< value "V^*" in=bandit gama=0.5 >}}', "did you mean gamma"),
    ],
)
def test_a_fault_is_named_with_its_line(lecture, text, message):
    with pytest.raises(UsageError, match=rf"a\.md:6: .*{message}"):
        composed(lecture(text))


@pytest.mark.slow
def test_a_false_formula_stops_the_lecture(lecture, tmp_path):
    backups = r"(r + \gamma P V^*) - (r + \gamma P V^\pi)"
    path = lecture(f"We have\n$$Q^* - Q^\\pi = {backups} = P (V^* - V^\\pi).$$\n")
    with pytest.raises(VerificationError, match=r"(?s)refuted.*a\.md:7"):
        derivations.notes(path, output=tmp_path / "a.tex")
    assert not (tmp_path / "a.tex").exists()


def test_a_copy_replaces_no_edited_file(tmp_path):
    derivations.lectures("planning", output=(path := tmp_path / "mine.md"))
    assert Lecture(path).pulled("result") == Lecture(shipped_lectures()["planning"]).pulled(
        "result"
    )
    path.write_text("Mine")
    with pytest.raises(UsageError, match="left as it is"):
        derivations.lectures("planning", output=path)


def test_a_heading_may_have_a_no_break_space(lecture):
    path = lecture("##\N{NO-BREAK SPACE}One\nWords.")
    assert "## 1. One" in as_markdown(composed(path))
    assert "One" in [piece.name for piece in split_file(path) if isinstance(piece, Structure)]
