"""The files that commands make. One is replaced only while it is as a command left it.

Each ends in a comment with a checksum of the rest, so it can be told from a person's work wherever
it is copied to.
"""

import hashlib
from pathlib import Path

from .errors import UsageError
from .files import check_writable, read_input, write_atomically

_COMMENTS = {".py": "# {}", ".toml": "# {}", ".tex": "% {}", ".pdf": "% {}", ".zip": "{}"}
_MARKUP_COMMENT = "<!-- {} -->"


def checksum(content: bytes) -> str:
    """The same after Git or an editor has changed the line ends."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def _seal(content: bytes, kind: str) -> bytes:
    words = f"Made by derive, which will not replace it once it is edited. {checksum(content)}"
    return f"\n{_COMMENTS.get(kind, _MARKUP_COMMENT).format(words)}\n".encode()


def _sealed(content: bytes, kind: str) -> bytes:
    if kind == ".zip":  # its last two bytes give the length of the comment that follows
        content = content[:-2] + len(_seal(b"", kind)).to_bytes(2, "little")
    return content + _seal(content, kind)


def _is_untouched(content: bytes) -> bool:
    body, _, last = content.removesuffix(b"\n").rpartition(b"\n")
    bodies = {body, body.removesuffix(b"\r")}
    kinds = (*_COMMENTS, "")
    return any(_seal(b, kind).strip() == last.strip() for b in bodies for kind in kinds)


def _check_nothing_is_lost(path: Path, new: bytes = b"") -> None:
    old = read_input(path) if path.is_file() else b""
    if old.strip() and old != new and not _is_untouched(old):
        raise UsageError(
            f"{path} was left as it is, since derive did not write it or it has been edited: "
            "choose another name, or move it away"
        )


def check_replaceable(path: Path) -> None:
    """Fail before long work, where `write_output` would fail after it."""
    check_writable(path)
    _check_nothing_is_lost(path)


def write_output(path: Path, content: bytes, kind: str = "") -> None:
    """`kind` is the suffix of the content's format, where the file may have another."""
    _check_nothing_is_lost(path, content)
    write_atomically(path, _sealed(content, kind or path.suffix.lower()))
