"""`python -m derivations` is `derive`."""

from .cli import main

main()
