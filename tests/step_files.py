"""Steps as the tests write them, one a line: claim ;; given ;; given."""

from pathlib import Path

from derivations.judge.decision import judge
from derivations.syntax import read


def true_steps(kind):
    """The lines of a file of model-labelled steps, less the comment at its head."""
    file = Path(__file__).with_name("judge") / f"{kind}_steps.txt"
    return file.read_text("utf-8").splitlines()[1:]


def statement_of(step):
    claim, *given = step.split(";;")
    return read(claim, given)


def judged(step, timeout=120):
    return judge(statement_of(step), timeout=timeout, repair=False)
