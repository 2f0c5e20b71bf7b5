"""How often a checked step is shown once one edit has damaged it.

    python benchmarks/damage.py FILE... [--each N] [--seed N]

The edits are of the kinds that published notes are found to have. One that leaves the step
checked, as loosening a bound may, is no damage and is not counted.
"""

import argparse
import random
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import derivations
from derivations.documents import Place

CHECKED, SHOWN = {"proved", "follows"}, {"refuted", "suspect", "needs-given"}
_SIGN = re.compile(r"\\[lg]eq?(?![a-z])|=")
_END = re.compile(r"\\\\|\$|\\\]|\\end|\\label|\\tag|\\q?quad|\\text|%|\\[lg]eq?(?![a-z])|&")
# Each applies to the right side, after the sign.
EDITS = {
    "a lost discount": (r"\\gamma(?![a-z^_}/)]|\s*[)}^])\s*(?:\\cdot)?", " "),
    "a lost factor": (r"(?<![\d_^{.])2(?![\d}])|\\alpha(?![a-z^_})])", " "),
    "a lost hat": (r"\\(?:wide)?hat(?![a-z])", ""),
    "a wrong index": (r"(?<=\()s(?:'|\^\\prime|\^\{\\prime\})(?=\s*(?:\\right)?[,)])", "s"),
    "off by one": (r"(?<=[a-zN])[+-]1(?=\})", ""),
    "a flipped sign": (r"(?<=[\s)}])\+(?!\s*1\s*\})", "-"),
    "a dropped sum": (r"\\sum_(?:\{(?:[^{}=]|\{[^{}]*\})*\}|[a-z])(?!\^)", ""),
    "a spurious factor": (r"^[\s&]*(?=\S)", r"\g<0>(1-\\gamma)"),
}


def damaged(place: Place) -> Iterator[tuple[str, str]]:
    """The line after each edit of the relation at this place."""
    line = place.source
    if not (sign := _SIGN.match(line, place.column - 1)):
        return
    end = _END.search(line, sign.end() + (line[sign.end() :].lstrip()[:1] == "&") * 2)
    before, side = line[: sign.end()], line[sign.end() : end.start() if end else None]
    after = line[len(before) + len(side) :]
    for kind, (pattern, replacement) in EDITS.items():
        for found in re.finditer(pattern, side):
            edited = side[: found.start()] + found.expand(replacement) + side[found.end() :]
            yield kind, before + edited + after
    if sign[0] != "=":
        yield "= for an inequality", line[: sign.start()] + "= " + line[sign.end() :]


def trials(file: Path, count: int, chance: random.Random) -> Iterator[tuple[str, int, str]]:
    """The kind of each edit, its line, and what came of it. The file is edited and put back."""
    findings = [x for x in derivations.check(file) if x.place.file == str(file) and x.relation]
    unsettled = {x.place.line for x in findings if x.verdict not in CHECKED}
    steps = [x.place for x in findings if x.relation.display and x.place.line not in unsettled]
    edits = [(kind, place.line, text) for place in steps for kind, text in damaged(place)]
    lines = file.read_text("utf-8").split("\n")
    for _ in range(min(count, len(edits))):
        kind = chance.choice(sorted({edit[0] for edit in edits}))
        edit = chance.choice([edit for edit in edits if edit[0] == kind])
        edits.remove(edit)
        _, number, text = edit
        file.write_text("\n".join([*lines[: number - 1], text, *lines[number:]]), "utf-8")
        verdicts = {x.verdict for x in derivations.check(file) if x.place.line == number}
        yield (
            kind,
            number,
            "shown" if verdicts & SHOWN else "true" if verdicts <= CHECKED else "missed",
        )
    file.write_text("\n".join(lines), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--each", type=int, default=5, help="edits to try in each file")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--up", type=int, default=0, help="folders above a file that hold its macros"
    )
    options, counts = parser.parse_args(), Counter[tuple[str, str]]()
    for file in map(Path.resolve, options.files):
        with tempfile.TemporaryDirectory() as scratch:
            project = file.parents[options.up]
            copy = Path(shutil.copytree(project, Path(scratch, "copy")), file.relative_to(project))
            for kind, line, outcome in trials(copy, options.each, random.Random(options.seed)):
                counts[kind, outcome] += 1
                print(f"{file.name}:{line}: {kind}: {outcome}", flush=True)
    print("\n| edit | shown | missed | still true |\n| --- | --- | --- | --- |")
    for kind in sorted({kind for kind, _ in counts}):
        cells = (str(counts[kind, outcome]) for outcome in ("shown", "missed", "true"))
        print(f"| {kind} | {' | '.join(cells)} |")
    shown, missed = (sum(n for (_, x), n in counts.items() if x == y) for y in ("shown", "missed"))
    print(f"\nshown: {shown} of {shown + missed}")


if __name__ == "__main__":
    main()
