"""The command that decides a statement."""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from ..errors import UsageError
from ..options import TIMEOUT
from .app import Json, NotationFile, Seed, Status, app, print_json, progress_bar

STATUS = {
    "proved": Status.OK,
    "refuted": Status.FALSE,
    "unreadable": Status.BAD_INPUT,
    "open": Status.UNDECIDED,
    "vacuous": Status.UNDECIDED,
}


def the_claim(arguments: list[str]) -> str:
    for argument in arguments:
        if re.fullmatch(r"--[a-z][a-z-]+(=.*)?|-[A-Za-z]", argument):
            raise UsageError(f"there is no option {argument} (see --help)")
    if not arguments:
        raise UsageError("give a claim, or --batch FILE")
    if len(arguments) > 1:
        raise UsageError("put the claim in quotes, and each given after its own --given")
    return arguments[0]


# Unknown options are let through, and there are no short ones, so a claim may start with a minus.
@app.command(context_settings={"ignore_unknown_options": True})
def prove(
    claim: Annotated[
        list[str] | None,
        typer.Argument(metavar="CLAIM", help="In LaTeX, plain text or Unicode, within quotes."),
    ] = None,
    given: Annotated[
        list[str] | None,
        typer.Option(metavar="G", help="A declaration, definition or hypothesis. Repeatable."),
    ] = None,
    json: Json = False,
    batch: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="JSON lines with id, given and claim; - for stdin."),
    ] = None,
    python: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write the counterexample, if any, as a program."),
    ] = None,
    notation: NotationFile = None,
    seed: Seed = 0,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="Limit a claim.")] = TIMEOUT,
) -> None:
    """Prove a statement for every MDP, or refute it with a small one."""
    from ..files import check_writable, write_atomically
    from ..proving import decide, prove_batch
    from ..reports import in_every_form

    if batch is not None:
        if claim or given or python:
            raise UsageError("--batch goes with no claim, --given or --python")
        with progress_bar("Deciding") as progress:
            for record in prove_batch(
                batch, notation=notation, seed=seed, timeout=timeout, progress=progress
            ):
                print_json(record)
        return
    question = the_claim(claim or []), tuple(given or ())
    if python:
        check_writable(python)
    (((text, record, program), seconds),) = decide(
        [question], in_every_form, seed, timeout, notation
    )
    if json:
        print_json(
            {"id": None, "verdict": record["verdict"], "seconds": round(seconds, 4)} | record
        )
    else:
        print(text)
    if python and program:
        write_atomically(python, program.encode())
    elif python:
        print(f"{python} was not written, as there is no counterexample", file=sys.stderr)
    raise typer.Exit(STATUS[record["verdict"]])
