"""One student's LaTeX or Markdown file, cut into the answers to the problems."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from .labels import WORD, Named, label_of, named
from .numbering import NOWHERE, Numbered, numbered
from .template import Filled, filled_in

_DEFINITION = re.compile(
    r"\s*\\(?:(?:re)?newcommand|providecommand|def|let|DeclareMathOperator|DeclarePairedDelimiter)"
    r"(?![A-Za-z])[*{\s]*(\\[A-Za-z]+)"
)
_MACRO = re.compile(r"\\[A-Za-z]+")
_ARGUMENT = r"\{(?P<label>(?:[^{}]|\{[^{}]*\})*)\}"
_BLOCK = "problem|exercise|question|solution|answer"
# Each gives a `label`. What follows the match on its line belongs to the answer.
_HEADINGS = (
    r"#{1,6}\s*(?P<label>.*?)(?:\s+\{[#.-][^{}]*\})?$",
    rf"\\(?:(?:sub)*section|(?:sub)?paragraph|problem|exercise|question)\*?\s*{_ARGUMENT}",
    rf"\\begin\{{(?:{_BLOCK})\*?\}}\s*[\[{{](?P<label>[^\]}}]*)[\]}}]",
    r"\\item\s*\[(?P<label>[^\]]*)\]",
)
_PERHAPS_HEADINGS = (
    rf"\\textbf\s*{_ARGUMENT}",
    r"(\*\*|__)(?P<label>.+?)\1[.:]?",
    rf"(?P<label>(?=[a-z]{{2}}|q){WORD}\s*\d[\d.]*(?: ?\([a-z]\)|[a-z]\b)?)(?:[.:)]|$)",
    r"(?P<label>\(?\d+\.?[a-z](?:[.:]|\):?)|\d+ ?\([a-z]\)[.:]?|\(?[a-z]\))(?:\s|$)",
)
# A bold "4" or "Answer: 4" is an answer, even where there is a problem 4.
_NUMBER = re.compile(r"\W*(?:(?:answer|solution|response)\W*)?\d+(?!\d| ?[.(]?[a-z]\b)", re.I)
_SOLUTION = re.compile(
    r"\\begin\{(?:solution|answer)\}|^:{3,} *\{?\.?(?:solution|answer)\b.*"
    r"|^(?:#+|\*\*|\\[a-z]+\*?\{)? ?solution(?:[.:]|\*\*|\}|$)+",
    re.IGNORECASE | re.MULTILINE,
)
_FRAME = re.compile(
    rf"\\(?:begin|end)\{{(?:{_BLOCK}|enumerate|parts|questions|proof|document)\*?\}}"
    r"(?:\[(?:label|resume|start|\(?[a1i]\W)[^\]]*\])?|\\(?:newpage|clearpage|noindent)\b"
    r"|\\label\{[^{}]*\}|^ *(?:-{3,}|={3,}|:{3,}.*) *$|\\setcounter\{\w+\}\{\d+\}",
    re.MULTILINE,
)
_SEAL = re.compile(r"(?m)^(?:%|<!--) Made by derive, .*")
# LaTeX starts a new line for these, wherever they stand in the source.
_STARTS_A_LINE = re.compile(
    rf"(?<!\\)(?=\\(?:item|(?:sub)*section)(?![A-Za-z])|\\begin\{{(?:enumerate|{_BLOCK})\*?\}})"
)
_GOES_ON = "\1"  # ends a line that was one with the next
_LONGEST_HEADING = 400
_TYPEFACE = re.compile(r"^\s*\\(?:text[a-z]+|underline|emph)(?=\{)|(?<=[A-Za-z])~(?=\d)")
_MATHEMATICS = re.compile(r"[\d$=<>≤≥/α-ω]|\\[(\[]|\\frac|eps|gamma|delta")
_POINTS = re.compile(r"[\d.]+ ?(?:points?|pts?|marks?)\b", re.IGNORECASE)
# A copy of the question: up to its question mark, or else the end of its paragraph.
_ANSWERED = r"[*\s]*answer\W*:|\$*\\boxed"
_QUESTION = re.compile(
    rf"(?is)(?:(?!{_ANSWERED}).)*(?:\?|(?:^|[.,:\n])\W*(?:show|prove|find|give|compute|derive|state"
    rf"|determine|explain|calculate|bound)(?:ing)? .*?(?={_ANSWERED}|\n\n|\Z))"
)
_COMMENT = {True: r"(?<![\\\d])%(.*)", False: r"(?s)<!--(.*?)(?:-->|\Z)"}
# What a template has outside its answers: titles, names, bare commands and prompts.
_BOILERPLATE = re.compile(
    r"(?im)^\W*(?:name|student|author|title|date|id|e-?mail|course)\b[\w ]{0,12}:.*|^#+ [^$=]*?$"
    r"|\\(?:title|author|date|documentclass|usepackage|(?:sub)*section|begin|end|[hv]space)\b.*"
    r"|\\[a-z]+|\b(?:your|the|answers?|solutions?|proof|goes|here|below|write|type|put|todo)\b"
)


def _uncommented(text: str, is_latex: bool) -> str:
    if is_latex:
        text = re.sub(r"(?m)^[ \t]*%.*\n", "", text)  # or it would leave a paragraph break
        text = re.sub(r"(\\.|\d%)|%.*", lambda match: match[1] or "", text)
        return text.partition(r"\end{document}")[0]
    return re.sub(r"<!--.*?(?:-->|\Z)", lambda m: "\n" * m[0].count("\n"), text, flags=re.DOTALL)


def _without_definitions(text: str, definitions: dict[str, str]) -> Iterator[str]:
    lines = iter(text.split("\n"))
    for line in lines:
        if _DEFINITION.match(line):
            parts, depth = [line], line.count("{") - line.count("}")
            while depth > 0 and (more := next(lines, None)) is not None:
                parts.append(more)
                depth += more.count("{") - more.count("}")
            definition = " ".join(parts).strip()
            for found in _DEFINITION.finditer(" ".join(definition.split())):
                definitions[found[1]] = definition
        else:
            yield line


def _with_definitions(answer: str, definitions: dict[str, str]) -> str:
    """The macros that it uses go before its first line, which keeps the numbers of its lines."""
    needed: dict[str, None] = {}
    waiting = [answer]
    while waiting:
        for name in _MACRO.findall(waiting.pop()):
            if name in definitions and definitions[name] not in needed:
                needed[definitions[name]] = None
                waiting.append(definitions[name])
    return " ".join([*needed, answer])


def _broken(line: str) -> list[str]:
    """A line of LaTeX, with each section and item at the start of a line of its own."""
    first, *rest = _STARTS_A_LINE.split(line)
    *parts, last = [first + rest[0], *rest[1:]] if rest and not first.strip() else [first, *rest]
    return [*(part + _GOES_ON for part in parts), last]


def _joined(lines: Iterable[str]) -> str:
    return re.sub(f"{_GOES_ON}\n?", "", "\n".join(lines))


def _heading(line: str) -> tuple[str, str] | None:
    """The label of a heading, and the rest of its line."""
    line = line.strip().removeprefix(r"\noindent").lstrip()
    for pattern in (*_HEADINGS, *_PERHAPS_HEADINGS):
        if match := re.match(pattern, line[:_LONGEST_HEADING], re.IGNORECASE):
            label = _TYPEFACE.sub(" ", match["label"])
            sure = pattern in _HEADINGS and not re.match(r"[A-Za-z]+:", label)
            return (label, line[match.end() :]) if sure or not _NUMBER.match(label) else None
    return None


def _own_words(title: str, section: str) -> str:
    """The rest of the heading, and what stands before "Solution", count only for what they hold
    beyond a title or a copy of the question."""
    parts = [title, *(_FRAME.sub("", p).strip() for p in _SOLUTION.split(section, maxsplit=1))]
    *earlier, last = [part for part in parts if part] or [""]
    unasked = (
        part[asked.end() :] if (asked := _QUESTION.match(part)) else part for part in earlier
    )
    kept = [part.strip() for part in unasked if _MATHEMATICS.search(_POINTS.sub("", part))]
    return "\n".join([*kept, last])


def _labels(lines: Iterable[str], ids: Sequence[str]) -> Iterator[tuple[int, Named, bool, str]]:
    """Each line that heads a problem, or the parts of one: its number, what it names, whether that
    is a problem, and the rest of the line."""
    parents = [label[0] for label in map(label_of, ids) if len(label) > 1]
    parent = ""
    for at, line in enumerate(lines):
        if heading := _heading(line):
            label, rest = heading
            problem, above = named(label, ids), named(label, parents)
            # "Problem 1: A mean reward" heads the parts of 1, and is not 1a.
            if problem and above and re.match(r"A \w", above.rest):
                problem = None
            if not problem and not above and parent:
                part = re.match(r"\W*(?:part\W+)?(\w{1,3}(?:[).:].*)?)$", label, re.IGNORECASE)
                problem = named(f"{parent} {part[1]}", ids) if part else None
            if opened := problem or above:
                parent = label_of(opened.id)[0]
                yield at, opened, problem is not None, rest


def _numbered(lines: list[str], is_latex: bool, ids: Sequence[str]) -> Numbered:
    """Sections first, since a label such as (a) is understood only within one."""
    unsure = set[str]()
    for whole in (False, True):
        labelled = {at: label_of(each.id) for at, each, *_ in _labels(lines, ids)}
        if whole or not labelled:
            lines, more = numbered(lines, is_latex, ids, labelled)
            unsure |= more
    return Numbered(lines, unsure)


def _cut(
    lines: Sequence[str], ids: Sequence[str]
) -> tuple[list[tuple[Named, list[str]]], list[str]]:
    """The lines under each problem's heading, and those that are under none."""
    found: list[tuple[Named, list[str]]] = []
    headings = {at: rest for at, *rest in _labels(lines, ids)}
    body = outside = list[str]()
    for at, line in enumerate(lines):
        match headings.get(at):
            case [Named() as opened, is_a_problem, str(line)]:
                body = [] if is_a_problem else outside
                found += [(opened, body)] if is_a_problem else []
            case _ if line == NOWHERE:
                body, line = outside, ""
        body.append(line)
    return found, outside


