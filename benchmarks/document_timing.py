"""How long `derive check` keeps a user waiting. Each document starts with an empty cache."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from derivations.documents import relations, split_file
from derivations.documents.source.project import Project

_SECTIONS = 5  # of the short document


def _checked(file: Path, folder: Path) -> tuple[float, int]:
    """The seconds that it takes, and the most resident bytes of all its processes together."""
    command = [sys.executable, "-P", "-m", "derivations", "check", str(file)]
    settings = os.environ | {"XDG_CACHE_HOME": str(folder / ".cache")}
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(command, cwd=folder, env=settings, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
            process.wait(0.2)
    assert process.wait() in (0, 1), file
    return time.perf_counter() - start, peak


def before_and_after_edit(file: Path) -> tuple[float, float]:
    """The edit adds a term to the middle one of its displayed relations, in a copy."""
    project = Project(file).folder
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(project, Path(scratch, "copy"), ignore=lambda *_: [".git"]))
        copy = folder / file.resolve().relative_to(project)
        first, _ = _checked(copy, folder)
        own = (x for x in relations(split_file(copy)) if x.place.file == str(copy))
        places = [x.place for x in own if x.display]
        place, lines = places[len(places) // 2], copy.read_text("utf-8").split("\n")
        line, at = lines[place.line - 1], place.column - 1 + place.width
        lines[place.line - 1] = f"{line[:at]} 0 + {line[at:]}"
        copy.write_text("\n".join(lines), "utf-8")
        return first, _checked(copy, folder)[0]


def _section(k: int) -> str:
    """Its steps differ from those of every other section, and its last is false."""
    return rf"""\section{{Part {k}}}
\begin{{align*}}
  {k} \|Q - Q^*\| &\le {k} \|Q - TQ\| + {k} \|TQ - TQ^*\| \\
    &\le {k} \|Q - TQ\| + {k} \gamma \|Q - Q^*\|
\end{{align*}}
\begin{{align*}}
  {k} (Q^\pi - \hat Q^\pi) &= {k} \gamma (P^\pi Q^\pi - \hat P^\pi \hat Q^\pi) \\
    &= {k} \gamma (P^\pi - \hat P^\pi) Q^\pi + {k} \gamma \hat P^\pi (Q^\pi - \hat Q^\pi)
\end{{align*}}
\[ \sum_{{t=0}}^\infty {k} \gamma^t = \frac{{{k}}}{{1 - \gamma}} \]
\[ \|V^\pi\| \le \frac{{R_{{\max}}}}{{1 - \gamma}} + {k} \]
\[ {k} \|TQ - TQ'\| \le {k} \gamma^2 \|Q - Q'\| \]
"""


def time_and_memory(scale: int) -> tuple[float, int]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "notes.tex")
        file.write_text("\n".join(map(_section, range(2, 2 + scale * _SECTIONS))), "utf-8")
        return _checked(file, Path(folder))
