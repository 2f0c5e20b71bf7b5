"""The commands that check and read documents."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..runtime.errors import UsageError, internal_error
from .app import (
    PATH,
    app,
    flag,
    json_option,
    print_json,
    seed_option,
    timeout_option,
    with_progress,
)
from .endings import Status

if TYPE_CHECKING:
    from ..documents import Place


macros_option = click.option(
    "--macros", multiple=True, metavar="FILE", help="A file of macros. Repeatable."
)
notation_option = click.option(
    "--notation", type=PATH, metavar="FILE", help="Your letters, givens and macro files."
)


@app.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@json_option
@flag("--strict", help="Fail on any step that is left unsettled.")
@flag("--all", "everything", help="Show every relation.")
@flag("--github", help="Print annotations for GitHub Actions.")
@click.option("--html", type=PATH, metavar="FILE", help="Also write a page with each step marked.")
@macros_option
@notation_option
@click.option(
    "--no-cache", "cache", flag_value=False, default=True, help="Judge every step afresh."
)
@seed_option
@timeout_option(help="Limit a search.")
def check(
    files: tuple[str, ...],
    json: bool,
    strict: bool,
    everything: bool,
    github: bool,
    html: Path | None,
    **options: Any,
) -> None:
    """Check every step of LaTeX, Markdown and other documents.

    Each FILE ends in .tex, .md, .markdown, .qmd, .Rmd, .rst or .ipynb, or is - for standard input.
    """
    from ..api.search_jobs import prepare
    from ..runtime.workers import shared_pool

    shared_pool().start_early(prepare)  # before the imports, which take as long as it does

    from ..documents import DocumentError, checker
    from ..documents.findings import SETTLED, Report, is_alarming, summary
    from ..runtime.outputs import check_replaceable, write_output

    if json and github:
        raise UsageError("choose one of --json and --github")
    if html:
        if html.suffix.lower() not in (".html", ".htm"):
            raise UsageError(f"--html names the page to write, which ends in .html, not {html}")
        check_replaceable(html)
    reports: list[Report] = []
    statuses = [Status.OK]
    for file in dict.fromkeys(files):
        try:
            activity = f"Checking {os.path.basename(file).replace('[', '(')}"
            report = with_progress(activity, checker.check, file, **options)
        except (DocumentError, UsageError) as error:
            _complain("error", "not read", file, str(error), github)
            statuses.append(Status.BAD_INPUT)
            if isinstance(error, DocumentError):
                continue
            break  # the options are at fault, and would be for every file
        except Exception as error:  # the other files still get their reports
            message = f"cannot check {file}: {internal_error(error)}"
            _complain("error", "not checked", file, message, github)
            statuses.append(Status.BAD_INPUT)
            continue
        reports.append(report)
        for notice in report.notices:
            _complain("warning", "not read", notice.place, notice.message, github)
        for crash in report.crashes:
            _complain("error", "not checked", crash.place, crash.message, github)
            statuses.append(Status.BAD_INPUT)
        for finding in report:
            unsettled = finding.verdict not in SETTLED
            if finding.verdict == "refuted" or (strict and unsettled):
                statuses.append(Status.FALSE)
            if json:
                print_json(finding.as_dict())
            elif (
                everything
                or is_alarming(finding)
                or (unsettled and (strict or not finding.relation))
            ):
                print(finding.as_annotation() if github else finding.as_text() + "\n")
    if reports:
        print(summary(reports), file=sys.stderr if json else sys.stdout)
    if html and reports:
        from ..documents.page import page

        write_output(html, page(reports).encode())
    sys.exit(max(statuses))


@app.command()
@click.argument("file")
@json_option
@macros_option
@notation_option
def read(file: str, json: bool, **options: Any) -> None:
    """Show how a document is understood, without proving anything."""
    from ..documents import symbol_table

    reading = symbol_table.read(file, **options)
    for notice in reading.notices:
        _complain("warning", "not read", notice.place, notice.message, github=False)
    for relation in reading.relations if json else ():
        print_json(relation.as_dict())
    if not json:
        print(reading)


@app.command()
@macros_option
@notation_option
@seed_option
@timeout_option(help="Limit a search.")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # some clients add it
def lsp(**options: Any) -> None:
    """Check documents in an editor.

    It is a language server, on standard input and output.
    """
    from ..editor.server import serve
    from ..editor.session import CheckOptions

    serve(CheckOptions(**options))


def _complain(level: str, title: str, place: "Place | str", message: str, github: bool) -> None:
    """GitHub obeys commands on both streams, so there a file's name is never printed bare."""
    from ..documents.findings import annotation, diagnostic, printable

    if github:
        print(annotation(level, title, place, message))
    elif isinstance(place, str):
        lines = message.replace(place, printable(place)).split("\n")
        print(f"{level}: " + "\n".join(map(printable, lines)), file=sys.stderr)
    else:
        print(diagnostic(f"{level}: {message}", place) + "\n", file=sys.stderr)
