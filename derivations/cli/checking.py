"""The command that checks documents."""

import os
import sys
from pathlib import Path

import click

from ..errors import UsageError, internal_error
from .app import (
    PATH,
    Status,
    app,
    flag,
    json_option,
    print_json,
    progress_bar,
    seed_option,
    timeout_option,
)


@app.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@json_option
@flag("--strict", help="Fail on any step that is left unsettled.")
@flag("--all", "everything", help="Show every relation.")
@flag("--github", help="Print annotations for GitHub Actions.")
@click.option("--html", type=PATH, metavar="FILE", help="Also write a page with each step marked.")
@click.option("--macros", multiple=True, metavar="FILE", help="A file of macros. Repeatable.")
@click.option("--notation", type=PATH, metavar="FILE", help="Your letters, givens and macro files.")
@seed_option
@timeout_option(help="Limit a search.")
def check(
    files: tuple[str, ...],
    json: bool,
    strict: bool,
    everything: bool,
    github: bool,
    html: Path | None,
    macros: tuple[str, ...],
    notation: Path | None,
    seed: int,
    timeout: float,
) -> None:
    """Check every step of LaTeX, Markdown and Quarto documents.

    Each FILE ends in .tex, .md or .qmd.
    """
    from ..documents import DocumentError, checking
    from ..documents.findings import SETTLED, Report, annotation, diagnostic, is_alarming, summary
    from ..files import check_writable, write_atomically

    if json and github:
        raise UsageError("choose one of --json and --github")
    if html:
        check_writable(html)
        if html.suffix.lower() not in (".html", ".htm"):
            raise UsageError(f"--html names the page to write, which ends in .html, not {html}")
    reports: list[Report] = []
    for file in dict.fromkeys(files):
        try:
            with progress_bar(f"Checking {os.path.basename(file).replace('[', '(')}") as progress:
                report = checking.check(
                    file, macros=macros, notation=notation, seed=seed, timeout=timeout,
                    progress=progress,
                )  # fmt: skip
        except DocumentError as error:
            print(f"error: {error}", file=sys.stderr)
            continue
        except UsageError:
            raise
        except Exception as error:  # the other files still get their reports
            print(f"error: cannot check {file}: {internal_error(error)}", file=sys.stderr)
            continue
        reports.append(report)
        for notice in report.notices:
            if github:
                print(annotation("warning", "not read", notice.place, notice.message))
            else:
                print(
                    diagnostic(f"warning: {notice.message}", notice.place) + "\n", file=sys.stderr
                )
        for finding in report:
            unsettled = finding.verdict not in SETTLED
            if json:
                print_json(finding.as_dict())
            elif (
                everything
                or is_alarming(finding)
                or (unsettled and (strict or not finding.relation))
            ):
                print(finding.as_annotation() if github else finding.as_text() + "\n")
    findings = [finding for report in reports for finding in report]
    if reports:
        print(summary(findings), file=sys.stderr if json else sys.stdout)
    if html and reports:
        from ..documents.page import page

        write_atomically(html, page(reports).encode())
    if len(reports) < len(set(files)):
        sys.exit(Status.BAD_INPUT)
    failed = [
        f for f in findings if f.verdict == "refuted" or (strict and f.verdict not in SETTLED)
    ]
    sys.exit(Status.FALSE if failed else Status.OK)
