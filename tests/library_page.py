"""docs/library.md, made from the library. Its formulas are plain text, which any viewer shows."""

from derivations import library
from derivations.publish.running_order import arranged, family
from derivations.verdicts.prose import readable

OPENING = """<!-- Generated: pytest tests/testing/test_library_lock.py --derive-update -->
# The library

Each result holds in every finite MDP, with the [standard symbols](notation.md#standard-symbols) in
their usual ranges. `derive show ID` gives its proof and the [axioms](trust.md#the-axioms) that it
rests on, and `derive formula ID` its LaTeX. A result that is marked `[axiom]` is cited from the
literature, and not proved."""


def entry(result):
    heading = f"{result.name}: {readable(result.title)}{' [axiom]' * result.cited}"
    given = [f"given {hypothesis}" for hypothesis in result.statement.given]
    return "\n    ".join([heading, str(result.statement.claim), *given])


def library_page():
    sections = arranged(library.results(), library.LAST_TOPIC)
    links = [f"- [{each.title}](#{each.title.lower().replace(' ', '-')})" for each in sections]
    parts = [OPENING, "\n".join(links)]
    for heading, results in sections.items():
        parts.append(f"## {heading.title}")
        for name in dict.fromkeys(map(family, results)):
            entries = "\n\n".join(entry(result) for result in results if family(result) == name)
            parts += [f"### {name}", f"```text\n{entries}\n```"]
    return "\n\n".join(parts) + "\n"
