"""One student's LaTeX or Markdown file, cut into the answers to the problems."""

import re
from collections.abc import Iterator, Sequence

from .labels import WORD, Named, label_of, named

_DEFINITION = re.compile(
    r"\s*\\(?:(?:re)?newcommand|providecommand|def|let|DeclareMathOperator|DeclarePairedDelimiter)"
    r"(?![A-Za-z])[*{\s]*(\\[A-Za-z]+)"
)
_MACRO = re.compile(r"\\[A-Za-z]+")
_ARGUMENT = r"\{(?P<label>(?:[^{}]|\{[^{}]*\})*)\}"
_BLOCK = "problem|exercise|question|solution|answer"
# Each gives a `label`. What follows the match on its line belongs to the answer.
_HEADINGS = (
    r"#{1,6}\s*(?P<label>.*)",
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
    r"\\begin\{(?:solution|answer)\}|^(?:#+|\*\*|\\[a-z]+\*?\{)? ?solution(?:[.:]|\*\*|\}|$)+",
    re.IGNORECASE | re.MULTILINE,
)
_FRAME = re.compile(
    rf"\\(?:begin|end)\{{(?:{_BLOCK}|enumerate|document)\*?\}}|\\(?:newpage|clearpage|noindent)\b"
    r"|\\label\{[^{}]*\}|^ *(?:-{3,}|={3,}) *$",
    re.MULTILINE,
)
_LONGEST_HEADING = 400


def _uncommented(text: str, is_latex: bool) -> str:
    if is_latex:
        text = re.sub(r"(?m)^[ \t]*%.*\n", "", text)  # or it would leave a paragraph break
        text = re.sub(r"(\\.)|%.*", lambda match: match[1] or "", text)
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


def _heading(line: str) -> tuple[str, str] | None:
    """The label of a heading, and the rest of its line."""
    line = line.strip().removeprefix(r"\noindent").lstrip()
    for pattern in (*_HEADINGS, *_PERHAPS_HEADINGS):
        if match := re.match(pattern, line[:_LONGEST_HEADING], re.IGNORECASE):
            label = re.sub(r"\\[A-Za-z]+(?=\{)|~", " ", match["label"], count=1)
            sure = pattern in _HEADINGS and not re.match(r"[A-Za-z]+:", label)
            return (label, line[match.end() :]) if sure or not _NUMBER.match(label) else None
    return None


def _own_words(section: str) -> str:
    """What follows "Solution", if anything does: before it stands a copy of the question."""
    parts = [_FRAME.sub("", part).strip() for part in _SOLUTION.split(section, maxsplit=1)]
    return parts[-1] or parts[0]


def sections(text: str, is_latex: bool, ids: Sequence[str]) -> dict[str, list[str]]:
    """For each problem that has a heading, the text under each of its headings."""
    parents = [label[0] for label in map(label_of, ids) if len(label) > 1]
    definitions: dict[str, str] = {}
    found: list[tuple[Named, list[str]]] = []
    parent, body = "", list[str]()
    for line in _without_definitions(_uncommented(text, is_latex), definitions):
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
                parent, body, line = label_of(opened.id)[0], [], rest
            if problem:
                found.append((problem, body))
        body.append(line)
    answers: dict[str, list[str]] = {}
    for problem, lines in found:
        answer = _own_words("\n".join(lines)) or problem.rest
        versions = answers.setdefault(problem.id, [])
        versions.append(answer if versions else _with_definitions(answer, definitions))
    return answers
