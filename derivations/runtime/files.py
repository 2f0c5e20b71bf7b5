"""Reading input, and writing files so that a failure loses nothing."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import UsageError


@contextmanager
def reading(file: str | os.PathLike[str]) -> Iterator[None]:
    """What goes wrong in reading this file is the user's to mend."""
    try:
        yield
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise UsageError(f"cannot read {file}: it is not UTF-8 text") from error
    except RecursionError as error:
        raise UsageError(f"cannot read {file}: it is nested too deeply") from error


def read_input(file: str | os.PathLike[str]) -> bytes:
    """The content of a file, or of standard input for "-"."""
    with reading(file):
        return sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes()


def check_writable(path: Path) -> None:
    """Fail before long work, where it is plain already that the file cannot be written."""
    if path.is_dir():
        raise UsageError(f"cannot write {path}: it is a folder")
    if not path.parent.is_dir():
        raise UsageError(f"cannot write {path}: there is no folder {path.parent}")


def write_atomically(path: Path, content: bytes, *, sync: bool = True) -> None:
    """The file has either its old content or all of the new: with `sync`, even if power fails."""
    try:
        if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
            path.write_bytes(content)
            return
        target = path.resolve()
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".derive-") as folder:
            draft = Path(folder, target.name)
            with draft.open("wb") as file:
                file.write(content)
                if sync:
                    file.flush()
                    os.fsync(file.fileno())
            if target.exists():
                draft.chmod(target.stat().st_mode)
            os.replace(draft, target)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from error
