"""A document as PDF, by way of pdflatex."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from ..runtime.errors import UsageError
from .as_latex import as_latex
from .document import Notes

_PASSES = 3  # the second fills in references and the contents, which may move the pages
_SECONDS = 300


def find_pdflatex() -> str:
    program = shutil.which("pdflatex")
    if program is None:
        raise UsageError(
            "a PDF needs pdflatex, which is not on the PATH: install TeX Live, MacTeX or MiKTeX, "
            "or write a .tex file and compile it elsewhere"
        )
    return program


def as_pdf(document: Notes) -> bytes:
    options = ["-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape"]
    command = [find_pdflatex(), *options, "notes.tex"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "notes.tex").write_text(as_latex(document), "utf-8")
        for _ in range(_PASSES):
            try:
                run = subprocess.run(
                    command,
                    cwd=folder,
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    errors="replace",
                    timeout=_SECONDS,
                    check=False,
                )
            except subprocess.TimeoutExpired as error:
                raise UsageError(f"pdflatex did not finish in {_SECONDS} seconds") from error
            if run.returncode:
                lines = (run.stdout + run.stderr).splitlines()
                errors = [line for line in lines if line.startswith(("!", "l."))] or lines[-5:]
                raise UsageError("\n".join(["pdflatex failed:", *errors]))
            if "Rerun" not in run.stdout:
                break
        return Path(folder, "notes.pdf").read_bytes()
