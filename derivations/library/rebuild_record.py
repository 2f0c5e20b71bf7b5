"""Prove every lemma afresh, and write the kernel's record of them, or a copy at the given path.

python -m derivations.library.rebuild_record [FILE]
"""

import sys
from pathlib import Path

from .. import kernel, library
from ..runtime.files import write_atomically


def rebuild(path: Path) -> None:
    kernel.ignore_record()
    lemmas = library.LAST_TOPIC.lemmas
    theorems = {name: each for lemma in lemmas for name, each in lemma.for_the_record().items()}
    write_atomically(path, kernel.record_of(theorems).encode())
    print(f"proved {len(lemmas)} lemmas, and wrote {path}")


if __name__ == "__main__":
    rebuild(Path(sys.argv[1]) if sys.argv[1:] else kernel.RECORD)
