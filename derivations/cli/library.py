"""The commands about the library: list, show, formula, eval, verify and notes."""

import math
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

import derivations

from ..errors import UsageError
from ..options import INSTANCES
from ..prose import counted, readable
from .app import Json, NotationFile, Seed, Status, app, print_json, progress_bar
from .verification_table import as_table

Id = Annotated[str, typer.Argument(metavar="ID", help="A result, as `derive list` names it.")]
Ids = Annotated[
    list[str] | None, typer.Argument(metavar="[ID]...", help="Results; by default, all of them.")
]
Instances = Annotated[int, typer.Option(metavar="N", help="Random instances for each result.")]
Timeout = Annotated[float | None, typer.Option(metavar="SECONDS", help="Limit for each result.")]
Own = Annotated[
    Path | None,
    typer.Option(
        "--results", metavar="FILE", help="A Python file with your own results. It is run."
    ),
]


@app.command("list")
def list_(json: Json = False, own: Own = None) -> None:
    """List the results in the library."""
    from ..catalogue import list_results
    from ..syntax import latex

    results = list_results(own)
    width = max(len(result.name) for result in results)
    for result in results:
        claim, given = result.statement.claim, result.statement.given
        if json:
            named = {"id": result.name, "title": readable(result.title), "status": result.status}
            print_json(named | {"statement": latex(claim), "given": [*map(latex, given)]})
        else:
            print(f"{result.name:{width}}  {claim}{'  [axiom]' * result.cited}")
            for hypothesis in given:
                print(f"{'':{width}}    given {hypothesis}")


@app.command()
def show(id: Id, own: Own = None, notation: NotationFile = None) -> None:
    """Show a result with its hypotheses, proof and axioms."""
    print(derivations.show(id, results=own, notation=notation))


@app.command()
def formula(
    id: Id,
    bound: Annotated[bool, typer.Option("--bound", help="Give the bound alone.")] = False,
    own: Own = None,
    notation: NotationFile = None,
) -> None:
    """Give a result's claim as a bare LaTeX formula."""
    print(derivations.formula(id, bound=bound, results=own, notation=notation))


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
def eval_(
    id: Id,
    values: Annotated[
        list[str] | None,
        typer.Argument(metavar="NAME=VALUE...", help="Such as gamma=0.9, epsilon=1/3, delta=1e-6."),
    ] = None,
    json: Json = False,
) -> None:
    """Give the value of a result's bound."""
    from ..values import bound_at, exact_form, in_figures

    value = bound_at(id, **_assignments(values or []))
    if json:
        number = float(value) if math.isfinite(value) else None
        print_json({"id": derivations.result(id).name, "value": number, "exact": exact_form(value)})
    else:
        print(in_figures(value))


@app.command()
def verify(
    ids: Ids = None,
    json: Json = False,
    own: Own = None,
    instances: Instances = INSTANCES,
    seed: Seed = 0,
    timeout: Timeout = None,
    mdp: Annotated[
        str | None,
        typer.Option(
            "--mdp",
            metavar="MDP",
            help="Your own MDP: an .npz file, or an id such as FrozenLake-v1.",
        ),
    ] = None,
    gamma: Annotated[float | None, typer.Option(metavar="X", help="Its discount.")] = None,
    r_max: Annotated[float | None, typer.Option(metavar="X", help="Its bound on rewards.")] = None,
) -> None:
    """Prove results afresh, and cross-check them on random MDPs."""
    with progress_bar("Verifying") as progress:
        checks = derivations.verify(
            *ids or (),
            results=own,
            instances=instances,
            seed=seed,
            timeout=timeout,
            progress=progress,
            mdp=mdp,
            gamma=gamma,
            r_max=r_max,
        )
    if json:
        for check in checks:
            print_json(check.as_dict())
    else:
        print(as_table(checks))
    raise typer.Exit(Status.OK if all(check.passed for check in checks) else Status.FALSE)


@app.command()
def notes(
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="FILE", help="A .tex, .pdf, .md or .html file."),
    ],
    ids: Ids = None,
    own: Own = None,
    notation: NotationFile = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The title.")] = None,
    solutions: Annotated[bool, typer.Option(help="Print the solutions to exercises.")] = True,
    fragment: Annotated[
        bool, typer.Option("--fragment", help="Write the results alone, for another document.")
    ] = False,
    macros: Annotated[
        bool, typer.Option("--macros", help="Write LaTeX macros that give formulas by id.")
    ] = False,
    instances: Instances = INSTANCES,
    seed: Seed = 0,
    timeout: Timeout = None,
) -> None:
    """Verify results, and write them as lecture notes."""
    try:
        with progress_bar("Verifying") as progress:
            checks = derivations.notes(
                *ids or (),
                output=output,
                results=own,
                notation=notation,
                title=title,
                solutions=solutions,
                fragment=fragment,
                macros=macros,
                instances=instances,
                seed=seed,
                timeout=timeout,
                progress=progress,
            )
    except derivations.VerificationError as error:
        print(f"error: {output} was not written, as a result failed\n{error}", file=sys.stderr)
        raise typer.Exit(Status.FALSE) from None
    cited = sum(derivations.result(check.id, own).cited for check in checks)
    standing = f"{len(checks) - cited} proved and {cited} cited, all" if cited else "proved and"
    print(f"wrote {output}: {counted(len(checks), 'result')}, {standing} cross-checked")