class Split(NamedTuple):
    answers: dict[str, list[str]]  # for each problem that was found, the text under each heading
    stray: str  # what is in no answer and may yet be work: under no heading, or in a comment
    unsure: Collection[str] = ()  # the problems that may have been found in the wrong place


def _work_in(parts: Iterable[str]) -> str:
    return " ".join(part for part in parts if re.search(r"[^\W_]|\$", _BOILERPLATE.sub("", part)))


def _of_template(
    filled: Sequence[Filled], text: str, is_latex: bool, definitions: dict[str, str]
) -> Split:
    answers: dict[str, list[str]] = {}
    for each in filled:
        lines = _without_definitions(_uncommented(each.answer, is_latex), {})
        answer = "\n".join(lines).strip()
        answers.setdefault(each.id, []).append(answer and _with_definitions(answer, definitions))
    comments = (x for each in filled for x in re.findall(_COMMENT[is_latex], each.answer))
    rest = [*(each.misplaced for each in filled), text.partition(r"\end{document}")[2]]
    return Split(answers, _work_in([*comments, *rest]))


def split_up(text: str, is_latex: bool, ids: Sequence[str]) -> Split:
    definitions: dict[str, str] = {}
    text = _SEAL.sub("", text)
    for _ in _without_definitions(_uncommented(text, is_latex), definitions):
        pass
    if filled := [each for each in filled_in(text) if each.id in ids]:
        return _of_template(filled, text, is_latex, definitions)
    text = text.split(r"\begin{document}", 1)[-1]
    lines = [*_without_definitions(_uncommented(text, is_latex), {})]
    lines = [part for line in lines for part in _broken(line)] if is_latex else lines
    lines, unsure = _numbered(lines, is_latex, ids)
    found, outside = _cut(lines, ids)
    answers: dict[str, list[str]] = {}
    for problem, body in found:
        answer = _own_words(_joined([problem.rest]), _joined(body))
        versions = answers.setdefault(problem.id, [])
        versions.append(answer if versions else _with_definitions(answer, definitions))
    shared = [each.rest for each, _ in found if re.match(r"and\b|[&,+]", each.rest)]  # 1a and b
    comments = re.findall(_COMMENT[is_latex], text)
    outside = _joined(outside).split("\n")
    stray = _work_in([*outside, *shared, *comments, text.partition(r"\end{document}")[2]])
    return Split(answers, stray, unsure)
