"""A statement in, a verdict out. Every use of `derive` decides through this package."""

from .decision import judge

__all__ = ["judge"]
