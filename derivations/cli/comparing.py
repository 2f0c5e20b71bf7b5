"""The commands that judge one answer and one written proof."""

from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

import derivations

from ..errors import UsageError
from ..files import read_input
from ..options import TIMEOUT
from ..reviewing import PROOF_TIMEOUT
from .app import (
    STATUS,
    Given,
    Json,
    Seed,
    Timeout,
    command_on_formulas,
    print_item,
    print_json,
    progress_bar,
    refuse_options,
)

if TYPE_CHECKING:
    from ..answers import Comparison
    from ..reviewing import Review


def _pair(arguments: list[str] | None, wanted: str) -> tuple[str, str]:
    refuse_options(arguments or ())
    if arguments is None or len(arguments) != 2:
        raise UsageError(f"give {wanted}, each formula in quotes, or --batch FILE")
    return arguments[0], arguments[1]


def _report(result: "Comparison | Review", json: bool) -> NoReturn:
    if json:
        print_item(result.as_dict(), result.seconds)
    else:
        print(result)
    raise typer.Exit(STATUS[result.verdict])


def _text_of(file: str) -> str:
    try:
        return read_input(file).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError(f"cannot read {file}: it is not UTF-8 text") from None


@command_on_formulas
def compare(
    texts: Annotated[
        list[str] | None,
        typer.Argument(metavar="EXPECTED ANSWER", help="The key, and what the student wrote."),
    ] = None,
    given: Given = None,
    tolerance: Annotated[
        str | None, typer.Option(metavar="SHARE", help="Relative error to accept, such as 0.01.")
    ] = None,
    json: Json = False,
    batch: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="JSON lines with id, given, expected and answer."),
    ] = None,
    seed: Seed = 0,
    timeout: Timeout = TIMEOUT,
) -> None:
    """Judge an answer against a key.

    It is equivalent, stronger, weaker or different.
    """
    if batch is None:
        expected, answer = _pair(texts, "the key and the answer")
        result = derivations.compare(
            expected, answer, given or (), tolerance=tolerance, seed=seed, timeout=timeout
        )
        _report(result, json)
    if texts or given:
        raise UsageError("--batch goes with no key, answer or --given")
    with progress_bar("Comparing") as progress:
        for record in derivations.compare_batch(
            batch, tolerance=tolerance, seed=seed, timeout=timeout, progress=progress
        ):
            print_json(record)


@command_on_formulas
def review(
    texts: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="CLAIM PROOF_FILE", help="The file is prose with LaTeX; - for stdin."
        ),
    ] = None,
    given: Given = None,
    allow: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Let it use only these library results. Repeatable."),
    ] = None,
    json: Json = False,
    batch: Annotated[
        str | None, typer.Option(metavar="FILE", help="JSON lines with id, given, claim and proof.")
    ] = None,
    seed: Seed = 0,
    timeout: Timeout = PROOF_TIMEOUT,
) -> None:
    """Judge a written proof: complete, wrong, or with a gap."""
    allowed = [name for name in allow if name != "none"] if allow else None
    if batch is None:
        claim, file = _pair(texts, "the claim and the file of its proof")
        result = derivations.review(
            claim, _text_of(file), given or (), allowed=allowed, seed=seed, timeout=timeout
        )
        _report(result, json)
    if texts or given:
        raise UsageError("--batch goes with no claim, file or --given")
    with progress_bar("Reviewing") as progress:
        for record in derivations.review_batch(
            batch, allowed=allowed, seed=seed, timeout=timeout, progress=progress
        ):
            print_json(record)
