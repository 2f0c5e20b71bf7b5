"""The commands about the library: list, show, formula, eval, verify, notes and lectures."""

import math
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import derivations

from ..runtime.errors import UsageError
from ..runtime.options import INSTANCES
from ..verdicts.prose import counted, readable
from .app import (
    PATH,
    app,
    flag,
    given_option,
    json_option,
    mdp_options,
    notation_option,
    output_option,
    print_json,
    seed_option,
    timeout_option,
    with_progress,
)
from .endings import Status
from .verification_table import as_table

_ids = click.argument("ids", nargs=-1, metavar="[ID]...")
_instances = click.option(
    "--instances", default=INSTANCES, metavar="N", help="Random instances for each result."
)
_timeout = timeout_option(None, "Limit for each result.")
_own = click.option(
    "--results",
    type=PATH,
    metavar="FILE",
    help="Your own results: a .tex or .md file, or a Python file, which is run.",
)


@app.command("list")
@json_option
@_own
def list_(json: bool, results: Path | None) -> None:
    """List the results in the library."""
    from ..results.catalogue import list_results, standing_of
    from ..syntax import latex

    listed = list_results(results)
    width = max(len(result.name) for result in listed)
    for result in listed:
        claim, given = result.statement.claim, result.statement.given
        status, fault = standing_of(result)
        if json:
            named = {"id": result.name, "title": readable(result.title), "status": status}
            print_json(named | {"statement": latex(claim), "given": [*map(latex, given)]})
        elif fault:
            print(f"{result.name:{width}}  [not proved] {fault}")
        else:
            print(f"{result.name:{width}}  {claim}{'  [axiom]' * result.cited}")
            for hypothesis in given:
                print(f"{'':{width}}    given {hypothesis}")


@app.command()
@click.argument("id")
@_own
@notation_option
def show(id: str, results: Path | None, notation: Path | None) -> None:
    """Show a result with its hypotheses, proof and axioms.

    ID is a result, as `derive list` names it, or a standard fact, by its id or its title.
    """
    print(derivations.show(id, results=results, notation=notation))


@app.command()
@click.argument("id")
@flag("--bound", help="Give the bound alone.")
@_own
@notation_option
def formula(id: str, bound: bool, results: Path | None, notation: Path | None) -> None:
    """Give a result's claim as a bare LaTeX formula."""
    print(derivations.formula(id, bound=bound, results=results, notation=notation))


def _assignments(arguments: Sequence[str]) -> dict[str, str]:
    values: dict[str, str] = {}
    for assignment in re.sub(r"\s*=\s*", "=", " ".join(arguments)).split():
        name, _, value = assignment.rstrip(",").partition("=")
        if not name or not value:
            raise UsageError(f"write each value as NAME=VALUE, such as gamma=0.9, not {assignment}")
        if name in values:
            raise UsageError(f"{name} is given twice")
        values[name] = value
    return values


@app.command("eval")
@click.argument("id")
@click.argument("values", nargs=-1, metavar="NAME=VALUE...")
@json_option
def eval_(id: str, values: tuple[str, ...], json: bool) -> None:
    """Give the value of a result's bound.

    Write its values as in gamma=0.9, epsilon=1/3, delta=1e-6.
    """
    from ..results.bound_values import bound_at, exact_form, in_figures

    value = bound_at(id, **_assignments(values))
    if json:
        number = float(value) if math.isfinite(value) else None
        print_json({"id": derivations.result(id).name, "value": number, "exact": exact_form(value)})
    else:
        print(in_figures(value))


@app.command()
@_ids
@json_option
@_own
@_instances
@seed_option
@_timeout
@mdp_options
@click.option("--claim", metavar="CLAIM", help="A claim to try in that MDP, in place of results.")
@given_option
def verify(ids: tuple[str, ...], json: bool, **options: Any) -> None:
    """Prove results afresh, and cross-check them on random MDPs.

    With no ID, it takes all results.
    """
    checks = with_progress("Verifying", derivations.verify, *ids, **options)
    if json:
        for check in checks:
            print_json(check.as_dict())
    else:
        print(as_table(checks))
    sys.exit(Status.OK if all(check.passed for check in checks) else Status.FALSE)


@app.command()
@click.argument("ids", nargs=-1, metavar="[LECTURE | ID...]")
@output_option("A .tex, .pdf, .md or .html file.")
@_own
@notation_option
@click.option("--title", metavar="TEXT", help="The title.")
@click.option("--solutions/--no-solutions", default=True, help="Print the solutions to exercises.")
@flag("--fragment", help="Write the results alone, for another document.")
@flag("--macros", help="Write LaTeX macros that give formulas by id.")
@_instances
@seed_option
@_timeout
def notes(ids: tuple[str, ...], **options: Any) -> None:
    """Verify a lecture or results, and write the notes.

    Give a lecture's Markdown file, the name of one that `derive lectures` lists, or ids. With none
    of these, it takes all results.
    """
    from ..documents.findings import is_alarming, summary

    output = options["output"]
    try:
        checks = with_progress("Verifying", derivations.notes, *ids, **options)
    except derivations.VerificationError as error:
        print(f"error: {output} was not written, as a result failed\n{error}", file=sys.stderr)
        sys.exit(Status.FALSE)
    for finding in checks.report or ():
        if is_alarming(finding) or finding.verdict == "unreadable":
            print(finding.as_text(), end="\n\n", file=sys.stderr)
    for remark in (*checks.remarks, *(x for check in checks for x in check.remarks)):
        print(f"note: {remark}", file=sys.stderr)
    cited = checks.cited
    standing = f"{len(checks) - cited} proved and {cited} cited, all" if cited else "proved and"
    print(f"wrote {output}: {counted(len(checks), 'result')}, {standing} cross-checked")
    if checks.report is not None:
        print(f"the lecture's own text has {summary([checks.report])}")


@app.command()
@click.argument("name", required=False)
@click.option("--output", "-o", type=PATH, metavar="FILE", help="The .md file to copy it to.")
def lectures(name: str | None, output: Path | None) -> None:
    """List the shipped lectures, or copy one to edit."""
    titles = derivations.lectures(name, output=output)
    if output:
        print(f"wrote {output}; to set it: derive notes {output} -o {output.with_suffix('.pdf')}")
    for each, title in () if output else titles.items():
        print(f"{each:{max(map(len, titles))}}  {title}")
