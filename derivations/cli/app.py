"""What all commands share: options, exit statuses, JSON lines and the progress bar."""

import json
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import UsageError
from ..options import Progress

app = typer.Typer(
    help="Prove, refute and typeset the derivations of reinforcement-learning theory.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Seed = Annotated[int, typer.Option(metavar="N", help="Seed of the random instances.")]
Given = Annotated[
    list[str] | None,
    typer.Option(metavar="G", help="A declaration, definition or hypothesis. Repeatable."),
]
Timeout = Annotated[float, typer.Option(metavar="SECONDS", help="Limit for each item.")]
NotationFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A TOML file with your own letters.")
]


class Status(IntEnum):
    OK = 0
    FALSE = 1
    BAD_INPUT = 2
    UNDECIDED = 3


STATUS = {
    **dict.fromkeys(("proved", "equivalent", "complete"), Status.OK),
    **dict.fromkeys(("refuted", "different", "stronger", "weaker", "wrong", "gap"), Status.FALSE),
    "unreadable": Status.BAD_INPUT,
    **dict.fromkeys(("open", "vacuous", "undecided"), Status.UNDECIDED),
}

# Unknown options are let through, and there are no short ones, so a formula may start with a minus.
command_on_formulas = app.command(context_settings={"ignore_unknown_options": True})


def refuse_options(arguments: Sequence[str]) -> None:
    for argument in arguments:
        if re.fullmatch(r"--[a-z][a-z-]+(=.*)?", argument):
            raise UsageError(f"there is no option {argument} (see --help)")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"derive {version('derive')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def print_json(record: object) -> None:
    print(json.dumps(record), flush=True)


def print_item(record: dict[str, Any], seconds: float) -> None:
    """A single item, as a batch would print it."""
    print_json({"id": None, "verdict": record["verdict"], "seconds": round(seconds, 4)} | record)


@contextmanager
def progress_bar(activity: str) -> Iterator[Progress | None]:
    """A bar on standard error, if that is a terminal. It is gone when the work is done."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        activity,
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task(activity, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
