"""The command that inverts a bound."""

from typing import Annotated

import typer

import derivations

from ..options import TIMEOUT
from .app import Json, Seed, app, print_json
from .proving import STATUS, the_claim


@app.command(context_settings={"ignore_unknown_options": True})
def solve(
    statement: Annotated[list[str], typer.Argument(metavar="STATEMENT", help="An inequality.")],
    symbol: Annotated[str, typer.Option("--for", metavar="SYMBOL", help="What to solve for.")],
    given: Annotated[
        list[str] | None, typer.Option(metavar="G", help="A hypothesis or a value. Repeatable.")
    ] = None,
    change: Annotated[
        list[str] | None,
        typer.Option(metavar="X=NEW", help="Give the factor by which this change grows the bound."),
    ] = None,
    json: Json = False,
    seed: Seed = 0,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="Time limit.")] = 3 * TIMEOUT,
) -> None:
    """Solve a bound for one of its symbols, with proof."""
    solution = derivations.solve(
        the_claim(statement), symbol, given or (), change or (), seed=seed, timeout=timeout
    )
    if json:
        print_json(solution.as_dict())
    else:
        print(solution)
    unanswered = change and solution.verdict == "proved" and solution.factor is None
    raise typer.Exit(STATUS["open" if unanswered else solution.verdict])
