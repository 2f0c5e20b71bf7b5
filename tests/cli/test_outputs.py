"""No command replaces a person's work, and no accident looks like a verdict."""

import io
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from in_process import run_derive

import derivations
from derivations import UsageError
from derivations.runtime.outputs import write_output

COMMANDS = {
    "paper.tex": ["prove", "1 > 2", "--python"],
    "mine.py": ["prove", "1 > 2", "--python"],
    "notes.md": ["notes", "value-bound", "-o"],
    "sheet.tex": ["sheet", "hw.toml", "-o"],
    "mine.zip": ["autograder", "hw.toml", "-o"],
    "index.html": ["check", "a.md", "--html"],
}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("hw.toml").write_text('format = 1\n[[problem]]\nid = "1"\npoints = 1')
    Path("a.md").write_text("Words.")


@pytest.mark.parametrize("name", COMMANDS)
def test_what_a_person_wrote_stays(name):
    Path(name).write_text("mine")
    run = run_derive(*COMMANDS[name], name)
    assert (run.returncode, Path(name).read_text()) == (2, "mine")
    assert f"{name} was left as it is" in run.stderr


@pytest.mark.parametrize("name", ["mine.py", "sheet.tex", "index.html"])
def test_a_command_replaces_its_own_output(name):
    assert [run_derive(*COMMANDS[name], name).stderr for _ in range(2)] == ["", ""]


@pytest.mark.parametrize("name", ["a.tex", "a.py", "a.html", "a.pdf"])
@pytest.mark.parametrize(
    "edit", [lambda x: b"1" + x, lambda x: x + b"more\n", lambda x: x.replace(b"two", b"2")]
)
def test_an_output_is_a_persons_once_it_is_edited(name, edit):
    path = Path(name)
    path.touch()
    write_output(path, b"one\n")
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))  # as Git does on Windows
    write_output(path, b"two\n")
    path.write_bytes(edited := edit(path.read_bytes()))
    with pytest.raises(UsageError, match="edited"):
        write_output(path, b"three\n")
    assert path.read_bytes() == edited


def test_a_zip_stays_a_zip_and_keeps_what_is_added_to_it():
    content, path = io.BytesIO(), Path("a.zip")
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("a", "b")
    for _ in range(2):
        write_output(path, content.getvalue())
    with zipfile.ZipFile(path, "a") as archive:
        assert b"Made by derive" in archive.comment
        archive.writestr("mine", "c")
    with pytest.raises(UsageError, match="edited"):
        write_output(path, content.getvalue())


def test_a_full_disk_keeps_the_old_file(monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    write_output(Path("a.tex"), b"old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UsageError, match=r"a\.tex: No space left"):
        write_output(Path("a.tex"), b"new")
    assert Path("a.tex").read_bytes().startswith(b"old")
    assert not [*Path().glob(".derive*")]


@pytest.mark.parametrize(
    ("accident", "status", "complaint"),
    [(KeyboardInterrupt, 130, ""), (KeyError("x"), 2, "error: it met an internal error")],
)
def test_an_accident_is_no_verdict(monkeypatch, accident, status, complaint):
    def fail(*_, **__):
        raise accident

    monkeypatch.setattr(derivations, "show", fail)
    run = run_derive("show", "value-bound")
    assert (run.returncode, run.stderr.partition(" (")[0]) == (status, complaint)


def help_into(output):
    command = [sys.executable, "-m", "derivations", "--help"]
    run = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, text=True, check=False)
    return run.returncode, run.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_that_cannot_be_written():
    with open("/dev/full", "w") as full:
        assert help_into(full) == (2, "error: cannot write the output: No space left on device\n")
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe:
        assert help_into(pipe) == (141, "")
