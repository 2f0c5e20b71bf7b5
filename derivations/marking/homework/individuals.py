"""The answers that cannot share a mark, as their text does not show the student's work."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from .assignment import Homework
from .damage import possible_damage
from .points import Appraisal
from .submissions import Response, Submission, beside_unread_files

Findings = Mapping[tuple[str, Response], Appraisal]

_RIGHT = ("equivalent", "complete")


def set_apart(
    homework: Homework, submissions: Sequence[Submission], findings: Findings
) -> tuple[list[Submission], Findings]:
    """Each such answer gets an owner, and so a key of its own on the review list."""
    apart, found = [], dict(findings)
    for submission in submissions:
        verdicts = {item[0]: findings[item].verdict for item in submission.answers.items()}
        # With nothing right in it, the text may be a template, and the work in the other file.
        template = submission.unread and not any(v in _RIGHT for v in verdicts.values())
        answers = {}
        for problem in homework.problems:
            answer, verdict = submission.answers[problem.id], verdicts[problem.id]
            finding = findings[problem.id, answer]
            if not answer.doubt and verdict not in _RIGHT:
                doubt = beside_unread_files(submission.unread) if template else ""
                answer = replace(
                    answer, doubt=doubt or answer.if_wrong or possible_damage(answer.text)
                )
            read_by_a_person = problem.claim or verdict in ("words", "unreadable")
            if answer.doubt or not answer.text or (submission.unread and read_by_a_person):
                answer = replace(answer, owner=(submission.student, *submission.unread))
            answers[problem.id], found[problem.id, answer] = answer, finding
        apart.append(replace(submission, answers=answers))
    return apart, found
