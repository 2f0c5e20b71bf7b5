"""The command that decides a statement."""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from ..errors import UsageError
from ..options import TIMEOUT
from .app import (
    STATUS,
    Given,
    Json,
    NotationFile,
    Seed,
    Timeout,
    command_on_formulas,
    print_item,
    print_json,
    progress_bar,
    refuse_options,
)


def the_claim(arguments: list[str]) -> str:
    refuse_options(arguments)
    for argument in arguments:
        if re.fullmatch("-[A-Za-z]", argument):  # an answer may be -x, but a claim cannot
            raise UsageError(f"there is no option {argument} (see --help)")
    if not arguments:
        raise UsageError("give a claim, or --batch FILE")
    if len(arguments) > 1:
        raise UsageError("put the claim in quotes, and each given after its own --given")
    return arguments[0]


@command_on_formulas
def prove(
    claim: Annotated[
        list[str] | None,
        typer.Argument(metavar="CLAIM", help="In LaTeX, plain text or Unicode, within quotes."),
    ] = None,
    given: Given = None,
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
    timeout: Timeout = TIMEOUT,
) -> None:
    """Prove a statement for every MDP, or find a counterexample."""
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
        print_item(record, seconds)
    else:
        print(text)
    if python and program:
        write_atomically(python, program.encode())
    elif python:
        print(f"{python} was not written, as there is no counterexample", file=sys.stderr)
    raise typer.Exit(STATUS[record["verdict"]])
