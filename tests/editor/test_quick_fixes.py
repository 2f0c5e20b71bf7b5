import pytest

from derivations.editor.quick_fixes import proved_edit
from derivations.editor.session import CheckOptions, Draft, Session


@pytest.mark.slow
@pytest.mark.parametrize(
    ("written", "mended"),
    [
        (r"\|TQ - TQ'\| \geq \gamma \|Q - Q'\|.", r"\|TQ - TQ'\| \le \gamma \|Q - Q'\|."),
        (r"q_\pi = r - \gamma P v_\pi", r"q_\pi = r + \gamma P v_\pi"),
        (
            r"\sum_{t=0}^\infty \gamma^t = \frac{\gamma}{1-\gamma},",
            r"\sum_{t=0}^\infty \gamma^t = \frac{1}{1-\gamma},",
        ),
        (
            r"\left\lVert Q - Q^* \right\rVert \le \left\lVert TQ - Q \right\rVert",
            r"\left\lVert Q - Q^* \right\rVert "
            r"\le \frac{\left\lVert TQ - Q \right\rVert}{1 - \gamma}",
        ),
    ],
)
def test_an_edit_is_proved_and_keeps_what_it_can(tmp_path, written, mended):
    session = Session(CheckOptions((), None, 0, 60), print)
    session.check(draft := Draft(str(tmp_path / "notes.md"), f"Hence\n\n$$\n{written}\n$$\n"))
    start, end, text = proved_edit(draft, draft.findings[0], session.check)
    session.check(after := Draft(draft.file, draft.text[:start] + text + draft.text[end:]))
    assert [finding.verdict for finding in after.findings] == ["proved"]
    assert after.text.split("\n")[3] == mended
